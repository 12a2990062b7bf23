#include "behavior/claims.hpp"

#include "behavior/plan_execution.hpp"
#include "behavior/promises.hpp"
#include "behavior/removal.hpp"
#include "behavior/replan.hpp"

namespace dandori::detail {
namespace {

// The shared variables as they are now, and the agent's own as they were. Its large tables are not worth a copy.
class ClaimMemory final : public Memory {
 public:
  ClaimMemory(Turn& turn, const Word* own_words) : turn_(turn), own_words_(own_words) {}

  Word read(const Variable& variable, std::uint64_t cell) override {
    const bool was_kept = !variable.info.shared && variable.storage == Storage::Inline;
    return was_kept ? variable.read(own_words_, cell) : turn_.read(variable, cell);
  }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { unreachable(); }
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override {
    return turn_.ask(question, arguments);
  }
  void spend(std::uint64_t work, const Origin& where) override { turn_.spend(work, where); }

 private:
  Turn& turn_;
  const Word* own_words_;
};

// Since that many of the Crowd's writes.
bool has_written_claimed(const Turn& turn, const PlanExecution& execution, std::uint32_t first_write) {
  return std::ranges::any_of(turn.crowd.writes.span().subspan(first_write), [&](const SharedWrite& write) {
    const auto is_written = [&](std::uint32_t variable) {
      const Word parts_and_size = turn.program.variables[write.variable].later_parts + 2U;
      return variable - write.variable < (write.edits_list() ? parts_and_size : 1);
    };
    return write.agent == turn.agent.handle && std::ranges::any_of(execution.reads().claimed, is_written);
  });
}

// The others have not seen that yet. A step that begins with an action is only known to be a claim if it has been one
// before.
bool has_given_back(const Turn& turn, const PlanExecution& execution) {
  return std::ranges::any_of(turn.deferred_cells(), [&](const WriteSet::Cell& written) {
    const std::uint32_t variable = turn.world.index_of(*written.variable);
    return std::ranges::count(execution.reads().claimed, variable) != 0 &&
           (execution.reads().claims_first || turn.agent.notes.find(Note::Is::WonClaim, variable));
  });
}

// In ticks. It is kept for each variable, so that winning one thing often does not lose an agent another for ever.
std::uint64_t time_since_win(const Turn& turn, const PlanExecution& execution) {
  std::uint64_t longest = 0;
  for (const std::uint32_t variable : execution.reads().claimed) {
    const Note won = turn.agent.notes.find(Note::Is::WonClaim, variable);
    longest = std::max(longest, won ? turn.crowd.tick - load_pair(won.body()) : kForever);
  }
  return longest;
}

void win_claim(Turn& turn, PlanExecution& execution) {
  for (const std::uint32_t variable : execution.reads().claimed) {
    const Note won = turn.agent.notes.find(Note::Is::WonClaim, variable);
    store_pair((won ? won : turn.add_note(Note::Is::WonClaim, variable, kForever)).body(), turn.crowd.tick);
  }
  turn.agent.has_finished_action = true;
  if (!execution.reads().claims_first) return finish_step(turn, execution);
  begin_step(turn, execution);
  turn.pass = Pass::Claim;
  tick_step(turn, execution, false);
}

void lose_claim(Turn& turn, const PlanExecution& execution) {
  // Nothing is written, so that includes the cooldown that a step with an action has begun.
  if (const std::uint32_t timer = execution.alternative().cooldown_timer; timer != kNoIndex) {
    turn.write(turn.program.variables[timer], 0, 0);
    turn.announce_writes(execution.key());
  }
  withdraw_promises(turn, execution);
  abort_step(turn, execution, Reason::Invalid);
}

}  // namespace

bool start_claiming_step(Turn& turn, PlanExecution& execution) {
  if (!execution.is(PlanExecution::kHasLetOthersIn) && has_given_back(turn, execution)) {
    execution.raise(PlanExecution::kHasLetOthersIn);
    return false;
  }
  execution.lower(PlanExecution::kHasLetOthersIn);
  const std::span<const Word> own(turn.agent.state->store.words(), turn.program.layout.word_count());
  execution.visit.claim = {turn.arena.copy(own).data(), turn.crowd.writes.size()};
  // One that is sure to be a claim has not even started until it has won.
  if (execution.reads().claims_first) {
    enter_claim(turn, execution);
  } else {
    begin_step(turn, execution);
  }
  return true;
}

bool enter_claim(Turn& turn, const PlanExecution& execution) {
  // Its own action has written there, which would decide the second test.
  if (has_written_claimed(turn, execution, execution.visit.claim.first_write)) return false;
  CrowdContext& crowd = turn.crowd;
  const std::uint32_t place = crowd.claim_words.size();
  const std::uint32_t count = turn.program.layout.word_count();
  if (!crowd.claim_words.reserve(crowd.allocator, std::size_t{place} + count) ||
      !crowd.claims.push(crowd.allocator, {turn.agent.handle, execution.key(), place, time_since_win(turn, execution)}))
    turn.run_out();
  crowd.claim_words.resize(place + count);
  std::copy_n(execution.visit.claim.own_words, count, crowd.claim_words.begin() + place);
  execution.set_step_state(StepState::Claiming);
  return true;
}

void settle_claim(Turn& turn, const Claim& claim) {
  // Its goal may have been aborted since.
  NodeInstance claimant;
  for_each_running(turn.agent, [&](const NodeInstance& instance) {
    if (instance.node->is_plan() && turn.agent.offset_of(instance.frame) == claim.execution) claimant = instance;
  });
  if (claimant.node == nullptr) return;
  PlanExecution execution(turn.agent, claimant);
  if (execution.step_state() != StepState::Claiming) return;
  turn.goal = &goal_at(turn.agent, claim.execution);
  ClaimMemory memory(turn, turn.crowd.claim_words.begin() + claim.own_words);
  const bool holds = !has_removed(turn, execution.routine().kept, execution.locals(), turn.agent.removals) &&
                     turn.evaluator(memory).failed_clause(execution.alternative(), execution.locals()) == nullptr;
  if (holds) {
    win_claim(turn, execution);
  } else {
    lose_claim(turn, execution);
  }
  set_wake_conditions(turn.agent, true);
}

}  // namespace dandori::detail
