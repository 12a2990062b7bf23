// Noticing that files have changed on the disk. Not every editor watches files, and none watches all import folders.
#pragma once

#include <filesystem>
#include <map>

namespace dandori::tools::lsp {

class DiskWatch {
 public:
  using Time = std::filesystem::file_time_type;

  // Something was made from this file, or from its absence, by work that began at that time.
  void add(const std::filesystem::path& path, Time read_at);
  // True if any file may have changed since it was first added. It then forgets them all.
  bool take_change();

 private:
  struct Stamp {
    Time written;
    std::uintmax_t size = 0;
    bool operator==(const Stamp&) const = default;
  };

  static Stamp stamp_of(const std::filesystem::path& path);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool is_unsure_ = false;
};

}  // namespace dandori::tools::lsp
