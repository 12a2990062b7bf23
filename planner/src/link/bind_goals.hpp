// Binding what says when something runs: a goal's parameters and clauses, and what listens for an event.
#pragma once

#include "link/binder.hpp"

namespace dandori::detail {

GoalInfo describe_goal(Environment& environment, const Placed& declaration);

// Binds all of a goal but its tags and its tree.
class GoalBinder {
 public:
  GoalBinder(Environment& environment, Binder& binder, const Placed& declaration, const GoalInfo& info);

  Goal& goal() { return goal_; }
  // For each of the goal's children in turn.
  void bind(const module::Node& clause);
  Goal finish();

 private:
  void enter_parameters(const GoalInfo& info);
  std::uint32_t add_let(const Term& value, std::uint32_t& next_slot);

  Environment& environment_;
  Binder& binder_;
  Placed declaration_;
  Goal goal_;
  std::span<TypeId> kept_;
  List<Statement> lets_;
  List<Hold> holds_;
  List<Term> watched_;
  List<Term> available_;
  std::uint32_t next_let_ = 0;
  std::uint32_t next_hold_let_ = 0;
};

Handler bind_handler(Environment& environment, const Placed& declaration);

// Keeps the slots from `first` on for a Trigger's payload, and brings its names into scope. Gives the event.
std::uint32_t enter_payload(Environment& environment, Binder& binder, const Placed& trigger, std::uint32_t first);

}  // namespace dandori::detail
