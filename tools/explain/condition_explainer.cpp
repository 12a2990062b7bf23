#include "tools/explain/condition_explainer.hpp"

#include <algorithm>

#include "behavior/notes.hpp"
#include "format/expression_text.hpp"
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

}  // namespace

ConditionExplainer::ConditionExplainer(const DecisionQuery& query, const Library& library)
    : library_(library),
      start_(query.state->view()),
      written_(query.domain()),
      with_own_defs_(detail::Shared<DomainData>::make(compiler::kThrowingAllocator, *query.domain().schema)) {
  with_own_defs_->program = query.domain().program;
}

ConditionExplainer::Frame ConditionExplainer::frame_of(const Placed& placed, const module::Node& owner,
                                                       std::span<const TypeId> types, const Word* arguments) const {
  Frame frame{placed};
  for (const module::Node& child : owner.children) {
    const std::size_t at = frame.locals.size();
    if (child.op == Op::Parameter) frame.locals.push_back({child.text, types[at], arguments[at]});
  }
  return frame;
}

ConditionExplainer::Frame ConditionExplainer::frame_at(std::uint32_t alternative, const module::Node* clause,
                                                       const Word* locals) const {
  const Alternative& bound = program_.alternatives[alternative];
  const auto& [placed, owner] = written_.alternative(alternative);
  Frame frame = frame_of(placed, *owner, bound.bindings, locals);
  std::size_t next_pick = frame.locals.size();
  const detail::Clause* next_let = bound.clauses.data();
  for (const module::Node* child = frame.placed.node->children.data(); child != clause; ++child) {
    if (child->op == Op::Pick || child->op == Op::PickItem) {
      frame.locals.push_back({child->text, bound.bindings[next_pick], locals[next_pick]});
      ++next_pick;
    } else if (child->op == Op::Let) {
      // The arguments of a `hold` are lets too.
      while (next_let->op != Op::Let || next_let->origin.node->op == Op::Hold) ++next_let;
      frame.locals.push_back({child->text, next_let->term.type, locals[next_let->slot]});
      ++next_let;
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
  condition.position = clause.origin.position();
  if (node.op == Op::Cooldown) {
    const Variable& timer = pad.program().variables[bound.cooldown_timer];
    condition.keyword = "cooldown";
    condition.text = std::string(timer.info.name) + " == 0";
    add(std::string(timer.info.name), {"", timer.type, pad.state().read(timer, 0)}, condition.values);
  } else if (node.op == Op::Hold || node.op == Op::PickItem) {
    Frame frame = frame_at(alternative, &node, locals);
    const bool is_hold = node.op == Op::Hold;
    condition.keyword = is_hold ? "hold" : "pick";
    condition.text = is_hold ? text_of(node, frame) : project::pick_text(node, names_of(frame.locals));
    for (const module::Node& child : node.children.subspan(is_hold ? 0 : 1)) read(child, frame, condition.values);
  } else {
    condition.keyword = node.op == Op::While ? "while" : "pre";
    narrow(node.children[0], frame_at(alternative, &node, locals), condition);
  }
  return condition;
}

// That of the `use` comes first.
Condition ConditionExplainer::failed_when(const detail::Scope& scope) {
  const Placed& of_use = scope.use_when;
  const bool is_of_use =
      scope.when == nullptr || (of_use.node != nullptr && evaluate(of_use.node->children[0], {of_use}).word == 0);
  const Placed when = is_of_use ? of_use : Placed{scope.when, &scope};
  Condition condition = {.keyword = "when", .position = when.origin().position()};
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
    enclosures.back().item = {std::string(item.name), value_of(start_, item.type, item.word)};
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
  for (const detail::Axis& axis : variable.axes) index.push_back(value_of(start_, axis.type, words[index.size()]));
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
    words.push_back(local.word);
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
  Local result = {"", detail::kBoolType, 1};
  with_term(
      frame, [&](detail::Binder& binder) { return binder.any(node); },
      [&](Evaluator& evaluator, const detail::Term& term, Word* locals) {
        result = {"", term.type, evaluator.value(term, locals)};
      });
  return result;
}

// What the Parameter or the Item of a loop runs over.
Words ConditionExplainer::items_in(const module::Node& variable, const Frame& frame) {
  if (variable.op != Op::Item) {
    const auto members =
        detail::members_of(written_.environment().schema.types[type_of(variable, frame)], start_.roster);
    return {members.begin(), members.end()};
  }
  Words items;
  with_term(
      frame, [&](detail::Binder& binder) { return binder.source(variable); },
      [&](Evaluator& evaluator, const detail::Term& source, Word* locals) {
        detail::Words item;
        evaluator.for_each_item(source, locals, item.data(), [&] {
          items.push_back(item[0]);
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
    if (evaluate(child, frame).word == 0) return false_part(child, frame);
  }
  return node;
}

void ConditionExplainer::narrow(const module::Node& node, Frame frame, Condition& condition) {
  condition.text = text_of(node, frame);
  const module::Node* part = &false_part(node, frame);
  if (part != &node) condition.part = text_of(*part, frame);
  for (const detail::ValueName* def = meaning_of(*part, frame); def != nullptr && def->is == detail::ValueName::Is::Def;
       def = meaning_of(*part, frame)) {
    Words arguments;
    const std::span<const TypeId> types = program_.defs[def->index].parameters;
    for (const module::Node& child : part->children) {
      const Local argument = evaluate(child, frame);
      arguments.push_back(word_of(start_, types[arguments.size()], value_of(start_, argument.type, argument.word)));
    }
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
  const detail::ValueName* meaning = meaning_of(node, frame);
  if (meaning != nullptr && meaning->list != nullptr) return read_list(node, frame, values);
  if (meaning != nullptr || node.op == Op::Available || node.op == Op::Holders) return read_call(node, frame, values);
  if (node.op == Op::At && !has_event(node)) add(text_of(node, frame), evaluate(node, frame), values);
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
      items.push_back(value_of(start_, list.type, evaluator.value(item, locals)));
    add({std::string(name.text), std::move(items)}, values);
  });
}

// Of a name or a resource, which is shown with its arguments' values.
void ConditionExplainer::read_call(const module::Node& node, Frame& frame, std::vector<Reading>& values) {
  if (!has_event(node)) {
    std::vector<Value> arguments;
    for (const module::Node& child : node.children) {
      const Local argument = evaluate(child, frame);
      arguments.push_back(value_of(start_, argument.type, argument.word));
    }
    std::string name = std::string(node.text) + describe(arguments, library_);
    if (node.op == Op::Available || node.op == Op::Holders)
      name = (node.op == Op::Available ? "available(" : "holders(") + name + ")";
    add(std::move(name), evaluate(node, frame), values);
  }
  for (const module::Node& child : node.children) {
    // A plain argument already shows in the name.
    if (!child.children.empty()) read(child, frame, values);
  }
}

// The first member that decides an `exists` or a `forall`, if one does.
void ConditionExplainer::read_witness(const module::Node& loop, Frame& frame, std::vector<Reading>& values) {
  const Words members = items_in(loop.children[0], frame);
  frame.locals.push_back({loop.children[0].text, type_of(loop.children[0], frame)});
  std::optional<Word> witness;
  with_term(
      frame, [&](detail::Binder& binder) { return binder.any(loop.children[1]); },
      [&](Evaluator& evaluator, const detail::Term& body, Word* locals) {
        const auto found = std::ranges::find_if(members, [&](Word member) {
          locals[frame.locals.size() - 1] = member;
          return evaluator.holds(body, locals) == (loop.op == Op::Exists);
        });
        if (found != members.end()) witness = *found;
      });
  if (witness) {
    frame.locals.back().word = *witness;
    add(std::string(frame.locals.back().name), frame.locals.back(), values);
    read(loop.children[1], frame, values);
  }
  frame.locals.pop_back();
}

void ConditionExplainer::add(std::string name, const Local& local, std::vector<Reading>& values) const {
  add({std::move(name), value_of(start_, local.type, local.word)}, values);
}

void ConditionExplainer::add(Reading reading, std::vector<Reading>& values) {
  if (values.size() < kMostReadings && std::ranges::find(values, reading.name, &Reading::name) == values.end())
    values.push_back(std::move(reading));
}

}  // namespace dandori::tools::explain
