#include "tools/explain/decision_query.hpp"

#include "support/assert.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools::explain {

Word word_of(const Snapshot& snapshot, TypeId type, Value value) {
  Word word = 0;
  const Code code = detail::to_word(*snapshot.domain->schema, snapshot.roster, type, value, word);
  if (code != Code::Ok) fail(std::string(dandori::describe(code)));
  return word;
}

Words words_of(const Snapshot& snapshot, std::span<const TypeId> types, std::span<const Value> values) {
  DANDORI_ASSERT(values.size() <= types.size());
  Words words;
  for (const Value value : values) words.push_back(word_of(snapshot, types[words.size()], value));
  return words;
}

DecisionQuery::DecisionQuery(const State& from, const data::TaskCall& call)
    : state(detail::Access::data(from)),
      task(domain().task(call.task->handle)->index),
      arguments(words_of(state->view(), domain().program.tasks[task].parameters, call.arguments)) {}

}  // namespace dandori::tools::explain
