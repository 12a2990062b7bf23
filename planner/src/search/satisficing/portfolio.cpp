#include "search/satisficing/portfolio.hpp"

namespace dandori::detail {
namespace {

struct LanePlan {
  SatisficingSearch::Strategy strategy;
  std::uint8_t turn;    // its share of the work
  std::uint8_t memory;  // in parts
};

constexpr LanePlan kLanePlans[] = {
    {{}, 2, 4},                      // depth first, as the methods are written
    {{1024, 16384, 1}, 2, 4},        // greedy, and the cheapest of equals
    {{0, 0, 0, 0, 1}, 1, 1},         // depth first, shuffled
    {{1024, 16384, 1, 0, 1}, 1, 1},  // greedy, shuffled
    {{0, 2, 1, 2}, 1, 4},            // best first, with more weight on what is left
};
constexpr std::size_t kPartsForThePlan = 2;
constexpr std::size_t kParts = 17;  // one is to spare
constexpr std::int64_t kMostBoost = 32;
constexpr std::int64_t kTurnsOfTheShortestRun = 8;

// 1, 1, 2, 1, 1, 2, 4, ...: within a logarithmic factor of the best fixed length, whatever that is (Luby et al. 1993).
std::int64_t luby(std::uint64_t run) {
  while ((run & (run + 1)) != 0) run -= std::bit_floor(run) - 1;
  return static_cast<std::int64_t>((run + 1) / 2);
}

}  // namespace

Portfolio::Portfolio(SearchContext& context) : context_(context) {
  static_assert(std::size(kLanePlans) == kLanes);
  const std::size_t part = context.arena->room() / kParts & ~std::size_t{7};
  plan_arena_ = take_arena(part * kPartsForThePlan);
  plan_start_ = context.arena->used() - part * kPartsForThePlan;
  for (std::size_t i = 0; i < kLanes; ++i) lanes_[i].arena = take_arena(part * kLanePlans[i].memory);
}

Arena* Portfolio::take_arena(std::size_t size) {
  void* place = context_.arena->allocate(sizeof(Arena));
  auto* arena = new (place) Arena({context_.arena->uninitialized<std::byte>(size), size});
  arena->fail_through(&escape_);
  return arena;
}

Portfolio::Result Portfolio::run(std::int64_t& fuel) {
  while (fuel > 0) {
    if (std::ranges::none_of(lanes_, &Lane::arena)) return end(Result::OutOfRoom);
    Lane& lane = lanes_[turn_ % kLanes];
    const std::int64_t turn_left =
        kLanePlans[turn_ % kLanes].turn * lane.boost * context_.tuning.portfolio_turn - turn_work_;
    if (lane.arena == nullptr || turn_left <= 0) {
      end_turn(lane);
      continue;
    }
    const std::int64_t given = std::min(fuel, turn_left);
    const auto held_back = static_cast<std::uint64_t>(fuel - given);
    context_.watchdog.work_at_no_fuel -= held_back;
    const bool ended = run_lane(lane, given);
    context_.watchdog.work_at_no_fuel += held_back;
    const std::int64_t used = lane.search == nullptr ? 0 : given - lane.search->machine().fuel;
    fuel -= used;
    turn_work_ += used;
    lane.work_left -= used;
    if (ended) return end(solution_ != nullptr ? Result::Found : Result::NoPlan);
  }
  return Result::Going;
}

// A lane begins again only at the start of its turn, so that slicing cannot change when.
bool Portfolio::run_lane(Lane& lane, std::int64_t fuel) {
  const bool had_room = escape_.attempt([&] {
    const bool shuffles = kLanePlans[turn_ % kLanes].strategy.shuffle != 0;
    if (lane.search == nullptr || (shuffles && lane.work_left <= 0 && turn_work_ == 0)) begin_run(lane);
    lane.search->machine().fuel = fuel;
    has_ended_ = lane.search->run();
    plan_arena_->rewind(0);
    if (has_ended_) solution_ = lane.search->solution(*plan_arena_, score_);
  });
  if (!had_room) lane.arena = nullptr;
  return had_room && has_ended_;
}

// A lane that comes nearer to a plan than it has been gets longer turns, until it no longer does.
void Portfolio::end_turn(Lane& lane) {
  ++turn_;
  turn_work_ = 0;
  if (lane.arena == nullptr) return;
  const std::int64_t to_go = lane.search->estimate_to_go();
  lane.boost =
      to_go < lane.least_to_go ? std::min(lane.boost * 2, kMostBoost) : std::max<std::int64_t>(lane.boost / 2, 1);
  lane.least_to_go = std::min(lane.least_to_go, to_go);
}

void Portfolio::begin_run(Lane& lane) {
  SatisficingSearch::Strategy strategy = kLanePlans[turn_ % kLanes].strategy;
  if (strategy.shuffle != 0) strategy.shuffle = scramble(context_.seed + scramble(turn_)) | 1;
  lane.search = nullptr;
  lane.arena->rewind(0);
  lane.work_left = luby(++lane.runs) * kTurnsOfTheShortestRun * context_.tuning.portfolio_turn;
  lane.search =
      new (lane.arena->uninitialized<SatisficingSearch>(1)) SatisficingSearch(context_, strategy, *lane.arena);
}

Portfolio::Result Portfolio::end(Result result) {
  context_.arena->rewind(plan_start_ + (solution_ == nullptr ? 0 : plan_arena_->used()));
  return result;
}

std::size_t Portfolio::unused_memory() const {
  std::size_t unused = plan_arena_->room();
  for (const Lane& lane : lanes_) unused += lane.arena == nullptr ? 0 : lane.arena->room();
  return unused;
}

}  // namespace dandori::detail
