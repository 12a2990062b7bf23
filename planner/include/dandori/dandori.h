/* The runtime for C, and for languages that can call C. docs/c-api.md has the rules; the C++ headers beside this one
 * say more about each call.
 *
 * Text that goes in is UTF-8 and ends with a zero. A struct of options may be zeroed, or null, for the defaults. */
#ifndef DANDORI_DANDORI_H
#define DANDORI_DANDORI_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define DANDORI_API __attribute__((visibility("default")))
#elif defined(DANDORI_EXPORTS)
#define DANDORI_API __declspec(dllexport)
#else
#define DANDORI_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

typedef int32_t DandoriCode;
enum {
  DANDORI_OK = 0,
  DANDORI_OUT_OF_MEMORY = 1,
  DANDORI_BAD_MODULE = 2,
  DANDORI_NEWER_MODULE = 3,
  DANDORI_LINK = 4,
  DANDORI_TOO_LARGE = 5,
  DANDORI_NOT_FOUND = 6,
  DANDORI_WRONG_TYPE = 7, /* also a handle of another kind */
  DANDORI_STALE = 8,      /* also a handle that was destroyed */
  DANDORI_BAD_SAVE = 9,
  DANDORI_NEWER_SAVE = 10,
  DANDORI_BUSY = 11,
  DANDORI_EXCEPTION = 12, /* a C++ exception has left a callback */
  DANDORI_NULL = 100      /* a handle is 0, or a pointer that is needed is null */
};

/* Why this thread's last failed call failed. It stays until the next one fails. */
DANDORI_API const char* dandori_last_error(void);
/* "0.1.0" */
DANDORI_API const char* dandori_version(void);

/* Handles */

typedef uint64_t DandoriHandle;
typedef DandoriHandle DandoriLibrary, DandoriDomain, DandoriWorld, DandoriState, DandoriPlanner, DandoriCrowd;
typedef DandoriHandle DandoriGrid, DandoriPathFinder, DandoriCheckpoint;

/* In any order, and also from a callback: what others still need lives on until they are destroyed too. */
DANDORI_API DandoriCode dandori_destroy(DandoriHandle handle);

/* Values */

/* UTF-8 with no zero at its end. */
typedef struct DandoriText {
  const char* data;
  size_t size;
} DandoriText;

enum { DANDORI_BOOL, DANDORI_INT, DANDORI_FLOAT, DANDORI_STRING, DANDORI_ENUM, DANDORI_OBJECT, DANDORI_VECTOR };

/* Fill in a bool (0 or 1), an int, a float, or `none`, which is an object with 0. The others come from calls.
 * In any array, a vector is three in a row of the kind DANDORI_VECTOR, with x, y and z as their `real`. The array's
 * count has all three. A call that takes or gives a single value has a twin for vectors. */
typedef struct DandoriValue {
  uint8_t kind;
  union {
    int32_t integer;
    float real;
  } as;
  uint32_t generation;
} DandoriValue;

typedef struct DandoriValues {
  const DandoriValue* data;
  size_t count;
} DandoriValues;

typedef struct DandoriVec3 {
  float x, y, z;
} DandoriVec3;

/* These stand for names, so they work with every domain of their library. */
typedef uint32_t DandoriVar, DandoriTask;

/* Loading and linking */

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

/* Objects and variables */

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

/* Planning */

enum { DANDORI_OPTIMAL, DANDORI_FEASIBLE, DANDORI_NO_PLAN, DANDORI_LIMIT };

typedef struct DandoriQuery {
  DandoriTask task;
  int32_t first; /* not 0: stop at the first plan that meets every `require` */
  DandoriValues arguments;
  uint64_t seed;
  uint64_t work_limit; /* 0: none */
  int32_t details;     /* not 0: also give the plan's tree and preferences */
} DandoriQuery;

/* Read its parts with dandori_plan_step, _node and _preference. Penalties and costs are in thousandths. */
typedef struct DandoriPlan {
  int32_t status;
  int64_t fallback;
  int64_t penalty;
  int64_t cost;
  const void* steps;
  size_t step_count;
  const void* details;
  size_t node_count; /* these two are 0 unless a query asked for details */
  size_t preference_count;
} DandoriPlan;

