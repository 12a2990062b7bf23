/* Warping and sampled clips, from C99. The argument is the folder of the compiled modules. */
#include <math.h>

#include "checks.h"

static const DandoriRootKey dash[] = {{1, {0, 0, 4}, 0}};
static const DandoriRootPose along_x = {{0, 0, 0}, {1, 0, 0}};

static int is_near(DandoriVec3 vector, float x, float y, float z) {
  return fabsf(vector.x - x) + fabsf(vector.y - y) + fabsf(vector.z - z) < 1e-4F;
}

static void test_default_limits(void) {
  DandoriWarpLimits limits;
  OK(dandori_warp_default_limits(&limits));
  CHECK(limits.min_stretch == 0.5F && limits.max_stretch == 2 && limits.max_turn == 180 && limits.slide == 0.25F);
  CHECK(limits.climb == 1 && limits.min_speed == 0 && limits.max_speed == 1.5F && limits.max_rate == 2);
  CHECK(limits.follow_speed == 12 && limits.follow_turn_rate == 720);
  CHECK(dandori_warp_default_limits(NULL) == DANDORI_NULL);
}

static void test_windows(void) {
  DandoriWarpWindow windows[2] = {{.end = 0.5F, .target = {{3, 0, 0}, {1, 0, 0}}},
                                  {.start = 0.5F, .end = 1, .target = {{3, 2, 0.5F}, {0, 1, 0}}}};
  DandoriWarpState state = {.pose = along_x};
  OK(dandori_warp_default_limits(&windows[0].limits));
  windows[1].limits = windows[0].limits;
  for (int frame = 0; frame < 2; ++frame) OK(dandori_warp(dash, 1, windows, 2, 0.25F, DANDORI_UP_Z, &state));
  CHECK(state.time == 0.5 && is_near(state.pose.position, 3, 0, 0));
  for (int frame = 0; frame < 2; ++frame) OK(dandori_warp(dash, 1, windows, 2, 0.25F, DANDORI_UP_Z, &state));
  CHECK(is_near(state.pose.position, 3, 2, 0.5F) && is_near(state.pose.facing, 0, 1, 0));

  CHECK(dandori_warp(NULL, 1, windows, 2, 1, DANDORI_UP_Y, &state) == DANDORI_NULL);
  CHECK(dandori_warp(dash, 1, NULL, 2, 1, DANDORI_UP_Y, &state) == DANDORI_NULL);
  CHECK(dandori_warp(dash, 1, windows, 2, 1, DANDORI_UP_Y, NULL) == DANDORI_NULL);
  CHECK(dandori_warp(dash, 1, windows, 2, 1, 7, &state) == DANDORI_WRONG_TYPE);
  CHECK(state.time == 1);
  OK(dandori_warp(NULL, 0, NULL, 0, 1, DANDORI_UP_Y, &state));
  CHECK(state.time == 2);
}

static void test_preview(void) {
  const DandoriWarpWindow window = {
      0, 1, {{0, 99, 0}, {0, 0, 0}}, {.max_stretch = 3, .max_turn = 90, .max_speed = 1.5F}};
  DandoriRootPose end;
  float seconds = 0;
  OK(dandori_warp_preview(dash, 1, &window, &along_x, DANDORI_UP_Z, &end, &seconds));
  CHECK(is_near(end.position, 0, 12, 0) && is_near(end.facing, 1, 0, 0) && seconds == 2);
  CHECK(dandori_warp_preview(dash, 1, NULL, &along_x, DANDORI_UP_Y, &end, &seconds) == DANDORI_NULL);
  CHECK(dandori_warp_preview(dash, 1, &window, &along_x, DANDORI_UP_Y, &end, NULL) == DANDORI_NULL);
}

