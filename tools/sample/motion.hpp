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

// Its calls throw BadInput.
class MotionSampler {
 public:
  MotionSampler(const Model& model, std::size_t root, const Basis& to_clip_space)
      : model_(model), root_(root), to_clip_space_(to_clip_space) {}

  ModelClip in_scene(const Animation& animation);
  // All but its name and its warp.
  RigClip in_clip_space(const Animation& animation, const std::optional<HitEvent>& hit);

 private:
  void spend(std::size_t poses);
  void check_size(const Animation& animation, Vector metres) const;
  std::vector<double> moments(const Animation& animation, const BoneTrack& track, std::vector<double> wanted);
  double farthest_moment(const Animation& animation, const BoneTrack& root, const BoneTrack& bone);

  const Model& model_;
  std::size_t root_;
  Basis to_clip_space_;
  std::size_t poses_left_ = kBonePoses;
};

}  // namespace dandori::tools::sample