/* Lower is better, in this order. */
typedef struct DandoriScore {
  int64_t fallback;
  int64_t penalty;
  int64_t cost;
} DandoriScore;

typedef struct DandoriStep {
  DandoriText name;
  DandoriTask task;
  DandoriValues arguments;
} DandoriStep;

/* One task of the decomposition. A parent comes before its children. */
typedef struct DandoriNode {
  DandoriText name;
  DandoriTask task;
  uint32_t depth;
  DandoriValues arguments;
  DandoriText method; /* empty for a primitive task */
  DandoriValues picks;
  int64_t cost; /* its own */
} DandoriNode;

/* One for each preference that was present, and each combination of its parameters. */
typedef struct DandoriPreference {
  DandoriText name;
  DandoriValues arguments;
  int32_t hard; /* not 0: it is a `require` */
  int32_t kept;
  int64_t penalty;
} DandoriPreference;

/* `memory` caps a search, and 0 means 4 MB. It comes from the library's allocator. */
DANDORI_API DandoriCode dandori_planner_create(DandoriLibrary library, size_t memory, DandoriPlanner* planner);
/* That there is no plan is a status, not an error. The plan is valid until the next call with this planner. */
DANDORI_API DandoriCode dandori_planner_find(DandoriPlanner planner, DandoriState state, const DandoriQuery* query,
                                             DandoriPlan* plan);
/* The same search in slices. */
DANDORI_API DandoriCode dandori_planner_start(DandoriPlanner planner, DandoriState state, const DandoriQuery* query);
DANDORI_API DandoriCode dandori_planner_advance(DandoriPlanner planner, uint64_t work, int32_t* ended);
DANDORI_API DandoriCode dandori_planner_take(DandoriPlanner planner, DandoriPlan* plan);
/* Of the running search, or else the last one: it is proven that no plan has a better score. */
DANDORI_API DandoriCode dandori_planner_lower_bound(DandoriPlanner planner, DandoriScore* bound);
/* DANDORI_EXCEPTION, with its message, if one has left a callback in this planner's searches since the last call of
 * this. */
DANDORI_API DandoriCode dandori_planner_take_exception(DandoriPlanner planner);
/* 0 if a limit came before its details, or the score of a `first` plan, were worked out. */
DANDORI_API DandoriCode dandori_plan_is_whole(const DandoriPlan* plan, int32_t* is_whole);
DANDORI_API DandoriCode dandori_plan_step(const DandoriPlan* plan, size_t index, DandoriStep* step);
DANDORI_API DandoriCode dandori_plan_node(const DandoriPlan* plan, size_t index, DandoriNode* node);
DANDORI_API DandoriCode dandori_plan_preference(const DandoriPlan* plan, size_t index, DandoriPreference* preference);

/* Agents */

/* Names an agent of one crowd, also after a reload or a restore. 0 names none. */
typedef uint64_t DandoriAgent;

enum { DANDORI_RUNNING, DANDORI_SUCCESS, DANDORI_FAILURE, DANDORI_ABORTED };

/* Valid during the callback that gets it. */
typedef struct DandoriActionCall {
  DandoriAgent agent;
  uint32_t serial; /* with the agent, it names this run for dandori_agent_finish */
  float dt;
  uint64_t agent_user;
  DandoriText name;
  DandoriValues arguments;
  uint64_t memory; /* the host's own: 0 at the start, kept from call to call, and saved */
} DandoriActionCall;

/* `start` and `tick` return DANDORI_RUNNING or DANDORI_SUCCESS; anything else is a failure. Only `start` is needed. */
typedef struct DandoriAction {
  int32_t (*start)(void* user, DandoriActionCall* call);
  int32_t (*tick)(void* user, DandoriActionCall* call);
  void (*abort)(void* user, DandoriActionCall* call);
  void* user;
} DandoriAction;

