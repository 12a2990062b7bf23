// The part of the type checker for expressions, patterns and statements. Checking and translating are one walk, since
// the node that an expression becomes depends on what its names mean.
#pragma once

#include "check/context.hpp"
#include "module/functions.hpp"

namespace dandori::compiler {

// What only a running agent can do, and so only some places allow.
struct Allowed {
  bool random = false;
  bool send = false;
};

constexpr Allowed kRandom = {.random = true};
constexpr Allowed kRandomAndSend = {.random = true, .send = true};

// After an error the result is a stand-in of unknown type. `role` names the place in a message: "`pre`".
class Expressions {
 public:
  explicit Expressions(Context& context, Allowed allowed = {}) : context_(context), allowed_(allowed) {}

  // A checker for a place within this one's: `allowing(kRandom).number(...)`.
  Expressions allowing(Allowed allowed) const { return Expressions(context_, allowed); }

  // A checker for a clause that stands beside the binding of this name, but is worked out once for all its values.
  Expressions without(const syntax::Node& binding, std::string_view clause) const;

  // `hint` only settles which enum a bare member belongs to.
  Typed any(const syntax::Node& written, Type hint = {});
  Node typed(const syntax::Node& written, Type wanted, std::string_view role);
  Typed number(const syntax::Node& written, std::string_view role);
  Node constant(const syntax::Node& written, Type wanted, std::string_view role);
  // A condition that may use `starts` and `did`.
  Node over_time(const syntax::Node& written, std::string_view role);
  Node pattern(const syntax::Node& written);
  // With a null callee, they are only checked by themselves.
  Nodes arguments(const syntax::Node& call, const Symbol* callee, bool is_pattern = false);
  // A task with its arguments, as in `do` and `plan`.
  Node task_call(const syntax::Node& reference, Op op);
  Nodes statements(const syntax::Node& block);
  // A step's `cooldown`, which may be one `random(a, b)` as a whole.
  Node step_cooldown(const syntax::Node& written);
  // The value of a const, a var or a default, or with `is_list` a list of such values.
  Node declared_value(const syntax::Node& written, Type wanted, bool is_list, std::string_view role);
  // An Argument, or a LiveArgument if it is no constant expression.
  Node skill_argument(const syntax::Node& written, const Parameter& parameter, std::string_view role);
  // The parameter that an argument of a `use` or a query is for. Null after an error.
  const Parameter* parameter_for(const syntax::Node& argument, const Symbol& callee, std::size_t position,
                                 bool has_named);
  // Checks a `name: Type` or a `name in SOURCE`, and brings the name into scope. `op` is Parameter or Pick.
  Typed bind(const syntax::Node& parameter, Op op, TypeUse use, std::string_view what);

  // A resource with its arguments, as in `hold`.
  Node resource(const syntax::Node& reference, Op op);
  // The `E(names)` after `on`. It brings the names into scope.
  Node trigger(const syntax::Node& reference);
  Node send(const syntax::Node& call);
  // The sense in `sight.now` or `sight.Noticed`, if what stands before the last dot is one.
  Found sense_before_dot(const syntax::Node& reference) const;

  // Whether this call means a function or a form of the language, and nothing that the domain declares.
  bool is_built_in(const syntax::Node& reference) const;
  // Reports a wrong number of arguments. `example` shows the right form.
  bool has_arguments(const syntax::Node& call, std::size_t count, std::string_view example);

  struct Function;
  static std::span<const Function> functions();

 private:
  Typed failed(const syntax::Node& at) const { return {context_.make(Op::None, at), Type()}; }
  Typed misplaced(const syntax::Node& written);
  void expect(const syntax::Node& written, Type found, Type wanted, std::string_view role);
  bool expect_number(const syntax::Node& written, Type found, std::string_view role);
  bool allows_changing_value(const syntax::Node& reference, std::string_view what);

  Typed literal(const syntax::Node& written, const syntax::Node* minus = nullptr);
  Typed logic(const syntax::Node& written);
  Typed comparison(const syntax::Node& written);
  Type compared(const syntax::Node& written, Type left, Type right);
  Typed arithmetic(const syntax::Node& written);
  Type calculated(const syntax::Node& written, Type left, Type right);
  Typed choice(const syntax::Node& written, Type hint);
  Type chosen(const syntax::Node& written, Type first, Type second);

