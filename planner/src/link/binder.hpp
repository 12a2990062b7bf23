// Turning a module's expressions and statements into Terms. A module is not trusted, so this checks every type.
//
// It also takes vectors apart, so that all that comes after it knows only single words. While an expression is being
// bound, a vector is a Form::Vector of three terms. What several of them need is worked out once, in a local, and that
// binding waits in the prelude. It is closed over at the next term that is one word:
//
//   normalize(a - b).x    is    let d = a.x - b.x, ..., n = length(d, ...) in if n == 0 then 0 else d / n
#pragma once

#include "link/environment.hpp"
#include "module/functions.hpp"

namespace dandori::detail {

// In words, among some clauses. The slots of those for holds come after the others.
struct LetCount {
  std::uint32_t written = 0;
  std::uint32_t for_holds = 0;
};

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
  // One of kVectorType stands for three slots.
  Term new_local(TypeId type) {
    return make(Form::Local, type, {}, std::exchange(slot_count_, slot_count_ + width_of(type)));
  }
  // The value of such a local.
  Term value_of(const Term& local) const;
  // Brings the variable of a loop into scope, from a Parameter or an Item. For an Item, it also gives the Source.
  Term enter_loop_variable(const module::Node& parameter, Term& source, bool is_in_expression = false);
  std::uint32_t locals_in_scope() const { return locals_.size(); }
  void keep_locals(std::uint32_t count) { locals_.truncate(count); }
  // Those in scope that these nodes read, in order, as a row of words.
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

  // A vector comes as a Form::Vector. Each of its parts stands by itself, unless this Binder is live: then they have to
  // be worked out in order, so that a `random` is drawn once.
  Term any(const module::Node& node) { return checked(bind_closed(node)); }
  Term typed(const module::Node& node, TypeId type) { return checked(convert(bind_closed(node), type)); }
  Term number(const module::Node& node) { return checked(numeric(bind(node))); }
  Words constants(const module::Node& node, TypeId type);
  Word constant(const module::Node& node, TypeId type) { return constants(node, type)[0]; }
  // One for each word of that row of types, with the same rule for vectors.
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
  Term if_else(const Term& condition, const Term& then, const Term& otherwise) const;
  // `body`, with that value in that slot.
  Term with_local(Word slot, const Term& value, const Term& body) const;
  Term source_over(const Term& counter, const Term& first, const Term& last, const Term& item,
                   std::uint32_t most) const;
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
  Term vector_of(const Term& x, const Term& y, const Term& z) const;
  // Its words are fixed.
  Term constant_of(TypeId type, const Words& words) const;
  Extent extent_of(const Term& term) const;
  // Checks the limits, makes room for the defs that it calls, and has its work counted if it is large.
  Term checked(const Term& term) const;

  std::uint32_t task_named(const module::Node& reference);
  // The declared value that a node's text names, bound.
  ValueName& value_named(const module::Node& reference, std::string_view what);
  // How many words the lets among some clauses take, where these locals are in scope before them.
  static LetCount count_lets(Environment& environment, const Placed& declaration, std::span<const TypeId> parameters);
  // The value of a const, or the body of a def.
  static void complete(Environment& environment, ValueName& name);

 private:
  struct Local {
    TypeId type;
    std::uint32_t slot;
  };

  struct Binding {
    Word slot;
    Term value;
  };

  // A vector may leave bindings in the prelude.
  Term bind(const module::Node& node);
  Term bind_closed(const module::Node& node);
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
  Term assignable(const module::Node& target);
  Statement assign(module::Op op, const Term& target, const Term& value) const;
  // Those that put a value in a new local, which it gives.
  Term add_lets(const Term& value, List<Statement>& lets);
  Statement all_in_turn(Statements statements) const;
  Statement let(const Term& local, const Term& value) const {
    return {module::Op::Let, local, value, {}, {}, here_.origin()};
  }
  Statement for_loop(const module::Node& node);
  Term list_function(const module::Node& node);
  Term list_source(const BoundList& list);
  BoundList part_of(const BoundList& list, std::uint32_t part) const;
  Term checked_item_at(const BoundList& list, const Term& index);
  Term item_among(std::span<const Term> items, Word first, TypeId type, const Term& index) const;
  Statement list_edit(const module::Node& node);
  Statements edit_by_cells(const BoundList& list, const Statement::ListEdit& edit);
  Statement branch(const Term& condition, Statements body, Statements otherwise = {}) const;
  Statements block_of(std::initializer_list<Statement> statements) const;
  Term resource_function(const module::Node& node);
  Term draw(const module::Node& node);
  Statement send(const module::Node& node);
  // One for each word of the body, of which it gives the first.
  std::uint32_t add_def(std::span<const TypeId> parameters, const Term& body, std::uint32_t local_count);
  void complete_const(ValueName& name);

