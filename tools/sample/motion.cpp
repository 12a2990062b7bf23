#include "tools/sample/motion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/sample/root_bone.hpp"
#include "tools/sample/simplify.hpp"

namespace dandori::tools::sample {
namespace {

constexpr double kMillisecond = 0.001;
// Between two keys a bone may move on a curve, so it is looked at this often, up to so many times.
constexpr double kLookSeconds = 0.01;
constexpr double kMostLooks = 64;

// Degrees to the left about the vertical, whatever way the bone's own axes point, and counting whole turns.
class TurnCounter {
 public:
  explicit TurnCounter(const Basis& start) : from_start_(start.unscaled().transposed()) {}

  // Successive poses are less than half a turn apart.
  double follow(const Basis& pose) {
    const Basis change = pose.unscaled() * from_start_;
    const double sine = change.z.x - change.x.z;
    const double cosine = change.x.x + change.z.z;
    // Upside down, as in a somersault, a body has no heading.
    if (std::hypot(sine, cosine) > 0.5)
      degrees_ += std::remainder(std::atan2(sine, cosine) * 180 / std::numbers::pi - degrees_, 360);
    return degrees_;
  }

 private:
  Basis from_start_;
  double degrees_ = 0;
};

}  // namespace

void MotionSampler::spend(std::size_t poses) {
  if (poses > poses_left_) {
    model_.fail(fmt::format(
        "sampling takes over {} poses of bones, which is the limit; split the clips among several models", kBonePoses));
  }
  poses_left_ -= poses;
}

void MotionSampler::check_size(const Animation& animation, Vector metres) const {
  if (!(metres.length() <= kMetres))
    model_.fail(
        fmt::format("the clip {} moves a bone over {} metres, which is the limit", quoted(animation.name), kMetres));
}

// Whole milliseconds from 0, since those are what a state file can say, and then the very end.
std::vector<double> MotionSampler::moments(const Animation& animation, const BoneTrack& track,
                                           std::vector<double> wanted) {
  const std::vector<const Channel*> channels = track.varying_channels();
  for (const Channel* channel : channels) {
    spend(channel->times->size());
    for (const float time : *channel->times) {
      wanted.push_back(rounded(time));
      if (channel->interpolation == Interpolation::Step)
        wanted.insert(wanted.end(), {rounded(time - kMillisecond), rounded(time + kMillisecond)});
    }
  }
  const double end = rounded(animation.length);
  std::erase_if(wanted, [&](double time) { return time <= 0 || time >= end; });
  wanted.push_back(end);
  std::ranges::sort(wanted);

  std::vector<double> times = {0};
  for (const double next : wanted) {
    const double last = times.back();
    const double looks = std::min(std::ceil((next - last) / kLookSeconds), channels.empty() ? 1 : kMostLooks);
    for (int look = 1; look <= looks; ++look) times.push_back(rounded(last + (next - last) * look / looks));
  }
  if (times.size() > 1) times.back() = animation.length;
  spend(times.size() * track.depth());
  return times;
}

// Ahead, and not in any direction, since a wind-up often takes the hand farther back than the blow takes it forward.
Extent MotionSampler::extent_of(const Animation& animation, const BoneTrack& root, const BoneTrack& bone) {
  // A bone that is held out hits when it gets there.
  constexpr double kNoise = 1e-5;
  // A spin has its weapon ahead of the root all the way round, and should hit as that passes the front.
  constexpr double kClearlyFarther = 1.25;
  const std::vector<double> times = moments(animation, bone, {});
  spend(times.size() * root.depth());
  const double side = to_clip_space_.determinant() < 0 ? -1 : 1;
  TurnCounter turn(root.at(0).basis);
  Extent straight;
  Extent turned;
  for (const double time : times) {
    const auto note = [&](Extent& extent, double distance) {
      if (distance > extent.ahead + kNoise) std::tie(extent.moment, extent.ahead) = std::pair(time, distance);
      extent.behind = std::max(extent.behind, -distance);
    };
    const Transform pose = root.at(time);
    const Vector offset = to_clip_space_ * (bone.at(time).place - pose.place);
    const double heading = side * turn.follow(pose.basis) * std::numbers::pi / 180;
    note(straight, offset.z);
    note(turned, offset.x * std::sin(heading) + offset.z * std::cos(heading));
  }
  return turned.ahead > std::max(straight.ahead, 0.0) * kClearlyFarther ? turned : straight;
}

double MotionSampler::glance_ahead(const Animation& animation, std::size_t bone, std::optional<double> time) const {
  const int steps = time ? 0 : 32;
  const BoneTrack root(model_, animation, root_);
  const BoneTrack track(model_, animation, bone);
  double farthest = -HUGE_VAL;
  for (int step = 0; step <= steps; ++step) {
    const double at = time ? *time : animation.start + (animation.length - animation.start) * step / steps;
    farthest = std::max(farthest, (to_clip_space_ * (track.at(at).place - root.at(at).place)).z);
  }
  return farthest;
}

ModelClip MotionSampler::in_scene(const Animation& animation) {
  const BoneTrack root(model_, animation, root_);
  ModelClip clip = {animation.name, animation.length, root.at(animation.length).place - root.at(0).place};
  check_size(animation, clip.displacement);
  TurnCounter turn(root.at(0).basis);
  for (const double time : moments(animation, root, {})) clip.turn = turn.follow(root.at(time).basis);
  return clip;
}

RigClip MotionSampler::in_clip_space(const Animation& animation, const std::optional<HitEvent>& hit,
                                     std::optional<Extent>* extent) {
  RigClip clip = {.from = animation.name, .length = rounded(animation.length), .has_hit = hit.has_value()};
  const BoneTrack root(model_, animation, root_);
  // Hips stand for the spot below them, at the height of what they hang from.
  const Bone& root_bone = model_.bones[root_];
  std::optional<BoneTrack> floor;
  if (is_hips(root_bone) && root_bone.parent) floor.emplace(model_, animation, *root_bone.parent);
  const auto root_place = [&](Vector place, double time) {
    if (is_hips(root_bone)) place.y = floor ? floor->at(time).place.y : 0;
    return place;
  };
  const auto in_metres = [&](Vector in_scene) {
    check_size(animation, to_clip_space_ * in_scene);
    return rounded(to_clip_space_ * in_scene);
  };

  if (hit && hit->time) {
    clip.hit_time = rounded(data::read_double(*hit->time));
    if (clip.hit_time > clip.length)
      hit->time->fail(
          fmt::format("this is after the end of {}, which lasts {} s", quoted(animation.name), clip.length));
  }
  if (hit && hit->bone) {
    const BoneTrack bone(model_, animation, find_bone(model_, *hit->bone));
    if (!hit->time) {
      const Extent found = extent_of(animation, root, bone);
      clip.hit_time = rounded(found.moment);
      if (extent != nullptr) *extent = found;
    }
    const double time = clip.hit_time < clip.length ? clip.hit_time : animation.length;
    clip.hit_offset = in_metres(bone.at(time).place - root_place(root.at(time).place, time));
    clip.hit_radius = hit->radius ? rounded(data::read_double(*hit->radius)) : 0;
    clip.reach = rounded(clip.hit_offset.ground_length() + clip.hit_radius);
  }

  const Vector start = root_place(root.at(0).place, 0);
  const double side = to_clip_space_.determinant() < 0 ? -1 : 1;
  TurnCounter turn(root.at(0).basis);
  std::vector<PathKey> path;
  for (const double time : moments(animation, root, {clip.hit_time})) {
    const Transform pose = root.at(time);
    path.push_back(
        {rounded(time), in_metres(root_place(pose.place, time) - start), rounded(side * turn.follow(pose.basis))});
  }
  clip.path = simplified(path, clip.hit_time);

  const auto at_hit = std::ranges::find(clip.path, clip.hit_time, &PathKey::time);
  const Vector step = at_hit != clip.path.end() ? at_hit->place : Vector();
  if (const Vector lands = step + clip.hit_offset; hit && hit->bone && lands.ground_length() >= 0.01)
    clip.bearing = rounded(lands.bearing(), 1);
  if (clip.path.empty()) return clip;

  clip.travel = rounded(clip.path.back().place.ground_length());
  clip.follow_through =
      rounded(clip.travel - ((step + clip.hit_offset).ground_length() - clip.hit_offset.ground_length()));
  return clip;
}

}  // namespace dandori::tools::sample
