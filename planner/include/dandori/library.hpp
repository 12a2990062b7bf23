// Loading modules and linking them into Domains.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

#include "dandori/action.hpp"
#include "dandori/names.hpp"
#include "dandori/reflection.hpp"
#include "dandori/result.hpp"
#include "dandori/value.hpp"

namespace dandori {

namespace detail {
struct DomainData;
struct LibraryData;
}  // namespace detail

// Text is a string, an enum member, an object or "none", by the parameter's type.
using SkillValue = std::variant<bool, std::int32_t, float, std::string_view, Vec3>;

struct SkillArgument {
  std::string_view name;
  SkillValue value = {};
  std::optional<std::span<const SkillValue>> items = {};  // in place of `value`, for a list
};

struct SkillUse {
  std::string_view skill = {};
  std::string_view as = {};  // the skill's own name if empty
  std::span<const SkillArgument> with = {};
  std::string_view origin = {};  // becomes the place of an error in this entry
};

struct WeightOverride {
  std::string_view preference = {};  // "club.finisher", or "Melee.finisher" for every instance of that skill
  float weight = 1;
  std::string_view origin = {};
};

// A character as data. It is only read during the call that takes it.
struct Loadout {
  std::string_view agent = {};            // none if empty
  std::span<const SkillUse> skills = {};  // added after the agent's own
  std::span<const WeightOverride> weights = {};
};

// Something legal that is surely a mistake.
struct Warning {
  std::string_view message;
  SourcePosition position;
};

// The host's answer to an `extern def`. An answer of another type counts as the declared value.
struct ExternDef {
  // `asker` is the user data of the State that is planned for.
  Value (*answer)(void* user, std::uint64_t asker, std::span<const Value> arguments) = nullptr;
  void* user = nullptr;
};

// The host's list for an `extern query`. `list` writes as many items as fit, and returns how many it wrote. Those of
// another type are passed over.
struct ExternQuery {
  std::size_t (*list)(void* user, std::uint64_t asker, std::span<const Value> arguments,
                      std::span<Value> items) = nullptr;
  void* user = nullptr;
};

// One kind of character, linked. It never changes, so any number of threads may use it. Copies share it.
class Domain {
 public:
  Domain(const Domain& other);
  Domain& operator=(const Domain& other);
  ~Domain();

  template <class T>
  Result<Var<T>> var(std::string_view name) const {
    static_assert(std::is_same_v<T, bool> || std::is_same_v<T, int> || std::is_same_v<T, float> ||
                  std::is_same_v<T, Vec3> || std::is_same_v<T, Value>);
    const auto found = find_var(name, Value(T{}).kind(), std::is_same_v<T, Value>);
    if (!found) return found.error();
    return Var<T>{found->id};
  }
  template <class T, class... Indices>
  Result<Var<T>> var(Name<T, Indices...> name) const {
    return var<T>(name.text);
  }
  Result<Task> task(std::string_view name) const;
  // The task that stands for an HDDL problem, or null.
  const TaskInfo* problem() const;

  std::span<const VariableInfo> variables() const;
  std::span<const TaskInfo> tasks() const;
  std::span<const PreferenceInfo> preferences() const;
  std::span<const InstanceInfo> instances() const;
  std::span<const GoalInfo> goals() const;
  // Surprises that only show once the skills are put together.
  std::span<const Warning> warnings() const;

 private:
  friend struct detail::Access;
  explicit Domain(detail::DomainData* data) : data_(data) {}
  Result<Var<Value>> find_var(std::string_view name, Kind kind, bool any_kind) const;
  detail::DomainData* data_;
};

// Modules, names and the host's bindings. It must outlive all that is made from it, and only one thread at a time may
// call it. Names are UTF-8 in NFC. A call that fails changes nothing.
class Library {
 public:
  explicit Library(const Allocator& allocator = {});
  Library(Library&& other) noexcept;
  Library& operator=(Library&& other) noexcept;
  ~Library();

  // Validates and copies a .htnb module. `label` names it in errors. Source files that are already here count once.
  Result<void> add(std::span<const std::byte> module, std::string_view label = {});
  // Adds an object after those of the modules. Its type is checked when linking.
  Result<void> declare(std::string_view type, std::string_view object, std::string_view origin = {});
  // Applies to Domains that are linked afterwards. The name is checked when linking.
  Result<void> bind(std::string_view extern_def, ExternDef binding);
  // The same for an `extern query`, which lists nothing without one.
  Result<void> bind_query(std::string_view extern_query, ExternQuery binding);
  // The same for an `extern action`. Planning needs none; a Crowd refuses a Domain that can run an unbound one.
  Result<void> bind_action(std::string_view extern_action, ActionBinding binding);

  // A Domain works with a World if no `add` or `declare` came between making the one and the other.
  // `extend` in save.hpp adds to a World that runs.
  Result<Domain> link(const Loadout& loadout = {});
  // Links that Domain's loadout again: for one that a `reload` or an `extend` has left stale.
  Result<Domain> relink(const Domain& domain);

  Result<Value> string(std::string_view text);
  Result<Value> member(std::string_view enum_type, std::string_view name);
  Result<Value> member(MemberName name) { return member(name.enum_type, name.text); }
  Result<Value> object(std::string_view name);
  // The text of a string, or the name of an enum member or a declared object. Empty for anything else.
  std::string_view name(Value value) const;

  // These stay valid until the next `add` or `declare`.
  Result<std::span<const TypeInfo>> types();
  Result<std::span<const ExternInfo>> externs();
  Result<std::span<const EventInfo>> events();
  Result<std::span<const ResourceInfo>> resources();
  Result<std::span<const SkillInfo>> skills();
  Result<std::span<const std::string_view>> agents();
  // Those that are baked into the modules. One names no agent, so set that before you link it, if you want one.
  Result<std::span<const std::string_view>> loadouts();
  Result<Loadout> loadout(std::string_view name);

 private:
  friend struct detail::Access;
  Allocator allocator_;
  detail::LibraryData* data_ = nullptr;
};

}  // namespace dandori
