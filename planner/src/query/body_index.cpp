#include "query/body_index.hpp"

#include <bit>

namespace dandori::detail {
namespace {

constexpr std::size_t kFewestIndexed = 24;
constexpr std::size_t kMostRanked = 16;
// An update costs about as much as this many scans. So a host that moves a body between any two questions pays for
// scans alone.
constexpr std::uint32_t kScansForUpdate = 3;
constexpr std::uint32_t kMostShortlists = 8;
// A Shortlist gives way to another only when nobody has asked for so long, so that many filters do not take turns.
constexpr Epoch kShortlistLifetime = 256;

}  // namespace

BodyIndex::~BodyIndex() {
  for (Index& index : types_) index.strips.release(allocator_);
  for (Shortlist& shortlist : shortlists_) {
    shortlist.index.strips.release(allocator_);
    shortlist.members.release(allocator_);
  }
  types_.release(allocator_);
  shortlists_.release(allocator_);
  found_.release(allocator_);
  marks_.release(allocator_);
}

void BodyIndex::forget() {
  const auto clear = [](Index& index) {
    index = {.strips = index.strips};
    index.strips.clear();
  };
  std::ranges::for_each(types_, clear);
  for (Shortlist& shortlist : shortlists_) clear(shortlist.index);
}

BodyStrips* BodyIndex::strips_for(const Bodies& bodies, TypeId type, std::span<const Word> members, float radius) {
  if (members.size() < kFewestIndexed) return nullptr;
  // Those that are free come last.
  Index* index = std::ranges::find_if(types_, [&](const Index& one) { return one.type == type || one.type == 0; });
  if (index == types_.end()) {
    if (!types_.push(allocator_, {})) return nullptr;
    index = types_.end() - 1;
  }
  index->type = type;
  return current_strips(*index, bodies, members, radius);
}

BodyStrips* BodyIndex::current_strips(Index& index, const Bodies& bodies, std::span<const Word> members, float radius) {
  if (bodies.moves() == 0 || members.size() < kFewestIndexed || !(radius >= 0 && radius < BodyStrips::kLargestRadius))
    return nullptr;
  if (std::exchange(index.moves, bodies.moves()) != bodies.moves()) {
    index.was_busy = std::exchange(index.questions, 0) > kScansForUpdate;
    index.is_current = false;
  }
  ++index.questions;
  if (index.is_current) return &index.strips;
  const Type& type = bodies.schema().types[index.type];
  if (!index.strips.reserve(allocator_, type, members.size()) || !found_.reserve(allocator_, members.size()) ||
      !marks_.reserve(allocator_, bodies.schema().objects.size() / 64 + 1))
    return nullptr;
  if (!index.was_busy && index.questions <= kScansForUpdate) return nullptr;
  index.strips.update(bodies, type, members);
  index.is_current = true;
  return &index.strips;
}

BodyIndex::Shortlist* BodyIndex::add_shortlist(Epoch now) {
  Shortlist* idle = std::ranges::find_if(shortlists_, [&](const Shortlist& one) {
    return one.index.type == 0 || now - one.asked_at > kShortlistLifetime;
  });
  if (idle == shortlists_.end())
    return shortlists_.size() < kMostShortlists && shortlists_.push(allocator_, {}) ? shortlists_.end() - 1 : nullptr;
  *idle = {.index = {.strips = idle->index.strips}, .members = idle->members};
  idle->index.strips.clear();
  return idle;
}

BodyIndex::Shortlist* BodyIndex::shortlist_for(const WorldData& world, Epoch now, TypeId type,
                                               const BodyFilter& filter) {
  const std::uint32_t table = world.index_of(*filter.table);
  Shortlist* shortlist = std::ranges::find_if(shortlists_, [&](const Shortlist& one) {
    return one.value == filter.value && one.table == table && one.index.type == type &&
           one.keeps_equal == filter.keeps_equal;
  });
  if (shortlist == shortlists_.end()) {
    shortlist = add_shortlist(now);
    if (shortlist == nullptr) return nullptr;
    shortlist->index.type = type;
    shortlist->table = table;
    shortlist->value = filter.value;
    shortlist->keeps_equal = filter.keeps_equal;
  }
  shortlist->asked_at = now;
  const Journal& journal = *world.journal;
  const auto has_changed = [&](Epoch since) {
    const Journal::Entry& entry = journal.entry(table);
    return journal.roster_changed() > since || entry.all > since || entry.any.has_changed(since);
  };
  if (shortlist->listed_at == 0 || has_changed(shortlist->listed_at)) {
    // The Journal cannot tell one change in this tick from the next.
    if (has_changed(now) || !fill(*shortlist, world, filter)) return nullptr;
    shortlist->listed_at = now;
  }
  return shortlist->is_short ? shortlist : nullptr;
}

// False if there is no memory.
bool BodyIndex::fill(Shortlist& shortlist, const WorldData& world, const BodyFilter& filter) {
  const std::span<const Word> all = members_of(world.schema->types[shortlist.index.type], world.roster());
  if (!shortlist.members.reserve(allocator_, all.size())) return false;
  const Word* end = std::copy_if(all.begin(), all.end(), shortlist.members.begin(),
                                 [&world, filter](Word body) { return filter.passes(world, body); });
  shortlist.members.resize(static_cast<std::size_t>(end - shortlist.members.begin()));
  shortlist.is_short = 3 * std::size_t{shortlist.members.size()} <= 2 * all.size();
  shortlist.index.is_current = false;
  return true;
}

// It marks each in a row of bits, and reads them off. False if they lie too far apart for that to pay.
bool BodyIndex::sort_by_marks(const Schema& schema, std::span<Word> bodies) {
  const std::size_t words = schema.objects.size() / 64 + 1;
  if (words > 32 * bodies.size()) return false;
  if (marks_.size() != words) {
    marks_.resize(words);
    std::ranges::fill(marks_, 0);
  }
  std::uint32_t least = ~std::uint32_t{0};
  for (const Word body : bodies) {
    const std::uint32_t order = schema.objects[body].order;
    marks_[order / 64] |= std::uint64_t{1} << order % 64;
    least = std::min(least, order);
  }
  auto next = bodies.begin();
  for (std::size_t word = least / 64; next != bodies.end(); ++word) {
    for (std::uint64_t left = std::exchange(marks_[word], 0); left != 0; left &= left - 1)
      *next++ = schema.objects_by_order[word * 64 + static_cast<std::size_t>(std::countr_zero(left))];
  }
  return true;
}

std::span<const Word> BodyIndex::in_order(const Schema& schema, BodyStrips& strips, Vec3 place, float radius) {
  const auto entries = strips.find(place, radius, SphereBounds::whole(radius));
  const std::span<Word> sorted(found_.begin(), entries.size());

  if (entries.size() > kMostRanked) {
    std::ranges::transform(entries, sorted.begin(), &BodyStrips::Entry::body);
    if (!sort_by_marks(schema, sorted))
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
  const std::span<const Word> members = members_of(bodies.schema().types[type], bodies.roster());
  if (BodyStrips* strips = strips_for(bodies, type, members, radius))
    return found.append(in_order(bodies.schema(), *strips, place, radius));
  scan(bodies, members, place, radius, [&](Word body, Vec3, float) { found.push(body); });
}

}  // namespace dandori::detail
