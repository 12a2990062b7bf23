// Moving one agent to another Crowd: exporting it, taking it out, and importing it.
#include "behavior/holds.hpp"
#include "save/loadout_state.hpp"

namespace dandori {
namespace detail {
namespace {

std::span<const std::byte> write_export(CrowdData& crowd, AgentState& agent, Arena& arena, Escape& escape) {
  ExportedObjects objects(*crowd.world, arena);
  Writer out(*crowd.world->schema, arena, &objects);
  out.number(agent.now(crowd.clock));
  out.number(crowd.tick);
  write_loadout(out, agent.domain().loadout);
  const std::uint32_t block = out.open();
  write_agent_state(out, crowd, agent, escape);
  out.close(block);
  objects.write(out);
  return out.finish(save_format::kAgentMagic);
}

void recount_later(CrowdData& crowd) { crowd.owes_recount = crowd.must_settle = true; }

// Adds one to the World's count of those who hold a Place's cell, or takes one off. False if it is full.
bool count_holder(CrowdData& crowd, const AgentState& agent, Note place, int change) {
  WorldData& world = *crowd.world;
  const Schema& schema = *world.schema;
  const Variable& holders = holders_of(schema, place.key());
  const std::uint64_t cell = cell_of(schema, place.key(), place.arguments().data());
  if (is_cell_removed(world, holders, cell, agent.removals)) return true;
  const int count = as_int(world.store.read(holders, cell)) + change;
  if (change > 0 && count > schema.resource_infos[place.key()].capacity) return false;
  if (!world.write(holders, cell, static_cast<Word>(std::max(count, 0)))) recount_later(crowd);
  return true;
}

class Importer {
 public:
  Importer(Library& library, CrowdData& crowd, const ImportOptions& options)
      : loading(crowd.allocator),
        crowd_(crowd),
        world_(*crowd.world),
        schema_(*world_.schema),
        options_(options),
        linker_(library, schema_, loading, false),
        objects_(world_, loading) {}
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer() { AgentState::dispose(agent_); }

  Result<Agent> run(std::span<const std::byte> exported) {
    if (!loading.attempt(*schema_.names, [&] { read(exported); })) return loading.escape.error();
    objects_.remove_stand_ins();
    AgentState& agent = *std::exchange(agent_, nullptr);
    crowd_.take_seat(agent);
    take_places(agent);
    for (Loss& loss : loading.losses) loss.agent = agent.handle;
    return agent.handle;
  }

  Loading loading;

 private:
  void read(std::span<const std::byte> exported) {
    Reader in(exported, schema_, loading.arena, loading.escape, save_format::kAgentMagic);
    const Time now = in.number();
    const std::uint64_t tick = in.number();
    in.require(in.version() != 1);
    const Loadout loadout = linker_.read(in);
    Reader state = in;
    state.open();
    in.close(in.open());
    objects_.read(in);
    in.require(!in.has_more());

    const DomainData& domain = domain_for(loadout);
    if (domain.schema.get() != &schema_)
      loading.escape.fail(Code::Stale, {"the Library has changed since this World was made; `extend` the World first"});
    if (const auto playable = check_playable(domain, world_); !playable) loading.escape.fail(playable.error());
    state.read_objects_as(objects_.map(options_));
    // The host may have called the Library.
    schema_.names->arena.fail_through(&loading.escape);

    if (!crowd_.agents.make_room(crowd_.allocator)) loading.arena.run_out();
    loading.agent = crowd_.agents.next_handle();
    agent_ = AgentState::make(StateData::make(domain, world_, 0), loading.agent, 0);
    if (agent_ == nullptr) in.run_out();
    read_agent(state, loading, *agent_);
    in.require(!state.has_more());
    agent_->state->user = options_.agent_user.value_or(agent_->state->user);
    agent_->pace.clock_offset = std::min(now, kLastTime) - crowd_.clock.now();
    agent_->pace.turn_due = agent_->pace.turn_asked = agent_->pace.search_asked = 0;
    renumber(*agent_, tick);
    // So that nothing can fail once the World has changed.
    loading.losses.reserve(count_places(*agent_));
  }

  const DomainData& domain_for(const Loadout& loadout) {
    const DomainData* last = nullptr;
    for (const AgentSlot& slot : crowd_.agents.slots) {
      if (slot.agent == nullptr || std::exchange(last, &slot.agent->domain()) == &slot.agent->domain()) continue;
      if (is_same_loadout(last->loadout, loadout)) return *last;
    }
    return linker_.link(loadout);
  }

  static std::size_t count_places(const AgentState& agent) {
    std::size_t count = 0;
    for (const Note note : agent.notes) count += note.is() == Note::Is::Place ? 1 : 0;
    return count;
  }

