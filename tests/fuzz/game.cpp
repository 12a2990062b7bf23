#include "fuzz/game.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "dandori/capture.hpp"

namespace dandori::fuzz {
namespace {

constexpr std::size_t kSearchBytes = std::size_t{96} << 10;  // AddressSanitizer maps each block of over 128 KB anew
constexpr std::uint64_t kSearchWork = 1500;
constexpr std::size_t kMostOfEach = 3;
constexpr std::size_t kTicks = 7;

template <class T>
std::span<const T> last_few(std::span<const T> items, std::size_t effort) {
  return items.last(std::min(items.size(), kMostOfEach * effort));
}

Value or_none(const Result<Value>& value) { return value ? *value : Value(); }

std::vector<Agent> agents_of(const Crowd& crowd) {
  std::vector<Agent> agents(crowd.agents());
  crowd.agents(agents);
  return agents;
}

bool same_steps(const Plan& one, const Plan& other) {
  return std::ranges::equal(one.steps(), other.steps(), [](const Step& left, const Step& right) {
    return left.task == right.task && std::ranges::equal(left.arguments, right.arguments);
  });
}

// The details come from replaying the plan with another evaluator than the search's.
void check_details(const Plan& plan, const Domain& domain) {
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
  // The tree leaves out helper tasks, with their costs.
  if (std::ranges::any_of(domain.tasks(), &TaskInfo::helper))
    replayed = {plan.score().fallback, replayed.penalty, plan.score().cost};
  expect(replayed == plan.score(), "a plan's details add up to its score");
}

}  // namespace

void expect(bool kept, std::string_view promise) {
  if (kept) return;
  std::fprintf(stderr, "broken: %.*s\n", static_cast<int>(promise.size()), promise.data());
  std::abort();
}

Allocator CappedHeap::allocator() {
  const auto allocate = [](void* user, std::size_t size) -> void* {
    CappedHeap& heap = *static_cast<CappedHeap*>(user);
    if (size > heap.cap_ - heap.used_) return nullptr;
    heap.used_ += size;
    return std::malloc(size);
  };
  const auto release = [](void* user, void* memory, std::size_t size) {
    static_cast<CappedHeap*>(user)->used_ -= size;
    std::free(memory);
  };
  return {allocate, release, this};
}

Depth Game::load(std::span<const std::byte> module) {
  if (!library_.add(module)) return Depth::Refused;
  if (!fill_empty_types() || !bind_actions()) return Depth::Read;
  auto world = World::create(library_);
  if (!world) return Depth::Read;
  world_ = *std::move(world);
  lay_ground();
  spawn();

  const auto on_event = [](void* self, const AgentEvent& event) {
    Game& game = *static_cast<Game*>(self);
    game.note(describe(event.kind), event.name, event.arguments);
    if (event.kind == EventKind::Plan) game.note(event.score, event.steps);
  };
  const std::size_t memory = kSearchBytes * effort_;
  auto crowd = Crowd::create(
      *world_, {.search_limit = kSearchWork * effort_, .search_memory = memory, .on_event = on_event, .user = this});
  if (!crowd) return Depth::Read;
  crowd_ = *std::move(crowd);
  planner_.emplace(PlannerOptions{.memory = memory, .allocator = heap_.allocator()});
  return Depth::Used;
}

void Game::lay_ground() {
  for (int row = 2; row < 6; ++row) grid_.set({3, row}, Terrain::wall());
  grid_.set({5, 5}, Terrain::floor(3));
  if (std::ranges::none_of(*library_.types(), &TypeInfo::placed) && layers_of(world()).empty()) return;
  static_cast<void>(world().set_ground(grid_.ground()));
  (void)set_layout(world(), grid_);
}

void Game::move_bodies() {
  const auto types = library_.types();
  for (const TypeInfo& type : types ? *types : std::span<const TypeInfo>()) {
    if (type.placed) world().place({{{any_value(type), any_place(), any_place(), any_place()}}});
  }
}

void Game::spawn() {
  for (const TypeInfo& type : *library_.types()) {
    if (type.kind == Kind::Object) (void)world_->spawn(type.name);
  }
}

Value Game::any_spawned() {
  std::vector<Value> all(world().spawned());
  world().spawned(all);
  return all.empty() ? Value() : random_.among(all);
}

bool Game::fill_empty_types() {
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

bool Game::bind_actions() {
  const auto start = [](void* self, ActionCall&) {
    ++static_cast<Game*>(self)->running_actions_;
    return static_cast<Game*>(self)->any_outcome();
  };
  const auto tick = [](void* self, ActionCall&) { return static_cast<Game*>(self)->any_outcome(); };
  const auto abort = [](void* self, ActionCall&) { --static_cast<Game*>(self)->running_actions_; };
  const auto externs = library_.externs();
  return externs && std::ranges::all_of(*externs, [&](const ExternInfo& info) {
           return info.result != nullptr || library_.bind_action(info.name, {start, tick, abort, this});
         });
}

Outcome Game::any_outcome() {
  if (random_.one_in(2)) return Outcome::Running;
  --running_actions_;
  return random_.one_in(4) ? Outcome::Failure : Outcome::Success;
}

bool Game::populate() {
  bool linked = add_character({});
  for (const std::string_view agent : last_few(*library_.agents(), effort_)) linked |= add_character({.agent = agent});
  for (const SkillInfo& skill : last_few(*library_.skills(), effort_)) {
    const std::array<SkillUse, 1> skills = {{{.skill = skill.name}}};
    linked |= add_character({.skills = skills});
  }
  return linked;
}

bool Game::add_character(const Loadout& loadout) {
  const auto domain = library_.link(loadout);
  if (!domain) return false;
  auto state = State::create(*domain, world());
  if (!state) return false;
  const std::span<const TaskInfo> tasks = domain->tasks();
  if (domain->problem() != nullptr) search(*domain, *state, *domain->problem());
  for (const TaskInfo& task : last_few(tasks, effort_)) search(*domain, *state, task);
  for (const VariableInfo& variable : domain->variables()) scramble(variable, *state);
  for (std::size_t count = last_few(tasks, effort_).size(); count > 0; --count)
    search(*domain, *state, random_.among(tasks));
  if (!domain->goals().empty()) (void)crowd().add(*state, {.seed = random_.below(100)});
  return true;
}

float Game::any_float() {
  // Worked out beforehand, so that they are the same in every floating-point mode.
  static constexpr float kThirds[] = {0, 1.F / 3, 2.F / 3, 1, 4.F / 3,  5.F / 3,
                                      2, 7.F / 3, 8.F / 3, 3, 10.F / 3, 11.F / 3};
  return kThirds[random_.below(std::size(kThirds))];
}

Vec3 Game::any_place() { return {any_float(), 0, any_float()}; }

Value Game::any_value(const TypeInfo& type) {
  if (type.kind == Kind::Bool) return random_.one_in(2);
  if (type.kind == Kind::Int) return static_cast<int>(random_.below(6)) - 1;
  if (type.kind == Kind::Float) return any_float();
  if (type.kind == Kind::Vector) return any_place();
  if (type.kind == Kind::String) return or_none(library_.string("text"));
  if (type.kind == Kind::Object && random_.one_in(4) && world().spawned() != 0) return any_spawned();
  if (type.members.empty()) return {};
  const std::string_view member = random_.among(type.members);
  return or_none(type.kind == Kind::Enum ? library_.member(type.name, member) : library_.object(member));
}

std::vector<Value> Game::any_arguments(std::span<const ParameterInfo> parameters) {
  std::vector<Value> arguments;
  arguments.reserve(parameters.size());
  for (const ParameterInfo& parameter : parameters) arguments.push_back(any_value(*parameter.type));
  return arguments;
}

std::vector<Value> Game::any_index(const VariableInfo& variable) {
  std::vector<Value> index;
  index.reserve(variable.indices.size());
  for (const TypeInfo* type : variable.indices) index.push_back(any_value(*type));
  return index;
}

void Game::scramble(const VariableInfo& variable, State& state) {
  for (std::size_t cell = 0; cell <= 2 * variable.indices.size(); ++cell) {
    const std::vector<Value> index = any_index(variable);
    const Value value = any_value(*variable.type);
    const auto before = state.get(variable.handle, index);
    const Code code =
        variable.shared ? world().set(variable.handle, index, value) : state.set(variable.handle, index, value);
    const bool stored = code == Code::Ok && std::ranges::none_of(index, &Value::is_none);
    const auto after = state.get(variable.handle, index);
    // A `tolerance` may have dropped it.
    const bool is_dropped = stored && (value.kind() == Kind::Float || value.kind() == Kind::Vector) && after == *before;
    expect(!stored || is_dropped || after == value, "a value that was set is read back");
  }
}

void Game::search(const Domain& domain, const State& state, const TaskInfo& task) {
  const std::vector<Value> arguments = any_arguments(task.parameters);
  Planner& planner = *planner_;
  Query query{.task = task.handle, .arguments = arguments, .details = true, .work_limit = kSearchWork * effort_};
  const Status status = planner.find(state, query, best_);
  note("search", task.name, std::array<Value, 2>{static_cast<int>(status), static_cast<int>(planner.progress().work)});
  if (has_plan(status)) {
    note(best_.score(), best_.steps());
    check_details(best_, domain);
  }
  if (status != Status::Optimal && status != Status::NoPlan) return;

  query.details = false;
  planner.start(state, query);
  while (!planner.advance(7)) {
  }
  const Status sliced = planner.take(other_);
  if (sliced == Status::OutOfMemory || planner.progress().out_of_room) return;
  expect(sliced == status && (status == Status::NoPlan || same_steps(best_, other_)), "slices change nothing");

  query.first = true;
  const Status first = planner.find(state, query, other_);
  expect(first != Status::NoPlan || status == Status::NoPlan, "there is a first plan if there is a best one");
  expect(!has_plan(first) || (has_plan(status) && best_.score() <= other_.score()), "no plan beats the best one");
}

void Game::run() {
  for (std::size_t tick = 0; tick < kTicks * effort_ && crowd().agents() > 0; ++tick) {
    move_bodies();
    (void)crowd().tick(0.3F, random_.one_in(2) ? 20 : kNoBudget);
    const std::vector<Agent> agents = agents_of(crowd());
    disturb(random_.among(agents));
    if (random_.one_in(3)) intervene(random_.among(agents), agents);
  }
}

void Game::disturb(Agent agent) {
  (void)crowd().inspect(agent);
  const Domain domain = *crowd().domain(agent);
  const std::span<const VariableInfo> variables = domain.variables();
  if (const std::span<const GoalInfo> goals = domain.goals(); !goals.empty() && random_.one_in(5)) {
    const GoalInfo& goal = random_.among(goals);
    static_cast<void>(crowd().force(agent, goal.name, any_arguments(goal.parameters), 1));
  } else if (!variables.empty()) {
    const VariableInfo& variable = random_.among(variables);
    const std::vector<Value> index = any_index(variable);
    const Value value = any_value(*variable.type);
    variable.shared ? world().set(variable.handle, index, value) : crowd().set(agent, variable.handle, index, value);
  }
}

void Game::intervene(Agent agent, std::span<const Agent> agents) {
  switch (random_.below(7)) {
    case 0: (void)crowd().equip(agent, *crowd().domain(random_.among(agents))); break;
    case 1: (void)capture(crowd(), agent, {[](void*, std::span<const std::byte>) {}}); break;
    case 2:
      static_cast<void>(crowd().stop(agent));
      static_cast<void>(crowd().resume(agent));
      break;
    case 3:
      if (const auto view = crowd().inspect(agent); view && !view->actions.empty()) {
        if (crowd().finish(random_.among(view->actions).ticket, Outcome::Success) == Code::Ok) --running_actions_;
      }
      break;
    case 4:
      if (crowd().add(*crowd().domain(agent))) static_cast<void>(crowd().remove(agent));
      break;
    default:
      static_cast<void>(world().remove(any_spawned()));
      spawn();
      break;
  }
}

std::string Game::save() {
  const auto keep = [](void* kept, std::span<const std::byte> bytes) {
    static_cast<std::string*>(kept)->assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  std::string kept;
  (void)dandori::save(world(), std::array{&crowd()}, {keep, &kept});
  return kept;
}

Result<void> Game::restore(std::string_view save) {
  return dandori::restore(library_, std::as_bytes(std::span(save)), world(), std::array{&crowd()});
}

void Game::reload(std::span<const std::byte> module) {
  const std::string before = save();
  const std::array<ModuleFile, 1> modules = {{{module}}};
  const Result<void> reloaded = dandori::reload(library_, modules, world(), std::array{&crowd()});
  if (reloaded || reloaded.error().code() == Code::OutOfMemory || before.empty()) return;
  const std::string after = save();
  expect(after.empty() || after == before, "a reload that fails changes nothing");
}

void Game::check_saving() {
  const std::string saved = save();
  if (saved.empty()) return;
  note("save", saved);
  const Result<void> restored = restore(saved);
  expect(restored || restored.error().code() == Code::OutOfMemory, "what was saved can be restored");
}

void Game::finish() {
  for (const Agent agent : agents_of(crowd())) static_cast<void>(crowd().remove(agent));
  expect(running_actions_ == 0, "each action that starts has one end");
}

// A float is written as its bits, so that the last one counts.
void Game::note(std::string_view what, std::string_view name, std::span<const Value> arguments) {
  if (transcript_ == nullptr) return;
  transcript_->append(what).append(" ").append(name);
  for (const Value value : arguments) {
    if (value.kind() == Kind::Vector) {
      const Vec3 vector = value.as_vec3();
      for (const Value part : {vector.x, vector.y, vector.z})
        transcript_->append(" ").append(std::to_string(part.as_int()));
      continue;
    }
    const std::string_view text = library_.name(value);
    transcript_->append(" ").append(text.empty() ? std::to_string(value.as_int()) : std::string(text));
  }
  transcript_->append("\n");
}

void Game::note(const Score& score, std::span<const Step> steps) {
  if (transcript_ == nullptr) return;
  for (const std::int64_t part : {score.fallback, score.penalty, score.cost}) note("  score", std::to_string(part));
  for (const Step& step : steps) note("  step", step.task->name, step.arguments);
}

Depth exercise(std::span<const std::byte> module, std::string* transcript, std::size_t effort,
               std::span<const std::byte> edited) {
  Game game(transcript, effort);
  if (const Depth depth = game.load(module); depth != Depth::Used) return depth;
  if (!game.populate()) return Depth::Read;
  game.run();
  game.check_saving();
  game.run();
  if (!edited.empty() && game.crowd().agents() > 0) {
    game.reload(edited);
    game.run();
  }
  game.finish();
  return Depth::Used;
}

}  // namespace dandori::fuzz
