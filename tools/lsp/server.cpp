#include <fmt/core.h>

#include <istream>

#include "tools/common/errors.hpp"
#include "tools/lsp/api.hpp"
#include "tools/lsp/features.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

// Copying a JSON value takes stack in proportion to its depth.
constexpr int kDeepestJson = 64;

class Server {
 public:
  Server(TextSink& output, const std::vector<std::string>& import_folders, Monitor& monitor)
      : output_(output), monitor_(monitor), workspace_(import_folders) {}

  bool run(std::istream& input) {
    while (!has_exited_ && !monitor_.is_cancelled()) {
      std::optional<std::string> body = read_message(input);
      if (!body) break;
      is_stale_ |= workspace_.notice_changes_on_disk();
      receive(*body);
      // While keystrokes are waiting, the text's problems would be out of date before they were shown.
      if (lifecycle_ == Lifecycle::Running && input.rdbuf()->in_avail() <= 0) publish_diagnostics();
    }
    return lifecycle_ == Lifecycle::ShutDown;
  }

 private:
  enum class Lifecycle : std::uint8_t { New, Running, ShutDown };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_message(output_, message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void notify(std::string_view method, Json parameters) {
    send({{"method", method}, {"params", std::move(parameters)}});
  }

  // Nothing if the step went well.
  static std::optional<RequestError> failure_of(const std::function<void()>& step) {
    try {
      step();
      return std::nullopt;
    } catch (const RequestError& error) {
      return error;
    } catch (const Json::exception& error) {
      return RequestError{error.what(), RequestError::Code::InvalidParameters};
    } catch (const std::bad_alloc&) {
      return RequestError{"out of memory", RequestError::Code::Internal};
    } catch (const std::exception& error) {
      return RequestError{error.what(), RequestError::Code::Internal};
    }
  }

  void refuse(const Json& id, const RequestError& error) {
    send({{"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.message}}}});
  }

  void receive(std::string& body) {
    replace_lone_surrogates(body);
    const auto is_kept = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth < kDeepestJson; };
    Json message = Json::parse(body, is_kept, false);
    if (message.is_discarded()) return refuse(nullptr, {"the message is not JSON", RequestError::Code::Parse});
    if (message.contains("result") || message.contains("error")) return;
    if (!part_of(message, "/method").is_string())
      return refuse(part_of(message, "/id"), {"the message has no method", RequestError::Code::InvalidRequest});
    const auto method = message["method"].get<std::string>();
    Json& parameters = message["params"];
    if (message.contains("id")) {
      const auto reply = [&] {
        Json result = answer(method, parameters);
        send({{"id", message["id"]}, {"result", std::move(result)}});
      };
      if (const auto failure = failure_of(reply)) refuse(message["id"], *failure);
    } else if (const auto failure = failure_of([&] { take_notice(method, parameters); })) {
      monitor_.on_diagnostic(message_of(Severity::Warning, fmt::format("{}: {}", method, failure->message)));
    }
  }

  Json answer(const std::string& method, const Json& parameters) {
    if (lifecycle_ == Lifecycle::New && method == "initialize") return initialize(parameters);
    if (lifecycle_ == Lifecycle::New)
      throw RequestError{"`initialize` comes first", RequestError::Code::NotInitialized};
    if (lifecycle_ == Lifecycle::ShutDown)
      throw RequestError{"the server has shut down", RequestError::Code::InvalidRequest};
    if (method == "initialize") throw RequestError{"`initialize` comes only once", RequestError::Code::InvalidRequest};
    if (method == "shutdown") {
      lifecycle_ = Lifecycle::ShutDown;
      return nullptr;
    }
    if (std::optional<Json> result = features_.answer(method, parameters)) return *std::move(result);
    throw RequestError{fmt::format("there is no method `{}`", method), RequestError::Code::UnknownMethod};
  }

  static std::string uri_in(const Json& holder) { return holder.at("uri").get<std::string>(); }

  Json initialize(const Json& parameters) {
    const Json folders = part_of(parameters, "/workspaceFolders");
    const Json root = part_of(parameters, "/rootUri");
    for (const Json& folder : folders) workspace_.add_folder(uri_in(folder));
    if (folders.empty() && root.is_string()) workspace_.add_folder(root.get<std::string>());
    client_ = Client(part_of(parameters, "/capabilities"));
    lifecycle_ = Lifecycle::Running;
    return {{"capabilities", features_.capabilities()}, {"serverInfo", {{"name", "dandori"}}}};
  }

  void take_notice(const std::string& method, Json& parameters) {
    if (method == "exit") has_exited_ = true;
    if (lifecycle_ != Lifecycle::Running) return;
    if (method == "initialized" && client_.watches_files) {
      send(Json::parse(R"({"id": "watch", "method": "client/registerCapability", "params": {"registrations": [
        {"id": "watch", "method": "workspace/didChangeWatchedFiles",
         "registerOptions": {"watchers": [{"globPattern": "**/*.{htn,htnb}"}]}}]}})"));
    } else if (method == "textDocument/didOpen") {
      published_.erase(key_of_document(parameters));
      set_text(parameters, parameters.at("textDocument"));
    } else if (method == "textDocument/didChange" && !parameters.at("contentChanges").empty()) {
      const Json& change = parameters["contentChanges"].back();
      if (change.contains("range")) throw RequestError{"a change has to carry the whole text"};
      set_text(parameters, change);
    } else if (method == "textDocument/didClose") {
      workspace_.close(uri_in(parameters.at("textDocument")));
      published_.erase(key_of_document(parameters));
      notify("textDocument/publishDiagnostics",
             {{"uri", parameters["textDocument"]["uri"]}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.forget_disk();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : parameters.at("event").at("removed")) workspace_.remove_folder(uri_in(folder));
      for (const Json& folder : parameters.at("event").at("added")) workspace_.add_folder(uri_in(folder));
    } else {
      return;
    }
    is_stale_ = true;
  }

  void set_text(const Json& parameters, const Json& holder) {
    const Json& document = parameters.at("textDocument");
    workspace_.set_text(key_of_document(parameters), {uri_in(document), document.at("version").get<std::int64_t>(),
                                                      Document(holder.at("text").get<std::string>())});
  }

  void publish_diagnostics() {
    if (!std::exchange(is_stale_, false)) return;
    for (const auto& entry : workspace_.open_documents()) {
      const auto publish = [&] {
        const auto& [key, open] = entry;
        Json parameters = {{"uri", open.uri}, {"version", open.version}, {"diagnostics", features_.diagnostics(key)}};
        if (std::exchange(published_[key], parameters) == parameters) return;
        if (!client_.takes_diagnostic_versions) parameters.erase("version");
        notify("textDocument/publishDiagnostics", std::move(parameters));
      };
      if (const auto failure = failure_of(publish))
        monitor_.on_diagnostic({.file = entry.first, .message = failure->message});
    }
  }

  TextSink& output_;
  Monitor& monitor_;
  Workspace workspace_;
  Client client_;
  Features features_{workspace_, client_};
  std::map<std::string, Json> published_;
  Lifecycle lifecycle_ = Lifecycle::New;
  bool has_exited_ = false;
  bool is_stale_ = false;
};

}  // namespace

Expected<bool> serve(std::istream& input, TextSink& output, const std::vector<std::string>& import_folders,
                     Monitor& monitor) {
  return guarded([&] { return Server(output, import_folders, monitor).run(input); });
}

}  // namespace dandori::tools::lsp
