/* Uses the shared library from C99. The argument is the folder of the compiled modules. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

static Bytes hunter, hunter_later, burglar, watch;

typedef struct Game {
  long allowed; /* allocations before the one that fails */
  size_t bytes;
  DandoriLibrary library;
  DandoriDomain domain;
  DandoriWorld world;
  DandoriState state;
  DandoriPlanner planner;
  DandoriCrowd crowd;
  DandoriAgent agent;
  DandoriVar arrows, target;
  DandoriValue deer;
  DandoriQuery hunt;
  int hidden, capturing, asked_rounding_down;
  DandoriCode nested_search;
  uint32_t serial;
  char log[512];
} Game;

static void* allocate(void* user, size_t size) {
  Game* game = user;
  if (game->allowed-- == 0) return NULL;
  game->bytes += size;
  return malloc(size);
}

static void release(void* user, void* memory, size_t size) {
  ((Game*)user)->bytes -= size;
  free(memory);
}

static void note(Game* game, const char* what, DandoriText name) {
  const size_t used = strlen(game->log);
  snprintf(game->log + used, sizeof game->log - used, "%s %.*s; ", what, (int)name.size, name.data);
}

static int logged(Game* game, const char* wanted) {
  const int same = strcmp(game->log, wanted) == 0;
  if (!same) fprintf(stderr, "the log is: %s\n", game->log);
  game->log[0] = '\0';
  return same;
}

static int rounds_down(void) {
  const volatile float one = 1;
  return one / 3 < 0x1.555556p-2F;
}

static void visible(void* user, uint64_t asker, const DandoriValue* arguments, size_t count, DandoriValue* answer) {
  Game* game = user;
  uint64_t entity = 0;
  DandoriPlan plan;
  CHECK(asker == 7 && count == 1);
  if (game->capturing && arguments[0].as.integer != game->deer.as.integer) return; /* it asks about all prey */
  OK(dandori_world_user(game->world, arguments[0], &entity));
  CHECK(entity == 42);
  game->asked_rounding_down = rounds_down();
  if (game->crowd == 0) game->nested_search = dandori_planner_find(game->planner, game->state, &game->hunt, &plan);
  *answer = (DandoriValue){.kind = DANDORI_BOOL, .as.integer = !game->hidden};
}

static int32_t start_attack(void* user, DandoriActionCall* call) {
  Game* game = user;
  DandoriText style;
  OK(dandori_library_name(game->library, call->arguments.data[1], &style));
  CHECK(is(call->name, "Attack") && call->agent == game->agent && call->agent_user == 7);
  game->serial = call->serial;
  note(game, "start", style);
  return DANDORI_RUNNING;
}

static int32_t tick_attack(void* user, DandoriActionCall* call) {
  note(user, "tick", call->name);
  return ++call->memory == 3 ? DANDORI_SUCCESS : DANDORI_RUNNING;
}

static void abort_attack(void* user, DandoriActionCall* call) { note(user, "abort", call->name); }

static void on_event(void* user, const DandoriEvent* event) {
  DandoriStep step;
  if (event->kind != DANDORI_EVENT_PLAN || !is(event->reason, "start")) return;
  OK(dandori_plan_step(&event->plan, 0, &step));
  CHECK(dandori_plan_node(&event->plan, 0, &(DandoriNode){0}) == DANDORI_NOT_FOUND);
  note(user, "plan", step.name);
}

static DandoriCode set_up(Game* game) {
  const DandoriAllocator allocator = {allocate, release, game};
  const DandoriAction attack = {start_attack, tick_attack, abort_attack, game};
  TRY(dandori_library_create(&allocator, &game->library));
  TRY(dandori_library_add(game->library, hunter.data, hunter.size, "hunter"));
  TRY(dandori_library_declare(game->library, "Prey", "boar"));
  TRY(dandori_library_bind_def(game->library, "visible", visible, game));
  TRY(dandori_library_bind_action(game->library, "Attack", &attack));
  TRY(dandori_library_link(game->library, &(DandoriLoadout){.agent = "Hunter"}, &game->domain));
  TRY(dandori_domain_var(game->domain, "arrows", &game->arrows));
  TRY(dandori_domain_var(game->domain, "target", &game->target));
  TRY(dandori_domain_task(game->domain, "hunt", &game->hunt.task));
  TRY(dandori_world_create(game->library, &game->world));
  TRY(dandori_world_spawn(game->world, "Prey", 42, &game->deer));
  TRY(dandori_state_create(game->domain, game->world, 7, &game->state));
  game->hunt.arguments = (DandoriValues){&game->deer, 1};
  return dandori_planner_create(game->library, 1 << 16, &game->planner);
}

