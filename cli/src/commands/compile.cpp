#include <map>

#include "commands/commands.hpp"
#include "dandori/source_text.hpp"
#include "system.hpp"
#include "tools/codegen/api.hpp"
#include "tools/common/files.hpp"
#include "tools/project/api.hpp"

namespace dandori::cli {
namespace {

namespace fs = std::filesystem;

void check_not_an_input(const std::string& output, const std::vector<fs::path>& inputs) {
  const auto refuse = [&](std::string message) { throw BadInput({{.file = output, .message = std::move(message)}}); };
  if (output.empty()) fail("the name of an output file is empty");
  if (has_extension(output, ".htn") || project::has_hddl({{output}}))
    refuse("an output cannot have a source's name; a module's ends in .htnb");
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(output, input, ignored)) refuse("the output would replace this input");
  }
}

void check_outputs(const CompileCommand& command, const std::vector<fs::path>& inputs) {
  std::map<fs::path, std::string_view> flags;
  const auto check = [&](std::string_view flag, const std::string& output) {
    check_not_an_input(output, inputs);
    const auto [earlier, is_new] = flags.emplace(fs::weakly_canonical(fs::absolute(output)), flag);
    if (!is_new) fail(fmt::format("{} and {} name the same file", flag, earlier->second));
  };
  check("--output", command.output);
  if (command.depfile) check("--depfile", *command.depfile);
  if (command.header) check("--header", *command.header);
}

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
  check_outputs(command, compiled.files_read);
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
