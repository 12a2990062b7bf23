#include "clips.hpp"

#include "expect.hpp"
#include "read_yaml.hpp"

namespace arena {
namespace {

// A table is maps within maps, by rig, clip and key. Each index is of the type at its depth.
void set_cells(const YAML::Node& node, dandori::Var<dandori::Value> table, std::vector<dandori::Value>& index,
               dandori::Library& library, dandori::World& world) {
  if (node.IsScalar()) {
    world.set(table, index, node.as<float>());
  } else if (node.IsSequence()) {
    world.set(table, index, dandori::Vec3{node[0].as<float>(), node[1].as<float>(), node[2].as<float>()});
  } else {
    for (const auto& cell : node) {
      const std::string& name = cell.first.Scalar();
      if (name == "_") continue;  // the other cells, which a new World has at their defaults
      index.push_back(
          expect(index.empty() ? library.object(name) : library.member(index.size() == 1 ? "Clip" : "ClipKey", name)));
      set_cells(cell.second, table, index, library, world);
      index.pop_back();
    }
  }
}

// A rig has only the clips in its list.
void set_clip_lists(const YAML::Node& lists, dandori::Var<dandori::Value> table, dandori::Library& library,
                    dandori::World& world) {
  for (const auto& row : lists) {
    const dandori::Value rig = expect(library.object(row.first.Scalar()));
    const auto set = [&](std::string_view clip, bool has) {
      world.set(table, std::array{rig, expect(library.member("Clip", clip))}, has);
    };
    for (const dandori::TypeInfo& type : expect(library.types())) {
      if (type.name != "Clip") continue;
      for (const std::string_view clip : type.members) set(clip, false);
    }
    for (const auto& clip : row.second) set(clip.Scalar(), true);
  }
}

}  // namespace

void set_clip_tables(const std::filesystem::path& file, dandori::Library& library, const dandori::Domain& domain,
                     dandori::World& world) {
  read_yaml(file, [&](const YAML::Node& document) {
    for (const auto& table : document["state"]) {
      const auto var = expect(domain.var<dandori::Value>(table.first.Scalar()));
      std::vector<dandori::Value> index;
      if (table.first.Scalar() == "clips") {
        set_clip_lists(table.second, var, library, world);
      } else {
        set_cells(table.second, var, index, library, world);
      }
    }
  });
}

}  // namespace arena
