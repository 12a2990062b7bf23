// Repairing what comes after a running step that could not start again, and so cannot be part of the search.
#include "behavior/turn.hpp"

namespace dandori::detail {

// Its `pre` may have turned false since it started, or a `require` may forbid a second start.
bool Turn::must_search_past_step(const PlanExecution& execution, std::uint32_t level) {
  if (execution.step_state() != PlanExecution::kActing || level == 0 || level != execution[frames::kDepth])
    return false;
  const PlanCursor plan = execution.plan();
  if (record_after(program_, plan.log, plan.cursor) == plan.log.size()) return false;
  ScratchState memory(*this, arena_);
  if (const std::uint32_t timer = execution.alternative().cooldown_timer; timer != kNoIndex)
    memory.write(program_.variables[timer], 0, 0);
  Evaluator paper = evaluator(memory);
  Replay replay(paper, arena_, execution.history());
  return replay.start(execution[frames::kStepAlternative], execution.locals()) != nullptr ||
         replay.broken_require() != nullptr;
}

// From the state and the History that the step will leave.
void Turn::start_search_past_step(const PlanExecution& execution, Search& search, Request& request) {
  ScratchState memory(*this, arena_);
  Evaluator paper = evaluator(memory);
  finish_on_paper(execution, memory, paper);
  assume_promises(execution, memory, execution[frames::kCursor]);

  const Schema& schema = *domain_.schema;
  if (request.history != nullptr) {
    Word* history = arena_.copy(std::span(request.history, program_.history_words)).data();
    const Event did = {Form::Did, execution[frames::kStepAlternative], execution.locals()};
    for (const Preference& preference : program_.preferences) {
      if (!preference.is_trajectory()) continue;
      for (Combinations all(schema, world_.roster(), preference.parameters); all.next(spare_locals_);) {
        Word& word = history[history_position(schema, preference, spare_locals_)];
        Progression progression = Progression::from(word);
        follow(progression, preference, did, paper, spare_locals_);
        word = progression.word();
      }
    }
    request.history = history;
  }

  const auto start = [&](const Snapshot& after_step) { search.start(after_step, request, true); };
  if (!memory.with_snapshot(agent_.state->view(), arena_, start)) run_out();
}

}  // namespace dandori::detail
