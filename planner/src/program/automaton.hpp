// A trajectory preference is one about the whole course of a plan, such as `always(C)` or `sometime_after(A, B)`. Each
// form is a small automaton here, so the rest of the runtime needs to know none of them.
//
// A plan's trace is a row of points: one where a task starts, one where it finishes, and quiet ones in between. At each
// point the automaton reads a Letter, which says which of the form's conditions hold, and moves to its next Phase:
//
//   sometime_after(A, B)     1 --A and not B--> 2 --B--> 1
//
// A phase is "owing" if the trace must not end in it. Here that is 2: A has held, and B has yet to.
//
// The search relies on these rules of every form:
//
// - It has three open phases at most, since a search keeps a phase in two bits.
// - Of two open phases, the higher is never the better one to be in.
// - A form that can be owing has only the phases 1 and 2. Only its first condition ends owing in phase 1, and only its
//   second in phase 2.
// - It cannot tell two quiet points in the same state from three, so it needs no look while nothing changes.
#pragma once

#include <array>
#include <cstdint>

#include "module/module.hpp"

namespace dandori::detail {

// Phases 1 to 3 are open, and 1 is the first.
using Phase = std::uint32_t;
constexpr Phase kKept = 0;
constexpr Phase kFirstPhase = 1;
constexpr Phase kBroken = 4;

// No plan that fits in memory is this long.
constexpr std::int32_t kMostCountedSteps = 1 << 28;

// What holds at one point: bit 0 is the form's first condition, and bit 1 its second.
using Letter = std::uint32_t;

struct Automaton {
  std::array<std::array<std::uint8_t, 4>, 5> next = {};  // by phase and letter
  Phase owing = kBroken;  // the open phase in which the trace must not end, if there is one
  bool counted = false;   // it may owe for no more than N steps in a row

  constexpr bool ends_broken(Phase phase) const { return phase == owing || phase == kBroken; }
};

constexpr Automaton automaton_for(module::Op form) {
  using module::Op;
  Automaton automaton;
  auto& next = automaton.next;
  next[kBroken] = {kBroken, kBroken, kBroken, kBroken};
  automaton.counted = form == Op::WithinSteps || form == Op::AlwaysWithinSteps;
  switch (form) {
    case Op::Always: next[1] = {kBroken, 1, kBroken, 1}; break;
    case Op::Never: next[1] = {1, kBroken, 1, kBroken}; break;
    case Op::Sometime:
    case Op::WithinSteps:
      next[1] = {1, kKept, 1, kKept};
      automaton.owing = 1;
      break;
    case Op::AtMostOnce:  // before the run, in it, after it
      next[1] = {1, 2, 1, 2};
      next[2] = {3, 2, 3, 2};
      next[3] = {3, kBroken, 3, kBroken};
      break;
    case Op::SometimeAfter:
    case Op::AlwaysWithinSteps:
      next[1] = {1, 2, 1, 1};
      next[2] = {2, 2, 1, 1};
      automaton.owing = 2;
      break;
    case Op::SometimeBefore: next[1] = {1, kBroken, kKept, kBroken}; break;
    case Op::AlwaysAfter:  // 2: A has held
      next[1] = {1, 2, 1, 2};
      next[2] = {kBroken, kBroken, 2, 2};
      break;
    case Op::AlwaysBefore:  // 2: B has failed
      next[1] = {2, 2, 1, 1};
      next[2] = {2, kBroken, 2, kBroken};
      break;
    default: next[1] = {1, 1, 1, 1}; break;
  }
  return automaton;
}

}  // namespace dandori::detail
