#include "diagnostics/reporter.hpp"

#include <algorithm>
#include <tuple>

#include "source_limits.hpp"
#include "text/names.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler {
namespace {

// A diagnostic holds a copy of its line, and a generated file may be one line.
constexpr std::size_t kLongestQuotedLine = std::size_t{64} << 10;

std::uint32_t word_length(std::string_view line, std::uint32_t column) {
  const std::u32string characters = characters_of(line);
  std::size_t end = column - 1;
  while (end < characters.size() && continues_name(characters[end])) ++end;
  return std::max(static_cast<std::uint32_t>(end) - (column - 1), 1U);
}

}  // namespace

Place Source::place_of(Range range) const {
  const std::string_view before = std::string_view(text).substr(0, range.begin);
  const std::string_view inside = std::string_view(text).substr(range.begin, range.end - range.begin);
  return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(count_characters(before.substr(before.rfind('\n') + 1)) + 1),
          static_cast<std::uint32_t>(count_characters(inside.substr(0, inside.find('\n'))))};
}

std::string_view Source::line(std::uint32_t line_number) const {
  std::string_view rest = text;
  for (std::uint32_t i = 1; i < line_number; ++i) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

void Reporter::report(Severity severity, const Source& source, Place place, fmt::string_view format,
                      fmt::format_args arguments) {
  std::size_t& count = severity == Severity::Error ? errors_ : warnings_;
  if (severity == Severity::Note ? !kept_last_ : count > limits::kDiagnostics) {
    kept_last_ = false;
    return;
  }
  Diagnostic diagnostic{severity, source.file, place.line, place.column, 1, fmt::vformat(format, arguments)};
  if (severity != Severity::Note) {
    kept_last_ = !repeats(source, place, diagnostic.message) && ++count <= limits::kDiagnostics;
    if (!kept_last_) return;
  }
  if (const std::string_view line = source.line(place.line); place.line != 0 && line.size() <= kLongestQuotedLine) {
    diagnostic.source_line = line;
    diagnostic.length = place.length != 0 ? place.length : word_length(line, place.column);
  }
  if (severity == Severity::Note) {
    entries_.back().notes.push_back(std::move(diagnostic));
  } else {
    entries_.push_back({source.number, std::move(diagnostic)});
  }
}

void Reporter::add_errors(const Source& source, const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& diagnostic : errors) {
    if (!is_full() && ++errors_ <= limits::kDiagnostics) entries_.push_back({source.number, diagnostic});
  }
}

bool Reporter::is_full() const { return errors_ > limits::kDiagnostics; }

bool Reporter::repeats(const Source& source, Place place, std::string_view message) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.source_number == source.number && entry.diagnostic.line == place.line &&
           entry.diagnostic.message == message;
  });
}

std::vector<Diagnostic> Reporter::take() {
  std::vector<std::tuple<std::size_t, std::uint32_t, std::uint32_t, std::size_t>> order;
  order.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    order.emplace_back(entry.source_number, entry.diagnostic.line, entry.diagnostic.column, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<Diagnostic> diagnostics;
  for (const auto& key : order) {
    Entry& entry = entries_[std::get<3>(key)];
    diagnostics.push_back(std::move(entry.diagnostic));
    diagnostics.insert(diagnostics.end(), entry.notes.begin(), entry.notes.end());
  }
  if (is_full() || warnings_ > limits::kDiagnostics) {
    diagnostics.push_back(
        {.severity = Severity::Note,
         .message = fmt::format("only {} {} are shown", limits::kDiagnostics, is_full() ? "errors" : "warnings")});
  }
  entries_.clear();
  return diagnostics;
}

std::string counted(std::size_t count, std::string_view noun) {
  if (count == 0) return fmt::format("no {}s", noun);
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace dandori::compiler
