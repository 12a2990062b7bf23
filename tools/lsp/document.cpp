#include "tools/lsp/document.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"
#include "module/limits.hpp"
#include "support/assert.hpp"
#include "text/unicode.hpp"

namespace dandori::tools::lsp {
namespace {

// Longer runs of combining marks are taken as they come, since matching them takes quadratic time.
constexpr std::size_t kLongestCluster = 64;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
bool starts_surrogate_pair(char byte) { return static_cast<unsigned char>(byte) >= 0xF0U; }

}  // namespace

std::optional<std::string> read_source_as_written(const std::filesystem::path& path) {
  std::error_code error;
  std::vector<Diagnostic> ignored;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const std::optional<std::string> bytes = read_file(path, limits::kModuleBytes, ignored);
  return bytes ? decode_to_utf8(*bytes, {}, ignored) : std::nullopt;
}

Document::Document(std::string text, Origin origin) : text_(std::move(text)), origin_(origin) {
  std::uint32_t number = 0;
  for (std::size_t begin = 0; begin <= text_.size();) {
    std::size_t end = std::min(text_.find_first_of("\r\n", begin), text_.size());
    lines_.push_back({begin, end, number++});
    if (origin == Origin::Disk && text_.compare(end, 3, "\r\r\n") == 0) {
      ++end;
      ++number;
    }
    begin = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
}

std::string Document::for_compiler() const {
  std::string text;
  for (const Line& line : lines_)
    text.append(&line == lines_.data() ? "" : "\n").append(text_, line.begin, line.end - line.begin);
  // The compiler would drop a BOM, which moves the rest of its line.
  if (text.starts_with("\xEF\xBB\xBF")) text.replace(0, 3, " ");
  return text;
}

std::string_view Document::whole_line(std::size_t line) const {
  const std::size_t end = line + 1 < lines_.size() ? lines_[line + 1].begin : text_.size();
  return std::string_view(text_).substr(lines_[line].begin, end - lines_[line].begin);
}

// From each stop, the next is the end of the shortest text whose NFC form the line's goes on with.
const std::vector<Document::Stop>& Document::stops_of(std::uint32_t line) const {
  if (line == line_of_stops_ && !stops_.empty()) return stops_;
  line_of_stops_ = line;
  DANDORI_ASSERT(line < lines_.size());
  const std::size_t begin = lines_[line].begin;
  const std::size_t end = lines_[line].end;
  const auto written = [&](std::size_t from, std::size_t to) {
    return std::string_view(text_).substr(from, to - from);
  };
  const std::string composed = compiler::normalise(written(begin, end));
  const bool is_composed = composed == written(begin, end);
  std::string_view rest = composed;
  stops_ = {{.byte = begin}};
  for (std::size_t at = begin + 1; at <= end; ++at) {
    if (at < end && !starts_character(text_[at])) continue;
    const Stop last = stops_.back();
    const std::string_view cluster = written(last.byte, at);
    const std::string part = is_composed ? std::string(cluster) : compiler::normalise(cluster);
    if (!rest.starts_with(part) && cluster.size() < kLongestCluster && at < end) continue;
    rest.remove_prefix(std::min(part.size(), rest.size()));
    const auto units =
        std::ranges::count_if(cluster, starts_character) + std::ranges::count_if(cluster, starts_surrogate_pair);
    stops_.push_back({last.column + static_cast<std::uint32_t>(std::ranges::count_if(part, starts_character)),
                      last.units + static_cast<std::uint32_t>(units), at});
  }
  return stops_;
}

std::pair<std::uint32_t, Document::Stop> Document::stop_at(editor::Position position) const {
  const auto line = static_cast<std::uint32_t>(std::min<std::size_t>(position.line, lines_.size()) - 1);
  const std::vector<Stop>& stops = stops_of(line);
  const auto stop = std::ranges::lower_bound(stops, position.column, {}, &Stop::column);
  return {line, stop == stops.end() || position.line > lines_.size() ? stops.back() : *stop};
}

Point Document::point_of(editor::Position position) const {
  const auto [line, stop] = stop_at(position);
  return {lines_[line].number, stop.units};
}

std::size_t Document::offset_of(editor::Position position) const { return stop_at(position).second.byte; }

editor::Position Document::position_of(Point point) const {
  const auto line =
      static_cast<std::uint32_t>(std::ranges::upper_bound(lines_, point.line, {}, &Line::number) - lines_.begin() - 1);
  const std::vector<Stop>& stops = stops_of(line);
  if (point.line > lines_[line].number) return {line + 1, stops.back().column};
  return {line + 1, std::ranges::upper_bound(stops, point.character, {}, &Stop::units)[-1].column};
}

}  // namespace dandori::tools::lsp
