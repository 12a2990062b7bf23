// A domain that is compiled, linked and ready to plan. Anything that goes wrong on the way throws.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "dandori/compiler.hpp"
#include "dandori/planner.hpp"

namespace dandori::test_support {

using Bytes = std::vector<std::byte>;

template <class T>
T must(Result<T> result) {
  if (!result)
    throw std::runtime_error(std::string(result.error().place()) + ": " + std::string(result.error().message()));
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

inline Bytes must(Compilation compilation) {
  if (compilation) return std::move(compilation.module);
  std::string text;
  for (const Diagnostic& diagnostic : compilation.diagnostics) text += render(diagnostic);
  throw std::runtime_error(text);
}

inline void must(Code code) {
  if (code != Code::Ok) throw std::runtime_error(std::string(describe(code)));
}

inline Bytes module_of(std::string source) { return must(compile({{"main.htn", std::move(source)}})); }

inline Library library_of(const std::vector<Bytes>& modules, const Allocator& allocator = {}) {
  Library library(allocator);
  for (const Bytes& module : modules) must(library.add(module));
  return library;
}

// "[1,0,2.5]"
inline std::string text_of(Vec3 vector) {
  std::ostringstream text;
  text << '[' << vector.x << ',' << vector.y << ',' << vector.z << ']';
  return text.str();
}

struct Loaded {
  explicit Loaded(Library filled, const Loadout& loadout = {})
      : library(std::move(filled)),
        domain(must(library.link(loadout))),
        world(must(World::create(library))),
        state(must(State::create(domain, world))) {}
  explicit Loaded(std::string source, const Loadout& loadout = {})
      : Loaded(library_of({module_of(std::move(source))}), loadout) {}

  Task task(std::string_view name) const { return must(domain.task(name)); }
  Value object(std::string_view name) { return must(library.object(name)); }
  Var<Value> var(std::string_view name) const { return must(domain.var<Value>(name)); }
  // In the State or in the World, wherever it lives.
  void set(std::string_view name, const std::vector<Value>& index, Value value) {
    const Code code = state.set(var(name), index, value);
    must(code == Code::Shared ? world.set(var(name), index, value) : code);
  }

  std::string text_of(Value value) const {
    if (value.is_none()) return "none";
    if (value.kind() == Kind::Bool) return value.as_bool() ? "true" : "false";
    if (value.kind() == Kind::Vector) return test_support::text_of(value.as_vec3());
    if (value.kind() == Kind::Int) return std::to_string(value.as_int());
    if (value.kind() == Kind::Float) return std::to_string(value.as_float());
    return library.name(value).empty() ? "#" + std::to_string(world.user(value)) : std::string(library.name(value));
  }
  // "walk(gate,well) rest"
  std::string steps_of(const Plan& plan) const {
    std::string text;
    for (const Step& step : plan.steps()) {
      text.append(text.empty() ? "" : " ").append(step.task->name);
      for (const Value& argument : step.arguments)
        text.append(&argument == step.arguments.data() ? "(" : ",").append(text_of(argument));
      if (!step.arguments.empty()) text += ')';
    }
    return text;
  }

  Library library;
  Domain domain;
  World world;
  State state;
};

}  // namespace dandori::test_support
