#include "fuzz/exercise.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "dandori/planner.hpp"

namespace dandori::fuzz {
namespace {

constexpr std::size_t kHeapBytes = std::size_t{8} << 20;
constexpr std::size_t kSearchBytes = std::size_t{128} << 10;
constexpr std::uint64_t kSearchWork = 1500;
constexpr std::size_t kMostOfEach = 3;

template <class T>
std::span<const T> last_few(std::span<const T> items) {
  return items.last(std::min(items.size(), kMostOfEach));
}

bool same_steps(const Plan& one, const Plan& other) {
  return std::ranges::equal(one.steps(), other.steps(), [](const Step& left, const Step& right) {
    return left.task == right.task && std::ranges::equal(left.arguments, right.arguments);
  });
}

// The details come from replaying the plan with another evaluator than the search's.
void check_details(const Plan& plan) {
  const auto add = [](std::int64_t& sum, std::int64_t more) { sum += std::min(more, INT64_MAX - sum); };
  Score replayed;
  for (const PlanNode& node : plan.tree()) {
    add(replayed.cost, node.cost);
    if (node.method != nullptr) add(replayed.fallback, node.method->fallback);
  }
  for (const PreferenceOutcome& outcome : plan.preferences()) {
    expect(outcome.kept || !outcome.preference->hard, "a plan meets every require");
    if (!outcome.preference->hard) add(replayed.penalty, outcome.penalty);
  }
  expect(replayed == plan.score(), "a plan's details add up to its score");
}

class Game {
 public:
  Depth play(std::span<const std::byte> module) {
    if (!library_.add(module)) return Depth::Refused;
    if (!fill_empty_types()) return Depth::Read;
    auto world = World::create(library_);
    if (!world) return Depth::Read;
    for (const TypeInfo& type : *library_.types()) {
      if (type.kind == Kind::Object) (void)world->spawn(type.name);
    }
    bool linked = play({}, *world);
    for (const std::string_view agent : last_few(*library_.agents())) linked |= play({.agent = agent}, *world);
    for (const SkillInfo& skill : last_few(*library_.skills())) {
      const std::array<SkillUse, 1> skills = {{{.skill = skill.name}}};
      linked |= play({.skills = skills}, *world);
    }
    return linked ? Depth::Used : Depth::Read;
  }

 private:
  bool fill_empty_types() {
    const auto types = library_.types();
    if (!types) return false;
    std::vector<std::string> empty;
    for (const TypeInfo& type : *types) {
      if (type.kind == Kind::Object && type.members.empty()) empty.emplace_back(type.name);
    }
    return std::ranges::all_of(empty, [&](const std::string& type) {
      return library_.declare(type, type + "_1") && library_.declare(type, type + "_2");
    });
  }

  bool play(const Loadout& loadout, World& world) {
    const auto domain = library_.link(loadout);
    if (!domain) return false;
    auto state = State::create(*domain, world);
    if (!state) return false;
    for (const TaskInfo& task : last_few(domain->tasks())) search(*state, task);
    for (const VariableInfo& variable : domain->variables()) scramble(variable, *state, world);
    for (std::size_t count = 0; count < kMostOfEach && !domain->tasks().empty(); ++count) {
      search(*state, domain->tasks()[random_.below(domain->tasks().size())]);
    }
    return true;
  }

  Value any_value(const TypeInfo& type) {
    switch (type.kind) {
      case Kind::Bool: return random_.one_in(2);
      case Kind::Int: return static_cast<int>(random_.below(6)) - 1;
      case Kind::Float: return static_cast<float>(random_.below(8)) / 2;
      case Kind::String: return or_none(library_.string("text"));
      case Kind::Enum:
        return type.members.empty() ? Value() : or_none(library_.member(type.name, random_.among(type.members)));
      case Kind::Object: return type.members.empty() ? Value() : or_none(library_.object(random_.among(type.members)));
    }
    return {};
  }
  static Value or_none(const Result<Value>& value) { return value ? *value : Value(); }

  void scramble(const VariableInfo& variable, State& state, World& world) {
    for (std::size_t cell = 0; cell <= 2 * variable.indices.size(); ++cell) {
      std::vector<Value> index;
      for (const TypeInfo* type : variable.indices) index.push_back(any_value(*type));
      const Value value = any_value(*variable.type);
      const Code code =
          variable.shared ? world.set(variable.handle, index, value) : state.set(variable.handle, index, value);
      const bool stored = code == Code::Ok && variable.type->name != "timer" &&
                          std::ranges::none_of(index, [](Value part) { return part.is_none(); });
      expect(!stored || state.get(variable.handle, index) == value, "a value that was set is read back");
    }
  }

  void search(const State& state, const TaskInfo& task) {
    std::vector<Value> arguments;
    for (const ParameterInfo& parameter : task.parameters) arguments.push_back(any_value(*parameter.type));
    Query query{.task = task.handle, .arguments = arguments, .details = true, .work_limit = kSearchWork};
    const Status status = planner_.find(state, query, best_);
    if (has_plan(status)) check_details(best_);
    if (status != Status::Optimal && status != Status::NoPlan) return;

    query.details = false;
    planner_.start(state, query);
    while (!planner_.advance(7)) continue;
    const Status sliced = planner_.take(other_);
    if (sliced == Status::OutOfMemory || planner_.progress().out_of_room) return;
    expect(sliced == status && (status == Status::NoPlan || same_steps(best_, other_)), "slices change nothing");

    query.first = true;
    const Status first = planner_.find(state, query, other_);
    expect(first != Status::NoPlan || status == Status::NoPlan, "there is a first plan if there is a best one");
    expect(!has_plan(first) || (has_plan(status) && best_.score() <= other_.score()), "no plan beats the best one");
  }

  CappedHeap heap_;
  Library library_{heap_.allocator()};
  Planner planner_{{.memory = kSearchBytes, .allocator = heap_.allocator()}};
  Plan best_;
  Plan other_;
  Random random_{1};
};

}  // namespace

Allocator CappedHeap::allocator() {
  const auto allocate = [](void* user, std::size_t size) -> void* {
    std::size_t& used = static_cast<CappedHeap*>(user)->used_;
    if (size > kHeapBytes - used) return nullptr;
    used += size;
    return std::malloc(size);
  };
  const auto release = [](void* user, void* memory, std::size_t size) {
    static_cast<CappedHeap*>(user)->used_ -= size;
    std::free(memory);
  };
  return {allocate, release, this};
}

Depth exercise(std::span<const std::byte> module) { return Game().play(module); }

Depth exercise(const Compilation& compiled) {
  for (const Diagnostic& diagnostic : compiled.diagnostics) expect(!render(diagnostic).empty(), "a message has text");
  const bool has_error = std::ranges::count(compiled.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
  expect(has_error == !compiled, "there is a module or an error");
  if (!compiled) return Depth::Refused;
  const Depth depth = exercise(compiled.module);
  expect(depth != Depth::Refused, "the runtime loads what the compiler writes");
  return depth;
}

}  // namespace dandori::fuzz