  // In binder_vectors.cpp.
  Term function(const module::Node& node);
  Term apply_function(module::Function function, std::span<const Term> arguments);
  Term vector_arithmetic(module::Op op, std::span<Term> operands);
  Term vector_choice(const Term& condition, std::span<const Term> branches, std::uint32_t first_binding,
                     std::uint32_t first_of_else);
  Term vector_sum(const Term& loop, std::uint32_t first_binding);
  Term equality(const Term& left, const Term& right) const;
  Term dot(const Term& u, const Term& v) const;
  Term cross(const Term& u, const Term& v);
  Term rotated(const Term& v, const Term& degrees);
  Term call(Form form, TypeId type, std::span<Term> arguments, std::uint32_t first);
  template <class Part>
  Term by_parts(Part&& part) const {
    const Term x = part(0);
    const Term y = part(1);
    return vector_of(x, y, part(2));
  }

  // In binder_prelude.cpp.
  // The same value, in a form that may stand in several places.
  Term shared(const Term& term);
  // These take the bindings from `first` on out of the prelude, and put them into the terms that need them.
  Term closed(const Term& term, std::uint32_t first);
  void close_all(std::span<Term> row, std::uint32_t first);
  Term with_bindings(const Term& term, std::span<const Term> readers, std::uint32_t first) const;
  bool gives_vector(const module::Node& node);

  // In binder_questions.cpp.
  Term ask_ground(module::Function function, std::span<Term> arguments);
  Term is_z_up();
  Term listed_source(const module::Node& written, bool is_in_expression);
  std::span<Term> query_arguments(const module::Node& call, const ValueName& query);
  // In binder_senses.cpp.
  Term sensed(const module::Node& node);
  BoundList remembered(const module::Node& node);
  // In binder_layers.cpp.
  Term layer_at(const module::Node& node);
  Statement layer_write(const module::Node& node);

  Term bind_source(const module::Node& item, bool is_in_expression);
  std::span<Term> row_of(std::span<const Term> values) const;
  std::span<Term> closed_arguments(const module::Node& call, std::span<const TypeId> types);
  std::span<Term> bind_all(std::span<const module::Node> nodes);
  std::span<Term> bind_arguments(const module::Node& call, std::span<const TypeId> types);
  std::string_view name_of(const module::Node& reference) const;

  Term computed(Arith arith, TypeId type, std::span<const Term> operands) const;
  Term apply_number_operator(module::Op op, std::span<Term> operands) const;
  Term joined(Form form, std::span<Term> operands) const;
  Term numeric(const Term& term) const;
  TypeId unify(std::span<Term> terms) const;
  std::uint64_t steps_of(Statements body) const;
  [[noreturn]] void fail(Pieces message, Code code = Code::Link) const { environment_.fail(here_, message, code); }
  [[noreturn]] void fail_type(std::string_view wanted, TypeId found) const;

  Environment& environment_;
  Placed here_;  // the nearest node that has a position
  List<Local> locals_;
  List<Binding> prelude_;
  std::uint32_t slot_count_ = 0;
  std::uint32_t draws_ = 0;
  bool events_allowed_ = false;
  bool is_live_ = false;
};

constexpr Term constant_term(TypeId type, Word value) { return {.type = type, .value = value}; }
constexpr Term int_term(std::int64_t value) { return constant_term(kIntType, static_cast<Word>(value)); }

}  // namespace dandori::detail
