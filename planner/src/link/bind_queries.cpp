#include "link/bind_queries.hpp"

#include "link/binder.hpp"
#include "link/order_clauses.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class OptionBinder {
 public:
  OptionBinder(Environment& environment, Binder& binder, const Placed& written, TypeId type)
      : environment_(environment), binder_(binder), written_(written), type_(type) {}

  QueryOption run(std::uint32_t& depth) {
    const auto clauses = written_.node->children.subspan(1);
    QueryOption option = {
        .apart = constant_term(kFloatType, 0), .shuffle = constant_term(kFloatType, 0), .origin = written_.origin()};
    List<Term> conditions(environment_.scratch);
    List<Criterion> criteria(environment_.arena);
    for (const Node& clause : clauses) {
      if (clause.op == Op::When) conditions.push(typed(clause, kBoolType));
      if (clause.op == Op::Setting) bind_setting(clause, option);
      if (clause.op != Op::Criterion) continue;
      const Node* weight = clause.find(Op::Weight);
      criteria.push(
          {.weight = weight != nullptr ? typed(*weight, kFloatType) : constant_term(kFloatType, float_word(1)),
           .origin = origin_of(clause)});
    }
    option.when = binder_.all_of(conditions.span());

    const std::uint32_t outer_locals = binder_.locals_in_scope();
    option.item = binder_.enter_loop_variable(written_.node->children[0], option.source);
    depth_ = std::max(depth_, binder_.extent_of(option.source).depth);
    check_item(option);
    List<Filter> filters(environment_.arena);
    Criterion* criterion = criteria.data();
    for (const Node& clause : clauses) {
      if (clause.op == Op::Criterion) criterion++->score = typed(clause, kFloatType);
      if (clause.op != Op::Where) continue;
      const Term whole = typed(clause, kBoolType);
      for (const Term& part : whole.form == Form::And ? whole.operands : std::span(&whole, 1))
        filters.push({part, origin_of(clause)});
    }
    binder_.keep_locals(outer_locals);
    option.filters = filters.span();
    option.criteria = criteria.span();
    depth = std::max(depth, depth_);
    return option;
  }

 private:
  Origin origin_of(const Node& clause) const { return {&clause, written_.scope->source->unit}; }

  Term typed(const Node& clause, TypeId type) {
    const Term term = binder_.typed(clause.children[0], type);
    depth_ = std::max(depth_, binder_.extent_of(term).depth);
    return term;
  }

  void bind_setting(const Node& clause, QueryOption& option) {
    const Placed where = {&clause, written_.scope};
    if (clause.text == "take") {
      option.take = Binder(environment_, where).constant(clause.children[0], kIntType);
      if (option.take - 1 >= limits::kListItems)
        environment_.fail(where, {"`take` has to be from 1 to {}", limits::kListItems}, Code::TooLarge);
    } else if (clause.text == "apart" || clause.text == "shuffle") {
      (clause.text == "apart" ? option.apart : option.shuffle) = typed(clause, kFloatType);
      option.shuffles |= clause.text == "shuffle";
    } else {
      environment_.fail(where, {"a query has no '{}'", clause.text});
    }
  }

  void check_item(const QueryOption& option) const {
    const Schema& schema = environment_.schema;
    const TypeId type = option.item.type;
    if (!schema.fits(type, type_))
      environment_.fail(written_,
                        {"this gives {}, but its query gives {}", schema.types[type].name, schema.types[type_].name});
    const bool has_place = type == kVectorType || (schema.body_type != 0 && schema.fits(type, schema.body_type));
    if (!has_place && !(option.apart.is_constant() && option.apart.value == 0))
      environment_.fail(written_, {"`apart` needs items that are vectors or have bodies"});
    if (option.source.form == Form::Source && option.source.over > limits::kCombinations)
      environment_.fail(written_, {"this source has more items than the limit of {}", limits::kCombinations},
                        Code::TooLarge);
  }

  Environment& environment_;
  Binder& binder_;
  Placed written_;
  TypeId type_;
  std::uint32_t depth_ = 0;
};

}  // namespace

void declare_query(Environment& environment, const Placed& declaration) {
  Program& program = environment.program;
  const std::string_view name = environment.full_name(declaration);
  const TypeId type = environment.value_type_of(declaration.node->children[0], declaration);
  const auto parameters = environment.parameters_of(declaration, Op::Parameter);
  const std::uint32_t index = program.queries.size();
  environment.declare_value(name,
                            {.is = ValueName::Is::Query, .declaration = declaration, .index = index, .type = type});
  const std::uint32_t question = environment.add_question({.name = name,
                                                           .parameters = environment.types_of(parameters),
                                                           .type = type,
                                                           .question = Question::Query,
                                                           .subject = index});
  program.queries.push(
      {.name = name, .parameters = parameters, .type = type, .question = question, .origin = declaration.origin()});
}

void bind_query(Environment& environment, const ValueName& name) {
  // All are declared by now, so it stays where it is.
  SpatialQuery& query = environment.program.queries[name.index];
  // A source is no expression, so drawing from one query after another would not count by itself.
  environment.depth += limits::kDepth / limits::kQueryDepth / 2;
  if (environment.depth > limits::kDepth)
    environment.fail(name.declaration,
                     {"queries draw from each other deeper than the limit of {}", limits::kQueryDepth}, Code::TooLarge);
  Binder binder(environment, name.declaration);
  binder.enter_parameters(environment.program.externs[query.question].parameters);
  List<QueryOption> options(environment.arena);
  for (const Node& option : name.declaration.node->children) {
    if (option.op != Op::QueryOption) continue;
    options.push(OptionBinder(environment, binder, {&option, name.declaration.scope}, query.type).run(query.depth));
    order_clauses(environment, binder, options.back(), query);
    environment.program.behaviors.shuffles |= options.back().shuffles;
    query.most_results = std::max(query.most_results, options.back().take);
  }
  query.options = options.span();
  query.local_count = std::max(query.local_count, binder.slot_count());
  environment.depth -= limits::kDepth / limits::kQueryDepth / 2;
}

}  // namespace dandori::detail
