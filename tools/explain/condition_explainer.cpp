#include "tools/explain/condition_explainer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "behavior/notes.hpp"
#include "format/expression_text.hpp"
#include "space_nodes.hpp"
#include "support/assert.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

using detail::Placed;
using module::Op;

constexpr std::size_t kMostReadings = 12;

bool has_event(const module::Node& node) {
  return node.op == Op::Starts || node.op == Op::Did || std::ranges::any_of(node.children, has_event);
}

ValueWords term_words(const detail::Term& term, Evaluator& evaluator, Word* locals) {
  ValueWords words = {};
  for (std::size_t at = 0; at < term.words().size(); ++at) words[at] = evaluator.value(term.words()[at], locals);
  return words;
}

// It reads like a table's cell, so it is shown with its arguments' values.
bool is_like_cell(const module::Node& node) {
  return node.op == Op::Available || node.op == Op::Holders || node.op == Op::Sensed || compiler::is_body_value(node);
}

// It is shown as it was written, beside what it reads. A vector's part, or one that is made of parts, tells nothing
// more.
bool is_worked_out(const module::Node& node) {
  if (node.op == Op::Function) return !compiler::is_function(node, module::Function::Vector, module::Function::Z);
  return node.op == Op::At || node.op == Op::LayerAt;
}

std::string cell_text(const module::Node& node, const std::string& arguments) {
  if (node.op == Op::Function) return module::kSignatures[node.number].name + arguments;
  if (node.op == Op::Sensed) return fmt::format("{}.{}{}", node.text, node.children[0].text, arguments);
  if (node.op != Op::Available && node.op != Op::Holders) return std::string(node.text) + arguments;
  return fmt::format("{}({}{})", node.op == Op::Available ? "available" : "holders", node.text, arguments);
}

}  // namespace

ConditionExplainer::ConditionExplainer(const DecisionQuery& query, const Library& library)
    : library_(library),
      start_(query.state->view()),
      written_(query.domain()),
      with_own_defs_(detail::Shared<DomainData>::make(compiler::kThrowingAllocator, *query.domain().schema)) {
  with_own_defs_->program = query.domain().program;
}

ConditionExplainer::Local ConditionExplainer::local_at(std::string_view name, TypeId type, const Word* words) {
  Local local = {name, type};
  std::copy_n(words, detail::width_of(type), local.words.begin());
  return local;
}

ConditionExplainer::Frame ConditionExplainer::frame_of(const Placed& placed, const module::Node& owner,
                                                       std::span<const TypeId> types, const Word* arguments) const {
  Frame frame{placed};
  std::size_t at = 0;
  for (const module::Node& child : owner.children) {
    if (child.op != Op::Parameter && child.op != Op::OptionalParameter) continue;
    frame.locals.push_back(local_at(child.text, detail::whole_type(types[at]), arguments + at));
    at += detail::width_of(frame.locals.back().type);
  }
  return frame;
}

const Placed& ConditionExplainer::declaration_of(const detail::SpatialQuery& query) const {
  return (*written_.environment().values.find(query.name))->declaration;
}

ConditionExplainer::Frame ConditionExplainer::frame_of(const detail::SpatialQuery& query, const Word* arguments) const {
  const Placed& placed = declaration_of(query);
  return frame_of(placed, *placed.node, program_.externs[query.question].parameters, arguments);
}

ConditionExplainer::Frame ConditionExplainer::frame_at(std::uint32_t alternative, const module::Node* clause,
                                                       const Word* locals) const {
  const Alternative& bound = program_.alternatives[alternative];
  const auto& [placed, owner] = written_.alternative(alternative);
  Frame frame = frame_of(placed, *owner, bound.bindings, locals);
  const std::vector<WrittenPick> picks = picks_of(program_, bound);
  auto pick = picks.begin();
  std::size_t next_clause = 0;
  for (const module::Node* child = frame.placed.node->children.data(); child != clause; ++child) {
    if (child->op == Op::Pick || child->op == Op::PickItem) {
      frame.locals.push_back(local_at(child->text, pick->type, locals + pick->value_slot()));
      ++pick;
    } else if (child->op == Op::Let) {
      const detail::Clause& let = next_written_let(bound, next_clause);
      frame.locals.push_back(local_at(child->text, detail::whole_type(let.type), locals + let.slot));
      next_clause += detail::width_of(frame.locals.back().type);
    }
  }
  return frame;
}

