// The preconditions that stop a task. The real search has proven that there is no plan, but keeps no record of where it
// turned back, so this goes depth-first once more, with the plain evaluator, and notes the places.
#include <algorithm>
#include <unordered_set>

#include "throwing_arena.hpp"
#include "tools/explain/analyses.hpp"
#include "tools/explain/do_parts.hpp"
#include "tools/explain/held_cells.hpp"
#include "tools/explain/picks.hpp"
#include "tools/explain/watches.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::uint64_t kMostProbes = 300'000;
constexpr std::size_t kMostDeadEnds = 8;
constexpr std::size_t kMostLastSteps = 3;
constexpr std::uint32_t kNothing = detail::kNoIndex;

class DeadEndFinder {
 public:
  DeadEndFinder(WhatIfRunner& runner, const SearchStart& origin, const WhyNotPattern* wanted)
      : runner_(runner),
        program_(runner.program()),
        origin_(origin),
        wanted_(wanted),
        pad_(origin.pad),
        locals_(program_.most_locals),
        alternative_leads_(program_.alternatives.size()),
        task_leads_(program_.tasks.size()) {}

  Blocker run() {
    if (!walk()) return {.unreachable = true};
    const auto is_after_it = [](const Attempt& attempt) { return attempt.place.seen; };
    Blocker blocker{
        .never_came_up = wanted_ != nullptr && !wanted_->types.empty() && std::ranges::none_of(attempts_, is_after_it),
        .complete = choices_.empty()};
    for (const Failure& failure : telling_failures()) blocker.dead_ends.push_back(describe(failure));
    return blocker;
  }

  Survey survey() {
    survey_.emplace();
    walk();
    survey_->complete = choices_.empty();
    return std::move(*survey_);
  }

 private:
  // A task to do, or with no task the end of `attempt`. Agendas share their tails.
  struct Entry {
    std::uint32_t task = kNothing;
    const Word* arguments = nullptr;
    std::uint32_t next = kNothing;
    std::uint32_t start = kNothing;  // of the method that it is part of, or that it ends
    std::uint32_t watch = Watches::kNone;
    bool leads = false;  // it or a later one may come to what is wanted
    std::uint64_t hash = 0;
  };
  struct Place {
    std::uint32_t agenda = kNothing;
    std::uint32_t last_step = kNothing;
    std::uint32_t steps = 0;
    bool seen = false;  // what is wanted has started
  };
  // A task that came up.
  struct Attempt {
    Place place;
    bool finished = false;
    bool finished_seen = false;
  };
  // An alternative that started.
  struct Start {
    std::uint32_t alternative;
    const Word* bindings;  // and then its lets
    std::uint32_t attempt;
  };
  struct Failure {
    std::uint32_t attempt = 0;
    std::uint32_t alternative = kNothing;
    Refusal::Why why = Refusal::Why::NothingToPick;
    const detail::Clause* clause = nullptr;
    const Word* bindings = nullptr;
    std::size_t picks_tried = 0;
    std::uint32_t watch = Watches::kNone;  // whose clause it is, if it is not the alternative's own
    HeldCells held;
    std::optional<Picks::EmptySource> empty_source;
    bool is_at_wanted_place = false;
  };
  struct Choice {
    Failure failure;  // of the present alternative, unless it starts
    std::size_t trail_size = 0;
    Picks picks;
    bool started = false;
  };

  // False if no method leads to what is wanted.
  bool walk() {
    if (wanted_ != nullptr) mark_what_leads_to_it();
    Place place{.seen = wanted_ == nullptr};
    std::uint32_t watch = Watches::kNone;
    for (auto pending = origin_.agenda.rbegin(); pending != origin_.agenda.rend(); ++pending) {
      if (pending->is_finish) {
        watch = watches_.inside(watch, pending->index, pending->arguments);
        begun_in_ = {pending->index, pending->arguments, kNothing};
        first_own_entry_ = static_cast<std::uint32_t>(entries_.size());
        continue;
      }
      const Word* arguments = keep(pending->arguments, program_.tasks[pending->index].parameters.size());
      place.agenda = push({.task = pending->index, .arguments = arguments, .next = place.agenda, .watch = watch});
    }
    if (!place.seen && !leads(place.agenda)) return false;

    enter(place);
    for (; !choices_.empty() && probes_ < kMostProbes; ++probes_) try_next();
    runner_.spend(probes_);
    return true;
  }

