// Small random HDDL problems, with a meaning that owes nothing to the reader.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dandori/library.hpp"
#include "dandori/planner.hpp"

namespace dandori::testing_hddl {

constexpr int kObjects = 4;
constexpr int kTypes = 4;  // the first is `object`
constexpr int kArities[] = {0, 0, 1, 1, 2, 1, 2};
constexpr int kChangingPredicates = 5;
constexpr int kEquals = -1;
constexpr int kSortOf = -2;  // its second term is a type

using Facts = std::uint64_t;
using Row = std::vector<int>;  // objects; as terms, the variables follow them

struct Sentence {
  enum class Is : std::uint8_t { Atom, Not, And, Or, Imply, Forall, Exists };

  Is is = Is::And;
  int symbol = 0;  // an atom's predicate, or the type of a quantifier, which binds the next variable
  Row terms;
  std::vector<Sentence> parts;
};

struct Invocation {
  int task = 0;
  Row terms;
};

// An action, a method or the problem's network.
struct Recipe {
  Row types;  // of its variables
  Invocation head;
  Sentence precondition;
  Sentence effect;
  std::vector<Invocation> subtasks;
};

struct RandomProblem {
  explicit RandomProblem(std::uint32_t seed);

  std::string domain_text() const;
  std::string problem_text() const;

  std::vector<Row> parents;       // by type
  std::vector<Row> object_types;  // by object
  std::vector<Row> task_types;    // the actions come first
  int action_count = 0;
  std::vector<Recipe> recipes;  // here too
  Recipe network;
  Facts start = 0;
  Sentence goal;
};

Facts bit_of(int predicate, const Row& objects);

// The fewest actions with which the network can end in each state. Nothing if there are too many states to list.
std::optional<std::vector<std::pair<Facts, int>>> endings_of(const RandomProblem& problem);
bool meets_goal(const RandomProblem& problem, Facts facts);
// Whether the plan's tree is a decomposition of the network that can be carried out, and meets the goal.
bool is_solution(const RandomProblem& problem, const Plan& plan, const Library& library);

}  // namespace dandori::testing_hddl
