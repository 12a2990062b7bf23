#include <algorithm>

#include "commands/commands.hpp"
#include "dandori/format.hpp"
#include "dandori/source_text.hpp"
#include "system.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/files.hpp"
#include "tools/common/messages.hpp"

namespace dandori::cli {
namespace {

namespace fs = std::filesystem;

// `format_source` has the limit on a source. This one only ends the reading of something huge.
constexpr std::size_t kMostBytesToFormat = std::size_t{64} << 20;

[[noreturn]] void refuse_to_format(const fs::path& path, std::string message) {
  throw BadInput({{.file = path.string(), .message = std::move(message)}});
}

std::vector<fs::path> files_to_format(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files = sources_under(path);
  if (files.empty()) refuse_to_format(path, "there is no .htn file in this folder");
  return files;
}

// False if the file is not in the canonical layout, and stays so.
bool format_file(const fs::path& path, bool only_checks, const InterruptGuard& guard, Console& console) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (has_extension(path.string(), ".htnb")) refuse_to_format(path, "this is a module; only a source can be formatted");
  if (fs::exists(status) && !fs::is_regular_file(status) && !only_checks) {
    refuse_to_format(path, "this is not a regular file, so it cannot be formatted in place");
  }
  std::vector<Diagnostic> errors;
  const std::optional<std::string> before = read_file(path, kMostBytesToFormat, errors);
  const std::optional<std::string> after = before ? format_source(*before, path.string(), errors) : std::nullopt;
  if (!after) throw BadInput(std::move(errors));
  if (*after == *before || guard.interrupted()) return true;
  if (!only_checks) {
    // Some version control systems mark so what is not checked out.
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none)
      refuse_to_format(path, "the file is read-only");
    replace_file(path, *after);
  }
  console.print("{}\n", path.string());
  console.flush();
  return !only_checks;
}

}  // namespace

Exit run_fmt(const FmtCommand& command, Console& console) {
  std::size_t unformatted = 0;
  bool has_failed = false;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const BadInput& input) {
      console.report(input.diagnostics);
      has_failed = true;
    }
  };
  for (const std::string& argument : command.files) {
    std::vector<fs::path> files;
    attempt([&] { files = files_to_format(argument); });
    for (const fs::path& file : files) {
      const InterruptGuard guard;
      attempt([&] { unformatted += format_file(file, command.check, guard, console) ? 0 : 1; });
      if (guard.interrupted()) fail("interrupted; the remaining files are as they were");
    }
  }
  if (unformatted > 0) console.note(fmt::format("'dandori fmt' would change {}", counted(unformatted, "file")));
  return has_failed ? Exit::BadInput : unformatted > 0 ? Exit::No : Exit::Done;
}

}  // namespace dandori::cli
