// A domain's names, and optionally its module, as a C++ header. docs/embedding.md shows the result.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "load/project.hpp"

namespace dandori::cli {

// `name_space` may be nested with "::". Throws BadInput.
std::string cpp_header(Project& project, std::string_view name_space, std::optional<std::string_view> module);

// The name itself, wherever C++ allows it.
std::string cpp_identifier(std::string_view name);
// The same, for a name outside any namespace.
std::string global_cpp_identifier(std::string_view name);

}  // namespace dandori::cli
