#include "capture/ask_further.hpp"

#include "query/query_report.hpp"
#include "replay/scratch_state.hpp"

namespace dandori::detail {
namespace {

// A question with no more combinations of arguments than this is asked about them all.
constexpr std::uint64_t kMostQuestions = 4096;
// In units of work. A try of a method is ten.
constexpr std::uint64_t kWorkOfWalk = 200'000;
constexpr std::uint64_t kWorkOfTry = 10;
constexpr std::uint64_t kWorkOfReports = 5'000'000;
constexpr std::uint32_t kMostReports = 256;
constexpr std::uint32_t kDeepestWalk = 400;  // in tasks and picks, which bounds its stack

bool is_answered(const Extern& asked) {
  if (asked.question == Question::HostDef) return asked.binding.answer != nullptr;
  return asked.question == Question::HostQuery ? asked.lister.list != nullptr : asked.is_outside();
}

void ask_all_combinations(const Snapshot& state, ExternAnswers& answers) {
  const Schema& schema = *state.domain->schema;
  const Program& program = state.domain->program;
  for (std::uint32_t index = 0; index < program.externs.size(); ++index) {
    const Extern& asked = program.externs[index];
    if (asked.part != 0 || !is_answered(asked)) continue;
    std::uint64_t questions = 1;
    for (const TypeId type : asked.parameters)
      questions = std::min(questions * members_of(schema.types[type], state.roster).size(), kMostQuestions + 1);
    Word arguments[limits::kParameters];
    for (Combinations all(schema, state.roster, asked.parameters); questions <= kMostQuestions && all.next(arguments);)
      answers.ask(state, index, arguments);
  }
}

// Goes depth first through all decompositions, only for what their expressions ask.
class AskingWalk {
 public:
  AskingWalk(const Snapshot& state, ExternAnswers& answers, Arena& arena)
      : program_(state.domain->program),
        answers_(answers),
        arena_(arena),
        start_(state, answers),
        paper_(start_, arena),
        evaluator_(*state.domain, state.roster, paper_, arena.uninitialized<Word>(program_.def_local_words)),
        preference_locals_(arena.array<Word>(program_.most_locals).data()) {
    paper_.keep_trail();
  }

  void run(const PendingTask& root) {
    answers_.take_work();
    see_preferences();
    const Entry entry = {root.index, root.arguments};
    do_tasks(&entry, 0);
  }

 private:
  // Agendas share their tails.
  struct Entry {
    std::uint32_t task = 0;
    const Word* arguments = nullptr;
    const Entry* next = nullptr;
    const Entry* method = nullptr;         // the innermost watched one that it is part of
    const Alternative* watched = nullptr;  // of such a one, which is in no agenda
    Word* locals = nullptr;
  };

  bool spend(std::uint64_t work) {
    work_ += work + answers_.take_work();
    return work_ < kWorkOfWalk;
  }

  void do_tasks(const Entry* agenda, std::uint32_t depth) {
    if (agenda == nullptr || depth > kDeepestWalk) return;
    const TaskBody& task = program_.tasks[agenda->task];
    for (const Alternative& alternative :
         program_.alternatives.span().subspan(task.alternatives.first, task.alternatives.count)) {
      if (!spend(kWorkOfTry)) return;
      Word* locals = arena_.array<Word>(alternative.local_count).data();
      std::copy_n(agenda->arguments, task.parameters.size(), locals);
      pick(*agenda, alternative, locals, task.parameters.size(), depth + 1);
    }
  }

  void pick(const Entry& entry, const Alternative& alternative, Word* locals, std::size_t slot, std::uint32_t depth) {
    if (slot == alternative.bindings.size()) return start(entry, alternative, locals, depth);
    const auto go_on = [&] {
      if (!spend(1)) return false;
      pick(entry, alternative, locals, slot + 1, depth + 1);
      return true;
    };
    const std::size_t number = slot - program_.tasks[entry.task].parameters.size();
    if (const Term* source = alternative.sources.empty() ? nullptr : alternative.sources[number]) {
      // The lets that come after the pick are of no use yet, and do no harm.
      if (alternative.bindings[slot] != kVectorXType && alternative.bindings[slot] != kVectorYzType)
        evaluator_.work_out_lets(alternative, locals);
      return evaluator_.for_each_item(*source, locals, locals + slot, go_on);
    }
    for (const Word member : members_of(evaluator_.schema().types[alternative.bindings[slot]], evaluator_.roster())) {
      locals[slot] = member;
      if (!go_on()) return;
    }
  }

