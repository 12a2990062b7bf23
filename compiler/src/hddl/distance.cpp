#include <algorithm>
#include <set>
#include <unordered_map>

#include "hddl/passes.hpp"
#include "support/hash.hpp"

namespace dandori::compiler::hddl {
namespace {

// With more goals than this, counting them is guide enough.
constexpr std::size_t kMostGoalsToTrace = 4;
// Past these, the search goes without.
constexpr std::int64_t kMostRelaxedWork = 4'000'000;
constexpr std::size_t kMostTracedFacts = 500;
constexpr std::size_t kDeepestTrace = 60;
constexpr Id kNoAtom = ~Id{0};

// Finds a way to the goal as if nothing were ever deleted, and as if any subtask could start as soon as its method has.
// That only guides the search, so it need not be exact: atoms are told apart by their hashes alone.
class RelaxedPlan {
 public:
  explicit RelaxedPlan(Model& model) : model_(model) {}

  // False if it finds no way within its work.
  bool run(Id root) {
    for (Id id = 0; id < model_.predicates.size() && work_left_ > 0; ++id) {
      const Predicate& predicate = model_.predicates[id];
      const std::size_t width = predicate.types.size();
      for (std::size_t row = 0; row < predicate.fact_count; ++row) {
        add(id, std::span(predicate.facts).subspan(row * width, width));
      }
    }
    add(call_of(root), {});
    for (std::size_t known = 0; known != atoms_.size() && work_left_ > 0 && !has_goals();) {
      known = atoms_.size();
      // It grows meanwhile.
      for (std::size_t next = 0; next < compound_calls_.size() && work_left_ > 0;) decompose(compound_calls_[next++]);
      apply_actions();
    }
    if (!has_goals()) return false;
    is_traced_.resize(atoms_.size());
    for (Estimate& goal : model_.distance) {
      if (goal.literal.positive) trace(find(goal.literal), goal.needs, 0);
    }
    return true;
  }

 private:
  // A fact, or a call of a task.
  struct Atom {
    Id relation = 0;
    std::vector<Id> objects;
    Id call = kNoAtom;      // of the action that added the fact, or of the task whose method made the call
    std::vector<Id> needs;  // the facts that can change, of that action's or method's precondition
  };

  Id call_of(Id task) const { return static_cast<Id>(model_.predicates.size()) + task; }
  const Task& task_of(Id atom) const { return model_.tasks[atoms_[atom].relation - model_.predicates.size()]; }

  static std::uint64_t hash_of(Id relation, std::span<const Id> objects) {
    std::uint64_t hash = detail::scramble(relation + 1);
    for (const Id object : objects) hash = detail::scramble(hash + object);
    return hash;
  }

  std::span<const Id> ground(const std::vector<Term>& terms) {
    row_.clear();
    for (const Term term : terms) row_.push_back(term.is_variable() ? values_[term.id] : term.id);
    return row_;
  }

  Id find(const Literal& literal) {
    --work_left_;
    const auto found = ids_.find(hash_of(literal.predicate, ground(literal.terms)));
    return found == ids_.end() ? kNoAtom : found->second;
  }

  void add(Id relation, std::span<const Id> objects, Id call = kNoAtom, std::span<const Literal> precondition = {}) {
    constexpr std::int64_t kWorkOfAnAtom = 8;
    --work_left_;
    const auto id = static_cast<Id>(atoms_.size());
    if (!ids_.try_emplace(hash_of(relation, objects), id).second) return;
    work_left_ -= kWorkOfAnAtom;
    atoms_.push_back({relation, {objects.begin(), objects.end()}, call});
    for (const Literal& literal : precondition) {
      if (literal.positive && model_.predicates[literal.predicate].changes) atoms_[id].needs.push_back(find(literal));
    }
    if (relation >= model_.predicates.size())
      (task_of(id).primitive ? waiting_actions_ : compound_calls_).push_back(id);
  }

  bool may_hold(const Literal& literal) {
    if (literal.predicate == kEquality) {
      const std::span<const Id> sides = ground(literal.terms);
      return (sides[0] == sides[1]) == literal.positive;
    }
    if (!literal.positive && model_.predicates[literal.predicate].changes) return true;
    return (find(literal) != kNoAtom) == literal.positive;
  }

  bool has_goals() {
    return std::ranges::all_of(model_.goal.literals, [this](const Literal& goal) { return may_hold(goal); });
  }

  void decompose(Id call) {
    for (const Method& method : task_of(call).methods) {
      values_ = atoms_[call].objects;
      values_.resize(method.variables.size(), kNoAtom);
      join(call, method, 0, method.precondition.literals);
    }
  }

