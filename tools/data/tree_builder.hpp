// Puts a tree of Nodes together from a parser's events, within the limits of a data file.
#pragma once

#include <optional>
#include <vector>

#include "tools/data/data_file.hpp"

namespace dandori::tools::data {

// Each call throws BadInput.
class TreeBuilder {
 public:
  struct Measured {
    Node node;
    std::size_t values = 1;
    std::size_t depth = 1;
  };

  // A scalar, or a value that was built before. In a map, keys and values come in turn.
  void add(Measured value);
  // A list or a map.
  void open(Node container);
  Measured close();

  // Null at the top.
  const Node* innermost() const { return open_.empty() ? nullptr : &open_.back().value.node; }
  // The key whose value comes next, if there is one.
  const Node* waiting_key() const;
  const std::optional<Node>& root() const { return root_; }

 private:
  struct Open {
    Measured value;
    std::vector<Node> children;
  };

  void count(const Measured& value);
  void attach(Measured value);

  std::optional<Node> root_;
  std::vector<Open> open_;
  std::size_t values_ = 0;
};

}  // namespace dandori::tools::data
