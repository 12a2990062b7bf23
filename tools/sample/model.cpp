#include "tools/sample/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/unicode.hpp"
#include "tools/common/messages.hpp"
#include "tools/sample/accessors.hpp"
#include "tools/sample/limits.hpp"
#include "tools/sample/model_folder.hpp"

namespace dandori::tools::sample {
namespace {

Vector vector_from(const std::vector<double>& numbers, std::size_t at = 0) {
  return {numbers[at], numbers[at + 1], numbers[at + 2]};
}

Bone bone_of(const tinygltf::Node& node, std::size_t number) {
  Bone bone = {.name = node.name.empty() ? fmt::format("node_{}", number) : compiler::normalise(node.name),
               .has_mesh = node.mesh >= 0};
  if (!node.translation.empty()) bone.translation = vector_from(node.translation);
  if (const auto& q = node.rotation; !q.empty()) bone.rotation = Basis::of_rotation({q[0], q[1], q[2], q[3]});
  if (!node.scale.empty()) bone.scale = vector_from(node.scale);
  if (!node.matrix.empty()) {
    // Taken apart, since some exporters animate such a node although glTF forbids it.
    const Basis basis = {vector_from(node.matrix, 0), vector_from(node.matrix, 4), vector_from(node.matrix, 8)};
    const double side = basis.determinant() < 0 ? -1 : 1;
    bone.translation = vector_from(node.matrix, 12);
    bone.rotation = basis.unscaled().scaled({side, 1, 1});
    bone.scale = {side * basis.x.length(), basis.y.length(), basis.z.length()};
  }
  return bone;
}

bool channel_varies(const Channel& channel) {
  constexpr float kNoise = 1e-5F;
  const std::vector<float>& values = *channel.values;
  const std::size_t width = channel.width();
  const bool is_cubic = channel.interpolation == Interpolation::Cubic;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const bool is_tangent = is_cubic && at / width % 3 != 1;
    if (std::abs(values[at] - (is_tangent ? 0 : values[at % width + (is_cubic ? width : 0)])) > kNoise) return true;
  }
  return false;
}

class ModelReader {
 public:
  explicit ModelReader(const std::string& path) : document_(read_document(path)), accessors_(document_) {}

  Model read() && {
    model_ = {.file = document_.file, .files_read = document_.files_read};
    for (const tinygltf::Node& node : document_.gltf.nodes) model_.bones.push_back(bone_of(node, model_.bones.size()));
    link_bones();
    measure_families();
    for (const tinygltf::Skin& skin : document_.gltf.skins) {
      for (const int joint : skin.joints) model_.bones[bone_index(joint, "a skin")].is_joint = true;
    }
    for (const tinygltf::Animation& animation : document_.gltf.animations)
      model_.animations.push_back(read_animation(animation, model_.animations.size()));
    return std::move(model_);
  }

 private:
  [[noreturn]] void fail_damaged(const std::string& how) const { model_.fail("the file is damaged: " + how); }

  std::size_t bone_index(int node, std::string_view user) const {
    const auto index = static_cast<std::size_t>(node);
    if (index >= model_.bones.size()) fail_damaged(fmt::format("{} names nodes[{}], which does not exist", user, node));
    return index;
  }

  void link_bones() {
    for (std::size_t parent = 0; parent < model_.bones.size(); ++parent) {
      const std::string user = "the node " + tools::quoted(model_.bones[parent].name);
      for (const int node : document_.gltf.nodes[parent].children) {
        Bone& child = model_.bones[bone_index(node, user)];
        if (child.parent) fail_damaged(fmt::format("the node {} has two parents", tools::quoted(child.name)));
        child.parent = parent;
        model_.bones[parent].children.push_back(static_cast<std::size_t>(node));
      }
    }
  }

