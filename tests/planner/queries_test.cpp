// Queries in a search: their forms, their edges, what they spare, and the report on them.
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "query/extern_answers.hpp"
#include "query/query_report.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

class Queries : public ::testing::Test {
 protected:
  // Of `say(x)`, without the word.
  std::string said(const Loaded& loaded, std::uint64_t seed = 0) {
    EXPECT_EQ(planner_.find(loaded.state, {.task = loaded.task("main"), .details = true, .seed = seed}, plan_),
              Status::Optimal);
    std::string text;
    for (const Step& step : plan_.steps()) text += (text.empty() ? "" : " ") + loaded.text_of(step.arguments[0]);
    return text;
  }
  static std::string listing(const std::string& call, const std::string& type = "int") {
    return " primitive say(x: " + type + ") {}  compound main { do for x in " + call + " { say(x) } }";
  }
  std::string results_of(const std::string& clauses) {
    return said(Loaded("query q: int { " + clauses + " }" + listing("q")));
  }

  Planner planner_;
  Plan plan_;
};

TEST_F(Queries, ScoresAreClampedAndEqualItemsKeepTheirOrder) {
  EXPECT_EQ(results_of("from n in [5, -7, 2, -1, 9]  score n  take 9"), "5 2 9 -7 -1");
  EXPECT_EQ(results_of("from n in 1..5  score n / 10.0 weight -1  take 2"), "1 2");
  EXPECT_EQ(results_of("from n in 1..5  score 1 weight 3e38  score n / 5.0 weight 3e38  take 2"), "5 4");
  EXPECT_EQ(results_of("from n in 1..5000  where n % 1000 == 0  score n / 5000.0  take 3"), "5000 4000 3000");
}

TEST_F(Queries, TheFirstOptionWithAResultAnswers) {
  EXPECT_EQ(results_of("option { when false  from n in [1] }  option { from n in 2..3  where n > 3 }  option { from n "
                       "in [4]  take 2 }  option { from n in [5] }"),
            "4");
}

TEST_F(Queries, NoneIsNoItem) {
  EXPECT_EQ(said(Loaded("type T  object a: T  var gone: T  query q: T { from t in [gone, a] }" + listing("q", "T"))),
            "a");
}

TEST_F(Queries, TakeDefaultsAndNamedArguments) {
  const std::string query =
      "var base: int = 2  query q(low: int = base + 1, high: int = 5): int { from n in low..high  take 9 }";
  EXPECT_EQ(said(Loaded(query + listing("q"))), "3 4 5");
  EXPECT_EQ(said(Loaded(query + listing("q(4)"))), "4 5");
  EXPECT_EQ(said(Loaded(query + listing("q(high = 3)"))), "3");
  EXPECT_EQ(said(Loaded(query + listing("q(high = 2, low = 1)"))), "1 2");
}

TEST_F(Queries, EachUseOfASkillHasItsOwn) {
  const Loaded loaded(R"(
    primitive say(x: int) {}  compound main { }
    skill Counter(top: int) { var least: int = 2
      query q(low: int = least): int { from n in low..top  score n / 10.0 }
      extend main { method own { pick n in q  cost 9 - n  do say(n) } } }
    agent A { use Counter(4) as small  use Counter(7) as large })",
                      {.agent = "A"});
  EXPECT_EQ(said(loaded), "7");
}

TEST_F(Queries, TheHostListsAnExternQueryOnceInASearch) {
  Library library = library_of({module_of(
      "extern query posts(from_x: float): vec3  query q: vec3 { from p in posts(2)  score p.z / 9  apart 2  take 5 }" +
      listing("q", "vec3"))});
  int calls = 0;
  const auto list = [](void* count, std::uint64_t, std::span<const Value> arguments,
                       std::span<Value> items) -> std::size_t {
    ++*static_cast<int*>(count);
    for (std::size_t i = 0; i < 5; ++i) items[i] = Vec3{arguments[0].as_float(), 0, static_cast<float>(i)};
    items[2] = 7;
    return 5;
  };
  must(library.bind_query("posts", {list, &calls}));
  EXPECT_EQ(said(Loaded(std::move(library))), "[2,0,4] [2,0,1]");
  EXPECT_EQ(calls, 1);
}

