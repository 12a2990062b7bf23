// The Evaluator's code for each Shortcut. See program/shortcut.hpp.
//
// Most of it makes no call, or ends in one, and so needs no stack frame. For anything unusual it starts again the long
// way, which it can since reading a leaf has no effect. It counts its step only after that, and leaves count none, so
// the work is the same either way.
#include "replay/evaluator.hpp"

namespace dandori::detail {

struct Evaluator::Shortcuts {
  // False if the Memory has to be asked.
  static bool read_leaf(const Evaluator& self, const Term& term, const Word* locals, Word& word) {
    if (term.form == Form::Local) {
      word = locals[term.value];
    } else if (term.form == Form::Constant) {
      DANDORI_ASSERT(term.fault == Fault::None);
      word = term.value;
    } else {
      const Variable& variable = self.variable_of(term);
      if (!self.memory_.is_in_store(variable)) return false;
      DANDORI_ASSERT(term.shortcut == Shortcut::Scalar);
      word = self.memory_.stored_scalar(variable);
    }
    return true;
  }

  static Word none(Evaluator& self, const Term& term, Word* locals) { return self.value_by_form(term, locals); }

  static Word large(Evaluator& self, const Term& term, Word* locals) {
    const Word result = self.value_by_form(term, locals);
    self.spend_steps(term.origin);
    return result;
  }

  static Word local(Evaluator& /*self*/, const Term& term, Word* locals) { return locals[term.value]; }

  static Word flag(Evaluator& self, const Term& term, Word* /*locals*/) {
    const Variable& variable = self.variable_of(term);
    return self.memory_.is_in_store(variable) ? self.memory_.stored_flag(variable) : self.memory_.read(variable, 0);
  }

  static Word scalar(Evaluator& self, const Term& term, Word* /*locals*/) {
    const Variable& variable = self.variable_of(term);
    return self.memory_.is_in_store(variable) ? self.memory_.stored_scalar(variable) : self.memory_.read(variable, 0);
  }

  static Word word_by_local(Evaluator& self, const Term& term, Word* locals) {
    const Variable& variable = self.variable_of(term);
    if (variable.is_bool()) unreachable();  // which spares `load` the test
    const Word position = locals[term.operands[0].value] - variable.axes[0].first;
    if (position >= variable.axes[0].count) [[unlikely]]
      return self.read_cell(term, locals);
    ++self.steps_;
    return self.memory_.load(variable, position);
  }

  template <std::size_t kIndices>
  static Word cell(Evaluator& self, const Term& term, Word* locals) {
    const Variable& variable = self.variable_of(term);
    DANDORI_ASSERT(variable.axes.size() == kIndices);
    std::uint64_t position = 0;
    for (std::size_t i = 0; i < kIndices; ++i) {
      const Axis& axis = variable.axes[i];
      Word index = 0;
      if (!read_leaf(self, term.operands[i], locals, index) || index - axis.first >= axis.count) [[unlikely]]
        return self.read_cell(term, locals);
      position = position * axis.count + (index - axis.first);
    }
    ++self.steps_;
    return self.memory_.load(variable, position);
  }

  static Word def_of_nothing(Evaluator& self, const Term& term, Word* locals) {
    ++self.steps_;
    return self.value(self.program().defs[term.value].body, locals);
  }

  // A def never writes to a parameter, so the caller's slot can serve as its own.
  static Word def_of_local(Evaluator& self, const Term& term, Word* locals) {
    DANDORI_ASSERT(term.operands[0].form == Form::Local);
    return def_of_nothing(self, term, locals + term.operands[0].value);
  }

  // Not inlined, so that the form for a leaf can fall back on it with a small frame.
  [[gnu::noinline]] static Word def_of_one(Evaluator& self, const Term& term, Word* locals) {
    Word argument = self.value(term.operands[0], locals);
    return def_of_nothing(self, term, &argument);
  }

  static Word def_of_leaf(Evaluator& self, const Term& term, Word* locals) {
    Word argument = 0;
    if (!read_leaf(self, term.operands[0], locals, argument)) return def_of_one(self, term, locals);
    return def_of_nothing(self, term, &argument);
  }

  static Word negation(Evaluator& self, const Term& term, Word* locals) {
    ++self.steps_;
    return self.value(term.operands[0], locals) ^ 1;
  }

  template <Word kDecisive>
  static Word junction_of_two(Evaluator& self, const Term& term, Word* locals) {
    ++self.steps_;
    const Term* parts = term.operands.data();
    return self.value(parts[0], locals) == kDecisive ? kDecisive : self.value(parts[1], locals);
  }

  template <Word kDecisive>
  static Word junction(Evaluator& self, const Term& term, Word* locals) {
    DANDORI_ASSERT(term.operands.size() >= 2);
    const Term* part = term.operands.data();
    const Term* const last = &term.operands.back();
    do {
      ++self.steps_;
      if (self.value(*part, locals) == kDecisive) return kDecisive;
    } while (++part != last);
    return self.value(*part, locals);
  }

  static Word choice(Evaluator& self, const Term& term, Word* locals) {
    ++self.steps_;
    const Term* operands = term.operands.data();
    const Term& chosen = self.holds(operands[0], locals) ? operands[1] : operands[2];
    return chosen.is_plain_constant() ? chosen.value : self.value(chosen, locals);
  }

