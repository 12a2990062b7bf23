// Converting values between the runtime and C.
//
// A DandoriValue has room for one number, so a vector is three of them in a row, and an array in C may be longer than
// the one that it stands for:
//
//   Value         [ wolf ][ (1, 0, 2)     ][ true ]
//   DandoriValue  [ wolf ][ 1 ][ 0 ][ 2 ]  [ true ]
#pragma once

#include <array>
#include <optional>
#include <span>

#include "dandori/dandori.h"
#include "dandori/state.hpp"
#include "module/limits.hpp"
#include "support/buffer.hpp"

namespace dandori::c {

inline Vec3 from_c(DandoriVec3 vector) { return {vector.x, vector.y, vector.z}; }
inline DandoriVec3 to_c(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

// Arrays of these have one layout in both languages, so they are not copied.
inline std::span<Vec3> from_c(DandoriVec3* vectors, std::size_t count) {
  return {reinterpret_cast<Vec3*>(vectors), count};
}
inline std::span<const Vec3> from_c(const DandoriVec3* vectors, std::size_t count) {
  return {reinterpret_cast<const Vec3*>(vectors), count};
}
inline std::span<Body> from_c(DandoriBody* bodies, std::size_t count) {
  return {reinterpret_cast<Body*>(bodies), count};
}
inline std::span<const Body> from_c(const DandoriBody* bodies, std::size_t count) {
  return {reinterpret_cast<const Body*>(bodies), count};
}

// Takes the first value off a row that has some. Nothing if it is of no known kind, or a vector that is cut short.
std::optional<Value> take_value(std::span<const DandoriValue>& row);
// The same with an error. The second is for a value that stands alone, and so is no vector.
DandoriCode read(std::span<const DandoriValue>& row, Value& value);
DandoriCode read(const DandoriValue& from, Value& value);

// Of a vector, it is the x.
DandoriValue to_c(Value value);
std::size_t size_in_c(std::span<const Value> values);
// `room` is at least that size.
DandoriValues write(std::span<const Value> values, std::span<DandoriValue> room);

// The arguments of a callback, for its length.
class GivenValues {
 public:
  explicit GivenValues(std::span<const Value> values) : given_(write(values, room_)) {}
  GivenValues(const GivenValues&) = delete;
  GivenValues& operator=(const GivenValues&) = delete;
  DandoriValues get() const { return given_; }

 private:
  std::array<DandoriValue, limits::kParameters> room_;  // that limit counts a vector as three
  DandoriValues given_;
};

// An array that is filled again and again, and keeps its memory.
template <class T>
class Pool {
 public:
  explicit Pool(const Allocator& allocator) : allocator_(allocator) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { items_.release(allocator_); }

  // Empties it, and makes room for that many. False if there is no memory.
  bool start_over(std::size_t count) {
    items_.resize(0);
    return items_.reserve(allocator_, count);
  }
  // Within that room, so nothing moves.
  std::span<T> extend(std::size_t count) {
    items_.resize(items_.size() + count);
    return items_.span().last(count);
  }
  void add(const T& item) { extend(1)[0] = item; }
  std::span<const T> span() const { return items_.span(); }

 private:
  Allocator allocator_;
  detail::Buffer<T> items_;
};

// Rows of values that outlast the call that gives them.
class ValuePool {
 public:
  explicit ValuePool(const Allocator& allocator) : values_(allocator) {}
  // For rows with this size_in_c in all.
  bool start_over(std::size_t size) { return values_.start_over(size); }
  DandoriValues add(std::span<const Value> row) { return write(row, values_.extend(size_in_c(row))); }

 private:
  Pool<DandoriValue> values_;
};

}  // namespace dandori::c
