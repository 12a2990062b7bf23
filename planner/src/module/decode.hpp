// Reading and validating a .htnb file.
#pragma once

#include "dandori/result.hpp"
#include "module/module.hpp"
#include "support/arena.hpp"

namespace dandori::module {

// Every node of the result has the shape that ops.def gives it, and all text is valid UTF-8. Names and types are the
// linker's to check. The result lives in `arena`. `label` is the place of an error.
Result<Module> decode(std::span<const std::byte> bytes, detail::Arena& arena, std::string_view label = {});

}  // namespace dandori::module
