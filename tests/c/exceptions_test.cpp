// A host in C++ that uses the C API may still throw.
#include <gtest/gtest.h>

#include "dandori/dandori.h"
#include "support/loaded.hpp"

namespace {

TEST(CApi, AnExceptionStopsAtItsCallback) {
  const auto module =
      dandori::test_support::module_of("shared var alarm: bool  extern action Work  goal work { score 1  run Work }");
  const DandoriAction work = {
      .start = [](void*, DandoriActionCall*) -> std::int32_t { throw std::runtime_error("no"); }};
  std::string fault;
  const auto on_event = [](void* text, const DandoriEvent* event) {
    if (event->kind == DANDORI_EVENT_FAULT) static_cast<std::string*>(text)->assign(event->name.data, event->name.size);
  };
  const DandoriCrowdOptions options = {.on_event = on_event, .user = &fault};
  DandoriLibrary library = 0;
  DandoriDomain domain = 0;
  DandoriWorld world = 0;
  DandoriCrowd crowd = 0;
  DandoriAgent agent = 0;
  ASSERT_EQ(dandori_library_create(nullptr, &library), DANDORI_OK);
  ASSERT_EQ(dandori_library_add(library, module.data(), module.size(), "work"), DANDORI_OK);
  ASSERT_EQ(dandori_library_bind_action(library, "Work", &work), DANDORI_OK);
  ASSERT_EQ(dandori_library_link(library, nullptr, &domain), DANDORI_OK);
  ASSERT_EQ(dandori_world_create(library, &world), DANDORI_OK);
  ASSERT_EQ(dandori_crowd_create(world, &options, &crowd), DANDORI_OK);
  ASSERT_EQ(dandori_crowd_add(crowd, domain, 0, 0, &agent), DANDORI_OK);

  DandoriTickStats stats = {};
  EXPECT_EQ(dandori_crowd_tick(crowd, 0.1F, UINT64_MAX, &stats), DANDORI_OK);
  EXPECT_EQ(stats.faults, 1U);
  EXPECT_EQ(fault, "the `start` of 'Work' threw an exception: no");
  EXPECT_EQ(dandori_save(
                world, &crowd, 1, [](void*, const void*, std::size_t) { throw 7; }, nullptr),
            DANDORI_EXCEPTION);
  EXPECT_EQ(dandori_crowd_tick(crowd, 0.1F, UINT64_MAX, &stats), DANDORI_OK);

  DandoriVar alarm = 0;
  ASSERT_EQ(dandori_domain_var(domain, "alarm", &alarm), DANDORI_OK);
  EXPECT_EQ(dandori_agent_reset(crowd, agent, alarm), DANDORI_NOT_FOUND);
  EXPECT_STREQ(dandori_last_error(), "the variable is shared: set it in the world");
  for (const DandoriHandle handle : {crowd, world, domain, library}) EXPECT_EQ(dandori_destroy(handle), DANDORI_OK);
}

}  // namespace
