// The values of variables: shared ones in a World, a character's own in a State.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "dandori/ground.hpp"
#include "dandori/library.hpp"

namespace dandori {

// What `get` gives for a bool. With a std::optional, `if (state.get(flag))` would hold for `false` too. With this it
// does not compile: write `state.get(flag) == true`.
class OptionalBool {
 public:
  constexpr OptionalBool() = default;
  constexpr OptionalBool(bool value) : has_value_(true), value_(value) {}

  constexpr bool has_value() const { return has_value_; }
  constexpr bool value_or(bool otherwise) const { return has_value_ ? value_ : otherwise; }
  constexpr bool operator*() const { return value_; }
  constexpr bool operator==(const OptionalBool&) const = default;

 private:
  bool has_value_ = false;
  bool value_ = false;
};

// Empty if there is no such variable, or the index does not fit it.
template <class T>
using Optional = std::conditional_t<std::is_same_v<T, bool>, OptionalBool, std::optional<T>>;

namespace detail {
struct StateData;
struct WorldData;

template <class T>
dandori::Optional<T> typed(std::optional<Value> value) {
  if (!value) return {};
  return value->as<T>();
}

// Where a State keeps a plain bool or int, so that `set` can be a few inline instructions.
struct QuickSlot {
  std::uint32_t word = 0;
  std::uint32_t mask = 0;  // 0 for any other variable
};
}  // namespace detail

// Where an object of a placed type is. `facing` need not be of length 1.
struct Body {
  Value object;
  Vec3 position;
  Vec3 facing = {1, 0, 0};
  Vec3 velocity = {};
};

// Objects and shared variables. It must outlive its States. Threads may read it together while none changes it.
class World {
 public:
  // A Library numbers its Worlds from 0, and the handles of a World and of its Crowds follow from its number. So give
  // the same one where several machines need the same handles, and different ones to the Worlds of several Libraries.
  static Result<World> create(Library& library, std::optional<std::uint32_t> number = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Takes one of the slots of the type's `capacity`.
  Result<Value> spawn(std::string_view type, std::uint64_t user = 0);
  // Variables that held the object become `none`, and its table cells go back to their declared value.
  [[nodiscard]] Code remove(Value object);
  bool contains(Value object) const;
  // What `spawn` was given, or 0.
  std::uint64_t user(Value object) const;
  // Returns how many spawned objects there are, and writes as many of them as fit.
  std::size_t spawned(std::span<Value> objects = {}) const;

  // Sets `position`, `facing` and `velocity` for each. It wakes nobody. One that is stale, has no body or is not finite
  // is passed over, and the first such gives the result.
  Code place(std::span<const Body> bodies);
  // These two last through a restore and a reload. Call them between ticks.
  [[nodiscard]] Code set_ground(const Ground& ground);
  [[nodiscard]] Code set_up(Up up);
  Up up() const;

  // `index` is for tables. A value that is not finite is the wrong type. A character's own variable gives NotShared.
  template <class T>
  Code set(Var<T> var, std::span<const Value> index, std::type_identity_t<T> value) {
    return store(var.id, index, Value(value));
  }
  template <class T>
  Code set(Var<T> var, std::type_identity_t<T> value) {
    return set(var, {}, value);
  }
  template <class T>
  Optional<T> get(Var<T> var, std::span<const Value> index = {}) const {
    return detail::typed<T>(load(var.id, index));
  }
  // Sets a variable, all of a table or a list back to what the source declares.
  template <class T>
  [[nodiscard]] Code reset(Var<T> var) {
    return clear(var.id);
  }
  // Replaces a list's items. TooLarge if they are more than its capacity.
  template <class T>
  Code set_list(Var<T> var, std::span<const Value> items) {
    return store_list(var.id, items);
  }
  // Empty if it is no list. `get` with an int for its index gives each item.
  template <class T>
  std::optional<int> size(Var<T> var) const {
    return load_size(var.id);
  }

 private:
  friend struct detail::Access;
  explicit World(detail::WorldData* data) : data_(data) {}
  Code store(std::uint32_t var, std::span<const Value> index, Value value);
  std::optional<Value> load(std::uint32_t var, std::span<const Value> index) const;
  Code clear(std::uint32_t var);
  Code store_list(std::uint32_t var, std::span<const Value> items);
  std::optional<int> load_size(std::uint32_t var) const;
  detail::WorldData* data_;
};

// One character's variables, which start at their declared values.
class State {
 public:
  // `user` is handed to the host's `extern def` answers.
  static Result<State> create(const Domain& domain, World& world, std::uint64_t user = 0);
  State(State&& other) noexcept;
  State& operator=(State&& other) noexcept;
  ~State();

  // Large tables are shared until one of the two writes to them. The copy has the same `user`, unless one is given.
  Result<State> clone(std::optional<std::uint64_t> user = {}) const;

  // As in World. Setting a shared variable here gives Code::Shared; getting one reads the World.
  Code set(Var<bool> var, bool value) { return put(var.id, 0U - (value ? 1U : 0U), false); }
  Code set(Var<int> var, int value) { return put(var.id, static_cast<std::uint32_t>(value), true); }
  Code set(Var<float> var, float value) { return store(var.id, {}, value); }
  Code set(Var<Vec3> var, Vec3 value) { return store(var.id, {}, value); }
  Code set(Var<Value> var, Value value) { return store(var.id, {}, value); }
  template <class T>
  Code set(Var<T> var, std::span<const Value> index, std::type_identity_t<T> value) {
    return store(var.id, index, Value(value));
  }
  template <class T>
  Optional<T> get(Var<T> var, std::span<const Value> index = {}) const {
    return detail::typed<T>(load(var.id, index));
  }
  template <class T>
  [[nodiscard]] Code reset(Var<T> var) {
    return clear(var.id);
  }
  template <class T>
  Code set_list(Var<T> var, std::span<const Value> items) {
    return store_list(var.id, items);
  }
  template <class T>
  std::optional<int> size(Var<T> var) const {
    return load_size(var.id);
  }

 private:
  friend struct detail::Access;
  explicit State(detail::StateData* data);
  Code put(std::uint32_t var, std::uint32_t bits, bool is_int) {
    const detail::QuickSlot* const table = is_int ? int_slots_ : bool_slots_;
    std::uint32_t* const words = words_;
    if (var >= slot_count_) return Code::NotFound;
    const detail::QuickSlot slot = table[var];
    words[slot.word] ^= (words[slot.word] ^ bits) & slot.mask;
    return slot.mask != 0 ? Code::Ok : refusal(var);
  }
#if __has_cpp_attribute(gnu::pure)  // MSVC warns of it
  [[gnu::pure]] Code refusal(std::uint32_t var) const noexcept;
#else
  Code refusal(std::uint32_t var) const noexcept;
#endif
  Code store(std::uint32_t var, std::span<const Value> index, Value value);
  std::optional<Value> load(std::uint32_t var, std::span<const Value> index) const;
  Code clear(std::uint32_t var);
  Code store_list(std::uint32_t var, std::span<const Value> items);
  std::optional<int> load_size(std::uint32_t var) const;
  detail::StateData* data_;
  std::uint32_t* words_;
  const detail::QuickSlot* bool_slots_;
  const detail::QuickSlot* int_slots_;
  std::size_t slot_count_;
};

}  // namespace dandori