Condition ConditionExplainer::failed_condition(std::uint32_t alternative, const detail::Clause& clause,
                                               const Word* locals, Scratchpad& pad) {
  pad_ = &pad;
  const Alternative& bound = pad.program().alternatives[alternative];
  Condition condition;
  // The `when` of each skill around an added method comes before its own clauses.
  auto before = static_cast<std::size_t>(&clause - bound.clauses.data());
  for (const detail::Scope* scope = written_.alternative(alternative).placed.scope; bound.added && scope != nullptr;
       scope = scope->user) {
    if (scope->has_condition() && before-- == 0) return failed_when(*scope);
  }
  const module::Node& node = *clause.origin.node;
  // A pick that has just been taken from its source is among its items.
  DANDORI_ASSERT(node.op != Op::PickItem);
  condition.position = clause.origin.position();
  if (node.op == Op::Cooldown) {
    const Variable& timer = pad.program().variables[bound.cooldown_timer];
    condition.keyword = "cooldown";
    condition.text = std::string(timer.info.name) + " == 0";
    add(std::string(timer.info.name), {"", timer.type, {pad.state().read(timer, 0)}}, condition.values);
  } else if (node.op == Op::Hold) {
    Frame frame = frame_at(alternative, &node, locals);
    condition.keyword = "hold";
    condition.text = text_of(node, frame);
    for (const module::Node& child : node.children) read(child, frame, condition.values);
  } else if (node.op == Op::Cost) {
    Frame frame = frame_at(alternative, &node, locals);
    condition.keyword = "cost";
    condition.text = text_of(node.children[0], frame) + " < 1e30";
    read(node.children[0], frame, condition.values);
  } else {
    condition.keyword = node.op == Op::While ? "while" : "pre";
    narrow(node.children[0], frame_at(alternative, &node, locals), condition);
  }
  return condition;
}

Condition ConditionExplainer::empty_source(std::uint32_t alternative, const Picks::EmptySource& empty,
                                           Scratchpad& pad) {
  pad_ = &pad;
  Frame frame = frame_at(alternative, empty.pick, empty.locals.data());
  Condition condition = {.keyword = "pick",
                         .text = project::pick_text(*empty.pick, names_of(frame.locals)),
                         .position = Placed{empty.pick, frame.placed.scope}.origin().position()};
  read(empty.pick->children[1], frame, condition.values);
  return condition;
}

Condition ConditionExplainer::failed_when(const detail::SpatialQuery& query, const module::Node& option,
                                          const Word* arguments, Scratchpad& pad) {
  pad_ = &pad;
  const Frame frame = frame_of(query, arguments);
  Condition condition = {.keyword = "when"};
  for (const module::Node& clause : option.children) {
    if (clause.op != Op::When || holds(clause.children[0], frame)) continue;
    condition.position = Placed{&clause, frame.placed.scope}.origin().position();
    narrow(clause.children[0], frame, condition);
    break;
  }
  return condition;
}

std::size_t ConditionExplainer::false_operand(const detail::SpatialQuery& query, const module::Node& option,
                                              const module::Node& where, const Word* arguments, const ValueWords& item,
                                              Scratchpad& pad) {
  const module::Node& condition = where.children[0];
  if (condition.op != Op::And) return 0;
  pad_ = &pad;
  Frame frame = frame_of(query, arguments);
  frame.locals.push_back({option.children[0].text, type_of(option.children[0], frame), item});
  std::size_t at = 0;
  while (at + 1 < condition.children.size() && holds(condition.children[at], frame)) ++at;
  return at;
}

Value ConditionExplainer::default_of(const detail::SpatialQuery& query, const module::Node& parameter,
                                     Scratchpad& pad) {
  pad_ = &pad;
  return value_of(evaluate(parameter.children[1], {declaration_of(query)}));
}

