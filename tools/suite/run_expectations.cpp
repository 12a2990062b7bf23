#include <fmt/core.h>

#include <algorithm>

#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/simulate/event_text.hpp"
#include "tools/suite/expectations.hpp"
#include "tools/suite/pattern.hpp"

namespace dandori::tools::suite {
namespace {

constexpr std::size_t kEventsShown = 8;

struct Claim {
  data::Node place;
  simulate::Formula formula;
  bool always = false;
  bool reported = false;
};

std::string event_line(const simulate::RunRecord& record, const simulate::RunEvent& event) {
  return fmt::format("tick {}: {}{}", event.tick, record.agents.size() > 1 ? record.agents[*event.agent] + ": " : "",
                     simulate::event_summary(event));
}

// The events from `first` on that are most like the one that is missing.
std::vector<std::string> nearest_events(const simulate::RunRecord& record, std::size_t first,
                                        const EventPattern& pattern) {
  for (const bool strict : {true, false}) {
    std::vector<std::string> lines;
    for (const simulate::RunEvent& event : std::span(record.events).subspan(first)) {
      const bool is_own =
          event.kind < simulate::RunEvent::Kind::Set && (!pattern.agent || pattern.agent == event.agent);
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

void list_values(const simulate::Formula& formula, const simulate::Run& run, std::vector<std::string>& values) {
  if (formula.op != simulate::Formula::Op::Variable) {
    for (const simulate::Formula& operand : formula.operands) list_values(operand, run, values);
    return;
  }
  simulate::RunCall cell{formula.place.text()};
  for (const simulate::Formula& index : formula.operands) cell.arguments.push_back(run.describe(run.evaluate(index)));
  const std::string text = cell.text() + " is " + run.describe(run.evaluate(formula)).text;
  if (std::ranges::find(values, text) == values.end()) values.push_back(text);
}

void check_claim(Claim& claim, const simulate::Run& run, std::vector<Mismatch>& mismatches) {
  if (claim.reported || run.evaluate(claim.formula).as_bool()) return;
  claim.reported = true;
  Mismatch mismatch{claim.place.origin(),
                    claim.place.text() + (claim.always ? " after every tick" : " at the end"),
                    {claim.always ? fmt::format("false after tick {}", run.record().ticks)
                                  : "false after " + counted(run.record().ticks, "tick")}};
  list_values(claim.formula, run, mismatch.actual);
  mismatches.push_back(std::move(mismatch));
}

}  // namespace

std::vector<Mismatch> check_run(const data::Node& expect, simulate::Run& run, Monitor& monitor) {
  expect.allow_keys({"events", "never", "always", "at_end"});
  const simulate::ScenarioAgents& scenario_agents = run.scenario_agents();
  std::vector<Domain> domains;
  for (const simulate::ScenarioAgent& agent : scenario_agents.all()) domains.push_back(*agent.domain);
  PatternReader reader(scenario_agents.library(), std::move(domains), &scenario_agents.spawnable());
  std::vector<EventPattern> wanted;
  std::vector<EventPattern> unwanted;
  std::vector<Claim> claims;
  for (const auto& [key, list] : expect.entries("")) {
    for (const data::Node& item : data::nonempty_list(list)) {
      if (key.text() == "events" || key.text() == "never") {
        (key.text() == "never" ? unwanted : wanted).emplace_back(item, reader, scenario_agents);
      } else {
        claims.push_back({item,
                          simulate::read_formula(item, simulate::kBoolType,
                                                 {scenario_agents, {}, scenario_agents.all().size() == 1}),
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
  const simulate::RunRecord& record = run.play(monitor, [&] { check_claims(true); });
  if (const std::string stop = run.describe_stop(); !stop.empty())
    mismatches.push_back({expect.origin(), "a whole run", {stop}});
  check_claims(false);
  check_order(wanted, record, mismatches);
  for (const EventPattern& pattern : unwanted) {
    const auto found =
        std::ranges::find_if(record.events, [&](const simulate::RunEvent& event) { return pattern.matches(event); });
    if (found != record.events.end())
      mismatches.push_back({pattern.place.origin(), "no " + flow_text(pattern.place), {event_line(record, *found)}});
  }
  const auto fault = std::ranges::find(record.events, simulate::RunEvent::Kind::Fault, &simulate::RunEvent::kind);
  if (fault != record.events.end()) mismatches.push_back({expect.origin(), "no fault", {event_line(record, *fault)}});
  return mismatches;
}

}  // namespace dandori::tools::suite
