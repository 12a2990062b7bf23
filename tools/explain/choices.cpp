// Why the other methods lost. Each that can start gets a search for the best plan that is the same up to there.
#include <algorithm>

#include "tools/explain/explain.hpp"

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
  ChoiceExaminer(Laboratory& laboratory, const Changes& changes, const Found& chosen)
      : laboratory_(laboratory),
        program_(laboratory.program()),
        changes_(changes),
        variant_(laboratory.variant(changes)),
        chosen_{chosen.log, laboratory.tally(changes, chosen.log)},
        rehearsal_(laboratory.question(), variant_->domain(), chosen.log),
        work_limit_(kLeastWork + 4 * chosen.work),
        effort_limit_(laboratory.effort() + kSearchEffort + 4 * chosen.work),
        locals_(program_.most_locals),
        step_locals_(program_.most_locals) {}

  std::size_t run(Story& story) {
    std::size_t left = 0;
    do {
      const std::size_t index = rehearsal_.about_to_start();
      if (index == Logged::kNone || story.nodes[index].node.method == nullptr) continue;
      const detail::AlternativeRange ways =
          program_.tasks[program_.alternatives[rehearsal_.tasks()[index].way].task].alternatives;
      for (std::uint32_t way = ways.first; ways.holds(way); ++way) examine(index, way, story.nodes[index]);
      if (!story.nodes[index].all_examined) ++left;
    } while (rehearsal_.advance());
    return left;
  }

 private:
  // Combinations of picks that are refused alike, with the one that came furthest.
  struct Refused {
    void add(const detail::Clause* failed, const Words& of_way, const Words& of_method) {
      ++count;
      if (clause != nullptr && failed <= clause) return;
      clause = failed;
      locals = of_way;
      method_locals = of_method;
    }

    std::size_t count = 0;
    const detail::Clause* clause = nullptr;
    Words locals;
    Words method_locals;
  };

  void examine(std::size_t index, std::uint32_t way, StoryNode& choice) {
    const Logged& taken = rehearsal_.tasks()[index];
    const Alternative& method = program_.alternatives[way];
    const std::size_t arguments = choice.node.arguments.size();
    Evaluator& evaluator = rehearsal_.state().evaluator();
    std::copy_n(taken.bindings, arguments, locals_.begin());

    std::size_t tried = 0;
    std::size_t rivals = 0;
    Refused by_itself;
    Refused by_first_step;
    for (detail::Combinations all(evaluator.schema(), evaluator.roster(), method.bindings.subspan(arguments));
         all.next(locals_.data() + arguments); ++tried) {
      if (way == taken.way && std::equal(taken.bindings, taken.bindings + method.bindings.size(), locals_.begin()))
        continue;
      if (tried == kMostTriesOfOne || ++tries_ > kMostTries || refusals_ > kMostRefusals) {
        choice.all_examined = false;
        return;
      }
      if (const detail::Clause* failed = evaluator.failed_clause(method, locals_.data())) {
        by_itself.add(failed, locals_, locals_);
      } else if (const detail::Clause* stops = first_step_failure(method)) {
        by_first_step.add(stops, step_locals_, locals_);
      } else if (++rivals > kMostRivalsOfOne || laboratory_.effort() > effort_limit_ || laboratory_.is_out_of_time()) {
        choice.all_examined = false;
      } else {
        Words log;
        Rival rival = find_rival(laboratory_, changes_, outset_in(index, way), &chosen_, kStepsShown, log);
        choice.all_examined &= rival.proven;
        choice.alternatives.push_back({laboratory_.node_of(way, locals_.data()), {}, std::move(rival)});
      }
    }
    if (by_first_step.count > 0) {
      const DeadEnd dead_end{refusal_of(first_step_of(method), by_first_step), choice.steps_before};
      choice.alternatives.push_back({laboratory_.node_of(way, by_first_step.method_locals.data()),
                                     {},
                                     {.verdict = Verdict::Blocked, .blocker = {.dead_ends = {dead_end}}}});
    }
    if (by_itself.count > 0 || tried == 0) {
      const Refusal refusal =
          tried == 0 ? Refusal{Refusal::Why::NothingToPick, {choice.node.task, method.method, choice.node.arguments}}
                     : refusal_of(way, by_itself);
      choice.alternatives.push_back({refusal.node, refusal, {.verdict = Verdict::Blocked}});
    }
  }

  std::uint32_t first_step_of(const Alternative& method) const {
    return program_.tasks[method.subtasks[0].task].alternatives.first;
  }

  // A method often leaves it to its first step to say which picks will do. That needs no search.
  const detail::Clause* first_step_failure(const Alternative& method) {
    if (method.subtasks.empty() || !program_.tasks[method.subtasks[0].task].primitive) return nullptr;
    Evaluator& evaluator = rehearsal_.state().evaluator();
    std::ranges::transform(method.subtasks[0].arguments, step_locals_.begin(),
                           [&](const detail::Term& argument) { return evaluator.value(argument, locals_.data()); });
    return evaluator.failed_clause(program_.alternatives[first_step_of(method)], step_locals_.data());
  }

  Refusal refusal_of(std::uint32_t way, const Refused& refused) {
    ++refusals_;
    return {Refusal::Why::Condition, laboratory_.node_of(way, refused.locals.data()),
            laboratory_.wording().failed_condition(way, *refused.clause, refused.locals.data(), rehearsal_.state()),
            refused.count};
  }

  // Just after the way has started, with `locals_`, in place of that task of the plan.
  Outset outset_in(std::size_t index, std::uint32_t way) {
    const std::vector<Logged>& tasks = rehearsal_.tasks();
    const Alternative& method = program_.alternatives[way];
    Outset outset{.state = &rehearsal_.state(),
                  .history = history_after({detail::Form::Starts, way, locals_.data()}),
                  .log = Words(chosen_.log.data(), tasks[index].bindings - 1),
                  .steps = rehearsal_.moment().steps,
                  .work_limit = work_limit_};
    outset.log.push_back(way);
    outset.log.insert(outset.log.end(), locals_.data(), locals_.data() + method.bindings.size());

    subtask_arguments_.assign(method.subtasks.size(), {});
    for (std::size_t at = 0; at < method.subtasks.size(); ++at) {
      for (const detail::Term& argument : method.subtasks[at].arguments)
        subtask_arguments_[at].push_back(rehearsal_.state().evaluator().value(argument, locals_.data()));
      outset.agenda.push_back({false, method.subtasks[at].task, subtask_arguments_[at].data()});
    }
    outset.agenda.push_back({true, way, tasks[index].bindings});
    for (const Logged* task = &tasks[index]; task->parent != Logged::kNone; task = &tasks[task->parent]) {
      for (std::size_t next = task->next_sibling; next != Logged::kNone; next = tasks[next].next_sibling)
        outset.agenda.push_back({false, program_.alternatives[tasks[next].way].task, tasks[next].bindings});
      outset.agenda.push_back({true, tasks[task->parent].way, tasks[task->parent].bindings});
    }
    return outset;
  }

  // The event's second point is left out, since it is the first that the search sees.
  Words history_after(const detail::Event& event) {
    Words history(program_.history_words);
    Words locals(program_.most_locals);
    Evaluator& evaluator = rehearsal_.state().evaluator();
    evaluator.set_event(event);
    for (const Replay::Instance& instance : rehearsal_.replay().instances()) {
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

  Laboratory& laboratory_;
  const Program& program_;
  const Changes& changes_;
  std::shared_ptr<const Variant> variant_;
  Chosen chosen_;
  Rehearsal rehearsal_;
  std::uint64_t work_limit_;
  std::uint64_t effort_limit_;
  std::uint64_t tries_ = 0;
  std::size_t refusals_ = 0;
  Words locals_;
  Words step_locals_;
  std::vector<Words> subtask_arguments_;
};

}  // namespace

std::size_t examine_choices(Laboratory& laboratory, const Changes& changes, const Found& chosen, Story& story) {
  return ChoiceExaminer(laboratory, changes, chosen).run(story);
}

}  // namespace dandori::tools::explain
