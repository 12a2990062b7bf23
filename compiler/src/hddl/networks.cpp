#include "hddl/networks.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"

namespace dandori::compiler::hddl {
namespace {

struct Entry {
  const Form* label = nullptr;  // or else the task's name
  const Form* call = nullptr;
  std::vector<std::size_t> later;
  std::size_t earlier_count = 0;
};

void add_orderings(const Form& orderings, const Names& labels, std::vector<Entry>& entries) {
  for (const Form* ordering : conjuncts(orderings)) {
    const std::span<const Form> words = ordering->items;
    if (words.size() != 3 || (words[0].key() != "<" && words[1].key() != "<"))
      fail(*ordering, "expected (< FIRST SECOND)");
    const Id first = labels.find(words[words[0].key() == "<" ? 1 : 0]);
    entries[first].later.push_back(labels.find(words[2]));
  }
}

std::vector<const Form*> calls_in_order(const Fields& fields) {
  std::vector<Entry> entries;
  Names labels("subtask");
  for (const Form* form : conjuncts(fields[":subtasks"])) {
    if (form->items[0].is_list()) fail(*form, "expected a subtask; join several with 'and'");
    const bool labelled = form->items.size() == 2 && form->items[1].is_list();
    if (labelled) labels.add_new(form->items[0], entries.size());
    if (fields.subtasks_are_ordered() && !entries.empty()) entries.back().later.push_back(entries.size());
    entries.push_back({form->items.data(), labelled ? &form->items[1] : form});
  }
  add_orderings(fields[":ordering"], labels, entries);
  for (const Entry& entry : entries) {
    for (const std::size_t later : entry.later) ++entries[later].earlier_count;
  }
  std::vector<const Entry*> ready;
  for (const Entry& entry : entries) {
    if (entry.earlier_count == 0) ready.push_back(&entry);
  }
  std::vector<const Form*> calls;
  while (calls.size() < entries.size()) {
    if (ready.empty()) fail(fields[":ordering"], "these orderings form a cycle");
    if (ready.size() > 1) {
      fail(*ready[1]->label, "partially ordered networks are not supported: nothing orders '{}' and '{}'",
           ready[0]->label->text, ready[1]->label->text);
    }
    const Entry& next = *ready.back();
    ready.clear();
    calls.push_back(next.call);
    for (const std::size_t later : next.later) {
      if (--entries[later].earlier_count == 0) ready.push_back(&entries[later]);
    }
  }
  return calls;
}

Subtask read_call(const Vocabulary& vocabulary, const Scope& scope, const Form& call) {
  if (expect_list(call, "a task with its arguments").empty()) fail(call, "expected a task with its arguments");
  const Id task = vocabulary.tasks.find(call.items[0]);
  return {task, scope.arguments(call, vocabulary.model.tasks[task].arity)};
}

// The method's first variables stand for the task's parameters. What the head has in their places either takes their
// numbers, or must equal them.
void unify_head(Model& model, const Task& task, const std::vector<Term>& head, Method& method) {
  std::vector<Term> renamed(method.variables.size());
  for (std::size_t i = 0; i < renamed.size(); ++i) renamed[i] = Term::variable(i);
  for (std::size_t i = 0; i < head.size(); ++i) {
    const Term parameter = Term::variable(i);
    if (!head[i].is_variable() || renamed[head[i].id] != head[i]) {
      method.precondition.literals.push_back({kEquality, true, {head[i], parameter}});
      continue;
    }
    renamed[head[i].id] = parameter;
    std::erase(method.picks, head[i].id);
    const Id type = method.variables[head[i].id].type;
    if (model.is_subtype(task.variables[i].type, type)) continue;
    method.precondition.literals.push_back(model.membership(parameter, type));
    method.variables[i].type = type;
  }
  const auto rename = [&](Term& term) { term = term.is_variable() ? renamed[term.id] : term; };
  for (Literal& literal : method.precondition.literals) literal = substituted(literal, renamed);
  for (Formula& formula : method.precondition.formulas) for_each_term(formula, rename);
  for (Subtask& subtask : method.subtasks) std::ranges::for_each(subtask.terms, rename);
}

// A task is only ever given arguments of its parameters' types.
void require_types(Model& model, Method& method) {
  for (const Id pick : method.picks) {
    const Id type = method.variables[pick].type;
    if (model.cover(type) != type) method.precondition.literals.push_back(model.membership(Term::variable(pick), type));
  }
  for (const Subtask& subtask : method.subtasks) {
    for (std::size_t i = 0; i < subtask.terms.size(); ++i) {
      const Term term = subtask.terms[i];
      const Id wanted = model.tasks[subtask.task].variables[i].type;
      const bool fits = term.is_variable() ? model.is_subtype(method.variables[term.id].type, wanted)
                                           : model.is_member(term.id, wanted);
      if (!fits) method.precondition.literals.push_back(model.membership(term, wanted));
    }
  }
}

}  // namespace

Fields::Fields(std::span<const Form> forms, std::initializer_list<std::string_view> allowed) {
  for (std::size_t at = 0; at < forms.size(); at += 2) {
    const Form& written = forms[at];
    std::string_view keyword = written.key();
    const bool ordered = keyword == ":ordered-subtasks" || keyword == ":ordered-tasks";
    if (ordered || keyword == ":tasks") keyword = ":subtasks";
    if (keyword == ":order" || keyword == ":orderings") keyword = ":ordering";
    if (keyword == ":causal-links" || keyword == ":causallinks") refuse(written, "causal links");
    if (std::ranges::find(allowed, keyword) == allowed.end()) {
      if (keyword == ":effect" || keyword == ":precondition") {
        fail(written, "'{}' is not supported here", written.text);
      }
      const auto nearest = nearest_name(keyword, {allowed.begin(), allowed.end()});
      if (nearest) fail(written, "there is no field '{}'; did you mean '{}'?", written.text, *nearest);
      fail(written, "expected a field, such as '{}'", *allowed.begin());
    }
    if (at + 1 == forms.size()) fail(written, "'{}' has no value", written.text);
    if (!values_.emplace(keyword, &forms[at + 1]).second) fail(written, "'{}' is given twice", keyword);
    ordered_ |= ordered;
  }
}

const Form& Fields::operator[](std::string_view keyword) const {
  static const Form nothing;
  const auto found = values_.find(keyword);
  return found == values_.end() ? nothing : *found->second;
}

void add_method(Vocabulary& vocabulary, const Fields& fields, std::string_view name, Origin origin) {
  Model& model = vocabulary.model;
  Method method{name, origin};
  Subtask head{model.root.value_or(0)};
  const Form& written_head = fields[":task"];
  if (fields.has(":task")) {
    if (expect_list(written_head, "a task").empty()) fail(written_head, "expected a task with its arguments");
    head.task = vocabulary.tasks.find(written_head.items[0]);
    if (model.tasks[head.task].primitive) {
      fail(written_head.items[0], "'{}' is an action, so it cannot have a method", written_head.items[0].text);
    }
  }
  Task& task = model.tasks[head.task];
  method.variables = task.variables;
  Scope scope(vocabulary, method.variables);
  method.picks = scope.declare(expect_list(fields[":parameters"], "parameters"));
  if (fields.has(":task")) head = read_call(vocabulary, scope, written_head);
  method.precondition.add(scope.condition(fields[":precondition"]));
  method.precondition.add(scope.condition(fields[":constraints"]));
  for (const Form* call : calls_in_order(fields)) method.subtasks.push_back(read_call(vocabulary, scope, *call));
  unify_head(model, task, head.terms, method);
  require_types(model, method);
  task.methods.push_back(std::move(method));
}

}  // namespace dandori::compiler::hddl
