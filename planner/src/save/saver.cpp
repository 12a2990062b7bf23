#include "save/saver.hpp"

#include "behavior/open_methods.hpp"
#include "behavior/plan_search.hpp"
#include "save/crowd_state.hpp"
#include "save/layer_state.hpp"
#include "save/loadout_state.hpp"
#include "save/node_state.hpp"
#include "save/note_state.hpp"
#include "save/pace_state.hpp"
#include "save/plan_state.hpp"

namespace dandori {
namespace detail {
namespace {

using module::Op;

// With a World, also who had each free slot last, and when it was removed.
void write_objects(Writer& out, const Schema& schema, Roster roster, const WorldData* world) {
  const std::uint32_t block = out.open();
  for (const Type& type : schema.types) {
    for (Word id = type.first_slot; id < type.first_slot + type.capacity; ++id) {
      const WorldData::Slot slot = world != nullptr ? world->slots[id] : WorldData::Slot{0, roster[id]};
      if (slot.generation == 0) continue;
      out.text(type.name);
      out.number(id - type.first_slot);
      out.number(slot.generation);
      out.flag(roster[id] != 0);
      out.number(slot.user);
      out.number(world != nullptr ? world->removed_at[id] : 0);
    }
  }
  out.close(block);
}

class AgentWriter {
 public:
  AgentWriter(Writer& out, CrowdData& crowd, AgentState& agent)
      : out_(out), crowd_(crowd), agent_(agent), schema_(*agent.domain().schema), program_(agent.domain().program) {}

  void run() {
    for (const std::uint64_t number : {agent_.state->user, agent_.random, std::uint64_t{agent_.serial}, agent_.removals,
                                       agent_.forced_at, agent_.wake_at, agent_.stale}) {
      out_.number(number);
    }
    for (const bool flag : {agent_.is_stopped, agent_.must_choose, agent_.has_finished_action}) out_.flag(flag);
    out_.words_are_since(agent_.state->removals);
    out_.variables(own_variables(agent_.domain()), agent_.state->store);
    out_.exact_timers(own_variables(agent_.domain()), agent_.exact_timers, agent_.state->store);
    out_.words_are_since(agent_.removals);

    // What has to be ended even if its goal does not fit any more stands apart.
    std::uint32_t block = out_.open();
    for_each_running(agent_, [&](const NodeInstance& instance) { action(instance); });
    out_.close(block);
    block = out_.open();
    for_each_running(agent_, [&](const NodeInstance& instance) { step(instance); });
    out_.close(block);
    block = out_.open();
    for_each_running(agent_, [&](const NodeInstance& instance) { methods(instance); });
    out_.close(block);

    block = out_.open();
    for_each_slot(agent_, [&](const GoalSlot& slot) { goal(slot); });
    out_.close(block);
    block = out_.open();
    for (const Note kept : agent_.notes) {
      out_.words_are_since(kept.is() == Note::Is::Mail     ? load_pair(kept.body() + Note::kRemovals)
                           : kept.is() == Note::Is::Forced ? agent_.forced_at
                                                           : agent_.removals);
      if (!kept.belongs_to_node()) write_note(out_, agent_.domain(), kept);
    }
    out_.close(block);
    block = out_.open();
    for (const Goal& each : agent_.behaviors->goals) out_.number(agent_.frames()[each.possible_word]);
    out_.close(block);
    write_pace(out_, agent_);
  }

 private:
  void values(std::span<const Value> all) {
    out_.number(all.size());
    for (const Value& value : all) out_.value(value);
  }

  void action(const NodeInstance& instance) {
    if (instance.node->op != Op::ExternAction) return;
    out_.text(agent_.behaviors->actions[instance.node->index].info->name);
    out_.number(instance.frame[frames::kSerial]);
    out_.one_of(save_format::kOutcomes, action_outcome(instance.frame[0]));
    out_.number(load_pair(instance.frame + frames::kHostMemory));
    values({values_at(instance.frame + frames::kActionWords), instance.node->action->value_count});
  }

  void step(const NodeInstance& instance) {
    if (!instance.node->is_plan()) return;
    const PlanExecution execution(agent_, instance);
    if (!execution.has_step()) return;
    out_.number(execution.key());
    out_.flag(execution.is_acting());
    out_.text(execution.routine().name);
    out_.words(execution.routine().kept, execution.locals());
  }

