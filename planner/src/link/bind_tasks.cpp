#include "link/bind_tasks.hpp"

#include "link/bind_do.hpp"
#include "link/binder.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class TaskDeclarer {
 public:
  explicit TaskDeclarer(Environment& environment)
      : environment_(environment),
        program_(environment.program),
        tasks_(environment.scratch),
        written_(environment.scratch) {}

  std::span<const Placed> run(std::span<const Placed> declarations) {
    for (const Placed& placed : declarations) {
      if (placed.node->op == Op::Primitive || placed.node->op == Op::Compound) declare(placed);
    }
    for (const Placed& placed : declarations) {
      if (placed.node->op == Op::Extend) extend(placed);
    }
    reserve_alternatives();
    for (std::uint32_t task = 0; task < tasks_.size(); ++task) make_alternatives(task);
    return written_.span();
  }

 private:
  struct Declared {
    Placed placed;
    List<Placed> added;
  };

  void declare(const Placed& placed) {
    const std::string_view name = environment_.full_name(placed);
    if (const std::uint32_t* earlier = program_.task_ids.add(name, program_.tasks.size())) {
      environment_.fail_duplicate(placed, name, *tasks_[*earlier].placed.scope->source);
    }
    const bool primitive = placed.node->op == Op::Primitive;
    const auto parameters = environment_.parameters_of(placed, Op::Parameter);
    program_.tasks.push({environment_.types_of(parameters), {}, primitive, placed.node->find(Op::Shuffle) != nullptr});
    program_.task_infos.push(
        {name, {environment_.schema.names->tasks.intern(name)}, primitive, parameters, {}, placed.origin().position()});
    program_.task_infos.back().helper = placed.node->find(Op::Helper) != nullptr;
    tasks_.push({placed, List<Placed>(environment_.scratch)});
  }

  void extend(const Placed& placed) {
    const std::string_view name = placed.node->text;
    const std::uint32_t* task = program_.task_ids.find(name);
    if (task == nullptr) environment_.fail_missing(placed, "task", name);
    const TaskBody& body = program_.tasks[*task];
    const auto parameters = environment_.types_of(environment_.parameters_of(placed, Op::Parameter));
    if (body.primitive || !std::ranges::equal(parameters, body.parameters)) {
      environment_.fail(placed, {"{} extends '{}', which in {}{}", placed.scope->source->title, name,
                                 tasks_[*task].placed.scope->source->title,
                                 body.primitive ? " is a primitive task" : " has other parameters"});
    }
    for (const Node& child : placed.node->children) {
      if (child.op == Op::Method) tasks_[*task].added.push({&child, placed.scope});
    }
  }

  // They are large, so growing their list step by step would be much of a small link.
  void reserve_alternatives() {
    std::size_t count = 0;
    for (const Declared& task : tasks_)
      count += task.placed.node->op == Op::Primitive ? 1 : task.added.size() + count_methods(task.placed);
    program_.alternatives.reserve(count);
    written_.reserve(count);
  }

  static std::size_t count_methods(const Placed& compound) {
    return static_cast<std::size_t>(std::ranges::count(compound.node->children, Op::Method, &Node::op));
  }

  void make_alternatives(std::uint32_t task) {
    const Declared& declared = tasks_[task];
    const std::uint32_t first = program_.alternatives.size();
    if (program_.tasks[task].primitive) {
      program_.alternatives.push({.task = task});
      written_.push(declared.placed);
    } else {
      const auto methods = environment_.arena.array<MethodInfo>(declared.added.size() + count_methods(declared.placed));
      auto next = methods.begin();
      for (const Placed& method : declared.added) add_method(task, method, true, *next++);
      for (const Node& child : declared.placed.node->children) {
        if (child.op == Op::Method) add_method(task, {&child, declared.placed.scope}, false, *next++);
      }
      program_.task_infos[task].methods = methods;
    }
    program_.tasks[task].alternatives = {first, program_.alternatives.size() - first};
  }

  void add_method(std::uint32_t task, const Placed& method, bool added, MethodInfo& info) {
    const std::string_view own_name = method.node->text;
    info.name = environment_.arena.join(
        {added ? method.scope->prefix : "", program_.task_infos[task].name, own_name.empty() ? "" : ".", own_name});
    info.position = method.origin().position();
    if (method.scope->instance != kNoIndex) info.instance = &program_.instances[method.scope->instance];
    if (!own_name.empty()) {
      if (const MethodName* earlier = environment_.methods.add(info.name, {task, program_.alternatives.size()})) {
        environment_.fail_duplicate(method, info.name, *written_[earlier->alternative].scope->source);
      }
    }
    program_.alternatives.push({.task = task, .method = &info, .added = added});
    written_.push(method);
  }

  Environment& environment_;
  Program& program_;
  List<Declared> tasks_;
  List<Placed> written_;
};

