#include "analysis/locks.hpp"

#include <map>

#include "analysis/relations.hpp"
#include "analysis/same_nodes.hpp"

namespace dandori::compiler {
namespace {

using module::Node;
using Flaw = Locks::Flaw;
using Flaws = std::unordered_map<const Node*, std::vector<Flaw>>;

// Each write is compared with each test in hand, so only so many are kept.
constexpr std::size_t kMostTests = 32;

enum class Change : std::uint8_t { Up, Down, Away, Back };  // the last two from and to the declared value

Change opposite_of(Change change) { return static_cast<Change>(static_cast<std::uint8_t>(change) ^ 1U); }

struct Write {
  const Symbol* variable = nullptr;
  const Node* target = nullptr;
  const Node* amount = nullptr;  // or the value
  Change change = Change::Away;
};

// `cell relation other`. A bare bool is compared with true or false.
struct Test {
  const Symbol* variable = nullptr;
  const Node* cell = nullptr;
  Op relation = Op::Equal;
  const Node* other = nullptr;
  Constant bound;
};

bool takes_time(const Node& node) {
  return node.op == Op::Invoke || node.op == Op::Wait || node.op == Op::Plan ||
         std::ranges::any_of(node.children, takes_time);
}

bool runs_one_child(Op op) {
  return op == Op::Select || op == Op::Random || op == Op::Utility || op == Op::Compound || op == Op::Extend;
}

// The tests and the writes of shared variables in one declaration.
class SharedUses {
 public:
  SharedUses(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants, const Scope* scope)
      : symbols_(symbols), dependencies_(dependencies), constants_(constants), scope_(scope) {}

  // `defs` is how many more defs may be looked into.
  void add_tests(const Node& condition, bool truth, std::vector<Test>& out, int defs = 2) const {
    if (out.size() >= kMostTests) return;
    if (condition.op == Op::Not || condition.op == Op::And || condition.op == Op::Or) {
      for (const Node& part : condition.children) add_tests(part, truth != (condition.op == Op::Not), out, defs);
    } else if (condition.op >= Op::Equal && condition.op <= Op::GreaterEqual) {
      const Op relation = truth ? condition.op : relation_of(condition.op).opposite;
      for (std::size_t side = 0; side < 2; ++side) {
        const Node& other = condition.children[1 - side];
        if (const Symbol* variable = shared(condition.children[side])) {
          out.push_back({variable, &condition.children[side], side == 0 ? relation : relation_of(relation).mirrored,
                         &other, constants_.of(other, scope_)});
        }
      }
    } else if (const Symbol* variable = shared(condition)) {
      out.push_back({variable, &condition, Op::Equal, nullptr, {Constant::Kind::Bool, truth ? 1U : 0U}});
    } else if (condition.op == Op::Read && defs > 0) {
      const Definition* def = dependencies_.definition_of(symbols_.referent(Space::Value, condition, scope_));
      if (def == nullptr || def->node->op != Op::Def) return;
      SharedUses(symbols_, dependencies_, constants_, def->scope)
          .add_tests(def->node->children[1], truth, out, defs - 1);
    }
  }

  std::optional<Write> write_of(const Node& statement) const {
    if (statement.op < Op::Assign || statement.op > Op::SubtractAssign) return std::nullopt;
    const Node& target = statement.children[0];
    const Node& value = statement.children[1];
    const Symbol* variable = shared(target);
    if (variable == nullptr) return std::nullopt;
    if (statement.op != Op::Assign)
      return Write{variable, &target, &value, statement.op == Op::AddAssign ? Change::Up : Change::Down};
    if ((value.op == Op::Add || value.op == Op::Subtract) && is_same(value.children[0], target)) {
      return Write{variable, &target, &value.children[1], value.op == Op::Add ? Change::Up : Change::Down};
    }
    return Write{variable, &target, &value, is_declared_value(*variable, value) ? Change::Back : Change::Away};
  }

  void add_writes(const Node& node, std::vector<Write>& out) const {
    if (const std::optional<Write> write = write_of(node)) return out.push_back(*write);
    for (const Node& child : node.children) add_writes(child, out);
  }

  std::vector<Write> takings(const Node& statements, std::span<const Test> tests) const {
    std::vector<Write> writes;
    if (!tests.empty()) add_writes(statements, writes);
    std::erase_if(writes, [&](const Write& write) {
      return std::ranges::none_of(tests, [&](const Test& test) { return takes(write, test); });
    });
    return writes;
  }

