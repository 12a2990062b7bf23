#include <fmt/core.h>

#include <algorithm>

#include "dandori/source_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/explain/phrases.hpp"
#include "tools/report/api.hpp"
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
    const std::string title = describe_status(explanation_.status, phrases_.call(explanation_.task));
    if (has_plan(explanation_.status)) {
      print_story(title);
    } else {
      out_.print("{}\n", out_.styled(Style::Bad, title));
    }
    if (explanation_.blocker) {
      const explain::Account account = phrases_.no_plan(*explanation_.blocker);
      print_lines(account.headline, account.details);
      if (explanation_.story && !explanation_.why_not) {
        out_.write("\n");
        print_story(phrases_.nearest_plan());
      }
    }
    if (explanation_.why_not) {
      explain::Account account = phrases_.why_not(*explanation_.why_not);
      account.details.insert(account.details.begin(), account.headline);
      print_lines("Why not " + explanation_.why_not->pattern + "?", account.details);
    }
    print_lines("Notes", explanation_.notes);
  }

 private:
  void print_lines(std::string_view title, const std::vector<std::string>& lines) {
    print_section(title, lines.size(), out_, [&](std::size_t at) { return lines[at]; });
  }

  void print_story(const std::string& title) {
    const explain::Story& story = *explanation_.story;
    out_.print("{}: {}, {}\n", out_.styled(Style::Heading, title), counted(story.steps.size(), "step"),
               describe(story.score));
    print_steps(story);
    if (explanation_.why_not) return;
    print_section("Decomposition", story.nodes.size(), out_,
                  [&](std::size_t at) { return tree_line(story.nodes[at].node, library_, out_); });
    print_preferences(story);
    print_choices(story);
  }

  void print_steps(const explain::Story& story) {
    std::size_t widest = 0;
    for (const std::size_t step : story.steps)
      widest = std::max(widest, std::min(display_width(phrases_.call(story.nodes[step].node)), kWidestStep));
    print_section("Steps", story.steps.size(), out_, [&](std::size_t at) {
      const explain::StoryNode& step = story.nodes[story.steps[at]];
      const std::string call = phrases_.call(step.node);
      std::string line = fmt::format("{:{}}. {}", at + 1, std::to_string(story.steps.size()).size(), call);
      if (step.changes.empty()) return line;
      return line + std::string(2 + widest - std::min(display_width(call), widest), ' ') +
             out_.styled(Style::Faint, changes_text(step.changes));
    });
  }

  std::string changes_text(const std::vector<explain::Change>& changes) const {
    std::string text;
    for (std::size_t at = 0; at < std::min(changes.size(), kMostChanges); ++at) {
      text += fmt::format("{}{} {} -> {}", at > 0 ? ", " : "", changes[at].name, describe(changes[at].before, library_),
                          describe(changes[at].after, library_));
    }
    return changes.size() > kMostChanges ? fmt::format("{} and {} more", text, changes.size() - kMostChanges) : text;
  }

  void print_preferences(const explain::Story& story) {
    std::vector<std::string> lines;
    for (const bool kept : {false, true}) {
      for (const explain::PreferenceStory& preference : story.preferences) {
        if (preference.outcome.kept == kept) add_preference(preference, lines);
      }
    }
    print_lines("Preferences", lines);
  }

  void add_preference(const explain::PreferenceStory& preference, std::vector<std::string>& lines) const {
    const PreferenceOutcome& outcome = preference.outcome;
    std::string remark =
        outcome.preference->hard ? "required" : "weight " + explain::describe_weight(preference.weight);
    if (!outcome.kept && !outcome.preference->hard) remark += ", penalty " + describe_thousandths(outcome.penalty);
    lines.push_back(fmt::format("{}  {}: {}  ({})",
                                outcome.kept ? out_.styled(Style::Good, "kept  ") : out_.styled(Style::Bad, "broken"),
                                phrases_.name(outcome), preference.form, remark));
    const auto add = [&](const std::string& text) { lines.push_back("          " + text); };
    if (outcome.kept && preference.met) add("met " + phrases_.moment(*preference.met));
    for (std::size_t at = 0; at < std::min(preference.breaches.size(), kMostBreaches); ++at)
      add(phrases_.breach(preference, preference.breaches[at]));
    if (preference.breaches.size() > kMostBreaches)
      add("and " + counted(preference.breaches.size() - kMostBreaches, "more time"));
  }

  void print_choices(const explain::Story& story) {
    std::vector<std::string> lines;
    for (const explain::StoryNode& choice : story.nodes) {
      if (choice.alternatives.empty() && choice.all_examined) continue;
      lines.push_back(fmt::format(
          "{}: `{}`", choice.steps_before == 0 ? "At the start" : fmt::format("After step {}", choice.steps_before),
          phrases_.way(choice.node)));
      for (const explain::PassedOver& alternative : choice.alternatives) {
        const explain::Account account = phrases_.alternative(alternative);
        lines.push_back(fmt::format("  `{}` {}", phrases_.way(alternative.node), account.headline));
        for (const std::string& detail : account.details) lines.push_back("    " + detail);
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
