#include "tools/sample/simplify.hpp"

#include <algorithm>
#include <set>

#include "support/assert.hpp"
#include "tools/sample/limits.hpp"

namespace dandori::tools::sample {
namespace {

constexpr double kCloseMetres = 0.005;
constexpr double kCloseDegrees = 0.5;

// Up to 1 is close enough.
double deviation(const PathKey& key, Vector place, double turn) {
  return std::max((key.place - place).length() / kCloseMetres, std::abs(key.turn - turn) / kCloseDegrees);
}

// The key that the lines between the kept ones miss by most, or 0 if they are close to all.
std::size_t worst_missed(std::span<const PathKey> path, const std::set<std::size_t>& kept) {
  std::size_t worst = 0;
  double most = 1;
  for (auto next = std::next(kept.begin()); next != kept.end(); ++next) {
    const PathKey& from = path[*std::prev(next)];
    const PathKey& to = path[*next];
    for (std::size_t at = *std::prev(next) + 1; at < *next; ++at) {
      const double part = (path[at].time - from.time) / (to.time - from.time);
      const double miss =
          deviation(path[at], from.place + (to.place - from.place) * part, std::lerp(from.turn, to.turn, part));
      if (miss > most) {
        most = miss;
        worst = at;
      }
    }
  }
  return worst;
}

}  // namespace

// Ramer, Douglas and Peucker's way, with the worst miss first, so that it can stop at any count.
std::vector<PathKey> simplified(std::span<const PathKey> path, double hit_time) {
  DANDORI_ASSERT(std::ranges::adjacent_find(path, std::greater_equal<>(), &PathKey::time) == path.end());
  if (std::ranges::all_of(path, [](const PathKey& key) { return deviation(key, {}, 0) <= 1; })) return {};
  const auto hit = static_cast<std::size_t>(std::ranges::find(path, hit_time, &PathKey::time) - path.begin());
  DANDORI_ASSERT(hit < path.size());
  std::set<std::size_t> kept = {0, hit, path.size() - 1};
  while (kept.size() <= kPathKeys && kept.insert(worst_missed(path, kept)).second) {
  }
  kept.erase(0);
  std::vector<PathKey> keys;
  keys.reserve(kept.size());
  for (const std::size_t at : kept) keys.push_back(path[at]);
  return keys;
}

}  // namespace dandori::tools::sample
