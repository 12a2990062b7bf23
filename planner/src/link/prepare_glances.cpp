#include "link/prepare_glances.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// The shared tables that some terms read only at the agent's `self`.
class SelfReads {
 public:
  SelfReads(const Program& program, const Schema& schema) : program_(program), schema_(schema) {}

  // `selves` has a bit for each local that is sure to be `self`.
  void add(const Term& term, Word selves) {
    if (steps_left_ == 0 || --steps_left_ == 0 || term.form == Form::Extern) {
      elsewhere_ = kAllDependencies;
      return;
    }
    if (term.form == Form::Variable) (is_at_self(term, selves) ? at_self_ : elsewhere_) |= dependency_bit(term.value);
    Word passed = 0;
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
      add(term.operands[i], selves);
      if (i < 32 && is_self(term.operands[i], selves)) passed |= Word{1} << i;
    }
    if (term.form == Form::Def) add(program_.defs[term.value].body, passed);
  }
  DependencyMask found() const { return at_self_ & ~elsewhere_ & ~kSpaceDependency; }

 private:
  bool is_self(const Term& term, Word selves) const {
    return term.form == Form::Variable ? term.value == program_.self
                                       : term.form == Form::Local && term.value < 32 && (selves >> term.value & 1) != 0;
  }

  // The Journal goes by a table's first index that is an object.
  bool is_at_self(const Term& cell, Word selves) const {
    const Variable& table = program_.variables[cell.value];
    const auto axis =
        std::ranges::find_if(table.axes, [&](const Axis& one) { return schema_.types[one.type].kind == Kind::Object; });
    return table.info.shared && table.type != kTimerType && axis != table.axes.end() &&
           is_self(cell.operands[static_cast<std::size_t>(axis - table.axes.begin())], selves);
  }

  const Program& program_;
  const Schema& schema_;
  DependencyMask at_self_ = 0;
  DependencyMask elsewhere_ = 0;
  // A def is gone through at each call, so a large score is given up on.
  std::uint32_t steps_left_ = 200;
};

bool is_service(const Behavior& body) {
  if (body.op != Op::Forever || body.children[0].op != Op::Sequence || body.children[0].children.empty()) return false;
  const std::span<const Behavior> nodes = body.children[0].children;
  const Behavior& last = nodes.back();
  return last.op == Op::Wait && last.terms[0].is_constant() && last.terms[0].number(last.terms[0].value) > 0 &&
         std::ranges::all_of(nodes.first(nodes.size() - 1), [](const Behavior& node) { return node.op == Op::Set; });
}

}  // namespace

void prepare_glances(Program& program, const Schema& schema) {
  Behaviors& behaviors = program.behaviors;
  for (const std::uint32_t holder : behaviors.holders) {
    behaviors.holder_dependencies |= dependency_bit(holder);
    if (program.variables[holder].info.shared) behaviors.shared_holder_dependencies |= dependency_bit(holder);
  }
  for (Goal& goal : behaviors.goals) {
    if (!goal.is_plain || !goal.parameters.empty()) continue;
    goal.is_service = is_service(*goal.routine.body);
    behaviors.has_services |= goal.is_service;
    if (program.self == kNoIndex || (goal.reads & behaviors.shared_reads) == 0) continue;
    SelfReads reads(program, schema);
    for (const Term* term : {&goal.when, &goal.score, &goal.commit}) reads.add(*term, 0);
    behaviors.reads_at_self |= goal.reads_at_self = reads.found() & ~goal.routine.body->first_plan_reads();
  }
}

}  // namespace dandori::detail
