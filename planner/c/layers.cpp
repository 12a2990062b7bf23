#include "dandori/layers.hpp"

#include <algorithm>

#include "calls.hpp"
#include "state/state_data.hpp"

namespace dandori::c {
namespace {

// Calls `body` with the World and what it has under that name.
template <class Body>
DandoriCode with_layer(DandoriWorld world, const char* name, const Body& body) {
  DANDORI_TRY(need(name));
  return with<WorldObject>(world, [&](const Ref<WorldObject>& it) -> DandoriCode {
    const std::span<const LayerInfo> layers = layers_of(it->world);
    const auto layer = std::ranges::find(layers, std::string_view(name), &LayerInfo::name);
    return layer == layers.end() ? fail(Code::NotFound, {"there is no layer '", name, "'"}) : body(*it.get(), *layer);
  });
}

// `body` gets the World and the place or the object, and returns a Code.
template <class Body>
DandoriCode with_layer_at(DandoriWorld world, const char* name, const DandoriValue* at, std::size_t count,
                          const Body& body) {
  ValueList<1> given;
  DANDORI_TRY(given.read(at, count));
  return with_layer(world, name, [&](WorldObject& it, const LayerInfo& layer) {
    const Code code = count == 0 ? Code::WrongType : body(it.world, given.span()[0]);
    if (code == Code::NotFound) return fail(code, {"the layer '", name, "' has no cell there"});
    if (code != Code::WrongType) return code_of(code);
    return fail(code, {"the layer '", name, "' takes one ", layer.type->name, ", and finite numbers"});
  });
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_world_layers(DandoriWorld world, DandoriParameter* layers, size_t capacity, size_t* count) {
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(layers, capacity));
  return with<WorldObject>(world, [&](const Ref<WorldObject>& it) -> DandoriCode {
    const std::span<const LayerInfo> all = layers_of(it->world);
    *count = all.size();
    for (const LayerInfo& layer : all.first(std::min(capacity, all.size())))
      *layers++ = {to_c(layer.name), to_c(*layer.type)};
    return DANDORI_OK;
  });
}

DandoriCode dandori_world_set_layout(DandoriWorld world, DandoriGrid grid) {
  Ref<GridObject> cells;
  DANDORI_TRY(open(grid, cells));
  return with<WorldObject>(world, [&](const Ref<WorldObject>& it) -> DandoriCode {
    DANDORI_TRY(code_of(set_layout(it->world, cells->grid)));
    it->layout = cells;
    return DANDORI_OK;
  });
}

DandoriCode dandori_world_set_layout_over_ground(DandoriWorld world, const DandoriGridOptions* cells) {
  return with<WorldObject>(world, [&](const Ref<WorldObject>& it) -> DandoriCode {
    GridOptions options = {.allocator = it->allocator};
    DANDORI_TRY(read_grid_options(cells, options));
    DANDORI_TRY(code_of(set_layout(it->world, options, detail::Access::data(it->world)->ground)));
    it->layout = {};
    return DANDORI_OK;
  });
}

DandoriCode dandori_world_set_layer_budget(DandoriWorld world, uint64_t work) {
  return with<WorldObject>(world, [&](const auto& it) { return code_of(set_layer_budget(it->world, work)); });
}

DandoriCode dandori_world_update_layers(DandoriWorld world, float seconds) {
  return with<WorldObject>(world, [&](const auto& it) { return code_of(update_layers(it->world, seconds)); });
}

DandoriCode dandori_layer_get(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                              float* value) {
  DANDORI_TRY(need(value));
  return with_layer_at(world, layer, at, count, [&](const World& it, Value place) {
    const std::optional<float> found = layer_at(it, layer, place);
    if (found) *value = *found;
    return found ? Code::Ok : Code::WrongType;
  });
}

DandoriCode dandori_layer_set(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                              float value) {
  return with_layer_at(world, layer, at, count,
                       [&](World& it, Value place) { return set_layer_at(it, layer, place, value); });
}

DandoriCode dandori_layer_add(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                              float amount) {
  return with_layer_at(world, layer, at, count,
                       [&](World& it, Value place) { return add_layer_at(it, layer, place, amount); });
}

DandoriCode dandori_layer_read(DandoriWorld world, const char* layer, float* values, size_t capacity, size_t* count) {
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(values, capacity));
  return with_layer(world, layer, [&](WorldObject& it, const LayerInfo& /*info*/) -> DandoriCode {
    *count = read_layer(it.world, layer, {values, capacity});
    return DANDORI_OK;
  });
}

DandoriCode dandori_layer_write(DandoriWorld world, const char* layer, const float* values, size_t count) {
  DANDORI_TRY(need_array(values, count));
  return with_layer(world, layer, [&](WorldObject& it, const LayerInfo& /*info*/) {
    const Code code = write_layer(it.world, layer, {values, count});
    return code == Code::WrongType ? fail(code, {"a layer takes one finite value for each of its cells"})
                                   : code_of(code);
  });
}

DandoriCode dandori_layer_cell(DandoriWorld world, const char* layer, size_t cell, DandoriValue* at, size_t* count) {
  DANDORI_TRY(need(at, count));
  return with_layer(world, layer, [&](WorldObject& it, const LayerInfo& /*info*/) -> DandoriCode {
    const std::array found = {layer_cell(it.world, layer, cell)};
    *count = found[0].is_none() ? 0 : write(found, {at, size_in_c(found)}).count;
    return DANDORI_OK;
  });
}

DandoriCode dandori_layer_draw(DandoriWorld world, const char* layer, uint64_t seed, DandoriValue* drawn,
                               size_t capacity, size_t* count) {
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(drawn, capacity));
  return with_layer(world, layer, [&](WorldObject& it, const LayerInfo& info) -> DandoriCode {
    Buffer<Value> cells(it.allocator);
    DANDORI_TRY(cells.take(info.type->kind == Kind::Vector ? capacity / 3 : capacity));
    const Result<std::size_t> size = draw_from_layer(it.world, layer, seed, cells.span());
    if (size) *count = write(cells.span().first(*size), {drawn, capacity}).count;
    return code_of(size);
  });
}
