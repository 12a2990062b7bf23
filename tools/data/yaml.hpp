// The one way in for YAML and JSON files, and the entry of this library. Every data file gets the same limits and the
// same strictness here, and comes out as a tree of Nodes.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

// docs/limits.md explains these.
constexpr std::size_t kDataFileBytes = std::size_t{8} << 20;
constexpr std::size_t kDataDepth = 64;
constexpr std::size_t kDataValues = 4'000'000;  // with aliases written out

// One document, with no repeated key. These throw BadInput.
Node parse_yaml(const std::shared_ptr<const TextFile>& file);
Node read_yaml(const std::string& path);

}  // namespace dandori::tools::data
