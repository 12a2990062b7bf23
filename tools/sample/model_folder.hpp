// The files that belong to a model. A model may come from anywhere, so what it names has to lie in its own folder or
// below, also once links are followed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dandori::tools::sample {

// All of these throw BadInput.
[[noreturn]] void fail_in(const std::string& file, std::string message);

// The regular file at this path from the model's folder. `what` is how a message calls it.
std::filesystem::path file_beside(const std::string& model, const std::filesystem::path& relative,
                                  std::string_view what);
// The same for a buffer's URI.
std::filesystem::path buffer_file(const std::string& model, std::string_view uri);

std::string read_bytes(const std::filesystem::path& path, std::size_t limit);

}  // namespace dandori::tools::sample
