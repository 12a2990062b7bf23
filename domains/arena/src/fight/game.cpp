#include "game.hpp"

#include <algorithm>

#include "clips.hpp"
#include "map.hpp"

namespace arena {
namespace {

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

}  // namespace

Game::Game(const std::filesystem::path& source, std::uint64_t seed) : Host(Sources(source), make_map(), "captain") {
  bind_actions();
  vars_ = {var("orders"),      var("alarm"),         var("idle_range"), var("idle_degrees"),
           var("target"),      var("behind"),        var("incoming"),   var("unblockable"),
           var("clip_length"), var("clip_hit_time"), var("clip_reach"), var("clip_travel")};
  set_clip_tables(clips_beside(source), library_, expect(library_.link()), world_);

  bodies_.push_back({"you", '@', map().center({3, 6}), 500});
  bodies_[0].actor = expect(library_.object("player"));
  expect(crowd_.add(expect(library_.link({"Captain"})), {.user = kNoBody}));

  // The library's own characters, with skills added as data.
  const dandori::SkillUse skills[] = {{"Sentry"}, {"Obey"}};
  for (const Recruit& recruit : kParty) {
    const std::size_t number = bodies_.size();
    const bool enlisted = recruit.agent == "Grunt";
    Body& body = bodies_.emplace_back(Body{recruit.name, recruit.glyph, map().center(recruit.post), recruit.health});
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
    for (const Handle table : {var("max_health"), health_}) world_.set(table, std::array{body.actor}, body.max_health);
  }
}

void Game::tick(const Command& command) {
  arrow_.clear();
  begin_tick();
  if (player().alive) control_player(command);
  for (Body& body : bodies_) {
    if (body.alive && health(body) <= 0) bury(body);
    if (body.alive && &body != &player()) watch_player(body);
  }
  tick_agents();
}

void Game::watch_player(Body& body) {
  if (is_engaged(body) && map().clear_line(body.position, player().position))
    body.facing = player().position - body.position;
  crowd_.set(body.agent, vars_.behind, player().has_back_to(body.position));
}

bool Game::is_engaged(const Body& body) const { return crowd_.get(body.agent, vars_.target) == player().actor; }

void Game::bury(Body& body) {
  body.alive = false;
  say(&body == &player() ? "You fall." : body.name + " falls.");
  if (&body == &player()) return;
  expect(crowd_.remove(body.agent));
  expect(world_.remove(body.actor));
}

std::string_view Game::order(const Body& body) const {
  return library_.name(world_.get(vars_.orders, std::array{body.actor}).value_or(Value()));
}

bool Game::alarmed() const { return read(vars_.alarm, {}) > 0; }

bool Game::watches(const Body& body, Vec3 place) const {
  return body.alive && !is_engaged(body) && distance(body.position, place) <= read(vars_.idle_range, {}) &&
         2 * angle(body.facing, place - body.position) <= read(vars_.idle_degrees, {}) &&
         map().clear_line(body.position, place);
}

bool Game::is_won() const { return std::ranges::none_of(party(), &Body::alive); }

}  // namespace arena
