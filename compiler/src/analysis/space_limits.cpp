#include "analysis/space_limits.hpp"

#include <algorithm>

#include "analysis/vector_constants.hpp"
#include "source_limits.hpp"
#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

using module::Node;

// What an expression leads to, through its defs and queries.
struct Reach {
  std::uint32_t query_depth = 0;
  const Node* barred = nullptr;  // the first read that a layer may not make
};

std::string_view name_of_read(const Node& read) {
  if (is_function(read, module::Function::Walkable, module::Function::Line))
    return module::kSignatures[read.number].name;
  return read.op == Op::Near ? "near" : read.text;
}

class SpaceLimits {
 public:
  SpaceLimits(const Symbols& symbols, const Constants& constants, Reporter& reporter)
      : symbols_(symbols), constants_(constants), reporter_(reporter), reaches_(symbols.all().size()) {}

  // Defs and queries have to come before their uses.
  void check(const Definition& definition) {
    here_ = definition;
    reach_ = {};
    const Node& node = *definition.node;
    const bool has_members = node.op == Op::Skill || node.op == Op::Agent;
    if (has_members) here_.scope = definition.symbol->members.get();
    for (const Node& part : node.children) {
      // The members are definitions of their own.
      if (!has_members || part.op == Op::When) visit(part);
    }
    if (node.op == Op::Query && ++reach_.query_depth == limits::kQueryDepth + 1)
      error(node, "with `{}`, queries are nested deeper than the limit of {}", node.text, limits::kQueryDepth);
    if (node.op == Op::Query || node.op == Op::Def) reaches_[definition.symbol->id] = reach_;
  }

 private:
  template <class... Arguments>
  void error(const Node& at, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (!here_.file->is_source) return;
    reporter_.report(Severity::Error, here_.file->source, here_.file->place_of(at), pattern_of(format),
                     fmt::make_format_args(arguments...));
  }

  void visit(const Node& node) {
    inspect(node);
    for (const Node& child : node.children) visit(child);
  }

  [[gnu::noinline]] void inspect(const Node& node) {
    switch (node.op) {
      case Op::Read:
      case Op::Apply:
      case Op::Results: return follow(node);
      case Op::Remembered:
      case Op::Sensed:
      case Op::LayerAt:
      case Op::Near:
      case Op::Available:
      case Op::Holders: return note_barred(node, node);
      case Op::Function:
        if (is_function(node, module::Function::Walkable, module::Function::PathLength)) note_barred(node, node);
        return;
      case Op::Points: note_barred(node, node); return check_points(node);
      case Op::Setting:
        if (node.text == "take") check_count(node, "`take`", limits::kListItems);
        if (node.text == "capacity") check_count(node, "a sense's capacity", limits::kSenseCapacity);
        return;
      case Op::Cone:
        if (number(node.children[0]).value_or(0) > 360)
          error(node.children[0], "a cone's angle is its whole width in degrees, so it is 360 at most");
        return;
      case Op::Tolerance:
        if (number(node.children[0]).value_or(0) < 0) error(node.children[0], "a tolerance is 0 or more");
        return;
      default: return;
    }
  }

  std::optional<double> number(const Node& node) const {
    const Constant value = constants_.of(node, here_.scope);
    return value.is_number() ? std::optional(value.number()) : std::nullopt;
  }

  void follow(const Node& use) {
    const Op owner = here_.node->op;
    if (owner != Op::Def && owner != Op::Query && owner != Op::Layer) return;
    const Symbol* symbol = symbols_.referent(Space::Value, use, here_.scope);
    if (symbol == nullptr) return;
    const Reach& further = reaches_[symbol->id];
    reach_.query_depth = std::max(reach_.query_depth, further.query_depth);
    const Op op = symbol->op();
    if (op != Op::Const && op != Op::Object && op != Op::SharedVariable && op != Op::Def) {
      note_barred(use, use);
    } else if (further.barred != nullptr) {
      note_barred(use, *further.barred);
    }
  }

  // `use` is `read`, or names a def that leads to it.
  void note_barred(const Node& use, const Node& read) {
    if (reach_.barred == nullptr) reach_.barred = &read;
    if (here_.node->op != Op::Layer) return;
    error(use, "a layer belongs to the World, so it reads only consts, shared vars and bodies, and not `{}`{}",
          name_of_read(read), &use == &read ? "" : fmt::format(", which `{}` reads", use.text));
  }

  void check_count(const Node& setting, std::string_view what, std::uint32_t most) {
    const double count = number(setting.children[0]).value_or(1);
    if (count < 1 || count > most) error(setting.children[0], "{} is from 1 to {}", what, most);
  }

  void check_points(const Node& source) {
    if (!here_.file->is_source) return;
    std::vector<Constant> operands;
    for (const Node& argument : source.children) operands.push_back(constants_.of(argument, here_.scope));
    if (operands.back().is_number() && operands.back().number() <= 0) {
      error(source.children.back(), "the spacing of points has to be above 0");
    } else if (count_points(source, operands).value_or(0) > limits::kSourcePoints) {
      error(source, "this gives more points than the limit of {}; give it a wider spacing, or make it smaller",
            limits::kSourcePoints);
    }
  }

  const Symbols& symbols_;
  const Constants& constants_;
  Reporter& reporter_;
  Definition here_;
  Reach reach_;                 // of the definition in hand
  std::vector<Reach> reaches_;  // for each def and query
};

}  // namespace

void check_space_limits(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                        Reporter& reporter) {
  SpaceLimits checker(symbols, constants, reporter);
  for (const Definition& definition : dependencies.definitions) checker.check(definition);
}

}  // namespace dandori::compiler
