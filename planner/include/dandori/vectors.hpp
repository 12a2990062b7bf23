// The language's arithmetic on vectors, for the host.
//
// None of it is inline, so it gives the bits that a domain would get, whatever the game's compiler flags are. A result
// that is out of range saturates, and a division by zero gives zero. Angles are in degrees.
#pragma once

#include "dandori/ground.hpp"
#include "dandori/value.hpp"

namespace dandori {

Vec3 operator+(Vec3 a, Vec3 b);
Vec3 operator-(Vec3 a, Vec3 b);
Vec3 operator-(Vec3 v);
Vec3 operator*(Vec3 v, float factor);
Vec3 operator/(Vec3 v, float divisor);
inline Vec3 operator*(float factor, Vec3 v) { return v * factor; }
inline Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
inline Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }

float length(Vec3 v);
float distance(Vec3 a, Vec3 b);
float dot(Vec3 a, Vec3 b);
Vec3 cross(Vec3 a, Vec3 b);
// Zero stays zero.
Vec3 normalize(Vec3 v);
Vec3 lerp(Vec3 a, Vec3 b, float fraction);
// From 0 to 180.
float angle(Vec3 a, Vec3 b);
// Right-handed about the up axis: 90 turns x into -z if y is up, and into y if z is.
Vec3 rotate(Vec3 v, float degrees, Up up = Up::Y);

}  // namespace dandori
