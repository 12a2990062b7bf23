#include "game.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "clips.hpp"
#include "dandori/save.hpp"

namespace arena {
namespace {

using dandori::Value;

constexpr std::uint64_t kWorkPerTick = 50'000;

struct Recruit {
  const char* name;
  char glyph;
  std::string_view agent;
  std::string_view rig;
  int health;
  Cell post;
};

constexpr Recruit kParty[] = {
    {"gob", 'g', "Grunt", "goblin", 50, {17, 6}},   {"nob", 'n', "Grunt", "goblin", 50, {24, 2}},
    {"snik", 's', "Grunt", "goblin", 50, {24, 10}}, {"archer", 'A', "Archer", "elf", 50, {33, 2}},
    {"healer", 'H', "Healer", "elf", 50, {33, 10}}, {"boss", 'B', "Boss", "ogre", 160, {33, 6}}};

std::filesystem::path clips_beside(const std::filesystem::path& source) {
  return source.parent_path() / "../combat/clips.yaml";
}

void append(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

Game::Game(const std::filesystem::path& source, std::uint64_t seed)
    : sources_(source), world_(load()), crowd_(make_crowd()) {
  const dandori::Domain base = expect(library_.link());
  const auto var = [&](std::string_view name) { return expect(base.var<Value>(name)); };
  vars_ = {var("health"),        var("orders"),     var("alarm"),       var("idle_range"),  var("idle_degrees"),
           var("target"),        var("behind"),     var("incoming"),    var("unblockable"), var("clip_length"),
           var("clip_hit_time"), var("clip_reach"), var("clip_travel"), var("run_speed")};
  expect(world_.set_ground(map_.ground()));
  set_clip_tables(clips_beside(source), library_, base, world_);

  bodies_.push_back({"you", '@', map_.center({3, 6}), 500});
  bodies_[0].actor = expect(library_.object("player"));
  captain_ = expect(crowd_.add(expect(library_.link({"Captain"}))));

  // The library's own characters, with skills added as data.
  const dandori::SkillUse skills[] = {{"Sentry"}, {"Obey"}};
  for (const Recruit& recruit : kParty) {
    const std::size_t number = bodies_.size();
    const bool enlisted = recruit.agent == "Grunt";
    Body& body = bodies_.emplace_back(Body{recruit.name, recruit.glyph, map_.center(recruit.post), recruit.health});
    body.actor = expect(world_.spawn("Actor", number));
    body.rig = expect(library_.object(recruit.rig));
    const dandori::Domain domain = expect(library_.link({recruit.agent, std::span(skills, enlisted ? 2 : 1)}));
    body.agent = expect(crowd_.add(domain, {.user = number, .seed = seed + number}));
    crowd_.set(body.agent, var("self"), body.actor);
    crowd_.set(body.agent, var("rig"), body.rig);
    crowd_.set(body.agent, var("post"), body.position);
    world_.set(var("team"), std::array{body.actor}, 1);
    world_.set(var("enlisted"), std::array{body.actor}, enlisted);
  }
  for (const Body& body : bodies_) {
    for (const Handle table : {var("max_health"), vars_.health})
      world_.set(table, std::array{body.actor}, body.max_health);
  }
}

dandori::World Game::load() {
  const dandori::Compilation compilation = sources_.compile();
  if (!compilation) throw std::runtime_error(first_error(compilation));
  expect(library_.add(compilation.module));
  bind_actions();
  return expect(dandori::World::create(library_));
}

dandori::Crowd Game::make_crowd() {
  const auto on_event = [](void* user, const dandori::AgentEvent& event) { static_cast<Game*>(user)->trace(event); };
  return expect(dandori::Crowd::create(world_, {.on_event = on_event, .user = this}));
}

void Game::reload_if_saved() {
  if (!sources_.have_changed()) return;
  const dandori::Compilation compilation = sources_.compile();
  error_ = first_error(compilation);
  if (!compilation) return;
  const dandori::ModuleFile modules[] = {{compilation.module, "arena"}};
  dandori::Crowd* const crowds[] = {&crowd_};
  try {
    // A variable that was renamed is one that the game no longer sets.
    std::set<std::string> lost;
    const auto on_loss = [](void* user, const dandori::Loss& loss) {
      if (loss.what == dandori::Loss::What::Variable) static_cast<std::set<std::string>*>(user)->emplace(loss.name);
    };
    expect(dandori::reload(library_, modules, world_, crowds, {on_loss, &lost}));
    std::string names;
    for (const std::string& name : lost) append(names, name);
    say(lost.empty() ? "Reloaded." : "Reloaded. These variables are gone: " + names + ".");
  } catch (const std::runtime_error& error) {
    error_ = error.what();
  }
}

void Game::tick(const Command& command) {
  arrow_.clear();
  for (Body& body : bodies_) {
    body.last_pose = std::exchange(body.pose, Pose::Easy);
    body.flash = std::max(body.flash - 1, 0);
  }
  if (player().alive) control_player(command);
  for (Body& body : bodies_) {
    if (body.alive && health(body) <= 0) bury(body);
    if (body.alive) place(body);
  }
  expect(crowd_.tick(kTick, kWorkPerTick));
  ++ticks_;
}

void Game::place(Body& body) {
  if (&body != &player()) {
    if (is_engaged(body) && map_.clear_line(body.position, player().position))
      body.facing = player().position - body.position;
    crowd_.set(body.agent, vars_.behind, player().has_back_to(body.position));
  }
  world_.place(std::array{dandori::Body{body.actor, body.position, body.facing, std::exchange(body.velocity, {})}});
}

bool Game::is_engaged(const Body& body) const { return crowd_.get(body.agent, vars_.target) == player().actor; }

void Game::bury(Body& body) {
  body.alive = false;
  say(&body == &player() ? "You fall." : body.name + " falls.");
  if (&body == &player()) return;
  expect(crowd_.remove(body.agent));
  expect(world_.remove(body.actor));
}

float Game::read(Handle table, std::initializer_list<Value> index) const {
  const std::optional<Value> value = world_.get(table, index);
  return value ? value->as_float() : 0;
}

int Game::health(const Body& body) const { return body.alive ? static_cast<int>(read(vars_.health, {body.actor})) : 0; }

void Game::add_health(Body& body, int amount) {
  const std::int64_t sum = std::int64_t{health(body)} + amount;
  world_.set(vars_.health, std::array{body.actor}, static_cast<int>(std::clamp<std::int64_t>(sum, 0, body.max_health)));
  if (amount < 0) body.flash = 2;
}

std::string_view Game::order(const Body& body) const {
  return library_.name(world_.get(vars_.orders, std::array{body.actor}).value_or(Value()));
}

bool Game::alarmed() const { return read(vars_.alarm, {}) > 0; }

bool Game::watches(const Body& body, Vec3 place) const {
  return body.alive && !is_engaged(body) && distance(body.position, place) <= read(vars_.idle_range, {}) &&
         2 * angle(body.facing, place - body.position) <= read(vars_.idle_degrees, {}) &&
         map_.clear_line(body.position, place);
}

std::optional<Vec3> Game::next_corner(Vec3 from, Vec3 to) const {
  Vec3 corner;
  return map_.path(scratch_, from, to, {&corner, 1}) == 0 ? std::nullopt : std::optional(corner);
}

bool Game::is_won() const { return std::ranges::none_of(party(), &Body::alive); }

Body* Game::body_of(Value actor) {
  const auto found = std::ranges::find(bodies_, actor, &Body::actor);
  return found == bodies_.end() || !found->alive ? nullptr : &*found;
}

// A cell of the screen shows one body.
bool Game::has_room(const Body& body, Vec3 place) const {
  return map_.walkable(place) && std::ranges::none_of(bodies_, [&](const Body& other) {
           return &other != &body && other.alive && cell_of(other.position) == cell_of(place);
         });
}

bool Game::step(Body& body, Vec3 velocity) {
  const Vec3 to = body.position + velocity * kTick;
  if (!has_room(body, to) || !map_.clear_line(body.position, to)) return false;
  body.position = to;
  body.velocity = velocity;
  return true;
}

// Numbers, and the player as the target, go without saying.
std::string Game::describe(std::string_view name, std::span<const Value> arguments) const {
  std::string list;
  for (const Value argument : arguments) {
    const auto body = std::ranges::find(party(), argument, &Body::actor);
    if (body != party().end()) append(list, body->name);
    if (argument.kind() == dandori::Kind::Enum) append(list, library_.name(argument));
  }
  return std::string(last_part(name)) + (list.empty() ? "" : "(" + list + ")");
}

Mind Game::mind(dandori::Agent agent) {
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

void Game::trace(const dandori::AgentEvent& event) {
  if (event.kind == dandori::EventKind::ActionEnd && event.outcome == Outcome::Success) return;
  if (event.kind == dandori::EventKind::GoalEnd || event.kind == dandori::EventKind::ActionStart) return;
  std::string steps;
  for (const dandori::Step& step : event.steps) append(steps, describe(step.task->name, step.arguments));
  std::ostringstream text;
  text << (event.agent == captain_ ? "captain" : bodies_[event.agent_user].name) << ": "
       << dandori::describe(event.kind) << ' ' << describe(event.name, event.arguments);
  if (event.kind == dandori::EventKind::ActionEnd) text << " (" << dandori::describe(event.outcome) << ')';
  if (event.kind == dandori::EventKind::Plan) text << " (" << dandori::describe(event.reason) << "): " << steps;
  log_.push_back({ticks_, text.str(), false});
}

}  // namespace arena
