#include "capture/write_capture.hpp"

#include "capture/ask_further.hpp"
#include "capture/capture_format.hpp"
#include "capture/holders.hpp"
#include "dandori/capture.hpp"
#include "save/codec.hpp"

namespace dandori {
namespace detail {
namespace {

using captures::Field;

std::size_t count_values(std::span<const TypeId> row) {
  return static_cast<std::size_t>(std::ranges::count_if(row, begins_value));
}

class CaptureWriter {
 public:
  CaptureWriter(const Snapshot& state, const WorldData& world, Arena& arena)
      : world_(world),
        snapshot_(state),
        schema_(*state.domain->schema),
        program_(state.domain->program),
        arena_(arena),
        out_(schema_, arena) {}

  std::span<const std::byte> run(const Request& request, const Search& search, const Decider& decider) {
    write_objects();
    write_loadout(snapshot_.domain->loadout);
    const PendingTask& root = request.agenda[0];
    write_call(captures::Record::Task, root.index, root.arguments);
    const Status status = search.status();
    const bool cut_short = status == Status::Limit || (status == Status::Feasible && !request.first);
    begin(captures::Record::Search, "", 3);
    field(Field::Count, request.seed);
    field(Field::Bool, request.first ? 1 : 0);
    field(Field::Count, cut_short ? std::min(search.progress().work, request.work_limit) : request.work_limit);
    if (cut_short) {
      begin(captures::Record::Memory, "", 1);
      field(Field::Count, search.capacity());
    }
    if (request.query_seed && !program_.queries.empty()) {
      begin(captures::Record::QuerySeed, "", 1);
      field(Field::Count, *request.query_seed);
    }
    for (const Variable& variable : program_.variables) write_variable(variable);
    for (const Holder& holder : find_holders(world_, decider.crowd, decider.agent, arena_))
      write_holder(holder, decider.names);
    write_answers(request, search.answers());
    if (request.history != nullptr) write_history(request.history);
    write_steps(captures::Record::Excluded, request.excluded);
    if (!request.excluded.empty() && has_vector_) {
      begin(captures::Record::PlaceTolerance, "", 1);
      field(Field::Float, float_word(request.place_tolerance));
    }
    const Decided result = decider.decided != nullptr
                               ? *decider.decided
                               : Decided{true, has_plan(status), has_plan(status) ? search.log(arena_) : Log()};
    if (result.is_known) {
      begin(captures::Record::Result, "", 1);
      field(Field::Bool, result.has_plan ? 1 : 0);
      write_steps(captures::Record::Step, result.log);
    }
    return out_.finish(captures::kMagic,
                       has_new_record_ || has_vector_ ? captures::kFormatVersion : captures::kFirstVersion);
  }

 private:
  void begin(captures::Record kind, std::string_view name, std::size_t fields) {
    out_.number(static_cast<std::uint64_t>(kind));
    out_.text(name);
    out_.number(fields);
    has_new_record_ |= !is_in_first_version(kind);
  }
  void field(Field kind, std::uint64_t value) {
    out_.number(static_cast<std::uint64_t>(kind));
    out_.number(value);
  }
  void field(Field kind, std::string_view text) {
    out_.number(static_cast<std::uint64_t>(kind));
    out_.text(text);
  }

  void vector(const Word* words) {
    field(Field::Vector, words[0]);
    out_.number(words[1]);
    out_.number(words[2]);
    has_vector_ = true;
  }
  // Of a type that may be kVectorType.
  void whole(TypeId type, const Word* words) { return type == kVectorType ? vector(words) : value(type, *words); }
  void value(TypeId type, Word word) {
    const Value value = to_value(schema_, snapshot_.roster, type, word);
    if (value.kind() < Kind::String) return field(static_cast<Field>(value.kind()), word);
    if (value.is_none()) return field(Field::None, 0);
    if (value.kind() == Kind::Object && Access::generation(value) != 0) return field(Field::Spawned, word);
    field(value.kind() == Kind::String ? Field::String : Field::Name, schema_.names->symbols.text(Access::bits(value)));
  }
  void skill_value(const SkillValue& given) {
    if (const auto* flag = std::get_if<bool>(&given)) field(Field::Bool, *flag ? 1 : 0);
    if (const auto* whole = std::get_if<std::int32_t>(&given)) field(Field::Int, static_cast<Word>(*whole));
    if (const auto* real = std::get_if<float>(&given)) field(Field::Float, float_word(*real));
    if (const auto* text = std::get_if<std::string_view>(&given)) field(Field::String, *text);
    if (const auto* place = std::get_if<Vec3>(&given)) vector(words_of(*place).data());
  }
  void row(std::span<const TypeId> types, const Word* words) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (begins_value(types[i])) whole(whole_type(types[i]), words + i);
    }
  }
  // `more` fields are to follow.
  void write_row(captures::Record kind, std::string_view name, std::span<const TypeId> types, const Word* words,
                 std::size_t more) {
    begin(kind, name, count_values(types) + more);
    row(types, words);
  }
  void write_call(captures::Record kind, std::uint32_t task, const Word* arguments) {
    write_row(kind, program_.task_infos[task].name, program_.tasks[task].parameters, arguments, 0);
  }

