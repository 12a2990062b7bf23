#include "search/heuristics/heuristics.hpp"

namespace dandori::detail {

Heuristics::Heuristics(SearchContext& context, Escape& escape)
    : context_(context), escape_(escape), capacity_(context.arena->used() + context.arena->room()) {}

// With a margin for their plan, which it keeps.
bool Heuristics::is_clear_of_exact_search(std::size_t start) const {
  return context_.arena->used() + capacity_ / 64 <= start;
}

Heuristics::Loan Heuristics::borrow(std::size_t start, std::size_t end) {
  constexpr std::size_t kSmallestLoan = 16384;
  start &= ~std::size_t{7};
  if (end < start + kSmallestLoan || !is_clear_of_exact_search(start)) return {};
  const std::span<std::byte> memory = context_.arena->unused_part(start, end & ~std::size_t{7});
  auto* arena = new (memory.data()) Arena(memory.subspan(sizeof(Arena)));
  arena->fail_through(&escape_);
  return {arena, start};
}

// Local search has most of the last quarter, which the exact search does not fill with what it remembers. The beam has
// most of what is free below that.
bool Heuristics::begin_turn() {
  const std::size_t local_start = capacity_ - capacity_ / 32 * 7;
  if (local_memory_.arena == nullptr || !is_clear_of_exact_search(local_memory_.start)) {
    local_ = nullptr;
    local_memory_ = too_large_ == context_.best.score ? Loan() : borrow(local_start, capacity_);
  }
  if (beam_memory_.arena == nullptr || !is_clear_of_exact_search(beam_memory_.start)) {
    const std::size_t used = std::min(context_.arena->used(), local_start);
    beam_ = nullptr;
    beam_memory_ = width_ == 0 ? Loan() : borrow(used + (local_start - used) / 4, local_start);
  }
  is_beams_turn_ = beam_memory_.arena != nullptr && (!is_beams_turn_ || local_memory_.arena == nullptr);
  return is_beams_turn_ || local_memory_.arena != nullptr;
}

bool Heuristics::run(std::int64_t& fuel) {
  const std::int64_t given = fuel;
  context_.arena->end_at((beam_memory_.arena != nullptr ? beam_memory_ : local_memory_).start);
  // If they fill the exact search's memory up to their own, with the host's answers, that only ends their turn.
  Escape* const outer = context_.arena->fail_through(&escape_);
  const bool goes_on = is_beams_turn_ ? run_beam(fuel) : run_local(fuel);
  context_.arena->fail_through(outer);
  context_.arena->end_at(capacity_);
  record_.work += static_cast<std::uint64_t>(given - fuel);

  return goes_on;
}

std::int64_t Heuristics::work_to_set_up() const {
  const std::size_t words = context_.snapshot.domain->code.memory.initial.size();
  return static_cast<std::int64_t>(32 + words / 16 + 2 * context_.preferences->instances().size());
}

// Each pass is twice as wide as the one before.
bool Heuristics::run_beam(std::int64_t& fuel) {
  const bool had_room = escape_.attempt([&] {
    if (beam_ == nullptr) {
      fuel -= work_to_set_up() + width_ / 4;
      Arena& arena = *beam_memory_.arena;
      beam_ = new (arena.uninitialized<BeamSearch>(1)) BeamSearch(context_, keeper_, width_, arena);
    }
    beam_->machine().fuel = fuel;
    has_beam_ended_ = beam_->run();
  });
  if (beam_ != nullptr) fuel = beam_->machine().fuel;
  if (had_room && !has_beam_ended_) return true;
  if (had_room || is_clear_of_exact_search(beam_memory_.start))
    width_ = had_room && beam_->has_dropped_any() ? 2 * width_ : 0;
  beam_memory_ = {};
  return false;
}

// If a plan is too long for its memory, it waits for another.
bool Heuristics::run_local(std::int64_t& fuel) {
  const bool had_room = escape_.attempt([&] {
    if (local_ == nullptr) {
      fuel -= work_to_set_up();
      Arena& arena = *local_memory_.arena;
      local_ = new (arena.uninitialized<LocalSearch>(1)) LocalSearch(context_, keeper_, has_local_overflowed_, arena);
      local_->machine().fuel = fuel;
      const std::int64_t penalty = context_.preferences->least_penalty(context_.root->rest, local_->machine());
      fuel = local_->machine().fuel;
      least_possible_ = context_.first_score + context_.root->rest.least + Score{0, penalty, 0};
    }
    local_->machine().fuel = fuel;
    local_->run();
  });
  if (local_ != nullptr) fuel = local_->machine().fuel;
  if (had_room) return true;
  // The first time, that may have been a plan of its own.
  if (std::exchange(has_local_overflowed_, true)) too_large_ = context_.best.score;
  local_memory_ = {};
  return false;
}

std::array<Arena*, 2> Heuristics::loans() const {
  const auto if_intact = [&](const Loan& loan) { return context_.arena->used() <= loan.start ? loan.arena : nullptr; };
  return {if_intact(beam_memory_), if_intact(local_memory_)};
}

std::size_t Heuristics::memory_in_use() const {
  std::size_t bytes = 0;
  for (const Arena* loan : loans()) bytes += loan == nullptr ? 0 : loan->used();

  return bytes;
}

}  // namespace dandori::detail