enum {
  DANDORI_EVENT_GOAL_START,
  DANDORI_EVENT_GOAL_END,
  DANDORI_EVENT_PLAN,
  DANDORI_EVENT_NO_PLAN,
  DANDORI_EVENT_ACTION_START,
  DANDORI_EVENT_ACTION_END,
  DANDORI_EVENT_FAULT,
  DANDORI_EVENT_RECEIVED, /* one of the domain's events has arrived */
  DANDORI_EVENT_DROPPED,  /* one was lost to a full mailbox; it has no arguments */
  DANDORI_EVENT_HOLD,     /* the agent has been granted a resource */
  DANDORI_EVENT_RELEASE
};

/* Valid during the callback that gets it. */
typedef struct DandoriEvent {
  int32_t kind;
  int32_t outcome; /* of an end */
  DandoriAgent agent;
  uint64_t agent_user;
  DandoriText name; /* of the goal, action, planned task, event or resource; a fault's message */
  DandoriValues arguments;
  DandoriText reason; /* for a search: "start", "step_failed" and so on */
  DandoriPlan plan;   /* of a search */
  /* For the reason "unmet": the write that `expect` promised, and that did not come. */
  DandoriText promise_variable;
  DandoriValues promise_index;
  DandoriValue promise_value;
  DandoriVec3 promise_vector; /* all of it, if that is of the kind DANDORI_VECTOR */
} DandoriEvent;

/* A number that is 0 takes its default. A time below 0 means no time at all. */
typedef struct DandoriCrowdOptions {
  float think_interval;
  float retry_delay;
  float expect_wait;
  uint64_t search_limit;
  size_t search_memory;
  void (*on_event)(void* user, const DandoriEvent* event);
  void* user;
} DandoriCrowdOptions;

/* Further options. Unlike those above, 0 means 0 here. */
enum { DANDORI_OPTION_MAILBOX_SIZE, DANDORI_OPTION_PLACE_TOLERANCE, DANDORI_OPTION_SENSE_INTERVAL };

typedef struct DandoriOption {
  int32_t option;
  double value;
} DandoriOption;

typedef struct DandoriTickStats {
  uint64_t work;
  uint32_t searches;
  uint32_t awake;
  uint32_t waiting;
  uint32_t faults;
} DandoriTickStats;

/* Further counts: events lost to a full mailbox, and questions to the ground about sight and about paths. */
enum { DANDORI_STAT_DROPPED, DANDORI_STAT_RAYS, DANDORI_STAT_PATHS };

/* One cell of a resource that an agent holds. */
typedef struct DandoriHold {
  DandoriText resource;
  DandoriValues arguments;
} DandoriHold;

#define DANDORI_NO_BUDGET UINT64_MAX

DANDORI_API DandoriCode dandori_library_bind_action(DandoriLibrary library, const char* name,
                                                    const DandoriAction* action);

DANDORI_API DandoriCode dandori_crowd_create(DandoriWorld world, const DandoriCrowdOptions* options,
                                             DandoriCrowd* crowd);
DANDORI_API DandoriCode dandori_crowd_create_with(DandoriWorld world, const DandoriCrowdOptions* options,
                                                  const DandoriOption* further, size_t count, DandoriCrowd* crowd);
DANDORI_API DandoriCode dandori_crowd_add(DandoriCrowd crowd, DandoriDomain domain, uint64_t user, uint64_t seed,
                                          DandoriAgent* agent);
/* Writes how many agents there are, and as many of them as fit. */
DANDORI_API DandoriCode dandori_crowd_agents(DandoriCrowd crowd, DandoriAgent* agents, size_t capacity, size_t* count);
/* `stats` may be null. */
DANDORI_API DandoriCode dandori_crowd_tick(DandoriCrowd crowd, float dt, uint64_t work, DandoriTickStats* stats);
/* A tick in two parts, for several crowds in one world: each acts, on any thread, and then one call ends the tick. */
DANDORI_API DandoriCode dandori_crowd_act(DandoriCrowd crowd, float dt, uint64_t work, DandoriTickStats* stats);
DANDORI_API DandoriCode dandori_end_tick(DandoriWorld world, const DandoriCrowd* crowds, size_t count, float dt);
/* One of DANDORI_STAT_, for its latest dandori_crowd_tick or dandori_crowd_act. */
DANDORI_API DandoriCode dandori_crowd_stat(DandoriCrowd crowd, int32_t stat, uint64_t* count);

