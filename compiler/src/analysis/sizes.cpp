#include "analysis/sizes.hpp"

#include <algorithm>

#include "source_limits.hpp"

namespace dandori::compiler {
namespace {

using module::Node;

// Of an expression in operations, or of a skill in instances.
struct Extent {
  std::uint64_t size = 0;
  std::uint32_t depth = 0;
  double steps = 0;
  bool is_refused = false;  // it or a part of it has been reported

  void add(const Extent& part) {
    size += part.size;
    depth = std::max(depth, part.depth);
    steps += part.steps;
    is_refused |= part.is_refused;
  }
};

class SizeChecker {
 public:
  SizeChecker(const Symbols& symbols, const Constants& constants, Reporter& reporter)
      : symbols_(symbols),
        constants_(constants),
        reporter_(reporter),
        members_(symbols.all().size()),
        extents_(symbols.all().size()) {}

  void count_members(const Definition& definition) {
    here_ = definition;
    const Node& node = *definition.node;
    if (node.op == Op::Enum) members_[definition.symbol->id] = node.children.size();
    if (node.op == Op::Object) add_objects(1);
    if (const Node* capacity = node.op == Op::ObjectType ? node.find(Op::Capacity) : nullptr) {
      const Constant count = constants_.of(capacity->children[0], nullptr);
      if (count.number() < 0) return error(*capacity, "a capacity cannot be negative");
      if (count.kind == Constant::Kind::Int) add_objects(count.word);
    }
  }

  void check(const Definition& definition) {
    here_ = definition;
    const Node& node = *definition.node;
    if (node.op == Op::Skill || node.op == Op::Agent) return check_instances();
    if (node.op == Op::Variable || node.op == Op::SharedVariable) {
      if (node.children[0].op == Op::ListType) check_list(node);
      const bool is_timer = node.children[0].op == Op::TimerType;
      check_combinations(is_timer ? limits::kTimerCells : limits::kTableCells, "cells");
    } else if (node.op == Op::Resource) {
      check_combinations(limits::kTableCells, "combinations of its parameters");
      const Node* capacity = node.find(Op::Capacity);
      if (capacity != nullptr && whole_number(capacity->children[0]).value_or(1) < 1)
        error(capacity->children[0], "a resource's capacity is 1 or more");
    } else if (node.op == Op::Prefer || node.op == Op::Require || node.op == Op::Goal) {
      check_combinations(limits::kCombinations, "combinations of its parameters");
    }
    const Extent extent = measure(node, definition.scope == nullptr ? 1 : 2, false);
    if (node.op == Op::Def) extents_[definition.symbol->id] = extent;
    // A const stands for one value, but the linker recurses to work it out.
    if (node.op == Op::Const) extents_[definition.symbol->id] = {0, extent.depth, 0, extent.is_refused};
  }

 private:
  template <class... Arguments>
  void error(const Node& at, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    reporter_.report(Severity::Error, here_.file->source, here_.file->place_of(at), pattern_of(format),
                     fmt::make_format_args(arguments...));
  }

  void add_objects(std::uint64_t count) {
    const bool was_within = objects_ <= limits::kObjects;
    objects_ += count;
    if (was_within && objects_ > limits::kObjects) {
      error(*here_.node, "with `{}`, objects and capacities are over the limit of {}", here_.node->text,
            limits::kObjects);
    }
    if (objects_ > limits::kObjects) return;
    for (const Symbol* type = here_.symbol->type.symbol; type != nullptr; type = type->target)
      members_[type->id] += count;
  }

  double members_of(const Symbol* type) const {
    return type == nullptr ? 1 : static_cast<double>(std::max<std::uint64_t>(members_[type->id], 1));
  }

  std::optional<double> whole_number(const Node& node) const {
    const Constant value = constants_.of(node, here_.scope);
    return value.kind == Constant::Kind::Int ? std::optional(value.number()) : std::nullopt;
  }

  // How many values a Parameter or an Item takes, or 1 if only the linker can tell.
  double values_of(const Node& variable) const {
    if (variable.op == Op::Parameter) return members_of(symbols_.top().find(Space::Type, variable.children[0].text));
    const Node& source = variable.children[1];
    if (source.op == Op::ListOf) return std::max(static_cast<double>(source.children.size()), 1.0);
    if (source.op != Op::Range) return 1;
    const std::optional<double> first = whole_number(source.children[0]);
    const std::optional<double> last = whole_number(source.children[1]);
    return first && last ? std::max(*last - *first + 1, 1.0) : 1;
  }

