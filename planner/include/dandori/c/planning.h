/* Planning without an agent. */
#ifndef DANDORI_C_PLANNING_H
#define DANDORI_C_PLANNING_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
