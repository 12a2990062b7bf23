// The items that a `for` or a `find` goes through, which are fixed when it starts.
//
// Those of a list are copied into its frame. Those of a question may be thousands, so they are in a Note. A query is
// work under the budget: its node takes turns with the searches, and is *asking* until it has the answer. If the budget
// runs out on the way, the same Note keeps the QueryProgress, and the agent goes to the end of the queue.
#pragma once

#include "behavior/turn.hpp"
#include "query/run_query.hpp"

namespace dandori::detail {

inline bool is_asking(const NodeInstance& loop) { return loop.frame[0] == frames::kAsking; }
inline bool loops_over_list(const Behavior& node) { return node.terms.size() == 2 && !node.terms[1].is_range(); }
// Null if its source is none.
const SpatialQuery* query_of_loop(const Program& program, const Behavior& node);

// These two are of one that runs and is not asking. The items are good until the agent's notes change.
inline std::span<Word> loop_variable(const NodeInstance& loop) {
  return {loop.locals + loop.node->terms[0].value, width_of(loop.node->terms[0].type)};
}
std::span<Word> loop_items(AgentState& agent, const NodeInstance& loop);
// Of one that is asking: nothing if it has not had a turn yet.
std::optional<QueryProgress> loop_progress(AgentState& agent, const NodeInstance& loop);

// For one that `is_asked`. They replace what it had, and give false if there is no memory.
bool keep_items(AgentState& agent, const NodeInstance& loop, std::span<const Word> items);
bool keep_progress(AgentState& agent, const NodeInstance& loop, const QueryProgress& progress);
void drop_items(AgentState& agent, const NodeInstance& loop);

// For one that `loops_over_list`, and is starting or asking: how many it has, or nothing if it has to wait.
std::optional<Word> fetch_items(Turn& turn, const NodeInstance& loop, bool may_wait);

// Calls `visit(type, words)` for all that a running one keeps that may be objects. The words all have that type.
template <class Visit>
void for_each_loop_value(AgentState& agent, const NodeInstance& loop, Visit&& visit) {
  if (!is_asking(loop)) {
    visit(loop.node->terms[0].type, loop_variable(loop));
    return visit(loop.node->terms[0].type, loop_items(agent, loop));
  }
  const std::optional<QueryProgress> progress = loop_progress(agent, loop);
  if (!progress) return;
  const Program& program = agent.domain().program;
  const SpatialQuery& query = *query_of_loop(program, *loop.node);
  visit(query.options[progress->option].item.type, progress->items);
  const std::span<const TypeId> parameters = program.externs[query.question].parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) visit(parameters[i], progress->arguments.subspan(i, 1));
}

}  // namespace dandori::detail
