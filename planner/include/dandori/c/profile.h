/* Where the work goes, as in profile.hpp. */
#ifndef DANDORI_C_PROFILE_H
#define DANDORI_C_PROFILE_H

#include "agents.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