// That of the `use` comes first.
Condition ConditionExplainer::failed_when(const detail::Scope& scope) {
  const Placed& of_use = scope.use_when;
  const bool is_of_use =
      scope.when == nullptr || (of_use.node != nullptr && !holds(of_use.node->children[0], {of_use}));
  const Placed when = is_of_use ? of_use : Placed{scope.when, &scope};
  Condition condition = {.keyword = "when", .position = when.origin().position(), .is_of_skill = true};
  narrow(when.node->children[0], {when}, condition);
  return condition;
}

TypeId ConditionExplainer::type_of(const module::Node& variable, const Frame& frame) {
  TypeId type = 0;
  written_.must([&] { type = written_.environment().type_of(variable.children[0], frame.placed); });
  return type;
}

void ConditionExplainer::enter(const OpenEntry& entry, Frame& frame) {
  const module::Node& variable = entry.node->children[0];
  if (entry.node->op == Op::DoFor) frame.locals.push_back({variable.text, type_of(variable, frame), entry.item});
}

std::vector<Enclosure> ConditionExplainer::enclosures(std::uint32_t method, const Word* locals,
                                                      std::span<const OpenEntry> entries) {
  if (entries.empty()) return {};
  Frame frame = frame_at(method, entries[0].node, locals);
  std::vector<Enclosure> enclosures;
  for (const OpenEntry& entry : entries) {
    enclosures.push_back({project::heading_of(*entry.node, names_of(frame.locals)), entry.is_else});
    enter(entry, frame);
    if (entry.node->op != Op::DoFor) continue;
    const Local& item = frame.locals.back();
    enclosures.back().item = {std::string(item.name), value_of(item)};
  }
  return enclosures;
}

Condition ConditionExplainer::closed_entry(std::uint32_t method, const Word* locals, std::span<const OpenEntry> entries,
                                           Scratchpad& pad) {
  pad_ = &pad;
  Frame frame = frame_at(method, entries[0].node, locals);
  for (const OpenEntry& entry : entries.first(entries.size() - 1)) enter(entry, frame);
  const OpenEntry& closed = entries.back();
  const module::Node& head = closed.node->children[0];
  Condition condition = {.keyword = closed.node->op == Op::DoFor ? "for"
                                    : closed.is_else             ? "else"
                                                                 : "if",
                         .position = Placed{closed.node, frame.placed.scope}.origin().position()};
  if (condition.keyword == "if") {
    narrow(head, frame, condition);
  } else {
    condition.text = text_of(head, frame);
    read(head, frame, condition.values);
  }
  return condition;
}

std::string ConditionExplainer::form_of(std::uint32_t preference) const {
  const Placed& placed = written_.preference(preference);
  const std::span<const TypeId> types = program_.preferences[preference].parameters;
  return text_of(placed.node->children[0], frame_of(placed, *placed.node, types, Words(types.size()).data()));
}

std::vector<Reading> ConditionExplainer::values_of(std::uint32_t preference, const Word* arguments, Scratchpad& pad) {
  pad_ = &pad;
  const Placed& placed = written_.preference(preference);
  Frame frame = frame_of(placed, *placed.node, program_.preferences[preference].parameters, arguments);
  std::vector<Reading> values;
  read(placed.node->children[0], frame, values);
  return values;
}

std::string ConditionExplainer::index_text(const Variable& variable, std::uint64_t cell) const {
  Word words[limits::kTableIndices];
  detail::indices_of(variable, cell, words);
  std::vector<Value> index;
  for (const detail::Axis& axis : variable.axes)
    index.push_back(explain::value_of(start_, axis.type, words + index.size()));
  return describe(index, library_);
}

std::string ConditionExplainer::text_of(const module::Node& node, const Frame& frame) {
  return compiler::expression_text(node, names_of(frame.locals));
}