  void write_objects() {
    for (const Word id : schema_.objects_by_order.subspan(1)) {
      const Object& object = schema_.objects[id];
      if (object.symbol == 0 && snapshot_.roster[id] == 0) continue;
      begin(captures::Record::Object, schema_.types[object.type].name, 2);
      value(object.type, id);
      field(Field::Count, object.symbol == 0 ? world_.slots[id].user : 0);
    }
  }

  void write_loadout(const Loadout& loadout) {
    begin(captures::Record::Agent, loadout.agent, 0);
    for (const SkillUse& use : loadout.skills) {
      begin(captures::Record::Skill, use.skill, 1);
      field(Field::Name, use.as.empty() ? use.skill : use.as);
      for (const SkillArgument& argument : use.with) {
        const std::span<const SkillValue> items = argument.items.value_or(std::span(&argument.value, 1));
        begin(argument.items ? captures::Record::ListArgument : captures::Record::Argument, argument.name,
              items.size());
        for (const SkillValue& item : items) skill_value(item);
      }
    }
    for (const WeightOverride& entry : loadout.weights) {
      begin(captures::Record::Weight, entry.preference, 1);
      field(Field::Float, float_word(entry.weight));
    }
  }

  void write_variable(const Variable& variable) {
    if (variable.is_component() || variable.info.role == VariableInfo::Role::ListSize) return;
    const Store store = variable.info.shared ? Store(snapshot_.shared_words, snapshot_.shared_tables)
                                             : Store(snapshot_.own_words, snapshot_.own_tables);
    if (variable.is_list()) return write_list(variable, store);
    if (variable.axes.empty()) return write_cell(variable, store, 0);
    for (const Variable& part : variable.parts()) {
      store.for_each_changed(part, [&](std::uint64_t cell, Word /*word*/) {
        // A vector's cell is written once, for its first part that has changed.
        const auto has_changed = [&](const Variable& earlier) { return store.read(earlier, cell) != earlier.initial; };
        if (std::none_of(&variable, &part, has_changed)) write_cell(variable, store, cell);
      });
    }
  }

  void write_list(const Variable& list, const Store& store) {
    const Word size = store.read(list.list_size(), 0);
    begin(captures::Record::List, list.info.name, size);
    for (Word i = 0; i < size; ++i) whole(list.value_type(), store.read_whole(list, i).data());
  }

  void write_cell(const Variable& variable, const Store& store, std::uint64_t cell) {
    begin(captures::Record::Cell, variable.info.name, variable.axes.size() + 1);
    Word indices[limits::kTableIndices];
    indices_of(variable, cell, indices);
    for (std::size_t i = 0; i < variable.axes.size(); ++i) value(variable.axes[i].type, indices[i]);
    whole(variable.value_type(), store.read_whole(variable, cell).data());
  }

  void write_holder(const Holder& holder, const AgentNames& names) {
    const Resource& resource = schema_.resources[holder.resource];
    Word arguments[limits::kTableIndices];
    indices_of(schema_.shared[resource.holders], holder.cell, arguments);
    write_row(captures::Record::Holder, schema_.resource_infos[holder.resource].name, resource.parameters, arguments,
              5);
    const StateData& state = *holder.agent->state;
    write_self(state);
    field(Field::Name, state.domain->loadout.agent);
    field(Field::Count, state.user);
    field(Field::Name, names.name == nullptr ? "" : arena_.join({call_host(names.name, names.user, state.user)}));
    field(Field::Bool, holder.is_leaving ? 1 : 0);
  }

  // That State may not have heard of a removal yet.
  void write_self(const StateData& state) {
    const Program& program = state.domain->program;
    if (program.self == kNoIndex) return field(Field::None, 0);
    const Variable& self = program.variables[program.self];
    const Word object = state.view().read(self, 0);
    value(self.type, world_.is_removed(self.type, object, state.removals) ? 0 : object);
  }