/* Sending one of the domain's events, which arrives in the next tick that begins: to one agent, to those of the crowd
 * whose `self` is that object, or to all of the crowd. */
DANDORI_API DandoriCode dandori_agent_send(DandoriCrowd crowd, DandoriAgent agent, const char* event,
                                           const DandoriValue* payload, size_t count);
DANDORI_API DandoriCode dandori_crowd_send_to(DandoriCrowd crowd, DandoriValue object, const char* event,
                                              const DandoriValue* payload, size_t count);
DANDORI_API DandoriCode dandori_crowd_broadcast(DandoriCrowd crowd, const char* event, const DandoriValue* payload,
                                                size_t count);
/* To those whose `self` has a body within that distance of a place. */
DANDORI_API DandoriCode dandori_crowd_send_near(DandoriCrowd crowd, DandoriVec3 from, float within, const char* event,
                                                const DandoriValue* payload, size_t count);

DANDORI_API DandoriCode dandori_agent_remove(DandoriCrowd crowd, DandoriAgent agent);
DANDORI_API DandoriCode dandori_agent_user(DandoriCrowd crowd, DandoriAgent agent, uint64_t* user);
DANDORI_API DandoriCode dandori_agent_set(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var,
                                          const DandoriValue* index, size_t count, DandoriValue value);
DANDORI_API DandoriCode dandori_agent_get(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var,
                                          const DandoriValue* index, size_t count, DandoriValue* value);
DANDORI_API DandoriCode dandori_agent_set_vector(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var,
                                                 const DandoriValue* index, size_t count, DandoriVec3 value);
DANDORI_API DandoriCode dandori_agent_get_vector(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var,
                                                 const DandoriValue* index, size_t count, DandoriVec3* value);
DANDORI_API DandoriCode dandori_agent_reset(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var);
DANDORI_API DandoriCode dandori_agent_set_list(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var,
                                               const DandoriValue* items, size_t count);
DANDORI_API DandoriCode dandori_agent_size(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, size_t* size);
/* Writes how many holds it has, and as many of them as fit. They are valid until the next call with this crowd. */
DANDORI_API DandoriCode dandori_agent_holds(DandoriCrowd crowd, DandoriAgent agent, DandoriHold* holds, size_t capacity,
                                            size_t* count);
/* An `extern def` or an `extern query` has new answers. Agent 0 stands for all. */
DANDORI_API DandoriCode dandori_agent_notify(DandoriCrowd crowd, DandoriAgent agent, const char* extern_def);
DANDORI_API DandoriCode dandori_agent_finish(DandoriCrowd crowd, DandoriAgent agent, uint32_t serial, int32_t outcome);
DANDORI_API DandoriCode dandori_agent_force(DandoriCrowd crowd, DandoriAgent agent, const char* goal,
                                            const DandoriValue* arguments, size_t count, float seconds);
DANDORI_API DandoriCode dandori_agent_release(DandoriCrowd crowd, DandoriAgent agent);
DANDORI_API DandoriCode dandori_agent_stop(DandoriCrowd crowd, DandoriAgent agent);
/* Freezes it from the next tick that begins, with its actions, timers and senses. */
DANDORI_API DandoriCode dandori_agent_pause(DandoriCrowd crowd, DandoriAgent agent);
/* Ends a stop or a pause. */
DANDORI_API DandoriCode dandori_agent_resume(DandoriCrowd crowd, DandoriAgent agent);

/* Sharing the budget out */

enum { DANDORI_PRIORITY_LOW, DANDORI_PRIORITY_NORMAL, DANDORI_PRIORITY_HIGH };

typedef struct DandoriPace {
  int32_t paused;
  int32_t waiting; /* not 0: for a turn or a search that the budget has had no room for */
  int32_t priority;
  float think_interval; /* its own, or else the crowd's */
} DandoriPace;

