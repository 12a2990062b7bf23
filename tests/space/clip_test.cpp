// Aiming and playing sampled clips.
#include "dandori/clip.hpp"

#include "space/warp_scenes.hpp"
#include "support/odd_float_mode.hpp"

namespace dandori::space_testing {
namespace {

SampledClip clip_along(std::span<const RootKey> path) {
  SampledClip clip = {.length = path.back().time, .key_count = path.size()};
  std::ranges::copy(path, clip.keys.begin());
  return clip;
}

struct Played {
  std::vector<Vec3> hits;
  WarpState state;
  double seconds = 0;
};

// `target` gives the target for a time in the game.
template <class Target>
Played play(const SampledClip& clip, const RootPose& start, Frames frames, Up up, const Target& target) {
  Played played = {.state = {.pose = start}};
  for (bool has_ended = false; !has_ended;) {
    const float seconds = frames.next();
    played.seconds += seconds;
    const ClipFrame frame = play_clip(clip, target(played.seconds), played.state, seconds, up);
    if (frame.hit) played.hits.push_back(*frame.hit);
    played.state = frame.state;
    has_ended = frame.has_ended;
  }
  return played;
}

Played play_at(const SampledClip& clip, std::optional<Vec3> target, int frames = 0) {
  return play(clip, kAlongZ, Frames(frames), Up::Y, [&](double) { return target; });
}

// A clip with a hit, whose root may go any way before it.
struct Blow {
  explicit Blow(int seed) : dice(static_cast<std::uint32_t>(seed)), frames(seed) {
    clip.hit_time = dice.between(0.2F, 1) * clip.length;
    clip.hit_offset = dice.vector(1.5F);
    clip.hit_radius = dice.between(0.1F, 1);
    clip.limits = {
        .min_stretch = dice.between(0.2F, 1), .max_stretch = dice.between(1, 3), .slide = dice.between(0, 1)};
    root = root_of(clip.path(), clip.hit_time);
    offset = level_of(clip.hit_offset);
  }

  // From where the root began to the middle of the hit.
  double reach_at(double stretch) const { return std::abs(root.place * stretch + offset); }
  Vec3 place_at(Level way) const { return vector_of(start.place + way, start.height, up); }
  template <class Target>
  Level hit_for(const Target& target) const {
    const Played played = play(clip, start.pose(up), frames, up, target);
    EXPECT_EQ(played.hits.size(), 1U);
    return level_of(played.hits.at(0), up) - start.place;
  }
  Level hit_at(Level way) const {
    return hit_for([&](double) { return place_at(way); });
  }

