// The typed names that `dandori compile --header` writes, so that a change to a domain breaks the game's build.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "dandori/value.hpp"

namespace dandori {

// Goes wherever a name does. T is the type of a variable or of an `extern def`, and else void. Parameters are those of
// a task, an action, a def or a goal, or a table's indices. Each type is bool, int, float or Vec3, or Value for the
// others.
template <class T, class... Parameters>
struct Name {
  std::string_view text;
  constexpr operator std::string_view() const { return text; }

  // The arguments of a Query or a forced goal, or a table's index.
  static constexpr std::array<Value, sizeof...(Parameters)> pack(Parameters... arguments) { return {arguments...}; }

  // The arguments of a Step or a callback that has this name: `auto [target, speed] = MoveTo.unpack(call.arguments)`.
  static constexpr std::tuple<Parameters...> unpack(std::span<const Value> arguments) {
    return [&]<std::size_t... At>(std::index_sequence<At...>) {
      return std::tuple<Parameters...>((At < arguments.size() ? arguments[At] : Value()).template as<Parameters>()...);
    }
    (std::index_sequence_for<Parameters...>());
  }
};

// It does not turn into a plain name, so that `send` cannot be given a payload of the wrong kind unnoticed.
template <class... Parameters>
struct EventName : private Name<void, Parameters...> {
  constexpr explicit EventName(std::string_view name) : Name<void, Parameters...>{name} {}

  using Name<void, Parameters...>::text;
  using Name<void, Parameters...>::pack;
  using Name<void, Parameters...>::unpack;
};

struct MemberName {
  std::string_view enum_type;
  std::string_view text;
};

}  // namespace dandori
