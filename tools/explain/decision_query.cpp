#include "tools/explain/decision_query.hpp"

#include <algorithm>

#include "tools/common/errors.hpp"

namespace dandori::tools::explain {

ValueWords words_of(const Snapshot& snapshot, TypeId type, Value value) {
  ValueWords words = {};
  const Code code = detail::to_whole_words(*snapshot.domain->schema, snapshot.roster, type, value, words.data());
  if (code != Code::Ok) fail(std::string(dandori::describe(code)));
  return words;
}

Words words_of(const Snapshot& snapshot, std::span<const TypeId> types, std::span<const Value> values) {
  Words words(types.size());
  const Code code = detail::to_words(*snapshot.domain->schema, snapshot.roster, types, values, words.data());
  if (code != Code::Ok) fail(std::string(dandori::describe(code)));
  return words;
}

std::vector<Value> values_of(const Snapshot& snapshot, std::span<const TypeId> types, const Word* words) {
  std::vector<Value> values(types.size());
  values.resize(detail::to_values(*snapshot.domain->schema, snapshot.roster, types, words, values.data()));
  return values;
}

std::vector<AskedQuestion> queries_among(const detail::ExternAnswers& answers, const Program& program) {
  std::vector<AskedQuestion> queries;
  answers.for_each([&](std::uint32_t question, const Word* arguments, std::span<const Word> /*answer*/) {
    const detail::Extern& asked = program.externs[question];
    if (asked.question == detail::Question::Query)
      queries.push_back({question, Words(arguments, arguments + asked.parameters.size())});
  });
  std::ranges::sort(queries);
  return queries;
}

DecisionQuery::DecisionQuery(const State& from, const data::TaskCall& call)
    : state(detail::Access::data(from)),
      task(domain().task(call.task->handle)->index),
      arguments(words_of(state->view(), domain().program.tasks[task].parameters, call.arguments)) {}

}  // namespace dandori::tools::explain
