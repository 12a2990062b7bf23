// The entry points for showing results: as text for a person, as JSON for a script, and as one web page. The other
// libraries return plain data and print nothing, so a caller can as well show that data in a way of its own.
#pragma once

#include <span>
#include <string>

#include "tools/common/expected.hpp"
#include "tools/common/text_sink.hpp"
#include "tools/explain/api.hpp"
#include "tools/project/api.hpp"
#include "tools/sample/api.hpp"
#include "tools/simulate/api.hpp"
#include "tools/suite/api.hpp"

namespace dandori::tools::report {

// Each source file in a module, with its imports, exports, skills and agents.
Expected<void> print_module(const Input& module, TextSink& out);
// A linked character, and where each method came from.
Expected<void> print_domain(const Domain& domain, const Library& library, TextSink& out);
// Its tasks and methods, in Graphviz's language.
Expected<void> print_dot(const Domain& domain, TextSink& out);

Expected<void> print_plan(const project::SearchResult& result, const data::TaskCall& call, const Library& library,
                          TextSink& out);
Expected<void> print_plan_json(const project::SearchResult& result, const Library& library, TextSink& out);
// An HDDL problem's plan, in the format of the International Planning Competition.
Expected<void> print_plan_ipc(const Plan& plan, const Library& library, TextSink& out);

// With a why-not answer, it is brief about the plan itself.
Expected<void> print_explanation(const explain::Explanation& explanation, const Library& library, TextSink& out);
Expected<std::string> explanation_json(const explain::Explanation& explanation, const Library& library);
// Of what `explanation_json` returned.
Expected<std::string> explanation_page(std::string_view json);

// `shown` has one entry for each agent. All three also show the record's scores, if it has any.
Expected<void> print_timeline(const simulate::RunRecord& record, const std::vector<bool>& shown, TextSink& out);
// One object on each line. With `changes`, also what the scenario did.
Expected<void> print_run_json(const simulate::RunRecord& record, const std::vector<bool>& shown, bool changes,
                              TextSink& out);
Expected<void> print_profile(const simulate::RunProfile& profile, TextSink& out);
// One more line, for the run's last `tick`.
Expected<void> print_profile_json(const simulate::RunProfile& profile, std::uint64_t tick, TextSink& out);
// `note` says why the run ended early, if it did.
Expected<std::string> run_page(const simulate::RunRecord& record, const std::vector<bool>& shown,
                               std::string_view note);

// Each model's clips, and then each rig's.
Expected<void> print_samples(const sample::Samples& samples, TextSink& out);
Expected<void> print_samples_json(const sample::Samples& samples, TextSink& out);

// Expected beside actual, with each line indented.
Expected<std::string> describe_mismatches(std::span<const suite::Mismatch> mismatches);
Expected<std::string> junit_report(std::span<const suite::SuiteResult> suites);

}  // namespace dandori::tools::report
