// The game's animation data, which is that of the combat library's clips.yaml.
#include "zone/zone.hpp"

namespace dandori::zone {
namespace {

// A number that is 0 is left as it is declared.
struct ClipData {
  const char* rig;
  const char* clip;
  float length;
  float hit_time = 0;
  float reach = 0;
  float travel = 0;
};

constexpr ClipData kClips[] = {
    {"goblin", "Swing", 0.8F, 0.35F, 1.25F, 0.25F},
    {"goblin", "Smash", 1.4F, 0.9F, 1.25F, 1},
    {"goblin", "Block", 0.5F, 0.15F},
    {"goblin", "Roll", 0.7F, 0.1F, 0, 2},
    {"goblin", "Cast", 1.5F, 1},
    {"goblin", "Breathe", 2},
    {"elf", "Swing", 0.7F, 0.3F, 1.75F},
    {"elf", "Loose", 1.1F, 0.8F},
    {"elf", "Roll", 0.6F, 0.1F, 0, 3},
    {"elf", "Cast", 1.2F, 0.8F},
    {"elf", "Breathe", 2},
    {"ogre", "Swing", 1.2F, 0.6F, 2.5F},
    {"ogre", "Smash", 2, 1.3F, 2.5F, 1.5F},
    {"ogre", "Jab", 0.5F, 0.25F, 2, 0.5F},
    {"ogre", "Cross", 0.6F, 0.3F, 2},
    {"ogre", "Uppercut", 1.1F, 0.5F, 2},
    {"ogre", "Block", 0.8F, 0.3F},
    {"ogre", "Roar", 1.8F},
    {"ogre", "Breathe", 3},
};

}  // namespace

void Zone::load_clips() {
  const auto set = [&](std::string_view table, std::span<const Value> index, Value value) {
    check(world_.set(*domains_.front().var<Value>(table), index, value));
  };
  for (const auto& [name, speed] : {std::pair("goblin", 4.0F), {"elf", 5.0F}, {"ogre", 2.5F}}) {
    const Value rig = *library_.object(name);
    set("run_speed", {&rig, 1}, speed);
    for (const char* clip :
         {"Swing", "Smash", "Jab", "Cross", "Uppercut", "Loose", "Block", "Roll", "Cast", "Roar", "Breathe"})
      set("clips", std::array{rig, *library_.member("Clip", clip)}, false);
  }
  for (const ClipData& data : kClips) {
    const std::array index = {*library_.object(data.rig), *library_.member("Clip", data.clip)};
    set("clips", index, true);
    set("clip_length", index, data.length);
    if (data.hit_time != 0) set("clip_hit_time", index, data.hit_time);
    if (data.reach != 0) set("clip_reach", index, data.reach);
    if (data.travel != 0) set("clip_travel", index, data.travel);
  }
}

}  // namespace dandori::zone
