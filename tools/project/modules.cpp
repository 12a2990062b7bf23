#include "tools/project/modules.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"
#include "module/limits.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/files.hpp"
#include "tools/data/data_file.hpp"

namespace dandori::tools::project {

Modules compile_files(const Sources& inputs, Monitor& monitor, CompileOptions options) {
  if (inputs.files.empty()) fail("there is no file to load");
  options.import_folders.assign(inputs.import_folders.begin(), inputs.import_folders.end());
  std::vector<Input> sources;
  sources.reserve(inputs.files.size());
  for (const std::string& file : inputs.files) {
    if (data::has_data_extension(file)) {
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
  for (const Diagnostic& warning : compilation.diagnostics) monitor.on_diagnostic(warning);
  std::string bytes(reinterpret_cast<const char*>(compilation.module.data()), compilation.module.size());
  return {{{inputs.files.front(), std::move(bytes)}},
          std::move(compilation.files_read),
          std::move(compilation.diagnostics)};
}

Modules load_files(const Sources& inputs, Monitor& monitor) {
  if (inputs.files.empty() ||
      !std::ranges::all_of(inputs.files, [](const std::string& file) { return has_extension(file, ".htnb"); })) {
    return compile_files(inputs, monitor);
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

bool has_hddl(const Sources& inputs) {
  return std::ranges::any_of(inputs.files, [](const std::string& file) {
    return has_extension(file, ".hddl") || has_extension(file, ".pddl");
  });
}

}  // namespace dandori::tools::project
