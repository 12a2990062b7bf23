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

// It may be infinite or -0, but not from moderate arguments. The others' points are put right afterwards.
Word coordinate_word(double value) { return std::bit_cast<Word>(static_cast<float>(value)); }

bool is_moderate(Word argument) {
  const float size = std::abs(as_float(argument));
  return argument == 0 || (size >= 0x1p-24F && size <= 0x1p24F);
}

Vec3d vector_argument(const Word* words) { return {as_float(words[0]), as_float(words[1]), as_float(words[2])}; }

// An offset in the plane, or a turn, as a complex number.
struct PlaneOffset {
  double x = 1;
  double across = 0;

  PlaneOffset operator*(double factor) const { return {x * factor, across * factor}; }
  PlaneOffset turned(PlaneOffset by) const { return {x * by.x - across * by.across, x * by.across + across * by.x}; }
  PlaneOffset mirrored() const { return {x, -across}; }
};

// Every source's first argument is its origin.
class PointLister {
 public:
  PointLister(const Word* origin, Up up, List<Word>& points)
      : points_(points), across_(up == Up::Y ? 2 : 1), origin_(origin), height_(origin[3 - across_]) {}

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
    PlaneOffset middle = {direction.x, across_ == 2 ? direction.z : direction.y};
    const double size = std::sqrt(middle.x * middle.x + middle.across * middle.across);
    middle = size == 0 ? PlaneOffset{} : middle * (1 / size);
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
  // Up to 180 degrees, in the sense of `rotate`. Going by the half angle takes one sine, not two.
  PlaneOffset turn_of(double degrees) const {
    const double sine = sin_degrees(degrees / 2);
    return {1 - 2 * sine * sine, (across_ == 2 ? -2 : 2) * sine * std::sqrt(1 - sine * sine)};
  }

  // Writes every `stride`th point, turning as it goes.
  void sweep(Word* out, std::ptrdiff_t words, std::ptrdiff_t stride, double radius, PlaneOffset heading,
             PlaneOffset turn) const {
    // Turning step by step leaves crumbs. Adding this and taking it off again puts a point on an axis exactly there.
    const double coarse = radius * 0x1p16;
    const double x = as_float(origin_[0]) + coarse;
    const double across = as_float(origin_[across_]) + coarse;
    PlaneOffset offset = heading * radius;
    for (std::ptrdiff_t at = 0; at < words; at += 3 * stride, offset = offset.turned(turn))
      write(out + at, coordinate_word(x + offset.x - coarse), coordinate_word(across + offset.across - coarse));
  }

  void circle(double radius, PlaneOffset heading, double spacing) {
    const double count = std::max(std::round(2 * std::numbers::pi * radius / spacing), 1.0);
    const auto [out, end] = add(count);
    sweep(out, end - out, 1, radius, heading, count == 1 ? PlaneOffset{} : turn_of(360 / count));
  }

  void arc(double radius, PlaneOffset middle, double half_angle, double spacing) {
    const double each_side = std::round(half_angle * (std::numbers::pi / 180) * radius / spacing);
    const PlaneOffset turn = each_side == 0 ? PlaneOffset{} : turn_of(half_angle / each_side);
    const auto [out, end] = add(2 * each_side + 1);
    sweep(out, end - out, 2, radius, middle, turn.mirrored());
    sweep(out + 3, end - out - 3, 2, radius, middle.turned(turn), turn);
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

  List<Word>& points_;
  std::uint32_t room_ = kMostListed;
  std::ptrdiff_t across_;  // the plane's axis other than x
  const Word* origin_;
  Word height_;
};

}  // namespace

void list_points(module::Function source, const Word* arguments, Up up, List<Word>& points) {
  using module::Function;
  DANDORI_ASSERT(module::signature_of(source).gives_points());
  // The arguments may be in `points`, whose old items stay readable as it grows.
  PointLister lister(arguments, up, points);
  const std::uint32_t first = points.size();
  const auto number = [&](int index) { return as_float(arguments[index]); };
  const int last = source == Function::Grid ? 4 : source == Function::Ring ? 5 : source == Function::Line ? 6 : 8;
  const float spacing = number(last);
  if (spacing <= 0) return;
  if (source == Function::Grid) lister.grid(number(3), spacing);
  if (source == Function::Ring) lister.ring(number(3), number(4), spacing);
  if (source == Function::Line) lister.line(arguments + 3, spacing);
  if (source == Function::Fan) lister.fan(vector_argument(arguments + 3), number(6), number(7), spacing);
  if (std::all_of(arguments, arguments + last + 1, is_moderate)) return;
  for (Word& word : points.span().subspan(first)) word = float_word(narrow_to_float(as_float(word)));
}

}  // namespace dandori::detail