  void measure_families() {
    for (Bone& bone : model_.bones) {
      for (auto above = bone.parent; above; above = model_.bones[*above].parent) {
        if (&model_.bones[*above] == &bone)
          fail_damaged(fmt::format("the node {} is its own ancestor", tools::quoted(bone.name)));
        if (++bone.depth >= kBoneDepth)
          model_.fail(fmt::format("the node {} is in a cycle, or over {} deep, which is the limit",
                                  tools::quoted(bone.name), kBoneDepth));
        ++model_.bones[*above].family;
      }
    }
  }

  Animation read_animation(const tinygltf::Animation& source, std::size_t number) {
    Animation animation = {
        .name = source.name.empty() ? fmt::format("animation_{}", number) : compiler::normalise(source.name),
        .events = document_.events[number]};
    const std::string user = "the clip " + tools::quoted(animation.name);
    std::optional<float> start;
    for (const tinygltf::AnimationSampler& sampler : source.samplers) {
      const Accessors::Numbers times = read_times(sampler.input, user);
      animation.length = std::max<double>(animation.length, times->back());
      // A single key holds all the time, wherever it is.
      if (times->front() < times->back()) start = std::min(start.value_or(times->front()), times->front());
    }
    animation.start = start.value_or(0);
    if (animation.length > kClipSeconds)
      model_.fail(fmt::format("{} lasts over {} seconds, which is the limit", user, kClipSeconds));
    for (const tinygltf::AnimationChannel& channel : source.channels) {
      if (static_cast<std::size_t>(channel.sampler) >= source.samplers.size())
        fail_damaged(user + " names a sampler that does not exist");
      // A face's or a material's channel moves no bone.
      if (channel.target_path == "weights" || channel.target_node < 0) continue;
      animation.channels.push_back(read_channel(channel, source.samplers[channel.sampler], user));
    }
    std::ranges::stable_sort(animation.channels, {}, &Channel::bone);
    return animation;
  }

  Accessors::Numbers read_times(int accessor, const std::string& user) {
    Accessors::Numbers times = accessors_.read(accessor, 1, user);
    if (checked_times_.insert(accessor).second && (times->front() < 0 || !std::ranges::is_sorted(*times)))
      fail_damaged(fmt::format("the times of {} (accessors[{}]) are negative or out of order", user, accessor));
    return times;
  }

  template <class Choice>
  Choice choose(const std::string& word, std::initializer_list<std::string_view> words, const std::string& user) const {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
      fail_damaged(fmt::format("{} has {} in place of {}", user, quoted(word), listed(words, "or")));
    return static_cast<Choice>(found - words.begin());
  }

  Channel read_channel(const tinygltf::AnimationChannel& source, const tinygltf::AnimationSampler& sampler,
                       const std::string& user) {
    Channel channel = {
        .bone = bone_index(source.target_node, user),
        .property = choose<Property>(source.target_path, {"translation", "rotation", "scale"}, user),
        .interpolation = choose<Interpolation>(sampler.interpolation, {"STEP", "LINEAR", "CUBICSPLINE"}, user),
        .times = read_times(sampler.input, user)};
    channel.values = accessors_.read(sampler.output, channel.width(), user);
    const bool is_cubic = channel.interpolation == Interpolation::Cubic;
    if (channel.values->size() != channel.times->size() * channel.width() * (is_cubic ? 3 : 1)) {
      fail_damaged(fmt::format("{} has {} for {} of {}", user,
                               counted(channel.values->size() / channel.width(), "value"),
                               counted(channel.times->size(), "time"), tools::quoted(model_.bones[channel.bone].name)));
    }
    // Many channels may share one long accessor.
    const auto [known, is_new] = varying_.emplace(std::pair(sampler.output, is_cubic), false);
    if (is_new) known->second = channel_varies(channel);
    channel.varies = known->second;
    return channel;
  }

  Document document_;
  Accessors accessors_;
  Model model_;
  std::set<int> checked_times_;
  std::map<std::pair<int, bool>, bool> varying_;
};

}  // namespace

void Model::fail(std::string message) const { fail_in(file, std::move(message)); }

Model read_model(const std::string& path) { return ModelReader(path).read(); }

}  // namespace dandori::tools::sample
