#include "commands/commands.hpp"
#include "system.hpp"
#include "tools/codegen/api.hpp"
#include "tools/common/files.hpp"
#include "tools/report/api.hpp"
#include "tools/sample/api.hpp"

namespace dandori::cli {
namespace {

// By its name, it would be read as something else, or be a model that the command was not given.
void check_state_file_name(const std::string& path) {
  const auto refuse = [&](const char* message) { throw BadInput({{.file = path, .message = message}}); };
  for (const char* extension : {".json", ".csv", ".tsv", ".txt", ".glb", ".gltf", ".bin"}) {
    if (has_extension(path, extension)) refuse("the state file is YAML, so its name should end in .yaml");
  }
  if (path.ends_with(".clips.yaml"))
    refuse("this is the name of a clip file, which is an input; call the output clips.yaml");
}

}  // namespace

Exit run_sample(const SampleCommand& command, Console& console) {
  if (command.output) check_state_file_name(*command.output);
  const sample::Request request = {.models = command.models,
                                   .rig = snippet_of("--rig", command.rig),
                                   .root = snippet_of("--root", command.root),
                                   .clip_file = command.clips,
                                   .is_for_domain = command.output.has_value()};
  const sample::Samples samples = sample::sample_models(request, console).or_throw();
  if (const auto& output = command.output) {
    check_outputs({{"--output", output}, {"--depfile", command.depfile}}, samples.files_read);
    const std::string text = sample::state_file(samples).or_throw();
    // The state file goes last, so that any failure leaves the earlier one.
    if (command.depfile) replace_file(*command.depfile, codegen::make_rules(*output, samples.files_read).or_throw());
    replace_file(*output, text);
  }
  if (command.json) {
    report::print_samples_json(samples, console).or_throw();
  } else if (!command.output) {
    report::print_samples(samples, console).or_throw();
  }
  return Exit::Done;
}

}  // namespace dandori::cli
