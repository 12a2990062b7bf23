// Finding bones: the one that a person names, and the root, whose motion is the character's. glTF does not mark it, and
// each exporter has its own habit. docs/sampling.md gives the rules.
#pragma once

#include <optional>

#include "tools/data/node.hpp"
#include "tools/sample/model.hpp"

namespace dandori::tools::sample {

// Throws BadInput at the name, unless just one bone has it.
std::size_t find_bone(const Model& model, const data::Node& name);

// The model has a bone.
std::size_t guess_root(const Model& model);

// Hips bob and crouch, which is no motion of the character.
bool is_hips(const Bone& bone);

// The first bone at or below this one, going by the largest families, whose place some clip changes.
std::optional<std::size_t> first_moving_bone(const Model& model, std::size_t top);

}  // namespace dandori::tools::sample
