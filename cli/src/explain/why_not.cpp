// The best plan that has what was asked for, and the weights that would make it the best of all.
#include <algorithm>
#include <cmath>

#include "explain/explain.hpp"

namespace dandori::cli::explain {
namespace {

constexpr std::size_t kMostRivalSteps = 500;
constexpr std::size_t kMostPreferencesTried = 12;
constexpr int kMostRounds = 8;

// Logged::kNone if it is not in the plan.
std::size_t place_of(const Wanted& wanted, Log log, const Program& program) {
  const std::vector<Logged> tasks = tasks_of(log, program);
  const auto found =
      std::ranges::find_if(tasks, [&](const Logged& task) { return wanted.matches(task.way, task.bindings); });
  return found == tasks.end() ? Logged::kNone : static_cast<std::size_t>(found - tasks.begin());
}

// The roundest number that is past the threshold, but not by more than half of it.
float round_weight_past(double threshold, bool upward) {
  if (threshold == 0) return upward ? 0.1F : 0;
  for (double step = std::pow(10, std::ceil(std::log10(threshold)));; step /= 10) {
    const double turns = threshold / step;
    const double weight = (upward ? std::floor(turns + 1e-6) + 1 : std::ceil(turns - 1e-6) - 1) * step;
    if (std::abs(weight - threshold) <= threshold / 2 * (1 + 1e-6)) return static_cast<float>(weight);
  }
}

class TurnFinder {
 public:
  TurnFinder(Laboratory& laboratory, const Wanted& wanted, std::uint32_t preference)
      : laboratory_(laboratory), wanted_(wanted), preference_(preference) {}

  // A plan's penalty is a line in this weight. Past where the rival's crosses the leader's, a third plan may lead, so
  // each guess is put to a real search.
  std::optional<Turn> run(Log chosen, Log rival_log) {
    const Line rival = line_of(rival_log);
    Line leader = line_of(chosen);
    const bool upward = leader.slope > rival.slope;
    for (int round = 0; round < kMostRounds; ++round) {
      if (leader.slope == rival.slope || (leader.slope > rival.slope) != upward) return std::nullopt;
      const double threshold = (rival.rest - leader.rest) / (leader.slope - rival.slope);
      if (threshold < 0) return std::nullopt;
      const float weight = round_weight_past(std::abs(threshold), upward);
      const Found found = laboratory_.find_best({.weight = {{preference_, weight}}}, laboratory_.beginning());
      if (found.status != Status::Optimal) break;
      if (place_of(wanted_, found.log, laboratory_.program()) != Logged::kNone)
        return Turn{&laboratory_.program().preference_infos[preference_], {}, weight, std::abs(threshold)};
      if (weight == 0) return std::nullopt;
      leader = line_of(found.log);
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

  Line line_of(Log log) {
    Line line;
    for (const Replay::Instance& instance : laboratory_.tally({.weight = {{preference_, 1.0F}}}, log).instances)
      (instance.preference == preference_ ? line.slope : line.rest) += static_cast<double>(instance.penalty);
    return line;
  }

  Laboratory& laboratory_;
  const Wanted& wanted_;
  std::uint32_t preference_;
};

std::optional<double> common_weight(const Tally& tally, std::uint32_t preference) {
  std::optional<double> weight;
  for (const Replay::Instance& instance : tally.instances) {
    if (instance.preference != preference) continue;
    if (weight.value_or(instance.weight) != instance.weight) return std::nullopt;
    weight = instance.weight;
  }
  return weight;
}

void find_turns(Laboratory& laboratory, const Wanted& wanted, const Chosen& chosen, Log rival, WhyNot& answer) {
  const Tally tally = laboratory.tally({}, rival);
  std::set<std::uint32_t> differing;
  for (std::size_t at = 0; at < tally.instances.size(); ++at) {
    const Replay::Instance& ours = chosen.tally.instances[at];
    const Replay::Instance& theirs = tally.instances[at];
    // At weight 0, the penalties do not show whether the amounts differ.
    if (ours.penalty != theirs.penalty || (ours.weight == 0 && !(ours.kept && theirs.kept)))
      differing.insert(ours.preference);
  }
  answer.turns_complete = differing.size() <= kMostPreferencesTried;
  while (differing.size() > kMostPreferencesTried) differing.erase(std::prev(differing.end()));
  for (const std::uint32_t preference : differing) {
    TurnFinder finder(laboratory, wanted, preference);
    if (std::optional<Turn> turn = finder.run(chosen.log, rival)) {
      turn->weight_now = common_weight(tally, preference);
      answer.turns.push_back(*turn);
    }
    answer.turns_complete &= finder.complete;
  }
}

}  // namespace

WhyNot ask_why_not(Laboratory& laboratory, const Wanted& wanted, const Chosen* chosen) {
  WhyNot answer{wanted.text};
  if (chosen != nullptr) {
    if (const std::size_t place = place_of(wanted, chosen->log, laboratory.program()); place != Logged::kNone) {
      answer.rival = {.verdict = Verdict::Chosen, .score = chosen->tally.score};
      answer.node = place;
      return answer;
    }
  }
  Words log;
  answer.rival = find_rival(laboratory, {.wanted = &wanted}, laboratory.beginning(), chosen, kMostRivalSteps, log);
  const Verdict verdict = answer.rival.verdict;
  const bool weights_count = verdict == Verdict::Penalty || verdict == Verdict::Cost || verdict == Verdict::Order;
  if (weights_count && !laboratory.options().first) find_turns(laboratory, wanted, *chosen, log, answer);
  return answer;
}

}  // namespace dandori::cli::explain
