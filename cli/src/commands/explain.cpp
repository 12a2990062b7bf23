#include "commands/commands.hpp"
#include "tools/explain/api.hpp"
#include "tools/report/api.hpp"

namespace dandori::cli {

Exit run_explain(const ExplainCommand& command, Console& console) {
  if (project::has_hddl(command.inputs)) fail("explain takes .htn sources and their modules, not HDDL");
  if (!command.task && !command.query && !command.capture) {
    throw BadInput({message_of(Severity::Error, "--task, --query or --capture is required"),
                    message_of(Severity::Note, "'dandori explain --help' shows the usage")});
  }
  if (command.html) check_page_name(*command.html);
  const bool needs_json = command.json || command.html;
  const explain::Request request{.sources = command.inputs,
                                 .setup = command.setup.request(),
                                 .search = command.search,
                                 .task = snippet_of("--task", command.task),
                                 .capture = command.capture,
                                 .query = snippet_of("--query", command.query),
                                 .why_not = snippet_of("--why-not", command.why_not),
                                 .choices = !command.why_not || needs_json};
  const auto [library, explanation] = explain::explain(request, console).or_throw();

  const std::string json = needs_json ? report::explanation_json(explanation, *library).or_throw() : "";
  if (command.html) replace_file(*command.html, report::explanation_page(json).or_throw());
  if (command.json) {
    console.write(json);
  } else {
    report::print_explanation(explanation, *library, console).or_throw();
  }
  return exit_for(explanation.status);
}

}  // namespace dandori::cli
