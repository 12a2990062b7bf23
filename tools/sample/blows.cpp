#include "tools/sample/blows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "tools/common/messages.hpp"

namespace dandori::tools::sample {
namespace {

// Advice takes some poses of each bone that it weighs.
constexpr std::size_t kMostBlowWarnings = 20;
constexpr std::size_t kMostBonesWeighed = 32;

constexpr std::string_view kBlowWords[] = {"swing", "smash",  "jab",   "cross", "uppercut", "leap",  "attack",
                                           "melee", "slash",  "slice", "stab",  "chop",     "punch", "kick",
                                           "bite",  "strike", "攻撃",  "斬",    "突き",     "殴",    "蹴"};
constexpr std::string_view kBonelessWords[] = {
    "block", "guard", "parry",   "roll", "dodge", "evade",  "cast", "spell", "loose", "shoot", "shot", "ranged", "bow",
    "throw", "roar",  "breathe", "idle", "walk",  "ガード", "防御", "回避",  "詠唱",  "魔法",  "射",   "待機"};
constexpr std::string_view kStrikingBones[] = {"hand", "wrist", "fist", "weapon", "sword", "blade", "axe", "spear",
                                               "club", "claw",  "jaw",  "手",     "武器",  "剣",    "刀"};
constexpr std::string_view kHelperBones[] = {"thumb",  "index", "middle", "ring",   "pinky",
                                             "finger", "指",    "ik",     "offhand"};

bool has_word(std::string name, std::span<const std::string_view> words) {
  for (char& byte : name) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

// Hands and weapons, or else the skeleton's tips, with the one that gets farthest ahead first.
std::vector<std::string_view> likely_bones(const BonelessClip& boneless) {
  const std::vector<Bone>& bones = boneless.model.bones;
  const std::optional<double> time = boneless.hit ? std::optional(boneless.clip.hit_time) : std::nullopt;
  std::vector<std::pair<double, std::string_view>> weighed;
  const auto weigh = [&](const auto& is_likely) {
    for (std::size_t at = 0; at < bones.size() && weighed.size() < kMostBonesWeighed; ++at) {
      if (is_likely(bones[at]))
        weighed.emplace_back(-boneless.motion.glance_ahead(boneless.animation, at, time), bones[at].name);
    }
  };
  weigh([](const Bone& bone) { return has_word(bone.name, kStrikingBones) && !has_word(bone.name, kHelperBones); });
  if (weighed.empty()) weigh([](const Bone& bone) { return bone.children.empty(); });
  std::ranges::stable_sort(weighed, {}, [](const auto& pair) { return pair.first; });
  std::vector<std::string_view> names;
  for (const auto& [distance, name] : std::span(weighed).first(std::min<std::size_t>(weighed.size(), 3)))
    names.push_back(name);
  return names;
}

std::string what_to_write(const BonelessClip& boneless) {
  const std::vector<std::string_view> bones = likely_bones(boneless);
  std::string text =
      fmt::format("events: {{hit: {{{}bone: {}, radius: 0.3}}}}",
                  boneless.hit ? fmt::format("time: {}, ", boneless.clip.hit_time) : "", quoted(bones.at(0)));
  for (std::size_t at = 1; at < bones.size(); ++at) text += (at == 1 ? " (or the bone " : " or ") + quoted(bones[at]);
  return bones.size() > 1 ? text + ")" : text;
}

Diagnostic missing_bone_warning(const BonelessClip& boneless) {
  const std::string message = fmt::format(
      "{} has no reach, since it has no hit with a bone; for a blow, {} {}, and otherwise {}",
      quoted(boneless.clip.name), boneless.mapping != nullptr ? "write" : "list it under 'clips' in a clip file, with",
      what_to_write(boneless), boneless.hit ? "'bone: null'" : "'events: {}'");
  if (boneless.mapping != nullptr) return warning_at(boneless.mapping->name, message);
  return warning_in(boneless.model.file, message);
}

}  // namespace

void MissingBones::note(const BonelessClip& boneless) {
  const auto& [model, motion, animation, clip, hit, mapping] = boneless;
  if (hit && hit->radius) {
    hit->radius->fail(
        fmt::format("a radius needs a bone, as in {}; for a blast all round, name the root", what_to_write(boneless)));
  }
  const bool is_meant = hit ? hit->needs_no_bone : mapping != nullptr && mapping->has_events;
  if (is_meant || has_word(clip.name, kBonelessWords)) return;
  // A dodge may be stretched too, but only a blow has to stop short of something or slide up to it.
  const bool is_blow = has_word(clip.name, kBlowWords) || clip.warp.min_stretch < 1 || clip.warp.slide > 0 ||
                       (has_word(clip.from, kBlowWords) && !has_word(clip.from, kBonelessWords));
  if (!is_blow) return;
  if (mapping == nullptr) {
    if (!of_rig_) of_rig_ = missing_bone_warning(boneless);
  } else if (of_blows_.size() < kMostBlowWarnings) {
    of_blows_.push_back(missing_bone_warning(boneless));
  }
}

void MissingBones::report(const Rig& rig, bool is_for_domain, Monitor& monitor) const {
  for (const Diagnostic& warning : of_blows_) monitor.on_diagnostic(warning);
  if (!is_for_domain || !of_rig_ || !of_blows_.empty()) return;
  if (std::ranges::any_of(rig.clips, [](const RigClip& clip) { return clip.reach > 0; })) return;
  Diagnostic warning = *of_rig_;
  warning.message = fmt::format("no clip of the rig {} can strike: {}", quoted(rig.name), warning.message);
  monitor.on_diagnostic(warning);
}

}  // namespace dandori::tools::sample
