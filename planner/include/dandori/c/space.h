/* Bodies, the ground, and the grid with its paths. */
#ifndef DANDORI_C_SPACE_H
#define DANDORI_C_SPACE_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DandoriBody {
  DandoriValue object;
  uint32_t reserved; /* 0 */
  DandoriVec3 position;
  DandoriVec3 facing;
  DandoriVec3 velocity;
} DandoriBody;

enum { DANDORI_UP_Y, DANDORI_UP_Z };

/* As in ground.hpp. Any function may be null. */
typedef struct DandoriGround {
  void* user;
  int32_t (*walkable)(void* user, void* scratch, DandoriVec3 place);
  /* `nearest` starts as the place itself. */
  void (*nearest_walkable)(void* user, void* scratch, DandoriVec3 place, DandoriVec3* nearest);
  int32_t (*clear_line)(void* user, void* scratch, DandoriVec3 from, DandoriVec3 to);
  int32_t (*reachable)(void* user, void* scratch, DandoriVec3 from, DandoriVec3 to);
  float (*path_length)(void* user, void* scratch, DandoriVec3 from, DandoriVec3 to); /* negative if there is none */
  void* (*make_scratch)(void* user);
  void (*free_scratch)(void* scratch);
} DandoriGround;

/* One that is stale, has no body or is not finite is passed over, and the first such gives the error. */
DANDORI_API DandoriCode dandori_world_place(DandoriWorld world, const DandoriBody* bodies, size_t count);
/* Call these three between ticks. A null ground is open and level. */
DANDORI_API DandoriCode dandori_world_set_up(DandoriWorld world, int32_t up);
DANDORI_API DandoriCode dandori_world_set_ground(DandoriWorld world, const DandoriGround* ground);
DANDORI_API DandoriCode dandori_world_set_grid(DandoriWorld world, DandoriGrid grid);
/* Writes how many bodies of a type are within that radius, and as many of them as fit. */
DANDORI_API DandoriCode dandori_crowd_bodies_near(DandoriCrowd crowd, const char* type, DandoriVec3 place, float radius,
                                                  DandoriBody* bodies, size_t capacity, size_t* count);

/* The grid, as in grid.hpp */

typedef struct DandoriGridOptions {
  int32_t width;
  int32_t height;
  float cell_size; /* 0 means 1 */
  DandoriVec3 origin;
  int32_t up;
} DandoriGridOptions;

typedef struct DandoriCell {
  int32_t column;
  int32_t row;
} DandoriCell;

/* Floor is {1, 0}, a wall {0, 1}, water {0, 0} and a bush {1, 1}. */
typedef struct DandoriTerrain {
  int32_t walkable;
  int32_t blocks_sight;
  float cost; /* 0 means 1 */
} DandoriTerrain;

/* It starts as floor. Its memory comes from the library's allocator. */
DANDORI_API DandoriCode dandori_grid_create(DandoriLibrary library, const DandoriGridOptions* options,
                                            DandoriGrid* grid);
DANDORI_API DandoriCode dandori_grid_set(DandoriGrid grid, DandoriCell cell, DandoriTerrain terrain);
DANDORI_API DandoriCode dandori_grid_terrain(DandoriGrid grid, DandoriCell cell, DandoriTerrain* terrain);
DANDORI_API DandoriCode dandori_grid_cell_at(DandoriGrid grid, DandoriVec3 place, DandoriCell* cell);
DANDORI_API DandoriCode dandori_grid_center(DandoriGrid grid, DandoriCell cell, DandoriVec3* center);
DANDORI_API DandoriCode dandori_grid_walkable(DandoriGrid grid, DandoriVec3 place, int32_t* walkable);
DANDORI_API DandoriCode dandori_grid_nearest_walkable(DandoriGrid grid, DandoriVec3 place, DandoriVec3* nearest);
DANDORI_API DandoriCode dandori_grid_clear_line(DandoriGrid grid, DandoriVec3 from, DandoriVec3 to, int32_t* is_clear);

/* Each thread that finds paths needs a finder of its own. */
DANDORI_API DandoriCode dandori_path_finder_create(DandoriGrid grid, DandoriPathFinder* finder);
DANDORI_API DandoriCode dandori_path_finder_reachable(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to,
                                                      int32_t* reachable);
/* -1 if there is no path. */
DANDORI_API DandoriCode dandori_path_finder_length(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to,
                                                   float* length);
/* Writes how many places there are to walk to, which is 0 if there is no path, and as many of them as fit. */
DANDORI_API DandoriCode dandori_path_finder_path(DandoriPathFinder finder, DandoriVec3 from, DandoriVec3 to,
                                                 DandoriVec3* corners, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
