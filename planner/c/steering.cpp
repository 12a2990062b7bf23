#include "dandori/steering.hpp"

#include "calls.hpp"

namespace dandori::c {
namespace {

static_assert(sizeof(Attractor) == sizeof(DandoriAttractor) && std::is_standard_layout_v<Attractor>);

DandoriCode give_steering(Vec3 vector, DandoriVec3* out) {
  DANDORI_TRY(need(out));
  *out = to_c(vector);
  return DANDORI_OK;
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_seek(DandoriVec3 position, DandoriVec3 target, float speed, DandoriVec3* velocity) {
  return give_steering(seek(from_c(position), from_c(target), speed), velocity);
}

DandoriCode dandori_flee(DandoriVec3 position, DandoriVec3 threat, float speed, DandoriVec3* velocity) {
  return give_steering(flee(from_c(position), from_c(threat), speed), velocity);
}

DandoriCode dandori_arrive(DandoriVec3 position, DandoriVec3 target, float speed, float slowing_radius,
                           DandoriVec3* velocity) {
  return give_steering(arrive(from_c(position), from_c(target), speed, slowing_radius), velocity);
}

DandoriCode dandori_intercept(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity, float speed,
                              DandoriVec3* velocity) {
  return give_steering(intercept(from_c(position), from_c(target), from_c(target_velocity), speed), velocity);
}

DandoriCode dandori_follow_path(DandoriVec3 position, const DandoriVec3* corners, size_t count, size_t* next,
                                float speed, float reach, DandoriVec3* velocity) {
  DANDORI_TRY(need(next, velocity));
  DANDORI_TRY(need_array(corners, count));
  return give_steering(follow_path(from_c(position), from_c(corners, count), *next, speed, reach), velocity);
}

DandoriCode dandori_intercept_time(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity, float speed,
                                   float* seconds) {
  DANDORI_TRY(need(seconds));
  *seconds = intercept_time(from_c(position), from_c(target), from_c(target_velocity), speed).value_or(-1.0F);
  return DANDORI_OK;
}

DandoriCode dandori_steer(DandoriVec3 velocity, DandoriVec3 wanted, float acceleration, float seconds,
                          DandoriVec3* steered) {
  return give_steering(steer(from_c(velocity), from_c(wanted), acceleration, seconds), steered);
}

DandoriCode dandori_move_along(DandoriVec3 position, const DandoriVec3* corners, size_t count, size_t* next,
                               float distance, DandoriVec3* moved) {
  DANDORI_TRY(need(next, moved));
  DANDORI_TRY(need_array(corners, count));
  return give_steering(move_along(from_c(position), from_c(corners, count), *next, distance), moved);
}

DandoriCode dandori_flock(const DandoriBody* body, const DandoriBody* neighbors, size_t count,
                          const DandoriFlockOptions* options, DandoriVec3* acceleration) {
  DANDORI_TRY(need(body));
  DANDORI_TRY(need_array(neighbors, count));
  const FlockOptions wanted = options == nullptr
                                  ? FlockOptions()
                                  : FlockOptions{options->field_of_view, options->separation_radius, options->cohesion,
                                                 options->alignment, options->separation};
  return give_steering(flock(from_c(body, 1)[0], from_c(neighbors, count), wanted), acceleration);
}

DandoriCode dandori_potential_field(DandoriVec3 position, const DandoriAttractor* attractors, size_t count,
                                    DandoriVec3* pull) {
  DANDORI_TRY(need_array(attractors, count));
  return give_steering(potential_field(from_c(position), {reinterpret_cast<const Attractor*>(attractors), count}),
                       pull);
}
