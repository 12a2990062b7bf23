#include "tools/project/source_locator.hpp"

#include <charconv>

#include "module/limits.hpp"
#include "text/unicode.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools::project {
namespace {

std::string comparable(const std::filesystem::path& path) {
  const std::string text = path.lexically_normal().generic_string();
  return compiler::is_utf8(text) ? compiler::normalise(text) : text;
}

// Takes ":12" off the end. 0 if there is none.
std::uint32_t take_number(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return 0;
  std::uint32_t number = 0;
  const char* end = place.data() + place.size();
  if (std::from_chars(place.data() + colon + 1, end, number).ptr != end || number == 0) return 0;
  place = place.substr(0, colon);
  return number;
}

}  // namespace

void SourceLocator::add_source(const std::filesystem::path& path) {
  sources_.emplace(comparable(path.filename()), path);
}

// A module keeps only the end of a source's path, so that it is the same wherever it is compiled.
const TextFile* SourceLocator::find(std::string_view name) {
  const auto [known, is_new] = files_.try_emplace(std::string(name));
  if (!is_new) return known->second.get();
  std::string_view tail = name;
  while (tail.starts_with("../")) tail.remove_prefix(3);
  std::vector<std::filesystem::path> matches;
  const auto [first, last] = sources_.equal_range(comparable(std::filesystem::path(name).filename()));
  for (auto source = first; source != last; ++source) {
    if (("/" + comparable(source->second)).ends_with("/" + comparable(tail))) matches.push_back(source->second);
  }
  std::error_code ignored;
  if (matches.size() != 1 || !std::filesystem::is_regular_file(matches[0], ignored)) return nullptr;
  try {
    known->second = TextFile::read(matches[0].string(), limits::kModuleBytes);
  } catch (const BadInput&) {
    return nullptr;  // the message stands without its line
  }
  return known->second.get();
}

Diagnostic SourceLocator::at(const SourcePosition& position, Severity severity, std::string_view message) {
  Diagnostic diagnostic = message_of(severity, std::string(message));
  if (position.file.empty()) return diagnostic;
  const TextFile* file = position.line == 0 ? nullptr : find(position.file);
  diagnostic.file = file != nullptr ? std::string_view(file->name()) : position.file;
  diagnostic.line = position.line;
  diagnostic.column = position.column;
  if (file != nullptr) diagnostic.source_line = file->line(position.line);
  return diagnostic;
}

Diagnostic SourceLocator::of(const Error& error) {
  std::string_view file = error.place();
  const std::uint32_t column = take_number(file);
  const std::uint32_t line = take_number(file);
  return at(line == 0 ? SourcePosition{error.place()} : SourcePosition{file, line, column}, Severity::Error,
            error.message());
}

}  // namespace dandori::tools::project
