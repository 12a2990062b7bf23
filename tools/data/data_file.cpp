#include "tools/data/data_file.hpp"

#include "tools/common/files.hpp"

namespace dandori::tools::data {
namespace {

// Excel gives its tab-separated files the extension .txt.
bool is_sheet(const std::string& path) {
  return has_extension(path, ".csv") || has_extension(path, ".tsv") || has_extension(path, ".txt");
}

}  // namespace

Node read_data_file(const std::string& path) {
  const std::shared_ptr<const TextFile> file = TextFile::read(path, kDataFileBytes);
  return is_sheet(path) ? parse_sheet(file) : has_extension(path, ".json") ? parse_json(file) : parse_yaml(file);
}

bool has_data_extension(const std::string& path) {
  return has_extension(path, ".yaml") || has_extension(path, ".yml") || has_extension(path, ".json") ||
         has_extension(path, ".csv") || has_extension(path, ".tsv");
}

}  // namespace dandori::tools::data
