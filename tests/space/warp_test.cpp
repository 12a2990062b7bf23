// Warping: each rule of docs/animation.md, on made-up clips.
#include "dandori/warp.hpp"

#include <cstring>

#include "space/warp_scenes.hpp"
#include "support/odd_float_mode.hpp"

namespace dandori::space_testing {
namespace {

constexpr RootKey kDash[] = {{1, {0, 0, 4}}};

WarpLimits any_limits(Dice& dice) {
  return {.min_stretch = dice.between(0, 1),
          .max_stretch = dice.between(1, 3),
          .max_turn = dice.below(2) == 0 ? 180 : dice.between(0, 179),
          .slide = dice.between(0, 1),
          .climb = dice.between(0, 2),
          .min_speed = dice.below(2) == 0 ? 0 : dice.between(0.3F, 1),
          .max_speed = dice.below(3) == 0 ? 0 : dice.between(1, 2),
          .max_rate = dice.between(1, 3)};
}

// How a target differs from where the clip itself would end.
struct Gap {
  static Gap within(const WarpLimits& limits, Dice& dice) {
    return {dice.between(limits.min_stretch, limits.max_stretch), dice.between(-1, 1) * limits.max_turn,
            to_left(dice.between(-180, 180)) * double{dice.between(0, limits.slide)},
            dice.between(-1, 1) * limits.climb, dice.between(-1, 1) * limits.max_turn};
  }
  Gap toward(const Gap& other, double part) const {
    return {std::lerp(stretch, other.stretch, part), std::lerp(veer, other.veer, part),
            slide + (other.slide - slide) * part, std::lerp(climb, other.climb, part),
            std::lerp(turn, other.turn, part)};
  }
  Stance after(const Stance& start, const Stance& own_end) const {
    return {start.place + (own_end.place - start.place) * stretch * to_left(veer) + slide, own_end.height + climb,
            own_end.facing * to_left(turn)};
  }

  double stretch = 1;
  double veer = 0;
  Level slide;
  double climb = 0;
  double turn = 0;
};

// A clip with one window, whose target is yet to be set.
struct Scene {
  explicit Scene(int seed) : dice(static_cast<std::uint32_t>(seed)), frames(seed) {
    window.start = dice.below(2) == 0 ? 0 : dice.between(0, 0.4F);
    window.end = window.start + dice.between(0.2F, 0.6F);
    window.limits = any_limits(dice);
    entry = unwarped(path, start, 0, window.start);
    own_end = unwarped(path, start, 0, window.end);
  }

  void aim(const Gap& gap) { window.target = gap.after(entry, own_end).pose(up); }
  void aim_anywhere() { window.target = any_stance(dice).pose(up); }
  bool is_over() const { return state.time >= window.end; }
  void step(float seconds) {
    state = warp(path, {&window, 1}, state, seconds, up);
    elapsed += seconds;
  }
  void play_through() {
    while (!is_over()) step(frames.next());
  }
  // The last frame has gone on past the window, as the clip itself does.
  RootPose at_end_of_window() const {
    return unwarped(path, Stance::of(state.pose, up), state.time, window.end).pose(up);
  }

  Dice dice;
  Frames frames;
  Up up = any_up(dice);
  std::vector<RootKey> path = any_path(dice);
  Stance start = any_stance(dice);
  WarpState state = {.pose = start.pose(up)};
  WarpWindow window;
  Stance entry;
  Stance own_end;
  double elapsed = 0;
};

TEST(Warp, EndsOnItsTargetAtAnyFrameRate) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim(Gap::within(scene.window.limits, scene.dice));
    scene.play_through();
    ASSERT_TRUE(stands_at(scene.at_end_of_window(), scene.window.target)) << seed;
  }
}

