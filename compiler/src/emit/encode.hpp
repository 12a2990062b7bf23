// Writing a module's tree as the bytes of a .htnb file; see docs/module-format.md. The runtime has only the decoder,
// since a game never writes a module.
#pragma once

#include <cstddef>
#include <vector>

#include "module/module.hpp"

namespace dandori::compiler {

// A unit with an empty path gets no positions.
std::vector<std::byte> encode(const module::Module& module, bool strip);

}  // namespace dandori::compiler