 private:
  const Symbol* shared(const Node& node) const {
    const Symbol* symbol =
        node.op == Op::Read || node.op == Op::Apply ? symbols_.referent(Space::Value, node, scope_) : nullptr;
    return symbol != nullptr && symbol->op() == Op::SharedVariable ? symbol : nullptr;
  }

  bool is_declared_value(const Symbol& variable, const Node& written) const {
    const Constant value = constants_.of(written, scope_);
    const Definition* declaration = dependencies_.definition_of(&variable);
    if (!value.is_known() || declaration == nullptr) return false;
    if (const Node* initial = declaration->node->find(Op::Initial))
      return holds(value, Op::Equal, constants_.of(initial->children[0], nullptr));
    if (variable.type.kind == Type::Kind::Enum) return value.word == variable.type.symbol->members->symbols()[0]->id;
    return value.kind != Constant::Kind::Identity && value.parts() == Constant().parts();
  }

  bool holds(Constant left, Op relation, Constant right) const {
    const Constant operands[] = {left, right};
    detail::Fault ignored = detail::Fault::None;
    return constants_.combine({.op = relation}, operands, nullptr, ignored).is(true);
  }

  bool takes(const Write& write, const Test& test) const {
    if (write.variable != test.variable || !std::ranges::equal(write.target->children, test.cell->children, is_same))
      return false;
    const Constant amount = constants_.of(*write.amount, scope_);
    if (write.change == Change::Back) return false;
    if (write.change == Change::Away) {
      if (!test.bound.is_known()) return false;
      return amount.is_known() ? !holds(amount, test.relation, test.bound) : test.relation == Op::Equal;
    }
    const bool is_lower_bound =
        test.relation == Op::Greater || test.relation == Op::GreaterEqual || test.relation == Op::NotEqual;
    const bool counts = write.variable->type == kInt && amount.is_number() && amount.number() == 1;
    return is_lower_bound == (write.change == Change::Down) &&
           (counts || (test.other != nullptr && is_same(*test.other, *write.amount)));
  }

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  const Scope* scope_;
};

class LockFinder {
 public:
  LockFinder(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants, Flaws& flaws)
      : symbols_(symbols), dependencies_(dependencies), constants_(constants), flaws_(flaws) {}

  void find() {
    const auto is_shared = [](const Definition& definition) { return definition.node->op == Op::SharedVariable; };
    if (std::ranges::none_of(dependencies_.definitions, is_shared)) return;
    for (const Definition& definition : dependencies_.definitions) {
      const Op op = definition.node->op;
      if (op == Op::Primitive) check_step(definition);
      if (op != Op::Primitive && op != Op::Behavior && op != Op::Goal && op != Op::Compound && op != Op::Extend)
        continue;
      bodies_.push_back(&definition);
      std::vector<Test> tests;
      check_tree(*definition.node, definition, tests);
    }
    if (!claims_.empty()) find_leaks();
  }

 private:
  using Key = std::pair<const Symbol*, Change>;

  struct Claim {
    const Definition* step;
    Write write;
  };

  // One bit for each way of taking a variable.
  struct Reach {
    std::uint64_t takes = 0;
    std::uint64_t gives = 0;

    Reach operator|(const Reach& other) const { return {takes | other.takes, gives | other.gives}; }
  };

  SharedUses uses_in(const Definition& definition) const {
    return {symbols_, dependencies_, constants_, definition.scope};
  }

  void check_step(const Definition& step) {
    // A step that holds a resource has its lock.
    if (step.node->find(Op::Hold) != nullptr) return;
    const SharedUses uses = uses_in(step);
    std::vector<Test> tests;
    for (const Node& clause : step.node->children) {
      if (clause.op == Op::Pre || clause.op == Op::While) uses.add_tests(clause.children[0], true, tests);
    }
    const Node* action = step.node->find(Op::Action);
    for (const Node& clause : step.node->children) {
      if (clause.op != Op::Effect && clause.op != Op::Action) continue;
      for (const Write& write : uses.takings(clause, tests)) {
        if (clause.op == Op::Effect && action != nullptr && takes_time(*action)) {
          flaws_[step.node].push_back({Flaw::Kind::WrittenAfterAction, write.target});
        } else {
          claims_.push_back({&step, write});
        }
      }
    }
  }

