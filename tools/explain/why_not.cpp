// The best plan that has what was asked for, and the weights that would make it the best of all.
#include <algorithm>
#include <cmath>

#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostRivalSteps = 500;
constexpr std::size_t kMostPreferencesTried = 12;
constexpr int kMostRounds = 8;
constexpr std::size_t kMostRows = 32;

// LoggedTask::kNone if it is not in the plan.
std::size_t place_of(const WhyNotPattern& wanted, Log log, const Program& program) {
  const std::vector<LoggedTask> tasks = tasks_of(log, program);
  const auto found = std::ranges::find_if(
      tasks, [&](const LoggedTask& task) { return wanted.matches(task.alternative, task.bindings); });
  return found == tasks.end() ? LoggedTask::kNone : found->place;
}

// The roundest number that is past the threshold in that direction, by no more than `room`.
float round_weight_past(double threshold, bool upward, double room) {
  if (room <= 0) return static_cast<float>(threshold);
  for (double step = std::pow(10, std::ceil(std::log10(std::max(threshold, room))));; step /= 10) {
    const double turns = threshold / step;
    const double weight = (upward ? std::floor(turns + 1e-6) + 1 : std::ceil(turns - 1e-6) - 1) * step;
    if (std::abs(weight - threshold) <= room * (1 + 1e-6)) return static_cast<float>(weight);
  }
}

// A plan's penalty is a line in one weight. So each plan that beats the rival rules out the weights on one side of
// where their lines cross, and real searches within what is left bring up further plans.
class TippingWeightFinder {
 public:
  TippingWeightFinder(WhatIfRunner& runner, const WhyNotPattern& wanted, std::uint32_t preference, Log rival)
      : runner_(runner), wanted_(wanted), preference_(preference), rival_(line_of(rival)) {}

  std::optional<TippingWeight> run(Log chosen) {
    const Line leader = line_of(chosen);
    if (leader.slope == rival_.slope) return std::nullopt;
    const bool upward = leader.slope > rival_.slope;
    rule_out(leader);
    for (int round = 0; round < kMostRounds && complete; ++round) {
      if (lowest_ > highest_) return std::nullopt;
      const double threshold = upward ? lowest_ : highest_;
      if (try_weight(static_cast<float>(threshold)) == Trial::Narrowed) continue;
      const double room = std::min(threshold > 0 ? threshold / 2 : 0.1, (highest_ - lowest_) / 2);
      const float weight = round_weight_past(threshold, upward, room);
      const Trial trial = try_weight(weight);
      if (trial == Trial::Won)
        return TippingWeight{&runner_.program().preference_infos[preference_], {}, weight, threshold};
      if (trial == Trial::Lost) return std::nullopt;
    }
    complete = false;
    return std::nullopt;
  }

  bool complete = true;

 private:
  struct Line {
    double rest = 0;
    double slope = 0;
  };
  enum class Trial : std::uint8_t { Won, Narrowed, Lost };

  Trial try_weight(float weight) {
    const SearchOutcome found = runner_.find_best({.weight = {{preference_, weight}}}, runner_.beginning());
    complete &= found.status == Status::Optimal;
    if (!complete) return Trial::Lost;
    if (place_of(wanted_, found.log, runner_.program()) != LoggedTask::kNone) return Trial::Won;
    return rule_out(line_of(found.log)) ? Trial::Narrowed : Trial::Lost;
  }

  // True if fewer weights are left.
  bool rule_out(const Line& leader) {
    if (leader.slope == rival_.slope) return false;
    const double crossing = (rival_.rest - leader.rest) / (leader.slope - rival_.slope) + 0.0;
    const bool from_below = leader.slope > rival_.slope;
    if (from_below ? crossing <= lowest_ : crossing >= highest_) return false;
    (from_below ? lowest_ : highest_) = crossing;
    return true;
  }

