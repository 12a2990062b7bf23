// The end of a tick: what agents have done to shared variables takes effect, as if they had taken turns. Then resources
// are granted, and events go out.
#include <tuple>

#include "agent/crowd_data.hpp"
#include "behavior/claims.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

// The World's cells, as one agent writes to them.
struct WorldCells {
  Word read(const Variable& variable, std::uint64_t cell) const { return world.store.read(variable, cell); }
  void write(const Variable& variable, std::uint64_t cell, Word value) {
    is_whole = is_whole && world.write(variable, cell, value, writer);
  }

  WorldData& world;
  const AgentState* writer;
  bool is_whole = true;
};

// False if a write was lost for lack of memory.
bool apply_writes(CrowdData& crowd) {
  WorldData& world = *crowd.world;
  const auto place = [](const SharedWrite& write) { return std::uint64_t{write.agent.index} << 32 | write.order; };
  if (!std::ranges::is_sorted(crowd.writes, {}, place)) sort_by(crowd.writes.span(), place);
  bool is_whole = true;
  for (const SharedWrite& write : crowd.writes) {
    const Variable& variable = world.schema->shared[write.variable];
    AgentState* agent = crowd.agents.find(write.agent);
    if (write.edits_list()) {
      WorldCells cells = {world, agent};
      write.apply_edit(cells, variable, world);
      is_whole &= cells.is_whole;
    } else if (const std::optional<Word> value = write.applied_to(world.store.read(variable, write.cell), world)) {
      // Another agent may have made the list shorter.
      if (!variable.is_list() || write.cell < world.store.read(variable.list_size(), 0))
        is_whole &= world.write(variable, write.cell, *value, agent);
    }
    if (agent == nullptr) continue;
    agent->has_deferred_writes = false;
    // It has known of the write since it made it, but what it holds goes by the World.
    if (variable.axes.empty() && variable.info.type->kind == Kind::Object) agent->wake();
  }
  crowd.writes.resize(0);
  return is_whole;
}

bool settle_next_claim(CrowdData& crowd) {
  const Claim claim = crowd.claims.span().back();
  crowd.claims.resize(crowd.claims.size() - 1);
  AgentState* agent = crowd.find(claim.agent);
  if (agent == nullptr) return true;
  if (!crowd.attempt(*agent, [&](Turn& turn) { settle_claim(turn, claim); })) crowd.recover(*agent);
  crowd.serve_requests();
  return apply_writes(crowd);
}

bool settle_claims_and_holds(std::span<Crowd* const> crowds) {
  for (Crowd* crowd : crowds) {
    CrowdData& data = *Access::data(*crowd);
    data.is_busy = true;
    sort_by(data.claims.span(), [](const Claim& claim) {
      return std::tuple(claim.time_since_win, ~claim.agent.index, ~claim.execution, claim.own_words);
    });
  }
  bool is_whole = true;
  while (CrowdData* next = with_longest_wait(crowds, &CrowdContext::claims, &Claim::time_since_win))
    is_whole &= settle_next_claim(*next);
  grant_requests(crowds);
  for (Crowd* crowd : crowds) {
    CrowdData& data = *Access::data(*crowd);
    data.claim_words.resize(0);
    data.serve_requests();
    data.is_busy = false;
  }
  return is_whole;
}

}  // namespace

// Plain writes come first, so that a claim sees all that has been given back.
bool settle_writes(std::span<Crowd* const> crowds) {
  bool is_whole = true;
  bool has_more = false;
  for (Crowd* crowd : crowds) {
    CrowdData& data = *Access::data(*crowd);
    is_whole &= apply_writes(data);
    has_more |= !data.claims.empty() || data.must_settle;
  }
  if (WorldData* world = crowds.empty() ? nullptr : Access::data(*crowds[0])->world;
      world != nullptr && world->crowds > crowds.size() && !world->schema->resources.empty())
    is_whole &= apply_idle_releases(*world);
  if (!has_more) return is_whole;
  for (Crowd* crowd : crowds) {
    CrowdData& data = *Access::data(*crowd);
    data.must_settle = false;
    if (std::exchange(data.owes_recount, false)) recount_holders(*data.world);
  }
  is_whole &= settle_claims_and_holds(crowds);
  for (Crowd* crowd : crowds) is_whole &= deliver_messages(*Access::data(*crowd));
  return is_whole;
}

}  // namespace dandori::detail
