// The domains of benchmarks/workloads/games, for the benchmarks and the tests.
#pragma once

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "tools/data/values.hpp"
#include "tools/project/api.hpp"

namespace dandori::test_support {

constexpr std::array kGames = {"craft-8",     "delivery-15", "delivery_free-15", "delivery_fuel-15", "knapsack-40",
                               "rotation-20", "schedule-20", "schedule_all-14",  "shop-24",          "squad-4"};

class GameDomain {
 public:
  explicit GameDomain(const std::string& name)
      : path_(DANDORI_SOURCE_DIR "/benchmarks/workloads/games/" + name),
        character_(tools::project::load_modules({{path_ + ".htn"}}, monitor_).or_throw(), {.states = {path_ + ".json"}},
                   monitor_) {
    std::ifstream source(path_ + ".htn");
    for (Score* score : {&optimum_, &naive_}) {
      char comma = 0;
      source.ignore(100, '[') >> score->penalty >> comma >> score->cost;
      *score = {0, score->penalty * 1000, score->cost * 1000};
    }
  }

  const State& state() const { return character_.setup.state; }
  Query query(std::uint64_t work) const { return {.task = *character_.setup.domain.task("main"), .work_limit = work}; }
  const Score& optimum() const { return optimum_; }

  // How much of the way from the naive plan to the best one a result has come, in percent.
  std::int64_t way(Status status, const Score& found) const {
    if (!has_plan(status)) return 0;
    const auto part = naive_.penalty == optimum_.penalty ? &Score::cost : &Score::penalty;
    if (found.*part == optimum_.*part) return 100;
    return std::max<std::int64_t>(100 * (naive_.*part - found.*part) / (naive_.*part - optimum_.*part), 0);
  }

 private:
  std::string path_;
  tools::Monitor monitor_;
  tools::project::LoadedCharacter character_;
  Score optimum_;
  Score naive_;
};

}  // namespace dandori::test_support
