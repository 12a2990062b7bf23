#include "behavior/turn.hpp"

#include "behavior/seeds.hpp"
#include "behavior/skill_conditions.hpp"

namespace dandori::detail {

void Turn::run_out() { escape_.fail(Code::OutOfMemory, {describe(Code::OutOfMemory)}); }

Word Turn::evaluate(const Term& term, Word* locals) { return evaluator(*this).value(term, locals); }

Word Turn::read(const Variable& variable, std::uint64_t cell) {
  const bool is_near = !variable.info.shared && variable.storage == Storage::Inline;
  return is_near ? variable.read(agent.state->store.words(), cell) : read_far(variable, cell);
}

Word Turn::read_far(const Variable& variable, std::uint64_t cell) const {
  if (!variable.info.shared) return agent.state->store.read(variable, cell);
  const WriteSet::Cell* written = shared_cells_.find(variable, cell);
  return written != nullptr ? written->value : world.store.read(variable, cell);
}

void Turn::visit_running(const Variable& timers, CellVisitor visitor) {
  visit_running_over(shared_cells_, timers, visitor, [&](CellVisitor rest) { Memory::visit_running(timers, rest); });
}

void Turn::write(const Variable& variable, std::uint64_t cell, Word value) {
  if (variable.info.shared) return defer_write(variable, cell, Arith::Equal, value, value);
  Store& store = agent.state->store;
  const Word before = store.read(variable, cell);
  if (before == value) return;
  if (!store.write(*domain.schema, variable, cell, value)) run_out();
  agent.has_running_timers |= variable.type == kTimerType;
  note_change(variable, cell, before);
}

void Turn::update(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result) {
  if (!variable.info.shared) return write(variable, cell, result);
  defer_write(variable, cell, operation, amount, result);
}

// Also one that changes nothing for this agent, since another may write there first.
void Turn::defer_write(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result) {
  const SharedWrite write = {agent.handle, crowd.writes.size(), world.index_of(variable),
                             operation,    module::Op::None,    {amount},
                             cell,         world.removals};
  if (!crowd.writes.push(crowd.allocator, write)) run_out();
  agent.has_deferred_writes = true;
  const Word before = read_far(variable, cell);
  write_in_view(variable, cell, result);
  if (before != result) note_change(variable, cell, before);
}

void Turn::count_down(const Variable& variable, std::uint64_t cell) {
  const DependencyMask earlier = written_;
  WriteSet* const overwritten = std::exchange(overwritten_, nullptr);
  defer_write(variable, cell, Arith::SubtractInt, 1, read_far(variable, cell) - 1);
  overwritten_ = overwritten;
  agent.notice_drift(std::exchange(written_, earlier));
}

void Turn::edit_list(const Variable& list, module::Op edit, const Words& item) {
  if (!list.info.shared) return apply_list_edit(*this, list, edit, item);
  const SharedWrite write = {agent.handle,  crowd.writes.size(), world.index_of(list), Arith::Equal, edit, item, 0,
                             world.removals};
  if (!crowd.writes.push(crowd.allocator, write)) run_out();
  agent.has_deferred_writes = true;
  edit_in_view(write, true);
}

void Turn::edit_in_view(const SharedWrite& edit, bool is_news) {
  struct View {
    Word read(const Variable& variable, std::uint64_t cell) const { return turn.read_far(variable, cell); }
    void write(const Variable& variable, std::uint64_t cell, Word value) const {
      const Word before = read(variable, cell);
      turn.write_in_view(variable, cell, value);
      if (is_news && before != value) turn.note_change(variable, cell, before);
    }
    Turn& turn;
    bool is_news;
  } view = {*this, is_news};
  edit.apply_edit(view, program.variables[edit.variable], world);
}

void Turn::send(std::uint32_t event, const Word* payload, const Address& to) {
  Message message = {.sender = agent.handle,
                     .to = to.object              ? Message::To::Object
                           : to.circle != nullptr ? Message::To::Circle
                                                  : Message::To::All,
                     .object = to.object.value_or(0),
                     .event = event,
                     .removals = world.removals};
  if (to.circle != nullptr) std::copy_n(to.circle, message.circle.size(), message.circle.begin());
  if (!crowd.outbox.add(crowd.allocator, message, {payload, domain.schema->payloads[event].size()})) run_out();
  crowd.must_settle = true;
}

// Those of a `cleanup` that ran outside its turn.
void Turn::recall_deferred_writes() {
  for (const SharedWrite& write : crowd.writes) {
    if (write.agent != agent.handle) continue;
    if (write.edits_list()) {
      edit_in_view(write, false);
      continue;
    }
    const Variable& variable = program.variables[write.variable];
    if (variable.is_list() && write.cell >= read_far(variable.list_size(), 0)) continue;
    if (const std::optional<Word> result = write.applied_to(read_far(variable, write.cell), world))
      write_in_view(variable, write.cell, *result);
  }
}

void Turn::note_change(const Variable& variable, std::uint64_t cell, Word before) {
  const DependencyMask dependency = dependency_bit(static_cast<std::size_t>(&variable - program.variables.data()));
  written_ |= dependency;
  forget_answers();
  if ((dependency & agent.behaviors->skill_reads) == 0) return;
  if (overwritten_ == nullptr) overwritten_ = arena.make(WriteSet(arena));
  if (overwritten_->find(variable, cell) == nullptr) overwritten_->write(variable, cell, before);
}

std::span<const Word> Turn::ask(std::uint32_t question, const Word* arguments) {
  const Extern& asked = program.externs[question];
  const Snapshot snapshot = agent.state->view();
  std::span<const Word> answer(&last_answer_, 1);
  std::uint64_t work = 0;
  const bool is_worth_keeping =
      asked.question == Question::Ground && crowd.surroundings.depth == 0 && work_of(asked) > kWorkOfPlace;
  if (has_one_word(asked) && !is_worth_keeping) {
    Asker asker = {snapshot, *this, crowd.surroundings, arena};
    last_answer_ = answer_word(asker, asked, arguments);
    work = asker.work;
  } else {
    const Word seed = query_seed(agent, goal);
    if (answers_ == nullptr || answers_->seed() != seed) {
      answers_ = arena.make(ExternAnswers(arena, crowd.surroundings));
      answers_->set_seed(seed);
    }
    ExternAnswers& answers = *answers_;
    answer = answers.ask(snapshot, question, arguments, this);
    work = answers.take_work();
  }
  if (work != 0) count_work(work, {WorkKind::Query, asked.name});
  return answer;
}

void Turn::spend(std::uint64_t work, const Origin& where) { count_work(work, {.origin = where}); }

void Turn::count_work(std::uint64_t work, const Zone& detail) {
  work += std::exchange(crowd.surroundings.excess_work, 0);
  if (is_counted()) {
    crowd.stats.work += work;
    if (crowd.profile != nullptr) crowd.profile->count(agent, work, detail);
  }
  if (crowd.must_be_abandoned()) escape_.fail(Code::TooLarge, {"the time is up"});
}

Note Turn::find_alike(Note::Is is, std::uint32_t key, const Word* arguments) const {
  const std::span<const TypeId> types = argument_types(domain, is, key);
  for (const Note note : agent.notes) {
    if (note.is() == is && note.key() == key && are_alike(types, note.arguments().data(), arguments)) return note;
  }
  return Note();
}

void Turn::run(Statements statements, Word* locals, std::uint32_t writer) {
  if (statements.empty()) return;
  if (!agent.refresh()) run_out();
  evaluator(*this).run(statements, locals);
  announce_writes(writer);
}

void Turn::announce_writes(std::uint32_t writer) {
  if (written_ == 0) return;
  if ((written_ & agent.behaviors->self_dependency) != 0) crowd.note_new_self(agent.handle);
  agent.notice(std::exchange(written_, 0), writer);
  if (overwritten_ != nullptr) note_spending(*this, writer, std::exchange(overwritten_, nullptr)->all());
}

Note Turn::add_note(Note::Is is, std::uint32_t key, Time until, std::span<const Word> arguments) {
  const Note note = agent.notes.add(domain.allocator, is, key, until, arguments);
  if (!note) run_out();
  return note;
}

std::span<const Value> Turn::values_of(std::span<const TypeId> types, const Word* words) {
  const auto values = arena.array<Value>(types.size());
  auto next = values.begin();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!begins_value(types[i])) continue;
    if (!world.is_removed(types[i], words[i], agent.removals))
      *next = to_whole_value(*domain.schema, world.roster(), whole_type(types[i]), words + i);
    ++next;
  }
  return {values.begin(), next};
}

std::span<const Step> Turn::steps_of(std::span<const Word> log, std::uint32_t from) {
  List<Step> steps(arena);
  for (std::uint32_t record = from; record < log.size(); record = record_after(program, log, record)) {
    const Alternative& alternative = program.alternatives[log[record]];
    if (alternative.method == nullptr)
      steps.push({&program.task_infos[alternative.task], values_of(alternative.bindings, log.data() + record + 1)});
  }
  return steps.span();
}

void Turn::report(AgentEvent event) {
  event.agent = agent.handle;
  event.agent_user = agent.state->user;
  crowd.tell(event);
  crowd.reported = nullptr;
  forget_answers();
}

void Turn::report(EventKind kind, std::string_view name, std::span<const Value> arguments, Outcome outcome) {
  report({.kind = kind, .name = name, .arguments = arguments, .outcome = outcome});
}

}  // namespace dandori::detail
