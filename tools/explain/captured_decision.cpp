#include "tools/explain/captured_decision.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "format/expression_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/data_file.hpp"
#include "tools/project/state_writer.hpp"

namespace dandori::tools::explain {
namespace {

// The variables that a sense keeps go by its name alone.
std::string listed_set(const std::set<std::string>& names) {
  std::vector<std::string_view> wholes;
  for (const std::string& name : names) {
    if (name.rfind('.') == std::string::npos || !names.contains(name.substr(0, name.rfind('.'))))
      wholes.emplace_back(name);
  }
  return listed(wholes);
}

}  // namespace

CapturedDecision::CapturedDecision(const std::string& path, project::Project& project, project::SetupData extras)
    : file_(CaptureFile::read(path)), project_(project), library_(project.library()) {
  declare_objects();
  if (const std::string& agent = name_of(one(captures::Record::Agent)); !agent.empty())
    extras.agent = data::Node::of({path, agent});
  extras.loadout = loadout_document();
  const std::vector<data::Node> assignments = std::exchange(extras.assignments, {});
  bind_externs();
  setup_.emplace(project, extras);
  read_answers();
  set_space();
  set_state();
  project::StateWriter writer(library_, setup_->domain, project::VariableStore::of(setup_->state, setup_->world));
  for (const data::Node& assignment : assignments) writer.write(data::parse_assignment(assignment));

  const Record& task = one(captures::Record::Task);
  const std::optional<data::TaskCall> call = call_of(task);
  if (!call)
    file_.fail(fmt::format("this is a decision on {}, which these files do not have", quoted(call_text(task))));
  query_.emplace(setup_->state, *call);
  query_->work_limit = one(captures::Record::Search).fields[2].number;
  for (const Record* memory : all(captures::Record::Memory)) query_->memory = memory->fields[0].number;
  query_->query_seed = one(captures::Record::Search).fields[0].number;
  for (const Record* seed : all(captures::Record::QuerySeed)) query_->query_seed = seed->fields[0].number;
  set_holders();
  set_history();
  set_excluded();
}

project::SearchOptions CapturedDecision::options(project::SearchOptions limits) const {
  const Record& search = one(captures::Record::Search);
  limits.seed = search.fields[0].number;
  limits.first = search.fields[1].number != 0;
  return limits;
}

std::vector<const CaptureFile::Record*> CapturedDecision::all(captures::Record kind) const {
  std::vector<const Record*> records;
  for (const Record& record : file_.records) {
    if (record.kind == kind) records.push_back(&record);
  }
  return records;
}

const CaptureFile::Record& CapturedDecision::one(captures::Record kind) const {
  const std::vector<const Record*> records = all(kind);
  if (records.size() != 1) file_.fail_malformed();
  return *records[0];
}

// As `describe` gives the value.
std::string CapturedDecision::text_of(const CaptureFile::Field& field) const {
  const auto bits = static_cast<std::uint32_t>(field.number);
  switch (field.kind) {
    case captures::Field::Bool: return describe(Value(bits != 0), library_);
    case captures::Field::Int: return describe(Value(detail::as_int(bits)), library_);
    case captures::Field::Float: return describe(Value(detail::as_float(bits)), library_);
    case captures::Field::String: return compiler::string_literal(file_.texts[bits]);
    case captures::Field::Name: return file_.texts[bits];
    case captures::Field::Vector: return describe(Value(field.vector), library_);
    case captures::Field::Spawned:
      if (!spawned_names_.contains(bits)) file_.fail_malformed();
      return spawned_names_.at(bits);
    default: return "none";
  }
}

std::string CapturedDecision::call_text(const Record& record) const {
  std::string text = name_of(record);
  for (const CaptureFile::Field& field : record.fields)
    text += (&field == record.fields.data() ? "(" : ", ") + text_of(field);
  return record.fields.empty() ? text : text + ")";
}

// Nothing if it does not fit the type.
std::optional<Value> CapturedDecision::value_of(const CaptureFile::Field& field, const TypeInfo& type) {
  const auto bits = static_cast<std::uint32_t>(field.number);
  Result<Value> value = Value();
  if (field.kind == captures::Field::Bool) value = Value(bits != 0);
  if (field.kind == captures::Field::Int) value = Value(detail::as_int(bits));
  if (field.kind == captures::Field::Float) value = Value(detail::as_float(bits));
  if (field.kind == captures::Field::Vector) value = Value(field.vector);
  if (field.kind == captures::Field::String) value = library_.string(file_.texts[bits]);
  if (field.kind == captures::Field::Name || field.kind == captures::Field::Spawned)
    value = type.kind == Kind::Enum ? library_.member(type.name, text_of(field)) : library_.object(text_of(field));

  const detail::Schema& schema = *detail::Access::data(setup_->domain)->schema;
  const auto id = static_cast<detail::TypeId>(&type - schema.type_infos.data());
  ValueWords words = {};
  if (!unless_out_of_memory(value) || detail::to_whole_words(schema, nullptr, id, *value, words.data()) != Code::Ok)
    return std::nullopt;
  return detail::to_whole_value(schema, nullptr, id, words.data());
}

bool CapturedDecision::read_words(const CaptureFile::Field& field, TypeId type, Word* words) {
  const detail::Schema& schema = *detail::Access::data(setup_->domain)->schema;
  const std::optional<Value> value = value_of(field, schema.type_infos[type]);
  return value && detail::to_whole_words(schema, nullptr, type, *value, words) == Code::Ok;
}

std::optional<std::vector<Value>> CapturedDecision::values_of(Fields fields,
                                                              std::span<const ParameterInfo> parameters) {
  if (fields.size() != parameters.size()) return std::nullopt;
  std::vector<Value> values;
  for (const ParameterInfo& parameter : parameters) {
    const std::optional<Value> value = value_of(fields[values.size()], *parameter.type);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::optional<data::TaskCall> CapturedDecision::call_of(const Record& record) {
  const TaskInfo* task = find_named(setup_->domain.tasks(), name_of(record));
  const auto arguments = task == nullptr ? std::nullopt : values_of(record.fields, task->parameters);
  return arguments ? std::optional(data::TaskCall{task, *arguments}) : std::nullopt;
}

// Spawned objects get names, and keep their place among the members of their types.
void CapturedDecision::declare_objects() {
  std::set<std::string> names;
  std::set<std::string> types;
  for (const TypeInfo& type : project_.expect(library_.types())) {
    if (type.kind != Kind::Object) continue;
    types.emplace(type.name);
    for (const std::string_view member : type.members) names.emplace(member);
  }
  for (const Record* object : all(captures::Record::Object)) {
    const CaptureFile::Field& field = object->fields[0];
    if (field.kind == captures::Field::Spawned) {
      std::string name = fmt::format("{}#{}", name_of(*object), object->fields[1].number);
      if (names.contains(name)) name += fmt::format("-{}", field.number);
      spawned_names_.emplace(field.number, name);
    }
    if (!types.contains(name_of(*object))) {
      lost_.insert(text_of(field));
    } else if (names.insert(text_of(field)).second) {
      project_.declare_object(name_of(*object), text_of(field), file_.path);
    }
  }
}

// As a loadout file, so that it is checked as one.
data::Node CapturedDecision::loadout_document() const {
  std::string text = "skills:";
  bool in_skill = false;
  std::map<std::string, std::string> weights;
  for (const Record& record : file_.records) {
    const std::string name = compiler::string_literal(name_of(record));
    if (record.kind == captures::Record::Skill) {
      text +=
          fmt::format("\n- skill: {}\n  as: {}\n  with:", name, compiler::string_literal(text_of(record.fields[0])));
      in_skill = true;
    } else if (record.kind == captures::Record::Argument) {
      if (!in_skill) file_.fail_malformed();
      text += fmt::format("\n    {}: {}", name, text_of(record.fields[0]));
    } else if (record.kind == captures::Record::ListArgument) {
      if (!in_skill) file_.fail_malformed();
      text += fmt::format("\n    {}: [", name);
      for (const CaptureFile::Field& item : record.fields)
        text += (&item == record.fields.data() ? "" : ", ") + text_of(item);
      text += ']';
    } else if (record.kind == captures::Record::Weight) {
      weights[name] = text_of(record.fields[0]);
    }
  }
  text += "\nweights:";
  for (const auto& [name, weight] : weights) text += fmt::format("\n  {}: {}", name, weight);
  return data::parse_yaml(std::make_shared<TextFile>(file_.path + " (its loadout)", text + "\n"));
}

void CapturedDecision::bind_externs() {
  for (const Record* bound : all(captures::Record::Extern)) {
    const ExternInfo* info = find_named(project_.expect(library_.externs()), name_of(*bound));
    if (info == nullptr || info->result == nullptr) continue;
    project_.expect(info->is_query ? library_.bind_query(name_of(*bound), answers_.extern_query(name_of(*bound)))
                                   : library_.bind(name_of(*bound), answers_.extern_def(*info)));
  }
}

void CapturedDecision::read_answers() {
  using enum captures::Record;
  using detail::Question;
  const DomainData& domain = *detail::Access::data(setup_->domain);
  std::map<std::pair<Question, std::string_view>, const detail::Extern*> questions;
  for (const detail::Extern& asked : domain.program.externs)
    questions.try_emplace({asked.question, asked.name}, &asked);
  for (const Record& record : file_.records) {
    if (record.kind != Answer && record.kind != Listed && record.kind != GroundAnswer && record.kind != LayerAnswer)
      continue;
    const Question question = record.kind == Answer         ? Question::HostDef
                              : record.kind == Listed       ? Question::HostQuery
                              : record.kind == GroundAnswer ? Question::Ground
                                                            : Question::Layer;
    const auto found = questions.find({question, name_of(record)});
    if (found == questions.end()) continue;
    const detail::Extern& asked = *found->second;
    std::vector<ParameterInfo> types;
    for (const TypeId type : asked.parameters) {
      if (detail::begins_value(type)) types.push_back({.type = &domain.schema->type_infos[detail::whole_type(type)]});
    }
    const std::size_t argument_count = types.size();
    types.resize(argument_count + (record.kind == Listed ? record.fields.back().number : 1),
                 {.type = &domain.schema->type_infos[asked.type]});
    if (const auto values =
            values_of(Fields(record.fields).first(record.fields.size() - (record.kind == Listed ? 1 : 0)), types))
      answers_.add(question, asked.name, std::span(*values).first(argument_count),
                   std::span(*values).subspan(argument_count));
  }
}

void CapturedDecision::set_space() {
  if (!all(captures::Record::ZIsUp).empty()) unless_out_of_memory(setup_->world.set_up(Up::Z));
  if (!all(captures::Record::Ground).empty()) unless_out_of_memory(setup_->world.set_ground(answers_.ground()));
  answers_.stand_in_for_layers(*detail::Access::data(setup_->state)->world);
}

detail::Store& CapturedDecision::store_of(const Variable& variable) {
  detail::StateData& state = *detail::Access::data(setup_->state);
  return variable.info.shared ? state.world->store : state.store;
}

// It does not go through the host's calls, which drop a write within a tolerance and refuse one to a sense's variable.
void CapturedDecision::set_state() {
  const DomainData& domain = *detail::Access::data(setup_->domain);
  // A capture has the cells that differ from the declared value, and not from those that a module starts them with.
  for (const Variable& known : domain.program.variables) {
    if (!known.axes.empty() && !known.is_list() && !known.starting_cells.empty())
      store_of(known).reset(*domain.schema, known);
  }
  for (const Record& record : file_.records) {
    if (record.kind != captures::Record::Cell && record.kind != captures::Record::List) continue;
    const std::uint32_t* index = domain.program.variable_ids.find(name_of(record));
    const Variable* variable = index == nullptr ? nullptr : &domain.program.variables[*index];
    const bool is_whole =
        variable != nullptr && !variable->is_component() && variable->info.role != VariableInfo::Role::ListSize;
    if (!is_whole || !(record.kind == captures::Record::List ? set_list(*variable, record.fields)
                                                             : set_cell(*variable, record.fields)))
      lost_.insert(name_of(record));
  }
}

bool CapturedDecision::set_cell(const Variable& variable, Fields fields) {
  if (variable.is_list() || fields.size() != variable.axes.size() + 1) return false;
  Word indices[limits::kTableIndices] = {};
  for (std::size_t at = 0; at < variable.axes.size(); ++at) {
    if (!read_words(fields[at], variable.axes[at].type, &indices[at])) return false;
  }
  const std::uint64_t cell = variable.cell_at([&](std::size_t at) { return indices[at]; });
  ValueWords words = {};
  if (cell == detail::kNoCell || !read_words(fields.back(), variable.value_type(), words.data())) return false;
  if (!store_of(variable).write_whole(*detail::Access::data(setup_->domain)->schema, variable, cell, words))
    throw std::bad_alloc();
  return true;
}

bool CapturedDecision::set_list(const Variable& list, Fields fields) {
  if (!list.is_list() || fields.size() > list.cells) return false;
  std::vector<ValueWords> items(fields.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (!read_words(fields[at], list.value_type(), items[at].data())) return false;
  }
  const detail::Schema& schema = *detail::Access::data(setup_->domain)->schema;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (!store_of(list).write_whole(schema, list, at, items[at])) throw std::bad_alloc();
  }
  if (!store_of(list).resize_list(schema, list, items.size())) throw std::bad_alloc();
  return true;
}

// A resource that no longer fits is named already, by its count of holders.
void CapturedDecision::set_holders() {
  constexpr std::size_t kFieldsOfHolder = 5;
  const detail::Schema& schema = *query_->domain().schema;
  for (const Record* record : all(captures::Record::Holder)) {
    const std::uint32_t* index = schema.resource_ids.find(name_of(*record));
    const Fields fields = record->fields;
    const auto values = index == nullptr ? std::nullopt
                                         : values_of(fields.first(fields.size() - kFieldsOfHolder),
                                                     schema.resource_infos[*index].parameters);
    if (!values) continue;
    const detail::Resource& resource = schema.resources[*index];
    const Words words = words_of(query_->state->view(), resource.parameters, *values);
    const std::uint64_t cell = schema.shared[resource.holders].cell_at([&](std::size_t at) { return words[at]; });
    const Fields holder = fields.last(kFieldsOfHolder);
    query_->holders[{*index, cell}].push_back(
        {.self = holder[0].kind == captures::Field::None ? "" : text_of(holder[0]),
         .agent = text_of(holder[1]),
         .user = holder[2].number,
         .name = text_of(holder[3]),
         .is_leaving = holder[4].number != 0});
  }
}

void CapturedDecision::set_history() {
  const detail::DomainData& domain = query_->domain();
  for (const Record* record : all(captures::Record::History)) {
    const Fields fields = record->fields;
    const std::uint64_t phase = fields[fields.size() - 2].number;
    const std::uint64_t owing = fields.back().number;
    if (phase > detail::kBroken || owing > detail::kMostCountedSteps) file_.fail_malformed();
    const PreferenceInfo* info = find_named(setup_->domain.preferences(), name_of(*record));
    const auto values = info == nullptr ? std::nullopt : values_of(fields.first(fields.size() - 2), info->parameters);
    const detail::Preference* preference =
        values ? &domain.program.preferences[info - setup_->domain.preferences().data()] : nullptr;
    const detail::Progression progression{static_cast<detail::Phase>(phase), static_cast<std::uint32_t>(owing)};
    // The preference may have had another form in the game.
    if (preference == nullptr || !detail::can_come_to(*preference, progression) ||
        std::ranges::any_of(*values, &Value::is_none)) {
      lost_.insert(name_of(*record));
      continue;
    }
    const Words words = words_of(query_->state->view(), preference->parameters, *values);
    query_->history.resize(domain.program.history_words);
    query_->history[detail::history_position(*domain.schema, *preference, words.data())] = progression.word();
  }
}

void CapturedDecision::set_excluded() {
  for (const Record* tolerance : all(captures::Record::PlaceTolerance))
    query_->place_tolerance = detail::as_float(static_cast<Word>(tolerance->fields[0].number));
  const detail::DomainData& domain = query_->domain();
  for (const Record* record : all(captures::Record::Excluded)) {
    const std::optional<data::TaskCall> call = call_of(*record);
    if (!call || !call->task->primitive) continue;
    const detail::TaskBody& task = domain.program.tasks[domain.task(call->task->handle)->index];
    query_->excluded.push_back(task.alternatives.first);
    for (const detail::Word word : words_of(query_->state->view(), task.parameters, call->arguments))
      query_->excluded.push_back(word);
  }
}

std::vector<std::string> CapturedDecision::notes(const Explanation& explanation) const {
  std::vector<std::string> notes;
  if (const std::vector<const Record*> results = all(captures::Record::Result);
      !results.empty() && !explanation.is_of_query()) {
    std::vector<std::string> recorded;
    for (const Record* step : all(captures::Record::Step)) recorded.push_back(call_text(*step));
    std::vector<std::string> found;
    for (std::size_t at = 0; has_plan(explanation.status) && at < explanation.trace->steps.size(); ++at) {
      const PlanNode& step = explanation.trace->nodes[explanation.trace->steps[at]].node;
      found.push_back(std::string(step.task->name) + describe(step.arguments, library_));
    }
    const bool had_plan = results[0]->fields[0].number != 0;
    if (had_plan == has_plan(explanation.status) && recorded == found) {
      notes.emplace_back("the game came to the same result");
    } else {
      const std::string steps =
          recorded.empty() ? "a plan with no steps"
                           : listed(std::vector<std::string_view>(recorded.begin(), recorded.end()), "and then");
      notes.push_back("the game came to another result: " + (had_plan ? steps : "no plan"));
    }
  }
  if (!lost_.empty())
    notes.push_back("these parts of the capture do not fit the files, and were left out: " + listed_set(lost_));
  std::ranges::copy(answers_.notes(), std::back_inserter(notes));
  return notes;
}

}  // namespace dandori::tools::explain
