// From a module's behaviours and goals to Behaviors.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

struct NamedAction {
  std::string_view name;
  ActionBinding binding;
  bool may_lapse = false;  // a reload may have taken its declaration away
};

// `alternatives` says where each of the Program's ways was written. Of two bindings with one name, the later counts.
void bind_behaviors(Environment& environment, std::span<const Placed> declarations,
                    std::span<const Placed> alternatives, std::span<const NamedAction> bindings);

// Lays the frames out. Refuses recursion, and trees that are too deep or too large.
void lay_out_frames(Environment& environment);

// Works out what each node, goal and task reads. The variables must have their places.
void trace_dependencies(Environment& environment);

}  // namespace dandori::detail
