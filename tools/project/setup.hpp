// One character in its world: a linked Domain with its State. Objects have to be declared before linking and values set
// after it, and this keeps that order for plans, explanations and suites.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "dandori/state.hpp"
#include "tools/project/project.hpp"
#include "tools/project/space.hpp"

namespace dandori::tools::project {

// The same as a SetupRequest, with the files read. The parts may as well come from inside another file.
struct SetupData {
  std::optional<data::Node> agent;
  std::optional<data::Node> loadout;
  std::vector<data::Node> states;  // maps, of which only a state file's keys are read
  std::vector<data::Node> assignments;
  std::vector<OutsidePreferences::Preference> preferences;

  static SetupData read(const SetupRequest& request);
};

// Declares the objects, links the character and sets the variables, or throws BadInput. The project must outlive it.
struct Setup {
  Setup(Project& project, const SetupData& data);
  // Before it is asked for a task or a query: warns of a map, a position or a `self` that seems to be forgotten.
  void warn_of_gaps(Project& project, std::string_view entry) const;

  Character character;
  Domain domain;
  Space space;
  std::optional<Grid> layout_without_map;
  World world;
  State state;
  std::set<std::uint32_t> put_at_origin;  // the ids of bodies that are there on purpose
};

}  // namespace dandori::tools::project
