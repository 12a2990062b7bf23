#include "search/heuristics/dive.hpp"

#include "search/heuristics/picks.hpp"

namespace dandori::detail {
namespace {

constexpr std::size_t kVisits = 1024;
constexpr std::uint32_t kTriesByChance = 3;

bool ends_the_plan(const Position& at) {
  return (at.call->is_last ? *at.frame->return_call : at.call[1]).is == Call::Is::End;
}

}  // namespace

Dive::Dive(Walker& walker, Dice& dice, Arena& arena)
    : walker_(walker),
      machine_(walker.machine),
      dice_(dice),
      state_hash_(walker, false, arena),
      visits_(arena.array<Visit>(walker.context.is_recursive ? kVisits : 0)),
      path_(arena) {}

void Dive::begin(std::span<const Hint> hints, std::uint32_t shared, std::uint32_t fixed, const Limits& limits) {
  DANDORI_ASSERT(shared <= fixed && (shared == 0 || shared < path_.size()));
  hints_ = hints;
  limits_ = limits;
  fixed_ = fixed;
  next_hint_ = shared;
  work_ = 0;

  next_ = shared == 0 ? Next::Begin : Next::Advance;
  if (shared != 0) {
    const Choice& choice = path_[shared];
    machine_.undo_to(choice.trail);
    machine_.stack.pop_to(choice.top);
    walker_.at = choice.at;
  }
  path_.truncate(shared);
}

Hint Dive::hint_of(std::uint32_t index) const {
  const Choice& choice = path_[index];
  return {choice.made->alternative, words_after(choice.made), choice.depth, choice.position};
}

Dive::Result Dive::run() {
  Result result = Result::Going;
  while (result == Result::Going && machine_.fuel > 0) {
    const std::int64_t fuel = machine_.fuel;
    result = step();
    work_ += fuel - machine_.fuel;
  }
  return result;
}

inline Dive::Result Dive::step() {
  if (next_ == Next::Begin) {
    next_ = Next::Advance;
    return walker_.begin() ? Result::Going : Result::Failed;
  }
  // Not in the middle of a choice, since where that pauses depends on the slices.
  if (next_ != Next::Choose && work_ > limits_.work) return Result::Failed;
  if (next_ == Next::GoBack) {
    if (!go_back()) return Result::Failed;
  } else if (next_ == Next::Advance) {
    if (path_.size() > fixed_ && is_hopeless()) {
      const Choice& last = path_.back();
      return last.stage == Stage::AsWritten ? meet_dead_end(path_.size() - 1, !is_on_route(last)) : Result::Failed;
    }
    if (walker_.at.call->is == Call::Is::End) return reach_end();
    open_choice();
  }
  const Outcome outcome = choose(path_.back());
  if (outcome == Outcome::Paused) next_ = Next::Choose;
  if (outcome == Outcome::Exhausted) {
    const Choice spent = path_.pop();
    return meet_dead_end(spent.at.frame->tag, spent.round == 0 || !is_on_route(spent));
  }
  return outcome == Outcome::GaveUp ? Result::Failed : Result::Going;
}

// Those on the way to the end of a route are a part of finding it, and do not count.
Dive::Result Dive::meet_dead_end(std::uint32_t failed, bool counts) {
  failed_ = failed;
  next_ = Next::GoBack;
  return counts && limits_.dead_ends-- == 0 ? Result::Failed : Result::Going;
}

bool Dive::is_on_route(const Choice& choice) { return choice.at.call->task->is_route && !ends_the_plan(choice.at); }

inline bool Dive::is_hopeless() const {
  return limits_.worst.unmet == 0 && better(limits_.worst.score, walker_.at.least());
}

inline void Dive::open_choice() {
  const Position& at = walker_.at;
  std::uint32_t depth = 0;
  auto position = static_cast<std::uint32_t>(at.call - at.frame->body);
  if (at.frame->tag != kNoIndex) {
    const Choice& caller = path_[at.frame->tag];
    depth = caller.depth + (at.call->is_next_round ? 0 : 1);
    if (at.call->is_next_round) position = caller.position;
  }
  --machine_.fuel;
  new (path_.extend(1)) Choice{at, machine_.trail, machine_.stack.top(), nullptr, depth, position, next_hint_};
}

// The Choices after that of the method which has failed are of tasks that have finished.
bool Dive::go_back() {
  const auto is_settled = [](const Choice& choice) {
    return choice.at.call->task->in_cycle || choice.stage != Stage::AsWritten;
  };
  while (path_.size() > fixed_ && path_.size() - 1 != failed_ && is_settled(path_.back())) path_.pop();
  if (path_.size() <= fixed_) return false;
  const Choice& choice = path_.back();
  machine_.undo_to(choice.trail);
  machine_.stack.pop_to(choice.top);
  walker_.at = choice.at;
  return true;
}

Dive::Result Dive::reach_end() {
  const Outlook outlook = walker_.outlook.with_host(walker_.outlook.measure(machine_), machine_);
  merit_ = {outlook.unmet, walker_.at.spent + Score{0, outlook.penalty, 0}};
  if (merit_.unmet <= limits_.worst.unmet) return merit_ <= limits_.worst ? Result::Arrived : Result::Failed;
  // It is the last method that has ended the plan too soon.
  return meet_dead_end(path_.size() - 1, true);
}

// Null if there is none for this place. It passes over those for earlier places.
inline const Hint* Dive::find_hint(Choice& choice) const {
  for (; choice.hint < hints_.size(); ++choice.hint) {
    const Hint& hint = hints_[choice.hint];
    if (hint.is == Hint::Is::Verbatim) return &hint;
    if (hint.depth > choice.depth || (hint.depth == choice.depth && hint.position < choice.position)) continue;
    const Call& call = *choice.at.call;
    if (hint.depth != choice.depth || hint.position != choice.position || hint.method->task->index != call.task->index)
      break;
    // The way to another goal is no help.
    if (!is_on_route(choice) || call.is_next_round || choice.stage != Stage::Fresh ||
        same_words(hint.bindings, machine_.locals, call.task->parameters.size()))
      return &hint;
    while (choice.hint < hints_.size() && hints_[choice.hint].is_beside(hint))
      choice.hint = end_of_block(hints_, choice.hint);
    break;
  }
  return nullptr;
}

// Its Guards have passed.
inline Dive::Outcome Dive::take(const AlternativeCode& method, Choice& choice, std::uint32_t next_hint) {
  next_hint_ = next_hint;
  next_ = walker_.choose(method, path_.size() - 1) ? Next::Advance : Next::GoBack;
  choice.made = walker_.chosen;
  // If the very next steps fail, a loop may have ended too soon.
  const bool ends_loop = method.task->has_rounds && !method.has_next_round;
  failed_ = ends_loop ? path_.size() - 1 : walker_.at.frame->tag;
  return Outcome::Chosen;
}

inline Dive::Outcome Dive::choose(Choice& choice) {
  walker_.load_arguments();
  if (choice.stage == Stage::AsWritten) return choose_as_written(choice);
  if (choice.stage == Stage::Looking) return look_for_best(choice);

  const TaskCode& task = *choice.at.call->task;
  while (const Hint* hint = choice.stage == Stage::ByChance ? nullptr : find_hint(choice)) {
    if (hint->is > Hint::Is::Verbatim) return vary(choice, *hint);
    const AlternativeCode& method = *hint->method;
    if (choice.stage == Stage::Fresh) {
      choice.stage = Stage::Hinted;

      if (bind_picks(method, hint->picks(), machine_)) return take(method, choice, choice.hint + 1);
      DANDORI_ASSERT(hint->is != Hint::Is::Verbatim && path_.size() > fixed_);
      --machine_.fuel;
    }
    if (choice.stage == Stage::Hinted && !method.picks.empty()) {
      // A round that keeps none of its picks is another round altogether.
      choice.stage = Stage::Nearest;
      if (bind_nearest_picks(method, hint->picks(), method.picks.size() - (method.has_next_round ? 1 : 0), machine_))
        return take(method, choice, choice.hint + 1);
    }
    // The Hint of a loop's last round waits until it fits.
    if (task.has_rounds && !method.has_next_round) break;
    choice.hint = end_of_block(hints_, choice.hint);
    choice.stage = Stage::Fresh;
  }
  // What lies below a choice by chance is left to chance too.
  const std::uint32_t caller = choice.at.frame->tag;
  const bool follows_chance = caller != kNoIndex && !task.in_cycle &&
                              (path_[caller].stage == Stage::Varied || path_[caller].stage == Stage::ByChance);
  if ((follows_chance || (limits_.by_chance && !is_on_route(choice))) && task.branches &&
      choice.stage != Stage::ByChance) {
    choice.stage = Stage::ByChance;
    if (const AlternativeCode* method = bind_by_chance(task, nullptr)) return take(*method, choice, choice.hint);
  }
  return begin_as_written(choice) ? choose_as_written(choice) : Outcome::Exhausted;
}

// Without the change that the Hint asks for, the plan would be one that is known already.
Dive::Outcome Dive::vary(Choice& choice, const Hint& hint) {
  if (hint.is == Hint::Is::Greedy) {
    if (choice.stage != Stage::Fresh) return Outcome::GaveUp;
    choice.stage = Stage::Looking;
    expansion_.begin(walker_);
    best_looking_ = {};
    best_method_ = nullptr;
    return Outcome::Paused;
  }
  choice.stage = Stage::Varied;
  while (choice.tries++ < kTriesByChance) {
    --machine_.fuel;
    const AlternativeCode* method = hint.method;
    if (hint.is != Hint::Is::OtherPick) {
      method = bind_by_chance(*choice.at.call->task, &hint);
    } else if (!bind_one_other_pick(*method, hint.picks(), machine_, dice_)) {
      continue;
    }
    if (method != nullptr) return take(*method, choice, choice.hint + 1);
    if (!choice.at.call->task->has_picks) break;
  }
  return Outcome::GaveUp;
}

// Each of those that look equally good is as likely as any other.
Dive::Outcome Dive::look_for_best(Choice& choice) {
  const auto look_at = [&](const AlternativeCode& method, std::span<const Word> picks) {
    ++choice.tries;
    if (!walker_.choose(method, path_.size() - 1)) return;
    const Outlook outlook = walker_.outlook.measure_change(machine_, choice.trail);
    const Merit merit = {outlook.unmet, walker_.at.least() + Score{0, outlook.penalty, 0}};
    if (merit < best_looking_) equals_ = 0;
    if (best_looking_ < merit || !dice_.one_in(++equals_)) return;
    best_looking_ = merit;
    best_method_ = &method;
    std::ranges::copy(picks, best_picks_.begin());
  };
  constexpr std::uint32_t kMostLookedAt = 512;
  if (choice.tries < kMostLookedAt && expansion_.step(walker_, look_at)) return Outcome::Paused;
  choice.stage = Stage::Varied;
  const bool has_one = best_method_ != nullptr && bind_picks(*best_method_, best_picks_.data(), machine_);
  return has_one ? take(*best_method_, choice, choice.hint + 1) : Outcome::GaveUp;
}

const AlternativeCode* Dive::bind_by_chance(const TaskCode& task, const Hint* hint) {
  const std::size_t count = task.alternatives.size();
  if (count == 0) return nullptr;

  const std::size_t stride = dice_.one_in(2) ? 1 : count - 1;
  machine_.fuel -= static_cast<std::int64_t>(count / 8);
  for (std::size_t i = 0, at = dice_.below(count); i < count; ++i, at = (at + stride) % count) {
    const AlternativeCode& method = task.alternatives[at];
    if (hint != nullptr &&
        (hint->is == Hint::Is::NewRound ? !method.has_next_round
                                        : method.index == hint->method->index && method.picks.empty()))
      continue;
    if (bind_random_picks(method, machine_, dice_)) return &method;
  }
  return nullptr;
}

// False if this round of a loop is not worth taking.
bool Dive::begin_as_written(Choice& choice) {
  choice.stage = Stage::AsWritten;
  choice.tries = 0;
  const Call& call = *choice.at.call;
  if (!call.task->in_cycle) return true;
  const Choice* before = call.is_next_round ? &path_[choice.at.frame->tag] : nullptr;
  if (before != nullptr && before->first_round != kNoIndex && choice.at.frame->tag >= fixed_) {
    choice.first_round = before->first_round;
    choice.round = before->round + 1;
    choice.hash = before->hash + state_hash_.change_since(before->trail);
  } else {
    choice.first_round = path_.size() - 1;
    choice.hash = scramble(++loops_);
    if (is_on_route(choice)) choice.most_rounds = 1;
  }
  return is_new_state(choice);
}

// Deepening has to pass through a state again, but only by its shortest way. It is given up where the states are too
// many, as they are if the rounds are errands that can be run in any order.
bool Dive::is_new_state(const Choice& choice) {
  const std::uint64_t hash = scramble(
      hash_with(choice.hash + choice.at.call->task->index, {choice.at.arguments(), choice.at.call->argument_count}));
  Choice& first = path_[choice.first_round];
  Visit& visit = visits_[hash % kVisits];
  if (visit.hash == hash) {
    const bool is_same_pass = visit.most_rounds == first.most_rounds;
    const bool is_deepening = first.most_rounds != kNoIndex;
    if (is_deepening ? visit.round < choice.round || (visit.round == choice.round && is_same_pass) : is_same_pass)
      return false;
  }
  if (first.most_rounds != kNoIndex && ++first.visits > kVisits / 2) {
    first.most_rounds = kNoIndex;
    first.met_most_rounds = false;
  }
  visit = {hash, choice.round, first.most_rounds};
  return true;
}

Dive::Outcome Dive::choose_as_written(Choice& choice) {
  const auto methods = walker_.context.alternatives_of(*choice.at.call->task);
  Choice* const first = choice.first_round == kNoIndex ? nullptr : &path_[choice.first_round];
  for (; choice.tries < methods.size(); ++choice.tries, choice.join = nullptr) {
    const AlternativeCode& method = methods[choice.tries];
    if (choice.join == nullptr) {
      machine_.fuel -= choice.tries % 4 == 3 ? 1 : 0;
      if (!machine_.passes(method.guard)) continue;
      if (first != nullptr && method.has_next_round && choice.round == first->most_rounds) {
        first->met_most_rounds = true;
        continue;
      }
      if (method.picks.empty()) {
        ++choice.tries;
        return take(method, choice, choice.hint);
      }
      choice.join = Join::begin_hastily(method, machine_);
    }
    const Join::Result result = choice.join->next(machine_);
    choice.top = machine_.stack.top();
    if (result == Join::Result::Paused) return Outcome::Paused;
    if (result == Join::Result::Found) return take(method, choice, choice.hint);
  }
  --machine_.fuel;
  if (!std::exchange(choice.met_most_rounds, false)) return Outcome::Exhausted;
  constexpr std::uint32_t kRoundsAddedSingly = 8;
  choice.most_rounds += choice.most_rounds < kRoundsAddedSingly ? 1 : choice.most_rounds;
  choice.tries = choice.visits = 0;
  return Outcome::Paused;
}

}  // namespace dandori::detail
