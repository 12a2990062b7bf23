#include "tools/lsp/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/files.hpp"
#include "tools/lsp/transport.hpp"

namespace dandori::tools::lsp {
namespace {

namespace fs = std::filesystem;

// Each is a compilation at every keystroke while a name is unknown.
constexpr std::size_t kImportersToTry = 3;

std::size_t unknown_names_in(const editor::Analysis& analysis, const std::string& key) {
  return static_cast<std::size_t>(std::ranges::count_if(analysis.errors(), [&](const editor::Problem& error) {
    return error.span.file == key && error.message.starts_with("unknown ");
  }));
}

void add_sources_in(const fs::path& folder, std::set<fs::path>& files) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (has_extension(entry->path(), ".htn")) files.insert(entry->path());
  }
}

}  // namespace

void Workspace::add_folder(std::string_view uri) {
  folders_.insert(path_of_uri(uri));
  uris_.add_workspace_folder(uri);
  forget_disk();
}

void Workspace::remove_folder(std::string_view uri) {
  folders_.erase(path_of_uri(uri));
  uris_.remove_workspace_folder(uri);
  forget_disk();
}

void Workspace::set_text(const std::string& key, Open open) {
  if (!open_.contains(key)) uris_.add_document(open.uri);
  if (open_.insert_or_assign(key, std::move(open)).second) return forget_disk();
  std::erase_if(analyses_,
                [&](const auto& entry) { return entry.second->has_source(key) || !entry.second->errors().empty(); });
}

// Not by key, which changes if a link on the way has gone.
void Workspace::close(std::string_view uri) {
  std::erase_if(open_, [&](const auto& entry) { return entry.second.uri == uri; });
  forget_disk();
}

void Workspace::forget_disk() {
  closed_.clear();
  imports_on_disk_.reset();
  analyses_.clear();
}

bool Workspace::notice_changes_on_disk() {
  if (!watch_.take_change()) return false;
  forget_disk();
  return true;
}

const Document& Workspace::document(const std::string& key) {
  if (const auto open = open_.find(key); open != open_.end()) return open->second.document;
  if (const auto closed = closed_.find(key); closed != closed_.end()) return closed->second;
  return closed_.try_emplace(key, read_source_as_written(path_of_text(key)).value_or(""), Document::Origin::Disk)
      .first->second;
}

std::string Workspace::uri_of(const std::string& key) const {
  const auto open = open_.find(key);
  return open != open_.end() ? open->second.uri : uris_.uri_of(key);
}

std::string Workspace::place_in_words(const editor::Span& span) {
  return fmt::format("{}:{}", std::string_view(span.file).substr(span.file.rfind('/') + 1),
                     document(span.file).point_of(span.begin).line + 1);
}

std::unique_ptr<editor::Analysis> Workspace::analyse(const std::string& root, std::vector<Input> edits) {
  for (const auto& [key, open] : open_) edits.push_back({path_of_text(key), open.document.for_compiler()});
  const DiskWatch::Time start = DiskWatch::Time::clock::now();
  auto analysis = std::make_unique<editor::Analysis>(
      path_of_text(root), CompileOptions{.import_folders = import_folders_, .unsaved = std::move(edits)});
  std::set<fs::path> paths(analysis->import_paths().begin(), analysis->import_paths().end());
  paths.insert(path_of_text(root));
  for (const fs::path& path : paths) {
    const std::string key = editor::file_key(path);
    uris_.add_path(key, path);
    if (!open_.contains(key)) watch_.add(path, start);
  }
  return analysis;
}

const editor::Analysis& Workspace::analysis_of(const std::string& key) {
  if (const auto known = analyses_.find(key); known != analyses_.end()) return *known->second;
  std::unique_ptr<editor::Analysis> best = analyse(key);
  if (unknown_names_in(*best, key) > 0) {
    std::vector<std::string> roots = importers(key);
    roots.resize(std::min(roots.size() - 1, kImportersToTry));
    for (const std::string& root : roots) {
      std::unique_ptr<editor::Analysis> other = analyse(root);
      if (other->has_source(key) && !other->has_gaps() && unknown_names_in(*other, key) < unknown_names_in(*best, key))
        best = std::move(other);
    }
  }
  return *analyses_.emplace(key, std::move(best)).first->second;
}

std::vector<std::string> Workspace::importers(const std::string& key) {
  if (!imports_on_disk_) {
    std::set<fs::path> files;
    for (const fs::path& folder : folders_) std::ranges::move(sources_under(folder), std::inserter(files, files.end()));
    std::set<fs::path> neighbourhoods(import_folders_.begin(), import_folders_.end());
    for (const auto& [open, unused] : open_) neighbourhoods.insert(path_of_text(open).parent_path());
    for (const fs::path& folder : neighbourhoods) add_sources_in(folder, files);
    for (const fs::path& file : files) {
      if (std::error_code ignored; fs::is_symlink(file, ignored)) uris_.add_path(editor::file_key(file), file);
    }
    imports_on_disk_ = read_imported_names({files.begin(), files.end()});
  }
  for (const auto& [open, state] : open_) (*imports_on_disk_)[open] = quoted_source_names(state.document.text());
  return importers_of(key, *imports_on_disk_);
}

void Workspace::for_each_project(const std::string& declarer, const std::string& user,
                                 const std::function<void(const std::string&, const editor::Analysis&)>& visit) {
  std::vector<std::string> roots = importers(declarer);
  roots.push_back(user);
  std::set<std::string_view> covered;
  for (const std::string& root : roots) {
    if (covered.contains(root)) continue;
    const std::unique_ptr<editor::Analysis> analysis = analyse(root);
    if (root != user && !analysis->has_source(declarer)) continue;
    for (const std::string& other : roots) {
      if (analysis->has_source(other)) covered.insert(other);
    }
    visit(root, *analysis);
  }
}

}  // namespace dandori::tools::lsp
