// State files, loadouts and --set: as forgiving about how a file was saved as they are strict about what it says.
#include "cli/harness.hpp"
#include "tools/data/data_file.hpp"

namespace dandori::cli::testing {
namespace {

using namespace std::string_literals;

constexpr std::string_view kStateDomain = R"(
enum Range { Near, Far }
type Thing
type Enemy: Thing
object hero: Thing
var hp: int = 1
var speed: float = 1
var armed: bool
var range: Range
var target: Thing
var café: string
var stunned: timer
shared var health(Thing): int
var sees(Thing, Thing): bool = true
primitive show(a: int, b: float, c: bool, d: Range, e: Thing, f: string) {}
primitive row(t: Thing, n: int, seen: bool) {}
compound values { do show(hp, speed, armed, range, target, café) }
compound cells(t: Thing) { do row(t, health(t), sees(hero, t)) }

compound act { method wait { fallback } }
skill Hit(range: Range, damage: int = 10, cry: string = "ha") {
  primitive hit(n: int, r: Range, text: string) { cost n }
  extend act { method strike { do hit(damage, range, cry) } }
  prefer eager: sometime(did(hit))
}
agent Bare {}
)";

constexpr std::string_view kCleanState =
    "objects:\n  Enemy: [wolf, no]\nstate:\n  hp: 7\n  speed: 0.5\n  armed: true\n  range: Far\n  target: no\n"
    "  café: on\n  health:\n    wolf: 20\n";
constexpr std::string_view kCleanLoadout =
    "skills:\n  - skill: Hit\n    as: café\n    with:\n      range: Far\n      damage: 12\nweights:\n  café.eager: 2\n";

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Of text whose only character outside ASCII is é.
std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char unit : replaced(text, "é", "\xE9"))
    bytes += big_endian ? std::string{'\0', unit} : std::string{unit, '\0'};
  return bytes;
}

std::vector<std::string> ways_to_save(std::string_view clean) {
  const std::string text(clean);
  return {text,
          "\xEF\xBB\xBF" + text,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          replaced(text, "\n", " \t\n\n"),
          replaced(text, ": ", ":\t"),
          replaced(text, "é", "e\u0301"),
          text.substr(0, text.size() - 1),
          "---\n# A comment\n" + text + "...\n",
          as_utf16(text, false),
          as_utf16(replaced(text, "\n", "\r\n"), true)};
}

struct Refusal {
  std::string text;
  std::string place;
  std::string message;
};

class DataFiles : public InScratchFolder {
 protected:
  void SetUp() override {
    write("d.htn", kStateDomain);
    ASSERT_EQ(run("compile d.htn -o d.htnb").exit, 0);
  }
  static Outcome plan(const std::string& arguments) { return run("plan d.htnb --json --memory-limit 1 " + arguments); }
  static Outcome with_state(std::string_view text, const std::string& task = "values") {
    write("s.yaml", text);
    return plan("--state s.yaml --task " + task);
  }
  static Outcome with_loadout(std::string_view text) {
    write("l.yaml", text);
    return plan("--loadout l.yaml --task act");
  }
};

TEST_F(DataFiles, AStateIsTheSameHoweverItWasSaved) {
  std::vector<std::string> files = ways_to_save(kCleanState);
  files.emplace_back(R"({"objects":{"Enemy":["wolf","no"]},"state":{"hp":7,"speed":5e-1,"armed":true,"range":"Far",)"
                     R"("target":"no","caf\u00e9":"on","health":{"wolf":20}}})");
  for (const std::string& text : files) {
    EXPECT_EQ(with_state(text).steps(), "show(7, 0.5, true, Far, no, on)") << text;
    EXPECT_EQ(with_state(text, "cells(wolf)").steps(), "row(wolf, 20, true)") << text;
  }
}

TEST_F(DataFiles, ALoadoutIsTheSameHoweverItWasSaved) {
  std::vector<std::string> files = ways_to_save(kCleanLoadout);
  files.emplace_back(R"({"skills": [{"skill": "Hit", "as": "café", "with": {"range": "Far", "damage": 12}}]})");
  for (const std::string& text : files) EXPECT_EQ(with_loadout(text).steps(), "café.hit(12, Far, ha)") << text;
}