DANDORI_API DandoriCode dandori_agent_set_priority(DandoriCrowd crowd, DandoriAgent agent, int32_t priority);
/* In place of the crowd's. Here 0 means 0. */
DANDORI_API DandoriCode dandori_agent_set_think_interval(DandoriCrowd crowd, DandoriAgent agent, float seconds);
/* Goes back to the crowd's. */
DANDORI_API DandoriCode dandori_agent_reset_think_interval(DandoriCrowd crowd, DandoriAgent agent);
DANDORI_API DandoriCode dandori_agent_pace(DandoriCrowd crowd, DandoriAgent agent, DandoriPace* pace);

/* Where the work goes, as in profile.hpp */

enum {
  DANDORI_WORK_ALL = -1, /* the sum of the others */
  DANDORI_WORK_TURN,
  DANDORI_WORK_CHOICE,
  DANDORI_WORK_RECHECK,
  DANDORI_WORK_SEARCH,
  DANDORI_WORK_SENSE,
  DANDORI_WORK_QUERY
};

/* Valid during the callback that gets it. */
typedef struct DandoriWorkSite {
  DandoriAgent agent;
  uint64_t agent_user;
  int32_t kind;
  DandoriText name; /* of the goal, planned task, sense or query; empty for a turn as such */
  DandoriText file;
  uint32_t line; /* 0 if the work belongs to none, or the module is stripped */
  uint32_t column;
} DandoriWorkSite;

/* Any function may be null, and none may call the crowd or its world. Zones nest. */
typedef struct DandoriProfiler {
  void (*on_work)(void* user, const DandoriWorkSite* site, uint64_t work);
  void (*begin_zone)(void* user, const DandoriWorkSite* site);
  void (*end_zone)(void* user, const DandoriWorkSite* site);
  void* user;
} DandoriProfiler;

/* Counts from now on, starting at 0. `profiler` may be null. Call these two between ticks. */
DANDORI_API DandoriCode dandori_crowd_start_profile(DandoriCrowd crowd, const DandoriProfiler* profiler);
DANDORI_API DandoriCode dandori_crowd_stop_profile(DandoriCrowd crowd);
/* One of DANDORI_WORK_, since the profile was started. It is 0 without one. */
DANDORI_API DandoriCode dandori_crowd_work(DandoriCrowd crowd, int32_t kind, uint64_t* work);
DANDORI_API DandoriCode dandori_crowd_domain_work(DandoriCrowd crowd, DandoriDomain domain, int32_t kind,
                                                  uint64_t* work);
DANDORI_API DandoriCode dandori_agent_work(DandoriCrowd crowd, DandoriAgent agent, int32_t kind, uint64_t* work);

/* Bodies and the ground */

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

/* Layers, as in layers.hpp. `at` is a vector or an object, as the layer is declared, so its count is 3 or 1. */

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

/* Steering, as in steering.hpp */

/* Null stands for {360, 1, 1, 1, 4}. Here 0 means 0. */
typedef struct DandoriFlockOptions {
  float field_of_view;
  float separation_radius;
  float cohesion;
  float alignment;
  float separation;
} DandoriFlockOptions;

typedef struct DandoriAttractor {
  DandoriVec3 position;
  float strength;
  float radius;
} DandoriAttractor;

