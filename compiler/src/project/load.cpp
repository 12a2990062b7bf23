#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "dandori/source_text.hpp"
#include "module/decode.hpp"
#include "module/format.hpp"
#include "project/project.hpp"
#include "source_limits.hpp"
#include "syntax/parse.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler {
namespace {

namespace fs = std::filesystem;
using module::Op;

fs::path path_of(std::string_view text) { return std::u8string(text.begin(), text.end()); }

bool has_module_extension(const fs::path& path) {
  return std::ranges::equal(path_text(path.extension()), std::string_view(".htnb"),
                            [](unsigned char written, char wanted) { return std::tolower(written) == wanted; });
}

// No text has a zero byte, and the format's version does.
bool begins_as_module(std::string_view bytes) {
  return bytes.starts_with(module::kMagic) && bytes.substr(0, module::kSizeOffset).find('\0') != std::string_view::npos;
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.push_back(path_text(entry->path().filename()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

// An import is in NFC, like all of a source. The names on the disk may be decomposed.
fs::path as_stored(fs::path folder, const fs::path& written) {
  for (const fs::path& part : written) {
    std::error_code ignored;
    std::string stored = path_text(part);
    if (count_characters(stored) != stored.size() && !fs::exists(folder / part, ignored)) {
      for (const std::string& name : names_in(folder)) {
        if (normalise(name) == path_text(part)) stored = name;
      }
    }
    folder /= path_of(stored);
  }
  return folder;
}

class Loader {
 public:
  Loader(std::span<const fs::path> import_folders, Project& project, Reporter& reporter)
      : import_folders_(import_folders), project_(project), reporter_(reporter) {}

  void run(const std::vector<Input>& inputs, const std::vector<Input>& unsaved) {
    for (const std::vector<Input>* list : {&inputs, &unsaved}) {
      for (const Input& input : *list) {
        if (input.contents) stand_ins_.emplace(key_of(input.path), &*input.contents);
      }
    }
    for (const Input& input : inputs) {
      for (File* file : open(input.path, input.path.filename()).files) file->is_input = true;
      follow_imports();
    }
  }

 private:
  struct Loaded {
    std::vector<File*> files;
    std::vector<File*> roots;  // those that an import names; the rest are imported by them
  };
  struct Pending {
    File* file;
    fs::path folder;
    std::size_t next_declaration = 0;
  };

  const Loaded& open(const fs::path& path, const fs::path& relative_path) {
    const auto [entry, is_new] = loaded_.try_emplace(key_of(path));
    Loaded& loaded = entry->second;
    if (!is_new) return loaded;
    const Source whole{.file = path_text(path), .number = project_.files.size()};
    std::vector<Diagnostic> errors;
    const auto stand_in = stand_ins_.find(entry->first);
    const bool is_module = has_module_extension(path);
    const std::optional<std::string> bytes =
        stand_in != stand_ins_.end() ? *stand_in->second
                                     : read_file(path, is_module ? limits::kModuleBytes : limits::kSourceBytes, errors);
    if (bytes) project_.files_read.push_back(path);
    if (bytes && (is_module || begins_as_module(*bytes))) {
      add_module(whole, *bytes, loaded);
    } else if (bytes && is_within_limits(whole, bytes->size())) {
      if (std::optional<std::string> text = decode_text(*bytes, whole.file, errors)) {
        loaded.files = loaded.roots = {&add_source(path, relative_path, std::move(*text))};
      }
    }
    reporter_.add_errors(whole, errors);
    project_.has_gaps |= loaded.files.empty() && reporter_.has_errors();
    return loaded;
  }

  bool is_within_limits(const Source& whole, std::size_t size) {
    if (size > limits::kSourceBytes) {
      reporter_.error(whole, {}, "the file is over the limit of {} MB", limits::kSourceBytes >> 20);
      return false;
    }
    const bool was_within = source_bytes_ <= limits::kProjectBytes;
    source_bytes_ += size;
    if (was_within && source_bytes_ > limits::kProjectBytes) {
      reporter_.error(whole, {}, "with this file, the sources are over the limit of {} MB",
                      limits::kProjectBytes >> 20);
    }
    return source_bytes_ <= limits::kProjectBytes;
  }

  File& add_source(const fs::path& path, const fs::path& relative_path, std::string text) {
    File& file = project_.add_file(path_text(path));
    file.name = project_.arena.join({normalise(path_text(path.stem()))});
    file.path = project_.arena.join({normalise(path_text(relative_path))});
    file.source.text = std::move(text);
    const auto [first, is_new] = by_content_.try_emplace(file.source.text, &file);
    if (!is_new && first->second->name == file.name) file.same_as = first->second;
    file.tree =
        file.same_as != nullptr ? file.same_as->tree : syntax::parse_file(file.source, project_.arena, reporter_);
    project_.has_gaps |= !file.tree.is_usable;
    pending_.push_back({&file, path.parent_path()});
    return file;
  }

  void add_module(const Source& whole, std::string_view bytes, Loaded& loaded) {
    const Result<module::Module> decoded = module::decode(std::as_bytes(std::span(bytes)), project_.arena);
    if (!decoded) return reporter_.error(whole, {}, "{}", decoded.error().message());
    for (const module::Unit& unit : decoded->units) {
      File& file = *loaded.files.emplace_back(&project_.add_file(whole.file));
      file.name = unit.name;
      file.path = unit.path;
      file.is_source = false;
      file.declarations = unit.declarations;
      file.body = {reinterpret_cast<const char*>(unit.body.data()), unit.body.size()};
      if (const auto [first, is_new] = by_body_.try_emplace(file.body, &file); !is_new) file.same_as = first->second;
    }
    // A unit comes after the one that first imports it.
    std::vector<bool> is_imported(loaded.files.size());
    for (std::size_t i = 0; i < loaded.files.size(); ++i) {
      if (!is_imported[i]) loaded.roots.push_back(loaded.files[i]);
      for (const std::uint32_t target : decoded->units[i].import_targets) {
        loaded.files[i]->imports.push_back({nullptr, target == 0 ? nullptr : loaded.files[target - 1]});
        if (target != 0) is_imported[target - 1] = true;
      }
    }
  }

  void follow_imports() {
    while (!pending_.empty()) {
      Pending& top = pending_.back();
      if (top.next_declaration == top.file->tree.declarations.size()) {
        pending_.pop_back();
      } else if (const syntax::Node& node = top.file->tree.declarations[top.next_declaration++];
                 node.op == Op::Import) {
        follow(*top.file, fs::path(top.folder), node);
      }
    }
  }

  void follow(File& file, const fs::path& folder, const syntax::Node& import) {
    const fs::path written = path_of(import.text);
    for (std::size_t i = 0; i <= import_folders_.size(); ++i) {
      const fs::path path = as_stored(i == 0 ? folder : import_folders_[i - 1], written);
      project_.import_paths.push_back(path);
      std::error_code ignored;
      if (!fs::is_regular_file(path, ignored) && !stand_ins_.contains(key_of(path))) continue;
      const fs::path relative = written.is_absolute() ? written.filename()
                                : i == 0              ? path_of(file.path).parent_path() / written
                                                      : written;
      // After a link to a folder, `..` is not what it looks like.
      const fs::path tidy = key_of(path.lexically_normal()) == key_of(path) ? path.lexically_normal() : path;
      for (const File* root : open(tidy, relative.lexically_normal()).roots) file.imports.push_back({&import, root});
      return;
    }
    project_.has_gaps = true;
    if (!reporter_.is_full()) report_missing(file, folder, import);
  }

  void report_missing(const File& file, const fs::path& folder, const syntax::Node& import) {
    const fs::path written = path_of(import.text);
    const std::string wanted = path_text(written.filename());
    const std::vector<std::string> names = names_in(folder / written.parent_path());
    const std::vector<std::string_view> candidates(names.begin(), names.end());
    const std::string with_extension = wanted + ".htn";
    std::optional<std::string_view> nearest = nearest_name(wanted, candidates);
    if (std::binary_search(names.begin(), names.end(), with_extension)) nearest = with_extension;
    reporter_.error(
        file.source, import.place, "cannot find the file \"{}\" beside this one{}{}", import.text,
        import_folders_.empty() ? "" : " or in an import folder",
        nearest ? fmt::format("; did you mean \"{}\"?", path_text(written.parent_path() / path_of(*nearest))) : "");
  }

  std::span<const fs::path> import_folders_;
  Project& project_;
  Reporter& reporter_;
  std::unordered_map<std::string, const std::string*> stand_ins_;
  std::unordered_map<std::string, Loaded> loaded_;
  std::unordered_map<std::string_view, const File*> by_content_;
  std::unordered_map<std::string_view, const File*> by_body_;
  std::vector<Pending> pending_;
  std::size_t source_bytes_ = 0;
};

}  // namespace

std::string key_of(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path canonical = fs::weakly_canonical(absolute, error);
  return path_text(error ? absolute.lexically_normal() : canonical);
}

void load(const std::vector<Input>& inputs, const CompileOptions& options, Project& project, Reporter& reporter) {
  Loader(options.import_folders, project, reporter).run(inputs, options.unsaved);
}

}  // namespace dandori::compiler
