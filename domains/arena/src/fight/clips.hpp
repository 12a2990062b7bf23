// The animation numbers in the combat library's clips.yaml.
#pragma once

#include <filesystem>

#include "dandori/state.hpp"

namespace arena {

// Throws std::runtime_error.
void set_clip_tables(const std::filesystem::path& file, dandori::Library& library, const dandori::Domain& domain,
                     dandori::World& world);

}  // namespace arena
