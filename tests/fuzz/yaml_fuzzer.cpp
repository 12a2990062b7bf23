// Any text is read as a state file or a loadout, or gives an error.
#include <sstream>

#include "dandori/source_text.hpp"
#include "data/yaml.hpp"
#include "fuzz/fuzz.hpp"
#include "load/setup.hpp"

namespace dandori::fuzz {
namespace {

// Has the names of the seeds below.
constexpr std::string_view kDataDomain = R"(
enum Range { Near, Far }
type Actor
type Enemy: Actor capacity 2
object hero: Actor
var hp: int  var speed: float  var armed: bool  var cry: string  var stunned: timer
var range: Range  var target: Actor
var sees(Actor, Enemy): bool  var open(Range, Actor): bool = true
shared var health(Actor): int
compound act {}
skill Melee(damage: int, reach: Range = Near, wait: float = 1, clip: string = "", foe: Actor = none, on: bool = true) {
  var uses: int
  primitive hit { cost damage }
  extend act { method swing { do hit } }
  prefer finisher: sometime(did(hit))
}
)";

std::vector<std::string> data_seeds() {
  std::vector<std::string> seeds = project_files(".yaml");
  seeds.insert(
      seeds.end(),
      {"objects:\n  Enemy: [wolf, 狼]\nstate:\n  hp: -3\n  speed: 1.5e3\n  armed: true\n  cry: \"a\\n\\u00e9\"\n"
       "  stunned: 2\n  range: Far\n  target: wolf\n  health: {hero: 3, wolf: 0}\n",
       "%YAML 1.2\n---\nobjects: {Enemy: &all [wolf, boar]}\nstate:\n  sees:\n    hero: *all\n  open:\n"
       "    - [Near, hero]\n    - [Far, 'boar']  # rows\n  cry: |\n    two\n    lines\n...\n",
       "state:\n  ? cry\n  : >-\n    folded\n  target: ~\n  hp: !!int 7\n  health: &h {hero: 1}\n",
       R"({"objects": {"Enemy": ["wolf"]}, "state": {"sees": [["hero", "wolf"]], "target": null}})",
       "skills:\n  - &club {skill: Melee, as: club, with: {damage: 25, reach: Far, wait: 0.5}}\n"
       "  - skill: Melee\n    with:\n      damage: 1\n      clip: 'it''s'\n      foe: hero\n      on: false\n"
       "weights:\n  club.finisher: 3\n  Melee.finisher: 0.25\n",
       std::string("\xFF\xFEs\0t\0a\0t\0e\0:\0\r\0\n\0 \0h\0p\0:\0 \0"
                   "1\0",
                   30)});
  return seeds;
}

const cli::Modules& data_domain() {
  static const cli::Modules modules = [] {
    const Compilation compiled = compile({{"data.htn", std::string(kDataDomain)}});
    expect(static_cast<bool>(compiled), "the domain for data files compiles");
    return cli::Modules{.modules = {{"data.htnb", text_of(compiled.module)}}};
  }();
  return modules;
}

Depth run_yaml(std::string_view input) {
  std::ostringstream messages;
  cli::Console console(messages, messages);
  Depth depth = Depth::Refused;
  try {
    std::vector<Diagnostic> diagnostics;
    const auto text = decode_text(input, "data.yaml", diagnostics);
    if (!text) throw cli::BadInput(diagnostics);
    const cli::Node document = cli::parse_yaml(std::make_shared<cli::TextFile>("data.yaml", *text));
    depth = Depth::Read;
    cli::SetupData data;
    if (document.shape() == cli::Node::Shape::Map && document.find("skills") != nullptr) {
      data.loadout = document;
    } else {
      data.states.emplace_back(document).allow_keys({"objects", "state"});
    }
    cli::Project project(data_domain(), console);
    const cli::Setup setup(project, data);
    return Depth::Used;
  } catch (const cli::BadInput& error) {
    console.report(error.diagnostics);
    expect(messages.str().find("error: ") != std::string::npos, "bad input gives an error");
  }
  return depth;
}

}  // namespace

Target yaml_target() { return {"yaml", data_seeds, run_yaml, mutate_text}; }

}  // namespace dandori::fuzz
