#include "tools/suite/tally.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::suite {
namespace {

constexpr std::size_t kShown = 8;

simulate::RunEvent::Kind end_of(simulate::RunEvent::Kind start) {
  using enum simulate::RunEvent::Kind;
  return start == ActionStart ? ActionEnd : start == GoalStart ? GoalEnd : Release;
}

}  // namespace

Tally::Tally(const data::Node& node, EventPattern::Use use, PatternReader& reader, const simulate::Run& run)
    : pattern_(node, use, reader, run), is_lasting_(use == EventPattern::Use::Lasting) {
  const data::Node* exactly = node.find("exactly");
  const data::Node* at_least = node.find("at_least");
  const data::Node* at_most = node.find("at_most");
  if (exactly == nullptr && at_least == nullptr && at_most == nullptr)
    node.fail("this needs one of the keys exactly, at_least and at_most");
  if (exactly != nullptr && (at_least != nullptr || at_most != nullptr))
    exactly->fail("'exactly' does not go with 'at_least' or 'at_most'");
  if (exactly != nullptr) least_ = most_ = data::read_count(*exactly, 0, most_);
  if (at_least != nullptr) least_ = data::read_count(*at_least, at_most == nullptr ? 1 : 0, most_);
  if (at_most != nullptr) most_ = data::read_count(*at_most, least_, most_);
  if (const data::Node* each = node.find("each_agent")) for_each_agent_ = data::read_bool(*each);
}

std::vector<Tally::Result> Tally::count(const simulate::RunRecord& record) const {
  std::vector<Result> results(for_each_agent_ ? record.agents.size() : 1);
  for (const simulate::RunEvent& event : record.events) {
    if (!pattern_.matches(event)) continue;
    Result& result = results[for_each_agent_ ? *event.agent : 0];
    if (++result.number <= kShown) result.ticks.push_back(event.tick);
  }
  return results;
}

// Agents take their turns one after the other, so within a tick one may start before another ends. Only the end of a
// tick shows what runs together.
std::vector<Tally::Result> Tally::peaks(const simulate::RunRecord& record) const {
  std::vector<Result> results(for_each_agent_ ? record.agents.size() : 1);
  std::vector<std::uint64_t> running(results.size());
  std::vector<std::size_t> changed;
  const auto look = [&](std::uint64_t tick) {
    for (const std::size_t at : std::exchange(changed, {})) {
      if (running[at] > results[at].number) results[at] = {running[at], {std::max(tick, pattern_.first_tick)}, true};
    }
  };
  std::uint64_t tick = 0;
  for (const simulate::RunEvent& event : record.events) {
    if (event.tick > pattern_.last_tick) break;
    if (event.tick > std::max(tick, pattern_.first_tick)) look(tick);
    tick = event.tick;
    const bool starts = event.kind == pattern_.kind;
    if ((!starts && event.kind != end_of(pattern_.kind)) || !pattern_.is_about(event)) continue;
    if (pattern_.subject && !pattern_.subject->matches(event.subject)) continue;
    const std::size_t at = changed.emplace_back(for_each_agent_ ? *event.agent : 0);
    running[at] = starts ? running[at] + 1 : std::max<std::uint64_t>(running[at], 1) - 1;
    results[at].has_started |= starts && tick >= pattern_.first_tick;
  }
  if (pattern_.first_tick < record.ticks) look(tick);
  return results;
}

std::string Tally::describe(const Result& result) const {
  if (result.number == 0 && result.has_started) return "it starts, but never lasts to the end of a tick";
  if (result.number == 0) return "never";
  if (is_lasting_) return fmt::format("{} at once, first after tick {}", result.number, result.ticks[0]);
  return fmt::format("{}, at tick{} {}{}", counted(result.number, "time"), result.number == 1 ? "" : "s",
                     fmt::join(result.ticks, ", "), result.number > kShown ? ", ..." : "");
}

std::optional<Mismatch> Tally::check(const simulate::RunRecord& record) const {
  const std::vector<Result> results = is_lasting_ ? peaks(record) : count(record);
  Mismatch mismatch{pattern_.place.origin(), flow_text(pattern_.place)};
  bool has_agents = false;
  for (std::size_t at = 0; at < results.size() && mismatch.actual.size() <= kShown; ++at) {
    if (for_each_agent_ && !pattern_.is_about({.agent = at})) continue;
    has_agents = true;
    const Result& result = results[at];
    // What takes no time could never break the limit.
    if (result.number >= least_ && result.number <= most_ && (result.number > 0 || !result.has_started)) continue;
    mismatch.actual.push_back(mismatch.actual.size() == kShown ? "..."
                              : for_each_agent_                ? record.agents[at] + ": " + describe(result)
                                                               : describe(result));
  }
  if (!has_agents) mismatch.actual.emplace_back("no such agent ever joined");
  return mismatch.actual.empty() ? std::nullopt : std::optional(std::move(mismatch));
}

}  // namespace dandori::tools::suite
