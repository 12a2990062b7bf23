// A LayerStore holds a World's influence maps: their layout, their values, and the update that is under way.
//
// An update reads a layer's `values` and writes to other arrays, which are swapped in when all layers are done. So that
// it sees one moment, a write that comes meanwhile is "late": it is kept beside the values, where readers see it at
// once, and is made again on the update's result.
#pragma once

#include "library/domain_data.hpp"
#include "space/ground_survey.hpp"
#include "space/stamper.hpp"
#include "state/state_data.hpp"

namespace dandori::detail {

// No sum of floats that are within this overflows, since it stops growing at 2^25 times as much.
constexpr float kMostInfluence = 1e30F;
inline float bounded_influence(float value) { return std::clamp(value, -kMostInfluence, kMostInfluence) + 0.0F; }

enum class CellWrite : std::uint8_t { None, Add, Set };

// Between two cells of a layer on objects.
struct CellLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

// One layer. It has only the arrays that its declaration needs.
struct LayerCells {
  std::uint32_t size() const { return values.size(); }
  float at(std::uint32_t cell) const {
    float value = values[cell];
    if (!late_cells.empty() && late_kinds[cell] != CellWrite::None)
      value = late_kinds[cell] == CellWrite::Set ? late_amounts[cell] : value + late_amounts[cell];
    return bounded_influence(stamps.empty() ? value : value + stamps[cell]);
  }

  Buffer<float> values;
  Buffer<float> stamps;  // which lie on top, if it does not evolve
  Buffer<float> next;    // if it does
  Buffer<float> spare;
  Buffer<CellWrite> late_kinds;
  Buffer<float> late_amounts;
  Buffer<std::uint32_t> late_cells;

  // What the update began with.
  float fade = 0;
  float spread = 0;
  Buffer<Imprint> imprints;
  Buffer<CellLink> links;        // in order
  std::uint32_t most_links = 0;  // from one cell, or to one
  bool are_links_stale = true;
};

// How far an update has come. All but `seconds` follows from what it began with, and the work that is done.
struct LayerUpdate {
  enum class Stage : std::uint8_t { Spread, Fade, Clear, Stamp, Raise, Done };

  bool is_under_way = false;
  double seconds = 0;  // that it covers
  std::uint64_t work = 0;
  std::uint32_t layer = 0;
  Stage stage = Stage::Spread;
  std::uint32_t round = 0;   // of spreading
  std::uint32_t cursor = 0;  // in the stage's cells, links or imprints
};

// Where a layout's walls come from: one of the two, or neither if there is no layout.
struct LayoutSource {
  const GridData* grid = nullptr;
  Shared<const GroundSurvey> survey;
};

// Calls that can fail return false if there is no memory, and have then changed nothing.
class LayerStore {
 public:
  // Without a layout. A World with no layers has one only to keep its layout and budget for a reload.
  static Result<LayerStore*> make(Schema& schema);
  explicit LayerStore(const Schema& of) : schema(of) {}
  LayerStore(const LayerStore&) = delete;
  LayerStore& operator=(const LayerStore&) = delete;
  ~LayerStore();

  bool set_layout(LayoutSource source);
  // Takes over the layout and the budget.
  bool inherit(const LayerStore& old);
  // Fails if a layer lacks its cells.
  Result<void> check_layout() const;
  bool lacks_layout() const { return has_ground_layer_ && grid.size() == 0; }
  // Looks at the source's walls again, if they may have changed. No update is under way.
  void follow_walls();
  void doubt_walls() { seen_walls_.reset(); }

  // For the words of a place or an object. CellGrid::kNowhere if it has none.
  std::uint32_t cell_at(std::uint32_t layer, const Word* at) const;
  float read(std::uint32_t layer, const Word* at) const {
    const std::uint32_t cell = cell_at(layer, at);
    return cell == CellGrid::kNowhere ? 0 : layers[layer].at(cell);
  }
  void write(std::uint32_t layer, std::uint32_t cell, CellWrite kind, float amount);
  Vec3 spot_of(std::uint32_t cell) const { return source_.survey ? source_.survey->spots[cell] : grid.center_of(cell); }

  // Shows the result of the update, which is done.
  void publish_update();
  // Gives it up, and leaves its time to the next.
  void drop_update();

  // `variable` is an index into Schema::shared.
  void note_change(std::uint32_t variable);
  void note_spawn_or_removal(Word id);

  const Schema& schema;
  Shared<const DomainData> domain;  // of the top level alone, with the layers' expressions
  Buffer<Word> locals;              // for working those out
  Buffer<LayerCells> layers;
  CellGrid grid;
  Stamper stamper;
  LayerUpdate update;
  double elapsed = 0;  // seconds since the latest update began
  std::uint64_t budget = kDefaultLayerBudget;
  // For a tool with a time limit, which is asked inside a long expression. An update that it stops fails as if memory
  // had run out.
  struct {
    bool (*is_time_up)(void* user) = nullptr;
    void* user = nullptr;
    SourcePosition stopped_at;
  } watchdog;

 private:
  friend class StateCopier;

  bool reserve_cells(std::uint32_t layer, std::size_t count);
  void start_cells(std::uint32_t layer, std::size_t count);
  void end_update();

  LayoutSource source_;
  std::optional<std::uint64_t> seen_walls_;  // the source's revision
  bool has_ground_layer_ = false;
};

// Then a layer that is read by place would be 0 everywhere.
inline bool lacks_layout(const WorldData& world) {
  return world.layers != nullptr && world.layers->lacks_layout() && world.layer_stand_in.read == nullptr;
}

}  // namespace dandori::detail
