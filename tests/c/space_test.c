/* Vectors, bodies, the ground, layers and steering, from C99. The argument is the folder of the compiled modules. */
#include "checks.h"

static Bytes scout, trails;

typedef struct Scene {
  long allocations;
  size_t bytes;
  DandoriLibrary library;
  DandoriDomain domain;
  DandoriWorld world;
  DandoriState state;
  DandoriPlanner planner;
  DandoriValue me, foe;
  DandoriVec3 moved_to, planned, promised;
} Scene;

static void* allocate(void* user, size_t size) {
  Scene* scene = user;
  ++scene->allocations;
  scene->bytes += size;
  return malloc(size);
}

static void release(void* user, void* memory, size_t size) {
  ((Scene*)user)->bytes -= size;
  free(memory);
}

static DandoriVec3 vec3(float x, float y, float z) { return (DandoriVec3){x, y, z}; }
static DandoriValue part(float value) { return (DandoriValue){.kind = DANDORI_VECTOR, .as.real = value}; }
static int is_at(DandoriVec3 vector, float x, float y, float z) {
  return vector.x == x && vector.y == y && vector.z == z;
}
static DandoriVec3 vector_at(const DandoriValue* parts) {
  CHECK(parts[0].kind == DANDORI_VECTOR && parts[1].kind == DANDORI_VECTOR && parts[2].kind == DANDORI_VECTOR);
  return vec3(parts[0].as.real, parts[1].as.real, parts[2].as.real);
}

static void wind(void* user, uint64_t asker, const DandoriValue* arguments, size_t count, DandoriValue* answer) {
  CHECK(user && asker == 0 && count == 3);
  for (size_t at = 0; at < 3; ++at) answer[at] = part(arguments[at].as.real * 2);
}

static void perches(void* user, uint64_t asker, const DandoriValue* arguments, size_t count, DandoriItems* items) {
  const DandoriValue found[] = {part(1), part(0), part(0), part(5), arguments[1], part(7)};
  CHECK(user && asker == 0 && count == 3);
  CHECK(dandori_items_add(items, found, 2) == DANDORI_WRONG_TYPE);
  OK(dandori_items_add(items, found, 6));
  while (dandori_items_add(items, found, 3) == DANDORI_OK) continue;
  CHECK(strstr(dandori_last_error(), "no room"));
}

static int32_t move_to(void* user, DandoriActionCall* call) {
  CHECK(call->arguments.count == 5 && call->arguments.data[0].as.integer == 2);
  CHECK(call->arguments.data[4].kind == DANDORI_BOOL && call->arguments.data[4].as.integer == 1);
  ((Scene*)user)->moved_to = vector_at(call->arguments.data + 1);
  return DANDORI_SUCCESS;
}

static void set_up(Scene* scene) {
  const DandoriAllocator allocator = {allocate, release, scene};
  const DandoriAction action = {.start = move_to, .user = scene};
  const DandoriLoadout loadout = {.agent = "Scout"};
  OK(dandori_library_create(&allocator, &scene->library));
  OK(dandori_library_add(scene->library, scout.data, scout.size, "scout.htnb"));
  OK(dandori_library_bind_def(scene->library, "wind", wind, scene));
  OK(dandori_library_bind_query(scene->library, "perches", perches, scene));
  OK(dandori_library_bind_action(scene->library, "MoveTo", &action));
  OK(dandori_library_link(scene->library, &loadout, &scene->domain));
  OK(dandori_library_object(scene->library, "me", &scene->me));
  OK(dandori_library_object(scene->library, "foe", &scene->foe));
  OK(dandori_world_create(scene->library, &scene->world));
  OK(dandori_state_create(scene->domain, scene->world, 0, &scene->state));
  OK(dandori_planner_create(scene->library, 0, &scene->planner));
}

static void tear_down(Scene* scene) {
  const DandoriHandle handles[] = {scene->library, scene->domain, scene->world, scene->state, scene->planner};
  for (size_t at = 0; at < sizeof handles / sizeof *handles; ++at) OK(dandori_destroy(handles[at]));
  CHECK(scene->bytes == 0);
}

static DandoriVar var_of(const Scene* scene, const char* name) {
  DandoriVar var = 0;
  OK(dandori_domain_var(scene->domain, name, &var));
  return var;
}

