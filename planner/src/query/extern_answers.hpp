// The answers that a search has had. It asks each question once and keeps the answer, since one that changed in
// mid-search would make its bounds wrong.
#pragma once

#include "query/questions.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

// Told of a long evaluation while it goes on, so that it can end it through an Escape.
class WorkWatcher {
 public:
  // With all the work that has not been taken yet.
  virtual void see_question(std::uint64_t work) = 0;

 protected:
  ~WorkWatcher() = default;
};

// Asks at most once for the same arguments.
class ExternAnswers {
 public:
  ExternAnswers() = default;
  // What `earlier` has been told is not asked again, but counts as the same work. Its seed is taken over.
  ExternAnswers(Arena& arena, Surroundings& surroundings, const ExternAnswers* earlier = nullptr)
      : answers_(arena),
        arena_(&arena),
        surroundings_(&surroundings),
        earlier_(earlier),
        seed_(earlier == nullptr ? 0 : earlier->seed_) {}

  // These two are for before the first question. The seed is that of a query's `shuffle`.
  void set_seed(std::uint64_t seed) { seed_ = seed; }
  // Unless it is null, questions are about that, whatever Snapshot they come with. It has to last.
  void answer_in(const Snapshot* fixed) { fixed_ = fixed; }
  std::uint64_t seed() const { return seed_; }

  // For the first Extern of a question. A query reads the Snapshot, or `present` if that is given.
  std::span<const Word> ask(const Snapshot& snapshot, std::uint32_t question, const Word* arguments,
                            Memory* present = nullptr);
  // For one that is only to be another's `earlier`. The words have to last.
  void tell(const Program& program, std::uint32_t question, const Word* arguments, std::span<const Word> answer);
  void forget_earlier() { earlier_ = nullptr; }
  // For whoever has caught an Escape that may have left some.
  void abandon_questions() const {
    if (surroundings_ != nullptr) surroundings_->depth = 0;
  }
  void tell_work_to(WorkWatcher* watcher) { watcher_ = watcher; }
  void spend(std::uint64_t work) {
    work_ += work;
    if (watcher_ != nullptr) watcher_->see_question(work_);
  }
  // Since the last call.
  std::uint64_t take_work() { return std::exchange(work_, 0); }
  Surroundings& surroundings() const { return *surroundings_; }
  // Of a source in a query that had too many points. Its node is null if none had.
  const Origin& cut_source() const { return cut_source_; }
  void note_cut_source(const Origin& origin) { cut_source_ = origin; }

  // Calls `visit(question, arguments, answer)` for all that this one has been asked.
  template <class Visit>
  void for_each(Visit&& visit) const {
    answers_.for_each([&](const Answer& answer) {
      const std::span<const Word> key = KeyTable<Answer>::key_of(answer);
      visit(key[0], key.data() + 1, answer.words());
    });
  }

 private:
  struct Answer : KeyEntry {
    std::span<const Word> words() const { return {size == 1 ? &only : many, size}; }

    const Word* many = nullptr;
    std::uint32_t size = 0;
    Word only = 0;
  };
  std::span<const Word> keep(std::span<const Word> key, std::span<const Word> answer);

  KeyTable<Answer> answers_;
  Arena* arena_ = nullptr;
  Surroundings* surroundings_ = nullptr;
  const ExternAnswers* earlier_ = nullptr;
  const Snapshot* fixed_ = nullptr;
  WorkWatcher* watcher_ = nullptr;
  std::uint64_t seed_ = 0;
  std::uint64_t work_ = 0;
  Origin cut_source_;
};

// A Snapshot, as the Memory to put below a ScratchState. Nothing may write to it.
class SnapshotMemory final : public Memory {
 public:
  SnapshotMemory(const Snapshot& snapshot, ExternAnswers& answers) : snapshot_(snapshot), answers_(answers) {
    show_stores({snapshot.own_words, snapshot.own_tables}, {snapshot.shared_words, snapshot.shared_tables});
  }

  Word read(const Variable& variable, std::uint64_t cell) override { return snapshot_.read(variable, cell); }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { unreachable(); }
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override {
    return answers_.ask(snapshot_, question, arguments, this);
  }
  void note(Fault fault, const Origin& origin) override {
    if (fault == Fault::RangeTooLong) answers_.note_cut_source(origin);
  }
  void spend(std::uint64_t work, const Origin& /*where*/) override { answers_.spend(work); }

 private:
  Snapshot snapshot_;
  ExternAnswers& answers_;
};

}  // namespace dandori::detail
