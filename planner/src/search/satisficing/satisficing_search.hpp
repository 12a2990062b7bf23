// A satisficing search looks for any plan, however dear. It is for HDDL problems, which leave the order of alternatives
// free.
//
// Each call of a compound task is solved once for each state that it starts in, so no recursion is endless and no
// failure is repeated. Alternatives are drawn one at a time, from whichever task its Strategy ranks first.
#pragma once

#include "search/join.hpp"
#include "search/satisficing/state_tree.hpp"
#include "search/search_context.hpp"

namespace dandori::detail {

class SatisficingSearch {
 public:
  // The weights of a sum that ranks the tasks. The lowest comes first, and of equals the latest.
  struct Strategy {
    std::int32_t query_left = 0;  // the least cost of the query's own tasks that are not finished
    std::int32_t distance = 0;    // the problem's
    std::int32_t cost = 0;        // so far
    std::int32_t left = 0;        // the least cost of all that is left to do
    std::uint64_t shuffle = 0;    // unless 0, the seed by which it puts alternatives off
  };

  SatisficingSearch(SearchContext& context, const Strategy& strategy, Arena& arena);

  Machine& machine() { return machine_; }
  // Goes as far as its Machine's fuel. True when it has a plan, or has proven that there is none.
  bool run();
  // How far it seems from a plan, between two runs.
  std::int64_t estimate_to_go();
  // Null if there is none.
  const Solution* solution(Arena& arena, Score& score);

 private:
  struct Item;
  // The calls of one task, with the same arguments and in the same state. The query is one too.
  struct Calls {
    Item* waiters = nullptr;
    Item* answers = nullptr;
    std::uint32_t id = 0;
    // These are of the first caller, and only rank.
    std::int64_t cost_before = 0;
    std::int64_t least_after = 0;
    std::int64_t least_of_query = 0;
  };
  // How an Item was first reached: by a method or an answer, and then some primitives.
  struct Arrival {
    const Item* from = nullptr;
    const Item* answer = nullptr;
    const Record* last = nullptr;
    Score spent;  // since the start of its Calls
  };
  // A task to decompose, a call that waits for answers, or an answer. Its key is its Calls, Call, state and arguments.
  struct Item : KeyEntry {
    Calls* calls = nullptr;
    const Call* call = nullptr;
    StateNode* state = nullptr;
    Arrival arrival;
    Item* next = nullptr;  // among the waiters or the answers
    Join* join = nullptr;
    std::uint32_t alternative = 0;

    const Word* arguments() const { return words_after(this) + 3; }
  };
  struct Queued {
    std::int64_t rank;
    std::uint64_t serial;
    Item* item;
    Item* answer;  // if the item waits
  };

  void next_alternative();
  void try_method(const AlternativeCode& alternative);
  void resume(const Item& waiter, const Item& answer);
  void go_on(Calls& calls, const Call* call, const Word* arguments, Arrival arrival);
  void arrive(Calls& calls, const Call& call, const Word* arguments, Arrival arrival);
  void begin_call(Item& waiter, std::uint32_t first_alternative);
  Item* add_item(std::uint32_t owner, const Call& call, StateNode& state, const Word* arguments, bool& added);
  void enqueue(Item& item, Item* answer = nullptr);
  void record(const AlternativeCode& alternative, Arrival& arrival);

  SearchContext& context_;
  Arena& arena_;
  Strategy strategy_;
  Machine machine_;
  StateTree states_;
  KeyTable<Item> items_;
  List<Queued> queue_;
  List<Word> key_;
  std::uint64_t serial_ = 0;
  std::int64_t distance_work_ = 0;
  bool has_begun_ = false;
  std::int64_t query_left_ = 0;  // of the latest task
  Calls query_;
  Item* item_ = nullptr;  // whose next alternative is being sought
};

}  // namespace dandori::detail
