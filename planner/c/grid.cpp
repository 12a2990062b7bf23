// The grid ground, and paths on it.
#include "calls.hpp"

namespace dandori::c {
namespace {

// Writes what `ask` says of the grid.
template <class Out, class Ask>
DandoriCode ask_grid(DandoriGrid grid, Out* out, const Ask& ask) {
  DANDORI_TRY(need(out));
  return with<GridObject>(grid, [&](const Ref<GridObject>& it) -> DandoriCode {
    *out = ask(it->grid);
    return DANDORI_OK;
  });
}

template <class Out, class Ask>
DandoriCode ask_path_finder(DandoriPathFinder finder, Out* out, const Ask& ask) {
  DANDORI_TRY(need(out));
  return with<PathFinderObject>(finder, [&](const Ref<PathFinderObject>& it) -> DandoriCode {
    *out = ask(it->grid->grid, it->scratch);
    return DANDORI_OK;
  });
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_grid_create(DandoriLibrary library, const DandoriGridOptions* options, DandoriGrid* grid) {
  DANDORI_TRY(clear(grid));
  return with<LibraryObject>(library, [&](const auto& it) {
    GridOptions wanted = {.allocator = it->allocator};
    DANDORI_TRY(read_grid_options(options, wanted));
    Result<Grid> made = Grid::create(wanted);
    return made ? publish(make<GridObject>(it->allocator, *std::move(made)), grid) : code_of(made);
  });
}

DandoriCode dandori_world_set_grid(DandoriWorld world, DandoriGrid grid) {
  Ref<GridObject> ground;
  DANDORI_TRY(open(grid, ground));
  return with<WorldObject>(world, [&](const auto& it) { return it->set_ground(ground->grid.ground(), ground); });
}

DandoriCode dandori_grid_set(DandoriGrid grid, DandoriCell cell, DandoriTerrain terrain) {
  return with<GridObject>(grid, [&](const Ref<GridObject>& it) {
    const float cost = terrain.cost == 0 ? 1 : terrain.cost;
    const Code code = it->grid.set({cell.column, cell.row}, {terrain.walkable != 0, terrain.blocks_sight != 0, cost});
    if (code == Code::NotFound) return fail(code, {"the cell is outside the grid"});
    return code == Code::WrongType ? fail(code, {"a terrain's cost is from 1 to a million"}) : code_of(code);
  });
}

DandoriCode dandori_grid_terrain(DandoriGrid grid, DandoriCell cell, DandoriTerrain* terrain) {
  return ask_grid(grid, terrain, [&](const Grid& it) {
    const Terrain found = it.terrain({cell.column, cell.row});
    return DandoriTerrain{found.walkable ? 1 : 0, found.blocks_sight ? 1 : 0, found.cost};
  });
}

DandoriCode dandori_grid_cell_at(DandoriGrid grid, DandoriVec3 place, DandoriCell* cell) {
  DANDORI_TRY(need(cell));
  return with<GridObject>(grid, [&](const Ref<GridObject>& it) -> DandoriCode {
    const std::optional<Grid::Cell> found = it->grid.cell_at(from_c(place));
    if (!found) return fail(Code::NotFound, {"the place is outside the grid"});
    *cell = {found->column, found->row};
    return DANDORI_OK;
  });
}

DandoriCode dandori_grid_center(DandoriGrid grid, DandoriCell cell, DandoriVec3* center) {
  return ask_grid(grid, center, [&](const Grid& it) { return to_c(it.center({cell.column, cell.row})); });
}

DandoriCode dandori_grid_walkable(DandoriGrid grid, DandoriVec3 place, int32_t* walkable) {
  return ask_grid(grid, walkable, [&](const Grid& it) { return it.walkable(from_c(place)) ? 1 : 0; });
}

DandoriCode dandori_grid_nearest_walkable(DandoriGrid grid, DandoriVec3 place, DandoriVec3* nearest) {
  return ask_grid(grid, nearest, [&](const Grid& it) { return to_c(it.nearest_walkable(from_c(place))); });
}

DandoriCode dandori_grid_clear_line(DandoriGrid grid, DandoriVec3 from, DandoriVec3 to, int32_t* is_clear) {
  return ask_grid(grid, is_clear, [&](const Grid& it) { return it.clear_line(from_c(from), from_c(to)) ? 1 : 0; });
}

DandoriCode dandori_path_finder_create(DandoriGrid grid, DandoriPathFinder* finder) {
  DANDORI_TRY(clear(finder));
  return with<GridObject>(grid, [&](const Ref<GridObject>& it) {
    Result<Grid::Scratch> made = it->grid.make_scratch();
    return made ? publish(make<PathFinderObject>(it->allocator, it, *std::move(made)), finder) : code_of(made);
  });
}

DandoriCode dandori_path_finder_reachable(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to,
                                          int32_t* reachable) {
  return ask_path_finder(finder, reachable, [&](const Grid& grid, Grid::Scratch& scratch) {
    return grid.reachable(scratch, from_c(from), from_c(to)) ? 1 : 0;
  });
}

DandoriCode dandori_path_finder_length(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to, float* length) {
  return ask_path_finder(finder, length, [&](const Grid& grid, Grid::Scratch& scratch) {
    return grid.path_length(scratch, from_c(from), from_c(to));
  });
}

DandoriCode dandori_path_finder_path(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to, DandoriVec3* corners,
                                     size_t capacity, size_t* count) {
  DANDORI_TRY(need_array(corners, capacity));
  return ask_path_finder(finder, count, [&](const Grid& grid, Grid::Scratch& scratch) {
    return grid.path(scratch, from_c(from), from_c(to), from_c(corners, capacity));
  });
}