/* The arguments of the first step of a task's plan. */
static const DandoriValue* first_step(const Scene* scene, const char* task) {
  DandoriQuery query = {0};
  DandoriPlan plan;
  DandoriStep step;
  OK(dandori_domain_task(scene->domain, task, &query.task));
  OK(dandori_planner_find(scene->planner, scene->state, &query, &plan));
  OK(dandori_plan_step(&plan, 0, &step));
  CHECK(step.arguments.count == 5);
  return step.arguments.data;
}

static void place_both(const Scene* scene) {
  const DandoriBody bodies[] = {{.object = scene->me, .position = {0.5F, 0, 0.5F}, .facing = {0, 0, 1}},
                                {.object = scene->foe, .position = {2.5F, 0, 0.5F}, .velocity = {1, 2, 3}}};
  OK(dandori_world_place(scene->world, bodies, 2));
}

static void test_variables(Scene* scene) {
  const DandoriVar aim = var_of(scene, "aim"), trail = var_of(scene, "trail"), home = var_of(scene, "home");
  const DandoriValue stops[] = {part(1), part(2), part(3), part(4), part(5), part(6), part(7), part(8), part(9)};
  const DandoriValue second = integer(1);
  DandoriVec3 vector;
  DandoriValue value;
  DandoriVarInfo vars[16];
  size_t count = 0;
  OK(dandori_set_vector(scene->state, aim, NULL, 0, vec3(1, 2, 3)));
  OK(dandori_get_vector(scene->state, aim, NULL, 0, &vector));
  CHECK(is_at(vector, 1, 2, 3));
  OK(dandori_set_vector(scene->world, home, &scene->foe, 1, vec3(4, 5, 6)));
  OK(dandori_get_vector(scene->world, home, &scene->foe, 1, &vector));
  CHECK(is_at(vector, 4, 5, 6));
  CHECK(dandori_get(scene->state, aim, NULL, 0, &value) == DANDORI_WRONG_TYPE &&
        strstr(dandori_last_error(), "_vector"));
  CHECK(dandori_set(scene->state, aim, NULL, 0, part(1)) == DANDORI_WRONG_TYPE &&
        strstr(dandori_last_error(), "_vector"));
  CHECK(dandori_get_vector(scene->state, var_of(scene, "self"), NULL, 0, &vector) == DANDORI_WRONG_TYPE);
  CHECK(dandori_set_vector(scene->state, aim, NULL, 0, vec3(0, strtof("inf", NULL), 0)) == DANDORI_WRONG_TYPE);

  CHECK(dandori_set_list(scene->state, trail, stops, 9) == DANDORI_TOO_LARGE);
  CHECK(dandori_set_list(scene->state, trail, stops, 5) == DANDORI_WRONG_TYPE);
  OK(dandori_set_list(scene->state, trail, stops, 6));
  OK(dandori_size(scene->state, trail, &count));
  OK(dandori_get_vector(scene->state, trail, &second, 1, &vector));
  CHECK(count == 2 && is_at(vector, 4, 5, 6));

  OK(dandori_domain_vars(scene->domain, vars, 16, &count));
  CHECK(count == 8 && is(vars[1].name, "position") && vars[1].type.kind == DANDORI_VECTOR);
}

static void test_plans(Scene* scene) {
  const DandoriValue arguments[] = {{.kind = DANDORI_INT, .as.integer = 4},
                                    {.kind = DANDORI_VECTOR, .as.real = 1},
                                    {.kind = DANDORI_VECTOR, .as.real = 2},
                                    {.kind = DANDORI_VECTOR, .as.real = 3}};
  DandoriQuery query = {.arguments = {arguments, 4}, .details = 1};
  DandoriPlan plan;
  DandoriStep step;
  DandoriNode root;
  OK(dandori_domain_task(scene->domain, "blow", &query.task));
  for (int round = 0; round < 3; ++round) {
    const long before = scene->allocations;
    OK(dandori_planner_find(scene->planner, scene->state, &query, &plan));
    OK(dandori_plan_step(&plan, 0, &step));
    OK(dandori_plan_node(&plan, 0, &root));
    CHECK(step.arguments.count == 5 && step.arguments.data[0].as.integer == 4);
    CHECK(is_at(vector_at(step.arguments.data + 1), 2, 4, 6));
    CHECK(root.arguments.count == 4 && is_at(vector_at(root.arguments.data + 1), 1, 2, 3));
    CHECK(round < 2 || scene->allocations == before);
  }
  query.arguments.count = 3;
  CHECK(dandori_planner_find(scene->planner, scene->state, &query, &plan) == DANDORI_WRONG_TYPE);

  CHECK(is_at(vector_at(first_step(scene, "turn") + 1), 0, 0, -1));
  OK(dandori_world_set_up(scene->world, DANDORI_UP_Z));
  CHECK(is_at(vector_at(first_step(scene, "turn") + 1), 0, 1, 0));
  CHECK(dandori_world_set_up(scene->world, 256) == DANDORI_WRONG_TYPE);
}

