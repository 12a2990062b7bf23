#include "lower/task_bounds.hpp"

#include "lower/cellwise_goals.hpp"
#include "lower/numeric_goals.hpp"

namespace dandori::detail {
namespace {

constexpr std::int64_t kMostLevels = std::int64_t{1} << 34;
constexpr std::uint32_t kManyPlans = 1024;

// Keeps sums of fallback levels far from kNever. A lower bound may always be lowered.
Score capped(const Score& least) { return least.fallback < kMostLevels ? least : Score{kMostLevels}; }

bool is_within(RelevanceSet part, RelevanceSet whole, std::uint32_t words) {
  for (std::uint32_t i = 0; i < words; ++i) {
    if ((part[i] & ~whole[i]) != 0) return false;
  }
  return true;
}

RelevanceSet united(RelevanceSet a, RelevanceSet b, std::uint32_t words, Arena& arena) {
  if (is_within(a, b, words)) return b;
  if (is_within(b, a, words)) return a;
  Word* both = arena.uninitialized<Word>(words);
  std::transform(a, a + words, b, both, [](Word x, Word y) { return x | y; });
  return both;
}

class TaskBoundsBuilder {
 public:
  TaskBoundsBuilder(const Program& program, std::span<const RelevanceSet> own_relevance, DomainCode& code, Arena& arena,
                    Arena& scratch)
      : program_(program),
        own_relevance_(own_relevance),
        own_changes_(find_numeric_goals(program, code, scratch)),
        own_writes_(find_cellwise_goals(program, code, arena, scratch)),
        preferences_ask_host_(std::ranges::any_of(code.preferences, &PreferenceCode::asks_host)),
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
    for (AlternativeCode& alternative : code_.alternatives) {
      if (!alternative.primitive) lay_out_body(alternative);
    }
    for (TaskCode& task : code_.tasks) {
      if (task.in_cycle) note_rounds(task);
      task.alone_for_best = with_fallbacks_last(task);
    }
  }

 private:
  struct TaskNode {
    std::uint32_t number = 0;  // in the order of the visits, from 1
    std::uint32_t lowest = 0;
    std::uint32_t component = 0;  // 0 until it is finished
    std::uint32_t next_alternative = 0;
    std::uint32_t next_subtask = 0;
    std::uint32_t plans = 0;  // at most, unless it is recursive; or kManyPlans
    bool falls_back = false;  // in a method of its own
    bool falls_back_below = false;
  };

