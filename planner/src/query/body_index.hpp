// Finding the bodies that are near a place.
//
// The answer is always that of testing `distance(position(a), place) <= radius` for each. An index of the type only
// gets there sooner. It is brought up to date when that pays, and going through all is the fallback, also for a lack of
// memory.
//
// Those who pass a BodyFilter may have an index of their own, so that two thousand enemies who watch for a few players
// never go through each other.
#pragma once

#include <cmath>

#include "query/body_strips.hpp"

namespace dandori::detail {

// `table(a) == value`, or `!=`, on a shared table of the World as it stands.
struct BodyFilter {
  bool passes(const WorldData& world, Word body) const {
    return (world.store.tables()[table->place].read(*table, body - table->axes[0].first) == value) == keeps_equal;
  }

  const Variable* table = nullptr;  // not inline
  Word value = 0;
  bool keeps_equal = false;
};

class BodyIndex {
 public:
  explicit BodyIndex(const Allocator& allocator) : allocator_(allocator) {}
  BodyIndex(const BodyIndex&) = delete;
  BodyIndex& operator=(const BodyIndex&) = delete;
  ~BodyIndex();

  // For when it will next be shown another World, whose `moves` may be the same by chance.
  void forget();
  // For when the Journal has gone back to an earlier Epoch.
  void forget_shortlists() {
    for (Shortlist& shortlist : shortlists_) shortlist.listed_at = shortlist.asked_at = 0;
  }

  // Calls `visit(body, position, distance)`, which must not use the index or change the World. The order depends on
  // earlier calls.
  template <class Visit>
  void for_each_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, const SphereBounds& bounds,
                       Visit&& visit) {
    const std::span<const Word> members = members_of(bodies.schema().types[type], bodies.roster());
    search(bodies, members, strips_for(bodies, type, members, radius), place, radius, bounds, visit);
  }
  template <class Visit>
  void for_each_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, Visit&& visit) {
    for_each_within(bodies, type, place, radius, SphereBounds::whole(radius), visit);
  }
  // The same for those who pass the filter. `now` is what the Journal gave its Crowd when it last looked.
  template <class Visit>
  void for_each_passing(const WorldData& world, Epoch now, TypeId type, const BodyFilter& filter, Vec3 place,
                        float radius, const SphereBounds& bounds, Visit&& visit) {
    const Bodies bodies(world);
    if (Shortlist* shortlist = shortlist_for(world, now, type, filter)) {
      const std::span<const Word> members = shortlist->members.span();
      return search(bodies, members, current_strips(shortlist->index, bodies, members, radius), place, radius, bounds,
                    visit);
    }
    for_each_within(bodies, type, place, radius, bounds, [&](Word body, Vec3 position, float distance) {
      if (filter.passes(world, body)) visit(body, position, distance);
    });
  }
  // In member order, and with the body alone.
  template <class Visit>
  void for_each_in_order(const Bodies& bodies, TypeId type, Vec3 place, float radius, Visit&& visit) {
    const std::span<const Word> members = members_of(bodies.schema().types[type], bodies.roster());
    BodyStrips* strips = strips_for(bodies, type, members, radius);
    if (strips == nullptr) return scan(bodies, members, place, radius, [&](Word body, Vec3, float) { visit(body); });
    for (const Word body : in_order(bodies.schema(), *strips, place, radius)) visit(body);
  }
  // Appends them in member order. It fails through the Arena of `found`.
  void list_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, List<Word>& found);

 private:
  // Of some of a type's bodies.
  struct Index {
    TypeId type = 0;              // 0 if it is free
    std::uint64_t moves = 0;      // of the moment that it was last asked about
    std::uint64_t questions = 0;  // about that moment
    bool was_busy = false;        // there were many about the one before, which is a sign of many to come
    bool is_current = false;
    BodyStrips strips;
  };

  // Those of a type who pass a filter.
  struct Shortlist {
    Index index;
    std::uint32_t table = 0;  // among the shared variables
    Word value = 0;
    bool keeps_equal = false;
    bool is_short = false;  // so that it is worth an index
    Epoch listed_at = 0;    // 0 if it has yet to be
    Epoch asked_at = 0;
    Buffer<Word> members;
  };

  template <class Visit>
  static void search(const Bodies& bodies, std::span<const Word> members, BodyStrips* strips, Vec3 place, float radius,
                     const SphereBounds& bounds, Visit&& visit) {
    if (strips == nullptr) return scan(bodies, members, place, radius, visit);
    for (const BodyStrips::Entry* entry : strips->find(place, radius, bounds))
      visit(entry->body, entry->position, std::sqrt(squared_distance(entry->position, place)));
  }
  template <class Visit>
  static void scan(const Bodies& bodies, std::span<const Word> members, Vec3 place, float radius, Visit&& visit) {
    const BodyVectors positions = bodies.all(BodyValue::Position);
    for (const Word body : members) {
      const Vec3 position = positions[body];
      if (const float distance = quick_distance(position, place); distance <= radius) visit(body, position, distance);
    }
  }
  static float quick_distance(Vec3 one, Vec3 other) {
    const float square = squared_distance(one, other);
    return is_finite(square) ? std::sqrt(square) : distance_between(one, other);
  }
  // These two give null if it is better to go through all the members.
  BodyStrips* strips_for(const Bodies& bodies, TypeId type, std::span<const Word> members, float radius);
  BodyStrips* current_strips(Index& index, const Bodies& bodies, std::span<const Word> members, float radius);
  // Null if it is better to test all that are near.
  Shortlist* shortlist_for(const WorldData& world, Epoch now, TypeId type, const BodyFilter& filter);
  Shortlist* add_shortlist(Epoch now);
  bool fill(Shortlist& shortlist, const WorldData& world, const BodyFilter& filter);
  std::span<const Word> in_order(const Schema& schema, BodyStrips& strips, Vec3 place, float radius);
  bool sort_by_marks(const Schema& schema, std::span<Word> bodies);

  Allocator allocator_;
  Buffer<Index> types_;
  Buffer<Shortlist> shortlists_;
  Buffer<Word> found_;
  Buffer<std::uint64_t> marks_;  // a bit for each member order, all 0 between calls
};

}  // namespace dandori::detail
