// The formatter. Every source has one canonical layout, so that a diff shows only what changed. docs/editors.md
// describes it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dandori/compiler.hpp"

namespace dandori {

// The bytes of the formatted file, in the encoding and with the line ends that it had. Only syntax matters, so imports
// are not read. A source with a syntax error gives nothing but errors in `diagnostics`, under the name `file`.
std::optional<std::string> format_source(std::string_view bytes, const std::string& file,
                                         std::vector<Diagnostic>& diagnostics);

}  // namespace dandori
