// Reading a scalar as the type that is expected. The rules are strict and the same in any locale, so that a file means
// the same on every machine. Each throws BadInput.
#pragma once

#include <cstdint>
#include <string>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

bool read_bool(const Node& node);
std::int32_t read_int(const Node& node);
float read_float(const Node& node);
double read_double(const Node& node);
std::uint64_t read_count(const Node& node, std::uint64_t least, std::uint64_t most);
const std::string& read_string(const Node& node);
// A name for something new.
const std::string& read_name(const Node& node);

}  // namespace dandori::tools::data
