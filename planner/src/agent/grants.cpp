// Settling the requests for resources at the end of a tick, so that nobody starves.
//
// Whoever held a resource least recently is served first. That alone would favour the last holder, who asks again
// before the others know of the release. So a request also waits while somebody who would come before it has yet to
// choose: one who has not heard of the release, who waits for the budget, or whose own Crowd has yet to settle its
// request.
#include <array>
#include <tuple>

#include "agent/crowd_data.hpp"
#include "behavior/holds.hpp"
#include "behavior/removal.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

bool may_want(const AgentState* agent, const Resource& resource) {
  return agent != nullptr && !agent->is_stopped && !agent->pace.is_paused && agent->behaviors->has_holds &&
         agent->behaviors->concerns[resource.holders] != Concern::None;
}

// In ticks, since the start of its latest search that has ended.
std::uint64_t time_since_search(const CrowdData& crowd, const AgentState& agent) {
  const Note searched = agent.notes.find(Note::Is::Searched, 0);
  return crowd.tick - (searched ? load_pair(searched.body() + Note::kEndedBegan) : 0);
}

// For lack of budget, it has not made up its mind in so many ticks.
bool has_yet_to_choose(const CrowdData& crowd, const AgentState& agent, std::uint64_t ticks) {
  const Pace& pace = agent.pace;
  return (pace.search_asked != 0 && time_since_search(crowd, agent) >= ticks) ||
         (pace.turn_due != 0 && pace.turn_asked + ticks <= crowd.tick + 1);
}

// Of all that it asks for.
std::uint64_t longest_wait(const CrowdData& crowd, const AgentState& agent) {
  std::uint64_t longest = 0;
  for (const Note note : agent.notes) {
    if (note.is() == Note::Is::Asking) longest = std::max(longest, time_since_held(crowd, agent, note.key()));
  }
  return longest;
}

// It has just made room in a resource, which may let others plan for this one too.
bool has_just_released(const CrowdData& crowd, const AgentState& agent) {
  for (const Note note : agent.notes) {
    if (note.is() == Note::Is::LastHeld && note.body()[Note::kWasFull] != 0 &&
        load_pair(note.body() + Note::kReleasedIn) == crowd.tick)
      return true;
  }
  return false;
}

// The requests that are settled together.
class Round {
 public:
  explicit Round(std::span<Crowd* const> crowds) : crowds_(crowds) {}

  bool includes(const CrowdData& crowd) const {
    return std::ranges::any_of(crowds_, [&](Crowd* one) { return Access::data(*one) == &crowd; });
  }

  // Of those who may want the resource, the one who has gone longest without; or null. It is remembered, so that
  // requests do not each go through all agents.
  const AgentState* longest_without(const CrowdData& crowd, std::uint32_t resource) {
    const auto is_it = [&](const Longest& one) { return one.crowd == &crowd && one.resource == resource; };
    auto known = std::ranges::find_if(longest_, is_it);
    if (known == longest_.end()) {
      known = longest_.begin() + remembered_++ % longest_.size();
      *known = {&crowd, resource, {}};
      std::uint64_t longest = 0;
      for (const AgentSlot& slot : crowd.agents.slots) {
        if (!may_want(slot.agent, crowd.world->schema->resources[resource])) continue;
        if (const std::uint64_t time = time_since_held(crowd, *slot.agent, resource); time > longest) {
          longest = time;
          known->agent = slot.agent->handle;
        }
      }
    }
    return known->agent ? crowd.agents.find(*known->agent) : nullptr;
  }

  bool has_put_off = false;  // one that there was room for
  // Those who have lost one cell and will ask for another: a bit for each resource, modulo 64, and the longest wait.
  std::uint64_t sought = 0;
  std::uint64_t seekers_wait = 0;

 private:
  struct Longest {
    const CrowdData* crowd = nullptr;
    std::uint32_t resource = 0;
    std::optional<Agent> agent;
  };

