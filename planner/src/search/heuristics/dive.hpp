// A Dive makes one plan from Hints that may no longer fit. It is a depth-first search with a small limit.
//
// At each compound task it tries, in this order:
//
// 1. the hinted method with the hinted picks;
// 2. that method with the nearest picks that will do;
// 3. in a loop, the Hint of the next round;
// 4. the methods as they are written. A route with more to do afterwards is then searched by iterative deepening, since
//    the first way that plain depth-first search finds is apt to pass through every place there is.
//
// A Hint may instead ask for a change, which is how local search makes its moves.
//
// After a dead end it does not go back into a loop that has ended, or into a task that went as hinted. So it is quick,
// and may miss a plan.
#pragma once

#include "search/heuristics/dice.hpp"
#include "search/heuristics/expansion.hpp"
#include "search/heuristics/hints.hpp"
#include "search/heuristics/state_hash.hpp"

namespace dandori::detail {

// How good a whole decomposition is, even if it breaks a `require` at its end. Lower is better.
struct Merit {
  std::int64_t unmet = std::numeric_limits<std::int64_t>::max();
  Score score = kNever;

  constexpr auto operator<=>(const Merit&) const = default;
};

class Dive {
 public:
  static constexpr std::int64_t kAnyWork = std::int64_t{1} << 60;
  struct Limits {
    Merit worst;  // that is of any use
    std::int64_t work = kAnyWork;
    std::uint32_t dead_ends = kNoIndex;

    bool by_chance = false;  // where there is no Hint, it first tries a choice by chance
  };
  enum class Result : std::uint8_t { Going, Arrived, Failed };

  Dive(Walker& walker, Dice& dice, Arena& arena);

  // The Hints have to stay as they are until it ends. It never goes back on the first `fixed` of them, which must fit,
  // and it does not repeat the first `shared` of those, which the last Dive must have had as well.
  void begin(std::span<const Hint> hints, std::uint32_t shared, std::uint32_t fixed, const Limits& limits);
  // Goes as far as the Machine's fuel.
  Result run();

  std::int64_t work() const { return work_; }
  // The choices that it has come to. The Hint of one points into the Machine's Stack.
  std::uint32_t length() const { return path_.size(); }
  Hint hint_of(std::uint32_t choice) const;
  // Once it has arrived. The Walker is then at the End.
  const Merit& merit() const { return merit_; }

 private:
  enum class Stage : std::uint8_t { Fresh, Hinted, Nearest, Varied, Looking, ByChance, AsWritten };
  enum class Outcome : std::uint8_t { Chosen, Paused, Exhausted, GaveUp };

  // A compound task on the way, with all that it takes to go back there.
  struct Choice {
    Position at;
    const Undo* trail = nullptr;
    std::byte* top = nullptr;
    const Record* made = nullptr;
    std::uint32_t depth = 0;
    std::uint32_t position = 0;
    std::uint32_t hint = 0;      // the first that is not used up
    std::uint32_t tries = 0;     // in this Stage; as written, the methods that are done with
    Stage stage = Stage::Fresh;  // what it has tried last
    Join* join = nullptr;
    // Of a round that is chosen as written.
    std::uint32_t first_round = kNoIndex;  // the Choice at which that began
    std::uint32_t round = 0;
    // Kept in the first, for each pass of deepening.
    std::uint32_t most_rounds = kNoIndex;
    std::uint32_t visits = 0;
    bool met_most_rounds = false;
    std::uint64_t hash = 0;
  };
  struct Visit {
    std::uint64_t hash = 0;
    std::uint32_t round = 0;
    std::uint32_t most_rounds = 0;
  };

  Result step();
  void open_choice();
  bool go_back();
  Result reach_end();
  Result meet_dead_end(std::uint32_t failed, bool counts);
  bool is_hopeless() const;
  static bool is_on_route(const Choice& choice);
  Outcome choose(Choice& choice);
  const Hint* find_hint(Choice& choice) const;
  Outcome take(const AlternativeCode& method, Choice& choice, std::uint32_t next_hint);

  Outcome vary(Choice& choice, const Hint& hint);

  Outcome look_for_best(Choice& choice);
  const AlternativeCode* bind_by_chance(const TaskCode& task, const Hint* hint);
  bool begin_as_written(Choice& choice);
  bool is_new_state(const Choice& choice);
  Outcome choose_as_written(Choice& choice);

  Walker& walker_;
  Machine& machine_;
  Dice& dice_;
  StateHash state_hash_;
  std::span<Visit> visits_;
  std::uint64_t loops_ = 0;
  List<Choice> path_;
  // For a Greedy Hint.
  Expansion expansion_;
  Merit best_looking_;
  std::uint32_t equals_ = 0;
  const AlternativeCode* best_method_ = nullptr;
  std::array<Word, limits::kParameters> best_picks_ = {};

  std::span<const Hint> hints_;
  Limits limits_;
  std::uint32_t fixed_ = 0;
  std::uint32_t next_hint_ = 0;
  std::uint32_t failed_ = 0;  // the Choice whose method has failed
  std::int64_t work_ = 0;
  enum class Next : std::uint8_t { Begin, Advance, Choose, GoBack } next_ = Next::Begin;
  Merit merit_;
};

}  // namespace dandori::detail
