#include "behavior/options.hpp"

#include "behavior/failures.hpp"
#include "behavior/holds.hpp"
#include "behavior/narrow.hpp"
#include "behavior/plan_ahead.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

struct BestOption {
  Word number = 0;            // 1 + the option, or 0
  bool keeps_chosen = false;  // the option that runs still scores above 0
  bool wins_narrowly = false;
};

Word option_bit(Word number) { return Word{1} << (number - 1) % 32; }

std::uint32_t site_of(const NodeInstance& instance, Word number) {
  return instance.site + instance.node->children[number - 1].site;
}

// With its `commit`, or 0.
double rank_of_chosen(Turn& turn, const NodeInstance& instance) {
  if (instance.frame[frames::kChosen] == 0) return 0;
  const Behavior& option = instance.node->children[instance.frame[frames::kChosen] - 1];
  const double score = turn.number(option.terms[0], instance.locals);
  return score > 0 ? std::max(score + turn.number(option.terms[1], instance.locals), 0x1p-200) : 0;
}

BestOption best_option(Turn& turn, const NodeInstance& instance) {
  const Word chosen = instance.frame[frames::kChosen];
  const bool holds_off = (instance.frame[frames::kOptionMarks] & Marks::kWonNarrowly) != 0;
  const double defended = rank_of_chosen(turn, instance);
  const Word was_possible = std::exchange(instance.frame[frames::kPossible], 0);
  BestOption best = {defended > 0 ? chosen : 0, defended > 0};
  double highest = defended;
  for (Word number = 1; number <= instance.node->children.size(); ++number) {
    const Behavior& option = instance.node->children[number - 1];
    const double score = number == chosen ? defended : turn.number(option.terms[0], instance.locals);
    if (score <= 0) continue;
    if (number != chosen) {
      if (turn.agent.notes.find(Note::Is::Pause, site_of(instance, number))) continue;
      if (leads_to_dead_end(turn, option.children[0], instance.locals)) {
        turn.lack = {turn.agent.offset_of(instance.frame)};
        continue;
      }
    }
    instance.frame[frames::kPossible] |= option_bit(number);
    const bool is_close = is_narrow(score, defended) && (was_possible & option_bit(number)) != 0;
    if (score <= highest || (is_close && holds_off)) continue;
    best = {number, best.keeps_chosen, is_close};
    highest = score;
  }
  // One that has only just become possible stays new until it starts.
  if (best.number != chosen && best.number != 0)
    instance.frame[frames::kPossible] &= was_possible | ~option_bit(best.number);
  return best;
}

void end_option(Turn& turn, const NodeInstance& instance, const NodeInstance& body, Outcome outcome) {
  const Word number = std::exchange(instance.frame[frames::kChosen], 0);
  const bool has_acted = (instance.frame[frames::kOptionMarks] & Marks::kHasActed) != 0;
  const double cooldown = turn.number(instance.node->children[number - 1].terms[2], instance.locals);
  const std::uint32_t site = site_of(instance, number);
  const bool had_plan = outcome == Outcome::Failure && !lacks_plan(turn, body);
  const Time until = outcome == Outcome::Aborted
                         ? turn.after(cooldown)
                         : end_attempt(turn, {Note::Is::OptionFailures, site, {}, body, has_acted}, outcome, cooldown);
  // Even without a retry delay, one that has failed makes way for the rest of this tick.
  if (had_plan || until > turn.now()) turn.add_note(Note::Is::Pause, site, until);
}

// True if the option that runs has to make way, but is in an `uninterrupted`.
bool choose_option(Turn& turn, const NodeInstance& instance) {
  Word& chosen = instance.frame[frames::kChosen];
  Word& challenger = instance.frame[frames::kChallenger];
  Word& half = instance.frame[frames::kHalf];
  BestOption best;
  for (Found found = Found::Nothing; found == Found::Nothing;) {
    best = best_option(turn, instance);
    if (challenger != 0 && challenger != best.number) {
      abort_node(turn, instance.option(challenger - 1, half ^ 1));
      challenger = 0;
    }
    if (best.number == chosen) return false;
    if (!best.keeps_chosen || instance.inside(best.number - 1).node->first_plan == nullptr) break;
    if (std::exchange(challenger, best.number) == 0) instance.option(best.number - 1, half ^ 1).frame[0] = 0;
    found = plan_ahead(turn, instance.option(best.number - 1, half ^ 1));
    if (found == Found::Later) return false;
  }
  if (chosen != 0) {
    const NodeInstance body = instance.option(chosen - 1, half);
    if (is_pinned(turn.agent, body)) return true;
    if (challenger != 0 && best.keeps_chosen && turn.agent.behaviors->has_holds) {
      Wants wants(turn);
      wants.add_for_first_plan(instance.option(challenger - 1, half ^ 1));
      if (!wants.ask()) return false;
    }
    abort_node(turn, body);
    // One whose own score has fallen to 0 has ended by itself.
    if (!best.keeps_chosen) end_option(turn, instance, body, Outcome::Aborted);
  }
  chosen = best.number;
  if (chosen == 0) return false;
  instance.frame[frames::kOptionMarks] = best.wins_narrowly ? Marks::kWonNarrowly : 0;
  instance.frame[frames::kPossible] |= option_bit(chosen);
  forget_old_failures(turn, Note::Is::OptionFailures, site_of(instance, chosen));
  if (std::exchange(challenger, 0) != 0) {
    half ^= 1;
    stop_planning_ahead(turn, instance.option(chosen - 1, half));
  } else {
    instance.option(chosen - 1, half).frame[0] = 0;
  }
  return false;
}

}  // namespace

Outcome tick_utility(Turn& turn, const NodeInstance& instance) {
  const Word& chosen = instance.frame[frames::kChosen];
  if (!instance.runs()) std::fill(instance.frame + 1, instance.frame + frames::kUtilityWords, 0);
  instance.frame[0] = 1;
  // Options that have no plan do not sit out, and so could hand over to each other for ever.
  std::size_t ticks_left = 2 * instance.node->children.size();
  for (Word ticked = 0;;) {
    const bool chooses = turn.may_start();
    const bool drains = chooses && choose_option(turn, instance);
    if (chosen == 0) return chooses ? Outcome::Failure : turn.put_off();
    if (std::exchange(ticked, chosen) == chosen || ticks_left-- == 0) return turn.put_off();
    const NodeInstance body = instance.option(chosen - 1, instance.frame[frames::kHalf]);
    const std::uint32_t steps_taken = turn.steps_taken;
    turn.lack = {};
    const Outcome outcome = tick_node(turn, body, drains ? Pass::Drain : Pass::Full);
    if (turn.steps_taken != steps_taken) instance.frame[frames::kOptionMarks] |= Marks::kHasActed;
    if (outcome == Outcome::Running) {
      if (!drains || is_pinned(turn.agent, body)) return outcome;
      continue;
    }
    end_option(turn, instance, body, outcome);
    if (outcome == Outcome::Failure) continue;
    abort_node(turn, instance);
    return outcome;
  }
}

}  // namespace dandori::detail