static DandoriCode add_agent(Game* game) {
  const DandoriCrowdOptions options = {.search_memory = 1 << 16, .on_event = on_event, .user = game};
  TRY(dandori_crowd_create(game->world, &options, &game->crowd));
  TRY(dandori_crowd_add(game->crowd, game->domain, 7, 1, &game->agent));
  return dandori_agent_set(game->crowd, game->agent, game->target, NULL, 0, game->deer);
}

/* What the others were made from goes first, as it may under a garbage collector. */
static void tear_down(const Game* game) {
  const DandoriHandle handles[] = {game->library, game->world, game->domain, game->state, game->crowd, game->planner};
  for (size_t at = 0; at < sizeof handles / sizeof *handles; ++at) {
    if (handles[at] != 0) OK(dandori_destroy(handles[at]));
  }
  CHECK(game->bytes == 0);
}

static int is_plan(const DandoriPlan* plan, const char* only_step, int64_t cost) {
  DandoriStep step;
  OK(dandori_plan_step(plan, 0, &step));
  return plan->status == DANDORI_OPTIMAL && plan->step_count == 1 && is(step.name, only_step) && plan->cost == cost;
}

static int plans(Game* game, DandoriState state, const char* only_step, int64_t cost) {
  DandoriPlan plan;
  OK(dandori_planner_find(game->planner, state, &game->hunt, &plan));
  return is_plan(&plan, only_step, cost);
}

static void tick(const Game* game, int times) {
  while (times-- > 0) OK(dandori_crowd_tick(game->crowd, 0.1F, DANDORI_NO_BUDGET, NULL));
}

static int32_t agents_int(const Game* game, DandoriVar var) {
  DandoriValue value;
  OK(dandori_agent_get(game->crowd, game->agent, var, NULL, 0, &value));
  CHECK(value.kind == DANDORI_INT);
  return value.as.integer;
}

static void test_planning(Game* game) {
  DandoriVar weight, weapon;
  DandoriValue value;
  DandoriPlan plan;
  CHECK(plans(game, game->state, "shoot", 1000) && game->nested_search == DANDORI_BUSY);
  game->hidden = 1;
  CHECK(plans(game, game->state, "stalk", 3000));
  game->hidden = 0;

  OK(dandori_domain_var(game->domain, "weapon", &weapon));
  OK(dandori_library_member(game->library, "Weapon", "Spear", &value));
  OK(dandori_set(game->state, weapon, NULL, 0, value));
  OK(dandori_domain_var(game->domain, "weight", &weight));
  OK(dandori_set(game->world, weight, &game->deer, 1, real(4)));
  OK(dandori_get(game->state, weight, &game->deer, 1, &value));
  CHECK(value.kind == DANDORI_FLOAT && value.as.real == 4);

  /* A search in slices outlives its state's handle, and does not see later changes. */
  OK(dandori_planner_start(game->planner, game->state, &game->hunt));
  OK(dandori_reset(game->world, weight));
  OK(dandori_destroy(game->state));
  game->state = 0;
  for (int32_t ended = 0; !ended;) OK(dandori_planner_advance(game->planner, 1, &ended));
  OK(dandori_planner_take(game->planner, &plan));
  CHECK(is_plan(&plan, "stalk", 8000));
  DandoriScore bound;
  OK(dandori_planner_lower_bound(game->planner, &bound));
  CHECK(bound.fallback == plan.fallback && bound.penalty == plan.penalty && bound.cost == plan.cost);
}

