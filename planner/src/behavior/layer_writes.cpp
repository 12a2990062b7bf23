#include "behavior/turn.hpp"

namespace dandori::detail {

void Turn::write_layer(std::uint32_t /*layer*/, const Word* /*place*/, Arith /*operation*/, Word /*amount*/) {}

}  // namespace dandori::detail
