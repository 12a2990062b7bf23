#include "behavior/loop_items.hpp"

#include "behavior/seeds.hpp"

namespace dandori::detail {
namespace {

Note items_note(AgentState& agent, const NodeInstance& loop) {
  return agent.notes.find(Note::Is::Items, agent.offset_of(loop.frame));
}

QueryRun begin_or_resume(Turn& turn, const NodeInstance& loop, const SpatialQuery& query, Asker& asker) {
  Arena& room = asker.surroundings.room;
  if (const std::optional<QueryProgress> progress = loop_progress(turn.agent, loop))
    return {asker, room, query, *progress};
  const std::span<const Term> terms = loop.node->terms[1].operands[2].operands;
  Word* arguments = room.uninitialized<Word>(terms.size());
  // The last is the item's index.
  for (std::size_t i = 0; i + 1 < terms.size(); ++i) arguments[i] = turn.value(terms[i], loop.locals);
  return {asker, room, query, arguments};
}

// Each slice makes at least one check. Not inlined, so that a QueryRun is not on the stack for each level of a tree.
[[gnu::noinline]] std::optional<Word> run_slice(Turn& turn, const NodeInstance& loop, const SpatialQuery& query,
                                                bool may_wait) {
  CrowdContext& crowd = turn.crowd;
  const Snapshot snapshot = turn.agent.state->view();
  Asker asker = {snapshot, turn, crowd.surroundings, turn.arena, query_seed(turn.agent, turn.goal)};
  // Its clauses are charged as they are evaluated.
  const std::uint64_t fuel = turn.fuel;
  const std::uint64_t before = crowd.stats.work;
  QueryRun run = begin_or_resume(turn, loop, query, asker);
  for (bool may_pause = false;; may_pause = may_wait) {
    const bool has_answer = run.settle();
    turn.charge(std::exchange(asker.work, 0));
    if (fuel != kNoBudget) turn.fuel = fuel - std::min(fuel, crowd.stats.work - before);
    if (has_answer) break;
    if (may_pause && turn.fuel == 0) {
      if (!keep_progress(turn.agent, loop, run.progress())) turn.run_out();
      return std::nullopt;
    }
    run.check();
  }
  const std::span<const Word> results = run.results();
  if (!keep_items(turn.agent, loop, results)) turn.run_out();
  return static_cast<Word>(results.size() / width_of(query.type));
}

}  // namespace

const SpatialQuery* query_of_loop(const Program& program, const Behavior& node) {
  if (!node.is_asked) return nullptr;
  const Extern& asked = program.externs[node.terms[1].item()[0].value];
  return asked.question == Question::Query ? &program.queries[asked.subject] : nullptr;
}

std::span<Word> loop_items(AgentState& agent, const NodeInstance& loop) {
  DANDORI_ASSERT(!is_asking(loop));
  if (loop.node->is_asked) return items_note(agent, loop).arguments();
  const std::size_t count = loops_over_list(*loop.node) ? loop.frame[frames::kLastPosition] + 1 : 0;
  return {loop.frame + frames::kItems, count * width_of(loop.node->terms[0].type)};
}

std::optional<QueryProgress> loop_progress(AgentState& agent, const NodeInstance& loop) {
  const Note note = is_asking(loop) ? items_note(agent, loop) : Note();
  if (!note) return std::nullopt;
  const std::span<Word> words = note.arguments();
  const std::size_t items = note.body()[Note::kItemWords];
  const std::size_t arguments = loop.node->terms[1].item()[0].operands.size() - 1;
  return QueryProgress{note.body()[Note::kOption], words.first(items), words.subspan(items, arguments),
                       words.subspan(items + arguments)};
}

bool keep_items(AgentState& agent, const NodeInstance& loop, std::span<const Word> items) {
  drop_items(agent, loop);
  return items.empty() || static_cast<bool>(agent.notes.add(agent.domain().allocator, Note::Is::Items,
                                                            agent.offset_of(loop.frame), kForever, items));
}

bool keep_progress(AgentState& agent, const NodeInstance& loop, const QueryProgress& progress) {
  drop_items(agent, loop);
  const std::size_t words =
      Note::kItemsFields + progress.items.size() + progress.arguments.size() + progress.numbers.size();
  const Note note =
      agent.notes.add_blank(agent.domain().allocator, Note::Is::Items, agent.offset_of(loop.frame), kForever, words);
  if (!note) return false;
  note.body()[Note::kOption] = progress.option;
  note.body()[Note::kItemWords] = static_cast<Word>(progress.items.size());
  Word* next = note.arguments().data();
  for (const std::span<Word> part : {progress.items, progress.arguments, progress.numbers})
    next = std::ranges::copy(part, next).out;
  return true;
}

void drop_items(AgentState& agent, const NodeInstance& loop) {
  if (const Note note = items_note(agent, loop)) agent.notes.erase(note);
}

std::optional<Word> fetch_items(Turn& turn, const NodeInstance& loop, bool may_wait) {
  const Term& source = loop.node->terms[1];
  const std::span<Word> variable = loop_variable(loop);
  if (!loop.node->is_asked) {
    Word* next = loop.frame + frames::kItems;
    Word count = 0;
    turn.evaluator(turn).for_each_item(source, loop.locals, variable.data(), [&] {
      for (const Word word : variable) *next++ = word;
      ++count;
      return true;
    });
    return count;
  }
  const SpatialQuery* query = query_of_loop(turn.program, *loop.node);
  if (query == nullptr) {
    const std::span<const Word> items = turn.evaluator(turn).listed_items(source, loop.locals);
    if (!keep_items(turn.agent, loop, items)) turn.run_out();
    return static_cast<Word>(items.size() / variable.size());
  }
  std::optional<Word> count;
  if (!may_wait || turn.fuel != 0) {
    turn.begin_zone([&] {
      return Zone{WorkKind::Query, turn.program.externs[source.item()[0].value].name, loop.node->origin};
    });
    with_room(turn.crowd.surroundings, turn.arena, [&] { count = run_slice(turn, loop, *query, may_wait); });
    turn.end_zone();
  }
  turn.wants_turn |= !count;
  return count;
}

}  // namespace dandori::detail
