#include "search/satisficing/satisficing_search.hpp"

namespace dandori::detail {
namespace {

constexpr auto kRanksLower = [](const auto& a, const auto& b) {
  return a.rank != b.rank ? a.rank > b.rank : a.serial < b.serial;
};

constexpr Call kAnswer = {.id = kNoIndex};

bool ends_body(const Call& call) { return call.is == Call::Is::Return || call.is == Call::Is::End; }

// In whole points, and so small that sums of them cannot overflow.
std::int64_t rough_cost(const Score& score) { return std::min<std::int64_t>(score.cost / 1000, 1 << 20); }

}  // namespace

SatisficingSearch::SatisficingSearch(SearchContext& context, const Strategy& strategy, Arena& arena)
    : context_(context),
      arena_(arena),
      strategy_(strategy),
      machine_(*context.snapshot.domain, context.snapshot, context.answers, context, arena),
      states_(machine_, arena),
      items_(arena),
      queue_(arena),
      key_(arena) {
  machine_.reset();
  const Instruction* code = context.snapshot.domain->code.distance.code;
  for (; code != nullptr && code->opcode != Opcode::Succeed; ++code) ++distance_work_;
  distance_work_ /= 8;
}

bool SatisficingSearch::run() {
  if (!std::exchange(has_begun_, true)) go_on(query_, context_.root, context_.root_arguments, {});
  while (machine_.fuel > 0 && query_.answers == nullptr) {
    if (item_ != nullptr) {
      next_alternative();
      continue;
    }
    if (queue_.empty()) return true;
    --machine_.fuel;
    std::pop_heap(queue_.begin(), queue_.end(), kRanksLower);
    const Queued next = queue_.pop();
    if (next.answer != nullptr) {
      resume(*next.item, *next.answer);
    } else {
      item_ = next.item;
      states_.move_to(*item_->state);
    }
  }
  return query_.answers != nullptr;
}

void SatisficingSearch::next_alternative() {
  Item& item = *item_;
  const std::span<const AlternativeCode> alternatives = item.call->task->alternatives;
  if (item.alternative == alternatives.size()) {
    item_ = nullptr;
    return;
  }
  const AlternativeCode& alternative = alternatives[item.alternative];
  copy_words(item.arguments(), item.call->argument_count, machine_.arguments);
  if (item.join == nullptr) {
    --machine_.fuel;
    const bool applies = machine_.passes(alternative.guard);
    if (!applies || alternative.picks.empty()) {
      ++item.alternative;
      if (applies) try_method(alternative);
      return;
    }
    item.join = Join::begin(alternative, machine_);
  }
  const Join::Result result = item.join->next(machine_);
  if (result == Join::Result::Found) try_method(alternative);
  if (result != Join::Result::Exhausted) return;
  item.join = nullptr;
  ++item.alternative;
}

// What the method leads to comes before the task's other alternatives, unless it is put off.
void SatisficingSearch::try_method(const AlternativeCode& alternative) {
  Item& item = *std::exchange(item_, nullptr);
  const bool has_more = item.alternative != item.call->task->alternatives.size();
  // Each task has its own odds, so that a late alternative of many gets its turn too.
  const std::uint64_t odds = scramble(strategy_.shuffle + item.hash) % 4;
  const bool puts_off = strategy_.shuffle != 0 && scramble(strategy_.shuffle + serial_) % (2U << odds) != 0;
  if (has_more && !puts_off) enqueue(item);

  std::byte* const top = machine_.stack.top();
  Arrival arrival{.from = &item, .spent = item.arrival.spent};
  record(alternative, arrival);
  Word* arguments = words_after(machine_.stack.push<std::uint64_t>(alternative.arguments.size()));
  if (context_.start_method(alternative, arguments, machine_, arrival.spent))
    go_on(*item.calls, alternative.body, arguments, arrival);
  machine_.stack.pop_to(top);
  if (has_more && puts_off) enqueue(item);
}

void SatisficingSearch::resume(const Item& waiter, const Item& answer) {
  states_.move_to(*answer.state);
  std::byte* const top = machine_.stack.top();
  go_on(*waiter.calls, waiter.call + 1, waiter.arguments() + waiter.call->argument_count,
        {&waiter, &answer, nullptr, waiter.arrival.spent + answer.arrival.spent});
  machine_.stack.pop_to(top);
}

void SatisficingSearch::record(const AlternativeCode& alternative, Arrival& arrival) {
  arrival.last = push_record(alternative, machine_.locals, arrival.last, machine_.stack);
}

// It leaves the trail empty.
void SatisficingSearch::go_on(Calls& calls, const Call* call, const Word* arguments, Arrival arrival) {
  for (; call->is == Call::Is::Primitive; arguments += call++->argument_count) {
    --machine_.fuel;
    copy_words(arguments, call->argument_count, machine_.arguments);
    if (!machine_.passes(call->alternative->guard) || !context_.take_step(*call->alternative, machine_, arrival.spent))
      break;
    record(*call->alternative, arrival);
  }
  if (call->is != Call::Is::Primitive) arrive(calls, *call, arguments, arrival);
  machine_.undo_to(nullptr);
}

// An Item that was reached before has all the same ways to go on, so the later arrival is dropped. A task in last place
// stays within its caller's Calls, since its answers are theirs.
void SatisficingSearch::arrive(Calls& calls, const Call& call, const Word* arguments, Arrival arrival) {
  std::uint32_t first_alternative = 0;
  const bool is_answer = ends_body(call);
  if (!is_answer) {
    copy_words(arguments, call.argument_count, machine_.arguments);
    const std::span<const AlternativeCode> alternatives = call.task->alternatives;
    for (; first_alternative < alternatives.size() && !machine_.passes(alternatives[first_alternative].guard);
         ++first_alternative)
      --machine_.fuel;
    if (first_alternative == alternatives.size()) return;
  }
  StateNode& state = states_.settle();
  if (strategy_.distance != 0 && !state.distance) {
    state.distance = as_int(machine_.value(context_.snapshot.domain->code.distance));
    machine_.fuel -= distance_work_;
  }
  const bool waits = !is_answer && !ends_body((&call)[1]);
  bool added = false;
  Item& item = *add_item(calls.id, is_answer ? kAnswer : waits ? call : *call.task->alone, state, arguments, added);
  if (!added) return;
  item.calls = &calls;
  item.arrival = arrival;
  item.arrival.last = copy_chain(arrival.last, nullptr, arena_);
  item.alternative = first_alternative;
  if (is_answer) {
    item.next = std::exchange(calls.answers, &item);
    for (Item* waiter = calls.waiters; waiter != nullptr; waiter = waiter->next) enqueue(*waiter, &item);
  } else if (waits) {
    begin_call(item, first_alternative);
  } else {
    enqueue(item);
  }
}

void SatisficingSearch::begin_call(Item& waiter, std::uint32_t first_alternative) {
  bool added = false;
  Item& start = *add_item(kNoIndex, *waiter.call->task->alone, *waiter.state, waiter.arguments(), added);
  if (added) {
    const Calls& outer = *waiter.calls;
    start.calls = arena_.make(
        Calls{.id = items_.size(),
              .cost_before = outer.cost_before + rough_cost(waiter.arrival.spent),
              .least_after = outer.least_after + rough_cost(waiter.call[1].rest.least),
              .least_of_query = &outer == &query_ ? rough_cost(waiter.call->rest.least) : outer.least_of_query});
    start.alternative = first_alternative;
    enqueue(start);
  }
  waiter.next = std::exchange(start.calls->waiters, &waiter);
  for (Item* answer = start.calls->answers; answer != nullptr; answer = answer->next) enqueue(waiter, answer);
}

SatisficingSearch::Item* SatisficingSearch::add_item(std::uint32_t owner, const Call& call, StateNode& state,
                                                     const Word* arguments, bool& added) {
  constexpr std::int64_t kWorkOfAnItem = 8;
  machine_.fuel -= kWorkOfAnItem;
  key_.clear();
  Word* key = key_.extend(3 + call.arguments_left);
  key[0] = owner;
  key[1] = call.id;
  key[2] = state.id;
  copy_words(arguments, call.arguments_left, key + 3);
  const auto found = items_.find_or_add(key_.span());
  found.entry->call = &call;
  found.entry->state = &state;
  added = found.added;
  return found.entry;
}

void SatisficingSearch::enqueue(Item& item, Item* answer) {
  const Calls& calls = *item.calls;
  const bool resumes = answer != nullptr;
  const std::int64_t least = rough_cost(item.call[resumes ? 1 : 0].rest.least);
  const std::int64_t cost = rough_cost(item.arrival.spent) + (resumes ? rough_cost(answer->arrival.spent) : 0);
  const std::int64_t distance = (resumes ? answer : &item)->state->distance.value_or(0);
  query_left_ = &calls == &query_ ? least : calls.least_of_query;
  const std::int64_t rank = strategy_.query_left * query_left_ + strategy_.distance * distance +
                            strategy_.cost * (calls.cost_before + cost) + strategy_.left * (least + calls.least_after);
  --machine_.fuel;
  queue_.push({rank, ++serial_, &item, answer});
  std::push_heap(queue_.begin(), queue_.end(), kRanksLower);
}

std::int64_t SatisficingSearch::estimate_to_go() {
  return query_left_ + as_int(machine_.value(context_.snapshot.domain->code.distance));
}

// An arrival comes from Items that were there before, so following them back ends.
const Solution* SatisficingSearch::solution(Arena& arena, Score& score) {
  if (query_.answers == nullptr) return nullptr;
  score = query_.answers->arrival.spent;
  Solution* solution = arena.make(Solution());
  const Record** link = &solution->last;
  List<const Item*> left(arena_);
  for (left.push(query_.answers); !left.empty();) {
    const Arrival& arrival = left.pop()->arrival;
    *link = copy_chain(arrival.last, nullptr, arena);
    while (*link != nullptr) link = &const_cast<Record*>(*link)->previous;
    if (arrival.from != nullptr) left.push(arrival.from);
    if (arrival.answer != nullptr) left.push(arrival.answer);
  }
  return solution;
}

}  // namespace dandori::detail