static void test_extern_query(Scene* scene) {
  OK(dandori_set_vector(scene->state, var_of(scene, "aim"), NULL, 0, vec3(0, 6, 0)));
  CHECK(is_at(vector_at(first_step(scene, "perch") + 1), 5, 6, 7));
}

static void test_loadout(Scene* scene) {
  const DandoriValue six_parts = {.kind = DANDORI_LIST, .as.integer = 6};
  DandoriSkillArgument arguments[] = {{"post", NULL, part(1)},    {NULL, NULL, part(2)},      {NULL, NULL, part(3)},
                                      {"stops", NULL, six_parts}, {NULL, NULL, part(0)},      {NULL, NULL, part(0)},
                                      {NULL, NULL, part(0)},      {NULL, NULL, part(7)},      {NULL, NULL, part(8)},
                                      {NULL, NULL, part(9)},      {"speed", NULL, integer(5)}};
  const DandoriSkillUse use = {"Rounds", NULL, arguments, 11};
  const DandoriLoadout loadout = {.skills = &use, .skill_count = 1};
  DandoriQuery query = {0};
  DandoriPlan plan;
  DandoriStep post, stop;
  OK(dandori_destroy(scene->domain));
  OK(dandori_destroy(scene->state));
  arguments[2].name = "z";
  CHECK(dandori_library_link(scene->library, &loadout, &scene->domain) == DANDORI_WRONG_TYPE);
  arguments[2].name = NULL;
  OK(dandori_library_link(scene->library, &loadout, &scene->domain));
  OK(dandori_state_create(scene->domain, scene->world, 0, &scene->state));
  OK(dandori_domain_task(scene->domain, "Rounds.walk", &query.task));
  OK(dandori_planner_find(scene->planner, scene->state, &query, &plan));
  OK(dandori_plan_step(&plan, 0, &post));
  OK(dandori_plan_step(&plan, 1, &stop));
  CHECK(post.arguments.data[0].as.integer == 5 && is_at(vector_at(post.arguments.data + 1), 1, 2, 3));
  CHECK(stop.arguments.data[0].as.integer == 2 && is_at(vector_at(stop.arguments.data + 1), 7, 8, 9));
}

static int scratches;
static void* make_scratch(void* user) {
  ++scratches;
  return user;
}
static void free_scratch(void* scratch) {
  CHECK(scratch);
  --scratches;
}
static int32_t never_clear(void* user, void* scratch, DandoriVec3 from, DandoriVec3 to) {
  CHECK(user == scratch && from.x < to.x);
  return 0;
}
static float long_way(void* user, void* scratch, DandoriVec3 from, DandoriVec3 to) {
  CHECK(user == scratch);
  return 10 * (to.x - from.x);
}
static void on_a_ledge(void* user, void* scratch, DandoriVec3 place, DandoriVec3* nearest) {
  CHECK(user == scratch);
  nearest->y = place.y + 3;
}

static void test_ground(Scene* scene) {
  const DandoriGround ground = {.user = scene,
                                .nearest_walkable = on_a_ledge,
                                .clear_line = never_clear,
                                .path_length = long_way,
                                .make_scratch = make_scratch,
                                .free_scratch = free_scratch};
  place_both(scene);
  OK(dandori_world_set_ground(scene->world, &ground));
  const DandoriValue* found = first_step(scene, "survey");
  CHECK(found[0].as.real == 20 && found[1].as.integer == 0 && is_at(vector_at(found + 2), 0, 3, 0) && scratches == 1);
  OK(dandori_world_set_ground(scene->world, NULL));
  found = first_step(scene, "survey");
  CHECK(found[0].as.real == 2 && found[1].as.integer == 1);
}