  void start(const Entry& entry, const Alternative& alternative, Word* locals, std::uint32_t depth) {
    if (!spend(kWorkOfTry + alternative.subtasks.size()) || evaluator_.failed_clause(alternative, locals) != nullptr)
      return;
    for (const Term* term : {alternative.cost.term, alternative.order_by}) {
      if (term != nullptr) evaluator_.value(*term, locals);
    }
    const std::size_t trail_size = paper_.trail().size();
    if (alternative.method == nullptr) {
      for (const Entry* open = entry.method; open != nullptr; open = open->method)
        evaluator_.failed_while(*open->watched, open->locals);
      evaluator_.apply(alternative, locals);
      see_preferences();
    }
    const Entry* method = entry.method;
    if (alternative.is_watched)
      method = arena_.make(Entry{.method = method, .watched = &alternative, .locals = locals});
    const Entry* agenda = entry.next;
    for (std::size_t at = alternative.subtasks.size(); at-- > 0;) {
      const Subtask& subtask = alternative.subtasks[at];
      Word* arguments = arena_.uninitialized<Word>(subtask.arguments.size());
      for (std::size_t i = 0; i < subtask.arguments.size(); ++i)
        arguments[i] = evaluator_.value(subtask.arguments[i], locals);
      agenda = arena_.make(Entry{subtask.task, arguments, agenda, method});
    }
    do_tasks(agenda, depth);
    paper_.undo_to(trail_size);
  }

  void see_preferences() {
    for (const Preference& each : program_.preferences) {
      for (Combinations all(evaluator_.schema(), evaluator_.roster(), each.parameters);
           spend(1) && all.next(preference_locals_);) {
        for (const Term* term : {&each.when, &each.weight, &each.first, &each.second, &each.plus, &each.minus})
          evaluator_.value(*term, preference_locals_);
      }
    }
  }

  const Program& program_;
  ExternAnswers& answers_;
  Arena& arena_;
  SnapshotMemory start_;
  ScratchState paper_;
  Evaluator evaluator_;
  Word* preference_locals_;
  std::uint64_t work_ = 0;
};

// Tests every item of the queries that have been asked, and then of those that this has asked.
class ItemTester {
 public:
  ItemTester(const Snapshot& state, ExternAnswers& answers, Arena& arena)
      : state_(state), answers_(answers), arena_(arena), tested_(arena) {}

  void run() {
    answers_.take_work();
    for (std::span<const Asked> untested = list_untested(); !untested.empty(); untested = list_untested()) {
      for (const auto& [query, arguments] : untested) {
        if (work_ > kWorkOfReports) return;
        SnapshotMemory present(state_, answers_);
        Asker asker = {state_, present, answers_.surroundings(), arena_};
        asker.seed = answers_.seed();
        report_query(asker, *query, arguments);
        work_ += asker.work + answers_.take_work();
      }
    }
  }

 private:
  struct Asked {
    const SpatialQuery* query;
    const Word* arguments;
  };

  std::span<const Asked> list_untested() {
    const Program& program = state_.domain->program;
    List<Asked> untested(arena_);
    answers_.for_each([&](std::uint32_t question, const Word* arguments, std::span<const Word> /*answer*/) {
      const Extern& asked = program.externs[question];
      if (asked.question != Question::Query || tested_.size() == kMostReports) return;
      Word key[limits::kParameters + 1] = {question};
      if (tested_.find_or_add({key, std::copy_n(arguments, asked.parameters.size(), key + 1)}).added)
        untested.push({&program.queries[asked.subject], arguments});
    });
    return untested.span();
  }

  const Snapshot& state_;
  ExternAnswers& answers_;
  Arena& arena_;
  KeyTable<KeyEntry> tested_;
  std::uint64_t work_ = 0;
};

bool asks_about_places(const Extern& asked) {
  return is_answered(asked) &&
         (asked.question == Question::HostQuery || std::ranges::count(asked.parameters, kVectorXType) != 0);
}

}  // namespace

void ask_further(const Snapshot& state, const Request& request, ExternAnswers& answers, Arena& arena) {
  ask_all_combinations(state, answers);
  const Program& program = state.domain->program;
  if (program.queries.empty() && std::ranges::none_of(program.externs, asks_about_places)) return;
  // The decision's own queries come first, in case a limit is reached.
  ItemTester tester(state, answers, arena);
  tester.run();
  AskingWalk(state, answers, arena).run(request.agenda[0]);
  tester.run();
}

}  // namespace dandori::detail
