#include "tools/explain/condition_explainer.hpp"

#include <algorithm>
#include <deque>

#include "behavior/notes.hpp"
#include "format/expression_text.hpp"
#include "link/bind_program.hpp"
#include "link/binder.hpp"
#include "link/instantiate.hpp"
#include "support/assert.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

using detail::Placed;
using module::Op;

constexpr std::size_t kMostReadings = 12;

// The linker leaves through longjmp at an error, so each call into it needs a place to land.
template <class Step>
void link_step(detail::Escape& escape, const Step& step) {
  if (!escape.attempt(step)) fail(std::string(escape.error().message()));
}

bool has_event(const module::Node& node) {
  return node.op == Op::Starts || node.op == Op::Did || std::ranges::any_of(node.children, has_event);
}

}  // namespace

ConditionExplainer::ConditionExplainer(const DecisionQuery& query, const Library& library)
    : library_(library),
      start_(query.state->view()),
      environment_(*query.domain().schema, program_, arena_, arena_, escape_) {
  link_step(escape_, [&] { detail::bind_program(environment_, query.domain().loadout, {}); });
  find_declarations(query);
}

// The instances of a skill share its nodes, and have their alternatives in the order in which they were placed.
void ConditionExplainer::find_declarations(const DecisionQuery& query) {
  Program unused(arena_);
  detail::Environment environment(environment_.schema, unused, arena_, arena_, escape_);
  std::unordered_map<const module::Node*, std::deque<WrittenAlternative>> by_node;
  std::span<const Placed> declarations;
  link_step(escape_, [&] { declarations = detail::instantiate(environment, query.domain().loadout); });
  for (const Placed& placed : declarations) {
    const module::Node& node = *placed.node;
    if (node.op == Op::Prefer || node.op == Op::Require) preferences_.push_back(placed);
    if (node.op == Op::Primitive) by_node[&node].push_back({placed, &node});
    for (const module::Node& child : node.children) {
      if (child.op == Op::Method) by_node[&child].push_back({{&child, placed.scope}, &node});
    }
  }
  DANDORI_ASSERT(preferences_.size() == program_.preferences.size());
  for (const Alternative& alternative : program_.alternatives) {
    std::deque<WrittenAlternative>& written = by_node.at(alternative.origin.node);
    DANDORI_ASSERT(!written.empty());
    alternatives_.push_back(written.front());
    written.pop_front();
  }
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
  Frame frame = frame_of(alternatives_[alternative].placed, *alternatives_[alternative].owner, bound.bindings, locals);
  std::size_t next_pick = frame.locals.size();
  const detail::Clause* next_let = bound.clauses.data();
  for (const module::Node* child = frame.placed.node->children.data(); child != clause; ++child) {
    if (child->op == Op::Pick) {
      frame.locals.push_back({child->text, bound.bindings[next_pick], locals[next_pick]});
      ++next_pick;
    } else if (child->op == Op::Let) {
      while (next_let->op != Op::Let) ++next_let;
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
  for (const detail::Scope* scope = alternatives_[alternative].placed.scope; bound.added && scope != nullptr;
       scope = scope->user) {
    if (scope->when == nullptr || before-- != 0) continue;
    const Placed when{scope->when, scope};
    condition = {.keyword = "when", .position = when.origin().position()};
    narrow(scope->when->children[0], {when}, condition);
    return condition;
  }
  const module::Node& node = *clause.origin.node;
  condition.position = clause.origin.position();
  if (node.op == Op::Cooldown) {
    const Variable& timer = pad.program().variables[bound.cooldown_timer];
    condition.keyword = "cooldown";
    condition.text = std::string(timer.info.name) + " == 0";
    add(std::string(timer.info.name), {"", timer.type, pad.state().read(timer, 0)}, condition.values);
  } else {
    condition.keyword = node.op == Op::While ? "while" : "pre";
    narrow(node.children[0], frame_at(alternative, &node, locals), condition);
  }
  return condition;
}

std::string ConditionExplainer::form_of(std::uint32_t preference) const {
  const Placed& placed = preferences_[preference];
  const std::span<const TypeId> types = program_.preferences[preference].parameters;
  return text_of(placed.node->children[0], frame_of(placed, *placed.node, types, Words(types.size()).data()));
}

std::vector<Reading> ConditionExplainer::values_of(std::uint32_t preference, const Word* arguments, Scratchpad& pad) {
  pad_ = &pad;
  const Placed& placed = preferences_[preference];
  Frame frame = frame_of(placed, *placed.node, program_.preferences[preference].parameters, arguments);
  std::vector<Reading> values;
  read(placed.node->children[0], frame, values);
  return values;
}

std::string ConditionExplainer::cell_name(const Variable& variable, std::uint64_t cell) const {
  Word words[limits::kTableIndices];
  detail::indices_of(variable, cell, words);
  std::vector<Value> index;
  for (const detail::Axis& axis : variable.axes) index.push_back(value_of(start_, axis.type, words[index.size()]));
  return std::string(variable.info.name) + describe(index, library_);
}

std::string ConditionExplainer::text_of(const module::Node& node, const Frame& frame) {
  return compiler::expression_text(node, names_of(frame.locals));
}

ConditionExplainer::Local ConditionExplainer::evaluate(const module::Node& node, const Frame& frame) {
  detail::Binder binder(environment_, frame.placed);
  Words words;
  for (const Local& local : frame.locals) {
    binder.enter_local(local.type, static_cast<std::uint32_t>(words.size()));
    words.push_back(local.word);
  }
  binder.reserve_slots(static_cast<std::uint32_t>(words.size()));
  detail::Term term;
  // A part may be past a limit although the whole, which was folded, is not. It then counts as true, and so is not
  // blamed.
  if (!escape_.attempt([&] { term = binder.any(node); })) {
    environment_.depth = 0;
    return {"", detail::kBoolType, 1};
  }
  words.resize(binder.slot_count());
  DANDORI_ASSERT(pad_ != nullptr);
  Words def_locals(program_.def_local_words);
  Evaluator evaluator(*pad_->start().domain, start_.roster, pad_->state(), def_locals.data());
  return {"", term.type, evaluator.value(term, words.data())};
}

// Null for what is not a const, a var or a def.
const detail::ValueName* ConditionExplainer::meaning_of(const module::Node& node, const Frame& frame) const {
  if (node.op != Op::Read && node.op != Op::Apply) return nullptr;
  const std::string name = std::string(node.scoped ? frame.placed.scope->prefix : "") + std::string(node.text);
  detail::ValueName* const* found = environment_.values.find(name);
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
    frame = frame_of(def->declaration, *def->declaration.node, types, arguments.data());
    part = &false_part(def->declaration.node->children[1], frame);
    condition.meaning = text_of(*part, frame);
  }
  read(*part, frame, condition.values);
}

void ConditionExplainer::read(const module::Node& node, Frame& frame, std::vector<Reading>& values) {
  if (values.size() == kMostReadings || (module::shape_of(node.op).roles & module::kPattern) != 0) return;
  if (node.op == Op::Local) return add(std::string(frame.locals[node.number].name), frame.locals[node.number], values);
  if (node.op >= Op::Exists && node.op <= Op::Best) {
    if (has_event(node)) return;
    if (node.op == Op::Exists || node.op == Op::Forall) return read_witness(node, frame, values);
    return add(text_of(node, frame), evaluate(node, frame), values);
  }
  const bool is_named = meaning_of(node, frame) != nullptr;
  if (is_named && !has_event(node)) {
    std::vector<Value> arguments;
    for (const module::Node& child : node.children) {
      const Local argument = evaluate(child, frame);
      arguments.push_back(value_of(start_, argument.type, argument.word));
    }
    add(std::string(node.text) + describe(arguments, library_), evaluate(node, frame), values);
  }
  for (const module::Node& child : node.children) {
    // A plain argument already shows in the name.
    if (!is_named || !child.children.empty()) read(child, frame, values);
  }
}

// The first member that decides an `exists` or a `forall`, if one does.
void ConditionExplainer::read_witness(const module::Node& loop, Frame& frame, std::vector<Reading>& values) {
  TypeId type = 0;
  link_step(escape_, [&] { type = environment_.type_of(loop.children[0].children[0], frame.placed); });
  frame.locals.push_back({loop.children[0].text, type});
  for (const Word member : detail::members_of(environment_.schema.types[type], start_.roster)) {
    frame.locals.back().word = member;
    if ((evaluate(loop.children[1], frame).word != 0) != (loop.op == Op::Exists)) continue;
    add(std::string(frame.locals.back().name), frame.locals.back(), values);
    read(loop.children[1], frame, values);
    break;
  }
  frame.locals.pop_back();
}

void ConditionExplainer::add(std::string name, const Local& local, std::vector<Reading>& values) const {
  if (values.size() < kMostReadings && std::ranges::find(values, name, &Reading::name) == values.end())
    values.push_back({std::move(name), value_of(start_, local.type, local.word)});
}

}  // namespace dandori::tools::explain
