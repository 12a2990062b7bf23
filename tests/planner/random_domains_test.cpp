// The search against the naive enumerator. DANDORI_RANDOM_DOMAINS=100000 runs it for longer, from the seed
// DANDORI_FIRST_SEED on.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "planner/tunings.hpp"
#include "search/plan_data.hpp"
#include "support/naive_planner.hpp"
#include "support/scratch_folder.hpp"

namespace dandori {

void PrintTo(const Score& score, std::ostream* out) {
  *out << score.fallback << "/" << score.penalty << "/" << score.cost;
}

namespace {

using namespace test_support;

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::strtoull(text, nullptr, 10);
}

// A third are of any kind. With these two, each pair of the others comes up as often as any.
Theme theme_for_extras(std::uint64_t seed) {
  const std::uint64_t number = seed / (kExtras - 1) % (kThemes + 3);
  return number < kThemes ? static_cast<Theme>(number) : Theme::Any;
}
Extras extras_for(std::uint64_t seed) { return static_cast<Extras>(1 + seed % (kExtras - 1)); }

struct Tally {
  int exact = 0;  // the whole decomposition was compared
  int bounded = 0;
  int without_plan = 0;
  int cut_short = 0;
  int heuristic = 0;  // plans at a work limit that the heuristics found
  int bounds_above_zero = 0;
};

class RandomDomains : public ::testing::Test {
 protected:
  // A plan must be a real one, with the score that it is said to have.
  static void check_is_real(const RandomDomain& model, const Loaded& loaded, const Plan& plan) {
    if (plan.tree().size() > 500) return;  // the enumerator would run out of stack
    const auto replayed = check_naively(model, tree_of(plan, loaded));
    ASSERT_TRUE(replayed) << ::testing::PrintToString(tree_of(plan, loaded));
    EXPECT_EQ(plan.score(), replayed->score);
    std::map<std::string, std::int64_t> penalties;
    for (const PreferenceOutcome& outcome : plan.preferences()) {
      if (outcome.preference->hard) continue;
      std::int64_t& sum = penalties[std::string(outcome.preference->name)];
      sum = detail::add_points(sum, outcome.penalty);
    }
    EXPECT_EQ(penalties, replayed->penalties);
  }

  void check_best(const RandomDomain& model, const LoadedRandomDomain& loaded, const NaiveResult& naive) {
    Query query = loaded.query();
    query.work_limit = 300'000;
    std::optional<Score> agreed;
    bool cut_short = false;
    for (const detail::Tuning& tuning : kTunings) {
      SCOPED_TRACE("tuning " + std::to_string(&tuning - kTunings));
      detail::search_of(planner_)->tuning() = tuning;
      const Status status = planner_.find(loaded.state, query, plan_);
      if (has_plan(status)) check_is_real(model, loaded, plan_);
      if (status == Status::Feasible || status == Status::Limit) {
        ASSERT_FALSE(naive.complete);
        cut_short = true;
        continue;
      }
      const Score score = status == Status::Optimal ? plan_.score() : detail::kNever;
      if (status == Status::Optimal && planner_.progress().best) {
        EXPECT_EQ(planner_.lower_bound(), score);
      }
      if (status == Status::Optimal && planner_.progress().best) {
        EXPECT_EQ(*planner_.progress().best, score);
      }
      EXPECT_EQ(score, agreed.value_or(score));
      agreed = score;
      const Score known = naive.best ? naive.best->score : detail::kNever;
      EXPECT_TRUE(naive.complete ? score == known : score <= known)
          << ::testing::PrintToString(score) << " against " << ::testing::PrintToString(known);
      if (naive.best_came_before_any_cut && score == known) {
        EXPECT_EQ(tree_of(plan_, loaded), naive.best->tree);
      }
    }
    const bool exact = naive.best_came_before_any_cut && agreed == naive.best->score;
    ++(cut_short                  ? tally_.cut_short
       : agreed == detail::kNever ? tally_.without_plan
       : exact                    ? tally_.exact
                                  : tally_.bounded);
  }

  // Wherever a search is stopped, its plan is a real one, and its bound is no higher than the best plan.
  void check_cut_short(const RandomDomain& model, const LoadedRandomDomain& loaded, const NaiveResult& naive) {
    for (std::size_t tuning = 2; tuning < std::size(kTunings); ++tuning) {
      SCOPED_TRACE("tuning " + std::to_string(tuning));
      detail::Search& search = *detail::search_of(planner_);
      search.tuning() = kTunings[tuning];
      Query query = loaded.query();
      query.work_limit = 3000;
      planner_.start(loaded.state, query);
      std::optional<Score> seen;
      for (bool ended = false; !ended;) {
        ended = planner_.advance(1 + planner_.progress().work / 4);
        const Score bound = planner_.lower_bound();
        ASSERT_LE(bound, naive.best ? naive.best->score : detail::kNever);
        tally_.bounds_above_zero += !ended && bound != Score() ? 1 : 0;
        if (search.solution() == nullptr || !search.incumbent().is_heuristic || seen == search.incumbent().score)
          continue;
        seen = search.incumbent().score;
        ASSERT_GE(tuning, kFirstWithHeuristics);
        ASSERT_TRUE(has_plan(detail::fill_plan(plan_, search, {})));
        check_is_real(model, loaded, plan_);
        EXPECT_EQ(plan_.score(), planner_.progress().best.value_or(plan_.score()));
        ++tally_.heuristic;
      }
      static_cast<void>(planner_.take(plan_));
    }
  }