DANDORI_API DandoriCode dandori_seek(DandoriVec3 position, DandoriVec3 target, float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_flee(DandoriVec3 position, DandoriVec3 threat, float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_arrive(DandoriVec3 position, DandoriVec3 target, float speed, float slowing_radius,
                                       DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_intercept(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity,
                                          float speed, DandoriVec3* velocity);
DANDORI_API DandoriCode dandori_follow_path(DandoriVec3 position, const DandoriVec3* corners, size_t count,
                                            size_t* next, float speed, float reach, DandoriVec3* velocity);
/* -1 if it never meets the target. */
DANDORI_API DandoriCode dandori_intercept_time(DandoriVec3 position, DandoriVec3 target, DandoriVec3 target_velocity,
                                               float speed, float* seconds);
DANDORI_API DandoriCode dandori_steer(DandoriVec3 velocity, DandoriVec3 wanted, float acceleration, float seconds,
                                      DandoriVec3* steered);
DANDORI_API DandoriCode dandori_move_along(DandoriVec3 position, const DandoriVec3* corners, size_t count, size_t* next,
                                           float distance, DandoriVec3* moved);
DANDORI_API DandoriCode dandori_flock(const DandoriBody* body, const DandoriBody* neighbors, size_t count,
                                      const DandoriFlockOptions* options, DandoriVec3* acceleration);
DANDORI_API DandoriCode dandori_potential_field(DandoriVec3 position, const DandoriAttractor* attractors, size_t count,
                                                DandoriVec3* pull);

/* Warping, as in warp.hpp and clip.hpp. `up` is DANDORI_UP_Y or DANDORI_UP_Z. */

typedef struct DandoriRootKey {
  float time;
  DandoriVec3 place;
  float turn;
} DandoriRootKey;

typedef struct DandoriRootPose {
  DandoriVec3 position;
  DandoriVec3 facing;
} DandoriRootPose;

/* Here 0 means 0, so start from dandori_warp_default_limits. */
typedef struct DandoriWarpLimits {
  float min_stretch;
  float max_stretch;
  float max_turn;
  float slide;
  float climb;
  float min_speed;
  float max_speed;
  float max_rate;
  float follow_speed;
  float follow_turn_rate;
} DandoriWarpLimits;

typedef struct DandoriWarpWindow {
  float start;
  float end;
  DandoriRootPose target;
  DandoriWarpLimits limits;
} DandoriWarpWindow;

/* To begin, zero it and set its pose. The last three are the warp's own. */
typedef struct DandoriWarpState {
  double time;
  DandoriRootPose pose;
  DandoriRootPose anchor;
  double warped_for;
  float turn;
} DandoriWarpState;

enum { DANDORI_MOST_CLIP_KEYS = 16 };

typedef struct DandoriClip {
  float length;
  float hit_time;
  DandoriVec3 hit_offset;
  float hit_radius;
  DandoriWarpLimits limits;
  DandoriRootKey keys[DANDORI_MOST_CLIP_KEYS];
  size_t key_count;
} DandoriClip;

typedef struct DandoriClipFrame {
  int32_t has_ended;
  int32_t has_hit; /* in this frame */
  DandoriVec3 hit;
} DandoriClipFrame;

DANDORI_API DandoriCode dandori_warp_default_limits(DandoriWarpLimits* limits);
/* Moves the state on by that many seconds. */
DANDORI_API DandoriCode dandori_warp(const DandoriRootKey* path, size_t key_count, const DandoriWarpWindow* windows,
                                     size_t window_count, float seconds, int32_t up, DandoriWarpState* state);
DANDORI_API DandoriCode dandori_warp_preview(const DandoriRootKey* path, size_t key_count,
                                             const DandoriWarpWindow* window, const DandoriRootPose* start, int32_t up,
                                             DandoriRootPose* end, float* seconds);
DANDORI_API DandoriCode dandori_world_read_clip(DandoriWorld world, DandoriValue rig, DandoriValue name,
                                                DandoriClip* clip);
DANDORI_API DandoriCode dandori_clip_aim(const DandoriClip* clip, const DandoriRootPose* start, DandoriVec3 target,
                                         int32_t up, DandoriWarpWindow* window);
/* Moves the state on likewise. `target` may be null. */
DANDORI_API DandoriCode dandori_clip_play(const DandoriClip* clip, const DandoriVec3* target, float seconds, int32_t up,
                                          DandoriWarpState* state, DandoriClipFrame* frame);

/* Saving, reloading and equipping */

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

/* Recording a decision for `dandori explain --capture`, as in capture.hpp. Each call of `write` is one file. */

/* In place of dandori_planner_find. */
DANDORI_API DandoriCode dandori_planner_capture(DandoriPlanner planner, DandoriState state, const DandoriQuery* query,
                                                DandoriPlan* plan, DandoriWrite write, void* user);
/* The decision whose event is being reported, or else each plan that the agent is carrying out. */
DANDORI_API DandoriCode dandori_agent_capture(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user);

#ifdef __cplusplus
}
#endif

#endif
