// Measuring one model's clips: the root's path and turn, and where a hit lands.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tools/sample/api.hpp"
#include "tools/sample/clip_file.hpp"
#include "tools/sample/limits.hpp"
#include "tools/sample/pose.hpp"

namespace dandori::tools::sample {

// How far a bone gets from the root in a clip.
struct Extent {
  double moment = 0;  // when it is farthest ahead
  double ahead = -HUGE_VAL;
  double behind = 0;
};

// Its calls throw BadInput.
class MotionSampler {
 public:
  MotionSampler(const Model& model, std::size_t root, const Basis& to_clip_space)
      : model_(model), root_(root), to_clip_space_(to_clip_space) {}

  ModelClip in_scene(const Animation& animation);
  // All but its name and its warp. `extent` is set if the hit's time had to be found.
  RigClip in_clip_space(const Animation& animation, const std::optional<HitEvent>& hit,
                        std::optional<Extent>* extent = nullptr);
  // Roughly how far ahead of the root the bone is at that time, or gets at any. It is cheap, so it counts no poses.
  double glance_ahead(const Animation& animation, std::size_t bone, std::optional<double> time) const;

 private:
  void spend(std::size_t poses);
  void check_size(const Animation& animation, Vector metres) const;
  std::vector<double> moments(const Animation& animation, const BoneTrack& track, std::vector<double> wanted);
  Extent extent_of(const Animation& animation, const BoneTrack& root, const BoneTrack& bone);

  const Model& model_;
  std::size_t root_;
  Basis to_clip_space_;
  std::size_t poses_left_ = kBonePoses;
};

}  // namespace dandori::tools::sample
