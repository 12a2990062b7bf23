#include "link/bind_preferences.hpp"

#include "link/binder.hpp"
#include "link/check_amounts.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

void bind_amount(Binder& binder, const Node& amount, Preference& preference) {
  preference.has_amount = true;
  preference.plus = binder.number(amount.children.back());
  preference.minus = amount.op == Op::Maximize ? binder.number(amount.children[0]) : constant_term(kIntType, 0);
}

void bind_outcome(Binder& binder, const Node& node, Preference& preference) {
  if (node.op == Op::Minimize || node.op == Op::Maximize) {
    bind_amount(binder, node, preference);
  } else {
    preference.second = binder.typed(node, kBoolType);
  }
}

void bind_trajectory(Binder& binder, const Node& form, Preference& preference) {
  auto conditions = form.children;
  if (form.op == Op::WithinSteps || form.op == Op::AlwaysWithinSteps) {
    preference.steps = std::min(as_int(binder.constant(conditions[0], kIntType)), kMostCountedSteps);
    conditions = conditions.subspan(1);
  }
  binder.allow_events();
  preference.first = binder.typed(conditions[0], kBoolType);
  if (conditions.size() > 1) preference.second = binder.typed(conditions[1], kBoolType);
  // No point is a negative number of steps on.
  if (preference.steps < 0) {
    if (form.op == Op::WithinSteps) preference.first = constant_term(kBoolType, 1);
    preference.form = Op::Never;
  }
}

void reserve_history(Environment& environment, const Placed& placed, Preference& preference) {
  std::uint32_t words = 1;
  for (const TypeId type : preference.parameters) words *= environment.schema.types[type].count;
  preference.first_word = std::exchange(environment.program.history_words, environment.program.history_words + words);
  if (environment.program.history_words > limits::kHistoryWords) {
    environment.fail(placed,
                     {"all preferences together have more combinations than the limit of {}", limits::kHistoryWords},
                     Code::TooLarge);
  }
}

Preference bind_preference(Environment& environment, const Placed& placed, std::span<const TypeId> parameters) {
  const Node& node = *placed.node;
  const Node& form = node.children[0];
  Preference preference{.form = form.op, .hard = node.op == Op::Require, .parameters = parameters};
  Binder binder(environment, placed);
  binder.enter_parameters(parameters);

  List<Term> conditions(environment.scratch);
  binder.add_skill_conditions(conditions);
  if (const Node* when = node.find(Op::When)) conditions.push(binder.typed(when->children[0], kBoolType));
  preference.when = binder.all_of(conditions.span());
  const Node* weight = node.find(Op::Weight);
  preference.weight = weight != nullptr ? binder.number(weight->children[0]) : constant_term(kIntType, 1);
  preference.weight_origin = {weight != nullptr ? weight : &node, placed.scope->source->unit};

  if (form.op == Op::Before) {
    preference.first = binder.starts(form.children[0]);
    bind_outcome(binder, form.children[1], preference);
  } else if (form.op == Op::AtEnd || form.op == Op::Minimize || form.op == Op::Maximize) {
    preference.form = Op::AtEnd;
    bind_outcome(binder, form.op == Op::AtEnd ? form.children[0] : form, preference);
  } else {
    bind_trajectory(binder, form, preference);
  }
  if (preference.hard && preference.has_amount) environment.fail(placed, {"a require cannot take an amount"});
  preference.local_count = binder.slot_count();
  preference.origin = placed.origin();
  preference.automaton = automaton_for(preference.form);
  if (preference.is_trajectory()) reserve_history(environment, placed, preference);
  return preference;
}

class WeightOverrider {
 public:
  WeightOverrider(Environment& environment, const NameMap<std::uint32_t>& by_name)
      : environment_(environment), by_name_(by_name) {}

