/* Rollback, moving one agent, and streaming, from C99. The argument is the folder of the compiled modules. */
#include "courier.h"

static Bytes courier, depot;

static void test_rollback(Post* post) {
  const DandoriAgent agent = hire(post, 1);
  DandoriCheckpoint checkpoint;
  OK(dandori_checkpoint_create(post->library, &checkpoint));
  CHECK(dandori_checkpoint_roll_back(checkpoint, post->world, &post->crowd, 1) == DANDORI_STALE);
  tick(post, 2);
  for (int round = 0; round < 4; ++round) {
    const long allocations = post->allocations;
    OK(dandori_checkpoint_take(checkpoint, post->world, &post->crowd, 1));
    tick(post, 2);
    CHECK(delivered(post, agent) == 1);
    OK(dandori_checkpoint_roll_back(checkpoint, post->world, &post->crowd, 1));
    CHECK(delivered(post, agent) == 0 && (round < 2 || post->allocations == allocations));
  }
  CHECK(post->starts == 1 && post->aborts == 0);

  Post other = {0};
  set_up(&other, &courier);
  CHECK(dandori_checkpoint_take(checkpoint, other.world, &other.crowd, 1) == DANDORI_STALE);
  CHECK(dandori_checkpoint_take(post->world, post->world, &post->crowd, 1) == DANDORI_WRONG_TYPE);
  CHECK(strstr(dandori_last_error(), "expected a checkpoint"));
  tear_down(&other);
  OK(dandori_destroy(checkpoint));
}

static void test_checkpoint_outlives_its_world(Post* post) {
  Post other = {0};
  DandoriCheckpoint checkpoint;
  set_up(&other, &courier);
  hire(&other, 1);
  tick(&other, 1);
  OK(dandori_checkpoint_create(other.library, &checkpoint));
  OK(dandori_checkpoint_take(checkpoint, other.world, &other.crowd, 1));
  tear_down(&other);
  CHECK(dandori_checkpoint_roll_back(checkpoint, post->world, &post->crowd, 1) == DANDORI_STALE);
  OK(dandori_destroy(checkpoint));
  CHECK(other.bytes == 0);
}

static DandoriAgent first_agent_of(Post* post, uint32_t number) {
  DandoriWorld world;
  DandoriCrowd crowd;
  DandoriAgent agent;
  OK(dandori_world_create_numbered(post->library, number, &world));
  OK(dandori_crowd_create(world, NULL, &crowd));
  OK(dandori_crowd_add(crowd, post->domain, 0, 0, &agent));
  OK(dandori_destroy(world));
  OK(dandori_destroy(crowd));
  return agent;
}

static void test_numbered_worlds(Post* post) {
  const DandoriAgent foreign = first_agent_of(post, 7);
  hire(post, 1);
  CHECK(first_agent_of(post, 7) == foreign && first_agent_of(post, 8) != foreign);
  CHECK(dandori_agent_remove(post->crowd, foreign) == DANDORI_STALE);
}

static void keep(void* user, const void* data, size_t size) {
  Bytes* bytes = user;
  CHECK(size <= sizeof bytes->data);
  memcpy(bytes->data, data, size);
  bytes->size = size;
}

static void bring_parcel(void* user, const DandoriExportedObject* object, DandoriValue* here) {
  CHECK(is(object->type, "Parcel") && object->name.size == 0 && object->user == 10);
  CHECK(here->kind == DANDORI_OBJECT && here->as.integer == 0);
  OK(dandori_world_spawn(((Post*)user)->world, "Parcel", 77, here));
}

static void count_loss(void* user, const DandoriLoss* loss) { *(int*)user += loss->what.size > 0; }

static void test_moving_an_agent(Post* post) {
  static Bytes exported;
  DandoriAgent agent = hire(post, 1);
  tick(post, 2);
  OK(dandori_agent_export(post->crowd, agent, keep, &exported));
  OK(dandori_agent_detach(post->crowd, agent));
  CHECK(post->aborts == 0 && dandori_agent_export(post->crowd, agent, keep, &exported) == DANDORI_STALE);

  Post other = {0};
  uint64_t user = 5;
  const DandoriImportOptions options = {.map_object = bring_parcel, .user = &other, .agent_user = &user};
  set_up(&other, &courier);
  CHECK(dandori_crowd_import(other.crowd, exported.data, 9, NULL, &agent) == DANDORI_BAD_SAVE && agent == 0);
  OK(dandori_crowd_import(other.crowd, exported.data, exported.size, &options, &agent));
  tick(&other, 2);
  CHECK(other.starts == 0 && other.carrier == 5 && delivered(&other, agent) == 1);
  OK(dandori_world_user(other.world, other.carried, &user));
  CHECK(user == 77);

  int losses = 0;
  const DandoriImportOptions unmapped = {.on_loss = count_loss, .user = &losses};
  OK(dandori_crowd_import(other.crowd, exported.data, exported.size, &unmapped, &agent));
  CHECK(losses > 0);
  tear_down(&other);
  CHECK(other.bytes == 0);

  const DandoriImportOptions back = {.is_same_world = 1};
  OK(dandori_crowd_import(post->crowd, exported.data, exported.size, &back, &agent));
  tick(post, 2);
  CHECK(post->starts == 1 && post->carrier == 1 && delivered(post, agent) == 1);
}

static void test_streaming(Post* post) {
  const DandoriModule module = {depot.data, depot.size, "depot.htnb"};
  const DandoriNewObject objects[] = {{"Depot", "airport"}, {"Shed", "lean_to"}};
  DandoriExtension level = {&module, 1, objects, 2};
  DandoriDomain successor, relinked;
  DandoriValue airport;
  DandoriAgent newcomer;
  const DandoriAgent agent = hire(post, 1);
  tick(post, 2);
  CHECK(dandori_extend(post->world, &post->crowd, 1, &level, &post->domain, &successor, 1) != DANDORI_OK);
  CHECK(strstr(dandori_last_error(), "Shed") && successor == 0);
  CHECK(dandori_extend(post->world, &post->crowd, 1, &level, &post->domain, &post->domain, 1) == DANDORI_WRONG_TYPE);

  level.object_count = 1;
  OK(dandori_extend(post->world, &post->crowd, 1, &level, &post->domain, &successor, 1));
  OK(dandori_library_object(post->library, "airport", &airport));
  tick(post, 2);
  CHECK(post->starts == 1 && post->aborts == 0 && delivered(post, agent) == 1);
  CHECK(dandori_crowd_add(post->crowd, post->domain, 2, 0, &newcomer) == DANDORI_STALE);
  OK(dandori_crowd_add(post->crowd, successor, 2, 0, &newcomer));
  OK(dandori_domain_relink(post->domain, &relinked));
  OK(dandori_crowd_add(post->crowd, relinked, 3, 0, &newcomer));
  OK(dandori_destroy(successor));
  OK(dandori_destroy(relinked));
}

int main(int count, char** arguments) {
  void (*const tests[])(Post*) = {test_rollback, test_checkpoint_outlives_its_world, test_numbered_worlds,
                                  test_moving_an_agent, test_streaming};
  CHECK(count == 2);
  read_module(arguments[1], "courier", &courier);
  read_module(arguments[1], "depot", &depot);
  run_tests(tests, sizeof tests / sizeof *tests, &courier);
  return 0;
}
