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

struct PointsFlaw {
  const Node* at;
  std::string message;
};

std::optional<PointsFlaw> flaw_of_points(const Node& source, std::span<const Constant> operands) {
  if (operands.empty()) return std::nullopt;
  if (operands.back().is_number() && operands.back().number() <= 0)
    return PointsFlaw{&source.children.back(), "the spacing of points has to be above 0"};
  if (count_points(source, operands).value_or(0) <= limits::kSourcePoints) return std::nullopt;
  return PointsFlaw{
      &source, fmt::format("this gives more points than the limit of {}; give it a wider spacing, or make it smaller",
                           limits::kSourcePoints)};
}

// Finds a source of points that is past its limits once a query's parameters have their constant values.
class QueryTrial {
 public:
  QueryTrial(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
             const std::unordered_set<const Symbol*>& reported)
      : symbols_(symbols), dependencies_(dependencies), constants_(constants), reported_(reported) {}

  // The flaw is at a node of the query itself: the source, or the call of a stage that has it. `call` has no children
  // to try the defaults.
  std::optional<PointsFlaw> flaw_of(const Symbol* query, const Node& call, std::span<const Constant> given) {
    const Definition* definition = dependencies_.definition_of(query);
    if (definition == nullptr || definition->node->op != Op::Query || reported_.contains(query) ||
        depth_ == limits::kQueryDepth || !tried_.insert(query).second)
      return std::nullopt;
    Frame frame = {.scope = definition->scope};
    for (const Node& part : definition->node->children) {
      if (part.op != Op::Parameter && part.op != Op::OptionalParameter) continue;
      const Node* argument = argument_for(call, frame.parameters.size(), part.text);
      const Constant value = argument != nullptr                ? given[argument - call.children.data()]
                             : part.op == Op::OptionalParameter ? constants_.of(part.children[1], frame.scope)
                                                                : Constant();
      frame.parameters.push_back(part.children[0].op == Op::FloatType ? widened(value) : value);
    }
    ++depth_;
    for (const Node& option : definition->node->children) {
      if (option.op == Op::QueryOption) value_of(option, frame);
    }
    --depth_;
    return frame.flaw;
  }

 private:
  struct Frame {
    const Scope* scope = nullptr;
    std::vector<Constant> parameters;
    std::optional<PointsFlaw> flaw;  // the first
  };

  // What a constant condition switches off has no flaw.
  Constant value_of(const Node& node, Frame& frame) {
    if (node.op == Op::Local) return node.number < frame.parameters.size() ? frame.parameters[node.number] : Constant();
    const bool had_flaw = frame.flaw.has_value();
    std::vector<Constant> operands;
    bool is_off = false;
    for (const Node& child : node.children) {
      const bool is_other_branch = node.op == Op::If && !operands.empty() && operands[0].is(operands.size() == 2);
      operands.push_back(is_other_branch ? constants_.of(child, frame.scope) : value_of(child, frame));
      is_off = is_off || (child.op == Op::When && operands.back().is(false));
    }
    const Constant value = inspect(node, operands, frame);
    if (!had_flaw && (is_off || value.is_known())) frame.flaw.reset();
    return value;
  }

  [[gnu::noinline]] Constant inspect(const Node& node, std::span<const Constant> operands, Frame& frame) {
    if (node.op == Op::Argument || node.op == Op::When) return operands[0];
    if (node.op == Op::Points && !frame.flaw) frame.flaw = flaw_of_points(node, operands);
    if (node.op == Op::Results && !frame.flaw) {
      frame.flaw = flaw_of(symbols_.referent(Space::Value, node, frame.scope), node, operands);
      if (frame.flaw) frame.flaw->at = &node;
    }
    detail::Fault ignored = detail::Fault::None;
    return constants_.combine(node, operands, frame.scope, ignored);
  }

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  const std::unordered_set<const Symbol*>& reported_;
  std::unordered_set<const Symbol*> tried_;  // each only once, or stages could take exponential time
  std::uint32_t depth_ = 0;
};

class SpaceLimits {
 public:
  SpaceLimits(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants, Reporter& reporter)
      : symbols_(symbols),
        dependencies_(dependencies),
        constants_(constants),
        reporter_(reporter),
        reaches_(symbols.all().size()) {}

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
    if (node.op == Op::Query) check_defaults();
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
      case Op::Apply: return follow(node);
      case Op::Results: follow(node); return check_call(node);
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
    if (const std::optional<PointsFlaw> flaw = flaw_of_points(source, operands)) report(*flaw, "");
  }

  void check_defaults() {
    if (const std::optional<PointsFlaw> flaw = trial().flaw_of(here_.symbol, {}, {}))
      report(*flaw, fmt::format("with the defaults of `{}`, ", here_.node->text));
  }

  void check_call(const Node& call) {
    if (!here_.file->is_source) return;
    std::vector<Constant> given;
    for (const Node& argument : call.children)
      given.push_back(constants_.of(argument.op == Op::Argument ? argument.children[0] : argument, here_.scope));
    if (std::ranges::none_of(given, &Constant::is_known)) return;
    if (const auto flaw = trial().flaw_of(symbols_.referent(Space::Value, call, here_.scope), call, given))
      report({&call, flaw->message}, fmt::format("with these arguments for `{}`, ", call.text));
  }

  QueryTrial trial() const { return {symbols_, dependencies_, constants_, reported_}; }

  void report(const PointsFlaw& flaw, std::string_view circumstance) {
    reported_.insert(here_.symbol);
    error(*flaw.at, "{}{}", circumstance, flaw.message);
  }

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  Reporter& reporter_;
  std::unordered_set<const Symbol*> reported_;  // what has such a flaw of its own, which its callers need not repeat
  Definition here_;
  Reach reach_;                 // of the definition in hand
  std::vector<Reach> reaches_;  // for each def and query
};

}  // namespace

void check_space_limits(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                        Reporter& reporter) {
  SpaceLimits checker(symbols, dependencies, constants, reporter);
  for (const Definition& definition : dependencies.definitions) checker.check(definition);
}

}  // namespace dandori::compiler
