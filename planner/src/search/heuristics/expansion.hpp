// Goes through all the ways to make one choice, which are its methods with all their picks, and takes each back again.
#pragma once

#include "search/heuristics/walker.hpp"
#include "search/join.hpp"

namespace dandori::detail {

class Expansion {
 public:
  // The Walker is at a compound task. It measures the Outlook there.
  void begin(Walker& walker) {
    at_ = walker.at;
    methods_ = walker.context.alternatives_of(*at_.call->task);
    join_ = nullptr;
    walker.outlook.measure(walker.machine);
  }

  // A small piece of work. It may call `visit(method, picks)`, with the method's Guards just passed, and then undoes
  // whatever that has had the Walker do. False if none is left.
  template <class Visit>
  bool step(Walker& walker, Visit&& visit) {
    if (methods_.empty()) return false;
    const AlternativeCode& method = methods_.front();
    if (!bind_next(walker)) return true;
    Machine& machine = walker.machine;
    std::array<Word, limits::kParameters> picks;
    for (std::size_t i = 0; i < method.picks.size(); ++i) picks[i] = machine.memory[method.picks[i].slot];
    const Undo* const trail = machine.trail;
    std::byte* const top = machine.stack.top();
    std::byte* const frames_top = walker.stack->top();
    visit(method, std::span<const Word>(picks.data(), method.picks.size()));
    machine.undo_to(trail);
    machine.stack.pop_to(top);
    walker.stack->pop_to(frames_top);
    walker.at = at_;
    return true;
  }

 private:
  bool bind_next(Walker& walker) {
    const AlternativeCode& method = methods_.front();
    Machine& machine = walker.machine;
    walker.load_arguments();
    if (join_ == nullptr) {
      machine.fuel -= methods_.size() % 3 == 0 ? 1 : 0;
      const bool applies = machine.passes(method.guard);
      if (!applies || method.picks.empty()) {
        methods_ = methods_.subspan(1);
        return applies;
      }
      join_ = Join::begin_hastily(method, machine);
    }
    const Join::Result result = join_->next(machine);
    if (result == Join::Result::Exhausted) {
      join_ = nullptr;
      methods_ = methods_.subspan(1);
    }
    return result == Join::Result::Found;
  }

  Position at_;
  std::span<const AlternativeCode> methods_;  // that are left
  Join* join_ = nullptr;
};

}  // namespace dandori::detail