  void check_first(const RandomDomain& model, const LoadedRandomDomain& loaded, const NaiveResult& naive) {
    Query query = loaded.query();
    query.first = true;
    query.work_limit = 300'000;
    detail::search_of(planner_)->tuning() = kTunings[std::array{0, 1, 3}.at(model.tasks.size() % 3)];
    const Status status = planner_.find(loaded.state, query, plan_);
    if (has_plan(status)) check_is_real(model, loaded, plan_);
    EXPECT_TRUE(naive.first ? status != Status::NoPlan : !naive.complete || status == Status::NoPlan);
    if (naive.first_is_sure) {
      EXPECT_EQ(tree_of(plan_, loaded), naive.first->tree);
    }
    if (status == Status::Optimal && naive.best) {
      EXPECT_LE(plan_.score(), naive.best->score);
    }
  }

  // Without details, a warm Planner may answer from a decision tree or a bare FirstPlanSearch.
  void check_without_details(const RandomDomain& model, const LoadedRandomDomain& loaded, const NaiveResult& naive) {
    if (!naive.complete) return;
    detail::search_of(planner_)->tuning() = {};
    std::string steps;
    for (std::string line : naive.best ? naive.best->tree : std::vector<std::string>()) {
      if (!line.starts_with('p')) continue;
      if (const std::size_t space = line.find(' '); space != std::string::npos) {
        std::ranges::replace(line, ' ', ',');
        line.replace(space, 1, "(").append(")");
      }
      steps += (steps.empty() ? "" : " ") + line;
    }
    for (int round = 0; round < (model.preferences.empty() ? 2 : 1); ++round) {
      EXPECT_EQ(planner_.find(loaded.state,
                              {.task = loaded.root, .arguments = loaded.arguments, .seed = model.query_seed}, plan_),
                naive.best ? Status::Optimal : Status::NoPlan);
      EXPECT_EQ(loaded.steps_of(plan_), steps);
      EXPECT_EQ(plan_.score(), naive.best ? naive.best->score : Score());
    }
  }

  // One Planner and one Domain serve all the states, so that what a search leaves behind would show.
  void check_domain(std::uint64_t seed, Theme theme, int states, Extras extras = Extras::None) {
    RandomDomain model = random_domain(seed, theme, extras);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", theme " + std::to_string(static_cast<int>(theme)) + ", extras " +
                 std::to_string(static_cast<int>(extras)));
    LoadedRandomDomain loaded(model);
    for (int state = 0; state < states; ++state) {
      if (state != 0) loaded.set_cells(model.cells = random_cells(seed * states + state));
      const NaiveResult naive = plan_naively(model);
      check_best(model, loaded, naive);
      check_cut_short(model, loaded, naive);
      check_first(model, loaded, naive);
      check_without_details(model, loaded, naive);
      ASSERT_FALSE(HasFailure()) << model.text();
    }
  }

  void print_tally() const {
    std::cout << tally_.exact << " with the same plan, " << tally_.without_plan << " without a plan, " << tally_.bounded
              << " beyond the enumerator, " << tally_.cut_short << " cut short, " << tally_.heuristic
              << " plans of the heuristics, " << tally_.bounds_above_zero << " bounds\n";
  }

  Planner planner_{{.memory = 64 << 20}};
  Plan plan_;
  Tally tally_;
};

TEST_F(RandomDomains, TheSearchAgreesWithTheNaiveEnumerator) {
  const std::uint64_t first = setting("DANDORI_FIRST_SEED", 1);
  const std::uint64_t count = setting("DANDORI_RANDOM_DOMAINS", 400);
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) check_domain(seed, Theme::Any, 1);
  print_tally();
  EXPECT_GE(tally_.exact, count * 4 / 10);
  EXPECT_GE(tally_.heuristic, count / 4);
  EXPECT_GE(tally_.bounds_above_zero, count);
  EXPECT_LE(tally_.cut_short, count / 20);
}