TEST_F(DataFiles, TextStaysAsItWasWritten) {
  const std::pair<std::string, std::string> texts[] = {
      {"山田　太郎", "山田　太郎"},
      {"&name \"山田　太郎\"", "山田　太郎"},
      {"赤　#1", "赤　#1"},
      {"ก\u200Bข", "ก\u200Bข"},
      {"a\u00A0b\tc", "a\u00A0b\tc"},
      {"|-\n    　こんにちは\n    さようなら", "　こんにちは\nさようなら"},
      {">-\n    a　b\n    c", "a　b c"},
      {"'" + std::string(99, '[') + "'", std::string(99, '[')}};
  for (const auto& [written, meant] : texts) {
    EXPECT_EQ(with_state("state:\n  café: " + written + "\n").steps(), "show(1, 1, false, Near, null, " + meant + ")");
  }
}

TEST_F(DataFiles, JsonMayHaveCommentsTabsAndSurrogatePairs) {
  const auto with_json = [](std::string_view text) {
    write("s.json", text);
    return plan("--state s.json --task values");
  };
  EXPECT_EQ(with_json("// exported\n{\"state\":/* a: \"b\" */{\n\t\"hp\":7//,\n,\"target\": null, \"café\": "
                      "\"\\ud83d\\ude00 //?\"}}")
                .steps(),
            "show(7, 1, false, Near, null, 😀 //?)");
  EXPECT_EQ(with_json(" \n").steps(), "show(1, 1, false, Near, null, )");
  const Refusal refusals[] = {
      {"{\"state\": {\n  /* c */ \"hpp\": 3}}", "2:11", "did you mean 'hp'?"},
      {"{\"state\": {\"café\": \"\\\"\", \"hp\": true}}", "1:32", "a whole number"},
      {"{\"state\": {\"hp\": 1, \"hp\": 2}}", "1:21", "repeated"},
      {"{\"state\": {\"hp\": 1,}}", "1:20", "not valid JSON: unexpected '}'"},
      {"{\"state\": {\"café\": \"\\ud83d\"}}", "1:20", "surrogate"},
      {"{\"state\": {\"speed\": 1e999}}", "1:21", "overflow"},
      {"state: {hp: 1}", "1:1", "not valid JSON"},
      {"/* open\n{}", "2:3", "not valid JSON"},
      {std::string(100'000, '['), "1:65", "limit of 64 levels"},
  };
  for (const auto& [text, place, message] : refusals) {
    EXPECT_TRUE(refused(with_json(text), "s.json:" + place + ": error: ", message)) << text.substr(0, 80);
  }
}

TEST_F(DataFiles, PathsMayHoldSpacesAndJapanese) {
  write("私の フォルダ/ドメイン 1.htn", kStateDomain);
  write("私の フォルダ/状態 1.yaml", kCleanState);
  EXPECT_EQ(run("plan '私の フォルダ/ドメイン 1.htn' --state '私の フォルダ/状態 1.yaml' --task values --json").steps(),
            "show(7, 0.5, true, Far, no, on)");
}

TEST_F(DataFiles, AnEmptyFileChangesNothing) {
  for (const char* text : {"", "\n", "\xEF\xBB\xBF", "# nothing\n", "---\n", "{}"}) {
    EXPECT_EQ(with_state(text).steps(), "show(1, 1, false, Near, null, )") << text;
    EXPECT_EQ(with_loadout(text).steps(), "") << text;
  }
  EXPECT_EQ(with_state("objects:\nstate:\n").steps(), "show(1, 1, false, Near, null, )");
}

TEST_F(DataFiles, ScalarsAreReadByTheDeclaredType) {
  EXPECT_EQ(
      with_state("objects: {Enemy: [on, y, null]}\nstate: {hp: 010, speed: 1.500, target: null, café: 007}").steps(),
      "show(10, 1.5, false, Near, null, 007)");
  EXPECT_EQ(with_state("objects: {Enemy: [on, y]}\nstate: {hp: -3, speed: 2, range: Range.Far, target: y}").steps(),
            "show(-3, 2, false, Far, y, )");
}

TEST_F(DataFiles, AListOfRowsReplacesABoolTable) {
  const std::string objects = "objects: {Enemy: [wolf, boar]}\n";
  for (const char* table : {"[[hero, wolf]]", "{hero: [wolf]}", "{hero: {boar: false}}"}) {
    const std::string text = objects + "state: {sees: " + table + "}";
    EXPECT_EQ(with_state(text, "cells(wolf)").steps(), "row(wolf, 0, true)") << table;
    EXPECT_EQ(with_state(text, "cells(boar)").steps(), "row(boar, 0, false)") << table;
  }
}

TEST_F(DataFiles, AnUnderscoreStandsForAllOtherKeys) {
  for (const char* sees : {"{_: {wolf: true, _: false}}", "{_: false, hero: [wolf]}", "{_: [wolf]}"}) {
    const std::string text =
        fmt::format("objects: {{Enemy: [wolf, boar]}}\nstate: {{health: {{_: 7, wolf: 2}}, sees: {}}}", sees);
    EXPECT_EQ(with_state(text, "cells(wolf)").steps(), "row(wolf, 2, true)") << sees;
    EXPECT_EQ(with_state(text, "cells(boar)").steps(), "row(boar, 7, false)") << sees;
  }
  EXPECT_EQ(with_state("state: {sees: {_: false}}", "cells(hero)").steps(), "row(hero, 0, false)");
}

TEST_F(DataFiles, LaterFilesOverrideEarlierOnesAndSetOverridesAll) {
  write("a.yaml", "objects: {Enemy: [wolf]}\nstate: {hp: 2, speed: 2, armed: true, health: {wolf: 5}}");
  write("b.yaml", "objects: {Enemy: [wolf, boar]}\nstate: {hp: 3, speed: 3, health: {boar: 6}}");
  EXPECT_EQ(plan("--set hp=4 --state a.yaml --state b.yaml --set 'café = \"a, b\"' --task values").steps(),
            "show(4, 3, true, Near, null, a, b)");
  EXPECT_EQ(plan("--state a.yaml --state b.yaml --task cells(wolf) --set 'sees(hero, wolf)=false'").steps(),
            "row(wolf, 5, false)");
}

TEST_F(DataFiles, MistakesInAStateAreRefusedAtTheirPlace) {
  const Refusal refusals[] = {
      {"state:\n  hpp: 3", "2:3", "did you mean 'hp'?"},
      {"stat:\n  hp: 3", "1:1", "did you mean 'state'?"},
      {"state:\n  hp: 3\n  hp: 4", "3:3", "repeated; it first stands on line 2"},
      {"state:\n  speed: 0,5", "2:10", "write 0.5"},
      {"state: {speed: 0,5}", "1:18", "write 0.5"},
      {"state:\n  hp: 1.5", "2:7", "a whole number"},
      {"state:\n  hp: 3000000000", "2:7", "out of range"},
      {"state:\n  hp: １２", "2:7", "in place of"},
      {"state:\n  hp:", "2:3", "found nothing"},
      {"state:\n  hp:3", "2:3", "a colon needs a space"},
      {"state:\n  speed: nan", "2:10", "a number"},
      {"state:\n  armed: yes", "2:10", "true or false"},
      {"state:\n  stunned: -1", "2:12", "negative"},
      {"state:\n  range: far", "2:10", "did you mean 'Far'?"},
      {"state:\n  target: wolf", "2:11", "no object 'wolf'"},
      {"state:\n  health: 3", "2:11", "a map by Thing"},
      {"state:\n  health: {none: 3}", "2:12", "no cell at none"},
      {"state:\n  health(hero): 3", "2:3", "health: {INDEX: VALUE}"},
      {"state:\n  sees: [[hero]]", "2:10", "needs 2 names"},
      {"state:\n  café: \"open\n  hp: 3\n", "2:9", "never closed"},
      {"state:\n  sees: [[hero, hero]\n", "2:9", "never closed"},
      {"state: {hp: 2}\n---\nstate: {hp: 3}", "3:1", "second document"},
      {"state: &a {health: *a}", "1:20", "alias"},
      {",", "1:1", "cannot stand here"},
      {"state:\n  café: &a # why\n    \"open\n  hp: 3", "3:5", "never closed"},
      {"state:\n  café: !やあ", "2:9", "needs quotes"},
      {"state:\n  hp: 3\n\t\n  speed: 2", "3:1", "delete the tab"},
      {"state:\n\thp: 3", "2:1", "indented with a tab"},
      {"state:\n  hp: 3\n  \tspeed: 2", "3:3", "indented with a tab"},
      {"objects:\n  Enemy:\n\t- wolf", "3:1", "indented with a tab"},
      {"state:\n\u3000hp: 3", "2:1", "indented with a full-width space"},
      {"state:\n  hp: 3\n  \u3000speed: 2", "3:3", "indented with a full-width space"},
      {"state:\n\u00A0\u00A0hp: 3", "2:1", "indented with a no-break space"},
      {"state:\n  hp:\u30003", "2:3", "a full-width space"},
      {"state:\n  hp: 3\u00A0", "2:7", "a no-break space"},
      {"state: {café: Who goes there?}", "1:29", "needs quotes"},
      {"state: {café: \"a\\_b\"}", "1:15", "write \\u00A0"},
      {"state: {café: \"\\ud83d\\ude00\"}", "1:22", "write the character itself"},
      {"```yaml\nstate: {hp: 2}\n```", "1:1", "Markdown"},
      {"[1]", "1:1", "found a list"},
      {"objects:\n  Enemi: [wolf]", "2:3", "did you mean 'Enemy'?"},
      {"objects:\n  Enemy: [wolf, wolf]", "2:17", "repeated"},
      {"objects:\n  Enemy: [big wolf]", "2:11", "cannot be a name"},
      {"objects:\n  Enemy: [hero]", "2:11", "hero"},
      {"state:\n  hp: 3\n  # \x83\x53\x83\x75", "3:5", "save the file as UTF-8"},
      {"state:\n  hp: 3\0\n  armed: true"s, "2:8", "zero byte"},
      {"state: " + std::string(100'000, '['), "1:71", "limit of 64 levels"},
  };
  for (const auto& [text, place, message] : refusals) {
    EXPECT_TRUE(refused(with_state(text), "s.yaml:" + place + ": error: ", message)) << text.substr(0, 80);
  }
  EXPECT_TRUE(refused(plan("--task values --state lost.yaml"), "lost.yaml: error: ", "cannot open"));
}

TEST_F(DataFiles, OneRunReportsSeveralMistakes) {
  const Outcome outcome = with_state("state:\n  hp: many\n  armed: 1\n");
  EXPECT_TRUE(refused(outcome, "s.yaml:2:7: error: ", "    2 |   hp: many\n      |       ^~~~\ns.yaml:3:10: error: "));
}

TEST_F(DataFiles, FilesPastTheLimitsAreRefused) {
  std::string aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  EXPECT_TRUE(refused(with_state(aliases), "s.yaml:", "limit of 4000000 values"));
  std::string dashes;
  for (int level = 0; level < 10'000; ++level) dashes += "- ";
  EXPECT_TRUE(refused(with_state(dashes + "x"), "s.yaml:1:", "limit of 64 levels"));
  EXPECT_TRUE(refused(with_state(std::string(data::kDataFileBytes + 1, '\n')), "s.yaml: error: ", "limit of 8 MB"));
}

TEST_F(DataFiles, MistakesInALoadoutAreRefusedAtTheirPlace) {
  const std::string hit = "skills:\n- {skill: Hit, with: {range: Far}}\n";
  const Refusal refusals[] = {
      {"skill: [Hit]", "1:1", "did you mean 'skills'?"},
      {"skills: [Hitt]", "1:10", "did you mean 'Hit'?"},
      {"skills: [Hit]", "1:10", "needs 'range'"},
      {"skills: [{as: a}]", "1:10", "needs the key 'skill'"},
      {"skills: [{skill: Hit, range: Far}]", "1:23", "unknown key 'range'"},
      {"skills: [{skill: Hit, with: {rang: Far}}]", "1:30", "did you mean 'range'?"},
      {"skills: [{skill: Hit, with: {range: 3}}]", "1:37", "not a member of Range"},
      {"skills: [{skill: Hit, with: {range: Far, range: Near}}]", "1:42", "repeated"},
      {"skills: [{skill: Hit, with: {range: Far, damage: 1,5}}]", "1:52", "write 0.5"},
      {"skills: [{skill: Hit, as: a b}]", "1:27", "cannot be a name"},
      {hit + "- {skill: Hit, with: {range: Near}}", "3:11", "Hit"},
      {hit + "weights: {Hit.eagre: 2}", "3:11", "did you mean 'Hit.eager'?"},
      {hit + "weights: {Hit.eager: -2}", "3:22", "negative"},
      {hit + "weights: {Hit.eager: 0.0004}", "3:11", "the least that counts is 0.001"},
  };
  for (const auto& [text, place, message] : refusals) {
    EXPECT_TRUE(refused(with_loadout(text), "l.yaml:" + place + ": error: ", message)) << text;
  }
}

TEST_F(DataFiles, WeightsTuneACharacter) {
  const std::string skills =
      "skills:\n- {skill: Hit, as: light, with: {range: Near}}\n- {skill: Hit, as: heavy, with: {range: Far, damage: "
      "30}}\n";
  EXPECT_EQ(with_loadout(skills).steps(), "light.hit(10, Near, ha)");
  EXPECT_EQ(with_loadout(skills + "weights: {heavy.eager: 1.5}").steps(), "heavy.hit(30, Far, ha)");
  EXPECT_EQ(with_loadout(skills + "weights: {Hit.eager: 4}").json().find("penalty")->text(), "4");
  EXPECT_EQ(plan("--agent Bare --loadout l.yaml --task act --require 'r: never(did(light.hit))'").steps(),
            "heavy.hit(30, Far, ha)");
}

TEST_F(DataFiles, MistakesInArgumentsAreRefusedAtTheirPlace) {
  const Refusal refusals[] = {
      {"--task valus", "--task:1:1", "did you mean 'values'?"},
      {"--task cells", "--task:1:1", "takes 1 argument"},
      {"--task cells(hero", "--task:1:11", "',' or ')'"},
      {"--task cells(wolf)", "--task:1:7", "no object 'wolf'"},
      {"--task values --set hp", "--set:1:3", "'=' and a value"},
      {"--task values --set speed=0,5", "--set:1:7", "write 0.5"},
      {"--task values --set health=3", "--set:1:1", "takes 1 argument"},
      {"--task values --agent Bear", "--agent:1:1", "Bare"},
      {"--task values --prefer 'p: never(did(shw))'", "--prefer:1:14", "show"},
      {"--task values --require 'a: always(hp > 0)' --require 'b: always(hp)'", "--require#2:1:11", "bool"},
      {"--task values --seed -1", "--seed:1:1", "a whole number"},
      {"--task values --time-limit 0", "--time-limit:1:1", "more than 0"},
  };
  for (const auto& [text, place, message] : refusals) {
    EXPECT_TRUE(refused(plan(text), place + ": error: ", message)) << text;
  }
}

TEST_F(DataFiles, ASourceAndAStateFileAgreeOnWhatANameIs) {
  const std::pair<std::string, bool> names[] = {
      {"a\u200Cb", true}, {"a\u200Db", true}, {"l·l", true},  {"狼・王", true}, {"_1", true},   {"x\u0301", true},
      {"\u200Ca", false}, {"1a", false},      {"a+b", false}, {"a☃", false},    {"none", false}};
  write("bare.htn", "type Thing\n");
  for (const auto& [name, is_name] : names) {
    write("declares.htn", "type Thing\nobject " + name + ": Thing\n");
    write("declares.yaml", "objects: {Thing: [" + name + "]}\n");
    EXPECT_EQ(run("check declares.htn").exit, is_name ? 0 : 2) << name;
    EXPECT_EQ(run("check bare.htn --state declares.yaml").exit, is_name ? 0 : 2) << name;
  }
}

}  // namespace
}  // namespace dandori::cli::testing
