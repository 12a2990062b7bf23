// One character in its world, as the QUERY arguments describe it.
#pragma once

#include <optional>
#include <vector>

#include "dandori/state.hpp"
#include "load/project.hpp"

namespace dandori::cli {

// The same as SetupOptions, with the files read. The parts may as well come from inside another file.
struct SetupData {
  std::optional<Node> agent;
  std::optional<Node> loadout;
  std::vector<Node> states;  // maps, of which only `objects` and `state` are read
  std::vector<Node> assignments;
  std::vector<OutsidePreferences::Preference> preferences;

  static SetupData read(const SetupOptions& options);
};

// Declares the objects, links the character and sets the variables, or throws BadInput. The project must outlive it.
struct Setup {
  Setup(Project& project, const SetupData& data);

  Character character;
  Domain domain;
  World world;
  State state;
};

}  // namespace dandori::cli
