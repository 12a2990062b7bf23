// Restoring a save; and reloading and extending, which are saving and restoring with other modules in between.
#include "behavior/plan_search.hpp"
#include "save/crowd_state.hpp"
#include "save/extension.hpp"
#include "save/layer_state.hpp"
#include "save/library_change.hpp"
#include "save/loadout_state.hpp"
#include "save/pace_state.hpp"
#include "state/layer_store.hpp"

namespace dandori {
namespace detail {
namespace {

enum class Occasion : std::uint8_t { Restore, Reload, Extend };

class Restorer {
 public:
  // A reload fails where an agent is gone or a skill's use no longer fits, since that is more likely a slip than meant.
  Restorer(Library& library, Schema& schema, World& world, std::span<Crowd* const> crowds, Occasion occasion)
      : loading(schema.allocator),
        library_(library),

        schema_(schema),
        owner_(world),
        crowds_(crowds),
        linker_(library, schema, loading, occasion != Occasion::Restore) {
    loading.is_extension = occasion == Occasion::Extend;
  }
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  ~Restorer() {
    for (RestoredCrowd& restored : restored_) {
      restored.agents.release(schema_.allocator);
      restored.writes.release(schema_.allocator);
      restored.layer_writes.release(schema_.allocator);
      restored.request.release(schema_.allocator);
      restored.outbox.release(schema_.allocator);
    }

    WorldData::drop(world_);
  }

  Result<void> read(std::span<const std::byte> save) {
    return attempt([&] { read_all(save); });
  }
  // Reads what the World and the Crowds are now.
  Result<void> carry_over() {
    return attempt([&] {
      read_all(write_save(*Access::data(owner_), crowds_, loading.arena, loading.escape));
      if (loading.is_extension && !loading.is_same) go_on_as_before();
    });
  }
  // For after `carry_over`. Gives each a Domain with its loadout: that of the agents, if some have it.
  Result<void> replace(std::span<Domain> domains) {
    std::span<const DomainData*> linked;
    Result<void> done = attempt([&] {
      linked = loading.arena.array<const DomainData*>(domains.size());
      for (std::size_t i = 0; i < linked.size(); ++i) linked[i] = &domain_for(Access::data(domains[i])->loadout);
      if (!loading.losses.empty()) {
        const Loss& loss = loading.losses[0];
        loading.escape.fail(Code::Link,
                            {"the {} '{}' would be lost, so this takes a reload", describe(loss.what), loss.name});
      }
      DANDORI_ASSERT(loading.dropped.empty());
    });
    for (std::size_t i = 0; done && i < linked.size(); ++i)
      domains[i] = Access::wrap<Domain>(const_cast<DomainData*>(retain(linked[i])));
    return done;
  }

  // Nothing here can fail. The old data is left with this Restorer.
  void install() {
    WorldData* old = std::exchange(Access::data(owner_), world_);
    old->is_replaced = true;
    // So that a later World does not get the number that this one has taken over.
    if (std::uint32_t& made = Access::data(library_)->worlds_made; world_->identity.number != old->identity.number)
      made = std::max(made, world_->identity.number + 1);
    world_->crowds = std::exchange(old->crowds, 0);
    world_->first_crowd = std::exchange(old->first_crowd, nullptr);
    for (std::size_t i = 0; i < crowds_.size(); ++i) {
      CrowdData& crowd = *Access::data(*crowds_[i]);
      crowd.drop_pending_search();
      std::swap(crowd.agents, restored_[i].agents);
      std::swap(crowd.writes, restored_[i].writes);
      std::swap(crowd.layer_writes, restored_[i].layer_writes);
      std::swap(crowd.outbox, restored_[i].outbox);
      crowd.must_settle = crowd.has_newcomers = !crowd.outbox.messages.empty();
      crowd.forget_directory();
      std::swap(crowd.pending_search.request, restored_[i].request);
      crowd.clock = restored_[i].clock;
      crowd.tick = restored_[i].tick;
      WorldData::drop(std::exchange(crowd.world, world_->retain()));
      crowd.seen = world_->journal->look();
    }
    if (!crowds_.empty()) recount_holders(*world_);
    world_ = old;
    for (const Loading::Search& search : loading.searches) resume(search);
  }

  Loading loading;