  std::span<Crowd* const> crowds_;
  std::array<Longest, 16> longest_;
  std::size_t remembered_ = 0;
};

// One agent's request for one cell.
class Applicant {
 public:
  Applicant(const CrowdData& crowd, const AgentState& agent, std::uint32_t resource, const Word* arguments)
      : crowd_(crowd),
        agent_(agent),
        resource_(resource),
        arguments_(arguments),
        since_held_(time_since_held(crowd, agent, resource)) {}

  bool has_to_wait(Round& round) const {
    const Note last = agent_.notes.find(Note::Is::LastHeld, resource_);
    const Note asking = agent_.notes.find(Note::Is::Asking, resource_, arguments_);
    if (!last || !asking) return false;
    if (last.body()[Note::kWasFull] == 0 && !takes_last_place()) return false;
    const std::uint64_t since_asked = crowd_.tick - load_pair(asking.body());
    for (const CrowdData* crowd = crowd_.world->first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
      const bool is_apart = !round.includes(*crowd);
      if (is_apart && !is_ticking(*crowd)) continue;
      // They may not have heard yet that there is room.
      const bool is_news = since_asked == 0 && (is_apart || has_just_released(crowd_, agent_));
      if (!is_news && !is_apart && !round.has_put_off && !crowd->queues.may_have_waiting()) continue;
      const AgentState* first = round.longest_without(*crowd, resource_);
      if (first == nullptr || time_since_held(*crowd, *first, resource_) <= since_held_) continue;
      if (is_news && comes_first(*crowd, first)) return true;
      const bool counts_all = is_news || is_apart || round.has_put_off;
      const auto is_ahead = [&](const AgentSlot& slot) {
        const AgentState* other = slot.agent;
        if (other == nullptr || !(counts_all || other->pace.is_waiting()) || !comes_first(*crowd, other)) return false;
        return is_news || asks_first(*crowd, *other) || has_yet_to_choose(*crowd, *other, since_asked);
      };
      if (std::ranges::any_of(crowd->agents.slots, is_ahead)) return true;
    }
    return false;
  }

 private:
  bool takes_last_place() const {
    const Schema& schema = *crowd_.world->schema;
    const Word count = crowd_.world->store.read(holders_of(schema, resource_), cell_of(schema, resource_, arguments_));
    return as_int(count) + 1 == schema.resource_infos[resource_].capacity;
  }

  // Each Crowd looks at the Journal once in a tick. Nobody waits for one that the game has paused.
  bool is_ticking(const CrowdData& other) const { return other.seen + 2 * Epoch{crowd_.world->crowds} >= crowd_.seen; }

  bool comes_first(const CrowdData& crowd, const AgentState* other) const {
    return other != &agent_ && may_want(other, crowd_.world->schema->resources[resource_]) &&
           !other->notes.find(Note::Is::Place, resource_, arguments_) &&
           time_since_held(crowd, *other, resource_) > since_held_;
  }

  // Askers have one order over all cells, or two who want the same two could each wait for the other.
  bool asks_first(const CrowdData& crowd, const AgentState& other) const {
    return other.notes.find(Note::Is::Asking, resource_, arguments_) &&
           longest_wait(crowd, other) > longest_wait(crowd_, agent_);
  }

  const CrowdData& crowd_;
  const AgentState& agent_;
  std::uint32_t resource_;
  const Word* arguments_;
  std::uint64_t since_held_;
};

