#include "space/points.hpp"

#include <cmath>
#include <numbers>

#include "module/limits.hpp"
#include "space/geometry.hpp"
#include "support/maths.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kMostListed = limits::kSourcePoints + 1;

// 0.7 is seven steps of 0.1, though their floats say a little less.
constexpr double kRoundingAllowance = 0x1p-22;

constexpr std::uint32_t points_in_disc(int radius_squared) {
  std::uint32_t count = 1;
  for (int i = 1; i * i <= radius_squared; ++i)
    for (int j = 0; i * i + j * j <= radius_squared; ++j) count += 4;
  return count;
}

// The square of the least radius, in spacings, at which a grid has too many points.
constexpr int kFullDisc = 1305;
static_assert(points_in_disc(kFullDisc - 1) < kMostListed && points_in_disc(kFullDisc) >= kMostListed);

// Adding 0 turns -0 into 0.
Word coordinate_word(double value) {
  return std::bit_cast<Word>(static_cast<float>(std::min(std::max(value, -kLargestFloat), kLargestFloat)) + 0.0F);
}

Vec3d vector_argument(const Word* words) { return {as_float(words[0]), as_float(words[1]), as_float(words[2])}; }

// A direction in the plane, or a turn, as a complex number of length 1. `left` is a right angle on from `ahead`.
struct Heading {
  double ahead = 1;
  double left = 0;

  static Heading of(double degrees) { return {cos_degrees(degrees), sin_degrees(degrees)}; }
  Heading turned(Heading by) const { return {ahead * by.ahead - left * by.left, ahead * by.left + left * by.ahead}; }
  Heading mirrored() const { return {ahead, -left}; }
};

// Every source's first argument is its origin.
class PointLister {
 public:
  PointLister(const Word* origin, Up up, List<Word>& points)
      : points_(points),
        across_(up == Up::Y ? 2 : 1),
        left_sign_(up == Up::Y ? -1 : 1),
        origin_(origin),
        height_(origin[3 - across_]) {}

  void grid(double radius, float spacing) {
    if (radius < 0) return;
    const double reach = radius / spacing * (1 + kRoundingAllowance);
    const auto disc = static_cast<int>(std::min<double>(reach * reach, kFullDisc));
    const auto rows = static_cast<int>(std::sqrt(static_cast<double>(disc)));
    // As the language would work out p + spacing * i.
    const auto coordinate = [&](std::ptrdiff_t axis, int steps) {
      return coordinate_word(double{as_float(origin_[axis])} + spacing * static_cast<float>(steps));
    };
    constexpr int kMostRows = 36;
    static_assert((kMostRows + 1) * (kMostRows + 1) > kFullDisc);
    Word columns[2 * kMostRows + 1];
    for (int i = -rows; i <= rows; ++i) columns[i + rows] = coordinate(0, i);
    for (int j = -rows; j <= rows; ++j) {
      const auto half = static_cast<int>(std::sqrt(static_cast<double>(disc - j * j)));
      const Word across = coordinate(across_, j);
      const Word* column = columns + rows - half;
      for (auto [out, end] = add(2 * half + 1); out != end; out += 3) write(out, *column++, across);
    }
  }

  void ring(double inner, double outer, double spacing) {
    inner = std::max(inner, 0.0);
    for (double step = 0; room_ != 0; ++step) {
      const double radius = inner + step * spacing;
      if (radius > outer + std::min(outer * kRoundingAllowance, spacing / 2)) return;
      circle(radius, {}, spacing);
    }
  }

  void fan(Vec3d direction, double degrees, double outer, double spacing) {
    Heading middle = {direction.x, left_sign_ * (across_ == 2 ? direction.z : direction.y)};
    const double size = std::sqrt(middle.ahead * middle.ahead + middle.left * middle.left);
    middle = size == 0 ? Heading{} : Heading{middle.ahead / size, middle.left / size};
    for (double step = 1; room_ != 0 && step * spacing <= outer * (1 + kRoundingAllowance); ++step) {
      if (degrees >= 360) {
        circle(step * spacing, middle, spacing);
      } else {
        arc(step * spacing, middle, std::max(degrees, 0.0) / 2, spacing);
      }
    }
  }

