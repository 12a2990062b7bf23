#include <fmt/core.h>

#include <algorithm>

#include "dandori/source_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/explain/phrases.hpp"
#include "tools/report/api.hpp"
#include "tools/report/explanation_queries.hpp"
#include "tools/report/plan_output.hpp"

namespace dandori::tools::report {
namespace {

constexpr std::size_t kMostBreaches = 3;
constexpr std::size_t kMostChanges = 12;
constexpr std::size_t kWidestStep = 32;

class ExplanationPrinter {
 public:
  ExplanationPrinter(const explain::Explanation& explanation, const Library& library, TextSink& out)
      : explanation_(explanation), phrases_(explanation, library), library_(library), out_(out) {}

  void run() {
    if (explanation_.is_of_query()) {
      print_queries(explanation_, library_, out_);
      return print_lines("Notes", explanation_.notes);
    }
    const std::string title = describe_status(explanation_.status, phrases_.call(explanation_.task));
    if (has_plan(explanation_.status)) {
      print_trace(title);
    } else {
      out_.print("{}\n", out_.styled(Style::Bad, title));
    }
    if (explanation_.blocker) {
      const explain::Summary summary = phrases_.no_plan(*explanation_.blocker);
      print_lines(summary.headline, summary.details);
      if (explanation_.trace && !explanation_.why_not) {
        out_.write("\n");
        print_trace(phrases_.nearest_plan());
      }
    }
    if (explanation_.why_not) {
      explain::Summary summary = phrases_.why_not(*explanation_.why_not);
      summary.details.insert(summary.details.begin(), summary.headline);
      print_lines("Why not " + explanation_.why_not->pattern + "?", summary.details);
    } else {
      print_queries(explanation_, library_, out_);
    }
    print_lines("Notes", explanation_.notes);
  }

 private:
  void print_lines(std::string_view title, const std::vector<std::string>& lines) {
    print_section(title, lines.size(), out_, [&](std::size_t at) { return lines[at]; });
  }

  void print_trace(const std::string& title) {
    const explain::PlanTrace& trace = *explanation_.trace;
    print_plan_heading(title, trace.steps.size(), trace.score,
                       explanation_.status == Status::Feasible ? &explanation_.lower_bound : nullptr, out_);
    print_steps(trace);
    if (explanation_.why_not) return;
    print_section("Decomposition", trace.nodes.size(), out_,
                  [&](std::size_t at) { return tree_line(trace.nodes[at].node, library_, out_); });
    print_preferences(trace);
    print_choices(trace);
  }

  void print_steps(const explain::PlanTrace& trace) {
    std::size_t widest = 0;
    for (const std::size_t step : trace.steps)
      widest = std::max(widest, std::min(display_width(phrases_.call(trace.nodes[step].node)), kWidestStep));
    print_section("Steps", trace.steps.size(), out_, [&](std::size_t at) {
      const explain::TraceNode& step = trace.nodes[trace.steps[at]];
      const std::string call = phrases_.call(step.node);
      std::string line = fmt::format("{:{}}. {}", at + 1, std::to_string(trace.steps.size()).size(), call);
      if (step.changes.empty()) return line;
      return line + std::string(2 + widest - std::min(display_width(call), widest), ' ') +
             out_.styled(Style::Faint, changes_text(step.changes, step.changes_left_out));
    });
  }

  std::string changes_text(const std::vector<explain::Change>& changes, std::size_t more) const {
    std::string text;
    for (std::size_t at = 0; at < std::min(changes.size(), kMostChanges); ++at) {
      text += fmt::format("{}{} {} -> {}", at > 0 ? ", " : "", changes[at].name, phrases_.contents(changes[at].before),
                          phrases_.contents(changes[at].after));
    }
    more += changes.size() - std::min(changes.size(), kMostChanges);
    return more > 0 ? fmt::format("{} and {} more", text, more) : text;
  }

  void print_preferences(const explain::PlanTrace& trace) {
    std::vector<std::string> lines;
    for (const bool kept : {false, true}) {
      for (const explain::PreferenceTrace& preference : trace.preferences) {
        if (preference.outcome.kept == kept) add_preference(preference, lines);
      }
    }
    print_lines("Preferences", lines);
  }

  void add_preference(const explain::PreferenceTrace& preference, std::vector<std::string>& lines) const {
    const PreferenceOutcome& outcome = preference.outcome;
    std::string remark =
        outcome.preference->hard ? "required" : "weight " + explain::describe_weight(preference.weight);
    if (!outcome.kept && !outcome.preference->hard) remark += ", penalty " + describe_thousandths(outcome.penalty);
    lines.push_back(fmt::format("{}  {}: {}  ({})",
                                outcome.kept ? out_.styled(Style::Good, "kept  ") : out_.styled(Style::Bad, "broken"),
                                phrases_.name(outcome), preference.form, remark));
    const auto add = [&](const std::string& text) { lines.push_back("          " + text); };
    if (outcome.kept && preference.met) add("met " + phrases_.point(*preference.met));
    const std::size_t shown = std::min(preference.breaches.size(), kMostBreaches);
    for (std::size_t at = 0; at < shown; ++at) add(phrases_.breach(preference, preference.breaches[at]));
    if (const std::size_t more = preference.breaches.size() - shown + preference.breaches_left_out; more > 0)
      add("and " + counted(more, "more time"));
  }

  void print_choices(const explain::PlanTrace& trace) {
    std::vector<std::string> lines;
    for (const explain::TraceNode& choice : trace.nodes) {
      if (choice.alternatives.empty() && choice.all_examined) continue;
      lines.push_back(fmt::format(
          "{}: `{}`", choice.steps_before == 0 ? "At the start" : fmt::format("After step {}", choice.steps_before),
          phrases_.method_call(choice.node)));
      for (const explain::PassedOver& alternative : choice.alternatives) {
        const explain::Summary summary = phrases_.passed_over(alternative);
        lines.push_back(fmt::format("  `{}` {}", phrases_.method_call(alternative.node), summary.headline));
        for (const std::string& detail : summary.details) lines.push_back("    " + detail);
      }
      if (!choice.all_examined) lines.emplace_back("  A limit came before all others were examined.");
    }
    print_lines("Choices", lines);
  }

  const explain::Explanation& explanation_;
  explain::Phrases phrases_;
  const Library& library_;
  TextSink& out_;
};

}  // namespace

Expected<void> print_explanation(const explain::Explanation& explanation, const Library& library, TextSink& out) {
  return guarded([&] { ExplanationPrinter(explanation, library, out).run(); });
}

}  // namespace dandori::tools::report
