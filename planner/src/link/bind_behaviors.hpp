// Binding a module's behaviours, goals and actions, and giving each action the host's callbacks.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

struct NamedAction {
  std::string_view name;
  ActionBinding binding;
  bool may_lapse = false;  // a reload may have taken its declaration away
};

// `alternatives` says where each of the Program's alternatives was written. Of two bindings with one name, the later
// counts.
void bind_behaviors(Environment& environment, std::span<const Placed> declarations,
                    std::span<const Placed> alternatives, std::span<const NamedAction> bindings);

}  // namespace dandori::detail
