#include "save/note_state.hpp"

#include "behavior/holds.hpp"
#include "behavior/seeds.hpp"

namespace dandori::detail {
namespace {

// What a note's key is the number of.
enum class Subject : std::uint8_t { Step, Task, Goal, Event, Resource, Site, Skill, Variable, Nothing };

Subject subject_of(Note::Is is) {
  switch (is) {
    case Note::Is::Excluded:
    case Note::Is::StepFailures:
    case Note::Is::Misses: return Subject::Step;
    case Note::Is::DeadEnd: return Subject::Task;
    case Note::Is::Rest:
    case Note::Is::Forced:
    case Note::Is::Tally:
    case Note::Is::Cue:
    case Note::Is::GoalFailures: return Subject::Goal;
    case Note::Is::Mail:
    case Note::Is::Lost: return Subject::Event;
    case Note::Is::Place:
    case Note::Is::Asking:
    case Note::Is::LastHeld: return Subject::Resource;
    case Note::Is::Seeds:
    case Note::Is::SecondLook:
    case Note::Is::Searched: return Subject::Nothing;
    case Note::Is::Bookmark:
    case Note::Is::Pause:
    case Note::Is::OptionFailures: return Subject::Site;
    case Note::Is::Spent: return Subject::Skill;
    case Note::Is::WonClaim: return Subject::Variable;
    default: unreachable();
  }
}

void write_site(Writer& out, const Behaviors& behaviors, std::uint32_t site) {
  const auto write_if_owner = [&](const Routine& routine, bool is_goal) {
    if (routine.body == nullptr || site - routine.first_site >= routine.body->sites) return;
    out.text(routine.name);
    out.flag(is_goal);
    out.number(routine.body->shape);
    out.number(site - routine.first_site);
  };
  for (const Goal& owner : behaviors.goals) write_if_owner(owner.routine, true);
  for (const Routine& owner : behaviors.steps) write_if_owner(owner, false);
}

std::uint32_t read_site(Reader& in, const Program& program, std::string_view name) {
  const bool is_goal = in.flag();
  const std::uint32_t index = is_goal ? goal_named(program, name) : primitive_named(program, name);
  if (index == kNoIndex) return kNoIndex;
  const Routine& owner = is_goal ? program.behaviors.goals[index].routine : program.behaviors.steps[index];
  if (owner.body == nullptr || in.number() != owner.body->shape) return kNoIndex;
  const Word site = in.raw();
  in.require(site < owner.body->sites);
  return owner.first_site + site;
}

void write_key(Writer& out, const DomainData& domain, Note note) {
  const Program& program = domain.program;
  const std::uint32_t key = note.key();
  switch (subject_of(note.is())) {
    case Subject::Step: return out.text(program.behaviors.steps[key].name);
    case Subject::Task: return out.text(program.task_infos[key].name);
    case Subject::Goal: return out.text(program.behaviors.goal_infos[key].name);
    case Subject::Event: return out.text(program.event_infos[key].name);
    case Subject::Resource: return out.text(domain.schema->resource_infos[key].name);
    case Subject::Nothing: return out.text({});
    case Subject::Site: return write_site(out, program.behaviors, key);
    case Subject::Skill: return out.text(program.instances[key].name);
    case Subject::Variable: return out.text(program.variables[key].info.name);
  }
}

std::uint32_t read_key(Reader& in, const DomainData& domain, Note::Is is, std::string_view name) {
  const Program& program = domain.program;
  const auto id_in = [&](const NameMap<std::uint32_t>& ids) {
    const std::uint32_t* id = ids.find(name);
    return id == nullptr ? kNoIndex : *id;
  };
  switch (subject_of(is)) {
    case Subject::Step: return primitive_named(program, name);
    case Subject::Task: return task_named(program, name);
    case Subject::Goal: return goal_named(program, name);
    case Subject::Site: return read_site(in, program, name);
    case Subject::Skill: {
      const auto index = static_cast<std::uint32_t>(std::ranges::find(program.instances, name, &InstanceInfo::name) -
                                                    program.instances.begin());
      return index < program.behaviors.skills.size() ? index : kNoIndex;
    }
    case Subject::Variable: return id_in(program.variable_ids);
    case Subject::Event: return program.event_named(*domain.schema, name);
    case Subject::Resource: return id_in(domain.schema->resource_ids);
    case Subject::Nothing: return 0;
  }
  unreachable();
}

void write_failures(Writer& out, const Program& program, Note note) {
  const Word* body = note.body();
  out.number(body[Note::kStreak]);
  out.number(body[Note::kDoublings]);
  out.number(load_pair(body + Note::kFailedAt));
  out.number(load_pair(body + Note::kForgetAt));
  if (subject_of(note.is()) != Subject::Step) return;
  out.number(body[Note::kPicks]);
  for (const Word task : {body[Note::kGroup], body[Note::kPicker]})
    out.text(task == kNoIndex ? std::string_view() : program.task_infos[task].name);
}

// False if it does not fit.
bool read_failures(Reader& in, const Program& program, Note note) {
  Word* body = note.body();
  body[Note::kStreak] = in.number_to(2);
  body[Note::kDoublings] = in.number_to(Note::kMostDoublings);
  store_pair(body + Note::kFailedAt, std::min(in.number(), kLastTime));
  store_pair(body + Note::kForgetAt, in.number());
  body[Note::kGroup] = note.key();
  if (subject_of(note.is()) != Subject::Step) return true;
  body[Note::kPicks] = in.raw();
  body[Note::kGroup] = task_named(program, in.text());
  body[Note::kPicker] = task_named(program, in.text());
  return body[Note::kGroup] != kNoIndex;
}

bool has_typed_arguments(Note::Is is) { return subject_of(is) <= Subject::Resource; }

// Its fields mean the same with any modules, and are stored word by word.
bool has_plain_fields(Note::Is is) { return is >= Note::Is::Mail && is <= Note::Is::Tally; }

void write_bookmark(Writer& out, const Schema& schema, std::span<const Word> pairs) {
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    out.text(schema.types[pairs[at]].name);
    out.word(pairs[at], pairs[at + 1]);
  }
}

// As much of it as fits.
void read_bookmark(Reader& in, const Schema& schema, List<Word>& pairs) {
  while (in.has_more()) {
    const auto type =
        static_cast<TypeId>(std::ranges::find(schema.types, in.text(), &Type::name) - schema.types.begin());
    Word value = 0;
    if (type == schema.types.size() || !in.word(type, value)) return;
    pairs.append({{type, value}});
  }
}

void write_seeds(Writer& out, const Behaviors& behaviors, Note seeds) {
  out.number(seeds.body()[Note::kBaseSeed]);
  for (std::size_t goal = 0; goal < behaviors.goals.size(); ++goal) {
    out.text(behaviors.goal_infos[goal].name);
    out.number(seeds.arguments()[goal]);
  }
}

void read_seeds(Reader& in, AgentState& agent) {
  if (!agent.behaviors->shuffles) return;
  const Note seeds = keep_seeds(agent);
  if (!seeds) in.run_out();
  derive_seeds(*agent.behaviors, seeds, in.raw());
  while (in.has_more()) {
    const std::uint32_t goal = goal_named(agent.domain().program, in.text());
    const Word seed = in.raw();
    if (goal != kNoIndex) seeds.arguments()[goal] = seed;
  }
}

// False if they do not fit.
bool read_arguments(Reader& in, const DomainData& domain, Note::Is is, std::uint32_t key, List<Word>& arguments) {
  const Behaviors& behaviors = domain.program.behaviors;
  const auto types = argument_types(domain, is, key);
  if (has_typed_arguments(is) && !in.words(types, arguments.extend(types.size()))) return false;
  switch (is) {
    case Note::Is::Spent: return arguments.push(in.raw()) < behaviors.skills[key].when.size();
    case Note::Is::Bookmark: read_bookmark(in, *domain.schema, arguments); return true;
    case Note::Is::Cue: return behaviors.goals[key].is_event();
    case Note::Is::Place: return cell_of(*domain.schema, key, arguments.data()) != kNoCell;
    default: return true;
  }
}

// False if it does not fit.
bool read_rest_of_note(Reader& in, Arena& arena, AgentState& agent, Note::Is is, std::uint32_t key, Time until) {
  const Program& program = agent.domain().program;
  List<Word> arguments(arena);
  if (!read_arguments(in, agent.domain(), is, key, arguments)) return false;
  // Only giving it back ends a place. An import may have made one object of two.
  in.require(is != Note::Is::Place || until == kForever);
  if (is == Note::Is::Place && agent.notes.find(is, key, arguments.data())) return false;

  const Note note = agent.notes.add(agent.domain().allocator, is, key, until, arguments.span());
  if (!note) in.run_out();
  for (Word& field : std::span(note.body(), has_plain_fields(is) ? Note::field_words(is) : 0)) field = in.raw();
  if (is == Note::Is::Lost) in.require(*note.body() <= Note::kMostLost);
  if (is == Note::Is::Cue) in.require(note.body()[Note::kWasDisplaced] <= 1);
  if (is == Note::Is::DeadEnd || is == Note::Is::WonClaim) store_pair(note.body(), in.number());
  if (is == Note::Is::DeadEnd) note.set_dependencies(program.behaviors.planned_tasks[key].reads);
  if (!Note::is_failure_record(is) || read_failures(in, program, note)) return true;
  agent.notes.erase(note);
  return false;
}

}  // namespace

