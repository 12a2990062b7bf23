#include "link/outlooks.hpp"

#include "link/gauges.hpp"

namespace dandori::detail {
namespace {

constexpr std::int64_t kMostLevels = std::int64_t{1} << 34;
constexpr std::uint32_t kManyPlans = 1024;

// Keeps sums of fallback levels far from kNever. A lower bound may always be lowered.
Score capped(const Score& least) { return least.fallback < kMostLevels ? least : Score{kMostLevels}; }

bool is_within(Reach part, Reach whole, std::uint32_t words) {
  for (std::uint32_t i = 0; i < words; ++i) {
    if ((part[i] & ~whole[i]) != 0) return false;
  }
  return true;
}

Reach united(Reach a, Reach b, std::uint32_t words, Arena& arena) {
  if (is_within(a, b, words)) return b;
  if (is_within(b, a, words)) return a;
  Word* both = arena.uninitialized<Word>(words);
  std::transform(a, a + words, b, both, [](Word x, Word y) { return x | y; });
  return both;
}

class OutlookBuilder {
 public:
  OutlookBuilder(const Program& program, std::span<const Reach> way_reaches, DomainCode& code, Arena& arena,
                 Arena& scratch)
      : program_(program),
        way_reaches_(way_reaches),
        way_drifts_(find_gauges(program, code, scratch)),
        judge_asks_host_(std::ranges::any_of(code.preferences, &PreferenceCode::asks_host)),
        code_(code),
        arena_(arena),
        nodes_(scratch.array<TaskNode>(program.tasks.size())),
        path_(scratch),
        unfinished_(scratch) {}

  void run() {
    for (std::uint32_t task = 0; task < nodes_.size(); ++task) {
      if (nodes_[task].number == 0) find_components(task);
    }
    for (TaskCode& task : code_.tasks) task.alone = query_for(task);
    for (WayCode& way : code_.ways) {
      if (!way.primitive) lay_out_body(way);
    }
    for (TaskCode& task : code_.tasks) task.alone_for_best = with_fallbacks_last(task);
  }

 private:
  struct TaskNode {
    std::uint32_t number = 0;  // in the order of the visits, from 1
    std::uint32_t lowest = 0;
    std::uint32_t component = 0;  // 0 until it is finished
    std::uint32_t next_way = 0;
    std::uint32_t next_subtask = 0;
    std::uint32_t plans = 0;  // at most, unless it is recursive; or kManyPlans
    bool falls_back = false;  // in a method of its own
    bool falls_back_below = false;
  };

  std::span<const Way> ways_of(std::uint32_t task) const {
    return program_.ways.span().subspan(program_.tasks[task].ways.first, program_.tasks[task].ways.count);
  }

  // Tarjan's algorithm, which finishes the tasks below a component before that component.
  void find_components(std::uint32_t root) {
    const auto visit = [&](std::uint32_t task) {
      nodes_[task].number = nodes_[task].lowest = ++visits_;
      path_.push(task);
      unfinished_.push(task);
    };
    visit(root);
    while (!path_.empty()) {
      const std::uint32_t task = path_.back();
      TaskNode& node = nodes_[task];
      const auto ways = ways_of(task);
      if (node.next_way == ways.size()) {
        path_.pop();
        if (!path_.empty()) nodes_[path_.back()].lowest = std::min(nodes_[path_.back()].lowest, node.lowest);
        if (node.lowest == node.number) finish_component(task);
      } else if (node.next_subtask == ways[node.next_way].subtasks.size()) {
        ++node.next_way;
        node.next_subtask = 0;
      } else if (const std::uint32_t child = ways[node.next_way].subtasks[node.next_subtask++].task;
                 nodes_[child].number == 0) {
        visit(child);
      } else if (nodes_[child].component == 0) {
        node.lowest = std::min(node.lowest, nodes_[child].number);
      }
    }
  }