  void mark_what_leads_to_it() {
    std::vector<std::vector<std::uint32_t>> callers(program_.tasks.size());
    std::vector<std::uint32_t> waiting;
    for (std::uint32_t alternative = 0; alternative < program_.alternatives.size(); ++alternative) {
      for (const detail::Subtask& subtask : program_.alternatives[alternative].subtasks)
        callers[subtask.task].push_back(alternative);
      if (wanted_->names(alternative)) waiting.push_back(alternative);
    }
    while (!waiting.empty()) {
      const std::uint32_t task = program_.alternatives[waiting.back()].task;
      alternative_leads_[waiting.back()] = true;
      waiting.pop_back();
      if (!task_leads_[task]) waiting.insert(waiting.end(), callers[task].begin(), callers[task].end());
      task_leads_[task] = true;
    }
  }

  const Word* keep(const Word* words, std::size_t count) { return arena_.copy(std::span(words, count)).data(); }
  bool leads(std::uint32_t entry) const { return entry != kNothing && entries_[entry].leads; }
  const Entry& entry_of(std::uint32_t attempt) const { return entries_[attempts_[attempt].place.agenda]; }
  std::span<const Word> arguments_of(const Entry& entry) const {
    return {entry.arguments, program_.tasks[entry.task].parameters.size()};
  }
  std::uint32_t parent_of(std::uint32_t attempt) const {
    return entry_of(attempt).start == kNothing ? kNothing : starts_[entry_of(attempt).start].attempt;
  }

  std::uint32_t push(Entry entry) {
    entry.leads = leads(entry.next) || (entry.task != kNothing && task_leads_[entry.task]);
    entry.hash = entry.next == kNothing ? 0 : entries_[entry.next].hash;
    if (entry.task != kNothing)
      entry.hash = detail::scramble(detail::scramble(entry.hash + entry.task + 1 + watches_.hash_of(entry.watch)) +
                                    detail::hash_words(arguments_of(entry)));
    entries_.push_back(entry);
    return static_cast<std::uint32_t>(entries_.size() - 1);
  }

  void enter(Place place) {
    for (; place.agenda != kNothing && entries_[place.agenda].task == kNothing;
         place.agenda = entries_[place.agenda].next) {
      Attempt& ended = attempts_[starts_[entries_[place.agenda].start].attempt];
      ended.finished = true;
      ended.finished_seen |= place.seen;
    }
    if (place.agenda == kNothing || (!place.seen && !leads(place.agenda))) return;
    if (survey_ && place.seen) return;
    if (!visited_.insert(detail::scramble(entries_[place.agenda].hash + (place.seen ? 1 : 0)) ^ pad_.state().hash())
             .second)
      return;
    const auto attempt = static_cast<std::uint32_t>(attempts_.size());
    attempts_.push_back({place});
    if (calls_itself_at_once(attempt)) return;

    const detail::AlternativeRange alternatives = program_.tasks[entries_[place.agenda].task].alternatives;
    if (alternatives.count == 0) return failures_.push_back({attempt, kNothing, Refusal::Why::NoMethods});
    choices_.push_back({{attempt}, pad_.state().trail().size()});
    turn_to(alternatives.first, choices_.back());
  }

  bool calls_itself_at_once(std::uint32_t attempt) const {
    constexpr int kFurthest = 64;
    int climbed = 0;
    for (std::uint32_t outer = parent_of(attempt);
         outer != kNothing && attempts_[outer].place.steps == attempts_[attempt].place.steps && ++climbed < kFurthest;
         outer = parent_of(outer)) {
      if (entry_of(outer).task == entry_of(attempt).task &&
          std::ranges::equal(arguments_of(entry_of(outer)), arguments_of(entry_of(attempt)))) {
        return true;
      }
    }
    return false;
  }

  void turn_to(std::uint32_t alternative, Choice& choice) {
    choice.failure = {choice.failure.attempt, alternative};
    choice.started = false;
    choice.picks = Picks(program_, program_.alternatives[alternative]);
    if (!survey_ || !alternative_leads_[alternative]) return;
    choice.picks.note_queries_in(survey_->queries);
    const std::span<const Word> arguments = arguments_of(entry_of(choice.failure.attempt));
    if (wanted_->names(alternative)) survey_->calls.emplace(arguments.begin(), arguments.end());
  }

