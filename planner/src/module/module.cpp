#include "module/module.hpp"

namespace dandori::module {
namespace {

// Values that are kept once each, and named by a byte. The first is T().
template <class T, std::size_t Room>
struct Distinct {
  constexpr std::uint8_t place_of(const T& value) {
    std::uint8_t place = 0;
    while (place < count && values[place] != value) ++place;
    if (place == count) values[count++] = value;
    return place;
  }

  std::array<T, Room> values = {};
  std::size_t count = 1;
};

// An OpShape with a byte for each set of roles.
struct ShortShape {
  Operand operand = Operand::Nothing;
  bool has_position = false;
  std::uint8_t roles = 0;
  std::uint8_t rest = 0;
  std::array<std::uint8_t, 3> first = {};

  bool operator==(const ShortShape&) const = default;
};

// A plain table of OpShapes would take six times the room.
template <std::size_t ShapeRoom, std::size_t RolesRoom>
struct Shapes {
  constexpr Shapes() {
#define DANDORI_OP(number, name, operand, ...) add(number, Operand::operand, __VA_ARGS__);
#include "module/ops.def"
#undef DANDORI_OP
  }

  constexpr void add(std::size_t op, Operand operand, Roles own, bool has_position, Roles rest, Roles first = kNone,
                     Roles second = kNone, Roles third = kNone) {
    by_op[op] = shapes.place_of({operand,
                                 has_position,
                                 roles.place_of(own),
                                 roles.place_of(rest),
                                 {roles.place_of(first), roles.place_of(second), roles.place_of(third)}});
  }

  std::array<std::uint8_t, 256> by_op = {};
  Distinct<ShortShape, ShapeRoom> shapes;
  Distinct<Roles, RolesRoom> roles;
};

using RoomyShapes = Shapes<256, 256>;
constexpr Shapes<RoomyShapes().shapes.count, RoomyShapes().roles.count> kShapes;

}  // namespace

OpShape shape_of(Op op) {
  const ShortShape& shape = kShapes.shapes.values[kShapes.by_op[static_cast<std::uint8_t>(op)]];
  const auto& roles = kShapes.roles.values;
  return {shape.operand,
          shape.has_position,
          roles[shape.roles],
          roles[shape.rest],
          {roles[shape.first[0]], roles[shape.first[1]], roles[shape.first[2]]}};
}

}  // namespace dandori::module
