#include "save/extension.hpp"

#include <bit>

#include "behavior/frames.hpp"

namespace dandori::detail {
namespace {

constexpr Time kSecondLookWithin = 1'000'000'000;

}  // namespace

MovedBits::MovedBits(const Schema& from, const Schema& to) {
  for (std::uint32_t index = 0; index < from.shared.size(); ++index) {
    const std::uint32_t entry = to.shared_by_handle[from.shared[index].info.handle.id];
    if (entry != 0) targets_[index % kDependencyBits] |= dependency_bit(entry - 1);
  }
}

MovedBits::MovedBits(const DomainData& from, const DomainData& to) {
  const Program& old = from.program;
  const Program& now = to.program;
  for (std::uint32_t index = 0; index < old.variables.size(); ++index) {
    if (const Variable* same = to.variable(old.variables[index].info.handle.id))
      targets_[index % kDependencyBits] |= dependency_bit(static_cast<std::size_t>(same - now.variables.data()));
  }
  for (std::uint32_t index = 0; index < old.externs.size(); ++index) {
    if (old.externs[index].question > Question::HostQuery) continue;
    for (std::uint32_t other = 0; other < now.externs.size(); ++other) {
      if (now.externs[other].name == old.externs[index].name)
        targets_[(old.variables.size() + index) % kDependencyBits] |= dependency_bit(now.variables.size() + other);
    }
  }
}

DependencyMask MovedBits::operator()(DependencyMask old) const {
  if (old == kAllDependencies) return old;
  DependencyMask now = old & (kRosterDependency | kSpaceDependency);
  for (DependencyMask left = old & ~kRosterDependency; left != 0; left &= left - 1)
    now |= targets_[static_cast<std::size_t>(std::countr_zero(left))];
  return now;
}

bool go_on_extended(AgentState& agent, const MovedBits& moved, const Clock& clock) {
  agent.stale = moved(agent.stale);
  for (const Note note : agent.notes) {
    if (note.is() != Note::Is::Plan) continue;
    Word* changed = agent.frames() + note.key() + frames::kChanged;
    store_pair(changed, moved(load_pair(changed)));
  }
  if (agent.notes.has(Note::Is::SecondLook)) return true;
  // Multiples of the golden ratio spread any run of seats evenly.
  const std::uint64_t fraction = (agent.handle.index + std::uint64_t{1}) * kGoldenRatio >> 32;
  const Time due = agent.now(clock) + (fraction * kSecondLookWithin >> 32);
  agent.wake_by(due);
  return static_cast<bool>(agent.notes.add(agent.domain().allocator, Note::Is::SecondLook, 0, due, {}));
}

}  // namespace dandori::detail
