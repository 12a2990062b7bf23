// Reading one agent. Each thing carries over if its names and its shape are still there.
#include "program/task_finder.hpp"
#include "save/loader.hpp"
#include "save/node_state.hpp"
#include "save/note_state.hpp"
#include "save/pace_state.hpp"
#include "save/plan_state.hpp"

namespace dandori::detail {
namespace {

using module::Op;

class AgentReader {
 public:
  AgentReader(Reader& in, Loading& loading, AgentState& agent)
      : in_(in),
        loading_(loading),
        arena_(loading.arena),
        agent_(agent),
        schema_(*agent.domain().schema),
        program_(agent.domain().program),
        behaviors_(program_.behaviors),
        actions_(arena_),
        steps_(arena_),
        kept_steps_(arena_),
        dropped_goals_(arena_) {}

  void run() {
    agent_.state->user = in_.number();
    agent_.random = in_.number();
    agent_.serial = in_.raw();
    agent_.removals = std::min(in_.number(), agent_.state->world->removals);
    agent_.forced_at = in_.number();
    const Time wake_at = in_.number();
    agent_.stale = in_.number();
    agent_.is_stopped = in_.flag();
    agent_.must_choose = in_.flag();
    agent_.has_finished_action = in_.flag();
    variables(agent_.state->store);
    in_.exact_timers(agent_.exact_timers, agent_.state->store,
                     [&](std::string_view name) { return own_variable_named(name); });
    each_in_block(&AgentReader::action);
    each_in_block(&AgentReader::step);
    if (in_.version() != 1) each_in_block(&AgentReader::method);
    each_in_block(&AgentReader::goal);
    each_in_block(&AgentReader::note);
    if (in_.version() != 1) possible_candidates();
    list_dropped();
    const DependencyMask stale = agent_.stale;
    set_wake_conditions(agent_, false);
    agent_.stale = stale;
    agent_.wake_at = agent_.turn_at = agent_.watch_at = wake_at;
    if (in_.version() != 1) read_pace(in_, agent_);
    if (agent_.has_finished_action) agent_.wake();
    if (loading_.is_same || loading_.is_extension) return;
    agent_.must_choose = true;
    agent_.notice(kAllDependencies);
    agent_.alert();
  }

 private:
  void each_in_block(void (AgentReader::*read_one)()) {
    const std::byte* outer = in_.open();
    while (in_.has_more()) (this->*read_one)();
    in_.close(outer);
  }

  void variables(Store& store) {
    const auto find = [&](std::string_view name) { return own_variable_named(name); };
    in_.variables(store, find, [&](Loss::What what, std::string_view name) { loading_.lose(what, name); });
  }

  const Variable* variable_named(std::string_view name) const {
    const std::uint32_t* index = program_.variable_ids.find(name);
    return index == nullptr ? nullptr : &program_.variables[*index];
  }

  const Variable* own_variable_named(std::string_view name) const {
    const Variable* variable = variable_named(name);
    return variable != nullptr && !variable->info.shared ? variable : nullptr;
  }

  // With other modules, every candidate is new.
  void possible_candidates() {
    const std::byte* outer = in_.open();
    for (const Goal& goal : loading_.is_same ? behaviors_.goals : std::span<Goal>())
      agent_.frames()[goal.possible_word] = in_.raw();
    in_.close(outer);
  }

  // `none` stands for what is no longer declared, and then they are not `whole`.
  std::span<const Value> values(bool& are_whole) {
    const auto all = arena_.array<Value>(in_.number_to(limits::kParameters));
    are_whole = true;
    for (Value& value : all) {
      const std::optional<Value> saved = in_.value();
      are_whole &= saved.has_value();
      value = saved.value_or(Value());
    }
    return all;
  }

  Note add_plan_note(Note::Is is, const PlanExecution& execution) {
    const Note note = agent_.notes.add(schema_.allocator, is, execution.key(), kForever, {});
    if (!note) in_.run_out();
    return note;
  }