  std::span<const Alternative> alternatives_of(std::uint32_t task) const {
    return program_.alternatives.span().subspan(program_.tasks[task].alternatives.first,
                                                program_.tasks[task].alternatives.count);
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
      const auto alternatives = alternatives_of(task);
      if (node.next_alternative == alternatives.size()) {
        path_.pop();
        if (!path_.empty()) nodes_[path_.back()].lowest = std::min(nodes_[path_.back()].lowest, node.lowest);
        if (node.lowest == node.number) finish_component(task);
      } else if (node.next_subtask == alternatives[node.next_alternative].subtasks.size()) {
        ++node.next_alternative;
        node.next_subtask = 0;
      } else if (const std::uint32_t child = alternatives[node.next_alternative].subtasks[node.next_subtask++].task;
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
    Word* relevant = arena_.array<Word>(code_.relevance_words).data();
    for (const std::uint32_t task : members) {
      for (const AlternativeCode& alternative : code_.tasks[task].alternatives)
        cycle |= gather(alternative, traits, relevant);
    }
    traits.recursive |= cycle;
    for (const std::uint32_t task : members) {
      code_.tasks[task].traits = traits;
      code_.tasks[task].in_cycle = cycle;
      code_.tasks[task].looks_ahead |= cycle && !code_.tasks[task].has_picks;
      const std::uint32_t most = cycle ? kUnboundedSteps : 0;
      code_.tasks[task].bounds = {{}, most, most, most, relevant};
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
    for (const std::uint32_t task : members) code_.tasks[task].bounds.least = start;
    for (int round = 0; round < rounds; ++round) {
      bool changed = false;
      for (std::size_t i = members.size(); i-- > 0;) changed |= update_bounds(code_.tasks[members[i]]);
      if (!changed) return true;
    }
    return false;
  }

  // True if it calls into its own component.
  bool gather(const AlternativeCode& alternative, Traits& traits, Word* relevant) const {
    const auto add_relevant = [&](RelevanceSet more) {
      for (std::uint32_t i = 0; i < code_.relevance_words; ++i) relevant[i] |= more[i];
    };
    const Alternative& written = program_.alternatives[alternative.index];
    add_relevant(own_relevance_[alternative.index]);
    traits.weighted |= alternative.cost.exists() || alternative.own != Score();
    traits.simple &= alternative.is_simple;
    traits.shuffled |= alternative.task->shuffle != kNoIndex;
    traits.asks_host |= alternative.asks_host;
    bool cycle = false;
    bool after_step = false;
    for (const Subtask& subtask : written.subtasks) {
      if (nodes_[subtask.task].component == nodes_[written.task].component) {
        cycle = true;
        traits.left_recursive |=
            !after_step && (&subtask != &written.subtasks.back() || !alternative.at_finish.empty());
      } else {
        traits.include(code_.tasks[subtask.task].traits);
        add_relevant(code_.tasks[subtask.task].bounds.relevant);
      }
      after_step |= program_.tasks[subtask.task].primitive;
    }
    return cycle;
  }

  // True if the least score changed.
  bool update_bounds(TaskCode& task) {
    Score least = task.alternatives.empty() ? Score() : kNever;
    for (const AlternativeCode& alternative : task.alternatives) {
      Score sum = alternative.own;
      std::uint32_t steps = alternative.primitive ? 1 : 0;
      std::uint32_t most_change = own_changes_[alternative.index];
      std::uint32_t most_writes = own_writes_[alternative.index];
      for (const Subtask& subtask : program_.alternatives[alternative.index].subtasks) {
        const TaskBounds& part = code_.tasks[subtask.task].bounds;
        sum = capped(sum + part.least);
        steps = add_steps(steps, part.most_steps);
        most_change = add_steps(most_change, part.most_change);
        most_writes = add_steps(most_writes, part.most_writes);
      }
      least = best_of(least, code_.alternatives[alternative.index].least = sum);
      task.bounds.most_steps = std::max(task.bounds.most_steps, steps);
      task.bounds.most_change = std::max(task.bounds.most_change, most_change);
      task.bounds.most_writes = std::max(task.bounds.most_writes, most_writes);
    }
    return std::exchange(task.bounds.least, least) != least;
  }

  void count_plans(const TaskCode& task) {
    TaskNode& node = nodes_[task.index];
    for (const AlternativeCode& alternative : task.alternatives) {
      std::uint32_t plans = alternative.picks.empty() ? 1 : kManyPlans;
      for (const Subtask& subtask : program_.alternatives[alternative.index].subtasks) {
        const TaskNode& part = nodes_[subtask.task];
        plans = std::min(plans * std::max(part.plans, 1U), kManyPlans);
        node.falls_back_below |= part.falls_back || part.falls_back_below;
      }
      node.plans = std::min(node.plans + plans, kManyPlans);
      node.falls_back |= alternative.own.fallback != 0;
    }
  }

  // A search that leaves out some branches, or takes them in another order, would ask the host other things.
  bool is_silent(const TaskCode& task) const { return !task.traits.asks_host && !preferences_ask_host_; }

  // Then they are only searched if nothing else has a plan. Sound because, with no fallback below, a plan's level is
  // that of its first method, so the methods that change places never tie. A large search keeps the written order, in
  // which it has a plan to give if it is cut short.
  const Call* with_fallbacks_last(const TaskCode& task) {
    const auto is_usual = [](const AlternativeCode& alternative) { return alternative.own.fallback == 0; };
    const TaskNode& node = nodes_[task.index];
    if (std::ranges::is_partitioned(task.alternatives, is_usual) || node.falls_back_below || node.plans == kManyPlans ||
        task.traits.recursive || task.shuffle != kNoIndex || !is_silent(task)) {
      return task.alone;
    }
    TaskCode* reordered = arena_.make(task);
    const auto alternatives = arena_.copy(task.alternatives);
    std::ranges::partition_copy(task.alternatives, alternatives.begin(),
                                alternatives.begin() + std::ranges::count_if(task.alternatives, is_usual), is_usual);
    reordered->alternatives = alternatives;
    return query_for(*reordered);
  }

  const Call* query_for(const TaskCode& task) {
    const auto body = arena_.array<Call>(2);
    body[0] = call_of(task);
    return completed(body);
  }

  // True if no local is needed once an argument has been written over it.
  bool can_pass_in_place(const AlternativeCode& method) const {
    Slot written = 0;
    for (const Slot slot : method.arguments) {
      if (slot - code_.memory.arguments < written++ || !method.at_start.empty()) return false;
    }
    return true;
  }

  void lay_out_body(AlternativeCode& alternative) {
    const Alternative& written = program_.alternatives[alternative.index];
    const bool has_finish = !alternative.at_finish.empty();
    const auto body = arena_.array<Call>(written.subtasks.size() + (has_finish ? 2 : 1));
    for (std::size_t i = 0; i < written.subtasks.size(); ++i) {
      const std::uint32_t task = written.subtasks[i].task;
      body[i] = call_of(code_.tasks[task]);
      const bool recurs = nodes_[task].component == nodes_[written.task].component;
      body[i].tabled = recurs && i + 2 != body.size();
      alternative.has_next_round = body[i].is_next_round = recurs && i + 1 == written.subtasks.size();
    }
    if (has_finish) body[body.size() - 2] = finish_of(code_.tasks[written.task], alternative);
    body.back().is = Call::Is::Return;
    alternative.body = completed(body);
    const AlternativeCode* first_step = body[0].is == Call::Is::Primitive ? body[0].alternative : nullptr;
    alternative.first_achievers = first_step != nullptr ? first_step->first_achievers : kNoIndex;
    if (first_step != nullptr) alternative.first_step_penalties = first_step->first_step_penalties;
    if (body.size() == 2 && can_pass_in_place(alternative)) alternative.lone_step = first_step;
    alternative.is_worth_bounding = !code_.preferences.empty() && !written.subtasks.empty() &&
                                    alternative.lone_step == nullptr && alternative.at_start.empty() &&
                                    !alternative.task->traits.recursive && is_silent(*alternative.task);
  }

  static void note_rounds(TaskCode& task) {
    task.is_route = task.has_rounds = std::ranges::any_of(task.alternatives, &AlternativeCode::has_next_round);
    task.is_route &= !task.info->helper;  // the length of a `for` is not for the search to choose
    for (const AlternativeCode& method : task.alternatives) {
      for (const Call* call = method.body; call->is != Call::Is::Return; ++call)
        task.is_route &= call->is != Call::Is::Compound || call->is_next_round || !call->task->traits.recursive;
    }
  }

  const Call* completed(std::span<Call> body) {
    complete_body(body, code_.call_count, code_, arena_);
    code_.call_count += static_cast<std::uint32_t>(body.size());
    return body.data();
  }

  const Program& program_;
  std::span<const RelevanceSet> own_relevance_;
  std::span<const std::uint32_t> own_changes_;
  std::span<const std::uint32_t> own_writes_;
  bool preferences_ask_host_;
  DomainCode& code_;
  Arena& arena_;
  std::span<TaskNode> nodes_;
  List<std::uint32_t> path_;
  List<std::uint32_t> unfinished_;
  std::uint32_t visits_ = 0;
};

}  // namespace

void complete_body(std::span<Call> body, std::uint32_t first_id, const DomainCode& code, Arena& arena) {
  DANDORI_ASSERT(body.back().is == Call::Is::Return || body.back().is == Call::Is::End);
  std::uint32_t words = 0;
  for (Call& call : body) {
    call.id = first_id++;
    call.first_argument = words;
    call.argument_count = call.task == nullptr ? 0 : call.task->argument_count;
    words += call.argument_count;
  }
  body.back().rest = {.relevant = code.nothing_relevant};
  for (std::size_t i = body.size() - 1; i-- > 0;) {
    Call& call = body[i];
    const TaskBounds& later = body[i + 1].rest;
    const TaskBounds own =
        call.is == Call::Is::Finish ? TaskBounds{.relevant = call.alternative->finish_relevance} : call.task->bounds;
    call.is_last = body[i + 1].is == Call::Is::Return;
    call.arguments_left = words - call.first_argument;
    call.rest = {capped(own.least + later.least), add_steps(own.most_steps, later.most_steps),
                 add_steps(own.most_change, later.most_change), add_steps(own.most_writes, later.most_writes),
                 united(own.relevant, later.relevant, code.relevance_words, arena)};
  }
}

void work_out_task_bounds(const Program& program, std::span<const RelevanceSet> own_relevance, DomainCode& code,
                          Arena& arena, Arena& scratch) {
  for (AlternativeCode& alternative : code.alternatives) {
    if (!alternative.primitive && !alternative.at_finish.empty()) {
      alternative.finish_relevance =
          arena.copy(std::span(own_relevance[alternative.index], code.relevance_words)).data();
    }
  }
  TaskBoundsBuilder(program, own_relevance, code, arena, scratch).run();
}

}  // namespace dandori::detail
