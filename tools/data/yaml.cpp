// The only file that sees yaml-cpp. It takes the parser's events and none of its nodes or conversions, which keep
// repeated keys and read `no` as false.
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "text/unicode.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/tree_builder.hpp"
#include "tools/data/yaml_errors.hpp"

namespace dandori::tools::data {
namespace {

using Shape = Node::Shape;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

class YamlReader final : public YAML::EventHandler {
 public:
  explicit YamlReader(const std::shared_ptr<const TextFile>& file) : file_(file) {}

  // The text is the file's, as far as it goes.
  void read(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
  }
  Node root() const { return tree_.root().value_or(Node(file_, 0, Shape::Empty)); }
  [[noreturn]] void fail_syntax(const YAML::Exception& error) const {
    fail_yaml(error.msg, at(error.mark), last_offset_, tree_.innermost());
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
    tree_.add(found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    begin_value(mark, tag);
    const std::string_view written = text_at(mark);
    const bool is_quoted = written.starts_with('"') || written.starts_with('\'');
    if (is_quoted && quoted_length(written) == std::string_view::npos) at(mark).fail("this quote is never closed");
    // Escapes can spell what the decoding of the file has not seen.
    if (!compiler::is_utf8(value)) at(mark).fail("the escapes \\_ and \\N are not supported; write \\u00A0 or \\u0085");
    if (tag == "?") check_indentation(at(mark));
    add(at(mark, tag == "?" ? Shape::Plain : Shape::Quoted, is_quoted ? compiler::normalise(value) : value), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor, Shape::List);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor, Shape::Map);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  Node at(const YAML::Mark& mark, Shape shape = Shape::Empty, std::string text = {}) const {
    return {file_, static_cast<std::size_t>(std::max(mark.pos, 0)), shape, std::move(text)};
  }

  // From there on, past any anchor or tag.
  std::string_view text_at(const YAML::Mark& mark) const {
    std::string_view text = file_->text();
    const auto skip = [&](std::size_t size) { text.remove_prefix(std::min(size, text.size())); };
    skip(static_cast<std::size_t>(mark.pos));
    while (text.starts_with('&') || text.starts_with('!')) {
      skip(text.find_first_of(" \t\n"));
      skip(text.find_first_not_of(" \t\n"));
      while (text.starts_with('#')) {
        skip(text.find('\n'));
        skip(text.find_first_not_of(" \t\n"));
      }
    }
    return text;
  }

  void begin_value(const YAML::Mark& mark, const std::string& tag) {
    settle_null(mark.pos);
    last_offset_ = at(mark).offset();
    // The parser takes the `!` of `!やあ` for a whole tag.
    const std::string_view written = file_->text().substr(std::min(last_offset_, file_->text().size()), 2);
    if (written.size() == 2 && written[0] == '!' && static_cast<unsigned char>(written[1]) >= 0x80)
      at(mark).fail("text that starts with '!' needs quotes");
    if (tag != "?" && tag != "!" && !tag.starts_with("tag:yaml.org,2002:")) {
      at(mark).fail(fmt::format("the tag {} means nothing here", quoted(tag)));
    }
  }

  // The parser has one event for a missing value and for the word `null`, which may be a name. A missing value has the
  // place of what follows it, so only the next event tells them apart.
  void settle_null(int next_position) {
    if (!pending_null_) return;
    const auto [mark, anchor] = *std::exchange(pending_null_, std::nullopt);
    const std::string_view text = mark.pos == next_position ? "" : text_at(mark);
    Node node = at(mark, Shape::Plain, std::string(text.substr(0, text.find_first_of(" \t\n,:]}"))));
    if (!node.is_null()) {
      const Node* key = tree_.waiting_key();
      if (key != nullptr) check_decimal_comma(*key);
      node = key != nullptr ? Node(file_, key->offset(), Shape::Empty) : at(mark);
    }
    add(std::move(node), anchor);
  }

  // To YAML, {speed: 0,5} is the speed 0 and the key 5.
  void check_decimal_comma(const Node& key) const {
    const std::string_view before = file_->text().substr(0, key.offset());
    if (before.size() >= 2 && before.back() == ',' && is_digit(before.end()[-2]) && is_digit(key.text()[0])) {
      key.fail("a number cannot have a comma in it; write 0.5 or 1500, not 0,5 or 1,500");
    }
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, TreeBuilder::Measured{node});
    tree_.add({std::move(node)});
  }

  void open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor, Shape shape) {
    begin_value(mark, tag);
    tree_.open(at(mark, shape));
    open_anchors_.push_back(anchor);
  }

  void close() {
    settle_null(-1);
    TreeBuilder::Measured closed = tree_.close();
    if (open_anchors_.back() != YAML::NullAnchor) anchors_.insert_or_assign(open_anchors_.back(), std::move(closed));
    open_anchors_.pop_back();
  }

  const std::shared_ptr<const TextFile>& file_;
  TreeBuilder tree_;
  std::vector<YAML::anchor_t> open_anchors_;
  std::unordered_map<YAML::anchor_t, TreeBuilder::Measured> anchors_;
  std::optional<std::pair<YAML::Mark, YAML::anchor_t>> pending_null_;
  std::size_t last_offset_ = 0;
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

// The parser reads ahead to a bracket's end before it reports the start, which would make the refusal of deep nesting
// slow. So it first gets the file up to where the brackets seem too deep. They may be text, and then this finds
// nothing.
void check_depth(const std::shared_ptr<const TextFile>& file) {
  const std::string_view text = file->text();
  std::string closers;
  std::size_t end = 0;
  for (; closers.size() <= kDataDepth; ++end) {
    end = text.find_first_of("[]{}", end);
    if (end == std::string_view::npos) return;
    if (text[end] == '[' || text[end] == '{') {
      closers.insert(0, 1, text[end] == '[' ? ']' : '}');
    } else {
      closers.erase(0, 1);
    }
  }
  try {
    YamlReader(file).read(std::string(text.substr(0, end)) + closers);
  } catch (const YAML::Exception&) {
    return;
  }
}

}  // namespace

Node parse_yaml(const std::shared_ptr<const TextFile>& file) {
  check_characters(file);
  check_depth(file);
  YamlReader reader(file);
  try {
    reader.read(std::string(file->text()));
  } catch (const YAML::Exception& error) {
    reader.fail_syntax(error);
  }
  return reader.root();
}

}  // namespace dandori::tools::data
