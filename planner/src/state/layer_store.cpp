#include "state/layer_store.hpp"

#include "program/values.hpp"

namespace dandori::detail {
namespace {

// Calls `visit(buffer)` for each array that has an entry for each cell.
template <class Visit>
void for_each_cell_array(const Layer& declared, LayerCells& cells, Visit&& visit) {
  visit(cells.values);
  if (declared.evolves || declared.has_stamps()) visit(cells.spare);
  if (declared.evolves) {
    visit(cells.next);
    visit(cells.late_kinds);
    visit(cells.late_amounts);
  } else if (declared.has_stamps()) {
    visit(cells.stamps);
  }
}

}  // namespace

Result<LayerStore*> LayerStore::make(Schema& schema) {
  const Allocator& allocator = schema.allocator;
  Shared<const DomainData> domain;
  if (!schema.layers.empty()) {
    auto linked = link_layers(schema);
    if (!linked) return linked.error();
    domain = std::move(*linked);
  }
  auto* store = create<LayerStore>(allocator, schema);
  const auto fill = [&] {
    if (!domain) return true;
    if (!store->locals.reserve(allocator, domain->program.layers.local_count + domain->program.def_local_words))
      return false;
    store->domain = std::move(domain);
    for (std::uint32_t index = 0; index < schema.layers.size(); ++index) {
      const Layer& declared = schema.layers[index];
      const std::uint32_t count = declared.is_on_ground() ? 0 : schema.types[declared.type].count;
      if (!store->layers.push(allocator, {}) || !store->reserve_cells(index, count) ||
          !store->layers[index].imprints.reserve(allocator, declared.most_imprints))
        return false;
      store->start_cells(index, count);
      store->has_ground_layer_ |= declared.is_on_ground();
    }
    return true;
  };
  if (store != nullptr && fill()) return store;
  destroy(allocator, store);
  return error_of(Code::OutOfMemory);
}

LayerStore::~LayerStore() {
  const Allocator& allocator = schema.allocator;
  for (std::uint32_t index = 0; index < layers.size(); ++index) {
    LayerCells& cells = layers[index];
    for_each_cell_array(schema.layers[index], cells, [&](auto& array) { array.release(allocator); });
    cells.late_cells.release(allocator);
    cells.imprints.release(allocator);
    cells.links.release(allocator);
  }
  layers.release(allocator);
  locals.release(allocator);
  grid.release(allocator);
  stamper.release(allocator);
}

bool LayerStore::reserve_cells(std::uint32_t layer, std::size_t count) {
  bool has_room = !schema.layers[layer].evolves || layers[layer].late_cells.reserve(schema.allocator, count);
  for_each_cell_array(schema.layers[layer], layers[layer],
                      [&](auto& array) { has_room = has_room && array.reserve(schema.allocator, count); });
  return has_room;
}

void LayerStore::start_cells(std::uint32_t layer, std::size_t count) {
  for_each_cell_array(schema.layers[layer], layers[layer], [&]<class T>(Buffer<T>& array) {
    array.resize(count);
    std::ranges::fill(array, T());
  });
}

bool LayerStore::set_layout(LayoutSource source) {
  if (has_ground_layer_) {
    const GridOptions& options = source.grid != nullptr ? source.grid->options : source.survey->shape.options;
    const std::size_t count = static_cast<std::size_t>(options.width) * static_cast<std::size_t>(options.height);
    const std::size_t stamped = std::ranges::any_of(schema.layers, &Layer::has_stamps) ? count : 0;
    if (!grid.reserve(schema.allocator, count) || !stamper.reserve(schema.allocator, stamped)) return false;
    for (std::uint32_t index = 0; index < layers.size(); ++index) {
      if (schema.layers[index].is_on_ground() && !reserve_cells(index, count)) return false;
    }
    if (grid.reshape(options)) {
      drop_update();
      stamper.resize(stamped);
      for (std::uint32_t index = 0; index < layers.size(); ++index) {
        if (schema.layers[index].is_on_ground()) start_cells(index, count);
      }
    }
  }
  source_ = std::move(source);
  doubt_walls();
  if (!update.is_under_way) follow_walls();
  return true;
}

bool LayerStore::inherit(const LayerStore& old) {
  budget = old.budget;
  const LayoutSource& source = old.source_;
  return (source.grid == nullptr && !source.survey) ||
         set_layout({source.grid, Shared<const GroundSurvey>(source.survey.get())});
}

Result<void> LayerStore::check_layout() const {
  if (!lacks_layout()) return {};
  const auto index = std::ranges::find_if(schema.layers, &Layer::is_on_ground) - schema.layers.begin();
  return error_of(Code::NotFound, {"the layer '{}' has no cells: give the World a layout with set_layout",
                                   schema.layer_infos[static_cast<std::uint32_t>(index)].name});
}

void LayerStore::follow_walls() {
  DANDORI_ASSERT(!update.is_under_way);
  if (grid.size() == 0) return;
  const GridData* const followed = source_.grid;
  const std::uint64_t revision = followed != nullptr ? followed->walls_revision : 0;
  if (std::exchange(seen_walls_, revision) == revision) return;
  if (followed != nullptr) {
    static_assert(GridData::kBlocksWalking == CellGrid::kWall);
    const std::uint8_t* first = &followed->flags[followed->index_of(1, 1)];
    grid.set_barriers([first, stride = followed->stride()](int column, int row) {
      return static_cast<std::uint8_t>(first[row * stride + column] & CellGrid::kWall);
    });
  } else {
    grid.set_barriers([&](int column, int row) { return source_.survey->barriers[grid.index_of(column, row)]; });
  }
  const std::span<const std::uint8_t> barriers = grid.barriers();
  for (std::uint32_t index = 0; index < layers.size(); ++index) {
    if (!schema.layers[index].is_on_ground()) continue;
    float* values = layers[index].values.begin();
    for (std::size_t cell = 0; cell < barriers.size(); ++cell) {
      const float value = values[cell];
      values[cell] = (barriers[cell] & CellGrid::kWall) != 0 ? 0 : value;
    }
  }
}

std::uint32_t LayerStore::cell_at(std::uint32_t layer, const Word* at) const {
  const Layer& declared = schema.layers[layer];
  if (declared.is_on_ground()) return grid.cell_at(vector_at(at));
  const Type& type = schema.types[declared.type];
  return type.holds(*at) ? *at - type.first : CellGrid::kNowhere;
}

void LayerStore::write(std::uint32_t layer, std::uint32_t cell, CellWrite kind, float amount) {
  DANDORI_ASSERT(kind != CellWrite::None && is_finite(amount));
  LayerCells& cells = layers[layer];
  const auto change = [&](float& value) {
    value = bounded_influence(kind == CellWrite::Set ? amount : value + amount);
  };
  if (!update.is_under_way || !schema.layers[layer].evolves) return change(cells.values[cell]);
  if (cells.late_kinds[cell] == CellWrite::None) {
    cells.late_cells.resize(cells.late_cells.size() + 1);
    cells.late_cells.span().back() = cell;
    cells.late_amounts[cell] = 0;
  }
  cells.late_kinds[cell] = std::max(cells.late_kinds[cell], kind);
  change(cells.late_amounts[cell]);
}

void LayerStore::end_update() {
  update = {};
  for (std::uint32_t index = 0; index < layers.size(); ++index) {
    LayerCells& cells = layers[index];
    for (const std::uint32_t cell : cells.late_cells)
      write(index, cell, std::exchange(cells.late_kinds[cell], CellWrite::None), cells.late_amounts[cell]);
    cells.late_cells.resize(0);
  }
}

void LayerStore::publish_update() {
  DANDORI_ASSERT(update.is_under_way && update.layer == layers.size());
  for (std::uint32_t index = 0; index < layers.size(); ++index) {
    LayerCells& cells = layers[index];
    if (schema.layers[index].evolves) {
      std::swap(cells.values, cells.next);
    } else {
      std::swap(cells.stamps, cells.spare);
    }
  }
  end_update();
}

void LayerStore::drop_update() {
  elapsed += update.seconds;
  stamper.drop();
  end_update();
}

void LayerStore::note_change(std::uint32_t variable) {
  for (std::uint32_t index = 0; index < layers.size(); ++index)
    layers[index].are_links_stale |= schema.layers[index].table == variable;
}

void LayerStore::note_spawn_or_removal(Word id) {
  for (std::uint32_t index = 0; index < layers.size(); ++index) {
    const std::uint32_t cell = schema.layers[index].is_on_ground() ? CellGrid::kNowhere : cell_at(index, &id);
    if (cell == CellGrid::kNowhere) continue;
    write(index, cell, CellWrite::Set, 0);
    layers[index].are_links_stale = true;
  }
}

}  // namespace dandori::detail
