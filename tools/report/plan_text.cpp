#include <fmt/core.h>

#include <algorithm>

#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/report/api.hpp"
#include "tools/report/plan_output.hpp"

namespace dandori::tools::report {
namespace {

// A longer section shows only its start and its end.
constexpr std::size_t kMostLines = 500;
constexpr std::size_t kLastLines = 20;
constexpr std::uint32_t kMostIndents = 24;

class PlanPrinter {
 public:
  PlanPrinter(const Plan& plan, const Library& library, TextSink& out) : plan_(plan), library_(library), out_(out) {}

  void print_steps() {
    const std::span<const Step> steps = plan_.steps();
    const std::size_t width = std::to_string(steps.size()).size();
    print_section("Steps", steps.size(), out_, [&](std::size_t at) {
      return fmt::format("{:{}}. {}{}", at + 1, width, steps[at].task->name, describe(steps[at].arguments, library_));
    });
  }

  void print_tree() {
    print_section("Decomposition", plan_.tree().size(), out_,
                  [&](std::size_t at) { return tree_line(plan_.tree()[at], library_, out_); });
  }

  void print_preferences() {
    std::vector<const PreferenceOutcome*> outcomes;
    for (const bool kept : {false, true}) {
      for (const PreferenceOutcome& outcome : plan_.preferences()) {
        if (outcome.kept == kept) outcomes.push_back(&outcome);
      }
    }
    print_section("Preferences", outcomes.size(), out_, [&](std::size_t at) { return preference_line(*outcomes[at]); });
  }

 private:
  std::string preference_line(const PreferenceOutcome& outcome) const {
    const std::string name = std::string(outcome.preference->name) + describe(outcome.arguments, library_);
    if (!outcome.kept) {
      return fmt::format("{}  {}  (penalty {})", out_.styled(Style::Bad, "broken"), name,
                         describe_thousandths(outcome.penalty));
    }
    return fmt::format("{}    {}{}", out_.styled(Style::Good, "kept"), name,
                       outcome.preference->hard ? "  (required)" : "");
  }

  const Plan& plan_;
  const Library& library_;
  TextSink& out_;
};

// A sentence on how much better than that score a plan could be.
std::string describe_lower_bound(const Score& bound, const Score& score) {
  if (bound == score)
    return "No plan has a better score, but an equal one may come earlier in the order of the methods.";
  // The later parts of a bound say nothing of a plan that is better in an earlier one.
  if (bound.fallback < score.fallback)
    return fmt::format("A better plan would have a fallback from {} to {}.", bound.fallback, score.fallback);
  if (bound.penalty < score.penalty)
    return fmt::format("A better plan would have a penalty from {} to {}.", describe_thousandths(bound.penalty),
                       describe_thousandths(score.penalty));
  return fmt::format("A better plan could only be cheaper, with a cost from {} to {}.",
                     describe_thousandths(bound.cost), describe_thousandths(score.cost));
}

}  // namespace

void print_section(std::string_view title, std::size_t count, TextSink& out,
                   const std::function<std::string(std::size_t)>& line_at) {
  if (count > 0) out.print("\n{}\n", out.styled(Style::Heading, title));
  for (std::size_t at = 0; at < count; ++at) {
    if (count > kMostLines + 1 && at == kMostLines - kLastLines) {
      const std::string gap = fmt::format("... {} more, which --json lists", count - kMostLines);
      out.print("  {}\n", out.styled(Style::Faint, gap));
      at = count - kLastLines;
    }
    out.print("  {}\n", line_at(at));
  }
}

std::string tree_line(const PlanNode& node, const Library& library, const TextSink& out) {
  std::string line(std::size_t{2} * std::min(node.depth, kMostIndents), ' ');
  if (node.depth > kMostIndents) line += out.styled(Style::Faint, fmt::format("[{}] ", node.depth));
  line.append(node.task->name).append(describe(node.arguments, library));

  std::string notes;
  const auto add = [&](const std::string& note) { notes.append(notes.empty() ? "" : ", ").append(note); };
  if (const MethodInfo* method = node.method) {
    if (method->name != node.task->name) add(fmt::format("by {}", method->name));
    if (!node.picks.empty()) add(describe(method->picks, node.picks, library));
    if (method->fallback > 0) add(fmt::format("fallback {}", method->fallback));
  }
  if (node.cost > 0) add("cost " + describe_thousandths(node.cost));
  return notes.empty() ? line : line + "  " + out.styled(Style::Faint, "(" + notes + ")");
}

std::string describe_status(Status status, const std::string& task) {
  switch (status) {
    case Status::Optimal: return "Optimal plan for " + task;
    case Status::Feasible: return "Plan for " + task + ", not proven best";
    case Status::NoPlan: return "There is no plan for " + task + ".";
    default: return "The search stopped before it had a plan for " + task + ".";
  }
}

void print_plan_heading(const std::string& title, std::size_t steps, const std::optional<Score>& score,
                        const Score* lower_bound, TextSink& out) {
  out.print("{}: {}, {}\n", out.styled(Style::Heading, title), counted(steps, "step"),
            score ? describe(*score) : "score unknown");
  if (score && lower_bound != nullptr) out.print("{}\n", describe_lower_bound(*lower_bound, *score));
}

Expected<void> print_plan(const project::SearchResult& result, const data::TaskCall& call, const Library& library,
                          TextSink& out) {
  return guarded([&] {
    const std::string title =
        describe_status(result.status, std::string(call.task->name) + describe(call.arguments, library));
    if (!has_plan(result.status)) return out.print("{}\n", out.styled(Style::Bad, title));
    print_plan_heading(title, result.plan.steps().size(),
                       result.has_score ? std::optional(result.plan.score()) : std::nullopt,
                       result.status == Status::Feasible ? &result.lower_bound : nullptr, out);
    PlanPrinter printer(result.plan, library, out);
    printer.print_steps();
    printer.print_tree();
    printer.print_preferences();
  });
}

}  // namespace dandori::tools::report
