// A Schema is what all Domains of a Library have in common: the types, the objects and the shared variables.
//
// A World is made from the Schema alone, which is how characters with different skills can share one.
#pragma once

#include <array>

#include "dandori/layers.hpp"
#include "dandori/library.hpp"
#include "module/exports.hpp"
#include "module/limits.hpp"
#include "program/names.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

struct LoadedModule : Counted {
  explicit LoadedModule(const Allocator& from) : Counted(from), arena(from, limits::kLinkMemory) {}

  Arena arena;
  module::Module module;
  std::string_view label;
};

// A source file's declarations, and the module that brought them.
struct Source {
  const module::Unit* unit = nullptr;
  const LoadedModule* module = nullptr;
  std::string_view title;  // for messages
};

struct Declaration {
  const module::Node* node = nullptr;
  const Source* source = nullptr;

  SourcePosition position() const { return source->unit->position_of(*node); }
};

// An object that the host declared.
struct HostObject {
  std::string_view type;
  std::string_view name;
  std::string_view origin;
};

// Objects are numbered so that a type and its subtypes have one run of ids, which makes an id a table index.
struct Type {
  std::string_view name;
  Kind kind = Kind::Bool;
  std::string_view home;  // the module that declares it, for messages
  std::uint32_t symbol = 0;
  TypeId parent = 0;  // 0 if it has none
  Word first = 0;     // its values are first .. first + count - 1
  std::uint32_t count = 0;
  Word first_slot = 0;  // the ids that its own `capacity` keeps free
  std::uint32_t capacity = 0;
  std::uint32_t spawnable = 0;    // its number among the Names of that kind
  std::uint32_t roster = 0;       // where a World lists its members, if they come and go; otherwise 0
  std::span<const Word> members;  // the declared ones, in order

  std::span<const std::uint32_t> member_symbols;  // of an enum, by position
  std::span<const Word> by_symbol;                // its positions, sorted by symbol
  NameMap<Word> by_name;

  bool holds(Word value) const { return value - first < count; }
};

struct Object {
  std::uint32_t symbol = 0;  // 0 for a slot
  TypeId type = 0;
  std::uint32_t order = 0;  // members of a type are tried by rising order
};

// To a search, a resource is two tables: how many agents hold each of its cells, and whether this one does.
struct Resource {
  std::span<const TypeId> parameters;
  std::uint32_t holders = 0;  // an index into `shared`
};

// An influence map. Its expressions are in program/layer.hpp.
struct Layer {
  static constexpr std::uint32_t kNoTable = ~std::uint32_t{0};

  bool is_on_ground() const { return type == kVectorType; }
  bool has_stamps() const { return most_imprints != 0; }

  TypeId type = kVectorType;           // of what it is read at
  std::span<const TypeId> parameters;  // the same, as a row
  std::uint32_t table = kNoTable;      // an index into `shared`, of the one that links its objects
  std::size_t most_imprints = 0;       // of all its stamps at once
  bool evolves = false;                // it has `fade` or `spread`, so a value follows from the one before
};

// The shared variables of bodies, each of three parts, in the order in which they stand.
enum class BodyValue : std::uint8_t { Position, Facing, Velocity };

// Of the parent of all placed types. No source can write it.
constexpr std::string_view kBodyTypeName = "placed object";

struct Schema : Counted {
  Schema(const Allocator& from, Names& all_names) : Counted(from), names(&all_names) {}
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema();

  // True if a value of type `given` may stand, unchanged, where `wanted` is expected.
  bool fits(TypeId given, TypeId wanted) const;
  // Enum members are in order as they are.
  std::uint32_t order_of(const Type& type, Word value) const {
    return type.kind == Kind::Enum ? value : objects[value].order;
  }

  // Whether a Domain has a variable of its own by that handle, for the words of a refusal. Many handles share bits.
  void note_own_variable(std::uint32_t handle) const {
    own_handles[handle / 32 % own_handles.size()].fetch_or(1U << handle % 32, std::memory_order_relaxed);
  }
  bool may_be_own_variable(std::uint32_t handle) const {
    return (own_handles[handle / 32 % own_handles.size()].load(std::memory_order_relaxed) >> handle % 32 & 1) != 0;
  }

  // An index into `shared`.
  std::uint32_t variable_of(BodyValue value) const {
    DANDORI_ASSERT(body_type != 0);
    return first_body_variable + 3 * static_cast<std::uint32_t>(value);
  }

  Arena arena{allocator, limits::kLinkMemory};
  Shared<Names> names;
  List<LoadedModule*> modules{arena};
  List<Declaration> declarations{arena};

  List<Type> types{arena};
  std::span<TypeInfo> type_infos;
  NameMap<TypeId> type_ids{arena};
  TypeId body_type = 0;  // the last, and the parent of those that are `placed`; 0 if there are none
  std::uint32_t first_body_variable = 0;

  std::span<Object> objects;  // by id; 0 is none
  std::span<Word> objects_by_order;
  std::span<Word> objects_by_symbol;
  NameMap<Word> object_ids{arena};
  List<TypeId> spawnable_types{arena};  // by Type::spawnable; 0 for a name that has no capacity here
  std::uint32_t roster_words = 0;       // 0 if no type has a capacity

  List<Variable> shared{arena};               // also the first variables of every Domain
  std::span<std::uint32_t> shared_by_handle;  // 1 + an index into `shared`, or 0
  Layout layout;
  mutable std::array<std::atomic<std::uint32_t>, 64> own_handles =
      {};  // a World may be in use while a Domain is linked

  struct Skill {
    Declaration declaration;
    std::uint32_t index = 0;  // into `skill_infos`, unless it is an agent
  };
  NameMap<Skill> skills{arena};
  List<SkillInfo> skill_infos{arena};
  List<std::string_view> agents{arena};
  List<ExternInfo> extern_infos{arena};
  List<Resource> resources{arena};
  List<ResourceInfo> resource_infos{arena};
  NameMap<std::uint32_t> resource_ids{arena};
  List<std::span<const TypeId>> payloads{arena};  // by event
  List<EventInfo> event_infos{arena};
  NameMap<std::uint32_t> event_ids{arena};
  List<Layer> layers{arena};
  List<LayerInfo> layer_infos{arena};
  NameMap<std::uint32_t> layer_ids{arena};
  NameMap<Loadout> loadouts{arena};  // baked
  List<std::string_view> loadout_names{arena};
  bool has_starting_cells = false;
};

}  // namespace dandori::detail
