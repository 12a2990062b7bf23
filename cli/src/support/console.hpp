// Results go to one stream, and everything else to the other.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "dandori/compiler.hpp"

namespace dandori::cli {

enum class Style : std::uint8_t { Heading, Faint, Good, Bad };

struct Terminal {
  bool colour_results = false;
  bool colour_messages = false;
  bool shows_progress = false;

  // The rule for a process's own streams. Either variable may be null.
  static Terminal of(bool out_is_terminal, bool err_is_terminal, const char* no_color, const char* term);
};

class Console {
 public:
  Console(std::ostream& results, std::ostream& messages, Terminal terminal = {})
      : results_(results), messages_(messages), terminal_(terminal) {}
  static Console standard();

  // Results are buffered. These throw BadInput if they cannot be written.
  void write(std::string_view text);
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    print_formatted(format, fmt::make_format_args(arguments...));
  }
  void flush();
  std::string styled(Style style, std::string_view text) const;

  void say(std::string_view text);
  void report(const Diagnostic& diagnostic);
  void report(std::span<const Diagnostic> diagnostics);
  void note(std::string message);

  // One line, on a terminal only, that the next replaces. An empty one clears it.
  void show_progress(std::string_view line);

 private:
  void print_formatted(fmt::string_view format, fmt::format_args arguments);

  std::ostream& results_;
  std::ostream& messages_;
  Terminal terminal_;
  std::string buffer_;
  bool progress_showing_ = false;
};

}  // namespace dandori::cli
