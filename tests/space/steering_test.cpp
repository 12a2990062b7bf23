// The host's vector arithmetic, and steering.
#include "dandori/steering.hpp"

#include <vector>

#include "space/places.hpp"
#include "support/odd_float_mode.hpp"

namespace dandori::space_testing {
namespace {

// Every function, with arguments from the dice.
std::vector<Vec3> call_everything(Vec3 a, Vec3 b, Vec3 c, Vec3 numbers) {
  const auto [n, m, k] = numbers;
  const Vec3 corners[] = {b, c};
  const Body bodies[] = {{{}, a, b, c}, {{}, b, c, a}, {{}, c, a, b}, {{}, a, a, a}};
  const Attractor attractors[] = {{b, n, m}, {c, m, k}};
  std::size_t followed = 0;
  std::size_t moved = 0;
  return {a + b,
          a - b,
          -a,
          a * n,
          a / n,
          {length(a), distance(a, b), dot(a, b)},
          cross(a, b),
          normalize(a),
          lerp(a, b, n),
          {angle(a, b), intercept_time(a, b, c, n).value_or(0), 0},
          rotate(a, n),
          seek(a, b, n),
          flee(a, b, n),
          arrive(a, b, n, m),
          intercept(a, b, c, n),
          follow_path(a, corners, followed, n, m),
          move_along(a, corners, moved, n),
          steer(a, b, n, m),
          flock(bodies[0], bodies, {n, m, k, n, m}),
          potential_field(a, attractors)};
}

TEST(Vectors, GiveTheLanguagesResults) {
  EXPECT_EQ((Vec3{1, 2, 3} + Vec3{4, 5, 6} * 2 - Vec3{2, 2, 2} / 2), (Vec3{8, 11, 14}));
  EXPECT_EQ((Vec3{1, 2, 3} / 0), Vec3{});
  EXPECT_EQ((Vec3{kHuge, -kHuge, 0} * 2), (Vec3{kHuge, -kHuge, 0}));
  EXPECT_FALSE(std::signbit((-Vec3{}).x));
  EXPECT_EQ(distance({1, 1, 1}, {3, 4, 7}), 7);
  EXPECT_EQ(dot({1, 2, 3}, {4, 5, 6}), 32);
  EXPECT_EQ(cross({1, 0, 0}, {0, 1, 0}), (Vec3{0, 0, 1}));
  EXPECT_EQ(normalize({0, -5, 0}), (Vec3{0, -1, 0}));
  EXPECT_EQ(normalize({}), Vec3{});
  EXPECT_EQ(lerp({0, 0, 0}, {4, 8, 0}, 0.25F), (Vec3{1, 2, 0}));
  EXPECT_EQ(angle({1, 0, 0}, {-3, 0, 3}), 135);
  EXPECT_EQ(rotate({1, 7, 0}, 90), (Vec3{0, 7, -1}));
  EXPECT_EQ(rotate({1, 0, 7}, 90, Up::Z), (Vec3{0, 1, 7}));
}

TEST(Steering, IsFiniteAndTheSameInEveryFloatMode) {
  Dice dice(1);
  for (int round = 0; round < 4000; ++round) {
    Vec3 given[4];
    for (Vec3& v : given) v = round % 2 == 0 ? dice.awkward_vector() : dice.vector(9);
    const std::vector<Vec3> usual = call_everything(given[0], given[1], given[2], given[3]);
    std::vector<Vec3> odd;
    {
      const test_support::OddFloatMode mode({.rounding = FE_DOWNWARD, .flushes = true, .traps = true});
      odd = call_everything(given[0], given[1], given[2], given[3]);
    }
    ASSERT_TRUE(std::all_of(usual.begin(), usual.end(), is_all_finite)) << round;
    ASSERT_EQ(odd, usual) << round;
  }
}

TEST(Steering, SeeksFleesAndArrives) {
  EXPECT_EQ(seek({1, 0, 1}, {4, 0, 5}, 10), (Vec3{6, 0, 8}));
  EXPECT_EQ(seek({1, 0, 1}, {1, 0, 1}, 10), Vec3{});
  EXPECT_EQ(seek({}, {1, 0, 1}, -1), Vec3{});
  EXPECT_EQ(flee({1, 0, 1}, {4, 0, 5}, 10), (Vec3{-6, 0, -8}));
  EXPECT_EQ(flee({}, {}, 3), (Vec3{3, 0, 0}));
  EXPECT_EQ(arrive({}, {8, 0, 0}, 2, 4), (Vec3{2, 0, 0}));
  EXPECT_EQ(arrive({}, {1, 0, 0}, 2, 4), (Vec3{0.5F, 0, 0}));
  EXPECT_EQ(steer({1, 0, 0}, {1, 0, 9}, 4, 0.5F), (Vec3{1, 0, 2}));
  EXPECT_EQ(steer({1, 0, 0}, {1, 0, 1}, 4, 0.5F), (Vec3{1, 0, 1}));
}

TEST(Steering, InterceptsAtTheFirstChance) {
  Dice dice(2);
  int met = 0;
  for (int round = 0; round < 500; ++round) {
    const Vec3 position = dice.vector(10);
    const Vec3 target = dice.vector(10);
    const Vec3 velocity = dice.vector(3);
    const float speed = dice.between(1, 5);
    const std::optional<float> time = intercept_time(position, target, velocity, speed);
    const Vec3 wanted = intercept(position, target, velocity, speed);
    for (int i = 0; i < 50; ++i) {
      const float sooner = time.value_or(50) * static_cast<float>(i) / 50;
      ASSERT_GT(distance(position, target + velocity * sooner), speed * sooner);
    }
    ASSERT_TRUE(time ? is_close(position + wanted * *time, target + velocity * *time, 1e-4F * (1 + *time))
                     : is_close(wanted, seek(position, target, speed)));
    met += time ? 1 : 0;
  }
  EXPECT_GT(met, 200);
  EXPECT_LT(met, 450);
  EXPECT_EQ(intercept_time({}, {8, 0, 0}, {-2, 0, 0}, 2), 2);
  EXPECT_EQ(intercept_time({}, {8, 0, 0}, {2, 0, 0}, 2), std::nullopt);
}

TEST(Steering, FollowsAPath) {
  const Vec3 corners[] = {{4, 0, 0}, {4, 0, 3}};
  std::size_t next = 0;
  EXPECT_EQ(follow_path({}, corners, next, 2, 0.5F), (Vec3{2, 0, 0}));
  EXPECT_EQ(follow_path({4, 0, 0.25F}, corners, next, 2, 0.5F), (Vec3{0, 0, 2}));
  EXPECT_EQ(follow_path({4, 0, 2.75F}, corners, next, 2, 0.5F), Vec3{});
  EXPECT_EQ(next, 2U);

  next = 0;
  EXPECT_EQ(move_along({}, corners, next, 5), (Vec3{4, 0, 1}));
  EXPECT_EQ(next, 1U);
  next = 0;
  Vec3 at;
  int steps = 0;
  for (; next < 2; ++steps) at = move_along(at, corners, next, 0.1F);
  EXPECT_EQ(at, corners[1]);
  EXPECT_EQ(steps, 70);
}

TEST(Steering, FlockAgreesWithAPlainVersion) {
  Dice dice(3);
  for (int round = 0; round < 300; ++round) {
    std::vector<Body> bodies(1 + dice.below(12));
    for (Body& body : bodies) body = {{}, dice.vector(3), dice.vector(2), dice.vector(2)};
    const Body& self = bodies[dice.below(static_cast<int>(bodies.size()))];
    const FlockOptions options = {dice.between(0, 400), dice.between(0, 4), 1, 2, 3};
    Vec3 center;
    Vec3 velocity;
    Vec3 push;
    float seen = 0;
    for (const Body& other : bodies) {
      const Vec3 offset = other.position - self.position;
      if (&other == &self || angle(self.facing, offset) > options.field_of_view / 2) continue;
      ++seen;
      center += offset;
      velocity += other.velocity - self.velocity;
      push -= normalize(offset) * std::max(0.0F, 1 - length(offset) / options.separation_radius);
    }
    ASSERT_TRUE(is_close(flock(self, bodies, options), normalize(center) + 2 * velocity / seen + 3 * push));
  }
}

TEST(Steering, FlockPassesOverWhatIsNotFiniteAndNeedsNoObjects) {
  const Body plain[] = {{{}, {0, 0, 0}}, {{}, {0.5F, 0, 0}}, {{}, {3, 0, 0}}};
  const Vec3 expected = flock(plain[0], plain, {});
  ASSERT_NE(expected, Vec3{});
  // `false` is what a zeroed DandoriBody has.
  const Body odd[] = {{false, {0, 0, 0}},
                      {false, {0.5F, 0, 0}},
                      {false, {3, 0, 0}},
                      {false, {std::numeric_limits<float>::quiet_NaN(), 0, 0}}};
  EXPECT_EQ(flock(odd[0], odd, {}), expected);
}

TEST(Steering, APlaceThatIsNotFiniteArrivesNowhere) {
  const Vec3 corners[] = {{100, 0, 0}};
  std::size_t next = 0;
  move_along({0, std::numeric_limits<float>::quiet_NaN(), 0}, corners, next, 0.1F);
  EXPECT_EQ(next, 0U);
}

TEST(Steering, BodiesInOnePlacePart) {
  const Body bodies[] = {{Value(1), {2, 0, 2}}, {Value(2), {2, 0, 2}}};
  EXPECT_EQ(flock(bodies[0], bodies), (Vec3{-4, 0, 0}));
  EXPECT_EQ(flock(bodies[1], bodies), (Vec3{4, 0, 0}));
}

TEST(Steering, AFieldSumsItsPullsAndPushes) {
  const Attractor attractors[] = {{{2, 0, 0}, 4, 8}, {{0, 0, 1}, -2, 2}, {{9, 0, 0}, 100, 9}, {{}, 1, 1}};
  EXPECT_EQ(potential_field({}, attractors), (Vec3{3, 0, -1}));
}

}  // namespace
}  // namespace dandori::space_testing
