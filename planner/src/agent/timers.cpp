#include "agent/timers.hpp"

namespace dandori::detail {
namespace {

// Calls `note(cell, has_ended)` for each cell that ran.
template <class Note>
void run_table_down(Store& store, const Schema& schema, const Variable& timers, double seconds, Note&& note) {
  std::uint32_t running = 0;
  for_each_running(timers, store.words(), [&](Word /*cell*/) { ++running; });
  const auto listed = static_cast<std::uint32_t>(store.exact_timers(timers).size());
  if (running + listed == 0) return;
  // The old list moves up, and the new one is written below it. Without memory, this tick goes by the floats.
  ExactTimer* const list = store.own_exact_timers(schema, timers, running + listed);
  std::span<const ExactTimer> old;
  if (list != nullptr)
    old = {static_cast<ExactTimer*>(std::memmove(list + running, list, listed * sizeof *list)), listed};
  std::uint32_t kept = 0;
  for_each_running(timers, store.words(), [&](Word cell) {
    while (!old.empty() && old[0].cell() < cell) old = old.subspan(1);
    double left = !old.empty() && old[0].cell() == cell ? old[0].left() : 0;
    Word& shown = store.words()[timers.place + cell];
    run_timer_down(shown, left, seconds);
    if (shown == 0) {
      timers.write(store.words(), cell, 0);
    } else if (list != nullptr) {
      list[kept++] = {cell, left};
    }
    note(cell, shown == 0);
  });
  if (list != nullptr) store.set_exact_timer_count(timers, kept);
}

// Not inlined, so that an agent without such tables needs no large stack frame.
[[gnu::noinline]] void run_own_tables_down(AgentState& agent, double seconds) {
  const Program& program = agent.domain().program;
  const std::span<const DependencyMask> dependencies = agent.behaviors->timer_dependencies;
  for (const std::uint32_t index : program.timers) {
    const Variable& timers = program.variables[index];
    if (timers.info.shared || !timers.is_timer_table()) continue;
    bool runs_on = false;
    bool has_ended = false;
    run_table_down(agent.state->store, *agent.domain().schema, timers, seconds,
                   [&](Word /*cell*/, bool is_over) { (is_over ? has_ended : runs_on) = true; });
    agent.has_running_timers |= runs_on;
    if (dependencies.empty()) continue;
    if (runs_on) agent.notice_drift(dependencies[timers.place]);
    if (has_ended) agent.notice(dependencies[timers.place]);
  }
}

}  // namespace

void run_timers_down(AgentState& agent, double seconds) {
  Word* timers = agent.state->store.words();
  const std::span<const DependencyMask> dependencies = agent.behaviors->timer_dependencies;
  const Layout& layout = agent.domain().program.layout;
  const std::uint32_t count = layout.small_timer_words;
  DependencyMask running = 0;
  DependencyMask ended = 0;
  bool runs_on = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (timers[i] == 0) continue;
    run_timer_down(timers[i], agent.exact_timers[i], seconds);
    runs_on |= timers[i] != 0;
    if (!dependencies.empty()) (timers[i] == 0 ? ended : running) |= dependencies[i];
  }
  agent.has_running_timers = runs_on;
  agent.notice_drift(running);
  if (ended != 0) agent.notice(ended);
  if (layout.timer_words != count) run_own_tables_down(agent, seconds);
}

void run_shared_timers_down(WorldData& world, double seconds) {
  Journal& journal = *world.journal;
  journal.running_timers = 0;
  for (std::uint32_t index = 0; index < world.schema->shared.size(); ++index) {
    const Variable& variable = world.schema->shared[index];
    if (variable.type != kTimerType) continue;
    const auto note = [&](Word cell, bool has_ended) {
      if (has_ended) journal.mark(index, cell);
      journal.running_timers |= dependency_bit(index);
    };
    if (variable.is_timer_table()) {
      run_table_down(world.store, *world.schema, variable, seconds, note);
      continue;
    }
    Word* timers = world.store.words() + variable.place;
    for (Word cell = 0; cell < variable.cells; ++cell) {
      if (timers[cell] == 0) continue;
      run_timer_down(timers[cell], journal.exact_timers[variable.place + cell], seconds);
      note(cell, timers[cell] == 0);
    }
  }
}

}  // namespace dandori::detail
