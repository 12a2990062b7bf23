#include <fmt/core.h>

#include <algorithm>

#include "dandori/compiler.hpp"
#include "dandori/source_text.hpp"
#include "text/unicode.hpp"

namespace dandori {
namespace {

// A longer line is cut down to this many characters around the place.
constexpr std::size_t kWindow = 160;

struct Style {
  std::string_view word;
  std::string_view colour;
};

Style style_of(Severity severity) {
  switch (severity) {
    case Severity::Warning: return {"warning", "\x1b[1;35m"};
    case Severity::Note: return {"note", "\x1b[1;36m"};
    default: return {"error", "\x1b[1;31m"};
  }
}

// Tabs become spaces, so that the caret lines up, and control characters cannot reach the terminal.
std::string printable(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    const bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    if (character == U'\t') {
      text += "    ";
    } else {
      compiler::append_character(text, is_control ? char32_t{0xFFFD} : character);
    }
  }
  return text;
}

std::string excerpt(const Diagnostic& diagnostic, std::string_view colour, std::string_view plain) {
  const std::u32string whole = compiler::characters_of(diagnostic.source_line);
  const std::u32string_view line = whole;
  const std::size_t place = std::min<std::size_t>(std::max(diagnostic.column, 1U) - 1, line.size());
  const std::size_t first = line.size() > kWindow && place > kWindow / 2 ? place - kWindow / 2 : 0;
  const std::size_t end = std::min(line.size(), first + kWindow);
  const std::string before = (first > 0 ? "..." : "") + printable(line.substr(first, place - first));
  const std::string number = fmt::format("{:5}", diagnostic.line);
  std::string text = fmt::format("{} | {}{}{}\n", number, before, printable(line.substr(place, end - place)),
                                 end < line.size() ? "..." : "");
  if (diagnostic.column == 0) return text;
  const std::size_t marked =
      display_width(printable(line.substr(place, std::min<std::size_t>(diagnostic.length, end - place))));
  return text + fmt::format("{} | {}{}^{}{}\n", std::string(number.size(), ' '),
                            std::string(display_width(before), ' '), colour,
                            std::string(std::max<std::size_t>(marked, 1) - 1, '~'), plain);
}

}  // namespace

std::string render(const Diagnostic& diagnostic, bool colour) {
  const Style style = style_of(diagnostic.severity);
  const std::string_view strong = colour ? "\x1b[1m" : "";
  const std::string_view tint = colour ? style.colour : "";
  const std::string_view plain = colour ? "\x1b[0m" : "";
  std::string place = diagnostic.file;
  if (diagnostic.line != 0) place += fmt::format(":{}", diagnostic.line);
  if (diagnostic.line != 0 && diagnostic.column != 0) place += fmt::format(":{}", diagnostic.column);
  if (!place.empty()) place += ": ";
  std::string text = fmt::format("{}{}{}{}:{} {}\n", strong, place, tint, style.word, plain, diagnostic.message);
  if (diagnostic.line != 0 && !diagnostic.source_line.empty()) text += excerpt(diagnostic, tint, plain);
  return text;
}

}  // namespace dandori
