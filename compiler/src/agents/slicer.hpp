// An agent's slice is the part of the top level that can make a difference to its errors and warnings. Linking the
// slice alone finds all that linking the whole would add to the top level's own, short of the limits on sums.
//
// It has what the agent names, directly or not; whatever leads to a task that it extends or a skill that it uses; and
// the preferences that watch any step among those. Names count only up to their first dot and whatever they stand for,
// so a slice may have too much, and never too little.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "program/schema.hpp"

namespace dandori::compiler {

class Slicer {
 public:
  explicit Slicer(std::span<const detail::Declaration> declarations);

  // Puts what has this name into every slice.
  void always_include(std::string_view name);
  // Indices of declarations, rising.
  std::vector<std::uint32_t> slice_of(const module::Node& agent);
  // The last slice has linked, so later ones need not repeat its warnings of the top level's patterns.
  void note_linked();

 private:
  // Each is the number of the last slice that has taken this step.
  using Mark = std::uint32_t;

  struct Name {
    std::vector<std::uint32_t> declarations;
    std::vector<std::uint32_t> users;     // those that mention it, other than skills
    std::vector<std::uint32_t> watchers;  // the preferences among them, and the defs that preferences read
    bool is_timer = false;
    Mark needed = 0;
    Mark changed = 0;
    Mark watched = 0;
  };
  struct Entry {
    module::Op op = module::Op::None;
    Name* name = nullptr;
    std::vector<Name*> mentions;
    std::vector<Name*> changes;  // tasks that it extends, and skills that it uses
    std::vector<Name*> events;   // what a preference could see it do
    Mark included = 0;
  };

  Name& name_of(std::string_view text);
  Entry entry_of(const module::Node& declaration);
  void gather(const module::Node& node, Entry& entry);
  void find_watchers();

  bool is_first(Mark& mark) const;
  void include(std::uint32_t index);
  void follow(const Entry& entry);
  void spread_change(Name& start);
  void add_watchers(Name& start);

  std::unordered_map<std::string_view, Name> names_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> always_;
  Name any_step_;  // watched by preferences that count steps
  Name time_;      // and by those that read a timer
  Name bodies_;    // and by those that read a body
                   // Those in patterns, until an agent has linked that leaves them as the top level has them.
  std::vector<Name*> untried_patterns_;
  std::vector<std::uint32_t> slice_;
  Mark now_ = 0;
};

}  // namespace dandori::compiler
