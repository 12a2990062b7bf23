// What a unit offers to others: names with signatures. The compiler writes Needs from these, and the linker checks
// them.
#pragma once

#include "module/module.hpp"
#include "support/list.hpp"

namespace dandori::module {

enum class Namespace : std::uint8_t { Type, Value, Task, Behavior, Skill, Goal, Preference, Tag, Resource, Event };

struct Export {
  Namespace space = Namespace::Value;
  std::string_view name;       // "hp", "strike.cooldown", or "Melee.uses" for what a skill or an agent declares
  std::string_view signature;  // "var(Actor): int", "task(Enemy, int)", "const: float", "enum"
  const Node* node = nullptr;
  const Node* owner = nullptr;  // the skill or agent that declares it
};

// A signature leaves out all that may change without breaking a user: values, bodies, members and parameter names.
void collect_exports(const Node& declaration, detail::Arena& arena, detail::List<Export>& out);

// The namespace of the thing that has this signature.
Namespace namespace_of(std::string_view signature);

// Of a list, that of its items.
std::string_view type_name(const Node& type);

}  // namespace dandori::module
