#include "check/clauses.hpp"

#include <algorithm>
#include <bitset>

#include "check/behaviors.hpp"
#include "source_limits.hpp"

namespace dandori::compiler {
namespace {

using module::Roles;
using syntax::Kind;

Roles roles_of(const syntax::Node& clause) {
  if (clause.op == Op::Action) return clause.keyword == "run" ? module::kGoalClause : module::kStepClause;
  return module::shape_of(clause.op).roles;
}

std::string_view home_of(Roles roles) {
  if ((roles & module::kStepClause) != 0) return "a primitive task";
  if ((roles & module::kMethodClause) != 0) return "a method";
  return (roles & module::kGoalClause) != 0 ? "a goal" : "a compound task";
}

std::string_view advice_on_misplaced(const syntax::Node& clause, Roles here) {
  if (clause.op == Op::Action && here == module::kGoalClause) return "; write `run`";
  if (clause.op == Op::Action && here == module::kStepClause) return "; write `action`";
  if (clause.op == Op::Pre && here == module::kGoalClause) return "; write `score if C then ... else 0`";

  if ((clause.op == Op::Subtask || clause.op == Op::Method) && here == module::kStepClause) {
    return "; a task with subtasks is `compound`";
  }
  return "";
}

class ClauseChecker {
 public:
  explicit ClauseChecker(Context& context) : context_(context), expressions_(context) {}

  void add_clauses(const syntax::Node& parent, Roles here, Nodes& out) {
    const std::size_t outer_locals = context_.locals().size();
    std::bitset<256> seen;
    const auto was_seen = [&](Op op) { return seen[static_cast<std::size_t>(op)]; };
    for (const syntax::Node& clause : parent.children) {
      if (clause.kind != Kind::Clause || (clause.op == Op::Shuffle && parent.op == Op::Compound)) continue;
      if ((roles_of(clause) & here) == 0) {
        context_.error(clause, "`{}` belongs in {}, not in {}{}", clause.keyword, home_of(roles_of(clause)),
                       home_of(here), advice_on_misplaced(clause, here));
        if (clause.op != Op::Let && clause.op != Op::Pick) continue;
      } else if ((clause.op == Op::Keep || clause.op == Op::Restart) && parent.find(Kind::Trigger) == nullptr) {
        context_.error(clause, "`{}` is about a goal's events, so it stands only in `goal {} on Event {{ ... }}`",
                       clause.keyword, parent.text);
      } else if (was_seen(clause.op) && !may_repeat(clause.op)) {
        context_.error(clause, "`{}` may appear only once here{}", clause.keyword,
                       clause.op == Op::Subtask ? "; list the subtasks with commas" : "");
      } else if (was_seen(Op::Subtask)) {
        context_.error(clause, "`{}` must come before `do`, which is a method's last clause", clause.keyword);
      }
      seen.set(static_cast<std::size_t>(clause.op));
      add_clause(clause, here, out);
    }
    if (std::ranges::count(out, Op::Pick, &Node::op) + std::ranges::count(out, Op::PickItem, &Node::op) >
        limits::kParameters) {
      context_.error(parent, "this method picks more names than the limit of {}", limits::kParameters);
    }
    context_.keep_locals(outer_locals);
  }

  void add_methods(const syntax::Node& task, Nodes& out) {
    const bool has_methods = task.find_clause(Op::Method) != nullptr;
    bool has_begun = false;
    bool is_shuffled = false;
    for (const syntax::Node& clause : task.children) {
      if (clause.kind != Kind::Clause) continue;
      if (clause.op == Op::Shuffle && task.op == Op::Compound) {
        if (has_begun || std::exchange(is_shuffled, true))
          context_.error(clause, "`shuffle` stands once, before the methods");
        out.push_back(context_.make(Op::Shuffle, clause));
        continue;
      }
      if (clause.op == Op::Method) {
        out.push_back(method(clause, clause.text));
      } else if (clause.op == Op::Shuffle && has_methods) {
        context_.error(clause, "`shuffle` belongs in the compound task itself, not in an `extend`");
      } else if (has_methods) {
        context_.error(clause, "`{}` cannot stand beside methods; move it into one", clause.keyword);
        add_locals_of(clause);
      } else if (!has_begun) {
        out.push_back(method(task, {}));
      }
      has_begun = true;
    }
  }

 private:
  static bool may_repeat(Op op) {
    return op == Op::Pre || op == Op::While || op == Op::Let || op == Op::Pick || op == Op::Hold;
  }

  // So that the uses of a misplaced name give no further errors.
  void add_locals_of(const syntax::Node& clause) {
    Nodes ignored;
    if (clause.op == Op::Let || clause.op == Op::Pick) add_clause(clause, module::kMethodClause, ignored);
  }

  Node method(const syntax::Node& written, std::string_view name) {
    Nodes clauses;
    add_clauses(written, module::kMethodClause, clauses);
    return context_.make(Op::Method, written, clauses, name);
  }