bool can_be_granted(Round& round, const CrowdData& crowd, const AgentState& agent, const HoldRequest& request,
                    std::span<const Word> cells) {
  const WorldData& world = *crowd.world;
  const Schema& schema = *world.schema;
  const auto has_room = [&](Word resource, const Word* arguments) {
    const Variable& holders = holders_of(schema, resource);
    const std::uint64_t cell = cell_of(schema, resource, arguments);
    if (is_cell_removed(world, holders, cell, request.removals)) return false;
    return agent.notes.find(Note::Is::Place, resource, arguments) ||
           as_int(world.store.read(holders, cell)) < schema.resource_infos[resource].capacity;
  };
  const auto is_next = [&](Word resource, const Word* arguments) {
    return agent.notes.find(Note::Is::Place, resource, arguments) ||
           !Applicant(crowd, agent, resource, arguments).has_to_wait(round);
  };
  const std::uint64_t resource_bit = std::uint64_t{1} << cells[0] % 64;
  if (!for_each_cell(schema, cells, has_room)) {
    // When there is room again, the others have to hear of it first, as of any release.
    for_each_cell(schema, cells, [&](Word resource, const Word* arguments) {
      if (const Note asking = agent.notes.find(Note::Is::Asking, resource, arguments)) store_pair(asking.body(), 0);
      return true;
    });
    if (request.has_equals) {
      round.sought |= resource_bit;
      round.seekers_wait = std::max(round.seekers_wait, request.priority.time_since_held);
    }
    return false;
  }
  const bool is_behind_seeker =
      (round.sought & resource_bit) != 0 && request.priority.time_since_held < round.seekers_wait;
  if (!is_behind_seeker && for_each_cell(schema, cells, is_next)) return true;
  round.has_put_off = true;
  return false;
}

void grant(Turn& turn, std::span<const Word> cells) {
  const Schema& schema = *turn.domain.schema;
  AgentState& agent = turn.agent;
  List<Word> granted(turn.arena);
  for_each_cell(schema, cells, [&](Word resource, const Word* arguments) {
    if (agent.notes.find(Note::Is::Place, resource, arguments)) return true;
    const Variable& holders = holders_of(schema, resource);
    const std::uint64_t cell = cell_of(schema, resource, arguments);
    if (const Note asking = agent.notes.find(Note::Is::Asking, resource, arguments)) agent.notes.erase(asking);
    turn.add_note(Note::Is::Place, resource, kForever, {arguments, holders.axes.size()});
    if (!turn.world.write(holders, cell, turn.world.store.read(holders, cell) + 1, &agent) ||
        !agent.state->store.write(schema, turn.program.variables[turn.program.held[resource]], cell, 1))
      turn.run_out();
    agent.notice_drift(dependency_bit(schema.resources[resource].holders));
    granted.append({arguments - 1, 1 + holders.axes.size()});
    return true;
  });
  agent.wake();
  if (!turn.is_heard()) return;
  for_each_cell(schema, granted.span(), [&](Word resource, const Word* arguments) {
    turn.report(EventKind::Hold, schema.resource_infos[resource].name,
                turn.values_of(schema.resources[resource].parameters, arguments), Outcome::Running);
    return true;
  });
}

}  // namespace

void grant_requests(std::span<Crowd* const> crowds) {
  for (Crowd* crowd : crowds) {
    sort_by(Access::data(*crowd)->hold_requests.span(), [](const HoldRequest& request) {
      return std::tuple(request.priority, ~request.agent.index, ~request.first);
    });
  }
  Round round(crowds);
  while (CrowdData* crowd = with_longest_wait(crowds, &CrowdContext::hold_requests, &HoldRequest::priority)) {
    const HoldRequest request = crowd->hold_requests.span().back();
    crowd->hold_requests.resize(crowd->hold_requests.size() - 1);
    AgentState* agent = crowd->find(request.agent);
    const std::span<const Word> cells = crowd->hold_words.span().subspan(request.first, request.end - request.first);
    if (agent == nullptr || agent->is_stopped || !can_be_granted(round, *crowd, *agent, request, cells)) continue;
    if (crowd->attempt(*agent, [&](Turn& turn) { grant(turn, cells); })) continue;
    crowd->recover(*agent);
    recount_holders(*crowd->world);
  }
  for (Crowd* crowd : crowds) Access::data(*crowd)->hold_words.resize(0);
}

}  // namespace dandori::detail
