// Assertions stop a build that has them, and cost one that has not nothing.
#include <gtest/gtest.h>

#include "support/buffer.hpp"
#include "support/list.hpp"

namespace dandori::detail {
namespace {

TEST(Assertions, AreOnlyEvaluatedWhereTheyAreOn) {
  int evaluations = 0;
  const auto holds = [&] { return ++evaluations > 0; };
  DANDORI_ASSERT(holds());
  EXPECT_EQ(evaluations, kAssertionsAreOn ? 1 : 0);
}

void fail_through(void* escape) { static_cast<Escape*>(escape)->fail(Code::OutOfMemory, {"none left"}); }

void catch_own_failure(void* /*user*/) {
  Escape inner;
  EXPECT_FALSE(inner.attempt([&] { fail_through(&inner); }));
}

TEST(Assertions, ACallbackMayMakeAttemptsOfItsOwn) {
  Escape outer;
  Escape between;
  EXPECT_FALSE(outer.attempt([&] {
    between.attempt([&] {
      call_host(catch_own_failure, nullptr);
      fail_through(&outer);
    });
  }));
  EXPECT_EQ(outer.error().message(), "none left");
}

class AssertionsDeathTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!kAssertionsAreOn) GTEST_SKIP() << "this build has no assertions";
  }

  Escape escape;
};

TEST_F(AssertionsDeathTest, ContainersCheckTheirBounds) {
  Arena arena;
  List<int> list(arena);
  EXPECT_DEATH(list.pop(), "list.hpp:[0-9]+: dandori: assertion failed: !empty");
  list.push(1);
  EXPECT_DEATH(static_cast<void>(list[1]), "index < size");
  EXPECT_DEATH(list.truncate(2), "count <= size_");
  EXPECT_DEATH(Buffer<int>().resize(1), "count <= capacity_");
}

TEST_F(AssertionsDeathTest, AJumpMayNotCrossACallback) {
  EXPECT_DEATH(escape.attempt([&] { call_host(fail_through, &escape); }), "is_open_since_last_host_call");
}

TEST_F(AssertionsDeathTest, AJumpMayNotLeadToAnAttemptThatIsOver) {
  const auto reenter_and_fail = [&] {
    escape.attempt([] {});
    fail_through(&escape);
  };
  EXPECT_DEATH(escape.attempt(reenter_and_fail), "is_open_since_last_host_call");
}

}  // namespace
}  // namespace dandori::detail