TEST(Warp, GoesTheSameWayAtAnyFrameRate) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    const WarpState first = scene.state;
    while (scene.elapsed < 0.4) scene.step(scene.frames.next());
    const WarpState at_once = warp(scene.path, {&scene.window, 1}, first, static_cast<float>(scene.elapsed), scene.up);
    ASSERT_TRUE(stands_at(scene.state.pose, at_once.pose)) << seed;
    ASSERT_NEAR(scene.state.time, at_once.time, 1e-4) << seed;
  }
}

TEST(Warp, EndsOnATargetThatMovesUpToTheLastFrame) {
  int moved_far = 0;
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    const Gap first = Gap::within(scene.window.limits, scene.dice);
    const Gap last = Gap::within(scene.window.limits, scene.dice);
    // Over 3 seconds, which keeps it slower than the root may follow.
    while (!scene.is_over()) {
      const float seconds = scene.frames.next();
      scene.aim(first.toward(last, std::min((scene.elapsed + seconds) / 3, 1.0)));
      scene.step(seconds);
    }
    ASSERT_TRUE(stands_at(scene.at_end_of_window(), scene.window.target)) << seed;
    const Vec3 at_first = first.after(scene.entry, scene.own_end).pose(scene.up).position;
    moved_far += distance(at_first, scene.window.target.position) > 0.5F ? 1 : 0;
  }
  EXPECT_GT(moved_far, kScenes / 4);
}

TEST(Warp, WithNoGapItIsTheClipItself) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim({});
    WarpState plain = scene.state;
    while (scene.elapsed < 2.1) {
      const float seconds = scene.frames.next();
      scene.step(seconds);
      plain = warp(scene.path, {}, plain, seconds, scene.up);
      const RootPose wanted = unwarped(scene.path, scene.start, 0, scene.elapsed).pose(scene.up);
      ASSERT_TRUE(stands_at(scene.state.pose, wanted)) << seed;
      ASSERT_TRUE(stands_at(plain.pose, wanted)) << seed;
      ASSERT_NEAR(scene.state.time, scene.elapsed, 1e-4) << seed;
    }
  }
}

// The most that the rules allow, for a window that adds up to that turn, with so many times the follow rates.
Pace most_pace(const Scene& scene, double turn, int follows) {
  const WarpLimits& limits = scene.window.limits;
  const Pace own = fastest_of(scene.path);
  const double seconds = scene.window.end - scene.window.start;
  const double rate = limits.min_speed > 0 ? limits.max_rate : 1;
  const double turn_rate = 2 * turn / seconds;
  // What is off the straight way from start to end swings round with the turn.
  double aside = 0;
  const Level way = scene.own_end.place - scene.entry.place;
  for (int at = 0; at <= 50; ++at) {
    const Level gone =
        unwarped(scene.path, scene.start, 0, scene.window.start + seconds * at / 50).place - scene.entry.place;
    const double part = way == Level() ? 0 : std::clamp((gone / way).real(), 0.0, 1.0);
    aside = std::max(aside, std::abs(gone - way * part) + own.speed * seconds / 50);
  }
  const double speed = own.speed * (limits.max_stretch + 1) + std::hypot(limits.slide, limits.climb) / seconds +
                       aside * turn_rate * std::numbers::pi / 180;
  return {speed * rate + follows * std::numbers::sqrt2 * limits.follow_speed,
          (own.turn_rate + turn_rate) * rate + follows * double{limits.follow_turn_rate}};
}

testing::AssertionResult steps_within(Scene& scene, float seconds, Pace most) {
  const RootPose before = scene.state.pose;
  scene.step(seconds);
  const float moved = distance(before.position, scene.state.pose.position);
  const double turned = degrees_of(level_of(scene.state.pose.facing, scene.up) / level_of(before.facing, scene.up));
  if (moved <= most.speed * seconds + 1e-5 && std::abs(turned) <= most.turn_rate * seconds + 1e-3)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it moves by " << moved << " and turns by " << turned << " in " << seconds;
}

