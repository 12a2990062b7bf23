// Warnings about measurements that are valid, but hardly what the author meant. Each names the likely cause.
#pragma once

#include <map>
#include <span>
#include <string>

#include "tools/sample/motion.hpp"

namespace dandori::tools::sample {

// Of a hit's time that was found and not given. True if it has warned.
bool doubt_moment(const data::Node& bone, const Animation& animation, const RigClip& clip, const Extent& extent,
                  Monitor& monitor);
void doubt_bearing(const data::Node& bone, const RigClip& clip, Monitor& monitor);
// The clip travels.
void doubt_run(const data::Node& run, const RigClip& clip, Monitor& monitor);
void doubt_late_keys(const Model& model, std::span<const Animation* const> used, Monitor& monitor);

// What a clip file says of its model's space.
struct ModelSpace {
  std::string model;
  Basis to_clip_space;
  std::map<std::string, data::Node> keys;
};
// Of the models of one rig.
void doubt_spaces(std::span<const ModelSpace> spaces, Monitor& monitor);

// Keeps the first sign that a model is not in metres.
class SizeDoubt {
 public:
  void note_speed(const Animation& animation, double speed);
  void note_distance(const Animation& animation, double from_root_to_hit);
  void report(const Model& model, Monitor& monitor) const;

 private:
  std::string sign_;
};

}  // namespace dandori::tools::sample
