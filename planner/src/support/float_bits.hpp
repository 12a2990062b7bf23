// Questions about a float that are answered from its bits, so that no floating-point mode changes the answer.
#pragma once

#include <bit>
#include <cstdint>

#include "dandori/value.hpp"

namespace dandori::detail {

// Not std::isfinite: without inlining, the linker may pick a game's copy of that, which under -ffast-math is `true`.
constexpr bool is_finite(float value) { return (std::bit_cast<std::uint32_t>(value) & 0x7FFF'FFFF) < 0x7F80'0000; }

constexpr bool is_finite(Vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }

constexpr bool is_zero(float value) { return (std::bit_cast<std::uint32_t>(value) & 0x7FFF'FFFF) == 0; }

constexpr bool has_minus_sign(float value) { return std::bit_cast<std::int32_t>(value) < 0; }

}  // namespace dandori::detail
