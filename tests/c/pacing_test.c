/* Pausing, priorities and the profile, from C99. The argument is the folder of the compiled modules. */
#include "courier.h"

static DandoriPace pace_of(Post* post, DandoriAgent agent) {
  DandoriPace pace;
  OK(dandori_agent_pace(post->crowd, agent, &pace));
  return pace;
}

static void test_pause(Post* post) {
  const DandoriAgent agent = hire(post, 1);
  tick(post, 2);
  OK(dandori_agent_pause(post->crowd, agent));
  tick(post, 10);
  CHECK(post->ticks == 1 && pace_of(post, agent).paused);
  OK(dandori_agent_resume(post->crowd, agent));
  tick(post, 2);
  CHECK(post->starts == 1 && post->aborts == 0 && delivered(post, agent) == 1 && !pace_of(post, agent).paused);

  DandoriPace pace;
  OK(dandori_agent_remove(post->crowd, agent));
  CHECK(dandori_agent_pause(post->crowd, agent) == DANDORI_STALE);
  CHECK(dandori_agent_pace(post->crowd, agent, &pace) == DANDORI_STALE);
  CHECK(dandori_agent_pace(post->crowd, agent, NULL) == DANDORI_NULL);
}

static void test_priority(Post* post) {
  const DandoriAgent minion = hire(post, 1);
  const DandoriAgent boss = hire(post, 2);
  DandoriTickStats stats;
  CHECK(pace_of(post, boss).priority == DANDORI_PRIORITY_NORMAL);
  CHECK(dandori_agent_set_priority(post->crowd, boss, 256 + DANDORI_PRIORITY_HIGH) == DANDORI_WRONG_TYPE);
  OK(dandori_agent_set_priority(post->crowd, boss, DANDORI_PRIORITY_HIGH));
  OK(dandori_crowd_tick(post->crowd, 0.1F, 20, &stats));
  CHECK(stats.waiting == 1 && pace_of(post, minion).waiting && !pace_of(post, boss).waiting);
  CHECK(pace_of(post, boss).priority == DANDORI_PRIORITY_HIGH);
}

static void test_think_interval(Post* post) {
  const DandoriAgent agent = hire(post, 1);
  OK(dandori_agent_set_think_interval(post->crowd, agent, 0));
  CHECK(dandori_agent_set_think_interval(post->crowd, agent, -1) == DANDORI_WRONG_TYPE);
  CHECK(pace_of(post, agent).think_interval == 0);
  OK(dandori_agent_reset_think_interval(post->crowd, agent));
  CHECK(pace_of(post, agent).think_interval == 0.25F);
}

typedef struct Heard {
  uint64_t work, search_work;
  int zones, depth;
} Heard;

static void on_work(void* user, const DandoriWorkSite* site, uint64_t work) {
  Heard* heard = user;
  heard->work += work;
  if (site->kind != DANDORI_WORK_SEARCH) return;
  CHECK(is(site->name, "carry") && is(site->file, "courier.htn") && site->line == 15 && site->column > 0);
  CHECK(site->agent != 0 && site->agent_user > 0);
  heard->search_work += work;
}

static void begin_zone(void* user, const DandoriWorkSite* site) {
  Heard* heard = user;
  CHECK(heard->depth++ > 0 || site->kind == DANDORI_WORK_TURN);
  ++heard->zones;
}

static void end_zone(void* user, const DandoriWorkSite* site) {
  CHECK(--((Heard*)user)->depth > 0 || site->kind == DANDORI_WORK_TURN);
}

static void test_profile(Post* post) {
  const DandoriAgent one = hire(post, 1);
  const DandoriAgent other = hire(post, 2);
  Heard heard = {0};
  const DandoriProfiler profiler = {on_work, begin_zone, end_zone, &heard};
  DandoriTickStats stats;
  uint64_t work, more;
  OK(dandori_crowd_start_profile(post->crowd, &profiler));
  OK(dandori_crowd_tick(post->crowd, 0.1F, DANDORI_NO_BUDGET, &stats));
  CHECK(heard.work == stats.work && heard.search_work > 0 && heard.zones > 2 && heard.depth == 0);
  OK(dandori_crowd_work(post->crowd, DANDORI_WORK_ALL, &work));
  CHECK(work == stats.work);
  OK(dandori_crowd_domain_work(post->crowd, post->domain, DANDORI_WORK_SEARCH, &work));
  CHECK(work == heard.search_work);
  OK(dandori_agent_work(post->crowd, one, DANDORI_WORK_ALL, &work));
  OK(dandori_agent_work(post->crowd, other, DANDORI_WORK_ALL, &more));
  CHECK(work > 0 && work + more == stats.work);
  CHECK(dandori_crowd_work(post->crowd, DANDORI_WORK_QUERY + 1, &work) == DANDORI_NOT_FOUND);
  CHECK(dandori_agent_work(post->crowd, 0, DANDORI_WORK_ALL, &work) == DANDORI_STALE);

  OK(dandori_crowd_start_profile(post->crowd, NULL));
  tick(post, 3);
  OK(dandori_crowd_work(post->crowd, DANDORI_WORK_TURN, &work));
  CHECK(work > 0 && heard.work == stats.work);
  OK(dandori_crowd_stop_profile(post->crowd));
  OK(dandori_crowd_work(post->crowd, DANDORI_WORK_ALL, &work));
  CHECK(work == 0);
}

static void test_plan_that_is_not_whole(Post* post) {
  DandoriState state;
  DandoriPlanner planner;
  DandoriValue parcel;
  DandoriQuery query = {.first = 1, .work_limit = 100, .details = 1};
  DandoriPlan plan;
  int32_t is_whole;
  OK(dandori_state_create(post->domain, post->world, 0, &state));
  OK(dandori_planner_create(post->library, 0, &planner));
  OK(dandori_domain_task(post->domain, "tally", &query.task));
  OK(dandori_planner_find(planner, state, &query, &plan));
  OK(dandori_plan_is_whole(&plan, &is_whole));
  CHECK(plan.step_count == 1 && plan.preference_count == 0 && !is_whole);

  OK(dandori_world_spawn(post->world, "Parcel", 0, &parcel));
  OK(dandori_domain_task(post->domain, "carry", &query.task));
  query.arguments = (DandoriValues){&parcel, 1};
  OK(dandori_planner_find(planner, state, &query, &plan));
  OK(dandori_plan_is_whole(&plan, &is_whole));
  CHECK(plan.preference_count == 1 && is_whole);
  OK(dandori_planner_take_exception(planner));
  CHECK(dandori_planner_take_exception(state) == DANDORI_WRONG_TYPE);
  OK(dandori_destroy(state));
  OK(dandori_destroy(planner));
}

int main(int count, char** arguments) {
  void (*const tests[])(Post*) = {test_pause, test_priority, test_think_interval, test_profile,
                                  test_plan_that_is_not_whole};
  static Bytes courier;
  CHECK(count == 2);
  read_module(arguments[1], "courier", &courier);
  run_tests(tests, sizeof tests / sizeof *tests, &courier);
  return 0;
}
