// The only file that sees yaml-cpp. It takes the parser's events and none of its nodes or conversions, which keep
// repeated keys and read `no` as false.
#include "tools/data/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "support/assert.hpp"
#include "text/unicode.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/tidy_yaml.hpp"

namespace dandori::tools::data {
namespace {

using Shape = Node::Shape;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

std::string in_our_words(const std::string& message) {
  namespace msg = YAML::ErrorMsg;
  if (message == msg::END_OF_SEQ_FLOW) return "expected ',' or ']'; is a '[' not closed?";
  if (message == msg::END_OF_MAP_FLOW) return "expected ',' or '}'; is a '{' not closed?";
  if (message == msg::FLOW_END) return "this bracket does not match the one that was opened";
  if (message == msg::END_OF_MAP || message == msg::END_OF_SEQ || message == msg::BLOCK_ENTRY) {
    return "this does not continue what is above it; check the indentation, quotes and commas";
  }
  if (message == msg::MAP_VALUE) return "a key cannot start here; check the indentation and the line above";
  return "this is not valid YAML: " + message;
}

class Builder final : public YAML::EventHandler {
 public:
  Builder(const std::shared_ptr<const TextFile>& file, const TidyYaml& tidy) : file_(file), tidy_(tidy) {}

  Node build() {
    std::istringstream stream(tidy_.text());
    try {
      YAML::Parser parser(stream);
      while (parser.HandleNextDocument(*this)) {
      }
    } catch (const YAML::Exception& error) {
      fail_syntax(error);
    }
    return root_.value_or(Node(file_, 0, Shape::Empty));
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser would return empty documents for ever at a token that starts none.
    if (std::exchange(document_start_, mark.pos) == mark.pos) at(mark).fail("this cannot stand here");
  }
  void OnDocumentEnd() override { settle_null(-1); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    settle_null(mark.pos);
    pending_null_ = {mark, anchor};
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    settle_null(mark.pos);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) at(mark).fail("an alias cannot stand inside the value that it names");
    count(at(mark), found->second.values, found->second.depth);
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    begin_value(mark, tag);
    const std::string_view written = text_at(mark);
    const bool is_quoted = written.starts_with('"') || written.starts_with('\'');
    if (is_quoted && quoted_length(written) == std::string_view::npos) at(mark).fail("this quote is never closed");
    // Escapes can spell what the decoding of the file has not seen.
    if (is_quoted && !compiler::is_utf8(value))
      at(mark).fail("an escape in this text is not supported; write the character itself");
    add({at(mark, tag == "?" ? Shape::Plain : Shape::Quoted, is_quoted ? compiler::normalise(value) : value)}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    begin_value(mark, tag);
    open_.push_back({{at(mark, Shape::List)}, anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    begin_value(mark, tag);
    open_.push_back({{at(mark, Shape::Map)}, anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Measured {
    Node node;
    std::size_t values = 1;
    std::size_t depth = 1;
  };
  struct Open {
    Measured value;
    YAML::anchor_t anchor;
    std::vector<Node> children;  // of a map: keys and values in turn
  };

  Node at(const YAML::Mark& mark, Shape shape = Shape::Empty, std::string text = {}) const {
    return {file_, tidy_.original_offset(static_cast<std::size_t>(std::max(mark.pos, 0))), shape, std::move(text)};
  }

  // From there on, past any anchor or tag.
  std::string_view text_at(const YAML::Mark& mark) const {
    std::string_view text = tidy_.text();
    const auto skip = [&](std::size_t size) { text.remove_prefix(std::min(size, text.size())); };
    skip(static_cast<std::size_t>(mark.pos));
    while (text.starts_with('&') || text.starts_with('!')) {
      skip(text.find_first_of(" \n"));
      skip(text.find_first_not_of(" \n"));
    }
    return text;
  }

  // The parser notices an open quote or bracket only at the end of the file, far from the mistake.
  [[noreturn]] void fail_syntax(const YAML::Exception& error) const {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR || error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
      const std::size_t quote = tidy_.first_open_quote();
      if (quote != std::string::npos) Node(file_, quote, Shape::Empty).fail("this quote is never closed");
    }
    const bool unclosed = error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW || error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW;
    if (unclosed && !open_.empty() && text_at(error.mark).empty()) {
      open_.back().value.node.fail("this bracket is never closed");
    }
    if (text_at(error.mark).starts_with("```")) at(error.mark).fail("this line is Markdown, not YAML; delete it");
    at(error.mark).fail(in_our_words(error.msg));
  }

  void count(const Node& node, std::size_t values, std::size_t depth) {
    values_ += values;
    if (values_ > kDataValues) node.fail(fmt::format("the file is over the limit of {} values", kDataValues));
    if (open_.size() + depth > kDataDepth) node.fail(fmt::format("this is over the limit of {} levels", kDataDepth));
  }

  void begin_value(const YAML::Mark& mark, const std::string& tag) {
    settle_null(mark.pos);
    if (tag != "?" && tag != "!" && !tag.starts_with("tag:yaml.org,2002:")) {
      at(mark).fail(fmt::format("the tag {} means nothing here", quoted(tag)));
    }
    count(at(mark), 1, 1);
  }

  // The parser has one event for a missing value and for the word `null`, which may be a name. A missing value has the
  // place of what follows it, so only the next event tells them apart.
  void settle_null(int next_position) {
    if (!pending_null_) return;
    const auto [mark, anchor] = *std::exchange(pending_null_, std::nullopt);
    const std::string_view text = mark.pos == next_position ? "" : text_at(mark);
    Node node = at(mark, Shape::Plain, std::string(text.substr(0, text.find_first_of(" \n,:]}"))));
    if (!node.is_null()) {
      const bool has_key =
          !open_.empty() && open_.back().value.node.shape() == Shape::Map && open_.back().children.size() % 2 == 1;
      node = has_key ? Node(file_, open_.back().children.back().offset(), Shape::Empty) : at(mark);
    }
    count(node, 1, 1);
    add({node}, anchor);
  }

  void add(Measured value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, value);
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

  void close() {
    settle_null(-1);
    DANDORI_ASSERT(!open_.empty());
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.value.node.shape() == Shape::Map) {
      closed.value.node.set_children({}, entries_of(closed.children));
    } else {
      closed.value.node.set_children(std::move(closed.children), {});
    }
    add(std::move(closed.value), closed.anchor);
  }

  std::vector<Entry> entries_of(const std::vector<Node>& children) const {
    DANDORI_ASSERT(children.size() % 2 == 0);
    std::vector<Entry> entries;
    entries.reserve(children.size() / 2);
    std::unordered_map<std::string_view, const Node*> keys;
    std::span<const Node> merged;
    for (std::size_t index = 0; index + 1 < children.size(); index += 2) {
      const Node& key = children[index];
      const Node& value = children[index + 1];
      if (value.shape() == Shape::Empty) check_decimal_comma(key);
      if (const auto [first, is_new] = keys.emplace(key.scalar("a name as the key"), &key); !is_new) {
        key.fail(fmt::format("the key {} is repeated; it first stands on line {}", quoted(key.text()),
                             file_->position(first->second->offset()).line));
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

  // To YAML, {speed: 0,5} is the speed 0 and the key 5.
  void check_decimal_comma(const Node& key) const {
    const std::string_view before = file_->text().substr(0, key.offset());
    if (before.size() >= 2 && before.back() == ',' && is_digit(before.end()[-2]) && is_digit(key.text()[0])) {
      key.fail("a number cannot have a comma in it; write 0.5 or 1500, not 0,5 or 1,500");
    }
  }

  const std::shared_ptr<const TextFile>& file_;
  const TidyYaml& tidy_;
  std::optional<Node> root_;
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Measured> anchors_;
  std::optional<std::pair<YAML::Mark, YAML::anchor_t>> pending_null_;
  std::size_t values_ = 0;
  int document_start_ = -1;
};

// The parser takes some control characters for the end of the file.
void check_characters(const std::shared_ptr<const TextFile>& file) {
  const std::string_view text = file->text();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) < 0x20 && text[at] != '\n' && text[at] != '\t') {
      Node(file, at, Shape::Empty).fail(fmt::format("the control character U+{:04X} cannot stand here", int{text[at]}));
    }
  }
}

// The first place where they differ, or null.
const Node* difference(const Node& one, const Node& other) {
  if (one.shape() != other.shape() || one.text() != other.text()) return &one;
  const Node* found = nullptr;
  if (one.shape() == Shape::List) {
    const auto same = [&](const Node& a, const Node& b) { return (found = difference(a, b)) == nullptr; };
    if (!std::ranges::equal(one.items(""), other.items(""), same)) return found != nullptr ? found : &one;
  } else if (one.shape() == Shape::Map) {
    const auto same = [&](const Entry& a, const Entry& b) {
      return (found = difference(a.key, b.key)) == nullptr && (found = difference(a.value, b.value)) == nullptr;
    };
    if (!std::ranges::equal(one.entries(""), other.entries(""), same)) return found != nullptr ? found : &one;
  }
  return nullptr;
}

// Nothing says how wide a tab was in the editor, so the file has to mean the same at each usual width that parses.
Node parse_with_tabs(const std::shared_ptr<const TextFile>& file) {
  std::optional<Node> result;
  std::vector<Diagnostic> furthest;
  for (const std::size_t width : {2, 4, 8}) {
    std::optional<Node> node;
    try {
      node = Builder(file, TidyYaml(file->text(), width)).build();
    } catch (const BadInput& input) {
      if (furthest.empty() || input.diagnostics[0].line > furthest[0].line) furthest = input.diagnostics;
      continue;
    }
    if (const Node* place = result ? difference(*result, *node) : nullptr) {
      place->fail("what belongs to this depends on the width of a tab; indent with spaces only");
    }
    result = std::move(node);
  }
  if (!result) throw BadInput(std::move(furthest));
  return *result;
}

}  // namespace

Node parse_yaml(const std::shared_ptr<const TextFile>& file) {
  check_characters(file);
  const TidyYaml tidy(file->text(), 1);
  // The parser reads ahead to a bracket's end before it reports the start.
  if (const std::size_t at = tidy.bracket_at_depth(kDataDepth + 1); at != std::string::npos) {
    Node(file, at, Shape::Empty).fail(fmt::format("this is over the limit of {} levels", kDataDepth));
  }
  const bool is_json = tidy.text().starts_with('{');
  return tidy.indents_with_tabs() && !is_json ? parse_with_tabs(file) : Builder(file, tidy).build();
}

Node read_yaml(const std::string& path) { return parse_yaml(TextFile::read(path, kDataFileBytes)); }

}  // namespace dandori::tools::data
