// The last pass: choosing which checked files go into the module, and putting them together as its units. A file that
// was reached twice is stored once.
#pragma once

#include <functional>

#include "project/project.hpp"

namespace dandori::compiler {

// The files that `is_wanted` accepts, each once. Empty after an error.
std::vector<std::byte> assemble(Project& project, const std::function<bool(const File&)>& is_wanted, bool strip,
                                Reporter& reporter);

}  // namespace dandori::compiler