  void finish_component(std::uint32_t head) {
    std::uint32_t first = unfinished_.size();
    do {
      nodes_[unfinished_[--first]].component = head + 1;
    } while (unfinished_[first] != head);
    const auto members = unfinished_.span().subspan(first);

    Traits traits;
    bool cycle = false;
    Word* reach = arena_.array<Word>(code_.reach_words).data();
    for (const std::uint32_t task : members) {
      for (const WayCode& way : code_.tasks[task].ways) cycle |= gather(way, traits, reach);
    }
    traits.recursive |= cycle;
    for (const std::uint32_t task : members) {
      code_.tasks[task].traits = traits;
      code_.tasks[task].in_cycle = cycle;
      code_.tasks[task].looks_ahead |= cycle && !code_.tasks[task].has_picks;
      code_.tasks[task].outlook = {{}, cycle ? kUnboundedSteps : 0, cycle ? kUnboundedSteps : 0, reach};
    }
    // Falling from the top, the bounds settle on the scores of the cheapest ways out of the recursion, but only then
    // are they bounds. Rising from 0, every round gives bounds, though weak ones: a recursion's `fallback` never shows.
    if (!cycle) {
      settle_bounds(members, Score(), 1);
      count_plans(code_.tasks[head]);
    } else if (!settle_bounds(members, Score{kMostLevels}, 16)) {
      settle_bounds(members, Score(), 4);
    }
    unfinished_.truncate(first);
  }

  // True if a round changed nothing.
  bool settle_bounds(std::span<const std::uint32_t> members, const Score& start, int rounds) {
    for (const std::uint32_t task : members) code_.tasks[task].outlook.least = start;
    for (int round = 0; round < rounds; ++round) {
      bool changed = false;
      for (std::size_t i = members.size(); i-- > 0;) changed |= update_bounds(code_.tasks[members[i]]);
      if (!changed) return true;
    }
    return false;
  }

  // True if it calls into its own component.
  bool gather(const WayCode& way, Traits& traits, Word* reach) const {
    const auto add_reach = [&](Reach more) {
      for (std::uint32_t i = 0; i < code_.reach_words; ++i) reach[i] |= more[i];
    };
    const Way& written = program_.ways[way.index];
    add_reach(way_reaches_[way.index]);
    traits.weighted |= way.cost.exists() || way.own != Score();
    traits.simple &= way.is_simple;
    traits.shuffled |= way.task->shuffle != kNoIndex;
    traits.asks_host |= way.asks_host;
    bool cycle = false;
    bool after_step = false;
    for (const Subtask& subtask : written.subtasks) {
      if (nodes_[subtask.task].component == nodes_[written.task].component) {
        cycle = true;
        traits.left_recursive |= !after_step && (&subtask != &written.subtasks.back() || !way.at_finish.empty());
      } else {
        traits.include(code_.tasks[subtask.task].traits);
        add_reach(code_.tasks[subtask.task].outlook.reach);
      }
      after_step |= program_.tasks[subtask.task].primitive;
    }
    return cycle;
  }

  // True if the least score changed.
  bool update_bounds(TaskCode& task) {
    Score least = task.ways.empty() ? Score() : kNever;
    for (const WayCode& way : task.ways) {
      Score sum = way.own;
      std::uint32_t steps = way.primitive ? 1 : 0;
      std::uint32_t drift = way_drifts_[way.index];
      for (const Subtask& subtask : program_.ways[way.index].subtasks) {
        const Outlook& part = code_.tasks[subtask.task].outlook;
        sum = capped(sum + part.least);
        steps = add_steps(steps, part.most_steps);
        drift = add_steps(drift, part.drift);
      }
      least = best_of(least, code_.ways[way.index].least = sum);
      task.outlook.most_steps = std::max(task.outlook.most_steps, steps);
      task.outlook.drift = std::max(task.outlook.drift, drift);
    }
    return std::exchange(task.outlook.least, least) != least;
  }

  void count_plans(const TaskCode& task) {
    TaskNode& node = nodes_[task.index];
    for (const WayCode& way : task.ways) {
      std::uint32_t plans = way.picks.empty() ? 1 : kManyPlans;
      for (const Subtask& subtask : program_.ways[way.index].subtasks) {
        const TaskNode& part = nodes_[subtask.task];
        plans = std::min(plans * std::max(part.plans, 1U), kManyPlans);
        node.falls_back_below |= part.falls_back || part.falls_back_below;
      }
      node.plans = std::min(node.plans + plans, kManyPlans);
      node.falls_back |= way.own.fallback != 0;
    }
  }

  // A search that leaves out some branches, or takes them in another order, would ask the host other things.
  bool is_silent(const TaskCode& task) const { return !task.traits.asks_host && !judge_asks_host_; }

