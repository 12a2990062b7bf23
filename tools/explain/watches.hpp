// The methods with a `while` that are open at some place of a search, as lists that share their tails.
#pragma once

#include <algorithm>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

class Watches {
 public:
  static constexpr std::uint32_t kNone = detail::kNoIndex;

  struct Watch {
    std::uint32_t method = 0;
    Words locals;
    std::uint32_t outer = kNone;
    std::uint64_t hash = 0;  // of what it and the outer ones ask
  };
  struct Failed {
    std::uint32_t watch = kNone;
    const detail::Clause* clause = nullptr;
  };

  explicit Watches(const DomainData& domain) : domain_(domain) {}

  Watch& operator[](std::uint32_t watch) { return all_[watch]; }
  std::uint64_t hash_of(std::uint32_t watch) const { return watch == kNone ? 0 : all_[watch].hash; }

  // Those that are open inside an alternative that starts with these bindings and lets. Equal ones count once, or a
  // loop under its own `while` would be quadratic.
  std::uint32_t inside(std::uint32_t outer, std::uint32_t alternative, const Word* locals) {
    const Alternative& method = domain_.program.alternatives[alternative];
    if (!method.is_watched) return outer;
    const auto read = domain_.code.watches[alternative].locals;
    for (std::uint32_t open = outer; open != kNone; open = all_[open].outer) {
      const auto is_same = [&](std::uint32_t slot) { return all_[open].locals[slot] == locals[slot]; };
      if (all_[open].method == alternative && std::ranges::all_of(read, is_same)) return outer;
    }
    Watch watch{alternative, Words(locals, locals + method.bindings.size() + method.let_count), outer,
                detail::scramble(hash_of(outer) + alternative + 1)};
    watch.locals.resize(method.local_count);
    for (const std::uint32_t slot : read) watch.hash = detail::scramble(watch.hash + locals[slot]);
    all_.push_back(std::move(watch));
    return static_cast<std::uint32_t>(all_.size() - 1);
  }

  // The innermost whose `while` is false. It counts each test in `tests`.
  Failed first_failed(std::uint32_t watch, Evaluator& evaluator, std::uint64_t& tests) {
    for (; watch != kNone; watch = all_[watch].outer, ++tests) {
      const Alternative& method = domain_.program.alternatives[all_[watch].method];
      if (const detail::Clause* clause = evaluator.failed_while(method, all_[watch].locals.data()))
        return {watch, clause};
    }
    return {};
  }

 private:
  const DomainData& domain_;
  std::vector<Watch> all_;
};

}  // namespace dandori::tools::explain