  static Word leaf_is_not(Evaluator& self, const Term& term, Word* locals) {
    const Term* sides = term.operands[0].operands.data();
    Word word = 0;
    if (!read_leaf(self, sides[0], locals, word)) return negation(self, term, locals);
    self.steps_ += 2;
    return word != sides[1].value ? 1 : 0;
  }

  static Word to_float(Evaluator& self, const Term& term, Word* locals) {
    ++self.steps_;
    return int_to_float(self.value(term.operands[0], locals));
  }

  static Word distance(Evaluator& self, const Term& term, Word* locals) {
    self.steps_ += 4;
    Word parts[3];
    for (std::size_t i = 0; i < 3; ++i) {
      const Term& difference = term.operands[i];
      const Word a = self.value(difference.operands[0], locals);
      const Word b = self.value(difference.operands[1], locals);
      Fault fault = Fault::None;
      parts[i] = compute_basic(Arith::SubtractFloat, a, b, fault);
      if (fault != Fault::None) self.faulty(parts[i], fault, difference.origin);
    }
    Fault fault = Fault::None;
    const Word result = length_of(parts[0], parts[1], parts[2], fault);
    return fault == Fault::None ? result : self.faulty(result, fault, term.origin);
  }

  static Word row_of(Evaluator& self, const Term& term, Word* locals) {
    const Term& test = term.operands[0].operands[0];
    const Variable& table = self.variable_of(test.operands[0]);
    const Word wanted = self.value(test.operands[1], locals);
    const Word rows = self.bounds_of(*term.source(), locals).second;
    Word sum = 0;
    for (Word row = 0; row < rows; ++row) sum += self.memory_.load(table, row) == wanted ? row + 1 : 0;
    self.steps_ += rows;
    if (self.steps_ >= kStepsOfPortion) self.spend_steps(term.origin);
    return sum;
  }

  // Not inlined, so that the form for leaves can fall back on another without a frame.
  template <Arith kOperation, Operands kOperands>
  [[gnu::noinline]] static Word binary(Evaluator& self, const Term& term, Word* locals) {
    const Term* sides = term.operands.data();
    DANDORI_ASSERT(kOperands != Operands::ConstantFirst || sides[0].is_plain_constant());
    DANDORI_ASSERT(kOperands != Operands::ConstantSecond || sides[1].is_plain_constant());
    Word a = 0;
    Word b = 0;
    if constexpr (kOperands == Operands::Leaves) {
      if (!read_leaf(self, sides[0], locals, a) || !read_leaf(self, sides[1], locals, b))
        return binary<kOperation, Operands::Any>(self, term, locals);
      ++self.steps_;
    } else {
      ++self.steps_;
      a = kOperands == Operands::ConstantFirst ? sides[0].value : self.value(sides[0], locals);
      b = kOperands == Operands::ConstantSecond ? sides[1].value : self.value(sides[1], locals);
    }
    Fault fault = Fault::None;
    const Word result = compute_basic(kOperation, a, b, fault);
    return fault == Fault::None ? result : self.faulty(result, fault, term.origin);
  }

  template <Arith kOperation>
  static constexpr void add_binary(CodeTable& table) {
    const auto set = [&](Operands operands, TermCode code) {
      table[static_cast<std::size_t>(binary_shortcut(kOperation, operands))] = code;
    };
    if constexpr (is_comparison(kOperation)) set(Operands::Leaves, binary<kOperation, Operands::Leaves>);
    if constexpr (is_basic(kOperation)) {
      set(Operands::Any, binary<kOperation, Operands::Any>);
      set(Operands::ConstantFirst, binary<kOperation, Operands::ConstantFirst>);
      set(Operands::ConstantSecond, binary<kOperation, Operands::ConstantSecond>);
    }
    if constexpr (kOperation != kLastBasic) add_binary<Arith{static_cast<int>(kOperation) + 1}>(table);
  }

  static constexpr CodeTable all() {
    CodeTable table = {};
    const auto set = [&](Shortcut shortcut, TermCode code) { table[static_cast<std::size_t>(shortcut)] = code; };
    set(Shortcut::None, none);
    set(Shortcut::Large, large);
    set(Shortcut::Local, local);
    set(Shortcut::Flag, flag);
    set(Shortcut::Scalar, scalar);
    set(Shortcut::WordByLocal, word_by_local);
    set(Shortcut::CellByOne, cell<1>);
    set(Shortcut::CellByTwo, cell<2>);
    set(Shortcut::DefOfNothing, def_of_nothing);
    set(Shortcut::DefOfLocal, def_of_local);
    set(Shortcut::DefOfLeaf, def_of_leaf);
    set(Shortcut::DefOfOne, def_of_one);
    set(Shortcut::Not, negation);
    set(Shortcut::And, junction<0>);
    set(Shortcut::Or, junction<1>);
    set(Shortcut::AndOfTwo, junction_of_two<0>);
    set(Shortcut::OrOfTwo, junction_of_two<1>);
    set(Shortcut::If, choice);
    set(Shortcut::LeafIsNot, leaf_is_not);
    set(Shortcut::ToFloat, to_float);
    set(Shortcut::Distance, distance);
    set(Shortcut::RowOf, row_of);
    add_binary<Arith::Equal>(table);
    return table;
  }
};

constinit const Evaluator::CodeTable Evaluator::kShortcuts = Shortcuts::all();

}  // namespace dandori::detail