  void try_next() {
    Choice& choice = choices_.back();
    Failure& failure = choice.failure;
    const Entry entry = entry_of(failure.attempt);
    const Alternative& alternative = program_.alternatives[failure.alternative];
    const bool is_of_use =
        attempts_[failure.attempt].place.seen || alternative_leads_[failure.alternative] || leads(entry.next);
    pad_.state().undo_to(choice.trail_size);
    std::ranges::copy(arguments_of(entry), locals_.data());
    if (!is_of_use || !choice.picks.next(pad_.evaluator(), locals_.data())) {
      if (is_of_use && !choice.started) note_failure(choice);
      if (program_.tasks[entry.task].alternatives.holds(failure.alternative + 1))
        return turn_to(failure.alternative + 1, choice);
      return choices_.pop_back();
    }
    ++failure.picks_tried;
    const detail::Clause* failed = pad_.evaluator().failed_clause(alternative, locals_.data());
    Watches::Failed stopped;
    if (failed == nullptr && alternative.method == nullptr)
      stopped = watches_.first_failed(entry.watch, pad_.evaluator(), probes_);
    if (stopped.clause != nullptr) failed = stopped.clause;
    if (failed == nullptr && !is_excluded(failure.alternative)) {
      choice.started = true;
      return start(failure.alternative, failure.attempt, entry.next);
    }
    if (failed != nullptr)
      failure.held.note(*failed, stopped.clause != nullptr ? watches_[stopped.watch].locals.data() : locals_.data(),
                        pad_);
    if (failed != nullptr && picks_wanted_place(failure)) note_wanted_place(failure, *failed);
    if (failure.bindings != nullptr && failed <= failure.clause) return;
    failure.why = failed == nullptr ? Refusal::Why::JustFailed : Refusal::Why::Condition;
    failure.clause = failed;
    failure.watch = stopped.watch;
    failure.bindings = keep(locals_.data(), alternative.bindings.size());
  }

  // With the picks in `locals_`, on the way to what is wanted.
  bool picks_wanted_place(const Failure& failure) const {
    if (attempts_[failure.attempt].place.seen || !alternative_leads_[failure.alternative]) return false;
    const std::span<const TypeId> types = program_.alternatives[failure.alternative].bindings;
    for (std::size_t at = 0; at < types.size(); ++at) {
      if (types[at] == detail::kSourceIndexType && wanted_->has_place(detail::vector_at(&locals_[at + 1]))) return true;
    }
    return false;
  }

  // It tells most, even if the method starts with other picks.
  void note_wanted_place(const Failure& failure, const detail::Clause& failed) {
    const Word* bindings = keep(locals_.data(), program_.alternatives[failure.alternative].bindings.size());
    failures_.push_back({failure.attempt, failure.alternative, Refusal::Why::Condition, &failed, bindings, 1});
    failures_.back().is_at_wanted_place = true;
  }

  void note_failure(const Choice& choice) {
    Failure failure = choice.failure;
    if (parts_.is_part(failure.alternative)) {
      if (!passes_over_it(failure)) return;
      failure.why = Refusal::Why::NotReached;
    } else if (failure.picks_tried == 0) {
      failure.empty_source = choice.picks.empty_source();
    }
    failures_.push_back(std::move(failure));
  }

  // One method of a `for` or an `if` always fits, so the others only matter as ways to what is wanted. Every loop comes
  // to an end, so that tells nothing unless it had no round.
  bool passes_over_it(const Failure& failure) {
    if (attempts_[failure.attempt].place.seen || !alternative_leads_[failure.alternative]) return false;
    if (parts_.is_if(failure.alternative)) return true;
    const Entry& entry = entry_of(failure.attempt);
    if (!parts_.is_round(failure.alternative)) {
      const Alternative& for_no_items = program_.alternatives[program_.tasks[entry.task].alternatives.first];
      return pad_.evaluator().failed_clause(for_no_items, locals_.data()) == nullptr;
    }
    if (entry.start == kNothing) return false;
    const std::uint32_t above = starts_[entry.start].alternative;
    return !parts_.is_round(above) && program_.alternatives[above].subtasks.size() == 1;
  }

  bool is_excluded(std::uint32_t alternative) const {
    const DecisionQuery& query = runner_.query();
    const Words& steps = query.excluded;
    for (std::size_t at = 0; at < steps.size(); at += 1 + program_.alternatives[steps[at]].bindings.size()) {
      if (steps[at] == alternative && detail::are_alike(program_.alternatives[alternative].bindings,
                                                        steps.data() + at + 1, locals_.data(), query.place_tolerance))
        return true;
    }
    return false;
  }

