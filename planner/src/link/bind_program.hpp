// The second half of linking, which is done for each character: from the Schema and a loadout to a Program.
//
// To bind is to turn a module's Nodes, with their names, into the Program's structures, with numbers.
#pragma once

#include "link/bind_behaviors.hpp"

namespace dandori::detail {

struct ExternBinding {
  std::string_view name;
  ExternDef binding;
  bool may_lapse = false;   // a reload may have taken its declaration away
  ExternQuery lister = {};  // in place of `binding`
};

// The first part of `bind_program`, after which any expression can be bound. It gives the character's declarations.
std::span<const Placed> bind_values(Environment& environment, const Loadout& loadout);
// Fills `environment.program`. Of two bindings with one name, the later counts.
void bind_program(Environment& environment, const Loadout& loadout, std::span<const ExternBinding> bindings,
                  std::span<const NamedAction> actions = {});

}  // namespace dandori::detail
