// A Continuation is all that is left to do at some place in a search: the rest of a method's body, then the rest of its
// caller's, and so on.
//
// Equal Continuations are the same object, with a number. That number and the state make a key, by which an engine can
// tell that it has been here before. The key leaves out the variables that nothing in the Continuation reads.
#pragma once

#include "search/preference_tracker.hpp"

namespace dandori::detail {

// What can still matter when the remaining tasks have a certain RelevanceSet, which is its key.
struct RelevantState : KeyEntry {
  struct Bits {
    Slot slot;
    Word mask;
  };
  std::span<const Bits> state;  // the compared variables come last
  std::uint32_t compared = 0;
  const Word* unaffected = nullptr;  // see PreferenceTracker
  bool filled = false;

  RelevanceSet relevant() const { return words_after(this); }
};

// The rest of a body with its arguments, and then the `parent`. Equal ones are the same object.
struct Continuation : KeyEntry {
  const Call* call = nullptr;
  Continuation* parent = nullptr;
  Continuation* next = nullptr;  // once it is known
  RelevantState* relevance = nullptr;
  Score least;
  // As in TaskBounds.
  std::uint32_t most_change = 0;
  std::uint32_t most_writes = 0;
  std::uint32_t id = 0;

  const Word* arguments() const { return words_after(this) + 2; }
};

class Continuations {
 public:
  // The Machine is in the state that the search starts from.
  Continuations(const DomainData& domain, const PreferenceTracker& preferences, const Machine& machine, Arena& arena);

  // `arguments` are those from this Call on. A Return is its parent.
  Continuation* at(const Call& call, const Word* arguments, Continuation* parent);
  Continuation* after(Continuation& continuation) {
    DANDORI_ASSERT(continuation.call->is != Call::Is::End);
    if (continuation.next == nullptr)
      continuation.next =
          at(continuation.call[1], continuation.arguments() + continuation.call->argument_count, continuation.parent);
    return continuation.next;
  }
  // Stands for whatever may follow in a query with that RelevanceSet.
  Continuation* unknown_rest(RelevanceSet relevant);
  const RelevantState& relevance(const Continuation& continuation, Machine& machine) {
    return continuation.relevance->filled ? *continuation.relevance : fill(*continuation.relevance, machine);
  }

  // The head, and then how the state differs from the first one in what is relevant, with the preference state from
  // `first_preference_word` on. The compared variables can be left out. Good until the next call.
  std::span<const Word> key(std::span<const Word> head, const RelevantState& relevance, Machine& machine,
                            std::uint32_t first_preference_word = 0, bool with_compared = true);
  // The variables in which states are compared, and not only told apart.
  std::span<const MonotoneVariable> compared() const { return compared_; }
  // Of each of those, or 0 if it does not matter.
  void take_goodness(const RelevantState& relevance, const Machine& machine, Word* goodness,
                     bool is_banked = false) const {
    for (const MonotoneVariable& variable : compared_) {
      const bool matters =
          has_bit(relevance.relevant(), variable.relevance_bit) && !(is_banked && variable.can_be_banked);
      *goodness++ = matters ? static_cast<Word>(variable.goodness(machine.memory)) : 0;
    }
  }
  // Puts the Machine, without a trail, in the state that the end of such a key describes.
  void load(std::span<const Word> differences, Machine& machine) const;

 private:
  RelevantState* relevance_of(RelevanceSet relevant, RelevantState* later);
  const RelevantState& fill(RelevantState& relevance, Machine& machine);

  const DomainCode& code_;
  const PreferenceTracker& preferences_;
  Arena& arena_;
  std::span<const MonotoneVariable> compared_;
  std::span<const Word> first_state_;
  std::span<Word> masks_;
  KeyTable<Continuation> continuations_;
  KeyTable<RelevantState> relevances_;
  List<Word> buffer_;
};

}  // namespace dandori::detail
