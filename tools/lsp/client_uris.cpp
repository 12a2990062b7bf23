#include "tools/lsp/client_uris.hpp"

#include "dandori/analysis.hpp"
#include "text/unicode.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

std::string_view without_last_slash(std::string_view text) { return text.substr(0, text.find_last_not_of('/') + 1); }

std::string key_of_folder(std::string_view uri) {
  return std::string(without_last_slash(editor::file_key(path_of_uri(uri))));
}

// Not the root, nor a host.
bool names_folder(std::string_view uri) {
  const std::size_t host = uri.find("//");
  return path_of_uri(uri).is_absolute() && uri.find('/', host == std::string_view::npos ? 0 : host + 2) < uri.size();
}

}  // namespace

void ClientUris::add_workspace_folder(std::string_view uri) {
  uri = without_last_slash(uri);
  if (names_folder(uri)) workspace_[key_of_folder(uri)] = uri;
}

void ClientUris::remove_workspace_folder(std::string_view uri) {
  std::erase_if(workspace_, [&](const auto& folder) { return folder.second == without_last_slash(uri); });
}

void ClientUris::add_document(std::string_view uri) {
  for (std::size_t slash = 0; (slash = uri.rfind('/')) != std::string_view::npos;) {
    uri = uri.substr(0, slash);
    if (names_folder(uri)) around_documents_[key_of_folder(uri)] = uri;
  }
}

void ClientUris::add_path(const std::string& key, const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path tidy = std::filesystem::absolute(path, ignored).lexically_normal();
  // After a link to a folder, `..` is not what it looks like.
  if (compiler::path_text(tidy) != key && editor::file_key(tidy) == key) linked_paths_[key] = compiler::path_text(tidy);
}

// By the innermost of the folders that hold it.
std::optional<std::string> ClientUris::uri_under(const Folders& folders, std::string_view path) {
  for (std::string_view folder = path; folder.find('/') != std::string_view::npos;) {
    folder = folder.substr(0, folder.rfind('/'));
    if (const auto found = folders.find(folder); found != folders.end())
      return found->second + path_in_uri(path.substr(folder.size()));
  }
  return std::nullopt;
}

std::string ClientUris::uri_of(const std::string& key) const {
  if (const auto uri = uri_under(workspace_, key)) return *uri;
  const auto linked = linked_paths_.find(key);
  // The link may lead elsewhere by now.
  const bool is_linked = linked != linked_paths_.end() && editor::file_key(path_of_text(linked->second)) == key;
  const std::string& path = is_linked ? linked->second : key;
  if (const auto uri = uri_under(workspace_, path)) return *uri;
  return uri_under(around_documents_, path).value_or(uri_of_key(path));
}

}  // namespace dandori::tools::lsp
