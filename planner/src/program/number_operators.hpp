// Which operation each of a module's operators on numbers stands for. The compiler and the linker both fold with it.
#pragma once

#include "module/module.hpp"
#include "program/arithmetic.hpp"

namespace dandori::detail {

struct NumberOperator {
  module::Op op;
  Arith on_ints;  // the same as on_floats if it takes only floats
  Arith on_floats;
};

// `op` must be one of these.
inline NumberOperator number_operator(module::Op op) {
  using module::Op;
  static constexpr NumberOperator kAll[] = {
      {Op::Add, Arith::AddInt, Arith::AddFloat},
      {Op::Subtract, Arith::SubtractInt, Arith::SubtractFloat},
      {Op::Multiply, Arith::MultiplyInt, Arith::MultiplyFloat},
      {Op::Divide, Arith::DivideInt, Arith::DivideFloat},
      {Op::Remainder, Arith::RemainderInt, Arith::RemainderFloat},
      {Op::Min, Arith::MinInt, Arith::MinFloat},
      {Op::Max, Arith::MaxInt, Arith::MaxFloat},
      {Op::Abs, Arith::AbsInt, Arith::AbsFloat},
      {Op::Sqrt, Arith::Sqrt, Arith::Sqrt},
      {Op::Floor, Arith::Floor, Arith::Floor},
      {Op::Round, Arith::Round, Arith::Round},
      {Op::Ramp, Arith::Ramp, Arith::Ramp},
      {Op::Smoothstep, Arith::Smoothstep, Arith::Smoothstep},
  };
  const NumberOperator* found = std::ranges::find(kAll, op, &NumberOperator::op);
  DANDORI_ASSERT(found != std::end(kAll));
  return *found;
}

}  // namespace dandori::detail