static void test_grid(Scene* scene) {
  const DandoriGridOptions options = {.width = 3, .height = 2}, empty = {0};
  const DandoriTerrain wall = {.blocks_sight = 1};
  const DandoriCell middle = {1, 0}, outside = {3, 0};
  const DandoriVec3 from = {0.5F, 0, 0.5F}, to = {2.5F, 0, 0.5F};
  DandoriGrid grid;
  DandoriPathFinder finder;
  DandoriVec3 corners[8], place;
  DandoriTerrain terrain;
  DandoriCell cell;
  size_t count = 0;
  float length = 0;
  int32_t walkable = 1, is_clear = 1, reachable = 0;
  CHECK(dandori_grid_create(scene->library, &empty, &grid) != DANDORI_OK && grid == 0);
  OK(dandori_grid_create(scene->library, &options, &grid));
  OK(dandori_grid_set(grid, middle, wall));
  CHECK(dandori_grid_set(grid, outside, wall) == DANDORI_NOT_FOUND);
  OK(dandori_grid_terrain(grid, middle, &terrain));
  OK(dandori_grid_center(grid, middle, &place));
  OK(dandori_grid_cell_at(grid, place, &cell));
  OK(dandori_grid_walkable(grid, place, &walkable));
  OK(dandori_grid_clear_line(grid, from, to, &is_clear));
  CHECK(terrain.blocks_sight && terrain.cost == 1 && cell.column == 1 && cell.row == 0 && !walkable && !is_clear);
  OK(dandori_grid_nearest_walkable(grid, vec3(1.9F, 0, 0.5F), &place));
  CHECK(is_at(place, 2.5F, 0, 0.5F));

  OK(dandori_path_finder_create(grid, &finder));
  OK(dandori_world_set_grid(scene->world, grid));
  OK(dandori_destroy(grid));
  OK(dandori_path_finder_reachable(finder, from, to, &reachable));
  OK(dandori_path_finder_length(finder, from, to, &length));
  OK(dandori_path_finder_path(finder, from, to, corners, 8, &count));
  CHECK(reachable && length > 2 && count > 1 && corners[0].z > 1 && is_at(corners[count - 1], 2.5F, 0, 0.5F));
  OK(dandori_destroy(finder));
  place_both(scene);
  const DandoriValue* found = first_step(scene, "survey");
  CHECK(found[0].as.real == length && found[1].as.integer == 0);
}

static void on_event(void* user, const DandoriEvent* event) {
  Scene* scene = user;
  DandoriStep step;
  if (is(event->reason, "unmet")) {
    CHECK(event->promise_value.kind == DANDORI_VECTOR);
    scene->promised = event->promise_vector;
  }
  if (event->kind != DANDORI_EVENT_PLAN) return;
  OK(dandori_plan_step(&event->plan, 0, &step));
  scene->planned = vector_at(step.arguments.data);
  CHECK(event->arguments.count == 3 && vector_at(event->arguments.data).x == scene->planned.x);
}