  // Then they are only searched if nothing else has a plan. Sound because, with no fallback below, a plan's level is
  // that of its first method, so the methods that change places never tie. A large search keeps the written order, in
  // which it has a plan to give if it is cut short.
  const Call* with_fallbacks_last(const TaskCode& task) {
    const auto is_usual = [](const WayCode& way) { return way.own.fallback == 0; };
    const TaskNode& node = nodes_[task.index];
    if (std::ranges::is_partitioned(task.ways, is_usual) || node.falls_back_below || node.plans == kManyPlans ||
        task.traits.recursive || task.shuffle != kNoIndex || !is_silent(task)) {
      return task.alone;
    }
    TaskCode* reordered = arena_.make(task);
    const auto ways = arena_.copy(task.ways);
    std::ranges::partition_copy(task.ways, ways.begin(), ways.begin() + std::ranges::count_if(task.ways, is_usual),
                                is_usual);
    reordered->ways = ways;
    return query_for(*reordered);
  }

  const Call* query_for(const TaskCode& task) {
    const auto body = arena_.array<Call>(2);
    body[0] = call_of(task);
    return completed(body);
  }

  // True if no local is needed once an argument has been written over it.
  bool can_pass_in_place(const WayCode& method) const {
    Slot written = 0;
    for (const Slot slot : method.arguments) {
      if (slot - code_.memory.way_locals < written++ || !method.at_start.empty()) return false;
    }
    return true;
  }

  void lay_out_body(WayCode& way) {
    const Way& written = program_.ways[way.index];
    const bool watched = !way.at_finish.empty();
    const auto body = arena_.array<Call>(written.subtasks.size() + (watched ? 2 : 1));
    for (std::size_t i = 0; i < written.subtasks.size(); ++i) {
      const std::uint32_t task = written.subtasks[i].task;
      body[i] = call_of(code_.tasks[task]);
      body[i].tabled = nodes_[task].component == nodes_[written.task].component && i + 2 != body.size();
    }
    if (watched) body[body.size() - 2] = finish_of(code_.tasks[written.task], way);
    body.back().is = Call::Is::Return;
    way.body = completed(body);
    const WayCode* first_step = body[0].is == Call::Is::Primitive ? body[0].way : nullptr;
    way.first_payers = first_step != nullptr ? first_step->first_payers : kNoIndex;
    if (first_step != nullptr) way.tolls = first_step->tolls;
    if (body.size() == 2 && can_pass_in_place(way)) way.lone_step = first_step;
    way.is_foreseen = !code_.preferences.empty() && !written.subtasks.empty() && way.lone_step == nullptr &&
                      way.at_start.empty() && !way.task->traits.recursive && is_silent(*way.task);
  }

  const Call* completed(std::span<Call> body) {
    complete_body(body, code_.call_count, code_, arena_);
    code_.call_count += static_cast<std::uint32_t>(body.size());
    return body.data();
  }

  const Program& program_;
  std::span<const Reach> way_reaches_;
  std::span<const std::uint32_t> way_drifts_;
  bool judge_asks_host_;
  DomainCode& code_;
  Arena& arena_;
  std::span<TaskNode> nodes_;
  List<std::uint32_t> path_;
  List<std::uint32_t> unfinished_;
  std::uint32_t visits_ = 0;
};

}  // namespace

void complete_body(std::span<Call> body, std::uint32_t first_id, const DomainCode& code, Arena& arena) {
  std::uint32_t words = 0;
  for (Call& call : body) {
    call.id = first_id++;
    call.first_argument = words;
    call.argument_count = call.task == nullptr ? 0 : static_cast<std::uint32_t>(call.task->parameters.size());
    words += call.argument_count;
  }
  body.back().rest = {.reach = code.no_reach};
  for (std::size_t i = body.size() - 1; i-- > 0;) {
    Call& call = body[i];
    const Outlook& later = body[i + 1].rest;
    const Outlook own = call.is == Call::Is::Finish ? Outlook{.reach = call.way->finish_reach} : call.task->outlook;
    call.is_last = body[i + 1].is == Call::Is::Return;
    call.arguments_left = words - call.first_argument;
    call.rest = {capped(own.least + later.least), add_steps(own.most_steps, later.most_steps),
                 add_steps(own.drift, later.drift), united(own.reach, later.reach, code.reach_words, arena)};
  }
}

void work_out_outlooks(const Program& program, std::span<const Reach> way_reaches, DomainCode& code, Arena& arena,
                       Arena& scratch) {
  for (WayCode& way : code.ways) {
    if (!way.primitive && !way.at_finish.empty()) {
      way.finish_reach = arena.copy(std::span(way_reaches[way.index], code.reach_words)).data();
    }
  }
  OutlookBuilder(program, way_reaches, code, arena, scratch).run();
}

}  // namespace dandori::detail
