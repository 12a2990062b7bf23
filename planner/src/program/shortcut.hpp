// A Shortcut names a common pattern of Term, for which the plain evaluator has code that needs to ask no questions.
//
// It never changes what a Term means, so nothing else reads it, and a Term that has none is only slower.
#pragma once

#include "program/arithmetic.hpp"

namespace dandori::detail {

enum class Shortcut : std::uint8_t {
  None,
  Large,  // a whole expression whose work has to be counted
  Flag,   // a bool variable without indices
  // These two are leaves, and so is a constant without a fault.
  Scalar,  // any other variable without indices
  Local,
  // A table's cell, whose indices are leaves.
  WordByLocal,  // of anything but bools
  CellByOne,
  CellByTwo,
  // A call of a def that is not large, and has no locals but its parameters.
  DefOfNothing,
  DefOfLocal,
  DefOfLeaf,
  DefOfOne,
  Not,
  And,
  Or,
  AndOfTwo,
  OrOfTwo,
  If,
  LeafIsNot,  // a leaf != a constant
  ToFloat,
  Distance,     // the length of three differences
  RowOf,        // sum(row in 0..last, if table(row) == leaf then row + 1 else 0)
  FirstBinary,  // see `binary_shortcut`
};

// An expression of more operations than this, with its defs written out, is large.
constexpr std::uint32_t kMostSmallSize = 128;

enum class Operands : std::uint8_t { Any, ConstantFirst, ConstantSecond, Leaves };
constexpr std::size_t kOperandPatterns = 4;

// For an operation that `is_basic`, with two operands.
constexpr Shortcut binary_shortcut(Arith operation, Operands operands) {
  return static_cast<Shortcut>(static_cast<std::size_t>(Shortcut::FirstBinary) +
                               static_cast<std::size_t>(operation) * kOperandPatterns +
                               static_cast<std::size_t>(operands));
}

constexpr std::size_t kShortcutCount = static_cast<std::size_t>(binary_shortcut(kLastBasic, Operands::Leaves)) + 1;

}  // namespace dandori::detail