static void test_loadout(Game* game) {
  const DandoriSkillArgument arguments[] = {{.name = "price", .value = integer(0)}, {.name = "bait", .text = "Spear"}};
  const DandoriSkillUse skill = {"Trap", "snare", arguments, 2};
  const DandoriWeight weight = {"snare.unused", 0};
  DandoriDomain domain;
  DandoriState state;
  OK(dandori_library_link(game->library, &(DandoriLoadout){"Hunter", &skill, 1, &weight, 1}, &domain));
  OK(dandori_state_create(domain, game->world, 7, &state));
  CHECK(plans(game, state, "snare.lay", 0));
  OK(dandori_destroy(domain));
  OK(dandori_destroy(state));

  CHECK(dandori_library_link_baked(game->library, NULL, "fisher", &domain) == DANDORI_NOT_FOUND);
  OK(dandori_library_link_baked(game->library, "Hunter", "trapper", &domain));
  OK(dandori_state_create(domain, game->world, 7, &state));
  CHECK(plans(game, state, "snare.lay", 0));
  OK(dandori_destroy(domain));
  OK(dandori_destroy(state));
}

static void test_details(Game* game) {
  const DandoriSkillArgument arguments[] = {{.name = "price", .value = integer(2)}, {.name = "bait", .text = "Spear"}};
  const DandoriSkillUse skill = {"Trap", "snare", arguments, 2};
  DandoriDomain domain;
  DandoriState state;
  DandoriPlan plan;
  DandoriNode node;
  DandoriPreference preference;
  OK(dandori_library_link(game->library, &(DandoriLoadout){"Hunter", &skill, 1, NULL, 0}, &domain));
  OK(dandori_state_create(domain, game->world, 7, &state));
  game->hunt.details = 1;
  OK(dandori_planner_find(game->planner, state, &game->hunt, &plan));
  CHECK(plan.node_count == 2 && plan.preference_count == 1);
  OK(dandori_plan_node(&plan, 0, &node));
  CHECK(is(node.name, "hunt") && is(node.method, "hunt.far") && node.task == game->hunt.task && node.depth == 0);
  CHECK(node.arguments.count == 1 && node.arguments.data[0].as.integer == game->deer.as.integer);
  OK(dandori_plan_node(&plan, 1, &node));
  CHECK(is(node.name, "shoot") && is(node.method, "") && node.depth == 1 && node.cost == 1000);
  CHECK(dandori_plan_node(&plan, 2, &node) == DANDORI_NOT_FOUND);
  OK(dandori_plan_preference(&plan, 0, &preference));
  CHECK(is(preference.name, "snare.unused") && preference.kept && !preference.hard && preference.penalty == 0);
  CHECK(dandori_plan_preference(&plan, 1, &preference) == DANDORI_NOT_FOUND);

  game->hunt.details = 0;
  OK(dandori_planner_find(game->planner, state, &game->hunt, &plan));
  CHECK(plan.node_count == 0 && dandori_plan_node(&plan, 0, &node) == DANDORI_NOT_FOUND);
  OK(dandori_destroy(domain));
  OK(dandori_destroy(state));
}

static void test_declarations(Game* game) {
  DandoriVarInfo vars[4] = {0};
  DandoriTaskInfo tasks[3];
  DandoriType index;
  DandoriParameter parameter;
  size_t count = 0;
  OK(dandori_domain_vars(game->domain, vars, 3, &count));
  CHECK(count == 4 && vars[3].name.data == NULL);
  CHECK(is(vars[0].name, "weight") && vars[0].shared && vars[0].type.kind == DANDORI_FLOAT && vars[0].index_count == 1);
  CHECK(is(vars[2].name, "arrows") && !vars[2].shared && is(vars[2].type.name, "int") && vars[2].var == game->arrows);
  OK(dandori_domain_indices(game->domain, vars[0].var, &index, 1, &count));
  CHECK(count == 1 && index.kind == DANDORI_OBJECT && is(index.name, "Prey"));

  OK(dandori_domain_tasks(game->domain, tasks, 3, &count));
  CHECK(count == 3 && is(tasks[0].name, "shoot") && tasks[0].primitive && tasks[0].parameter_count == 1);
  CHECK(tasks[2].task == game->hunt.task && !tasks[2].primitive);
  OK(dandori_domain_parameters(game->domain, game->hunt.task, &parameter, 1, &count));
  CHECK(count == 1 && is(parameter.name, "p") && is(parameter.type.name, "Prey"));

  CHECK(dandori_domain_tasks(game->domain, NULL, 1, &count) == DANDORI_NULL);
  CHECK(dandori_domain_indices(game->domain, 0, NULL, 0, &count) == DANDORI_NOT_FOUND);
  CHECK(dandori_domain_parameters(game->domain, 0, NULL, 0, &count) == DANDORI_NOT_FOUND);
}

