#include "module/module.hpp"

namespace dandori::module {
namespace {

constexpr OpShape make_shape(Operand operand, Roles roles, bool has_position, Roles rest, Roles first = kNone,
                             Roles second = kNone, Roles third = kNone) {
  return {operand, has_position, roles, rest, {first, second, third}};
}

// Many ops have the same shape, so each is kept once.
template <std::size_t Room>
struct Shapes {
  constexpr Shapes() {
#define DANDORI_OP(number, name, operand, ...) places[number] = place_of(make_shape(Operand::operand, __VA_ARGS__));
#include "module/ops.def"
#undef DANDORI_OP
  }

  constexpr std::uint8_t place_of(const OpShape& shape) {
    std::uint8_t place = 0;
    while (place < count && distinct[place] != shape) ++place;
    if (place == count) distinct[count++] = shape;
    return place;
  }

  std::array<std::uint8_t, 256> places = {};
  std::array<OpShape, Room> distinct = {};  // the first is for the numbers that are no op
  std::size_t count = 1;
};

constexpr Shapes<Shapes<256>().count> kShapes;

}  // namespace

OpShape shape_of(Op op) { return kShapes.distinct[kShapes.places[static_cast<std::uint8_t>(op)]]; }

}  // namespace dandori::module
