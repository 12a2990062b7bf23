// A skill's `when`, while its goals and methods run.
//
// A skill may spend its own condition: a spell that needs 10 mana and takes 10 still has its recovery. It has *lapsed*
// once anything else has made the condition false. Each part of an `and` is followed apart, so a caster who has spent
// its mana and then dies still stops. A part that is spent is a note, until it holds again.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Also if a skill that uses it has. False for kNoIndex.
bool has_lapsed(Turn& turn, std::uint32_t skill);
// The outermost open method whose skill has, as a depth, or kNoIndex.
std::uint32_t lapsed_method(Turn& turn, const PlanExecution& execution);

// The node at the frame offset `writer` has changed cells that had these values.
void note_spending(Turn& turn, std::uint32_t writer, std::span<const WriteSet::Cell> before);
// The same for what the game has written because a step expected it.
void note_promised_spending(Turn& turn);
void forget_regained(Turn& turn);

// What the `when`s of the skills of its open methods read.
DependencyMask open_skills_reads(const PlanExecution& execution);

}  // namespace dandori::detail
