// Answering the questions of program/question.hpp: from the host, the Ground, the bodies and the queries.
#pragma once

#include "query/surroundings.hpp"
#include "replay/evaluator.hpp"

namespace dandori::detail {

// Who asks, and in what present.
struct Asker {
  const Snapshot& snapshot;
  Memory& present;  // what a query reads, and asks in its turn
  Surroundings& surroundings;
  Arena& arena;            // takes the answers of several words, and fails for all the rest
  std::uint64_t seed = 0;  // of a query's `shuffle`
  std::uint64_t work = 0;  // goes up by what each answer has cost, but for what was asked through `present`
};

// In units of work, which have to be the same for any Ground.
constexpr std::uint32_t kWorkOfPlace = 2;
constexpr std::uint32_t kWorkOfRay = 10;
constexpr std::uint32_t kWorkOfPath = 100;
// Of a question that `is_outside`, whatever its answer.
std::uint32_t work_of(const Extern& asked);

// True if `answer_word` serves for it, which needs no memory.
inline bool has_one_word(const Extern& asked) { return !asked.is_list() && asked.type != kVectorType; }
// For the first Extern of a question. The declared value stands in for the host's answer if there is no host, if an
// object among the arguments is none, or if the answer is of the wrong type.
Word answer_word(Asker& asker, const Extern& asked, const Word* arguments);
std::span<const Word> answer_words(Asker& asker, const Extern& asked, const Word* arguments);

// Runs `body`, which may use the Surroundings' room until it returns. That fails through the Arena meanwhile.
template <class Body>
void with_room(Surroundings& surroundings, const Arena& arena, Body&& body) {
  if (surroundings.depth++ == 0) surroundings.room.recycle();
  // A callback of the host's may be asking, in the middle of another's question.
  Escape* const outer = surroundings.room.fail_through(arena.escape());
  body();
  surroundings.room.fail_through(outer);
  --surroundings.depth;
}

bool has_clear_line(const WorldGround& ground, Surroundings& surroundings, Arena& arena, Vec3 from, Vec3 to);

}  // namespace dandori::detail