TEST_F(Queries, ShuffleDrawsEvenlyAmongThoseNearTheBest) {
  for (const char* score : {"score n / 16.0  shuffle 0.2", "score (32 - n) / 32.0 weight -1  shuffle 0.2"}) {
    const Loaded loaded(std::string("query q: int { from n in 1..16  ") + score + " }" + listing("q"));
    std::map<std::string, int> counts;
    for (std::uint64_t seed = 0; seed < 400; ++seed) ++counts[said(loaded, seed)];
    EXPECT_EQ(counts.size(), 4U);
    for (const char* number : {"13", "14", "15", "16"}) EXPECT_NEAR(counts[number], 100, 30);
  }
}

TEST_F(Queries, SeeOnlyTheFirstPointsOfAShapeAndNoneWithoutASpacing) {
  Loaded loaded(
      "var step: float = 1  query q: vec3 { from p in line(vec3(0, 0, 0), vec3(9999, 0, 0), step)  score p.x / 9999 }" +
      listing("q", "vec3"));
  EXPECT_EQ(said(loaded), "[4095,0,0]");
  loaded.set("step", {}, 0.0F);
  EXPECT_EQ(said(loaded), "");
}

TEST_F(Queries, MayHaveMoreClausesThanColumnsAndStagesUpToTheLimit) {
  std::string clauses = "from n in 1..400  take 2";
  for (int i = 1; i < 399; ++i) clauses += " where n != " + std::to_string(i);
  EXPECT_EQ(results_of(clauses), "399 400");

  const auto stages = [](int count) {
    std::string source = "query q1: int { from n in 1..99  take 99 }";
    for (int i = 2; i <= count; ++i)
      source += " query q" + std::to_string(i) + ": int { from n in q" + std::to_string(i - 1) +
                "  where n >= " + std::to_string(i) + "  take " + (i == count ? "1 }" : "99 }");
    return source + listing("q" + std::to_string(count));
  };
  EXPECT_EQ(said(Loaded(stages(12))), "12");
  EXPECT_THROW(Loaded(stages(40)), std::runtime_error);
}

// Points from x = 12 on are hidden, and those from 14 on can be reached.
TEST_F(Queries, SpareRaysAndPathsWhateverTheOrderOfTheClauses) {
  struct Counts {
    int rays = 0;
    int paths = 0;
  };
  const std::string line =
      "def here: vec3 = vec3(0, 0, 0)  def good(p: vec3): bool = reachable(here, p) and not clear_line(here, p) and "
      "p.x >= 10  "
      "query q: vec3 { from p in line(here, vec3(99, 0, 0), 1)  score 1 - p.x / 100 ";
  for (const char* clauses : {"where p.x >= 10  where not clear_line(here, p)  where reachable(here, p)",
                              "where reachable(here, p) and not clear_line(here, p)  where p.x >= 10", "where good(p)",
                              "where good(p)  score path_length(here, p) weight 0"}) {
    Loaded loaded(line + clauses + " }" + listing("q", "vec3"));
    Counts counts;
    const auto ray = [](void* user, void*, Vec3, Vec3 to) {
      return ++static_cast<Counts*>(user)->rays != 0 && to.x < 12;
    };
    const auto path = [](void* user, void*, Vec3, Vec3 to) {
      return ++static_cast<Counts*>(user)->paths != 0 && to.x >= 14 ? to.x : -1;
    };
    must(loaded.world.set_ground({.user = &counts, .clear_line = ray, .path_length = path}));
    EXPECT_EQ(said(loaded), "[14,0,0]");
    EXPECT_EQ(std::pair(counts.rays, counts.paths), std::pair(5, 3)) << clauses;
  }
}

