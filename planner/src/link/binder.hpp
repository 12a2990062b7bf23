// Turning a module's expressions and statements into Terms. A module is not trusted, so this checks every type.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Binds the expressions of one declaration, and keeps track of its locals.
class Binder {
 public:
  Binder(Environment& environment, const Placed& declaration);

  // Keeps the first slots for locals that are brought into scope by number.
  void reserve_slots(std::uint32_t count) { slot_count_ = count; }
  void enter_local(TypeId type, std::uint32_t slot) { locals_.push({type, slot}); }
  void enter_parameters(std::span<const TypeId> types);
  std::uint32_t slot_count() const { return slot_count_; }
  // `starts` and `did` may stand in what is bound from now on.
  void allow_events() { events_allowed_ = true; }

  Term any(const module::Node& node) { return checked(bind(node)); }
  Term typed(const module::Node& node, TypeId type) { return checked(convert(bind(node), type)); }
  Term number(const module::Node& node) { return checked(numeric(bind(node))); }
  Word constant(const module::Node& node, TypeId type);
  std::span<const Term> arguments(const module::Node& call, std::span<const TypeId> types);
  Statements statements(std::span<const module::Node> nodes);
  // True where the pattern starts.
  Term starts(const module::Node& pattern) { return checked(event(Form::Starts, pattern)); }
  // The `when` of a skill and of the skills that use it.
  void add_skill_conditions(List<Term>& conditions);
  Term all_of(std::span<const Term> conditions);

  std::uint32_t task_named(const module::Node& reference);
  // The value of a const, or the body of a def.
  static void complete(Environment& environment, ValueName& name);

 private:
  struct Local {
    TypeId type;
    std::uint32_t slot;
  };

  Term bind(const module::Node& node);
  Term bind_form(const module::Node& node);
  Term literal(const module::Node& node);
  Term reference(const module::Node& node);
  Term logic(const module::Node& node);
  Term comparison(const module::Node& node);
  Term arithmetic(const module::Node& node);
  Term choice(const module::Node& node);
  Term retyped(const module::Node& node);
  Term loop(const module::Node& node);
  Term event(Form form, const module::Node& pattern);
  Statement statement(const module::Node& node);
  Statement assignment(const module::Node& node);

  std::span<Term> bind_all(std::span<const module::Node> nodes);
  std::span<Term> bind_arguments(const module::Node& call, std::span<const TypeId> types);
  Term enter_loop_variable(const module::Node& parameter);
  std::string_view name_of(const module::Node& reference) const;

  Term make(Form form, TypeId type, std::span<const Term> operands = {}, Word value = 0) const;
  Term computed(Arith arith, TypeId type, std::span<const Term> operands) const;
  Term apply_number_operator(module::Op op, std::span<Term> operands) const;
  std::span<const Term> pair(const Term& left, const Term& right) const;
  Term negated(const Term& term) const;
  Term joined(Form form, std::span<Term> operands) const;
  Term convert(const Term& term, TypeId type) const;
  Term numeric(const Term& term) const;
  TypeId unify(std::span<Term> terms) const;
  Term checked(const Term& term) const;
  Extent extent_of(const Term& term) const;
  std::uint64_t steps_of(Statements body) const;
  [[noreturn]] void fail(Pieces message, Code code = Code::Link) const { environment_.fail(here_, message, code); }
  [[noreturn]] void fail_type(std::string_view wanted, TypeId found) const;

  Environment& environment_;
  Placed here_;  // the nearest node that has a position
  List<Local> locals_;
  std::uint32_t slot_count_ = 0;
  bool events_allowed_ = false;
};

constexpr Term constant_term(TypeId type, Word value) { return {.type = type, .value = value}; }

Word bind_initial(Environment& environment, const Placed& declaration, const module::Node& value, TypeId type);
// A var's type, indices and value. It has no place yet.
Variable bind_variable(Environment& environment, const Placed& declaration, std::string_view name);

}  // namespace dandori::detail
