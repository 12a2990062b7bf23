#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/access.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"

#include "tools/suite/expectations.hpp"
#include "tools/suite/tally.hpp"

namespace dandori::tools::suite {
namespace {

constexpr std::size_t kEventsShown = 8;

struct Claim {
  data::Node place;
  simulate::Formula formula;
  bool always = false;
  bool reported = false;
};

// The events from `first` on that are most like the one that is missing.
std::vector<std::string> nearest_events(const simulate::RunRecord& record, std::size_t first,
                                        const EventPattern& pattern) {
  for (const bool strict : {true, false}) {
    std::vector<std::string> lines;
    for (const simulate::RunEvent& event : std::span(record.events).subspan(first)) {
      const bool is_own = event.kind < simulate::RunEvent::Kind::Set && pattern.is_about(event);
      if (strict ? !pattern.resembles(event) : !is_own) continue;
      lines.push_back(lines.size() == kEventsShown ? "..." : event_line(record, event));
      if (lines.size() > kEventsShown) break;
    }
    if (!lines.empty()) return lines;
  }
  return {fmt::format("nothing{} in {}", first > 0 ? " more" : "", counted(record.ticks, "tick"))};
}

void check_order(std::span<const EventPattern> patterns, const simulate::RunRecord& record,
                 std::vector<Mismatch>& mismatches) {
  auto next = record.events.begin();
  for (const EventPattern& pattern : patterns) {
    const auto found = std::find_if(next, record.events.end(),
                                    [&](const simulate::RunEvent& event) { return pattern.matches(event); });
    if (found == record.events.end()) {
      const std::string after = next == record.events.begin() ? "" : " after " + event_line(record, next[-1]);
      mismatches.push_back({pattern.place.origin(), flow_text(pattern.place) + after,
                            nearest_events(record, static_cast<std::size_t>(next - record.events.begin()), pattern)});
      return;
    }
    next = found + 1;
  }
}

void check_claim(Claim& claim, simulate::Run& run, std::vector<Mismatch>& mismatches) {
  if (claim.reported || run.holds(claim.formula)) return;
  claim.reported = true;
  Mismatch mismatch{claim.place.origin(),
                    claim.place.text() + (claim.always ? " after every tick" : " at the end"),
                    {claim.always ? fmt::format("false after tick {}", run.record().ticks)
                                  : "false after " + counted(run.record().ticks, "tick")}};
  run.holds(claim.formula, &mismatch.actual);
  mismatches.push_back(std::move(mismatch));
}

std::vector<Domain> domains_of(const simulate::ScenarioAgents& scenario_agents) {
  std::vector<Domain> domains;
  std::set<const void*> seen;
  for (const simulate::ScenarioAgent& agent : scenario_agents.all()) {
    if (seen.insert(detail::Access::data(*agent.domain)).second) domains.push_back(*agent.domain);
  }
  return domains;
}

void check_whole(const simulate::Run& run, const data::Node& expect, std::vector<Mismatch>& mismatches) {
  const std::string stop = run.describe_stop();
  if (stop.empty()) return;
  Mismatch& mismatch = *mismatches.insert(mismatches.begin(), {expect.origin(), "a whole run", {stop}});
  if (const std::optional<Diagnostic> cut = run.describe_cut())
    mismatch.actual.push_back(
        cut->line == 0 ? cut->message : fmt::format("{}:{}:{}: {}", cut->file, cut->line, cut->column, cut->message));
}

// A lost event fails a test, unless the test speaks of it.
void check_dropped(std::span<const EventPattern> wanted, std::span<const Tally> tallies, const data::Node& expect,
                   const simulate::RunRecord& record, std::vector<Mismatch>& mismatches) {
  const auto dropped = std::ranges::find_if(record.events, [&](const simulate::RunEvent& event) {
    const auto resembles = [&](const EventPattern& pattern) { return pattern.resembles(event); };
    return event.kind == simulate::RunEvent::Kind::Dropped && std::ranges::none_of(wanted, resembles) &&
           std::ranges::none_of(tallies, resembles, &Tally::pattern);
  });
  if (dropped != record.events.end())
    mismatches.push_back({expect.origin(), "no dropped event", {event_line(record, *dropped)}});
}

}  // namespace

std::vector<Mismatch> check_run(const data::Node& expect, float tolerance, simulate::Run& run) {
  expect.allow_keys({"events", "never", "always", "at_end", "count", "at_once"});
  const simulate::ScenarioAgents& scenario_agents = run.scenario_agents();
  PatternReader reader(scenario_agents.library(), domains_of(scenario_agents), tolerance, &scenario_agents);
  std::vector<EventPattern> wanted;
  std::vector<EventPattern> unwanted;
  std::vector<Tally> tallies;
  std::vector<Claim> claims;
  for (const auto& [key, list] : expect.entries("")) {
    for (const data::Node& item : data::nonempty_list(list)) {
      if (key.text() == "events" || key.text() == "never") {
        (key.text() == "never" ? unwanted : wanted).emplace_back(item, EventPattern::Use::Single, reader, run);
      } else if (key.text() == "count" || key.text() == "at_once") {
        tallies.emplace_back(item, key.text() == "count" ? EventPattern::Use::Counted : EventPattern::Use::Lasting,
                             reader, run);
      } else {
        claims.push_back(
            {item,
             run.formulas().expression(item, simulate::kBoolType, key.text(), {{}, scenario_agents.all().size() == 1}),
             key.text() == "always"});
      }
    }
  }

  std::vector<Mismatch> mismatches;
  const auto check_claims = [&](bool always) {
    for (Claim& claim : claims) {
      if (claim.always == always) check_claim(claim, run, mismatches);
    }
  };
  const simulate::RunRecord& record = run.play([&] { check_claims(true); }, [&] { check_claims(false); });
  check_whole(run, expect, mismatches);
  check_order(wanted, record, mismatches);
  for (const EventPattern& pattern : unwanted) {
    const auto found =
        std::ranges::find_if(record.events, [&](const simulate::RunEvent& event) { return pattern.matches(event); });
    if (found != record.events.end())
      mismatches.push_back({pattern.place.origin(), "no " + flow_text(pattern.place), {event_line(record, *found)}});
  }
  for (const Tally& tally : tallies) {
    if (std::optional<Mismatch> mismatch = tally.check(record)) mismatches.push_back(*std::move(mismatch));
  }
  check_dropped(wanted, tallies, expect, record, mismatches);
  const auto fault = std::ranges::find(record.events, simulate::RunEvent::Kind::Fault, &simulate::RunEvent::kind);
  if (fault != record.events.end()) mismatches.push_back({expect.origin(), "no fault", {event_line(record, *fault)}});
  return mismatches;
}

}  // namespace dandori::tools::suite
