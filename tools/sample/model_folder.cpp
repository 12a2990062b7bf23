#include "tools/sample/model_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "dandori/source_text.hpp"
#include "text/unicode.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::sample {
namespace {

namespace fs = std::filesystem;

// A `%` that starts no escape stands for itself, since some exporters escape nothing.
std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const std::string_view digits = uri.substr(at + 1, 2);
    unsigned byte = 0;
    const bool is_escape =
        uri[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr == digits.data() + digits.size();
    text += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
  return text;
}

bool leads_out(const fs::path& relative) {
  return relative.empty() || relative.has_root_path() || *relative.begin() == "..";
}

[[noreturn]] void fail_outside(const std::string& model, std::string_view what, std::string_view name) {
  fail_in(model, fmt::format("{} {} is outside the model's folder, so it is not read; put the file beside the model",
                             what, quoted(name)));
}

}  // namespace

void fail_in(const std::string& file, std::string message) {
  throw BadInput({{.file = file, .message = std::move(message)}});
}

fs::path file_beside(const std::string& model, const fs::path& relative, std::string_view what) {
  const std::string name = compiler::path_text(relative);
  const fs::path normal = relative.lexically_normal();
  if (leads_out(normal)) fail_outside(model, what, name);
  fs::path path = fs::path(model).parent_path() / normal;
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (error) fail_in(model, fmt::format("cannot open {} {}: {}", what, quoted(name), error.message()));
  if (leads_out(real.lexically_relative(fs::canonical(fs::absolute(model).parent_path()))))
    fail_outside(model, what, name);
  if (!fs::is_regular_file(real, error)) fail_in(model, fmt::format("{} {} is not a file", what, quoted(name)));
  return path;
}

fs::path buffer_file(const std::string& model, std::string_view uri) {
  std::string name = percent_decoded(uri);
  std::ranges::replace(name, '\\', '/');
  if (name.empty() || name.find('\0') != std::string::npos || !compiler::is_utf8(name))
    fail_in(model, fmt::format("the buffer {} has no valid file name", quoted(uri)));
  // A scheme or a drive.
  if (name.find(':') < name.find('/')) fail_outside(model, "the buffer", name);
  return file_beside(model, std::u8string(name.begin(), name.end()), "the buffer");
}

std::string read_bytes(const fs::path& path, std::size_t limit) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(path, error); !error && size > limit)
    fail_in(compiler::path_text(path), "a model and its buffers are over the limit of 1 GB");
  std::vector<Diagnostic> errors;
  std::optional<std::string> bytes = read_file(path, limit, errors);
  if (!bytes) throw BadInput(std::move(errors));
  if (bytes->starts_with("version https://git-lfs"))
    fail_in(compiler::path_text(path), "this is only a pointer of Git LFS; 'git lfs pull' fetches the file");
  return std::move(*bytes);
}

}  // namespace dandori::tools::sample
