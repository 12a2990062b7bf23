// Collecting errors and warnings with their places. The passes report in any order and go on after an error, so this
// sorts the messages, drops repeats and caps their number.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dandori/compiler.hpp"

namespace dandori::compiler {

// A part of a text, in bytes.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// A part of one line, in characters. A length of 0 stands for the word that begins there.
struct Place {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t length = 0;
};

struct Source {
  std::string file;        // as messages show it
  std::string text;        // as decode_text gives it; empty for a module
  std::size_t number = 0;  // in the order of reading

  // These take time in proportion to the text.
  Place place_of(Range range) const;
  std::string_view line(std::uint32_t line_number) const;
};

// The text of a checked format. fmt 9 has only the conversion, which fmt 12 deprecates.
template <class Format>
fmt::string_view pattern_of(const Format& format) {
#if FMT_VERSION >= 100000
  return format.get();
#else
  return format;
#endif
}

class Reporter {
 public:
  template <class... Arguments>
  void error(const Source& source, Place place, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    report(Severity::Error, source, place, pattern_of(format), fmt::make_format_args(arguments...));
  }
  template <class... Arguments>
  void warning(const Source& source, Place place, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    report(Severity::Warning, source, place, pattern_of(format), fmt::make_format_args(arguments...));
  }
  // Belongs to the error before it.
  template <class... Arguments>
  void note(const Source& source, Place place, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    report(Severity::Note, source, place, pattern_of(format), fmt::make_format_args(arguments...));
  }
  void report(Severity severity, const Source& source, Place place, fmt::string_view format,
              fmt::format_args arguments);
  void add_errors(const Source& source, const std::vector<Diagnostic>& errors);

  bool has_errors() const { return errors_ > 0; }
  std::size_t error_count() const { return errors_; }
  // No more errors will be shown, so there is no use in working one out.
  bool is_full() const;

  // By file and position, each once.
  std::vector<Diagnostic> take();

 private:
  struct Entry {
    std::size_t source_number;
    Diagnostic diagnostic;
    std::vector<Diagnostic> notes;
  };

  bool repeats(const Source& source, Place place, std::string_view message) const;

  std::vector<Entry> entries_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  bool kept_last_ = false;
};

// "1 argument", "2 arguments", "no arguments".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace dandori::compiler
