// Constant evaluation: the values that can be worked out while compiling. They serve only warnings and limits. No
// module holds them, since an imported constant may change before the module is linked.
#pragma once

#include "analysis/dependencies.hpp"
#include "program/arithmetic.hpp"

namespace dandori::compiler {

struct Constant {
  // Identity is an enum's member or an object; its word is the symbol's id, and so in the enum's order. A Vector's word
  // is its x.
  enum class Kind : std::uint8_t { Unknown, Bool, Int, Float, Vector, Identity, None };

  Kind kind = Kind::Unknown;
  detail::Word word = 0;
  bool is_from_const = false;  // a named const decides it, and may well be a switch that is meant to be changed
  std::array<detail::Word, 2> y_and_z = {};

  bool is_known() const { return kind != Kind::Unknown; }
  bool is_number() const { return kind == Kind::Int || kind == Kind::Float; }
  std::array<detail::Word, 3> parts() const { return {word, y_and_z[0], y_and_z[1]}; }
  bool is(bool truth) const { return kind == Kind::Bool && (word != 0) == truth; }
  double number() const { return kind == Kind::Float ? double{detail::as_float(word)} : detail::as_int(word); }
};

// An int as a float, and anything else as it is.
Constant widened(Constant value);

class Constants {
 public:
  Constants(const Symbols& symbols, const Dependencies& dependencies);

  Constant of(const module::Node& node, const Scope* scope) const;
  // One step, from the values of the node's children. `fault` is only written when there is one.
  Constant combine(const module::Node& node, std::span<const Constant> operands, const Scope* scope,
                   detail::Fault& fault) const;

 private:
  Constant named(const module::Node& node, const Scope* scope) const;

  const Symbols& symbols_;
  std::vector<Constant> values_;  // for each symbol
};

}  // namespace dandori::compiler
