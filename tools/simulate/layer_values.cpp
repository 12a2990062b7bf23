#include "tools/simulate/layer_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/layers.hpp"
#include "support/assert.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/data/values.hpp"
#include "tools/simulate/formula_text.hpp"

namespace dandori::tools::simulate {
namespace {

std::vector<float> read_picture(const data::Node& picture, const Grid& grid) {
  constexpr std::string_view kBlanks = " \t\n";
  const std::string_view text = picture.scalar("a picture of digits, after a bar as a map is");
  const auto fail_at = [&](std::size_t at, std::size_t size, std::string message) {
    throw BadInput({picture.file()->error(file_offset(picture, at), size, std::move(message))});
  };
  std::vector<float> values;
  std::size_t rows = 0;
  for (std::size_t at = text.find_first_not_of(kBlanks); at != std::string_view::npos; ++rows) {
    const std::string_view row = text.substr(at, text.find_first_of(kBlanks, at) - at);
    if (const std::size_t bad = row.find_first_not_of("0123456789.#~*"); bad != std::string_view::npos)
      fail_at(at + bad, 1, "a layer's picture has only digits, and . # ~ or * for 0");
    if (row.size() != static_cast<std::size_t>(grid.width()))
      fail_at(at, row.size(),
              fmt::format("this row has {}, but the map's have {}", counted(row.size(), "cell"), grid.width()));
    for (const char cell : row) values.push_back(cell >= '0' && cell <= '9' ? static_cast<float>(cell - '0') : 0);
    at = text.find_first_not_of(kBlanks, at + row.size());
  }
  if (rows != static_cast<std::size_t>(grid.height()))
    picture.fail(fmt::format("this picture has {}, but the map has {}", counted(rows, "row"), grid.height()));
  return values;
}

}  // namespace

void write_layers(const data::Node& values, World& world, const Grid* grid, Library& library) {
  const std::span<const LayerInfo> layers = layers_of(world);
  for (const auto& [name, value] : values.entries("layers by name, each with a picture of digits")) {
    const LayerInfo* layer = find_named(layers, name.text());
    if (layer == nullptr)
      name.fail(fmt::format("there is no layer {}{}", quoted(name.text()), suggestion(name.text(), names_of(layers))));
    if (layer->type->kind == Kind::Vector) {
      if (grid == nullptr) name.fail("a picture needs a map of its size, under the key 'map'");
      unless_out_of_memory(write_layer(world, layer->name, read_picture(value, *grid)));
      continue;
    }
    for (const auto& [object, number] : value.entries("objects with their values, as in {ann: 1}")) {
      const Value at = data::ValueReader(library).read_index(object, *layer->type);
      unless_out_of_memory(set_layer_at(world, layer->name, at, data::read_float(number)));
    }
  }
}

}  // namespace dandori::tools::simulate
