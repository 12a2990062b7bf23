#include "analysis/warnings.hpp"

#include <algorithm>

#include "analysis/contradictions.hpp"
#include "analysis/same_nodes.hpp"
#include "check/context.hpp"

namespace dandori::compiler {

using detail::Fault;

void Warner::check(const Definition& definition) {
  here_ = definition;
  locals_.clear();
  // The parameters of a def or a preference stand after its body.
  for (const Node& part : definition.node->children) {
    if ((part.op == Op::Parameter || part.op == Op::OptionalParameter) && definition.node->op != Op::Goal)
      enter_locals(part);
  }
  if (definition.node->op != Op::Skill && definition.node->op != Op::Agent) {
    visit(*definition.node);
    check_locks();
    return;
  }
  // The members are definitions of their own.
  here_.scope = definition.symbol->members.get();
  for (const Node& part : definition.node->children) {
    if (part.op == Op::SkillParameter || part.op == Op::When) visit(part);
  }
}

Constant Warner::visit(const Node& node) {
  if (node.op >= Op::Assign && node.op <= Op::SubtractAssign) assigned_ = node.children.data();
  if (node.op == Op::SkillPattern) skill_pattern_ = &node;
  std::vector<Constant> operands;
  operands.reserve(node.children.size());
  const std::size_t outer_locals = locals_.size();
  for (const Node& child : node.children) {
    operands.push_back(visit(child));
    enter_locals(child);
  }
  const Constant value = inspect(node, operands);
  locals_.resize(outer_locals);
  return value;
}

[[gnu::noinline]] void Warner::enter_locals(const Node& node) {
  if (node.op == Op::Trigger) {
    for (const Node& name : node.children) locals_.push_back(&name);
  } else if (node.op == Op::Let || node.op == Op::Pick || node.op == Op::PickItem || node.op == Op::Item ||
             (node.op == Op::Parameter && std::ranges::find(locals_, &node) == locals_.end())) {
    locals_.push_back(&node);
  }
}

[[gnu::noinline]] Constant Warner::inspect(const Node& node, std::span<const Constant> operands) {
  Fault fault = Fault::None;
  const Constant value =
      node.op == Op::Size ? size_of(node.children[0]) : constants_.combine(node, operands, here_.scope, fault);
  if (node.op == Op::While && here_.node->op != Op::Primitive) check_fixed_while(node);
  check_space(node, operands);
  switch (node.op) {
    case Op::Pre:
    case Op::While:
    case Op::When:
    case Op::Where:
    case Op::Branch:
    case Op::DoIf:
    case Op::If:
    case Op::Guard:
    case Op::On:
    case Op::AtEnd:
    case Op::Always:
    case Op::Never:
    case Op::Sometime:
    case Op::AtMostOnce: check_condition(node.children[0], operands[0]); break;
    // `check(false)` is how a tree fails on purpose.
    case Op::Check:
      check_condition(node.children[0], node.children[0].op == Op::False ? Constant() : operands[0]);
      break;
    case Op::Exists:
    case Op::CountOf:
    case Op::Best:
    case Op::OnEvent:
    case Op::WithinSteps: check_condition(node.children[1], operands[1]); break;
    case Op::Primitive: check_preconditions(node); break;
    case Op::Method:
      check_preconditions(node);
      check_watched_recursion(node);
      break;
    case Op::Goal:
      check_own_score(node);
      check_held_arguments(node);
      check_scored_holders(node);
      break;
    case Op::Trigger: check_trigger(node); break;
    case Op::Resume: check_resume(node); break;
    case Op::Send: check_receiver(node); break;
    case Op::Range: check_range(node, operands[0], operands[1]); break;
    case Op::At: check_index(node, operands[1]); break;
    case Op::Cost:
      check_amount(node.children[0], operands[0], "cost");
      break;
      // A query's score may count against an item.
    case Op::Weight:
      if (here_.node->op != Op::Query) check_amount(node.children[0], operands[0], "weight");
      break;
    case Op::Duration:
    case Op::Cooldown:
    case Op::Keep:
    case Op::Wait:
    case Op::Timeout:
    case Op::Throttle: check_amount(node.children[0], operands[0], "time"); break;
    case Op::Repeat:
    case Op::Retry: check_amount(node.children[0], operands[0], "count"); break;
    case Op::Score: check_score(node.children[0], operands[0]); break;
    case Op::Apply: check_none(node, operands); break;
    case Op::TaskPattern:
    case Op::MethodPattern: check_pattern(node); break;
    case Op::Machine: check_states(node); break;
    default: check_arithmetic(node, operands, fault); break;
  }
  if ((node.op == Op::WithinSteps || node.op == Op::AlwaysWithinSteps) && operands[0].number() < 0) {
    warn(node.children[0], "no point is a negative number of steps on");
  }
  return value;
}

void Warner::check_arithmetic(const Node& node, std::span<const Constant> operands, Fault fault) {
  const bool divides = node.op == Op::Divide || node.op == Op::Remainder;
  if (divides && operands[1].is_number() && operands[1].number() == 0) {
    warn(node, "this divides by zero, which gives 0");
  } else if (fault == Fault::NegativeRoot) {
    warn(node, "this is the `sqrt` of a negative number, which gives 0");
  } else if (fault == Fault::Undefined) {
    warn(node, "this is not defined for these numbers, and gives 0");
  } else if (fault == Fault::Saturated) {
    warn(node, "the result is out of range, and stops at the nearest value that fits");
  } else if (node.op == Op::Divide && node.children[0].op == Op::Int && node.children[1].op == Op::Int &&
             operands[0].word != 0 && std::abs(operands[0].number()) < std::abs(operands[1].number())) {
    warn(node, "dividing two ints drops the fraction, so this is 0; write `{}.0 / {}`",
         detail::as_int(operands[0].word), detail::as_int(operands[1].word));
  }
}

void Warner::check_condition(const Node& condition, Constant value) {
  if (value.is_known() ? value.is(false) && !value.is_from_const
                       : !Assumptions(constants_, here_.scope).assume(condition)) {
    warn(condition, "this condition is always false");
  }
}

void Warner::check_preconditions(const Node& alternative) {
  Assumptions together(constants_, here_.scope);
  for (const Node& clause : alternative.children) {
    if ((clause.op != Op::Pre && clause.op != Op::While) || together.assume(clause.children[0])) continue;
    if (Assumptions(constants_, here_.scope).assume(clause.children[0])) {
      warn(clause.children[0], "together with the conditions before it, this one is always false");
    }
    return;
  }
}

void Warner::check_amount(const Node& amount, Constant value, std::string_view what) {
  if (value.is_number() && value.number() < 0) warn(amount, "a negative {} counts as 0", what);
}

void Warner::check_score(const Node& score, Constant value) {
  // `score 0` is how to write a goal that only the host starts.
  if ((score.op == Op::Int || score.op == Op::Float) && value.number() == 0) return;
  if (value.is_known() && !value.is_from_const && value.number() <= 0) {
    warn(score, "this goal never runs, since its score is never above 0; if it is only ever forced, write `score 0`");
  }
}

void Warner::check_none(const Node& access, std::span<const Constant> operands) {
  if (std::ranges::find(operands, Constant::Kind::None, &Constant::kind) == operands.end()) return;
  const Symbol* symbol = symbols_.referent(Space::Value, access, here_.scope);
  if (symbol == nullptr || symbol->op() == Op::Def) return;
  if (&access == assigned_) {
    warn(access, "writing `{}` at `none` does nothing", access.text);
  } else {
    warn(access, "reading `{}` at `none` always gives its declared value", access.text);
  }
}

void Warner::check_pattern(const Node& pattern) {
  const bool is_skill_wide = skill_pattern_ != nullptr && skill_pattern_->children.data() == &pattern;
  const Scope* scope =
      is_skill_wide ? symbols_.top().find(Space::Skill, skill_pattern_->text)->members.get() : here_.scope;
  // A method's task may be the one that is planned, and choosing among its methods is then a preference's job.
  const Symbol* task = pattern.op == Op::TaskPattern ? symbols_.referent(Space::Task, pattern, scope) : nullptr;
  if (task == nullptr || dependencies_.is_called[task->id]) return;
  if (here_.file->is_outside ? task->op() == Op::Compound : !is_whole_) return;
  warn(pattern, "nothing calls `{}`, so this pattern matches only if that is the task being planned", task->name);
}

// A const at either end may be a switch, as in `1..rounds`. A list's size at the start is an attempt to count down.
void Warner::check_range(const Node& range, Constant first, Constant last) {
  if (!first.is_number() || !last.is_number() || first.number() <= last.number() || last.is_from_const) return;
  if (!first.is_from_const ||
      find_within(range.children[0], [](const Node& part) { return part.op == Op::Size; }) != nullptr)
    warn(range, "this range is empty, since a range only counts upward");
}

// Unknown for an empty list too, which is how a domain switches off what reads it.
Constant Warner::size_of(const Node& list) const {
  const Node* items = &list;
  for (const Scope* scope = here_.scope; items->op == Op::Read;) {
    const Definition* named = dependencies_.definition_of(symbols_.referent(Space::Value, *items, scope));
    if (named == nullptr || named->node->op != Op::Const) return {};
    items = &named->node->children[1];
    scope = named->scope;
  }
  if (items->op != Op::ListOf || items->children.empty()) return {};
  return {Constant::Kind::Int, static_cast<detail::Word>(items->children.size()), true};
}

void Warner::check_index(const Node& access, Constant index) {
  const Node& list = access.children[0];
  const Node& written = access.children[1];
  if (index.is_number() && index.number() < 0)
    return warn(written, "a list has no item before 0; its last is `l[size(l) - 1]`");
  const Constant size = size_of(list);
  if (!size.is_known()) return;
  if (index.is_number() && index.number() >= size.number())
    return warn(written, "this is past the end of the list, whose last index is {}", size.word - 1);
  const Node* loop = written.op == Op::Local && written.number < locals_.size() ? locals_[written.number] : nullptr;
  const Node* range = loop != nullptr && loop->op != Op::Let ? loop->find(Op::Range) : nullptr;
  if (range != nullptr && range->children[1].op == Op::Size && is_same(range->children[1].children[0], list)) {
    warn(written, "the last `{}` is past the end of the list, since a range has both ends; end it at `size(l) - 1`",
         loop->text);
  }
}

const Symbol* Warner::sense_of(const Node& trigger) const {
  const std::size_t dot = trigger.text.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const std::string_view name = trigger.text.substr(0, dot);
  const Symbol* inner = here_.scope == nullptr ? nullptr : here_.scope->find_path(Space::Value, name);
  return inner != nullptr ? inner : symbols_.top().find(Space::Value, name);
}

// A name that could not be the payload's value, or that the event itself uses, is plainly meant as a new one.
void Warner::check_trigger(const Node& trigger) {
  const Symbol* sense = sense_of(trigger);
  const Symbol& event = sense != nullptr ? *sense : *symbols_.top().find(Space::Event, trigger.text);
  for (std::size_t at = 0; at < trigger.children.size(); ++at) {
    const Node& name = trigger.children[at];
    const Parameter& carried = event.parameters[at];
    const Symbol* value = here_.scope == nullptr ? nullptr : here_.scope->find(Space::Value, name.text);
    if (value == nullptr) value = symbols_.top().find(Space::Value, name.text);
    if (value != nullptr && value->op() != Op::Object && value->op() != Op::Const) value = nullptr;
    const Symbol* member =
        carried.type.kind == Type::Kind::Enum ? carried.type.symbol->members->find(Space::Member, name.text) : nullptr;
    const Symbol* hidden = member != nullptr ? member : value;
    if (hidden == nullptr || name.text == carried.name || hidden->is_list || !hidden->type.fits(carried.type) ||
        !symbols_.sees(*here_.file, hidden->file)) {
      continue;
    }
    warn(name,
         "this is a new name for whatever `{0}` carries, and hides `{1}`, which is {2}; to react only to that, name it "
         "`{3}` and test `{3} == {1}`",
         trigger.text, name.text, hidden->what(), carried.name);
  }
}

void Warner::check_receiver(const Node& send) {
  const Node* receiver = send.find(Op::Argument);
  const Symbol* self = symbols_.self();
  if (receiver == nullptr || !is_whole_) return;
  if (self == nullptr) {
    warn(*receiver,
         "this reaches nobody, since no agent is tied to an object; declare `var self: Type` at the top level");
  } else if (receiver->text == "from" && !self->type.is_placed()) {
    warn(send, "this reaches nobody, since no agent has a body{}", advice_on_placing(self->type));
  }
}

void Warner::check_locks() {
  for (const Locks::Flaw& flaw : locks_.flaws_in(here_)) {
    constexpr std::string_view kAdvice = "declare a `resource`, and `hold` it";
    switch (flaw.kind) {
      case Locks::Flaw::Kind::CheckThenSet:
        warn(*flaw.variable, "two agents can both pass the `check` of `{}` before either sees this; {}",
             flaw.variable->text, kAdvice);
        break;
      case Locks::Flaw::Kind::WrittenAfterAction:
        warn(*flaw.variable,
             "`{}` is written only when the action ends, so until then other agents pass the same `pre`; {}, or make "
             "the claim in a step that has no action",
             flaw.variable->text, kAdvice);
        break;
      case Locks::Flaw::Kind::LeakingClaim:
        warn(*flaw.variable,
             "only a later step gives `{}` back, so it stays taken if the agent is interrupted before that; {}",
             flaw.variable->text, kAdvice);
        break;
    }
  }
}

void Warner::check_own_score(const Node& goal) {
  if (const Node* set = own_scores_.set_that_ends(here_)) {
    warn(*set,
         "this makes the score of `{0}` 0, which ends the goal before its last node; declare an `event` and write "
         "`goal {0} on Event`, or move the `set` to the end",
         goal.text);
  }
}

void Warner::check_watched_recursion(const Node& method) {
  const Node* watched = method.find(Op::While);
  if (const Node* call = watched == nullptr ? nullptr : recursive_call(method)) {
    warn(*watched,
         "this `while` also covers the recursive call of `{}`, so it has to hold before every step of that too; to "
         "test it once in each round, write `pre`",
         call->text);
  }
}

const Warner::Node* Warner::recursive_call(const Node& parent) const {
  for (const Node& entry : parent.children) {
    if (entry.op == Op::DoFor || entry.op == Op::DoIf) {
      if (const Node* call = recursive_call(entry)) return call;
    }
    const Symbol* task = entry.op == Op::Subtask ? symbols_.referent(Space::Task, entry, here_.scope) : nullptr;
    if (task != nullptr && dependencies_.components[task->id] == dependencies_.components[here_.symbol->id])
      return &entry;
  }
  return nullptr;
}

void Warner::check_states(const Node& machine) {
  std::unordered_set<std::string_view> entered = {machine.children[0].text};
  for (const Node& state : machine.children) {
    for (const Node& part : state.children) {
      if (module::shape_of(part.op).roles == module::kTransition && part.text != state.text) entered.insert(part.text);
    }
  }
  for (const Node& state : machine.children) {
    if (!entered.contains(state.text)) warn(state, "no transition leads to the state `{}`", state.text);
  }
}

}  // namespace dandori::compiler
