// Finding the bodies that are near a place.
#pragma once

#include "state/bodies.hpp"

namespace dandori::detail {

class BodyIndex {
 public:
  explicit BodyIndex(const Allocator& /*allocator*/) {}

  // For when it will next be shown another World, whose `moves` may be the same by chance.
  void forget() {}
  // Appends those of that type for which `distance(position(a), place) <= radius`, in member order. It fails through the
  // Arena of `found`.
  void list_within(const Bodies& bodies, TypeId type, Vec3 place, float radius, List<Word>& found) {
    for (const Word body : members_of(bodies.schema().types[type], bodies.roster())) {
      if (distance_between(bodies.get(BodyValue::Position, body), place) <= radius) found.push(body);
    }
  }
};

}  // namespace dandori::detail
