#include "lower/liveness.hpp"

namespace dandori::detail {
namespace {

// Spreads each task's bits to the others that its list names, and on from there. A task gains bits 64 times at most.
void spread(std::span<std::uint64_t> bits, std::span<const List<std::uint32_t>> receivers, Arena& scratch) {
  List<std::uint32_t> waiting(scratch);
  for (std::uint32_t task = 0; task < bits.size(); ++task) waiting.push(task);
  while (!waiting.empty()) {
    const std::uint32_t task = waiting.pop();
    for (const std::uint32_t receiver : receivers[task]) {
      if ((bits[task] & ~bits[receiver]) == 0) continue;
      bits[receiver] |= bits[task];
      waiting.push(receiver);
    }
  }
}

}  // namespace

std::span<const std::uint64_t> find_live_fluents(const Program& program, std::span<const RelevanceSet> own_relevance,
                                                 const DomainCode& code, Footprint& footprint, Arena& scratch) {
  const std::size_t tasks = program.tasks.size();
  // A problem's searches steer by the whole state.
  if (program.is_problem()) return scratch.array(tasks, ~std::uint64_t{0});

  const auto read_below = scratch.array<std::uint64_t>(tasks);
  const auto callers = scratch.array(tasks, List<std::uint32_t>(scratch));
  const auto callees = scratch.array(tasks, List<std::uint32_t>(scratch));
  for (std::uint32_t index = 0; index < program.alternatives.size(); ++index) {
    const Alternative& alternative = program.alternatives[index];
    for (std::uint32_t word = 0; word < code.relevance_words; ++word)
      read_below[alternative.task] |= std::uint64_t{own_relevance[index][word]} << word % 2 * 32;
    for (const Subtask& subtask : alternative.subtasks) {
      callers[subtask.task].push(alternative.task);
      callees[alternative.task].push(subtask.task);
    }
  }
  spread(read_below, callers, scratch);

  footprint.clear();
  for (const Preference& preference : program.preferences) footprint.add(preference);
  FluentSet always(code, 0);
  always.add_reads(footprint);
  const auto live = scratch.array(tasks, always.bits());
  for (const Alternative& alternative : program.alternatives) {
    std::uint64_t later = 0;
    for (std::size_t i = alternative.subtasks.size(); i-- > 0;) {
      live[alternative.subtasks[i].task] |= later;
      later |= read_below[alternative.subtasks[i].task];
    }
  }
  spread(live, callees, scratch);
  return live;
}

}  // namespace dandori::detail
