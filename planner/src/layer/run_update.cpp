#include "layer/run_update.hpp"

#include "layer/begin_update.hpp"

namespace dandori::detail {
namespace {

using Stage = LayerUpdate::Stage;

constexpr std::uint32_t kWorkOfSpreading = 3;  // for a cell or a link
constexpr double kMostSpreadRounds = 64;
// Spreading leaves ever smaller values, and the smallest floats are slow to work with.
constexpr float kLeastLoss = 1e-30F;

// One layer's part of an update.
class LayerUpdater {
 public:
  LayerUpdater(LayerStore& store, WorkMeter& work)
      : store_(store),
        update_(store.update),
        work_(work),
        declared_(store.schema.layers[update_.layer]),
        cells_(store.layers[update_.layer]) {
    // In each round a cell gives away half of its lead at most, so no value overshoots. If the rounds are too few for
    // that, the value spreads more slowly than it should.
    const double most_share = 0.5 / std::max<std::size_t>(cells_.most_links, CellGrid::kSides);
    const double flow = declared_.is_on_ground() || !cells_.links.empty() ? cells_.spread * update_.seconds : 0;
    rounds_ = static_cast<std::uint32_t>(std::ceil(std::min(flow / most_share, kMostSpreadRounds)));
    share_ = rounds_ == 0 ? 0 : static_cast<float>(std::min(flow / rounds_, most_share));
  }

  // False if the work ran out.
  bool run() {
    for (; update_.stage != Stage::Done; update_.stage = static_cast<Stage>(static_cast<int>(update_.stage) + 1)) {
      if (!run_stage()) return false;
    }
    return true;
  }

 private:
  bool run_stage() {
    const bool stamps = declared_.evolves ? !cells_.imprints.empty() : declared_.has_stamps();
    switch (update_.stage) {
      case Stage::Spread: return spread();
      case Stage::Fade: return !declared_.evolves || fade();
      case Stage::Clear: return !stamps || clear();
      case Stage::Stamp: return stamp();
      case Stage::Raise: return !declared_.evolves || !stamps || raise();
      default: unreachable();
    }
  }

  // Calls `visit(first, end)` for as many of `count` things as there is work for, from the cursor on.
  template <class Visit>
  bool sweep(std::uint32_t count, std::uint32_t work_of_one, Visit&& visit) {
    const std::uint64_t affordable = work_.is_spent() ? 0 : (work_.limit - work_.done - 1) / work_of_one + 1;
    const std::uint32_t first = update_.cursor;
    const std::uint32_t end = first + static_cast<std::uint32_t>(std::min<std::uint64_t>(count - first, affordable));
    visit(std::size_t{first}, std::size_t{end});
    work_.done += std::uint64_t{end - first} * work_of_one;
    update_.cursor = end == count ? 0 : end;
    return end == count;
  }

  const float* latest_values() const { return (update_.round == 0 ? cells_.values : cells_.next).begin(); }

  bool spread() {
    for (; update_.round < rounds_; ++update_.round) {
      if (!(declared_.is_on_ground() ? spread_over_ground() : spread_over_links())) return false;
      std::swap(cells_.next, cells_.spare);
    }
    return true;
  }

  bool spread_over_ground() {
    const float* before = latest_values();
    float* after = cells_.spare.begin();
    const std::uint8_t* links = store_.grid.links();
    return sweep(cells_.size(), kWorkOfSpreading,
                 [=, steps = store_.grid.steps(), share = share_](std::size_t first, std::size_t end) {
                   for (auto cell = static_cast<std::uint32_t>(first); cell < end; ++cell) {
                     float inflow = 0;
                     for (std::size_t side = 0; side < CellGrid::kSides; ++side) {
                       if ((links[cell] >> side & 1) != 0) inflow += before[cell + steps[side]] - before[cell];
                     }
                     after[cell] = before[cell] + share * inflow;
                   }
                 });
  }

