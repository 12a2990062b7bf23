// Reading a YAML file, so that any error names it.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <stdexcept>

namespace arena {

template <class Read>
auto read_yaml(const std::filesystem::path& file, const Read& read) {
  try {
    return read(YAML::LoadFile(file.string()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

}  // namespace arena
