#include "tools/sample/clip_file.hpp"

#include <fmt/core.h>

#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/data/scalars.hpp"
#include "tools/sample/limits.hpp"

namespace dandori::tools::sample {
namespace {

using data::Node;

constexpr double kMostFactor = 1000;

std::optional<Node> text_at(const Node& map, std::string_view key) {
  const Node* value = map.find(key);
  if (value == nullptr) return std::nullopt;
  data::read_string(*value);
  return *value;
}

HitEvent read_hit(const Node& node, std::initializer_list<std::string_view> keys) {
  HitEvent hit;
  if (node.is_scalar() && !node.is_null()) {
    hit.time = node;
  } else {
    node.allow_keys(keys);
    if (const Node* time = node.find("time")) hit.time = *time;
    hit.bone = text_at(node, "bone");
    if (!hit.time && !hit.bone) node.fail("a hit needs a time or a bone, as in {time: 0.4, bone: hand, radius: 0.3}");
    if (const Node* radius = node.find("radius")) {
      hit.radius = read_within(*radius, 0, kMetres, "a radius");
      if (!hit.bone) radius->fail("a radius needs a bone; for a blast all round, name the root");
    }
  }
  if (hit.time) read_within(*hit.time, 0, kClipSeconds, "a time in seconds");
  return hit;
}

WarpSettings read_warp(const Node& node) {
  node.allow_keys({"stretch", "turn", "slide", "speed"});
  WarpSettings warp;
  if (const Node* stretch = node.find("stretch")) {
    constexpr std::string_view kExpected = "the least and the most stretch, as in [0.5, 2]";
    const std::span<const Node> ends = stretch->items(kExpected);
    if (ends.size() != 2) stretch->fail(fmt::format("expected {}", kExpected));
    warp.min_stretch = read_within(ends[0], 0, 1, "the least stretch");
    warp.max_stretch = read_within(ends[1], 1, kMostFactor, "the most stretch");
  }
  if (const Node* turn = node.find("turn")) warp.max_turn = read_within(*turn, 0, 180, "degrees");
  if (const Node* slide = node.find("slide")) warp.slide = read_within(*slide, 0, kMetres, "metres");
  if (const Node* speed = node.find("speed")) warp.max_speed = read_within(*speed, 1, kMostFactor, "a factor");
  return warp;
}

ClipMapping read_mapping(const data::Entry& entry) {
  data::read_name(entry.key);
  const Node& value = entry.value;
  // `{from:X}` and `from:X` are slips, and not names.
  if (value.is_scalar() && !value.is_null() && !value.text().starts_with("from:")) {
    data::read_string(value);
    return {entry.key, value};
  }
  value.allow_keys({"from", "events", "warp"});
  ClipMapping mapping = {entry.key, text_at(value, "from").value_or(entry.key)};
  if (const Node* events = value.find("events")) {
    events->allow_keys({"hit"});
    mapping.has_events = true;
    if (const Node* hit = events->find("hit")) mapping.hit = read_hit(*hit, {"time", "bone", "radius"});
  }
  if (const Node* warp = value.find("warp")) mapping.warp = read_warp(*warp);
  return mapping;
}

// The turn that brings this axis to +z.
Basis read_forward(const Node& node) {
  const std::string& axis = node.scalar("+z, -z, +x or -x");
  const auto is = [&](std::string_view sign, std::string_view lower, std::string_view upper) {
    const std::string_view letter = std::string_view(axis).substr(axis.starts_with(sign) ? 1 : 0);
    return letter == lower || letter == upper;
  };
  if (is("+", "z", "Z")) return {};
  if (is("+", "x", "X")) return {.x = {0, 0, 1}, .z = {-1, 0, 0}};
  if (is("-", "z", "Z")) return {.x = {-1, 0, 0}, .z = {0, 0, -1}};
  if (is("-", "x", "X")) return {.x = {0, 0, -1}, .z = {1, 0, 0}};
  node.fail_expected("+z, -z, +x or -x", "in glTF, y is up");
}

Basis read_space(const Node& root) {
  const Node* forward = root.find("forward");
  const Node* scale = root.find("scale");
  const Node* mirror = root.find("mirror");
  const double size = scale != nullptr ? read_within(*scale, 1 / kMostFactor, kMostFactor, "a scale") : 1;
  const double side = mirror != nullptr && data::read_bool(*mirror) ? -1 : 1;
  return Basis().scaled({side * size, size, size}) * (forward != nullptr ? read_forward(*forward) : Basis());
}

bool is_called_hit(const Node& name) { return name.text() == "hit" || name.text() == "Hit" || name.text() == "HIT"; }

}  // namespace

double read_within(const Node& node, double least, double most, std::string_view what) {
  const double number = data::read_double(node);
  if (!(number >= least && number <= most)) node.fail_expected(fmt::format("{} from {} to {}", what, least, most));
  return number;
}

void warn_at(const Node& node, std::string message, Monitor& monitor) {
  Diagnostic warning = node.file()->error(node.offset(), node.text().size(), std::move(message));
  warning.severity = Severity::Warning;
  monitor.on_diagnostic(warning);
}

ClipFile read_clip_file(const std::string& path) {
  const Node root = data::read_data_file(path);
  root.allow_keys({"rig", "root", "forward", "scale", "mirror", "run", "clips"});
  ClipFile file = {text_at(root, "rig"), text_at(root, "root"), text_at(root, "run"), read_space(root)};
  if (file.rig) data::read_name(*file.rig);
  if (const Node* clips = root.find("clips")) {
    file.clips.emplace();
    ErrorList errors;
    for (const data::Entry& entry : clips->entries("the domain's clips, as in {Swing: {from: Sword_Attack}}"))
      errors.attempt([&] { file.clips->push_back(read_mapping(entry)); });
    errors.throw_if_any();
  }
  return file;
}

// The game's other events, such as footsteps, are none of our business, so they may have any form.
std::optional<HitEvent> hit_in_extras(const Model& model, const Animation& animation, Monitor& monitor) {
  if (animation.events.empty()) return std::nullopt;
  const Node events = data::parse_json(std::make_shared<TextFile>(
      fmt::format("{} (extras.events of {})", model.file, quoted(animation.name)), animation.events));
  std::vector<const Node*> hits;
  if (events.shape() == Node::Shape::List) {
    for (const Node& event : events.items("")) {
      const Node* name = event.shape() == Node::Shape::Map ? event.find("name") : nullptr;
      if (name != nullptr && is_called_hit(*name)) hits.push_back(&event);
    }
  } else {
    for (const auto& [name, event] : events.entries("events, as in {\"hit\": {\"time\": 0.4}}")) {
      if (is_called_hit(name)) hits.push_back(&event);
    }
  }
  if (hits.empty()) return std::nullopt;
  if (hits.size() > 1) warn_at(*hits[1], "a clip has one hit, so only the first counts", monitor);
  return read_hit(*hits.front(), {"name", "time", "bone", "radius"});
}

}  // namespace dandori::tools::sample