  void start(std::uint32_t index, std::uint32_t attempt, std::uint32_t rest) {
    const Alternative& alternative = program_.alternatives[index];
    const auto id = static_cast<std::uint32_t>(starts_.size());
    starts_.push_back({index, keep(locals_.data(), alternative.bindings.size() + alternative.let_count), attempt});
    const std::uint32_t watch = watches_.inside(entry_of(attempt).watch, index, locals_.data());
    Place place = attempts_[attempt].place;
    place.seen = place.seen || wanted_->matches(index, locals_.data());
    place.agenda = push({.next = rest, .start = id});
    for (auto subtask = alternative.subtasks.rbegin(); subtask != alternative.subtasks.rend(); ++subtask) {
      const std::span<Word> arguments = arena_.array<Word>(subtask->arguments.size());
      for (std::size_t at = 0; at < arguments.size(); ++at)
        arguments[at] = pad_.evaluator().value(subtask->arguments[at], locals_.data());
      place.agenda = push({subtask->task, arguments.data(), place.agenda, id, watch});
    }
    if (alternative.method == nullptr) {
      pad_.evaluator().apply(alternative, locals_.data());
      place.last_step = id;
      ++place.steps;
    }
    enter(place);
  }

  // It is in or after what is wanted.
  bool is_direct(const Failure& failure) const {
    return attempts_[failure.attempt].place.seen || failure.is_at_wanted_place ||
           (failure.alternative != kNothing &&
            wanted_->matches(failure.alternative, entry_of(failure.attempt).arguments));
  }

  // A failure tells nothing if a task around it was got through some other way. Of the rest, the furthest tell most.
  std::vector<Failure> telling_failures() {
    for (std::uint32_t attempt = 0; attempt < attempts_.size(); ++attempt) {
      if (parent_of(attempt) == kNothing) continue;
      attempts_[attempt].finished |= attempts_[parent_of(attempt)].finished;
      attempts_[attempt].finished_seen |= attempts_[parent_of(attempt)].finished_seen;
    }
    std::vector<const Failure*> telling;
    for (const Failure& failure : failures_) {
      const Attempt& attempt = attempts_[failure.attempt];
      const bool is_on_the_way =
          is_direct(failure) || (failure.alternative != kNothing && alternative_leads_[failure.alternative] &&
                                 !wanted_->names(failure.alternative));
      if (!(is_on_the_way ? attempt.finished_seen : attempt.finished)) telling.push_back(&failure);
    }
    if (std::ranges::any_of(telling, [&](const Failure* failure) { return is_direct(*failure); }))
      std::erase_if(telling, [&](const Failure* failure) { return !is_direct(*failure); });
    std::ranges::stable_sort(telling, std::greater(), [&](const Failure* failure) {
      return std::pair(attempts_[failure->attempt].place.seen, attempts_[failure->attempt].place.steps);
    });

    std::vector<Failure> distinct;
    for (const Failure* failure : telling) {
      const auto alike =
          std::ranges::find_if(distinct, [&](const Failure& other) { return are_alike(*failure, other); });
      if (alike != distinct.end()) {
        alike->held.merge(failure->held);
      } else if (distinct.size() < kMostDeadEnds) {
        distinct.push_back(*failure);
      }
    }
    return distinct;
  }

  bool are_alike(const Failure& one, const Failure& other) const {
    if (entry_of(one.attempt).task != entry_of(other.attempt).task || one.why != other.why) return false;
    if (one.why == Refusal::Why::NotReached && !parts_.is_if(one.alternative)) return true;
    const auto pick_of = [](const Failure& failure) {
      return failure.empty_source ? failure.empty_source->pick : nullptr;
    };
    return one.alternative == other.alternative && one.clause == other.clause && pick_of(one) == pick_of(other);
  }

  // The method that a task is written in, or null if that started further up than the origin, and the way from its
  // `do` inward.
  std::pair<const Start*, std::vector<OpenEntry>> way_to(std::uint32_t entry) const {
    std::vector<OpenEntry> entries;
    while (entries_[entry].start != kNothing && parts_.is_part(starts_[entries_[entry].start].alternative)) {
      const auto& [alternative, locals, attempt] = starts_[entries_[entry].start];
      entry = attempts_[attempt].place.agenda;
      const bool is_earlier_round = !entries.empty() && entries.back().node == parts_.node_of(alternative);
      if (!is_earlier_round && (parts_.is_if(alternative) || parts_.is_round(alternative)))
        entries.push_back(parts_.entry_of(alternative, locals));
    }
    std::ranges::reverse(entries);
    if (entries_[entry].start != kNothing) return {&starts_[entries_[entry].start], entries};
    if (entry >= first_own_entry_) return {&begun_in_, entries};
    return {};
  }

