// Writing a module as a .htnb file.
#pragma once

#include <cstddef>
#include <vector>

#include "module/module.hpp"

namespace dandori::compiler {

// A unit with an empty path gets no positions.
std::vector<std::byte> encode(const module::Module& module, bool strip);

}  // namespace dandori::compiler