void write_note(Writer& out, const DomainData& domain, Note note) {
  const Note::Is is = note.is();
  out.one_of(save_format::kNoteKinds, is);
  out.number(note.until());
  const std::uint32_t block = out.open();
  write_key(out, domain, note);
  if (has_typed_arguments(is)) out.words(argument_types(domain, is, note.key()), note.arguments().data());
  if (is == Note::Is::Spent) out.number(note.arguments()[0]);
  if (is == Note::Is::DeadEnd || is == Note::Is::WonClaim) out.number(load_pair(note.body()));
  if (Note::is_failure_record(is)) write_failures(out, domain.program, note);
  if (is == Note::Is::Bookmark) write_bookmark(out, *domain.schema, note.arguments());
  if (is == Note::Is::Seeds) write_seeds(out, domain.program.behaviors, note);
  for (const Word field : std::span(note.body(), has_plain_fields(is) ? Note::field_words(is) : 0)) out.number(field);
  out.close(block);
}

void read_note(Reader& in, Loading& loading, AgentState& agent) {
  const Note::Is is = in.one_of(save_format::kNoteKinds);
  in.require(is != Note::Is::Plan && is != Note::Is::Promise);
  const Time until = in.number();
  const std::byte* outer = in.open();
  const std::string_view name = in.text();
  // With other modules a task may have a plan, and a goal other candidates.
  const bool is_void =
      !loading.is_same && (is == Note::Is::Tally || (is == Note::Is::DeadEnd && !loading.is_extension));
  if (is == Note::Is::Seeds) {
    read_seeds(in, agent);
  } else if (!is_void) {
    const std::uint32_t key = read_key(in, agent.domain(), is, name);
    const bool fits = key != kNoIndex && read_rest_of_note(in, loading.arena, agent, is, key, until);
    if (!fits && is == Note::Is::Forced) loading.lose(Loss::What::Goal, name);
    if (!fits && (is == Note::Is::Mail || is == Note::Is::Cue)) loading.lose(Loss::What::Event, name);
  }
  in.close(outer);
}

std::uint32_t goal_named(const Program& program, std::string_view name) {
  const auto infos = program.behaviors.goal_infos;
  const auto found = std::ranges::find(infos, name, &GoalInfo::name);
  return found == infos.end() ? kNoIndex : static_cast<std::uint32_t>(found - infos.begin());
}

std::uint32_t task_named(const Program& program, std::string_view name) {
  const std::uint32_t* task = program.task_ids.find(name);
  return task == nullptr ? kNoIndex : *task;
}

std::uint32_t primitive_named(const Program& program, std::string_view name) {
  const std::uint32_t task = task_named(program, name);
  return task != kNoIndex && program.tasks[task].primitive ? program.tasks[task].alternatives.first : kNoIndex;
}

}  // namespace dandori::detail
