#include "explain/explain.hpp"

#include "capture/captured_decision.hpp"
#include "commands/commands.hpp"
#include "html/page.hpp"
#include "output/explanation_output.hpp"

namespace dandori::cli {
namespace {

Exit explain_question(const ExplainCommand& command, const explain::Question& question,
                      const CapturedDecision* captured, Project& project, Console& console) {
  Library& library = project.library();
  std::optional<explain::Wanted> wanted;
  if (command.why_not)
    wanted = explain::Wanted::read(parse_call(Node::argument("--why-not", *command.why_not)), question, library);
  explain::Laboratory laboratory(question, library,
                                 captured != nullptr ? captured->options(command.search) : command.search, console);
  explain::Explanation explanation =
      explain_decision(laboratory, {wanted ? &*wanted : nullptr, !wanted || command.json || command.html});
  if (captured != nullptr) std::ranges::copy(captured->notes(explanation), std::back_inserter(explanation.notes));
  if (has_plan(explanation.status)) {
    for (const Warning& warning : explanation.story->warnings) project.warn(warning);
  }

  const std::string json = command.json || command.html ? explanation_json(explanation, library) : "";
  if (command.html) replace_file(*command.html, explanation_page(json));
  if (command.json) {
    console.write(json);
  } else {
    print_explanation(explanation, library, console);
  }
  if (has_plan(explanation.status)) return Exit::Done;
  return explanation.status == Status::NoPlan ? Exit::No : Exit::Limit;
}

}  // namespace

Exit run_explain(const ExplainCommand& command, Console& console) {
  if (has_hddl(command.inputs)) fail("explain takes .htn sources and their modules, not HDDL");
  if (!command.task && !command.capture) {
    throw BadInput({message_of(Severity::Error, "--task or --capture is required"),
                    message_of(Severity::Note, "'dandori explain --help' shows the usage")});
  }
  if (command.html) check_page_name(*command.html);
  Project project(load_files(command.inputs, console), console);
  if (command.capture) {
    const CapturedDecision captured(*command.capture, project, SetupData::read(command.setup));
    return explain_question(command, captured.question(), &captured, project, console);
  }
  const Call written = parse_call(Node::argument("--task", *command.task));
  const Setup setup(project, SetupData::read(command.setup));
  const explain::Question question(setup.state, ValueReader(project.library()).read_task(written, setup.domain));
  return explain_question(command, question, nullptr, project, console);
}

}  // namespace dandori::cli
