// The host's calls for layers.
#include "dandori/layers.hpp"

#include "layer/run_update.hpp"
#include "program/values.hpp"
#include "support/sort.hpp"

namespace dandori {
namespace detail {
namespace {

// A layer that the host has named.
class NamedLayer {
 public:
  NamedLayer(const World& world, std::string_view name)
      : world_(*Access::data(world)), index_(world_.schema->layer_ids.find(name)) {}

  explicit operator bool() const { return index_ != nullptr; }
  const LayerCells& cells() const { return world_.layers->layers[*index_]; }

  // Without a cell, it gives Ok and CellGrid::kNowhere.
  Code locate(Value at, std::uint32_t& cell) const {
    if (index_ == nullptr) return Code::NotFound;
    Words words = {};
    const Code code = to_whole_words(*world_.schema, world_.roster(), declared().type, at, words.data());
    if (code == Code::Ok) cell = world_.layers->cell_at(*index_, words.data());
    return code;
  }

  // It is no wall, and no free slot.
  bool is_live(std::uint32_t cell) const {
    if (declared().is_on_ground()) return !world_.layers->grid.is_wall(cell);
    const Word id = object_at(cell);
    return world_.schema->objects[id].symbol != 0 || world_.roster()[id] != 0;
  }

  Value value_of(std::uint32_t cell) const {
    if (!is_live(cell)) return {};
    if (declared().is_on_ground()) return pinned(world_.layers->spot_of(cell));
    return to_value(*world_.schema, world_.roster(), declared().type, object_at(cell));
  }

  void write(std::uint32_t cell, CellWrite kind, float amount) const {
    world_.layers->write(*index_, cell, kind, amount);
  }

 private:
  const Layer& declared() const { return world_.schema->layers[*index_]; }
  Word object_at(std::uint32_t cell) const { return world_.schema->types[declared().type].first + cell; }

