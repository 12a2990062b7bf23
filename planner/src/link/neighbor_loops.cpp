#include "link/neighbor_loops.hpp"

namespace dandori::detail {
namespace {

// It looks at a bounded number of terms, since defs and queries may use each other many times over.
class NeighborFinder {
 public:
  explicit NeighborFinder(const Program& program) : program_(program) {}

  bool in_loop(const Term& loop) {
    return (loop.source() != nullptr && in_source(*loop.source())) || reads_body(loop.operands[0], loop.value);
  }

  bool in_option(const QueryOption& option) {
    const auto tests_body = [&](const Filter& filter) { return reads_body(filter.condition, option.item.value); };
    return (option.source.form == Form::Source && in_source(option.source)) ||
           std::ranges::any_of(option.filters, tests_body);
  }

  bool in_answer(const Extern& asked) {
    if (asked.question != Question::Query || --terms_left_ < 0) return asked.question == Question::Near;
    return std::ranges::all_of(program_.queries[asked.subject].options,
                               [&](const QueryOption& option) { return in_option(option); });
  }

 private:
  bool in_source(const Term& source) {
    const Extern* asked = program_.question_of(source);
    return asked != nullptr && in_answer(*asked);
  }

  // Of the object in that slot.
  bool reads_body(const Term& term, Word slot) {
    if (--terms_left_ < 0) return false;
    for (Word index = 0; index < term.operands.size(); ++index) {
      const Term& operand = term.operands[index];
      if (operand.form != Form::Local || operand.value != slot) {
        if (reads_body(operand, slot)) return true;
      } else if (term.form == Form::Def ? reads_body(program_.defs[term.value].body, index)
                                        : term.form == Form::Variable && program_.variables[term.value].is_body) {
        return true;
      }
    }
    return false;
  }

  const Program& program_;
  int terms_left_ = 256;
};

}  // namespace

bool goes_through_neighbors(const Program& program, const Term& loop) { return NeighborFinder(program).in_loop(loop); }

bool goes_through_neighbors(const Program& program, const QueryOption& option) {
  return NeighborFinder(program).in_option(option);
}

bool lists_neighbors(const Program& program, const Extern& asked) { return NeighborFinder(program).in_answer(asked); }

}  // namespace dandori::detail
