// A folder that lasts as long as this object.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>

#include "dandori/compiler.hpp"

namespace dandori::test_support {

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const Input& file) const {
    std::ofstream(path_ / file.path, std::ios::binary) << file.contents.value_or("");
    return path_ / file.path;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("dandori-" + std::to_string(std::random_device()()));
};

}  // namespace dandori::test_support