TEST_F(RandomDomains, TheSearchAgreesWithTheNaiveEnumeratorOnEachTheme) {
  const std::uint64_t first = setting("DANDORI_FIRST_SEED", 1);
  const std::uint64_t count = setting("DANDORI_RANDOM_DOMAINS", 640);
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed)
    check_domain(seed, static_cast<Theme>(1 + seed % (kThemes - 1)), 2);
  print_tally();
  EXPECT_GE(tally_.exact, count);
  EXPECT_LE(tally_.cut_short, count / 20);
}

TEST_F(RandomDomains, TheSearchAgreesWithTheNaiveEnumeratorOnTheExtras) {
  const std::uint64_t first = setting("DANDORI_FIRST_SEED", 1);
  const std::uint64_t count = setting("DANDORI_RANDOM_DOMAINS", 288);
  std::uint64_t too_large = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    try {
      check_domain(seed, theme_for_extras(seed), 2, extras_for(seed));
    } catch (const std::runtime_error& error) {
      // Three ranges whose ends are not constant, one inside the other, are past that limit.
      ASSERT_NE(std::string_view(error.what()).find("could take more than the limit"), std::string_view::npos)
          << "seed " << seed << ": " << error.what();
      ++too_large;
    }
  }
  std::cout << too_large << " refused as too large, ";
  print_tally();
  EXPECT_LE(too_large, count / 1000);
  EXPECT_GE(tally_.exact, count * 8 / 10);
  EXPECT_GE(tally_.heuristic, count / 2);
  EXPECT_LE(tally_.cut_short, count / 10);
}

// All bounds saturate within a recursive call, so they no longer say which item has spent the least.
TEST_F(RandomDomains, TheSearchAgreesWhereCostsSaturateInARecursion) { check_domain(30658, Theme::Any, 1); }

// There even the least that is left to pay saturates.
TEST_F(RandomDomains, TheSearchAgreesWhereTheRestSaturates) {
  check_domain(85638, theme_for_extras(85638), 2, extras_for(85638));
}

TEST_F(RandomDomains, SlicingChangesNothing) {
  for (std::uint64_t seed = 1000; seed < 1000 + setting("DANDORI_RANDOM_DOMAINS", 400) / 4; ++seed) {
    const RandomDomain model = random_domain(seed, static_cast<Theme>(seed / 4 % 2 * (seed % kThemes)),
                                             seed / 8 % 2 == 0 ? Extras::None : extras_for(seed));
    LoadedRandomDomain loaded(model);
    Query query = loaded.query();
    query.first = seed % 5 == 0;
    query.work_limit = seed % 3 == 0 ? 5 + seed % 60 : 20'000;
    detail::search_of(planner_)->tuning() = kTunings[seed % 7 % std::size(kTunings)];
    const Status whole = planner_.find(loaded.state, query, plan_);
    const auto tree = tree_of(plan_, loaded);
    const std::uint64_t work = planner_.progress().work;

    // The search must not see these.
    planner_.start(loaded.state, query);
    loaded.set("b0", {}, model.cells[0] == 0);
    loaded.set("stock", {loaded.object("o2")}, 7);
    must(loaded.state.reset(loaded.var("link")) == Code::Ok ? Code::Ok : loaded.world.reset(loaded.var("link")));
    static_cast<void>(loaded.world.spawn("Spare"));
    while (!planner_.advance(1 + seed % 7)) {
    }
    ASSERT_EQ(planner_.take(plan_), whole) << seed;
    ASSERT_EQ(tree_of(plan_, loaded), tree) << seed;
    ASSERT_EQ(planner_.progress().work, work) << seed;
  }
}

TEST_F(RandomDomains, SeparateAndWholeCompilationGiveTheSamePlans) {
  const ScratchFolder folder;
  for (std::uint64_t seed = 2000; seed < 2060; ++seed) {
    const RandomDomain model = random_domain(seed, Theme::Any, static_cast<Extras>(seed % kExtras));
    std::vector<Bytes> modules;
    modules.reserve(model.files.size());
    for (const Input& file : model.files) {
      modules.push_back(must(compile({{folder.write(file)}}, {.separate = true, .strip = seed % 2 == 0})));
    }
    if (seed % 3 == 0) std::ranges::reverse(modules);
    const LoadedRandomDomain whole(model);
    const LoadedRandomDomain separate(model, modules);
    Query query = whole.query();
    query.work_limit = 20'000;
    const Status status = planner_.find(whole.state, query, plan_);
    const auto tree = tree_of(plan_, whole);
    const Score score = plan_.score();
    query = separate.query();
    query.work_limit = 20'000;
    ASSERT_EQ(planner_.find(separate.state, query, plan_), status) << seed;
    ASSERT_EQ(tree_of(plan_, separate), tree) << seed;
    ASSERT_EQ(plan_.score(), score) << seed;
  }
}

}  // namespace
}  // namespace dandori