static void test_bad_handles(Game* game) {
  DandoriHandle made = 1, other, others_world;
  DandoriPlan plan;
  CHECK(dandori_world_create(0, &made) == DANDORI_NULL && made == 0);
  CHECK(dandori_world_create(game->library, NULL) == DANDORI_NULL);
  CHECK(dandori_world_create(0x123456789, &made) == DANDORI_STALE);
  CHECK(dandori_world_create(game->domain, &made) == DANDORI_WRONG_TYPE);
  CHECK(strcmp(dandori_last_error(), "expected a library, but the handle is that of a domain") == 0);
  CHECK(dandori_set(game->planner, game->arrows, NULL, 0, integer(1)) == DANDORI_WRONG_TYPE);
  CHECK(dandori_planner_find(game->planner, game->state, NULL, &plan) == DANDORI_NULL);

  OK(dandori_library_create(NULL, &other));
  OK(dandori_world_create(other, &others_world));
  CHECK(dandori_state_create(game->domain, others_world, 0, &made) == DANDORI_STALE);
  OK(dandori_destroy(other));
  OK(dandori_library_create(NULL, &made)); /* takes the same slot */
  CHECK(dandori_library_add(other, hunter.data, hunter.size, NULL) == DANDORI_STALE);
  CHECK(dandori_destroy(other) == DANDORI_STALE);
  OK(dandori_destroy(made));
  OK(dandori_destroy(others_world));
}

static void test_rounding_mode(Game* game) {
  DandoriVar weight;
  DandoriValue value;
  OK(dandori_domain_var(game->domain, "weight", &weight));
  CHECK(fesetround(FE_DOWNWARD) == 0);
  CHECK(plans(game, game->state, "shoot", 1000) && game->asked_rounding_down && rounds_down());
  OK(dandori_set(game->world, weight, &game->deer, 1, integer(16777219)));
  OK(dandori_get(game->world, weight, &game->deer, 1, &value));
  CHECK(value.as.real == 16777220.0F);
  CHECK(fesetround(FE_TONEAREST) == 0);
}

static void test_bad_values(Game* game) {
  DandoriValue value;
  DandoriVar var;
  DandoriPlan plan;
  DandoriStep step;
  CHECK(dandori_library_add(game->library, hunter.data, 20, "cut.htnb") == DANDORI_BAD_MODULE);
  CHECK(strstr(dandori_last_error(), "cut.htnb: ") == dandori_last_error());
  CHECK(dandori_domain_var(game->domain, "arows", &var) == DANDORI_NOT_FOUND);
  CHECK(dandori_set(game->state, 1000000, NULL, 0, integer(1)) == DANDORI_NOT_FOUND);
  CHECK(dandori_get(game->state, 0, NULL, 0, &value) == DANDORI_NOT_FOUND);
  CHECK(dandori_set(game->state, game->arrows, NULL, 0, real(1)) == DANDORI_WRONG_TYPE);
  CHECK(dandori_set(game->state, game->arrows, NULL, 1, integer(1)) == DANDORI_NULL);
  CHECK(dandori_set(game->state, game->arrows, &game->deer, 1, integer(1)) == DANDORI_WRONG_TYPE);
  for (int kind = DANDORI_STRING; kind <= DANDORI_OBJECT + 1; ++kind) {
    for (uint32_t generation = 0; generation < 2; ++generation) {
      const DandoriValue forged = {(uint8_t)kind, {-5}, generation};
      CHECK(dandori_set(game->state, game->target, NULL, 0, forged) != DANDORI_OK);
    }
  }

  OK(dandori_planner_find(game->planner, game->state, &game->hunt, &plan));
  CHECK(dandori_plan_step(&plan, 1, &step) == DANDORI_NOT_FOUND);
  OK(dandori_world_remove(game->world, game->deer));
  CHECK(dandori_world_remove(game->world, game->deer) == DANDORI_STALE);
  CHECK(dandori_set(game->state, game->target, NULL, 0, game->deer) == DANDORI_STALE);
  CHECK(dandori_planner_find(game->planner, game->state, &game->hunt, &plan) == DANDORI_WRONG_TYPE);
}

