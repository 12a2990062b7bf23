#include "query/body_index.hpp"

namespace dandori::detail {
namespace {

constexpr std::size_t kFewestIndexed = 24;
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

const BodyStrips* BodyIndex::strips_for(const Bodies& bodies, TypeId type, float radius) {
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

std::span<const std::uint64_t> BodyIndex::in_order(const Schema& schema, const BodyStrips& strips, Vec3 place,
                                                   float radius) {
  std::uint64_t* end = found_.begin();
  strips.for_each_within(
      place, radius, [&](Word body, Vec3, float) { *end++ = std::uint64_t{schema.objects[body].order} << 32 | body; });
  std::sort(found_.begin(), end);
  return {found_.begin(), end};
}

void BodyIndex::list_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, List<Word>& found) {
  for_each_in_order(bodies, type, place, radius, [&](Word body) { found.push(body); });
}

}  // namespace dandori::detail
