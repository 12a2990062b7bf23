#include "analysis/own_scores.hpp"

#include "analysis/same_nodes.hpp"
#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

// For each goal, in nodes. Behaviours and defs that are written out can be far larger than their source. It also bounds
// the depth of the recursion.
constexpr std::uint32_t kGoalBudget = 1000;

bool is_number_zero(Constant value) { return value.is_number() && value.number() == 0; }

bool has_no_local(const module::Node& node) {
  return node.op != Op::Local && std::ranges::all_of(node.children, has_no_local);
}

}  // namespace

const module::Node* OwnScores::set_that_ends(const Definition& goal) {
  goal_ = goal;
  found_ = nullptr;
  budget_ = kGoalBudget;
  locals_.clear();
  for (const Node& part : goal.node->children) {
    if (part.op == Op::Parameter || part.op == Op::Item) locals_.push_back(nullptr);
    if (part.op == Op::Trigger) locals_.resize(locals_.size() + part.children.size());
    if (part.op == Op::Let) locals_.push_back(part.children.data());
    // A later `let` would have the number of a loop's variable.
    if (part.op == Op::Score || part.op == Op::Action) break;
  }
  const Node* run = goal.node->find(Op::Action);
  if (run == nullptr || goal.node->find(Op::Score) == nullptr || is_zero({})) return nullptr;
  Writes writes;
  follow(run->children[0], {goal.scope}, writes);
  return found_;
}

bool OwnScores::spend() {
  if (budget_ == 0) return false;
  --budget_;
  return true;
}

void OwnScores::follow(const Node& node, Site site, Writes& writes) {
  if (found_ != nullptr || !spend()) return;
  const Definition* called = node.op == Op::Invoke
                                 ? dependencies_.definition_of(symbols_.referent(Space::Behavior, node, site.scope))
                                 : nullptr;
  if (node.op == Op::Set) {
    for (const Node& statement : node.children)
      apply(statement, site.call != nullptr ? *site.call : node, site, true, writes);
    return;
  }
  if (called == nullptr && (node.op == Op::Invoke || node.op == Op::Wait || node.op == Op::Plan)) {
    if (!site.is_uninterrupted) pass_time(writes);
    // A plan's steps write too.
    if (node.op == Op::Plan) writes.clear();
    return;
  }
  if (called != nullptr) site = {called->scope, site.call != nullptr ? site.call : &node, site.is_uninterrupted};
  site.is_uninterrupted |= node.op == Op::Uninterrupted;
  const bool chooses =
      node.op == Op::Select || node.op == Op::Random || node.op == Op::Utility || node.op == Op::Machine;
  for (const Node& child : (called != nullptr ? *called->node : node).children) {
    if ((module::shape_of(child.op).roles & (module::kBehavior | module::kOption | module::kState)) == 0) continue;
    Writes copy = chooses ? writes : Writes();
    follow(child, site, chooses ? copy : writes);
    if (node.op == Op::Machine) writes.clear();
  }
  if (chooses) writes.clear();
}

void OwnScores::apply(const Node& statement, const Node& set, Site site, bool is_certain, Writes& writes) {
  if (!spend()) return;
  if (statement.op == Op::Branch || statement.op == Op::Block || statement.op == Op::For) {
    for (const Node& child : statement.children) apply(child, set, site, false, writes);
  }
  if (statement.op < Op::Assign || statement.op > Op::SubtractAssign || statement.children[0].op == Op::At) return;
  const Node& target = whole_of_target(statement.children[0]);
  const Symbol* variable = symbols_.referent(Space::Value, target, site.scope);
  std::erase_if(writes, [&](const Write& write) { return write.variable == variable; });
  // An index can be compared with the score's only if both have the same names in scope.
  const auto is_comparable = [&](const Node& index) {
    return site.call == nullptr &&
           (index.op == Op::Local ? index.number < locals_.size() && locals_[index.number] == nullptr
                                  : has_no_local(index));
  };
  if (variable == nullptr || statement.op != Op::Assign || &target != statement.children.data() || !is_certain ||
      !std::ranges::all_of(target.children, is_comparable))
    return;
  const Constant value = constants_.of(statement.children[1], site.scope);
  if (value.is_known()) writes.push_back({variable, &target, variable->type == kFloat ? widened(value) : value, &set});
}

void OwnScores::pass_time(Writes& writes) {
  if (!writes.empty() && is_zero(writes)) {
    std::size_t count = 1;
    while (count < writes.size() && !is_zero(std::span(writes).first(count))) ++count;
    found_ = writes[count - 1].set;
  }
  // The host and the other agents may write meanwhile.
  writes.clear();
}

bool OwnScores::is_zero(std::span<const Write> writes) {
  const Constant score = evaluate(goal_.node->find(Op::Score)->children[0], goal_.scope, true, writes);
  return score.is_number() && score.number() <= 0;
}

Constant OwnScores::evaluate(const Node& node, const Scope* scope, bool is_in_goal, std::span<const Write> writes) {
  if (!spend()) return {};
  if (node.op == Op::Local) {
    const Node* value = is_in_goal && node.number < locals_.size() ? locals_[node.number] : nullptr;
    return value == nullptr ? Constant() : evaluate(*value, scope, true, writes);
  }
  if (node.op == Op::Read || node.op == Op::Apply) {
    const Symbol* symbol = symbols_.referent(Space::Value, node, scope);
    for (const Write& write : writes) {
      const bool is_same_cell =
          node.op == Op::Read || (is_in_goal && std::ranges::equal(node.children, write.target->children, is_same));
      if (write.variable == symbol && is_same_cell) return write.value;
    }
    const Definition* def = dependencies_.definition_of(symbol);
    if (def != nullptr && def->node->op == Op::Def) {
      const Constant value = evaluate(def->node->children[1], def->scope, false, writes);
      return symbol->type == kFloat ? widened(value) : value;
    }
  }
  if (node.op > Op::If && node.op != Op::ToFloat && node.op != Op::Function) return {};
  std::vector<Constant> operands;
  operands.reserve(node.children.size());
  for (const Node& child : node.children) operands.push_back(evaluate(child, scope, is_in_goal, writes));
  if (node.op == Op::If && operands[0].is_known() && !(operands[1].is_known() && operands[2].is_known())) {
    // The other branch may be a float, so only 0 is sure to count the same from here on.
    const Constant chosen = operands[operands[0].is(true) ? 1 : 2];
    return chosen.kind != Constant::Kind::Int || is_number_zero(chosen) ? chosen : Constant();
  }
  if (node.op == Op::Multiply && std::ranges::any_of(operands, is_number_zero)) return {Constant::Kind::Int};
  detail::Fault ignored = detail::Fault::None;
  return constants_.combine(node, operands, scope, ignored);
}

}  // namespace dandori::compiler
