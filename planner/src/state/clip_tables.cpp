// Reading a clip from the shared tables that `dandori sample` fills in.
#include "dandori/clip.hpp"
#include "program/values.hpp"

#include "state/state_data.hpp"
#include "support/float_mode.hpp"
#include "support/text.hpp"

namespace dandori {
namespace detail {
namespace {

class ClipTables {
 public:
  ClipTables(const World& world, Value rig, Value clip)
      : world_(world), schema_(*Access::data(world)->schema), index_{rig, clip, Value()} {}

  const Variable* find(std::string_view name) const {
    const auto found = std::ranges::find(schema_.shared, name, [](const Variable& table) { return table.info.name; });
    return found == schema_.shared.end() ? nullptr : &*found;
  }

  // A table that is not declared leaves the value as it is.
  template <class T>
  void read(std::string_view name, T& value, std::size_t indices = 2) {
    const Variable* table = find(name);
    if (table == nullptr) return;
    const std::optional<Value> cell = world_.get(table->info.handle, std::span(index_).first(indices));
    if (cell && cell->kind() == Value(value).kind()) {
      value = cell->as<T>();
    } else if (misfit_.empty()) {
      misfit_ = name;
    }
  }

  // Keys that are not used have the time 0, and come last. False if the times are not so, or too many.
  bool read_path(SampledClip& clip) {
    const Variable* times = find("clip_key_time");
    if (times == nullptr) return true;
    if (times->axes.size() != index_.size()) {
      misfit_ = times->info.name;
      return true;
    }
    const Axis& keys = times->axes.back();
    // One more than fit shows whether there are too many.
    for (Word at = 0; at < std::min<std::size_t>(keys.count, SampledClip::kMostKeys + 1); ++at) {
      index_.back() = to_value(schema_, Access::data(world_)->roster(), keys.type, keys.first + at);
      RootKey key;
      read("clip_key_time", key.time, 3);
      if (key.time == 0) continue;
      if (at != clip.key_count || at == SampledClip::kMostKeys) return false;
      if (key.time <= (at == 0 ? 0 : clip.keys[at - 1].time)) return false;
      read("clip_key_place", key.place, 3);
      read("clip_key_turn", key.turn, 3);
      clip.keys[clip.key_count++] = key;
    }
    return true;
  }

  // The first table that has other indices or another type than it should, if one was read.
  std::string_view misfit() const { return misfit_; }

  std::string_view name_of(Value value) const {
    if (value.is_none()) return "none";
    const bool has_name =
        value.kind() == Kind::Enum || (value.kind() == Kind::Object && Access::generation(value) == 0);
    return has_name ? schema_.names->symbols.text(Access::bits(value)) : "";
  }

 private:
  const World& world_;
  const Schema& schema_;
  std::array<Value, 3> index_;
  std::string_view misfit_;
};

}  // namespace
}  // namespace detail

Result<SampledClip> read_clip(const World& world, Value rig, Value clip) {
  using detail::error_of;
  const detail::StandardFloatMode mode;
  detail::ClipTables tables(world, rig, clip);
  if (tables.find("clip_length") == nullptr)
    return error_of(Code::NotFound, {"there is no shared table 'clip_length'"});
  SampledClip sampled = {.limits = {.min_stretch = 1, .max_stretch = 1, .slide = 0, .climb = 0}};
  bool has_clip = true;
  float reach = 0;
  float travel = 0;
  tables.read("clips", has_clip);
  tables.read("clip_length", sampled.length);
  tables.read("clip_hit_time", sampled.hit_time);
  tables.read("clip_hit_offset", sampled.hit_offset);
  tables.read("clip_hit_radius", sampled.hit_radius);
  tables.read("clip_reach", reach);
  tables.read("clip_travel", travel);
  tables.read("clip_min_stretch", sampled.limits.min_stretch);
  tables.read("clip_max_stretch", sampled.limits.max_stretch);
  tables.read("clip_max_turn", sampled.limits.max_turn);
  tables.read("clip_slide", sampled.limits.slide);
  tables.read("clip_max_speed", sampled.limits.max_speed);
  const bool has_sound_keys = tables.read_path(sampled);
  if (!tables.misfit().empty())
    return error_of(Code::WrongType, {"the table '{}' does not fit this rig and clip", tables.misfit()});
  if (!has_clip)
    return error_of(Code::NotFound, {"the rig '{}' has no clip '{}'", tables.name_of(rig), tables.name_of(clip)});
  if (!has_sound_keys) {
    return error_of(Code::WrongType,
                    {"the clip '{}' of '{}' needs times in clip_key_time that start above 0 and rise, and at most {}",
                     tables.name_of(clip), tables.name_of(rig), SampledClip::kMostKeys});
  }
  if (travel != 0 && std::ranges::all_of(sampled.path(), [](const RootKey& key) { return key.place == Vec3(); })) {
    return error_of(Code::NotFound, {"the clip '{}' of '{}' has a clip_travel, but no path in clip_key_place",
                                     tables.name_of(clip), tables.name_of(rig)});
  }
  // A reach alone, as a rig has before it is animated, is straight ahead.
  if (sampled.hit_offset == Vec3() && reach > sampled.hit_radius) sampled.hit_offset.z = reach - sampled.hit_radius;
  return sampled;
}

}  // namespace dandori
