// Why the other methods lost. Each that can start gets a search for the best plan that is the same up to there.
#include <algorithm>

#include "tools/explain/analyses.hpp"
#include "tools/explain/held_cells.hpp"
#include "tools/explain/picks.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::uint64_t kLeastWork = 200'000;  // for one search, beyond four times that of the decision
constexpr std::uint64_t kSearchEffort = 10'000'000;
constexpr std::uint64_t kMostTries = 5'000'000;
constexpr std::size_t kMostTriesOfOne = 100'000;  // combinations of one method's picks at one choice
constexpr std::size_t kMostRivalsOfOne = 12;
constexpr std::size_t kMostRefusals = 50'000;
constexpr std::size_t kStepsShown = 12;

class ChoiceExaminer {
 public:
  ChoiceExaminer(WhatIfRunner& runner, const DomainChanges& changes, const SearchOutcome& chosen)
      : runner_(runner),
        program_(runner.program()),
        changes_(changes),
        variant_(runner.variant(changes)),
        chosen_{chosen.log, runner.evaluate(changes, chosen.log)},
        stepper_(runner.query(), variant_->domain(), chosen.log),
        work_limit_(kLeastWork + 4 * chosen.work),
        effort_limit_(runner.effort() + kSearchEffort + 4 * chosen.work),
        locals_(program_.most_locals),
        step_locals_(program_.most_locals) {}

  // `examined` counts the nodes that it is through with.
  void run(PlanTrace& trace, std::vector<PickedResult>& picked, std::size_t& examined) {
    do {
      const std::size_t index = stepper_.about_to_start();
      if (index == LoggedTask::kNone || stepper_.tasks()[index].is_hidden) continue;
      TraceNode& choice = trace.nodes[stepper_.tasks()[index].place];
      if (choice.node.method == nullptr) continue;
      const detail::AlternativeRange alternatives =
          program_.tasks[program_.alternatives[stepper_.tasks()[index].alternative].task].alternatives;
      find_picked_results(index, choice, picked);
      for (std::uint32_t alternative = alternatives.first; alternatives.holds(alternative); ++alternative)
        examine(index, alternative, {}, choice);
      examined = stepper_.tasks()[index].place + 1;
    } while (stepper_.advance());
  }

 private:
  // Combinations of picks that are refused alike, with the one that came furthest.
  struct Refused {
    void add(const detail::Clause* failed, Words& of_alternative, const Words& of_method, Scratchpad& pad) {
      ++count;
      held.note(*failed, of_alternative.data(), pad);
      if (clause != nullptr && failed <= clause) return;
      clause = failed;
      locals = of_alternative;
      method_locals = of_method;
    }

    std::size_t count = 0;
    const detail::Clause* clause = nullptr;
    Words locals;
    Words method_locals;
    HeldCells held;
  };

  void find_picked_results(std::size_t index, const TraceNode& choice, std::vector<PickedResult>& picked) {
    const LoggedTask& taken = stepper_.tasks()[index];
    const Alternative& method = program_.alternatives[taken.alternative];
    if (method.sources.empty() || program_.queries.empty()) return;
    Scratchpad& pad = stepper_.pad();
    Words locals(taken.bindings, taken.bindings + method.bindings.size());
    locals.resize(method.local_count);
    pad.evaluator().work_out_lets(method, locals.data());
    for (const WrittenPick& pick : picks_of(program_, method)) {
      const std::optional<AskedQuestion> asked =
          pick.source == nullptr ? std::nullopt : query_behind(*pick.source, pad.evaluator(), locals.data());
      if (!asked) continue;
      QueryPick result = {taken.place, value_of(pad.start(), pick.type, taken.bindings + pick.value_slot())};
      // A vector's first binding is its index.
      Words with_first(taken.bindings, taken.bindings + pick.slot);
      with_first.push_back(
          pick.type == detail::kVectorType ? 0 : pad.state().ask(asked->question, asked->arguments.data())[0]);
      if (with_first.back() != taken.bindings[pick.slot]) result.favourite = best_way(index, with_first, choice);
      picked.push_back({*asked, std::move(result)});
    }
  }

