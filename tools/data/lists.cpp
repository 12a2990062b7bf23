#include "tools/data/lists.hpp"

#include <algorithm>
#include <filesystem>

#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"

namespace dandori::tools::data {
namespace {

bool has_open_bracket(const Node& node) {
  return node.shape() == Node::Shape::Plain &&
         std::ranges::count(node.text(), '(') > std::ranges::count(node.text(), ')');
}

}  // namespace

std::vector<Node> one_or_list(const Node& node) {
  if (node.is_null()) return {};
  if (node.shape() != Node::Shape::List) return {node};
  std::vector<Node> items;
  for (const Node& item : node.items("")) {
    if (items.empty() || !has_open_bracket(items.back()) || !item.is_scalar() ||
        node.file()->text().substr(node.offset(), 1) != "[") {
      items.push_back(item);
      continue;
    }
    const Node& first = items.back();
    const std::string rest = item.shape() == Node::Shape::Quoted ? '"' + item.text() + '"' : item.text();
    items.back() = Node(first.file(), first.offset(), Node::Shape::Plain, first.text() + ", " + rest);
  }
  return items;
}

std::vector<Node> nonempty_list(const Node& node) {
  std::vector<Node> items = one_or_list(node);
  if (items.empty()) node.fail("this list is empty");
  return items;
}

void check_no_split_call(const Node& map) {
  const std::span<const Entry> entries = map.entries("a map");
  for (std::size_t at = 1; at < entries.size(); ++at) {
    if (has_open_bracket(entries[at - 1].value) && entries[at].value.is_null()) {
      entries[at - 1].value.fail("between { and }, text that has a comma needs quotes");
    }
  }
}

std::string read_path(const Node& node) {
  namespace fs = std::filesystem;
  std::string written = node.scalar("the path of a file");
  std::ranges::replace(written, '\\', '/');
  const fs::path path = fs::path(node.file()->name()).parent_path() / written;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) node.fail("there is no file " + quoted(path.string()));
  return path.string();
}

Node map_or_file(const Node& node) {
  return node.is_scalar() && !node.is_null() ? read_data_file(read_path(node)) : node;
}

Node map_of(const Node& node, std::vector<Entry> entries) {
  Node map(node.file(), node.offset(), Node::Shape::Map);
  map.set_children({}, std::move(entries));
  return map;
}

}  // namespace dandori::tools::data
