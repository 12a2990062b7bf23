// Warping, and playing sampled clips.
#include <bit>
#include <cstddef>

#include "calls.hpp"
#include "dandori/clip.hpp"

namespace dandori::c {
namespace {

// Each of these has one layout in both languages. If one changes in C++, it has to be copied here instead.
template <class InCpp, class InC>
constexpr bool kIsTwin = sizeof(InCpp) == sizeof(InC) && std::is_standard_layout_v<InCpp>;
static_assert(kIsTwin<RootKey, DandoriRootKey> && kIsTwin<WarpWindow, DandoriWarpWindow> &&
              kIsTwin<WarpState, DandoriWarpState> && kIsTwin<SampledClip, DandoriClip>);
static_assert(offsetof(WarpState, turn) == offsetof(DandoriWarpState, turn) &&
              offsetof(SampledClip, keys) == offsetof(DandoriClip, keys));

std::span<const RootKey> path_from_c(const DandoriRootKey* keys, std::size_t count) {
  return {reinterpret_cast<const RootKey*>(keys), count};
}

DandoriCode need_clip(const DandoriClip* clip) {
  DANDORI_TRY(need(clip));
  if (clip->key_count <= DANDORI_MOST_CLIP_KEYS) return DANDORI_OK;
  return fail(Code::TooLarge, {"a clip's key_count is more than DANDORI_MOST_CLIP_KEYS"});
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_warp_default_limits(DandoriWarpLimits* limits) {
  DANDORI_TRY(need(limits));
  *limits = std::bit_cast<DandoriWarpLimits>(WarpLimits());
  return DANDORI_OK;
}

DandoriCode dandori_warp(const DandoriRootKey* path, size_t key_count, const DandoriWarpWindow* windows,
                         size_t window_count, float seconds, int32_t up, DandoriWarpState* state) {
  Up axis = Up::Y;
  DANDORI_TRY(read_up(up, axis));
  DANDORI_TRY(need(state));
  DANDORI_TRY(need_array(path, key_count));
  DANDORI_TRY(need_array(windows, window_count));
  *state = std::bit_cast<DandoriWarpState>(warp(path_from_c(path, key_count),
                                                {reinterpret_cast<const WarpWindow*>(windows), window_count},
                                                std::bit_cast<WarpState>(*state), seconds, axis));
  return DANDORI_OK;
}

DandoriCode dandori_warp_preview(const DandoriRootKey* path, size_t key_count, const DandoriWarpWindow* window,
                                 const DandoriRootPose* start, int32_t up, DandoriRootPose* end, float* seconds) {
  Up axis = Up::Y;
  DANDORI_TRY(read_up(up, axis));
  DANDORI_TRY(need(window, start, end, seconds));
  DANDORI_TRY(need_array(path, key_count));
  const WarpPreview preview = preview_warp(path_from_c(path, key_count), std::bit_cast<WarpWindow>(*window),
                                           std::bit_cast<RootPose>(*start), axis);
  *end = std::bit_cast<DandoriRootPose>(preview.end);
  *seconds = preview.seconds;
  return DANDORI_OK;
}

DandoriCode dandori_world_read_clip(DandoriWorld world, DandoriValue rig, DandoriValue name, DandoriClip* clip) {
  Value rig_value;
  Value name_value;
  DANDORI_TRY(need(clip));
  DANDORI_TRY(read(rig, rig_value));
  DANDORI_TRY(read(name, name_value));
  return with<WorldObject>(world, [&](const auto& it) {
    const Result<SampledClip> sampled = read_clip(it->world, rig_value, name_value);
    if (sampled) *clip = std::bit_cast<DandoriClip>(*sampled);
    return code_of(sampled);
  });
}

DandoriCode dandori_clip_aim(const DandoriClip* clip, const DandoriRootPose* start, DandoriVec3 target, int32_t up,
                             DandoriWarpWindow* window) {
  Up axis = Up::Y;
  DANDORI_TRY(read_up(up, axis));
  DANDORI_TRY(need_clip(clip));
  DANDORI_TRY(need(start, window));
  *window = std::bit_cast<DandoriWarpWindow>(
      aim_clip(std::bit_cast<SampledClip>(*clip), std::bit_cast<RootPose>(*start), from_c(target), axis));
  return DANDORI_OK;
}

DandoriCode dandori_clip_play(const DandoriClip* clip, const DandoriVec3* target, float seconds, int32_t up,
                              DandoriWarpState* state, DandoriClipFrame* frame) {
  Up axis = Up::Y;
  DANDORI_TRY(read_up(up, axis));
  DANDORI_TRY(need_clip(clip));
  DANDORI_TRY(need(state, frame));
  const ClipFrame played =
      play_clip(std::bit_cast<SampledClip>(*clip), target == nullptr ? std::nullopt : std::optional(from_c(*target)),
                std::bit_cast<WarpState>(*state), seconds, axis);
  *state = std::bit_cast<DandoriWarpState>(played.state);
  *frame = {played.has_ended ? 1 : 0, played.hit ? 1 : 0, to_c(played.hit.value_or(Vec3()))};
  return DANDORI_OK;
}
