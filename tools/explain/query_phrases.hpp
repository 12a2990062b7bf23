// The sentences about queries. Like those of phrases.hpp, they serve the terminal, the JSON and the page alike.
#pragma once

#include "tools/explain/phrases.hpp"

namespace dandori::tools::explain {

class QueryPhrases {
 public:
  QueryPhrases(const Explanation& explanation, const Library& library)
      : explanation_(explanation), phrases_(explanation, library), library_(library) {}

  // "cover(foe)"
  std::string call(const QueryTrace& query) const;
  std::string headline(const QueryTrace& query) const;
  // The details are how many items each `where` removed.
  Summary option(const QueryTrace& query, std::size_t index) const;
  // "taken", "too near to [1, 0, 2]", or nothing for one that was only beaten.
  std::string fate(const OptionTrace& option, const QueryItem& item) const;
  Summary pick(const QueryPick& pick) const;
  std::string missing(const MissingItem& missing) const;
  Summary why_not(const WhyNotItem& answer) const;

 private:
  std::string value(Value item) const;

  const Explanation& explanation_;
  Phrases phrases_;
  const Library& library_;
};

// With three decimals at most.
std::string describe_score(float score);

}  // namespace dandori::tools::explain
