// The Domain with a few things changed, to ask "what if" of the real search.
#pragma once

#include <deque>
#include <set>

#include "tools/explain/paper_state.hpp"

namespace dandori::tools::explain {

struct Changes {
  std::set<std::uint32_t> lifted;                         // requires that are left out
  std::optional<std::pair<std::uint32_t, float>> weight;  // of one preference
  const Wanted* wanted = nullptr;                         // becomes a last `require`: that it starts at some time

  bool operator==(const Changes&) const = default;
};

// It keeps the original's numbers and its layout of the state. Each `when` and `weight` has the value that it has in
// `start`, so a search may begin in the middle of a plan.
class Variant {
 public:
  // `start` must outlive it, and stay as it is.
  Variant(PaperState& start, const Changes& changes);
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  const DomainData& domain() const { return *domain_; }

 private:
  struct Frozen {
    PaperState* start;
    const Preference* preference;
    const detail::Term* term;
  };

  static Value answer(void* user, std::uint64_t asker, std::span<const Value> arguments);
  detail::Term freeze(const Preference& original, const detail::Term& term);
  void require(const Wanted& wanted);

  PaperState& start_;
  std::deque<Frozen> frozen_;
  detail::Shared<DomainData> domain_;
};

}  // namespace dandori::tools::explain
