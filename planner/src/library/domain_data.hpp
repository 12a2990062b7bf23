// What stands behind the public Library and Domain.
//
// A Library holds the modules and the host's bindings. A Domain is one character, linked and lowered. It never changes,
// so it serves any number of agents and threads.
#pragma once

#include "link/bind_program.hpp"
#include "lower/code.hpp"

namespace dandori::detail {

struct DomainData : Counted {
  DomainData(const Allocator& from, Schema& linked) : Counted(from), schema(&linked) {}

  // Null if this Domain has no such name.
  const Variable* variable(std::uint32_t handle) const {
    return handle < variables_by_handle.size() ? variables_by_handle[handle] : nullptr;
  }
  const TaskCode* task(Task handle) const {
    return handle.id < tasks_by_handle.size() ? tasks_by_handle[handle.id] : nullptr;
  }

  Arena arena{allocator, limits::kLinkMemory};
  Shared<Schema> schema;
  Program program{arena};
  DomainCode code;
  Loadout loadout;  // a copy, so that it can be saved and linked again
  std::span<const Variable*> variables_by_handle;
  QuickSlot* bool_slots = nullptr;  // by handle too
  QuickSlot* int_slots = nullptr;
  std::span<const TaskCode*> tasks_by_handle;
  std::span<VariableInfo> variable_infos;
  List<Warning> warnings{arena};
};

struct LibraryData {
  explicit LibraryData(const Allocator& from) : allocator(from), arena(from) {}
  LibraryData(const LibraryData&) = delete;
  LibraryData& operator=(const LibraryData&) = delete;
  ~LibraryData();

  Allocator allocator;
  Arena arena;
  Shared<Names> names;
  List<LoadedModule*> modules{arena};
  std::uint32_t first_module = 0;  // during a reload, those before it are on their way out
  bool is_restoring = false;       // the loadouts that it links come from a save
  bool is_checking = false;        // the Domains that it links are never run, so they need no handles
  std::uint32_t worlds_made = 0;
  List<HostObject> objects{arena};
  List<ExternBinding> bindings{arena};
  List<NamedAction> actions{arena};
  Shared<Schema> schema;  // empty until it is needed, and again after a change
};

// The Schema of what the Library holds now.
Result<Schema*> current_schema(Library& library);
// The Domain of a World's layers: the top level's values, and the layers' expressions. Nothing else in it can be run.
Result<Shared<const DomainData>> link_layers(Schema& schema);

}  // namespace dandori::detail
