// For a target that stands still, a window has one *course*: the root's pose as a function of the clip's time. So the
// result does not depend on the frames. When the target moves, so does the course, and the root is left beside it. That
// *lag* is taken up at a limited speed, which is why a warp never jumps.
#include "dandori/warp.hpp"

#include "space/root_motion.hpp"
#include "support/assert.hpp"

namespace dandori {
namespace detail {
namespace {

double wrapped(double degrees) { return std::remainder(degrees, 360.0); }

double within(double number, double most) { return std::clamp(number, -most, most); }

Vec3d within(Vec3d v, double most) { return v.length() > most ? v.with_length(most) : v; }

// The nearest to the wanted displacement that stretching and turning the clip's own can give.
Vec3d stretched(Vec3d own, Vec3d wanted, const WarpLimits& limits) {
  const Vec3d direction = turned(own.with_length(1), within(turn_between(own, wanted), limit_of(limits.max_turn)));
  const double least = own.length() * std::min(limit_of(limits.min_stretch), 1.0);
  const double most = own.length() * std::max(limit_of(limits.max_stretch), 1.0);
  return direction * std::clamp(direction.dot(wanted), least, most);
}

double play_rate(double stretch, const WarpLimits& limits) {
  const double max_speed = limit_of(limits.max_speed);
  if (max_speed > 0 && stretch > std::max(max_speed, 1.0)) return std::max(max_speed, 1.0) / stretch;
  const double min_speed = std::min(limit_of(limits.min_speed), 1.0);
  if (stretch >= min_speed) return 1;
  const double max_rate = limit_of(limits.max_rate) > 0 ? std::max(limit_of(limits.max_rate), 1.0) : kLargestFloat;
  return min_speed >= stretch * max_rate ? max_rate : min_speed / stretch;
}

// A window that is joined late has only a share of its limit, or else what following could do in the time that is left.
// With all of it, the root would jump.
double limit_from(double start, const WarpWindow& window, float limit, double follow_rate) {
  const double left = finite_or_zero(window.end) - start;
  const double whole = finite_or_zero(window.end) - limit_of(window.start);
  if (left + kSameTime >= whole) return limit_of(limit);
  return std::min(limit_of(limit), std::max(limit_of(limit) * left / whole, follow_rate * left));
}

class Course {
 public:
  Course(std::span<const RootKey> path, const WarpWindow& window, double start, const Placement& anchor,
         const Axes& axes)
      : path_(path), start_(start), end_(finite_or_zero(window.end)), anchor_(anchor), first_(root_at(path, start)) {
    DANDORI_ASSERT(start_ < end_);
    const WarpLimits& limits = window.limits;
    const Placement own_end = follow_root(anchor, first_, root_at(path, end_));
    const Placement target = axes.from_world(window.target);
    const Vec3d wanted = level(target.position - anchor.position);
    own_ = level(own_end.position - anchor.position);
    stretched_ = stretched(own_, wanted, limits);
    const double follow_speed = limit_of(limits.follow_speed);
    slide_ = within(wanted - stretched_, limit_from(start, window, limits.slide, follow_speed));
    slide_.y = within(target.position.y - own_end.position.y, limit_from(start, window, limits.climb, follow_speed));
    rate_ = play_rate(own_.length() > 0 ? stretched_.length() / own_.length() : 1, limits);
    if (level(axes.from_world(window.target.facing)).length() == 0) return;
    // A turn starts at twice its mean rate.
    const double max_turn = limit_from(start, window, limits.max_turn, limit_of(limits.follow_turn_rate) / 2);
    turn_ = within(wrapped(target.heading - own_end.heading), max_turn);
    turns_freely_ = max_turn >= 180;
  }

  // It keeps turning the same way round when the target passes right behind. If the target has jumped, it turns the
  // short way from where it has got to.
  void go_on_turning(double last_turn, double time) {
    if (!turns_freely_) return;
    const double from = std::abs(wrapped(turn_ - last_turn)) <= 90 ? last_turn : last_turn * turned_share(time);
    turn_ = from + wrapped(turn_ - from);
  }

  double end() const { return end_; }
  double rate() const { return rate_; }
  double turn() const { return turn_; }

  // The stretch comes in as the clip's own root advances, so a crouch before a leap stays where it is. The slide goes
  // by time, and the turn comes early.
  Placement at(double time) const {
    const Placement own = follow_root(anchor_, first_, root_at(path_, time));
    const Vec3d offset = own.position - anchor_.position;
    const double advance = own_.length() > 0 ? std::clamp(offset.dot(own_) / own_.dot(own_), 0.0, 1.0) : 0;
    const double turn = turn_ * turned_share(time);
    return {anchor_.position + stretched_ * advance + turned(offset - own_ * advance, turn) + slide_ * share(time),
            own.heading + turn};
  }