  // To do that task by the same method, with bindings that begin like these. Nothing if a limit comes first.
  std::optional<PassedOver> best_way(std::size_t index, std::span<const Word> start, const TraceNode& choice) {
    TraceNode ways = {choice.node, choice.steps_before};
    examine(index, stepper_.tasks()[index].alternative, start, ways);
    const auto best = std::ranges::min_element(
        ways.alternatives, {}, [](const PassedOver& way) { return std::pair(!way.rival.has_plan(), way.rival.score); });
    if (best == ways.alternatives.end()) return std::nullopt;
    best->rival.proven &= ways.all_examined;
    return std::move(*best);
  }

  // Only with bindings that begin like `start`.
  void examine(std::size_t index, std::uint32_t alternative, std::span<const Word> start, TraceNode& choice) {
    const LoggedTask& taken = stepper_.tasks()[index];
    const Alternative& method = program_.alternatives[alternative];
    const std::size_t arguments = program_.tasks[method.task].parameters.size();
    Evaluator& evaluator = stepper_.pad().evaluator();
    std::copy_n(taken.bindings, arguments, locals_.begin());

    std::size_t tried = 0;
    std::size_t rivals = 0;
    Refused by_itself;
    Refused by_first_step;
    Picks picks(program_, method);
    for (; picks.next(evaluator, locals_.data()); ++tried) {
      if (alternative == taken.alternative && detail::are_alike(method.bindings, taken.bindings, locals_.data(), 0))
        continue;
      if (tried >= kMostTriesOfOne || ++tries_ > kMostTries || refusals_ > kMostRefusals) {
        choice.all_examined = false;
        return;
      }
      if (!std::equal(start.begin(), start.end(), locals_.begin())) continue;
      if (const detail::Clause* failed = evaluator.failed_clause(method, locals_.data())) {
        by_itself.add(failed, locals_, locals_, stepper_.pad());
      } else if (const detail::Clause* stops = first_step_failure(method)) {
        by_first_step.add(stops, step_locals_, locals_, stepper_.pad());
      } else if (++rivals > kMostRivalsOfOne || runner_.effort() > effort_limit_ || runner_.is_out_of_time()) {
        choice.all_examined = false;
      } else {
        Words log;
        Rival rival = find_rival(runner_, changes_, origin_in(index, alternative), &chosen_, kStepsShown, log);
        choice.all_examined &= rival.proven;
        choice.alternatives.push_back({runner_.node_of(alternative, locals_.data()), {}, std::move(rival)});
      }
    }
    if (by_first_step.count > 0) {
      const DeadEnd dead_end{refusal_of(first_step_of(method), by_first_step), choice.steps_before};
      choice.alternatives.push_back({runner_.node_of(alternative, by_first_step.method_locals.data()),
                                     {},
                                     {.verdict = Verdict::Blocked, .blocker = {.dead_ends = {dead_end}}}});
    }
    if (by_itself.count > 0 || tried == 0) {
      const Refusal refusal =
          tried == 0 ? nothing_to_pick(alternative, picks, choice.node) : refusal_of(alternative, by_itself);
      choice.alternatives.push_back({refusal.node, refusal, {.verdict = Verdict::Blocked}});
    }
  }

  std::uint32_t first_step_of(const Alternative& method) const {
    return program_.tasks[method.subtasks[0].task].alternatives.first;
  }

  // A method often leaves it to its first step to say which picks will do. That needs no search.
  const detail::Clause* first_step_failure(const Alternative& method) {
    if (method.subtasks.empty() || !program_.tasks[method.subtasks[0].task].primitive) return nullptr;
    Evaluator& evaluator = stepper_.pad().evaluator();
    std::ranges::transform(method.subtasks[0].arguments, step_locals_.begin(),
                           [&](const detail::Term& argument) { return evaluator.value(argument, locals_.data()); });
    return evaluator.failed_clause(program_.alternatives[first_step_of(method)], step_locals_.data());
  }

  Refusal refusal_of(std::uint32_t alternative, const Refused& refused) {
    ++refusals_;
    return {Refusal::Why::Condition, runner_.node_of(alternative, refused.locals.data()),
            runner_.conditions().failed_condition(alternative, *refused.clause, refused.locals.data(), stepper_.pad()),
            refused.count, refused.held.holdings(runner_)};
  }

