#include "hddl/scope.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"
#include "source_limits.hpp"

namespace dandori::compiler::hddl {
namespace {

template <class Map>
[[noreturn]] void fail_unknown(const Form& name, std::string_view kind, const Map& known) {
  constexpr std::size_t kMostCandidates = 5000;
  std::vector<std::string_view> candidates;
  if (known.size() <= kMostCandidates) {
    for (const auto& entry : known) candidates.push_back(entry.first);
  }
  std::ranges::sort(candidates);
  const auto nearest = nearest_name(name.key(), candidates);
  fail(name, "there is no {} '{}'{}", kind, name.text, nearest ? fmt::format("; did you mean '{}'?", *nearest) : "");
}

void check_part_count(const Form& form, std::size_t count, std::string_view shape) {
  if (form.rest().size() != count) fail(form, "expected ({} {})", form.head(), shape);
}

// These words are free to be predicates, so they are only looked at when there is none.
void refuse_keyword(const Form& form) {
  constexpr std::pair<std::string_view, std::string_view> kFeatures[] = {
      {"when", "conditional effects"},
      {"increase", "numeric fluents and action costs"},
      {"decrease", "numeric fluents"},
      {"assign", "numeric fluents"},
      {"scale-up", "numeric fluents"},
      {"scale-down", "numeric fluents"},
      {"<", "numeric fluents"},
      {"<=", "numeric fluents"},
      {">", "numeric fluents"},
      {">=", "numeric fluents"},
      {"preference", "preferences"},
      {"oneof", "nondeterministic effects"},
      {"probabilistic", "probabilistic effects"},
      {"before", "state constraints"},
      {"after", "state constraints"},
      {"between", "state constraints"},
      {"hold-before", "state constraints"},
      {"hold-after", "state constraints"},
      {"hold-between", "state constraints"},
      {"hold-during", "state constraints"},
      {"always", "trajectory constraints"},
      {"sometime", "trajectory constraints"},
      {"at-most-once", "trajectory constraints"},
      {"sometime-before", "trajectory constraints"},
      {"sometime-after", "trajectory constraints"}};
  for (const auto& [word, feature] : kFeatures) {
    if (form.head() == word) refuse(form.items[0], feature);
  }
  for (const std::string_view word : {"and", "or", "not", "imply", "forall", "exists"}) {
    if (form.head() == word) fail(form.items[0], "'{}' cannot stand here: expected a predicate", form.items[0].text);
  }
}

}  // namespace

void Names::add_new(const Form& name, std::size_t id) {
  if (add(expect_name(name, "a name").key(), id) != id) fail(name, "the {} '{}' is declared twice", kind_, name.text);
}

Id Names::find(const Form& name) const {
  if (name.is_list()) fail(name, "expected the name of {} {}", kind_ == "object" ? "an" : "a", kind_);
  const auto found = ids_.find(name.key());
  if (found == ids_.end()) fail_unknown(name, kind_, ids_);
  return found->second;
}

std::vector<TypedName> typed_names(std::span<const Form> forms) {
  std::vector<TypedName> names;
  std::size_t typed = 0;
  for (std::size_t at = 0; at < forms.size(); ++at) {
    Form type = forms[at];
    if (type.is_list()) fail(type, "expected a name");
    if (!type.text.starts_with('-')) {
      names.push_back({&forms[at]});
      continue;
    }
    if (type.text.size() > 1) {
      type = {type.text.substr(1), type.folded + 1, {}, type.line, type.column + 1};
    } else if (++at < forms.size()) {
      type = forms[at];
    } else {
      fail(type, "expected a type after '-'");
    }
    if (type.head() == "either") refuse(type.items[0], "'either' types");
    for (expect_name(type, "the name of a type"); typed < names.size(); ++typed) names[typed].type = type;
  }
  return names;
}

const Form& expect_name(const Form& form, std::string_view what) {
  if (form.is_list() || form.text[0] == '?' || form.text[0] == ':') fail(form, "expected {}", what);
  return form;
}

std::span<const Form> expect_list(const Form& form, std::string_view what) {
  if (!form.is_list()) fail(form, "expected {} in parentheses, but found '{}'", what, form.text);
  return form.items;
}

std::vector<const Form*> conjuncts(const Form& form) {
  if (expect_list(form, "a list").empty()) return {};
  if (form.head() != "and") return {&form};
  std::vector<const Form*> all;
  for (const Form& part : form.rest()) std::ranges::copy(conjuncts(part), std::back_inserter(all));
  return all;
}

void refuse(const Form& form, std::string_view feature) { fail(form, "{} are not supported", feature); }

void check_argument_count(const Form& call, std::size_t wanted) {
  if (call.rest().size() == wanted) return;
  fail(call.items[0], "'{}' takes {}, but is given {}", call.items[0].text, counted(wanted, "argument"),
       call.rest().size());
}

std::vector<Id> Scope::declare(std::span<const Form> list) {
  std::vector<Id> declared;
  for (const auto& [name, type] : typed_names(list)) {
    if (!name->text.starts_with('?')) fail(*name, "expected a variable, which begins with '?'");
    std::vector<Id>& meanings = visible_[name->key()];
    if (!meanings.empty() && !declared.empty() && meanings.back() >= declared.front()) {
      fail(*name, "the variable '{}' is declared twice", name->text);
    }
    if (declared.size() == limits::kHddlVariables)
      fail(*name, "more variables than the limit of {}", limits::kHddlVariables);
    declared.push_back(static_cast<Id>(variables_.size()));
    variables_.push_back({name->text.substr(1), type ? vocabulary_.types.find(*type) : kObjectType});
    meanings.push_back(declared.back());
  }
  return declared;
}

Term Scope::term(const Form& form) const {
  if (form.is_list()) refuse(form, "functions and numeric fluents");
  if (!form.text.starts_with('?')) return {Term::Is::Object, vocabulary_.objects.find(form)};
  const auto found = visible_.find(form.key());
  if (found == visible_.end()) fail_unknown(form, "variable", visible_);
  return Term::variable(found->second.back());
}

std::vector<Term> Scope::arguments(const Form& call, std::size_t count) const {
  check_argument_count(call, count);
  std::vector<Term> terms;
  terms.reserve(count);
  for (const Form& argument : call.rest()) terms.push_back(term(argument));
  return terms;
}

Literal Scope::atom(const Form& form) const {
  if (expect_list(form, "a predicate with its arguments").empty()) fail(form, "expected a predicate");
  if (!vocabulary_.predicates.has(form.head())) refuse_keyword(form);
  const Id predicate = vocabulary_.predicates.find(form.items[0]);
  return {predicate, true, arguments(form, vocabulary_.model.predicates[predicate].types.size())};
}

Formula Scope::condition(const Form& form, bool positive) {
  using Is = Formula::Is;
  const std::string_view head = expect_list(form, "a condition").empty() ? "and" : form.head();
  if (head == "not") {
    check_part_count(form, 1, "CONDITION");
    return condition(form.items[1], !positive);
  }
  if (head == "forall" || head == "exists") return quantified(form, head == "forall", positive);
  if (head == "and" || head == "or" || head == "imply") {
    if (head == "imply") check_part_count(form, 2, "CONDITION CONDITION");
    Formula joined{(head == "and") == positive ? Is::And : Is::Or};
    for (const Form& part : form.rest()) {
      joined.parts.push_back(condition(part, positive != (head == "imply" && joined.parts.empty())));
    }
    return joined;
  }
  Formula single{Is::Literal, head == "sortof" && !vocabulary_.predicates.has(head) ? sort_test(form) : atom(form)};
  single.literal.positive = positive;
  return single;
}

Literal Scope::sort_test(const Form& form) {
  const std::vector<TypedName> typed = typed_names(form.rest());
  const bool has_dash = typed.size() == 1 && typed[0].type;
  if (!has_dash) check_part_count(form, 2, "?VARIABLE - TYPE");
  const Id type = vocabulary_.types.find(has_dash ? typed[0].type.value_or(Form()) : form.items[2]);
  return vocabulary_.model.membership(term(form.items[1]), type);
}

std::vector<Id> Scope::enter_quantifier(const Form& form) {
  check_part_count(form, 2, "(?VARIABLE - TYPE ...) BODY");
  std::vector<Id> bound = declare(expect_list(form.items[1], "variables"));
  quantified_ += bound.size();
  if (quantified_ > limits::kParameters) {
    fail(form, "more quantified variables at once than the limit of {}", limits::kParameters);
  }
  return bound;
}

void Scope::leave_quantifier(const Form& form, std::size_t count) {
  quantified_ -= count;
  for (const TypedName& bound : typed_names(form.items[1].items)) {
    const auto meanings = visible_.find(bound.name->key());
    meanings->second.pop_back();
    if (meanings->second.empty()) visible_.erase(meanings);
  }
}

Formula Scope::quantified(const Form& form, bool universal, bool positive) {
  const std::vector<Id> bound = enter_quantifier(form);
  Formula body = condition(form.items[2], positive);
  leave_quantifier(form, bound.size());
  for (auto variable = bound.rbegin(); variable != bound.rend(); ++variable) {
    Formula outer{universal == positive ? Formula::Is::Forall : Formula::Is::Exists, {}, *variable};
    outer.parts.push_back(std::move(body));
    body = std::move(outer);
  }
  return body;
}

void Scope::add_effects(const Form& form, std::vector<Effect>& effects, const std::vector<Id>& for_all) {
  for (const Form* part : conjuncts(form)) {
    if (part->head() == "forall") {
      std::vector<Id> bound = enter_quantifier(*part);
      const std::size_t own = bound.size();
      bound.insert(bound.begin(), for_all.begin(), for_all.end());
      add_effects(part->items[2], effects, bound);
      leave_quantifier(*part, own);
      continue;
    }
    const bool positive = part->head() != "not";
    if (!positive) check_part_count(*part, 1, "(PREDICATE ...)");
    Literal literal = atom(positive ? *part : part->items[1]);
    if (literal.predicate == kEquality) fail(*part, "an effect cannot change '='");
    literal.positive = positive;
    vocabulary_.model.predicates[literal.predicate].changes = true;
    effects.push_back({std::move(literal), for_all});
  }
}

}  // namespace dandori::compiler::hddl
