/* Crowds and their agents. */
#ifndef DANDORI_C_AGENTS_H
#define DANDORI_C_AGENTS_H

#include "planning.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
