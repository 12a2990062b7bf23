// The objects behind the C API's handles. A handle is a number in a table, so a stale one is an error and not a crash.
#pragma once

#include <atomic>
#include <cstdint>

#include "dandori/crowd.hpp"
#include "dandori/dandori.h"
#include "dandori/grid.hpp"
#include "dandori/save.hpp"
#include "plan_copy.hpp"
#include "support/memory.hpp"

namespace dandori::c {

enum class HandleKind : std::uint8_t { Library, Domain, World, State, Planner, Crowd, Grid, PathFinder, Checkpoint };

// Its handle, each running call and each object that was made from it have one reference.
struct Object {
  std::atomic<std::uint32_t> references = 1;
  HandleKind kind = HandleKind::Library;
  Allocator allocator;
  void (*destroy)(Object* object) = nullptr;
};

template <class T>
class Ref {
 public:
  Ref() = default;
  // Takes over a reference.
  explicit Ref(T* object) : object_(object) {}
  Ref(const Ref& other) : object_(other.object_) {
    if (object_ != nullptr) ++object_->references;
  }
  Ref& operator=(Ref other) {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr && --object_->references == 0) object_->destroy(object_);
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* object_ = nullptr;
};

// What a callback of the runtime needs to call the host's. They last as long as their Library.
struct Binding {
  DandoriAnswer answer = nullptr;
  DandoriListItems list = nullptr;
  DandoriAction action = {};

  Binding* next = nullptr;
};

// In each of these, what it was made from comes first, and so is destroyed last.
struct LibraryObject : Object {
  static constexpr HandleKind kKind = HandleKind::Library;
  explicit LibraryObject(const Allocator& from) : library(from) {}
  ~LibraryObject();
  // Null if there is no memory.
  Binding* keep(const Binding& binding);

  Library library;
  Binding* bindings = nullptr;
};

struct DomainObject : Object {
  static constexpr HandleKind kKind = HandleKind::Domain;
  DomainObject(const Ref<LibraryObject>& from, const Domain& made) : library(from), domain(made) {}
  Ref<LibraryObject> library;
  Domain domain;
};

struct GridObject : Object {
  static constexpr HandleKind kKind = HandleKind::Grid;
  explicit GridObject(Grid made) : grid(std::move(made)) {}
  Grid grid;
};

struct PathFinderObject : Object {
  static constexpr HandleKind kKind = HandleKind::PathFinder;
  PathFinderObject(const Ref<GridObject>& from, Grid::Scratch made) : grid(from), scratch(std::move(made)) {}
  Ref<GridObject> grid;
  Grid::Scratch scratch;
};

struct WorldObject : Object {
  static constexpr HandleKind kKind = HandleKind::World;
  WorldObject(const Ref<LibraryObject>& from, World made) : library(from), world(std::move(made)) {}
  // `source` is the grid that the ground is of, if any.
  DandoriCode set_ground(const Ground& ground, const Ref<GridObject>& source);

  Ref<LibraryObject> library;
  Ref<GridObject> grid;
  Ref<GridObject> layout;        // of its layers
  DandoriGround callbacks = {};  // of a ground that is the host's own
  World world;
};

struct StateObject : Object {
  static constexpr HandleKind kKind = HandleKind::State;
  StateObject(const Ref<WorldObject>& from, State made) : world(from), state(std::move(made)) {}
  Ref<WorldObject> world;
  State state;
};

struct PlannerObject : Object {
  static constexpr HandleKind kKind = HandleKind::Planner;
  explicit PlannerObject(const PlannerOptions& options) : planner(options), given(options.allocator) {}
  Ref<StateObject> searched;
  Planner planner;
  Plan plan;
  PlanCopy given;
  std::atomic<bool> busy = false;
};

struct EventListener {
  void (*on_event)(void* user, const DandoriEvent* event) = nullptr;
  void* user = nullptr;
};

struct CrowdObject : Object {
  static constexpr HandleKind kKind = HandleKind::Crowd;
  CrowdObject(const Ref<WorldObject>& from, const EventListener& to)
      : world(from), listener(to), event_plan(from->allocator), hold_arguments(from->allocator) {}
  Ref<WorldObject> world;
  EventListener listener;
  DandoriProfiler profiler = {};
  PlanCopy event_plan;
  ValuePool hold_arguments;
  std::optional<Crowd> crowd;  // made second, since it is given this object's address
  TickStats stats;             // of the latest tick, since DandoriTickStats may not grow
};

struct CheckpointObject : Object {
  static constexpr HandleKind kKind = HandleKind::Checkpoint;
  explicit CheckpointObject(const Ref<LibraryObject>& from) : library(from) {}
  Ref<LibraryObject> library;
  Checkpoint checkpoint;
};

// These three note their error for dandori_last_error.
DandoriCode add_handle(Object& object, DandoriHandle& handle);
// Gives a new reference. Without a kind, it takes any.
DandoriCode find_handle(DandoriHandle handle, std::optional<HandleKind> kind, Object*& object);
DandoriCode remove_handle(DandoriHandle handle);

// Holds nothing if there is no memory.
template <class T, class... Arguments>
Ref<T> make(const Allocator& allocator, Arguments&&... arguments) {
  T* object = detail::create<T>(allocator, std::forward<Arguments>(arguments)...);
  if (object != nullptr) {
    object->kind = T::kKind;
    object->allocator = allocator;
    object->destroy = [](Object* dying) { detail::destroy(dying->allocator, static_cast<T*>(dying)); };
  }
  return Ref<T>(object);
}

}  // namespace dandori::c