  // The cells are copied first, and then come the links.
  bool spread_over_links() {
    const float* before = latest_values();
    float* after = cells_.spare.begin();
    const std::size_t size = cells_.size();
    return sweep(cells_.size() + cells_.links.size(), kWorkOfSpreading, [&](std::size_t first, std::size_t end) {
      for (std::size_t cell = first; cell < std::min(end, size); ++cell) after[cell] = before[cell];
      for (std::size_t at = std::max(first, size); at < end; ++at) {
        const CellLink link = cells_.links[at - size];
        const float flow = share_ * std::max(before[link.from] - before[link.to], 0.0F);
        after[link.from] -= flow;
        after[link.to] += flow;
      }
    });
  }

  bool fade() {
    const float* before = latest_values();
    float* after = cells_.next.begin();
    const float loss = std::max(narrow_to_float(cells_.fade * update_.seconds), kLeastLoss);
    return sweep(cells_.size(), 1, [=](std::size_t first, std::size_t end) {
      for (std::size_t cell = first; cell < end; ++cell)
        after[cell] = before[cell] - std::min(std::max(before[cell], -loss), loss);
    });
  }

  bool clear() {
    float* sums = cells_.spare.begin();
    return sweep(cells_.size(), 1,
                 [=](std::size_t first, std::size_t end) { std::fill(sums + first, sums + end, 0.0F); });
  }

  bool stamp() {
    for (; update_.cursor < cells_.imprints.size(); ++update_.cursor) {
      if (!store_.stamper.add(store_.grid, cells_.imprints[update_.cursor], cells_.spare.begin(), work_)) return false;
    }
    update_.cursor = 0;
    return true;
  }

  bool raise() {
    const float* sums = cells_.spare.begin();
    float* values = cells_.next.begin();
    return sweep(cells_.size(), 1, [=](std::size_t first, std::size_t end) {
      for (std::size_t cell = first; cell < end; ++cell) {
        const float sum = sums[cell];
        const float least = sum > 0 ? sum : -kMostInfluence;
        const float most = sum < 0 ? sum : kMostInfluence;
        values[cell] = std::max(std::min(std::max(values[cell], least), most), -kMostInfluence);
      }
    });
  }

  LayerStore& store_;
  LayerUpdate& update_;
  WorkMeter& work_;
  const Layer& declared_;
  LayerCells& cells_;
  std::uint32_t rounds_;
  float share_;  // of the difference, which flows along a link in one round
};

bool spend_on_update(WorldData& world, std::uint64_t budget) {
  LayerStore& store = *world.layers;
  if (!store.update.is_under_way) {
    const std::optional<std::uint64_t> work = begin_update(world);
    if (!work) return false;
    budget -= std::min(budget, *work);
  }
  const std::uint64_t done = store.update.work;
  if (run_update(store, done + std::min(budget, UINT64_MAX - done))) store.publish_update();
  return true;
}

}  // namespace

bool run_update(LayerStore& store, std::uint64_t until) {
  LayerUpdate& update = store.update;
  DANDORI_ASSERT(update.is_under_way);
  WorkMeter work = {update.work, until};
  for (; update.layer < store.layers.size() && LayerUpdater(store, work).run(); ++update.layer) {
    update.stage = Stage::Spread;
    update.round = 0;
  }
  update.work = work.done;
  return update.layer == store.layers.size();
}

bool advance_layers(WorldData& world, double seconds) {
  LayerStore& store = *world.layers;
  if (store.layers.empty() || store.lacks_layout()) return true;
  store.elapsed += seconds;
  return store.budget == 0 || spend_on_update(world, store.budget);
}

bool complete_layers(WorldData& world, double seconds) {
  LayerStore& store = *world.layers;
  DANDORI_ASSERT(!store.lacks_layout());
  if (store.layers.empty()) return true;
  if (store.update.is_under_way) spend_on_update(world, UINT64_MAX);
  const double before = std::exchange(store.elapsed, store.elapsed + seconds);
  if (spend_on_update(world, UINT64_MAX)) return true;
  store.elapsed = before;
  return false;
}

}  // namespace dandori::detail
