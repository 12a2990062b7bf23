// A Profile counts a Crowd's work by agent, Domain and kind, and tells the host's Profiler.
//
// Work belongs to the innermost *zone* that is open: a turn, and within it a choice, a recheck, a search or a query.
#pragma once

#include "behavior/agent_state.hpp"
#include "dandori/profile.hpp"

namespace dandori::detail {

struct Zone {
  WorkKind kind = WorkKind::Turn;
  std::string_view name;
  Origin origin;
};

inline Zone tree_zone(const Goal& goal) { return {WorkKind::Turn, goal.routine.name, goal.routine.body->origin}; }

class Profile {
 public:
  Profile(const Allocator& allocator, const Profiler& hooks, Caught& caught)
      : allocator_(allocator), hooks_(hooks), caught_(caught) {}
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  void begin(const AgentState& agent, const Zone& zone);
  void end();
  // For when an Escape has left the open zones.
  void end_all() {
    while (depth_ != 0) end();
  }
  // What `detail` leaves empty is that of the open zone. A sense keeps the work of its questions.
  void count(const AgentState& agent, std::uint64_t work, const Zone& detail);

  const WorkCounts& all() const { return all_; }
  WorkCounts of(Agent agent) const;
  WorkCounts of(const DomainData& domain) const;

 private:
  struct OfAgent {
    Agent handle;
    WorkCounts counts;
  };
  struct OfDomain {
    const DomainData* domain = nullptr;  // retained, so that no other gets its address
    WorkCounts counts;
  };
  // Deeper ones count as part of the last.
  static constexpr std::uint32_t kMostZones = 8;

  // Null if there is no memory. The total is right even then.
  WorkCounts* counts_for(Agent agent);
  WorkCounts* counts_for(const DomainData& domain);

  Allocator allocator_;
  Profiler hooks_;
  Caught& caught_;
  WorkCounts all_;
  Buffer<OfAgent> agents_;  // by seat
  Buffer<OfDomain> domains_;
  WorkSite open_[kMostZones];
  std::uint32_t depth_ = 0;
};

}  // namespace dandori::detail
