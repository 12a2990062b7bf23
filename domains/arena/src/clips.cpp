#include "clips.hpp"

#include <yaml-cpp/yaml.h>

#include "game.hpp"

namespace arena {
namespace {

template <class Read>
void read_yaml(const std::filesystem::path& file, const Read& read) {
  try {
    read(YAML::LoadFile(file.string()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

}  // namespace

void set_clip_tables(const std::filesystem::path& file, dandori::Library& library, const dandori::Domain& domain,
                     dandori::World& world) {
  read_yaml(file, [&](const YAML::Node& document) {
    for (const auto& table : document["state"]) {
      const auto var = expect(domain.var<dandori::Value>(table.first.Scalar()));
      for (const auto& row : table.second) {
        const dandori::Value rig = expect(library.object(row.first.Scalar()));
        const auto set = [&](std::string_view clip, dandori::Value value) {
          world.set(var, std::array{rig, expect(library.member("Clip", clip))}, value);
        };
        if (row.second.IsScalar()) {
          world.set(var, std::array{rig}, row.second.as<float>());
        } else if (row.second.IsMap()) {
          for (const auto& cell : row.second) set(cell.first.Scalar(), cell.second.as<float>());
        } else {
          for (const dandori::TypeInfo& type : expect(library.types())) {
            if (type.name != "Clip") continue;
            for (const std::string_view clip : type.members) set(clip, false);
          }
          for (const auto& clip : row.second) set(clip.Scalar(), true);
        }
      }
    }
  });
}

}  // namespace arena