  void action() {
    SavedAction& saved = actions_.push({in_.text()});
    saved.serial = in_.raw();
    saved.outcome = in_.one_of(save_format::kOutcomes);
    saved.memory = in_.number();
    saved.arguments = values(saved.is_whole);
  }

  void step() {
    SavedStep& saved = steps_.push({in_.raw()});
    saved.is_acting = in_.flag();
    const std::uint32_t alternative = primitive_named(program_, in_.text());
    const Routine routine = alternative == kNoIndex ? Routine() : behaviors_.steps[alternative];
    saved.locals = arena_.array<Word>(routine.local_count).data();
    if (in_.words(routine.kept, saved.locals)) saved.alternative = alternative;
  }

  void method() {
    SavedStep& saved = steps_.push({.key = in_.raw(), .is_acting = true});
    saved.depth = in_.number_to(kNoIndex - 1);
    const std::uint32_t index = alternative();
    const bool is_kept = index != kNoIndex && program_.alternatives[index].is_scoped;
    const Routine routine = is_kept ? behaviors_.steps[index] : Routine();
    saved.locals = arena_.array<Word>(routine.local_count).data();
    if (in_.words(routine.kept, saved.locals) && is_kept) saved.alternative = index;
  }

  // A task, a method and its namesakes. kNoIndex if there is none.
  std::uint32_t alternative() {
    const std::uint32_t* task = program_.task_ids.find(in_.text());
    const std::string_view name = in_.text();
    Word namesakes = in_.raw();
    if (task == nullptr) return kNoIndex;
    const AlternativeRange alternatives = program_.tasks[*task].alternatives;
    std::uint32_t index = alternatives.first;
    while (alternatives.holds(index) && (method_name(program_, index) != name || namesakes-- != 0)) ++index;
    return alternatives.holds(index) ? index : kNoIndex;
  }

  const SavedStep* saved_step(std::uint32_t key, std::uint32_t depth) const {
    const SavedStep* found =
        std::ranges::find_if(steps_, [&](const SavedStep& saved) { return saved.key == key && saved.depth == depth; });
    return found == steps_.end() ? nullptr : found;
  }

  // The innermost first.
  void list_dropped() {
    List<Word> serials(arena_);
    for_each_running(agent_, [&](const NodeInstance& instance) {
      if (instance.node->op == Op::ExternAction) serials.push(instance.frame[frames::kSerial]);
    });
    for (const SavedAction& saved : actions_) {
      if (saved.outcome == Outcome::Running && std::ranges::find(serials, saved.serial) == serials.end())
        loading_.dropped.push({.crowd = loading_.crowd, .agent = agent_.handle, .action = &saved});
    }
    for (const SavedStep& saved : steps_) {
      if (saved.is_acting && std::ranges::find(kept_steps_, &saved) == kept_steps_.end())
        loading_.dropped.push({.crowd = loading_.crowd, .agent = agent_.handle, .key = saved.key, .step = &saved});
    }
    loading_.dropped.append(dropped_goals_.span());
  }

  // Reads a tree, and leaves nothing of it if it does not fit.
  bool whole_tree(const NodeInstance& instance) {
    const std::uint32_t kept = kept_steps_.size();
    if (node(instance)) return true;
    kept_steps_.truncate(kept);
    const std::uint32_t first = agent_.offset_of(instance.frame);
    agent_.notes.erase_if(
        [&](Note note) { return note.belongs_to_node() && note.key() - first < instance.node->words; });
    std::fill_n(instance.frame, instance.node->words, 0);
    in_.require(!loading_.is_same);
    return false;
  }

