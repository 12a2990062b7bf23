/* A world with one crowd of couriers. Each carries its parcel for three ticks. */
#ifndef DANDORI_TESTS_C_COURIER_H
#define DANDORI_TESTS_C_COURIER_H

#include "checks.h"

typedef struct Post {
  long allocations;
  size_t bytes;
  DandoriLibrary library;
  DandoriDomain domain;
  DandoriWorld world;
  DandoriCrowd crowd;
  DandoriVar parcel, delivered;
  int starts, ticks, aborts;
  uint64_t carrier; /* the user data of the agent that last had a tick */
  DandoriValue carried;
} Post;

static inline void* allocate(void* user, size_t size) {
  Post* post = user;
  ++post->allocations;
  post->bytes += size;
  return malloc(size);
}

static inline void release(void* user, void* memory, size_t size) {
  ((Post*)user)->bytes -= size;
  free(memory);
}

static inline int32_t start_carrying(void* user, DandoriActionCall* call) {
  CHECK(call->memory == 0);
  ++((Post*)user)->starts;
  return DANDORI_RUNNING;
}

static inline int32_t go_on_carrying(void* user, DandoriActionCall* call) {
  Post* post = user;
  ++post->ticks;
  post->carrier = call->agent_user;
  post->carried = call->arguments.data[0];
  return ++call->memory == 3 ? DANDORI_SUCCESS : DANDORI_RUNNING;
}

static inline void drop_parcel(void* user, DandoriActionCall* call) {
  CHECK(call->memory < 3);
  ++((Post*)user)->aborts;
}

static inline void set_up(Post* post, const Bytes* module) {
  const DandoriAllocator allocator = {allocate, release, post};
  const DandoriAction carry = {start_carrying, go_on_carrying, drop_parcel, post};
  OK(dandori_library_create(&allocator, &post->library));
  OK(dandori_library_add(post->library, module->data, module->size, NULL));
  OK(dandori_library_bind_action(post->library, "Carry", &carry));
  OK(dandori_library_link(post->library, NULL, &post->domain));
  OK(dandori_world_create(post->library, &post->world));
  OK(dandori_crowd_create(post->world, NULL, &post->crowd));
  OK(dandori_domain_var(post->domain, "parcel", &post->parcel));
  OK(dandori_domain_var(post->domain, "delivered", &post->delivered));
}

static inline void tear_down(Post* post) {
  OK(dandori_destroy(post->library));
  OK(dandori_destroy(post->domain));
  OK(dandori_destroy(post->world));
  OK(dandori_destroy(post->crowd));
}

/* Each test gets a Post of its own, and has to leave no memory behind. */
static inline void run_tests(void (*const tests[])(Post*), size_t count, const Bytes* module) {
  for (size_t at = 0; at < count; ++at) {
    Post post = {0};
    set_up(&post, module);
    tests[at](&post);
    tear_down(&post);
    CHECK(post.bytes == 0);
  }
}

/* Its parcel is spawned with ten times its user data. */
static inline DandoriAgent hire(Post* post, uint64_t user) {
  DandoriAgent agent;
  DandoriValue parcel;
  OK(dandori_crowd_add(post->crowd, post->domain, user, 0, &agent));
  OK(dandori_world_spawn(post->world, "Parcel", user * 10, &parcel));
  OK(dandori_agent_set(post->crowd, agent, post->parcel, NULL, 0, parcel));
  return agent;
}

static inline void tick(Post* post, int times) {
  for (; times > 0; --times) OK(dandori_crowd_tick(post->crowd, 0.1F, DANDORI_NO_BUDGET, NULL));
}

static inline int delivered(Post* post, DandoriAgent agent) {
  DandoriValue value;
  OK(dandori_agent_get(post->crowd, agent, post->delivered, NULL, 0, &value));
  return value.as.integer;
}

#endif
