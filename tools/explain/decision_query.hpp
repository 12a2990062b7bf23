// What is to be explained: a task in a state, with what else a game's agent brought to the search. It is in the
// runtime's own terms, as numbers and words, since the analyses work below its public API.
#pragma once

#include <limits>
#include <map>
#include <vector>

#include "search/search.hpp"
#include "tools/data/values.hpp"
#include "tools/explain/explanation.hpp"

namespace dandori::tools::explain {

using detail::Alternative;
using detail::DomainData;
using detail::Evaluator;
using detail::Log;
using detail::Preference;
using detail::Program;
using detail::Replay;
using detail::Snapshot;
using detail::TypeId;
using detail::Variable;
using detail::Word;
using Words = std::vector<Word>;

// A resource, and one of its cells.
using ResourceCell = std::pair<std::uint32_t, std::uint64_t>;

struct DecisionQuery {
  // The State must outlive it, and stay as it is.
  DecisionQuery(const State& from, const data::TaskCall& call);

  const DomainData& domain() const { return *state->domain; }

  const detail::StateData* state;
  std::uint32_t task = 0;
  Words arguments;
  Words history;                                                         // of an agent's running plan, or empty
  Words excluded;                                                        // as in detail::Request
  std::uint64_t work_limit = std::numeric_limits<std::uint64_t>::max();  // that a game gave the decision itself
  std::optional<std::uint64_t> memory;  // likewise, in bytes, if the search was cut short
  std::map<ResourceCell, std::vector<Holder>> holders;
};

Word word_of(const Snapshot& snapshot, TypeId type, Value value);
Words words_of(const Snapshot& snapshot, std::span<const TypeId> types, std::span<const Value> values);

// `read(variable, cell)` gives the words of the list and of its size.
template <class Read>
std::vector<Value> items_of(const Snapshot& snapshot, const Variable& list, const Read& read) {
  std::vector<Value> items;
  for (Word at = 0; at < read(list.list_size(), 0); ++at)
    items.push_back(detail::to_value(*snapshot.domain->schema, snapshot.roster, list.type, read(list, at)));
  return items;
}

inline Value value_of(const Snapshot& snapshot, TypeId type, Word word) {
  return detail::to_value(*snapshot.domain->schema, snapshot.roster, type, word);
}

}  // namespace dandori::tools::explain
