#include "tools/explain/why_not_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/describe.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

struct Nameable {
  std::string name;
  detail::AlternativeRange alternatives;
};

// A task's name hides a method's, and both hide a skill's.
std::vector<std::vector<Nameable>> nameables_of(const Program& program) {
  std::vector<Nameable> tasks;
  std::vector<Nameable> methods;
  for (std::uint32_t task = 0; task < program.tasks.size(); ++task) {
    const TaskInfo& info = program.task_infos[task];
    if (is_part_of_do(info)) continue;
    const detail::AlternativeRange alternatives = program.tasks[task].alternatives;
    tasks.push_back({std::string(info.name), alternatives});
    for (std::uint32_t at = 0; at < info.methods.size(); ++at) {
      if (info.methods[at].name != info.name)
        methods.push_back({std::string(info.methods[at].name), {alternatives.first + at, 1}});
    }
  }
  std::vector<Nameable> by_skill;
  for (const InstanceInfo& instance : program.instances) {
    const std::string prefix = std::string(instance.name) + ".";
    for (const std::vector<Nameable>* kind : {&tasks, &methods}) {
      for (const auto& [name, alternatives] : *kind) {
        if (name.starts_with(prefix))
          by_skill.push_back({std::string(instance.skill->name) + name.substr(instance.name.size()), alternatives});
      }
    }
  }
  return {tasks, methods, by_skill};
}

std::vector<detail::AlternativeRange> alternatives_named(const data::Node& name, const Program& program,
                                                         Library& library) {
  std::vector<std::string_view> candidates;
  const auto kinds = nameables_of(program);
  for (const std::vector<Nameable>& kind : kinds) {
    std::vector<detail::AlternativeRange> ranges;
    for (const Nameable& nameable : kind) {
      if (nameable.name == name.text()) ranges.push_back(nameable.alternatives);
      candidates.emplace_back(nameable.name);
    }
    if (!ranges.empty()) return ranges;
  }
  const std::string skill = name.text().substr(0, name.text().find('.'));
  const auto is_used = [&](const InstanceInfo& instance) { return instance.skill->name == skill; };
  if (const auto skills = unless_out_of_memory(library.skills());
      skills && find_named(*skills, skill) != nullptr && std::ranges::none_of(program.instances, is_used)) {
    name.fail(fmt::format("this character does not have the skill {}; --agent or --loadout gives it", quoted(skill)));
  }
  const auto ends_so = [&](std::string_view candidate) { return candidate.ends_with("." + name.text()); };
  const auto longer = std::ranges::find_if(candidates, ends_so);
  name.fail(fmt::format("there is no task or method {}{}", quoted(name.text()),
                        longer != candidates.end() ? fmt::format("; did you mean {}?", quoted(*longer))
                                                   : suggestion(name.text(), candidates)));
}

}  // namespace

WhyNotPattern WhyNotPattern::read(const data::Call& call, const DecisionQuery& query, Library& library) {
  const Program& program = query.domain().program;
  WhyNotPattern wanted{call.name.text(), alternatives_named(call.name, program, library)};
  if (call.arguments.empty()) return wanted;

  const auto has_these_alternatives = [&](const detail::TaskBody& task) {
    return wanted.ranges[0].count == 0
               ? task.alternatives.count == 0 && task.alternatives.first == wanted.ranges[0].first
               : task.alternatives.holds(wanted.ranges[0].first);
  };
  const detail::TaskBody* task = std::ranges::find_if(program.tasks, has_these_alternatives);
  const std::span<const ParameterInfo> parameters = program.task_infos[task - program.tasks.data()].parameters;
  if (call.arguments.size() != parameters.size()) {
    call.name.fail(fmt::format("{}{} takes {}, but has {} here; leave them all out to match any", wanted.text,
                               describe(parameters), counted(parameters.size(), "argument"), call.arguments.size()));
  }
  data::ValueReader reader(library);
  wanted.types = task->parameters;
  Row& row = wanted.rows[0];
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const data::Node& argument = call.arguments[at];
    const TypeId type = detail::whole_type(wanted.types[row.size()]);
    wanted.text += at == 0 ? "(" : ", ";
    if (argument.shape() == data::Node::Shape::Plain && argument.text() == "_") {
      row.resize(row.size() + detail::width_of(type));
      wanted.text += '_';
    } else {
      const Value value = reader.read(argument, *parameters[at].type);
      const ValueWords words = words_of(query.state->view(), type, value);
      row.insert(row.end(), words.begin(), words.begin() + detail::width_of(type));
      wanted.text += describe(value, library);
    }
  }
  wanted.text += ')';
  return wanted;
}

bool WhyNotPattern::names(std::uint32_t alternative) const {
  return std::ranges::any_of(ranges,
                             [alternative](const detail::AlternativeRange& range) { return range.holds(alternative); });
}

bool WhyNotPattern::has_vector() const {
  for (std::size_t at = 0; at < types.size(); ++at) {
    if (types[at] == detail::kVectorXType && as_written()[at]) return true;
  }
  return false;
}

bool WhyNotPattern::has_place(Vec3 place) const {
  const Row& row = as_written();
  for (std::size_t at = 0; at < types.size(); ++at) {
    if (types[at] != detail::kVectorXType || !row[at]) continue;
    const ValueWords written = {row[at].value_or(0), row[at + 1].value_or(0), row[at + 2].value_or(0)};
    if (detail::distance_between(detail::vector_at(written.data()), place) < kTolerance) return true;
  }
  return false;
}

Words WhyNotPattern::filled_from(const Word* arguments) const {
  Words words;
  for (const std::optional<Word>& written : as_written()) words.push_back(written.value_or(arguments[words.size()]));
  return words;
}

bool WhyNotPattern::matches(const Word* arguments) const {
  return detail::are_alike(types, filled_from(arguments).data(), arguments, kTolerance);
}

void WhyNotPattern::add_row(const Word* arguments) {
  Row row = as_written();
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (row[at]) row[at] = arguments[at];
  }
  if (std::ranges::find(rows, row) == rows.end()) rows.push_back(std::move(row));
}

}  // namespace dandori::tools::explain