bool asks_path_length(const Program& program, const Term& term) {
  if (term.form == Form::Def && asks_path_length(program, program.defs[term.value].body)) return true;
  if (term.form == Form::Extern && program.externs[term.value].question == Question::Ground &&
      program.externs[term.value].subject == static_cast<std::uint32_t>(module::Function::PathLength))
    return true;
  return std::ranges::any_of(term.operands, [&](const Term& operand) { return asks_path_length(program, operand); });
}

class AlternativeBinder {
 public:
  AlternativeBinder(Environment& environment, std::uint32_t index, const Placed& written)
      : environment_(environment),
        index_(index),
        alternative_(&environment.program.alternatives[index]),
        written_(written),
        binder_(environment, written),
        bindings_(environment.arena),
        clauses_(environment.arena),
        subtasks_(environment.arena),
        holds_(environment.arena) {}

  void run() {
    const auto parameters = environment_.program.tasks[alternative_->task].parameters;
    const auto picks = environment_.parameters_of(written_, Op::Pick);
    const auto children = written_.node->children;
    alternative_->origin = written_.origin();
    for (const ParameterInfo& pick : picks) pick_words_ += pick.type->kind == Kind::Vector ? 4 : 1;
    next_let_ = static_cast<std::uint32_t>(parameters.size() + pick_words_);
    const LetCount lets = Binder::count_lets(environment_, written_, parameters);
    alternative_->let_count = lets.written + lets.for_holds;
    next_hold_let_ = next_let_ + lets.written;

    binder_.reserve_slots(next_let_ + alternative_->let_count);
    if (alternative_->added) add_skill_conditions();
    binder_.enter_parameters(parameters);
    bindings_.append(parameters);
    for (const Node& clause : children) bind_clause(clause);
    if (environment_.program.asks_world) add_path_test();
    alternative_->bindings = bindings_.span();
    alternative_->clauses = clauses_.span();
    alternative_->subtasks = subtasks_.span();
    alternative_->holds = holds_.span();
    alternative_->sources = sources_;
    alternative_->is_scoped = alternative_->method != nullptr &&
                              (alternative_->is_watched || !holds_.empty() || !alternative_->cleanup.empty());
    alternative_->local_count = binder_.slot_count();
    if (alternative_->method != nullptr) describe(*alternative_->method, picks);
  }

 private:
  void add_skill_conditions() {
    List<Term> conditions(environment_.scratch);
    binder_.add_skill_conditions(conditions);
    for (const Term& condition : conditions) clauses_.push({Op::Pre, condition, 0, condition.origin});
  }