static void test_agents(Game* game) {
  DandoriAgent listed[2];
  size_t count = 0;
  OK(add_agent(game));
  OK(dandori_crowd_agents(game->crowd, listed, 2, &count));
  CHECK(count == 1 && listed[0] == game->agent);
  tick(game, 5);
  CHECK(logged(game, "plan shoot; start shoot; tick Attack; tick Attack; tick Attack; "));
  CHECK(agents_int(game, game->arrows) == 0);

  OK(dandori_agent_force(game->crowd, game->agent, "chase", NULL, 0, 10));
  OK(dandori_crowd_act(game->crowd, 0.1F, DANDORI_NO_BUDGET, NULL));
  OK(dandori_end_tick(game->world, &game->crowd, 1, 0.1F));
  CHECK(logged(game, "plan stalk; start stalk; "));
  OK(dandori_agent_finish(game->crowd, game->agent, game->serial, DANDORI_SUCCESS));
  tick(game, 2);
  CHECK(logged(game, ""));
  CHECK(dandori_agent_finish(game->crowd, game->agent, game->serial, DANDORI_SUCCESS) == DANDORI_STALE);

  OK(dandori_agent_force(game->crowd, game->agent, "chase", NULL, 0, 10));
  tick(game, 1);
  OK(dandori_agent_remove(game->crowd, game->agent));
  CHECK(logged(game, "plan stalk; start stalk; abort Attack; "));
  CHECK(dandori_agent_stop(game->crowd, game->agent) == DANDORI_STALE);
  CHECK(dandori_agent_set(game->crowd, 0, game->arrows, NULL, 0, integer(1)) == DANDORI_STALE);
}

static void count_unmet(void* user, const DandoriEvent* event) {
  if (!is(event->reason, "unmet")) return;
  CHECK(is(event->promise_variable, "open") && event->promise_index.count == 1);
  CHECK(event->promise_value.kind == DANDORI_BOOL && event->promise_value.as.integer == 1);
  ++*(int*)user;
}

static void test_unmet_promise(void) {
  int unmet = 0;
  Game game = {0};
  OK(dandori_library_create(NULL, &game.library));
  OK(dandori_library_add(game.library, burglar.data, burglar.size, "burglar"));
  OK(dandori_library_link(game.library, &(DandoriLoadout){0}, &game.domain));
  OK(dandori_world_create(game.library, &game.world));
  OK(dandori_crowd_create(game.world, &(DandoriCrowdOptions){.on_event = count_unmet, .user = &unmet}, &game.crowd));
  OK(dandori_crowd_add(game.crowd, game.domain, 0, 0, &game.agent));
  tick(&game, 11);
  CHECK(unmet == 1);
  tear_down(&game);
}

static void test_steering(Game* game) {
  uint64_t entity = 0;
  OK(add_agent(game));
  OK(dandori_agent_user(game->crowd, game->agent, &entity));
  CHECK(entity == 7);
  tick(game, 1);
  OK(dandori_agent_stop(game->crowd, game->agent));
  tick(game, 2);
  CHECK(logged(game, "plan shoot; start shoot; abort Attack; "));

  game->hidden = 1;
  OK(dandori_agent_resume(game->crowd, game->agent));
  tick(game, 1);
  CHECK(logged(game, "plan stalk; start stalk; "));
  game->hidden = 0;
  CHECK(dandori_agent_notify(game->crowd, 0, "audible") == DANDORI_NOT_FOUND);
  OK(dandori_agent_notify(game->crowd, 0, "visible"));
  tick(game, 1);
  CHECK(logged(game, "abort Attack; start shoot; "));

  tick(game, 3);
  CHECK(logged(game, "tick Attack; tick Attack; tick Attack; ") && agents_int(game, game->arrows) == 0);
  OK(dandori_agent_reset(game->crowd, game->agent, game->arrows));
  CHECK(agents_int(game, game->arrows) == 1);
  OK(dandori_agent_force(game->crowd, game->agent, "chase", NULL, 0, 10));
  OK(dandori_agent_release(game->crowd, game->agent));
  tick(game, 1);
  CHECK(logged(game, ""));
}

