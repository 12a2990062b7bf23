#include "search/heuristics/moves.hpp"

namespace dandori::detail {

namespace {

// Only then does all that a choice brings about show just after it.
bool is_leaf(const Hint& hint) {
  const Call* call = hint.method->body;
  while (call->is == Call::Is::Primitive) ++call;
  return call->is != Call::Is::Compound && hint.method->task->has_picks && !hint.method->task->in_cycle;
}

}  // namespace

bool Moves::make(List<Hint>& hints, std::uint32_t at) {
  const Hint hint = hints[at];
  if (hint.is != Hint::Is::Choice) return false;
  // In a loop, 5 moves in 20 are changes, 4 put a round in, 3 leave some out, and the rest reorder.
  const std::uint32_t roll = dice_.below(20);
  if (roll < 5) return change(hints[at]);
  if (hint.method->task->has_rounds && roll < 9) {
    hints.extend(1);
    std::copy_backward(hints.begin() + at, hints.end() - 1, hints.end());
    hints[at].is = Hint::Is::NewRound;
    return true;
  }
  find_peers(hints.span(), at);
  if (hint.method->has_next_round && roll < 12) {
    // A detour is several rounds in a row.
    const std::uint32_t end = peers_[dice_.one_in(2) ? 0 : dice_.below(1 + dice_.below(peers_.size()))].end;
    hints.truncate(std::copy(hints.begin() + end, hints.end(), hints.begin() + at) - hints.begin());
    return true;
  }
  if (peers_.size() < 2) return change(hints[at]);
  reorder(hints.span());
  return true;
}

void Moves::reconsider(List<Hint>& hints, std::uint32_t at) {
  std::uint32_t kept = ++at;
  while (at < hints.size()) {
    const AlternativeCode& method = *hints[at].method;
    if (method.index != method.task->alternatives[0].index && !method.task->in_cycle && dice_.one_in(2)) {
      at = end_of_block(hints.span(), at);
    } else {
      hints[kept++] = hints[at++];
    }
  }
  hints.truncate(std::min(kept, hints.size()));
}

bool Moves::change(Hint& hint) {
  const bool is_only_method = hint.method->task->alternatives.size() == 1;
  const bool keeps_method = !hint.method->picks.empty() && !dice_.one_in(is_only_method ? 4 : 3);
  hint.is = keeps_method ? Hint::Is::OtherPick : Hint::Is::OtherChoice;
  if (is_leaf(hint) && dice_.one_in(2)) hint.is = Hint::Is::Greedy;

  return hint.method->task->branches;
}

// A loop's last round has to stay the last.
void Moves::find_peers(std::span<const Hint> hints, std::uint32_t at) {
  const Hint& first = hints[at];
  const bool is_loop = first.method->task->has_rounds;
  const std::uint32_t most = dice_.one_in(4) ? 4 : 256;
  peers_.clear();
  while (at < hints.size() && hints[at].depth == first.depth && peers_.size() < most) {
    const Hint& hint = hints[at];
    if (is_loop && !(hint.is_beside(first) && hint.method->has_next_round)) break;
    const std::uint32_t end = end_of_block(hints, at);
    if (hint.method->task->index == first.method->task->index) peers_.push({at, end});
    at = end;
  }
}

// Of the first peer, a later one, and those between. It gives the number that have been brought forward to the front.
std::uint32_t Moves::choose_order() {
  const std::uint32_t count = 2 + dice_.below(peers_.size() - 1);
  peers_.truncate(count);
  order_.clear();
  order_.append(peers_.span());
  // Neighbours often belong together, as fetching a thing and bringing it do.
  const std::uint32_t run = dice_.one_in(2) ? 1 : std::min(dice_.one_in(4) ? 3U : 2U, count - 1);
  const std::uint32_t swapped = std::min(run, count / 2);
  switch (dice_.below(4)) {
    case 0: std::swap_ranges(order_.begin(), order_.begin() + swapped, order_.end() - swapped); return swapped;
    case 1: std::rotate(order_.begin(), order_.begin() + run, order_.end()); return 0;
    case 2: std::rotate(order_.begin(), order_.end() - run, order_.end()); return run;
    default: std::reverse(order_.begin(), order_.end()); return swapped;
  }
}

void Moves::reorder(std::span<Hint> hints) {
  const std::uint32_t brought_forward = choose_order();
  const std::uint32_t chosen_anew = dice_.one_in(2) ? brought_forward : 0;
  copy_.clear();
  const auto append = [&](const Block& block) { copy_.append(hints.subspan(block.first, block.end - block.first)); };
  for (std::uint32_t i = 0; i < order_.size(); ++i) {
    if (i != 0) append({peers_[i - 1].end, peers_[i].first});
    const std::uint32_t head = copy_.size();
    append(order_[i]);
    copy_[head].position = hints[peers_[i].first].position;
    // What suited the old place may not suit the new one.
    for (std::uint32_t at = head; i < chosen_anew && at < copy_.size(); ++at) {
      if (is_leaf(copy_[at])) copy_[at].is = Hint::Is::Greedy;
    }
  }
  std::ranges::copy(copy_, hints.begin() + peers_[0].first);
}

}  // namespace dandori::detail