  void check_list(const Node& variable) {
    const Node* written = variable.children[0].find(Op::Capacity);
    const std::optional<double> capacity =
        written == nullptr ? limits::kDefaultListCapacity : whole_number(written->children[0]);
    if (!capacity) return;
    if (written != nullptr && (*capacity < 1 || *capacity > limits::kListItems)) {
      return error(written->children[0], "a list's capacity is from 1 to {}", limits::kListItems);
    }
    const Node* initial = variable.find(Op::Initial);
    if (initial == nullptr) return;
    const std::size_t items = initial->children[0].children.size();
    if (static_cast<double>(items) > *capacity) {
      error(initial->children[0], "`{}` has room for {}, but is given {}; write `capacity {}` after its type",
            variable.text, counted(static_cast<std::size_t>(*capacity), "item"), items, items);
    }
  }

  void check_combinations(std::uint64_t limit, std::string_view what) {
    double product = 1;
    for (const Parameter& parameter : here_.symbol->parameters) product *= members_of(parameter.type.symbol);
    for (const Node& part : here_.node->children) {
      if (part.op == Op::Item) product *= values_of(part);
    }
    if (product > static_cast<double>(limit))
      error(*here_.node, "`{}` has more {} than the limit of {}", here_.node->text, what, limit);
  }

  void check_instances() {
    const Definition skill = here_;
    Extent total;
    for (const Node& member : skill.node->children) {
      if (member.op == Op::SkillParameter || member.op == Op::When) {
        here_.scope = skill.symbol->members.get();
        measure(member, 2, false);
      }
      if (member.op != Op::Use) continue;
      if (const Symbol* used = symbols_.top().find(Space::Skill, member.children[0].text))
        total.add(extents_[used->id]);
    }
    if (skill.node->op == Op::Skill) total = {total.size + 1, total.depth + 1, 0, total.is_refused};
    if (!total.is_refused && total.size > limits::kSkillInstances) {
      error(*skill.node, "`{}` has more instances of skills than the limit of {}", skill.node->text,
            limits::kSkillInstances);
      total.is_refused = true;
    } else if (!total.is_refused && total.depth > limits::kSkillDepth) {
      error(*skill.node, "the skills in `{}` are nested deeper than the limit of {}", skill.node->text,
            limits::kSkillDepth);
      total.is_refused = true;
    }
    extents_[skill.symbol->id] = total;
  }

  // `level` is the node's own in the module's tree.
  Extent measure(const Node& node, std::uint32_t level, bool is_operand) {
    const module::Roles roles = module::shape_of(node.op).roles;
    const bool is_work = (roles & (module::kExpr | module::kStatement)) != 0;
    const bool is_expression = (roles & module::kExpr) != 0;
    Extent total;
    if (node.op == Op::Read || node.op == Op::Apply) {
      if (const Symbol* symbol = symbols_.referent(Space::Value, node, here_.scope)) total = extents_[symbol->id];
    }
    for (const Node& child : node.children) total.add(measure(child, level + 1, is_operand || is_expression));
    if (!is_work) return total;
    if (node.op == Op::For || (node.op >= Op::Exists && node.op <= Op::Best)) {
      total.steps *= values_of(node.children[0]);
    }
    total = {total.size + 1, total.depth + 1, total.steps + 1, total.is_refused};
    if (!total.is_refused && !is_operand) total.is_refused = refuses(node, total, level, is_expression);
    return total;
  }

  [[gnu::noinline]] bool refuses(const Node& node, const Extent& extent, std::uint32_t level, bool is_expression) {
    if (is_expression && extent.size > limits::kExpansion) {
      error(node, "with its defs written out, this expression is over the limit of {} operations", limits::kExpansion);
    } else if (is_expression && level + extent.depth > limits::kDepth) {
      error(node, "with its defs and consts written out, this is nested deeper than the limit of {} levels",
            limits::kDepth);
    } else if (extent.steps > static_cast<double>(limits::kEvaluationSteps)) {
      error(node, "these loops could take more than the limit of {} steps", limits::kEvaluationSteps);
    } else {
      return false;
    }
    return true;
  }

  const Symbols& symbols_;
  const Constants& constants_;
  Reporter& reporter_;
  Definition here_;
  std::uint64_t objects_ = 0;
  std::vector<std::uint64_t> members_;  // for each symbol that is a type
  std::vector<Extent> extents_;         // for each def, const and skill
};

}  // namespace

void check_sizes(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                 Reporter& reporter) {
  SizeChecker checker(symbols, constants, reporter);
  for (const Definition& definition : dependencies.definitions) checker.count_members(definition);
  for (const Definition& definition : dependencies.definitions) checker.check(definition);
}

}  // namespace dandori::compiler
