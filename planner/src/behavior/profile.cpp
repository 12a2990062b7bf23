#include "behavior/profile.hpp"

#include <functional>

#include "library/same_loadout.hpp"

namespace dandori {
namespace detail {

Profile::~Profile() {
  for (const OfDomain& entry : domains_) drop(entry.domain);
  domains_.release(allocator_);
  agents_.release(allocator_);
}

void Profile::begin(const AgentState& agent, const Zone& zone) {
  if (depth_++ >= kMostZones) return;
  WorkSite& site = open_[depth_ - 1] = {agent.handle, agent.state->user, zone.kind, zone.name, {}};
  if (zone.origin.node != nullptr) site.position = zone.origin.position();
  if (hooks_.begin_zone != nullptr) try_host(caught_, hooks_.begin_zone, hooks_.user, site);
  caught_.blame("the Profiler's `begin_zone`");
}

void Profile::end() {
  DANDORI_ASSERT(depth_ != 0);
  if (--depth_ < kMostZones && hooks_.end_zone != nullptr)
    try_host(caught_, hooks_.end_zone, hooks_.user, open_[depth_]);
  caught_.blame("the Profiler's `end_zone`");
}

void Profile::count(const AgentState& agent, std::uint64_t work, const Zone& detail) {
  WorkSite site = depth_ == 0 ? WorkSite{agent.handle, agent.state->user} : open_[std::min(depth_, kMostZones) - 1];
  if (detail.kind != WorkKind::Turn && site.kind != WorkKind::Sense) site.kind = detail.kind;
  if (!detail.name.empty()) site.name = detail.name;
  if (detail.origin.node != nullptr) site.position = detail.origin.position();
  for (WorkCounts* counts : {&all_, counts_for(agent.handle), counts_for(agent.domain())}) {
    if (counts != nullptr) counts->by_kind[static_cast<std::size_t>(site.kind)] += work;
  }
  if (hooks_.on_work != nullptr) try_host(caught_, hooks_.on_work, hooks_.user, site, work);
  caught_.blame("the Profiler's `on_work`");
}

WorkCounts Profile::of(Agent agent) const {
  return agent.index < agents_.size() && agents_[agent.index].handle == agent ? agents_[agent.index].counts
                                                                              : WorkCounts();
}

WorkCounts Profile::of(const DomainData& domain) const {
  WorkCounts sum;
  for (const OfDomain& entry : domains_) {
    if (is_same_loadout(entry.domain->loadout, domain.loadout))
      std::ranges::transform(sum.by_kind, entry.counts.by_kind, sum.by_kind.begin(), std::plus());
  }
  return sum;
}

WorkCounts* Profile::counts_for(Agent agent) {
  while (agents_.size() <= agent.index) {
    if (!agents_.push(allocator_, {})) return nullptr;
  }
  OfAgent& entry = agents_[agent.index];
  if (entry.handle != agent) entry = {agent, {}};
  return &entry.counts;
}

WorkCounts* Profile::counts_for(const DomainData& domain) {
  if (OfDomain* found = std::ranges::find(domains_, &domain, &OfDomain::domain); found != domains_.end())
    return &found->counts;
  if (!domains_.push(allocator_, {&domain, {}})) return nullptr;
  retain(&domain);
  return &domains_.span().back().counts;
}

}  // namespace detail

std::string_view describe(WorkKind kind) {
  static constexpr char kWords[kWorkKinds][8] = {"turn", "choice", "recheck", "search", "sense", "query"};
  return static_cast<std::size_t>(kind) < kWorkKinds ? kWords[static_cast<std::size_t>(kind)] : "";
}

}  // namespace dandori
