#include "hddl/random_problem.hpp"

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace dandori::testing_hddl {
namespace {

using Is = Sentence::Is;

class Maker {
 public:
  Maker(RandomProblem& problem, std::uint32_t seed) : problem_(problem), random_(seed) {}

  void run() {
    problem_.parents = {{}, {0}, {0}, one_in(4) ? Row{1, 2} : Row{1}};
    for (int object = 0; object < kObjects; ++object) {
      problem_.object_types.push_back({1 + (object < 3 ? object : below(3))});
      if (one_in(12)) problem_.object_types.back().push_back(below(kTypes));
    }
    problem_.action_count = 2 + below(3);
    const int task_count = problem_.action_count + 1 + below(3);
    for (int task = 0; task < task_count; ++task) problem_.task_types.push_back(types(below(3)));
    for (int task = 0; task < task_count; ++task) {
      const bool is_action = task < problem_.action_count;
      for (int left = is_action ? 1 : 2 + below(2); left > 0; --left) {
        problem_.recipes.push_back(is_action ? action(task) : method(task));
      }
    }
    Recipe& network = problem_.network = {types(below(3))};
    const int variables = static_cast<int>(network.types.size());
    for (int left = 1 + below(3); left > 0; --left) {
      network.subtasks.push_back(
          invocation(problem_.action_count + below(task_count - problem_.action_count), variables));
    }
    if (one_in(5)) network.precondition = {Is::Not, 0, {}, {{Is::Atom, kEquals, terms(2, variables)}}};
    for (int left = 20; left > 0; --left) {
      const Sentence fact = atom(0, std::size(kArities));
      problem_.start |= bit_of(fact.symbol, fact.terms);
    }
    choose_goal();
  }

 private:
  int below(int count) { return static_cast<int>(random_() % static_cast<std::uint32_t>(count)); }
  bool one_in(int count) { return below(count) == 0; }

  Row types(int count) {
    Row row(count);
    for (int& type : row) type = one_in(3) ? below(kTypes) : 0;
    return row;
  }
  Row terms(std::size_t count, int variables) {
    Row row(count);
    for (int& term : row) term = variables == 0 || one_in(6) ? below(kObjects) : kObjects + below(variables);
    return row;
  }
  Invocation invocation(int task, int variables) { return {task, terms(problem_.task_types[task].size(), variables)}; }
  Sentence atom(int variables, int predicates) {
    const int predicate = below(predicates);
    return {Is::Atom, predicate, terms(kArities[predicate], variables)};
  }
  Sentence maybe_negated(const Sentence& sentence) {
    return one_in(3) ? Sentence{Is::Not, 0, {}, {sentence}} : sentence;
  }

  Sentence condition(int variables, int depth) {
    const int kind = below(depth < 2 ? 20 : 16);
    if (kind == 0) return maybe_negated({Is::Atom, kEquals, terms(2, variables)});
    if (kind == 1) return maybe_negated({Is::Atom, kSortOf, {terms(1, variables)[0], below(kTypes)}});
    if (kind < 16) return maybe_negated(atom(variables, std::size(kArities)));
    if (kind < 18) {
      return maybe_negated(
          {kind == 16 ? Is::Or : Is::Imply, 0, {}, {condition(variables, depth + 1), condition(variables, depth + 1)}});
    }
    return maybe_negated(
        {kind == 18 ? Is::Forall : Is::Exists, below(kTypes), {}, {condition(variables + 1, depth + 1)}});
  }
  Sentence precondition(int variables) {
    Sentence all;
    for (int left = below(6) / 2 - below(2); left > 0; --left) all.parts.push_back(condition(variables, 0));
    return all;
  }

  Recipe action(int task) {
    const int variables = static_cast<int>(problem_.task_types[task].size());
    Recipe recipe{problem_.task_types[task], {task}, precondition(variables)};
    for (int i = 0; i < variables; ++i) recipe.head.terms.push_back(kObjects + i);
    for (int left = 1 + below(3); left > 0; --left) {
      const bool for_all = one_in(10);
      const Sentence change = maybe_negated(atom(variables + (for_all ? 1 : 0), kChangingPredicates));
      recipe.effect.parts.push_back(for_all ? Sentence{Is::Forall, below(kTypes), {}, {change}} : change);
    }
    return recipe;
  }

  Recipe method(int task) {
    const int arity = static_cast<int>(problem_.task_types[task].size());
    const int variables = arity + below(3);
    Recipe recipe{types(variables), invocation(task, variables), precondition(variables)};
    if (!one_in(4)) std::iota(recipe.head.terms.begin(), recipe.head.terms.end(), kObjects);
    for (int left = below(4); left > 0; --left) {
      const int choices = one_in(2) ? problem_.action_count : static_cast<int>(problem_.task_types.size());
      recipe.subtasks.push_back(invocation(below(choices), variables));
    }
    return recipe;
  }

  // Mostly one that some ending meets, since few goals that are drawn blindly can be reached.
  void choose_goal() {
    const auto endings = endings_of(problem_);
    if (!endings || endings->empty() || one_in(5)) return;
    const Facts end = (*endings)[below(static_cast<int>(endings->size()))].first;
    for (int left = 40; left > 0 && problem_.goal.parts.size() < 6; --left) {
      const Sentence fact = atom(0, kChangingPredicates);
      const Facts bit = bit_of(fact.symbol, fact.terms);
      if (((end ^ problem_.start) & bit) == 0 && !one_in(16)) continue;
      problem_.goal.parts.push_back(((end & bit) != 0) != one_in(20) ? fact : Sentence{Is::Not, 0, {}, {fact}});
    }
    if (one_in(8)) problem_.goal.parts.push_back(condition(0, 0));
  }

  RandomProblem& problem_;
  std::mt19937 random_;
};

std::string type_name(int type) { return type == 0 ? "object" : fmt::format("type{}", type); }

std::string words(const Row& terms) {
  std::string text;
  for (const int term : terms)
    text += term < kObjects ? fmt::format(" o{}", term) : fmt::format(" ?v{}", term - kObjects);
  return text;
}

std::string parameters(const Row& types) {
  std::string text;
  for (std::size_t i = 0; i < types.size(); ++i) text += fmt::format(" ?v{} - {}", i, type_name(types[i]));
  return text;
}

std::string written(const Sentence& sentence, std::size_t variables) {
  if (sentence.is == Is::Atom && sentence.symbol == kSortOf) {
    return fmt::format("(sortof{} - {})", words({sentence.terms[0]}), type_name(sentence.terms[1]));
  }
  if (sentence.is == Is::Atom) {
    return fmt::format("({}{})", sentence.symbol == kEquals ? "=" : fmt::format("p{}", sentence.symbol),
                       words(sentence.terms));
  }
  constexpr const char* kWords[] = {"", "not", "and", "or", "imply", "forall", "exists"};
  std::string text = fmt::format("({}", kWords[static_cast<int>(sentence.is)]);
  if (sentence.is >= Is::Forall) text += fmt::format(" (?v{} - {})", variables++, type_name(sentence.symbol));
  for (const Sentence& part : sentence.parts) text += " " + written(part, variables);
  return text + ")";
}

std::string written(const Invocation& call) { return fmt::format("(t{}{})", call.task, words(call.terms)); }

std::string subtasks_text(const Recipe& recipe) {
  std::string text = ":ordered-subtasks (and";
  for (const Invocation& subtask : recipe.subtasks) text += " " + written(subtask);
  return text + ")";
}

}  // namespace

RandomProblem::RandomProblem(std::uint32_t seed) { Maker(*this, seed).run(); }

std::string RandomProblem::domain_text() const {
  std::string text = "(define (domain random)\n(:types";
  for (int type = 1; type < kTypes; ++type) {
    for (const int parent : parents[type]) text += fmt::format(" {} - {}", type_name(type), type_name(parent));
  }
  text += ")\n(:constants";
  for (int object = 0; object < kObjects; ++object) {
    for (const int type : object_types[object]) text += fmt::format(" o{} - {}", object, type_name(type));
  }
  text += ")\n(:predicates";
  for (std::size_t i = 0; i < std::size(kArities); ++i)
    text += fmt::format(" (p{}{})", i, parameters(Row(kArities[i])));
  text += ")\n";
  for (std::size_t task = action_count; task < task_types.size(); ++task) {
    text += fmt::format("(:task t{} :parameters ({}))\n", task, parameters(task_types[task]));
  }
  for (int i = 0; i < static_cast<int>(recipes.size()); ++i) {
    const Recipe& recipe = recipes[i];
    const std::string common = fmt::format(":parameters ({}) :precondition {}", parameters(recipe.types),
                                           written(recipe.precondition, recipe.types.size()));
    text += i < action_count
                ? fmt::format("(:action t{} {} :effect {})\n", i, common, written(recipe.effect, recipe.types.size()))
                : fmt::format("(:method m{} :task {} {} {})\n", i, written(recipe.head), common, subtasks_text(recipe));
  }
  return text + ")\n";
}

std::string RandomProblem::problem_text() const {
  std::string facts;
  for (int predicate = 0; predicate < static_cast<int>(std::size(kArities)); ++predicate) {
    for (int cell = 0; cell < 1 << 2 * kArities[predicate]; ++cell) {
      Row objects = {cell % kObjects, cell / kObjects};
      objects.resize(kArities[predicate]);
      if ((start & bit_of(predicate, objects)) != 0) facts += fmt::format(" (p{}{})", predicate, words(objects));
    }
  }
  return fmt::format(
      "(define (problem one) (:domain random)\n(:htn :parameters ({}) {} :constraints {})\n(:init{})\n(:goal {}))\n",
      parameters(network.types), subtasks_text(network), written(network.precondition, network.types.size()), facts,
      written(goal, 0));
}

}  // namespace dandori::testing_hddl
