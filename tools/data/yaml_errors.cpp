#include "tools/data/yaml_errors.hpp"

#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>

namespace dandori::tools::data {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// What `text` starts with, if that only looks like spaces.
std::string_view false_blank(std::string_view text) {
  return text.starts_with('\t')       ? "a tab"
         : text.starts_with("\u3000") ? "a full-width space"
         : text.starts_with("\u00A0") ? "a no-break space"
                                      : "";
}

// Only if the line that starts there is indented with one.
void refuse_false_blank(const std::shared_ptr<const TextFile>& file, std::size_t line) {
  const std::size_t at = std::min(file->text().find_first_not_of(' ', line), file->text().size());
  const std::string_view rest = file->text().substr(at, file->text().find('\n', at) - at);
  const std::string_view blank = false_blank(rest);
  if (blank.empty()) return;
  const Node place(file, at, Node::Shape::Empty);
  if (rest.find_first_not_of(" \t") == kNone) place.fail("this empty line has a tab on it; delete the tab");
  place.fail(fmt::format("this line is indented with {}; YAML takes only plain spaces", blank));
}

std::size_t start_of_line(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

// The parser notices it only at the end of the file, far from the mistake.
void refuse_open_quote(const std::shared_ptr<const TextFile>& file, std::size_t from) {
  const std::string_view text = file->text();
  for (std::size_t at = text.find_first_of("\"'", from); at != kNone; at = text.find_first_of("\"'", at + 1)) {
    if (at != 0 && std::string_view(" \t\n[{,:").find(text[at - 1]) == kNone) continue;
    const std::size_t length = quoted_length(text.substr(at));
    if (length == kNone || text.substr(at, length).find('\n') != kNone)
      Node(file, at, Node::Shape::Empty).fail("this quote is never closed");
    at += length - 1;
  }
}

// Without its bar, a map is YAML, to which a row of walls is a comment and a bush an alias. So is a layer's picture.
void refuse_rows_without_bar(const std::shared_ptr<const TextFile>& file, std::size_t offset) {
  const std::string_view text = file->text();
  for (std::size_t start = start_of_line(text, offset), rows = 0;; start = start_of_line(text, start - 1)) {
    const std::size_t first = std::min(text.find_first_not_of(' ', start), text.size());
    std::string_view line = text.substr(first, text.find('\n', first) - first);
    line = line.substr(0, line.find(" #"));
    line = line.substr(0, line.find_last_not_of(" \r") + 1);
    const bool is_layer =
        rows > 1 && line.ends_with(':') && text.substr(0, start).find("layers:") != kNone && first > start;
    if (rows > 0 && (line == "map:" || is_layer))
      Node(file, first, Node::Shape::Plain, std::string(line))
          .fail(fmt::format("the rows of a map need a bar before them, as in `{} |`", line));
    if (start == 0 || line.find_first_of(" :,[]{}\"'-") != kNone) return;
    rows += line.empty() ? 0U : 1U;
  }
}

std::string in_our_words(const std::string& message) {
  namespace msg = YAML::ErrorMsg;
  if (message == msg::END_OF_SEQ_FLOW) return "expected ',' or ']'; is a '[' not closed?";
  if (message == msg::END_OF_MAP_FLOW) return "expected ',' or '}'; is a '{' not closed?";
  if (message == msg::FLOW_END) return "this bracket does not match the one that was opened";
  if (message == msg::END_OF_MAP || message == msg::END_OF_SEQ || message == msg::BLOCK_ENTRY) {
    return "this does not continue what is above it; check the indentation, quotes and commas";
  }
  if (message == msg::MAP_VALUE) return "a key cannot start here; check the indentation and the line above";
  if (message.starts_with(msg::INVALID_UNICODE))
    return "this escape is no character; for a surrogate pair, write the character itself, or \\U and 8 digits";
  return "this is not valid YAML: " + message;
}

}  // namespace

void fail_yaml(const std::string& message, const Node& place, std::size_t last_value, const Node* innermost) {
  namespace msg = YAML::ErrorMsg;
  const std::string_view text = place.file()->text();
  const std::size_t offset = std::min(place.offset(), text.size());
  const std::string_view rest = text.substr(offset);
  if (message == msg::EOF_IN_SCALAR || message == msg::DOC_IN_SCALAR) refuse_open_quote(place.file(), last_value);
  if (message == msg::END_OF_SEQ_FLOW || message == msg::END_OF_MAP_FLOW || message == msg::UNKNOWN_TOKEN) {
    if (innermost != nullptr && rest.empty()) innermost->fail("this bracket is never closed");
    if (rest.starts_with('?')) place.fail("between brackets, text that has a '?' needs quotes");
  } else {
    refuse_false_blank(place.file(), start_of_line(text, offset));
  }
  refuse_rows_without_bar(place.file(), offset);
  if (rest.starts_with("```")) place.fail("this line is Markdown, not YAML; delete it");
  place.fail(in_our_words(message));
}

void check_indentation(const Node& scalar) {
  const std::string_view text = scalar.file()->text();
  if (false_blank(text.substr(scalar.offset())).empty()) return;
  const std::size_t line = text.substr(0, scalar.offset()).find_last_not_of(' ') + 1;
  if (line == 0 || text[line - 1] == '\n') refuse_false_blank(scalar.file(), line);
}

std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[0] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''")) {
      ++at;
    } else if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return kNone;
}

}  // namespace dandori::tools::data