  Dice dice;
  Frames frames;
  Up up = any_up(dice);
  Stance start = any_stance(dice);
  SampledClip clip = clip_along(any_path(dice));
  Stance root;  // at the hit
  Level offset;
};

TEST(Clips, WithNoTargetTheOneHitComesWhereTheClipHasIt) {
  for (int seed = 0; seed < kScenes; ++seed) {
    const Blow blow(seed);
    const std::optional<Vec3> none = seed % 2 == 0 ? std::nullopt : std::optional(Vec3{kNoNumber, 0, 0});
    const Played played = play(blow.clip, blow.start.pose(blow.up), blow.frames, blow.up, [&](double) { return none; });
    ASSERT_EQ(played.hits.size(), 1U) << seed;
    ASSERT_TRUE(is_close(played.hits[0],
                         vector_of(blow.start.place + (blow.root.place + blow.offset) * blow.start.facing,
                                   blow.start.height + blow.root.height + blow.clip.hit_offset.y, blow.up),
                         2e-3F))
        << seed;
  }
}

TEST(Clips, AHitAtEitherEndOrPastItComesOnce) {
  for (int frames = 0; frames < 2 * Frames::kKinds; ++frames) {
    for (const float length : {0.0F, 0.2F, 0.3F}) {
      for (const float hit_time : {-1.0F, 0.0F, 0.25F, 0.3F}) {
        const SampledClip clip = {.length = length, .hit_time = hit_time, .hit_offset = {0, 0, 1}};
        const Played played = play_at(clip, Vec3{0, 0, 1}, frames);
        ASSERT_EQ(played.hits.size(), 1U) << frames << ' ' << length << ' ' << hit_time;
        EXPECT_FALSE(play_clip(clip, {}, played.state, 1).hit);
      }
    }
  }
}

TEST(Clips, TenthsOfASecondCostNoExtraFrame) {
  for (int tenths = 1; tenths <= 30; ++tenths) {
    const float time = static_cast<float>(tenths) / 10;
    ClipFrame frame;
    for (int count = 1; count <= tenths; ++count) {
      frame = play_clip({.length = time, .hit_time = time}, {}, frame.state, 0.1F);
      ASSERT_EQ(frame.has_ended, count == tenths) << tenths;
      ASSERT_EQ(frame.hit.has_value(), count == tenths) << tenths;
    }
  }
}

TEST(Clips, TheHitLandsOnAnyTargetThatItsLimitsAllow) {
  for (int seed = 0; seed < 4 * kScenes; ++seed) {
    Blow blow(seed);
    const WarpLimits& limits = blow.clip.limits;
    const double reach = blow.reach_at(blow.dice.between(limits.min_stretch, limits.max_stretch));
    const Level way = to_left(blow.dice.between(-180, 180)) * (reach + blow.dice.between(0, limits.slide));
    ASSERT_LT(std::abs(blow.hit_at(way) - way), 2e-3) << seed;
  }
}

TEST(Clips, TheHitLandsOnATargetThatRuns) {
  const RootKey leap[] = {{0.3F}, {0.6F, {0, 2, 2}}, {0.9F, {0, 0, 4}}, {1.4F, {0, 0, 5}}};
  SampledClip clip = clip_along(leap);
  clip.hit_time = 0.9F;
  clip.hit_offset = {0.3F, 0, 1};
  clip.limits = {.min_stretch = 0.2F, .max_stretch = 3, .max_speed = 0};
  Dice dice(1);
  for (int round = 0; round < kScenes; ++round) {
    const Level from = to_left(dice.between(-180, 180)) * 7.5;
    const Level velocity = to_left(dice.between(-180, 180)) * 4.0;
    const float seconds = dice.between(0.002F, 0.2F);
    ClipFrame frame = {{.pose = kAlongZ}};
    Vec3 target;
    for (int count = 1; !frame.hit; ++count) {
      target = vector_of(from + velocity * (count * double{seconds}), 0);
      frame = play_clip(clip, target, frame.state, seconds);
    }
    ASSERT_TRUE(is_close(*frame.hit, target, 2e-3F)) << round;
  }
}

TEST(Clips, ATargetThatIsGivenLateIsAimedAtFromThere) {
  for (int seed = 0; seed < kScenes; ++seed) {
    const Blow blow(seed);
    // It is just where the clip hits anyway.
    const Level way = (blow.root.place + blow.offset) * blow.start.facing;
    const Level hit = blow.hit_for(
        [&](double time) { return time > blow.clip.hit_time / 2 ? std::optional(blow.place_at(way)) : std::nullopt; });
    ASSERT_LT(std::abs(hit - way), 2e-3) << seed;
  }
}

// The formula is that of docs/animation.md, and the tables are worked out as `dandori sample` does.
TEST(Clips, ThePlannersReachIsNeverMoreThanTheHitGets) {
  for (int seed = 0; seed < 4 * kScenes; ++seed) {
    Blow blow(seed);
    const bool is_straight = seed % 3 == 0 && blow.root.place != Level();
    if (is_straight) {
      blow.offset = blow.root.place * (std::abs(blow.offset) / std::abs(blow.root.place));
      blow.clip.hit_offset = vector_of(blow.offset, 1);
    }
    const double clip_reach = std::abs(blow.offset) + blow.clip.hit_radius;
    const double lunge = blow.reach_at(1) - std::abs(blow.offset);
    const double planned = clip_reach + lunge * blow.clip.limits.max_stretch + blow.clip.limits.slide;
    const Level direction = to_left(blow.dice.between(-180, 180));
    const Level farthest = blow.hit_at(direction * 100.0) / direction;
    ASSERT_NEAR(farthest.imag(), 0, 2e-3) << seed;
    ASSERT_GT(farthest.real() + blow.clip.hit_radius, planned - 2e-3) << seed;
    if (!is_straight) continue;
    ASSERT_NEAR(farthest.real() + blow.clip.hit_radius, planned, 2e-3) << seed;
  }
}

TEST(Clips, ItTurnsNoFurtherThanItsLimitAndNeverSlidesBack) {
  const SampledClip jab = {
      .length = 1, .hit_time = 0.5F, .hit_offset = {0, 1, 2}, .limits = {.max_turn = 90, .slide = 1}};
  EXPECT_TRUE(is_close(play_at(jab, Vec3{0.001F, 0, -2.5F}).hits.at(0), {2.5F, 1, 0}));
  EXPECT_TRUE(stands_at(play_at(jab, Vec3{-0.5F, 0, 0}).state.pose, {{}, {-1, 0, 0}}));
  EXPECT_TRUE(stands_at(play_at(jab, Vec3()).state.pose, kAlongZ));
  EXPECT_TRUE(is_close(play_at(jab, Vec3{0, 0.5F, 2}).hits.at(0), {0, 1.5F, 2}));
}

TEST(Clips, OneThatHasNoHitEndsOnItsTargetOrFacesIt) {
  const RootKey backwards[] = {{1, {0, 0, -3}}};
  SampledClip roll = clip_along(backwards);
  roll.hit_time = 0.2F;
  EXPECT_TRUE(stands_at(play_at(roll, Vec3{4, 0, 0}).state.pose, {{4, 0, 0}, {-1, 0, 0}}));
  for (const float turn : {0.0F, 90.0F, 180.0F}) {
    const RootKey in_place[] = {{1, {}, turn}};
    SampledClip roar = clip_along(in_place);
    roar.limits.slide = 0;
    EXPECT_TRUE(stands_at(play_at(roar, Vec3{-4, 0, 0}).state.pose, {{}, {-1, 0, 0}})) << turn;
  }
}

TEST(Clips, TheAimedWindowPutsTheRootBehindTheHit) {
  const RootKey dash[] = {{0.5F, {0, 0, 2}}, {1, {0, 0, 3}}};
  SampledClip clip = clip_along(dash);
  clip.hit_time = 0.5F;
  clip.hit_offset = {0, 1, 1};
  const WarpWindow window = aim_clip(clip, kAlongZ, {-4, 0, 0});
  EXPECT_EQ(std::pair(window.start, window.end), std::pair(0.0F, 0.5F));
  EXPECT_TRUE(stands_at(window.target, {{-3, 0, 0}, {-1, 0, 0}}));
}

TEST(Clips, AreFiniteAndTheSameInEveryFloatMode) {
  Dice dice(1);
  for (int round = 0; round < 10'000; ++round) {
    const auto number = [&] { return dice.below(3) == 0 ? hostile(dice) : dice.between(0, 2); };
    const auto vector = [&] { return Vec3{number(), number(), number()}; };
    SampledClip clip = {number(), number(), vector(), number(), hostile_limits(dice)};
    for (RootKey& key : clip.keys) key = {number(), vector(), number()};
    clip.key_count = static_cast<std::size_t>(dice.below(20));
    const WarpState first = {number(), {vector(), vector()}, {vector(), vector()}, number(), number()};
    const Vec3 target = vector();
    const float seconds = number();
    const Up up = any_up(dice);
    const auto play_once = [&] {
      const ClipFrame frame = play_clip(clip, target, first, seconds, up);
      const WarpWindow window = aim_clip(clip, first.pose, target, up);
      return std::array{frame.state.pose.position, frame.state.pose.facing, frame.hit.value_or(Vec3()),
                        window.target.position,    window.target.facing,    Vec3{window.start, window.end, 0}};
    };
    const auto usual = play_once();
    ASSERT_TRUE(std::ranges::all_of(usual, is_all_finite)) << round;
    const auto odd = [&] {
      const test_support::OddFloatMode mode({.rounding = FE_DOWNWARD, .flushes = true, .traps = true});
      return play_once();
    }();
    ASSERT_EQ(odd, usual) << round;
  }
}

}  // namespace
}  // namespace dandori::space_testing
