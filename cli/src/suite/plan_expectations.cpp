#include <algorithm>
#include <cmath>

#include "data/lists.hpp"
#include "data/scalars.hpp"
#include "output/describe.hpp"
#include "output/plan_output.hpp"
#include "suite/expectations.hpp"
#include "suite/pattern.hpp"

namespace dandori::cli {
namespace {

class PlanCheck {
 public:
  PlanCheck(const SearchResult& result, Library& library, const Domain& domain)
      : result_(result), library_(library), reader_(library, {domain}) {
    for (const Step& step : result.plan.steps()) steps_.push_back(call_of(step.task->name, step.arguments));
    for (const PlanNode& node : result.plan.tree()) tasks_.push_back(call_of(node.task->name, node.arguments));
  }

  std::vector<Mismatch> check(const Node& expect) && {
    const Node* status = expect.find("status");
    if (status != nullptr) check_status(*status);
    for (const auto& [key, value] : expect.entries("")) {
      const std::string& name = key.text();
      if (name == "plan") {
        const bool same = all_match(reader_.read_list(value, PatternReader::Subject::Step), steps_);
        need(same, value, one_or_list(value).empty() ? "an empty plan" : "the plan " + flow_text(value), plan_text());
      } else if (name == "includes" || name == "excludes") {
        check_tasks(value, name == "includes");
      } else if (name == "kept" || name == "broken") {
        check_preferences(value, name == "kept");
      } else if (name != "status") {
        check_score(name, value);
      }
    }
    // What holds of a plan that is not proven best may change with the speed of the machine.
    if (status == nullptr && mismatches_.empty())
      need(result_.status == Status::Optimal, expect, "a plan that is proven best", "a limit ended the search");
    return std::move(mismatches_);
  }

 private:
  RunCall call_of(std::string_view name, std::span<const Value> arguments) const {
    RunCall call{std::string(name)};
    for (const Value argument : arguments) call.arguments.push_back(run_value(argument, library_));
    return call;
  }

  std::string plan_text() const {
    if (!has_plan(result_.status)) return result_.status == Status::NoPlan ? "no plan" : "no plan before a limit";
    std::string text;
    for (const RunCall& step : steps_) text.append(text.empty() ? "" : ", ").append(step.text());
    return steps_.empty() ? "an empty plan" : "the plan [" + text + "]";
  }

  // Nothing holds of a plan that there is not.
  void need(bool holds, const Node& place, std::string expected, std::string actual) {
    if (holds && has_plan(result_.status)) return;
    mismatches_.push_back(
        {place.origin(), std::move(expected), {has_plan(result_.status) ? std::move(actual) : plan_text()}});
  }

  void check_status(const Node& node) {
    constexpr Status kStatuses[] = {Status::Optimal, Status::Feasible, Status::NoPlan, Status::Limit};
    if (std::ranges::find(kStatuses, node.text(), [](Status it) { return dandori::describe(it); }) ==
        std::end(kStatuses))
      node.fail_expected("optimal, feasible, no_plan or limit");
    const std::string_view actual = dandori::describe(result_.status);
    if (actual == node.text()) return;
    mismatches_.push_back(
        {node.origin(), "the status " + node.text(), {fmt::format("the status {}, with {}", actual, plan_text())}});
  }

  void check_tasks(const Node& list, bool included) {
    for (const Node& item : nonempty_list(list)) {
      const CallPattern pattern = reader_.read(item, PatternReader::Subject::Task);
      const bool found = std::ranges::any_of(tasks_, [&](const RunCall& task) { return pattern.matches(task); });
      need(found == included, item, fmt::format("a plan {} {}", included ? "with" : "without", item.text()),
           plan_text());
    }
  }

  void check_preferences(const Node& list, bool kept) {
    for (const Node& item : nonempty_list(list)) {
      const CallPattern pattern = reader_.read(item, PatternReader::Subject::Preference);
      bool present = false;
      bool broken = false;
      for (const PreferenceOutcome& outcome : result_.plan.preferences()) {
        if (!pattern.matches(call_of(outcome.preference->name, outcome.arguments))) continue;
        present = true;
        broken = broken || !outcome.kept;
      }
      need(present && broken != kept, item, fmt::format("{} to be {}", item.text(), kept ? "kept" : "broken"),
           present ? fmt::format("{} {} it", plan_text(), broken ? "breaks" : "keeps")
                   : "it is absent, since its `when` is false");
    }
  }

  void check_score(const std::string& name, const Node& value) {
    const Score score = result_.plan.score();
    const std::int64_t actual = name == "fallback"  ? score.fallback * 1000
                                : name == "penalty" ? score.penalty
                                                    : score.cost;
    need(std::round(read_double(value) * 1000) == static_cast<double>(actual), value, name + " " + value.text(),
         fmt::format("{} {}, with {}", name, describe_thousandths(actual), plan_text()));
  }

  const SearchResult& result_;
  Library& library_;
  PatternReader reader_;
  std::vector<RunCall> steps_;
  std::vector<RunCall> tasks_;
  std::vector<Mismatch> mismatches_;
};

}  // namespace

std::vector<Mismatch> check_plan(const Node& expect, const SearchResult& result, Library& library,
                                 const Domain& domain) {
  expect.allow_keys({"plan", "includes", "excludes", "status", "fallback", "penalty", "cost", "kept", "broken"});
  return PlanCheck(result, library, domain).check(expect);
}

}  // namespace dandori::cli