  // The innermost first, as their `cleanup`s run.
  void methods(const NodeInstance& instance) {
    if (!instance.node->is_plan()) return;
    const PlanExecution execution(agent_, instance);
    const std::span<const OpenMethod> open = execution.plan().open;
    for (std::size_t depth = agent_.notes.has(Note::Is::Method) ? open.size() : 0; depth-- > 0;) {
      const Note method = method_note(execution, open[depth].record);
      if (!method) continue;
      out_.number(execution.key());
      out_.number(depth);
      alternative(method.body()[Note::kAlternative]);
      out_.words(agent_.behaviors->steps[method.body()[Note::kAlternative]].kept, method.arguments().data());
    }
  }

  void alternative(std::uint32_t index) {
    const std::uint32_t task = program_.alternatives[index].task;
    std::uint32_t namesakes = 0;
    for (std::uint32_t other = program_.tasks[task].alternatives.first; other < index; ++other)
      namesakes += method_name(program_, other) == method_name(program_, index) ? 1 : 0;
    out_.text(program_.task_infos[task].name);
    out_.text(method_name(program_, index));
    out_.number(namesakes);
  }

  void goal(const GoalSlot& slot) {
    out_.text(slot.goal->routine.name);
    out_.number(agent_.offset_of(slot.words));
    const std::uint32_t block = out_.open();
    out_.number(slot.goal->routine.body->shape);
    out_.flag(slot.state() == GoalSlot::kPlanning);
    out_.marks(slot.words[0]);
    out_.words(slot.goal->routine.kept, slot.locals());
    values(slot.values());
    node(slot.body());
    out_.close(block);
  }

  void node(const NodeInstance& instance) {
    write_node_state(out_, agent_, instance);
    if (!instance.runs()) return;
    if (instance.node->is_plan()) return execution(PlanExecution(agent_, instance));
    if (instance.node->op == Op::ExternAction) return out_.number(instance.frame[frames::kSerial]);
    NodeInstance child;
    for (Children all(agent_, instance); all.next_place(child);) node(child);
  }

  std::uint32_t ordinal_of(std::span<const Word> log, std::uint32_t place) const {
    std::uint32_t count = 0;
    for (std::uint32_t record = 0; record < place; record = record_after(program_, log, record)) ++count;
    return count;
  }

  // Not inlined, so that its locals are not on the stack once for each level of a tree.
  [[gnu::noinline]] void execution(const PlanExecution& execution) {
    out_.number(execution.key());
    const PendingSearch& search = crowd_.pending_search;
    // It has a copy of the World, which is of no use in another.
    const bool searches = is_searching(crowd_, execution) && !out_.is_for_export();
    write_plan_state(out_, execution,
                     {execution.is_orphaned(), searches && search.is_outdated,
                      searches && execution.is(PlanExecution::kIsPastStep)});
    out_.words(execution.types(), execution.arguments());
    out_.words(execution.types(), execution.seen_arguments());
    history(execution.history());

    std::uint32_t block = out_.open();
    if (execution.is_acting()) {
      const NodeInstance running = execution.step();
      out_.number(running.node == nullptr ? 0 : running.node->shape);
      if (running.node != nullptr) node(running);
    }
    out_.close(block);

    const PlanCursor plan = execution.plan();
    block = out_.open();
    out_.number(ordinal_of(plan.log, plan.cursor));
    log(plan.log);
    for (const Note kept : agent_.notes) {
      if (kept.is() == Note::Is::Promise && kept.key() == execution.key()) promise(kept, plan.log);
    }
    out_.close(block);

    block = out_.open();
    if (searches) pending_search();
    out_.close(block);

    block = out_.open();
    if (const Note contest = agent_.notes.find(Note::Is::Contest, execution.key())) {
      out_.number(load_pair(contest.body() + Note::kChangedSince));
      out_.number(contest.body()[Note::kBreaches]);
      out_.number(contest.body()[Note::kLoserCount]);
      for (const Word lost : std::span(contest.body() + Note::kLosers, contest.body()[Note::kLoserCount]))
        out_.number(lost);
    }
    out_.close(block);
  }

