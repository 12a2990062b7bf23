#include <map>
#include <sstream>

#include "commands/commands.hpp"
#include "dandori/source_text.hpp"
#include "load/project.hpp"
#include "output/cpp_header.hpp"
#include "support/names.hpp"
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

std::string for_make(const fs::path& path, std::string_view special) {
  std::string text;
  for (const char character : path.generic_string()) {
    if (special.find(character) != std::string_view::npos) text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

std::string as_prerequisite(const fs::path& path) { return for_make(path, " #:"); }

// A `%` would make the rule a pattern.
std::string as_target(const fs::path& path) { return for_make(path, " #:%"); }

// The empty rules let Make go on when an import has been deleted.
std::string make_rules(const std::string& output, const std::vector<fs::path>& inputs) {
  std::string rule = as_target(output) + ":";
  std::string empty_rules;
  for (const fs::path& input : inputs) {
    rule += " " + as_prerequisite(input);
    if (&input != inputs.data()) empty_rules += as_target(input) + ":\n";
  }
  return rule + "\n" + empty_rules;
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

std::string name_space_of(const CompileCommand& command, const fs::path& header) {
  if (!command.name_space) {
    const std::string file = normalised(header.filename().string()).value_or("");
    return global_cpp_identifier(file.substr(0, file.find('.')));
  }
  const std::string& name = *command.name_space;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 2) {
    end = name.find("::", start);
    const std::string part = name.substr(start, end - start);
    if (normalised(part) != cpp_identifier(part)) fail(fmt::format("{} cannot be a C++ namespace", quoted(name)));
  }
  return name;
}

// Only if it has changed, so that a change to a method does not rebuild the game.
void write_header(const std::string& path, const std::string& text) {
  std::vector<Diagnostic> ignored;
  std::error_code error;
  if (!fs::is_regular_file(path, error) || read_file(path, text.size(), ignored) != text) replace_file(path, text);
}

}  // namespace

Exit run_compile(const CompileCommand& command, Console& console) {
  const Modules compiled =
      compile_files(command.inputs, console, {.separate = command.separate, .strip = command.strip});
  const std::string& module = *compiled.modules.front().contents;
  check_outputs(command, compiled.files_read);

  if (!command.separate || command.header) {
    // The names come from linking, which needs the imports too. The compiler's warnings have been shown.
    std::ostringstream shown;
    Console quiet(shown, shown);
    Project project(command.separate ? compile_files(command.inputs, quiet) : compiled, console);
    project.link_all();
    if (const auto& header = command.header) {
      const auto bytes = command.embed ? std::optional<std::string_view>(module) : std::nullopt;
      write_header(*header, cpp_header(project, name_space_of(command, *header), bytes));
    }
  }

  // The module goes last, so that any failure leaves the earlier one.
  if (command.depfile) replace_file(*command.depfile, make_rules(command.output, compiled.files_read));
  replace_file(command.output, module);
  return Exit::Done;
}

}  // namespace dandori::cli
