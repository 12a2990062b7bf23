// Any text is read as a state file, a loadout or a scenario, or gives an error.
#include "dandori/source_text.hpp"
#include "fuzz/fuzz.hpp"
#include "tools/data/data_file.hpp"
#include "tools/simulate/run.hpp"

namespace dandori::fuzz {
namespace {

// Has the names of the seeds below.
constexpr std::string_view kDataDomain = R"(
enum Range { Near, Far }
type Actor placed
type Enemy: Actor capacity 2
object hero: Actor
var hp: int  var speed: float  var armed: bool  var cry: string  var stunned: timer
var range: Range  var target: Actor
var sees(Actor, Enemy): bool  var open(Range, Actor): bool = true
shared var health(Actor): int
var self: Actor  var route: list<Actor> capacity 2
const kToll: int = 2  def weak: bool = hp < kToll
event Hit(by: Actor, damage: int)
on Hit(by, damage) { hp -= damage }
enum Clip { Swing, Leap }  enum ClipKey { K1, K2 }  type Rig  object ogre: Rig  var rig: Rig = ogre
shared var clips(Rig, Clip): bool = true  shared var clip_length(Rig, Clip): float = 0.5
shared var clip_hit_time(Rig, Clip): float = 0.2  shared var clip_reach(Rig, Clip): float = 1
shared var clip_key_time(Rig, Clip, ClipKey): float  shared var clip_key_place(Rig, Clip, ClipKey): vec3
shared var clip_max_stretch(Rig, Clip): float = 2
compound act {}
extern def hears(a: Actor): bool = false
extern action Strike(a: Actor, damage: int)
goal fight(e: Enemy) { score if hears(e) then 1 else 0  run Strike(e, hp) }
skill Melee(damage: int, reach: Range = Near, wait: float = 1, clip: string = "", foe: Actor = none, on: bool = true) {
  var uses: int
  primitive hit { cost damage }
  extend act { method swing { do hit } }
  prefer finisher: sometime(did(hit))
}
)";

std::vector<std::string> data_seeds() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma)
  const std::vector<std::string> fitting = {
      "objects:\n  Enemy: [wolf, 狼]\nstate:\n  hp: -3\n  speed: 1.5e3\n  armed: true\n  cry: \"a\\n\\u00e9\"\n"
      "  stunned: 2\n  range: Far\n  target: wolf\n  health: {hero: 3, wolf: 0}\n",
      "%YAML 1.2\n---\nobjects: {Enemy: &all [wolf, boar]}\nstate:\n  sees:\n    hero: *all\n  open:\n"
      "    - [Near, hero]\n    - [Far, 'boar']  # rows\n  cry: |\n    two\n    lines\n...\n",
      "state:\n  ? cry\n  : >-\n    folded\n  target: ~\n  hp: !!int 7\n  health: &h {hero: 1}\n",
      R"({"objects": {"Enemy": ["wolf"]}, "state": {"sees": [["hero", "wolf"]], "target": null}})",
      "skills:\n  - &club {skill: Melee, as: club, with: {damage: 25, reach: Far, wait: 0.5}}\n"
      "  - skill: Melee\n    with:\n      damage: 1\n      clip: 'it''s'\n      foe: hero\n      on: false\n"
      "weights:\n  club.finisher: 3\n  Melee.finisher: 0.25\n",
      "dt: 0.5\nagents: {hero: {state: {hp: 4}}, twin: {}}\nanswers: {hears: health(a) > 0}\nactions:\n  Strike:\n"
      "    seconds: if range == Far then damage / 2.0 else -speed\n    result: [failure, success]\n"
      "    on_success: [health(a) -= max(damage, 1), a.target = hero, twin.stunned += 1]\nevents:\n"
      "  - {tick: 1, spawn: {Enemy: wolf}, set: {health: {wolf: 9}}, join: {wolf: {}}}\n"
      "  - {tick: 2, agent: twin, force: fight(wolf), seconds: 1, answers: {hears: {wolf: false}}}\n"
      "  - {tick: 3, every: 2, if: not hero.armed and health(wolf) < 9, remove: wolf, stop: twin}\n"
      "  - {tick: 4, agent: hero, pause: hero, priority: high, think_interval: 2}\nbudget: 20\n"
      "until: hero.hp == 0\n",
      "mailbox_size: 2\nagents: {hero: {}}\nanswers: {hears: 'random(0.0, 1.0) < .9'}\nactions:\n  Strike:\n    ticks: "
      "random(0, kToll)\n"
      "    on_success:\n      - let n = count(e: Enemy, e.weak) % 3\n      - send(Hit(self, n), to = a)\n      - "
      "{remove: a}\nevents:\n"
      "  - {when: 'not exists(e: Enemy, true)', do: {times: 2, spawn: {Enemy: add}, join: {add: {state: {hp: 1}}}, do: "
      "'push(add.route, hero)'}}\n"
      "  - {when: hp < 0 or time > 4 * dt, agent: add, send: [Hit(add_1, 1)], remove: self}\n"
      "  - {tick: 1, every: 3, do: 'for a in hero.route { a.hp += size(a.route) }', send: 'Hit(hero, 2)'}\n",
      "map: '..#..'\nagents: {hero: {}}\nanswers: {hears: true}\nstate:\n  position: {hero: [0.5, 0, 0.5]}\n"
      "  clip_key_time: {ogre: {Leap: {K1: 0.1, K2: 0.4}}}\n  clip_key_place: {ogre: {Leap: {K2: [0, 1, 3]}}}\n"
      "actions:\n  Strike:\n    plays: if hp < 0 then Swing else Leap\n    aims_at: a\n"
      "    on_hit: ['a.speed = distance(hit_place, position(a))', {remove: a}]\nevents:\n"
      "  - {tick: 0, every: 4, do: {spawn: {Enemy: add}, at: [4.5, 0, 0.5]}, if: 'not exists(e: Enemy, true)'}\n"
      "  - {tick: 0, spawn: {Enemy: wolf}, join: {wolf: {actions: {Strike: {hit_seconds: 0.3, on_hit: {remove: "
      "self}}}}}}\n",
      std::string("\xFF\xFEs\0t\0a\0t\0e\0:\0\r\0\n\0 \0h\0p\0:\0 \0"
                  "1\0",
                  30)};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  // The project's files are for other domains, so they stop at the first name. They are kept a minority.
  std::vector<std::string> seeds = project_files(".yaml");
  for (const std::size_t others = seeds.size(); seeds.size() <= 4 * others;)
    seeds.insert(seeds.end(), fitting.begin(), fitting.end());
  return seeds;
}

