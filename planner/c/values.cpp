#include "values.hpp"

#include <algorithm>
#include <cstddef>

#include "calls.hpp"
#include "support/access.hpp"

namespace dandori::c {

static_assert(static_cast<int>(Kind::Object) == DANDORI_OBJECT && static_cast<int>(Kind::Vector) == DANDORI_VECTOR);
static_assert(sizeof(DandoriValue) == 12, "programs that were built for an earlier release rely on it");
static_assert(sizeof(Vec3) == sizeof(DandoriVec3) && sizeof(Body) == sizeof(DandoriBody));
static_assert(std::is_standard_layout_v<Body> && offsetof(Body, position) == offsetof(DandoriBody, position));

std::optional<Value> take_value(std::span<const DandoriValue>& row) {
  DANDORI_ASSERT(!row.empty());
  const std::size_t size = row[0].kind == DANDORI_VECTOR ? 3 : 1;
  if (row[0].kind > DANDORI_VECTOR || row.size() < size) return std::nullopt;
  const std::span<const DandoriValue> parts = std::exchange(row, row.subspan(size)).first(size);
  const DandoriValue& value = parts[0];
  if (size == 3) {
    if (parts[1].kind != DANDORI_VECTOR || parts[2].kind != DANDORI_VECTOR) return std::nullopt;
    return Value(Vec3{value.as.real, parts[1].as.real, parts[2].as.real});
  }
  const auto bits = std::bit_cast<std::uint32_t>(value.as);
  if (value.kind == DANDORI_BOOL) return Value(bits != 0);
  return detail::Access::value(static_cast<Kind>(value.kind), bits, value.kind >= DANDORI_ENUM ? value.generation : 0);
}

DandoriCode read(std::span<const DandoriValue>& row, Value& value) {
  const bool is_vector = row[0].kind == DANDORI_VECTOR;
  const std::optional<Value> converted = take_value(row);
  if (!converted) {
    return fail(Code::WrongType,
                {is_vector ? "a vector is three values in a row; where a call takes one, use its _vector form"
                           : "a value is of no known kind"});
  }
  value = *converted;
  return DANDORI_OK;
}

DandoriCode read(const DandoriValue& from, Value& value) {
  std::span row(&from, 1);
  return read(row, value);
}

DandoriValue to_c(Value value) {
  const std::uint32_t generation = value.kind() == Kind::Vector ? 0 : detail::Access::generation(value);
  return {static_cast<std::uint8_t>(value.kind()), {value.as_int()}, generation};
}

std::size_t size_in_c(std::span<const Value> values) {
  return values.size() + 2 * static_cast<std::size_t>(std::ranges::count(values, Kind::Vector, &Value::kind));
}

DandoriValues write(std::span<const Value> values, std::span<DandoriValue> room) {
  DANDORI_ASSERT(size_in_c(values) <= room.size());
  std::size_t size = 0;
  for (const Value& value : values) {
    room[size++] = to_c(value);
    if (value.kind() != Kind::Vector) continue;
    for (const float part : {value.as_vec3().y, value.as_vec3().z}) room[size++] = to_c(Value(Vec3{part}));
  }
  return {room.data(), size};
}

}  // namespace dandori::c
