#include "link/bind_do.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

// A loop of up to so many known rounds is written out, since the search has better bounds without recursion.
constexpr std::int64_t kMostWrittenOut = 64;

// Makes the helper tasks of one `for` or `if`.
class HelperMaker {
 public:
  HelperMaker(Environment& environment, const Binder& outer, const Placed& entry, const MethodInfo& method,
              std::uint32_t depth)
      : environment_(environment),
        program_(environment.program),
        arena_(environment.arena),
        outer_(outer),
        entry_(entry),
        method_(method),
        depth_(depth),
        passed_(outer.locals_read_by(entry.node->children)) {}

  Subtask run() {
    if (depth_ > limits::kDoDepth || passed_.size() + 2 > limits::kParameters) {
      environment_.fail(entry_,
                        {"a `for` or an `if` in a `do` may be {} deep, and read {} locals", limits::kDoDepth,
                         limits::kParameters - 2},
                        Code::TooLarge);
    }
    return {entry_.node->op == Op::DoIf ? make_choice() : make_loop(), passed_};
  }

 private:
  // One of a helper's methods, while it is being made.
  struct Method {
    Binder binder;
    List<Clause> clauses;
    List<Subtask> subtasks;
  };

  // Its parameters are those that are passed on, and then these.
  std::uint32_t declare(std::initializer_list<TypeId> own, std::uint32_t method_count) {
    const std::uint32_t task = program_.tasks.size();
    // Saves know a task by its name, so the number only counts those of this method.
    std::uint32_t* count = environment_.helper_counts.find(method_.name);
    if (count == nullptr) environment_.helper_counts.add(method_.name, 1);
    const Text text(
        {"{}/{}{}", method_.name, entry_.node->op == Op::DoIf ? "if" : "for", count == nullptr ? 1 : ++*count});
    const std::string_view name = arena_.join({text.view()});
    program_.task_ids.add(name, task);
    List<ParameterInfo> parameters(arena_);
    for (const Term& local : passed_) {
      if (begins_value(local.type)) parameters.push({"_", &environment_.schema.type_infos[whole_type(local.type)]});
    }
    for (const TypeId type : own) parameters.push({"_", &environment_.schema.type_infos[type]});
    const SourcePosition position = entry_.origin().position();
    const auto methods =
        arena_.array<MethodInfo>(method_count, {.name = name, .instance = method_.instance, .position = position});
    const auto types = environment_.types_of(parameters.span());
    if (types.size() > limits::kParameters)
      environment_.fail(entry_, {"this `for` reads more locals than the limit of {}", limits::kParameters - 4},
                        Code::TooLarge);
    program_.tasks.push({types, {program_.alternatives.size(), method_count}});
    program_.task_infos.push(
        {name, {environment_.schema.names->tasks.intern(name)}, false, parameters.span(), methods, position, true});
    for (MethodInfo& info : methods)
      program_.alternatives.push({.task = task, .method = &info, .bindings = types, .origin = entry_.origin()});
    return task;
  }

  Method open(std::uint32_t task, std::uint32_t let_count = 0) const {
    Method method = {outer_.passing_on(passed_), List<Clause>(arena_), List<Subtask>(arena_)};
    method.binder.reserve_slots(static_cast<std::uint32_t>(program_.tasks[task].parameters.size()) + let_count);
    return method;
  }

  // The local that is that many after those that are passed on.
  Term own_local(std::uint32_t number, TypeId type) const {
    return outer_.make(Form::Local, type, {}, static_cast<Word>(passed_.size()) + number);
  }

  void require(Method& method, const Term& condition) const {
    method.clauses.push({Op::Pre, method.binder.checked(condition), 0, entry_.origin()});
  }

  // With the locals that are passed on before them.
  std::span<const Term> all_arguments(std::span<const Term> own) const {
    List<Term> arguments(arena_);
    arguments.reserve(passed_.size() + own.size());
    for (Word i = 0; i < passed_.size(); ++i) arguments.push(outer_.make(Form::Local, passed_[i].type, {}, i));
    for (const Term& value : own) arguments.append(value.words());
    return arguments.span();
  }

