// The one way in for data files, and the entry of this library. Whatever its format, each gets the same limits and the
// same strictness, and comes out as a tree of Nodes.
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
Node parse_json(const std::shared_ptr<const TextFile>& file);
// A spreadsheet's CSV or TSV, as the `objects` and `state` of a state file.
Node parse_sheet(const std::shared_ptr<const TextFile>& file);

// By its extension, and otherwise as YAML.
Node read_data_file(const std::string& path);
bool has_data_extension(const std::string& path);

}  // namespace dandori::tools::data
