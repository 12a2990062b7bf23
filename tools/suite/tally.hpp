// What a test says under `count` and `at_once`: how often an event happens, and how many of something run together.
#pragma once

#include "tools/suite/api.hpp"
#include "tools/suite/pattern.hpp"

namespace dandori::tools::suite {

class Tally {
 public:
  // `use` is Counted or Lasting. Throws BadInput, also for limits that nothing could break or meet.
  Tally(const data::Node& node, EventPattern::Use use, PatternReader& reader, const simulate::Run& run);

  const EventPattern& pattern() const { return pattern_; }
  std::optional<Mismatch> check(const simulate::RunRecord& record) const;

 private:
  // For all the agents together, or for one.
  struct Result {
    std::uint64_t number = 0;
    std::vector<std::uint64_t> ticks;  // of the first few events, or of the first peak
    bool has_started = false;
  };

  std::vector<Result> count(const simulate::RunRecord& record) const;
  std::vector<Result> peaks(const simulate::RunRecord& record) const;
  std::string describe(const Result& result) const;

  EventPattern pattern_;
  bool is_lasting_;
  bool for_each_agent_ = false;
  std::uint64_t least_ = 0;
  std::uint64_t most_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace dandori::tools::suite
