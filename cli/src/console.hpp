// The terminal, as the libraries in tools/ see it. As a TextSink it sends results to one stream. As a Monitor it sends
// warnings and progress to the other, and turns Ctrl-C into a request to cancel.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "system.hpp"
#include "tools/common/monitor.hpp"
#include "tools/common/text_sink.hpp"

namespace dandori::cli {

using namespace tools;

struct Terminal {
  bool colour_results = false;
  bool colour_messages = false;
  bool shows_progress = false;

  // The rule for a process's own streams. Either variable may be null.
  static Terminal of(bool out_is_terminal, bool err_is_terminal, const char* no_color, const char* term);
};

class Console final : public TextSink, public Monitor {
 public:
  Console(std::ostream& results, std::ostream& messages, Terminal terminal = {})
      : results_(results), messages_(messages), terminal_(terminal) {}
  static Console standard();

  // Results are buffered. These throw BadInput if they cannot be written.
  void write(std::string_view text) override;
  void flush() override;
  std::string styled(Style style, std::string_view text) const override;

  void say(std::string_view text);
  void report(const Diagnostic& diagnostic);
  void report(std::span<const Diagnostic> diagnostics);
  void note(std::string message);

  void on_diagnostic(const Diagnostic& diagnostic) override { report(diagnostic); }
  void on_search_progress(const Progress& progress, double seconds) override;
  void on_search_end() override;
  bool is_cancelled() override { return guard_ && guard_->interrupted(); }
  // At other times Ctrl-C ends the program, since nothing would answer it.
  void on_cancellable(bool cancellable) noexcept override;

 private:
  static constexpr double kFirstProgress = 0.5;  // seconds

  // One line, on a terminal only, that the next replaces. An empty one clears it.
  void show_progress(std::string_view line);

  std::ostream& results_;
  std::ostream& messages_;
  Terminal terminal_;
  std::string buffer_;
  bool progress_showing_ = false;
  double next_progress_ = kFirstProgress;
  std::optional<InterruptGuard> guard_;
};

}  // namespace dandori::cli
