// From a Schema and a loadout to a Program.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

struct ExternBinding {
  std::string_view name;
  ExternDef binding;
};

// Fills `environment.program`. Of two bindings with one name, the later counts.
void bind_program(Environment& environment, const Loadout& loadout, std::span<const ExternBinding> bindings);

}  // namespace dandori::detail