  void goal() {
    const std::string_view name = in_.text();
    const std::uint32_t key = in_.raw();
    const std::byte* outer = in_.open();
    const std::uint32_t index = goal_named(program_, name);
    Loading::Dropped dropped = {loading_.crowd, agent_.handle, key};
    if (index == kNoIndex || !goal(behaviors_.goals[index], dropped)) {
      loading_.lose(Loss::What::Goal, name);
      dropped_goals_.push(dropped);
    }
    in_.close(outer);
  }

  bool goal(const Goal& goal, Loading::Dropped& dropped) {
    const bool has_same_shape = in_.number() == goal.routine.body->shape;
    const GoalSlot::State state = in_.flag() ? GoalSlot::kPlanning : GoalSlot::kRunning;
    const Word marks = in_.marks();
    Word* locals = arena_.array<Word>(goal.routine.local_count).data();
    if (!in_.words(goal.routine.kept, locals)) return false;
    if (state == GoalSlot::kRunning && !goal.cleanup.empty()) {
      dropped.goal = &goal;
      dropped.goal_locals = locals;
    }
    if (!has_same_shape || (state == GoalSlot::kPlanning && !goal.routine.body->looks_ahead())) return false;
    const GoalSlot::State first = GoalSlot(agent_, goal, 0).state();
    const std::uint32_t number = first == GoalSlot::kIdle ? 0 : 1;
    if (number >= goal.slot_count) return false;
    const GoalSlot slot(agent_, goal, number);
    in_.require(first != state && slot.state() == GoalSlot::kIdle);
    std::copy_n(locals, goal.routine.kept.size(), slot.locals());
    bool are_whole = true;
    const auto arguments = values(are_whole);
    if (arguments.size() != slot.values().size()) return false;
    std::ranges::uninitialized_copy(arguments, slot.values());
    if (!whole_tree(slot.body())) return false;
    slot.set_state(state);
    slot.raise(slot.goal->is_event() ? marks : marks & ~Marks::kHasCue);
    return true;
  }

  bool node(const NodeInstance& instance) {
    const Behavior& node = *instance.node;
    if (!read_node_state(in_, loading_, agent_, instance)) return false;
    if (!instance.runs()) return true;
    if (node.is_plan()) return execution(PlanExecution(agent_, instance));
    if (node.op == Op::ExternAction) return running_action(instance);
    NodeInstance child;
    for (Children all(agent_, instance); all.next_place(child);) {
      if (!this->node(child)) return false;
    }
    return true;
  }

  bool running_action(const NodeInstance& instance) {
    const SavedAction* saved = std::ranges::find(actions_, in_.raw(), &SavedAction::serial);
    const Action& action = behaviors_.actions[instance.node->index];
    in_.require(saved != actions_.end() && saved->arguments.size() == action.value_count);
    if (!saved->is_whole || !are_arguments_of(action, saved->arguments)) return false;
    instance.frame[0] = action_state(saved->outcome);
    agent_.has_finished_action |= saved->outcome != Outcome::Running;
    instance.frame[frames::kSerial] = saved->serial;
    store_pair(instance.frame + frames::kHostMemory, saved->memory);
    std::uninitialized_copy(saved->arguments.begin(), saved->arguments.end(),
                            values_at(instance.frame + frames::kActionWords));
    return true;
  }

  // Not inlined, so that its locals are not on the stack once for each level of a tree.
  [[gnu::noinline]] bool execution(const PlanExecution& execution) {
    const std::uint32_t key = in_.raw();
    const PlanFacts facts = read_plan_state(in_, execution);
    if (!in_.words(execution.types(), execution.arguments()) ||
        !in_.words(execution.types(), execution.seen_arguments()))
      return false;
    history(execution.history());

    const bool had_step = execution.has_step();
    const std::byte* outer = in_.open();
    if (had_step && !running_step(execution, key)) execution.set_step_state(StepState::Between);
    in_.close(outer);

    outer = in_.open();
    if (execution.step_state() == StepState::Planning) {
      execution.level() = execution[frames::kFirstLevel] = 0;
      set(execution, {}, 0);
    } else if (facts.is_orphaned || had_step != execution.has_step() || !plan(execution, key)) {
      if (!facts.is_orphaned) loading_.lose(Loss::What::Plan, program_.task_infos[execution.task()].name);
      orphan(execution, facts.is_orphaned);
    }
    in_.close(outer);

    outer = in_.open();
    if (in_.has_more() && loading_.is_same) search(execution, facts);
    in_.close(outer);
    if (in_.version() != 1) contest(execution);
    return true;
  }