// Calls `use(evaluator, bound, locals)` with what `bind(binder)` gives, unless that is past a limit, as a part may
// be although the whole, which was folded, is not.
template <class Bind, class Use>
void ConditionExplainer::with_term(const Frame& frame, const Bind& bind, const Use& use) {
  detail::Binder binder(written_.environment(), frame.placed);
  Words words;
  for (const Local& local : frame.locals) {
    binder.enter_local(local.type, static_cast<std::uint32_t>(words.size()));
    words.insert(words.end(), local.words.begin(), local.words.begin() + detail::width_of(local.type));
  }
  binder.reserve_slots(static_cast<std::uint32_t>(words.size()));
  decltype(bind(binder)) bound;
  if (!written_.attempt([&] { bound = bind(binder); })) return;
  words.resize(binder.slot_count());
  DANDORI_ASSERT(pad_ != nullptr);
  with_own_defs_->program.defs = program_.defs;
  with_own_defs_->program.def_local_words = program_.def_local_words;
  Words def_locals(program_.def_local_words);
  Evaluator evaluator(*with_own_defs_, start_.roster, pad_->state(), def_locals.data());
  use(evaluator, bound, words.data());
}

// What cannot be bound counts as true, and so is not blamed.
ConditionExplainer::Local ConditionExplainer::evaluate(const module::Node& node, const Frame& frame) {
  Local result = {"", detail::kBoolType, {1}};
  with_term(
      frame, [&](detail::Binder& binder) { return binder.any(node); },
      [&](Evaluator& evaluator, const detail::Term& term, Word* locals) {
        result = {"", term.type, term_words(term, evaluator, locals)};
      });
  return result;
}

// What the Parameter or the Item of a loop runs over.
std::vector<ValueWords> ConditionExplainer::items_in(const module::Node& variable, const Frame& frame) {
  std::vector<ValueWords> items;
  if (variable.op != Op::Item) {
    for (const Word member :
         detail::members_of(written_.environment().schema.types[type_of(variable, frame)], start_.roster))
      items.push_back({member});
    return items;
  }
  with_term(
      frame, [&](detail::Binder& binder) { return binder.source(variable); },
      [&](Evaluator& evaluator, const detail::Term& source, Word* locals) {
        ValueWords item = {};
        evaluator.for_each_item(source, locals, item.data(), [&] {
          items.push_back(item);
          return true;
        });
      });
  return items;
}

// Null for what is not a const, a var or a def.
const detail::ValueName* ConditionExplainer::meaning_of(const module::Node& node, const Frame& frame) const {
  if (node.op != Op::Read && node.op != Op::Apply) return nullptr;
  const std::string name = std::string(node.scoped ? frame.placed.scope->prefix : "") + std::string(node.text);
  detail::ValueName* const* found = written_.environment().values.find(name);
  return found == nullptr ? nullptr : *found;
}

const module::Node& ConditionExplainer::false_part(const module::Node& node, const Frame& frame) {
  if (node.op != Op::And) return node;
  for (const module::Node& child : node.children) {
    if (!holds(child, frame)) return false_part(child, frame);
  }
  return node;
}

void ConditionExplainer::narrow(const module::Node& node, Frame frame, Condition& condition) {
  condition.text = text_of(node, frame);
  const module::Node* part = &false_part(node, frame);
  if (part != &node) condition.part = text_of(*part, frame);
  for (const detail::ValueName* def = meaning_of(*part, frame); def != nullptr && def->is == detail::ValueName::Is::Def;
       def = meaning_of(*part, frame)) {
    std::vector<Value> given;
    for (const module::Node& child : part->children) given.push_back(value_of(evaluate(child, frame)));
    const std::span<const TypeId> types = program_.defs[def->index].parameters;
    const Words arguments = words_of(start_, types, given);
    // A skill's argument that may change is a def too.
    const bool is_argument = def->declaration.node->op == Op::SkillParameter;
    frame = is_argument ? Frame{def->expression}
                        : frame_of(def->declaration, *def->declaration.node, types, arguments.data());
    part = &false_part(is_argument ? frame.placed.node->children.back() : frame.placed.node->children[1], frame);
    condition.meaning = text_of(*part, frame);
  }
  read(*part, frame, condition.values);
}

