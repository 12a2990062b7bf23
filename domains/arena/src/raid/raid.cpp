#include "raid.hpp"

#include <algorithm>

#include "dandori/layers.hpp"

namespace arena {
namespace {

constexpr int kAddHealth = 40;

}  // namespace

Raid::Raid(const std::filesystem::path& source, const std::filesystem::path& clips, std::uint64_t seed)
    : Raid(Sources(source, clips), read_hall(source.parent_path() / "hall.yaml"), seed) {}

Raid::Raid(Sources sources, Hall hall, std::uint64_t seed)
    : Host(std::move(sources), std::move(hall.map), "coordinator"), random_(seed) {
  bind_actions();
  vars_ = {var("self"),      var("rig"),       var("team"),       var("max_health"),  var("target"),
           var("role"),      var("phase"),     var("guarding"),   var("incoming"),    var("unblockable"),
           var("clearance"), var("blow_from"), var("clip_reach"), var("clip_travel"), var("clip_follow_through")};
  expect(set_layout(world_, map()));
  // An actor that the hall leaves out would stand unseen at the origin, and be fought.
  for (const dandori::TypeInfo& type : expect(library_.types())) {
    if (type.name != "Actor") continue;
    for (const std::string_view name : type.members) world_.set(health_, std::array{expect(library_.object(name))}, 0);
  }
  const Handle quarry = var("quarry");
  for (const CastMember& member : hall.cast) {
    if (member.mark == 0) {
      if (library_.object(member.name)) throw std::runtime_error("hall.yaml: '" + member.name + "' is not on the map");
      expect(crowd_.add(expect(library_.link({member.agent})), {.user = kNoBody, .seed = random_()}));
      continue;
    }
    const Value actor = expect(library_.object(member.name));
    enter(member, actor);
    if (!member.quarry.empty()) world_.set(quarry, std::array{actor}, expect(library_.object(member.quarry)));
  }
}

void Raid::enter(const CastMember& member, Value actor) {
  Body body = {member.name, member.mark, member.position, member.max_health};
  body.actor = actor;
  if (bodies_.empty()) {
    body.name = "you";
    body.glyph = '@';
    body.rig = expect(library_.object("knight"));
  } else {
    body.facing = map().center({map().width() / 2, map().height() / 2}) - body.position;
    body.agent = expect(crowd_.add(expect(library_.link({member.agent})), {.user = bodies_.size(), .seed = random_()}));
    crowd_.set(body.agent, vars_.self, actor);
    body.rig = crowd_.get(body.agent, vars_.rig).value_or(Value());
  }
  world_.set(vars_.team, std::array{actor}, member.team);
  world_.set(vars_.max_health, std::array{actor}, member.max_health);
  world_.set(health_, std::array{actor}, member.health);
  bodies_.push_back(std::move(body));
}

void Raid::summon(Vec3 beside, int team) {
  const Vec3 place = map().nearest_walkable(beside + rotate(Vec3{2, 0, 0}, static_cast<float>(random_() % 360)));
  try {
    enter({"add", "Add", 'i', place, team, kAddHealth, kAddHealth}, expect(world_.spawn("Actor")));
  } catch (const std::runtime_error& error) {
    show_error(error.what());  // a reload may have taken the agent away
  }
}

void Raid::tick(const Command& command) {
  if (is_over()) return;
  begin_tick();
  if (player().alive) control_player(command);
  tick_agents();
  play_acts();
  make_room();
  for (Body& body : bodies_) {
    if (body.alive && health(body) <= 0) bury(body);
  }
}

// Its actor stays, since most are objects that the domain declares.
void Raid::bury(Body& body) {
  body.alive = false;
  say(&body == &player() ? "You fall." : body.name + " falls.");
  if (&body != &player()) expect(crowd_.remove(body.agent));
  end(body);
}

bool Raid::is_foe(const Body& one, const Body& other) const {
  return read(vars_.team, {one.actor}) != read(vars_.team, {other.actor});
}

const Body* Raid::nearest_foe(const Body& body) const {
  const Body* nearest = nullptr;
  for (const Body& other : bodies_) {
    if (!other.alive || !is_foe(body, other)) continue;
    if (nearest == nullptr || distance(body.position, other.position) < distance(body.position, nearest->position))
      nearest = &other;
  }
  return nearest;
}

const Body* Raid::target(const Body& body) const {
  const auto found = std::ranges::find(bodies_, crowd_.get(body.agent, vars_.target).value_or(Value()), &Body::actor);
  return found == bodies_.end() ? nullptr : &*found;
}

std::string_view Raid::role(const Body& body) const {
  return library_.name(world_.get(vars_.role, std::array{body.actor}).value_or(Value()));
}

bool Raid::is_over() const { return is_won() || nearest_foe(boss()) == nullptr; }

}  // namespace arena
