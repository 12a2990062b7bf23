#include "tools/report/run_output.hpp"

#include <set>

#include "support/assert.hpp"

namespace dandori::tools::report {

void visit_record(const simulate::RunRecord& record, const std::vector<bool>& shown,
                  const std::function<void(std::size_t event)>& on_event,
                  const std::function<void(const simulate::ScoreSample&)>& on_scores) {
  DANDORI_ASSERT(shown.size() == record.agents.size());
  // That an agent's own object is spawned goes with the agent.
  std::set<std::string_view> hidden;
  for (std::size_t agent = 0; agent < shown.size(); ++agent) {
    if (!shown[agent]) hidden.insert(record.agents[agent]);
  }
  auto sample = record.scores.begin();
  const auto scores_before = [&](std::uint64_t tick) {
    for (; sample != record.scores.end() && sample->tick < tick; ++sample) {
      if (shown[sample->agent]) on_scores(*sample);
    }
  };
  for (std::size_t at = 0; at < record.events.size(); ++at) {
    const simulate::RunEvent& event = record.events[at];
    DANDORI_ASSERT(at == 0 || record.events[at - 1].tick <= event.tick);
    scores_before(event.tick);
    if (event.agent ? shown[*event.agent] : !hidden.contains(event.object)) on_event(at);
  }
  scores_before(record.ticks + 1);
}

}  // namespace dandori::tools::report
