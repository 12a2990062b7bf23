// What a RandomProblem means: every binding of every method is tried, again and again, until nothing new turns up.
#include <algorithm>
#include <map>

#include "hddl/random_problem.hpp"

namespace dandori::testing_hddl {
namespace {

Row ground(Row terms, const Row& values) {
  for (int& term : terms) term = term < kObjects ? term : values[term - kObjects];
  return terms;
}

class Meaning {
 public:
  explicit Meaning(const RandomProblem& problem) : problem_(problem) {}

  bool has_type(int object, int type) const {
    return std::ranges::any_of(problem_.object_types[object], [&](int own) { return is_subtype(own, type); });
  }
  bool fits(const Row& objects, const Row& types) const {
    return std::ranges::equal(objects, types, [this](int object, int type) { return has_type(object, type); });
  }

  // Each way to add objects of these types to the values.
  std::vector<Row> bindings(const Row& types, const Row& values = {}) const {
    std::vector<Row> rows = {values};
    for (const int type : types) {
      for (const Row& row : std::exchange(rows, {})) {
        for (int object = 0; object < kObjects; ++object) {
          if (has_type(object, type)) rows.emplace_back(row).push_back(object);
        }
      }
    }
    return rows;
  }

  bool holds(const Sentence& sentence, const Row& values, Facts facts) const {
    const auto part_holds = [&](const Sentence& part) { return holds(part, values, facts); };
    const auto body_holds = [&](const Row& more) { return holds(sentence.parts[0], more, facts); };
    switch (sentence.is) {
      case Sentence::Is::Not: return !part_holds(sentence.parts[0]);
      case Sentence::Is::And: return std::ranges::all_of(sentence.parts, part_holds);
      case Sentence::Is::Or: return std::ranges::any_of(sentence.parts, part_holds);
      case Sentence::Is::Imply: return !part_holds(sentence.parts[0]) || part_holds(sentence.parts[1]);
      case Sentence::Is::Forall: return std::ranges::all_of(bindings({sentence.symbol}, values), body_holds);
      case Sentence::Is::Exists: return std::ranges::any_of(bindings({sentence.symbol}, values), body_holds);
      case Sentence::Is::Atom: break;
    }
    const Row objects = ground(sentence.terms, values);
    if (sentence.symbol == kSortOf) return has_type(objects[0], sentence.terms[1]);
    return sentence.symbol == kEquals ? objects[0] == objects[1] : (facts & bit_of(sentence.symbol, objects)) != 0;
  }

  Facts after(const Sentence& effect, const Row& values, Facts facts) const {
    return (facts & ~changed(effect, values, false)) | changed(effect, values, true);
  }

 private:
  bool is_subtype(int type, int ancestor) const {
    return type == ancestor ||
           std::ranges::any_of(problem_.parents[type], [&](int up) { return is_subtype(up, ancestor); });
  }

  Facts changed(const Sentence& effect, const Row& values, bool added) const {
    if (effect.is == Sentence::Is::Atom) return added ? bit_of(effect.symbol, ground(effect.terms, values)) : 0;
    if (effect.is == Sentence::Is::Not) return added ? 0 : changed(effect.parts[0], values, true);
    Facts all = 0;
    for (const Row& more : bindings(effect.is == Sentence::Is::Forall ? Row{effect.symbol} : Row(), values)) {
      for (const Sentence& part : effect.parts) all |= changed(part, more, added);
    }
    return all;
  }

  const RandomProblem& problem_;
};

class NaiveSearch {
 public:
  using Endings = std::map<Facts, int>;

  explicit NaiveSearch(const RandomProblem& problem) : problem_(problem), meaning_(problem) {}

  std::optional<Endings> run() {
    Endings endings;
    while (std::exchange(has_news_, false) && work_left_ > 0) {
      add_endings(problem_.network, {}, problem_.start, endings);
      for (auto& [call, known] : calls_) {
        const auto& [task, arguments, facts] = call;
        for (const Recipe& recipe : problem_.recipes) {
          if (recipe.head.task == task && work_left_ > 0) add_endings(recipe, arguments, facts, known);
        }
      }
    }
    return work_left_ > 0 ? std::optional(endings) : std::nullopt;
  }

 private:
  static bool improve(Endings& endings, Facts facts, int length) {
    const auto [entry, is_new] = endings.try_emplace(facts, length);
    return is_new || std::exchange(entry->second, std::min(entry->second, length)) > length;
  }