  // The literals are in the order in which the picks bind them.
  void join(Id call, const Method& method, std::size_t picked, std::span<const Literal> untested) {
    --work_left_;
    const auto is_bound = [this](Term term) { return !term.is_variable() || values_[term.id] != kNoAtom; };
    for (; !untested.empty() && std::ranges::all_of(untested[0].terms, is_bound); untested = untested.subspan(1)) {
      if (!may_hold(untested[0])) return;
    }
    if (picked == method.picks.size()) {
      for (const Subtask& subtask : method.subtasks) {
        add(call_of(subtask.task), ground(subtask.terms), call, method.precondition.literals);
      }
      return;
    }
    const Id pick = method.picks[picked];
    for (const Id object : model_.types[method.variables[pick].type].members) {
      if (work_left_ <= 0) break;
      values_[pick] = object;
      join(call, method, picked + 1, untested);
    }
    values_[pick] = kNoAtom;
  }

  void apply_actions() {
    const auto apply = [this](Id call) {
      const Task& action = task_of(call);
      const std::vector<Literal>& precondition = action.precondition.literals;
      values_ = atoms_[call].objects;
      if (!std::ranges::all_of(precondition, [this](const Literal& literal) { return may_hold(literal); }))
        return false;
      for (const Effect& effect : action.effects) {
        if (!effect.literal.positive || !effect.for_all.empty()) continue;
        add(effect.literal.predicate, ground(effect.literal.terms), call, precondition);
      }
      return true;
    };
    for (bool applied = true; applied && work_left_ > 0;) applied = std::erase_if(waiting_actions_, apply) != 0;
  }

  // What the fact's action needed, and the methods above that action.
  void trace(Id fact, std::vector<Estimate>& needs, std::size_t depth) {
    for (Id atom = fact; atom != kNoAtom && depth < kDeepestTrace; atom = atoms_[atom].call) {
      if (atom != fact && is_traced_[atom]) return;
      is_traced_[atom] = true;
      for (const Id need : atoms_[atom].needs) {
        if (is_traced_[need] || traced_count_ == kMostTracedFacts) continue;
        ++traced_count_;
        Estimate estimate{{atoms_[need].relation}};
        for (const Id object : atoms_[need].objects) estimate.literal.terms.push_back({Term::Is::Object, object});
        trace(need, estimate.needs, depth + 1);
        needs.push_back(std::move(estimate));
      }
    }
  }

  Model& model_;
  std::int64_t work_left_ = kMostRelaxedWork;
  std::vector<Atom> atoms_;
  std::unordered_map<std::uint64_t, Id> ids_;
  std::vector<Id> compound_calls_;
  std::vector<Id> waiting_actions_;
  std::vector<Id> values_;  // of the variables at hand
  std::vector<Id> row_;
  std::vector<bool> is_traced_;
  std::size_t traced_count_ = 0;
};

// Where only one effect in the domain can give a fact, what its action needs must come true before.
class Landmarks {
 public:
  explicit Landmarks(const Model& model) : model_(model), achievers_(model.predicates.size()) {
    for (const Task& task : model.tasks) {
      for (const Effect& effect : task.effects) {
        if (effect.literal.positive) achievers_[effect.literal.predicate].emplace_back(&task, &effect.literal);
      }
    }
  }

  std::size_t count() const { return traced_.size(); }

  void trace(Estimate& fact, std::size_t depth) {
    const auto& achievers = achievers_[fact.literal.predicate];
    if (!fact.literal.positive || achievers.size() != 1 || depth == kDeepestTrace) return;
    const auto [action, effect] = achievers[0];
    std::vector<Term> values(action->variables.size(), {Term::Is::Any});
    for (std::size_t i = 0; i < effect->terms.size(); ++i) {
      if (effect->terms[i].is_variable()) values[effect->terms[i].id] = fact.literal.terms[i];
    }
    for (const Literal& general : action->precondition.literals) {
      const Literal need = substituted(general, values);
      const bool is_ground = std::ranges::count(need.terms, Term::Is::Any, &Term::is) == 0;
      if (!is_ground || !model_.predicates[need.predicate].changes || traced_.size() == kMostTracedFacts) continue;
      if (traced_.insert(need).second) trace(fact.needs.emplace_back(Estimate{need}), depth + 1);
    }
  }

 private:
  const Model& model_;
  std::vector<std::vector<std::pair<const Task*, const Literal*>>> achievers_;  // by predicate
  std::set<Literal> traced_;
};

}  // namespace

void trace_goals(Model& model) {
  if (!model.root || model.distance.empty() || model.distance.size() > kMostGoalsToTrace) return;
  // Landmarks are certain and cheap to find, but often too few to guide a search.
  constexpr std::size_t kEnoughLandmarks = 3;
  std::vector<Estimate> by_landmarks = model.distance;
  Landmarks landmarks(model);
  for (Estimate& goal : by_landmarks) landmarks.trace(goal, 0);
  if (landmarks.count() >= kEnoughLandmarks || !RelaxedPlan(model).run(*model.root))
    model.distance = std::move(by_landmarks);
}

}  // namespace dandori::compiler::hddl
