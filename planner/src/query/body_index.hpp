// Finding the bodies that are near a place.
//
// The answer is always that of testing `distance(position(a), place) <= radius` for each. An index of the type only
// gets there sooner. It is brought up to date when that pays, and going through all is the fallback, also for a lack of
// memory.
#pragma once

#include <cmath>

#include "query/body_strips.hpp"

namespace dandori::detail {

class BodyIndex {
 public:
  explicit BodyIndex(const Allocator& allocator) : allocator_(allocator) {}
  BodyIndex(const BodyIndex&) = delete;
  BodyIndex& operator=(const BodyIndex&) = delete;
  ~BodyIndex();

  // For when it will next be shown another World, whose `moves` may be the same by chance.
  void forget();

  // Calls `visit(body, position, distance)`, which must not use the index or change the World. The order depends on
  // earlier calls.
  template <class Visit>
  void for_each_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, const SphereBounds& bounds,
                       Visit&& visit) {
    BodyStrips* strips = strips_for(bodies, type, radius);
    if (strips == nullptr) return scan(bodies, type, place, radius, visit);
    for (const BodyStrips::Entry* entry : strips->find(place, radius, bounds))
      visit(entry->body, entry->position, std::sqrt(squared_distance(entry->position, place)));
  }
  template <class Visit>
  void for_each_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, Visit&& visit) {
    for_each_within(bodies, type, place, radius, SphereBounds::whole(radius), visit);
  }
  // The same in member order, and with the body alone.
  template <class Visit>
  void for_each_in_order(const Bodies& bodies, TypeId type, Vec3 place, float radius, Visit&& visit) {
    BodyStrips* strips = strips_for(bodies, type, radius);
    if (strips == nullptr) return scan(bodies, type, place, radius, [&](Word body, Vec3, float) { visit(body); });
    for (const Word body : in_order(bodies.schema(), *strips, place, radius)) visit(body);
  }
  // Appends them in member order. It fails through the Arena of `found`.
  void list_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, List<Word>& found);

 private:
  struct OfType {
    TypeId type = 0;
    std::uint64_t moves = 0;      // of the moment that it was last asked about
    std::uint64_t questions = 0;  // about that moment
    bool was_busy = false;        // there were many about the one before, which is a sign of many to come
    bool is_current = false;
    BodyStrips strips;
  };

  template <class Visit>
  static void scan(const Bodies& bodies, TypeId type, Vec3 place, float radius, Visit&& visit) {
    const BodyVectors positions = bodies.all(BodyValue::Position);
    for (const Word body : members_of(bodies.schema().types[type], bodies.roster())) {
      const Vec3 position = positions[body];
      if (const float distance = quick_distance(position, place); distance <= radius) visit(body, position, distance);
    }
  }
  static float quick_distance(Vec3 one, Vec3 other) {
    const float square = squared_distance(one, other);
    return is_finite(square) ? std::sqrt(square) : distance_between(one, other);
  }
  // Null if it is better to go through all.
  BodyStrips* strips_for(const Bodies& bodies, TypeId type, float radius);
  std::span<const Word> in_order(const Schema& schema, BodyStrips& strips, Vec3 place, float radius);

  Allocator allocator_;
  Buffer<OfType> types_;
  Buffer<Word> found_;
};

}  // namespace dandori::detail
