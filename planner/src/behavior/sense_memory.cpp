#include "behavior/sense_memory.hpp"

#include "behavior/mail.hpp"

namespace dandori::detail {
namespace {

// What a first glimpse counts for, in seconds. It is enough for a cone without a `rate`.
constexpr float kGlimpse = 1e-6F;
// Ten steps of 0.1 have to come to 1, and back to 0.
constexpr float kSumSlack = 1e-5F;

const Variable& variable_of(const AgentState& agent, const Sense& sense, SenseVariable which) {
  return agent.domain().program.variables[sense.variable(which)];
}

Word rows_of(const AgentState& agent, const Sense& sense) {
  return agent.state->store.read(variable_of(agent, sense, SenseVariable::Rows), 0);
}

}  // namespace

DependencyMask removals_from_senses(const AgentState& agent) {
  const StateData& state = *agent.state;
  DependencyMask changed = 0;
  for (const Sense& sense : agent.domain().program.senses.all) {
    const Variable& bodies = variable_of(agent, sense, SenseVariable::Body);
    for (Word row = std::min(rows_of(agent, sense), sense.capacity); row-- > 0;) {
      if (state.world->is_removed(sense.type, state.store.read(bodies, row), state.removals))
        changed |= sense.membership();
    }
  }
  return changed;
}

bool has_lost_rows(const AgentState& agent, const Sense& sense) { return rows_of(agent, sense) > sense.capacity; }

SenseMemory::SenseMemory(Turn& turn, const Sense& sense) : turn_(turn), sense_(sense) {
  Store& store = turn.agent.state->store;
  const Variable* variables = &turn.program.variables[sense.first_variable];
  // A loop with no call in it, for the usual small sense.
  if (variables->storage == Storage::Inline) {
    for (std::size_t i = 0; i < kColumns; ++i) columns_[i] = store.words() + variables[i].place;
  } else {
    for (std::size_t i = 0; i < kColumns; ++i) {
      columns_[i] = store.own_dense_words(*turn.domain.schema, variables[i]);
      if (columns_[i] == nullptr) turn.run_out();
    }
  }
  rows_ = std::min(scalar(SenseVariable::Rows), sense.capacity);
  const std::span<const bool> listens = turn.agent.behaviors->listens;
  const std::uint32_t kinds = (listens[sense.noticed_event] ? 1 : 0) + (listens[sense.lost_event] ? 1 : 0);
  if (kinds != 0 && !reserve_mail(turn.crowd, turn.agent, kinds * sense.capacity, 1)) turn.run_out();
}

Word& SenseMemory::scalar(SenseVariable which) const {
  return turn_.agent.state->store.words()[turn_.program.variables[sense_.variable(which)].place];
}

void SenseMemory::set_noticed(std::uint32_t row, bool is_noticed) {
  if (this->is_noticed(row) == is_noticed) return;
  column(SenseVariable::Noticed)[row] = is_noticed ? 1 : 0;
  const std::uint32_t event = is_noticed ? sense_.noticed_event : sense_.lost_event;
  if (!turn_.agent.behaviors->listens[event]) return;
  const Message message = {.sender = turn_.agent.handle, .event = event, .removals = turn_.world.removals};
  const bool is_posted = post(turn_.crowd, turn_.agent, message, &column(SenseVariable::Body)[row]);
  DANDORI_ASSERT(is_posted);
}

void SenseMemory::drop(std::uint32_t row) {
  set_noticed(row, false);
  put(SenseVariable::Body, row, 0);
  for (Word* values : std::span(columns_).first(static_cast<std::size_t>(SenseVariable::List))) values[row] = 0;
}

void SenseMemory::see(std::uint32_t row, const Sighting& sighting, float seconds) {
  using enum SenseVariable;
  const float gain = std::max(sighting.rate, 0.0F) * (column(Now)[row] != 0 ? seconds : kGlimpse);
  const float awareness = as_float(column(Awareness)[row]) + gain;
  const bool is_full = awareness >= 1 - kSumSlack;
  if (is_forgotten(row)) mark_changed(Body);
  put(Body, row, sighting.body);
  put(Now, row, 1);
  put(Awareness, row, float_word(is_full ? 1 : awareness));
  put(Age, row, 0);
  // A body's floats are words as they stand.
  put(LastX, row, std::bit_cast<Word>(sighting.position.x));
  put(LastY, row, std::bit_cast<Word>(sighting.position.y));
  put(LastZ, row, std::bit_cast<Word>(sighting.position.z));
  if (is_full) set_noticed(row, true);
}

inline void SenseMemory::miss(std::uint32_t row, const Lapse& lapse) {
  using enum SenseVariable;
  if (is_forgotten(row)) return;
  const float age = as_float(column(Age)[row]) + lapse.seconds;
  const bool is_over = age >= lapse.last_age;
  put(Now, row, 0);
  put(Age, row, std::bit_cast<Word>(is_over ? kUnknownAge : age));
  if (is_over) mark_changed(Body);
  if (!is_over && (lapse.loss <= 0 || column(Awareness)[row] == 0)) return;
  const float awareness = as_float(column(Awareness)[row]) - lapse.loss;
  const bool is_gone = is_over || awareness <= kSumSlack;
  put(Awareness, row, is_gone ? 0 : std::bit_cast<Word>(awareness));
  if (is_gone) set_noticed(row, false);
}

// A free row, or else that of the body that is out of view and matters least: not noticed, and then unseen for longest.
std::uint32_t SenseMemory::make_room(const bool* is_seen) {
  std::uint32_t least = std::min(row_of(0), rows_);
  if (least == rows_ && rows_ < sense_.capacity) {
    ++rows_;
  } else if (least == rows_) {
    const auto worth = [&](std::uint32_t row) {
      return std::pair(is_noticed(row), -as_float(column(SenseVariable::Age)[row]));
    };
    for (std::uint32_t row = 0; row < rows_; ++row) {
      if (!is_seen[row] && (least == rows_ || worth(row) < worth(least))) least = row;
    }
  }
  DANDORI_ASSERT(least < rows_);
  drop(least);
  return least;
}

void SenseMemory::update(std::span<const Sighting> seen, float fade, float forget) {
  DANDORI_ASSERT(seen.size() <= sense_.capacity);
  Word* schedule = schedule_of(turn_.agent, sense_);
  const Time now = turn_.now() + 1;
  const auto seconds =
      static_cast<float>(static_cast<double>(now - std::min(now, load_pair(schedule + kLookedAt))) / 1e9);
  store_pair(schedule + kLookedAt, now);

  const Lapse lapse = {seconds, fade * seconds, forget * (1 - kSumSlack)};
  bool is_seen[limits::kSenseCapacity];
  std::fill_n(is_seen, rows_, false);
  for (const Sighting& sighting : seen) {
    if (sighting.row != kNoIndex) is_seen[sighting.row] = true;
  }
  for (std::uint32_t row = 0; row < rows_; ++row) {
    if (is_seen[row]) continue;
    if (column(SenseVariable::Body)[row] != 0) {
      miss(row, lapse);
    } else if ((column(SenseVariable::Now)[row] | column(SenseVariable::Noticed)[row] |
                column(SenseVariable::Age)[row]) != 0) {
      // Its body has been removed, which is `Lost(none)` if it was noticed.
      drop(row);
    }
  }
  for (const Sighting& sighting : seen) {
    const std::uint32_t row = sighting.row != kNoIndex ? sighting.row : make_room(is_seen);
    is_seen[row] = true;
    see(row, sighting, seconds);
  }
  if (changed_ != 0) announce();
}

void SenseMemory::fit() {
  mark_changed(SenseVariable::Body);
  announce();
}

void SenseMemory::list_bodies() {
  const Word* bodies = column(SenseVariable::Body);
  while (rows_ != 0 && bodies[rows_ - 1] == 0) drop(--rows_);
  scalar(SenseVariable::Rows) = rows_;
  Word* list = column(SenseVariable::List);
  Word* end = list;
  for (std::uint32_t row = 0; row < rows_; ++row) {
    if (bodies[row] != 0 && !is_forgotten(row)) *end++ = bodies[row];
  }
  std::fill(end, list + sense_.capacity, 0);
  const std::span<const Object> objects = turn_.domain.schema->objects;
  std::sort(list, end, [&](Word one, Word other) { return objects[one].order < objects[other].order; });
  scalar(SenseVariable::ListSize) = static_cast<Word>(end - list);
}

void SenseMemory::announce() {
  using enum SenseVariable;
  const auto if_changed = [&](SenseVariable which) {
    return (changed_ >> static_cast<unsigned>(which) & 1) != 0 ? sense_.dependency(which) : 0;
  };
  const DependencyMask drift = if_changed(Awareness) | if_changed(Age);
  DependencyMask changed = if_changed(Now) | if_changed(LastX) | if_changed(LastY) | if_changed(LastZ);
  if (if_changed(Body) != 0) {
    list_bodies();
    changed |= sense_.membership();
  }
  const Senses& senses = turn_.program.senses;
  // A `plan` takes no drift for a change of its arguments.
  changed |= drift & senses.in_plan_arguments;
  if ((drift & senses.in_plans) != 0) schedule_of(turn_.agent, sense_)[kHasDrifted] = 1;
  turn_.agent.notice_drift(drift);
  if (changed != 0) turn_.agent.notice(changed);
}

}  // namespace dandori::detail
