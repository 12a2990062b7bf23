#include "analysis/lost_fractions.hpp"
#include "space_nodes.hpp"

#include <algorithm>
#include <cmath>

namespace dandori::compiler {
namespace {

using module::Node;

// What is known of an expression's value.
struct Facts {
  Constant constant;
  bool is_fraction = false;                // it, or a branch of it, is a constant that is not whole
  const syntax::Node* quotient = nullptr;  // of two ints, which the value stands for
  bool is_share = false;                   // that quotient is used as a number from 0 to 1, as in `1 - a / b`
};

bool is_from_0_to_1(const Facts& facts) {
  return facts.constant.is_number() && facts.constant.number() >= 0 && facts.constant.number() <= 1;
}

bool is_fraction(Constant value) { return value.is_number() && value.number() != std::floor(value.number()); }

bool takes_amount(const Node& form) {
  return form.op == Op::Minimize || form.op == Op::Maximize ||
         (form.op == Op::Before && takes_amount(form.children[1]));
}

// On one line, and without comments.
std::string text_of(const syntax::Node& written, const File& file) {
  std::string text;
  auto comment = std::ranges::lower_bound(file.tree.comments, written.range.begin, {}, &Range::begin);
  for (std::uint32_t at = written.range.begin; at < written.range.end; ++at) {
    char byte = file.source.text[at];
    if (comment != file.tree.comments.end() && at == comment->begin) {
      at = (comment++)->end - 1;
      byte = ' ';
    }
    if (byte != ' ' && byte != '\t' && byte != '\n' && byte != '\r') {
      text += byte;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return text;
}

class FractionChecker {
 public:
  FractionChecker(const Symbols& symbols, const Constants& constants, Reporter& reporter)
      : symbols_(symbols), constants_(constants), reporter_(reporter), named_(symbols.all().size()) {}

  // A skill's parameter counts as a fraction if its default is one, or any argument for it.
  void note_arguments(const Definition& definition) {
    const Node& node = *definition.node;
    if (node.op != Op::Skill && node.op != Op::Use) return;
    const Symbol* skill =
        node.op == Op::Skill ? definition.symbol : symbols_.top().find(Space::Skill, node.children[0].text);
    if (skill == nullptr || skill->members == nullptr) return;
    for (const Node& part : node.children) {
      const Node* given = part.op == Op::Argument         ? &part
                          : part.op == Op::SkillParameter ? part.find(Op::Initial)
                                                          : nullptr;
      if (given == nullptr || !is_fraction(constants_.of(given->children[0], definition.scope))) continue;
      if (const Symbol* parameter = skill->members->find(Space::Value, part.text))
        named_[parameter->id].is_fraction = true;
    }
  }

  // A const or a def has to come before its uses.
  void check(const Definition& definition) {
    here_ = definition;
    const Node& node = *definition.node;
    if (node.op == Op::Const || node.op == Op::Def) {
      const Facts value = visit(node.children[1]);
      const bool is_float = definition.symbol->type == kFloat;
      if (node.op == Op::Def && is_float) refuse_quotient(value, "is the value of a `float` def");
      Facts& named = named_[definition.symbol->id];
      named = {value.constant, value.is_fraction};
      if (is_float) named.constant = widened(value.constant);
    } else if (definition.file->is_source && node.op != Op::Skill && node.op != Op::Agent) {
      visit(node);
    }
  }

  // The members are definitions of their own, and the `when` may use them.
  void check_skill_condition(const Definition& definition) {
    if (definition.node->op != Op::Skill || !definition.file->is_source) return;
    here_ = definition;
    here_.scope = definition.symbol->members.get();
    if (const Node* when = definition.node->find(Op::When)) visit(*when);
  }

  void check_formula(const Definition& formula, std::size_t parameter_count) {
    here_ = formula;
    severity_ = Severity::Warning;
    locals_.assign(parameter_count, Facts());
    visit(*formula.node);
  }

 private:
  Facts visit(const Node& node) {
    const std::size_t outer_locals = locals_.size();
    std::vector<Facts> operands;
    operands.reserve(node.children.size());
    for (const Node& child : node.children) operands.push_back(visit(child));
    locals_.resize(outer_locals);
    return inspect(node, operands);
  }

  [[gnu::noinline]] Facts inspect(const Node& node, std::span<const Facts> operands) {
    if (node.op == Op::Parameter || node.op == Op::OptionalParameter || node.op == Op::Pick || node.op == Op::Item ||
        node.op == Op::PickItem)
      locals_.emplace_back();
    if (node.op == Op::Trigger) locals_.resize(locals_.size() + node.children.size());
    if (node.op == Op::Let) locals_.push_back(operands[0]);
    // The parameters of a def or a preference stand after its body, but there no local is a let.
    if (node.op == Op::Local) return node.number < locals_.size() ? locals_[node.number] : Facts();
    if (node.op == Op::Option || node.op == Op::Weight || node.op == Op::Argument) return operands[0];
    if (node.op == Op::Read || node.op == Op::Apply) {
      const Symbol* symbol = symbols_.referent(Space::Value, node, here_.scope);
      if (symbol != nullptr && symbol->op() != Op::Object) return named_[symbol->id];
    }
    check_use(node, operands);
    check_use_in_space(node, operands);
    Facts facts = passed_on(node, operands);
    std::vector<Constant> values;
    for (const Facts& operand : operands) values.push_back(operand.constant);
    detail::Fault ignored = detail::Fault::None;
    facts.constant = constants_.combine(node, values, here_.scope, ignored);
    facts.is_fraction = facts.constant.is_known()
                            ? is_fraction(facts.constant)
                            : node.op == Op::If && (operands[1].is_fraction || operands[2].is_fraction);
    return facts;
  }

  // The quotient that a node's value stands for. Sums and products hide one, since `row / 2 * 1.5` and
  // `10 + level / 2` may well mean whole division, unless something shows that it is a share.
  Facts passed_on(const Node& node, std::span<const Facts> operands) const {
    if (node.op == Op::Divide) {
      if (const syntax::Node* written = lossy_quotient(node, operands)) return {.quotient = written};
    }
    const auto found = std::ranges::find_if(operands, [](const Facts& each) { return each.quotient != nullptr; });
    if (found == operands.end()) return {};
    const Facts share = {.quotient = found->quotient, .is_share = true};
    const bool others_are_from_0_to_1 =
        std::ranges::all_of(operands, [&](const Facts& each) { return &each == &*found || is_from_0_to_1(each); });
    switch (node.op) {
      case Op::If:
      case Op::ToFloat:
      case Op::Negate:
      case Op::Abs: return *found;
      case Op::Min:
      case Op::Max:
      case Op::Clamp:
      case Op::Ramp:
      case Op::Smoothstep: return found->is_share || others_are_from_0_to_1 ? *found : Facts();
      case Op::Subtract:
        if (found != operands.begin() && operands[0].constant.is_number() && operands[0].constant.number() == 1)
          return share;
        break;
      case Op::Multiply:
        if (others_are_from_0_to_1 && std::ranges::any_of(operands, &Facts::is_fraction) &&
            found->quotient->children[1].ungrouped().kind != syntax::Kind::Literal) {
          return share;
        }
        break;
      case Op::Add:
      case Op::Divide:
      case Op::Sqrt: break;
      default: return {};
    }
    return found->is_share ? share : Facts();
  }

  // Null unless this divides two ints and may leave a remainder. A division by zero has a warning of its own.
  const syntax::Node* lossy_quotient(const Node& node, std::span<const Facts> operands) const {
    const auto found = here_.file->int_quotients.find({node.line, node.column});
    if (found == here_.file->int_quotients.end()) return nullptr;
    const Constant dividend = operands[0].constant;
    const Constant divisor = operands[1].constant;
    const bool is_exact =
        divisor.is_number() && (std::abs(divisor.number()) <= 1 ||
                                (dividend.is_number() && std::fmod(dividend.number(), divisor.number()) == 0));
    return is_exact ? nullptr : found->second;
  }

  void check_use(const Node& node, std::span<const Facts> operands) {
    const bool compares =
        (node.op >= Op::Equal && node.op <= Op::GreaterEqual) || node.op == Op::Ramp || node.op == Op::Smoothstep;
    if (compares) {
      for (const Facts& operand : operands) {
        const auto is_other_fraction = [&](const Facts& other) { return &other != &operand && other.is_fraction; };
        if (std::ranges::any_of(operands, is_other_fraction)) refuse_quotient(operand, "is compared with a fraction");
      }
    } else if (node.op == Op::Score || node.op == Op::Utility) {
      for (const Facts& score : operands) refuse_quotient(score, "is a score");

    } else if (node.op == Op::LiveArgument) {
      const Symbol* skill = symbols_.top().find(Space::Skill, here_.node->children[0].text);
      if (skill->members->find(Space::Value, node.text)->type == kFloat)
        refuse_quotient(operands[0], "is the argument for a `float`");
    } else if (node.op == Op::Cost) {
      refuse_tiny(node, operands[0].constant, "cost");
    } else if (const Node* weight = node.op == Op::Prefer ? node.find(Op::Weight) : nullptr) {
      if (!takes_amount(node.children[0]))
        refuse_tiny(*weight, operands[weight - node.children.data()].constant, "weight");
    }
  }

  void check_use_in_space(const Node& node, std::span<const Facts> operands) {
    if (node.op == Op::Criterion) {
      refuse_quotient(operands[0], "is a score");
      refuse_quotient(operands.back(), "is a `weight`");
    } else if (node.op == Op::Setting && node.text != "take" && node.text != "capacity") {
      refuse_quotient(operands[0], fmt::format("is the value of `{}`", node.text));
    } else if (node.op == Op::Cone) {
      refuse_quotient(operands[0], "is a cone's angle");
      refuse_quotient(operands[1], "is the value of `range`");
      refuse_quotient(operands[2], "is the value of `rate`");
    } else if (node.op == Op::Tolerance) {
      refuse_quotient(operands[0], "is a tolerance");
    } else if (is_layer_write(node)) {
      refuse_quotient(operands[1], "is written to a layer");
    } else if (node.op == Op::Near || node.op == Op::Points) {
      for (const Facts& size : operands) refuse_quotient(size, "is a measure of a source");
    } else if (is_function(node, module::Function::LerpVectors, module::Function::Lerp) && operands.size() == 3) {
      refuse_quotient(operands[2], "is the share of the way in a `lerp`");
    } else if (node.op == Op::Send && !operands.empty() && node.children.back().op == Op::Argument) {
      refuse_quotient(operands.back(), "is the value of `within`");
    } else if (node.op == Op::OptionalParameter && node.children[0].op == Op::FloatType) {
      refuse_quotient(operands[1], "is the default of a `float`");
    } else if (node.op == Op::Results) {
      check_query_arguments(node, operands);
    }
  }

  void check_query_arguments(const Node& call, std::span<const Facts> operands) {
    const Symbol* query = symbols_.referent(Space::Value, call, here_.scope);
    for (std::size_t at = 0; query != nullptr && at < query->parameters.size(); ++at) {
      const Node* given = argument_for(call, at, query->parameters[at].name);
      if (given != nullptr && query->parameters[at].type == kFloat)
        refuse_quotient(operands[given - call.children.data()], "is the argument for a `float`");
    }
  }

  void refuse_quotient(const Facts& facts, std::string_view use) {
    if (facts.quotient == nullptr || reporter_.is_full() || !refused_.insert(facts.quotient).second) return;
    const File& file = *here_.file;
    const auto operands = facts.quotient->children;
    const std::string message = fmt::format(
        "dividing two ints drops the fraction, but this {0}; write `float({1}) / {3}`, or "
        "`floor({2} / {3})` if a whole number is meant",
        use, text_of(operands[0].ungrouped(), file), text_of(operands[0], file), text_of(operands[1], file));
    reporter_.report(severity_, file.source, facts.quotient->place, "{}", fmt::make_format_args(message));
  }

  void refuse_tiny(const Node& clause, Constant amount, std::string_view what) {
    if (!amount.is_number() || !detail::rounds_to_nothing(amount.number())) return;
    reporter_.error(here_.file->source, here_.file->place_of(clause.children[0]),
                    "a {} of {} rounds to 0; the least that counts is 0.001", what, detail::as_float(amount.word));
  }

  const Symbols& symbols_;
  const Constants& constants_;
  Reporter& reporter_;
  Severity severity_ = Severity::Error;
  Definition here_;
  std::vector<Facts> named_;  // for each symbol
  std::vector<Facts> locals_;
  std::unordered_set<const syntax::Node*> refused_;
};

}  // namespace

void check_lost_fractions(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                          Reporter& reporter) {
  FractionChecker checker(symbols, constants, reporter);
  for (const Definition& definition : dependencies.definitions) checker.note_arguments(definition);
  for (const Definition& definition : dependencies.definitions) checker.check(definition);
  for (const Definition& definition : dependencies.definitions) checker.check_skill_condition(definition);
}

void warn_of_lost_fractions(const Symbols& symbols, const Dependencies& dependencies, const Definition& formula,
                            std::size_t parameter_count, Reporter& reporter) {
  const Constants constants(symbols, dependencies);
  FractionChecker checker(symbols, constants, reporter);
  for (const Definition& definition : dependencies.definitions) checker.check(definition);
  checker.check_formula(formula, parameter_count);
}

}  // namespace dandori::compiler
