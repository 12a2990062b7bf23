// The keys `priority` and `think_interval`, of an agent or of an event.
#pragma once

#include <optional>

#include "dandori/crowd.hpp"
#include "tools/data/node.hpp"

namespace dandori::tools::simulate {

struct PaceChange {
  // Throws BadInput.
  static PaceChange read(const data::Node& map);

  bool is_empty() const { return !priority && !has_think_interval; }
  void apply(Crowd& crowd, Agent agent) const;

  std::optional<Priority> priority;
  bool has_think_interval = false;
  std::optional<float> think_interval;  // none for the scenario's
};

}  // namespace dandori::tools::simulate
