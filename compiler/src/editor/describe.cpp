#include "editor/describe.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace dandori::editor {
namespace {

using compiler::Range;
using compiler::syntax::Kind;
using module::Op;
using Written = compiler::syntax::Node;

constexpr std::size_t kLongestHeading = 400;

std::string_view trimmed(std::string_view text, std::string_view marks = " \t\n") {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

bool starts_its_line(const LocatedText& text, std::uint32_t offset) {
  const std::size_t before = text.text().substr(0, offset).find_last_not_of(" \t");
  return before == std::string_view::npos || text.text()[before] == '\n';
}

std::string words_of_comment(std::string_view comment) {
  return std::string(trimmed(comment.starts_with("//")
                                 ? comment.substr(std::min(comment.find_first_not_of('/'), comment.size()))
                                 : trimmed(comment, "/*")));
}

void add_to_outline(const LocatedText& text, const Written& node, const Written* parent,
                    std::vector<OutlineItem>& items) {
  if (node.op == Op::Handler) {
    const Written& event = node.children[0].children[0];
    items.push_back({fmt::format("on {}", event.text), "handler", Category::Event, text.span_of(node.range),
                     text.span_of(event.place)});
    return;
  }
  std::optional<Category> category = category_declared(node, parent);
  // These two name what is declared elsewhere.
  if (node.kind == Kind::Declaration && node.op == Op::Extend) category = Category::Task;
  if (node.kind == Kind::Declaration && node.op == Op::Use && node.find(Kind::Label) == nullptr)
    category = Category::Instance;
  const bool is_shown = category && node.kind != Kind::Parameter && category != Category::Local;
  if (is_shown) {
    std::string_view detail = node.kind != Kind::Label ? node.keyword
                              : parent->op == Op::Use  ? parent->text
                                                       : parent->keyword;
    if (category == Category::Member) detail = {};
    items.push_back(
        {std::string(node.text), std::string(detail), *category, text.span_of(node.range), text.span_of(node.place)});
  }
  for (const Written& child : node.children)
    add_to_outline(text, child, &node, is_shown ? items.back().children : items);
}

}  // namespace

Category category_of(Op op) {
  switch (op) {
    case Op::Enum: return Category::Enum;
    case Op::ObjectType: return Category::Type;
    case Op::Label: return Category::Member;
    case Op::Object: return Category::Object;
    case Op::Const:
    case Op::SkillParameter: return Category::Constant;
    case Op::Def:
    case Op::ExternDef:
    case Op::Query:
    case Op::ExternQuery:
    case Op::Sense:
    case Op::Layer: return Category::Function;
    case Op::ExternAction:
    case Op::Behavior: return Category::Behavior;
    case Op::Primitive:
    case Op::Compound: return Category::Task;
    case Op::Method: return Category::Method;
    case Op::Skill:
    case Op::Agent: return Category::Skill;
    case Op::Use: return Category::Instance;
    case Op::Goal: return Category::Goal;
    case Op::Prefer:
    case Op::Require: return Category::Preference;
    case Op::Tag: return Category::Tag;
    case Op::Resource: return Category::Resource;
    case Op::Event: return Category::Event;
    default: return Category::Variable;
  }
}

std::optional<Category> category_declared(const Written& node, const Written* parent) {
  switch (node.kind) {
    case Kind::Declaration: {
      const bool names_nothing = node.op == Op::Import || node.op == Op::Extend || node.op == Op::Use ||
                                 node.op == Op::Object || node.op == Op::Tag || node.op == Op::StartingValue ||
                                 node.op == Op::Handler;
      return names_nothing ? std::nullopt : std::optional(category_of(node.op));
    }
    case Kind::Label:
      if (parent->kind != Kind::Declaration || parent->op == Op::Layer) return std::nullopt;
      return parent->op == Op::Enum ? Category::Member : category_of(parent->op);
    case Kind::Clause:
      if (node.op != Op::Method && node.op != Op::Let) return std::nullopt;
      return node.op == Op::Method ? Category::Method : Category::Local;
    case Kind::Statement: return node.op == Op::Let ? std::optional(Category::Local) : std::nullopt;
    case Kind::Parameter: return Category::Local;
    case Kind::State: return Category::State;
    default: return std::nullopt;
  }
}

std::string heading_as_written(const LocatedText& text, const Written& node) {
  std::string_view heading = text.text_of(node.range);
  if (heading.ends_with('}') && node.op != Op::Enum && node.find_clause(Op::Initial) == nullptr) {
    std::uint32_t header_end = node.range.begin;
    for (const Written& child : node.children) {
      if (child.kind == Kind::Parameter || (child.op == Op::When && node.op != Op::Query)) header_end = child.range.end;
    }
    heading = trimmed(heading.substr(0, heading.find('{', header_end - node.range.begin)));
  }
  std::size_t end = 0;
  while (end < std::min(heading.size(), kLongestHeading)) compiler::next_character(heading, end);
  return std::string(heading.substr(0, end)) + (end < heading.size() ? " ..." : "");
}

std::string comment_on(const LocatedText& text, std::span<const Range> comments, const Written& node) {
  if (!starts_its_line(text, node.range.begin)) return {};
  const auto after = std::ranges::lower_bound(comments, node.range.begin, {}, &Range::begin);
  std::string words;
  std::uint32_t next = node.range.begin;
  for (auto comment = after; comment != comments.begin(); next = comment->begin) {
    const std::string_view gap = text.text_of({(--comment)->end, next});
    if (gap.find_first_not_of(" \t\n") != std::string_view::npos || std::ranges::count(gap, '\n') != 1 ||
        !starts_its_line(text, comment->begin))
      break;
    words.insert(0, words_of_comment(text.text_of(*comment)) + (words.empty() ? "" : "\n"));
  }
  const bool is_beside =
      after != comments.end() && text.text_of({node.range.begin, after->begin}).find('\n') == std::string_view::npos;
  if (!is_beside) return words;
  return words + (words.empty() ? "" : "\n\n") + words_of_comment(text.text_of(*after));
}

std::vector<OutlineItem> outline_of(const LocatedText& text, const compiler::syntax::Tree& tree) {
  std::vector<OutlineItem> items;
  for (const Written& declaration : tree.declarations) add_to_outline(text, declaration, nullptr, items);
  return items;
}

}  // namespace dandori::editor