  DeadEnd describe(const Failure& failure) {
    const Place& place = attempts_[failure.attempt].place;
    DeadEnd dead_end{.steps_before = origin_.steps + place.steps};
    std::vector<const Start*> steps;
    for (std::uint32_t step = place.last_step; step != kNothing;
         step = attempts_[starts_[step].attempt].place.last_step)
      steps.push_back(&starts_[step]);
    pad_.state().undo_to(0);
    for (std::size_t left = steps.size(); left-- > 0;) {
      bind(steps[left]->alternative, steps[left]->bindings);
      pad_.evaluator().apply(program_.alternatives[steps[left]->alternative], locals_.data());
      if (left < kMostLastSteps)
        dead_end.last_steps.push_back(runner_.node_of(steps[left]->alternative, steps[left]->bindings));
    }
    auto [method, entries] = way_to(place.agenda);
    if (method != nullptr) {
      if (method != &begun_in_) dead_end.inside = runner_.node_of(method->alternative, method->bindings);
      dead_end.within = runner_.conditions().enclosures(method->alternative, method->bindings, entries);
    }
    if (failure.why != Refusal::Why::NotReached) {
      dead_end.refusal = refusal_of(failure);
      return dead_end;
    }
    // Only a search from the query's task has something that it wants.
    DANDORI_ASSERT(method != nullptr);
    entries.push_back(parts_.branch_of(failure.alternative));
    dead_end.refusal = {failure.why, *std::exchange(dead_end.inside, std::nullopt),
                        runner_.conditions().closed_entry(method->alternative, method->bindings, entries, pad_)};
    dead_end.refusal.holdings = failure.held.holdings(runner_);
    return dead_end;
  }

  Refusal refusal_of(const Failure& failure) {
    const Entry& entry = entry_of(failure.attempt);
    Refusal refusal = {
        .why = failure.why, .picks_tried = failure.picks_tried, .holdings = failure.held.holdings(runner_)};
    const bool is_bound = failure.picks_tried != 0;
    refusal.node =
        is_bound
            ? runner_.node_of(failure.alternative, failure.bindings)
            : PlanNode{&program_.task_infos[entry.task],
                       failure.alternative == kNothing ? nullptr : program_.alternatives[failure.alternative].method,
                       runner_.values_of(program_.tasks[entry.task].parameters, entry.arguments)};
    if (failure.watch != Watches::kNone) {
      const Watches::Watch& watch = watches_[failure.watch];
      refusal.condition =
          runner_.conditions().failed_condition(watch.method, *failure.clause, watch.locals.data(), pad_);
      refusal.condition.method = runner_.node_of(watch.method, watch.locals.data());
    } else if (failure.clause != nullptr) {
      bind(failure.alternative, failure.bindings);
      refusal.condition =
          runner_.conditions().failed_condition(failure.alternative, *failure.clause, locals_.data(), pad_);
    } else if (failure.empty_source) {
      refusal.condition = runner_.conditions().empty_source(failure.alternative, *failure.empty_source, pad_);
    }
    return refusal;
  }

  // With its lets.
  void bind(std::uint32_t alternative, const Word* bindings) {
    std::copy_n(bindings, program_.alternatives[alternative].bindings.size(), locals_.begin());
    pad_.evaluator().failed_clause(program_.alternatives[alternative], locals_.data());
  }

  WhatIfRunner& runner_;
  const Program& program_;
  const SearchStart& origin_;
  const WhyNotPattern* wanted_;

  // The method that the origin has just started, if any, and where the entries for its subtasks begin.
  Start begun_in_ = {};
  std::uint32_t first_own_entry_ = kNothing;
  DoParts parts_{program_};
  Watches watches_{runner_.query().domain()};
  std::uint64_t probes_ = 0;
  compiler::ThrowingArena arena_;
  Scratchpad pad_;
  Words locals_;
  std::vector<bool> alternative_leads_;
  std::vector<bool> task_leads_;
  std::vector<Entry> entries_;
  std::vector<Attempt> attempts_;
  std::vector<Start> starts_;
  std::vector<Choice> choices_;
  std::vector<Failure> failures_;
  std::optional<Survey> survey_;
  std::unordered_set<std::uint64_t> visited_;  // a collision could only lose an example
};

}  // namespace

Blocker find_dead_ends(WhatIfRunner& runner, const SearchStart& origin, const WhyNotPattern* wanted) {
  return DeadEndFinder(runner, origin, wanted).run();
}

Survey survey_calls(WhatIfRunner& runner, const WhyNotPattern& wanted) {
  return DeadEndFinder(runner, runner.beginning(), &wanted).survey();
}

}  // namespace dandori::tools::explain
