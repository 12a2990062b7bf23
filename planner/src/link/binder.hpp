// Turning a module's expressions and statements into Terms. A module is not trusted, so this checks every type.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Binds the expressions of one declaration, and keeps track of its locals.
class Binder {
 public:
  Binder(Environment& environment, const Placed& declaration);

  // Keeps the first slots for locals that are brought into scope by number.
  void reserve_slots(std::uint32_t count) { slot_count_ = std::max(slot_count_, count); }
  void enter_local(TypeId type, std::uint32_t slot) { locals_.push({type, slot}); }
  void enter_parameters(std::span<const TypeId> types);
  std::uint32_t slot_count() const { return slot_count_; }
  // A local in a slot of its own, which is not in scope.
  Term new_local(TypeId type) { return make(Form::Local, type, {}, slot_count_++); }
  // Brings the variable of a loop into scope, from a Parameter or an Item. For an Item, it also gives the Source.
  Term enter_loop_variable(const module::Node& parameter, Term& source);
  std::uint32_t locals_in_scope() const { return locals_.size(); }
  void keep_locals(std::uint32_t count) { locals_.truncate(count); }
  // Those in scope that these nodes read, in order.
  std::span<const Term> locals_read_by(std::span<const module::Node> nodes) const;
  // One for a task whose first parameters are those locals. It numbers the locals in scope as this one does.
  Binder passing_on(std::span<const Term> locals) const;
  // `starts` and `did` may stand in what is bound from now on.
  void allow_events() { events_allowed_ = true; }
  // Says whether what is bound from now on runs just once, in an agent, and so may draw and send. Gives what held
  // before.
  bool set_live(bool is_live) { return std::exchange(is_live_, is_live); }
  // How many `random`s it has bound.
  std::uint32_t draws() const { return draws_; }

  Term any(const module::Node& node) { return checked(bind(node)); }
  Term typed(const module::Node& node, TypeId type) { return checked(convert(bind(node), type)); }
  Term number(const module::Node& node) { return checked(numeric(bind(node))); }
  Word constant(const module::Node& node, TypeId type);
  std::span<const Term> arguments(const module::Node& call, std::span<const TypeId> types);
  Statements statements(std::span<const module::Node> nodes);
  // Those that an agent runs just once.
  Statements live_statements(std::span<const module::Node> nodes) {
    const bool was_live = set_live(true);
    const Statements bound = statements(nodes);
    set_live(was_live);
    return bound;
  }
  // True where the pattern starts.
  Term starts(const module::Node& pattern) { return checked(event(Form::Starts, pattern)); }
  // The `when` of a skill and of the skills that use it.
  void add_skill_conditions(List<Term>& conditions);
  Term all_of(std::span<const Term> conditions);

  // In binder_lists.cpp.
  BoundList list(const module::Node& node);
  // With its items converted to that type.
  BoundList list(const module::Node& node, TypeId type);
  // Of an Item or a PickItem.
  Term source(const module::Node& item);
  Term is_among(const Term& source, const Term& value);
  Term size_of(const BoundList& list) const;
  // For an index that is known to be within the capacity.
  Term item_at(const BoundList& list, const Term& index);

  // An argument that is no local gets a let, whose slot `add_let(argument)` gives.
  template <class AddLet>
  Hold hold(const module::Node& clause, AddLet&& add_let) {
    const std::uint32_t resource = environment_.resource_named({&clause, here_.scope});
    const auto given = environment_.arena.copy(arguments(clause, environment_.schema.resources[resource].parameters));
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (clause.children[i].op != module::Op::Local)
        given[i] = make(Form::Local, given[i].type, {}, add_let(given[i]));
    }
    return {resource, given};
  }
  // In binder_sharing.cpp. For a Hold or an Available, whose arguments are locals or constants.
  Term available(const module::Node& use, std::span<const Term> arguments);

  // In binder_operators.cpp. They fold constants.
  Term make(Form form, TypeId type, std::span<const Term> operands = {}, Word value = 0) const;
  Term computed(Arith arith, TypeId type, const Term& left, const Term& right) const {
    return computed(arith, type, pair(left, right));
  }
  Term negated(const Term& term) const;
  Term convert(const Term& term, TypeId type) const;
  std::span<const Term> pair(const Term& left, const Term& right) const;
  std::span<const Term> single(const Term& term) const { return {environment_.arena.make(term), 1}; }
  // Checks the limits, and makes room for the defs that it calls.
  Term checked(const Term& term) const;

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
  Statement let(const Term& local, const Term& value) const {
    return {module::Op::Let, local, value, {}, {}, here_.origin()};
  }
  Statement for_loop(const module::Node& node);
  Term list_function(const module::Node& node);
  Term list_source(const BoundList& list);
  Term source_over(const Term& counter, const Term& first, const Term& last, const Term& item,
                   std::uint32_t most) const;
  Term checked_item_at(const BoundList& list, const Term& index);
  Term item_among(std::span<const Term> items, Word first, TypeId type, const Term& index) const;
  Term if_else(const Term& condition, const Term& then, const Term& otherwise) const;
  Statement list_edit(const module::Node& node);
  Statements edit_by_cells(const BoundList& list, const Statement::ListEdit& edit);
  Statement branch(const Term& condition, Statements body, Statements otherwise = {}) const;
  Statements block_of(std::initializer_list<Statement> statements) const;
  Term resource_function(const module::Node& node);
  Term draw(const module::Node& node);
  Statement send(const module::Node& node);
  std::uint32_t add_def(std::span<const TypeId> parameters, const Term& body, std::uint32_t local_count);
  void complete_const(ValueName& name);

  std::span<Term> bind_all(std::span<const module::Node> nodes);
  std::span<Term> bind_arguments(const module::Node& call, std::span<const TypeId> types);
  std::string_view name_of(const module::Node& reference) const;

  Term computed(Arith arith, TypeId type, std::span<const Term> operands) const;
  Term apply_number_operator(module::Op op, std::span<Term> operands) const;
  Term joined(Form form, std::span<Term> operands) const;
  Term numeric(const Term& term) const;
  TypeId unify(std::span<Term> terms) const;
  Extent extent_of(const Term& term) const;
  std::uint64_t steps_of(Statements body) const;
  [[noreturn]] void fail(Pieces message, Code code = Code::Link) const { environment_.fail(here_, message, code); }
  [[noreturn]] void fail_type(std::string_view wanted, TypeId found) const;

  Environment& environment_;
  Placed here_;  // the nearest node that has a position
  List<Local> locals_;
  std::uint32_t slot_count_ = 0;
  std::uint32_t draws_ = 0;
  bool events_allowed_ = false;
  bool is_live_ = false;
};

// Among some clauses. The slots of those for holds come after the others.
struct LetCount {
  std::uint32_t written = 0;
  std::uint32_t for_holds = 0;
};
LetCount count_lets(std::span<const module::Node> clauses);

constexpr Term constant_term(TypeId type, Word value) { return {.type = type, .value = value}; }
constexpr Term int_term(std::int64_t value) { return constant_term(kIntType, static_cast<Word>(value)); }

}  // namespace dandori::detail
