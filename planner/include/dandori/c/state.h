/* Objects and variables. */
#ifndef DANDORI_C_STATE_H
#define DANDORI_C_STATE_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

DANDORI_API DandoriCode dandori_world_create(DandoriLibrary library, DandoriWorld* world);
/* Its handles, and those of its crowds, follow from the number. Give the same one on machines that send each other
 * handles. */
DANDORI_API DandoriCode dandori_world_create_numbered(DandoriLibrary library, uint32_t number, DandoriWorld* world);
DANDORI_API DandoriCode dandori_world_spawn(DandoriWorld world, const char* type, uint64_t user, DandoriValue* object);
DANDORI_API DandoriCode dandori_world_remove(DandoriWorld world, DandoriValue object);
DANDORI_API DandoriCode dandori_world_user(DandoriWorld world, DandoriValue object, uint64_t* user);

DANDORI_API DandoriCode dandori_state_create(DandoriDomain domain, DandoriWorld world, uint64_t user,
                                             DandoriState* state);

/* `holder` is a state, or for a shared variable a world. `index` is for a table, and else null with a count of 0. */
DANDORI_API DandoriCode dandori_set(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                                    DandoriValue value);
DANDORI_API DandoriCode dandori_get(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                                    DandoriValue* value);
DANDORI_API DandoriCode dandori_set_vector(DandoriHandle holder, DandoriVar var, const DandoriValue* index,
                                           size_t count, DandoriVec3 value);
DANDORI_API DandoriCode dandori_get_vector(DandoriHandle holder, DandoriVar var, const DandoriValue* index,
                                           size_t count, DandoriVec3* value);
DANDORI_API DandoriCode dandori_reset(DandoriHandle holder, DandoriVar var);
/* Replaces a list's items. dandori_get gives each, with an int for its index. */
DANDORI_API DandoriCode dandori_set_list(DandoriHandle holder, DandoriVar var, const DandoriValue* items, size_t count);
DANDORI_API DandoriCode dandori_size(DandoriHandle holder, DandoriVar var, size_t* size);

#ifdef __cplusplus
}
#endif

#endif
