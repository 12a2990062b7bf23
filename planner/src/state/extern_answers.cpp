#include "state/extern_answers.hpp"

namespace dandori::detail {

bool is_asked_at_none(const Schema& schema, const Extern& asked, const Word* arguments) {
  for (std::size_t i = 0; i < asked.parameters.size(); ++i) {
    if (arguments[i] == 0 && schema.types[asked.parameters[i]].kind == Kind::Object) return true;
  }
  return false;
}

Word ask_host(const DomainData& domain, Roster roster, std::uint64_t user, std::uint32_t index, const Word* arguments) {
  const Schema& schema = *domain.schema;
  const Extern& asked = domain.program.externs[index];
  if (asked.binding.answer == nullptr || is_asked_at_none(schema, asked, arguments)) return asked.declared;
  alignas(Value) std::byte room[sizeof(Value) * limits::kParameters];
  DANDORI_ASSERT(asked.parameters.size() <= limits::kParameters);
  auto* values = reinterpret_cast<Value*>(room);
  for (std::size_t i = 0; i < asked.parameters.size(); ++i) {
    new (values + i) Value(to_value(schema, roster, asked.parameters[i], arguments[i]));
  }
  const Value answer = call_host(asked.binding.answer, asked.binding.user, user, {values, asked.parameters.size()});
  Word word = 0;
  return to_word(schema, roster, asked.type, answer, word) == Code::Ok ? word : asked.declared;
}

Word ExternAnswers::ask(const Snapshot& snapshot, std::uint32_t index, const Word* arguments) {
  const Extern& asked = snapshot.domain->program.externs[index];
  if (asked.binding.answer == nullptr) return asked.declared;
  Word key[limits::kParameters + 1];
  key[0] = index;
  std::copy_n(arguments, asked.parameters.size(), key + 1);
  const std::span<const Word> question(key, asked.parameters.size() + 1);
  if (const Answer* known = earlier_ == nullptr ? nullptr : earlier_->answers_.find(question)) return known->word;
  const auto [answer, added] = answers_.find_or_add(question);
  if (added) answer->word = ask_host(*snapshot.domain, snapshot.roster, snapshot.user, index, arguments);
  return answer->word;
}

}  // namespace dandori::detail
