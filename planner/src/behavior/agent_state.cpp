#include "behavior/agent_state.hpp"

#include "behavior/frames.hpp"

namespace dandori::detail {
namespace {

// Room for a short plan and a few other notes, so that most agents never allocate again.
constexpr std::size_t kFirstNoteWords = 64;

std::size_t agent_bytes(const DomainData& domain) {
  return sizeof(AgentState) + std::size_t{domain.program.behaviors.frame_words} * sizeof(Word);
}

}  // namespace

AgentState* AgentState::make(StateData* state, Agent handle, std::uint64_t seed) {
  if (state == nullptr) return nullptr;
  const DomainData& domain = *state->domain;
  void* memory = allocate(domain.allocator, agent_bytes(domain));
  if (memory == nullptr) {
    StateData::dispose(state);
    return nullptr;
  }
  auto* agent = new (memory) AgentState{.behaviors = &domain.program.behaviors,
                                        .state = state,
                                        .handle = handle,
                                        .removals = state->world->removals,
                                        .random = scramble(seed + kGoldenRatio)};
  std::uninitialized_fill_n(agent->frames(), agent->behaviors->frame_words, 0);
  if (!agent->behaviors->plans || agent->notes.reserve(domain.allocator, kFirstNoteWords)) return agent;
  dispose(agent);
  return nullptr;
}

void AgentState::dispose(AgentState* agent) {
  if (agent == nullptr) return;
  StateData* state = agent->state;
  agent->notes.release(state->domain->allocator);
  release(state->domain->allocator, agent, agent_bytes(*state->domain));
  StateData::dispose(state);
}

void AgentState::notice(DependencyMask dependencies, std::uint32_t writer) {
  notice_drift(dependencies);
  for (const Note note : notes) {
    if ((note.dependencies() & dependencies) == 0) continue;
    if (note.is() == Note::Is::DeadEnd) {
      note.set_until(std::min(note.until(), load_pair(note.body() + Note::kEarliest)));
      wake_at = std::min(wake_at, note.until());
    } else if (writer < note.key() || writer >= note.body()[Note::kFrameEnd]) {
      Word* changed = frames() + note.key() + frames::kChanged;
      store_pair(changed, load_pair(changed) | (note.dependencies() & dependencies));
      wake();
    } else if (writer != note.key()) {
      // A step's action wrote it, which the planner did not foresee.
      frames()[note.key() + frames::kFlags] |= PlanExecution::kUnchecked;
      wake();
    }
  }
}

bool AgentState::forget_removed() {
  DependencyMask changed = behaviors->has_spawned_indices ? behaviors->spawned_dependencies : 0;
  for (const std::uint32_t index : behaviors->holders) {
    const Variable& variable = domain().program.variables[index];
    if (!variable.info.shared &&
        state->world->is_removed(variable.type, state->store.read(variable, 0), state->removals))
      changed |= dependency_bit(index);
  }
  if (changed != 0) notice(changed);
  return state->forget_removed();
}

bool is_cell_removed(const WorldData& world, const Variable& variable, std::uint64_t cell, std::uint64_t since) {
  Word indices[limits::kTableIndices];
  indices_of(variable, cell, indices);
  for (std::size_t i = 0; i < variable.axes.size(); ++i) {
    if (world.is_removed(variable.axes[i].type, indices[i], since)) return true;
  }
  return false;
}

void AgentState::run_timers_down(float seconds) {
  Word* timers = state->store.words();
  const std::span<const DependencyMask> dependencies = behaviors->timer_dependencies;
  const std::uint32_t count = domain().program.layout.timer_words;
  DependencyMask running = 0;
  DependencyMask ended = 0;
  has_running_timers = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (timers[i] == 0) continue;
    timers[i] = after_tick(timers[i], seconds);
    has_running_timers |= timers[i] != 0;
    if (!dependencies.empty()) (timers[i] == 0 ? ended : running) |= dependencies[i];
  }
  notice_drift(running);
  if (ended != 0) notice(ended);
}

}  // namespace dandori::detail
