#include "tools/sample/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::sample {
namespace {

constexpr double kAsideDegrees = 45;
// Many exporters start at frame 1.
constexpr double kLateSeconds = 0.101;
// Beyond any giant in metres, and below any goblin in centimetres.
constexpr double kOddSpeed = 40;
constexpr double kOddDistance = 25;

constexpr std::string_view kSayForward = "if the model faces another way, say which with 'forward' in the clip file";

std::string degrees_aside(double bearing) {
  return fmt::format("{} degrees to the {}", std::abs(rounded(bearing, 1)), bearing > 0 ? "left" : "right");
}

}  // namespace

bool doubt_moment(const data::Node& bone, const Animation& animation, const RigClip& clip, const Extent& extent,
                  Monitor& monitor) {
  std::string_view sign;
  if (rounded(extent.ahead) <= 0) {
    sign = "never gets ahead of the root";
  } else if (clip.hit_time <= rounded(animation.start)) {
    sign = "is farthest ahead at the very start";
  } else if (extent.behind > extent.ahead && !clip.path.empty() && clip.path.back().place.z < -0.1) {
    sign = "gets farther behind than ahead while the root goes backwards";
  } else {
    return false;
  }
  warn_at(bone,
          fmt::format("{} {} in {}, so the hit at {} s is doubtful; {}, or else give the hit's 'time'",
                      quoted(bone.text()), sign, quoted(animation.name), clip.hit_time, kSayForward),
          monitor);
  return true;
}

void doubt_bearing(const data::Node& bone, const RigClip& clip, Monitor& monitor) {
  if (!clip.bearing || std::abs(*clip.bearing) <= kAsideDegrees) return;
  // A clip that turns round to strike ends up facing its target.
  const auto at_hit = std::ranges::find(clip.path, clip.hit_time, &PathKey::time);
  if (at_hit != clip.path.end() && std::abs(std::remainder(*clip.bearing - at_hit->turn, 360)) <= kAsideDegrees) return;
  warn_at(bone,
          fmt::format("{} hits {}, so warping turns the whole character that far from its target; choose another bone "
                      "or time, check 'forward', or allow it with 'warp: {{turn: 180}}'",
                      clip.name, degrees_aside(*clip.bearing)),
          monitor);
}

void doubt_run(const data::Node& run, const RigClip& clip, Monitor& monitor) {
  DANDORI_ASSERT(!clip.path.empty());
  const double bearing = clip.path.back().place.bearing();
  if (std::abs(bearing) <= kAsideDegrees) return;
  warn_at(run,
          fmt::format("the clip {} goes {}; {}", quoted(run.text()),
                      std::abs(bearing) > 180 - kAsideDegrees ? "backwards" : degrees_aside(bearing), kSayForward),
          monitor);
}

void doubt_late_keys(const Model& model, std::span<const Animation* const> used, Monitor& monitor) {
  const auto is_late = [](const Animation* animation) { return animation->start > kLateSeconds; };
  const auto first = std::ranges::find_if(used, is_late);
  if (first == used.end()) return;
  const auto others = static_cast<std::size_t>(std::ranges::count_if(used, is_late) - 1);
  monitor.on_diagnostic(warning_in(
      model.file, fmt::format("the keys of {} start at {} s, so it stands still until then and lasts {} s{}; export "
                              "each clip from time 0",
                              quoted((*first)->name), rounded((*first)->start), rounded((*first)->length),
                              others > 0 ? fmt::format(", with {} more like it", others) : "")));
}

void doubt_spaces(std::span<const ModelSpace> spaces, Monitor& monitor) {
  for (const char* key : kSpaceKeys) {
    const auto with = std::ranges::find_if(
        spaces, [&](const ModelSpace& space) { return space.keys.contains(key) && space.to_clip_space != Basis(); });
    if (with == spaces.end()) continue;
    const auto without = std::ranges::find_if(spaces, [&](const ModelSpace& space) {
      return !space.keys.contains(key) && space.to_clip_space != with->to_clip_space;
    });
    if (without == spaces.end()) continue;
    warn_at(with->keys.at(key),
            fmt::format("this '{}' does not hold for {}, which has the same rig; give that model's clip file one too",
                        key, quoted(without->model)),
            monitor);
  }
}

void SizeDoubt::note_speed(const Animation& animation, double speed) {
  if (sign_.empty() && speed > kOddSpeed)
    sign_ = fmt::format("{} goes {} m/s", quoted(animation.name), rounded(speed, 1));
}

void SizeDoubt::note_distance(const Animation& animation, double from_root_to_hit) {
  if (sign_.empty() && from_root_to_hit > kOddDistance)
    sign_ = fmt::format("{} hits {} m from the root", quoted(animation.name), rounded(from_root_to_hit, 1));
}

void SizeDoubt::report(const Model& model, Monitor& monitor) const {
  if (sign_.empty()) return;
  monitor.on_diagnostic(
      warning_in(model.file, fmt::format("the clip {}; if the model is in centimetres, write 'scale: 0.01' in "
                                         "its clip file, or 'scale: 1' if it is in the game's units",
                                         sign_)));
}

}  // namespace dandori::tools::sample
