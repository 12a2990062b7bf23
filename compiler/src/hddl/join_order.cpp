#include <algorithm>

#include "hddl/passes.hpp"
#include "module/limits.hpp"

namespace dandori::compiler::hddl {
namespace {

// Greedy: the next pick is the one that is expected to have the fewest values, judging by the facts at the start.
class JoinOrder {
 public:
  JoinOrder(const Model& model, Method& method) : model_(model), method_(method), is_open_(method.variables.size()) {}

  void run() {
    std::vector<Id>& picks = method_.picks;
    std::vector<Literal>& literals = method_.precondition.literals;
    for (const Id pick : picks) is_open_[pick] = true;
    auto untested = std::stable_partition(literals.begin(), literals.end(),
                                          [this](const Literal& literal) { return is_bound(literal); });
    for (auto next = picks.begin(); next != picks.end(); ++next) {
      const auto best = std::ranges::min_element(next, picks.end(), {}, [&](Id pick) {
        return expected_values(pick, {untested, literals.end()});
      });
      std::rotate(next, best, best + 1);
      is_open_[*next] = false;
      const auto end =
          std::stable_partition(untested, literals.end(), [this](const Literal& literal) { return is_bound(literal); });
      // The linker draws a pick's values from the first fact that it can.
      std::stable_sort(untested, end, [&](const Literal& a, const Literal& b) {
        return cost_to_draw(a, *next) < cost_to_draw(b, *next);
      });
      untested = end;
    }
  }

 private:
  bool is_bound(const Literal& literal) const {
    return std::ranges::none_of(literal.terms, [this](Term term) { return term.is_variable() && is_open_[term.id]; });
  }

  double size_of(Id type) const { return std::max(static_cast<double>(model_.types[type].members.size()), 1.0); }

  // The share of a pick's values that pass.
  double selectivity(const Literal& literal, Id pick) const {
    if (!literal.positive) return 1;
    if (literal.predicate == kEquality) return 1 / size_of(method_.variables[pick].type);
    const Predicate& predicate = model_.predicates[literal.predicate];
    double share = std::max(static_cast<double>(predicate.fact_count), 1.0);
    for (const Id type : predicate.types) share /= size_of(type);
    return std::min(share, 1.0);
  }

  double expected_values(Id pick, std::span<const Literal> untested) {
    double values = size_of(method_.variables[pick].type);
    is_open_[pick] = false;
    for (const Literal& literal : untested) values *= is_bound(literal) ? selectivity(literal, pick) : 1;
    is_open_[pick] = true;
    return values;
  }

  // For each member of the type, in tests. A table that changes has no index, and is quickest along its last axis.
  double cost_to_draw(const Literal& literal, Id pick) const {
    if (!model_.predicates[literal.predicate].changes) return selectivity(literal, pick);
    return selectivity(literal, pick) + (literal.terms.back() == Term::variable(pick) ? 0.005 : 0.1);
  }

  const Model& model_;
  Method& method_;
  std::vector<bool> is_open_;
};

}  // namespace

void order_joins(Model& model) {
  for (Task& task : model.tasks) {
    for (Method& method : task.methods) {
      if (method.picks.size() <= limits::kParameters) JoinOrder(model, method).run();
    }
  }
}

}  // namespace dandori::compiler::hddl
