// What sampling needs of a glTF file: its nodes and its animations. Reading one checks all of it, so that the rest of
// the library can trust every index and number.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/sample/geometry.hpp"

namespace dandori::tools::sample {

// Any node, whether a skin uses it or not.
struct Bone {
  std::string name;
  std::optional<std::size_t> parent;
  std::vector<std::size_t> children;
  std::size_t family = 1;  // itself and all below it
  std::size_t depth = 0;
  bool is_joint = false;
  bool has_mesh = false;

  // What holds where a clip has no channel.
  Vector translation;
  Basis rotation;
  Vector scale = {1, 1, 1};
};

enum class Property : std::uint8_t { Translation, Rotation, Scale };
enum class Interpolation : std::uint8_t { Step, Linear, Cubic };

struct Channel {
  std::size_t width() const { return property == Property::Rotation ? 4 : 3; }

  std::size_t bone = 0;
  Property property = Property::Translation;
  Interpolation interpolation = Interpolation::Linear;
  std::shared_ptr<const std::vector<float>> times;   // at least one, and never falling
  std::shared_ptr<const std::vector<float>> values;  // a cubic key has a tangent before and after its value
  bool varies = false;
};

struct Animation {
  std::string name;
  double start = 0;  // of its first key; a game plays it from 0 all the same
  double length = 0;
  std::vector<Channel> channels;  // sorted by bone
  std::string events;             // the JSON of `extras.events`, if it has that
};

struct Model {
  // An error about this file, which has no lines to point at.
  [[noreturn]] void fail(std::string message) const;

  std::string file;
  std::vector<Bone> bones;
  std::vector<Animation> animations;
  std::vector<std::filesystem::path> files_read;
};

// Throws BadInput.
Model read_model(const std::string& path);

}  // namespace dandori::tools::sample
