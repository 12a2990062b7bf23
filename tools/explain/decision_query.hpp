// What is to be explained: a task in a state, with what else a game's agent brought to the search. It is in the
// runtime's own terms, as numbers and words, since the analyses work below its public API.
#pragma once

#include <limits>
#include <vector>

#include "search/search.hpp"
#include "tools/data/values.hpp"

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
};

Word word_of(const Snapshot& snapshot, TypeId type, Value value);
Words words_of(const Snapshot& snapshot, std::span<const TypeId> types, std::span<const Value> values);

inline Value value_of(const Snapshot& snapshot, TypeId type, Word word) {
  return detail::to_value(*snapshot.domain->schema, snapshot.roster, type, word);
}

}  // namespace dandori::tools::explain
