// The vars, consts, defs, queries and senses that the agents of a run declare beyond the top level. Two characters may
// give one name different types, so a name has one or more *meanings*.
#pragma once

#include <deque>
#include <map>

#include "formula/formula_checker.hpp"
#include "program/variable.hpp"
#include "tools/simulate/scenario_agents.hpp"

namespace dandori::tools::simulate {

struct Meaning {
  const compiler::Symbol* symbol = nullptr;
  const detail::Variable* variable = nullptr;  // null unless it is a var; of several lists, the one with most room
};

class AgentValues {
 public:
  using Meanings = std::vector<Meaning*>;

  // It leaves out the names of the objects that have been added to the checker.
  void add(const ScenarioAgent& agent, const compiler::FormulaChecker& checker);

  // Vars come first, and among them floats, which an int can be read as.
  const std::map<std::string, Meanings, std::less<>>& all() const { return all_; }
  std::span<const Meaning* const> of_any(std::string_view name) const;
  // Null if it has no such name.
  const Meaning* of(const ScenarioAgent& agent, std::string_view name) const;
  // The first agent of each Domain.
  std::span<const ScenarioAgent* const> characters() const { return characters_; }

 private:
  std::deque<Meaning> meanings_;
  std::map<std::string, Meanings, std::less<>> all_;
  std::map<const void*, std::map<std::string_view, const Meaning*>> by_domain_;
  std::vector<const ScenarioAgent*> characters_;
};

// The same for all agents that share a Domain.
const void* domain_key(const ScenarioAgent& agent);

}  // namespace dandori::tools::simulate
