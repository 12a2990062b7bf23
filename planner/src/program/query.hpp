// A `query` after linking. The planner's own Query is another thing: a task to be planned.
//
// Its clauses are here twice. The filters and criteria are as they were written. The column steps and the checks say
// in what order query/run_query.hpp works the same clauses out.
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

// One operation on a column, which is a word for each item. Each step's column has that step's number.
struct ColumnStep {
  enum class Is : std::uint8_t {
    Item,      // the word `index` of the item. These come first.
    Uniform,   // `term`, which is the same for all items
    Bind,      // the same, but into the local `index`, for later steps' terms
    Apply,     // the form of `term`, on the columns of `operands`
               // These two are most of what queries do, and are quicker with uniform operands as single words.
    Distance,  // from its first three operands to the other three, which are Uniform
    Ramp,      // whose ends are Uniform
    Filter,    // removes the items for which its operand is false
    Score,     // its operand is the criterion `index`
  };

  bool gives_column() const { return is >= Is::Apply && is <= Is::Ramp; }

  Is is = Is::Item;
  bool fills_column = false;  // of a Uniform; otherwise it has only its first word
  const Term* term = nullptr;
  std::uint32_t frame = 0;  // where the locals of `term` begin, since it may be part of a def
  std::uint32_t index = 0;
  std::span<const std::uint32_t> operands;
};

// The dearest thing that a term may do.
enum class Expense : std::uint8_t { Arithmetic, Place, Loop, Host, Ray, Path };

// A filter or a criterion that is worked out for one item at a time, and only while that item may still win.
struct Check {
  static constexpr std::uint32_t kIsFilter = ~std::uint32_t{0};

  const Term* term = nullptr;
  std::uint32_t criterion = kIsFilter;
  Expense expense = Expense::Arithmetic;
  std::uint32_t work = 1;  // without what it asks
};

struct QueryOption {
  template <class Visit>
  void for_each_term(Visit&& visit) const {
    for (const Term* term : {&when, &source, &apart, &shuffle}) visit(*term);
    for (const Filter& filter : filters) visit(filter.condition);
    for (const Criterion& criterion : criteria) {
      visit(criterion.score);
      visit(criterion.weight);
    }
  }

  Term when;
  Term item;    // a Local, of three slots for a vector
  Term source;  // a Source, or else it takes all members of the item's type
  std::span<const Filter> filters;
  std::span<const Criterion> criteria;
  std::uint32_t take = 1;
  Term apart;  // floats, which are 0 if the clause was not written
  Term shuffle;
  bool shuffles = false;
  Origin origin;

  // Each filter and criterion is among the one or the other.
  std::span<const ColumnStep> steps;
  std::span<const Check> checks;  // the cheapest first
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
  Expense expense = Expense::Loop;
  Origin origin;
};

}  // namespace dandori::detail
