#include "console.hpp"

#include <array>
#include <cstdlib>
#include <iostream>
#include <iterator>

#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"

namespace dandori::cli {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{64} << 10;
constexpr double kProgressInterval = 0.1;  // seconds

// Short, since a line that wraps cannot be replaced.
std::string progress_line(const Progress& progress, double seconds) {
  return fmt::format(
      "{:.1f} s, {} MB, {}", seconds, progress.memory >> 20,
      progress.best ? "best so far: " + describe(*progress.best) + " (Ctrl-C prints it)" : "no plan yet");
}

}  // namespace

Terminal Terminal::of(bool out_is_terminal, bool err_is_terminal, const char* no_color, const char* term) {
  const bool dumb = term != nullptr && std::string_view(term) == "dumb";
  const bool colour = !dumb && (no_color == nullptr || *no_color == '\0');
  return {colour && out_is_terminal, colour && err_is_terminal, !dumb && err_is_terminal};
}

Console Console::standard() {
  return {std::cout, std::cerr,
          Terminal::of(is_terminal(stdout), is_terminal(stderr), std::getenv("NO_COLOR"), std::getenv("TERM"))};
}

void Console::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kBufferBytes) flush();
}

void Console::flush() {
  results_ << buffer_ << std::flush;
  buffer_.clear();
  if (!results_) fail("cannot write to standard output");
}

std::string Console::styled(Style style, std::string_view text) const {
  if (!terminal_.colour_results) return std::string(text);
  constexpr std::array kCodes = {1, 2, 32, 31};
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(style)], text);
}

void Console::say(std::string_view text) {
  show_progress("");
  messages_ << text << std::flush;
}

void Console::report(const Diagnostic& diagnostic) { say(render(diagnostic, terminal_.colour_messages)); }

void Console::report(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) report(diagnostic);
}

void Console::note(std::string message) { report(message_of(Severity::Note, std::move(message))); }

void Console::on_search_progress(const Progress& progress, double seconds) {
  if (seconds < next_progress_) return;
  show_progress(progress_line(progress, seconds));
  next_progress_ = seconds + kProgressInterval;
}

void Console::on_search_end() {
  show_progress("");
  next_progress_ = kFirstProgress;
}

void Console::on_cancellable(bool cancellable) noexcept {
  guard_.reset();
  if (cancellable) guard_.emplace();
}

void Console::show_progress(std::string_view line) {
  if (!terminal_.shows_progress || (line.empty() && !progress_showing_)) return;
  messages_ << '\r' << line << "\x1b[K" << std::flush;
  progress_showing_ = !line.empty();
}

}  // namespace dandori::cli
