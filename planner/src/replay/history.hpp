// Following a trajectory preference along a trace, point by point. program/automaton.hpp says what those are.
//
// An agent keeps the outcome as its History, so that a plan that is made again knows what has already happened.
#pragma once

#include "replay/evaluator.hpp"

namespace dandori::detail {

// A History is Program::history_words flat words: how far each trajectory preference has come, for each combination of
// its parameters. All zeros is a trace that has not begun.
struct Progression {
  Phase phase = kFirstPhase;
  std::uint32_t steps_owing = 0;

  static Progression from(Word word) { return {(word & 7) ^ kFirstPhase, word >> 3}; }
  Word word() const { return (phase ^ kFirstPhase) | steps_owing << 3; }

  void count_step(const Preference& preference) {
    const Automaton& automaton = preference.automaton;
    if (!automaton.counted || phase != automaton.owing) return;
    if (++steps_owing > static_cast<std::uint32_t>(preference.steps)) *this = {kBroken};
  }
  void see(const Preference& preference, Letter letter) {
    phase = preference.automaton.next[phase][letter];
    if (phase != preference.automaton.owing) steps_owing = 0;
  }
};

// False if no trace leads there, as may be so in a save or a capture.
bool can_come_to(const Preference& preference, const Progression& progression);

std::uint32_t history_position(const Schema& schema, const Preference& preference, const Word* arguments);

// Moves one combination, whose arguments are in `locals`, over the two points of an event, or over one quiet point.
void follow(Progression& progression, const Preference& preference, const Event& event, Evaluator& evaluator,
            Word* locals);

}  // namespace dandori::detail
