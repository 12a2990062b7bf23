#include "save/layer_state.hpp"

#include "layer/begin_update.hpp"
#include "layer/run_update.hpp"

namespace dandori::detail {
namespace {

constexpr CellWrite kLateWrites[] = {CellWrite::Add, CellWrite::Set};
constexpr Up kUpAxes[] = {Up::Y, Up::Z};

void write_layout(Writer& out, const CellGrid& grid) {
  const std::uint32_t block = out.open();
  if (grid.size() != 0) {
    const GridOptions& options = grid.shape().options;
    out.number(static_cast<Word>(options.width));
    out.number(static_cast<Word>(options.height));
    out.number(float_word(options.cell_size));
    out.vector(options.origin);
    out.one_of(kUpAxes, options.up);
  }
  for (std::span<const std::uint8_t> rest = grid.barriers(); !rest.empty();) {
    const auto run = static_cast<std::size_t>(
        std::ranges::find_if(rest, [&](std::uint8_t other) { return other != rest[0]; }) - rest.begin());
    out.number(rest[0]);
    out.number(run);
    rest = rest.subspan(run);
  }
  out.close(block);
}

void write_cells(Writer& out, const Schema& schema, const Layer& declared, const LayerCells& cells) {
  const auto entry = [&](std::uint32_t cell, float value) {
    if (declared.is_on_ground()) {
      out.number(cell);
    } else {
      out.word(declared.type, schema.types[declared.type].first + cell);
    }
    out.number(float_word(value));
  };
  out.flag(declared.is_on_ground());
  for (const Buffer<float>* array : {&cells.values, &cells.stamps}) {
    const std::uint32_t block = out.open();
    for (std::uint32_t cell = 0; cell < array->size(); ++cell) {
      if ((*array)[cell] != 0) entry(cell, (*array)[cell]);
    }
    out.close(block);
  }
  for (const std::uint32_t cell : cells.late_cells) {
    out.one_of(kLateWrites, cells.late_kinds[cell]);
    entry(cell, cells.late_amounts[cell]);
  }
}

// It is only taken up again with the same modules, so its layers and cells go by their numbers.
void write_update(Writer& out, const LayerStore& store) {
  out.number(store.update.work);
  for (const LayerCells& cells : store.layers) {
    out.number(float_word(cells.fade));
    out.number(float_word(cells.spread));
    out.number(cells.imprints.size());
    for (const Imprint& imprint : cells.imprints) {
      for (const Word word : {imprint.cell, float_word(imprint.radius), float_word(imprint.strength)}) out.number(word);
    }
    out.number(cells.spread > 0 ? cells.links.size() : 0);
    for (const CellLink& link : cells.spread > 0 ? cells.links.span() : std::span<CellLink>()) {
      out.number(link.from);
      out.number(link.to);
    }
  }
}

class LayerReader {
 public:
  LayerReader(Reader& in, Loading& loading, WorldData& world)
      : in_(in), loading_(loading), schema_(*world.schema), store_(world.layers) {}

  void run() {
    read_layout();
    const double elapsed = seconds();
    const double covered = seconds();
    const std::byte* outer = in_.open();
    const bool resumes =
        in_.has_more() && loading_.is_same && fit_ == Fit::Same && store_ != nullptr && !store_->layers.empty();
    if (resumes) resume_update(covered);
    in_.close(outer);
    if (store_ != nullptr) store_->elapsed = resumes ? elapsed : elapsed + covered;
    while (in_.has_more()) {
      const std::string_view name = in_.text();
      outer = in_.open();
      read_layer(name);
      in_.close(outer);
    }
    if (resumes) run_update(*store_, work_);
  }

 private:
  // How the saved layout compares with the World's.
  enum class Fit : std::uint8_t { Same, Other, Unsaved };

  double seconds() {
    const auto value = std::bit_cast<double>(in_.number());
    in_.require(value >= 0 && value <= 1e100);
    return value;
  }
  std::uint32_t number_below(std::uint32_t count) {
    const Word number = in_.raw();
    in_.require(number < count);
    return number;
  }

  // The walls that were saved hold until the next update begins.
  void read_layout() {
    const std::byte* outer = in_.open();
    if (!in_.has_more()) {
      fit_ = store_ != nullptr && store_->grid.size() == 0 && !store_->lacks_layout() ? Fit::Same : Fit::Unsaved;
    } else {
      const GridOptions options = {as_int(in_.raw()), as_int(in_.raw()), in_.real(), in_.vector(), in_.one_of(kUpAxes)};
      fit_ =
          store_ != nullptr && store_->grid.size() != 0 && store_->grid.has_cells_of(options) ? Fit::Same : Fit::Other;
    }
    if (fit_ == Fit::Same && store_->grid.size() != 0) {
      Word barriers = 0;
      Word left = 0;
      store_->grid.set_barriers([&](int /*column*/, int /*row*/) {
        if (left == 0) {
          barriers = in_.number_to(CellGrid::kAllBarriers);
          left = in_.raw();
        }
        in_.require(left-- != 0);
        return static_cast<std::uint8_t>(barriers);
      });
      store_->doubt_walls();
    }
    in_.close(outer);
  }

