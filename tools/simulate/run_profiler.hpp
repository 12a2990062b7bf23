// Adds up where a run's work goes, from what the Crowd's Profiler is told: for `--profile`, and to say what a tick was
// busy with when it was cut short.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "tools/simulate/waits.hpp"

namespace dandori::tools::simulate {

class RunProfiler {
 public:
  RunProfiler(SimulatedWorld& world, const Deadline& deadline);
  RunProfiler(const RunProfiler&) = delete;
  RunProfiler& operator=(const RunProfiler&) = delete;

  // Without this call it only counts what is done after the Deadline.
  void cover(std::function<bool(std::string_view name)> wants_agent) { wants_agent_ = std::move(wants_agent); }
  // Also for one that was cut short.
  void end_tick();
  // The runtime lets no exception through, so one from a callback waits for this.
  void rethrow() const;

  RunProfile profile(const Waits& waits, std::uint64_t budget) const;
  // A note at the line or the formula that had the most work after the Deadline. It starts with `what`.
  std::optional<Diagnostic> blame(std::string_view what) const;

 private:
  // The line's number, the kind, the name and the file.
  template <class Text>
  using Site = std::tuple<std::uint32_t, WorkKind, Text, Text>;
  struct OfSite {
    std::uint64_t work = 0;
    std::uint64_t late_work = 0;
    std::uint32_t late_column = 0;
  };
  struct OfAgent {
    bool is_wanted = false;
    WorkCounts work;
  };
  // So that looking a site up copies no text.
  struct SiteOrder {
    using is_transparent = void;
    bool operator()(const Site<std::string_view>& one, const Site<std::string_view>& other) const {
      return one < other;
    }
  };
  using Sites = std::map<Site<std::string>, OfSite, SiteOrder>;

  void count(const WorkSite& site, std::uint64_t work);
  OfSite& entry_of(const WorkSite& site);
  bool is_wanted(std::size_t agent_id) const { return wants_agent_ && wants_agent_(world_.name(agent_id)); }
  void add_agents(const Waits& waits, RunProfile& profile) const;
  void add_lines(RunProfile& profile) const;

  const SimulatedWorld& world_;
  const Deadline& deadline_;
  std::function<bool(std::string_view name)> wants_agent_;
  Sites sites_;
  Sites::iterator latest_ = sites_.end();
  std::vector<OfAgent> agents_;
  std::uint64_t work_in_tick_ = 0;
  RunProfile ticks_;  // only what it says of ticks
  std::exception_ptr error_;
};

}  // namespace dandori::tools::simulate
