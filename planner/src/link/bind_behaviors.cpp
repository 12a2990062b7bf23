#include "link/bind_behaviors.hpp"

#include "link/bind_goals.hpp"
#include "link/binder.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class BehaviorBinder {
 public:
  explicit BehaviorBinder(Environment& environment)
      : environment_(environment),
        arena_(environment.arena),
        behaviors_(environment.program.behaviors),
        callees_(environment.scratch),
        tags_(environment.scratch) {}

  void declare(std::span<const Placed> declarations, std::span<const NamedAction> bindings) {
    List<Action> actions(arena_);
    List<Routine> routines(arena_);
    NameMap<const ExternInfo*> infos(environment_.scratch);
    for (const ExternInfo& info : environment_.schema.extern_infos) {
      if (info.result == nullptr) infos.add(info.name, &info);
    }
    for (const Placed& placed : declarations) {
      const Op op = placed.node->op;
      if (op == Op::Tag && tags_.add(placed.node->text, tag_count_) == nullptr) ++tag_count_;
      if (op != Op::ExternAction && op != Op::Behavior) continue;
      const std::string_view name = environment_.full_name(placed);
      const Callee callee = {placed, op == Op::Behavior ? routines.size() : actions.size()};
      if (const Callee* earlier = callees_.add(name, callee)) {
        environment_.fail_duplicate(placed, name, *earlier->placed.scope->source);
      }
      const auto types = environment_.types_of(environment_.parameters_of(placed, Op::Parameter));
      if (op == Op::Behavior) {
        routines.push({name, types, 0, arena_.make(Behavior())});
      } else {
        const ExternInfo* info = *infos.find(name);
        actions.push({info, types, {}, static_cast<std::uint32_t>(info->parameters.size())});
      }
    }
    behaviors_.actions = actions.span();
    behaviors_.routines = routines.span();
    for (const NamedAction& entry : bindings) {
      const Callee* callee = callees_.find(entry.name);
      if (callee == nullptr || callee->placed.node->op != Op::ExternAction) {
        if (entry.may_lapse) continue;
        environment_.escape.fail(Code::NotFound,
                                 {"the host binds '{}', but there is no such extern action", entry.name});
      }
      behaviors_.actions[callee->index].binding = entry.binding;
    }
  }

  void bind_declarations(std::span<const Placed> declarations) {
    List<Goal> goals(arena_);
    List<GoalInfo> infos(arena_);
    List<Handler> handlers(arena_);
    behaviors_.listens = arena_.array<bool>(environment_.program.payloads.size());
    NameMap<const Source*> goal_names(environment_.scratch);
    Routine* routine = behaviors_.routines.data();
    for (const Placed& placed : declarations) {
      if (placed.node->op == Op::Behavior) {
        Binder binder = open(placed);
        binder.enter_parameters(routine->kept);
        *routine->body = block(binder, *placed.node, placed.node->children);
        routine++->local_count = binder.slot_count();
      } else if (placed.node->op == Op::Handler) {
        handlers.push(bind_handler(environment_, placed));
      } else if (placed.node->op == Op::Goal) {
        const GoalInfo& info = infos.push(describe_goal(environment_, placed));
        if (const Source* const* earlier = goal_names.add(info.name, placed.scope->source)) {
          environment_.fail_duplicate(placed, info.name, **earlier);
        }
        goals.push(goal(placed, info));
      }
    }
    behaviors_.goals = goals.span();
    behaviors_.goal_infos = infos.span();
    behaviors_.handlers = handlers.span();
  }

  void bind_steps(std::span<const Placed> written) {
    const Program& program = environment_.program;
    behaviors_.steps = arena_.array<Routine>(program.alternatives.size());
    for (std::uint32_t index = 0; index < written.size(); ++index) {
      const Alternative& alternative = program.alternatives[index];
      if (alternative.added && !behaviors_.goals.empty()) {
        behaviors_.steps[index].skill =
            keep_skill_conditions(written[index], [&](std::size_t i) { return alternative.clauses[i].term; });
      }
      if (alternative.method != nullptr && !alternative.is_scoped) continue;
      const auto kept = arena_.array<TypeId>(alternative.bindings.size() + alternative.let_count);
      std::ranges::copy(alternative.bindings, kept.begin());
      for (const Clause& clause : alternative.clauses) {
        if (clause.op == Op::Let) kept[clause.slot] = clause.type;
      }
      Routine& step = behaviors_.steps[index];
      step = {program.task_infos[alternative.task].name, kept, alternative.local_count, nullptr, 0, step.skill};
      const Node* action = written[index].node->find(Op::Action);
      if (action == nullptr) continue;
      const auto lets_before = std::ranges::count(written[index].node->children.data(), action, Op::Let, &Node::op);
      Binder binder = open(written[index]);
      binder.reserve_slots(alternative.local_count);
      binder.enter_parameters(kept);
      binder.keep_locals(static_cast<std::uint32_t>(program.task_infos[alternative.task].parameters.size() +
                                                    static_cast<std::size_t>(lets_before)));
      step.body = arena_.make(node(binder, action->children[0]));
      step.local_count = binder.slot_count();
    }
  }

 private:
  struct Callee {
    Placed placed;
    std::uint32_t index = 0;
  };

  Binder open(const Placed& placed) {
    scope_ = placed.scope;
    return {environment_, placed};
  }

  // `condition(i)` is the ith `when` around that declaration, from the inside. Returns the innermost instance with one.
  template <class Condition>
  std::uint32_t keep_skill_conditions(const Placed& placed, Condition&& condition) {
    std::uint32_t innermost = kNoIndex;
    std::uint32_t* link = &innermost;
    std::size_t count = 0;
    for (const Scope* scope = placed.scope; scope != nullptr; scope = scope->user) {
      if (!scope->has_condition()) continue;
      if (behaviors_.skills.empty())
        behaviors_.skills = arena_.array<SkillCondition>(environment_.program.instances.size());
      SkillCondition& skill = behaviors_.skills[scope->instance];
      const Term whole = condition(count++);
      if (skill.when.empty()) skill.when = whole.form == Form::And ? whole.operands : std::span(arena_.make(whole), 1);
      *std::exchange(link, &skill.user) = scope->instance;
    }
    return innermost;
  }

  Goal goal(const Placed& placed, const GoalInfo& info) {
    Binder binder = open(placed);
    List<Term> conditions(environment_.scratch);
    binder.add_skill_conditions(conditions);
    GoalBinder clauses(environment_, binder, placed, info);
    Goal& goal = clauses.goal();
    goal.when = binder.all_of(conditions.span());
    goal.routine.skill = keep_skill_conditions(placed, [&](std::size_t i) { return conditions[i]; });
    const auto uses = arena_.array<Word>((tag_count_ + 31) / 32);
    const auto blocks = arena_.array<Word>(uses.size());
    for (const Node& clause : placed.node->children) {
      clauses.bind(clause);
      if (clause.op == Op::Action) goal.routine.body = arena_.make(node(binder, clause.children[0]));
      if (clause.op != Op::Uses && clause.op != Op::Blocks) continue;
      for (const Node& label : clause.children) {
        const std::uint32_t* tag = tags_.find(label.text);
        if (tag == nullptr) environment_.fail_missing(placed, "tag", label.text);
        (clause.op == Op::Uses ? uses : blocks)[*tag / 32] |= 1U << *tag % 32;
        goal.alone &= clause.op != Op::Uses;
      }
    }
    goal.uses = uses;
    goal.blocks = blocks;
    return clauses.finish();
  }

  static bool is_node(const Node& written) {
    const Op op = written.op;
    return (op >= Op::Invoke && op <= Op::MachineState) || op == Op::ForEach || op == Op::Find || op == Op::Resume ||
           op == Op::Send;
  }

  // Those of `written` that are nodes, options or states.
  std::span<Behavior> nodes(Binder& binder, std::span<const Node> written) {
    if (++depth_ > limits::kBehaviorDepth) {
      environment_.fail({written.data(), scope_},
                        {"nodes are nested deeper than the limit of {}", limits::kBehaviorDepth}, Code::TooLarge);
    }
    const auto bound = arena_.array<Behavior>(static_cast<std::size_t>(std::ranges::count_if(written, is_node)));
    auto next = bound.begin();
    for (const Node& child : written) {
      if (is_node(child)) *next++ = node(binder, child);
    }
    --depth_;
    return bound;
  }

  Behavior block(Binder& binder, const Node& owner, std::span<const Node> written) {
    const auto children = written.empty() ? std::span<Behavior>() : nodes(binder, written);
    return children.size() == 1 ? children[0]
                                : Behavior{.children = children, .origin = {&owner, scope_->source->unit}};
  }

  Behavior node(Binder& binder, const Node& written) {
    Behavior bound = {.op = written.op, .name = written.text, .origin = {&written, scope_->source->unit}};
    const std::uint32_t outer_locals = binder.locals_in_scope();
    const std::uint32_t earlier_draws = binder.draws();
    binder.set_live(written.op != Op::Guard && written.op != Op::Plan);
    bind_operands(binder, written, bound);
    binder.set_live(false);
    bound.draws = binder.draws() != earlier_draws;
    switch (written.op) {
      case Op::Send:
      case Op::Invoke:
      case Op::Check:
      case Op::Set:
      case Op::Wait:
      case Op::Plan: break;
      case Op::Sequence: return block(binder, written, written.children);
      case Op::Select:
      case Op::Random:
      case Op::Utility:
      case Op::Parallel:
      case Op::Race:
      case Op::Machine:
        if (!written.children.empty()) {
          const bool was_in_random = std::exchange(is_in_random_, written.op == Op::Random);
          bound.children = nodes(binder, written.children);
          is_in_random_ = was_in_random;
        }
        if (written.op == Op::Machine) connect_states(binder, written, bound);
        break;
      default: bound.children = {arena_.make(block(binder, written, written.children)), 1}; break;
    }
    binder.keep_locals(outer_locals);
    return bound;
  }

  void bind_operands(Binder& binder, const Node& written, Behavior& bound) {
    const auto one = [&](TypeId type) { bound.terms = {arena_.make(binder.typed(written.children[0], type)), 1}; };
    switch (written.op) {
      case Op::Invoke: return bind_invocation(binder, written, bound);
      case Op::Check:
      case Op::Guard: return one(kBoolType);
      case Op::Wait:
      case Op::Timeout:
      case Op::Throttle: return one(kFloatType);
      case Op::Repeat:
      case Op::Retry: return one(kIntType);
      case Op::Set: bound.statements = binder.statements(written.children); break;
      case Op::Send:
        bound.op = Op::Set;
        bound.statements = binder.statements({&written, 1});
        break;
      case Op::Find:
      case Op::ForEach: {
        Term source;
        const Term variable = binder.enter_loop_variable(written.children[0], source);
        bound.terms = source.form == Form::Source ? binder.pair(variable, source) : binder.single(variable);
        bound.is_asked = environment_.program.question_of(source) != nullptr;
        break;
      }
      case Op::Resume: bound.terms = binder.locals_read_by(written.children); break;
      case Op::Plan:
        bound.index = binder.task_named(written);
        bound.terms = binder.arguments(written, environment_.program.tasks[bound.index].parameters);
        break;
      case Op::Option: {
        const auto terms = arena_.array<Term>(3);
        for (std::size_t i = 0; i < terms.size(); ++i) {
          // A score and a `commit` are watched, but a weight and a cooldown are not.
          binder.set_live(i == 2 || is_in_random_);
          terms[i] = binder.number(written.children[i]);
        }
        bound.terms = terms;
        break;
      }
      default: break;
    }
  }

  void bind_invocation(Binder& binder, const Node& written, Behavior& bound) {
    const std::string_view name = environment_.scratch.join({written.scoped ? scope_->prefix : "", written.text});
    const Callee* callee = callees_.find(name);
    if (callee == nullptr) environment_.fail_missing({&written, scope_}, "behavior or action", name);
    bound.index = callee->index;
    if (callee->placed.node->op == Op::ExternAction) {
      bound.op = Op::ExternAction;
      bound.action = &behaviors_.actions[bound.index];
      bound.terms = binder.arguments(written, behaviors_.actions[bound.index].parameters);
    } else {
      bound.terms = binder.arguments(written, behaviors_.routines[bound.index].kept);
      bound.children = {behaviors_.routines[bound.index].body, 1};
    }
  }

  void connect_states(Binder& binder, const Node& machine, Behavior& bound) {
    if (machine.children.empty()) environment_.fail({&machine, scope_}, {"a machine needs a state"});
    NameMap<std::uint32_t> states(environment_.scratch);
    for (std::uint32_t i = 0; i < machine.children.size(); ++i) states.add(machine.children[i].text, i);
    for (std::size_t i = 0; i < machine.children.size(); ++i) {
      List<Transition> transitions(arena_);
      for (const Node& part : machine.children[i].children) {
        if (is_node(part)) continue;
        const std::uint32_t* target = states.find(part.text);
        if (target == nullptr) environment_.fail_missing({&part, scope_}, "state", part.text);
        Transition& transition = transitions.push(
            {part.op, part.op == Op::On ? binder.typed(part.children[0], kBoolType) : Term(), *target});
        if (part.op != Op::OnEvent) continue;
        bound.listens = true;
        const std::uint32_t outer_locals = binder.locals_in_scope();
        transition.payload = binder.slot_count();
        transition.event = enter_payload(environment_, binder, {part.children.data(), scope_}, transition.payload);
        transition.condition = binder.typed(part.children[1], kBoolType);
        binder.keep_locals(outer_locals);
      }
      bound.children[i].transitions = transitions.span();
    }
  }

  Environment& environment_;
  Arena& arena_;
  Behaviors& behaviors_;
  NameMap<Callee> callees_;
  NameMap<std::uint32_t> tags_;
  std::uint32_t tag_count_ = 0;
  std::uint32_t depth_ = 0;
  bool is_in_random_ = false;  // the options in hand have weights
  const Scope* scope_ = nullptr;
};

}  // namespace

void bind_behaviors(Environment& environment, std::span<const Placed> declarations,
                    std::span<const Placed> alternatives, std::span<const NamedAction> bindings) {
  BehaviorBinder binder(environment);
  binder.declare(declarations, bindings);
  binder.bind_declarations(declarations);
  binder.bind_steps(alternatives);
}

}  // namespace dandori::detail
