// A Term is an expression after linking, as a tree: names resolved, types checked, constants folded. A Statement is the
// same for a line of an `effect` or a `set`.
#pragma once

#include "module/module.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

// Where something was written.
struct Origin {
  const module::Node* node = nullptr;
  const module::Unit* unit = nullptr;

  SourcePosition position() const { return unit->position_of(*node); }
};

enum class Form : std::uint8_t {
  Constant,  // `value` is the word
  Local,     // `value` is the slot
  Variable,  // `value` is the variable, and the operands are a table's indices
  Def,       // `value` is the def, and the operands are its arguments
  Extern,
  Compute,  // `arith` on the operands
  Not,
  And,
  Or,
  If,
  Exists,  // these five run the local in slot `value` over the members of `over`
  Forall,
  Count,
  Sum,
  Best,
  Starts,  // `value` is the pattern, and the operands are its arguments, if it has any
  Did,
  Wildcard,
};

struct Term {
  Form form = Form::Constant;
  Arith arith = Arith::Equal;
  Fault fault = Fault::None;  // what folding this constant met
  TypeId type = kBoolType;
  Word value = 0;
  TypeId over = 0;
  std::span<const Term> operands;
  Origin origin;

  bool is_constant() const { return form == Form::Constant; }
  bool is_loop() const { return form >= Form::Exists && form <= Form::Best; }
  // Of a word that this number gave.
  double number(Word word) const {
    DANDORI_ASSERT(type == kIntType || type == kFloatType);
    return type == kIntType ? as_int(word) : static_cast<double>(as_float(word));
  }
};

struct Statement {
  // Assign, AddAssign, SubtractAssign, Branch or For. The `value` of `+=` and `-=` is the whole sum or difference.
  module::Op op = module::Op::Assign;
  Term target;  // the variable that is written, or the local of a `for`
  Term value;   // or a branch's condition
  std::span<const Statement> body;
  std::span<const Statement> otherwise;
  Origin origin;
};

using Statements = std::span<const Statement>;

}  // namespace dandori::detail