  void add_clause(const syntax::Node& clause, Roles here, Nodes& out) {
    if (clause.op == Op::Subtask) return add_subtasks(clause, out);
    if (clause.op != Op::Pick && clause.op != Op::Hold) return out.push_back(single(clause, here));
    for (const syntax::Node& entry : clause.children) {
      out.push_back(clause.op == Op::Pick ? expressions_.bind(entry, Op::Pick, TypeUse::Members, "picked").node
                                          : expressions_.resource(entry, Op::Hold));
    }
  }

  void add_subtasks(const syntax::Node& parent, Nodes& out) {
    for (const syntax::Node& entry : parent.children) {
      if (entry.kind == Kind::Reference) {
        out.push_back(expressions_.task_call(entry, Op::Subtask));
      } else if (do_depth_ == limits::kDoDepth) {
        context_.error(
            entry, "`for`, `if` and `else if` in a `do` are nested deeper than the limit of {}; move some into a task",
            limits::kDoDepth);
      } else {
        ++do_depth_;
        out.push_back(entry.op == Op::DoFor ? subtask_loop(entry) : subtask_branch(entry));
        --do_depth_;
      }
    }
  }

  bool is_unbounded(const Node& source) const {
    return source.op == Op::Near || source.op == Op::Points ||
           (source.op == Op::Results && context_.find(Space::Value, source.text).symbol->op() == Op::ExternQuery);
  }

  Node subtask_loop(const syntax::Node& written) {
    Nodes parts = {expressions_.bind(written.children[0], Op::Parameter, TypeUse::Members, "a loop's variable").node};
    if (parts[0].op == Op::Item && is_unbounded(parts[0].children[1])) {
      const syntax::Node& source = written.children[0].children[0].ungrouped();
      context_.error(source,
                     "a `for` in a `do` cannot go through `{}`, which may have any number of items; draw `from` it in "
                     "a `query` with `take N`, and go through that",
                     source.text);
    }
    add_subtasks(written.children[1], parts);
    context_.keep_locals(context_.locals().size() - 1);
    return context_.make(Op::DoFor, written, parts);
  }

  Node subtask_branch(const syntax::Node& written) {
    Nodes parts = {expressions_.typed(written.children[0], kBool, "`if`")};
    for (const syntax::Node& block : written.children.subspan(1)) add_subtasks(block, parts);
    Node node = context_.make(Op::DoIf, written, parts);
    node.number = static_cast<std::uint32_t>(written.children[1].children.size());
    return node;
  }

  Node single(const syntax::Node& clause, Roles here) {
    const std::string role = in_quotes(clause.op == Op::OrderBy ? "order by" : clause.keyword);
    const auto with = [&](const Node& child) { return context_.make(clause.op, clause, {child}, clause.text); };
    switch (clause.op) {
      case Op::Pre:
      case Op::While: return with(expressions_.typed(clause.children[0], kBool, role));
      case Op::Effect:
      case Op::Expect: return context_.make(clause.op, clause, expressions_.statements(clause.children[0]));
      case Op::Cleanup:
        return context_.make(clause.op, clause, expressions_.allowing(kRandomAndSend).statements(clause.children[0]));
      case Op::Cooldown:
        return with(here == module::kStepClause ? expressions_.step_cooldown(clause.children[0])
                                                : expressions_.allowing(kRandom).number(clause.children[0], role).node);
      case Op::Restart: return context_.make(clause.op, clause);
      case Op::Action: return with(check_behavior_node(clause.children[0], context_));
      case Op::Fallback: return fallback(clause);
      case Op::Uses:
      case Op::Blocks: return tags(clause);
      case Op::Let: {
        const Typed value = expressions_.any(clause.children[0]);
        context_.add_local(clause, value.type, "named by `let`");
        return with(value.node);
      }
      default: return with(expressions_.number(clause.children[0], role).node);
    }
  }

  Node fallback(const syntax::Node& clause) {
    Node node = context_.make(Op::Fallback, clause);
    node.number = 1;
    if (clause.children.empty()) return node;
    const syntax::Node& level = clause.children[0];
    if (level.text.find_first_not_of('0') == std::string_view::npos) {
      context_.error(level, "the level of a `fallback` is a positive integer");
    }
    node.number = expressions_.any(level).node.number;
    return node;
  }

  Node tags(const syntax::Node& clause) {
    Nodes labels;
    for (const syntax::Node& tag : clause.children) {
      context_.resolve(Space::Tag, tag);
      labels.push_back(context_.make(Op::Label, tag, {}, tag.text));
    }
    return context_.make(clause.op, clause, labels);
  }

  Context& context_;
  Expressions expressions_;
  std::uint32_t do_depth_ = 0;
};

}  // namespace

void check_clauses(const syntax::Node& declaration, Context& context, Nodes& out) {
  ClauseChecker checker(context);
  if (declaration.op == Op::Primitive) return checker.add_clauses(declaration, module::kStepClause, out);
  if (declaration.op != Op::Goal) return checker.add_methods(declaration, out);
  checker.add_clauses(declaration, module::kGoalClause, out);
  for (const Op op : {Op::Score, Op::Action}) {
    if (declaration.find_clause(op) != nullptr) continue;
    context.error(declaration, "the goal `{}` needs a `{}` clause", declaration.text,
                  op == Op::Score ? "score" : "run");
  }
}

}  // namespace dandori::compiler