  // Ticks and removals were those of another Crowd and World. A tick stays as long ago, if this Crowd is that old.
  void renumber(AgentState& agent, std::uint64_t old_tick) const {
    const auto move_tick = [&](Word* pair) {
      const std::uint64_t ago = old_tick - std::min(old_tick, load_pair(pair));
      if (load_pair(pair) != 0) store_pair(pair, crowd_.tick > ago ? crowd_.tick - ago : 1);
    };
    agent.removals = agent.forced_at = world_.removals;
    for (const Note note : agent.notes) {
      Word* body = note.body();
      switch (note.is()) {
        case Note::Is::Mail: store_pair(body + Note::kRemovals, world_.removals); break;
        case Note::Is::WonClaim:
        case Note::Is::Asking: move_tick(body); break;
        case Note::Is::LastHeld: move_tick(body + Note::kReleasedIn); break;
        case Note::Is::Searched:
          move_tick(body + Note::kLatestBegan);
          move_tick(body + Note::kEndedBegan);
          break;
        default: break;
      }
    }
  }

  // What runs without a place that it needs is aborted in the agent's first turn.
  void take_places(AgentState& agent) {
    const Program& program = agent.domain().program;
    Store& own = agent.state->store;
    for (const std::uint32_t held : program.held) own.reset(schema_, program.variables[held]);
    agent.notes.erase_if([&](Note note) {
      if (note.is() != Note::Is::Place) return false;
      if (!count_holder(crowd_, agent, note, 1)) {
        loading.lose(Loss::What::Value, schema_.resource_infos[note.key()].name);
        return true;
      }
      const std::uint64_t cell = cell_of(schema_, note.key(), note.arguments().data());
      if (!own.write(schema_, program.variables[program.held[note.key()]], cell, 1)) recount_later(crowd_);
      return false;
    });
  }

  CrowdData& crowd_;
  WorldData& world_;
  Schema& schema_;
  const ImportOptions& options_;
  LoadoutLinker linker_;
  ImportedObjects objects_;
  AgentState* agent_ = nullptr;  // until it has its seat
};

}  // namespace
}  // namespace detail

using detail::Access;
using detail::error_of;

Result<void> export_agent(const Crowd& crowd, Agent agent, SaveSink sink) {
  const detail::StandardFloatMode mode;
  detail::CrowdData& data = *Access::data(crowd);
  if (sink.write == nullptr) return Error(Code::WrongType, "the SaveSink has no `write`");
  if (data.is_busy || data.has_acted) return error_of(Code::Busy);
  detail::AgentState* found = data.find(agent);
  if (found == nullptr) return error_of(Code::Stale);
  detail::Escape escape;
  detail::Arena arena(data.allocator);
  arena.fail_through(&escape);
  std::span<const std::byte> bytes;
  if (!escape.attempt([&] { bytes = detail::write_export(data, *found, arena, escape); })) return escape.error();
  return detail::write_to_host(sink.write, sink.user, bytes);
}

Code detach_agent(Crowd& crowd, Agent agent) {
  detail::CrowdData& data = *Access::data(crowd);
  if (!detail::is_between_ticks(*data.world)) return Code::Busy;
  detail::AgentState* found = data.find(agent);
  if (found == nullptr) return Code::Stale;
  if (data.pending_search.agent == found) data.drop_pending_search();
  // At once, so that it can have them again in another Crowd of this World.
  for (const detail::Note note : found->notes) {
    if (note.is() == detail::Note::Is::Place) detail::count_holder(data, *found, note, -1);
  }
  data.agents.vacate(agent.index);
  return Code::Ok;
}

Result<Agent> import_agent(Library& library, std::span<const std::byte> exported, Crowd& crowd,
                           const ImportOptions& options, LossReport report) {
  const detail::StandardFloatMode mode;
  detail::CrowdData& data = *Access::data(crowd);
  if (const auto checked = detail::check_library(library, *data.world); !checked) return checked.error();
  if (!detail::is_between_ticks(*data.world)) return error_of(Code::Busy);
  // A place that was given back since the last tick is free for it.
  if (!detail::apply_idle_releases(*data.world)) detail::recount_later(data);
  Crowd* const crowds[] = {&crowd};
  const detail::Callbacks callbacks(crowds);
  detail::Importer importer(library, data, options);
  Result<Agent> agent = importer.run(exported);
  if (!agent) return agent;
  for (const auto& dropped : importer.loading.dropped) end_dropped(data, dropped);
  importer.loading.tell(report);
  return agent;
}

}  // namespace dandori