 private:
  struct RestoredCrowd {
    AgentTable agents;
    Buffer<SharedWrite> writes;
    Buffer<LayerWrite> layer_writes;
    Outbox outbox;
    Buffer<Word> request;
    Clock clock;
    std::uint64_t tick = 0;
  };

  template <class Body>
  Result<void> attempt(Body&& body) {
    if (loading.attempt(*schema_.names, body)) return {};
    return loading.escape.error();
  }

  const DomainData& domain_for(const Loadout& loadout) {
    for (const DomainData* domain : linker_.domains()) {
      if (is_same_loadout(domain->loadout, loadout)) return *domain;
    }
    return linker_.link(loadout);
  }

  void go_on_as_before() {
    if (crowds_.empty()) return;
    DependencyMask& running_timers = world_->journal->running_timers;
    running_timers = MovedBits(*Access::data(owner_)->schema, schema_)(running_timers);
    const std::span<const DomainData* const> domains = linker_.domains();
    const auto moved = loading.arena.array<std::optional<MovedBits>>(domains.size());
    for (std::size_t i = 0; i < crowds_.size(); ++i) {
      for (const AgentSlot& slot : restored_[i].agents.slots) {
        if (slot.agent == nullptr) continue;
        const DomainData& domain = slot.agent->domain();
        auto& bits = moved[static_cast<std::size_t>(std::ranges::find(domains, &domain) - domains.begin())];
        if (!bits) bits.emplace(Access::data(*crowds_[i])->agents.find(slot.agent->handle)->domain(), domain);
        if (!go_on_extended(*slot.agent, *bits, restored_[i].clock)) loading.arena.run_out();
      }
    }
  }

  void read_all(std::span<const std::byte> save) {
    Reader in(save, schema_, loading.arena, loading.escape);
    loading.is_same = in.number() == fingerprint_of(schema_);
    world_ = WorldData::make(schema_);
    if (world_ == nullptr) in.run_out();
    world_->ground = Access::data(owner_)->ground;
    world_->up = Access::data(owner_)->up;
    world_->identity = Access::data(owner_)->identity;
    if (in.version() != 1) {
      world_->identity.number = in.raw();
      world_->identity.crowds_made = in.raw();
    }
    world_->removals = std::min(in.number(), schema_.roster_words == 0 ? 0 : kLastTime);
    const DependencyMask running_timers = in.number();
    read_world(in, loading, *world_);
    if (!crowds_.empty()) {
      world_->journal = Journal::make(schema_);
      if (world_->journal == nullptr) in.run_out();
      world_->journal->running_timers = running_timers;
    }
    // Without a Crowd, no timer runs.
    in.exact_timers(crowds_.empty() ? nullptr : world_->journal->exact_timers, world_->store,
                    [&](std::string_view name) { return crowds_.empty() ? nullptr : shared_named(schema_, name); });
    lay_out_layers(in);
    read_layers(in, loading, *world_);
    for (std::uint32_t left = in.count(); left != 0; --left) {
      const Result<void> playable = check_playable(linker_.link(linker_.read(in)), *world_);
      if (!playable) loading.escape.fail(playable.error());
    }
    if (const Word count = in.raw(); count != crowds_.size())
      loading.escape.fail(Code::WrongType, {"the save has {} Crowds, but {} are given", count, crowds_.size()});
    restored_ = loading.arena.array<RestoredCrowd>(crowds_.size());
    for (loading.crowd = 0; loading.crowd < crowds_.size(); ++loading.crowd) read_crowd(in, restored_[loading.crowd]);
    in.require(!in.has_more());
    for (const Loading::Search& search : loading.searches) {
      if (search_of(Access::data(*crowds_[search.crowd])->planner) == nullptr) in.run_out();
    }
  }

  // With the old World's layout and budget.
  void lay_out_layers(const Reader& in) {
    const LayerStore* old = Access::data(owner_)->layers;
    if (old == nullptr && schema_.layers.empty()) return;
    const Result<void> made = world_->need_layers();
    schema_.names->arena.fail_through(&loading.escape);
    if (!made) loading.escape.fail(made.error());
    if (old != nullptr && !world_->layers->inherit(*old)) in.run_out();
  }

