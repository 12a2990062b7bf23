#include "link/check_amounts.hpp"

#include <optional>

namespace dandori::detail {
namespace {

// The value of a term that reads nothing but constants, also through defs and these clauses' lets.
class ConstantReader {
 public:
  ConstantReader(const Program& program, std::span<const Clause> clauses) : program_(program), clauses_(clauses) {}

  std::optional<Word> value(const Term& term) {
    if (steps_left_ == 0) return std::nullopt;
    --steps_left_;
    if (term.is_constant()) return term.value;
    // A def without parameters has no local outside its loops, which are never entered.
    if (term.form == Form::Def && term.operands.empty()) return value(program_.defs[term.value].body);
    if (term.form == Form::Local) return of_let(term.value);
    if (term.form != Form::Compute) return std::nullopt;
    Word words[3] = {};
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
      const std::optional<Word> word = value(term.operands[i]);
      if (!word) return std::nullopt;
      words[i] = *word;
    }
    Fault ignored = Fault::None;
    return compute(term.arith, words[0], words[1], words[2], ignored);
  }

 private:
  std::optional<Word> of_let(std::uint32_t slot) {
    for (const Clause& clause : clauses_) {
      if (clause.op == module::Op::Let && clause.slot == slot) return value(clause.term);
    }
    return std::nullopt;
  }

  const Program& program_;
  std::span<const Clause> clauses_;
  int steps_left_ = 256;  // lets that use each other could take any time and depth
};

bool reads_the_instance(const module::Node& node) {
  return node.scoped || node.op == module::Op::Local || std::ranges::any_of(node.children, reads_the_instance);
}

bool is_lost(const Program& program, const Term& amount, std::span<const Clause> clauses, const Placed& clause) {
  if (clause.scope->instance == kNoIndex || !reads_the_instance(*clause.node)) return false;
  const std::optional<Word> word = ConstantReader(program, clauses).value(amount);
  return word && rounds_to_nothing(amount.number(*word));
}

}  // namespace

void check_cost(const Environment& environment, const Alternative& alternative, const Placed& written) {
  const Program& program = environment.program;
  const Placed clause = {alternative.cost.origin.node, written.scope};
  if (alternative.cost.term == nullptr || !is_lost(program, *alternative.cost.term, alternative.clauses, clause))
    return;
  environment.fail(
      clause, {"with the arguments of '{}', the cost of '{}' rounds to 0; the least that counts is 0.001",
               program.instances[written.scope->instance].name,
               alternative.method != nullptr ? alternative.method->name : program.task_infos[alternative.task].name});
}

void check_weight(const Environment& environment, std::uint32_t preference, const Placed& written) {
  const Program& program = environment.program;
  const Placed clause = {written.node->find(module::Op::Weight), written.scope};
  if (clause.node == nullptr || program.preferences[preference].has_amount) return;
  if (!is_lost(program, program.preferences[preference].weight, {}, clause)) return;
  environment.fail(clause,
                   {"with the arguments of '{}', the weight of '{}' rounds to 0; the least that counts is 0.001",
                    program.instances[written.scope->instance].name, program.preference_infos[preference].name});
}

}  // namespace dandori::detail
