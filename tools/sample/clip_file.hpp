// A clip file says what glTF cannot: which of a model's clips a domain uses and by which names, when they hit, and how
// far they may be warped. Names stay Nodes, so that what the model turns out to lack is reported at its place.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/data/node.hpp"
#include "tools/sample/api.hpp"
#include "tools/sample/model.hpp"

namespace dandori::tools::sample {

// It has a time or a bone, or both.
struct HitEvent {
  std::optional<data::Node> time;
  std::optional<data::Node> bone;
  std::optional<data::Node> radius;
  bool needs_no_bone = false;  // it says `bone: null`
};

struct ClipMapping {
  data::Node name;
  data::Node from;
  bool has_events = false;  // if not, those of the animation's extras hold
  std::optional<HitEvent> hit;
  WarpSettings warp;
  bool has_turn = false;  // `warp.turn` is written
};

inline constexpr const char* kSpaceKeys[] = {"forward", "scale", "mirror"};

struct ClipFile {
  std::optional<data::Node> rig;
  std::optional<data::Node> root;
  std::optional<data::Node> run;
  Basis to_clip_space;                           // from the scene's
  std::map<std::string, data::Node> space_keys;  // those of kSpaceKeys that are written
  std::optional<std::vector<ClipMapping>> clips;
};

// These throw BadInput.
ClipFile read_clip_file(const std::string& path);
std::optional<HitEvent> hit_in_extras(const Model& model, const Animation& animation, Monitor& monitor);
double read_within(const data::Node& node, double least, double most, std::string_view what);

// About a whole file, such as a model, which has no lines to point at.
Diagnostic warning_in(std::string file, std::string message);
Diagnostic warning_at(const data::Node& node, std::string message);
void warn_at(const data::Node& node, std::string message, Monitor& monitor);

}  // namespace dandori::tools::sample
