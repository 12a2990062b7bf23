// Reading clips from a World's tables, with the code that docs/animation.md shows for it.
#include "cli/harness.hpp"
#include "dandori/clip.hpp"
#include "dandori/crowd.hpp"
#include "dandori/vectors.hpp"
#include "support/loaded.hpp"

namespace dandori::cli::testing {
namespace {

struct Rigged : test_support::Loaded {
  // Each table is written as "clip_reach: float = 2", or with a third index as "clip_key_time Key: float".
  explicit Rigged(std::initializer_list<std::string_view> tables) : Loaded(source_of(tables)) {}

  static std::string source_of(std::initializer_list<std::string_view> tables) {
    std::string source = "enum Clip { Leap }  type Rig  object ogre: Rig  enum Key { K0";
    for (int key = 1; key < 20; ++key) source += fmt::format(", K{}", key);
    source += " }\n";
    for (const std::string_view table : tables) {
      const std::size_t name = table.find_first_of(" :");
      const std::size_t colon = table.find(':');
      source += fmt::format("shared var {}(Rig, Clip{}{}){}\n", table.substr(0, name), name < colon ? "," : "",
                            table.substr(name, colon - name), table.substr(colon));
    }
    return source;
  }

  void set_keys(std::string_view table, const std::vector<Value>& values) {
    for (std::size_t at = 0; at < values.size(); ++at)
      set(table, {ogre, leap, *library.member("Key", fmt::format("K{}", at))}, values[at]);
  }
  Result<SampledClip> clip() const { return read_clip(world, ogre, leap); }