// Each item has two operands and what `compute` makes of them, so none may differ.
TEST_F(Queries, ColumnsHaveTheBitsOfPlainArithmetic) {
  using detail::Arith;
  constexpr float kMost = std::numeric_limits<float>::max();
  constexpr float kEdges[] = {0, 1, -1, 0.1F, 3, -7.3F, 1e-45F, -1e-45F, 1e-30F, 2e19F, -1e30F, 1e31F, kMost, -kMost};
  const auto plain = [](Arith arith, float x, float y, float z = 0) {
    detail::Fault ignored = {};
    return detail::as_float(
        compute(arith, detail::float_word(x), detail::float_word(y), detail::float_word(z), ignored));
  };
  // p.x is `a`, and p.y is `b`.
  const std::pair<const char*, std::function<float(float, float, float)>> operations[] = {
      {"p.x + p.y", [&](float a, float b, float) { return plain(Arith::AddFloat, a, b); }},
      {"p.x - p.y", [&](float a, float b, float) { return plain(Arith::SubtractFloat, a, b); }},
      {"p.x * p.y", [&](float a, float b, float) { return plain(Arith::MultiplyFloat, a, b); }},
      {"p.x / p.y", [&](float a, float b, float) { return plain(Arith::DivideFloat, a, b); }},
      {"ramp(p.y, a, c)", [&](float a, float b, float c) { return plain(Arith::Ramp, b, a, c); }},
      {"ramp(p.y, p.x, c)", [&](float a, float b, float c) { return plain(Arith::Ramp, b, a, c); }},
      {"length(vec3(p.x, p.y, c))", [&](float a, float b, float c) { return plain(Arith::Length, a, b, c); }},
      {"distance(vec3(c, a, 1), vec3(p.x, p.y, p.y))", [](float a, float b, float c) {
         return detail::distance_between({c, a, 1}, {a, b, b});
       }}};
  for (const auto& [text, expected] : operations) {
    Loaded loaded(
        std::string(
            "var a: float  var c: float  var cases: list<vec3>  query q: vec3 { from p in cases  where p.z != ") +
        text + " }" + listing("q", "vec3"));
    ASSERT_TRUE(detail::Access::data(loaded.domain)->program.queries[0].options[0].checks.empty());
    for (const float c : kEdges) {
      for (const float a : kEdges) {
        // The large ones come by themselves, since one overflow sends a whole column of lengths the plain way.
        for (const std::span<const float> others : {std::span(kEdges).first(9), std::span(kEdges).subspan(9)}) {
          std::vector<Value> cases;
          for (const float b : others) cases.emplace_back(Vec3{a, b, expected(a, b, c)});
          loaded.set("a", {}, a);
          loaded.set("c", {}, c);
          must(loaded.state.set_list(loaded.var("cases"), cases));
          ASSERT_EQ(said(loaded), "") << text << " with " << c;
        }
      }
    }
  }
}

TEST_F(Queries, AReportSaysWhatBecameOfEachOptionAndItem) {
  using namespace detail;
  const Loaded loaded(R"(query q(gap: float): vec3 {
    option { when gap < 0  from p in [vec3(0, 0, 0)] }
    option { from p in line(vec3(0, 0, 0), vec3(1, 0, 0), gap - gap) }
    option { from p in [vec3(0, 0, 0)]  where p.x > 0 }
    option { from p in line(vec3(0, 0, 0), vec3(5, 0, 0), 1)  where not clear_line(p, p) or p.x != 1  where p.x > 1
             score p.x / 4 weight gap  score 0.5  apart gap  take 2 }
    option { from p in [vec3(9, 9, 9)] } })");
  const Snapshot snapshot = Access::data(loaded.state)->view();
  Arena arena;
  Surroundings surroundings({});
  ExternAnswers answers(arena, surroundings);
  SnapshotMemory present(snapshot, answers);
  Asker asker = {snapshot, present, surroundings, arena};
  const Word gap = float_word(2);
  const std::span<const OptionReport> options = report_query(asker, snapshot.domain->program.queries[0], &gap);

  using enum OptionReport::Verdict;
  using enum ItemReport::Fate;
  EXPECT_TRUE(
      std::ranges::equal(options, std::array{WhenIsFalse, NoItems, AllRemoved, Answered}, {}, &OptionReport::verdict));
  const OptionReport& last = options.back();
  ASSERT_TRUE(std::ranges::equal(last.items, std::array{Removed, Removed, Taken, TooNear, Taken, TooNear}, {},
                                 &ItemReport::fate));
  EXPECT_EQ(last.items[0].removed_by, &last.option->filters[1]);
  EXPECT_EQ(last.items[1].removed_by, last.option->filters.data());
  EXPECT_TRUE(std::ranges::equal(last.ranking, std::array{4U, 5U, 3U, 2U}));
  EXPECT_TRUE(std::ranges::equal(last.weights, std::array{2.0F, 1.0F}));
  EXPECT_TRUE(std::ranges::equal(last.items[5].scores, std::array{1.0F, 0.5F}));
  EXPECT_EQ(last.items[3].total, 2);
  EXPECT_EQ(last.items[3].too_near_to, 4U);
}

}  // namespace
}  // namespace dandori
