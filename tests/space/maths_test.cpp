// The language's sines, logarithms and powers, against the platform's library at a higher precision.
#include <numbers>

#include "program/arithmetic.hpp"
#include "space/places.hpp"

namespace dandori::space_testing {
namespace {

using detail::Arith;
using detail::Fault;

constexpr long double kDegree = std::numbers::pi_v<long double> / 180;

float computed(Arith operation, float a, float b = 0, Fault wanted = Fault::None) {
  Fault fault = Fault::None;
  const detail::Word word = detail::compute(operation, detail::float_word(a), detail::float_word(b), 0, fault);
  EXPECT_EQ(fault, wanted) << a << ", " << b;
  EXPECT_NE(word, 0x8000'0000U);
  return detail::as_float(word);
}

// `floor` allows for the reference's own error near a zero of the function.
void expect_within_ulp(Arith operation, float a, float b, long double exact, long double floor = 0) {
  if (std::abs(exact) > kHuge) {
    EXPECT_EQ(computed(operation, a, b, Fault::Saturated), exact > 0 ? kHuge : -kHuge) << a << ", " << b;
    return;
  }
  const float size = std::abs(static_cast<float>(exact));
  const long double ulp = std::max(size - std::nextafter(size, 0.0F), kTiny);
  EXPECT_LE(std::abs(computed(operation, a, b) - exact), ulp + floor) << a << ", " << b;
}

TEST(Maths, AgreesWithThePlatformWithinOneUlp) {
  Dice dice(1);
  for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
    const auto draw = [&](float size) { return i % 2 == 0 ? dice.between(-size, size) : dice.awkward(); };
    const float degrees = draw(720);
    const long double radians = std::fmod(static_cast<long double>(degrees), 360.0L) * kDegree;
    expect_within_ulp(Arith::Sin, degrees, 0, std::sin(radians), std::abs(radians) * 1e-15L);
    expect_within_ulp(Arith::Cos, degrees, 0, std::cos(radians), 1e-14L);

    const float y = draw(10) + 0.0F;
    const float x = draw(10) + 0.0F;
    expect_within_ulp(Arith::Atan2, y, x,
                      std::atan2(static_cast<long double>(y), static_cast<long double>(x)) / kDegree);

    const float power = draw(110);
    expect_within_ulp(Arith::Exp, power, 0, std::exp(static_cast<long double>(power)));
    const float base = std::max(std::abs(draw(3)), kTiny);
    expect_within_ulp(Arith::Log, base, 0, std::log(static_cast<long double>(base)));
    const long double raised = std::pow(static_cast<long double>(base), static_cast<long double>(power));
    // At the very edge of the range, either side of it is as good.
    if (std::abs(raised / kHuge - 1) > 1e-9L) expect_within_ulp(Arith::Pow, base, power, raised);
  }
}

TEST(Maths, RightAnglesAreExact) {
  constexpr float kSines[] = {0, 1, 0, -1};
  for (int quarters = -40; quarters <= 40; ++quarters) {
    EXPECT_EQ(computed(Arith::Sin, 90.0F * quarters), kSines[(quarters + 40) % 4]);
    EXPECT_EQ(computed(Arith::Cos, 90.0F * quarters), kSines[(quarters + 41) % 4]);
  }
  EXPECT_EQ(computed(Arith::Sin, 30), 0.5F);
  EXPECT_EQ(computed(Arith::Cos, 60), 0.5F);
  EXPECT_EQ(computed(Arith::Atan2, 0, 2), 0);
  EXPECT_EQ(computed(Arith::Atan2, 2, 2), 45);
  EXPECT_EQ(computed(Arith::Atan2, 2, 0), 90);
  EXPECT_EQ(computed(Arith::Atan2, 0, -2), 180);
  EXPECT_EQ(computed(Arith::Atan2, -2, -2), -135);
  EXPECT_EQ(computed(Arith::Atan2, -2, 0), -90);
}

TEST(Maths, WholePowersAreExact) {
  for (int base = -12; base <= 12; ++base) {
    float product = 1;
    for (int exponent = 0; exponent <= 6; ++exponent, product *= static_cast<float>(base))
      EXPECT_EQ(computed(Arith::Pow, static_cast<float>(base), static_cast<float>(exponent)), product);
  }
  EXPECT_EQ(computed(Arith::Pow, 2, -3), 0.125F);
  EXPECT_EQ(computed(Arith::Pow, 81, 0.5F), 9);
}

TEST(Maths, EdgesGiveStandIns) {
  EXPECT_EQ(computed(Arith::Atan2, 0, 0), 0);
  EXPECT_EQ(computed(Arith::Exp, 0), 1);
  EXPECT_EQ(computed(Arith::Exp, -kHuge), 0);
  EXPECT_EQ(computed(Arith::Exp, kHuge, 0, Fault::Saturated), kHuge);
  EXPECT_EQ(computed(Arith::Log, 1), 0);
  EXPECT_EQ(computed(Arith::Log, 0, 0, Fault::Undefined), 0);
  EXPECT_EQ(computed(Arith::Log, -1, 0, Fault::Undefined), 0);
  EXPECT_EQ(computed(Arith::Pow, 0, -1, Fault::DivisionByZero), 0);
  EXPECT_EQ(computed(Arith::Pow, -8, 0.5F, Fault::Undefined), 0);
  EXPECT_EQ(computed(Arith::Pow, -10, 99, Fault::Saturated), -kHuge);
  EXPECT_EQ(computed(Arith::Pow, -10, -99), 0);
  EXPECT_EQ(computed(Arith::Pow, 1, kHuge), 1);
}

}  // namespace
}  // namespace dandori::space_testing
