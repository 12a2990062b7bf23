// The entry points for sampling animation: measuring the clips of glTF models, and writing what the AI needs to know of
// them as a state file. docs/sampling.md describes both.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/common/monitor.hpp"
#include "tools/common/snippet.hpp"
#include "tools/sample/geometry.hpp"

namespace dandori::tools::sample {

struct Request {
  std::vector<std::string> models;
  // These hold for every model, in place of what is beside it.
  std::optional<Snippet> rig;
  std::optional<Snippet> root;
  std::optional<std::string> clip_file;
  // Whether a state file is to be made, for which rigs and clips need names that a domain can have.
  bool is_for_domain = false;
};

// A clip under its own name, in the scene's space.
struct ModelClip {
  std::string name;
  double length = 0;
  Vector displacement;  // of the root
  double turn = 0;      // degrees to the left
};

struct SampledModel {
  std::string file;
  std::string root;
  std::vector<ModelClip> clips;
};

// The defaults are those of the combat library's tables.
struct WarpSettings {
  double min_stretch = 1;
  double max_stretch = 1;
  double max_turn = 180;
  double slide = 0;
  double max_speed = 1.5;
};

struct PathKey {
  double time = 0;
  Vector place;
  double turn = 0;
};

// A clip as a domain knows it, in the clip's space: +z is ahead, +y up and +x left, from where the root starts. Each
// member is the cell of the table with that name.
struct RigClip {
  std::string name;
  std::string from;
  double length = 0;
  bool has_hit = false;
  double hit_time = 0;
  double reach = 0;
  Vector hit_offset;
  double hit_radius = 0;
  double travel = 0;
  double follow_through = 0;
  WarpSettings warp;
  std::vector<PathKey> path;
  // In no table: the degrees to the left at which the hit lands, seen from the start. None if it lands right there.
  std::optional<double> bearing;
};

struct Rig {
  std::string name;
  std::optional<double> run_speed;
  std::vector<RigClip> clips;
};

struct Samples {
  std::vector<SampledModel> models;
  std::vector<Rig> rigs;  // models with the same rig give one
  std::vector<std::filesystem::path> files_read;
};

Expected<Samples> sample_models(const Request& request, Monitor& monitor);

// YAML, for samples that are for a domain.
Expected<std::string> state_file(const Samples& samples);

}  // namespace dandori::tools::sample