  // `tests` are those of the `check` nodes that have been passed on the way here.
  void check_tree(const Node& node, const Definition& in, std::vector<Test>& tests) {
    if (node.op == Op::Check) return uses_in(in).add_tests(node.children[0], true, tests);
    if (node.op == Op::Set) {
      for (const Write& write : uses_in(in).takings(node, tests))
        flaws_[in.node].push_back({Flaw::Kind::CheckThenSet, write.target});
      return;
    }
    if ((module::shape_of(node.op).roles & module::kExpr) != 0 || node.find(Op::Hold) != nullptr) return;
    const bool are_apart = runs_one_child(node.op) || node.op == Op::Machine || node.op == Op::Invert;
    const std::size_t outer = tests.size();
    for (const Node& child : node.children) {
      check_tree(child, in, tests);
      if (are_apart) tests.resize(outer);
    }
  }

  // A claim leaks if some body reaches it first, and after it something that gives the variable back.
  void find_leaks() {
    for (const Claim& claim : claims_) {
      if (bits_.size() < 64) bits_.try_emplace({claim.write.variable, claim.write.change}, 1ULL << bits_.size());
    }
    reach_.resize(symbols_.all().size());
    for (const Claim& claim : claims_)
      reach_[claim.step->symbol->id].takes |= bit_of(claim.write.variable, claim.write.change);
    // Callees come first. A second round is enough for the recursion that people write.
    std::ranges::stable_sort(bodies_, {},
                             [&](const Definition* body) { return dependencies_.components[body->symbol->id]; });
    for (int round = 0; round < 2; ++round) {
      for (const Definition* body : bodies_)
        reach_[body->symbol->id] = reach_[body->symbol->id] | reach_of(*body->node, *body);
    }
    for (const Claim& claim : claims_) {
      if ((bit_of(claim.write.variable, claim.write.change) & leaking_ & ~cleaned_up_) == 0) continue;
      flaws_[claim.step->node].push_back({Flaw::Kind::LeakingClaim, claim.write.target});
    }
  }

  std::uint64_t bit_of(const Symbol* variable, Change change) const {
    const auto found = bits_.find({variable, change});
    return found == bits_.end() ? 0 : found->second;
  }

  Reach reach_of(const Node& node, const Definition& in) {
    if (const std::optional<Write> write = uses_in(in).write_of(node))
      return {0, bit_of(write->variable, opposite_of(write->change))};
    if (node.op == Op::Subtask || node.op == Op::Plan || node.op == Op::Invoke) {
      const Symbol* callee = symbols_.referent(node.op == Op::Invoke ? Space::Behavior : Space::Task, node, in.scope);
      return callee == nullptr ? Reach() : reach_[callee->id];
    }
    Reach whole;
    if ((module::shape_of(node.op).roles & module::kExpr) != 0) return whole;
    std::uint64_t taken = 0;
    for (const Node& child : node.children) {
      // The `else` begins here.
      if (node.op == Op::DoIf && &child == node.children.data() + 1 + node.number) taken = 0;
      const Reach part = reach_of(child, in);
      if (child.op == Op::Cleanup) {
        if (node.op != Op::Primitive) cleaned_up_ |= part.gives;
        continue;
      }
      // What takes it for itself gives back its own, as a recursive call does.
      leaking_ |= taken & part.gives & ~part.takes;
      if (!runs_one_child(node.op)) taken |= part.takes;
      whole = whole | part;
    }
    return whole;
  }

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  Flaws& flaws_;
  std::vector<const Definition*> bodies_;
  std::vector<Claim> claims_;
  std::map<Key, std::uint64_t> bits_;
  std::vector<Reach> reach_;  // for each symbol
  std::uint64_t leaking_ = 0;
  std::uint64_t cleaned_up_ = 0;  // by a method or a goal
};

}  // namespace

Locks::Locks(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants) {
  LockFinder(symbols, dependencies, constants, flaws_).find();
}

std::span<const Flaw> Locks::flaws_in(const Definition& definition) const {
  const auto found = flaws_.find(definition.node);
  if (found == flaws_.end()) return {};
  return found->second;
}

}  // namespace dandori::compiler