  void history(const Word* words) {
    const std::uint32_t all = out_.open();
    for (std::uint32_t index = 0; index < program_.preferences.size(); ++index) {
      const Preference& preference = program_.preferences[index];
      if (!preference.is_trajectory()) continue;
      const auto own = std::span(words + preference.first_word, history_size(schema_, preference));
      if (std::ranges::all_of(own, [](Word word) { return word == 0; })) continue;
      out_.text(program_.preference_infos[index].name);
      out_.number(static_cast<std::uint8_t>(preference.form));
      const std::uint32_t block = out_.open();
      for (std::uint32_t position = 0; position < own.size(); ++position) {
        if (own[position] == 0) continue;
        Word arguments[limits::kParameters];
        history_arguments(schema_, preference, position, arguments);
        out_.words(preference.parameters, arguments);
        out_.progress(Progression::from(own[position]));
      }
      out_.close(block);
    }
    out_.close(all);
  }

  void log(std::span<const Word> records) {
    out_.number(ordinal_of(records, static_cast<std::uint32_t>(records.size())));
    for (std::uint32_t record = 0; record < records.size(); record = record_after(program_, records, record)) {
      alternative(records[record]);
      out_.words(program_.alternatives[records[record]].bindings, records.data() + record + 1);
    }
  }

  void promise(Note kept, std::span<const Word> records) {
    const Word* body = kept.body();
    const Variable& variable = program_.variables[body[Note::kVariable]];
    out_.text(variable.info.name);
    const std::uint32_t block = out_.open();
    out_.cell(variable, load_pair(body + Note::kCell));
    out_.word(variable.type, body[Note::kBefore]);
    out_.word(variable.type, body[Note::kAfter]);
    out_.number(ordinal_of(records, body[Note::kPromiser]));
    out_.one_of(save_format::kFates, static_cast<Note::Fate>(body[Note::kFate]));
    out_.number(body[Note::kChanges]);
    out_.number(kept.until());
    out_.close(block);
  }

  // A search is saved as what it started from, how far it has come, and what it has been told. It is only taken up
  // again with the same modules, so a question goes by its number.
  void pending_search() {
    const PendingSearch& pending_search = crowd_.pending_search;
    const Search& search = *search_of(crowd_.planner);
    const Snapshot& snapshot = search.snapshot();
    out_.number(search.progress().work);
    out_.number(pending_search.removals);
    write_objects(out_, schema_, snapshot.roster, nullptr);
    out_.variables(schema_.shared.span(), Store(snapshot.shared_words, snapshot.shared_tables));
    out_.variables(own_variables(agent_.domain()), Store(snapshot.own_words, snapshot.own_tables));
    out_.flag(pending_search.history_words != 0);
    if (pending_search.history_words != 0) history(pending_search.request.begin());
    log(pending_search.request.span().subspan(pending_search.history_words));
    search.answers().for_each([&](std::uint32_t question, const Word* arguments, std::span<const Word> answer) {
      const Extern& asked = program_.externs[question];
      if (!asked.is_outside()) return;
      out_.number(question);
      out_.words(asked.parameters, arguments);
      out_.number(answer.size() / width_of(asked.type));
      for (std::size_t at = 0; at < answer.size(); at += width_of(asked.type)) out_.whole(asked.type, &answer[at]);
    });
  }

