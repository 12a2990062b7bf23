// A small project on the disk, with something of each kind for the libraries to work on.
#pragma once

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::testing {

inline constexpr const char* kCampDomain = R"(
type Food capacity 4
object fish, berries: Food
var hunger: int = 3
var fire: bool
var motto: string = "eat"
shared var stock(Food): int = 1
extern def ripe(f: Food): bool = true
extern action Eat(f: Food)
def ready(f: Food): bool = stock(f) > 0 and ripe(f)
primitive light { pre not fire  cost 2  effect { fire = true } }
primitive eat(f: Food) { pre ready(f)  action Eat(f)  effect { hunger -= 1 } }
compound dine {
  method raw { pick f: Food  do eat(f) }
  method cooked { pick f: Food  do light, eat(f) }
  method feast { pre exists(f: Food, stock(f) > 5)  do eat(fish), eat(fish) }
}
prefer warm weight 3: at_end(fire)
prefer varied(f: Food) weight stock(f): sometime(did(eat(f)))
goal feed { score if hunger > 0 then 1 else 0  run plan(dine) }
)";

class Camp : public ::testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& text) const {
    return folder_.write({name, text}).string();
  }

  explain::Request why_not(const std::string& pattern) const {
    return {.sources = sources_,
            .search = kSmallSearch,
            .task = Snippet{"task", "dine"},
            .why_not = Snippet{"why not", pattern}};
  }

  simulate::Request scenario(std::uint64_t ticks) const {
    return {.sources = sources_, .scenarios = {scenario_}, .options = {ticks, kSmallSearch, true}};
  }

  // No time limit, so that a slow machine changes nothing.
  static constexpr project::SearchOptions kSmallSearch = {.work = 100'000, .megabytes = 1};

  test_support::ScratchFolder folder_;
  project::Sources sources_ = {{write("camp.htn", kCampDomain)}};
  std::string scenario_ = write("camp.yaml", R"(
actions: {Eat: {ticks: 2, on_success: stock(f) -= 1}}
answers: {ripe: stock(f) < 9}
events:
  - {tick: 1, spawn: {Food: nuts}, set: {motto: more}}
  - {tick: 5, remove: nuts, force: feed}
)");
};

}  // namespace dandori::tools::testing