  // An instance's own entry wins over its skill's, wherever the two stand.
  void apply(std::span<const WeightOverride> weights) {
    for (const bool skill_wide : {true, false}) {
      for (const WeightOverride& entry : weights) {
        const std::size_t dot = entry.preference.find('.');
        const auto* prefixes =
            dot == std::string_view::npos ? nullptr : environment_.instances_of.find({entry.preference.data(), dot});
        if ((prefixes != nullptr) != skill_wide) continue;
        if (!skill_wide) {
          set(entry.preference, entry);
          continue;
        }
        for (const std::string_view prefix : *prefixes) {
          set(environment_.scratch.join({prefix, {entry.preference.begin() + dot + 1, entry.preference.end()}}), entry);
        }
      }
    }
  }

 private:
  void set(std::string_view name, const WeightOverride& entry) {
    Escape& escape = environment_.escape;
    const std::uint32_t* index = by_name_.find(name);
    if (index == nullptr)
      escape.fail(Code::NotFound, {"this character has no preference '{}'", entry.preference}, entry.origin);
    Preference& preference = environment_.program.preferences[*index];
    if (preference.hard)
      escape.fail(Code::Link, {"'{}' is a require, which has no weight", entry.preference}, entry.origin);
    if (!is_finite(entry.weight) || entry.weight < 0) {
      escape.fail(Code::WrongType, {"the weight of '{}' must be 0 or more", entry.preference}, entry.origin);
    }
    if (environment_.refuses_lost_amounts && !preference.has_amount && rounds_to_nothing(entry.weight)) {
      escape.fail(Code::WrongType, {"the weight of '{}' rounds to 0; the least that counts is 0.001", entry.preference},
                  entry.origin);
    }
    preference.weight = constant_term(kFloatType, float_word(entry.weight));
  }

  Environment& environment_;
  const NameMap<std::uint32_t>& by_name_;
};

}  // namespace

std::span<const TypeId> listed_parameters(Environment& environment, const Placed& declaration,
                                          std::span<const ParameterInfo> parameters) {
  const auto types = environment.types_of(parameters);
  std::uint64_t combinations = 1;
  for (const TypeId type : types) {
    if (type < kFirstNamedType)
      environment.fail(declaration, {"a parameter here must be of an enum or an object type"});
    combinations *= std::max(environment.schema.types[type].count, 1U);
    if (combinations <= limits::kCombinations) continue;
    environment.fail(declaration,
                     {"the parameters of '{}' have more combinations than the limit of {}", declaration.node->text,
                      limits::kCombinations},
                     Code::TooLarge);
  }
  return types;
}

void bind_preferences(Environment& environment, std::span<const Placed> declarations,
                      std::span<const WeightOverride> weights) {
  Program& program = environment.program;
  NameMap<std::uint32_t> by_name(environment.scratch);
  List<Placed> written(environment.scratch);
  for (const Placed& placed : declarations) {
    if (placed.node->op != Op::Prefer && placed.node->op != Op::Require) continue;
    const std::string_view name = environment.full_name(placed);
    written.push(placed);
    if (const std::uint32_t* earlier = by_name.add(name, program.preferences.size())) {
      environment.fail_duplicate(placed, name, *written[*earlier].scope->source);
    }
    const auto parameters = environment.parameters_of(placed, Op::Parameter);
    const std::uint32_t first_pattern = program.patterns.size();
    program.preferences.push(bind_preference(environment, placed, listed_parameters(environment, placed, parameters)));
    for (Pattern& pattern : program.patterns.span().subspan(first_pattern))
      pattern.is_common_wish = placed.node->op == Op::Prefer && placed.scope->is_top_level;
    program.preference_infos.push({name, placed.node->op == Op::Require, parameters, placed.origin().position()});
  }
  WeightOverrider(environment, by_name).apply(weights);
  for (std::uint32_t index = 0; environment.refuses_lost_amounts && index < written.size(); ++index)
    check_weight(environment, index, written[index]);
}

}  // namespace dandori::detail
