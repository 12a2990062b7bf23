// The documents that are open, the folders around them, and what the compiler says of them. Unsaved text stands in for
// the disk, and an analysis is kept until a change could affect it. Files go by their keys (editor::file_key).
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "tools/lsp/client_uris.hpp"
#include "tools/lsp/disk_watch.hpp"
#include "tools/lsp/document.hpp"
#include "tools/lsp/importers.hpp"

namespace dandori::tools::lsp {

class Workspace {
 public:
  struct Open {
    std::string uri;
    std::int64_t version = 0;
    Document document;
  };

  explicit Workspace(const std::vector<std::string>& import_folders)
      : import_folders_(import_folders.begin(), import_folders.end()) {}

  void add_folder(std::string_view uri);
  void remove_folder(std::string_view uri);
  void set_text(const std::string& key, Open open);
  void close(std::string_view uri);
  void forget_disk();
  // Does that if a file that an answer rests on may have changed, and says whether it did.
  bool notice_changes_on_disk();

  const std::map<std::string, Open>& open_documents() const { return open_; }
  // Empty if the file is not open and cannot be read.
  const Document& document(const std::string& key);
  std::string uri_of(const std::string& key) const;
  // "base.htn:3", with the line that the editor shows.
  std::string place_in_words(const editor::Span& span);

  // That of the file and its imports. But if it has names that only a file which imports it supplies, that file's.
  const editor::Analysis& analysis_of(const std::string& key);
  // `edits` stand in for the texts of their files.
  std::unique_ptr<editor::Analysis> analyse(const std::string& root, std::vector<Input> edits = {});
  // Analyses that together cover `user` and every file that can see `declarer`.
  void for_each_project(const std::string& declarer, const std::string& user,
                        const std::function<void(const std::string& root, const editor::Analysis&)>& visit);

 private:
  std::vector<std::string> importers(const std::string& key);

  std::vector<std::filesystem::path> import_folders_;
  std::set<std::filesystem::path> folders_;
  ClientUris uris_;
  DiskWatch watch_;
  std::map<std::string, Open> open_;
  std::map<std::string, Document> closed_;
  std::optional<ImportedNames> imports_on_disk_;
  std::map<std::string, std::unique_ptr<editor::Analysis>> analyses_;
};

}  // namespace dandori::tools::lsp
