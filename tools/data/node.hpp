// The tree of a data file, or of a snippet: maps, lists and scalars, each with its place. Scalars stay text until a
// declared type says what they are, so that `no` can be a name and `010` is ten.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/snippet.hpp"
#include "tools/common/text_file.hpp"

namespace dandori::tools::data {

struct Entry;

// Copies share their children. Each call that expects a shape throws BadInput at this place if it finds another;
// `expected` ends the sentence "expected ...".
class Node {
 public:
  enum class Shape : std::uint8_t { Empty, Plain, Quoted, List, Map };

  Node(std::shared_ptr<const TextFile> file, std::size_t offset, Shape shape, std::string text = {})
      : file_(std::move(file)), text_(std::move(text)), offset_(static_cast<std::uint32_t>(offset)), shape_(shape) {}
  // The whole snippet as one scalar, in NFC.
  static Node of(const Snippet& snippet);
  // Of a spreadsheet with that decimal mark, which is '?' if it seems to have both.
  static Node cell(std::shared_ptr<const TextFile> file, std::size_t offset, std::string text, char decimal_mark);
  void set_children(std::vector<Node> items, std::vector<Entry> entries);

  Shape shape() const { return shape_; }
  bool is_scalar() const { return shape_ == Shape::Plain || shape_ == Shape::Quoted; }
  bool is_cell() const { return decimal_mark_ != 0; }
  char decimal_mark() const { return decimal_mark_; }
  // Nothing at all, `~` or `null`.
  bool is_null() const;
  const std::string& text() const { return text_; }

  const std::string& scalar(std::string_view expected) const;
  // Null is an empty list and an empty map.
  std::span<const Node> items(std::string_view expected) const;
  std::span<const Entry> entries(std::string_view expected) const;
  // This is a map with no other keys.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  const Node* find(std::string_view key) const;

  const std::shared_ptr<const TextFile>& file() const { return file_; }
  std::size_t offset() const { return offset_; }
  // "file:line:column"
  std::string origin() const;
  [[noreturn]] void fail(std::string message) const;
  [[noreturn]] void fail_expected(std::string_view expected, std::string_view advice = {}) const;

 private:
  struct Children;

  std::shared_ptr<const TextFile> file_;
  std::shared_ptr<const Children> children_;
  std::string text_;
  std::uint32_t offset_;
  Shape shape_;
  char decimal_mark_ = 0;
};

struct Entry {
  Node key;  // a scalar
  Node value;
};

}  // namespace dandori::tools::data
