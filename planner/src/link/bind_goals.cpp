#include "link/bind_goals.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

GoalInfo describe_goal(Environment& environment, const Placed& declaration) {
  GoalInfo info = {environment.full_name(declaration), environment.parameters_of(declaration, Op::Parameter),
                   declaration.origin().position()};
  if (declaration.node->find(Op::Score) == nullptr || declaration.node->find(Op::Action) == nullptr)
    environment.fail(declaration, {"the goal '{}' needs a score and a node to run", info.name});
  if (const Node* trigger = declaration.node->find(Op::Trigger)) {
    if (!info.parameters.empty())
      environment.fail(declaration, {"the goal '{}' has both parameters and an event", info.name});
    info.parameters = environment.program.event_infos[environment.event_named({trigger, declaration.scope})].parameters;
  }
  return info;
}

GoalBinder::GoalBinder(Environment& environment, Binder& binder, const Placed& declaration, const GoalInfo& info)
    : environment_(environment),
      binder_(binder),
      declaration_(declaration),
      lets_(environment.arena),
      holds_(environment.arena),
      watched_(environment.scratch),
      available_(environment.scratch) {
  goal_.parameters = environment.types_of(info.parameters);
  goal_.commit = goal_.cooldown = constant_term(kIntType, 0);
  goal_.keep = constant_term(kIntType, 1);
  goal_.value_count = static_cast<std::uint32_t>(info.parameters.size());
  const Node* trigger = declaration.node->find(Op::Trigger);
  const bool names_none = trigger != nullptr && trigger->children.empty();
  const LetCount lets =
      Binder::count_lets(environment, declaration, goal_.parameters.first(names_none ? 0 : goal_.parameters.size()));
  next_let_ = static_cast<std::uint32_t>(goal_.parameters.size());
  next_hold_let_ = next_let_ + lets.written;
  kept_ = environment.arena.array<TypeId>(next_hold_let_ + lets.for_holds);
  std::ranges::copy(goal_.parameters, kept_.begin());
  goal_.routine = {info.name, kept_};
  binder.reserve_slots(next_hold_let_ + lets.for_holds);
  if (trigger != nullptr) {
    goal_.event = enter_payload(environment, binder, {trigger, declaration.scope}, 0);
    const std::span<const Term> read = binder.locals_read_by(declaration.node->children);
    List<Term> unused(environment.arena);
    for (Word slot = 0; slot < goal_.parameters.size(); ++slot) {
      if (std::ranges::count(read, slot, &Term::value) == 0)
        unused.push(binder.make(Form::Local, goal_.parameters[slot], {}, slot));
    }
    goal_.unused_payload = unused.span();
  } else {
    enter_parameters(info);
  }
}

void GoalBinder::enter_parameters(const GoalInfo& info) {
  std::span<const Term*> sources;
  std::uint64_t combinations = 1;
  std::uint32_t slot = 0;
  for (const Node& parameter : declaration_.node->children) {
    if (shape_of(parameter.op).roles != module::kParameter) continue;
    const TypeId type = whole_type(goal_.parameters[slot]);
    std::uint32_t count = environment_.schema.types[type].count;
    if (parameter.op == Op::Item) {
      if (sources.empty()) sources = environment_.arena.array<const Term*>(goal_.parameters.size());
      sources[slot] = environment_.arena.make(binder_.source(parameter));
      count = sources[slot]->over;
    } else if (type < kFirstNamedType) {
      environment_.fail(declaration_, {"a goal's parameter must be an enum or an object"});
    }
    binder_.enter_local(type, std::exchange(slot, slot + width_of(type)));
    combinations *= std::max(count, 1U);
    if (combinations <= limits::kCombinations) continue;
    environment_.fail(declaration_,
                      {"'{}' has more combinations than the limit of {}", info.name, limits::kCombinations},
                      Code::TooLarge);
  }
  goal_.sources = sources;
}

std::uint32_t GoalBinder::add_let(const Term& value, std::uint32_t& next_slot) {
  const std::uint32_t first = next_slot;
  for (const Term& word : value.words()) {
    kept_[next_slot] = word_type(value.type, next_slot - first);
    lets_.push({.op = Op::Let, .target = binder_.make(Form::Local, word.type, {}, next_slot++), .value = word});
  }
  return first;
}

void GoalBinder::bind(const Node& clause) {
  switch (clause.op) {
    case Op::Score: goal_.score = binder_.number(clause.children[0]); break;
    case Op::Commit: goal_.commit = binder_.number(clause.children[0]); break;
    case Op::Keep: goal_.keep = binder_.number(clause.children[0]); break;
    case Op::Restart: goal_.restarts = goal_.is_event(); break;
    case Op::While: watched_.push(binder_.typed(clause.children[0], kBoolType)); break;
    case Op::Cleanup: goal_.cleanup = binder_.live_statements(clause.children); break;
    case Op::Cooldown:
      binder_.set_live(true);
      goal_.cooldown = binder_.number(clause.children[0]);
      binder_.set_live(false);
      break;
    case Op::Let: {
      const Term value = binder_.any(clause.children[0]);
      binder_.enter_local(value.type, add_let(value, next_let_));
      break;
    }
    case Op::Hold:
      holds_.push(binder_.hold(clause, [&](const Term& argument) { return add_let(argument, next_hold_let_); }));
      available_.push(binder_.available(clause, holds_.back().arguments));
      break;
    default: break;
  }
}

Goal GoalBinder::finish() {
  goal_.lets = lets_.span();
  goal_.holds = holds_.span();
  goal_.watched = binder_.all_of(watched_.span());
  goal_.available = binder_.all_of(available_.span());
  goal_.is_plain = goal_.sources.empty() && lets_.empty() && holds_.empty() && watched_.empty() &&
                   goal_.cleanup.empty() && !goal_.is_event();
  goal_.routine.local_count = binder_.slot_count();
  return goal_;
}

Handler bind_handler(Environment& environment, const Placed& declaration) {
  Binder binder(environment, declaration);
  List<Term> conditions(environment.scratch);
  binder.add_skill_conditions(conditions);
  const auto children = declaration.node->children;
  const std::uint32_t event = enter_payload(environment, binder, {children.data(), declaration.scope}, 0);
  const Statements statements = binder.live_statements(children.subspan(1));
  return {event, binder.all_of(conditions.span()), statements, binder.slot_count()};
}

std::uint32_t enter_payload(Environment& environment, Binder& binder, const Placed& trigger, std::uint32_t first) {
  const std::uint32_t event = environment.event_named(trigger);
  const std::span<const TypeId> types = environment.program.payloads[event];
  const std::size_t names = trigger.node->children.size();
  const std::size_t values = environment.program.event_infos[event].parameters.size();
  if (names != 0 && names != values)
    environment.fail(trigger, {"'{}' has {} values, but {} are named", trigger.node->text, values, names});
  for (std::uint32_t i = 0; names != 0 && i < types.size(); ++i) {
    if (begins_value(types[i])) binder.enter_local(whole_type(types[i]), first + i);
  }
  binder.reserve_slots(first + static_cast<std::uint32_t>(types.size()));
  environment.program.behaviors.listens[event] = true;
  return event;
}

}  // namespace dandori::detail