TEST(Warp, NeverJumpsForATargetThatStands) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    const Pace most = most_pace(scene, scene.window.limits.max_turn, 0);
    while (!scene.is_over())
      ASSERT_TRUE(steps_within(scene, seed % 2 == 0 ? 0.002F : scene.frames.next(), most)) << seed;
  }
}

TEST(Warp, NeverJumpsForATargetThatTeleportsOrIsLost) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    // One that is found again makes a late window, which may then be followed too.
    const bool gets_lost = seed % 3 == 0;
    const Pace most = most_pace(scene, 360, gets_lost ? 2 : 1);
    while (!scene.is_over()) {
      if (scene.dice.below(20) == 0) scene.aim_anywhere();
      if (gets_lost && scene.dice.below(100) == 0) scene.window.target.position.x = kNoNumber;
      ASSERT_TRUE(steps_within(scene, scene.dice.between(0, 0.004F), most)) << seed;
    }
  }
}

TEST(Warp, NeverJumpsForAWindowThatIsGivenLate) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    scene.state = warp(scene.path, {}, scene.state, scene.window.end - scene.dice.between(0.001F, 0.02F), scene.up);
    const Pace most = most_pace(scene, 180, 1);
    while (!scene.is_over()) ASSERT_TRUE(steps_within(scene, 0.001F, most)) << seed;
  }
}

TEST(Warp, AWindowThatIsGivenLateClosesItsGapInTheTimeThatIsLeft) {
  const WarpWindow window = {0, 1, {{0, 0.8F, 5.5F}, {0.6F, 0, -0.8F}}};
  const WarpState halfway = warp(kDash, {}, {.pose = kAlongZ}, 0.5F);
  EXPECT_TRUE(stands_at(warp(kDash, {&window, 1}, halfway, 9).pose, window.target));
}

TEST(Warp, KeepsTurningOneWayWhenItsTargetPassesBehind) {
  for (const double side : {1, -1}) {
    WarpState state = {.pose = kAlongZ};
    WarpWindow window = {0, 1};
    for (int frame = 1; frame <= 100; ++frame) {
      window.target.facing = vector_of(to_left(side * (150 + frame * 0.6)), 0);
      const Level before = level_of(state.pose.facing);
      state = warp({}, {&window, 1}, state, 0.01F);
      const double turned = side * degrees_of(level_of(state.pose.facing) / before);
      ASSERT_TRUE(turned > 0 && turned < 4) << frame << ": " << turned;
    }
    EXPECT_TRUE(stands_at(state.pose, window.target));
  }
}

TEST(Warp, TurnsTheShortWayToATargetThatTeleports) {
  WarpWindow window = {0, 1, {.facing = vector_of(to_left(170), 0)}};
  WarpState state = warp({}, {&window, 1}, {.pose = kAlongZ}, 0.05F);
  window.target.facing = vector_of(to_left(-30), 0);
  for (int frame = 0; frame < 100; ++frame) {
    state = warp({}, {&window, 1}, state, 0.01F);
    ASSERT_LT(std::abs(degrees_of(level_of(state.pose.facing))), 31) << frame;
  }
  EXPECT_TRUE(stands_at(state.pose, window.target));
}

TEST(Warp, PastItsLimitsItEndsWhereAndWhenThePreviewSays) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    const WarpPreview preview = preview_warp(scene.path, scene.window, scene.entry.pose(scene.up), scene.up);
    scene.play_through();
    ASSERT_TRUE(stands_at(scene.at_end_of_window(), preview.end)) << seed;
    ASSERT_NEAR(scene.elapsed - scene.window.start - (scene.state.time - scene.window.end), preview.seconds, 1e-3)
        << seed;
  }
}

