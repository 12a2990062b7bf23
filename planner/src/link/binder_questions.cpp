// The Binder's questions: to the ground, and the sources that list their items when asked. See program/question.hpp.
#include <algorithm>

#include "link/binder.hpp"

namespace dandori::detail {

using module::Function;
using module::Node;
using module::Op;

namespace {

bool is_query_parameter(const Node& node) {
  return node.op == Op::Parameter || node.op == Op::OptionalParameter || node.op == Op::Item;
}

Extern question_for(Function function, Question question, Arena& arena) {
  const module::Signature& signature = signature_of(function);
  List<TypeId> row(arena);
  for (const char letter : std::string_view(signature.parameters))
    row.append(letter == 'v' ? std::span(kCircle).first(3) : std::span(kCircle).last(1));
  const TypeId type = signature.result == 'b' ? kBoolType : signature.result == 'f' ? kFloatType : kVectorType;
  return {.name = signature.name,
          .parameters = row.span(),
          .type = type,
          .question = question,
          .subject = static_cast<Word>(function)};
}

}  // namespace

Term Binder::ask_ground(Function function, std::span<Term> arguments) {
  const Extern question = question_for(function, Question::Ground, environment_.arena);
  return call(Form::Extern, question.type, arguments, environment_.built_in(question));
}

Term Binder::is_z_up() {
  return make(Form::Extern, kBoolType, {},
              environment_.built_in({.name = "up", .type = kBoolType, .question = Question::IsZUp}));
}

// A default is bound where the query stands. It becomes a def, since that is all that it shares with the caller.
std::span<Term> Binder::query_arguments(const Node& call, const ValueName& query) {
  const std::span<const Node> parts = query.declaration.node->children;
  const std::span<const Node> in_order(call.children.begin(),
                                       std::ranges::find(call.children, Op::Argument, &Node::op));
  const std::span<const Node> named = call.children.subspan(in_order.size());
  for (const Node& argument : named) {
    const auto takes_it = [&](const Node& part) { return is_query_parameter(part) && part.text == argument.text; };
    if (argument.op != Op::Argument || std::ranges::none_of(parts, takes_it))
      fail({"'{}' has no parameter '{}'", call.text, argument.text});
  }
  List<Term> values(environment_.scratch);
  for (const Node& parameter : parts) {
    if (!is_query_parameter(parameter)) continue;
    const TypeId type = environment_.value_type_of(parameter.children[0], query.declaration);
    const Node* given = values.size() < in_order.size() ? &in_order[values.size()] : nullptr;
    for (const Node& argument : named) {
      if (argument.text != parameter.text) continue;
      if (given != nullptr) fail({"'{}' is given two values for '{}'", call.text, parameter.text});
      given = argument.children.data();
    }
    if (given != nullptr && given->op != Op::Wildcard) {
      values.push(convert(bind(*given), type));
      continue;
    }
    if (parameter.op != Op::OptionalParameter) fail({"'{}' needs a value for '{}'", call.text, parameter.text});
    Binder home(environment_, query.declaration);
    const Term value = home.typed(parameter.children[1], type);
    values.push(value.is_fixed() ? value : this->call(Form::Def, type, {}, add_def({}, value, home.slot_count())));
  }
  if (call.children.size() > values.size())
    fail({"'{}' takes {} arguments, but is given {}", call.text, values.size(), call.children.size()});
  return row_of(values.span());
}

// A search works the arguments out again for each item. In an expression or a statement they are left in the prelude,
// so that it need only copy them, and so that a loop's body cannot change them.
Term Binder::listed_source(const Node& written, bool is_in_expression) {
  const Node* outer = std::exchange(here_.node, &written);
  const std::uint32_t first_binding = prelude_.size();
  const Schema& schema = environment_.schema;
  std::span<Term> arguments;
  std::uint32_t question = 0;
  std::uint32_t most = limits::kSourcePoints;
  if (written.op == Op::Near) {
    const TypeId type = environment_.finite_type_of(written.children[0], here_);
    if (schema.body_type == 0 || !schema.fits(type, schema.body_type)) fail_type("a placed type", type);
    const Term circle[] = {convert(bind(written.children[1]), kVectorType),
                           convert(bind(written.children[2]), kFloatType)};
    arguments = row_of(circle);
    question = environment_.built_in(
        {.name = "near", .parameters = kCircle, .type = type, .question = Question::Near, .subject = type});
    most = schema.types[type].count;
  } else if (written.op == Op::Points) {
    arguments = environment_.arena.copy(function(written).operands);
    question = environment_.built_in(
        question_for(static_cast<Function>(written.number), Question::Points, environment_.arena));
  } else if (const ValueName& query = value_named(written, "query"); query.is == ValueName::Is::Query) {
    arguments = query_arguments(written, query);
    question = environment_.program.queries[query.index].question;
    most = environment_.program.queries[query.index].most_results;
  } else if (query.is == ValueName::Is::Extern && environment_.program.externs[query.index].is_list()) {
    arguments = query_arguments(written, query);
    question = query.index;
  } else {
    fail({"{} takes '{}' for a query, but it is none", here_.scope->source->title, written.text});
  }
  if (is_in_expression) {
    for (Term& argument : arguments) {
      if (argument.is_constant() || argument.form == Form::Local) continue;
      argument = make(Form::Local, argument.type, {}, prelude_.push({new_local(argument.type).value, argument}).slot);
    }
  } else {
    close_all(arguments, first_binding);
  }

  const Term counter = new_local(kIntType);
  const auto with_counter = environment_.arena.array<Term>(arguments.size() + 1, counter);
  std::ranges::copy(arguments, with_counter.begin());
  const TypeId type = environment_.program.externs[question].type;
  const auto word = [&](std::uint32_t part) {
    return make(Form::Extern, type == kVectorType ? kFloatType : type, with_counter, question + 1 + part);
  };
  const Term size = make(Form::Extern, kIntType, arguments, question);
  const Term items = source_over(counter, int_term(0), computed(Arith::SubtractInt, kIntType, size, int_term(1)),
                                 type == kVectorType ? by_parts(word) : word(0), most);
  here_.node = outer;
  return items;
}

}  // namespace dandori::detail
