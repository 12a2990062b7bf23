#include "behavior/turn.hpp"

#include "state/extern_answers.hpp"

namespace dandori::detail {

void Turn::take(bool is_served, bool was_polled) {
  prepare();
  is_served_ = is_served;
  was_polled_ = was_polled;
  if (!agent_.notes.empty())
    agent_.must_choose |= agent_.notes.erase_if([&](Note note) { return note.until() <= crowd_.now; });
  // What has ended counts before anything that has changed since.
  if (std::exchange(agent_.has_finished_action, false)) {
    pass_ = Pass::Settle;
    run_goals(false);
  }
  if (agent_.removals != world_.removals) forget_removed();
  stale_ = std::exchange(agent_.stale, 0);
  if (!agent_.is_stopped) {
    pass_ = Pass::Full;
    run_goals(std::exchange(agent_.must_choose, false) || (stale_ & agent_.behaviors->score_reads) != 0);
  }
  if ((agent_.stale & guarded_) != 0) {
    pass_ = Pass::Sweep;
    run_goals(false);
  }
  // Others wait behind it.
  if (crowd_.pending_search.agent == &agent_ && !has_searched_) crowd_.drop_pending_search();
  set_wake_conditions(agent_, wakes_again_ || agent_.requests != 0);
}

void Turn::halt(bool cleans_up) {
  cleans_up_ = cleans_up;
  for_each_slot(agent_, [&](const GoalSlot& slot) { abort_goal(slot); });
  agent_.must_choose = true;
  set_wake_conditions(agent_, true);
}

void Turn::run_out() { escape_.fail(Code::OutOfMemory, {describe(Code::OutOfMemory)}); }

Word Turn::evaluate(const Term& term, Word* locals) { return evaluator(*this).value(term, locals); }

Word Turn::read(const Variable& variable, std::uint64_t cell) {
  const bool is_near = !variable.info.shared && variable.storage == Storage::Inline;
  return is_near ? variable.read(agent_.state->store.words(), cell) : read_far(variable, cell);
}

Word Turn::read_far(const Variable& variable, std::uint64_t cell) const {
  if (!variable.info.shared) return agent_.state->store.read(variable, cell);
  const WriteSet::Cell* written = shared_cells_.find(variable, cell);
  return written != nullptr ? written->value : world_.store.read(variable, cell);
}

void Turn::write(const Variable& variable, std::uint64_t cell, Word value) {
  if (variable.info.shared) {
    shared_cells_.write(variable, cell, value);
    return defer_write(variable, cell, Arith::Equal, value);
  }
  Store& store = agent_.state->store;
  if (store.read(variable, cell) == value) return;
  if (!store.write(*domain_.schema, variable, cell, value)) run_out();
  written_ |= dependency_bit(static_cast<std::size_t>(&variable - program_.variables.data()));
  agent_.has_running_timers |= variable.type == kTimerType;
}

void Turn::update(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result) {
  if (!variable.info.shared) return write(variable, cell, result);
  shared_cells_.write(variable, cell, result);
  defer_write(variable, cell, operation, amount);
}

void Turn::defer_write(const Variable& variable, std::uint64_t cell, Arith operation, Word value) {
  const SharedWrite write = {agent_.handle, crowd_.writes.size(), writer_, world_.index_of(variable), cell, operation,
                             value,         world_.removals};
  if (!crowd_.writes.push(crowd_.allocator, write)) run_out();
}

Word Turn::ask(std::uint32_t extern_index, const Word* arguments) {
  return ask_host(domain_, world_.roster(), agent_.state->user, extern_index, arguments);
}

void Turn::run(Statements statements, Word* locals, std::uint32_t writer) {
  if (statements.empty()) return;
  if (!agent_.refresh()) run_out();
  writer_ = writer;
  evaluator(*this).run(statements, locals);
  shared_cells_.clear();
  announce_writes(writer);
}

void Turn::announce_writes(std::uint32_t writer) {
  if (written_ != 0) agent_.notice(std::exchange(written_, 0), writer);
}

Note Turn::add_note(Note::Is is, std::uint32_t key, Time until, std::size_t words) {
  const Note note = agent_.notes.add(domain_.allocator, is, key, until, words);
  if (!note) run_out();
  return note;
}

void Turn::add_note(Note::Is is, std::uint32_t key, Time until, std::span<const Word> arguments) {
  std::ranges::copy(arguments, add_note(is, key, until, arguments.size()).body());
}

std::span<const Value> Turn::values_of(std::span<const TypeId> types, const Word* words) {
  const auto values = arena_.array<Value>(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!world_.is_removed(types[i], words[i], agent_.removals))
      values[i] = to_value(*domain_.schema, world_.roster(), types[i], words[i]);
  }
  return values;
}

std::span<const Step> Turn::steps_of(std::span<const Word> log, std::uint32_t from) {
  List<Step> steps(arena_);
  for (std::uint32_t record = from; record < log.size(); record = record_after(program_, log, record)) {
    const Alternative& alternative = program_.alternatives[log[record]];
    if (alternative.method == nullptr)
      steps.push({&program_.task_infos[alternative.task], values_of(alternative.bindings, log.data() + record + 1)});
  }
  return steps.span();
}

void Turn::report(AgentEvent event) {
  event.agent = agent_.handle;
  event.agent_user = agent_.state->user;
  call_host(crowd_.options.on_event, crowd_.options.user, event);
  crowd_.reported = nullptr;
}

void Turn::report(EventKind kind, std::string_view name, std::span<const Value> arguments, Outcome outcome) {
  report({.kind = kind, .name = name, .arguments = arguments, .outcome = outcome});
}

}  // namespace dandori::detail
