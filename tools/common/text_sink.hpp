// Where a report's text goes. A plan may have millions of steps, so text is handed over in pieces and not returned
// whole. A report says what a piece of text is, such as a heading, and the sink decides how that looks.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace dandori::tools {

enum class Style : std::uint8_t { Heading, Faint, Good, Bad };

class TextSink {
 public:
  virtual ~TextSink() = default;

  virtual void write(std::string_view text) = 0;
  // The reader is waiting for what has been written.
  virtual void flush() {}
  // The text with whatever marks give it that style.
  virtual std::string styled(Style /*style*/, std::string_view text) const { return std::string(text); }

  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
};

// Collects plain text.
class StringSink final : public TextSink {
 public:
  void write(std::string_view more) override { text += more; }

  std::string text;
};

}  // namespace dandori::tools
