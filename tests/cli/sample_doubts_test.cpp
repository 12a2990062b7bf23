// What `dandori sample` says of a model that is valid, but hardly measures as its author meant.
#include "cli/sampling.hpp"

namespace dandori::cli::testing {
namespace {

class SampleDoubts : public Sampling {
 protected:
  static constexpr std::string_view kByHand = "clips: {Swing: {from: A, events: {hit: {bone: hand}}}}";

  // In A, the hand is at `place` from the root after half a second.
  static Gltf reaching(const Gltf::Floats& place) {
    Gltf gltf;
    const int hand = gltf.joint("hand", gltf.joint("root"));
    gltf.clip("A").channel(hand, "translation", {0, 0.5F, 1}, {0, 1, 0, place[0], place[1], place[2], 0, 1, 0});
    return gltf;
  }
  static Gltf running(const std::string& name, const Gltf::Floats& times, float ahead) {
    Gltf gltf;
    gltf.clip(name).channel(gltf.joint("root"), "translation", times, {0, 0, 0, 0, 0, ahead});
    return gltf;
  }
};

TEST_F(SampleDoubts, ABlowWithoutABoneIsPointedOutWithALikelyBone) {
  const std::string warning = sample_with(fighter(), "clips:\n  Swing: {from: Slash, events: {hit: 0.5}}").err;
  EXPECT_TRUE(contains(warning, "m.clips.yaml:2:3: warning: 'Swing' has no reach"));
  EXPECT_TRUE(contains(warning, "events: {hit: {time: 0.5, bone: 'hand', radius: 0.3}}"));
  EXPECT_TRUE(contains(sample_with(fighter(), "").err, "no clip of the rig 'm' can strike: 'Slash' has no reach"));
  for (const char* meant : {"Swing: {from: Slash, events: {}}", "Block: {from: Slash, events: {hit: 0.5}}",
                            "Swing: {from: Slash, events: {hit: {time: 0.5, bone: null}}}"})
    EXPECT_EQ(sample_with(fighter(), fmt::format("clips: {{{}}}", meant)).err, "") << meant;
}

TEST_F(SampleDoubts, AHitIsFoundAheadOfARootThatTurnsRound) {
  Gltf gltf = reaching({0, 1, 2});
  gltf.channel(0, "rotation", {0, 0.25F}, Gltf::turns(1, {0, 170}));
  EXPECT_EQ(sample_with(gltf, kByHand).err, "");
  EXPECT_EQ(table("clip_hit_time") + table("clip_reach"), "{m:{Swing:0.5}}{m:{Swing:2}}");
}

TEST_F(SampleDoubts, AModelThatFacesAwayIsAskedForItsForward) {
  EXPECT_TRUE(contains(sample_with(reaching({0, 1, -2}), kByHand).err, "'hand' never gets ahead of the root in 'A'"));
  EXPECT_EQ(sample_with(reaching({0, 1, -2}), fmt::format("forward: -z\n{}", kByHand)).err, "");
  EXPECT_TRUE(contains(sample_with(running("Run", {0, 1}, -3), "{run: Run, clips: {}}").err,
                       "the clip 'Run' goes backwards; if the model faces another way"));
}

TEST_F(SampleDoubts, AHitFarToOneSideIsPointedOutUnlessTheTurnIsWritten) {
  const Gltf gltf = reaching({-2, 1, 1});
  EXPECT_TRUE(contains(sample_with(gltf, kByHand).err, "Swing hits 63 degrees to the right"));
  EXPECT_TRUE(contains(sample(gltf, "").out, " -63 "));
  EXPECT_EQ(sample_with(gltf, "clips: {A: {events: {hit: {bone: hand}}, warp: {turn: 180}}}").err, "");
  EXPECT_EQ(sample_with(reaching({-0.9F, 1, 1}), kByHand).err, "");
}

TEST_F(SampleDoubts, AModelInCentimetresIsAskedForItsScale) {
  const Gltf gltf = running("Run", {0, 1}, 400);
  EXPECT_TRUE(contains(sample_with(gltf, "clips: {}").err, "'Run' goes 400 m/s; if the model is in centimetres"));
  EXPECT_TRUE(contains(sample_with(reaching({0, 100, 80}), kByHand).err, "'A' hits 128 m from the root"));
  EXPECT_EQ(sample_with(gltf, "{scale: 0.01, run: Run, clips: {}}").err, "");
  EXPECT_EQ(table("run_speed"), "{m:4}");

  write("other.glb", running("Roll", {0, 1}, 3).glb());
  EXPECT_TRUE(contains(run("sample m.glb other.glb --rig m").err, "this 'scale' does not hold for 'other.glb'"));
}

TEST_F(SampleDoubts, ARunsSpeedCountsFromItsFirstKey) {
  EXPECT_EQ(sample_with(running("Run", {0.1F, 0.6F}, 2), "{run: Run, clips: {}}").err, "");
  EXPECT_EQ(table("run_speed"), "{m:4}");
  EXPECT_TRUE(contains(sample_with(running("Roll", {5, 6}, 2), "clips: {Roll: }").err,
                       "the keys of 'Roll' start at 5 s, so it stands still until then and lasts 6 s"));
}

TEST_F(SampleDoubts, TheRunClipNeedsNoNameInTheDomain) {
  EXPECT_EQ(sample_with(running("Fast Run", {0, 1}, 5), "run: Fast Run").err, "");
  EXPECT_EQ(table("run_speed"), "{m:5}");
}

TEST_F(SampleDoubts, AGamesOwnEventsNeverStopSampling) {
  for (const auto& [events, message] :
       {std::pair(R"("footstep")", ""),
        {"3", ""},
        {R"({"hit": {"bone": "hand", "damage": 9}})", ""},
        {R"({"hit": {"bone": "hand", "raduis": 1}})", "the key 'raduis' is passed over; did you mean 'radius'?"},
        {R"({"hit": "clang.wav"})", "warning: these events are passed over"}}) {
    Gltf gltf = fighter();
    gltf.json["animations"][0]["extras"]["events"] = Gltf::Json::parse(events);
    const Outcome outcome = sample(gltf, "");
    EXPECT_EQ(outcome.exit, 0) << events;
    EXPECT_EQ(outcome.err.empty(), *message == '\0') << outcome.err;
    EXPECT_TRUE(contains(outcome.err, message));
  }
}

}  // namespace
}  // namespace dandori::cli::testing
