// The state file has a line for each rig in a table, or for each clip where that has a path, so that a change to one
// clip is a small change to the file. Each row ends with `_`, so that nothing stays of what an earlier file said of
// the rig.
#include <fmt/core.h>

#include <functional>

#include "tools/sample/api.hpp"

namespace dandori::tools::sample {
namespace {

// A cell's text, or nothing for one that is left to the `_`.
using Cell = std::string;

Cell cell_of(double number) { return fmt::format("{}", rounded(number)); }
Cell cell_of(Vector v) { return fmt::format("[{}, {}, {}]", cell_of(v.x), cell_of(v.y), cell_of(v.z)); }
template <class T>
Cell cell_unless(const T& value, const T& usual = {}) {
  return rounded(value) == usual ? "" : cell_of(value);
}

std::string yaml_name(const std::string& name) {
  return name == "null" || name == "Null" || name == "NULL" ? '"' + name + '"' : name;
}

// `text` gives each item's part, or nothing to leave it out.
template <class Range, class Text>
std::string joined(const Range& items, std::string_view gap, const Text& text) {
  std::string all;
  for (const auto& item : items) {
    if (const std::string part = text(item); !part.empty()) all.append(all.empty() ? "" : gap).append(part);
  }
  return all;
}

std::string wrapped(std::string_view before, const std::string& text, std::string_view after = "") {
  return text.empty() ? "" : fmt::format("{}{}{}", before, text, after);
}

class StateText {
 public:
  explicit StateText(const std::vector<Rig>& rigs) : rigs_(rigs) {}

  void add_rigs(std::string_view table, const std::function<std::string(const Rig&)>& row) {
    const std::string rows =
        joined(rigs_, "", [&](const Rig& rig) { return wrapped("    " + yaml_name(rig.name) + ":", row(rig), "\n"); });
    text += wrapped(fmt::format("  {}:\n", table), rows);
  }

  // `usual` is the table's default in the combat library.
  void add_clips(std::string_view table, const Cell& usual, const std::function<Cell(const RigClip&)>& cell) {
    add_rigs(table, [&](const Rig& rig) {
      const auto entry = [&](const RigClip& clip) { return wrapped(yaml_name(clip.name) + ": ", cell(clip), ", "); };
      return fmt::format(" {{{}_: {}}}", joined(rig.clips, "", entry), usual);
    });
  }

  void add_keys(std::string_view table, const Cell& usual, const std::function<Cell(const PathKey&)>& cell) {
    const auto line = [&](const RigClip& clip) {
      const auto entry = [&](const PathKey& key) {
        return wrapped(fmt::format("K{}: ", &key - clip.path.data() + 1), cell(key), ", ");
      };
      return wrapped("\n      " + yaml_name(clip.name) + ": {", joined(clip.path, "", entry), "_: " + usual + "}");
    };
    add_rigs(table, [&](const Rig& rig) {
      const std::string lines = joined(rig.clips, "", line);
      return lines.empty() ? " {_: " + usual + "}" : lines + "\n      _: " + usual;
    });
  }

  std::string text;

 private:
  const std::vector<Rig>& rigs_;
};

}  // namespace

Expected<std::string> state_file(const Samples& samples) {
  return guarded([&] {
    const auto name = [](const auto& named) { return yaml_name(named.name); };
    StateText state(samples.rigs);
    state.add_rigs("clips", [&](const Rig& rig) { return " [" + joined(rig.clips, ", ", name) + "]"; });
    state.add_rigs("run_speed", [](const Rig& rig) { return rig.run_speed ? " " + cell_of(*rig.run_speed) : ""; });
    state.add_clips("clip_length", "1", [](const RigClip& clip) { return cell_of(clip.length); });
    state.add_clips("clip_hit_time", "0.25", [](const RigClip& clip) { return cell_of(clip.hit_time); });
    state.add_clips("clip_reach", "1.5", [](const RigClip& clip) { return cell_of(clip.reach); });
    state.add_clips("clip_hit_offset", cell_of(Vector()),
                    [](const RigClip& clip) { return cell_unless(clip.hit_offset); });
    state.add_clips("clip_hit_radius", "0", [](const RigClip& clip) { return cell_unless(clip.hit_radius); });
    state.add_clips("clip_travel", "0", [](const RigClip& clip) { return cell_unless(clip.travel); });
    state.add_clips("clip_follow_through", "0", [](const RigClip& clip) { return cell_unless(clip.follow_through); });
    const auto add_warp = [&](std::string_view table, double WarpSettings::*limit) {
      const double usual = WarpSettings().*limit;
      state.add_clips(table, cell_of(usual), [&](const RigClip& clip) { return cell_unless(clip.warp.*limit, usual); });
    };
    add_warp("clip_min_stretch", &WarpSettings::min_stretch);
    add_warp("clip_max_stretch", &WarpSettings::max_stretch);
    add_warp("clip_max_turn", &WarpSettings::max_turn);
    add_warp("clip_slide", &WarpSettings::slide);
    add_warp("clip_max_speed", &WarpSettings::max_speed);
    state.add_keys("clip_key_time", "0", [](const PathKey& key) { return cell_of(key.time); });
    state.add_keys("clip_key_place", cell_of(Vector()), [](const PathKey& key) { return cell_unless(key.place); });
    state.add_keys("clip_key_turn", "0", [](const PathKey& key) { return cell_unless(key.turn); });
    return fmt::format(
        "# Written by `dandori sample`. To change a number, change the model or its clip file and sample it again.\n"
        "objects:\n  Rig: [{}]\nstate:\n{}",
        joined(samples.rigs, ", ", name), state.text);
  });
}

}  // namespace dandori::tools::sample
