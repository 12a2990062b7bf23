#include "query/body_strips.hpp"

#include <cmath>

namespace dandori::detail {
namespace {

// Among bodies that are spread evenly over a square, a strip is then twice as wide as they are apart. That weighs the
// cost of entering a strip against that of its bodies which are too far off.
std::uint32_t bodies_in_strip(std::size_t count) {
  return 2 * static_cast<std::uint32_t>(std::sqrt(static_cast<double>(count))) + 1;
}

// How well an axis tells bodies apart: the median gap among a sample, which outliers and clusters do not move.
double usual_gap(std::span<const Word> members, const BodyVectors& positions, std::size_t axis) {
  constexpr std::size_t kSamples = 16;
  double values[kSamples];
  for (std::size_t i = 0; i < kSamples; ++i)
    values[i] = positions.part(axis, members[(i * kGoldenRatio >> 32) * members.size() >> 32]);
  std::ranges::sort(values);
  for (std::size_t i = 0; i + 1 < kSamples; ++i) values[i] = values[i + 1] - values[i];
  std::ranges::sort(values, values + kSamples - 1);
  return values[kSamples / 2];
}

// As std::lower_bound in items that are not empty, but with no branch that depends on them.
template <class T>
const T* first_from(const T* first, std::size_t count, float T::*key, float least) {
  for (; count > 1; count -= count / 2) first = first[count / 2].*key < least ? first + count / 2 : first;
  return first + (first->*key < least ? 1 : 0);
}

// The square root of a float rounds to that radius or less just if the float is below this. It is exact: the middle
// between two floats has 25 bits.
double square_limit(float radius) {
  const double middle = (double{radius} + as_float(float_word(radius) + 1)) / 2;
  return middle * middle;
}

}  // namespace

bool BodyStrips::reserve(const Allocator& allocator, const Type& type, std::size_t count) {
  return members_.reserve(allocator, count) && sorted_[0].reserve(allocator, count) &&
         sorted_[1].reserve(allocator, count) && strip_of_.reserve(allocator, type.count) &&
         strips_.reserve(allocator, count / bodies_in_strip(count) + 1) && entries_.reserve(allocator, count) &&
         found_.reserve(allocator, count);
}

void BodyStrips::clear() {
  members_.resize(0);
  for (Buffer<Key>& keys : sorted_) keys.resize(0);
}

void BodyStrips::release(const Allocator& allocator) {
  members_.release(allocator);
  for (Buffer<Key>& keys : sorted_) keys.release(allocator);
  strip_of_.release(allocator);
  strips_.release(allocator);
  entries_.release(allocator);
  found_.release(allocator);
}

// Those that stay keep their order, and new ones go to the end.
void BodyStrips::take_members(std::span<const Word> members, Word first) {
  enum Presence : std::uint32_t { kGone, kNew, kStays };
  // It is free until the strips are cut.
  const std::span<std::uint32_t> presence = strip_of_.span();
  for (Buffer<Key>& keys : sorted_) {
    for (const Key& key : keys) presence[key.body - first] = kGone;
    for (const Word body : members) presence[body - first] = kNew;
    std::size_t count = 0;
    for (const Key& key : keys) {
      if (std::exchange(presence[key.body - first], kStays) != kGone) keys[count++] = key;
    }
    keys.resize(members.size());
    for (const Word body : members) {
      if (presence[body - first] == kNew) keys[count++] = {0, body};
    }
    DANDORI_ASSERT(count == members.size());
  }
  members_.resize(members.size());
  std::ranges::copy(members, members_.begin());
}

// A change costs a whole sort, so it takes a clear gain.
void BodyStrips::choose_axes(const BodyVectors& positions) {
  const auto gap_of = [&](std::size_t role) { return usual_gap(members_.span(), positions, axes_[role]); };
  const double unused = gap_of(2);
  if (unused == 0) return;
  const double gaps[] = {gap_of(0), gap_of(1)};
  const std::size_t worse = gaps[0] < gaps[1] ? 0 : 1;
  if (unused > 4 * gaps[worse]) std::swap(axes_[worse], axes_[2]);
}

// By insertion, until that has cost as much as a whole sort may.
void BodyStrips::sort_again(std::span<Key> keys, const BodyVectors& positions, std::size_t axis) {
  for (Key& key : keys) key.value = positions.part(axis, key.body);
  auto steps_left = static_cast<std::ptrdiff_t>(16 * keys.size());
  for (auto next = keys.begin() + 1; next != keys.end(); ++next) {
    if (next[-1].value <= next->value) continue;
    const Key key = *next;
    auto place = next;
    for (; place != keys.begin() && key.value < place[-1].value; --place) *place = place[-1];
    *place = key;
    steps_left -= next - place;
    if (steps_left >= 0) continue;
    std::ranges::sort(keys, {}, &Key::value);
    return;
  }
}

void BodyStrips::update(const Bodies& bodies, const Type& type, std::span<const Word> members) {
  DANDORI_ASSERT(!members.empty());
  const BodyVectors positions = bodies.all(BodyValue::Position);
  const Word first = type.first;
  strip_of_.resize(type.count);
  if (!std::equal(members.begin(), members.end(), members_.begin(), members_.end())) take_members(members, first);
  choose_axes(positions);
  for (std::size_t role = 0; role < 2; ++role) sort_again(sorted_[role].span(), positions, axes_[role]);

  const std::uint32_t count = members_.size();
  const std::uint32_t length = bodies_in_strip(count);
  strips_.resize((count + length - 1) / length);
  for (std::uint32_t strip = 0; strip < strips_.size(); ++strip) {
    const std::uint32_t begin = strip * length;
    const std::span<const Key> keys = sorted_[0].span().subspan(begin, std::min(length, count - begin));
    strips_[strip] = {keys.front().value, keys.back().value, begin, begin};
    for (const Key& key : keys) strip_of_[key.body - first] = strip;
  }
  entries_.resize(count);
  for (const Key& key : sorted_[1])
    entries_[strips_[strip_of_[key.body - first]].end++] = {positions[key.body], key.value, key.body};
}

std::span<const BodyStrips::Entry* const> BodyStrips::find(Vec3 place, float radius, const SphereBounds& bounds) {
  DANDORI_ASSERT(radius >= 0 && radius < kLargestRadius);
  // Enough for all rounding of a distance, and for squares that underflow.
  const float margin = radius * 1e-4F + 1e-18F;
  const float parts[] = {place.x, place.y, place.z};
  const float left = parts[axes_[0]] + (bounds.low[axes_[0]] - margin);
  const float right = parts[axes_[0]] + (bounds.high[axes_[0]] + margin);
  const float bottom = parts[axes_[1]] + (bounds.low[axes_[1]] - margin);
  const float top = parts[axes_[1]] + (bounds.high[axes_[1]] + margin);
  const double limit = square_limit(radius);
  const Entry** last = found_.begin();
  for (const Strip* strip = first_from<Strip>(strips_.begin(), strips_.size(), &Strip::right, left);
       strip != strips_.end() && strip->left <= right; ++strip) {
    const Entry* const end = entries_.begin() + strip->end;
    const Entry* entry = first_from<Entry>(&entries_[strip->begin], strip->end - strip->begin, &Entry::along, bottom);
    for (; entry != end && entry->along <= top; ++entry) {
      *last = entry;
      last += squared_distance(entry->position, place) < limit ? 1 : 0;
    }
  }
  return {found_.begin(), last};
}

}  // namespace dandori::detail
