// Values, and the handles that name a domain's variables and tasks.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace dandori {

namespace detail {
struct Access;

// Rounds with integers, so that the game's rounding mode and compiler flags have nothing left to decide.
constexpr float nearest_float(std::int32_t value) {
  const auto bits = static_cast<std::uint32_t>(value);
  const std::uint32_t size = value < 0 ? 0U - bits : bits;
  const int excess = 8 - std::countl_zero(size);
  if (excess <= 0) return static_cast<float>(value);
  const std::uint32_t below_half = (1U << (excess - 1)) - 1;
  const std::int64_t rounded = (size + below_half + (size >> excess & 1U)) >> excess << excess;  // a tie goes to even
  return static_cast<float>(value < 0 ? -rounded : rounded);
}

constexpr std::size_t hash_of(std::uint32_t first, std::uint32_t second, std::uint32_t third,
                              std::uint32_t fourth = 0) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15ULL;
  std::uint64_t hash = (std::uint64_t{second} << 32 | first) * kOdd;
  hash = ((hash ^ hash >> 32) + (std::uint64_t{fourth} << 32 | third)) * kOdd;
  return static_cast<std::size_t>(hash ^ hash >> 32);
}
}  // namespace detail

enum class Kind : std::uint8_t { Bool, Int, Float, String, Enum, Object, Vector };

// The language's `vec3`.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
  constexpr bool operator==(const Vec3&) const = default;
};

// Any value of the language. Strings, enum members and declared objects come from a Library, spawned objects from a
// World. The default is `none`.
class Value {
 public:
  constexpr Value() = default;
  constexpr Value(bool value) : kind_(Kind::Bool), bits_(value ? 1 : 0) {}
  constexpr Value(std::int32_t value) : kind_(Kind::Int), bits_(static_cast<std::uint32_t>(value)) {}
  constexpr Value(float value) : kind_(Kind::Float), bits_(std::bit_cast<std::uint32_t>(value)) {}
  constexpr Value(Vec3 value)
      : kind_(Kind::Vector),
        bits_(std::bit_cast<std::uint32_t>(value.x)),
        generation_(std::bit_cast<std::uint32_t>(value.y)),
        last_bits_(std::bit_cast<std::uint32_t>(value.z)) {}
  Value(const void*) = delete;  // or a string literal would become `true`

  constexpr Kind kind() const { return kind_; }
  constexpr bool is_none() const { return kind_ == Kind::Object && bits_ == 0; }
  // An int may be read as a float. Any other mismatch gives the value's bits, and no error.
  constexpr bool as_bool() const { return bits_ != 0; }
  constexpr std::int32_t as_int() const { return static_cast<std::int32_t>(bits_); }
  constexpr float as_float() const {
    return kind_ == Kind::Int ? detail::nearest_float(as_int()) : std::bit_cast<float>(bits_);
  }
  constexpr Vec3 as_vec3() const {
    return {std::bit_cast<float>(bits_), std::bit_cast<float>(generation_), std::bit_cast<float>(last_bits_)};
  }
  // T is bool, int, float, Vec3 or Value.
  template <class T>
  constexpr T as() const {
    if constexpr (std::is_same_v<T, bool>)
      return as_bool();
    else if constexpr (std::is_same_v<T, int>)
      return as_int();
    else if constexpr (std::is_same_v<T, float>)
      return as_float();
    else if constexpr (std::is_same_v<T, Vec3>)
      return as_vec3();
    else
      return *this;
  }
  constexpr bool operator==(const Value&) const = default;

 private:
  friend struct detail::Access;
  friend struct std::hash<Value>;
  Kind kind_ = Kind::Object;
  std::uint32_t bits_ = 0;
  std::uint32_t generation_ = 0;  // or a vector's y
  std::uint32_t last_bits_ = 0;   // its z
};

// A handle stands for a name, so it works with every Domain of its Library that has that name.
// T is bool, int, float or Vec3, or Value for a variable of any type.
template <class T>
struct Var {
  std::uint32_t id = 0;
  constexpr bool operator==(const Var&) const = default;
};

struct Task {
  std::uint32_t id = 0;
  constexpr bool operator==(const Task&) const = default;
};

// Line and column count from 1, and are 0 in a stripped module.
struct SourcePosition {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

}  // namespace dandori

template <>
struct std::hash<dandori::Value> {
  constexpr std::size_t operator()(const dandori::Value& value) const noexcept {
    return dandori::detail::hash_of(value.bits_, value.generation_, value.last_bits_,
                                    static_cast<std::uint32_t>(value.kind_));
  }
};
