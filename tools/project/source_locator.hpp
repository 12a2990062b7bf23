// Turning the runtime's errors and warnings into diagnostics. The runtime knows a place only by file name, line and
// column, so this finds the file again, to show the line.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "dandori/library.hpp"
#include "tools/common/text_file.hpp"

namespace dandori::tools::project {

class SourceLocator {
 public:
  // It is read when a place in it is first needed.
  void add_source(const std::filesystem::path& path);
  void add(const std::shared_ptr<const TextFile>& file) { files_.emplace(file->name(), file); }

  Diagnostic at(const SourcePosition& position, Severity severity, std::string_view message);
  Diagnostic of(const Error& error);

 private:
  const TextFile* find(std::string_view name);

  std::unordered_multimap<std::string, std::filesystem::path> sources_;  // by file name
  std::unordered_map<std::string, std::shared_ptr<const TextFile>> files_;
};

}  // namespace dandori::tools::project
