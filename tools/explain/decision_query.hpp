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
// One value of any type, of which only a vector has more than one word.
using ValueWords = detail::Words;

// A resource, and one of its cells.
using ResourceCell = std::pair<std::uint32_t, std::uint64_t>;

// A question, by its first Extern, and a row of arguments.
struct AskedQuestion {
  std::uint32_t question = 0;
  Words arguments;

  auto operator<=>(const AskedQuestion&) const = default;
};

struct DecisionQuery {
  // The State must outlive it, and stay as it is.
  DecisionQuery(const State& from, const data::TaskCall& call);
  // Only the state, in which to ask a `query`.
  explicit DecisionQuery(const State& from) : state(detail::Access::data(from)) {}

  const DomainData& domain() const { return *state->domain; }

  const detail::StateData* state;
  std::uint32_t task = 0;
  Words arguments;
  Words history;                                                         // of an agent's running plan, or empty
  Words excluded;                                                        // as in detail::Request
  float place_tolerance = 0;                                             // likewise
  std::uint64_t query_seed = 0;                                          // of a query's `shuffle`
  std::uint64_t work_limit = std::numeric_limits<std::uint64_t>::max();  // that a game gave the decision itself
  std::optional<std::uint64_t> memory;  // likewise, in bytes, if the search was cut short
  std::map<ResourceCell, std::vector<Holder>> holders;
  detail::WorkWatcher* watcher = nullptr;  // of all that is evaluated on a Scratchpad
};

ValueWords words_of(const Snapshot& snapshot, TypeId type, Value value);
Words words_of(const Snapshot& snapshot, std::span<const TypeId> types, std::span<const Value> values);

// Of a type that may be kVectorType.
inline Value value_of(const Snapshot& snapshot, TypeId type, const Word* words) {
  return detail::to_whole_value(*snapshot.domain->schema, snapshot.roster, type, words);
}
// Of a row.
std::vector<Value> values_of(const Snapshot& snapshot, std::span<const TypeId> types, const Word* words);

// Of a variable that is no Component. `read(variable, cell)` gives one word.
template <class Read>
Value cell_value(const Snapshot& snapshot, const Variable& variable, std::uint64_t cell, const Read& read) {
  ValueWords words = {};
  std::ranges::transform(variable.parts(), words.begin(), [&](const Variable& part) { return read(part, cell); });
  return value_of(snapshot, variable.value_type(), words.data());
}

template <class Read>
std::vector<Value> items_of(const Snapshot& snapshot, const Variable& list, const Read& read) {
  const Word size = read(list.list_size(), 0);
  std::vector<Value> items;
  items.reserve(size);
  for (Word at = 0; at < size; ++at) items.push_back(cell_value(snapshot, list, at, read));
  return items;
}

// The questions among these that a `query` answers, by their numbers and arguments.
std::vector<AskedQuestion> queries_among(const detail::ExternAnswers& answers, const Program& program);

}  // namespace dandori::tools::explain
