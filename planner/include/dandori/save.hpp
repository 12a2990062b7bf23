// Saving, restoring and reloading a World with its Crowds, by stable names. docs/saves.md says what carries over.
// Call these between ticks. One that fails changes nothing.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "dandori/crowd.hpp"

namespace dandori {

// Something that did not carry over. Valid during the callback that gets it.
struct Loss {
  enum class What : std::uint8_t { Variable, Value, Object, Skill, Agent, Goal, Plan, Preference, Event, Layer };
  What what = What::Variable;
  std::string_view name;
  std::size_t crowd = 0;  // its place among those that were given
  Agent agent;            // none for the World
};

// "variable", "plan" and so on.
std::string_view describe(Loss::What what);

struct LossReport {
  void (*on_loss)(void* user, const Loss& loss) = nullptr;
  void* user = nullptr;
};

// Gets the whole save in one call, and must copy it.
struct SaveSink {
  void (*write)(void* user, std::span<const std::byte> save) = nullptr;
  void* user = nullptr;
};

Result<void> save(const World& world, std::span<Crowd* const> crowds, SaveSink sink);

// Replaces all that is in the World and the Crowds, which must be as many as were saved, and links the agents' Domains.
// The agents that were there get no callback. Saved actions go on with `tick`; one that no longer fits gets `abort`,
// if it and its arguments still exist. A State from before is stale.
Result<void> restore(Library& library, std::span<const std::byte> save, World& world, std::span<Crowd* const> crowds,
                     LossReport report = {});

struct ModuleFile {
  std::span<const std::byte> bytes = {};
  std::string_view label = {};
};

// Replaces all of the Library's modules, links each agent's loadout again, and moves the World and all of its Crowds
// over. Handles and Values stay good. A Domain or a State from before is stale: link or make it again.
Result<void> reload(Library& library, std::span<const ModuleFile> modules, World& world, std::span<Crowd* const> crowds,
                    LossReport report = {});

}  // namespace dandori
