// Sines, logarithms and the like that give the same bits everywhere, which a platform's own library does not.
//
// They use only what IEEE 754 defines exactly: + - * /, square roots, remainders and scaling by powers of two. Each is
// good to about 1e-15, so rounding it to a float gives the nearest float in all but the rarest cases. Angles are in
// degrees, which makes the right angles exact.
#pragma once

namespace dandori::detail {

double sin_degrees(double angle);
double cos_degrees(double angle);
// From -180 to 180, and 0 at the origin.
double atan2_degrees(double y, double x);
// It stays finite, however large the power is.
double exponential(double power);
// Of a number above 0.
double logarithm(double number);

}  // namespace dandori::detail
