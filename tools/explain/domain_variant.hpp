// A copy of the Domain with a few things changed: a `require` left out, another weight, or something that the plan must
// have. The real search then answers "what if" on it.
#pragma once

#include <deque>
#include <set>

#include "tools/explain/scratchpad.hpp"
#include "tools/explain/why_not_pattern.hpp"

namespace dandori::tools::explain {

struct DomainChanges {
  std::set<std::uint32_t> lifted;                         // requires that are left out
  std::optional<std::pair<std::uint32_t, float>> weight;  // of one preference
  const WhyNotPattern* wanted = nullptr;                  // becomes a last `require`: that it starts at some time

  bool operator==(const DomainChanges&) const = default;
};

// It keeps the original's numbers and its layout of the state. Each `when` and `weight` has the value that it has in
// `start`, so a search may begin in the middle of a plan.
class DomainVariant {
 public:
  // `start` must outlive it, and stay as it is.
  DomainVariant(Scratchpad& start, const DomainChanges& changes);
  DomainVariant(const DomainVariant&) = delete;
  DomainVariant& operator=(const DomainVariant&) = delete;

  const DomainData& domain() const { return *domain_; }

 private:
  struct Frozen {
    Scratchpad* start;
    const Preference* preference;
    const detail::Term* term;
  };

  static Value answer(void* user, std::uint64_t asker, std::span<const Value> arguments);
  detail::Term freeze(const Preference& original, const detail::Term& term);
  detail::Term starts(const WhyNotPattern& wanted, const WhyNotPattern::Row& row);
  void require(const WhyNotPattern& wanted);

  Scratchpad& start_;
  std::deque<Frozen> frozen_;
  detail::Shared<DomainData> domain_;
};

}  // namespace dandori::tools::explain
