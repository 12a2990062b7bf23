// A Term is an expression after linking, as a tree: names resolved, types checked, constants folded. A Statement is the
// same for a line of an `effect` or a `set`.
#pragma once

#include "module/module.hpp"
#include "program/shortcut.hpp"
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
  Extern,    // `value` is the Extern, and the operands are its arguments
  Compute,   // `arith` on the operands
  Not,
  And,
  Or,
  If,
  // These five run the local in slot `value` over the members of `over`. If that is kIntType, they run it over the
  // items of a Source instead, which is their last operand.
  Exists,
  Forall,
  Count,
  Sum,
  Best,
  Starts,  // `value` is the pattern, and the operands are its arguments, if it has any
  Did,
  Wildcard,
  // The SOURCE of `x in SOURCE`, which has no value of its own. Its operands are `first`, `last` and `item`. The first
  // two are worked out once. A counter in the slot `value` then runs from the one to the other, and `item` gives each
  // item from that counter. Only the first `over` items count. A vector has three operands for its item, and a loop
  // over them takes three slots.
  Source,
  Next,  // the member of the object type `over` that follows its operand: the first after `none`, `none` after the last
  Draw,  // random(a, b), which no search ever meets
  Let,   // the second operand, with the first in the slot `value`
  Vector,  // its three parts. The Binder takes it apart, but for the item of a ListEdit and the place of a Send.
};

struct Term {
  Form form = Form::Constant;
  Arith arith = Arith::Equal;
  Fault fault = Fault::None;  // what folding this constant met
  Shortcut shortcut = Shortcut::None;
  TypeId type = kBoolType;
  Word value = 0;
  TypeId over = 0;
  std::span<const Term> operands;
  Origin origin;

  bool is_constant() const { return form == Form::Constant; }
  bool is_plain_constant() const { return is_constant() && fault == Fault::None; }
  bool is_loop() const { return form >= Form::Exists && form <= Form::Best; }
  // The terms for each word of its value.
  std::span<const Term> words() const { return form == Form::Vector ? operands : std::span(this, 1); }
  bool is_fixed() const { return std::ranges::all_of(words(), &Term::is_constant); }
  // Of one that is.
  Words fixed_words() const {
    Words all = {};
    std::ranges::transform(words(), all.begin(), &Term::value);
    return all;
  }
  // Of a loop: null if it runs over a type.
  const Term* source() const { return over == kIntType ? &operands.back() : nullptr; }
  // Of a Source.
  std::span<const Term> item() const { return operands.subspan(2); }
  bool is_range() const { return operands[2].form == Form::Local && operands[2].value == value; }
  // Of a word that this number gave.
  double number(Word word) const {
    DANDORI_ASSERT(type == kIntType || type == kFloatType);
    return type == kIntType ? as_int(word) : static_cast<double>(as_float(word));
  }
};

struct Statement {
  // What a `push`, `remove` or `clear` means. Several agents may make one in the same tick, so a running agent cannot
  // go by the cells that it writes.
  struct ListEdit {
    module::Op op = module::Op::Push;
    std::uint32_t variable = 0;
    Term item;
  };

  // Assign, AddAssign, SubtractAssign: `target` is a Variable. The `value` of `+=` and `-=` is the whole sum.
  // Let: `target` is a Local. Several may write to the same slot.
  // Branch: `value` is the condition.
  // For: `target` is a Local. It runs over `value` if that is a Source, and else over its own type.
  // Send: the operands of `value` are the payload, and its `value` is the event. `target` is whom it goes to, a
  //   Wildcard for all, or a Vector with the range as a fourth operand. No search ever meets one.
  // LayerAt: `target` is a Vector whose operands are a place or an object, whose `value` is the layer, and whose
  // `arith` is
  //   Equal for `=`. No search meets one either.
  module::Op op = module::Op::Assign;
  Term target;
  Term value;
  std::span<const Statement> body;
  std::span<const Statement> otherwise;
  Origin origin;
  const ListEdit* edit = nullptr;  // then this is a Branch that is always taken, whose body does the same
};

using Statements = std::span<const Statement>;

}  // namespace dandori::detail
