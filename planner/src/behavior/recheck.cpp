// A running plan on paper: whether it still works, what it has been promised, and what has really happened.
#include "behavior/turn.hpp"

namespace dandori::detail {

Turn::Verdict Turn::recheck(const PlanExecution& execution, const PlanCursor& plan, Word step_state,
                            bool trusts_promises) {
  ScratchState memory(*this, arena_);
  Evaluator paper = evaluator(memory);
  Replay replay(paper, arena_, execution.step_state() == PlanExecution::kPlanning ? nullptr : execution.history());
  if (trusts_promises && step_state != PlanExecution::kActing) assume_promises(execution, memory, kNoIndex);
  List<OpenMethod> open(arena_);
  open.append(plan.open);
  Verdict verdict;
  std::int64_t running_cost = 0;
  for (std::uint32_t record = plan.cursor; record < plan.log.size();
       record = record_after(program_, plan.log, record)) {
    const Word index = plan.log[record];
    const Alternative& alternative = program_.alternatives[index];
    if (alternative.method == nullptr &&
        (step_state == PlanExecution::kActing || step_state == PlanExecution::kFinishing)) {
      if (std::exchange(step_state, PlanExecution::kBetween) == PlanExecution::kActing) {
        running_cost = finish_on_paper(execution, memory, paper);
        assume_promises(execution, memory, trusts_promises ? kNoIndex : execution[frames::kCursor]);
      }
    } else {
      if (replay.start(index, plan.log.data() + record + 1) != nullptr) return verdict;
      if (!bind_subtasks(paper, plan.log, record, replay.locals())) return verdict;
      if (replay.broken_require() != nullptr) return verdict;
      if (alternative.method == nullptr) replay.apply(index);
      verdict.can_go_on |= alternative.method == nullptr;
    }
    open.push({record, static_cast<Word>(alternative.subtasks.size())});
    while (!open.empty() && open.back().unfinished == 0) {
      const Word* done = &plan.log[open.pop().record];
      replay.finish(*done, done + 1);
      if (!open.empty()) --open.back().unfinished;
    }
  }
  replay.end();
  verdict.can_go_on = true;
  verdict.works = replay.broken_require() == nullptr;
  if (!verdict.works) return verdict;
  verdict.score = replay.score();
  verdict.score.cost = add_points(verdict.score.cost, running_cost);
  return verdict;
}

// What is left of the step that runs, but for its `expect`. Returns its cost.
std::int64_t Turn::finish_on_paper(const PlanExecution& execution, ScratchState& memory, Evaluator& paper) {
  const Alternative& alternative = execution.alternative();
  const std::int64_t cost = to_points(paper.amount(alternative.cost, execution.locals(), Fault::NegativeCost));
  if (const Time end = load_pair(&execution[frames::kStepDeadline]); end > crowd_.now) {
    // A deadline is a little early, and a timer that the planner saw run out must do so here too.
    const auto seconds = static_cast<float>(static_cast<double>(end - crowd_.now) * 1e-9 + 1e-3);
    for (const std::uint32_t index : program_.timers) {
      const Variable& timer = program_.variables[index];
      for (std::uint64_t cell = 0; cell < timer.cells; ++cell) {
        if (const Word left = memory.read(timer, cell); left != 0) memory.write(timer, cell, run_down(left, seconds));
      }
    }
  }
  paper.run(alternative.effect, execution.locals());
  return cost;
}

// False unless a method's subtasks still get the arguments that were planned. A float takes its new value instead,
// since one that depends on a timer is never the same twice.
bool Turn::bind_subtasks(Evaluator& evaluator, std::span<Word> log, std::uint32_t record, Word* locals) {
  const auto subtasks = program_.alternatives[log[record]].subtasks;
  std::uint32_t child = record_after(program_, log, record);
  for (const Subtask& subtask : subtasks) {
    for (std::size_t i = 0; i < subtask.arguments.size(); ++i) {
      const Word now = evaluator.value(subtask.arguments[i], locals);
      if (now == log[child + 1 + i]) continue;
      if (program_.tasks[subtask.task].parameters[i] != kFloatType) return false;
      log[child + 1 + i] = now;
    }
    if (&subtask != &subtasks.back()) child = task_after(program_, log, child);
  }
  return true;
}

// As the step starts, since the game may do its part at any time from then on.
void Turn::promise(const PlanExecution& execution) {
  ScratchState before(*this, arena_);
  assume_promises(execution, before, kNoIndex);
  evaluator(before).run(execution.alternative().effect, execution.locals());
  ScratchState expected(before, arena_);
  evaluator(expected).run(execution.alternative().expect, execution.locals());
  for (const WriteSet::Cell& cell : expected.writes()) {
    const Word present = read(*cell.variable, cell.cell);
    if (cell.value == before.read(*cell.variable, cell.cell)) continue;
    Word* body = add_note(Note::Is::Promise, execution.key(), kForever, Note::kPromiseWords).body();
    body[Note::kVariable] = static_cast<Word>(cell.variable - program_.variables.data());
    store_pair(body + Note::kCell, cell.cell);
    body[Note::kBefore] = present;
    body[Note::kAfter] = cell.value;
    body[Note::kPromiser] = execution[frames::kCursor];
  }
}

// Any new value counts as the game's answer.
bool Turn::is_owed(Note promise) {
  const Word* body = promise.body();
  return read(program_.variables[body[Note::kVariable]], load_pair(body + Note::kCell)) == body[Note::kBefore];
}

void Turn::assume_promises(const PlanExecution& execution, ScratchState& memory, std::uint32_t only_of) {
  for (const Note note : agent_.notes) {
    if (note.is() != Note::Is::Promise || note.key() != execution.key() || !is_owed(note)) continue;
    const Word* body = note.body();
    if (only_of == kNoIndex || only_of == body[Note::kPromiser])
      memory.write(program_.variables[body[Note::kVariable]], load_pair(body + Note::kCell), body[Note::kAfter]);
  }
}

// Adds to the History. A preference that has seen a quiet point twice learns nothing from another, so it is left out
// unless the event concerns it or what it reads has `moved`. A Wildcard is the first point, which concerns all.
void Turn::observe(const PlanExecution& execution, const Event& event, DependencyMask moved) {
  const bool is_task = event.form == Form::Starts || event.form == Form::Did;
  const Behaviors& behaviors = *agent_.behaviors;
  const std::uint64_t named = is_task                        ? behaviors.observers[event.alternative]
                              : event.form == Form::Wildcard ? behaviors.quiet_observers
                                                             : 0;
  if (named != 0 || (moved & behaviors.history_reads) != 0) add_to_history(execution, event, named, moved);
}

void Turn::add_to_history(const PlanExecution& execution, const Event& event, std::uint64_t named,
                          DependencyMask moved) {
  const Behaviors& behaviors = *agent_.behaviors;
  Evaluator live = evaluator(*this);
  Word* locals = spare_locals_;
  for (std::uint32_t index = 0; index < program_.preferences.size(); ++index) {
    const Preference& preference = program_.preferences[index];
    const bool concerns = (named >> index % 64 & 1) != 0 || (moved & behaviors.preference_reads[index]) != 0 ||
                          (event.form == Form::Did && preference.automaton.counted);
    if (!concerns || !preference.is_trajectory()) continue;
    for (Combinations all(*domain_.schema, world_.roster(), preference.parameters); all.next(locals);) {
      Word& word = execution.history()[history_position(*domain_.schema, preference, locals)];
      Progression progression = Progression::from(word);
      follow(progression, preference, event, live, locals);
      if (progression.word() != word && progression.phase != kKept) follow(progression, preference, {}, live, locals);
      word = progression.word();
      if (preference.hard && progression.phase == kBroken && live.holds(preference.when, locals))
        execution.raise(PlanExecution::kBrokeRequire);
    }
  }
}

// True if depth-first search would try `one` first, at the first choice where the two differ.
bool Turn::comes_first(std::span<const Word> one, std::span<const Word> other, Word seed) {
  const auto [here, there] = std::ranges::mismatch(one, other);
  if (here == one.end() || there == other.end()) return false;
  const auto at = static_cast<std::uint32_t>(here - one.begin());
  std::uint32_t record = 0;
  while (record_after(program_, one, record) <= at) record = record_after(program_, one, record);
  const Alternative& alternative = program_.alternatives[one[record]];
  if (at == record) {
    if (!program_.tasks[alternative.task].shuffled) return *here < *there;
    return shuffle_rank(domain_.code.alternatives[*here], seed) < shuffle_rank(domain_.code.alternatives[*there], seed);
  }
  const std::size_t slot = at - record - 1;
  if (slot < program_.tasks[alternative.task].parameters.size()) return false;
  if (alternative.order_by != nullptr) {
    const auto key_of = [&](std::span<const Word> log) {
      std::copy_n(log.begin() + record + 1, alternative.bindings.size(), spare_locals_);
      std::fill_n(spare_locals_ + alternative.bindings.size(), alternative.let_count, 0);
      evaluator(*this).failed_clause(alternative, spare_locals_);
      return number(*alternative.order_by, spare_locals_);
    };
    const double ours = key_of(one);
    if (const double theirs = key_of(other); ours != theirs) return ours < theirs;
  }
  const Type& type = domain_.schema->types[alternative.bindings[slot]];
  return domain_.schema->order_of(type, *here) < domain_.schema->order_of(type, *there);
}

}  // namespace dandori::detail