void ConditionExplainer::read(const module::Node& node, Frame& frame, std::vector<Reading>& values) {
  if (values.size() == kMostReadings || (module::shape_of(node.op).roles & module::kPattern) != 0) return;
  if (node.op == Op::Local) return add(std::string(frame.locals[node.number].name), frame.locals[node.number], values);
  if (node.op >= Op::Exists && node.op <= Op::Best) {
    if (has_event(node)) return;
    if (node.op == Op::Exists || node.op == Op::Forall) {
      read_witness(node, frame, values);
    } else {
      add(text_of(node, frame), evaluate(node, frame), values);
    }
    return read(node.children[0], frame, values);
  }
  if (node.op == Op::Item) return read_source(node, frame, values);
  const detail::ValueName* meaning = meaning_of(node, frame);
  if (node.op == Op::Remembered || (meaning != nullptr && meaning->list != nullptr))
    return read_list(node, frame, values);
  if (meaning != nullptr || is_like_cell(node)) return read_call(node, frame, values);
  if (is_worked_out(node) && !has_event(node)) add(text_of(node, frame), evaluate(node, frame), values);
  for (const module::Node& child : node.children) read(child, frame, values);
}

void ConditionExplainer::read_list(const module::Node& name, const Frame& frame, std::vector<Reading>& values) {
  const auto bind = [&](detail::Binder& binder) {
    const detail::BoundList list = binder.list(name);
    for (const detail::Term& item : list.items) binder.checked(item);
    return list;
  };
  with_term(frame, bind, [&](Evaluator& evaluator, const detail::BoundList& list, Word* locals) {
    std::vector<Value> items;
    if (list.is_variable()) items = pad_->items(pad_->program().variables[list.variable]);
    for (const detail::Term& item : list.items)
      items.push_back(value_of({"", list.type, term_words(item, evaluator, locals)}));
    add({std::string(name.text), std::move(items)}, values);
  });
}

// The points of a grid or the like are too many to tell anything.
void ConditionExplainer::read_source(const module::Node& item, Frame& frame, std::vector<Reading>& values) {
  const module::Node& source = item.children[1];
  if (source.op == Op::Near || source.op == Op::Results) {
    const TypeId type = type_of(item, frame);
    std::vector<Value> items;
    for (const ValueWords& words : items_in(item, frame)) items.push_back(value_of({"", type, words}));
    add({text_of(source, frame), std::move(items)}, values);
  }
  read(source, frame, values);
}

// Of a name or the like, which is shown with its arguments' values.
void ConditionExplainer::read_call(const module::Node& node, Frame& frame, std::vector<Reading>& values) {
  if (!has_event(node)) {
    std::vector<Value> arguments;
    for (const module::Node& child : node.children.subspan(node.op == Op::Sensed ? 1 : 0))
      arguments.push_back(value_of(evaluate(child, frame)));
    add(cell_text(node, describe(arguments, library_)), evaluate(node, frame), values);
  }
  for (const module::Node& child : node.children) {
    // A plain argument already shows in the name.
    if (!child.children.empty()) read(child, frame, values);
  }
}

// The first member that decides an `exists` or a `forall`, if one does.
void ConditionExplainer::read_witness(const module::Node& loop, Frame& frame, std::vector<Reading>& values) {
  const std::vector<ValueWords> members = items_in(loop.children[0], frame);
  std::size_t slot = 0;
  for (const Local& local : frame.locals) slot += detail::width_of(local.type);
  frame.locals.push_back({loop.children[0].text, type_of(loop.children[0], frame)});
  std::optional<ValueWords> witness;
  with_term(
      frame, [&](detail::Binder& binder) { return binder.any(loop.children[1]); },
      [&](Evaluator& evaluator, const detail::Term& body, Word* locals) {
        const auto found = std::ranges::find_if(members, [&](const ValueWords& member) {
          std::copy_n(member.begin(), detail::width_of(frame.locals.back().type), locals + slot);
          return evaluator.holds(body, locals) == (loop.op == Op::Exists);
        });
        if (found != members.end()) witness = *found;
      });
  if (witness) {
    frame.locals.back().words = *witness;
    add(std::string(frame.locals.back().name), frame.locals.back(), values);
    read(loop.children[1], frame, values);
  }
  frame.locals.pop_back();
}

void ConditionExplainer::add(std::string name, const Local& local, std::vector<Reading>& values) const {
  add({std::move(name), value_of(local)}, values);
}

void ConditionExplainer::add(Reading reading, std::vector<Reading>& values) {
  if (values.size() < kMostReadings && std::ranges::find(values, reading.name, &Reading::name) == values.end())
    values.push_back(std::move(reading));
}

}  // namespace dandori::tools::explain