static void test_agents(Scene* scene) {
  const DandoriCrowdOptions options = {.on_event = on_event, .user = scene};
  const DandoriOption further[] = {{DANDORI_OPTION_PLACE_TOLERANCE, 0.5}, {DANDORI_OPTION_SENSE_INTERVAL, 0}, {99, 1}};
  const DandoriOption negative = {DANDORI_OPTION_MAILBOX_SIZE, -1};
  const DandoriValue noise[] = {part(3), part(0), part(4)};
  const DandoriGround ground = {.clear_line = never_clear};
  const DandoriVar heard = var_of(scene, "heard");
  DandoriCrowd crowd;
  DandoriAgent agent;
  DandoriVec3 vector;
  uint64_t rays = 0;
  place_both(scene);
  CHECK(dandori_crowd_create_with(scene->world, &options, further, 3, &crowd) == DANDORI_NOT_FOUND);
  CHECK(dandori_crowd_create_with(scene->world, &options, &negative, 1, &crowd) == DANDORI_WRONG_TYPE);
  OK(dandori_crowd_create_with(scene->world, &options, further, 2, &crowd));
  OK(dandori_crowd_add(crowd, scene->domain, 0, 0, &agent));
  OK(dandori_agent_set_vector(crowd, agent, heard, NULL, 0, vec3(9, 0, 0)));
  OK(dandori_world_set_ground(scene->world, &ground));
  OK(dandori_crowd_tick(crowd, 1, DANDORI_NO_BUDGET, NULL));
  OK(dandori_crowd_stat(crowd, DANDORI_STAT_RAYS, &rays));
  CHECK(rays > 0 && scene->moved_to.x == 0);

  OK(dandori_crowd_send_near(crowd, vec3(50, 0, 0), 10, "Noise", noise, 3));
  OK(dandori_crowd_tick(crowd, 1, DANDORI_NO_BUDGET, NULL));
  OK(dandori_agent_get_vector(crowd, agent, heard, NULL, 0, &vector));
  CHECK(is_at(vector, 9, 0, 0));
  OK(dandori_world_set_ground(scene->world, NULL));
  OK(dandori_crowd_send_near(crowd, vec3(3, 0, 4), 10, "Noise", noise, 3));
  for (int tick = 0; tick < 4; ++tick) OK(dandori_crowd_tick(crowd, 1, DANDORI_NO_BUDGET, NULL));
  CHECK(is_at(scene->planned, 3, 0, 4) && is_at(scene->moved_to, 3, 0, 4) && is_at(scene->promised, 3, 0, 4));
  OK(dandori_destroy(crowd));
}

static void test_bodies(Scene* scene) {
  const DandoriBody nobody = {.object = integer(1)};
  const DandoriFlockOptions cohesion = {.field_of_view = 360, .cohesion = 2};
  DandoriCrowd crowd;
  DandoriBody found[2];
  DandoriVec3 vector;
  size_t count = 0;
  place_both(scene);
  CHECK(dandori_world_place(scene->world, &nobody, 1) == DANDORI_WRONG_TYPE);
  OK(dandori_get_vector(scene->world, var_of(scene, "velocity"), &scene->foe, 1, &vector));
  CHECK(is_at(vector, 1, 2, 3));
  OK(dandori_crowd_create(scene->world, NULL, &crowd));
  CHECK(dandori_crowd_bodies_near(crowd, "Actr", vec3(0, 0, 0), 9, found, 2, &count) == DANDORI_NOT_FOUND);
  OK(dandori_crowd_bodies_near(crowd, "Actor", vec3(0, 0, 0), 1, NULL, 0, &count));
  CHECK(count == 1);
  OK(dandori_crowd_bodies_near(crowd, "Actor", vec3(0, 0, 0), 9, found, 2, &count));
  CHECK(count == 2 && found[1].object.kind == DANDORI_OBJECT && found[1].object.as.integer == scene->foe.as.integer);
  CHECK(is_at(found[0].facing, 0, 0, 1) && is_at(found[1].position, 2.5F, 0, 0.5F));
  OK(dandori_flock(&found[0], found, 2, &cohesion, &vector));
  CHECK(is_at(vector, 2, 0, 0));
  OK(dandori_destroy(crowd));
}

static void test_steering(void) {
  const DandoriVec3 origin = {0, 0, 0}, target = {4, 0, 0}, corners[] = {{4, 0, 0}, {4, 0, 4}};
  const DandoriAttractor attractor = {{4, 0, 0}, 6, 8};
  DandoriVec3 got;
  size_t next = 0;
  float seconds = 0;
  CHECK(dandori_seek(origin, target, 2, &got) == DANDORI_OK && is_at(got, 2, 0, 0));
  CHECK(dandori_flee(origin, target, 2, &got) == DANDORI_OK && is_at(got, -2, 0, 0));
  CHECK(dandori_arrive(origin, target, 2, 8, &got) == DANDORI_OK && is_at(got, 1, 0, 0));
  CHECK(dandori_intercept(origin, target, vec3(1, 0, 0), 2, &got) == DANDORI_OK && is_at(got, 2, 0, 0));
  CHECK(dandori_intercept_time(origin, target, vec3(1, 0, 0), 2, &seconds) == DANDORI_OK && seconds == 4);
  CHECK(dandori_intercept_time(origin, target, vec3(3, 0, 0), 2, &seconds) == DANDORI_OK && seconds == -1);
  CHECK(dandori_steer(origin, target, 2, 0.5F, &got) == DANDORI_OK && is_at(got, 1, 0, 0));
  CHECK(dandori_potential_field(origin, &attractor, 1, &got) == DANDORI_OK && is_at(got, 3, 0, 0));
  CHECK(dandori_move_along(origin, corners, 2, &next, 5, &got) == DANDORI_OK && is_at(got, 4, 0, 1) && next == 1);
  CHECK(dandori_follow_path(got, corners, 2, &next, 2, 0.1F, &got) == DANDORI_OK && is_at(got, 0, 0, 2));
  CHECK(dandori_seek(origin, target, 2, NULL) == DANDORI_NULL);
}