  // It has hashes of one Program's numbers.
  void contest(const PlanExecution& execution) {
    const std::byte* outer = in_.open();
    if (in_.has_more() && loading_.is_same) {
      const Note note = add_plan_note(Note::Is::Contest, execution);
      note.set_dependencies(behaviors_.planned_tasks[execution.task()].reads);
      store_pair(note.body() + Note::kChangedSince, in_.number());
      note.body()[Note::kBreaches] = in_.raw();
      note.body()[Note::kLoserCount] = in_.number_to(Note::kMostLosers);
      for (Word& lost : std::span(note.body() + Note::kLosers, note.body()[Note::kLoserCount])) lost = in_.raw();
    }
    in_.close(outer);
  }

  void history(Word* words) {
    const std::byte* all = in_.open();
    while (in_.has_more()) {
      const std::string_view name = in_.text();
      const std::uint64_t form = in_.number();
      const std::byte* outer = in_.open();
      const auto index =
          static_cast<std::size_t>(std::ranges::find(program_.preference_infos, name, &PreferenceInfo::name) -
                                   program_.preference_infos.begin());
      const Preference* preference = index < program_.preferences.size() ? &program_.preferences[index] : nullptr;
      if (preference == nullptr || !preference->is_trajectory() ||
          static_cast<std::uint8_t>(preference->form) != form) {
        loading_.lose(Loss::What::Preference, name);
        preference = nullptr;
      }
      while (preference != nullptr && in_.has_more()) {
        Word arguments[limits::kParameters];
        const bool fit = in_.words(preference->parameters, arguments);
        Progression progression = in_.progress();
        // The N of `within_steps` may have been lowered since, and then the next step breaks it.
        progression.steps_owing = std::min(progression.steps_owing, static_cast<std::uint32_t>(preference->steps));
        in_.require(can_come_to(*preference, progression));
        if (fit && are_members(preference->parameters, arguments))
          words[history_position(schema_, *preference, arguments)] = progression.word();
      }
      in_.close(outer);
    }
    in_.close(all);
  }

  bool are_members(std::span<const TypeId> types, const Word* words) const {
    for (const TypeId type : types) {
      if (!schema_.types[type].holds(*words++)) return false;
    }
    return true;
  }

  bool running_step(const PlanExecution& execution, std::uint32_t key) {
    const SavedStep* saved = saved_step(key, kNoIndex);
    in_.require(saved != nullptr);
    if (saved->alternative == kNoIndex) return false;
    // The frame has room only for the steps that the task can come to.
    if (!finder_) finder_.emplace(program_, arena_);
    const auto tasks = finder_->tasks_under(execution.task());
    if (std::ranges::find(tasks, program_.alternatives[saved->alternative].task) == tasks.end()) return false;
    execution[frames::kStepAlternative] = saved->alternative;
    std::copy_n(saved->locals, execution.routine().kept.size(), execution.locals());
    if (!execution.is_acting()) return true;
    const NodeInstance running = execution.step();
    if (in_.number() != (running.node == nullptr ? 0 : running.node->shape)) return false;
    if (running.node != nullptr && !whole_tree(running)) return false;
    kept_steps_.push(saved);
    return true;
  }

  void set(const PlanExecution& execution, Log log, std::uint32_t cursor) {
    if (!set_plan(execution, log, cursor, arena_)) in_.run_out();
  }

