#pragma once

#include "program/term.hpp"

namespace dandori::detail {

struct Layers {};

}  // namespace dandori::detail
