#include "hddl/summaries.hpp"

#include <algorithm>

namespace dandori::compiler::hddl {
namespace {

// These keep the analysis quick on any input. Past them it only knows less.
constexpr std::size_t kMostChanges = 400;
constexpr std::size_t kMostWork = 1'000'000;
constexpr std::size_t kMostNeeds = 64;
constexpr std::size_t kLookahead = 16;

constexpr Term kAnything = {Term::Is::Any, kObjectType};

// As the task's caller sees it.
std::vector<Term> in_terms_of_parameters(std::vector<Term> terms, std::size_t arity,
                                         std::span<const Variable> variables) {
  for (Term& term : terms) {
    if (term.is_variable() && term.id >= arity) term = {Term::Is::Any, variables[term.id].type};
  }
  return terms;
}

}  // namespace

Summaries::Summaries(const Model& model)
    : model_(model), changes_(model.tasks.size()), may_change_all_(model.tasks.size()), needs_(model.tasks.size()) {
  for (Id id = 0; id < model.tasks.size(); ++id) {
    const Task& task = model.tasks[id];
    if (!task.primitive) continue;
    for (const Effect& effect : task.effects) {
      const auto& [predicate, positive, terms] = effect.literal;
      changes_[id].insert({predicate, positive, in_terms_of_parameters(terms, task.arity, task.variables)});
      all_changes_.insert({predicate, positive, std::vector(terms.size(), kAnything)});
    }
    needs_[id].emplace(task.precondition.literals.begin(), task.precondition.literals.end());
  }
  settle([this](Id task) { return update_changes(task); });
  settle([this](Id task) { return update_needs(task); });
}

// Updates compound tasks until none changes. Nothing calls the root, so it needs no summary.
template <class Update>
void Summaries::settle(const Update& update) {
  std::vector<std::set<Id>> callers(model_.tasks.size());
  std::deque<Id> queue;
  std::vector<bool> is_queued(model_.tasks.size());
  for (Id id = 0; id < model_.tasks.size(); ++id) {
    if (model_.tasks[id].primitive || id == model_.root) continue;
    queue.push_back(id);
    is_queued[id] = true;
    for (const Method& method : model_.tasks[id].methods) {
      for (const Subtask& subtask : method.subtasks) callers[subtask.task].insert(id);
    }
  }
  for (; !queue.empty(); queue.pop_front()) {
    is_queued[queue.front()] = false;
    if (!update(queue.front())) continue;
    for (const Id caller : callers[queue.front()]) {
      if (!is_queued[caller]) queue.push_back(caller);
      is_queued[caller] = true;
    }
  }
}

// Once the work is spent, each task that is still unsettled may change anything, and so may its callers in their turn.
bool Summaries::update_changes(Id id) {
  if (may_change_all_[id]) return false;
  const Task& task = model_.tasks[id];
  std::set<std::pair<Id, std::vector<Term>>> calls;
  for (const Method& method : task.methods) {
    for (const Subtask& subtask : method.subtasks) {
      calls.emplace(subtask.task, in_terms_of_parameters(subtask.terms, task.arity, method.variables));
    }
  }
  std::set<Literal>& all = changes_[id];
  const std::size_t size_before = all.size();
  for (const auto& [callee, terms] : calls) {
    work_ += 1 + changes_[callee].size();
    if (work_ > kMostWork) {
      may_change_all_[id] = true;
      return true;
    }
    for (const Literal& change : changes_[callee]) {
      Literal own = substituted(change, terms);
      if (all.size() >= kMostChanges && !all.contains(own)) std::ranges::fill(own.terms, kAnything);
      all.insert(std::move(own));
    }
  }
  return all.size() != size_before;
}

// A task needs what all its methods need. The sets begin as "everything" and only shrink. What is left is sound by
// induction on the depth of a decomposition.
bool Summaries::update_needs(Id id) {
  const Task& task = model_.tasks[id];
  std::optional<std::set<Literal>> common = needs_[id];
  const auto is_local = [&](Term term) { return term.is_variable() && term.id >= task.arity; };
  for (const Method& method : task.methods) {
    if (!std::ranges::all_of(method.subtasks, [&](const Subtask& subtask) { return can_end(subtask.task); })) continue;
    std::vector<Literal> needed = method.precondition.literals;
    std::ranges::move(needs_at(method, 0), std::back_inserter(needed));
    std::set<Literal> kept;
    for (Literal& literal : needed) {
      if (kept.size() == kMostNeeds || std::ranges::any_of(literal.terms, is_local)) continue;
      if (!common || common->contains(literal)) kept.insert(std::move(literal));
    }
    common = std::move(kept);
  }
  return std::exchange(needs_[id], common) != common;
}

// What a later subtask needs must hold already, unless a subtask in between may bring it about.
std::vector<Literal> Summaries::needs_at(const Method& method, std::size_t first) const {
  const std::span<const Subtask> subtasks = std::span(method.subtasks).subspan(first);
  std::vector<Literal> needed;
  for (std::size_t at = 0; at < std::min(subtasks.size(), kLookahead); ++at) {
    const auto& needs = needs_[subtasks[at].task];
    if (!needs) continue;
    std::size_t taken = 0;
    for (const Literal& need : *needs) {
      if (++taken > kMostNeeds) break;
      Literal literal = substituted(need, subtasks[at].terms);
      const auto achieves = [&](const Subtask& earlier) { return may_achieve(earlier, literal, method.variables); };
      if (std::ranges::none_of(subtasks.first(at), achieves)) needed.push_back(std::move(literal));
    }
  }
  return needed;
}

bool Summaries::may_achieve(const Subtask& subtask, const Literal& literal, std::span<const Variable> variables) const {
  const std::set<Literal>& all = changes(subtask.task);
  for (auto change = all.lower_bound({literal.predicate, literal.positive});
       change != all.end() && change->predicate == literal.predicate && change->positive == literal.positive;
       ++change) {
    if (may_match(substituted(*change, subtask.terms), literal, variables)) return true;
  }
  return false;
}

bool Summaries::may_match(const Literal& change, const Literal& literal, std::span<const Variable> variables) const {
  return std::ranges::equal(change.terms, literal.terms, [&](Term a, Term b) {
    if (b.is == Term::Is::Object) std::swap(a, b);
    if (b.is == Term::Is::Object) return a == b;
    const Id type = type_of(b, variables);
    return a.is == Term::Is::Object ? model_.is_member(a.id, type) : model_.overlap(type_of(a, variables), type);
  });
}

}  // namespace dandori::compiler::hddl
