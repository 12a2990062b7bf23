// Repairing what comes after a running step that could not start again, and so cannot be part of the search.
#include "behavior/turn.hpp"

namespace dandori::detail {

// Its `pre` may have turned false since it started, or a `require` may forbid a second start.
bool Turn::must_search_past_step(const PlanExecution& execution, std::uint32_t level) {
  if (execution.step_state() != PlanExecution::kActing || level == 0 || level != execution[frames::kDepth])
    return false;
  const PlanCursor plan = execution.plan();
  if (record_after(program_, plan.log, plan.cursor) == plan.log.size()) return false;
  Draft memory(*this, arena_);
  if (const std::uint32_t timer = execution.alternative().cooldown_timer; timer != kNoIndex)
    memory.write(program_.variables[timer], 0, 0);
  Evaluator paper = evaluator(memory);
  Replay replay(paper, arena_, execution.history());
  return replay.start(execution[frames::kStepAlternative], execution.locals()) != nullptr ||
         replay.broken_require() != nullptr;
}

// From the state and the History that the step will leave.
void Turn::start_search_past_step(const PlanExecution& execution, Search& search, Request& request) {
  Draft memory(*this, arena_);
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

  // Nothing may escape while the two Stores hold tables.
  void* own_memory = arena_.allocate(Store::bytes_for(program_.layout));
  void* shared_memory = arena_.allocate(Store::bytes_for(schema.layout));
  Store own(program_.layout, own_memory, &agent_.state->store);
  Store shared(schema.layout, shared_memory, &world_.store);
  bool is_whole = true;
  for (const Cells::Cell& cell : memory.cells.all())
    is_whole &= (cell.variable->info.shared ? shared : own).write(schema, *cell.variable, cell.cell, cell.value);
  if (is_whole) {
    search.start(
        {&domain_, own.words(), shared.words(), own.tables(), shared.tables(), world_.roster(), agent_.state->user},
        request, true);
  }
  own.release(program_.layout, domain_.allocator);
  shared.release(schema.layout, domain_.allocator);
  if (!is_whole) run_out();
}

}  // namespace dandori::detail