  void bind_clause(const Node& clause) {
    const Origin origin = {&clause, alternative_->origin.unit};
    const auto number = [&] { return environment_.arena.make(binder_.number(clause.children[0])); };
    const auto seconds = [&] { return environment_.arena.make(binder_.typed(clause.children[0], kFloatType)); };
    switch (clause.op) {
      case Op::Pick:
        bindings_.push(environment_.finite_type_of(clause.children[0], written_));
        binder_.enter_local(bindings_.back(), bindings_.size() - 1);
        break;
      case Op::Let: {
        const Term value = binder_.any(clause.children[0]);
        binder_.enter_local(value.type, next_let_);
        for (const Term& word : value.words()) {
          const auto part = static_cast<std::size_t>(&word - value.words().data());
          clauses_.push({Op::Let, word, next_let_++, alternative_->origin, word_type(value.type, part)});
        }
        break;
      }
      case Op::PickItem: return bind_pick_from_source(clause, origin);
      case Op::Hold: return bind_hold(clause, origin);
      case Op::While: alternative_->is_watched = alternative_->method != nullptr; [[fallthrough]];
      case Op::Pre: clauses_.push({clause.op, binder_.typed(clause.children[0], kBoolType), 0, origin}); break;
      case Op::Cost: alternative_->cost = {number(), origin}; break;
      case Op::OrderBy: alternative_->order_by = number(); break;
      case Op::Duration: alternative_->duration = {seconds(), origin}; break;
      case Op::Cooldown:
        alternative_->cooldown = {
            clause.children[0].op == Op::Draw ? bind_drawn_cooldown(clause.children[0]) : seconds(), origin};
        add_cooldown_test(origin);
        break;
      case Op::Effect: alternative_->effect = planned(binder_.statements(clause.children)); break;
      case Op::Expect: alternative_->expect = planned(binder_.statements(clause.children)); break;
      case Op::Cleanup: alternative_->cleanup = binder_.live_statements(clause.children); break;
      case Op::Fallback:
        alternative_->fallback = std::min<std::uint32_t>(clause.number, std::numeric_limits<int>::max());
        break;
      case Op::Subtask: subtasks_.push(bind_subtask(environment_, binder_, clause)); break;
      case Op::DoFor:
      case Op::DoIf:
        subtasks_.push(bind_helper(environment_, binder_, {&clause, written_.scope}, *alternative_->method));
        alternative_ = &environment_.program.alternatives[index_];  // the helpers' own may have moved it
        break;
      default: break;
    }
  }

  void bind_pick_from_source(const Node& clause, const Origin& origin) {
    Term source = binder_.source(clause);
    if (source.over > limits::kCombinations) {
      environment_.fail({&clause, written_.scope},
                        {"this range has more numbers than the limit of {}", limits::kCombinations}, Code::TooLarge);
    }
    // A search can pause between a pick's alternatives, so no range is cut short here.
    if (source.is_range()) source.over = std::numeric_limits<Word>::max();
    if (sources_.empty()) sources_ = environment_.arena.array<const Term*>(pick_words_);
    if (source.type == kVectorType) return bind_vector_pick(source);
    const std::uint32_t slot = add_pick(source.type, source);
    binder_.enter_local(source.type, slot);
    // What space has to offer changes with every step that anyone takes, and a running plan keeps what it has chosen.
    if (const Op op = clause.children[1].op; op != Op::Range && op != Op::Read && op != Op::ListOf) return;
    const Term is_among = binder_.is_among(source, binder_.make(Form::Local, source.type, {}, slot));
    clauses_.push({Op::PickItem, binder_.checked(is_among), 0, origin});
  }

  // Gives its slot.
  std::uint32_t add_pick(TypeId type, const Term& source) {
    sources_[bindings_.size() - environment_.program.tasks[alternative_->task].parameters.size()] =
        environment_.arena.make(source);
    bindings_.push(type);
    return bindings_.size() - 1;
  }

  void bind_vector_pick(const Term& source) {
    const Term counter = binder_.new_local(kIntType);
    Term indices = binder_.source_over(counter, source.operands[0], source.operands[1], counter, source.over);
    indices.origin = source.origin;
    const Term index = binder_.make(Form::Local, kIntType, {}, add_pick(kSourceIndexType, indices));
    binder_.enter_local(kVectorType, bindings_.size());
    for (std::size_t part = 0; part < 3; ++part) {
      const Term word = binder_.checked(binder_.with_local(source.value, index, source.item()[part]));
      add_pick(word_type(kVectorType, part), binder_.source_over(counter, int_term(0), int_term(0), word, 1));
    }
  }

