// Finding a goal that ends itself too early. In `score if was_hit then 1 else 0  run sequence { set { was_hit = false }
// Flinch }`, the score is 0 from the first tick on, so the flinch is cut off.
#pragma once

#include "analysis/constants.hpp"

namespace dandori::compiler {

// It follows constants that are assigned, and may miss such a goal but never invents one.
class OwnScores {
 public:
  OwnScores(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants)
      : symbols_(symbols), dependencies_(dependencies), constants_(constants) {}

  // The `set` of this goal after which its score is 0 while a node that takes time is still to run, or null.
  const module::Node* set_that_ends(const Definition& goal);

 private:
  using Node = module::Node;

  struct Write {
    const Symbol* variable = nullptr;
    const Node* target = nullptr;
    Constant value;
    const Node* set = nullptr;  // in the goal: the `set`, or the call of the behaviour that has it
  };
  using Writes = std::vector<Write>;

  // A place in the goal's tree, or in a behaviour that it runs.
  struct Site {
    const Scope* scope = nullptr;
    const Node* call = nullptr;  // the goal's own call of that behaviour
    bool is_uninterrupted = false;
  };

  void follow(const Node& node, Site site, Writes& writes);
  void apply(const Node& statement, const Node& set, Site site, bool is_certain, Writes& writes);
  void pass_time(Writes& writes);
  bool is_zero(std::span<const Write> writes);
  Constant evaluate(const Node& node, const Scope* scope, bool is_in_goal, std::span<const Write> writes);
  bool spend();

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  Definition goal_;
  std::vector<const Node*> locals_;  // of the goal: the value of a `let`, or null
  const Node* found_ = nullptr;
  std::uint32_t budget_ = 0;
};

}  // namespace dandori::compiler
