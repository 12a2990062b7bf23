#include "commands/commands.hpp"
#include "dandori/source_text.hpp"
#include "system.hpp"
#include "tools/codegen/api.hpp"
#include "tools/project/api.hpp"

namespace dandori::cli {
namespace {

namespace fs = std::filesystem;

// Only if it has changed, so that a change to a method does not rebuild the game.
void write_header(const std::string& path, const std::string& text) {
  std::vector<Diagnostic> ignored;
  std::error_code error;
  if (!fs::is_regular_file(path, error) || read_file(path, text.size(), ignored) != text) replace_file(path, text);
}

}  // namespace

Exit run_compile(const CompileCommand& command, Console& console) {
  project::Modules compiled =
      project::compile_modules(command.inputs, {.separate = command.separate, .strip = command.strip}, console)
          .or_throw();
  // The names and the data need linking, which needs the imports too. The compiler's warnings have been shown.
  Monitor quiet;
  const bool links = !command.separate || command.header || !command.data.empty();
  std::optional<project::Modules> with_imports;
  if (command.separate && links) with_imports = project::compile_modules(command.inputs, {}, quiet).or_throw();
  project::Modules& whole = with_imports ? *with_imports : compiled;
  if (!command.data.empty()) {
    if (with_imports) project::bake(compiled, whole, command.data, quiet).or_throw();
    project::bake(whole, whole, command.data, quiet).or_throw();
  }
  const std::string& module = *compiled.modules.front().contents;
  check_outputs({{"--output", command.output}, {"--depfile", command.depfile}, {"--header", command.header}},
                compiled.files_read);
  const std::string rules = command.depfile ? codegen::make_rules(command.output, compiled.files_read).or_throw() : "";

  if (links) {
    const auto linked = project::link_all(whole, console).or_throw();
    if (const auto& header = command.header) {
      const auto bytes = command.embed ? std::optional<std::string_view>(module) : std::nullopt;
      write_header(*header, codegen::cpp_header(*linked, {*header, command.name_space, bytes}).or_throw());
    }
  }

  // The module goes last, so that any failure leaves the earlier one.
  if (command.depfile) replace_file(*command.depfile, rules);
  replace_file(command.output, module);
  return Exit::Done;
}

}  // namespace dandori::cli
