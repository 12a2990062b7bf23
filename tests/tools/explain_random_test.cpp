// Explanations against the naive enumerator. DANDORI_RANDOM_DOMAINS=10000 runs it for longer.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>
#include <random>
#include <set>

#include "support/naive_planner.hpp"
#include "support/random_terms.hpp"
#include "tools/explain/analyses.hpp"
#include "tools/explain/phrases.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::testing {
namespace {

using explain::Verdict;
using test_support::NaiveResult;
using test_support::RandomDomain;
using Point = test_support::Moment;
using TraceFilter = std::function<bool(const std::vector<Point>&)>;

struct RandomPattern {
  // Mostly what some plan has and the first lacks, since most other patterns are in no plan at all.
  RandomPattern(const RandomDomain& model, std::uint64_t seed) {
    std::set<std::array<int, 3>> first;
    std::vector<std::array<int, 3>> later;
    plan_naively(model, [&](const std::vector<Point>& trace) {
      const bool is_first = first.empty();
      for (const Point& point : trace) {
        const bool has_thing = model.tasks[point.task].takes_thing;
        const std::array start = {point.task, point.alternative, has_thing ? static_cast<int>(point.arguments[0]) : 0};
        if (point.is == Point::Is::Start && first.insert(start).second && !is_first) later.push_back(start);
      }
      return false;
    });
    std::mt19937_64 random(seed);
    task = static_cast<int>(random() % model.tasks.size());
    alternative = static_cast<int>(random() % (model.tasks[task].alternatives.size() + 1)) - 1;
    thing = model.tasks[task].takes_thing ? static_cast<int>(random() % (test_support::kThings + 1)) : 0;
    if (!later.empty() && random() % 5 != 0)
      std::tie(task, alternative, thing) = std::tuple_cat(later[random() % later.size()]);

    const test_support::ModelTask& named = model.tasks[task];
    text = alternative < 0 ? named.name : named.alternatives[alternative].name;
    if (text == named.name) alternative = -1;
    if (thing != 0) text += named.only(test_support::thing_name(thing));
  }

  bool operator()(const std::vector<Point>& trace) const {
    return std::ranges::any_of(trace, [&](const Point& point) {
      return point.is == Point::Is::Start && point.task == task &&
             (alternative < 0 || point.alternative == alternative) && (thing == 0 || point.arguments[0] == thing);
    });
  }

  int task = 0;
  int alternative = -1;
  int thing = 0;
  std::string text;
};

std::string pick_text(test_support::Sort sort, double value) {
  const int whole = static_cast<int>(value);
  if (sort == test_support::Sort::Colour) return std::array{"Red", "Green", "Blue"}.at(whole);
  if (sort == test_support::Sort::Flag) return whole != 0 ? "true" : "false";
  return sort == test_support::Sort::Thing ? test_support::thing_name(value) : std::to_string(whole);
}

// In the form of NaivePlan::tree.
std::vector<std::string> started_alternatives(const RandomDomain& model, const std::vector<Point>& trace) {
  std::vector<std::string> lines;
  for (const Point& point : trace) {
    if (point.is != Point::Is::Start) continue;
    const test_support::ModelTask& task = model.tasks[point.task];
    std::string& line = lines.emplace_back(task.alternatives[point.alternative].name);
    for (int at = 0; at < task.arity(); ++at) line += " " + task.text_of(point.arguments, at);
    const auto& alternative = task.alternatives[point.alternative];
    for (int at = 0; at < alternative.picks; ++at)
      line += " " + pick_text(alternative.sources[at].sort, point.arguments[task.arity() + at]);
  }
  return lines;
}

class RandomExplanations : public ::testing::Test {
 protected:
  void check_all(test_support::Extras extras);