static DandoriClip read_leap(const Bytes* module) {
  DandoriLibrary library;
  DandoriDomain domain;
  DandoriWorld world;
  DandoriVar clips, times;
  DandoriValue index[3];
  DandoriClip clip;
  OK(dandori_library_create(NULL, &library));
  OK(dandori_library_add(library, module->data, module->size, "leaper.htnb"));
  OK(dandori_library_link(library, NULL, &domain));
  OK(dandori_world_create(library, &world));
  OK(dandori_library_object(library, "ogre", &index[0]));
  OK(dandori_library_member(library, "Clip", "Leap", &index[1]));
  OK(dandori_library_member(library, "ClipKey", "K1", &index[2]));
  CHECK(dandori_world_read_clip(world, index[0], index[1], &clip) == DANDORI_NOT_FOUND);
  CHECK(strstr(dandori_last_error(), "the rig 'ogre' has no clip 'Leap'"));
  CHECK(dandori_world_read_clip(world, index[1], index[0], &clip) == DANDORI_WRONG_TYPE);
  CHECK(dandori_world_read_clip(library, index[0], index[1], &clip) == DANDORI_WRONG_TYPE);
  CHECK(dandori_world_read_clip(world, index[0], index[1], NULL) == DANDORI_NULL);

  OK(dandori_domain_var(domain, "clips", &clips));
  OK(dandori_domain_var(domain, "clip_key_time", &times));
  OK(dandori_set(world, clips, index, 2, (DandoriValue){.kind = DANDORI_BOOL, .as.integer = 1}));
  OK(dandori_set(world, times, index, 3, real(1)));
  OK(dandori_world_read_clip(world, index[0], index[1], &clip));
  OK(dandori_destroy(world));
  OK(dandori_destroy(domain));
  OK(dandori_destroy(library));
  return clip;
}

static void test_clip(DandoriClip clip) {
  const DandoriVec3 target = {0, 5.5F, 0};
  DandoriWarpWindow window;
  DandoriWarpState state = {.pose = along_x};
  DandoriClipFrame frame;
  CHECK(clip.length == 1.5F && clip.hit_time == 1 && is_near(clip.hit_offset, 0, 0, 1) && clip.hit_radius == 0.5F);
  CHECK(clip.limits.max_stretch == 1.25F && clip.key_count == 1 && is_near(clip.keys[0].place, 0, 0, 4));
  OK(dandori_clip_aim(&clip, &along_x, target, DANDORI_UP_Z, &window));
  CHECK(window.end == 1 && is_near(window.target.position, 0, 4.5F, 0) && is_near(window.target.facing, 0, 1, 0));
  for (int count = 1; count <= 6; ++count) {
    OK(dandori_clip_play(&clip, &target, 0.25F, DANDORI_UP_Z, &state, &frame));
    CHECK(frame.has_hit == (count == 4) && frame.has_ended == (count == 6));
    CHECK(!frame.has_hit || is_near(frame.hit, 0, 5.5F, 0));
  }

  state = (DandoriWarpState){.pose = along_x};
  OK(dandori_clip_play(&clip, NULL, 9, DANDORI_UP_Y, &state, &frame));
  CHECK(frame.has_hit && frame.has_ended && is_near(frame.hit, 5, 0, 0));
  CHECK(dandori_clip_play(NULL, NULL, 1, DANDORI_UP_Y, &state, &frame) == DANDORI_NULL);
  CHECK(dandori_clip_play(&clip, NULL, 1, DANDORI_UP_Y, &state, NULL) == DANDORI_NULL);
  CHECK(dandori_clip_aim(&clip, NULL, target, DANDORI_UP_Y, &window) == DANDORI_NULL);
  clip.key_count = DANDORI_MOST_CLIP_KEYS + 1;
  CHECK(dandori_clip_play(&clip, NULL, 1, DANDORI_UP_Y, &state, &frame) == DANDORI_TOO_LARGE);
}

int main(int count, char** arguments) {
  static Bytes leaper;
  CHECK(count == 2);
  read_module(arguments[1], "leaper", &leaper);
  test_default_limits();
  test_windows();
  test_preview();
  test_clip(read_leap(&leaper));
  return 0;
}
