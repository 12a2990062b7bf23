#include "hddl/forms.hpp"

#include <algorithm>

#include "source_limits.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler::hddl {
namespace {

std::uint32_t characters_in(std::string_view text) { return static_cast<std::uint32_t>(count_characters(text)); }

bool ends_word(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' || byte == '(' || byte == ')' || byte == ';' || byte == '\x7F';
}

// The bytes of a space that begins the text: word processors and web pages put in more than the plain one.
std::size_t space_length(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (static_cast<unsigned char>(text[0]) < 0x80) return 0;
  std::size_t length = 0;
  const char32_t character = next_character(text, length);
  return is_space(character) || character == U'\u200B' || character == U'\uFEFF' ? length : 0;
}

class FormReader {
 public:
  FormReader(std::string_view text, detail::Arena& arena) : text_(text), folded_(arena.copy(text)), arena_(arena) {
    for (char& byte : folded_) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
  }

  Form run() {
    while (skip_blanks()) {
      const Form here{.line = line_, .column = column_};
      if (open_.empty() && text_[at_] == ')') fail(here, "this ')' closes nothing");
      if (open_.empty() && !pending_.empty()) fail(here, "expected the end of the file; a ')' before may be too many");
      if (open_.empty() && text_[at_] != '(') fail(here, "expected '(define'");
      if (text_[at_] == '(') {
        if (open_.size() == limits::kNesting) fail(here, "nested deeper than the limit of {}", limits::kNesting);
        open_.push_back(pending_.size());
        pending_.push_back(here);
        advance(1, 1);
      } else if (text_[at_] == ')') {
        close_list();
      } else {
        read_word(here);
      }
    }
    if (!open_.empty()) fail(likely_unclosed(), "this '(' is never closed");
    if (pending_.empty()) fail({.line = 1, .column = 1}, "expected '(define', but the file has nothing in it");
    return pending_[0];
  }

 private:
  void advance(std::size_t bytes, std::uint32_t characters) {
    at_ += bytes;
    column_ += characters;
  }

  // False at the end of the text.
  bool skip_blanks() {
    while (at_ < text_.size()) {
      if (text_[at_] == ';') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (text_[at_] == '\n') {
        ++at_;
        ++line_;
        column_ = 1;
      } else if (const std::size_t length = space_length(text_.substr(at_)); length != 0) {
        advance(length, 1);
      } else {
        return true;
      }
    }
    return false;
  }

  void close_list() {
    const std::size_t list = open_.back();
    open_.pop_back();
    pending_[list].items = arena_.copy(std::span(pending_).subspan(list + 1));
    pending_.resize(list + 1);
    advance(1, 1);
  }

  void read_word(Form word) {
    std::size_t end = at_;
    while (end < text_.size() && !ends_word(text_[end]) && space_length(text_.substr(end)) == 0) ++end;
    if (end == at_) fail(word, "unexpected control character U+{:04X}", static_cast<int>(text_[at_]));
    word.text = text_.substr(at_, end - at_);
    word.folded = folded_.data() + at_;
    const std::uint32_t length = characters_in(word.text);
    if (length > limits::kNameLength) fail(word, "a name longer than the limit of {} characters", limits::kNameLength);
    pending_.push_back(word);
    advance(end - at_, length);
  }

  // A section that lacks its ')' takes in the next section, and leaves only the `define` open.
  const Form& likely_unclosed() const {
    const auto is_section = [](const Form& form) { return form.head().starts_with(':'); };
    const auto swallows = [&](const Form& form) { return std::ranges::any_of(form.items, is_section); };
    const auto culprit = std::ranges::find_if(pending_, swallows);
    return culprit != pending_.end() ? *culprit : pending_[open_.back()];
  }

  std::string_view text_;
  std::span<char> folded_;
  detail::Arena& arena_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
  std::vector<Form> pending_;      // each open list, and then its items so far
  std::vector<std::size_t> open_;  // where those lists are
};

}  // namespace

Place Form::place() const { return {line, column, std::max(characters_in(text), 1U)}; }

Form read_forms(std::string_view text, detail::Arena& arena) { return FormReader(text, arena).run(); }

}  // namespace dandori::compiler::hddl