  Refusal nothing_to_pick(std::uint32_t alternative, const Picks& picks, const PlanNode& task) {
    Refusal refusal{Refusal::Why::NothingToPick,
                    {task.task, program_.alternatives[alternative].method, task.arguments}};
    if (const std::optional<Picks::EmptySource>& empty = picks.empty_source())
      refusal.condition = runner_.conditions().empty_source(alternative, *empty, stepper_.pad());
    return refusal;
  }

  // Just after the alternative has started, with `locals_`, in place of that task of the plan.
  SearchStart origin_in(std::size_t index, std::uint32_t alternative) {
    const std::vector<LoggedTask>& tasks = stepper_.tasks();
    const Alternative& method = program_.alternatives[alternative];
    SearchStart origin{.pad = &stepper_.pad(),
                       .history = history_after({detail::Form::Starts, alternative, locals_.data()}),
                       .log = Words(chosen_.log.data(), tasks[index].bindings - 1),
                       .steps = stepper_.point().steps,
                       .work_limit = work_limit_};
    origin.log.push_back(alternative);
    origin.log.insert(origin.log.end(), locals_.data(), locals_.data() + method.bindings.size());

    subtask_arguments_.assign(method.subtasks.size(), {});
    for (std::size_t at = 0; at < method.subtasks.size(); ++at) {
      for (const detail::Term& argument : method.subtasks[at].arguments)
        subtask_arguments_[at].push_back(stepper_.pad().evaluator().value(argument, locals_.data()));
      origin.agenda.push_back({false, method.subtasks[at].task, subtask_arguments_[at].data()});
    }
    origin.agenda.push_back({true, alternative, locals_.data()});
    for (const LoggedTask* task = &tasks[index]; task->parent != LoggedTask::kNone; task = &tasks[task->parent]) {
      for (std::size_t next = task->next_sibling; next != LoggedTask::kNone; next = tasks[next].next_sibling)
        origin.agenda.push_back({false, program_.alternatives[tasks[next].alternative].task, tasks[next].bindings});
      origin.agenda.push_back({true, tasks[task->parent].alternative, stepper_.locals_of(task->parent)});
    }
    return origin;
  }

  // The event's second point is left out, since it is the first that the search sees.
  Words history_after(const detail::Event& event) {
    Words history(program_.history_words);
    Words locals(program_.most_locals);
    Evaluator& evaluator = stepper_.pad().evaluator();
    evaluator.set_event(event);
    for (const Replay::Instance& instance : stepper_.replay().instances()) {
      const Preference& preference = program_.preferences[instance.preference];
      if (!preference.is_trajectory()) continue;
      std::copy_n(instance.arguments, preference.parameters.size(), locals.begin());
      detail::Progression progression = instance.progression;
      const Word first = evaluator.value(preference.first, locals.data());
      progression.see(preference, first | evaluator.value(preference.second, locals.data()) << 1);
      history[detail::history_position(evaluator.schema(), preference, instance.arguments)] = progression.word();
    }
    return history;
  }

  WhatIfRunner& runner_;
  const Program& program_;
  const DomainChanges& changes_;
  std::shared_ptr<const DomainVariant> variant_;
  ChosenPlan chosen_;
  PlanStepper stepper_;
  std::uint64_t work_limit_;
  std::uint64_t effort_limit_;
  std::uint64_t tries_ = 0;
  std::size_t refusals_ = 0;
  Words locals_;
  Words step_locals_;
  std::vector<Words> subtask_arguments_;
};

}  // namespace

std::size_t examine_choices(WhatIfRunner& runner, const DomainChanges& changes, const SearchOutcome& chosen,
                            PlanTrace& trace, std::vector<PickedResult>& picked) {
  std::size_t examined = 0;
  if (!trace.is_whole || !finishes([&] { ChoiceExaminer(runner, changes, chosen).run(trace, picked, examined); })) {
    for (TraceNode& node : std::span(trace.nodes).subspan(examined)) node.all_examined = node.node.method == nullptr;
  }
  return trace.nodes.size() - static_cast<std::size_t>(std::ranges::count_if(trace.nodes, &TraceNode::all_examined));
}

}  // namespace dandori::tools::explain