  const WorldData& world_;
  const std::uint32_t* index_;
};

Code write_layer_at(World& world, std::string_view name, Value at, CellWrite kind, float amount) {
  const StandardFloatMode mode;
  const NamedLayer layer(world, name);
  std::uint32_t cell = 0;
  if (const Code code = layer.locate(at, cell); code != Code::Ok) return code;
  if (!is_finite(amount)) return Code::WrongType;
  if (cell == CellGrid::kNowhere) return Code::NotFound;
  layer.write(cell, kind, pinned(amount));
  return Code::Ok;
}

Result<void> use_layout(WorldData& world, LayoutSource source) {
  if (auto made = world.need_layers(); !made) return made;
  if (!world.layers->set_layout(std::move(source))) return error_of(Code::OutOfMemory);
  return {};
}

}  // namespace
}  // namespace detail

using detail::Access;
using detail::CellGrid;
using detail::CellWrite;
using detail::NamedLayer;
using detail::StandardFloatMode;

std::span<const LayerInfo> layers_of(const World& world) { return Access::data(world)->schema->layer_infos.span(); }

Result<void> set_layout(World& world, const Grid& grid) {
  const StandardFloatMode mode;
  return detail::use_layout(*Access::data(world), {Access::data(grid), {}});
}

Result<void> set_layout(World& world, const GridOptions& cells, const Ground& ground) {
  const StandardFloatMode mode;
  detail::WorldData& data = *Access::data(world);
  if (auto checked = detail::check_grid_options(cells); !checked) return checked;
  detail::Caught caught;
  const auto survey = detail::survey_ground(ground, cells, data.schema->allocator, caught);
  if (const std::optional<Error> error = caught.take()) return *error;
  if (!survey) return detail::error_of(Code::OutOfMemory);
  if (std::ranges::count(survey->barriers, CellGrid::kWall) == std::ssize(survey->barriers))
    return Error(Code::NotFound, "the ground is walkable in none of these cells; check their origin, and its height");
  return detail::use_layout(data, {nullptr, detail::Shared<const detail::GroundSurvey>(survey.get())});
}

Code set_layer_budget(World& world, std::uint64_t work) {
  detail::WorldData& data = *Access::data(world);
  if (const auto made = data.need_layers(); !made) return made.error().code();
  data.layers->budget = work;
  return Code::Ok;
}

Result<void> update_layers(World& world, float seconds) {
  const StandardFloatMode mode;
  seconds = detail::pinned(seconds);
  detail::WorldData& data = *Access::data(world);
  if (!detail::is_finite(seconds) || seconds < 0)
    return Error(Code::WrongType, "the seconds must be finite, and 0 or more");
  if (data.layers == nullptr) return {};
  if (auto checked = data.layers->check_layout(); !checked) return checked;
  if (!complete_layers(data, seconds)) return detail::error_of(Code::OutOfMemory);
  return {};
}

std::optional<float> layer_at(const World& world, std::string_view layer, Value at) {
  const StandardFloatMode mode;
  const NamedLayer named(world, layer);
  std::uint32_t cell = 0;
  if (named.locate(at, cell) != Code::Ok) return std::nullopt;
  return cell == CellGrid::kNowhere ? 0 : detail::pinned(named.cells().at(cell));
}

Code set_layer_at(World& world, std::string_view layer, Value at, float value) {
  return detail::write_layer_at(world, layer, at, CellWrite::Set, value);
}

Code add_layer_at(World& world, std::string_view layer, Value at, float amount) {
  return detail::write_layer_at(world, layer, at, CellWrite::Add, amount);
}

std::size_t read_layer(const World& world, std::string_view layer, std::span<float> values) {
  const StandardFloatMode mode;
  const NamedLayer named(world, layer);
  if (!named) return 0;
  const detail::LayerCells& cells = named.cells();
  for (std::uint32_t cell = 0; cell < std::min<std::size_t>(cells.size(), values.size()); ++cell)
    values[cell] = cells.at(cell);
  return cells.size();
}

Code write_layer(World& world, std::string_view layer, std::span<const float> values) {
  const StandardFloatMode mode;
  const NamedLayer named(world, layer);
  if (!named) return Code::NotFound;
  if (values.size() != named.cells().size() ||
      !std::ranges::all_of(values, [](float value) { return detail::is_finite(value); }))
    return Code::WrongType;
  for (std::uint32_t cell = 0; cell < values.size(); ++cell) {
    if (named.is_live(cell)) named.write(cell, CellWrite::Set, values[cell]);
  }
  return Code::Ok;
}

Value layer_cell(const World& world, std::string_view layer, std::size_t cell) {
  const StandardFloatMode mode;
  const NamedLayer named(world, layer);
  return named && cell < named.cells().size() ? named.value_of(static_cast<std::uint32_t>(cell)) : Value();
}

// `drawn` first holds the random numbers. Sorted, they are all placed in one pass over the cells, and then shuffled.
Result<std::size_t> draw_from_layer(const World& world, std::string_view layer, std::uint64_t seed,
                                    std::span<Value> drawn) {
  const StandardFloatMode mode;
  const NamedLayer named(world, layer);
  if (!named) return detail::error_of(Code::NotFound, {"there is no layer '{}'", layer});
  const detail::LayerCells& cells = named.cells();
  if (cells.size() == 0) {
    if (const auto checked = Access::data(world)->layers->check_layout(); !checked) return checked.error();
  }
  const auto weight_of = [&](std::uint32_t cell) {
    const float value = cells.at(cell);
    return value > 0 && named.is_live(cell) ? double{value} : 0;
  };
  double total = 0;
  for (std::uint32_t cell = 0; cell < cells.size(); ++cell) total += weight_of(cell);
  if (total == 0) return std::size_t{0};

  auto next_random = [state = detail::scramble(seed)]() mutable {
    return detail::scramble(state += detail::kGoldenRatio);
  };
  for (Value& number : drawn) number = Access::value(Kind::Int, static_cast<std::uint32_t>(next_random() >> 32));
  detail::sort_by(drawn, [](const Value& number) { return Access::bits(number); });
  std::uint32_t passed = 0;
  double sum = 0;
  for (Value& number : drawn) {
    // It is below the total, which the same sums reach again.
    const double target = Access::bits(number) * 0x1p-32 * total;
    while (sum <= target) sum += weight_of(passed++);
    number = named.value_of(passed - 1);
  }
  for (std::size_t left = drawn.size(); left > 1; --left)
    std::swap(drawn[left - 1], drawn[static_cast<std::size_t>(next_random() % left)]);
  return drawn.size();
}

}  // namespace dandori