  Value ogre = object("ogre");
  Value leap = *library.member("Clip", "Leap");
};

::testing::AssertionResult is_error(const Result<SampledClip>& clip, Code code, std::string_view message) {
  if (clip || clip.error().code() != code) return ::testing::AssertionFailure() << "it has not that code";
  return contains(clip.error().message(), message);
}

TEST(ClipTables, EachGoesToItsPlace) {
  Rigged rig({"clip_length: float = 2", "clip_hit_time: float = 0.5", "clip_hit_offset: vec3 = vec3(1, 2, 3)",
              "clip_hit_radius: float = 0.25", "clip_reach: float = 9", "clip_min_stretch: float = 0.75",
              "clip_max_stretch: float = 3", "clip_max_turn: float = 45", "clip_slide: float = 0.125",
              "clip_max_speed: float = 1.25", "clip_key_time Key: float", "clip_key_place Key: vec3",
              "clip_key_turn Key: float"});
  rig.set_keys("clip_key_time", {0.5F, 2.0F});
  rig.set_keys("clip_key_place", {Vec3(), Vec3{4, 5, 6}});
  rig.set_keys("clip_key_turn", {0.0F, 90.0F});
  const SampledClip clip = *rig.clip();
  const WarpLimits& limits = clip.limits;
  EXPECT_EQ((std::vector{clip.length, clip.hit_time, clip.hit_radius, limits.min_stretch, limits.max_stretch,
                         limits.max_turn, limits.slide, limits.max_speed}),
            (std::vector<float>{2, 0.5F, 0.25F, 0.75F, 3, 45, 0.125F, 1.25F}));
  EXPECT_EQ(clip.hit_offset, (Vec3{1, 2, 3}));
  ASSERT_EQ(clip.path().size(), 2U);
  EXPECT_EQ(std::tuple(clip.keys[1].time, clip.keys[1].place, clip.keys[1].turn), std::tuple(2, Vec3{4, 5, 6}, 90));
}

TEST(ClipTables, WithoutLimitsAClipOnlyTurnsAndAReachIsStraightAhead) {
  const SampledClip clip =
      *Rigged({"clip_length: float = 1", "clip_reach: float = 2", "clip_hit_radius: float = 0.5"}).clip();
  EXPECT_EQ(play_clip(clip, Vec3{0, 0, -9}, {}, 1).state.pose.position, Vec3());
  EXPECT_EQ(play_clip(clip, Vec3{0, 0, -9}, {}, 1).state.pose.facing, (Vec3{0, 0, -1}));
  EXPECT_EQ(clip.hit_offset, (Vec3{0, 0, 1.5F}));
}

TEST(ClipTables, WhatIsMissingOrDoesNotFitIsNamed) {
  constexpr std::string_view kLength = "clip_length: float = 1";
  EXPECT_TRUE(is_error(Rigged({}).clip(), Code::NotFound, "there is no shared table 'clip_length'"));
  EXPECT_TRUE(is_error(Rigged({kLength, "clips: bool"}).clip(), Code::NotFound, "the rig 'ogre' has no clip 'Leap'"));
  for (const std::string_view keys : {"clip_key_time Key: float", "clip_key_place Key: vec3"}) {
    EXPECT_TRUE(is_error(Rigged({kLength, "clip_travel: float = 2", keys}).clip(), Code::NotFound,
                         "the clip 'Leap' of 'ogre' has a clip_travel, but no path"));
  }
  const Rigged bare({kLength, "clips: bool"});
  EXPECT_TRUE(is_error(read_clip(bare.world, {}, bare.leap), Code::NotFound, "the rig 'none' has no clip"));
  Rigged placeless({kLength, "clip_travel: float = 2", "clip_key_time Key: float"});
  placeless.set_keys("clip_key_time", {1.0F});
  EXPECT_TRUE(is_error(placeless.clip(), Code::NotFound, "no path in clip_key_place"));

  for (const std::string_view table :
       {"clip_reach: int", "clip_slide Key: float", "clip_key_time: float", "clip_key_time Key: int"}) {
    EXPECT_TRUE(is_error(Rigged({kLength, table}).clip(), Code::WrongType,
                         fmt::format("the table '{}' does not fit", table.substr(0, table.find_first_of(" :")))));
  }
  const Rigged rig({kLength, "clip_slide: float"});
  for (const Value wrong : {rig.leap, Value(3)})
    EXPECT_TRUE(
        is_error(read_clip(rig.world, wrong, rig.leap), Code::WrongType, "'clip_length' does not fit this rig"));
}

TEST(ClipTables, KeysThatWouldBeLostOrMakeItJumpAreRefused) {
  const auto clip_with = [](const std::vector<Value>& times) {
    Rigged rig({"clip_length: float = 1", "clip_key_time Key: float"});
    rig.set_keys("clip_key_time", times);
    return rig.clip();
  };
  std::vector<Value> many;
  for (int key = 1; key <= 16; ++key) many.emplace_back(static_cast<float>(key));
  EXPECT_EQ(clip_with(many)->key_count, 16U);
  many.emplace_back(17.0F);
  for (const std::vector<Value>& times :
       {many, {0.0F, 1.0F}, {1.0F, 1.0F}, {2.0F, 1.0F}, {1.0F, 0.0F, 2.0F}, {-1.0F, 0.0F}})
    EXPECT_TRUE(is_error(clip_with(times), Code::WrongType,
                         "times in clip_key_time that start above 0 and rise, and at most 16"));
}

TEST(ClipTables, TheManualsBlowLandsOnItsTarget) {
  Rigged rigged({"clip_length: float = 1", "clip_hit_time: float = 0.4", "clip_hit_offset: vec3 = vec3(0, 1.5, 1.75)",
                 "clip_hit_radius: float = 0.25", "clip_slide: float = 1"});
  const World& world = rigged.world;
  const Value rig = rigged.ogre;
  const Value name = rigged.leap;
  Vec3 position;
  Vec3 facing = {1, 0, 0};
  const Vec3 foe = {0, 0, -2.9F};
  const float seconds = 1.0F / 30;
  int health = 100;

  // When the action starts. On an error, let it fail.
  const Result<SampledClip> clip = read_clip(world, rig, name);
  WarpState state = {.pose = {position, facing}};

  const auto tick = [&] {
    using dandori::Outcome;
    // In each frame.
    const ClipFrame frame = play_clip(*clip, foe, state, seconds, world.up());
    state = frame.state;
    position = state.pose.position;
    facing = state.pose.facing;
    if (frame.hit && distance({frame.hit->x, foe.y, frame.hit->z}, foe) <= clip->hit_radius) health -= 10;
    return frame.has_ended ? Outcome::Success : Outcome::Running;
  };
  int frames = 1;
  while (tick() == dandori::Outcome::Running) ++frames;
  EXPECT_EQ(std::pair(frames, health), std::pair(30, 90));
}

}  // namespace
}  // namespace dandori::cli::testing