  void line(const Word* to, double spacing) {
    const Vec3d from = vector_argument(origin_);
    const Vec3d whole = vector_argument(to) - from;
    const double size = whole.length();
    if (size > 0) {
      // A last step that is a mere rounding would give b twice.
      const double steps = std::max(std::ceil(size / spacing - 0x1p-10), 1.0);
      const Vec3d stride = whole * (spacing / size);
      double step = 0;
      for (auto [out, end] = add(steps); out != end; out += 3, ++step) {
        const Vec3d point = from + stride * step;
        out[0] = coordinate_word(point.x);
        out[1] = coordinate_word(point.y);
        out[2] = coordinate_word(point.z);
      }
    }
    if (room_ != 0) std::copy_n(to, 3, add(1).first);
  }

 private:
  void circle(double radius, Heading heading, double spacing) {
    const double count = std::max(std::round(2 * std::numbers::pi * radius / spacing), 1.0);
    const Heading turn = Heading::of(360 / count);
    for (auto [out, end] = add(count); out != end; out += 3, heading = heading.turned(turn))
      write(out, radius, heading);
  }

  void arc(double radius, Heading middle, double half_angle, double spacing) {
    const double each_side = std::round(half_angle * (std::numbers::pi / 180) * radius / spacing);
    const Heading turn = each_side == 0 ? Heading{} : Heading::of(half_angle / each_side);
    Heading sides[2] = {middle, middle.turned(turn)};
    const Heading turns[2] = {turn.mirrored(), turn};
    int side = 0;
    for (auto [out, end] = add(2 * each_side + 1); out != end; out += 3, side ^= 1) {
      write(out, radius, sides[side]);
      sides[side] = sides[side].turned(turns[side]);
    }
  }

  // The words of that many more points, or of as many as the limit allows.
  std::pair<Word*, Word*> add(double count) {
    const auto allowed = static_cast<std::uint32_t>(std::min<double>(count, room_));
    room_ -= allowed;
    Word* first = points_.extend(std::size_t{allowed} * 3);
    return {first, first + std::size_t{allowed} * 3};
  }

  void write(Word* out, Word x, Word across) const {
    out[0] = x;
    out[across_] = across;
    out[3 - across_] = height_;
  }

  void write(Word* out, double radius, Heading heading) const {
    // Turning step by step leaves crumbs. Rounding them off puts a point that is on an axis exactly there.
    const auto rounded = [](double part) { return (part + 0x1.8p16) - 0x1.8p16; };
    write(out, coordinate_word(x_ + radius * rounded(heading.ahead)),
          coordinate_word(y_ + radius * left_sign_ * rounded(heading.left)));
  }

  List<Word>& points_;
  std::uint32_t room_ = kMostListed;
  std::ptrdiff_t across_;  // the plane's axis other than x
  double left_sign_;       // whether `rotate` turns x towards that axis or away from it
  const Word* origin_;
  Word height_;
  double x_ = as_float(origin_[0]);
  double y_ = as_float(origin_[across_]);
};

}  // namespace

void list_points(module::Function source, const Word* arguments, Up up, List<Word>& points) {
  using module::Function;
  DANDORI_ASSERT(module::signature_of(source).gives_points());
  // The arguments may be in `points`, whose old items stay readable as it grows.
  PointLister lister(arguments, up, points);
  const auto number = [&](int index) { return as_float(arguments[index]); };
  if (source == Function::Grid && number(4) > 0) lister.grid(number(3), number(4));
  if (source == Function::Ring && number(5) > 0) lister.ring(number(3), number(4), number(5));
  if (source == Function::Fan && number(8) > 0)
    lister.fan(vector_argument(arguments + 3), number(6), number(7), number(8));
  if (source == Function::Line && number(6) > 0) lister.line(arguments + 3, number(6));
}

}  // namespace dandori::detail