  void check(std::uint64_t seed, test_support::Extras extras) {
    model_ = test_support::random_domain(seed, test_support::Theme::Any, extras);
    const NaiveResult naive = plan_naively(model_);
    test_support::LoadedRandomDomain loaded(model_);
    const RandomPattern pattern(model_, seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", why not " + pattern.text);

    Monitor monitor;
    const TaskInfo* root = &*std::ranges::find(loaded.domain.tasks(), loaded.root, &TaskInfo::handle);
    const explain::DecisionQuery query(loaded.state, {root, loaded.arguments});
    auto wanted = explain::WhyNotPattern::read(data::parse_call(data::Node::of({"why not", pattern.text})), query,
                                               loaded.library);
    explain::WhatIfRunner runner(query, loaded.library, {.seed = loaded.query_seed, .work = 50'000, .megabytes = 32},
                                 monitor);
    const explain::Explanation explanation = explain_decision(runner, {&wanted, naive.complete});
    const std::string json = report::explanation_json(explanation, loaded.library).or_throw();
    SCOPED_TRACE(json);
    for (const char* made_up : {"/for", "/if", ".size\""}) EXPECT_EQ(json.find(made_up), std::string::npos) << made_up;
    if (!naive.complete) return;

    ASSERT_EQ(explanation.status, naive.best ? Status::Optimal : Status::NoPlan);
    if (explanation.blocker) check_blocker(*explanation.blocker, {});
    if (naive.best) chosen_ = naive.best->score;
    if (naive.best) check_choices(*explanation.trace, naive.best->tree, loaded);
    const explain::WhyNot& answer = *explanation.why_not;
    ++verdicts_[answer.rival.verdict];
    ASSERT_EQ(answer.rival.verdict == Verdict::Chosen, naive.best && best_has(model_, pattern));
    if (answer.rival.verdict != Verdict::Chosen) check_rival(answer.rival, pattern);
    for (const explain::TippingWeight& tipping : answer.tipping_weights) check_tipping_weight(tipping, pattern);
  }

  static bool best_has(const RandomDomain& model, const TraceFilter& wanted) {
    const NaiveResult with = plan_naively(model, wanted);
    return with.best && with.best->tree == plan_naively(model).best->tree;
  }

  void check_rival(const explain::Rival& rival, const TraceFilter& wanted) {
    const NaiveResult naive = plan_naively(model_, wanted);
    ASSERT_EQ(rival.verdict == Verdict::Blocked, !naive.best);
    if (!naive.best) return check_blocker(rival.blocker, wanted);
    const Score& score = naive.best->score;
    EXPECT_TRUE(rival.proven && rival.score == score);
    EXPECT_EQ(rival.verdict, score.fallback != chosen_.fallback ? Verdict::Fallback
                             : score.penalty != chosen_.penalty ? Verdict::Penalty
                             : score.cost != chosen_.cost       ? Verdict::Cost
                                                                : Verdict::Order);
  }

  // Of all sets of requires with which there is no plan, it names one of the smallest.
  void check_blocker(const explain::Blocker& blocker, const TraceFilter& wanted) {
    std::vector<std::string> names;
    for (const test_support::ModelPreference& preference : model_.preferences) {
      if (preference.hard) names.push_back(preference.name);
    }
    const auto has_plan_with = [&](unsigned kept) {
      RandomDomain fewer = model_;
      std::erase_if(fewer.preferences, [&](const auto& preference) {
        return !preference.hard || (kept >> (std::ranges::find(names, preference.name) - names.begin()) & 1) == 0;
      });
      return plan_naively(fewer, wanted).best.has_value();
    };
    unsigned named = 0;
    for (const explain::Requirement& requirement : blocker.requirements)
      named |= 1U << (std::ranges::find(names, requirement.preference->name) - names.begin());
    EXPECT_FALSE(has_plan_with(named));
    for (unsigned kept = 0; kept < 1U << names.size(); ++kept)
      EXPECT_TRUE(std::popcount(kept) >= std::popcount(named) || has_plan_with(kept));
    EXPECT_TRUE(named != 0 || blocker.unreachable || blocker.never_came_up || !blocker.dead_ends.empty());
    conflicts_ += named != 0 ? 1 : 0;
  }

  void check_tipping_weight(const explain::TippingWeight& tipping, const TraceFilter& wanted) {
    RandomDomain turned = model_;
    std::ranges::find(turned.preferences, tipping.preference->name, &test_support::ModelPreference::name)
        ->weight.value = [&](const Point&, test_support::Locals&) { return tipping.weight; };
    EXPECT_TRUE(best_has(turned, wanted));
    ++turns_;
  }

  void check_choices(const explain::PlanTrace& plan, const std::vector<std::string>& tree,
                     const test_support::Loaded& loaded) {
    ASSERT_EQ(plan.nodes.size(), tree.size());
    for (std::size_t at = 0; at < std::min<std::size_t>(tree.size(), 5); ++at) {
      for (const explain::PassedOver& alternative : plan.nodes[at].alternatives) {
        std::vector<std::string> start(tree.begin(), tree.begin() + static_cast<int>(at));
        std::string& line = start.emplace_back(alternative.node.method->name);
        for (const auto values : {alternative.node.arguments, alternative.node.picks}) {
          for (const Value& value : values) line += " " + loaded.text_of(value);
        }
        SCOPED_TRACE("node " + std::to_string(at) + ", instead " + line);
        const TraceFilter starts_so = [&](const std::vector<Point>& trace) {
          const std::vector<std::string> lines = started_alternatives(model_, trace);
          return std::ranges::mismatch(start, lines).in1 == start.end();
        };
        if (alternative.refusal) {
          EXPECT_FALSE(plan_naively(model_, starts_so).best);
        } else {
          check_rival(alternative.rival, starts_so);
          ++alternatives_;
        }
      }
    }
  }

  RandomDomain model_;
  Score chosen_;
  std::map<Verdict, int> verdicts_;
  int conflicts_ = 0;
  int turns_ = 0;
  int alternatives_ = 0;
};

void RandomExplanations::check_all(test_support::Extras extras) {
  const char* setting = std::getenv("DANDORI_RANDOM_DOMAINS");
  const std::uint64_t count = setting == nullptr ? 300 : std::strtoull(setting, nullptr, 10);
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    check(seed, extras);
    ASSERT_FALSE(HasFailure()) << model_.text();
  }
  for (const Verdict verdict :
       {Verdict::Chosen, Verdict::Fallback, Verdict::Penalty, Verdict::Cost, Verdict::Order, Verdict::Blocked}) {
    std::cout << verdicts_[verdict] << " " << explain::verdict_name(verdict) << ", ";
    EXPECT_GT(verdicts_[verdict], 0);
  }
  std::cout << conflicts_ << " conflicts, " << turns_ << " weights, " << alternatives_ << " alternatives\n";
  EXPECT_GT(std::min({conflicts_, turns_, alternatives_}), 0);
}

TEST_F(RandomExplanations, AgreeWithTheNaiveEnumerator) { check_all(test_support::Extras::None); }
TEST_F(RandomExplanations, AgreeOnListsLoopsAndWatches) { check_all(test_support::Extras::Mixed); }

}  // namespace
}  // namespace dandori::tools::testing