 private:
  double share(double time) const { return (time - start_) / (end_ - start_); }
  double turned_share(double time) const { return share(time) * (2 - share(time)); }

  std::span<const RootKey> path_;
  double start_;
  double end_;
  Placement anchor_;
  Placement first_;  // the clip's root at the start
  Vec3d own_;        // the clip's displacement along the ground
  Vec3d stretched_;
  Vec3d slide_;  // with the climb
  double turn_ = 0;
  bool turns_freely_ = false;
  double rate_ = 1;
};

bool has_finite_target(const WarpWindow& window) {
  return is_finite(window.target.position) && is_finite(window.target.facing);
}

// A WarpState during one frame.
class Playback {
 public:
  Playback(std::span<const RootKey> path, const WarpState& state, double seconds, Up up)
      : path_(path),
        axes_(up),
        frame_(seconds),
        left_(seconds),
        time_(as_time(state.time)),
        pose_(axes_.from_world(state.pose)),
        anchor_(axes_.from_world(state.anchor)),
        warped_for_(std::min(as_time(state.warped_for), time_)),
        turn_(finite_or_zero(state.turn)) {}

  // False if the frame ends before the window does.
  bool play_through(const WarpWindow& window) {
    const double start = finite_or_zero(window.start);
    if (finite_or_zero(window.end) <= std::max(start, time_) || !has_finite_target(window)) return true;
    if (time_ < start) play_plainly_until(start);
    if (time_ < start) return false;
    if (warped_for_ == 0) {
      anchor_ = pose_;
      turn_ = 0;
    }
    Course course(path_, window, time_ - warped_for_, anchor_, axes_);
    course.go_on_turning(turn_, time_);
    const double until = std::min(time_ + left_ * course.rate(), course.end());
    // The target has had the whole frame to move, however little of it the window takes.
    const Placement before = course.at(time_);
    const Vec3d lag = pose_.position - before.position;
    const double turn_lag = wrapped(pose_.heading - before.heading);
    pose_ = course.at(until);
    // The height is by itself, so that a game which keeps that to itself loses no speed along the ground.
    const double pull = limit_of(window.limits.follow_speed) * frame_;
    pose_.position = pose_.position + lag - within(level(lag), pull) - Vec3d{0, within(lag.y, pull), 0};
    pose_.heading += turn_lag - within(turn_lag, limit_of(window.limits.follow_turn_rate) * frame_);

    const bool has_ended = until == course.end();
    left_ = std::max(left_ - (until - time_) / course.rate(), 0.0);
    warped_for_ = has_ended ? 0 : warped_for_ + (until - time_);
    turn_ = course.turn();
    time_ = until;
    return has_ended;
  }

  void play_plainly_until(double time) {
    const double until = std::min(time_ + left_, time);
    pose_ = follow_root(pose_, root_at(path_, time_), root_at(path_, until));
    left_ = std::max(left_ - (until - time_), 0.0);
    time_ = until;
    warped_for_ = 0;
  }

  WarpState state() const {
    return {time_, axes_.to_world(pose_), axes_.to_world(anchor_), warped_for_, pinned(narrow_to_float(turn_))};
  }

 private:
  std::span<const RootKey> path_;
  Axes axes_;
  double frame_;  // seconds
  double left_;   // of those
  double time_;
  Placement pose_;
  Placement anchor_;
  double warped_for_;
  double turn_;
};

}  // namespace
}  // namespace detail

WarpState warp(std::span<const RootKey> path, std::span<const WarpWindow> windows, const WarpState& state,
               float seconds, Up up) {
  const detail::StandardFloatMode mode;
  detail::Playback playback(path, state, detail::limit_of(seconds), up);
  if (std::ranges::all_of(windows, [&](const WarpWindow& window) { return playback.play_through(window); }))
    playback.play_plainly_until(detail::kLargestFloat);
  return playback.state();
}

WarpPreview preview_warp(std::span<const RootKey> path, const WarpWindow& window, const RootPose& start, Up up) {
  const detail::StandardFloatMode mode;
  const detail::Axes axes(up);
  const double from = detail::limit_of(window.start);
  const double until = std::max(detail::finite_or_zero(window.end), from);
  const detail::Placement anchor = axes.from_world(start);
  if (until == from || !detail::has_finite_target(window)) {
    return {axes.to_world(follow_root(anchor, detail::root_at(path, from), detail::root_at(path, until))),
            detail::pinned(detail::narrow_to_float(until - from))};
  }
  const detail::Course course(path, window, from, anchor, axes);
  return {axes.to_world(course.at(until)), detail::pinned(detail::narrow_to_float((until - from) / course.rate()))};
}

}  // namespace dandori
