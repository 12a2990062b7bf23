// What `dandori sample` prints.
#include <algorithm>

#include "dandori/source_text.hpp"
#include "tools/common/messages.hpp"
#include "tools/report/api.hpp"
#include "tools/report/json.hpp"

namespace dandori::tools::report {
namespace {

using SampleRow = std::vector<std::string>;

std::string fixed(double number) { return fmt::format("{:.3f}", sample::rounded(number)); }

// A model's names may hold anything.
std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text;
}

// The first `names` columns are set to the left, and the numbers to the right.
void print_sample_table(const std::vector<SampleRow>& rows, std::size_t names, TextSink& out) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const SampleRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], display_width(row[at]));
  }
  for (const SampleRow& row : rows) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string padding(widths[at] - display_width(row[at]), ' ');
      line += "  " + (at < names ? row[at] + padding : padding + row[at]);
    }
    out.print("{}\n", &row == rows.data() ? out.styled(Style::Faint, line) : line);
  }
}

Json json_measure(double number) { return decimal(fmt::format("{}", sample::rounded(number, 1e5))); }
Json json_measure(sample::Vector v) { return Json::array({json_measure(v.x), json_measure(v.y), json_measure(v.z)}); }

Json json_rig_clip(const sample::RigClip& clip) {
  const Json hit = {{"time", json_measure(clip.hit_time)},
                    {"offset", json_measure(clip.hit_offset)},
                    {"radius", json_measure(clip.hit_radius)},
                    {"reach", json_measure(clip.reach)},
                    {"bearing", clip.bearing ? json_measure(*clip.bearing) : Json()}};
  return packed({{"name", clip.name},
                 {"from", clip.from},
                 {"length", json_measure(clip.length)},
                 {"travel", json_measure(clip.travel)},
                 {"hit", clip.has_hit ? hit : Json()}});
}

}  // namespace

Expected<void> print_samples(const sample::Samples& samples, TextSink& out) {
  return guarded([&] {
    for (const sample::SampledModel& model : samples.models) {
      out.print("{}{}: {}, with the root {}\n", &model == samples.models.data() ? "" : "\n",
                out.styled(Style::Heading, model.file), counted(model.clips.size(), "clip"), quoted(model.root));
      std::vector<SampleRow> rows = {{"clip", "seconds", "x", "y", "z", "turn"}};
      for (const auto& [name, length, moved, turn] : model.clips) {
        rows.push_back({on_one_line(name), fixed(length), fixed(moved.x), fixed(moved.y), fixed(moved.z),
                        fmt::format("{}", sample::rounded(turn, 1))});
      }
      if (rows.size() > 1) print_sample_table(rows, 1, out);
    }
    for (const sample::Rig& rig : samples.rigs) {
      if (rig.clips.empty() && !rig.run_speed) continue;
      out.print("\n{}{}\n", out.styled(Style::Heading, "The rig " + quoted(rig.name)),
                rig.run_speed ? fmt::format(", which runs {} m/s", *rig.run_speed) : "");
      std::vector<SampleRow> rows = {{"clip", "from", "seconds", "hit", "reach", "bearing", "travel"}};
      for (const sample::RigClip& clip : rig.clips) {
        rows.push_back({on_one_line(clip.name), on_one_line(clip.from), fixed(clip.length),
                        clip.has_hit ? fixed(clip.hit_time) : "-", clip.reach > 0 ? fixed(clip.reach) : "-",
                        clip.bearing ? fmt::format("{}", *clip.bearing) : "-", fixed(clip.travel)});
      }
      if (rows.size() > 1) print_sample_table(rows, 2, out);
    }
  });
}

Expected<void> print_samples_json(const sample::Samples& samples, TextSink& out) {
  return guarded([&] {
    Json clips = Json::array();
    for (const sample::SampledModel& model : samples.models) {
      for (const sample::ModelClip& clip : model.clips) {
        clips.push_back(packed({{"name", clip.name},
                                {"length", json_measure(clip.length)},
                                {"displacement", json_measure(clip.displacement)},
                                {"turn", json_measure(clip.turn)},
                                {"root", model.root},
                                {"model", model.file}}));
      }
    }
    const Json rigs = json_array(samples.rigs, [](const sample::Rig& rig) {
      return Json{{"name", rig.name},
                  {"run_speed", rig.run_speed ? json_measure(*rig.run_speed) : Json()},
                  {"clips", json_array(rig.clips, json_rig_clip)}};
    });
    out.print("{}\n", json_text({{"clips", clips}, {"rigs", rigs}}, 4));
  });
}

}  // namespace dandori::tools::report
