// A `query` after linking. The planner's own Query is another thing: a task to be planned.
#pragma once

#include "program/term.hpp"

namespace dandori::detail {

// `score E weight W`. Both are floats.
struct Criterion {
  Term score;
  Term weight;
  Origin origin;
};

// A `where`, or one part of its `and`.
struct Filter {
  Term condition;
  Origin origin;  // of the `where`
};

struct QueryOption {
  Term when;
  Term item;    // a Local, of three slots for a vector
  Term source;  // a Source, or else it takes all members of the item's type
  std::span<const Filter> filters;
  std::span<const Criterion> criteria;
  std::uint32_t take = 1;
  Term apart;  // floats, which are 0 if the clause was not written
  Term shuffle;
  Origin origin;
};

// Its first locals are its parameters.
struct SpatialQuery {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
  TypeId type = 0;
  std::uint32_t question = 0;  // among the Program's externs
  std::span<const QueryOption> options;
  std::uint32_t most_results = 0;
  std::uint32_t local_count = 0;
  std::uint32_t depth = 0;  // of its deepest expression
  Origin origin;
};

}  // namespace dandori::detail
