#include "agents/slicer.hpp"
#include "space_nodes.hpp"

#include <algorithm>
#include <utility>

namespace dandori::compiler {
namespace {

using module::Op;

enum class Wanted : std::uint8_t { Never, IfNamed, Always };

// A kind that is not listed is in every slice, which is safe whatever it means.
Wanted when_wanted(Op op) {
  switch (op) {
    // Linking takes these from the Schema.
    case Op::Import:
    case Op::Needs:
    case Op::Enum:
    case Op::ObjectType:
    case Op::Object:
    case Op::Cells:
    case Op::Loadout:
    case Op::Agent: return Wanted::Never;
    case Op::Const:
    case Op::Variable:
    case Op::SharedVariable:
    case Op::Def:
    case Op::ExternDef:
    case Op::ExternAction:
    case Op::Primitive:
    case Op::Compound:
    case Op::Prefer:
    case Op::Require:
    case Op::Skill:
    case Op::Behavior:
    case Op::Goal:
    case Op::Resource:
    case Op::Event:
    case Op::Query:
    case Op::Sense:
    case Op::Tag: return Wanted::IfNamed;
    default: return Wanted::Always;
  }
}

bool is_preference(Op op) { return op == Op::Prefer || op == Op::Require; }

bool declares_timer(const module::Node& node) {
  return node.find(node.op == Op::Primitive ? Op::Cooldown : Op::TimerType) != nullptr;
}

}  // namespace

Slicer::Slicer(std::span<const detail::Declaration> declarations) : entries_(declarations.size()) {
  for (std::uint32_t index = 0; index < declarations.size(); ++index) {
    const module::Node& node = *declarations[index].node;
    const Wanted wanted = when_wanted(node.op);
    if (wanted == Wanted::Never) continue;
    if (wanted == Wanted::Always) always_.push_back(index);
    const Entry& entry = entries_[index] = entry_of(node);
    entry.name->declarations.push_back(index);
    entry.name->is_timer |= declares_timer(node);
    if (node.op == Op::Skill) continue;
    for (Name* name : entry.mentions) name->users.push_back(index);
  }
  find_watchers();
}

Slicer::Name& Slicer::name_of(std::string_view text) { return names_[text.substr(0, text.find('.'))]; }

Slicer::Entry Slicer::entry_of(const module::Node& declaration) {
  Entry entry{declaration.op, &name_of(declaration.text)};
  if (declaration.op == Op::Primitive || declaration.op == Op::Compound) entry.events.push_back(entry.name);
  gather(declaration, entry);
  return entry;
}

void Slicer::gather(const module::Node& node, Entry& entry) {
  // The names that an agent or a skill declares count too, since they may clash with the top level's.
  if (!node.text.empty() && node.op != Op::Parameter && node.op != Op::String)
    entry.mentions.push_back(&name_of(node.text));
  switch (node.op) {
    case Op::Extend: entry.changes.push_back(&name_of(node.text)); break;
    case Op::Use: entry.changes.push_back(&name_of(node.children[0].text)); break;
    case Op::Assign:
    case Op::AddAssign:
    case Op::SubtractAssign:
    case Op::Push:
    case Op::Remove:
    case Op::Clear: {
      const module::Node& target = whole_of_target(node.children[0]);
      entry.events.push_back(target.op == Op::Function ? &bodies_ : &name_of(target.text));
      break;
    }
    case Op::Function:
      if (is_body_value(node)) entry.mentions.push_back(&bodies_);
      break;
    case Op::Near: entry.mentions.push_back(&bodies_); break;
    case Op::Sense: entry.mentions.push_back(&name_of("self")); break;
    case Op::Hold: entry.events.push_back(&name_of(node.text)); break;
    // The skill may write to a list var under its parameter's name.
    case Op::LiveArgument:
      if (node.children[0].op == Op::Read) entry.events.push_back(&name_of(node.children[0].text));
      break;
    case Op::Primitive: entry.events.push_back(&any_step_); break;
    case Op::Duration: entry.events.push_back(&time_); break;
    case Op::WithinSteps:
    case Op::AlwaysWithinSteps: entry.mentions.push_back(&any_step_); break;
    case Op::TaskPattern:
    case Op::SkillPattern:
      if (is_preference(entry.op)) untried_patterns_.push_back(&name_of(node.text));
      break;
    default: break;
  }
  for (const module::Node& child : node.children) gather(child, entry);
}

void Slicer::find_watchers() {
  ++now_;
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    if (is_preference(entries_[index].op)) include(index);
  }
  for (std::size_t next = 0; next < slice_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    const std::uint32_t watcher = slice_[next];
    for (Name* name : entries_[watcher].mentions) {
      name->watchers.push_back(watcher);
      if (name->is_timer) time_.watchers.push_back(watcher);
      for (const std::uint32_t index : name->declarations) {
        if (entries_[index].op == Op::Def) include(index);
      }
    }
  }
}

void Slicer::always_include(std::string_view name) {
  for (const std::uint32_t index : name_of(name).declarations) always_.push_back(index);
}

std::vector<std::uint32_t> Slicer::slice_of(const module::Node& agent) {
  ++now_;
  slice_.clear();
  for (const std::uint32_t index : always_) include(index);
  for (Name* name : untried_patterns_) add_watchers(*name);
  follow(entry_of(agent));
  for (std::size_t next = 0; next < slice_.size();) follow(entries_[slice_[next++]]);
  std::ranges::sort(slice_);
  return slice_;
}

void Slicer::note_linked() {
  std::erase_if(untried_patterns_, [&](const Name* name) { return name->changed != now_; });
}

bool Slicer::is_first(Mark& mark) const { return std::exchange(mark, now_) != now_; }

void Slicer::include(std::uint32_t index) {
  if (is_first(entries_[index].included)) slice_.push_back(index);
}

void Slicer::follow(const Entry& entry) {
  for (Name* name : entry.mentions) {
    if (!is_first(name->needed)) continue;
    for (const std::uint32_t index : name->declarations) include(index);
  }
  for (Name* name : entry.changes) spread_change(*name);
  for (Name* name : entry.events) add_watchers(*name);
}

// A further method changes the least cost and the recursion of every task above it, and the size of every tree.
void Slicer::spread_change(Name& start) {
  for (std::vector<Name*> open = {&start}; !open.empty();) {
    Name& name = *open.back();
    open.pop_back();
    if (!is_first(name.changed)) continue;
    for (const std::uint32_t index : name.users) {
      include(index);
      open.push_back(entries_[index].name);
    }
  }
}

// Without them, a method that does nothing would seem to beat one that a preference rewards.
void Slicer::add_watchers(Name& start) {
  for (std::vector<Name*> open = {&start}; !open.empty();) {
    Name& name = *open.back();
    open.pop_back();
    if (!is_first(name.watched)) continue;
    for (const std::uint32_t index : name.watchers) {
      include(index);
      if (entries_[index].op == Op::Def) open.push_back(entries_[index].name);
    }
  }
}

}  // namespace dandori::compiler
