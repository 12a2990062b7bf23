// What one sense of an agent remembers, and how a look changes that. program/sense.hpp has the variables.
//
// Nobody knows what happened between two looks. That time counts as seen if the body was seen at both, and as unseen if
// it is not seen at the second. So a first glimpse gains next to nothing, however long the gap before it.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// A body that is in view.
struct Sighting {
  Word body = 0;
  std::uint32_t row = kNoIndex;  // if it has one
  Vec3 position;
  float rate = 0;
};

// By ScheduleField.
inline Word* schedule_of(const AgentState& agent, const Sense& sense) {
  const Variable& schedule = agent.domain().program.variables[sense.variable(SenseVariable::Schedule)];
  DANDORI_ASSERT(schedule.storage == Storage::Inline);
  return agent.state->store.words() + schedule.place;
}

// What changes when the agent next forgets the objects that have been removed.
DependencyMask removals_from_senses(const AgentState& agent);
// True if a reload has lowered its capacity, so that `SenseMemory::fit` is due.
bool has_lost_rows(const AgentState& agent, const Sense& sense);

class SenseMemory {
 public:
  // It takes all the memory that it will need, so nothing here fails later.
  SenseMemory(Turn& turn, const Sense& sense);

  // kNoIndex if the body has none.
  std::uint32_t row_of(Word body) const {
    const Word* bodies = column(SenseVariable::Body);
    for (std::uint32_t row = 0; row < rows_; ++row) {
      if (bodies[row] == body) return row;
    }
    return kNoIndex;
  }
  bool is_forgotten(std::uint32_t row) const { return as_float(column(SenseVariable::Age)[row]) == kUnknownAge; }
  bool is_noticed(std::uint32_t row) const { return column(SenseVariable::Noticed)[row] != 0; }

  // Takes a look in, posts its events, and tells the agent what has changed. All that are seen get a row, so there are
  // no more of them than the capacity.
  void update(std::span<const Sighting> seen, float fade, float forget);
  void fit();

 private:
  static constexpr std::size_t kColumns = static_cast<std::size_t>(SenseVariable::List) + 1;

  // What the time since the last look does to those that are not seen.
  struct Lapse {
    float seconds = 0;
    float loss = 0;  // of awareness
    float last_age = 0;
  };

  Word* column(SenseVariable which) const { return columns_[static_cast<std::size_t>(which)]; }
  Word& scalar(SenseVariable which) const;
  void put(SenseVariable which, std::uint32_t row, Word value) {
    if (std::exchange(column(which)[row], value) != value) mark_changed(which);
  }
  void mark_changed(SenseVariable which) { changed_ |= 1U << static_cast<unsigned>(which); }
  void see(std::uint32_t row, const Sighting& sighting, float seconds);
  void miss(std::uint32_t row, const Lapse& lapse);
  void set_noticed(std::uint32_t row, bool is_noticed);
  void drop(std::uint32_t row);
  std::uint32_t make_room(const bool* is_seen);
  void list_bodies();
  void announce();

  Turn& turn_;
  const Sense& sense_;
  Word* columns_[kColumns];
  std::uint32_t rows_ = 0;
  std::uint32_t changed_ = 0;  // a bit for each SenseVariable
};

}  // namespace dandori::detail