  // The step goes on, and the plan is made again.
  void orphan(const PlanExecution& execution, bool was_orphaned) {
    List<Word> log(arena_);
    if (execution.has_step()) {
      log.push(execution[frames::kStepAlternative]);
      log.append({execution.locals(), execution.alternative().bindings.size()});
    } else {
      execution.set_step_state(StepState::Between);
    }
    execution.lower(PlanExecution::kBlocked);
    set(execution, log.span(), 0);
    execution.level() = execution[frames::kFirstLevel] = 0;
    if (!was_orphaned || !execution.needs_plan()) execution.set_reason(Reason::Reload);
    execution.worsen(Standing::Broken);
  }

  // Also lists where each record starts, and then the end.
  bool records(List<Word>& log, List<std::uint32_t>& starts) {
    for (std::uint32_t left = in_.count(); left != 0; --left) {
      const std::uint32_t index = alternative();
      if (index == kNoIndex) return false;
      starts.push(log.size());
      log.push(index);
      const auto types = program_.alternatives[index].bindings;
      if (!in_.words(types, log.extend(types.size()))) return false;
    }
    starts.push(log.size());
    return true;
  }

  bool is_decomposition(Log log, std::uint32_t root) {
    List<std::uint32_t> to_do(arena_);
    to_do.push(root);
    for (std::uint32_t record = 0; record < log.size(); record = record_after(program_, log, record)) {
      const Alternative& alternative = program_.alternatives[log[record]];
      if (to_do.empty() || to_do.pop() != alternative.task) return false;
      for (std::size_t i = alternative.subtasks.size(); i-- > 0;) to_do.push(alternative.subtasks[i].task);
    }
    return to_do.empty();
  }

  // False, and none is kept, if one that has to have its locals has not.
  bool open_methods(const PlanExecution& execution, std::uint32_t key) {
    const PlanCursor plan = execution.plan();
    const auto open = arena_.copy(plan.open);
    // Those that a repair will not keep may have been given up already.
    const std::uint32_t sure =
        execution.needs_plan() ? std::max(execution.level(), execution[frames::kFirstLevel]) : kNoIndex;
    const auto saved_at = arena_.array<const SavedStep*>(open.size());
    for (std::uint32_t depth = 0; depth < open.size(); ++depth) {
      const Word index = plan.log[open[depth].record];
      const SavedStep* saved = saved_at[depth] = saved_step(key, depth);
      if (program_.alternatives[index].is_scoped && (saved != nullptr ? saved->alternative != index : depth < sure))
        return false;
    }
    for (std::uint32_t depth = 0; depth < open.size(); ++depth) {
      const SavedStep* saved = saved_at[depth];
      if (saved == nullptr) continue;
      kept_steps_.push(saved);
      if (saved->alternative != execution.plan().log[open[depth].record]) continue;
      const Note note = agent_.notes.add(schema_.allocator, Note::Is::Method, execution.key(), kForever,
                                         {saved->locals, behaviors_.steps[saved->alternative].kept.size()});
      if (!note) in_.run_out();
      note.body()[Note::kRecord] = open[depth].record;
      note.body()[Note::kAlternative] = saved->alternative;
    }
    return true;
  }

