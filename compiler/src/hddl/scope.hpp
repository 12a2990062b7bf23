// Resolving the names within one HDDL declaration: its variables, conditions and effects. Actions, methods and the
// problem's goal share this.
#pragma once

#include <unordered_map>

#include "hddl/forms.hpp"
#include "hddl/model.hpp"

namespace dandori::compiler::hddl {

// The declared things of one kind, by their names in lower case.
class Names {
 public:
  explicit Names(std::string_view kind) : kind_(kind) {}

  // The id that the name has from now on: an earlier one, or this.
  Id add(std::string_view key, std::size_t id) { return ids_.try_emplace(key, static_cast<Id>(id)).first->second; }
  void add_new(const Form& name, std::size_t id);
  bool has(std::string_view key) const { return ids_.contains(key); }
  Id find(const Form& name) const;

 private:
  std::string_view kind_;
  std::unordered_map<std::string_view, Id> ids_;
};

struct Vocabulary {
  Model& model;
  Names types{"type"};
  Names objects{"object"};
  Names predicates{"predicate"};
  Names tasks{"task"};
  Names methods{"method"};
};

struct TypedName {
  const Form* name = nullptr;
  std::optional<Form> type;
};

// "a b - t c"
std::vector<TypedName> typed_names(std::span<const Form> forms);
// These fail unless the form is such. `what` completes "expected ...".
const Form& expect_name(const Form& form, std::string_view what);
std::span<const Form> expect_list(const Form& form, std::string_view what);
// The parts of "(and ...)", nothing for "()", and otherwise the form itself.
std::vector<const Form*> conjuncts(const Form& form);
[[noreturn]] void refuse(const Form& form, std::string_view feature);
void check_argument_count(const Form& call, std::size_t wanted);

class Scope {
 public:
  Scope(Vocabulary& vocabulary, std::vector<Variable>& variables) : vocabulary_(vocabulary), variables_(variables) {}

  // Adds the variables of a typed list, and gives their numbers.
  std::vector<Id> declare(std::span<const Form> list);
  Term term(const Form& form) const;
  // "(name term ...)"
  std::vector<Term> arguments(const Form& call, std::size_t count) const;
  Literal atom(const Form& form) const;
  Formula condition(const Form& form, bool positive = true);
  void add_effects(const Form& form, std::vector<Effect>& effects, const std::vector<Id>& for_all = {});

 private:
  Formula quantified(const Form& form, bool universal, bool positive);
  Literal sort_test(const Form& form);
  std::vector<Id> enter_quantifier(const Form& form);
  void leave_quantifier(const Form& form, std::size_t count);

  Vocabulary& vocabulary_;
  std::vector<Variable>& variables_;
  std::unordered_map<std::string_view, std::vector<Id>> visible_;  // the innermost comes last
  std::size_t quantified_ = 0;
};

}  // namespace dandori::compiler::hddl
