// The Binder's lists and sources.
//
// Nothing after the linker has a list as a value. A list var is a table with an int for its index, a list of terms is a
// tree of `if`s over the index, and a source is a counter with a term that gives each item.
#include "link/binder.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

namespace {

constexpr TypeId kOneInt[] = {kIntType};

// Null if none of them changes the size of that list.
const Statement* find_list_edit(Statements body, std::uint32_t variable) {
  for (const Statement& statement : body) {
    if (statement.edit != nullptr && statement.edit->variable == variable) return &statement;
    for (const Statements block : {statement.body, statement.otherwise}) {
      if (const Statement* found = find_list_edit(block, variable)) return found;
    }
  }
  return nullptr;
}

}  // namespace

BoundList Binder::list(const Node& node) {
  if (node.op == Op::ListOf) {
    if (node.children.size() > limits::kListItems)
      fail({"a list has more items than the limit of {}", limits::kListItems}, Code::TooLarge);
    const auto items = environment_.arena.array<Term>(node.children.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = bind_closed(node.children[i]);
    return {items.empty() ? kNoneType : unify(items), kNoIndex, items};
  }
  if (node.op == Op::Remembered) return remembered(node);
  if (node.op != Op::Read) fail({"expected a list"});
  const std::string_view name = name_of(node);
  ValueName* const* found = environment_.values.find(name);
  if (found == nullptr) environment_.fail_missing(here_, "list", name);
  ValueName& value = **found;
  if (value.list == nullptr) fail({"{} takes '{}' for a list, but it is none", here_.scope->source->title, name});
  // One list may be given by another's name, and so on.
  if (++environment_.depth > limits::kDepth)
    fail({"lists are passed on more than {} times", limits::kDepth}, Code::TooLarge);
  complete(environment_, value);
  --environment_.depth;
  return *value.list;
}

BoundList Binder::list(const Node& node, TypeId type) {
  BoundList bound = list(node);
  if (bound.type == type) return bound;
  if (bound.is_variable()) {
    if (!environment_.schema.fits(bound.type, type)) fail_type(environment_.schema.types[type].name, bound.type);
    return bound;
  }
  const auto items = environment_.arena.copy(bound.items);
  for (Term& item : items) item = convert(item, type);
  return {type, kNoIndex, items};
}

Term Binder::size_of(const BoundList& list) const {
  if (!list.is_variable()) return make(Form::Constant, kIntType, {}, static_cast<Word>(list.items.size()));
  return make(Form::Variable, kIntType, {},
              list.variable + 1 + environment_.program.variables[list.variable].later_parts);
}

// Of a list of vectors: the list of their x, y or z.
BoundList Binder::part_of(const BoundList& list, std::uint32_t part) const {
  const auto items = environment_.arena.copy(list.items);
  for (Term& item : items) item = item.operands[part];
  return {kFloatType, list.is_variable() ? list.variable + part : kNoIndex, items,
          list.def == nullptr ? nullptr : list.def + part};
}

Term Binder::if_else(const Term& condition, const Term& then, const Term& otherwise) const {
  if (condition.is_constant()) return condition.value != 0 ? then : otherwise;
  const Term operands[] = {condition, then, otherwise};
  return make(Form::If, then.type, environment_.arena.copy(std::span<const Term>(operands)));
}

// These items begin at the index `first`.
Term Binder::item_among(std::span<const Term> items, Word first, TypeId type, const Term& index) const {
  if (items.size() <= 1) {
    Term item = items.empty() ? make(Form::Constant, type) : items[0];
    item.type = type;
    return item;
  }
  const auto half = static_cast<Word>(items.size() / 2);
  return if_else(computed(Arith::LessInt, kBoolType, index, int_term(first + half)),
                 item_among(items.first(half), first, type, index),
                 item_among(items.subspan(half), first + half, type, index));
}

Term Binder::item_at(const BoundList& list, const Term& index) {
  if (list.type == kVectorType && index.is_constant() && index.value < list.items.size())
    return list.items[index.value];
  if (list.type == kVectorType)
    return by_parts([&](std::uint32_t part) { return item_at(part_of(list, part), index); });
  if (list.is_variable()) return make(Form::Variable, list.type, single(index), list.variable);
  if (index.is_constant() && index.value < list.items.size())
    return item_among(list.items.subspan(index.value, 1), 0, list.type, index);
  return list.def == nullptr ? item_among(list.items, 0, list.type, index) : checked_item_at(list, index);
}

// The index goes through a def, so that it is worked out once.
Term Binder::checked_item_at(const BoundList& list, const Term& index) {
  if (list.def == nullptr) fail({"only a list that has a name can be indexed"});
  if (list.type == kVectorType) {
    const Term place = shared(index);
    return by_parts([&](std::uint32_t part) { return checked_item_at(part_of(list, part), place); });
  }
  const auto at = [&](const Term& place) {
    const Term is_below = computed(Arith::LessInt, kBoolType, place, size_of(list));
    if (list.is_variable()) return if_else(is_below, place, int_term(-1));
    Term outside = make(Form::Constant, list.type);
    outside.fault = Fault::ReadAtNone;
    const Term inside = if_else(is_below, item_among(list.items, 0, list.type, place), outside);
    return if_else(computed(Arith::LessInt, kBoolType, place, int_term(0)), outside, inside);
  };
  if (!list.is_variable() && index.is_constant()) return at(index);
  if (*list.def == kNoIndex) *list.def = add_def(kOneInt, at(make(Form::Local, kIntType)), 1);
  const Term call = make(Form::Def, list.is_variable() ? kIntType : list.type, single(index), *list.def);
  return list.is_variable() ? item_at(list, call) : call;
}

Term Binder::list_function(const Node& node) {
  BoundList bound = list(node.children[0]);
  if (node.op == Op::Size) return size_of(bound);
  const Term operand = bind(node.children[1]);
  if (node.op == Op::At) return checked_item_at(bound, convert(operand, kIntType));
  if (!bound.is_variable() && bound.items.empty()) return make(Form::Constant, kBoolType);
  // It runs over the one value too, so that the value is worked out once.
  const Term counter = new_local(kIntType);
  const Term wanted = new_local(operand.type);
  const Term once = source_over(counter, int_term(0), int_term(0), operand, 1);
  Term term = make(Form::Exists, kBoolType, pair(is_among(list_source(bound), value_of(wanted)), once), wanted.value);
  term.over = kIntType;
  return term;
}

Term Binder::source_over(const Term& counter, const Term& first, const Term& last, const Term& item,
                         std::uint32_t most) const {
  const Term operands[] = {first, last, item};
  Term term = make(Form::Source, item.type, row_of(operands), counter.value);
  term.over = most;
  return term;
}

Term Binder::list_source(const BoundList& list) {
  const Term counter = new_local(kIntType);
  const std::uint64_t most =
      list.is_variable() ? environment_.program.variables[list.variable].cells : list.items.size();
  return source_over(counter, int_term(0), computed(Arith::SubtractInt, kIntType, size_of(list), int_term(1)),
                     item_at(list, counter), static_cast<std::uint32_t>(most));
}

Term Binder::source(const Node& item) { return bind_source(item, false); }

Term Binder::bind_source(const Node& item, bool is_in_expression) {
  const TypeId type = environment_.value_type_of(item.children[0], here_);
  const Node& written = item.children[1];
  if (written.op == Op::Near || written.op == Op::Points || written.op == Op::Results) {
    Term items = listed_source(written, is_in_expression);
    if (!environment_.schema.fits(items.type, type)) fail_type(environment_.schema.types[type].name, items.type);
    items.type = type;
    return checked(items);
  }
  if (written.op != Op::Range) {
    Term items = list_source(list(written, type));
    items.type = type;
    return checked(items);
  }
  if (type != kIntType) fail_type(environment_.schema.types[type].name, kIntType);
  const Node* outer = std::exchange(here_.node, &written);
  const Term first = typed(written.children[0], kIntType);
  const Term last = typed(written.children[1], kIntType);
  const std::int64_t count = first.is_constant() && last.is_constant()
                                 ? std::int64_t{as_int(last.value)} - as_int(first.value) + 1
                                 : limits::kRangeItems;
  const Term counter = new_local(kIntType);
  const Term items = source_over(counter, first, last, counter,
                                 static_cast<std::uint32_t>(std::clamp<std::int64_t>(count, 0, kNoIndex)));
  here_.node = outer;
  return items;
}

Term Binder::is_among(const Term& source, const Term& value) {
  if (source.is_range()) {
    const Term parts[] = {computed(Arith::LessEqualInt, kBoolType, source.operands[0], value),
                          computed(Arith::LessEqualInt, kBoolType, value, source.operands[1])};
    return all_of(parts);
  }
  const Term item = new_local(source.type);
  const auto sides = environment_.arena.copy(pair(value_of(item), value));
  unify(sides);
  Term term = make(Form::Exists, kBoolType, pair(equality(sides[0], sides[1]), source), item.value);
  term.over = kIntType;
  return term;
}

Statement Binder::for_loop(const Node& node) {
  Statement loop = {.op = Op::For, .origin = here_.origin()};
  List<Statement> whole(environment_.arena);
  std::uint32_t list_variable = kNoIndex;
  const Node& variable = node.children[0];
  const Op source_op = variable.op == Op::Item ? variable.children[1].op : Op::None;
  if (source_op == Op::Read || source_op == Op::ListOf) {
    // The body may change what the items read, so they are worked out first.
    const TypeId type = environment_.value_type_of(variable.children[0], here_);
    BoundList bound = list(variable.children[1], type);
    list_variable = bound.variable;
    if (!std::ranges::all_of(bound.items, &Term::is_fixed)) {
      const auto items = environment_.arena.copy(bound.items);
      for (Term& item : items) item = value_of(add_lets(item, whole));
      bound = {type, kNoIndex, items};
    }
    loop.value = checked(list_source(bound));
    loop.target = new_local(type);
    enter_local(type, loop.target.value);
  } else {
    // Likewise for a question's arguments, which this leaves in the prelude.
    loop.target = enter_loop_variable(variable, loop.value, true);
    for (const Binding& binding : prelude_)
      whole.push(let(make(Form::Local, binding.value.type, {}, binding.slot), checked(binding.value)));
    prelude_.clear();
  }
  loop.body = statements(node.children.subspan(1));
  // The compiler goes by names, and a skill's parameter may be another name for a list.
  if (const Statement* edit = list_variable == kNoIndex ? nullptr : find_list_edit(loop.body, list_variable)) {
    environment_.fail(
        {edit->origin.node, here_.scope},
        {"this changes the size of '{}' inside a `for` over it; note what to change, and do it after the loop",
         environment_.program.variables[list_variable].info.name});
  }
  locals_.pop();
  if (whole.empty()) return loop;
  whole.push(loop);
  return all_in_turn(whole.span());
}

Statement Binder::list_edit(const Node& node) {
  const Node* outer = std::exchange(here_.node, &node);
  const BoundList bound = list(node.children[0]);
  if (!bound.is_variable()) fail({"only a list that is a var can be changed"});
  const auto* edit = environment_.arena.make(Statement::ListEdit{
      node.op, bound.variable, node.op == Op::Clear ? Term() : typed(node.children[1], bound.type)});
  Statement result = branch(constant_term(kBoolType, 1), edit_by_cells(bound, *edit));
  result.edit = edit;
  here_.node = outer;
  return result;
}

// The cells past the end are kept at their declared value, so that equal lists are equal states.
Statements Binder::edit_by_cells(const BoundList& list, const Statement::ListEdit& edit) {
  const auto put = [&](const Term& target, const Term& value) {
    List<Statement> parts(environment_.arena);
    for (std::size_t part = 0; part < target.words().size(); ++part)
      parts.push(assign(Op::Assign, target.words()[part], value.words()[part]));
    return all_in_turn(parts.span());
  };
  const Term size = size_of(list);
  const auto resize = [&](int change) { return put(size, computed(Arith::AddInt, kIntType, size, int_term(change))); };
  const Term blank = constant_of(list.type, {});
  List<Statement> steps(environment_.arena);
  const Term wanted = edit.op == Op::Clear ? blank : value_of(add_lets(edit.item, steps));
  if (edit.op == Op::Push) {
    const auto capacity = static_cast<std::int64_t>(environment_.program.variables[list.variable].cells);
    steps.push(branch(computed(Arith::LessInt, kBoolType, size, int_term(capacity)),
                      block_of({put(item_at(list, size), wanted), resize(1)})));
    return steps.span();
  }
  const Term items = list_source(list);
  const Term index = make(Form::Local, kIntType, {}, items.value);
  const auto for_each = [&](const Statement& body) {
    return Statement{Op::For, new_local(list.type), items, block_of({body}), {}, here_.origin()};
  };
  const Term item = item_at(list, index);
  if (edit.op == Op::Clear) return block_of({for_each(put(item, blank)), put(size, int_term(0))});
  const Term is_found = add_lets(constant_term(kBoolType, 0), steps);
  const Term earlier = item_at(list, computed(Arith::SubtractInt, kIntType, index, int_term(1)));
  steps.push(
      for_each(branch(is_found, block_of({put(earlier, item)}), block_of({let(is_found, equality(item, wanted))}))));
  steps.push(branch(is_found, block_of({resize(-1), put(item_at(list, size), blank)})));
  return steps.span();
}

}  // namespace dandori::detail