  void call(Method& method, std::uint32_t task, std::initializer_list<Term> own) const {
    for (const Term& argument : own) method.binder.checked(argument);
    method.subtasks.push({task, all_arguments(own)});
  }

  void add_entries(Method& method, std::span<const Node> entries) const {
    for (const Node& entry : entries) {
      method.subtasks.push(
          entry.op == Op::Subtask
              ? bind_subtask(environment_, method.binder, entry)
              : HelperMaker(environment_, method.binder, {&entry, entry_.scope}, method_, depth_ + 1).run());
    }
  }

  std::span<const std::string_view> names_of(std::span<const Subtask> subtasks) const {
    const auto names = arena_.array<std::string_view>(subtasks.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = program_.task_infos[subtasks[i].task].name;
    return names;
  }

  Alternative& close(const Method& method, std::uint32_t task, std::uint32_t number) {
    Alternative& alternative = program_.alternatives[program_.tasks[task].alternatives.first + number];
    alternative.clauses = method.clauses.span();
    alternative.subtasks = method.subtasks.span();
    alternative.let_count = static_cast<std::uint32_t>(std::ranges::count(method.clauses, Op::Let, &Clause::op));
    alternative.local_count = method.binder.slot_count();
    alternative.method->subtasks = names_of(alternative.subtasks);
    return alternative;
  }

  // The second method of a task, which does nothing where the condition of the first fails.
  void close_otherwise(std::uint32_t task, const Term& condition) {
    Method otherwise = open(task);
    require(otherwise, outer_.negated(condition));
    close(otherwise, task, 1);
  }

  std::span<const Node> body() const { return entry_.node->children.subspan(1); }

  std::uint32_t make_choice() {
    const std::uint32_t task = declare({}, 2);
    const std::size_t before_else = std::min<std::size_t>(entry_.node->number, body().size());
    for (const std::uint32_t number : {0U, 1U}) {
      Method method = open(task);
      const Term condition = method.binder.typed(entry_.node->children[0], kBoolType);
      require(method, number == 0 ? condition : outer_.negated(condition));
      add_entries(method, number == 0 ? body().first(before_else) : body().subspan(before_else));
      close(method, task, number);
    }
    return task;
  }

  std::uint32_t make_loop() {
    const Node& variable = entry_.node->children[0];
    Method start = {outer_.passing_on(passed_), List<Clause>(arena_), List<Subtask>(arena_)};
    if (variable.op != Op::Item)
      return make_type_loop(start, environment_.finite_type_of(variable.children[0], entry_));
    if (variable.children[1].op == Op::Range) return make_range_loop(start, start.binder.source(variable));
    if (variable.children[1].op == Op::Results) return make_query_loop(start.binder, start.binder.source(variable));
    const TypeId type = environment_.value_type_of(variable.children[0], entry_);
    return make_list_loop(start, start.binder.list(variable.children[1], type), type);
  }

  std::uint32_t make_range_loop(Method& start, const Term& range) {
    const Term& first = range.operands[0];
    const Term gap = outer_.computed(Arith::SubtractInt, kIntType, range.operands[1], first);
    const Term count = outer_.computed(Arith::AddInt, kIntType, gap, int_term(1));
    if (count.is_constant() && as_int(count.value) <= kMostWrittenOut) {
      List<Term> items(arena_);
      for (Word i = 0; as_int(i) < as_int(count.value); ++i)
        items.push(outer_.computed(Arith::AddInt, kIntType, first, int_term(i)));
      return make_list_loop(start, {kIntType, kNoIndex, items.span()}, kIntType);
    }
    const std::uint32_t task = declare({}, 1);
    call(start, make_counted_rounds(kIntType), {first, count});
    close(start, task, 0);
    return task;
  }

  std::uint32_t make_type_loop(Method& start, TypeId id) {
    const Type& type = environment_.schema.types[id];
    if (type.roster == 0 && type.count <= kMostWrittenOut) {
      List<Term> items(arena_);
      for (const Word member : type.members) items.push(outer_.make(Form::Constant, id, {}, member));
      return make_list_loop(start, {id, kNoIndex, items.span()}, id);
    }
    const std::uint32_t task = declare({}, 1);
    if (type.kind == Kind::Enum) {
      call(start, make_counted_rounds(id), {int_term(0), int_term(type.count)});
    } else {
      call(start, make_object_rounds(id), {int_term(0)});
    }
    close(start, task, 0);
    return task;
  }

  // An enum's member is its position. A save may bring any int there, which is why it is kept among the members.
  std::uint32_t make_counted_rounds(TypeId type) {
    const std::uint32_t task = declare({kIntType, kIntType}, 2);
    const Term counter = own_local(0, kIntType);
    const Term left = own_local(1, kIntType);
    Method round = open(task);
    Term has_more = is_less(int_term(0), left);
    if (type != kIntType) {
      const Term parts[] = {has_more, is_less(int_term(-1), counter),
                            is_less(counter, int_term(environment_.schema.types[type].count))};
      has_more = round.binder.all_of(parts);
    }
    require(round, has_more);
    round.binder.enter_local(type, counter.value);
    add_entries(round, body());
    call(round, task,
         {outer_.computed(Arith::AddInt, kIntType, counter, int_term(1)),
          outer_.computed(Arith::SubtractInt, kIntType, left, int_term(1))});
    close(round, task, 0);
    close_otherwise(task, has_more);
    return task;
  }

  // Its parameter is the id of the object before. As an int it outlasts that object, so a removal loses no place. A
  // save may bring one from other modules, which is why it is kept within the ids.
  std::uint32_t make_object_rounds(TypeId type) {
    const std::uint32_t task = declare({kIntType}, 2);
    const Term raised = outer_.computed(Arith::MaxInt, kIntType, own_local(0, kIntType), int_term(0));
    const auto last_id = static_cast<Word>(environment_.schema.objects.size() - 1);
    Term next = outer_.make(Form::Next, type,
                            outer_.single(outer_.computed(Arith::MinInt, kIntType, raised, int_term(last_id))));
    next.over = type;
    const Term object = own_local(1, type);
    Method round = open(task, 1);
    round.clauses.push({Op::Let, next, object.value, entry_.origin(), type});
    require(round, is_something(object));
    round.binder.enter_local(type, object.value);
    add_entries(round, body());
    call(round, task, {own_local(1, kIntType)});
    close(round, task, 0);
    close_otherwise(task, is_something(next));
    return task;
  }

  Term is_less(const Term& left, const Term& right) const {
    return outer_.computed(Arith::LessInt, kBoolType, left, right);
  }

  Term is_something(const Term& object) const {
    return outer_.negated(outer_.computed(Arith::Equal, kBoolType, object, constant_term(object.type, 0)));
  }

  // An object that has been removed leaves none behind, even in the place of a constant.
  bool may_hold_none(const BoundList& list, TypeId id) const {
    const Type& type = environment_.schema.types[id];
    const auto is_object = [](const Term& item) { return item.is_constant() && item.value != 0; };
    return type.kind == Kind::Object && (type.roster != 0 || !std::ranges::all_of(list.items, is_object));
  }

  // Its parameters are the item, and whether the list reaches that far. It passes over none.
  std::uint32_t make_round(TypeId type, bool is_certain, bool may_be_none) {
    const std::uint32_t task = declare({type, kBoolType}, is_certain && !may_be_none ? 1 : 2);
    const Term item = own_local(0, type);
    Method round = open(task);
    const Term parts[] = {is_certain ? constant_term(kBoolType, 1) : own_local(width_of(type), kBoolType),
                          may_be_none ? is_something(item) : constant_term(kBoolType, 1)};
    const Term is_there = round.binder.all_of(parts);
    require(round, is_there);
    round.binder.enter_local(type, item.value);
    add_entries(round, body());
    close(round, task, 0);
    if (!is_there.is_constant()) close_otherwise(task, is_there);
    return task;
  }

  std::uint32_t make_list_loop(Method& start, const BoundList& list, TypeId type) {
    if (list.is_variable()) return make_variable_loop(start.binder, list, type);
    const std::uint32_t task = declare({}, 1);
    const std::uint32_t round = make_round(type, true, may_hold_none(list, type));
    for (Word i = 0; i < list.items.size(); ++i)
      call(start, round, {start.binder.item_at(list, int_term(i)), constant_term(kBoolType, 1)});
    close(start, task, 0);
    return task;
  }

  // Those of a round's own, for each index in turn: the item, and whether there is one.
  template <class ItemAt>
  std::span<const Term> round_arguments(Word capacity, const Term& size, ItemAt&& item_at) const {
    List<Term> arguments(arena_);
    for (Word i = 0; i < capacity; ++i) {
      const Term item = item_at(int_term(i));
      arguments.append(item.words());
      arguments.push(is_less(int_term(i), size));
    }
    return arguments.span();
  }

  // The arguments read no local, so all loops over one var share them.
  std::uint32_t make_variable_loop(Binder& binder, const BoundList& list, TypeId type) {
    const Variable& variable = program_.variables[list.variable];
    const auto capacity = static_cast<Word>(variable.cells);
    const Term size = binder.size_of(list);
    if (environment_.round_arguments.find(variable.info.name) == nullptr) {
      environment_.round_arguments.add(variable.info.name, round_arguments(capacity, size, [&](const Term& index) {
                                         return binder.item_at(list, index);
                                       }));
    }
    return make_sized_loop(binder, type, size, *environment_.round_arguments.find(variable.info.name));
  }

  std::uint32_t make_query_loop(Binder& binder, const Term& source) {
    if (source.over > limits::kListItems)
      environment_.fail(entry_, {"a `for` in a `do` cannot go through an extern query"});
    const Term size = binder.computed(Arith::AddInt, kIntType, source.operands[1], int_term(1));
    const auto item_at = [&](const Term& index) {
      const auto words = arena_.copy(source.item());
      for (Term& word : words) word = binder.checked(binder.with_local(source.value, index, word));
      return words.size() == 1 ? words[0] : binder.vector_of(words[0], words[1], words[2]);
    };
    return make_sized_loop(binder, source.type, size, round_arguments(source.over, size, item_at));
  }

  // It has a method for up to 0, 1, 2, 4, 8... items, so that a plan grows with the list's size and not its capacity.
  // Each takes the first so many of one row of rounds.
  std::uint32_t make_sized_loop(const Binder& binder, TypeId type, const Term& size, std::span<const Term> arguments) {
    const std::size_t width = width_of(type) + 1;
    const auto capacity = static_cast<Word>(arguments.size() / width);
    const std::uint32_t count = capacity == 0 ? 1 : 2 + static_cast<std::uint32_t>(std::bit_width(capacity - 1));
    const std::uint32_t task = declare({}, count);
    const auto rounds = arena_.array<Subtask>(
        capacity, {make_round(type, false, environment_.schema.types[type].kind == Kind::Object)});
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      const std::span<const Term> own = arguments.subspan(width * i, width);
      rounds[i].arguments = passed_.empty() ? own : all_arguments(own);
    }
    const auto names = names_of(rounds);
    for (std::uint32_t number = 0; number < count; ++number) {
      const Word most = (Word{1} << number) / 2;
      Method method = open(task);
      method.binder.reserve_slots(binder.slot_count());
      if (number != 0) require(method, is_less(int_term(most / 2), size));
      require(method, outer_.negated(is_less(int_term(most), size)));
      Alternative& alternative = close(method, task, number);
      alternative.subtasks = rounds.first(std::min(most, capacity));
      alternative.method->subtasks = names.first(alternative.subtasks.size());
    }
    return task;
  }

  Environment& environment_;
  Program& program_;
  Arena& arena_;
  const Binder& outer_;
  Placed entry_;
  const MethodInfo& method_;
  std::uint32_t depth_;
  std::span<const Term> passed_;
};

}  // namespace

Subtask bind_subtask(Environment& environment, Binder& binder, const Node& call) {
  const std::uint32_t task = binder.task_named(call);
  return {task, binder.arguments(call, environment.program.tasks[task].parameters)};
}

Subtask bind_helper(Environment& environment, Binder& binder, const Placed& entry, const MethodInfo& method) {
  return HelperMaker(environment, binder, entry, method, 1).run();
}

}  // namespace dandori::detail
