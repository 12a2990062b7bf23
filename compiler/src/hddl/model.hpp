// An HDDL domain and problem with their names resolved to numbers. It stands between reading and emitting, so that the
// passes (passes.hpp) can rewrite plain data and not syntax.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dandori::compiler::hddl {

using Id = std::uint32_t;
constexpr Id kObjectType = 0;  // the type above all others
constexpr Id kEquality = 0;    // a predicate

struct Origin {
  bool in_problem = false;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Term {
  // Any is some member of a type, in what a task may change.
  enum class Is : std::uint8_t { Object, Variable, Any };

  Is is = Is::Object;
  Id id = 0;

  static Term variable(std::size_t index) { return {Is::Variable, static_cast<Id>(index)}; }
  bool is_variable() const { return is == Is::Variable; }
  auto operator<=>(const Term&) const = default;
};

struct Literal {
  Id predicate = kEquality;
  bool positive = true;
  std::vector<Term> terms;

  bool operator==(const Literal&) const = default;
  bool operator<(const Literal& other) const {
    return std::tie(predicate, positive, terms) < std::tie(other.predicate, other.positive, other.terms);
  }
};

// Negations stand only in literals.
struct Formula {
  enum class Is : std::uint8_t { Literal, And, Or, Forall, Exists };

  Is is = Is::And;
  Literal literal;
  Id variable = 0;  // of a quantifier, which has one part
  std::vector<Formula> parts;
};

// All of these hold.
struct Condition {
  std::vector<Literal> literals;
  std::vector<Formula> formulas;

  void add(Formula formula);
};

struct Variable {
  std::string_view name;
  Id type = kObjectType;
};

struct Effect {
  Literal literal;
  std::vector<Id> for_all;
};

struct Subtask {
  Id task = 0;
  std::vector<Term> terms;
};

struct Method {
  std::string_view name;
  Origin origin;
  std::vector<Variable> variables;  // the task's parameters come first
  std::vector<Id> picks;            // in the order in which they are bound
  Condition precondition;           // with all that the types of its variables and of its subtasks ask
  std::vector<Subtask> subtasks;
};

struct Task {
  std::string_view name;
  Origin origin;
  bool primitive = false;
  bool helper = false;  // made by a pass; plans do not show it
  std::size_t arity = 0;
  std::vector<Variable> variables;  // the parameters, and then those of quantifiers
  Condition precondition;
  std::vector<Effect> effects;
  std::vector<Method> methods;
};

struct Type {
  std::string_view name;
  Origin origin;
  std::vector<Id> parents;
  std::vector<Id> ancestors;  // sorted, with itself
  std::vector<Id> members;    // sorted
  // A module's types form a tree, by first parents. False if this one has members or subtypes from other branches.
  bool is_branch = true;
  std::optional<Id> test;  // the predicate that holds of its members
};

struct Object {
  std::string_view name;
  Origin origin;
  std::vector<Id> types;
};

struct Predicate {
  std::string_view name;
  Origin origin;
  std::vector<Id> types;
  bool changes = false;
  std::size_t fact_count = 0;
  std::vector<Id> facts;  // true at the start, row after row
};

// A part of the distance to the goal: while the literal is false, the weight and the needs.
struct Estimate {
  Literal literal;
  std::uint32_t weight = 1;
  std::vector<Estimate> needs;
};

class Model {
 public:
  Model();

  // A name that lasts as long as the model.
  std::string_view keep(std::string name) { return names_.emplace_back(std::move(name)); }

  bool is_subtype(Id type, Id ancestor) const;
  bool is_member(Id object, Id type) const;
  // False only if no object can have both types.
  bool overlap(Id first, Id second) const;
  // The type's test, applied to the term.
  Literal membership(Term term, Id type);

  // In the tree of types.
  Id cover(Id type) const { return types[type].is_branch ? type : kObjectType; }
  bool is_under(Id type, Id ancestor) const;
  Id common_ancestor(Id first, Id second) const;

  std::vector<Type> types;
  std::vector<Object> objects;
  std::vector<Predicate> predicates;
  std::vector<Task> tasks;
  std::optional<Id> root;  // its one method is the problem's network
  std::vector<Variable> goal_variables;
  Condition goal;
  std::vector<Estimate> distance;

 private:
  std::deque<std::string> names_;
  mutable std::map<std::pair<Id, Id>, bool> overlaps_;
};

inline Id type_of(Term term, std::span<const Variable> variables) {
  return term.is_variable() ? variables[term.id].type : term.id;
}

// With each variable replaced by the term of its number.
Literal substituted(Literal literal, std::span<const Term> terms);

// Visits each term, those of quantified variables too.
template <class SomeFormula, class Visit>
void for_each_term(SomeFormula& formula, const Visit& visit) {
  for (auto& term : formula.literal.terms) visit(term);
  for (auto& part : formula.parts) for_each_term(part, visit);
}

}  // namespace dandori::compiler::hddl
