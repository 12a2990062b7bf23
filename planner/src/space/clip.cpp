#include "dandori/clip.hpp"

#include "space/root_motion.hpp"

namespace dandori {
namespace detail {
namespace {

// By how much to stretch the root's displacement, for the hit to be that far from where the root began.
double stretch_for(double distance, Vec3d displacement, Vec3d offset, const WarpLimits& limits) {
  const double size = displacement.dot(displacement);
  if (size == 0) return 1;
  // It solves |stretch * displacement + offset| = distance. `nearest` brings the hit closest to the start.
  const double nearest = -displacement.dot(offset) / size;
  const double spread = std::sqrt(std::max(nearest * nearest + (distance * distance - offset.dot(offset)) / size, 0.0));
  const auto allowed = [&](double stretch) {
    return std::clamp(stretch, std::min(limit_of(limits.min_stretch), 1.0),
                      std::max(limit_of(limits.max_stretch), 1.0));
  };
  const auto miss = [&](double stretch) {
    const double gap = distance - (displacement * stretch + offset).length();
    return std::abs(gap - std::clamp(gap, 0.0, limit_of(limits.slide)));
  };
  // A root that goes away from its hit has two answers. It takes the one that is more like the clip, if that will do.
  const double like = allowed(nearest <= 1 ? nearest + spread : nearest - spread);
  const double unlike = allowed(nearest <= 1 ? nearest - spread : nearest + spread);
  constexpr double kRounding = 1e-9;
  return miss(like) <= miss(unlike) + distance * kRounding ? like : unlike;
}

double hit_time_of(const SampledClip& clip) { return std::min(limit_of(clip.hit_time), limit_of(clip.length)); }

double aimed_time(const SampledClip& clip) {
  const bool has_hit = finite_or_zero(clip.hit_offset).length() > 0 || finite_or_zero(clip.hit_radius) > 0;
  const bool travels = level(root_at(clip.path(), limit_of(clip.length)).position).length() > 0;
  return hit_time_of(clip) > 0 && (has_hit || !travels) ? hit_time_of(clip) : limit_of(clip.length);
}

// `start` is the pose at the clip's time `since`.
WarpWindow aim_since(double since, const SampledClip& clip, const RootPose& start, Vec3 target, Up up) {
  if (!is_finite(target)) return {};
  const Axes axes(up);
  const Placement from = axes.from_world(start);
  const double time = aimed_time(clip);
  const Placement first = root_at(clip.path(), since);
  const Placement root = root_at(clip.path(), time);
  const Vec3d displacement = root.position - first.position;
  const Vec3d offset = level(finite_or_zero(clip.hit_offset));
  const Vec3d to_target = axes.from_world(target) - from.position;
  const double distance = level(to_target).length();

  // In the clip's space, and then turned as a whole toward the target.
  const Vec3d travel = level(displacement) * stretch_for(distance, level(displacement), offset, clip.limits);
  const Vec3d to_hit = travel + offset;
  const Vec3d ahead = to_hit.length() > 0 ? to_hit.with_length(1) : turned({0, 0, 1}, root.heading);
  const double slide = std::clamp(distance - to_hit.length(), 0.0, limit_of(clip.limits.slide));
  const double most_turn = limit_of(clip.limits.max_turn);
  const double unturned = from.heading - first.heading;
  const double heading = unturned + std::clamp(turn_between(turned(ahead, unturned), to_target), -most_turn, most_turn);
  const Vec3d end = turned(travel + ahead * slide, heading) + Vec3d{0, displacement.y + to_target.y, 0};
  return {0, pinned(narrow_to_float(time)), axes.to_world(Placement{from.position + end, heading + root.heading}),
          clip.limits};
}

bool has_passed(const WarpState& state, double time) { return state.time > 0 && state.time + kSameTime >= time; }

}  // namespace
}  // namespace detail

WarpWindow aim_clip(const SampledClip& clip, const RootPose& start, Vec3 target, Up up) {
  const detail::StandardFloatMode mode;
  return detail::aim_since(0, clip, start, target, up);
}

ClipFrame play_clip(const SampledClip& clip, std::optional<Vec3> target, const WarpState& state, float seconds, Up up) {
  const detail::StandardFloatMode mode;
  const double since = detail::as_time(state.time - detail::as_time(state.warped_for));
  const WarpWindow window =
      target ? detail::aim_since(since, clip, state.warped_for > 0 ? state.anchor : state.pose, *target, up)
             : WarpWindow();
  ClipFrame frame = {warp(clip.path(), {&window, 1}, state, seconds, up)};
  frame.has_ended = detail::has_passed(frame.state, detail::limit_of(clip.length));
  const double hit_time = detail::hit_time_of(clip);
  if (detail::has_passed(state, hit_time) || !detail::has_passed(frame.state, hit_time)) return frame;

  // The frame has gone on past the hit, so it goes back along the clip.
  const detail::Axes axes(up);
  detail::Placement hit = detail::root_at(clip.path(), hit_time);
  hit.position = hit.position + detail::finite_or_zero(clip.hit_offset);
  const detail::Placement now = detail::root_at(clip.path(), frame.state.time);
  frame.hit = axes.to_world(follow_root(axes.from_world(frame.state.pose), now, hit).position);
  return frame;
}

}  // namespace dandori
