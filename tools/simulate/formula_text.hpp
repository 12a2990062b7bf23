// A formula's text as the compiler gets it, and the way back from a place in that to the place in the data file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/data/node.hpp"

namespace dandori::tools::simulate {

class FormulaText {
 public:
  // The nodes are scalars, and must outlive it. Each stands between `before` and `after`.
  explicit FormulaText(std::span<const data::Node> nodes, std::string_view before = {}, std::string_view after = {});

  std::span<const std::string> parts() const { return parts_; }
  // From a line and a column of the joined parts.
  Diagnostic relocated(const Diagnostic& diagnostic) const;
  const std::shared_ptr<const TextFile>& file() const { return nodes_.front().file(); }

 private:
  std::span<const data::Node> nodes_;
  std::vector<std::string> parts_;
  std::vector<std::vector<std::size_t>> origins_;  // for each byte of a part, and its end: where the node's text has it
};

// Where the file has this byte of a scalar's text.
std::size_t file_offset(const data::Node& node, std::size_t at);

// The names in a text, with their dots.
std::vector<std::string_view> words_of(std::string_view text);

}  // namespace dandori::tools::simulate
