// From a Schema and a loadout to a Program.
#pragma once

#include "link/bind_behaviors.hpp"

namespace dandori::detail {

struct ExternBinding {
  std::string_view name;
  ExternDef binding;
  bool may_lapse = false;  // a reload may have taken its declaration away
};

// Fills `environment.program`. Of two bindings with one name, the later counts.
void bind_program(Environment& environment, const Loadout& loadout, std::span<const ExternBinding> bindings,
                  std::span<const NamedAction> actions = {});

}  // namespace dandori::detail
