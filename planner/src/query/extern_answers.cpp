#include "query/extern_answers.hpp"

namespace dandori::detail {
namespace {

using KeyRoom = Word[limits::kParameters + 1];

std::span<const Word> key_for(const Program& program, std::uint32_t question, const Word* arguments, KeyRoom& room) {
  room[0] = question;
  return {room, std::copy_n(arguments, program.externs[question].parameters.size(), room + 1)};
}

}  // namespace

std::span<const Word> ExternAnswers::ask(const Snapshot& snapshot, std::uint32_t question, const Word* arguments,
                                         Memory* present) {
  const Extern& asked = snapshot.domain->program.externs[question];
  if (asked.question == Question::HostDef && asked.binding.answer == nullptr) return asked.declared;
  KeyRoom room;
  const std::span<const Word> key = key_for(snapshot.domain->program, question, arguments, room);
  if (const Answer* known = answers_.find(key)) return known->words();
  if (const Answer* told = earlier_ == nullptr ? nullptr : earlier_->answers_.find(key)) {
    if (asked.is_outside()) work_ += work_of(asked);
    // A copy, so that it takes the same memory as asking does.
    return keep(key, has_one_word(asked) ? told->words() : arena_->copy(told->words()));
  }
  const Snapshot& about = fixed_ != nullptr ? *fixed_ : snapshot;
  SnapshotMemory first_state(about, *this);
  Asker asker = {about, present != nullptr && fixed_ == nullptr ? *present : first_state, *surroundings_, *arena_,
                 seed_};
  const Word word = has_one_word(asked) ? answer_word(asker, asked, key.data() + 1) : 0;
  const std::span<const Word> answer =
      has_one_word(asked) ? std::span(&word, 1) : answer_words(asker, asked, key.data() + 1);
  spend(asker.work);
  return keep(key, answer);
}

void ExternAnswers::tell(const Program& program, std::uint32_t question, const Word* arguments,
                         std::span<const Word> answer) {
  KeyRoom room;
  keep(key_for(program, question, arguments, room), answer);
}

std::span<const Word> ExternAnswers::keep(std::span<const Word> key, std::span<const Word> answer) {
  Answer& kept = *answers_.find_or_add(key).entry;
  kept.size = static_cast<std::uint32_t>(answer.size());
  if (answer.size() == 1) {
    kept.only = answer[0];
  } else {
    kept.many = answer.data();
  }
  return kept.words();
}

}  // namespace dandori::detail
