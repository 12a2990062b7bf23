// Going through a whole plan from the question's state, one start or finish at a time.
#pragma once

#include "tools/explain/explanation.hpp"
#include "tools/explain/paper_state.hpp"

namespace dandori::tools::explain {

// One task of a Log.
struct Logged {
  static constexpr std::size_t kNone = ~std::size_t{0};

  std::uint32_t way = 0;
  const Word* bindings = nullptr;
  std::uint32_t depth = 0;
  std::size_t parent = kNone;
  std::size_t next_sibling = kNone;
};

std::vector<Logged> tasks_of(Log log, const Program& program);

class Rehearsal {
 public:
  // `domain` is the question's own, or a variant of it. The log must outlive this.
  Rehearsal(const Question& question, const DomainData& domain, Log log);

  // Goes to the next Moment. False after the End.
  bool advance();
  void finish() {
    while (advance()) {
    }
  }

  const Moment& moment() const { return moment_; }
  // The task that the next `advance` starts, or Logged::kNone.
  std::size_t about_to_start() const;
  const std::vector<Logged>& tasks() const { return tasks_; }
  const Replay& replay() const { return replay_; }
  PaperState& state() { return state_; }

 private:
  const Word* history_for(const Question& question);

  detail::Arena arena_;
  PaperState state_;
  Replay replay_;
  std::vector<Logged> tasks_;
  Moment moment_;
  std::size_t next_ = 0;
  std::size_t open_ = Logged::kNone;  // the innermost task that has started and not finished
};

}  // namespace dandori::tools::explain