const tools::project::Modules& data_domain() {
  static const tools::project::Modules modules = [] {
    const Compilation compiled = compile({{"data.htn", std::string(kDataDomain)}});
    expect(static_cast<bool>(compiled), "the domain for data files compiles");
    return tools::project::Modules{.modules = {{"data.htnb", text_of(compiled.module)}}};
  }();
  return modules;
}

Depth run_yaml(std::string_view input) {
  tools::Monitor monitor;
  Depth depth = Depth::Refused;
  try {
    std::vector<Diagnostic> diagnostics;
    const auto text = decode_text(input, "data.yaml", diagnostics);
    if (!text) throw tools::BadInput(diagnostics);
    const auto parse = text->starts_with("//")     ? tools::data::parse_json
                       : text->starts_with("sep=") ? tools::data::parse_sheet
                                                   : tools::data::parse_yaml;
    const tools::data::Node document = parse(std::make_shared<tools::TextFile>("data.yaml", *text));
    depth = Depth::Read;
    tools::project::Project project(data_domain(), monitor);
    // A scenario's `loadout` may name a file, which the input is not to choose.
    if (document.shape() == tools::data::Node::Shape::Map && document.find("events") != nullptr &&
        text->find("loadout") == std::string::npos) {
      tools::simulate::Run(project, {}, {document},
                           {.ticks = 10, .search = {.work = 1000, .megabytes = 1}, .scores = true}, monitor)
          .play();
      return Depth::Used;
    }
    tools::project::SetupData data;
    if (document.shape() == tools::data::Node::Shape::Map && document.find("skills") != nullptr) {
      data.loadout = document;
    } else {
      data.states.emplace_back(document).allow_keys({"objects", "state"});
    }
    const tools::project::Setup setup(project, data);
    return Depth::Used;
  } catch (const tools::BadInput& error) {
    std::string messages;
    for (const Diagnostic& diagnostic : error.diagnostics) messages += render(diagnostic);
    expect(messages.find("error: ") != std::string::npos, "bad input gives an error");
  }
  return depth;
}

}  // namespace

Target yaml_target() { return {"yaml", data_seeds, run_yaml, mutate_text}; }

}  // namespace dandori::fuzz