  Line line_of(Log log) {
    Line line;
    for (const Replay::Instance& instance : runner_.evaluate({.weight = {{preference_, 1.0F}}}, log).instances)
      (instance.preference == preference_ ? line.slope : line.rest) += static_cast<double>(instance.penalty);
    return line;
  }

  WhatIfRunner& runner_;
  const WhyNotPattern& wanted_;
  std::uint32_t preference_;
  Line rival_;
  double lowest_ = 0;
  double highest_ = std::numeric_limits<float>::max();
};

std::optional<double> common_weight(const PlanEvaluation& evaluation, std::uint32_t preference) {
  std::optional<double> weight;
  for (const Replay::Instance& instance : evaluation.instances) {
    if (instance.preference != preference) continue;
    if (weight.value_or(instance.weight) != instance.weight) return std::nullopt;
    weight = instance.weight;
  }
  return weight;
}

void find_tipping_weights(WhatIfRunner& runner, const WhyNotPattern& wanted, const ChosenPlan& chosen, Log rival,
                          WhyNot& answer) {
  const PlanEvaluation evaluation = runner.evaluate({}, rival);
  DANDORI_ASSERT(evaluation.instances.size() == chosen.evaluation.instances.size());
  std::set<std::uint32_t> differing;
  for (std::size_t at = 0; at < evaluation.instances.size(); ++at) {
    const Replay::Instance& ours = chosen.evaluation.instances[at];
    const Replay::Instance& theirs = evaluation.instances[at];
    // At weight 0, the penalties do not show whether the amounts differ.
    if (ours.penalty != theirs.penalty || (ours.weight == 0 && !(ours.kept && theirs.kept)))
      differing.insert(ours.preference);
  }
  answer.tipping_weights_complete = differing.size() <= kMostPreferencesTried;
  while (differing.size() > kMostPreferencesTried) differing.erase(std::prev(differing.end()));
  for (const std::uint32_t preference : differing) {
    TippingWeightFinder finder(runner, wanted, preference, rival);
    if (std::optional<TippingWeight> tipping = finder.run(chosen.log)) {
      tipping->weight_now = common_weight(evaluation, preference);
      answer.tipping_weights.push_back(*tipping);
    }
    answer.tipping_weights_complete &= finder.complete;
  }
}

}  // namespace

WhyNot ask_why_not(WhatIfRunner& runner, WhyNotPattern& wanted, const ChosenPlan* chosen) {
  WhyNot answer{wanted.text};
  if (chosen != nullptr) {
    if (const std::size_t place = place_of(wanted, chosen->log, runner.program()); place != LoggedTask::kNone) {
      answer.rival = {.verdict = Verdict::Chosen, .score = chosen->evaluation.score};
      answer.node = place;
      return answer;
    }
  }
  const bool may_be_picked = wanted.has_vector() || (!wanted.types.empty() && !runner.program().queries.empty());
  const Survey survey = may_be_picked ? survey_calls(runner, wanted) : Survey();
  bool has_come_up = false;
  answer.has_all_places = survey.complete || !wanted.has_vector();
  for (const Words& arguments : survey.calls) {
    if (!wanted.matches(arguments.data())) continue;
    has_come_up = true;
    answer.has_all_places &= wanted.rows.size() < kMostRows;
    if (wanted.rows.size() < kMostRows) wanted.add_row(arguments.data());
  }
  Words log;
  answer.rival = find_rival(runner, {.wanted = &wanted}, runner.beginning(), chosen, kMostRivalSteps, log);
  if (may_be_picked && !has_come_up && answer.rival.verdict == Verdict::Blocked)
    find_missing_items(runner, wanted, survey, answer);
  const Verdict verdict = answer.rival.verdict;
  const bool weights_count = verdict == Verdict::Penalty || verdict == Verdict::Cost || verdict == Verdict::Order;
  DANDORI_ASSERT(!weights_count || chosen != nullptr);
  if (weights_count && !runner.options().first) find_tipping_weights(runner, wanted, *chosen, log, answer);
  return answer;
}

}  // namespace dandori::tools::explain