  Typed reference(const syntax::Node& written, Type hint);
  bool refuses_unseen(const syntax::Node& written);
  std::optional<Typed> dotted(const syntax::Node& written);
  Typed value(const syntax::Node& written, Found found);
  Typed member(const syntax::Node& written, Type hint);
  bool is_shared_member(const syntax::Node& written) const;
  Typed call(const syntax::Node& written, const Function& function);
  Typed loop(const syntax::Node& written, const Function& function);
  Node nested(Op op, const syntax::Node& at, std::span<const Node> operands) const;
  Node skill_pattern(const syntax::Node& written, const Symbol& skill, const Symbol& named);

  bool means_later_built_in(const syntax::Node& call, const Function& function) const;
  Typed draw(const syntax::Node& written);
  void check_whole_draw(const syntax::Node& written, const Typed& other);

  // These are in vectors.cpp.
  Type calculated_with_vector(const syntax::Node& written, Type left, Type right);
  std::optional<syntax::Node> vector_before_dot(const syntax::Node& reference) const;
  Typed part(const syntax::Node& written, const Typed& whole);
  const module::Signature* space_function(const syntax::Node& call) const;
  Typed space_call(const syntax::Node& call, const module::Signature& signature);
  Typed apply(const syntax::Node& call, const module::Signature& signature, std::span<const Typed> operands);

  // These are in space_sources.cpp.
  std::optional<Typed> space_source(const syntax::Node& written);
  Typed neighbours(const syntax::Node& call);
  Typed points(const syntax::Node& call, const module::Signature& signature);
  Typed results(const syntax::Node& call, Found query);
  Typed space_value(const syntax::Node& written, Found found);
  Typed sensed(const syntax::Node& written, Found sense);
  bool refuses_source_as_value(const syntax::Node& written);
  bool refuses_source_as_list(const syntax::Node& written, const syntax::Node* sought);
  std::optional<std::string> advice_on_membership(const syntax::Node& source, const syntax::Node* sought) const;

  // A list's type is that of its items.
  const Symbol* named_list(const syntax::Node& written) const;
  Typed list(const syntax::Node& written, Type hint, std::string_view role);
  Node list_of(const syntax::Node& written, Type wanted, std::string_view role);
  Typed written_list(const syntax::Node& written, Type hint);
  Typed list_as_value(const syntax::Node& written, Type hint = {});
  Typed item(const syntax::Node& written, Type hint);
  Typed contains(const syntax::Node& written);
  Typed source(const syntax::Node& written);

  const Symbol* event_of(const syntax::Node& trigger, Symbol& of_sense);
  void add_audience(std::span<const syntax::Node> given, Nodes& out);

  Node statement(const syntax::Node& written);
  Node loop_statement(const syntax::Node& written);
  Node assignment(const syntax::Node& written);
  Typed target(const syntax::Node& written);
  Node call_statement(const syntax::Node& call);
  Typed list_variable(const syntax::Node& written, std::string_view role);

  Context& context_;
  Allowed allowed_;
  std::string_view constant_role_;  // not empty while only constants may be read
  std::string_view unseen_;         // the name that `without` has left out
  std::string_view unseen_from_;    // and its clause
  bool allows_events_ = false;
  bool has_read_changing_value_ = false;
  std::vector<std::string_view> looped_lists_;  // of the `for` statements around this place
};

// A reference's children, without the Block that a behaviour node may end with.
std::span<const syntax::Node> arguments_of(const syntax::Node& reference);

// A dotted name without its last piece and its arguments.
syntax::Node before_last_dot(const syntax::Node& reference);
inline std::string_view after_last_dot(std::string_view path) { return path.substr(path.rfind('.') + 1); }

// Of a function or a source of points in functions.def: the first of that name, or null.
const module::Signature* find_signature(std::string_view name);
std::string_view example_of(module::Function function);

// The narrowest type that both fit, if there is one.
std::optional<Type> common_type(Type a, Type b);

// "`pre`".
std::string in_quotes(std::string_view text);

}  // namespace dandori::compiler
