// The six comparisons, each with its negation and with the one that it becomes when its sides change places.
#pragma once

#include <algorithm>

#include "check/symbols.hpp"

namespace dandori::compiler {

struct Relation {
  Op op;
  Op opposite;
  Op mirrored;
};

constexpr Relation kRelations[] = {
    {Op::Equal, Op::NotEqual, Op::Equal},      {Op::NotEqual, Op::Equal, Op::NotEqual},
    {Op::Less, Op::GreaterEqual, Op::Greater}, {Op::LessEqual, Op::Greater, Op::GreaterEqual},
    {Op::Greater, Op::LessEqual, Op::Less},    {Op::GreaterEqual, Op::Less, Op::LessEqual}};

inline const Relation& relation_of(Op op) { return *std::ranges::find(kRelations, op, &Relation::op); }

}  // namespace dandori::compiler
