#include "tools/lsp/disk_watch.hpp"

#include <algorithm>
#include <chrono>

namespace dandori::tools::lsp {
namespace {

// The coarsest file systems, FAT's, keep times to this.
constexpr std::chrono::seconds kTimeStep{2};

}  // namespace

// What cannot be read has a stamp too, of the values that these calls give on an error.
DiskWatch::Stamp DiskWatch::stamp_of(const std::filesystem::path& path) {
  std::error_code ignored;
  return {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

void DiskWatch::add(const std::filesystem::path& path, Time read_at) {
  if (stamps_.contains(path)) return;
  const Time written = (stamps_[path] = stamp_of(path)).written;
  // A file this fresh may have changed since it was read, or may change again and keep its stamp.
  is_unsure_ |= written >= read_at - kTimeStep && written <= Time::clock::now() + kTimeStep;
}

bool DiskWatch::take_change() {
  const auto has_changed = [](const auto& entry) { return stamp_of(entry.first) != entry.second; };
  if (!is_unsure_ && std::ranges::none_of(stamps_, has_changed)) return false;
  *this = {};
  return true;
}

}  // namespace dandori::tools::lsp