static void test_names(Game* game) {
  DandoriValue value;
  DandoriText name;
  OK(dandori_library_object(game->library, "boar", &value));
  OK(dandori_library_name(game->library, value, &name));
  CHECK(value.kind == DANDORI_OBJECT && is(name, "boar"));
  CHECK(dandori_library_object(game->library, "bear", &value) == DANDORI_NOT_FOUND);
  OK(dandori_library_string(game->library, "tally-ho", &value));
  OK(dandori_library_name(game->library, value, &name));
  CHECK(value.kind == DANDORI_STRING && is(name, "tally-ho"));
}

static void keep_save(void* user, const void* save, size_t size) {
  Bytes* kept = user;
  CHECK(size <= sizeof kept->data);
  memcpy(kept->data, save, size);
  kept->size = size;
}

static void on_loss(void* user, const DandoriLoss* loss) {
  if (is(loss->what, "variable") && is(loss->name, "target")) note(user, "lost", loss->name);
}

static void test_saves(Game* game) {
  static Bytes save;
  OK(add_agent(game));
  tick(game, 2);
  OK(dandori_save(game->world, &game->crowd, 1, keep_save, &save));
  tick(game, 3);
  game->log[0] = '\0';
  CHECK(dandori_restore(game->world, &game->crowd, 1, save.data, save.size - 1, NULL, NULL) == DANDORI_BAD_SAVE);
  CHECK(agents_int(game, game->arrows) == 0);
  OK(dandori_restore(game->world, &game->crowd, 1, save.data, save.size, on_loss, game));
  CHECK(agents_int(game, game->arrows) == 1);
  tick(game, 3);
  CHECK(logged(game, "tick Attack; tick Attack; "));
}

static int is_capture(const Bytes* file) { return file->size > 16 && memcmp(file->data, "HTNC", 4) == 0; }

static void test_captures(Game* game) {
  static Bytes of_query, of_agent;
  DandoriPlan plan;
  game->capturing = 1;
  CHECK(dandori_planner_capture(game->planner, game->state, &game->hunt, &plan, NULL, NULL) == DANDORI_NULL);
  OK(dandori_planner_capture(game->planner, game->state, &game->hunt, &plan, keep_save, &of_query));
  CHECK(is_plan(&plan, "shoot", 1000) && is_capture(&of_query));

  OK(add_agent(game));
  CHECK(dandori_agent_capture(game->crowd, game->agent, keep_save, &of_agent) == DANDORI_NOT_FOUND);
  tick(game, 1);
  OK(dandori_agent_capture(game->crowd, game->agent, keep_save, &of_agent));
  CHECK(is_capture(&of_agent));
  CHECK(dandori_agent_capture(game->crowd, 0, keep_save, &of_agent) == DANDORI_STALE);
}

static void test_reload_and_equip(Game* game) {
  DandoriDomain domain;
  DandoriVar stamina;
  OK(add_agent(game));
  OK(dandori_agent_set(game->crowd, game->agent, game->arrows, NULL, 0, integer(9)));
  DandoriModule module = {hunter_later.data, 20, "later"};
  CHECK(dandori_reload(game->world, &game->crowd, 1, &module, 1, NULL, NULL) == DANDORI_BAD_MODULE);
  module.size = hunter_later.size;
  OK(dandori_reload(game->world, &game->crowd, 1, &module, 1, on_loss, game));
  CHECK(logged(game, "lost target; "));

  CHECK(dandori_agent_equip(game->crowd, game->agent, game->domain) == DANDORI_STALE);
  OK(dandori_library_link(game->library, NULL, &domain));
  OK(dandori_agent_equip(game->crowd, game->agent, domain));
  OK(dandori_domain_var(domain, "stamina", &stamina));
  CHECK(agents_int(game, game->arrows) == 9 && agents_int(game, stamina) == 7);
  OK(dandori_destroy(domain));
}