  Writer& out_;
  CrowdData& crowd_;
  AgentState& agent_;
  const Schema& schema_;
  const Program& program_;
};

void write_crowd(Writer& out, CrowdData& crowd, std::span<const DomainData* const> domains, Escape& escape) {
  const AgentTable& agents = crowd.agents;
  out.number(crowd.clock.now());
  out.number(std::bit_cast<std::uint64_t>(crowd.clock.fraction()));
  out.number(crowd.tick);
  out.number(agents.first_generation);
  out.number(agents.slots.size());
  for (const AgentSlot& slot : agents.slots) {
    out.number(slot.generation);
    out.flag(slot.agent != nullptr);
    if (slot.agent == nullptr) continue;
    out.number(static_cast<std::size_t>(std::ranges::find(domains, &slot.agent->domain()) - domains.begin()));
    write_agent_state(out, crowd, *slot.agent, escape);
  }
  for (std::uint32_t index = agents.first_free; index != kNoIndex; index = agents.slots[index].next_free)
    out.number(index);

  write_unsettled(out, crowd);
  write_layer_writes(out, crowd);
}

}  // namespace

void write_agent_state(Writer& out, CrowdData& crowd, AgentState& agent, Escape& escape) {
  if (!agent.refresh()) escape.fail(error_of(Code::OutOfMemory));
  AgentWriter(out, crowd, agent).run();
}

std::span<const std::byte> write_save(WorldData& world, std::span<Crowd* const> crowds, Arena& arena, Escape& escape) {
  const Schema& schema = *world.schema;
  Writer out(schema, arena);
  out.number(fingerprint_of(schema));
  out.number(world.identity.number);
  out.number(world.identity.crowds_made);
  out.number(world.removals);
  out.number(world.journal == nullptr ? 0 : world.journal->running_timers);
  write_objects(out, schema, world.roster(), &world);
  out.variables(schema.shared.span(), world.store);
  out.exact_timers(world.journal == nullptr ? std::span<Variable>() : schema.shared.span(),
                   world.journal == nullptr ? nullptr : world.journal->exact_timers, world.store);
  write_layers(out, world);

  List<const DomainData*> domains(arena);
  for (Crowd* crowd : crowds) {
    // So that the Journal need not be saved.
    Access::data(*crowd)->gather_news();
    for (const AgentSlot& slot : Access::data(*crowd)->agents.slots) {
      if (slot.agent != nullptr && std::ranges::find(domains, &slot.agent->domain()) == domains.end())
        domains.push(&slot.agent->domain());
    }
  }
  out.number(domains.size());
  for (const DomainData* domain : domains) write_loadout(out, domain->loadout);
  out.number(crowds.size());
  for (Crowd* crowd : crowds) write_crowd(out, *Access::data(*crowd), domains.span(), escape);
  return out.finish();
}

std::span<const std::byte> write_agent(CrowdData& crowd, AgentState& agent, Arena& arena, Escape& escape) {
  Writer out(*crowd.world->schema, arena);
  write_agent_state(out, crowd, agent, escape);
  return out.finish();
}

bool is_between_ticks(const WorldData& world) {
  for (const CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
    if (crowd->is_busy || crowd->has_acted) return false;
  }
  return true;
}

Result<void> check_crowds(const WorldData& world, std::span<Crowd* const> crowds, bool are_all) {
  for (Crowd* const& crowd : crowds) {
    if (crowd == nullptr || Access::data(*crowd)->world != &world)
      return Error(Code::Stale, "a Crowd belongs to another World");
    if (Access::data(*crowd)->is_busy || Access::data(*crowd)->has_acted) return error_of(Code::Busy);
    if (&*std::ranges::find(crowds, crowd) != &crowd) return Error(Code::WrongType, "a Crowd is given twice");
  }
  if (!are_all || world.crowds == crowds.size()) return {};
  return error_of(Code::WrongType, {"the World has {} Crowds, but {} are given", world.crowds, crowds.size()});
}

}  // namespace detail

Result<void> save(const World& world, std::span<Crowd* const> crowds, SaveSink sink) {
  const detail::StandardFloatMode mode;
  detail::WorldData& data = *detail::Access::data(world);
  if (sink.write == nullptr) return Error(Code::WrongType, "the SaveSink has no `write`");
  if (auto checked = check_crowds(data, crowds, false); !checked) return checked;
  detail::Escape escape;
  detail::Arena arena(data.schema->allocator);
  arena.fail_through(&escape);
  std::span<const std::byte> bytes;
  if (!escape.attempt([&] { bytes = write_save(data, crowds, arena, escape); })) return escape.error();
  return detail::write_to_host(sink.write, sink.user, bytes);
}

std::string_view describe(Loss::What what) {
  static constexpr char kWords[][11] = {"variable", "value", "object",     "skill", "agent",
                                        "goal",     "plan",  "preference", "event", "layer"};
  return static_cast<std::size_t>(what) < std::size(kWords) ? kWords[static_cast<std::size_t>(what)] : "";
}

}  // namespace dandori
