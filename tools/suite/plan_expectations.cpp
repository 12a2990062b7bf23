#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/common/describe.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/suite/expectations.hpp"
#include "tools/suite/pattern.hpp"

namespace dandori::tools::suite {
namespace {

class PlanCheck {
 public:
  PlanCheck(const project::SearchResult& result, Library& library, const Domain& domain, float tolerance)
      : result_(result), library_(library), reader_(library, {domain}, tolerance) {
    for (const Step& step : result.plan.steps()) steps_.push_back(call_of(step.task->name, step.arguments));
    for (const PlanNode& node : result.plan.tree()) tasks_.push_back(call_of(node.task->name, node.arguments));
  }

  std::vector<Mismatch> check(const data::Node& expect) && {
    const data::Node* status = expect.find("status");
    if (status != nullptr) check_status(*status);
    for (const auto& [key, value] : expect.entries("")) {
      const std::string& name = key.text();
      if (name == "plan") {
        const bool same = all_match(reader_.read_list(value, PatternReader::Subject::Step), steps_);
        need(same, value, data::one_or_list(value).empty() ? "an empty plan" : "the plan " + flow_text(value),
             plan_text());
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
  simulate::RunCall call_of(std::string_view name, std::span<const Value> arguments) const {
    simulate::RunCall call{std::string(name)};
    for (const Value argument : arguments) call.arguments.push_back(simulate::run_value(argument, library_));
    return call;
  }

  std::string plan_text() const {
    if (!has_plan(result_.status)) return result_.status == Status::NoPlan ? "no plan" : "no plan before a limit";
    std::string text;
    for (const simulate::RunCall& step : steps_) text.append(text.empty() ? "" : ", ").append(step.text());
    return steps_.empty() ? "an empty plan" : "the plan [" + text + "]";
  }

  // Nothing holds of a plan that there is not.
  void need(bool holds, const data::Node& place, std::string expected, std::string actual) {
    if (holds && has_plan(result_.status)) return;
    mismatches_.push_back(
        {place.origin(), std::move(expected), {has_plan(result_.status) ? std::move(actual) : plan_text()}});
  }

  void check_status(const data::Node& node) {
    constexpr Status kStatuses[] = {Status::Optimal, Status::Feasible, Status::NoPlan, Status::Limit};
    if (std::ranges::find(kStatuses, node.text(), [](Status it) { return dandori::describe(it); }) ==
        std::end(kStatuses))
      node.fail_expected("optimal, feasible, no_plan or limit");
    const std::string_view actual = dandori::describe(result_.status);
    if (actual == node.text()) return;
    mismatches_.push_back(
        {node.origin(), "the status " + node.text(), {fmt::format("the status {}, with {}", actual, plan_text())}});
  }

  void check_tasks(const data::Node& list, bool included) {
    for (const data::Node& item : data::nonempty_list(list)) {
      const CallPattern pattern = reader_.read(item, PatternReader::Subject::Task);
      const bool found =
          std::ranges::any_of(tasks_, [&](const simulate::RunCall& task) { return pattern.matches(task); });
      need(found == included, item, fmt::format("a plan {} {}", included ? "with" : "without", item.text()),
           plan_text());
    }
  }

  void check_preferences(const data::Node& list, bool kept) {
    for (const data::Node& item : data::nonempty_list(list)) {
      const CallPattern pattern = reader_.read(item, PatternReader::Subject::Preference);
      bool present = false;
      bool broken = false;
      for (const PreferenceOutcome& outcome : result_.plan.preferences()) {
        if (!pattern.matches(call_of(outcome.preference->name, outcome.arguments))) continue;
        present = true;
        broken = broken || !outcome.kept;
      }
      need(present && broken != kept, item, fmt::format("{} to be {}", item.text(), kept ? "kept" : "broken"),
           !result_.plan.is_whole() ? "a limit came before the plan's preferences were worked out"
           : present                ? fmt::format("{} {} it", plan_text(), broken ? "breaks" : "keeps")
                                    : "it is absent, since its `when` is false");
    }
  }

  void check_score(const std::string& name, const data::Node& value) {
    const Score score = result_.plan.score();
    const std::int64_t actual = name == "fallback"  ? score.fallback * 1000
                                : name == "penalty" ? score.penalty
                                                    : score.cost;
    need(std::round(data::read_double(value) * 1000) == static_cast<double>(actual) && result_.has_score, value,
         name + " " + value.text(),
         result_.has_score ? fmt::format("{} {}, with {}", name, describe_thousandths(actual), plan_text())
                           : "a limit came before the plan's score was worked out");
  }

  const project::SearchResult& result_;
  Library& library_;
  PatternReader reader_;
  std::vector<simulate::RunCall> steps_;
  std::vector<simulate::RunCall> tasks_;
  std::vector<Mismatch> mismatches_;
};

}  // namespace

std::vector<Mismatch> check_plan(const data::Node& expect, float tolerance, const project::SearchResult& result,
                                 Library& library, const Domain& domain) {
  expect.allow_keys({"plan", "includes", "excludes", "status", "fallback", "penalty", "cost", "kept", "broken"});
  return PlanCheck(result, library, domain, tolerance).check(expect);
}

}  // namespace dandori::tools::suite
