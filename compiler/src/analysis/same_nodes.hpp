// Whether two trees of a module say the same, wherever they were written.
#pragma once

#include <algorithm>

#include "module/module.hpp"

namespace dandori::compiler {

inline bool is_same(const module::Node& a, const module::Node& b) {
  return a.op == b.op && a.scoped == b.scoped && a.number == b.number && a.text == b.text &&
         std::ranges::equal(a.children, b.children, is_same);
}

}  // namespace dandori::compiler
