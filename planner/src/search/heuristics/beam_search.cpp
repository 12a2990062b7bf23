#include "search/heuristics/beam_search.hpp"

#include "search/heuristics/picks.hpp"

namespace dandori::detail {

BeamSearch::BeamSearch(SearchContext& context, PlanKeeper& keeper, std::uint32_t width, Arena& arena)
    : arena_(arena),
      walker_(context, arena),
      keeper_(keeper),
      dive_(walker_, dice_, arena),
      state_hash_(walker_, true, arena),
      frames_(arena),
      entries_(width, context.snapshot.domain->program.most_locals, arena),
      places_(arena),
      hints_(arena) {}

bool BeamSearch::run() {
  while (next_ != Next::End && machine().fuel > 0) {
    if (next_ == Next::Dive) {
      if (const Dive::Result result = dive_.run(); result != Dive::Result::Going) end_dive(result);
      continue;
    }
    const std::int64_t fuel = machine().fuel;
    step();
    work_until_dive_ -= fuel - machine().fuel;
  }
  return next_ == Next::End;
}

inline void BeamSearch::step() {
  walker_.stack = &frames_;
  walker_.records_steps = false;
  switch (next_) {
    case Next::Begin: return begin();
    case Next::Place: return open_next_place();
    case Next::Entry: return take_entry();
    case Next::Alternative:
      if (!expansion_.step(walker_, [this](const AlternativeCode& method, auto picks) { try_method(method, picks); }))
        next_ = Next::Entry;
      return;
    default: break;
  }
  DANDORI_ASSERT(next_ == Next::Sort);
  --machine().fuel;
  BeamEntry* worst = place_->pool.take_worst(entries_);
  worst->next = std::exchange(sorted_, worst);
  if (!place_->pool.empty()) return;
  next_ = Next::Entry;
  if (!is_worth_going_on(*place_, *sorted_)) {
    while (sorted_ != nullptr) entries_.release(std::exchange(sorted_, sorted_->next));
  } else if (work_until_dive_ <= 0) {
    complete(*redo(*sorted_));
  }
}

void BeamSearch::begin() {
  next_ = Next::End;
  place_ = places_.push(new (arena_.uninitialized<Place>(1)) Place{BeamPool(arena_)});
  if (!walker_.begin() || walker_.at.call->is == Call::Is::End) return;
  place_ = &place_at_hand();
  node_ = arena_.make(BeamNode{walker_.at, walker_.save(arena_), 0, place_});
  walker_.restore(node_->state);
  expansion_.begin(walker_);
  next_ = Next::Alternative;
}

// A beginning only ever goes on to a Place that comes later in this order.
void BeamSearch::open_next_place() {
  if (finished_ != nullptr) {
    complete(*redo(*finished_));
    return entries_.release(std::exchange(finished_, nullptr));
  }
  if (place_->inner != nullptr) {
    place_ = place_->inner;
  } else {
    while (place_ != nullptr && place_->next == nullptr) place_ = place_->outer;
    if (place_ == nullptr) {
      next_ = Next::End;
      return;
    }
    place_ = place_->next;
  }
  place_->progress = place_->outer->progress;
  place_->idle = place_->outer->idle;
  if (!place_->pool.empty()) next_ = Next::Sort;
}

// A recursion could go on for ever, and keep all later Places waiting. So it is given up once it has long brought
// nothing, and soon if it is a route whose end some have found.
bool BeamSearch::is_worth_going_on(Place& place, const BeamEntry& best) {
  if (!place.task->in_cycle) return true;
  const std::pair progress = {best.rank.penalty, best.rank.unmet};
  place.idle = progress < place.progress ? 0 : place.idle + 1;
  place.progress = std::min(place.progress, progress);
  // A wider beam is more patient.
  const auto doublings = static_cast<std::uint32_t>(std::bit_width(entries_.width()));
  const Place& first = *place.first_round;
  const bool may_end_soon = place.task->is_route && first.first_exit != kNoIndex;
  const std::uint32_t patience = may_end_soon ? first.idle + first.first_exit + 2 + doublings : 48 + 16 * doublings;
  const bool goes_on = place.idle <= patience;
  is_cut_ |= !goes_on;
  return goes_on;
}

void BeamSearch::take_entry() {
  if (sorted_ == nullptr) {
    next_ = Next::Place;
    return;
  }
  BeamEntry* entry = std::exchange(sorted_, sorted_->next);
  node_ = redo(*entry);
  entries_.release(entry);
  if (!better(node_->at.least(), walker_.context.best.score)) return;
  machine().trail = nullptr;
  expansion_.begin(walker_);
  next_ = Next::Alternative;
}

// It leaves the Machine in the node's state.
const BeamNode* BeamSearch::redo(const BeamEntry& entry) {
  machine().fuel -= 4;
  walker_.restore(entry.parent->state);
  walker_.at = entry.parent->at;
  walker_.load_arguments();
  Place* place = entry.parent->place;
  [[maybe_unused]] const bool is_the_same =
      bind_picks(*entry.method, words_after(&entry), machine()) && walk(*entry.method, place);
  DANDORI_ASSERT(is_the_same);
  return arena_.make(
      BeamNode{walker_.at, walker_.save(arena_), entry.parent->state_hash + state_hash_.change_since(nullptr), place});
}

void BeamSearch::try_method(const AlternativeCode& method, std::span<const Word> picks) {
  Place* place = node_->place;
  if (!walk(method, place) || !better(walker_.at.least(), walker_.context.best.score)) return;
  std::uint32_t& first_exit = place_->first_round->first_exit;
  if (!method.has_next_round) first_exit = std::min(first_exit, place_->round);
  if (BeamEntry* entry = arrive(place)) {
    entry->parent = node_;
    entry->method = &method;
    std::ranges::copy(picks, words_after(entry));
  }
}

// Up to the next task with something to choose, whose Place it gives, or to the End, which has none.
bool BeamSearch::walk(const AlternativeCode& first, Place*& place) {
  constexpr int kMostWithoutChoice = 16;
  const AlternativeCode* method = &first;
  for (int count = 0; walker_.choose(*method, place->id); ++count) {
    const Call& call = *walker_.at.call;
    place = call.is == Call::Is::End ? nullptr : &place_at_hand();
    if (place == nullptr || call.task->branches || count == kMostWithoutChoice) return true;
    walker_.load_arguments();
    method = call.task->alternatives.data();
    if (!machine().passes(method->guard)) break;
  }
  return false;
}

// The entry for the beginning at hand, if it is good enough to keep.
BeamEntry* BeamSearch::arrive(Place* place) {
  machine().fuel -= 2;
  Outlook outlook = walker_.outlook.measure_change(machine(), nullptr);
  if (place == nullptr) outlook = walker_.outlook.with_host(outlook, machine());
  const Score score = walker_.at.least() + Score{0, outlook.penalty, 0};
  const BeamRank rank = {score.fallback, score.penalty, outlook.unmet, score.cost, resources_used()};
  if (place == nullptr) {
    if (outlook.unmet != 0 || !better(score, walker_.context.best.score) ||
        (finished_ != nullptr && finished_->rank <= rank))
      return nullptr;
    if (finished_ == nullptr) finished_ = entries_.make();
    finished_->rank = rank;
    return finished_;
  }
  if (!place->pool.has_room_for(rank, entries_)) {
    is_cut_ = true;
    return nullptr;
  }
  machine().fuel -= 3;
  const std::uint64_t state = node_->state_hash + state_hash_.change_since(nullptr);
  return place->pool.add(rank, scramble(state + hash_of_rest() + place->first_round->id), entries_, is_cut_);
}

// All the methods of a loop share the Place of its next round, which comes after all that is within this one.
BeamPlace& BeamSearch::place_at_hand() {
  const Call& call = *walker_.at.call;
  const std::uint32_t tag = walker_.at.frame->tag;
  Place& outer = *places_[tag == kNoIndex ? 0 : tag];
  const std::uint32_t order = call.is_next_round ? kNoIndex - call.task->index : call.id;
  Place** link = &outer.inner;
  while (*link != nullptr && (*link)->order < order) link = &(*link)->next;
  if (*link != nullptr && (*link)->order == order) return **link;
  Place* place = places_.push(new (arena_.uninitialized<Place>(1))
                                  Place{BeamPool(arena_), call.task, places_.size(), order, &outer, nullptr, *link});
  if (call.is_next_round) {
    place->first_round = outer.first_round;
    place->round = outer.round + 1;
  }
  return *(*link = place);
}

std::uint64_t BeamSearch::hash_of_rest() const {
  std::uint64_t hash = walker_.at.call->task->index;
  const Call* call = walker_.at.call;
  for (const WalkFrame* frame = walker_.at.frame; frame != nullptr; frame = frame->return_frame) {
    hash = hash_with(hash, {words_after(frame) + call->first_argument, call->arguments_left});
    call = frame->return_call;
  }
  return scramble(hash);
}

// They are of different kinds, so the sum only breaks ties.
std::int64_t BeamSearch::resources_used() const {
  std::int64_t sum = 0;
  for (const MonotoneVariable& variable : walker_.context.snapshot.domain->code.monotone) {
    if (!variable.is_accumulator) sum -= variable.goodness(walker_.machine.memory);
  }
  return sum;
}

void BeamSearch::complete(const BeamNode& node) {
  list_hints({node.at.last}, hints_);
  walker_.stack = &machine().stack;
  walker_.records_steps = true;
  constexpr std::uint32_t kDeadEnds = 8;
  const bool is_whole = node.at.call->is == Call::Is::End;
  const std::int64_t work = is_whole ? Dive::kAnyWork : dive_work_ + 4 * std::int64_t{hints_.size()};
  dive_.begin(hints_.span(), 0, hints_.size(), {{0, walker_.context.best.score}, work, kDeadEnds});
  next_ = Next::Dive;
}

void BeamSearch::end_dive(Dive::Result result) {
  if (result == Dive::Result::Arrived) keeper_.offer(walker_);
  dive_work_ = std::max(dive_work_, dive_.work() * 3 / 2);
  constexpr std::int64_t kBeamWorkPerDiveWork = 8;
  work_until_dive_ = kBeamWorkPerDiveWork * dive_.work();
  next_ = Next::Entry;
}

}  // namespace dandori::detail