static int32_t start_standing(void* user, DandoriActionCall* call) {
  (void)user;
  (void)call;
  return DANDORI_RUNNING;
}

static DandoriCode link_patrol(Game* game, int32_t stops) {
  const DandoriSkillArgument arguments[] = {{"route", NULL, {.kind = DANDORI_LIST, .as.integer = stops}},
                                            {NULL, "well", {0}},
                                            {NULL, "gate", {0}},
                                            {"wary", NULL, {.kind = DANDORI_BOOL, .as.integer = 1}}};
  const DandoriSkillUse use = {"Patrol", NULL, arguments, 4};
  const DandoriLoadout loadout = {.skills = &use, .skill_count = 1};
  return dandori_library_link(game->library, &loadout, &game->domain);
}

static void set_up_watch(Game* game) {
  const DandoriAction stand = {.start = start_standing};
  OK(dandori_library_create(NULL, &game->library));
  OK(dandori_library_add(game->library, watch.data, watch.size, NULL));
  OK(dandori_library_bind_action(game->library, "Stand", &stand));
  CHECK(link_patrol(game, 3) == DANDORI_WRONG_TYPE && link_patrol(game, -1) == DANDORI_WRONG_TYPE);
  CHECK(link_patrol(game, 1) == DANDORI_NULL);
  OK(link_patrol(game, 2));
  OK(dandori_world_create(game->library, &game->world));
}

static void test_lists(void) {
  Game game = {0};
  const DandoriValue items[] = {integer(4), integer(5), integer(6), integer(7)}, second = integer(1), wrong = real(1);
  DandoriVar heard;
  DandoriValue item;
  DandoriPlan plan;
  size_t size = 0;
  set_up_watch(&game);
  OK(dandori_state_create(game.domain, game.world, 0, &game.state));
  OK(dandori_domain_var(game.domain, "heard", &heard));
  OK(dandori_domain_capacity(game.domain, heard, &size));
  CHECK(size == 3);
  OK(dandori_set_list(game.state, heard, items, 2));
  CHECK(dandori_set_list(game.state, heard, items, 4) == DANDORI_TOO_LARGE);
  CHECK(dandori_set_list(game.state, heard, &wrong, 1) == DANDORI_WRONG_TYPE);
  CHECK(dandori_size(game.world, heard, &size) == DANDORI_NOT_FOUND);
  OK(dandori_size(game.state, heard, &size));
  OK(dandori_get(game.state, heard, &second, 1, &item));
  CHECK(size == 2 && item.as.integer == 5);

  /* No list's size is listed, and no task that stands for a loop. */
  OK(dandori_domain_vars(game.domain, NULL, 0, &size));
  CHECK(size == 4);
  OK(dandori_domain_tasks(game.domain, NULL, 0, &size));
  CHECK(size == 2);
  OK(dandori_planner_create(game.library, 0, &game.planner));
  OK(dandori_domain_task(game.domain, "Patrol.round", &game.hunt.task));
  OK(dandori_planner_find(game.planner, game.state, &game.hunt, &plan));
  CHECK(plan.step_count == 2);
  tear_down(&game);
}

static void hear_sharing(void* user, const DandoriEvent* event) {
  static const char* const words[] = {"received", "dropped", "hold", "release"};
  if (event->kind >= DANDORI_EVENT_RECEIVED) note(user, words[event->kind - DANDORI_EVENT_RECEIVED], event->name);
}