  void read_crowd(Reader& in, RestoredCrowd& restored) {
    AgentTable& agents = restored.agents;
    const Time now = in.number();
    const double fraction = in.version() == 1 ? 0 : std::bit_cast<double>(in.number());
    restored.tick = std::min(in.number(), kLastTime);

    in.require(now <= kLastTime && fraction >= -0.5 && fraction <= 0.5);
    restored.clock.set(now, fraction);
    agents.first_generation =
        in.version() == 1 ? Access::data(*crowds_[loading.crowd])->agents.first_generation : in.raw();
    in.require(agents.first_generation != 0);
    const std::uint32_t count = in.count();
    std::uint32_t free = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
      if (!agents.slots.push(schema_.allocator, {.generation = in.raw()})) in.run_out();
      AgentSlot& slot = agents.slots[index];
      if (!in.flag()) {
        ++free;
        continue;
      }
      const Word domain = in.raw();
      in.require(domain < linker_.domains().size() && slot.generation != 0);
      loading.agent = {index, slot.generation};
      slot.agent = AgentState::make(StateData::make(*linker_.domains()[domain], *world_, 0), loading.agent, 0);
      if (slot.agent == nullptr) in.run_out();
      read_agent(in, loading, *slot.agent);
      bound_pace(slot.agent->pace, restored.clock, restored.tick);
    }
    loading.agent = {};
    const auto slot_number = [&] {
      const Word index = in.raw();
      in.require(index < count);
      return index;
    };
    const auto is_listed = loading.arena.array<bool>(count);
    for (std::uint32_t* link = &agents.first_free; free != 0; --free) {
      *link = slot_number();
      in.require(agents.slots[*link].agent == nullptr && !std::exchange(is_listed[*link], true));
      link = &agents.slots[*link].next_free;
    }
    // Format 1 lists those that wait for a search.
    for (std::uint32_t place = 1, last = in.version() == 1 ? in.count() : 0; place <= last; ++place) {
      AgentState* agent = agents.slots[slot_number()].agent;
      if (agent == nullptr) continue;
      agent->wake();
      agent->pace.turn_due = place;
    }
    read_unsettled(in, loading, *world_, agents, restored.writes, restored.outbox);
    read_layer_writes(in, *world_, restored.layer_writes);

    if (loading.searches.empty() || loading.searches.back().crowd != loading.crowd) return;
    const Loading::Search& search = loading.searches.back();
    if (!restored.request.reserve(schema_.allocator, search.history.size() + search.excluded.size())) in.run_out();
    search.agent->pace.search_asked = std::max<std::uint64_t>(search.agent->pace.search_asked, 1);
  }

  // The same work on the same start brings a search to the same place. Without the memory for it, it starts anew.
  void resume(const Loading::Search& saved) {
    CrowdData& crowd = *Access::data(*crowds_[saved.crowd]);
    crowd.attempt(*saved.agent, [&](Turn& turn) {
      const PlanExecution execution(*saved.agent, saved.execution);
      crowd.pending_search.is_outdated = saved.is_outdated;
      if (saved.is_past_step) execution.raise(PlanExecution::kIsPastStep);
      Request request = request_for(turn, execution, execution.needs_plan() ? execution.level() : 0);
      request.history = saved.history.empty() ? nullptr : saved.history.data();
      request.excluded = saved.excluded;
      keep_request(turn, request);
      Search& search = *search_of(crowd.planner);
      ExternAnswers told(turn.arena, crowd.surroundings);
      for (const Loading::Answer& answer : saved.answers)
        told.tell(turn.program, answer.question, answer.arguments, answer.words);
      request.answers = &told;
      Snapshot snapshot = saved.state->view();
      snapshot.world = crowd.world;
      snapshot.moves = 0;
      search.start(snapshot, request, true);
      if (saved.work != 0) search.advance(saved.work);
      search.forget_told_answers();
      crowd.pending_search.agent = saved.agent;
      crowd.pending_search.execution = execution.key();
      crowd.pending_search.removals = saved.removals;
    });
  }

