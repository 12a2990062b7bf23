/* Warping, as in warp.hpp and clip.hpp. `up` is DANDORI_UP_Y or DANDORI_UP_Z. */
#ifndef DANDORI_C_WARP_H
#define DANDORI_C_WARP_H

#include "space.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DandoriRootKey {
  float time;
  DandoriVec3 place;
  float turn;
} DandoriRootKey;

typedef struct DandoriRootPose {
  DandoriVec3 position;
  DandoriVec3 facing;
} DandoriRootPose;

/* Here 0 means 0, so start from dandori_warp_default_limits. */
typedef struct DandoriWarpLimits {
  float min_stretch;
  float max_stretch;
  float max_turn;
  float slide;
  float climb;
  float min_speed;
  float max_speed;
  float max_rate;
  float follow_speed;
  float follow_turn_rate;
} DandoriWarpLimits;

typedef struct DandoriWarpWindow {
  float start;
  float end;
  DandoriRootPose target;
  DandoriWarpLimits limits;
} DandoriWarpWindow;

/* To begin, zero it and set its pose. The last three are the warp's own. */
typedef struct DandoriWarpState {
  double time;
  DandoriRootPose pose;
  DandoriRootPose anchor;
  double warped_for;
  float turn;
} DandoriWarpState;

enum { DANDORI_MOST_CLIP_KEYS = 16 };

typedef struct DandoriClip {
  float length;
  float hit_time;
  DandoriVec3 hit_offset;
  float hit_radius;
  DandoriWarpLimits limits;
  DandoriRootKey keys[DANDORI_MOST_CLIP_KEYS];
  size_t key_count;
} DandoriClip;

typedef struct DandoriClipFrame {
  int32_t has_ended;
  int32_t has_hit; /* in this frame */
  DandoriVec3 hit;
} DandoriClipFrame;

DANDORI_API DandoriCode dandori_warp_default_limits(DandoriWarpLimits* limits);
/* Moves the state on by that many seconds. */
DANDORI_API DandoriCode dandori_warp(const DandoriRootKey* path, size_t key_count, const DandoriWarpWindow* windows,
                                     size_t window_count, float seconds, int32_t up, DandoriWarpState* state);
DANDORI_API DandoriCode dandori_warp_preview(const DandoriRootKey* path, size_t key_count,
                                             const DandoriWarpWindow* window, const DandoriRootPose* start, int32_t up,
                                             DandoriRootPose* end, float* seconds);
DANDORI_API DandoriCode dandori_world_read_clip(DandoriWorld world, DandoriValue rig, DandoriValue name,
                                                DandoriClip* clip);
DANDORI_API DandoriCode dandori_clip_aim(const DandoriClip* clip, const DandoriRootPose* start, DandoriVec3 target,
                                         int32_t up, DandoriWarpWindow* window);
/* Moves the state on likewise. `target` may be null. */
DANDORI_API DandoriCode dandori_clip_play(const DandoriClip* clip, const DandoriVec3* target, float seconds, int32_t up,
                                          DandoriWarpState* state, DandoriClipFrame* frame);

#ifdef __cplusplus
}
#endif

#endif
