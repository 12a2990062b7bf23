// Whether requires are what rules out every plan, and which.
#include <algorithm>

#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostSmallerSets = 500;

class ConflictFinder {
 public:
  using Set = std::vector<std::uint32_t>;

  ConflictFinder(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin)
      : runner_(runner), changes_(changes), origin_(origin) {
    for (const Replay::Instance& instance : runner.evaluate(changes, {}).instances) {
      const bool is_own = instance.preference < runner.program().preferences.size();
      if (is_own && runner.program().preferences[instance.preference].hard &&
          (all_.empty() || all_.back() != instance.preference)) {
        all_.push_back(instance.preference);
      }
    }
  }

  // A smallest set of requires with which there is no plan. It may be empty.
  Set run() {
    if (all_.empty() || conflicts({})) return {};
    Set set = all_;
    for (const std::uint32_t index : all_) {
      Set without = set;
      std::erase(without, index);
      if (!without.empty() && conflicts(without)) set = std::move(without);
    }
    // None of these can be spared, but fewer others might do.
    for (std::size_t size = 1; size < set.size() && set.size() < all_.size(); ++size) {
      if (std::optional<Set> smaller = conflict_of_size(size, set)) return *smaller;
    }
    return set;
  }

  bool complete = true;

 private:
  std::optional<Set> conflict_of_size(std::size_t size, const Set& minimal) {
    std::vector<char> taken(all_.size());
    std::fill_n(taken.begin(), size, 1);
    do {
      if (++sets_tried_ > kMostSmallerSets) {
        complete = false;
        break;
      }
      Set set;
      for (std::size_t at = 0; at < all_.size(); ++at) {
        if (taken[at] != 0) set.push_back(all_[at]);
      }
      if (!std::ranges::includes(minimal, set) && conflicts(set)) return set;
    } while (std::prev_permutation(taken.begin(), taken.end()));
    return std::nullopt;
  }

  bool conflicts(const Set& kept) {
    DomainChanges changes = changes_;
    std::ranges::set_difference(all_, kept, std::inserter(changes.lifted, changes.lifted.end()));
    const Status status = runner_.find_any(changes, origin_).status;
    complete &= status != Status::Limit;
    return status == Status::NoPlan;
  }

  WhatIfRunner& runner_;
  const DomainChanges& changes_;
  const SearchStart& origin_;
  Set all_;
  std::size_t sets_tried_ = 0;
};

}  // namespace

Blocker find_blocker(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin) {
  ConflictFinder finder(runner, changes, origin);
  const ConflictFinder::Set conflict = finder.run();
  if (conflict.empty()) return find_dead_ends(runner, origin, changes.wanted);
  Blocker blocker{.complete = finder.complete};
  for (const std::uint32_t index : conflict)
    blocker.requirements.push_back({&runner.program().preference_infos[index], runner.conditions().form_of(index)});
  return blocker;
}

}  // namespace dandori::tools::explain
