#include "tools/data/tree_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::data {
namespace {

using Shape = Node::Shape;

std::vector<Entry> entries_of(const std::vector<Node>& children) {
  DANDORI_ASSERT(children.size() % 2 == 0);
  std::vector<Entry> entries;
  entries.reserve(children.size() / 2);
  std::unordered_map<std::string_view, const Node*> keys;
  std::span<const Node> merged;
  for (std::size_t index = 0; index + 1 < children.size(); index += 2) {
    const Node& key = children[index];
    const Node& value = children[index + 1];

    if (const auto [first, is_new] = keys.emplace(key.scalar("a name as the key"), &key); !is_new) {
      key.fail(fmt::format("the key {} is repeated; it first stands on line {}", quoted(key.text()),
                           key.file()->position(first->second->offset()).line));
    }
    if (key.shape() == Shape::Plain && key.text() == "<<") {
      merged = value.shape() == Shape::List ? value.items("") : std::span(&value, 1);
    } else {
      entries.push_back({key, value});
    }
  }
  for (const Node& map : merged) {
    for (const Entry& entry : map.entries("a map to merge")) {
      if (keys.emplace(entry.key.text(), &entry.key).second) entries.push_back(entry);
    }
  }
  return entries;
}

}  // namespace

void TreeBuilder::add(Measured value) {
  count(value);
  attach(std::move(value));
}

void TreeBuilder::open(Node container) {
  Measured value = {std::move(container)};
  count(value);
  open_.push_back({std::move(value), {}});
}

TreeBuilder::Measured TreeBuilder::close() {
  DANDORI_ASSERT(!open_.empty());
  Open closed = std::move(open_.back());
  open_.pop_back();
  if (closed.value.node.shape() == Shape::Map) {
    closed.value.node.set_children({}, entries_of(closed.children));
  } else {
    closed.value.node.set_children(std::move(closed.children), {});
  }
  attach(closed.value);
  return std::move(closed.value);
}

const Node* TreeBuilder::waiting_key() const {
  const bool has_one = !open_.empty() && innermost()->shape() == Shape::Map && open_.back().children.size() % 2 == 1;
  return has_one ? &open_.back().children.back() : nullptr;
}

void TreeBuilder::count(const Measured& value) {
  values_ += value.values;
  if (values_ > kDataValues) value.node.fail(fmt::format("the file is over the limit of {} values", kDataValues));
  if (open_.size() + value.depth > kDataDepth)
    value.node.fail(fmt::format("this is over the limit of {} levels", kDataDepth));
}

void TreeBuilder::attach(Measured value) {
  if (!open_.empty()) {
    Open& parent = open_.back();
    parent.value.values += value.values;
    parent.value.depth = std::max(parent.value.depth, value.depth + 1);
    parent.children.push_back(std::move(value.node));
  } else if (value.node.shape() != Shape::Empty) {
    if (root_) value.node.fail("a second document starts here, but a file holds only one");
    root_ = std::move(value.node);
  }
}

}  // namespace dandori::tools::data
