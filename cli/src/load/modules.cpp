#include "load/modules.hpp"

#include <algorithm>
#include <cctype>

#include "dandori/source_text.hpp"
#include "module/limits.hpp"
#include "support/errors.hpp"

namespace dandori::cli {

Modules compile_files(const InputOptions& inputs, Console& console, CompileOptions options) {
  options.import_folders.assign(inputs.import_folders.begin(), inputs.import_folders.end());
  std::vector<Input> sources;
  sources.reserve(inputs.files.size());
  for (const std::string& file : inputs.files) {
    if (has_extension(file, ".yaml") || has_extension(file, ".yml") || has_extension(file, ".json")) {
      throw BadInput(
          {{.file = file, .message = "this is a data file; write --state, --loadout or --scenario before it"}});
    }
    sources.push_back({file});
  }
  const bool hddl = has_hddl(inputs);
  for (const std::string& file : inputs.files) {
    if (!hddl || !(has_extension(file, ".htn") || has_extension(file, ".htnb"))) continue;
    throw BadInput({{.file = file, .message = "this cannot be linked with HDDL files"}});
  }
  Compilation compilation = hddl ? compile_hddl(sources, options) : compile(sources, options);
  if (!compilation) throw BadInput(std::move(compilation.diagnostics));
  console.report(compilation.diagnostics);
  std::string bytes(reinterpret_cast<const char*>(compilation.module.data()), compilation.module.size());
  return {{{inputs.files.front(), std::move(bytes)}},
          std::move(compilation.files_read),
          std::move(compilation.diagnostics)};
}

Modules load_files(const InputOptions& inputs, Console& console) {
  if (!std::ranges::all_of(inputs.files, [](const std::string& file) { return has_extension(file, ".htnb"); })) {
    return compile_files(inputs, console);
  }
  Modules loaded;
  std::vector<Diagnostic> errors;
  for (const std::string& file : inputs.files) {
    loaded.modules.push_back({file, read_file(file, limits::kModuleBytes, errors)});
    loaded.files_read.emplace_back(file);
  }
  if (!errors.empty()) throw BadInput(std::move(errors));
  return loaded;
}

bool has_hddl(const InputOptions& inputs) {
  return std::ranges::any_of(inputs.files, [](const std::string& file) {
    return has_extension(file, ".hddl") || has_extension(file, ".pddl");
  });
}

bool has_extension(const std::filesystem::path& path, std::string_view lower_case_extension) {
  return std::ranges::equal(path.extension().string(), lower_case_extension,
                            [](unsigned char written, char wanted) { return std::tolower(written) == wanted; });
}

std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::initializer_list<std::string_view> extensions) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::any_of(extensions,
                                   [&](std::string_view wanted) { return has_extension(entry->path(), wanted); }) &&
               entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace dandori::cli