TEST(Warp, PastItsLimitsItEndsAsNearAsTheyAllow) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    const WarpLimits& limits = scene.window.limits;
    const Stance target = Stance::of(scene.window.target, scene.up);
    const Stance end =
        Stance::of(preview_warp(scene.path, scene.window, scene.entry.pose(scene.up), scene.up).end, scene.up);
    double nearest = kHuge;
    for (int i = -100; i <= 100; ++i) {
      for (int j = 0; j <= 20; ++j) {
        const Gap gap = {std::lerp(limits.min_stretch, limits.max_stretch, j / 20.0), limits.max_turn * i / 100.0};
        nearest = std::min(nearest, std::abs(gap.after(scene.entry, scene.own_end).place - target.place));
      }
    }
    const double left_over = std::max(nearest - limits.slide, 0.0);
    ASSERT_LT(std::abs(end.place - target.place), left_over + 1e-3) << seed;
    ASSERT_GT(std::abs(end.place - target.place), left_over - 0.1) << seed;
    const double rise = target.height - scene.own_end.height;
    ASSERT_NEAR(end.height - scene.own_end.height, std::clamp<double>(rise, -limits.climb, limits.climb), 1e-3) << seed;
    const double turn = degrees_of(target.facing / scene.own_end.facing);
    ASSERT_NEAR(degrees_of(end.facing / scene.own_end.facing),
                std::clamp<double>(turn, -limits.max_turn, limits.max_turn), 0.01)
        << seed;
  }
}

TEST(Warp, ThePlayRateKeepsTheSpeedWithinItsLimits) {
  const auto seconds_for = [](float metres, WarpLimits limits) {
    limits.min_stretch = 0;
    limits.max_stretch = 3;
    return preview_warp(kDash, {0, 1, {{0, 0, metres}}, limits}, kAlongZ).seconds;
  };
  EXPECT_FLOAT_EQ(seconds_for(6, {}), 1);
  EXPECT_FLOAT_EQ(seconds_for(12, {}), 2);
  EXPECT_FLOAT_EQ(seconds_for(99, {}), 2);
  EXPECT_FLOAT_EQ(seconds_for(12, {.max_speed = 0}), 1);
  EXPECT_FLOAT_EQ(seconds_for(12, {.max_speed = 0.5F}), 3);
  EXPECT_FLOAT_EQ(seconds_for(1, {}), 1);
  EXPECT_FLOAT_EQ(seconds_for(3, {.min_speed = 1}), 0.75F);
  EXPECT_FLOAT_EQ(seconds_for(1, {.min_speed = 1}), 0.5F);
  EXPECT_FLOAT_EQ(seconds_for(1, {.min_speed = 1, .max_rate = 0}), 0.25F);
}

TEST(Warp, ACrouchBeforeALeapStaysWhereItIs) {
  const RootKey leap[] = {{0.5F, {0, -0.3F, 0}}, {0.75F, {0, 1, 2}}, {1, {0, 0, 4}}};
  const WarpWindow window = {0, 1, {{6, 0, 0}, {}}};
  EXPECT_TRUE(stands_at(warp(leap, {&window, 1}, {.pose = kAlongZ}, 0.5F).pose, {{0, -0.3F, 0}, {0, 0, 1}}));
  EXPECT_TRUE(stands_at(warp(leap, {&window, 1}, {.pose = kAlongZ}, 0.75F).pose, {{3, 1, 0}, {0, 0, 1}}));
}

TEST(Warp, LeftIsLeftWithEitherAxisUp) {
  const RootKey path[] = {{1, {1, 2, 3}, 90}};
  EXPECT_TRUE(stands_at(warp(path, {}, {}, 1).pose, {{3, 2, -1}, {0, 0, -1}}));
  EXPECT_TRUE(stands_at(warp(path, {}, {}, 1, Up::Z).pose, {{3, 1, 2}, {0, 1, 0}}));
}

