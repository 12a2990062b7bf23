// A hit without a bone has no reach. That is right for a block or a shot, but a character with such a blow walks right
// into its target. glTF does not say which clips are blows, so this goes by their names and their warps, and only
// warns.
#pragma once

#include <optional>
#include <vector>

#include "tools/sample/motion.hpp"

namespace dandori::tools::sample {

struct BonelessClip {
  const Model& model;
  const MotionSampler& motion;
  const Animation& animation;
  const RigClip& clip;
  const std::optional<HitEvent>& hit;
  const ClipMapping* mapping;  // null if no clip file lists it
};

// For one rig, which may have several models.
class MissingBones {
 public:
  // Throws BadInput if the hit has a radius.
  void note(const BonelessClip& boneless);
  void report(const Rig& rig, bool is_for_domain, Monitor& monitor) const;

 private:
  std::vector<Diagnostic> of_blows_;
  // For a rig that turns out to have no reach at all: about its first blow that no clip file lists.
  std::optional<Diagnostic> of_rig_;
};

}  // namespace dandori::tools::sample
