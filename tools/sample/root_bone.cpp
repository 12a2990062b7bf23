#include "tools/sample/root_bone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/sample/pose.hpp"

namespace dandori::tools::sample {
namespace {

// "mixamorig:Root_Motion" gives "rootmotion".
std::string bare_name(std::string_view name) {
  std::string bare;
  for (const unsigned char byte : name.substr(name.find_last_of(":|") + 1)) {
    if (byte != '_' && byte != '-' && byte != ' ') bare += static_cast<char>(std::tolower(byte));
  }
  return bare;
}

bool is_called_root(const Bone& bone) {
  const std::string name = bare_name(bone.name);
  return name == "root" || name == "rootmotion" || name == "rootbone" || name == "ルート" || name == "全ての親";
}

// What the clips do to one bone.
struct Activity {
  bool moves = false;
  bool travels = false;   // it ends a clip elsewhere than it starts it
  std::size_t below = 0;  // how many bones of its family have a channel
};

std::vector<Activity> activity_of(const Model& model) {
  std::vector<Activity> activity(model.bones.size());
  std::vector<bool> is_counted(model.bones.size());
  for (const Animation& animation : model.animations) {
    for (const Channel& channel : animation.channels) {
      if (!is_counted[channel.bone]) {
        for (std::optional<std::size_t> at = channel.bone; at; at = model.bones[*at].parent) ++activity[*at].below;
      }
      is_counted[channel.bone] = true;
      if (channel.property != Property::Translation || !channel.varies) continue;
      const Quad start = value_at(channel, 0);
      const Quad end = value_at(channel, animation.length);
      activity[channel.bone].moves = true;
      activity[channel.bone].travels |= Vector{end[0] - start[0], end[1] - start[1], end[2] - start[2]}.length() > 1e-3;
    }
  }
  return activity;
}

}  // namespace

std::size_t find_bone(const Model& model, const data::Node& name) {
  const std::string& text = data::read_string(name);
  std::vector<std::size_t> found;
  for (std::size_t bone = 0; bone < model.bones.size(); ++bone) {
    if (model.bones[bone].name == text) found.push_back(bone);
  }
  // A mesh often has the name of its bone.
  if (std::ranges::any_of(found, [&](std::size_t bone) { return model.bones[bone].is_joint; }))
    std::erase_if(found, [&](std::size_t bone) { return !model.bones[bone].is_joint; });
  if (found.size() == 1) return found.front();
  if (!found.empty())
    name.fail(fmt::format("{} has {} bones called {}; rename one", quoted(model.file), found.size(), quoted(text)));
  const auto alike =
      std::ranges::find(model.bones, bare_name(text), [](const Bone& bone) { return bare_name(bone.name); });
  name.fail(fmt::format("{} has no bone {}{}", quoted(model.file), quoted(text),
                        alike != model.bones.end() ? fmt::format("; did you mean {}?", quoted(alike->name))
                                                   : suggestion(text, names_of(model.bones))));
}

bool is_hips(const Bone& bone) {
  const std::string name = bare_name(bone.name);
  return name == "hip" || name.ends_with("hips") || name.ends_with("pelvis") || name == "腰" || name == "センター";
}

std::optional<std::size_t> first_moving_bone(const Model& model, std::size_t top) {
  const std::vector<Activity> activity = activity_of(model);
  for (std::size_t at = top;;) {
    const Bone& bone = model.bones[at];
    if (activity[at].moves) return at;
    // What hangs from a body is a limb, and so is one branch among several.
    if (bone.has_mesh || bone.children.empty() || is_hips(bone)) return std::nullopt;
    const std::size_t next =
        std::ranges::max(bone.children, {}, [&](std::size_t child) { return activity[child].below; });
    const bool is_tip = model.bones[next].is_joint && model.bones[next].children.empty();
    if ((is_tip && !is_hips(model.bones[next])) || 2 * activity[next].below < activity[at].below) return std::nullopt;
    at = next;
  }
}

std::size_t guess_root(const Model& model) {
  DANDORI_ASSERT(!model.bones.empty());
  const std::vector<Activity> activity = activity_of(model);
  const bool has_skin = std::ranges::any_of(model.bones, &Bone::is_joint);
  const auto rank = [&](std::size_t at) {
    const Bone& bone = model.bones[at];
    // An importer may wrap a whole scene in a node of that name.
    const bool is_named = is_called_root(bone) && (bone.is_joint || !has_skin || activity[at].moves);
    return std::tuple(is_named, is_named && activity[at].moves, is_named || bone.is_joint, activity[at].below,
                      bone.family);
  };
  std::size_t top = 0;
  for (std::size_t at = 1; at < model.bones.size(); ++at) {
    if (rank(at) > rank(top)) top = at;
  }
  if (std::get<0>(rank(top))) return top;

  const std::size_t root = first_moving_bone(model, top).value_or(top);
  if (!is_hips(model.bones[root]) || activity[root].travels) return root;
  for (auto above = model.bones[root].parent; above; above = model.bones[*above].parent) {
    if (activity[*above].moves) return *above;
  }
  return root;
}

}  // namespace dandori::tools::sample
