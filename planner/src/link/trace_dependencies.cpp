#include "link/trace_dependencies.hpp"

#include "link/neighbor_loops.hpp"
#include "link/prepare_glances.hpp"
#include "program/task_finder.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// An object is `loose` if the agent may not hold it at present: it comes from a pick, a loop, a table or the host. A
// shared table that is only read at objects that are not loose concerns an agent only at those that it holds. Looseness
// flows through arguments and assignments, so the passes repeat until nothing more turns loose.
//
// In a game that uses space, what reads neighbours is looked at in each think interval, so no write need wake it. A
// second run, in which neighbours count as held, gives the concerns for such a game.
class DependencyTracer {
 public:
  DependencyTracer(Environment& environment, bool holds_neighbors)
      : schema_(environment.schema),
        program_(environment.program),
        behaviors_(program_.behaviors),
        arena_(environment.arena),
        scratch_(environment.scratch),
        defs_(scratch_.array<Callee>(program_.defs.size())),
        queries_(scratch_.array<Callee>(program_.queries.size())),
        tasks_(scratch_.array<Callee>(program_.tasks.size())),
        variables_(scratch_.array<Callee>(program_.variables.size())),
        constants_(arena_),
        planned_(scratch_),
        holds_neighbors_(holds_neighbors) {}

  bool has_met_neighbors() const { return has_met_neighbors_; }

  void run() {
    behaviors_.concerns = arena_.array<Concern>(schema_.shared.size());
    behaviors_.whole_reads = 0;
    behaviors_.observers = arena_.array<std::uint64_t>(program_.alternatives.size());
    behaviors_.alternative_reads = arena_.array<AlternativeReads>(program_.alternatives.size());
    behaviors_.preference_reads = arena_.array<DependencyMask>(program_.preferences.size());
    do {
      grew_ = false;
      gives_up_ = ++round_ == kMostRounds;
      pass();
    } while (grew_ && !gives_up_);
    behaviors_.held_constants = constants_.span();
    sum_up_planned_tasks();
    list_variables();
  }

 private:
  static constexpr std::uint32_t kMostRounds = 12;
  static constexpr std::uint32_t kMostConstants = 4;
  using Locals = std::uint64_t;  // a bit for each of the first 64 slots that is not loose

  struct Callee {
    Locals loose = 0;  // of its parameters; of a variable, the first bit
    DependencyMask reads = 0;
    bool gives_loose = false;
    std::uint32_t round = 0;
  };

  static Locals first_slots(std::size_t count) { return count >= 64 ? ~Locals{0} : (Locals{1} << count) - 1; }
  static Locals slot_bit(std::size_t slot) { return slot < 64 ? Locals{1} << slot : 0; }
  bool is_object(TypeId type) const { return schema_.types[type].kind == Kind::Object; }

  void loosen(Callee& callee, std::size_t slot) {
    grew_ |= (callee.loose >> slot & 1) == 0;
    callee.loose |= Locals{1} << slot;
  }

