#include "tools/data/call.hpp"

#include <algorithm>
#include <utility>

namespace dandori::tools::data {
namespace {

// Of the vector that the text starts with, whose commas end no value. 0 if there is none.
std::size_t vector_length(std::string_view text) {
  const std::size_t opening = text.starts_with("vec3(") ? 4 : 0;
  if (text.substr(opening, 1).find_first_of("[(") != 0) return 0;
  const std::size_t closing = text.find_first_of("[]()", opening + 1);
  return closing != std::string_view::npos && text[closing] == (text[opening] == '[' ? ']' : ')') ? closing + 1 : 0;
}

class Scanner {
 public:
  Scanner(const Node& node, std::string_view expected) : node_(node), text_(node.scalar(expected)) {}

  Call call(bool takes_names = false) {
    Call call{word("a name", "(),=", 0)};
    if (!take("(")) return call;
    while (!take(")")) {
      Node first = value("a value or ')'", "(),=");
      if (takes_names && take("=")) {
        call.named.push_back({std::move(first), value("a value", "(),=")});
      } else {
        if (!call.named.empty()) first.fail("after an argument with a name, this one needs its name too");
        call.arguments.push_back(std::move(first));
      }
      if (!take(",") && !rest().starts_with(')')) here().fail_expected("',' or ')'");
    }
    return call;
  }

  // After the opening bracket.
  std::vector<Node> items() {
    std::vector<Node> items;
    while (!take("]")) {
      items.push_back(value("a value or ']'", "[],"));
      if (!take(",") && !rest().starts_with(']')) here().fail_expected("',' or ']'");
    }
    return items;
  }

  // It ends at one of `stops`.
  Node value(std::string_view expected, std::string_view stops) {
    return rest().starts_with('"') ? string() : word(expected, stops, vector_length(rest()));
  }

  bool take(std::string_view token) {
    const bool found = rest().starts_with(token);
    if (found) at_ += token.size();
    return found;
  }

  void finish() {
    if (!rest().empty()) here().fail_expected("nothing more");
  }

  Node here() {
    const std::string_view text = rest();
    return make(at_, text.empty() ? Node::Shape::Empty : Node::Shape::Plain, text);
  }

 private:
  static constexpr std::string_view kBlanks[] = {" ", "\t", "\r", "\n", "\u00A0", "\u3000"};

  // From the next token on.
  std::string_view rest() {
    for (std::size_t before = std::string_view::npos; std::exchange(before, at_) != at_;) {
      for (const std::string_view blank : kBlanks) at_ += text_.substr(at_).starts_with(blank) ? blank.size() : 0;
    }
    return text_.substr(at_);
  }

  Node make(std::size_t at, Node::Shape shape, std::string_view text) const {
    const std::size_t opening_quote = node_.shape() == Node::Shape::Quoted ? 1 : 0;
    return {node_.file(), node_.offset() + opening_quote + at, shape, std::string(text)};
  }

  // It has at least `least` bytes.
  Node word(std::string_view expected, std::string_view stops, std::size_t least) {
    std::string_view text = rest();
    text = text.substr(0, text.find_first_of(stops, least));
    for (std::size_t before = std::string_view::npos; std::exchange(before, text.size()) != text.size();) {
      for (const std::string_view blank : kBlanks) text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
    if (text.empty()) here().fail_expected(expected);
    return make(std::exchange(at_, at_ + text.size()), Node::Shape::Plain, text);
  }

  Node string() {
    const std::size_t start = at_;
    std::string text;
    for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      if (text_[at_] != '\\') {
        text += text_[at_];
        continue;
      }
      const std::string_view escaped = text_.substr(++at_, 1);
      if (escaped != "n" && escaped != "\"" && escaped != "\\") {
        make(at_ - 1, Node::Shape::Empty, "").fail(R"(the escapes in a string are \", \\ and \n)");
      }
      text += escaped == "n" ? "\n" : escaped;
    }
    if (at_++ == text_.size()) make(start, Node::Shape::Empty, "").fail("this quote is never closed");
    return make(start, Node::Shape::Quoted, text);
  }

  const Node& node_;
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Call parse_call(const Node& node) {
  Scanner scanner(node, "a task, as in fight(wolf)");
  Call call = scanner.call();
  scanner.finish();
  return call;
}

Call parse_call_with_names(const Node& node) {
  Scanner scanner(node, "a query, as in cover(foe)");
  Call call = scanner.call(true);
  scanner.finish();
  return call;
}

Assignment parse_assignment(const Node& node) {
  Scanner scanner(node, "NAME=VALUE");
  Call target = scanner.call();
  if (!scanner.take("=")) scanner.here().fail_expected("'=' and a value");
  Node value = scanner.value("a value", "");
  scanner.finish();
  return {std::move(target), std::move(value)};
}

std::vector<Node> parse_list(const Node& node, std::string_view expected) {
  if (!node.is_scalar() || node.is_null()) {
    const std::span<const Node> items = node.items(expected);
    return {items.begin(), items.end()};
  }
  Scanner scanner(node, expected);
  if (!scanner.take("[")) node.fail_expected(expected);
  std::vector<Node> items = scanner.items();
  scanner.finish();
  return items;
}

}  // namespace dandori::tools::data