TEST(Warp, EachOfSeveralWindowsEndsOnItsTarget) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    std::vector<WarpWindow> windows;
    Stance last = scene.start;
    float time = 0;
    for (int count = 0; count < 3; ++count) {
      const float start = time + (scene.dice.below(2) == 0 ? 0 : 0.1F);
      const Stance entry = unwarped(scene.path, last, time, start);
      time = start + scene.dice.between(0.1F, 0.4F);
      const WarpLimits limits = any_limits(scene.dice);
      last = Gap::within(limits, scene.dice).after(entry, unwarped(scene.path, entry, start, time));
      windows.push_back({start, time, last.pose(scene.up), limits});
    }
    while (scene.state.time < time) scene.state = warp(scene.path, windows, scene.state, scene.frames.next(), scene.up);
    ASSERT_TRUE(stands_at(scene.state.pose, unwarped(scene.path, last, time, scene.state.time).pose(scene.up))) << seed;
  }
}

TEST(Warp, AGameThatKeepsTheHeightToItselfStillFollowsItsTarget) {
  const RootKey leap[] = {{0.9F, {0, 3, 3.6F}}, {1, {0, 0, 4}}};
  WarpState state = {.pose = kAlongZ};
  WarpWindow window = {0, 1, {{0, 0, 4}, {}}};
  for (int frame = 0; frame < 100; ++frame) {
    window.target.position.x += 0.04F;
    state = warp(leap, {&window, 1}, state, 0.01F);
    state.pose.position.y = 0;
  }
  EXPECT_TRUE(is_close(state.pose.position, window.target.position));
}

TEST(Warp, ACopiedStateGoesOnTheSame) {
  for (int seed = 0; seed < kScenes; ++seed) {
    Scene scene(seed);
    scene.aim_anywhere();
    scene.step(scene.window.start + 0.05F);
    std::array<std::byte, sizeof(WarpState)> saved;
    std::memcpy(saved.data(), &scene.state, saved.size());
    scene.aim_anywhere();
    for (int frame = 0; frame < 9; ++frame) scene.step(0.02F);
    auto copy = std::bit_cast<WarpState>(saved);
    for (int frame = 0; frame < 9; ++frame) copy = warp(scene.path, {&scene.window, 1}, copy, 0.02F, scene.up);
    ASSERT_TRUE(stands_at(copy.pose, scene.state.pose, 0)) << seed;
    ASSERT_EQ(copy.time, scene.state.time) << seed;
  }
}

TEST(Warp, IsFiniteAndTheSameInEveryFloatMode) {
  Dice dice(1);
  for (int round = 0; round < 10'000; ++round) {
    const auto number = [&] { return dice.below(3) == 0 ? hostile(dice) : dice.between(0, 2); };
    const auto vector = [&] { return Vec3{number(), number(), number()}; };
    const auto window = [&] { return WarpWindow{number(), number(), {vector(), vector()}, hostile_limits(dice)}; };
    const RootKey path[] = {{number(), vector(), number()}, {number(), vector(), number()}};
    const WarpWindow windows[] = {window(), window()};
    const WarpState first = {number(), {vector(), vector()}, {vector(), vector()}, number(), number()};
    const Vec3 seconds = vector();
    const Up up = any_up(dice);
    const auto play = [&] {
      const WarpState state = warp(path, windows, warp(path, windows, first, seconds.x, up), seconds.y, up);
      return std::pair(state, preview_warp(path, windows[0], first.pose, up));
    };
    const auto numbers_of = [](const std::pair<WarpState, WarpPreview>& played) {
      const auto& [state, preview] = played;
      return std::vector<Vec3>{state.pose.position,
                               state.pose.facing,
                               state.anchor.position,
                               state.anchor.facing,
                               preview.end.position,
                               preview.end.facing,
                               {preview.seconds, state.turn, 0},
                               {static_cast<float>(state.time), static_cast<float>(state.warped_for), 0}};
    };
    const std::vector<Vec3> usual = numbers_of(play());
    ASSERT_TRUE(std::ranges::all_of(usual, is_all_finite)) << round;
    const auto odd = [&] {
      const test_support::OddFloatMode mode({.rounding = FE_DOWNWARD, .flushes = true, .traps = true});
      return play();
    }();
    ASSERT_EQ(numbers_of(odd), usual) << round;
  }
}

}  // namespace
}  // namespace dandori::space_testing