  void write_answers(const Request& request, const ExternAnswers& given) {
    ExternAnswers further(arena_, given.surroundings(), &given);
    given.for_each([&](std::uint32_t question, const Word* arguments, std::span<const Word> /*answer*/) {
      further.ask(snapshot_, question, arguments);
    });
    ask_further(snapshot_, request, further, arena_);
    const auto is_of_ground = [](const Extern& asked) { return asked.question == Question::Ground; };
    const bool has_ground = !world_.ground.is_open() && std::ranges::any_of(program_.externs, is_of_ground);
    if (has_ground) begin(captures::Record::Ground, "", 0);
    if (world_.up == Up::Z && program_.asks_world) begin(captures::Record::ZIsUp, "", 0);
    for (const Extern& asked : program_.externs) {
      if (asked.part == 0 && (asked.binding.answer != nullptr || asked.lister.list != nullptr))
        begin(captures::Record::Extern, asked.name, 0);
    }
    further.for_each([&](std::uint32_t question, const Word* arguments, std::span<const Word> answer) {
      const Extern& asked = program_.externs[question];
      if (asked.question == Question::HostDef) write_answer(captures::Record::Answer, asked, arguments, answer);
      if (asked.question == Question::Layer) write_answer(captures::Record::LayerAnswer, asked, arguments, answer);
      if (is_of_ground(asked) && has_ground) write_answer(captures::Record::GroundAnswer, asked, arguments, answer);
      if (asked.question == Question::HostQuery && asked.lister.list != nullptr) write_listed(asked, arguments, answer);
    });
  }

  void write_answer(captures::Record kind, const Extern& asked, const Word* arguments, std::span<const Word> answer) {
    write_row(kind, asked.name, asked.parameters, arguments, 1);
    whole(asked.type, answer.data());
  }

  void write_listed(const Extern& asked, const Word* arguments, std::span<const Word> items) {
    const std::size_t count = items.size() / width_of(asked.type);
    write_row(captures::Record::Listed, asked.name, asked.parameters, arguments, count + 1);
    for (std::size_t at = 0; at < items.size(); at += width_of(asked.type)) whole(asked.type, &items[at]);
    field(Field::Count, count);
  }

  void write_history(const Word* history) {
    for (std::uint32_t index = 0; index < program_.preferences.size(); ++index) {
      const Preference& preference = program_.preferences[index];
      Word arguments[limits::kParameters];
      for (Combinations all(schema_, snapshot_.roster, preference.parameters);
           preference.is_trajectory() && all.next(arguments);) {
        const auto progression = Progression::from(history[history_position(schema_, preference, arguments)]);
        write_row(captures::Record::History, program_.preference_infos[index].name, preference.parameters, arguments,
                  2);
        field(Field::Count, progression.phase);
        field(Field::Count, progression.steps_owing);
      }
    }
  }

  void write_steps(captures::Record kind, Log log) {
    for (std::size_t at = 0; at < log.size(); at += 1 + program_.alternatives[log[at]].bindings.size()) {
      if (const Alternative& alternative = program_.alternatives[log[at]]; alternative.method == nullptr)
        write_call(kind, alternative.task, log.data() + at + 1);
    }
  }

  const WorldData& world_;
  Snapshot snapshot_;
  const Schema& schema_;
  const Program& program_;
  Arena& arena_;
  Writer out_;
  bool has_new_record_ = false;
  bool has_vector_ = false;
};

}  // namespace

Result<void> write_capture(const Snapshot& state, const WorldData& world, const Request& request, const Search& search,
                           SaveSink sink, const Decider& decider) {
  Escape escape;
  Arena arena(state.domain->allocator);
  arena.fail_through(&escape);
  std::span<const std::byte> bytes;
  if (!escape.attempt([&] { bytes = CaptureWriter(state, world, arena).run(request, search, decider); }))
    return escape.error();
  return sink.write == nullptr ? Result<void>() : write_to_host(sink.write, sink.user, bytes);
}

}  // namespace detail

Result<Status> capture(Planner& planner, const State& state, const Query& query, Plan& plan, SaveSink sink) {
  const detail::StandardFloatMode mode;
  planner.start(state, query);
  planner.advance(query.work_limit);
  const detail::Search* search = detail::Access::data(planner);
  Result<void> written;
  if (search != nullptr && search->status() < Status::BadQuery) {
    const detail::StateData& data = *detail::Access::data(state);
    const detail::TaskCode& task = *data.domain->task(query.task);
    detail::Word arguments[limits::kParameters];
    to_words(*data.domain->schema, data.world->roster(), task.parameters, query.arguments, arguments);
    const detail::PendingTask root = {false, task.index, arguments};
    written =
        write_capture(data.view(), *data.world,
                      {.agenda = {&root, 1}, .first = query.first, .seed = query.seed, .work_limit = query.work_limit},
                      *search, sink);
  }
  const Status status = planner.take(plan);
  if (!written) return written.error();
  if (status == Status::BadQuery) return Error(Code::WrongType, "the task or its arguments do not fit this Domain");
  if (status == Status::Stale) return detail::error_of(Code::Stale);
  if (status == Status::OutOfMemory) return Error(Code::OutOfMemory, describe(Code::OutOfMemory));
  return status;
}

}  // namespace dandori
