/* Recording a decision for `dandori explain --capture`, as in capture.hpp. Each call of `write` is one file. */
#ifndef DANDORI_C_CAPTURE_H
#define DANDORI_C_CAPTURE_H

#include "saves.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of dandori_planner_find. */
DANDORI_API DandoriCode dandori_planner_capture(DandoriPlanner planner, DandoriState state, const DandoriQuery* query,
                                                DandoriPlan* plan, DandoriWrite write, void* user);
/* The decision whose event is being reported, or else each plan that the agent is carrying out. */
DANDORI_API DandoriCode dandori_agent_capture(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user);

#ifdef __cplusplus
}
#endif

#endif
