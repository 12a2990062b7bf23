#include "tools/sample/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

#include "dandori/source_text.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/files.hpp"
#include "tools/common/messages.hpp"
#include "tools/common/text_file.hpp"
#include "tools/data/data_file.hpp"
#include "tools/sample/limits.hpp"
#include "tools/sample/model_folder.hpp"

namespace dandori::tools::sample {
namespace {

using Json = nlohmann::json;

// The parts that are kept. A number stands for a list of so many numbers, and a key with `!` has to be there.
constexpr const char* kNeededParts = R"({
  "asset!": {"version!": "text"},
  "extensionsRequired": ["text"],
  "buffers": [{"byteLength!": "index", "uri": "text"}],
  "bufferViews": [{"buffer!": "index", "byteLength!": "index", "byteOffset": "index", "byteStride": "index"}],
  "accessors": [{"bufferView": "index", "byteOffset": "index", "componentType!": "index", "normalized": "flag",
                 "count!": "index", "type!": "text",
                 "sparse": {"count!": "index",
                            "indices!": {"bufferView!": "index", "byteOffset": "index", "componentType!": "index"},
                            "values!": {"bufferView!": "index", "byteOffset": "index"}}}],
  "nodes": [{"name": "text", "children": ["index"], "mesh": "index",
             "matrix": 16, "translation": 3, "rotation": 4, "scale": 3}],
  "skins": [{"joints!": ["index"]}],
  "animations": [{"name": "text",
                  "channels!": [{"sampler!": "index", "target!": {"node": "index", "path!": "text"}}],
                  "samplers!": [{"input!": "index", "output!": "index", "interpolation": "text"}]}]
})";

// These change only how a model looks.
constexpr std::string_view kHarmlessExtensions[] = {
    "KHR_draco_mesh_", "KHR_mesh_",   "EXT_mesh_",   "KHR_materials_", "KHR_texture_",
    "EXT_texture_",    "KHR_lights_", "EXT_lights_", "MSFT_texture_",  "KHR_techniques_"};

bool is_shallow(const Json& value, std::size_t depth) {
  if (!value.is_structured()) return true;
  return depth > 0 && std::ranges::all_of(value, [&](const Json& item) { return is_shallow(item, depth - 1); });
}

class DocumentReader {
 public:
  explicit DocumentReader(const std::string& path) : document_{.file = path, .files_read = {path}} {}

  Document read() && {
    const std::string bytes = read_bytes(document_.file, kModelBytes);
    bytes_left_ -= bytes.size();
    const Json whole = parse(bytes.starts_with("glTF") ? split_chunks(bytes) : as_text(bytes));
    if (!whole.contains("asset")) fail("this is not a glTF file: it has no 'asset'");
    check_version(whole);
    Json needed = pruned(whole, Json::parse(kNeededParts), "");
    for (const Json& extension : needed["extensionsRequired"]) check_extension(extension.get<std::string>());
    for (std::size_t at = 0; at < needed["animations"].size(); ++at) keep_events(whole["animations"][at]);
    for (const Json& buffer : needed["buffers"]) document_.buffers.push_back(read_buffer(buffer));
    needed.erase("buffers");
    if (std::string error; !load(needed, document_.gltf, error))
      fail_damaged(quoted(error.substr(0, error.find('\n'))));
    return std::move(document_);
  }

 private:
  [[noreturn]] void fail(std::string message) const { fail_in(document_.file, std::move(message)); }
  [[noreturn]] void fail_damaged(std::string_view how) const { fail(fmt::format("the file is damaged: {}", how)); }