  void resume_update(double covered) {
    work_ = in_.number();
    for (std::uint32_t index = 0; index < store_->layers.size(); ++index) {
      const Layer& declared = schema_.layers[index];
      LayerCells& cells = store_->layers[index];
      cells.fade = in_.real();
      cells.spread = in_.real();
      const std::uint32_t imprints = in_.count();
      in_.require(cells.fade >= 0 && cells.spread >= 0 && (declared.evolves || cells.spread == 0) &&
                  imprints <= declared.most_imprints);
      cells.imprints.resize(imprints);
      for (Imprint& imprint : cells.imprints)
        imprint = {number_below(cells.size()), in_.real(), bounded_influence(in_.real())};
      for (std::uint32_t left = in_.count(); left != 0; --left) {
        in_.require(declared.evolves && declared.table != Layer::kNoTable);
        if (!cells.links.push(schema_.allocator, {number_below(cells.size()), number_below(cells.size())}))
          in_.run_out();
      }
      if (!cells.links.empty()) arrange_links(cells);
    }
    store_->update = {.is_under_way = true, .seconds = covered};
  }

  void read_layer(std::string_view name) {
    const std::uint32_t* index = schema_.layer_ids.find(name);
    const bool is_on_ground = in_.flag();
    if (index == nullptr || schema_.layers[*index].is_on_ground() != is_on_ground ||
        (is_on_ground && fit_ == Fit::Other))
      return loading_.lose(Loss::What::Layer, name);
    if (is_on_ground && fit_ == Fit::Unsaved) return;
    const TypeId type = schema_.layers[*index].type;
    LayerCells& cells = store_->layers[*index];
    bool is_whole = true;
    // Calls `take(cell, value)`, if the cell is still there.
    const auto read_entry = [&](auto&& take) {
      Word at = is_on_ground ? number_below(cells.size()) : 0;
      if (!is_on_ground) at = in_.word(type, at) ? store_->cell_at(*index, &at) : CellGrid::kNowhere;
      const float value = in_.real();
      if (at != CellGrid::kNowhere) take(at, value);
      is_whole = is_whole && (at != CellGrid::kNowhere || value == 0);
    };
    const std::byte* outer = in_.open();
    while (in_.has_more())
      read_entry([&](std::uint32_t cell, float value) { cells.values[cell] = bounded_influence(value); });
    in_.close(outer);
    outer = in_.open();
    while (in_.has_more() && !cells.stamps.empty())
      read_entry([&](std::uint32_t cell, float value) { cells.stamps[cell] = value; });
    in_.close(outer);
    while (in_.has_more()) {
      const CellWrite kind = in_.one_of(kLateWrites);
      read_entry([&](std::uint32_t cell, float amount) { store_->write(*index, cell, kind, amount); });
    }
    if (!is_whole) loading_.lose(Loss::What::Value, name);
  }

  Reader& in_;
  Loading& loading_;
  const Schema& schema_;
  LayerStore* store_;  // null if the World has no use for one
  Fit fit_ = Fit::Unsaved;
  std::uint64_t work_ = 0;
};

}  // namespace

void write_layers(Writer& out, const WorldData& world) {
  const Schema& schema = *world.schema;
  const std::uint32_t all = out.open();
  if (!schema.layers.empty()) {
    const LayerStore& store = *world.layers;
    write_layout(out, store.grid);
    out.number(std::bit_cast<std::uint64_t>(store.elapsed));
    out.number(std::bit_cast<std::uint64_t>(store.update.seconds));
    std::uint32_t block = out.open();
    if (store.update.is_under_way) write_update(out, store);
    out.close(block);
    for (std::uint32_t index = 0; index < schema.layers.size(); ++index) {
      out.text(schema.layer_infos[index].name);
      block = out.open();
      write_cells(out, schema, schema.layers[index], store.layers[index]);
      out.close(block);
    }
  }
  out.close(all);
}

void read_layers(Reader& in, Loading& loading, WorldData& world) {
  if (in.version() == 1) return;
  const std::byte* outer = in.open();
  if (in.has_more()) LayerReader(in, loading, world).run();
  in.close(outer);
}

void write_layer_writes(Writer& out, const CrowdData& crowd) {
  const Schema& schema = *crowd.world->schema;
  out.number(crowd.layer_writes.size());
  for (const LayerWrite& write : crowd.layer_writes) {
    out.text(schema.layer_infos[write.layer].name);
    const std::uint32_t block = out.open();
    out.number(write.agent);
    out.number(write.removals);
    out.flag(write.adds);
    out.number(float_word(write.amount));
    out.whole(schema.layers[write.layer].type, write.at.data());
    out.close(block);
  }
}

void read_layer_writes(Reader& in, const WorldData& world, Buffer<LayerWrite>& writes) {
  const Schema& schema = *world.schema;
  for (std::uint32_t left = in.version() == 1 ? 0 : in.count(); left != 0; --left) {
    const std::uint32_t* layer = schema.layer_ids.find(in.text());
    const std::byte* outer = in.open();
    LayerWrite write = {.agent = in.raw(), .order = writes.size()};
    write.removals = in.number();
    write.adds = in.flag();
    write.amount = in.real();
    if (layer != nullptr && in.whole(schema.layers[*layer].type, write.at.data())) {
      write.layer = *layer;
      if (!writes.push(schema.allocator, write)) in.run_out();
    }
    in.close(outer);
  }
}

}  // namespace dandori::detail