  bool plan(const PlanExecution& execution, std::uint32_t key) {
    const Word done = in_.raw();
    List<Word> log(arena_);
    List<std::uint32_t> starts(arena_);
    if (!records(log, starts) || !is_decomposition(log.span(), execution.task())) return false;
    in_.require(done < starts.size());
    const std::uint32_t cursor = starts[done];
    in_.require(!execution.has_step() || (cursor < log.size() && log[cursor] == execution[frames::kStepAlternative]));
    set(execution, log.span(), cursor);
    for (const std::uint32_t level : {frames::kLevel, frames::kFirstLevel})
      execution[level] = std::min(execution[level], execution[frames::kDepth]);
    if (!open_methods(execution, key)) return false;
    while (in_.has_more()) {
      const Variable* variable = variable_named(in_.text());
      const std::byte* outer = in_.open();
      Word body[Note::kPromiseWords] = {};
      std::uint64_t cell = 0;
      if (variable != nullptr && in_.cell(*variable, cell) && in_.word(variable->type, body[Note::kBefore]) &&
          in_.word(variable->type, body[Note::kAfter])) {
        body[Note::kVariable] = static_cast<Word>(variable - program_.variables.data());
        store_pair(body + Note::kCell, cell);
        body[Note::kPromiser] = starts[in_.number_to(starts.size() - 2)];
        in_.require(program_.alternatives[log[body[Note::kPromiser]]].method == nullptr);
        const Note note = add_plan_note(Note::Is::Promise, execution);
        if (in_.version() != 1) {
          body[Note::kFate] = in_.one_of(save_format::kFates);
          body[Note::kChanges] = in_.raw();
          note.set_until(in_.number());
        }
        std::ranges::copy(body, note.body());
      }
      in_.close(outer);
    }
    return true;
  }

  void search(const PlanExecution& execution, const PlanFacts& facts) {
    in_.require(loading_.searches.empty() || loading_.searches.back().crowd != loading_.crowd);
    Loading::Search& saved = loading_.searches.push({loading_.crowd, &agent_, execution.instance});
    saved.is_outdated = facts.is_search_outdated;
    saved.is_past_step = facts.is_search_past_step;
    saved.work = in_.number();
    saved.removals = in_.number();
    saved.world = WorldData::make(*agent_.domain().schema);
    if (saved.world == nullptr) in_.run_out();
    read_world(in_, loading_, *saved.world);
    saved.state = StateData::make(agent_.domain(), *saved.world, agent_.state->user);
    if (saved.state == nullptr) in_.run_out();
    variables(saved.state->store);
    if (in_.flag()) {
      const auto words = arena_.array<Word>(program_.history_words);
      history(words.data());
      saved.history = words;
    }
    List<Word> excluded(arena_);
    List<std::uint32_t> starts(arena_);
    in_.require(records(excluded, starts));
    saved.excluded = excluded.span();
    List<Loading::Answer> answers(arena_);
    while (in_.has_more()) answers.push(answer());
    saved.answers = answers.span();
  }

  Loading::Answer answer() {
    const Word question = in_.raw();
    in_.require(question < program_.externs.size() && program_.externs[question].part == 0);
    const Extern& asked = program_.externs[question];
    Word* arguments = arena_.uninitialized<Word>(asked.parameters.size());
    in_.require(asked.is_outside() && in_.words(asked.parameters, arguments));
    const std::uint32_t count = in_.count();
    in_.require(asked.is_list() ? count <= limits::kSourcePoints : count == 1);
    const auto words = arena_.array<Word>(std::size_t{count} * width_of(asked.type));
    for (std::size_t at = 0; at < words.size(); at += width_of(asked.type))
      in_.require(in_.whole(asked.type, &words[at]));
    return {question, arguments, words};
  }

  void note() { read_note(in_, loading_, agent_); }

  Reader& in_;
  Loading& loading_;
  Arena& arena_;
  AgentState& agent_;
  const Schema& schema_;
  const Program& program_;
  const Behaviors& behaviors_;
  List<SavedAction> actions_;
  List<SavedStep> steps_;
  List<const SavedStep*> kept_steps_;
  List<Loading::Dropped> dropped_goals_;
  std::optional<TaskFinder> finder_;
};

}  // namespace

bool are_arguments_of(const Action& action, std::span<const Value> arguments) {
  return std::ranges::equal(action.info->parameters, arguments, [](const ParameterInfo& parameter, const Value& value) {
    return parameter.type->kind == value.kind();
  });
}

void read_agent(Reader& in, Loading& loading, AgentState& agent) { AgentReader(in, loading, agent).run(); }

}  // namespace dandori::detail
