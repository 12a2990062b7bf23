// The graph of which declaration uses which. It finds the recursion that the language forbids, and gives the later
// analyses an order in which to work.
#pragma once

#include "check/symbols.hpp"

namespace dandori::compiler {

// A checked declaration, at the top level or in a skill or an agent.
struct Definition {
  const module::Node* node = nullptr;
  const File* file = nullptr;
  const Scope* scope = nullptr;
  const Symbol* symbol = nullptr;  // an `extend` has its task's; null for a `use`
};

struct Dependencies {
  // Consts, defs, queries and skills come after those that they use, unless there is a cycle.
  std::vector<Definition> definitions;
  std::vector<std::uint32_t> places;      // for each symbol: 1 + the index of its own definition, or 0
  std::vector<bool> is_called;            // for each symbol: a `do` or a `plan` names it
  std::vector<std::uint32_t> components;  // for each symbol; tasks that lead to each other have the same

  // Null if it has none.
  const Definition* definition_of(const Symbol* symbol) const {
    return symbol == nullptr || places[symbol->id] == 0 ? nullptr : &definitions[places[symbol->id] - 1];
  }
};

// Reports defs, consts, queries, skills and behaviours that are recursive. It can follow errors in checking.
Dependencies find_dependencies(const Project& project, const Symbols& symbols, const Scope* query, Reporter& reporter);

}  // namespace dandori::compiler
