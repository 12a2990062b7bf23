// Saving, restoring, reloading, extending and rolling back a World with its Crowds, and moving one agent. docs/saves.md
// says what carries over. Call these between ticks. One that fails changes nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "dandori/crowd.hpp"

namespace dandori {

namespace detail {
struct CheckpointData;
}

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

// As for Library::declare.
struct NewObject {
  std::string_view type = {};
  std::string_view name = {};
  std::string_view origin = {};
};

// What a level brings.
struct Extension {
  std::span<const ModuleFile> modules = {};
  std::span<const NewObject> objects = {};
};

// Adds to the Library's modules and objects, and moves the World and all of its Crowds over. Nothing is lost or
// aborted, and handles and Values stay good. Each of `domains` is replaced by one with the same loadout. Any other
// Domain from before is stale, and so is a State.
Result<void> extend(Library& library, const Extension& extension, World& world, std::span<Crowd* const> crowds,
                    std::span<Domain> domains = {});

// A World and all of its Crowds at one moment, in memory, for rollback. Once warm, neither call allocates. The World's
// Library must outlive it.
class Checkpoint {
 public:
  Checkpoint() = default;
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  // Replaces what it holds. If memory runs out, it is left empty.
  Result<void> take(const World& world, std::span<Crowd* const> crowds);
  // Puts all back as it was, any number of times, and calls no callback. Handles, Domains and States stay good. Stale
  // if it is empty, of another World or other Crowds, or from before a `restore`, a `reload` or an `extend`.
  Result<void> roll_back(World& world, std::span<Crowd* const> crowds) const;

 private:
  detail::CheckpointData* data_ = nullptr;
};

// Writes one agent with its loadout and all that it is doing. The agent is not changed.
Result<void> export_agent(const Crowd& crowd, Agent agent, SaveSink sink);
// As Crowd::remove, but with no `abort` and no `cleanup`, since the agent goes on elsewhere. It gives its holds back.
[[nodiscard]] Code detach_agent(Crowd& crowd, Agent agent);

// An object that an exported agent refers to. Valid during the callback that gets it.
struct ExportedObject {
  std::string_view type;
  std::string_view name;   // empty if it was spawned
  std::uint64_t user = 0;  // what `spawn` was given
  // The object of that name here, or the spawned one with that type and `user`, unless that is 0. Otherwise `none`.
  Value match;
};

struct ImportOptions {
  // Says which object of this World stands for one of the old, or `none`. It is asked once for each, and may spawn.
  // Without it, each is its `match`.
  Value (*map_object)(void* user, const ExportedObject& object) = nullptr;
  void* user = nullptr;
  // The agent comes from this very World, so a spawned object's `match` is itself, while it exists.
  bool is_same_world = false;
  std::optional<std::uint64_t> agent_user = {};  // in place of the one that it had
};

// Adds an exported agent to a Crowd, and links its Domain unless an agent there has that loadout. Its actions go on
// with `tick`, and their Tickets are the new Agent with the old `serial`. An object that is not mapped counts as
// removed.
Result<Agent> import_agent(Library& library, std::span<const std::byte> exported, Crowd& crowd,
                           const ImportOptions& options = {}, LossReport report = {});

}  // namespace dandori
