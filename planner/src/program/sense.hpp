#pragma once

#include "program/term.hpp"

namespace dandori::detail {

struct Senses {};

}  // namespace dandori::detail