  void pass_arguments(std::span<const Term> arguments, Callee& callee, Locals held) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (trace(arguments[i], held)) loosen(callee, i);
    }
  }

  void run_over(std::span<const TypeId> types) {
    for (const TypeId type : types) reads_ |= schema_.types[type].roster != 0 ? kRosterDependency : 0;
    behaviors_.shared_reads |= reads_ & kRosterDependency;
  }

  // Adds to `reads_`. True if the value is a loose object.
  bool trace(const Term& term, Locals held) {
    bool loose = false;
    if (term.form == Form::Variable) {
      loose = trace_variable(term, held);
    } else if (term.form == Form::Def) {
      pass_arguments(term.operands, defs_[term.value], held);
      loose = trace_def(term.value);
    } else {
      const bool is_nearby = is_about_neighbors(term);
      if (is_nearby && term.is_loop()) held |= slot_bit(term.value);
      for (const Term& operand : term.operands) loose |= trace(operand, held);
      if (term.form == Form::Extern) trace_question(term.value - program_.externs[term.value].part);
      if (term.form == Form::Starts || term.form == Form::Did) observe(program_.patterns[term.value]);
      if (term.is_loop() || term.form == Form::Next) run_over({&term.over, 1});
      if (term.form == Form::Local) loose = term.value >= 64 || (held >> term.value & 1) == 0;
      if (term.is_constant() && is_object(term.type) && term.value != 0) loose = !hold_constant(term.value);
      loose |= term.form == Form::Extern || term.form == Form::Best || term.form == Form::Next;
      loose &= !is_nearby;
    }
    return loose && is_object(term.type);
  }

  // These two are false unless neighbours count as held.
  bool counts_as_held(bool is_neighbor) {
    has_met_neighbors_ |= is_neighbor;
    return is_neighbor && holds_neighbors_;
  }

  bool is_about_neighbors(const Term& term) {
    if (schema_.body_type == 0) return false;
    if (term.is_loop()) return counts_as_held(goes_through_neighbors(program_, term));
    return term.form == Form::Extern && is_object(term.type) &&
           counts_as_held(lists_neighbors(program_, program_.externs[term.value]));
  }

  void read_space() { reads_ |= behaviors_.space_reads = kSpaceDependency; }

  void trace_question(std::uint32_t index) {
    const Extern& asked = program_.externs[index];
    switch (asked.question) {
      case Question::HostDef:
      case Question::HostQuery: reads_ |= dependency_bit(program_.variables.size() + index); break;
      case Question::Near: run_over({&asked.type, 1}); [[fallthrough]];
      case Question::Ground:
      case Question::Layer: return read_space();
      case Question::Query: return trace_query(asked.subject);
      case Question::IsZUp:
      case Question::Points: break;
    }
  }

  void trace_query(std::uint32_t index) {
    Callee& known = queries_[index];
    if (std::exchange(known.round, round_) != round_) {
      const DependencyMask outer = std::exchange(reads_, 0);
      for (const QueryOption& option : program_.queries[index].options) {
        if (option.source.form != Form::Source) run_over({&option.item.type, 1});
        if (option.item.type != kVectorType && !(option.apart.is_constant() && option.apart.value == 0)) read_space();
        const bool is_nearby = is_object(option.item.type) && counts_as_held(goes_through_neighbors(program_, option));
        option.for_each_term([&](const Term& term) { trace(term, is_nearby ? slot_bit(option.item.value) : 0); });
      }
      known.reads = std::exchange(reads_, outer);
    }
    reads_ |= known.reads;
  }

  void observe(const Pattern& pattern) {
    for (const AlternativeRange& alternatives : pattern.ranges) {
      for (std::uint64_t& observers : behaviors_.observers.subspan(alternatives.first, alternatives.count))
        observers |= observer_;
    }
  }

  bool hold_constant(Word object) {
    if (std::ranges::find(constants_, object) != constants_.end()) return true;
    if (constants_.size() == kMostConstants) return false;
    constants_.push(object);
    return true;
  }

  bool trace_variable(const Term& term, Locals held) {
    const Variable& variable = program_.variables[term.value];
    if (variable.is_body) {
      read_space();
      trace(term.operands[0], held);
      return false;
    }
    reads_ |= dependency_bit(term.value);
    Concern concern = Concern::None;
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
      const bool loose = trace(term.operands[i], held);
      if (concern == Concern::None && is_object(variable.axes[i].type)) concern = loose ? Concern::All : Concern::Held;
    }
    if (variable.info.shared) {
      if (concern == Concern::None || gives_up_) concern = Concern::All;
      behaviors_.concerns[term.value] = std::max(behaviors_.concerns[term.value], concern);
      behaviors_.shared_reads |= dependency_bit(term.value);
      if (concern == Concern::All) behaviors_.whole_reads |= dependency_bit(term.value);
    }
    return !term.operands.empty() || variables_[term.value].loose != 0;
  }

  bool trace_def(std::uint32_t index) {
    Callee& known = defs_[index];
    if (std::exchange(known.round, round_) != round_) {
      const Def& def = program_.defs[index];
      const DependencyMask outer = std::exchange(reads_, 0);
      known.gives_loose = trace(def.body, first_slots(def.parameters.size()) & ~known.loose);
      known.reads = std::exchange(reads_, outer);
    }
    reads_ |= known.reads;
    return known.gives_loose;
  }

  void trace(Statements statements, Locals held) {
    for (const Statement& statement : statements) {
      if (statement.op == Op::For) run_over({&statement.target.type, 1});
      for (const Term& index : statement.target.operands) trace(index, held);
      if (trace(statement.value, held) && statement.target.form == Form::Variable)
        loosen(variables_[statement.target.value], 0);
      trace(statement.body, held);
      trace(statement.otherwise, held);
    }
  }

  // The locals of a node that runs are all held.
  void trace(Behavior& node, std::size_t kept) {
    const Locals held = first_slots(kept);
    reads_ = 0;
    if (node.is_plan()) {
      pass_arguments(node.terms, tasks_[node.index], held);
      if (round_ == 1) planned_.push(node.index);
    } else {
      for (const Term& term : node.terms) trace(term, held);
    }
    for (const Transition& transition : node.transitions) {
      if (transition.op == Op::On) trace(transition.condition, held);
    }
    node.reads = reads_;
    if (node.is_plan()) plan_argument_reads_ |= reads_;
    if (node.op == Op::Invoke) return;
    for (Behavior& child : node.children) {
      trace(child, kept);
      if (node.op == Op::Utility) node.reads |= child.reads;
    }
  }

  void trace_alternative(std::uint32_t index) {
    const Alternative& alternative = program_.alternatives[index];
    const std::size_t count = program_.tasks[alternative.task].parameters.size();
    Locals held = first_slots(count) & ~tasks_[alternative.task].loose;
    DependencyMask clause_reads = 0;
    for (const Clause& clause : alternative.clauses) {
      reads_ = 0;
      if (!trace(clause.term, held) && clause.op == Op::Let && clause.slot < 64) held |= Locals{1} << clause.slot;
      if (clause.op == Op::While) behaviors_.alternative_reads[index].in_while |= reads_;
      clause_reads |= reads_;
    }
    reads_ = clause_reads;
    for (const Term* source : alternative.sources) {
      if (source != nullptr) trace(*source, held);
    }
    run_over(alternative.bindings.subspan(count));
    behaviors_.alternative_reads[index].in_clauses = reads_;
    for (const Subtask& subtask : alternative.subtasks) pass_arguments(subtask.arguments, tasks_[subtask.task], held);
    AlternativeReads& noted = behaviors_.alternative_reads[index];
    noted.in_tests = std::exchange(reads_, 0);
    trace(alternative.effect, held);
    trace(alternative.expect, held);
    // Whether a promise is still owed goes by the value that it is about.
    noted.in_effects = reads_ | written_by(alternative.expect);
    behaviors_.has_watched_methods |= alternative.is_watched;
    noted.overwritten = overwritten_by(alternative.effect);
    const DependencyMask in_statements = std::exchange(reads_, 0);
    for (const Term* term : {alternative.duration.term, alternative.cooldown.term}) {
      if (term != nullptr) trace(*term, held);
    }
    noted.in_times = reads_;
    for (const Term* term : {alternative.order_by, alternative.cost.term}) {
      if (term != nullptr) trace(*term, held);
    }
    tasks_[alternative.task].reads |= reads_ | in_statements | noted.in_tests;
  }

  static DependencyMask written_by(Statements statements) {
    DependencyMask written = 0;
    for (const Statement& statement : statements) {
      if (statement.target.form == Form::Variable) written |= dependency_bit(statement.target.value);
      written |= written_by(statement.body) | written_by(statement.otherwise);
    }
    return written;
  }

  DependencyMask overwritten_by(Statements statements) const {
    const std::size_t bits_in_use = program_.variables.size() + program_.externs.size();
    DependencyMask overwritten = 0;
    for (const Statement& statement : statements) {
      const Term& target = statement.target;
      const bool has_own_bit = target.value < kDependencyBits && target.value + kDependencyBits >= bits_in_use;
      if (statement.op == Op::Assign && target.operands.empty() && has_own_bit)
        overwritten |= dependency_bit(target.value);
    }
    return overwritten & ~kSpaceDependency;
  }

  void trace_clauses(Goal& goal) {
    trace(goal.watched, 0);
    goal.watched_reads = reads_;
    trace(goal.available, 0);
    trace(goal.lets, 0);
    for (const Term* source : goal.sources) {
      if (source != nullptr) trace(*source, 0);
    }
  }

  void pass() {
    for (SkillCondition& skill : behaviors_.skills) {
      reads_ = 0;
      for (const Term& part : skill.when) trace(part, 0);
      behaviors_.skill_reads |= skill.reads = reads_;
    }
    for (Goal& goal : behaviors_.goals) {
      reads_ = 0;
      if (!goal.is_plain) trace_clauses(goal);
      if (!goal.is_event()) run_over(goal.parameters);
      for (const Term* term : {&goal.when, &goal.score, &goal.commit}) trace(*term, 0);
      // Whether a candidate is known to have no plan depends on its task's arguments.
      for (const Behavior* node = goal.routine.body; node->first_plan != nullptr; node = &node->first_to_act()) {
        for (const Term& argument : node->terms) trace(argument, 0);
        if (node->is_plan()) break;
      }
      behaviors_.score_reads |= goal.reads = reads_;
    }
    for (Goal& goal : behaviors_.goals) trace(*goal.routine.body, goal.routine.kept.size());
    for (const auto routines : {behaviors_.routines, behaviors_.steps}) {
      for (Routine& routine : routines) {
        if (routine.body != nullptr) trace(*routine.body, routine.kept.size());
      }
    }
    if (!behaviors_.plans) return;
    for (std::uint32_t alternative = 0; alternative < program_.alternatives.size(); ++alternative)
      trace_alternative(alternative);
    for (std::uint32_t index = 0; index < program_.preferences.size(); ++index) {
      const Preference& preference = program_.preferences[index];
      observer_ = preference.is_trajectory() ? std::uint64_t{1} << index % 64 : 0;
      const bool is_event = preference.first.form == Form::Starts || preference.first.form == Form::Did;
      if (!is_event || (preference.form != Op::Sometime && preference.form != Op::Never))
        behaviors_.quiet_observers |= observer_;
      reads_ = 0;
      run_over(preference.parameters);
      for (const Term* term : {&preference.first, &preference.second}) trace(*term, 0);
      behaviors_.preference_reads[index] = reads_;
      if (preference.is_trajectory())
        behaviors_.history_reads |= preference.automaton.counted ? kAllDependencies : reads_;
      for (const Term* term : {&preference.when, &preference.weight, &preference.plus, &preference.minus})
        trace(*term, 0);
      preference_reads_ |= reads_;
    }
  }

  void sum_up_planned_tasks() {
    TaskFinder finder(program_, scratch_);
    DependencyMask plan_reads = 0;
    for (const std::uint32_t root : planned_) {
      if (std::exchange(tasks_[root].round, 1) == 1) continue;
      DependencyMask& reads = behaviors_.planned_tasks[root].reads = preference_reads_;
      for (const std::uint32_t task : finder.tasks_under(root)) reads |= tasks_[task].reads;
      plan_reads |= reads;
    }
    for (const Sense& sense : program_.senses.all) {
      program_.senses.in_plans |= sense.drifting() & plan_reads;
      program_.senses.in_plan_arguments |= sense.drifting() & plan_argument_reads_;
    }
  }

  void list_variables() {
    List<std::uint32_t> holders(arena_);
    behaviors_.timer_dependencies = arena_.array<DependencyMask>(program_.layout.timer_words);
    for (std::uint32_t index = 0; index < program_.variables.size(); ++index) {
      const Variable& variable = program_.variables[index];
      // A sense tells of its own removed bodies.
      if (variable.info.role == VariableInfo::Role::Internal) continue;
      if (variable.axes.empty() && is_object(variable.type)) holders.push(index);
      if (variable.names_spawned && !variable.is_body) behaviors_.spawned_dependencies |= dependency_bit(index);
      if (variable.info.role == VariableInfo::Role::Holders) behaviors_.claim_reads |= dependency_bit(index);
      if (variable.info.shared) continue;
      behaviors_.has_spawned_indices |= variable.names_spawned && !variable.axes.empty();
      if (variable.type == kTimerType)
        std::ranges::fill(behaviors_.timer_dependencies.subspan(variable.place, variable.cells), dependency_bit(index));
    }
    behaviors_.holders = holders.span();
    for (const Preference& preference : program_.preferences) {
      reads_ = 0;
      run_over(preference.parameters);
      behaviors_.has_require |= preference.hard;
      behaviors_.has_spawned_indices |= preference.is_trajectory() && reads_ != 0;
    }
  }

  const Schema& schema_;
  Program& program_;
  Behaviors& behaviors_;
  Arena& arena_;
  Arena& scratch_;
  std::span<Callee> defs_;
  std::span<Callee> queries_;
  std::span<Callee> tasks_;
  std::span<Callee> variables_;
  List<Word> constants_;
  List<std::uint32_t> planned_;
  bool holds_neighbors_;
  bool has_met_neighbors_ = false;
  DependencyMask reads_ = 0;
  DependencyMask preference_reads_ = 0;
  DependencyMask plan_argument_reads_ = 0;
  std::uint64_t observer_ = 0;
  std::uint32_t round_ = 0;
  bool grew_ = false;
  bool gives_up_ = false;  // then every write to a table that is read concerns the agent
};

}  // namespace

void trace_dependencies(Environment& environment) {
  Behaviors& behaviors = environment.program.behaviors;
  DependencyTracer tracer(environment, false);
  tracer.run();
  prepare_glances(environment.program, environment.schema);
  behaviors.concerns_in_space = behaviors.concerns;
  behaviors.whole_reads_in_space = behaviors.whole_reads;
  if (!tracer.has_met_neighbors() || behaviors.whole_reads == 0) return;
  DependencyTracer(environment, true).run();
  std::swap(behaviors.concerns, behaviors.concerns_in_space);
  std::swap(behaviors.whole_reads, behaviors.whole_reads_in_space);
}

}  // namespace dandori::detail
