// The plans that linking works out in advance, against those of the search.
#include <gmock/gmock.h>

#include <climits>
#include <random>

#include "lower/test_logic.hpp"
#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

constexpr int kTellingInts[] = {INT_MIN, INT_MIN + 1, -3, -2, -1, 0, 1, 2, 3, INT_MAX - 2, INT_MAX - 1, INT_MAX};

// Domains without arguments, costs or code, whose conditions look at what earlier steps have written.
class SimpleDomains {
 public:
  explicit SimpleDomains(std::uint32_t seed) : random_(seed) {}

  std::string source() {
    constexpr int kTasks = 10;
    constexpr int kCompounds = 4;
    std::string text =
        "enum Mood { Calm, Wary, Wild }\nvar a: bool\nvar b: bool\nvar c: bool\nvar n: int\nvar m: int\nvar x: float\n"
        "var mood: Mood\nshared var alarm: bool\nshared var heat: int\ndef is_big(v: int): bool = v > 1\n";
    for (int task = 0; task < kTasks; ++task) {
      const std::string name = "t" + std::to_string(task);
      if (task >= kCompounds) {
        text += "primitive " + name + " { " + precondition() + " effect { " + effect();
        text += "; " + effect() + " } }\n";
        continue;
      }
      text += "compound " + name + " {\n";
      for (int method = below(4); method >= 0; --method) {
        text += "  method m" + std::to_string(method) + " { " + precondition();
        for (int i = 0, count = below(4); i < count; ++i) {
          text += (i == 0 ? " do t" : ", t") + std::to_string(task + 1 + below(kTasks - 1 - task));
        }
        text += " }\n";
      }
      text += "}\n";
    }
    return text;
  }

  void shake(Loaded& loaded) {
    for (const char* name : {"a", "b", "c", "alarm"}) loaded.set(name, {}, below(2) == 0);
    for (const char* name : {"n", "m", "heat"}) loaded.set(name, {}, any_int());
    loaded.set("x", {}, static_cast<float>(below(7) - 3) / 2);
    loaded.set("mood", {}, must(loaded.library.member("Mood", one_of({"Calm", "Wary", "Wild"}))));
  }

 private:
  int below(int count) { return static_cast<int>(random_() % static_cast<std::uint32_t>(count)); }
  int any_int() { return kTellingInts[below(std::size(kTellingInts))]; }
  std::string one_of(std::initializer_list<std::string> texts) {
    return texts.begin()[below(static_cast<int>(texts.size()))];
  }
  std::string constant() { return std::to_string(std::clamp(any_int(), INT_MIN + 1, INT_MAX - 1)); }

  std::string condition() {
    std::string comparison = one_of({"n", "n", "m", "heat"});
    comparison += one_of({" < ", " >= ", " == ", " != "});
    comparison += constant();
    return one_of({"a", "not a", "b", "not c", "alarm", "mood == Wary", "mood != Calm", "x < 1.0", "is_big(n)",
                   one_of({"is_big(2)", "is_big(0)"}), comparison, comparison, comparison, comparison});
  }
  std::string precondition() {
    std::string text;
    for (int i = 0, count = below(3); i < count; ++i) text += (i == 0 ? "pre " : " and ") + condition();
    return text;
  }
  std::string effect() {
    return one_of({"a = true", "a = false", "b = true", "c = false", "mood = Wary", "x = 1.0", "n += 1", "n -= 2",
                   "n += " + constant(), "m -= " + constant(), "n = " + constant()});
  }

  std::mt19937 random_;
};

bool is_in_tree(const Plan& plan, const detail::Decision* at) {
  if (at == nullptr) return false;
  if (at->next == nullptr) return at->has_plan && at->steps.data() == plan.steps().data();
  return is_in_tree(plan, at->next) || is_in_tree(plan, at->next + 1);
}

bool came_from_tree(const Plan& plan, const Loaded& loaded, Task task) {
  return is_in_tree(plan, detail::Access::data(loaded.domain)->task(task)->decisions);
}

TEST(DecisionTree, GivesThePlanAndTheWorkOfTheSearch) {
  Planner planner;
  Planner descending;
  detail::search_of(descending)->tuning().first_plan_work = 1;
  Plan plan;
  Plan expected;
  int from_tree = 0;
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SimpleDomains domains(seed);
    const std::string source = domains.source();
    Loaded loaded(source);
    const Task root = loaded.task("t0");
    for (int state = 0; state < 60; ++state) {
      domains.shake(loaded);
      const Status status = descending.find(loaded.state, {.task = root, .details = true}, expected);
      ASSERT_EQ(planner.find(loaded.state, {root}, plan), status) << source;
      ASSERT_EQ(loaded.steps_of(plan), loaded.steps_of(expected)) << source;
      from_tree += came_from_tree(plan, loaded, root) ? 1 : 0;
      const std::uint64_t work = planner.progress().work;
      planner.find(loaded.state, {.task = root, .details = true}, expected);
      ASSERT_EQ(planner.progress().work, work) << source;
    }
  }
  EXPECT_GT(from_tree, 3000);
}

TEST(DecisionTree, LeavesToTheSearchWhatHasTooManyPlans) {
  std::string source = "var hurry: bool\nprimitive yes {}\nprimitive no {}\n";
  std::string body;
  for (int i = 0; i < 40; ++i) {
    const std::string name = "v" + std::to_string(i);
    source += "var " + name + ": bool\ncompound ask_" + name + " { method y { pre " + name +
              " do yes } method n { do no } }\n";
    body += (i == 0 ? "ask_" : ", ask_") + name;
  }
  Loaded loaded(source + "compound main { method quick { pre hurry do no } method full { do " + body + " } }");
  const Task root = loaded.task("main");
  Planner planner;
  Plan plan;
  loaded.set("v39", {}, true);
  for (const bool hurry : {false, true, false}) {
    loaded.set("hurry", {}, hurry);
    ASSERT_EQ(planner.find(loaded.state, {root}, plan), Status::Optimal);
    EXPECT_EQ(came_from_tree(plan, loaded, root), hurry);
    EXPECT_THAT(loaded.steps_of(plan), ::testing::MatchesRegex(hurry ? "no" : "(no ){39}yes"));
  }
}

TEST(DecisionTree, APlanOutlivesItsDomain) {
  Planner planner;
  Plan plan;
  {
    const Loaded loaded("primitive wave {}\ncompound main { do wave }");
    for (int round = 0; round < 2; ++round) planner.find(loaded.state, {loaded.task("main")}, plan);
    ASSERT_TRUE(came_from_tree(plan, loaded, loaded.task("main")));
  }
  planner = Planner();
  ASSERT_EQ(plan.steps().size(), 1U);
  EXPECT_EQ(plan.steps()[0].task->name, "wave");
}

TEST(TestLogic, ARangeIsCarriedBackThroughASaturatingSum) {
  using detail::Word;
  for (const int low : kTellingInts) {
    for (const int high : kTellingInts) {
      const detail::Test test = {0, ~Word{0}, static_cast<Word>(low), static_cast<Word>(high) - static_cast<Word>(low)};
      if (test.span == ~Word{0}) continue;
      for (const int added : kTellingInts) {
        const detail::Write write = {0, ~Word{0}, static_cast<Word>(added)};
        const detail::Test earlier = before_write(test, write);
        for (const int value : kTellingInts) {
          const auto before = static_cast<Word>(value);
          const Word after = write.applied_to(before);
          ASSERT_EQ(earlier.passes(&before), test.passes(&after))
              << low << ".." << high << ", " << value << "+" << added;
        }
      }
    }
  }
}

}  // namespace
}  // namespace dandori
