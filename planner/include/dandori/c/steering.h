/* Steering, as in steering.hpp. */
#ifndef DANDORI_C_STEERING_H
#define DANDORI_C_STEERING_H

#include "space.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Null stands for {360, 1, 1, 1, 4}. Here 0 means 0. */
typedef struct DandoriFlockOptions {
  float field_of_view;
  float separation_radius;
  float cohesion;
  float alignment;
  float separation;
} DandoriFlockOptions;

typedef struct DandoriAttractor {
  DandoriVec3 position;
  float strength;
  float radius;
} DandoriAttractor;

DANDORI_API DandoriCode dandori_seek(DandoriVec3 position, DandoriVec3 target, float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_flee(DandoriVec3 position, DandoriVec3 threat, float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_arrive(DandoriVec3 position, DandoriVec3 target, float speed, float slowing_radius,
                                       DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_intercept(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity,
                                          float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_follow_path(DandoriVec3 position, const DandoriVec3* corners, size_t count,
                                            size_t* next, float speed, float reach, DandoriVec3* velocity);
/* -1 if it never meets the target. */
DANDORI_API DandoriCode dandori_intercept_time(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity,
                                               float speed, float* seconds);
DANDORI_API DandoriCode dandori_steer(DandoriVec3 velocity, DandoriVec3 wanted, float acceleration, float seconds,
                                      DandoriVec3* steered);
DANDORI_API DandoriCode dandori_move_along(DandoriVec3 position, const DandoriVec3* corners, size_t count, size_t* next,
                                           float distance, DandoriVec3* moved);
DANDORI_API DandoriCode dandori_flock(const DandoriBody* body, const DandoriBody* neighbors, size_t count,
                                      const DandoriFlockOptions* options, DandoriVec3* acceleration);
DANDORI_API DandoriCode dandori_potential_field(DandoriVec3 position, const DandoriAttractor* attractors, size_t count,
                                                DandoriVec3* pull);

#ifdef __cplusplus
}
#endif

#endif
