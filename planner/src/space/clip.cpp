#include "dandori/clip.hpp"

#include "space/root_motion.hpp"

namespace dandori {
namespace detail {
namespace {

// Ticks of 0.1 s add up to a hair less than the float 0.3, which should not cost a frame.
constexpr double kSameTime = 1e-5;

// By how much to stretch the root's displacement, for the hit to be that far from where the root began.
double stretch_for(double distance, Vec3d displacement, Vec3d offset, const WarpLimits& limits) {
  const double size = displacement.dot(displacement);
  if (size == 0) return 1;
  // It solves |stretch * displacement + offset| = distance. `nearest` brings the hit closest to the start.
  const double nearest = -displacement.dot(offset) / size;
  const double spread = std::sqrt(std::max(nearest * nearest + (distance * distance - offset.dot(offset)) / size, 0.0));
  return std::clamp(nearest <= 1 ? nearest + spread : nearest - spread,
                    std::clamp(finite_or_zero(limits.min_stretch), 0.0, 1.0),
                    std::max(finite_or_zero(limits.max_stretch), 1.0));
}

float aimed_time(const SampledClip& clip) {
  const bool has_hit = finite_or_zero(clip.hit_offset).length() > 0 || finite_or_zero(clip.hit_radius) > 0;
  const bool travels = level(root_at(clip.path(), finite_or_zero(clip.length)).position).length() > 0;
  return finite_or_zero(clip.hit_time) > 0 && (has_hit || !travels) ? clip.hit_time : clip.length;
}

}  // namespace
}  // namespace detail

WarpWindow aim_clip(const SampledClip& clip, const RootPose& start, Vec3 target, Up up) {
  using detail::Vec3d;
  const detail::StandardFloatMode mode;
  const detail::Axes axes(up);
  const detail::Placement from = axes.from_world(start);
  const float time = detail::aimed_time(clip);
  const detail::Placement root = detail::root_at(clip.path(), detail::finite_or_zero(time));
  const Vec3d offset = level(detail::finite_or_zero(clip.hit_offset));
  const Vec3d to_target = axes.from_world(target) - from.position;
  const double distance = level(to_target).length();

  // In the clip's space, and then turned as a whole toward the target.
  const Vec3d travel = level(root.position) * detail::stretch_for(distance, level(root.position), offset, clip.limits);
  const Vec3d to_hit = travel + offset;
  const Vec3d ahead = to_hit.length() > 0 ? to_hit.with_length(1) : Vec3d{0, 0, 1};
  const double slide = std::min(distance - to_hit.length(), detail::finite_or_zero(clip.limits.slide));
  const double most_turn = std::max(detail::finite_or_zero(clip.limits.max_turn), 0.0);
  const double heading =
      from.heading + std::clamp(turn_between(turned(ahead, from.heading), to_target), -most_turn, most_turn);
  const Vec3d end = turned(travel + ahead * std::max(slide, 0.0), heading) + Vec3d{0, root.position.y + to_target.y, 0};
  return {0, time, axes.to_world(detail::Placement{from.position + end, heading + root.heading}), clip.limits};
}

ClipFrame play_clip(const SampledClip& clip, std::optional<Vec3> target, const WarpState& state, float seconds, Up up) {
  const detail::StandardFloatMode mode;
  const WarpWindow window =
      target ? aim_clip(clip, state.warped_for > 0 ? state.anchor : state.pose, *target, up) : WarpWindow();
  ClipFrame frame = {warp(clip.path(), {&window, 1}, state, seconds, up)};
  const auto has_passed = [](const WarpState& moment, float time) {
    return moment.time > 0 && moment.time + detail::kSameTime >= detail::finite_or_zero(time);
  };
  frame.has_ended = has_passed(frame.state, clip.length);
  if (has_passed(state, clip.hit_time) || !has_passed(frame.state, clip.hit_time)) return frame;

  // The frame has gone on past the hit, so it goes back along the clip.
  const detail::Axes axes(up);
  detail::Placement hit = detail::root_at(clip.path(), detail::finite_or_zero(clip.hit_time));
  hit.position = hit.position + detail::finite_or_zero(clip.hit_offset);
  const detail::Placement now = detail::root_at(clip.path(), frame.state.time);
  frame.hit = axes.to_world(follow_root(axes.from_world(frame.state.pose), now, hit).position);
  return frame;
}

}  // namespace dandori
