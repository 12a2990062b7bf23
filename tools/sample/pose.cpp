#include "tools/sample/pose.hpp"

#include <algorithm>

namespace dandori::tools::sample {
namespace {

Quad element_of(const Channel& channel, std::size_t index) {
  Quad value = {};
  std::copy_n(channel.values->data() + index * channel.width(), channel.width(), value.begin());
  return value;
}

Quad weighted(const Quad& a, double of_a, const Quad& b, double of_b) {
  Quad sum = {};
  for (std::size_t at = 0; at < sum.size(); ++at) sum[at] = a[at] * of_a + b[at] * of_b;
  return sum;
}

// The short way round.
Quad slerp(const Quad& from, const Quad& to, double part) {
  const double from_length = std::sqrt(dot(from, from));
  const double to_length = std::sqrt(dot(to, to));
  if (from_length == 0 || to_length == 0) return from;
  const double cosine = dot(from, to) / (from_length * to_length);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const auto weight = [&](double share) { return angle < 1e-6 ? share : std::sin(share * angle) / std::sin(angle); };
  return weighted(from, weight(1 - part) / from_length, to, std::copysign(weight(part), cosine) / to_length);
}

Quad hermite(const Channel& channel, std::size_t key, double t, double span) {
  const double eased = t * t * (3 - 2 * t);
  const Quad values = weighted(element_of(channel, 3 * key + 1), 1 - eased, element_of(channel, 3 * key + 4), eased);
  const Quad tangents = weighted(element_of(channel, 3 * key + 2), t * (1 - t) * (1 - t),
                                 element_of(channel, 3 * key + 3), t * t * (t - 1));
  return weighted(values, 1, tangents, span);
}

}  // namespace

Quad value_at(const Channel& channel, double seconds) {
  const std::vector<float>& times = *channel.times;
  const bool is_cubic = channel.interpolation == Interpolation::Cubic;
  // As a float, so that 0.1 is the very time of a key at 0.1.
  const auto time = static_cast<float>(seconds);
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  const std::size_t key = next == 0 ? 0 : next - 1;
  if (next == 0 || next == times.size() || channel.interpolation == Interpolation::Step)
    return element_of(channel, is_cubic ? 3 * key + 1 : key);
  const double span = double{times[next]} - times[key];
  const double part = (double{time} - times[key]) / span;
  if (is_cubic) return hermite(channel, key, part, span);
  const Quad from = element_of(channel, key);
  const Quad to = element_of(channel, next);
  return channel.property == Property::Rotation ? slerp(from, to, part) : weighted(from, 1 - part, to, part);
}

BoneTrack::BoneTrack(const Model& model, const Animation& animation, std::size_t bone) {
  for (std::optional<std::size_t> at = bone; at; at = model.bones[*at].parent) {
    Link& link = links_.emplace_back(Link{&model.bones[*at]});
    auto channel = std::ranges::lower_bound(animation.channels, *at, {}, &Channel::bone);
    for (; channel != animation.channels.end() && channel->bone == *at; ++channel)
      link.channels[static_cast<std::size_t>(channel->property)] = &*channel;
  }
}

Transform BoneTrack::at(double seconds) const {
  const auto vector_at = [&](const Channel* channel, Vector rest) {
    if (channel == nullptr) return rest;
    const Quad value = value_at(*channel, seconds);
    return Vector{value[0], value[1], value[2]};
  };
  Transform pose;
  for (const auto& [bone, channels] : links_) {
    const auto [translation, rotation, scale] = channels;
    const Basis turned = rotation != nullptr ? Basis::of_rotation(value_at(*rotation, seconds)) : bone->rotation;
    pose = Transform{turned.scaled(vector_at(scale, bone->scale)), vector_at(translation, bone->translation)} * pose;
  }
  return pose;
}

std::vector<const Channel*> BoneTrack::varying_channels() const {
  std::vector<const Channel*> varying;
  for (const Link& link : links_) {
    for (const Channel* channel : link.channels) {
      if (channel != nullptr && channel->varies) varying.push_back(channel);
    }
  }
  return varying;
}

}  // namespace dandori::tools::sample
