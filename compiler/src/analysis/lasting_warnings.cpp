// The Warner's checks on what lasts while a goal or a method runs: its `while`, its holds, and the place of a `resume`.
#include <algorithm>

#include "analysis/same_nodes.hpp"
#include "analysis/warnings.hpp"
#include "space_nodes.hpp"

namespace dandori::compiler {

void Warner::check_fixed_while(const Node& clause) {
  const Node* let = find_within(clause, [&](const Node& part) {
    return part.op == Op::Local && part.number < locals_.size() && locals_[part.number]->op == Op::Let;
  });
  if (let == nullptr || find_within(clause, [&](const Node& part) { return can_change(part); }) != nullptr) return;
  warn(*let,
       "this `while` never turns false, since `{}` keeps the value that it had at the start; write out what it "
       "stands for, or make it a def",
       locals_[let->number]->text);
}

// Apart from its operands. Objects come and go, which counts for a loop over a type and for a test against `none`.
bool Warner::can_change(const Node& node) const {
  if (node.op == Op::Function) return is_function(node, module::Function::Position, module::Function::PathLength);
  if (node.op == Op::Near || node.op == Op::Results || node.op == Op::Remembered || node.op == Op::Sensed ||
      node.op == Op::LayerAt)
    return true;
  if (node.op != Op::Read && node.op != Op::Apply)
    return node.op == Op::Available || node.op == Op::Holders || node.op == Op::Parameter || node.op == Op::None;
  const Symbol* symbol = symbols_.referent(Space::Value, node, here_.scope);
  return symbol == nullptr || (symbol->op() != Op::Const && symbol->op() != Op::Object);
}

void Warner::check_held_arguments(const Node& goal) {
  if (goal.find(Op::Hold) == nullptr) return;
  // An agent stays who it is.
  std::unordered_set<const Symbol*> watched = {symbols_.top().find(Space::Value, "self")};
  for (const Node& clause : goal.children) {
    if (clause.op == Op::While) add_reads(clause, watched);
  }
  const auto is_unwatched = [&](const Node& part) {
    const Symbol* symbol =
        part.op == Op::Read || part.op == Op::Apply ? symbols_.referent(Space::Value, part, here_.scope) : nullptr;
    return symbol != nullptr && symbol->is_variable() && !watched.contains(symbol);
  };
  for (const Node& clause : goal.children) {
    const Node* read = clause.op == Op::Hold ? find_within(clause, is_unwatched) : nullptr;
    if (read == nullptr) continue;
    warn(*read,
         "the hold stays on the value that `{0}` had when the goal started; give the goal a parameter, or write "
         "`let t = {0}{1}  while t == {0}{1}` and hold `{2}` for `t`",
         read->text, read->op == Op::Apply ? "(...)" : "", clause.text);
  }
}

// Also through defs.
void Warner::add_reads(const Node& node, std::unordered_set<const Symbol*>& symbols) const {
  std::vector<std::pair<const Node*, const Scope*>> open = {{&node, here_.scope}};
  while (!open.empty()) {
    const auto [next, scope] = open.back();
    open.pop_back();
    for (const Node& child : next->children) open.emplace_back(&child, scope);
    if (next->op != Op::Read && next->op != Op::Apply) continue;
    const Symbol* symbol = symbols_.referent(Space::Value, *next, scope);
    const Definition* named = symbols.insert(symbol).second ? dependencies_.definition_of(symbol) : nullptr;
    if (named != nullptr && named->node->op == Op::Def) open.emplace_back(named->node, named->scope);
  }
}

// A `let` stands before its uses, so going backward finds all that the score reads.
void Warner::check_scored_holders(const Node& goal) {
  const auto is_held = [&](const Node& part) {
    return part.op == Op::Holders && std::ranges::any_of(goal.children, [&](const Node& hold) {
             return hold.op == Op::Hold && hold.text == part.text &&
                    std::ranges::equal(hold.children, part.children, is_same);
           });
  };
  std::unordered_set<const Node*> scored = {goal.find(Op::Score)};
  for (auto clause = goal.children.rbegin(); clause != goal.children.rend(); ++clause) {
    if (!scored.contains(&*clause)) continue;
    const Node* found = find_within(*clause, [&](const Node& part) {
      if (part.op == Op::Local && part.number < locals_.size() && locals_[part.number]->op == Op::Let)
        scored.insert(locals_[part.number]);
      return is_held(part);
    });
    if (found == nullptr) continue;
    return warn(*found,
                "once this goal holds `{0}`, it counts itself here, which changes its own score; `available({0}{1})` "
                "stays true for a holder, and `hold` tests that already",
                found->text, found->children.empty() ? "" : "(...)");
  }
}

void Warner::check_resume(const Node& resume) {
  const auto is_node = [](const Node& part) { return (module::shape_of(part.op).roles & module::kBehavior) != 0; };
  const Scope* scope = here_.scope;
  for (const Node* parent = &resume; parent != nullptr;) {
    if (std::ranges::count_if(parent->children, is_node) > 1) return;
    const auto only = std::ranges::find_if(parent->children, is_node);
    if (only == parent->children.end()) break;
    const Op op = only->op;
    if (op == Op::ForEach || op == Op::Find || op == Op::Repeat) return;
    const bool passes_on = op == Op::Sequence || op == Op::Forever || op == Op::Guard || op == Op::Timeout ||
                           op == Op::Throttle || op == Op::Resume;
    parent = passes_on ? &*only : nullptr;
    const Definition* named =
        op == Op::Invoke ? dependencies_.definition_of(symbols_.referent(Space::Behavior, *only, scope)) : nullptr;
    if (named != nullptr && named->node->op == Op::Behavior) {
      parent = named->node;
      scope = named->scope;
    }
  }
  warn(resume,
       "this `resume` has no place to keep, since the one node in it starts over; it keeps its place among several "
       "nodes or in a loop, as in `resume {{ for x in l {{ plan(task(x)) }} }}`");
}

}  // namespace dandori::compiler
