#include "commands/commands.hpp"
#include "load/project.hpp"
#include "support/system.hpp"

namespace dandori::cli {
namespace {

namespace fs = std::filesystem;

void check_not_an_input(const std::string& output, const std::vector<fs::path>& inputs) {
  const auto refuse = [&](std::string message) { throw BadInput({{.file = output, .message = std::move(message)}}); };
  if (output.empty()) fail("the name of an output file is empty");
  if (has_extension(output, ".htn") || has_hddl({{output}}))
    refuse("an output cannot have a source's name; a module's ends in .htnb");
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(output, input, ignored)) refuse("the output would replace this input");
  }
}

std::string for_make(const fs::path& path) {
  std::string text;
  for (const char character : path.generic_string()) {
    if (character == ' ' || character == '#' || character == ':') text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

// The empty rules let Make go on when an import has been deleted.
std::string make_rules(const std::string& output, const std::vector<fs::path>& inputs) {
  std::string rule = for_make(output) + ":";
  std::string empty_rules;
  for (const fs::path& input : inputs) {
    rule += " " + for_make(input);
    if (&input != inputs.data()) empty_rules += for_make(input) + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace

Exit run_compile(const CompileCommand& command, Console& console) {
  const Modules compiled =
      compile_files(command.inputs, console, {.separate = command.separate, .strip = command.strip});
  check_not_an_input(command.output, compiled.files_read);
  if (command.depfile) {
    check_not_an_input(*command.depfile, compiled.files_read);
    if (fs::weakly_canonical(fs::absolute(*command.depfile)) == fs::weakly_canonical(fs::absolute(command.output))) {
      fail("--depfile and --output name the same file");
    }
  }
  if (!command.separate) Project(compiled, console).link_all();

  // The module goes last, so that any failure leaves the earlier one.
  if (command.depfile) replace_file(*command.depfile, make_rules(command.output, compiled.files_read));
  replace_file(command.output, *compiled.modules.front().contents);
  return Exit::Done;
}

}  // namespace dandori::cli
