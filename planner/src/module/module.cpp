#include "module/module.hpp"

namespace dandori::module {
namespace {

constexpr OpShape make_shape(Operand operand, Roles roles, bool has_position, Roles rest, Roles first = kNone,
                             Roles second = kNone, Roles third = kNone) {
  return {operand, has_position, roles, rest, {first, second, third}};
}

constexpr auto kShapes = [] {
  std::array<OpShape, 256> shapes = {};
#define DANDORI_OP(number, name, operand, ...) shapes[number] = make_shape(Operand::operand, __VA_ARGS__);
#include "module/ops.def"
#undef DANDORI_OP
  return shapes;
}();

}  // namespace

OpShape shape_of(Op op) { return kShapes[static_cast<std::uint8_t>(op)]; }

}  // namespace dandori::module
