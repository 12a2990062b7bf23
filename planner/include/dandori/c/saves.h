/* Saving, reloading and equipping. */
#ifndef DANDORI_C_SAVES_H
#define DANDORI_C_SAVES_H

#include "agents.h"
#include "library.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gets the whole save in one call, and must copy it. */
typedef void (*DandoriWrite)(void* user, const void* save, size_t size);

/* Something that did not carry over. Valid during the callback that gets it. */
typedef struct DandoriLoss {
  DandoriText what; /* "variable", "plan", "event" and so on */
  DandoriText name;
  size_t crowd;
  DandoriAgent agent;
} DandoriLoss;
typedef void (*DandoriOnLoss)(void* user, const DandoriLoss* loss);

typedef struct DandoriModule {
  const void* bytes;
  size_t size;
  const char* label;
} DandoriModule;

/* `crowds` are all of the world's. `on_loss` may be null. */
DANDORI_API DandoriCode dandori_save(DandoriWorld world, const DandoriCrowd* crowds, size_t count, DandoriWrite write,
                                     void* user);
DANDORI_API DandoriCode dandori_restore(DandoriWorld world, const DandoriCrowd* crowds, size_t count, const void* save,
                                        size_t size, DandoriOnLoss on_loss, void* user);
DANDORI_API DandoriCode dandori_reload(DandoriWorld world, const DandoriCrowd* crowds, size_t count,
                                       const DandoriModule* modules, size_t module_count, DandoriOnLoss on_loss,
                                       void* user);
DANDORI_API DandoriCode dandori_agent_equip(DandoriCrowd crowd, DandoriAgent agent, DandoriDomain domain);

/* Streaming, as `extend` in save.hpp */

typedef struct DandoriNewObject {
  const char* type;
  const char* name;
} DandoriNewObject;

typedef struct DandoriExtension {
  const DandoriModule* modules;
  size_t module_count;
  const DandoriNewObject* objects;
  size_t object_count;
} DandoriExtension;

/* Adds to the library of a world that runs. Agents and values stay good, and domains and states from before are stale.
 * For each of `domains`, `successors` gets a new handle with the same loadout. The two arrays may not overlap. */
DANDORI_API DandoriCode dandori_extend(DandoriWorld world, const DandoriCrowd* crowds, size_t count,
                                       const DandoriExtension* extension, const DandoriDomain* domains,
                                       DandoriDomain* successors, size_t domain_count);
/* Links a domain's loadout again, for one that is stale. */
DANDORI_API DandoriCode dandori_domain_relink(DandoriDomain domain, DandoriDomain* successor);

/* Rollback. A checkpoint holds a world of its library, with all of the world's crowds, at one moment. */

DANDORI_API DandoriCode dandori_checkpoint_create(DandoriLibrary library, DandoriCheckpoint* checkpoint);
DANDORI_API DandoriCode dandori_checkpoint_take(DandoriCheckpoint checkpoint, DandoriWorld world,
                                                const DandoriCrowd* crowds, size_t count);
/* Any number of times. DANDORI_STALE if it is empty, of another world or other crowds, or from before a restore, a
 * reload or an extension. */
DANDORI_API DandoriCode dandori_checkpoint_roll_back(DandoriCheckpoint checkpoint, DandoriWorld world,
                                                     const DandoriCrowd* crowds, size_t count);

/* Moving one agent to another crowd, world or process */

/* An object that an exported agent refers to. Valid during the callback that gets it. */
typedef struct DandoriExportedObject {
  DandoriText type;
  DandoriText name; /* empty if it was spawned */
  uint64_t user;    /* what it was spawned with */
} DandoriExportedObject;

typedef struct DandoriImportOptions {
  /* Says which object of this world stands for one of the old, or `none`. `here` starts as the object of that name, or
   * the spawned one with that type and `user`. It may spawn. */
  void (*map_object)(void* user, const DandoriExportedObject* object, DandoriValue* here);
  DandoriOnLoss on_loss;
  void* user;                 /* for those two */
  const uint64_t* agent_user; /* in place of the one that it had */
  int32_t is_same_world;      /* not 0: a spawned object stands for itself */
} DandoriImportOptions;

/* The agent is not changed. */
DANDORI_API DandoriCode dandori_agent_export(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user);
/* As dandori_agent_remove, but nothing is aborted, since the agent goes on elsewhere. */
DANDORI_API DandoriCode dandori_agent_detach(DandoriCrowd crowd, DandoriAgent agent);
/* Its actions go on with `tick`, and keep their `serial`. */
DANDORI_API DandoriCode dandori_crowd_import(DandoriCrowd crowd, const void* exported, size_t size,
                                             const DandoriImportOptions* options, DandoriAgent* agent);

#ifdef __cplusplus
}
#endif

#endif
