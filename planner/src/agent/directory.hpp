// A Crowd's Directory finds the agents that an event is for, so that sending costs nothing for the others. Each half is
// made when it is first needed.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

// Seats in lists by a number. Each is in one list at most, and moving it costs no more than that list's length.
class SeatLists {
 public:
  // These two are false if there is no memory. List 0 is for none.
  bool reset(const Allocator& allocator, std::size_t lists) {
    links_.resize(0);
    if (!firsts_.reserve(allocator, lists)) return false;
    firsts_.resize(lists);
    std::ranges::fill(firsts_, kNoIndex);
    return true;
  }
  bool move(const Allocator& allocator, std::uint32_t seat, std::uint32_t list) {
    while (links_.size() <= seat) {
      if (!links_.push(allocator, {})) return false;
    }
    if (links_[seat].list != 0) {
      std::uint32_t* link = &firsts_[links_[seat].list];
      while (*link != seat) link = &links_[*link].next;
      *link = links_[seat].next;
    }
    links_[seat] = {list, list == 0 ? kNoIndex : std::exchange(firsts_[list], seat)};
    return true;
  }
  template <class Visit>
  void for_each(std::uint32_t list, Visit&& visit) const {
    for (std::uint32_t seat = firsts_[list]; seat != kNoIndex; seat = links_[seat].next) visit(seat);
  }
  void release(const Allocator& allocator) {
    firsts_.release(allocator);
    links_.release(allocator);
  }

 private:
  friend class StateCopier;

  struct Link {
    std::uint32_t list = 0;
    std::uint32_t next = kNoIndex;
  };

  Buffer<std::uint32_t> firsts_;
  Buffer<Link> links_;  // by seat
};

// Seats, sorted into groups.
class SeatGroups {
 public:
  // `for_each_group(agent, add)` calls `add(group)` for each that the agent is in. False if there is no memory.
  template <class Agents, class ForEachGroup>
  bool fill(const Allocator& allocator, const Agents& slots, std::size_t groups, ForEachGroup&& for_each_group) {
    if (!starts_.reserve(allocator, groups + 2)) return false;
    starts_.resize(groups + 2);
    std::ranges::fill(starts_, 0);
    for (const auto& slot : slots) {
      if (slot.agent != nullptr) for_each_group(*slot.agent, [&](std::size_t group) { ++starts_[group + 2]; });
    }
    for (std::size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    if (!seats_.reserve(allocator, starts_[groups + 1])) return false;
    seats_.resize(starts_[groups + 1]);
    for (const auto& slot : slots) {
      if (slot.agent != nullptr)
        for_each_group(*slot.agent,
                       [&](std::size_t group) { seats_[starts_[group + 1]++] = slot.agent->handle.index; });
    }
    return true;
  }
  // In agent order. An agent may have gone since.
  std::span<const std::uint32_t> operator[](std::size_t group) const {
    return seats_.span().subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }
  void release(const Allocator& allocator) {
    starts_.release(allocator);
    seats_.release(allocator);
  }

 private:
  friend class StateCopier;

  Buffer<std::uint32_t> starts_;
  Buffer<std::uint32_t> seats_;
};

struct Directory {
  SeatLists by_self;    // by the id of an object
  SeatGroups by_event;  // those that listen for it
  bool knows_listeners = false;
};

}  // namespace dandori::detail
