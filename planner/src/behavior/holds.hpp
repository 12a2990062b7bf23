// An agent's side of resources: asking for them, and giving them back.
//
// Nothing says when a hold ends. A Place note is a cell that the agent has, and whenever something ends, and after each
// turn, the places that nothing which runs has a use for are given back. So no way out can leak one.
//
// A request lasts until the end of the tick, where agent/grants.cpp settles it. Its agent then has another turn. If it
// still wants the same, it finds that it has the places, or asks again.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// Cells of resources, as flat words: each resource, and then its arguments.
class Wants {
 public:
  explicit Wants(Turn& turn) : turn_(turn), words_(turn.arena) {}
  // With what `add_for` adds.
  Wants(Turn& turn, const PlanExecution& execution, const PlanCursor& plan) : Wants(turn) { add_for(execution, plan); }

  // A cell at `none` is left out.
  void add(std::span<const Hold> holds, const Word* locals);
  // What that plan has to hold before it goes on: the holds of its next step and of the methods that lead there, and
  // all that are planned inside a goal or a method that holds. They are granted together, so two agents cannot each get
  // half.
  void add_for(const PlanExecution& execution, const PlanCursor& plan) { add_planned(execution, plan, true); }
  void add_all_of(const PlanCursor& plan) { add_until(plan, static_cast<std::uint32_t>(plan.log.size())); }
  // As `add_for`, for a tree that has planned ahead.
  void add_for_first_plan(const NodeInstance& body);
  // What runs has a use for these.
  void add_all_in_use();

  bool empty() const { return words_.empty(); }
  bool has(Note place) const;
  bool are_held() const;
  bool are_held_or_asked_for() const;
  bool are_available() const;
  // False if waiting for them could be a deadlock. An agent waits only for a cell that comes after all that it has.
  bool can_be_awaited() const;
  // True if the agent has them all. Otherwise it asks for the rest.
  bool ask(bool has_equals = false);
  // The same, for something that starts if it has them.
  bool take();

 private:
  void add_planned(const PlanExecution& execution, const PlanCursor& plan, bool with_next_step);
  // Those of the tasks that start before that record, and all that lie inside one of them that holds.
  void add_until(const PlanCursor& plan, std::uint32_t end);
  bool is_available(Word resource, const Word* arguments) const;

  Turn& turn_;
  List<Word> words_;
};

// Calls `visit(resource, arguments)` for each cell in such words, until that gives false.
template <class Visit>
bool for_each_cell(const Schema& schema, std::span<const Word> words, Visit&& visit) {
  for (std::size_t at = 0; at < words.size(); at += 1 + schema.resources[words[at]].parameters.size()) {
    if (!visit(words[at], words.data() + at + 1)) return false;
  }
  return true;
}

inline const Variable& holders_of(const Schema& schema, std::uint32_t resource) {
  return schema.shared[schema.resources[resource].holders];
}
// Its position in both of the resource's tables.
inline std::uint64_t cell_of(const Schema& schema, std::uint32_t resource, const Word* arguments) {
  return holders_of(schema, resource).cell_at([&](std::size_t i) { return arguments[i]; });
}
// In ticks, or kForever. Any cell counts, or one who has just left a bench would tie with one who never had any.
std::uint64_t time_since_held(const CrowdContext& crowd, const AgentState& agent, std::uint32_t resource);

// Something that will take over from the tree that ticks waits for a grant, or for the search that follows one. An
// `uninterrupted` that began now would hold it off, and so would the next.
bool awaits_grant(const Turn& turn);

// For when something has come to its end. Even if the same starts again at once, it has to ask again.
void release_ended(Turn& turn);
// For a `plan` that begins, and must not inherit what one that was cut short still has.
void release_abandoned(Turn& turn);
// For the end of a turn. It also gives back a grant that nothing has taken up.
void release_unused(Turn& turn);
// Those of objects that have been removed.
void release_removed(Turn& turn);
// After a change of modules: aborts each goal in which something runs without a place that it has to hold.
void abort_unplaced(Turn& turn);

// A release waits for those who have not searched since, so each search is noted.
void note_search(Turn& turn, bool has_ended);

}  // namespace dandori::detail
