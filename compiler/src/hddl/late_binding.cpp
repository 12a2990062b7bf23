#include <fmt/core.h>

#include <algorithm>

#include "hddl/passes.hpp"
#include "hddl/summaries.hpp"
#include "module/limits.hpp"

namespace dandori::compiler::hddl {
namespace {

// The search keeps the arguments of all that is left of a body, so a long one is cut.
constexpr std::size_t kLongestBody = 16;
// Testing that a variable will have some value goes through its type.
constexpr std::size_t kMostMembersToProbe = 500;

// Cuts a method into pieces, each of which ends by calling a helper task that has the next. A piece binds the variables
// that its first subtask takes, so a choice is made in the state that decides it, and never before work that does not
// depend on it.
class Splitter {
 public:
  Splitter(Model& model, const Summaries& summaries, const Task& task, const Method& method, std::vector<Task>& helpers)
      : model_(model),
        summaries_(summaries),
        task_(task),
        method_(method),
        helpers_(helpers),
        is_open_(method.variables.size()),
        last_use_(method.variables.size()),
        waiting_(method.precondition.literals) {
    for (const Id pick : method.picks) is_open_[pick] = true;
    for (Id id = 0; id < task.arity; ++id) live_.push_back(id);
    for (std::size_t at = 0; at < method.subtasks.size(); ++at) {
      for (const Term term : method.subtasks[at].terms) {
        if (term.is_variable()) last_use_[term.id] = at + 1;
      }
    }
  }

  // The first piece.
  Method run() {
    Method first = next_piece();
    while (at_ < method_.subtasks.size()) {
      Task helper{model_.keep(fmt::format("({} {} {})", task_.name, method_.name, at_)), method_.origin, false, true,
                  live_.size()};
      for (const Id id : live_) helper.variables.push_back(method_.variables[id]);
      helper.methods.push_back(next_piece());
      helper.methods[0].name = "";
      helpers_.push_back(std::move(helper));
      // That is an error, which the caller reports.
      if (helpers_.back().arity > limits::kParameters) break;
    }
    return first;
  }

 private:
  bool is_open(Term term) const { return term.is_variable() && is_open_[term.id]; }
  bool has_open(const std::vector<Term>& terms) const {
    return std::ranges::any_of(terms, [this](Term term) { return is_open(term); });
  }
  bool has_picked(const Literal& literal) const {
    return std::ranges::any_of(picked_,
                               [&](Id id) { return std::ranges::count(literal.terms, Term::variable(id)) > 0; });
  }
  void pick(Term term) {
    if (!is_open(term)) return;
    is_open_[term.id] = false;
    picked_.push_back(term.id);
  }
  void pick_all(const std::vector<Term>& terms) {
    for (const Term term : terms) pick(term);
  }

  // A precondition that can change is about the state in which the method starts. The others can wait.
  void pick_for_precondition() {
    for (const Id id : method_.picks) {
      if (last_use_[id] == 0) pick(Term::variable(id));
    }
    for (const Literal& literal : waiting_) {
      if (model_.predicates[literal.predicate].changes) pick_all(literal.terms);
    }
    for (const Formula& formula : method_.precondition.formulas)
      for_each_term(formula, [this](Term term) { pick(term); });
  }

  // A variable that a fact ties to a picked one narrows that choice, so it does not wait.
  void pick_tied(const std::vector<Literal>& known) {
    for (std::size_t before = 0; before != picked_.size();) {
      before = picked_.size();
      for (const Literal& literal : known) {
        if (picked_.size() >= limits::kParameters / 2) return;
        if (literal.positive && has_open(literal.terms) && has_picked(literal)) pick_all(literal.terms);
      }
    }
  }

  Method next_piece() {
    const bool is_first = at_ == 0;
    const std::span<const Subtask> subtasks = method_.subtasks;
    picked_.clear();
    if (is_first) pick_for_precondition();
    if (at_ < subtasks.size()) pick_all(subtasks[at_].terms);
    std::vector<Literal> known = waiting_;
    std::ranges::move(summaries_.needs_at(method_, at_), std::back_inserter(known));
    pick_tied(known);

    Method piece{method_.name, method_.origin};
    std::set<Literal> tested;
    for (const Literal& literal : known) {
      if (!has_open(literal.terms) && tested.insert(literal).second) piece.precondition.literals.push_back(literal);
    }
    std::erase_if(waiting_, [this](const Literal& literal) { return !has_open(literal.terms); });
    if (is_first) piece.precondition.formulas = method_.precondition.formulas;
    add_probes(known, piece.precondition);

    std::ranges::sort(picked_);
    piece.picks = picked_;
    while (at_ < subtasks.size() && piece.subtasks.size() < kLongestBody && !has_open(subtasks[at_].terms)) {
      piece.subtasks.push_back(subtasks[at_++]);
    }
    const std::vector<Id> parameters = live_;
    if (at_ < subtasks.size()) piece.subtasks.push_back(call_of_next_piece(is_first));
    renumber(piece, parameters);
    return piece;
  }