  void add_endings(const Recipe& recipe, const Row& arguments, Facts facts, Endings& endings) {
    const bool is_action = &recipe != &problem_.network && recipe.head.task < problem_.action_count;
    for (const Row& values : meaning_.bindings(recipe.types)) {
      --work_left_;
      if (ground(recipe.head.terms, values) != arguments || !meaning_.holds(recipe.precondition, values, facts))
        continue;
      Endings reached = {{meaning_.after(recipe.effect, values, facts), is_action ? 1 : 0}};
      for (const Invocation& subtask : recipe.subtasks)
        reached = go_on(reached, subtask.task, ground(subtask.terms, values));
      for (const auto& [end, length] : reached) has_news_ |= improve(endings, end, length);
    }
  }

  Endings go_on(const Endings& starts, int task, const Row& arguments) {
    Endings ends;
    if (!meaning_.fits(arguments, problem_.task_types[task])) return ends;
    for (const auto& [start, length] : starts) {
      const auto [call, is_new] = calls_.try_emplace({task, arguments, start});
      has_news_ |= is_new;
      work_left_ -= 1 + static_cast<std::int64_t>(call->second.size());
      for (const auto& [end, more] : call->second) improve(ends, end, length + more);
    }
    return ends;
  }

  const RandomProblem& problem_;
  Meaning meaning_;
  std::map<std::tuple<int, Row, Facts>, Endings> calls_;
  bool has_news_ = true;
  std::int64_t work_left_ = 30'000;
};

// Names end in their numbers.
int number_in(std::string_view name) {
  return std::stoi(std::string(name.substr(name.find_last_not_of("0123456789") + 1)));
}

}  // namespace

Facts bit_of(int predicate, const Row& objects) {
  int first = 0;
  for (int earlier = 0; earlier < predicate; ++earlier) first += 1 << 2 * kArities[earlier];
  int cell = 0;
  for (const int object : objects) cell = cell * kObjects + object;
  return Facts{1} << (first + cell);
}

std::optional<std::vector<std::pair<Facts, int>>> endings_of(const RandomProblem& problem) {
  const auto endings = NaiveSearch(problem).run();
  if (!endings) return std::nullopt;
  return std::vector<std::pair<Facts, int>>(endings->begin(), endings->end());
}

bool meets_goal(const RandomProblem& problem, Facts facts) { return Meaning(problem).holds(problem.goal, {}, facts); }

bool is_solution(const RandomProblem& problem, const Plan& plan, const Library& library) {
  const Meaning meaning(problem);
  const std::span<const PlanNode> tree = plan.tree();
  const auto is_call_of = [&](const PlanNode& node, const Invocation& call, const Row& values) {
    const Row objects = ground(call.terms, values);
    return number_in(node.task->name) == call.task && meaning.fits(objects, problem.task_types[call.task]) &&
           std::ranges::equal(node.arguments, objects, {}, [&](Value value) { return number_in(library.name(value)); });
  };
  Facts facts = problem.start;
  std::size_t actions = 0;
  for (std::size_t at = 0; at < tree.size(); ++at) {
    const PlanNode& node = tree[at];
    const Recipe& recipe =
        at == 0 ? problem.network
                : problem.recipes.at(number_in(node.method != nullptr ? node.method->name : node.task->name));
    std::vector<PlanNode> children;
    for (std::size_t next = at + 1; next < tree.size() && tree[next].depth > node.depth; ++next) {
      if (tree[next].depth == node.depth + 1) children.push_back(tree[next]);
    }
    const std::vector<Row> bindings = meaning.bindings(recipe.types);
    const auto values = std::ranges::find_if(bindings, [&](const Row& row) {
      return (at == 0 || is_call_of(node, recipe.head, row)) && meaning.holds(recipe.precondition, row, facts) &&
             std::ranges::equal(children, recipe.subtasks, [&](const PlanNode& child, const Invocation& call) {
               return is_call_of(child, call, row);
             });
    });
    if (values == bindings.end()) return false;
    facts = meaning.after(recipe.effect, *values, facts);
    actions += node.method == nullptr ? 1 : 0;
  }
  return !tree.empty() && actions == plan.steps().size() && meets_goal(problem, facts);
}

}  // namespace dandori::testing_hddl
