#include "query/body_index.hpp"

namespace dandori::detail {
namespace {

constexpr std::size_t kFewestIndexed = 24;
constexpr std::size_t kMostRanked = 16;
// An update costs about as much as this many scans. So a host that moves a body between any two questions pays for
// scans alone.
constexpr std::uint32_t kScansForUpdate = 3;

}  // namespace

BodyIndex::~BodyIndex() {
  for (OfType& entry : types_) entry.strips.release(allocator_);
  types_.release(allocator_);
  found_.release(allocator_);
}

void BodyIndex::forget() {
  for (OfType& entry : types_) {
    entry = {.strips = entry.strips};
    entry.strips.clear();
  }
}

BodyStrips* BodyIndex::strips_for(const Bodies& bodies, TypeId type, float radius) {
  if (bodies.moves() == 0 || !(radius >= 0 && radius < BodyStrips::kLargestRadius)) return nullptr;
  const Type& described = bodies.schema().types[type];
  const std::size_t count = members_of(described, bodies.roster()).size();
  if (count < kFewestIndexed) return nullptr;
  // Those that are free come last.
  OfType* entry = std::ranges::find_if(types_, [&](const OfType& one) { return one.type == type || one.type == 0; });
  if (entry == types_.end()) {
    if (!types_.push(allocator_, {})) return nullptr;
    entry = types_.end() - 1;
  }
  entry->type = type;
  if (std::exchange(entry->moves, bodies.moves()) != bodies.moves()) {
    entry->was_busy = std::exchange(entry->questions, 0) > kScansForUpdate;
    entry->is_current = false;
  }
  ++entry->questions;
  if (entry->is_current) return &entry->strips;
  if (!entry->strips.reserve(allocator_, described, count) || !found_.reserve(allocator_, count)) return nullptr;
  if (!entry->was_busy && entry->questions <= kScansForUpdate) return nullptr;
  entry->strips.update(bodies, described);
  entry->is_current = true;
  return &entry->strips;
}

std::span<const Word> BodyIndex::in_order(const Schema& schema, BodyStrips& strips, Vec3 place, float radius) {
  const auto entries = strips.find(place, radius, SphereBounds::whole(radius));
  const std::span<Word> sorted(found_.begin(), entries.size());

  if (entries.size() > kMostRanked) {
    std::ranges::transform(entries, sorted.begin(), &BodyStrips::Entry::body);
    std::ranges::sort(sorted, {}, [&](Word body) { return schema.objects[body].order; });
    return sorted;
  }
  // For a few it is quicker to count those before each, which takes no branch that is hard to foresee.
  std::int32_t orders[kMostRanked];
  std::ranges::fill(orders, std::numeric_limits<std::int32_t>::max());
  for (std::size_t i = 0; i < entries.size(); ++i) orders[i] = as_int(schema.objects[entries[i]->body].order);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::uint32_t before = 0;
    for (const std::int32_t order : orders) before += order < orders[i] ? 1 : 0;
    sorted[before] = entries[i]->body;
  }
  return sorted;
}

void BodyIndex::list_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, List<Word>& found) {
  for_each_in_order(bodies, type, place, radius, [&](Word body) { found.push(body); });
}

}  // namespace dandori::detail