  // A variable that waits must still have some value that meets what is known of it.
  void add_probes(const std::vector<Literal>& known, Condition& condition) const {
    std::map<Id, std::set<Literal>> by_variable;
    for (const Literal& literal : known) {
      std::set<Id> open;
      for (const Term term : literal.terms) {
        if (is_open(term)) open.insert(term.id);
      }
      if (open.size() == 1 && literal.positive && literal.predicate != kEquality)
        by_variable[*open.begin()].insert(literal);
    }
    for (const auto& [variable, literals] : by_variable) {
      if (model_.types[model_.cover(method_.variables[variable].type)].members.size() > kMostMembersToProbe) continue;
      Formula all;
      for (const Literal& literal : literals) all.parts.push_back({Formula::Is::Literal, literal});
      condition.formulas.push_back({Formula::Is::Exists, {}, variable, {std::move(all)}});
    }
  }

  Subtask call_of_next_piece(bool is_first) {
    live_.insert(live_.end(), picked_.begin(), picked_.end());
    std::erase_if(live_, [this](Id id) {
      const auto mentions = [id](const Literal& literal) {
        return std::ranges::count(literal.terms, Term::variable(id)) > 0;
      };
      return last_use_[id] <= at_ && std::ranges::none_of(waiting_, mentions);
    });
    // The piece at hand, unless it is the first, is the helper before that one.
    Subtask call{static_cast<Id>(model_.tasks.size() + helpers_.size() + (is_first ? 0 : 1))};
    for (const Id id : live_) call.terms.push_back(Term::variable(id));
    return call;
  }

  void renumber(Method& piece, const std::vector<Id>& parameters) const {
    std::map<Id, Id> numbers;
    const auto renumber_id = [&](Id& id) {
      const auto [entry, is_new] = numbers.try_emplace(id, static_cast<Id>(numbers.size()));
      if (is_new) piece.variables.push_back(method_.variables[id]);
      id = entry->second;
    };
    const auto renumber_terms = [&](std::vector<Term>& terms) {
      for (Term& term : terms) {
        if (term.is_variable()) renumber_id(term.id);
      }
    };
    const auto renumber_formula = [&](const auto& self, Formula& formula) -> void {
      if (formula.is == Formula::Is::Forall || formula.is == Formula::Is::Exists) renumber_id(formula.variable);
      renumber_terms(formula.literal.terms);
      for (Formula& part : formula.parts) self(self, part);
    };
    for (Id id : parameters) renumber_id(id);
    std::ranges::for_each(piece.picks, renumber_id);
    for (Literal& literal : piece.precondition.literals) renumber_terms(literal.terms);
    for (Formula& formula : piece.precondition.formulas) renumber_formula(renumber_formula, formula);
    for (Subtask& subtask : piece.subtasks) renumber_terms(subtask.terms);
  }

  Model& model_;
  const Summaries& summaries_;
  const Task& task_;
  const Method& method_;
  std::vector<Task>& helpers_;
  std::vector<bool> is_open_;          // a pick that no piece has bound yet
  std::vector<std::size_t> last_use_;  // 1 + the last subtask that takes it
  std::vector<Literal> waiting_;       // of the precondition, not yet tested
  std::vector<Id> live_;               // the parameters of the piece at hand
  std::vector<Id> picked_;
  std::size_t at_ = 0;
};

}  // namespace

void bind_late(Model& model) {
  const Summaries summaries(model);
  std::vector<Task> helpers;
  for (Task& task : model.tasks) {
    std::vector<Method> methods;
    for (const Method& method : task.methods) {
      const auto can_end = [&](const Subtask& subtask) { return summaries.can_end(subtask.task); };
      if (std::ranges::all_of(method.subtasks, can_end)) {
        methods.push_back(Splitter(model, summaries, task, method, helpers).run());
      } else {
        Method never{method.name, method.origin, task.variables};
        never.precondition.formulas.push_back({Formula::Is::Or});
        methods.push_back(std::move(never));
      }
    }
    task.methods = std::move(methods);
  }
  std::ranges::move(helpers, std::back_inserter(model.tasks));
}

}  // namespace dandori::compiler::hddl
