// The Binder's terms for what a sense remembers. They read the variables of program/sense.hpp.
#include "link/binder.hpp"

namespace dandori::detail {
namespace {

const Sense& sense_behind(const Environment& environment, const Placed& where, const ValueName& name) {
  if (name.is != ValueName::Is::Sense)
    environment.fail(
        where, {"{} takes '{}' for a sense, but it is none", where.scope->source->title, name.declaration.node->text});
  return environment.program.senses.all[name.index];
}

}  // namespace

Term Binder::sensed(const module::Node& node) {
  const Sense& sense = sense_behind(environment_, here_, value_named(node, "sense"));
  const Term given = bind(node.children[1]);
  if (given.type != kNoneType && environment_.schema.types[given.type].kind != Kind::Object)
    fail_type("an object type", given.type);
  const Term body = shared(given);
  const auto cell = [&](SenseVariable column, TypeId type, const Term& row) {
    return make(Form::Variable, type, single(row), sense.variable(column));
  };
  const auto plus = [&](const Term& term, int amount) {
    return computed(Arith::AddInt, kIntType, term, int_term(amount));
  };

  // It is counted from 1, so that a sum over the rows finds it, and 0 says that there is none.
  const Term counter = new_local(kIntType);
  const Term row = new_local(kIntType);
  const Term rows = make(Form::Variable, kIntType, {}, sense.variable(SenseVariable::Rows));
  const Term matches = computed(Arith::Equal, kBoolType, cell(SenseVariable::Body, sense.type, row), body);
  Term search = make(Form::Sum, kIntType,
                     pair(if_else(matches, plus(row, 1), int_term(0)),
                          source_over(counter, int_term(0), plus(rows, -1), counter, sense.capacity)),
                     row.value);
  search.over = kIntType;
  search.shortcut = Shortcut::RowOf;
  const Term is_none = computed(Arith::Equal, kBoolType, body, make(Form::Constant, body.type));
  const Term number = shared(if_else(is_none, int_term(0), search));
  const auto read = [&](SenseVariable column, TypeId type, const Term& otherwise) {
    return if_else(computed(Arith::Equal, kBoolType, number, int_term(0)), otherwise,
                   cell(column, type, plus(number, -1)));
  };

  const std::string_view label = node.children[0].text;
  if (label == "now")
    return computed(Arith::LessInt, kBoolType, int_term(0), read(SenseVariable::Now, kIntType, int_term(0)));
  if (label == "awareness") return read(SenseVariable::Awareness, kFloatType, constant_term(kFloatType, 0));
  if (label == "age") return read(SenseVariable::Age, kFloatType, constant_term(kFloatType, float_word(kUnknownAge)));
  if (label != "last_position") fail({"a sense has no '{}'", label});
  return by_parts([&](std::uint32_t part) {
    constexpr SenseVariable kParts[] = {SenseVariable::LastX, SenseVariable::LastY, SenseVariable::LastZ};
    return read(kParts[part], kFloatType,
                cell(SenseVariable::Schedule, kFloatType, int_term(static_cast<int>(kEye + part))));
  });
}

BoundList Binder::remembered(const module::Node& node) {
  const Sense& sense = sense_behind(environment_, here_, value_named(node, "sense"));
  return {sense.type, sense.variable(SenseVariable::List)};
}

}  // namespace dandori::detail
