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

HitEvent read_hit(const Node& node) {
  HitEvent hit;
  if (node.is_scalar() && !node.is_null()) {
    hit.time = node;
  } else {
    node.entries("a time, or a hit such as {time: 0.4, bone: hand, radius: 0.3}");
    if (const Node* time = node.find("time")) hit.time = *time;
    const Node* bone = node.find("bone");
    hit.needs_no_bone = bone != nullptr && bone->is_null();
    if (!hit.needs_no_bone) hit.bone = text_at(node, "bone");
    if (!hit.time && !hit.bone) node.fail("a hit needs a time or a bone, as in {time: 0.4, bone: hand, radius: 0.3}");
    if (const Node* radius = node.find("radius")) {
      read_within(*radius, 0, kMetres, "a radius");
      hit.radius = *radius;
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
  if (data::read_name(entry.key) == "_") entry.key.fail("a clip cannot be called '_', which stands for all others");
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
    if (const Node* hit = events->find("hit")) {
      if (hit->shape() == Node::Shape::Map) hit->allow_keys({"time", "bone", "radius"});
      mapping.hit = read_hit(*hit);
    }
  }
  if (const Node* warp = value.find("warp")) {
    mapping.warp = read_warp(*warp);
    mapping.has_turn = warp->find("turn") != nullptr;
  }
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

std::vector<const Node*> hits_among(const Node& events) {
  std::vector<const Node*> hits;
  if (events.shape() == Node::Shape::List) {
    for (const Node& event : events.items("")) {
      const Node* name = event.shape() == Node::Shape::Map ? event.find("name") : nullptr;
      if (name != nullptr && is_called_hit(*name)) hits.push_back(&event);
    }
  } else if (events.shape() == Node::Shape::Map) {
    for (const auto& [name, event] : events.entries("")) {
      if (is_called_hit(name)) hits.push_back(&event);
    }
  }
  return hits;
}

// A further key is the game's, unless it is nearly one of ours that the hit lacks.
void doubt_keys(const Node& hit, Monitor& monitor) {
  if (hit.shape() != Node::Shape::Map) return;
  std::vector<std::string_view> lacking = {"time", "bone", "radius"};
  std::erase_if(lacking, [&](std::string_view key) { return hit.find(key) != nullptr; });
  for (const auto& [key, value] : hit.entries("")) {
    if (const std::string advice = did_you_mean(key.text(), lacking); !advice.empty() && key.text() != "name")
      warn_at(key, fmt::format("the key {} is passed over{}", quoted(key.text()), advice), monitor);
  }
}

}  // namespace

double read_within(const Node& node, double least, double most, std::string_view what) {
  const double number = data::read_double(node);
  if (!(number >= least && number <= most)) node.fail_expected(fmt::format("{} from {} to {}", what, least, most));
  return number;
}

Diagnostic warning_in(std::string file, std::string message) {
  return {.severity = Severity::Warning, .file = std::move(file), .message = std::move(message)};
}

Diagnostic warning_at(const Node& node, std::string message) {
  Diagnostic warning = node.file()->error(node.offset(), node.text().size(), std::move(message));
  warning.severity = Severity::Warning;
  return warning;
}

void warn_at(const Node& node, std::string message, Monitor& monitor) {
  monitor.on_diagnostic(warning_at(node, std::move(message)));
}

ClipFile read_clip_file(const std::string& path) {
  const Node root = data::read_data_file(path);
  root.allow_keys({"rig", "root", "forward", "scale", "mirror", "run", "clips"});
  ClipFile file = {text_at(root, "rig"), text_at(root, "root"), text_at(root, "run"), read_space(root)};
  if (file.rig && data::read_name(*file.rig) == "_")
    file.rig->fail("a rig cannot be called '_', which stands for all others");
  for (const char* key : kSpaceKeys) {
    if (const Node* value = root.find(key)) file.space_keys.emplace(key, *value);
  }
  if (const Node* clips = root.find("clips")) {
    file.clips.emplace();
    ErrorList errors;
    for (const data::Entry& entry : clips->entries("the domain's clips, as in {Swing: {from: Sword_Attack}}"))
      errors.attempt([&] { file.clips->push_back(read_mapping(entry)); });
    errors.throw_if_any();
  }
  return file;
}

// The game's own events, such as footsteps, are none of our business, so they may have any form. So may one that it
// calls a hit, but that is worth a warning.
std::optional<HitEvent> hit_in_extras(const Model& model, const Animation& animation, Monitor& monitor) {
  const std::string& text = animation.events;
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if (text.find_first_of("{[") == std::string::npos || !(mentions("hit") || mentions("Hit") || mentions("HIT")))
    return std::nullopt;
  try {
    const Node events = data::parse_json(
        std::make_shared<TextFile>(fmt::format("{} (extras.events of {})", model.file, quoted(animation.name)), text));
    const std::vector<const Node*> hits = hits_among(events);
    if (hits.empty()) return std::nullopt;
    if (hits.size() > 1) warn_at(*hits[1], "a clip has one hit, so only the first counts", monitor);
    HitEvent hit = read_hit(*hits.front());
    doubt_keys(*hits.front(), monitor);
    if (!hit.bone) hit.radius.reset();
    return hit;
  } catch (const BadInput& input) {
    Diagnostic warning = input.diagnostics.front();
    warning.severity = Severity::Warning;
    warning.message = "these events are passed over: " + warning.message;
    monitor.on_diagnostic(warning);
    return std::nullopt;
  }
}

}  // namespace dandori::tools::sample
