// The parts of a Plan that only a Replay can give.
#include "query/extern_answers.hpp"
#include "replay/scratch_state.hpp"
#include "search/plan_data.hpp"

namespace dandori::detail {

std::string_view describe_fault(Fault fault, const Origin& origin) {
  const module::Node* cell = origin.node;
  if (fault == Fault::WriteAtNone && cell != nullptr && !cell->children.empty()) cell = cell->children.data();
  const bool is_item = cell != nullptr && cell->op == module::Op::At;
  switch (fault) {
    case Fault::Saturated: return "a number went out of range here, and was kept at the nearest one in range";
    case Fault::DivisionByZero: return "a division by zero gave 0";
    case Fault::NegativeRoot: return "the square root of a negative number gave 0";
    case Fault::Undefined: return "a logarithm or a power that has no value gave 0";
    case Fault::ReadAtNone:
      return is_item ? "a read outside a list gave the default value" : "a read at none gave the declared value";
    case Fault::WriteAtNone: return is_item ? "a write outside a list did nothing" : "a write at none did nothing";
    case Fault::ListFull: return "a push to a full list did nothing";
    case Fault::RangeTooLong:
      return origin.node != nullptr && origin.node->op == module::Op::Points
                 ? "this has too many points, so only 4096 at most counted"
                 : "only the first 4096 numbers of a range counted";
    case Fault::NegativeCost: return "a negative cost counted as 0";
    case Fault::NegativeWeight: return "a negative weight counted as 0";
    case Fault::NegativeTime: return "a negative time counted as 0";
    case Fault::None: break;
  }
  return "";
}

namespace {

// A Replay takes a pick as it is, but the plan is only the best among the points that the search saw.
void note_cut_sources(Evaluator& evaluator, const Alternative& method, const Word* bindings, Arena& arena) {
  for (const Term* source : method.sources) {
    if (source == nullptr || source->origin.node == nullptr || source->origin.node->op != module::Op::Points) continue;
    Word* locals = arena.uninitialized<Word>(method.local_count);
    std::copy_n(bindings, method.bindings.size(), locals);
    evaluator.work_out_lets(method, locals);
    Word index = 0;
    evaluator.for_each_item(*source, locals, &index, [] { return false; });
  }
}

std::span<const Value> values_in(Arena& arena, const Snapshot& snapshot, std::span<const TypeId> types,
                                 const Word* words) {
  const auto values = arena.array<Value>(types.size());
  return values.first(to_values(*snapshot.domain->schema, snapshot.roster, types, words, values.data()));
}

class TreeBuilder {
 public:
  TreeBuilder(const Snapshot& snapshot, Arena& arena)
      : snapshot_(snapshot), arena_(arena), nodes_(arena), shown_depths_(arena) {}

  // A helper's children take its place.
  void add(const Alternative& alternative, const Word* bindings, std::uint32_t depth, std::int64_t cost) {
    const TaskInfo& task = snapshot_.domain->program.task_infos[alternative.task];
    shown_depths_.resize(depth + 1);
    depth = shown_depths_.back();
    shown_depths_.push(task.helper ? depth : depth + 1);
    if (task.helper) return;
    const auto values = values_in(arena_, snapshot_, alternative.bindings, bindings);
    const std::size_t arguments = task.parameters.size();
    nodes_.push({&task, alternative.method, values.first(arguments), values.subspan(arguments), depth, cost});
  }
  std::span<const PlanNode> nodes() const { return nodes_.span(); }

 private:
  const Snapshot& snapshot_;
  Arena& arena_;
  List<PlanNode> nodes_;
  List<std::uint32_t> shown_depths_;
};

}  // namespace

void outline_plan(PlanData& data, const Search& search, const Record* last) {
  const Program& program = search.snapshot().domain->program;
  TreeBuilder tree(search.snapshot(), data.arena);
  List<std::size_t> children_left(data.arena);
  for (Log log = log_words(last, data.arena); !log.empty();) {
    const Alternative& alternative = program.alternatives[log[0]];
    tree.add(alternative, log.data() + 1, children_left.size(), 0);
    log = log.subspan(1 + alternative.bindings.size());
    children_left.push(alternative.subtasks.size());
    while (!children_left.empty() && children_left.back()-- == 0) children_left.pop();
  }
  data.tree = tree.nodes();
}

Score replay_plan(PlanData& data, const Search& search, const Record* last, bool details, Watchdog& watchdog) {
  Arena& arena = data.arena;
  const Snapshot& snapshot = search.snapshot();
  const Program& program = snapshot.domain->program;
  ExternAnswers answers(arena, search.answers().surroundings(), &search.answers());
  answers.tell_work_to(&watchdog);
  SnapshotMemory first_state(snapshot, answers);
  ScratchState memory(first_state, arena);
  Evaluator evaluator(*snapshot.domain, snapshot.roster, memory, arena.uninitialized<Word>(program.def_local_words));
  Replay replay(evaluator, arena);
  TreeBuilder tree(snapshot, arena);
  replay.run(log_words(last, arena),
             [&](const Alternative& alternative, const Word* bindings, std::uint32_t depth, const Clause* failed) {
               DANDORI_ASSERT(failed == nullptr);
               if (!details) return;
               note_cut_sources(evaluator, alternative, bindings, arena);
               tree.add(alternative, bindings, depth, replay.last_cost());
             });
  replay.end();
  // The search and the Replay share no code for this, and have to agree.
  DANDORI_ASSERT(replay.broken_require() == nullptr);
  DANDORI_ASSERT(!search.score() || search.score()->penalty == kMostPoints || search.score() == replay.score());
  if (!details) return replay.score();

  List<PreferenceOutcome> outcomes(arena);
  for (const Replay::Instance& instance : replay.instances()) {
    outcomes.push({&program.preference_infos[instance.preference],
                   values_in(arena, snapshot, program.preferences[instance.preference].parameters, instance.arguments),
                   instance.kept, instance.penalty});
  }
  if (const Origin& cut = search.answers().cut_source(); cut.node != nullptr) memory.note(Fault::RangeTooLong, cut);
  List<Warning> warnings(arena);
  for (const auto& [fault, origin] : memory.faults()) warnings.push({describe_fault(fault, origin), origin.position()});
  data.tree = tree.nodes();
  data.preferences = outcomes.span();
  // To a problem, a read outside a table is just a fact that is false.
  if (!program.is_problem()) data.warnings = warnings.span();
  return replay.score();
}

}  // namespace dandori::detail
