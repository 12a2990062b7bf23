#include "tools/data/node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "text/unicode.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::data {
namespace {

// What an input method or a word processor puts in place of ASCII. It is often the real cause of an error on its line.
std::string lookalike_advice(std::string_view line) {
  constexpr std::pair<std::string_view, std::string_view> kLookalikes[] = {
      {"：", ": "}, {"，", ","}, {"、", ","}, {"［", "["}, {"］", "]"}, {"｛", "{"}, {"｝", "}"}, {"（", "("},
      {"）", ")"},  {"＝", "="}, {"＃", "#"}, {"．", "."}, {"－", "-"}, {"−", "-"},  {"–", "-"},  {"“", "\""},
      {"”", "\""},  {"‘", "'"},  {"’", "'"},  {"０", "0"}, {"１", "1"}, {"２", "2"}, {"３", "3"}, {"４", "4"},
      {"５", "5"},  {"６", "6"}, {"７", "7"}, {"８", "8"}, {"９", "9"}};
  line = line.substr(0, line.find('#'));
  for (const auto& [wrong, right] : kLookalikes) {
    if (line.find(wrong) != std::string_view::npos) return fmt::format(" (write `{}` in place of `{}`)", right, wrong);
  }
  return "";
}

// YAML takes these for letters, so they end up in the text beside them.
std::string blank_advice(std::string_view text) {
  if (text.find("\u3000") != std::string_view::npos)
    return " (this has a full-width space in it, which is not a blank here)";
  return text.find("\u00A0") != std::string_view::npos ? " (this has a no-break space in it, which is not a blank here)"
                                                       : "";
}

}  // namespace

struct Node::Children {
  std::vector<Node> items;
  std::vector<Entry> entries;
};

Node Node::of(const Snippet& snippet) {
  if (!compiler::is_utf8(snippet.text)) tools::fail(fmt::format("the value of {} is not valid UTF-8", snippet.label));
  const std::string clean = compiler::normalise(snippet.text);
  return {std::make_shared<TextFile>(snippet.label, clean), 0, clean.empty() ? Shape::Empty : Shape::Plain, clean};
}

Node Node::cell(std::shared_ptr<const TextFile> file, std::size_t offset, std::string text, char decimal_mark) {
  Node node(std::move(file), offset, Shape::Quoted, std::move(text));
  node.decimal_mark_ = decimal_mark;
  return node;
}

void Node::set_children(std::vector<Node> items, std::vector<Entry> entries) {
  DANDORI_ASSERT(shape_ == Shape::List ? entries.empty() : shape_ == Shape::Map && items.empty());
  children_ = std::make_shared<Children>(Children{std::move(items), std::move(entries)});
}

bool Node::is_null() const {
  if (shape_ != Shape::Plain) return shape_ == Shape::Empty;
  return text_ == "~" || text_ == "null" || text_ == "Null" || text_ == "NULL";
}

const std::string& Node::scalar(std::string_view expected) const {
  if (!is_scalar()) fail_expected(expected);
  return text_;
}

std::span<const Node> Node::items(std::string_view expected) const {
  if (is_null()) return {};
  if (shape_ != Shape::List) fail_expected(expected);
  DANDORI_ASSERT(children_ != nullptr);
  return children_->items;
}

std::span<const Entry> Node::entries(std::string_view expected) const {
  if (is_null()) return {};
  if (shape_ != Shape::Map) {
    const bool has_colon = shape_ == Shape::Plain && text_.find(':') != std::string::npos;
    fail_expected(expected, has_colon ? "a colon needs a space after it" : "");
  }
  DANDORI_ASSERT(children_ != nullptr);
  return children_->entries;
}

void Node::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : entries("a map with the keys " + listed(keys))) {
    if (std::ranges::find(keys, key.text()) == keys.end()) {
      key.fail(fmt::format("unknown key {}{}", quoted(key.text()), suggestion(key.text(), keys)));
    }
  }
}

const Node* Node::find(std::string_view key) const {
  for (const Entry& entry : entries("a map")) {
    if (entry.key.text() == key) return &entry.value;
  }
  return nullptr;
}

std::string Node::origin() const {
  const SourcePosition place = file_->position(offset_);
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

void Node::fail(std::string message) const {
  Diagnostic error =
      file_->error(offset_, text_.size() + (shape_ == Shape::Quoted && !is_cell() ? 2 : 0), std::move(message));
  error.message += lookalike_advice(is_cell() ? text_ : error.source_line) + blank_advice(text_);
  throw BadInput({std::move(error)});
}

void Node::fail_expected(std::string_view expected, std::string_view advice) const {
  const std::string found = is_scalar()             ? quoted(text_)
                            : shape_ == Shape::List ? "a list"
                            : shape_ == Shape::Map  ? "a map"
                                                    : "nothing";
  fail(fmt::format("expected {}, but found {}{}{}", expected, found, advice.empty() ? "" : "; ", advice));
}

}  // namespace dandori::tools::data