static void test_layers(void) {
  const DandoriGridOptions cells = {.width = 3, .height = 1};
  const DandoriValue first[] = {part(0.5F), part(0), part(0.5F)};
  const float only_last[] = {0, 0, 2};
  DandoriLibrary library;
  DandoriWorld world;
  DandoriGrid grid;
  DandoriParameter layers[3];
  DandoriValue bob, found[7];
  float value = 0, values[3];
  size_t count = 0;
  OK(dandori_library_create(NULL, &library));
  OK(dandori_library_add(library, trails.data, trails.size, NULL));
  OK(dandori_library_object(library, "bob", &bob));
  OK(dandori_world_create(library, &world));
  OK(dandori_world_layers(world, layers, 3, &count));
  CHECK(count == 3 && is(layers[1].name, "Trodden") && layers[1].type.kind == DANDORI_VECTOR &&
        is(layers[2].type.name, "Villager"));
  CHECK(dandori_world_update_layers(world, 0) != DANDORI_OK);
  OK(dandori_grid_create(library, &cells, &grid));
  OK(dandori_world_set_layout(world, grid));
  OK(dandori_destroy(grid));
  OK(dandori_world_set_layer_budget(world, 0));

  OK(dandori_layer_set(world, "Trodden", first, 3, 1));
  OK(dandori_layer_add(world, "Trodden", first, 3, 0.5F));
  OK(dandori_layer_get(world, "Trodden", first, 3, &value));
  CHECK(value == 1.5F);
  CHECK(dandori_layer_get(world, "Trodden", &bob, 1, &value) == DANDORI_WRONG_TYPE);
  CHECK(dandori_layer_get(world, "Troden", first, 3, &value) == DANDORI_NOT_FOUND);
  OK(dandori_world_update_layers(world, 1));
  OK(dandori_layer_read(world, "Trodden", values, 3, &count));
  CHECK(count == 3 && values[0] > 0 && values[0] < 1.5F && values[1] == 0);
  OK(dandori_layer_get(world, "Crowding", first, 3, &value));
  CHECK(value > 0);

  OK(dandori_world_set_layout_over_ground(world, &cells));
  CHECK(dandori_layer_write(world, "Trodden", only_last, 2) != DANDORI_OK);
  OK(dandori_layer_write(world, "Trodden", only_last, 3));
  OK(dandori_layer_cell(world, "Trodden", 1, found, &count));
  CHECK(count == 3 && is_at(vector_at(found), 1.5F, 0, 0.5F));
  OK(dandori_layer_draw(world, "Trodden", 1, found, 7, &count));
  CHECK(count == 6 && is_at(vector_at(found), 2.5F, 0, 0.5F) && is_at(vector_at(found + 3), 2.5F, 0, 0.5F));
  OK(dandori_layer_set(world, "Fame", &bob, 1, 1));
  OK(dandori_layer_draw(world, "Fame", 1, found, 7, &count));
  CHECK(count == 7 && found[6].as.integer == bob.as.integer);
  OK(dandori_destroy(library));
  OK(dandori_destroy(world));
}

int main(int count, char** arguments) {
  void (*const tests[])(Scene*) = {test_variables, test_plans,        test_loadout, test_ground,
                                   test_grid,      test_extern_query, test_bodies,  test_agents};
  CHECK(count == 2);
  read_module(arguments[1], "scout", &scout);
  read_module(arguments[1], "trails", &trails);
  test_steering();
  test_layers();
  for (size_t at = 0; at < sizeof tests / sizeof *tests; ++at) {
    Scene scene = {0};
    set_up(&scene);
    tests[at](&scene);
    tear_down(&scene);
    CHECK(scratches == 0);
  }
  return 0;
}