static void test_events_and_holds(void) {
  Game game = {0};
  const DandoriCrowdOptions options = {.on_event = hear_sharing, .user = &game};
  DandoriValue alarm[2], item;
  const DandoriValue first = integer(0);
  DandoriVar heard, self;
  DandoriHold hold;
  size_t size = 0;
  uint64_t dropped = 0;
  const DandoriOption mailbox = {DANDORI_OPTION_MAILBOX_SIZE, 2};
  set_up_watch(&game);
  OK(dandori_crowd_create_with(game.world, &options, &mailbox, 1, &game.crowd));
  OK(dandori_crowd_add(game.crowd, game.domain, 0, 0, &game.agent));
  OK(dandori_domain_var(game.domain, "heard", &heard));
  OK(dandori_domain_var(game.domain, "self", &self));
  OK(dandori_library_object(game.library, "well", &alarm[0]));
  OK(dandori_agent_set(game.crowd, game.agent, self, NULL, 0, alarm[0]));
  OK(dandori_crowd_tick(game.crowd, 1, DANDORI_NO_BUDGET, NULL));
  CHECK(logged(&game, "hold tower; "));
  OK(dandori_agent_holds(game.crowd, game.agent, &hold, 1, &size));
  CHECK(size == 1 && is(hold.resource, "tower") && hold.arguments.data[0].as.integer == alarm[0].as.integer);

  alarm[1] = integer(1);
  CHECK(dandori_agent_send(game.crowd, game.agent, "Alarm", alarm, 1) == DANDORI_WRONG_TYPE);
  CHECK(dandori_crowd_broadcast(game.crowd, "Alarum", alarm, 2) == DANDORI_NOT_FOUND);
  CHECK(strcmp(dandori_last_error(), "there is no event 'Alarum'") == 0);
  OK(dandori_agent_send(game.crowd, game.agent, "Alarm", alarm, 2));
  alarm[1] = integer(2);
  OK(dandori_crowd_send_to(game.crowd, alarm[0], "Alarm", alarm, 2));
  alarm[1] = integer(3);
  OK(dandori_crowd_broadcast(game.crowd, "Alarm", alarm, 2));
  OK(dandori_crowd_tick(game.crowd, 1, DANDORI_NO_BUDGET, NULL));
  CHECK(logged(&game, "dropped Alarm; received Alarm; received Alarm; "));
  OK(dandori_crowd_stat(game.crowd, DANDORI_STAT_DROPPED, &dropped));
  OK(dandori_agent_size(game.crowd, game.agent, heard, &size));
  OK(dandori_agent_get(game.crowd, game.agent, heard, &first, 1, &item));
  CHECK(dropped == 1 && size == 2 && item.as.integer == 2);
  OK(dandori_agent_set_list(game.crowd, game.agent, heard, NULL, 0));
  OK(dandori_agent_size(game.crowd, game.agent, heard, &size));
  CHECK(size == 0);

  OK(dandori_agent_remove(game.crowd, game.agent));
  CHECK(logged(&game, "release tower; "));
  CHECK(dandori_agent_send(game.crowd, game.agent, "Alarm", alarm, 2) == DANDORI_STALE);
  tear_down(&game);
}

static void test_each_allocation_failing(void) {
  long failures = 0;
  for (DandoriCode code = DANDORI_OUT_OF_MEMORY; code != DANDORI_OK; ++failures) {
    Game game = {.allowed = failures};
    DandoriPlan plan;
    code = set_up(&game);
    if (code == DANDORI_OK) code = dandori_planner_find(game.planner, game.state, &game.hunt, &plan);
    if (code == DANDORI_OK) code = add_agent(&game);
    CHECK(code == (game.allowed < 0 ? DANDORI_OUT_OF_MEMORY : DANDORI_OK));
    game.allowed = -1;
    if (game.planner != 0) CHECK(plans(&game, game.state, "shoot", 1000));
    tear_down(&game);
  }
  CHECK(failures > 10);
}

int main(int count, char** arguments) {
  void (*const tests[])(Game*) = {test_planning,     test_loadout,          test_bad_handles, test_bad_values,
                                  test_agents,       test_steering,         test_names,       test_saves,
                                  test_captures,     test_reload_and_equip, test_details,     test_declarations,
                                  test_rounding_mode};
  CHECK(count == 2);
  read_module(arguments[1], "hunter", &hunter);
  read_module(arguments[1], "hunter_later", &hunter_later);
  read_module(arguments[1], "burglar", &burglar);
  read_module(arguments[1], "watch", &watch);
  for (size_t at = 0; at < sizeof tests / sizeof *tests; ++at) {
    Game game = {.allowed = -1};
    OK(set_up(&game));
    tests[at](&game);
    tear_down(&game);
  }
  test_unmet_promise();
  test_lists();
  test_events_and_holds();
  test_each_allocation_failing();
  return 0;
}
