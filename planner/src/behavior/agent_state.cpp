#include "behavior/agent_state.hpp"

#include "behavior/frames.hpp"
#include "behavior/sense_memory.hpp"

namespace dandori::detail {
namespace {

// Room for a short plan and a few other notes, so that most agents never allocate again.
constexpr std::size_t kFirstNoteWords = 64;

std::size_t timers_offset(const DomainData& domain) {
  return sizeof(AgentState) + (std::size_t{domain.program.behaviors.frame_words} + 1) / 2 * sizeof(double);
}

std::size_t agent_bytes(const DomainData& domain) {
  return timers_offset(domain) + std::size_t{domain.program.layout.small_timer_words} * sizeof(double);
}

// Whose doing a change is, as a running plan sees it.
enum class Blame : std::uint8_t {
  Others,
  OwnAction,  // which need not be as the planner foresaw
  Effect,
};

bool has_offset(Note plan, std::uint32_t offset) {
  return offset >= plan.key() && offset < plan.body()[Note::kFrameEnd];
}

template <class BlameFor>
void tell_notes(AgentState& agent, DependencyMask dependencies, BlameFor&& blame_for) {
  agent.notice_drift(dependencies);
  for (const Note note : agent.notes) {
    const DependencyMask changed = note.dependencies() & dependencies;
    if (changed == 0) continue;
    const auto add_to = [changed](Word* mask) { store_pair(mask, load_pair(mask) | changed); };
    if (note.is() == Note::Is::DeadEnd) {
      note.set_until(std::min(note.until(), load_pair(note.body() + Note::kEarliest)));
      agent.wake_by(std::max(note.until(), agent.heeds_at));
    } else if (note.is() == Note::Is::Contest) {
      add_to(note.body() + Note::kChangedSince);
    } else if (const Blame blame = blame_for(note); blame != Blame::Effect) {
      Word* frame = agent.frames() + note.key();
      if (blame == Blame::Others) {
        add_to(frame + frames::kChanged);
        agent.heed(PlanWatch::of(note), changed);
      } else {
        frame[frames::kStanding] = std::max(frame[frames::kStanding], static_cast<Word>(Standing::Unchecked));
        agent.stir();
      }
    }
  }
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
  agent->exact_timers = reinterpret_cast<double*>(static_cast<std::byte*>(memory) + timers_offset(domain));
  std::uninitialized_fill_n(agent->exact_timers, domain.program.layout.small_timer_words, 0.0);
  if (!agent->behaviors->plans || agent->notes.reserve(domain.allocator, kFirstNoteWords)) return agent;
  dispose(agent);
  return nullptr;
}

void AgentState::dispose(AgentState* agent) {
  if (agent == nullptr || --agent->references != 0) return;
  StateData* state = agent->state;
  agent->notes.release(state->domain->allocator);
  release(state->domain->allocator, agent, agent_bytes(*state->domain));
  StateData::dispose(state);
}

void AgentState::notice(DependencyMask dependencies, std::uint32_t writer) {
  tell_notes(*this, dependencies, [&](Note plan) {
    return writer == plan.key() ? Blame::Effect : has_offset(plan, writer) ? Blame::OwnAction : Blame::Others;
  });
}

void AgentState::notice_host_write(std::uint32_t variable, std::uint64_t count, std::uint64_t cell) {
  const auto may_be_answered = [&](Note note) {
    const Word* body = note.body();
    return note.is() == Note::Is::Promise && body[Note::kVariable] == variable && body[Note::kFate] == Note::kOpen &&
           (cell == kNoCell || cell == load_pair(body + Note::kCell));
  };
  tell_notes(*this, dependency_bit(variable), [&](Note plan) {
    Blame blame = Blame::Others;
    bool is_counted = false;
    for (const Note note : notes) {
      if (!may_be_answered(note) || !has_offset(plan, note.key())) continue;
      blame = Blame::OwnAction;
      if (note.key() != plan.key() || std::exchange(is_counted, true)) continue;
      Word& changes = note.body()[Note::kChanges];
      changes = static_cast<Word>(std::min<std::uint64_t>(changes + count, kNoIndex));
    }
    return blame;
  });
}

void AgentState::think_sooner(Time by) {
  for (const Note note : notes) {
    if (note.is() != Note::Is::Plan) continue;
    Word* next_thought = frames() + note.key() + frames::kNextThought;
    store_pair(next_thought, std::min(load_pair(next_thought), by));
  }
  heeds_at = 0;
  wake();
}

bool AgentState::forget_removed() {
  DependencyMask changed = removals_from_senses(*this);
  if (behaviors->has_spawned_indices) changed |= behaviors->spawned_dependencies;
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

}  // namespace dandori::detail
