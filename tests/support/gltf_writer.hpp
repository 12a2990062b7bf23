// Writes small glTF models. Its JSON is open, so that a test can damage it or say what the calls cannot.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <numbers>
#include <string>
#include <vector>

namespace dandori::test_support {

class GltfWriter {
 public:
  using Json = nlohmann::json;
  using Floats = std::vector<float>;
  static constexpr int kNoParent = -1;

  // The quaternion of a turn about the axis 0, 1 or 2.
  static Floats turn(int axis, double degrees) {
    Floats quaternion = {0, 0, 0, static_cast<float>(std::cos(degrees * std::numbers::pi / 360))};
    quaternion[axis] = static_cast<float>(std::sin(degrees * std::numbers::pi / 360));
    return quaternion;
  }
  static Floats turns(int axis, const std::vector<double>& degrees) {
    Floats all;
    for (const double each : degrees) std::ranges::copy(turn(axis, each), std::back_inserter(all));
    return all;
  }

  int node(const std::string& name, int parent = kNoParent, Json more = Json::object()) {
    more["name"] = name;
    const int index = append("nodes", more);
    if (parent != kNoParent) json["nodes"][parent]["children"].push_back(index);
    return index;
  }
  int joint(const std::string& name, int parent = kNoParent, const Json& more = Json::object()) {
    const int index = node(name, parent, more);
    json["skins"][0]["joints"].push_back(index);
    return index;
  }

  template <class Number>
  int view(const std::vector<Number>& numbers) {
    const std::size_t start = buffer.size();
    buffer.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
    const int index =
        append("bufferViews", {{"buffer", 0}, {"byteOffset", start}, {"byteLength", buffer.size() - start}});
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return index;
  }
  int accessor(const Floats& numbers, std::size_t width) {
    return append("accessors", {{"bufferView", view(numbers)},
                                {"componentType", 5126},
                                {"count", numbers.size() / width},
                                {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}});
  }

  // Channels go into the last clip.
  GltfWriter& clip(const std::string& name) {
    append("animations", {{"name", name}, {"channels", Json::array()}, {"samplers", Json::array()}});
    return *this;
  }
  GltfWriter& channel(int node, const std::string& path, const Floats& times, const Floats& values,
                      const std::string& interpolation = "LINEAR") {
    const Json sampler = {{"input", accessor(times, 1)},
                          {"output", accessor(values, path == "rotation" ? 4 : 3)},
                          {"interpolation", interpolation}};
    Json& animation = json["animations"].back();
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back(sampler);
    return *this;
  }

  // The buffer is in the file that `uri` names.
  std::string gltf(const std::string& uri) const { return with_buffer({{"uri", uri}}); }
  std::string glb() const { return glb_of(with_buffer(Json::object()), buffer); }

  static std::string glb_of(std::string text, const std::string& binary) {
    const auto word = [](std::size_t number) {
      std::string bytes;
      for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
      return bytes;
    };
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  Json json = {{"asset", {{"version", "2.0"}}}};
  std::string buffer;

 private:
  int append(const char* list, const Json& item) {
    json[list].push_back(item);
    return static_cast<int>(json[list].size()) - 1;
  }
  std::string with_buffer(Json entry) const {
    Json whole = json;
    entry["byteLength"] = buffer.size();
    if (!whole.contains("buffers")) whole["buffers"] = Json::array({entry});
    return whole.dump();
  }
};

}  // namespace dandori::test_support
