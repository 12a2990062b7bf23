/* Layers, as in layers.hpp. `at` is a vector or an object, as the layer is declared, so its count is 3 or 1. */
#ifndef DANDORI_C_LAYERS_H
#define DANDORI_C_LAYERS_H

#include "library.h"
#include "space.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes how many there are, and as many as fit, each with the type of its `at`. They last until a restore or reload.
 */
DANDORI_API DandoriCode dandori_world_layers(DandoriWorld world, DandoriParameter* layers, size_t capacity,
                                             size_t* count);
/* Gives cells to the layers that are read by place: a grid's, or some that are laid over the world's present ground. */
DANDORI_API DandoriCode dandori_world_set_layout(DandoriWorld world, DandoriGrid grid);
DANDORI_API DandoriCode dandori_world_set_layout_over_ground(DandoriWorld world, const DandoriGridOptions* cells);
DANDORI_API DandoriCode dandori_world_set_layer_budget(DandoriWorld world, uint64_t work);
DANDORI_API DandoriCode dandori_world_update_layers(DandoriWorld world, float seconds);

DANDORI_API DandoriCode dandori_layer_get(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                                          float* value);
DANDORI_API DandoriCode dandori_layer_set(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                                          float value);
DANDORI_API DandoriCode dandori_layer_add(DandoriWorld world, const char* layer, const DandoriValue* at, size_t count,
                                          float amount);
/* Writes how many cells there are, and as many of their values as fit. */
DANDORI_API DandoriCode dandori_layer_read(DandoriWorld world, const char* layer, float* values, size_t capacity,
                                           size_t* count);
DANDORI_API DandoriCode dandori_layer_write(DandoriWorld world, const char* layer, const float* values, size_t count);
/* `at` needs room for three. Its count is 0 if the cell has no walkable place and no object. */
DANDORI_API DandoriCode dandori_layer_cell(DandoriWorld world, const char* layer, size_t cell, DandoriValue* at,
                                           size_t* count);
/* Draws as many cells as fit, by their values. The count is 0 if no value is above 0. */
DANDORI_API DandoriCode dandori_layer_draw(DandoriWorld world, const char* layer, uint64_t seed, DandoriValue* drawn,
                                           size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
