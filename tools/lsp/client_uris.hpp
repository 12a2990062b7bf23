// The URI by which the editor would know a file that it has not opened. A key has no symbolic links in it, and an
// editor takes another path to the same file for another document, outside its workspace.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace dandori::tools::lsp {

class ClientUris {
 public:
  void add_workspace_folder(std::string_view uri);
  void remove_workspace_folder(std::string_view uri);
  // Its neighbours are then spelt like it.
  void add_document(std::string_view uri);
  // A path by which an import or a search of a folder came to the file.
  void add_path(const std::string& key, const std::filesystem::path& path);

  std::string uri_of(const std::string& key) const;

 private:
  using Folders = std::map<std::string, std::string, std::less<>>;  // URIs by key, both without a last `/`

  static std::optional<std::string> uri_under(const Folders& folders, std::string_view path);

  Folders workspace_;
  Folders around_documents_;
  std::map<std::string, std::string> linked_paths_;  // by key
};

}  // namespace dandori::tools::lsp
