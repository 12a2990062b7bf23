/* Loading and linking modules, and reading what they declare. */
#ifndef DANDORI_C_LIBRARY_H
#define DANDORI_C_LIBRARY_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DandoriAllocator {
  void* (*allocate)(void* user, size_t size); /* aligned for any type, or null */
  void (*release)(void* user, void* memory, size_t size);
  void* user;
} DandoriAllocator;

/* A list is an argument whose `value` has this kind, and the number of its items as its integer. Each item follows as
 * one more argument with a null name, which `argument_count` counts too. So do the y and the z of a vector, which thus
 * counts as three items of a list. */
enum { DANDORI_LIST = 100 };

typedef struct DandoriSkillArgument {
  const char* name;
  const char* text;   /* a string, an enum member or an object */
  DandoriValue value; /* a bool, a number or a part of a vector, if `text` is null */
} DandoriSkillArgument;

typedef struct DandoriSkillUse {
  const char* skill;
  const char* instance; /* the skill's own name if null */
  const DandoriSkillArgument* arguments;
  size_t argument_count;
} DandoriSkillUse;

typedef struct DandoriWeight {
  const char* preference;
  float weight;
} DandoriWeight;

typedef struct DandoriLoadout {
  const char* agent;
  const DandoriSkillUse* skills;
  size_t skill_count;
  const DandoriWeight* weights;
  size_t weight_count;
} DandoriLoadout;

/* Answers an `extern def`. `asker` is the user data of the state or the agent. `answer` has room for three
 * values, for a vector. */
typedef void (*DandoriAnswer)(void* user, uint64_t asker, const DandoriValue* arguments, size_t count,
                              DandoriValue* answer);

/* Lists the items of an `extern query`, by calling dandori_items_add. `items` is valid during the callback. */
typedef struct DandoriItems DandoriItems;
typedef void (*DandoriListItems)(void* user, uint64_t asker, const DandoriValue* arguments, size_t count,
                                 DandoriItems* items);
/* DANDORI_TOO_LARGE once there is no more room. Those that did fit are kept. */
DANDORI_API DandoriCode dandori_items_add(DandoriItems* items, const DandoriValue* values, size_t count);

DANDORI_API DandoriCode dandori_library_create(const DandoriAllocator* allocator, DandoriLibrary* library);
/* Copies a .htnb module. `label` names it in errors, and may be null. */
DANDORI_API DandoriCode dandori_library_add(DandoriLibrary library, const void* module, size_t size, const char* label);
DANDORI_API DandoriCode dandori_library_declare(DandoriLibrary library, const char* type, const char* object);
DANDORI_API DandoriCode dandori_library_bind_def(DandoriLibrary library, const char* name, DandoriAnswer answer,
                                                 void* user);
DANDORI_API DandoriCode dandori_library_bind_query(DandoriLibrary library, const char* name, DandoriListItems list,
                                                   void* user);
DANDORI_API DandoriCode dandori_library_link(DandoriLibrary library, const DandoriLoadout* loadout,
                                             DandoriDomain* domain);

/* Links a loadout that is baked into a module, after the agent's own skills. `agent` may be null. */
DANDORI_API DandoriCode dandori_library_link_baked(DandoriLibrary library, const char* agent, const char* loadout,
                                                   DandoriDomain* domain);

DANDORI_API DandoriCode dandori_library_string(DandoriLibrary library, const char* text, DandoriValue* value);
DANDORI_API DandoriCode dandori_library_member(DandoriLibrary library, const char* enum_type, const char* name,
                                               DandoriValue* value);
DANDORI_API DandoriCode dandori_library_object(DandoriLibrary library, const char* name, DandoriValue* value);
/* Of a string, an enum member or a declared object; empty for anything else. It lasts as long as the library. */
DANDORI_API DandoriCode dandori_library_name(DandoriLibrary library, DandoriValue value, DandoriText* name);

DANDORI_API DandoriCode dandori_domain_var(DandoriDomain domain, const char* name, DandoriVar* var);
DANDORI_API DandoriCode dandori_domain_task(DandoriDomain domain, const char* name, DandoriTask* task);

/* What a domain declares. Each call writes how many there are, and as many of them as fit. The texts last as long as
 * the domain. */

typedef struct DandoriType {
  int32_t kind;     /* of its values */
  DandoriText name; /* "int", "timer", "Enemy" */
} DandoriType;

typedef struct DandoriVarInfo {
  DandoriText name;
  DandoriVar var;
  int32_t shared; /* not 0: it lives in the world */
  DandoriType type;
  size_t index_count; /* 0 unless it is a table, or a list, which has an int for its index */
} DandoriVarInfo;

typedef struct DandoriTaskInfo {
  DandoriText name;
  DandoriTask task;
  int32_t primitive;
  size_t parameter_count;
} DandoriTaskInfo;

typedef struct DandoriParameter {
  DandoriText name;
  DandoriType type;
} DandoriParameter;

DANDORI_API DandoriCode dandori_domain_vars(DandoriDomain domain, DandoriVarInfo* vars, size_t capacity, size_t* count);
DANDORI_API DandoriCode dandori_domain_tasks(DandoriDomain domain, DandoriTaskInfo* tasks, size_t capacity,
                                             size_t* count);
DANDORI_API DandoriCode dandori_domain_indices(DandoriDomain domain, DandoriVar var, DandoriType* indices,
                                               size_t capacity, size_t* count);
/* 0 unless the variable is a list. */
DANDORI_API DandoriCode dandori_domain_capacity(DandoriDomain domain, DandoriVar var, size_t* capacity);
DANDORI_API DandoriCode dandori_domain_parameters(DandoriDomain domain, DandoriTask task, DandoriParameter* parameters,
                                                  size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
