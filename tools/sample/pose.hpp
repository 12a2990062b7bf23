// Where a bone is in the scene at a moment of a clip, as glTF defines it: through the channels of the bone and of all
// its parents.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tools/sample/model.hpp"

namespace dandori::tools::sample {

// Before the first key and after the last, it has that key's value.
Quad value_at(const Channel& channel, double seconds);

class BoneTrack {
 public:
  BoneTrack(const Model& model, const Animation& animation, std::size_t bone);

  Transform at(double seconds) const;
  // The bones that a pose goes through.
  std::size_t depth() const { return links_.size(); }
  // Those that change during the clip.
  std::vector<const Channel*> varying_channels() const;

 private:
  struct Link {
    const Bone* bone;
    std::array<const Channel*, 3> channels = {};  // by Property
  };

  std::vector<Link> links_;  // from the bone up
};

}  // namespace dandori::tools::sample
