// Clip files, and the state file that `dandori sample` writes from them.
#include "cli/sampling.hpp"

#ifdef __linux__
#include <unistd.h>
#endif

namespace dandori::cli::testing {
namespace {

using SampleClips = Sampling;

constexpr std::string_view kSwing =
    "clips: {Swing: {from: Slash, events: {hit: {time: 0.5, bone: hand, radius: 0.25}}}}\n";

TEST_F(SampleClips, FillEveryTableOfTheCombatLibrary) {
  const Outcome outcome = sample_with(fighter(), R"(
rig: 騎士
run: Slash
clips:
  Swing:
    from: Slash
    events: {hit: {bone: hand, radius: 0.25}}
    warp: {stretch: [0, 2], turn: 90, slide: 0.3, speed: 2}
)");
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(named_cells(parse(read("out.yaml"))), canonical(parse(R"(
objects: {Rig: [騎士]}
state:
  clips: {騎士: [Swing]}
  run_speed: {騎士: 2}
  clip_length: {騎士: {Swing: 1}}
  clip_hit_time: {騎士: {Swing: 0.5}}
  clip_reach: {騎士: {Swing: 1.75}}
  clip_hit_offset: {騎士: {Swing: [0, 1, 1.5]}}
  clip_hit_radius: {騎士: {Swing: 0.25}}
  clip_travel: {騎士: {Swing: 2}}
  clip_follow_through: {騎士: {Swing: 1}}
  clip_min_stretch: {騎士: {Swing: 0}}
  clip_max_stretch: {騎士: {Swing: 2}}
  clip_max_turn: {騎士: {Swing: 90}}
  clip_slide: {騎士: {Swing: 0.3}}
  clip_max_speed: {騎士: {Swing: 2}}
  clip_key_time: {騎士: {Swing: {K1: 0.5, K2: 1}}}
  clip_key_place: {騎士: {Swing: {K1: [0, 0, 1], K2: [0, 0, 2]}}}
)")));
  EXPECT_EQ(run(fmt::format("check '{}' --state out.yaml", (kDomains / "combat/party.htn").string())).exit, 0);
}

TEST_F(SampleClips, ReplaceAllThatAnEarlierFileSaidOfTheRig) {
  sample_with(fighter(), R"(
run: 9
clips:
  Swing: {from: Slash, events: {hit: {bone: hand, radius: 1}}, warp: {stretch: [0, 2], turn: 9, slide: 1, speed: 3}}
  Smash: {from: Slash, events: {hit: {bone: hand, radius: 1}}})");
  write("earlier.yaml", read("out.yaml"));
  Gltf in_place;
  in_place.clip("Swing").channel(in_place.joint("root"), "translation", {2}, {0, 0, 0});
  sample_with(in_place, "run: 4");
  // The mannequin has the library's defaults.
  write("d.htn", R"(
import "combat.htn"
object m: Rig
def is_plain(c: Clip): bool =
    clip_hit_offset(m, c) == vec3(0, 0, 0) and clip_hit_radius(m, c) == 0 and clip_travel(m, c) == 0 and
    clip_follow_through(m, c) == 0 and clip_min_stretch(m, c) == clip_min_stretch(rig, c) and
    clip_max_stretch(m, c) == clip_max_stretch(rig, c) and clip_max_turn(m, c) == clip_max_turn(rig, c) and
    clip_slide(m, c) == clip_slide(rig, c) and clip_max_speed(m, c) == clip_max_speed(rig, c) and
    clip_key_time(m, c, K2) == 0 and clip_key_place(m, c, K1) == vec3(0, 0, 0)
primitive replaced {
  pre is_plain(Swing) and is_plain(Smash) and not clips(m, Smash) and clip_length(m, Swing) == 2 and run_speed(m) == 4
})");
  const Outcome outcome =
      run(fmt::format("plan d.htn -I '{}' --state earlier.yaml --state out.yaml --task replaced --json",
                      (kDomains / "combat").string()));
  EXPECT_EQ(outcome.err + outcome.steps(), "replaced");
}

TEST_F(SampleClips, ALongerReachInTheModelChangesThePlan) {
  write("d.htn", "import \"melee.htn\"\nagent Knight { use Melee(Swing) }");
  const auto plan_with = [](const Gltf& gltf) {
    EXPECT_EQ(sample(gltf, "-o out.yaml").exit, 0);
    return run(fmt::format("plan d.htn -I '{}' --agent Knight --state out.yaml --set rig=m --set distance=4.5 "
                           "--task attack(player) --json",
                           (kDomains / "combat").string()))
        .steps();
  };
  write("m.clips.yaml", kSwing);
  const std::string short_arm = plan_with(fighter(1.5F));
  EXPECT_TRUE(short_arm.starts_with("approach(player")) << short_arm;
  EXPECT_EQ(plan_with(fighter(4)), "Melee.hit(player)");
}

TEST_F(SampleClips, ForwardScaleAndMirrorGiveTheClipsSpace) {
  Gltf gltf;
  gltf.clip("A")
      .channel(gltf.node("root"), "translation", {0, 1}, {0, 0, 0, 1, 2, 3})
      .channel(0, "rotation", {0, 1}, Gltf::turns(1, {0, 40}));
  const auto end_with = [&](std::string_view clip_file) {
    const Outcome outcome = sample_with(gltf, clip_file);
    return outcome.err + table("clip_key_place") + table("clip_key_turn");
  };
  for (const auto& [setting, place, turn] : {std::tuple("forward: +z", "1,2,3", 40),
                                             {"forward: -Z", "-1,2,-3", 40},
                                             {"forward: x", "-3,2,1", 40},
                                             {"forward: -x", "3,2,-1", 40},
                                             {"scale: 0.5", "0.5,1,1.5", 40},
                                             {"{mirror: true, forward: +x}", "3,2,1", -40}}) {
    EXPECT_EQ(end_with(setting), fmt::format("{{m:{{A:{{K1:[{}]}}}}}}{{m:{{A:{{K1:{}}}}}}}", place, turn)) << setting;
    EXPECT_EQ(measured(gltf, "displacement"), "[1,2,3]");
  }
}

TEST_F(SampleClips, EventsComeFromExtrasUnlessTheClipFileHasThem) {
  for (const char* events : {R"({"step": [1, 2], "hit": {"time": 0.5, "bone": "hand"}})",
                             R"([3, {"name": "Hit", "bone": "hand"}])", R"("{\"hit\": {\"bone\": \"hand\"}}")"}) {
    Gltf gltf = fighter();
    gltf.json["animations"][0]["extras"]["events"] = Gltf::Json::parse(events);
    EXPECT_EQ(sample_with(gltf, "").err, "");
    EXPECT_EQ(table("clip_reach"), "{m:{Slash:1.5}}") << events;
    sample_with(gltf,
                "clips: {Swing: Slash, Roar: {from: Slash, events: {}}, Cast: {from: Slash, events: {hit: 0.1}}}");
    EXPECT_EQ(table("clip_hit_time"), "{m:{Swing:0.5,Roar:0,Cast:0.1}}");
    EXPECT_EQ(table("clip_reach"), "{m:{Swing:1.5,Roar:0,Cast:0}}");
  }
  Gltf gltf = fighter();
  gltf.json["animations"][0]["extras"]["events"]["hit"]["bone"] = "hnad";
  EXPECT_TRUE(refused(sample_with(gltf, ""), "m.glb (extras.events of 'Slash'):1:", "did you mean 'hand'?"));
}

TEST_F(SampleClips, AClipThatTheModelLacksIsLeftOutWithAWarning) {
  const Outcome outcome = sample_with(fighter(), "clips:\n  Swing: Slash\n  Smash: Slsh");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_TRUE(contains(
      outcome.err,
      "m.clips.yaml:3:10: warning: the model has no clip 'Slsh', so the rig 'm' lacks Smash; did you mean 'Slash'?"));
  EXPECT_EQ(table("clips"), "{m:[Swing]}");
  sample_with(fighter(), "clips: {Smash: Slsh}");
  EXPECT_EQ(table("clips"), "{m:[]}");
}

TEST_F(SampleClips, SeveralModelsGiveSeveralRigsOrOne) {
  Gltf roll;
  roll.clip("Roll").channel(roll.node("root"), "translation", {0, 1}, {0, 0, 0, 0, 0, 3});
  write("a.glb", fighter().glb());
  write("null.glb", roll.glb());
  EXPECT_EQ(run("sample a.glb null.glb -o out.yaml").exit, 0);
  EXPECT_EQ(table("clips"), "{a:[Slash],null:[Roll]}");
  EXPECT_TRUE(contains(read("out.yaml"), "Rig: [a, \"null\"]"));
  write("both.yaml", "{rig: unused, run: Roll, clips: {Roar: Slash, Roll: }}");
  EXPECT_EQ(run("sample a.glb null.glb --rig hero --clips both.yaml -o out.yaml").err, "");
  EXPECT_EQ(table("clips") + table("run_speed"), "{hero:[Roar,Roll]}{hero:3}");
  EXPECT_TRUE(refused(run("sample a.glb a.glb -o out.yaml"), "a.glb: error", "the rig 'a' already has a clip 'Slash'"));
}

TEST_F(SampleClips, OnlyAStateFileNeedsNamesThatADomainCanHave) {
  Gltf gltf = fighter();
  gltf.clip("歩き \"RM\"\n").channel(0, "translation", {0, 2}, {0, 0, 0, -1, 0, 0});
  write("my model.glb", gltf.glb());
  const Outcome table_for_a_person = run("sample 'my model.glb'");
  EXPECT_EQ(table_for_a_person.err + table_for_a_person.out, R"(my model.glb: 2 clips, with the root 'root'
  clip        seconds       x      y      z  turn
  Slash         1.000   0.000  0.000  2.000     0
  歩き "RM"     2.000  -1.000  0.000  0.000     0
)");
  EXPECT_EQ(Gltf::Json::parse(run("sample 'my model.glb' --json").out)["clips"][1]["name"], "歩き \"RM\"\n");
  EXPECT_TRUE(refused(run("sample 'my model.glb' -o out.yaml"), "my model.glb: error", "give one with --rig"));
  EXPECT_TRUE(contains(run("sample 'my model.glb' --rig m -o out.yaml").err, "warning: left out the clip '歩き"));
  EXPECT_EQ(table("clips"), "{m:[Slash]}");
}

TEST_F(SampleClips, AMistakeIsReportedAtItsPlaceAndTheOutputStays) {
  const auto hit = [](const char* text) { return fmt::format("clips: {{Slash: {{events: {{hit: {}}}}}}}", text); };
  const std::pair<std::string, const char*> mistakes[] = {
      {"clip: {}", "did you mean 'clips'?"},
      {"root: rot", "'m.glb' has no bone 'rot'; did you mean 'root'?"},
      {"rig: 2nd", "cannot be a name"},
      {"forward: y", "y is up"},
      {"scale: 0", "a scale from"},
      {"{run: Slsh, clips: {}}", "did you mean 'Slash'?"},
      {"{run: -1, clips: {}}", "metres a second from"},
      {"{root: hand, run: Stand, clips: {}}", "stays in place"},
      {"clips: [Slash]", "expected the domain's clips"},
      {"clips: {My Swing: Slash}", "cannot be a name"},
      {"clips: {Swing: Twice}", "several clips called 'Twice'"},
      {"clips: {Slash: {events: {hti: 1}}}", "'hit'"},
      {"clips: {Slash: {warp: {stretch: 2}}}", "as in [0.5, 2]"},
      {"clips: {Slash: {warp: {stretch: [2, 1]}}}", "the least stretch from 0 to 1"},
      {hit("1.01"), "after the end of 'Slash', which lasts 1 s"},
      {hit("{}"), "needs a time or a bone"},
      {hit("{time: 1, radius: 2}"), "a radius needs a bone"},
      {hit("{bone: Hand}"), "did you mean 'hand'?"}};
  Gltf gltf = fighter();
  for (const char* name : {"Stand", "Twice", "Twice"}) gltf.clip(name).channel(0, "translation", {1}, {0, 0, 0});
  write("out.yaml", "earlier");
  for (const auto& [text, message] : mistakes)
    EXPECT_TRUE(refused(sample_with(gltf, text), "m.clips.yaml:1:", message)) << text;
  EXPECT_EQ(read("out.yaml"), "earlier");
}

TEST_F(SampleClips, AClipFileWithNearlyTheRightNameIsPointedOut) {
  write("m.clips.yml", kSwing);
  EXPECT_TRUE(contains(sample(fighter(), "").err,
                       "m.clips.yml: warning: this is not read; the model's clip file is 'm.clips.yaml'"));
}

TEST_F(SampleClips, TheDepfileHasAllInputsAndNoOutputReplacesOne) {
  write("art/m.gltf", fighter().gltf("data/m%20+.buffer"));
  write("art/data/m +.buffer", fighter().buffer);
  write("art/m.clips.yaml", kSwing);
  EXPECT_EQ(run("sample art/m.gltf -o out.yaml --depfile out.d").err, "");
  EXPECT_TRUE(read("out.d").starts_with("out.yaml: art/m.gltf art/data/m\\ +.buffer art/m.clips.yaml\n"))
      << read("out.d");
  for (const char* output : {"art/m.gltf", "art/data/m +.buffer", "art/m.clips.yaml", "other.clips.yaml", "out.json"})
    EXPECT_TRUE(refused(run(fmt::format("sample art/m.gltf -o '{}'", output)), output, "error"));
  EXPECT_TRUE(refused(run("sample art/m.gltf -o out.yaml --depfile art/m.gltf"), "art/m.gltf", "would replace"));
}

#ifdef __linux__
TEST_F(SampleClips, TheOutputMayBeAPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  EXPECT_EQ(sample(fighter(), fmt::format("-o /dev/fd/{}", ends[1])).exit, 0);
  close(ends[1]);
  std::string text(1000, ' ');
  EXPECT_GT(::read(ends[0], text.data(), text.size()), 0);
  close(ends[0]);
  EXPECT_TRUE(contains(text, "m: [Slash]"));
}
#endif

}  // namespace
}  // namespace dandori::cli::testing
