// Asking the host about `extern def`s. A search asks each question once and keeps the answer, since an answer that
// changed in mid-search would make its bounds wrong.
#pragma once

#include "state/state_data.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

// The declared value stands in if there is no host, if an object among the arguments is none, or for a wrong answer.
Word ask_host(const DomainData& domain, Roster roster, std::uint64_t user, std::uint32_t index, const Word* arguments);

bool is_asked_at_none(const Schema& schema, const Extern& asked, const Word* arguments);

// Asks at most once for the same arguments.
class ExternAnswers {
 public:
  ExternAnswers() = default;
  // What `earlier` has been told is not asked again.
  explicit ExternAnswers(Arena& arena, const ExternAnswers* earlier = nullptr) : answers_(arena), earlier_(earlier) {}

  Word ask(const Snapshot& snapshot, std::uint32_t index, const Word* arguments);
  // Calls `visit(index, arguments, answer)` for what this one has asked.
  template <class Visit>
  void for_each(Visit&& visit) const {
    answers_.for_each([&](const Answer& answer) {
      const std::span<const Word> question = KeyTable<Answer>::key_of(answer);
      visit(question[0], question.data() + 1, answer.word);
    });
  }

 private:
  struct Answer : KeyEntry {
    Word word = 0;
  };
  KeyTable<Answer> answers_;
  const ExternAnswers* earlier_ = nullptr;
};

}  // namespace dandori::detail