  static bool load(const Json& json, tinygltf::Model& model, std::string& error) {
    const std::string text = json.dump();
    std::string warnings;
    return tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warnings, text.data(),
                                                    static_cast<unsigned>(text.size()), "", tinygltf::NO_REQUIRE);
  }

  std::string_view as_text(std::string_view bytes) const {
    if (bytes.empty()) fail("the file is empty");
    if (bytes.starts_with("Kaydara FBX") || has_extension(document_.file, ".fbx") ||
        has_extension(document_.file, ".blend"))
      fail("this is not a glTF file; export the model as glTF 2.0, to a .glb or a .gltf");
    if (has_extension(document_.file, ".glb") && bytes.find('\0') != std::string_view::npos)
      fail("this is not a glTF file, or it is damaged: a .glb starts with 'glTF'");
    return bytes;
  }

  // Returns the JSON chunk.
  std::string_view split_chunks(std::string_view bytes) {
    const auto word = [&](std::size_t at) {
      if (at + 4 > bytes.size()) fail_damaged("it is cut short");
      std::size_t number = 0;
      for (std::size_t byte = 4; byte-- > 0;) number = number << 8 | static_cast<unsigned char>(bytes[at + byte]);
      return number;
    };
    if (word(4) != 2) fail(fmt::format("this is glTF {}; export the model as glTF 2.0", word(4)));
    if (word(8) > bytes.size())
      fail_damaged(fmt::format("it is cut short, with {} of its {} bytes", bytes.size(), word(8)));
    bytes = bytes.substr(0, word(8));
    const auto chunk = [&](std::size_t at) {
      word(at + 4);
      if (word(at) > bytes.size() - at - 8) fail_damaged("a chunk goes past its end");
      return bytes.substr(at + 8, word(at));
    };
    const std::string_view json = chunk(12);
    if (bytes.substr(16, 4) != "JSON") fail_damaged("its first chunk is not JSON");
    const std::size_t next = 20 + json.size();
    if (next + 8 <= bytes.size() && bytes.substr(next + 4, 3) == "BIN") binary_chunk_ = chunk(next);
    // Some exporters pad it with zeros.
    return json.substr(0, json.find_last_not_of('\0') + 1);
  }

  Json parse(std::string_view bytes) const {
    std::vector<Diagnostic> errors;
    std::optional<std::string> text = decode_as_written(bytes, document_.file, errors);
    if (!text) throw BadInput(std::move(errors));
    try {
      return Json::parse(*text);
    } catch (const Json::parse_error& error) {
      const bool is_cut_short = error.byte > text->size();
      const TextFile file(document_.file, std::move(*text));
      const SourcePosition place = file.position(error.byte - 1);
      // Without its line, which may be the whole file.
      throw BadInput({{.file = document_.file,
                       .line = place.line,
                       .column = place.column,
                       .message = is_cut_short ? "the file is damaged: its JSON is cut short"
                                               : "this is not a glTF file, or it is damaged: this is not valid JSON"}});
    } catch (const Json::out_of_range&) {
      fail_damaged("a number is too large");
    }
  }

  // Before anything else, since glTF 1 has other types.
  void check_version(const Json& whole) const {
    const Json asset = pruned(whole["asset"], {{"version!", "text"}}, "asset");
    const auto& version = asset["version"].get_ref<const std::string&>();
    if (!version.starts_with('2')) fail(fmt::format("this is glTF {}; export the model as glTF 2.0", quoted(version)));
  }

  void check_extension(const std::string& name) const {
    if (std::ranges::any_of(kHarmlessExtensions, [&](std::string_view start) { return name.starts_with(start); }))
      return;
    const bool compresses = name.find("compression") != std::string::npos;
    fail(fmt::format("the model needs the {} {}, which is not supported; export it without that",
                     compresses ? "compression" : "extension", quoted(name)));
  }

  Json pruned(const Json& value, const Json& shape, const std::string& place) const {
    const auto expect = [&](bool holds, std::string_view what) {
      if (!holds) fail_damaged(fmt::format("{} is not {}", place, what));
    };
    if (shape.is_object()) {
      expect(value.is_object(), "an object");
      return pruned_object(value, shape, place);
    }
    if (shape.is_array()) {
      expect(value.is_array(), "a list");
      Json items = Json::array();
      for (const Json& item : value)
        items.push_back(pruned(item, shape[0], fmt::format("{}[{}]", place, items.size())));
      return items;
    }
    if (shape.is_number()) {
      expect(value.is_array() && value.size() == shape && std::ranges::all_of(value, &Json::is_number),
             fmt::format("a list of {} numbers", shape.get<int>()));
    } else if (shape == "index") {
      const double number = value.is_number() ? value.get<double>() : -1;
      expect(number >= 0 && number <= INT_MAX && number == std::floor(number), "a whole number from 0 to 2147483647");
      return static_cast<unsigned>(number);
    } else if (shape == "flag") {
      expect(value.is_boolean(), "true or false");
    } else {
      expect(value.is_string(), "a string");
    }
    return value;
  }

  Json pruned_object(const Json& value, const Json& shape, const std::string& place) const {
    Json kept = Json::object();
    for (auto part = shape.begin(); part != shape.end(); ++part) {
      const std::string key = part.key().substr(0, part.key().find('!'));
      if (const auto found = value.find(key); found != value.end() && !found->is_null()) {
        kept[key] = pruned(*found, *part, place.empty() ? key : place + "." + key);
      } else if (key != part.key()) {
        fail_damaged(fmt::format("{} has no '{}'", place, key));
      }
    }
    return kept;
  }

  // What is nested so deep is the game's own, and no hit.
  void keep_events(const Json& animation) {
    std::string& text = document_.events.emplace_back();
    if (!animation.contains("extras") || !animation["extras"].contains("events")) return;
    const Json& events = animation["extras"]["events"];
    // A custom property in a modelling program is often a string.
    if (is_shallow(events, data::kDataDepth)) text = events.is_string() ? events.get<std::string>() : events.dump();
  }

  std::string read_buffer(const Json& buffer) {
    const std::size_t number = document_.buffers.size();
    const auto size = buffer["byteLength"].get<std::size_t>();
    const std::string uri = buffer.value("uri", "");
    std::string name = fmt::format("buffers[{}]", number);
    std::string bytes;
    if (uri.starts_with("data:")) {
      bytes = decoded(uri, size, name);
    } else if (buffer.contains("uri")) {
      bytes = read_bytes(document_.files_read.emplace_back(buffer_file(document_.file, uri)), bytes_left_);
      bytes_left_ -= bytes.size();
      name = "the buffer " + quoted(uri);
    } else if (number == 0 && binary_chunk_) {
      bytes = *binary_chunk_;
    } else {
      fail_damaged(name + " is missing: it has no 'uri', and no chunk holds it");
    }
    if (bytes.size() < size) fail(fmt::format("{} is cut short, with {} of its {} bytes", name, bytes.size(), size));
    bytes.resize(size);
    return bytes;
  }

  std::string decoded(std::string_view uri, std::size_t size, const std::string& name) const {
    // tinygltf would take a URI with any other media type for a file's name.
    const std::size_t start = uri.find(";base64,");
    tinygltf::Model holder;
    std::string ignored;
    if (start != std::string_view::npos) {
      const Json buffer = {{"byteLength", size},
                           {"uri", fmt::format("data:application/octet-stream{}", uri.substr(start))}};
      if (load({{"buffers", Json::array({buffer})}}, holder, ignored))
        return {holder.buffers[0].data.begin(), holder.buffers[0].data.end()};
    }
    fail_damaged(fmt::format("{} does not hold {} bytes in base64", name, size));
  }

  Document document_;
  std::optional<std::string_view> binary_chunk_;
  std::size_t bytes_left_ = kModelBytes;
};

}  // namespace

Document read_document(const std::string& path) { return DocumentReader(path).read(); }

}  // namespace dandori::tools::sample
