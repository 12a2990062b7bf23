#include "host.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "dandori/save.hpp"

namespace arena {
namespace {

constexpr std::uint64_t kWorkPerTick = 50'000;

void append(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

Host::Host(Sources sources, dandori::Grid map, std::string director)
    : sources_(std::move(sources)),
      map_(std::move(map)),
      director_(std::move(director)),
      world_(load()),
      crowd_(make_crowd()) {
  expect(world_.set_ground(map_.ground()));
}

dandori::World Host::load() {
  for (const Module& module : sources_.build()) expect(library_.add(module.bytes, module.label));
  return expect(dandori::World::create(library_));
}

dandori::Crowd Host::make_crowd() {
  const auto on_event = [](void* user, const dandori::AgentEvent& event) { static_cast<Host*>(user)->trace(event); };
  return expect(dandori::Crowd::create(world_, {.on_event = on_event, .user = this}));
}

void Host::reload_if_saved() {
  if (!sources_.have_changed()) return;
  try {
    const std::vector<Module> modules = sources_.build();
    std::vector<dandori::ModuleFile> files;
    files.reserve(modules.size());
    for (const Module& module : modules) files.push_back({module.bytes, module.label});
    dandori::Crowd* const crowds[] = {&crowd_};
    // A variable that was renamed is one that the game no longer sets.
    std::set<std::string> lost;
    const auto on_loss = [](void* user, const dandori::Loss& loss) {
      if (loss.what == dandori::Loss::What::Variable) static_cast<std::set<std::string>*>(user)->emplace(loss.name);
    };
    expect(dandori::reload(library_, files, world_, crowds, {on_loss, &lost}));
    error_.clear();
    std::string names;
    for (const std::string& name : lost) append(names, name);
    say(lost.empty() ? "Reloaded." : "Reloaded. These variables are gone: " + names + ".");
  } catch (const std::runtime_error& error) {
    error_ = error.what();
  }
}

void Host::begin_tick() {
  for (Body& body : bodies_) {
    body.last_pose = std::exchange(body.pose, Pose::Easy);
    body.flash = std::max(body.flash - 1, 0);
  }
}

void Host::tick_agents() {
  for (Body& body : bodies_) {
    const dandori::Body placed = {body.actor, body.position, body.facing, std::exchange(body.velocity, {})};
    if (body.alive) world_.place({&placed, 1});
  }
  expect(crowd_.tick(kTick, kWorkPerTick));
  ++ticks_;
}

float Host::read(Handle table, std::initializer_list<Value> index) const {
  const std::optional<Value> value = world_.get(table, index);
  return value ? value->as_float() : 0;
}

int Host::health(const Body& body) const { return body.alive ? static_cast<int>(read(health_, {body.actor})) : 0; }

void Host::add_health(Body& body, int amount) {
  const std::int64_t sum = std::int64_t{health(body)} + amount;
  world_.set(health_, std::array{body.actor}, static_cast<int>(std::clamp<std::int64_t>(sum, 0, body.max_health)));
  if (amount < 0) body.flash = 2;
}

Body* Host::body_of(Value actor) {
  const auto found = std::ranges::find(bodies_, actor, &Body::actor);
  return found == bodies_.end() || !found->alive ? nullptr : &*found;
}

// Numbers, and the player as the target, go without saying.
std::string Host::describe(std::string_view name, std::span<const Value> arguments) const {
  std::string list;
  for (const Value argument : arguments) {
    const auto body = std::ranges::find(bodies_, argument, &Body::actor);
    if (body != bodies_.end() && body != bodies_.begin()) append(list, body->name);
    if (argument.kind() == dandori::Kind::Enum) append(list, library_.name(argument));
  }
  return std::string(last_part(name)) + (list.empty() ? "" : "(" + list + ")");
}

Mind Host::mind(dandori::Agent agent) {
  Mind mind;
  const dandori::Result<dandori::AgentView> view = crowd_.inspect(agent);
  if (!view) return mind;
  mind.has_turn = !view->holds.empty();
  for (const dandori::GoalView& goal : view->goals) {
    if (goal.running) append(mind.goals, last_part(goal.goal->name));
  }
  for (const dandori::PlanView& plan : view->plans) {
    for (const dandori::Step& step : plan.steps.subspan(plan.done))
      append(mind.plan, describe(step.task->name, step.arguments));
  }
  if (!mind.plan.empty()) return mind;
  for (const dandori::ActionView& action : view->actions)
    append(mind.plan, describe(action.action->name, action.arguments));
  return mind;
}

void Host::trace(const dandori::AgentEvent& event) {
  if (event.kind == dandori::EventKind::ActionEnd && event.outcome == Outcome::Success) return;
  if (event.kind == dandori::EventKind::GoalEnd || event.kind == dandori::EventKind::ActionStart) return;
  std::string steps;
  for (const dandori::Step& step : event.steps) append(steps, describe(step.task->name, step.arguments));
  std::ostringstream text;
  text << (event.agent_user == kNoBody ? director_ : bodies_[event.agent_user].name) << ": "
       << dandori::describe(event.kind) << ' ' << describe(event.name, event.arguments);
  if (event.kind == dandori::EventKind::ActionEnd) text << " (" << dandori::describe(event.outcome) << ')';
  if (event.kind == dandori::EventKind::Plan) text << " (" << dandori::describe(event.reason) << "): " << steps;
  log_.push_back({ticks_, text.str(), false});
}

}  // namespace arena
