// The sources of points, against versions that take a sine for each point.
#include "space/points.hpp"

#include <numbers>
#include <vector>

#include "module/limits.hpp"
#include "space/places.hpp"

namespace dandori::space_testing {
namespace {

using module::Function;
using Points = std::vector<Vec3>;

Points listed(Function source, const std::vector<float>& arguments, Up up = Up::Y) {
  std::vector<detail::Word> words(arguments.size());
  std::transform(arguments.begin(), arguments.end(), words.begin(), detail::float_word);
  detail::Arena arena;
  detail::List<detail::Word> list(arena);
  detail::list_points(source, words.data(), up, list);
  Points points;
  for (std::uint32_t i = 0; i < list.size(); i += 3)
    points.push_back({detail::as_float(list[i]), detail::as_float(list[i + 1]), detail::as_float(list[i + 2])});
  EXPECT_EQ(std::count(list.begin(), list.end(), 0x8000'0000U), 0);
  EXPECT_TRUE(std::all_of(points.begin(), points.end(), is_all_finite));
  return points;
}

void expect_same_points(const Points& actual, const Points& wanted) {
  ASSERT_EQ(actual.size(), wanted.size());
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_TRUE(is_close(actual[i], wanted[i])) << i;
}

TEST(Points, GridsAreTheLatticeWithinTheRadius) {
  Dice dice(1);
  for (int round = 0; round < 100; ++round) {
    const Up up = round % 2 == 0 ? Up::Y : Up::Z;
    const Vec3 p = dice.vector(20);
    const float radius = dice.between(0, 8);
    const float spacing = dice.between(0.5F, 3);
    Points wanted;
    for (float j = -20; j <= 20; ++j) {
      for (float i = -20; i <= 20; ++i) {
        if (std::hypot(i, j) * spacing <= radius)
          wanted.push_back(p + spacing * (up == Up::Y ? Vec3{i, 0, j} : Vec3{i, j, 0}));
      }
    }
    ASSERT_EQ(listed(Function::Grid, {p.x, p.y, p.z, radius, spacing}, up), wanted);
  }
}

TEST(Points, RingsAndFansAgreeWithRotating) {
  Dice dice(2);
  for (int round = 0; round < 100; ++round) {
    const Up up = round % 2 == 0 ? Up::Y : Up::Z;
    const Vec3 p = dice.vector(20);
    const float inner = dice.between(0, 5);
    const float outer = dice.between(0, 10);
    const float spacing = dice.between(0.5F, 3);
    Points ring;
    for (double radius = inner; radius <= outer; radius += spacing) {
      const double count = std::max(1.0, std::round(2 * std::numbers::pi * radius / spacing));
      for (int i = 0; i < count; ++i)
        ring.push_back(p + rotate({static_cast<float>(radius), 0, 0}, static_cast<float>(360 * i / count), up));
    }
    expect_same_points(listed(Function::Ring, {p.x, p.y, p.z, inner, outer, spacing}, up), ring);

    const Vec3 direction = dice.vector(3);
    const Vec3 level = normalize(up == Up::Y ? Vec3{direction.x, 0, direction.z} : Vec3{direction.x, direction.y, 0});
    const float degrees = dice.between(0, 359);
    Points fan;
    for (float step = 1; step * spacing <= outer; ++step) {
      const Vec3 middle = level * (step * spacing);
      fan.push_back(p + middle);
      const auto count = static_cast<float>(std::round(degrees / 360 * std::numbers::pi * step));
      for (float i = 1; i <= count; ++i)
        for (const float side : {1.0F, -1.0F}) fan.push_back(p + rotate(middle, side * degrees / 2 * i / count, up));
    }
    expect_same_points(
        listed(Function::Fan, {p.x, p.y, p.z, direction.x, direction.y, direction.z, degrees, outer, spacing}, up),
        fan);
  }
}

TEST(Points, RoundNumbersGiveRoundPoints) {
  EXPECT_EQ(listed(Function::Ring, {0, 5, 0, 2, 2, 3}), (Points{{2, 5, 0}, {0, 5, -2}, {-2, 5, 0}, {0, 5, 2}}));
  EXPECT_EQ(listed(Function::Ring, {1, 2, 3, -4, 0, 1}), (Points{{1, 2, 3}}));
  EXPECT_EQ(listed(Function::Fan, {0, 0, 0, 0, 0, 9, 0, 2, 1}), (Points{{0, 0, 1}, {0, 0, 2}}));
  EXPECT_EQ(listed(Function::Fan, {0, 0, 0, 0, 1, 0, 10, 1, 1}), (Points{{1, 0, 0}}));
  EXPECT_EQ(listed(Function::Fan, {0, 0, 0, 1, 0, 0, 360, 3, 1}), listed(Function::Ring, {0, 0, 0, 1, 3, 1}));
}

TEST(Points, LinesEndWithTheirEndOnce) {
  EXPECT_EQ(listed(Function::Line, {0, 0, 0, 0, 2.5F, 0, 1}), (Points{{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 2.5F, 0}}));
  EXPECT_EQ(listed(Function::Line, {0, 0, 0, -6, 0, 8, 5}), (Points{{0, 0, 0}, {-3, 0, 4}, {-6, 0, 8}}));
  EXPECT_EQ(listed(Function::Line, {1, 2, 3, 1, 2, 3, 1}), (Points{{1, 2, 3}}));
  EXPECT_EQ(listed(Function::Line, {0, 0, 0, 1, 0, 0, 1e9F}), (Points{{0, 0, 0}, {1, 0, 0}}));
}

TEST(Points, TenthsCountAsTheyAreWritten) {
  for (int tenths = 1; tenths <= 30; ++tenths) {
    const auto whole = static_cast<float>(tenths);
    const float size = whole / 10;
    EXPECT_EQ(listed(Function::Grid, {0, 0, 0, size, 0.1F}).size(), listed(Function::Grid, {0, 0, 0, whole, 1}).size());
    EXPECT_EQ(listed(Function::Ring, {0, 0, 0, 0, size, 0.1F}).size(),
              listed(Function::Ring, {0, 0, 0, 0, whole, 1}).size());
    EXPECT_EQ(listed(Function::Fan, {0, 0, 0, 1, 0, 0, 0, size, 0.1F}).size(), tenths);
    EXPECT_EQ(listed(Function::Line, {0, 0, 0, size, 0, 0, 0.1F}).size(), tenths + 1);
  }
}

TEST(Points, TooLargeAGridKeepsItsMiddle) {
  const Points points = listed(Function::Grid, {0, 0, 0, kHuge, 1});
  EXPECT_EQ(points.size(), limits::kSourcePoints + 1);
  Vec3 sum;
  for (const Vec3 point : points) {
    EXPECT_LT(length(point), 36.2F);
    sum += point;
  }
  EXPECT_LT(length(sum) / static_cast<float>(points.size()), 0.2F);
}

TEST(Points, AnyArgumentsGiveBoundedResults) {
  Dice dice(3);
  for (const auto& [source, count] : {std::pair(Function::Grid, 5), std::pair(Function::Ring, 6),
                                      std::pair(Function::Fan, 9), std::pair(Function::Line, 7)}) {
    int full = 0;
    for (int round = 0; round < 400; ++round) {
      std::vector<float> arguments(count);
      for (float& argument : arguments) argument = dice.awkward();
      const std::size_t size = listed(source, arguments).size();
      EXPECT_LE(size, arguments.back() > 0 ? limits::kSourcePoints + 1 : 0);
      full += size > limits::kSourcePoints ? 1 : 0;
    }
    EXPECT_GT(full, 10);
  }
}

}  // namespace
}  // namespace dandori::space_testing