  Library& library_;
  Schema& schema_;
  World& owner_;
  std::span<Crowd* const> crowds_;
  LoadoutLinker linker_;
  WorldData* world_ = nullptr;
  std::span<RestoredCrowd> restored_;
};

}  // namespace

Result<void> check_library(Library& library, const WorldData& world) {
  const LibraryData* data = Access::data(library);
  if (data != nullptr && data->names.get() == world.schema->names.get()) return {};
  return Error(Code::Stale, "the World was made from another Library");
}

const Variable* shared_named(const Schema& schema, std::string_view name) {
  const Variable* found =
      std::ranges::find(schema.shared, name, [](const Variable& variable) { return variable.info.name; });
  return found == schema.shared.end() ? nullptr : found;
}

void read_world(Reader& in, Loading& loading, WorldData& world) {
  const Schema& schema = *world.schema;
  const std::byte* outer = in.open();
  while (in.has_more()) {
    const std::string_view name = in.text();
    const Word place = in.raw();
    const Word generation = in.raw();
    const bool lives = in.flag();
    const std::uint64_t user = in.number();
    const std::uint64_t removed_at = std::min(in.number(), world.removals);
    const TypeId* type = schema.type_ids.find(name);
    if (type == nullptr || place >= schema.types[*type].capacity) {
      if (lives) loading.lose(Loss::What::Object, name);
      continue;
    }
    const Word id = schema.types[*type].first_slot + place;
    in.require(generation != 0 && world.slots[id].generation == 0);
    if (lives && !world.occupy(id, generation, user)) in.run_out();
    world.slots[id].generation = generation;
    world.removed_at[id] = removed_at;
  }
  in.close(outer);
  in.variables(
      world.store, [&](std::string_view name) { return shared_named(schema, name); },
      [&](Loss::What what, std::string_view name) { loading.lose(what, name); });
}

}  // namespace detail

using detail::Access;

Result<void> restore(Library& library, std::span<const std::byte> save, World& world, std::span<Crowd* const> crowds,
                     LossReport report) {
  const detail::StandardFloatMode mode;
  if (auto checked = detail::check_library(library, *Access::data(world)); !checked) return checked;
  if (auto checked = check_crowds(*Access::data(world), crowds, true); !checked) return checked;
  const auto schema = detail::current_schema(library);
  if (!schema) return schema.error();
  detail::Restorer restorer(library, **schema, world, crowds, detail::Occasion::Restore);
  if (auto read = restorer.read(save); !read) return read;
  const detail::Callbacks callbacks(crowds);
  restorer.install();
  for (const auto& dropped : restorer.loading.dropped) end_dropped(*Access::data(*crowds[dropped.crowd]), dropped);
  restorer.loading.tell(report);
  return {};
}

Result<void> reload(Library& library, std::span<const ModuleFile> modules, World& world, std::span<Crowd* const> crowds,
                    LossReport report) {
  const detail::StandardFloatMode mode;
  detail::WorldData& old = *Access::data(world);
  if (auto checked = detail::check_library(library, old); !checked) return checked;
  if (auto checked = check_crowds(old, crowds, true); !checked) return checked;
  detail::LibraryChange change(library);
  const auto schema = change.replace(modules);
  if (!schema) return schema.error();
  if (auto checked = detail::check_bindings(*Access::data(library), *old.schema, **schema); !checked) return checked;

  detail::Restorer first(library, **schema, world, crowds, detail::Occasion::Reload);
  if (auto read = first.carry_over(); !read) return read;
  // As in `equip`, what does not carry over is aborted in the old Domains, and then the rest is read again.
  detail::Restorer second(library, **schema, world, crowds, detail::Occasion::Reload);
  const bool drops = !first.loading.dropped.empty();
  if (drops) {
    const detail::Callbacks callbacks(crowds);
    for (const auto& dropped : first.loading.dropped) abort_dropped(*Access::data(*crowds[dropped.crowd]), dropped);
  }
  if (auto read = drops ? second.carry_over() : Result<void>(); !read) return read;
  change.keep();
  const detail::Callbacks callbacks(crowds);
  (drops ? second : first).install();
  first.loading.tell(report);
  return {};
}

Result<void> extend(Library& library, const Extension& extension, World& world, std::span<Crowd* const> crowds,
                    std::span<Domain> domains) {
  const detail::StandardFloatMode mode;
  const detail::WorldData& old = *Access::data(world);
  if (auto checked = detail::check_library(library, old); !checked) return checked;
  if (auto checked = check_crowds(old, crowds, true); !checked) return checked;
  detail::LibraryChange change(library);
  const auto schema = change.add(extension);
  if (!schema) return schema.error();
  detail::Restorer restorer(library, **schema, world, crowds, detail::Occasion::Extend);
  if (auto read = restorer.carry_over(); !read) return read;
  if (auto replaced = restorer.replace(domains); !replaced) return replaced;
  change.keep();
  const detail::Callbacks callbacks(crowds);
  restorer.install();
  return {};
}

}  // namespace dandori