  void bind_hold(const Node& clause, const Origin& origin) {
    const Hold& hold = holds_.push(binder_.hold(clause, [&](const Term& argument) {
      clauses_.push({Op::Let, argument, next_hold_let_, origin, argument.type});
      return next_hold_let_++;
    }));
    clauses_.push({Op::Hold, binder_.available(clause, hold.arguments), 0, origin});
  }

  // Gives the longest that it can be.
  const Term* bind_drawn_cooldown(const Node& draw) {
    const Term low = binder_.typed(draw.children[0], kFloatType);
    const Term longest =
        binder_.computed(Arith::MaxFloat, kFloatType, low, binder_.typed(draw.children[1], kFloatType));
    binder_.set_live(true);
    alternative_->drawn_cooldown = environment_.arena.make(binder_.number(draw));
    binder_.set_live(false);
    return environment_.arena.make(longest);
  }

  // With no path, `path_length` is the largest float. A cost that comes to about that means that it cannot be done, and
  // must not beat a `fallback` by being a plan at all.
  void add_path_test() {
    constexpr float kEndless = 1e30F;
    const OptionalClause& cost = alternative_->cost;
    const auto asks = [&](const Term& term) { return asks_path_length(environment_.program, term); };
    const auto is_let_of_path = [&](const Clause& clause) { return clause.op == Op::Let && asks(clause.term); };
    if (cost.term == nullptr || (!asks(*cost.term) && std::ranges::none_of(clauses_, is_let_of_path))) return;
    const Term has_end = binder_.computed(Arith::LessFloat, kBoolType, binder_.convert(*cost.term, kFloatType),
                                          constant_term(kFloatType, float_word(kEndless)));
    clauses_.push({Op::Pre, binder_.checked(has_end), 0, cost.origin});
  }

  void add_cooldown_test(const Origin& origin) {
    Program& program = environment_.program;
    alternative_->cooldown_timer = *program.variable_ids.find(
        environment_.scratch.join({program.task_infos[alternative_->task].name, ".cooldown"}));
    Term timer = binder_.make(Form::Variable, kFloatType, {}, alternative_->cooldown_timer);
    timer.origin = origin;
    Term is_over = binder_.computed(Arith::Equal, kBoolType, timer, constant_term(kFloatType, 0));
    is_over.origin = origin;
    clauses_.push({Op::Pre, is_over, 0, origin});
  }

  Statements planned(Statements body) {
    for (const Statement& statement : body) {
      if (statement.target.form == Form::Variable)
        environment_.program.variables[statement.target.value].written = true;
      planned(statement.body);
      planned(statement.otherwise);
    }
    return body;
  }

  void describe(MethodInfo& info, std::span<const ParameterInfo> picks) {
    const auto names = environment_.arena.array<std::string_view>(alternative_->subtasks.size());
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = environment_.program.task_infos[alternative_->subtasks[i].task].name;
    info.picks = picks;
    info.subtasks = names;
    info.fallback = static_cast<int>(alternative_->fallback);
  }

  Environment& environment_;
  std::uint32_t index_;
  Alternative* alternative_;
  Placed written_;
  Binder binder_;
  List<TypeId> bindings_;
  List<Clause> clauses_;
  List<Subtask> subtasks_;
  List<Hold> holds_;
  std::span<const Term*> sources_;
  std::size_t pick_words_ = 0;
  std::uint32_t next_let_ = 0;
  std::uint32_t next_hold_let_ = 0;
};

}  // namespace

std::span<const Placed> declare_tasks(Environment& environment, std::span<const Placed> declarations) {
  return TaskDeclarer(environment).run(declarations);
}

void bind_alternative(Environment& environment, std::uint32_t index, const Placed& written) {
  AlternativeBinder(environment, index, written).run();
}

}  // namespace dandori::detail
