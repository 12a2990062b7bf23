#include "agents/agent_linker.hpp"

#include <algorithm>

#include "library/domain_data.hpp"
#include "library/link_warnings.hpp"
#include "module/limits.hpp"
#include "program/frame_layout.hpp"
#include "support/access.hpp"
#include "throwing_arena.hpp"

namespace dandori::compiler {
namespace {

using detail::Access;

// Holds a value in a place for as long as it lives.
template <class T>
class Substitute {
 public:
  Substitute(T& place, T value) : place_(place), original_(std::exchange(place, value)) {}
  Substitute(const Substitute&) = delete;
  Substitute& operator=(const Substitute&) = delete;
  ~Substitute() { place_ = original_; }

 private:
  T& place_;
  T original_;
};

bool is_warned_of(const MethodInfo& method, const Domain& domain) {
  return std::ranges::any_of(domain.warnings(), [&](const Warning& warning) {
    return warning.position.line == method.position.line && warning.position.column == method.position.column &&
           warning.position.file == method.position.file;
  });
}

}  // namespace

std::vector<VariableInfo> LinkedAgent::variables() const {
  std::vector<VariableInfo> infos;
  for (const detail::Variable& variable : Access::data(domain_)->program.variables) infos.push_back(variable.info);
  return infos;
}

AgentLinker::Sums::Sums(const Domain& domain) {
  const detail::DomainData& data = *Access::data(domain);
  const detail::Behaviors& behaviors = data.program.behaviors;
  std::uint32_t largest_tree = 0;
  const auto add = [&](const detail::Routine& routine) {
    if (routine.body == nullptr) return;
    largest_tree = std::max(largest_tree, routine.body->words);
    sites += routine.body->sites;
  };
  for (const detail::Goal& goal : behaviors.goals) add(goal.routine);
  std::ranges::for_each(behaviors.routines, add);
  std::ranges::for_each(behaviors.steps, add);
  bytes = static_cast<double>(data.arena.held());
  history_words = data.program.history_words;
  frame_words = static_cast<double>(behaviors.frame_words) + largest_tree;
}

bool AgentLinker::Sums::surely_fits_with(const Sums& other) const {
  // Each `plan` node has a copy of the whole history, beside at least kExecutionWords of its own.
  const auto words_with = [](const Sums& trees, const Sums& preferences) {
    return trees.frame_words * (1 + preferences.history_words / double{detail::frames::kExecutionWords});
  };
  // Some tables grow with tasks times preferences, and linking takes scratch memory too.
  constexpr double kMemoryMargin = 8;
  return (bytes + other.bytes) * kMemoryMargin <= static_cast<double>(limits::kLinkMemory) &&
         history_words + other.history_words <= static_cast<double>(limits::kHistoryWords) &&
         words_with(*this, other) + words_with(other, *this) <= limits::kFrameWords &&
         sites + other.sites <= limits::kFrameWords;
}

AgentLinker::AgentLinker(Library& library, const Domain& top_level)
    : library_(library),
      top_level_(top_level),
      schema_(*Access::data(top_level_)->schema),
      top_sums_(top_level_),
      slicer_(schema_.declarations.span()) {
  for (const ExternInfo& info : schema_.extern_infos) externs_.emplace(info.name, &info);
  for (const detail::Variable& variable : schema_.shared) {
    if (variable.is_body) {
      bodies_.push_back(variable);
    } else {
      shared_.emplace(variable.info.name, &variable);
    }
  }
  // An agent's preferences can change which method such a warning says is beaten.
  for (const TaskInfo& task : top_level.tasks()) {
    if (std::ranges::any_of(task.methods, [&](const MethodInfo& method) { return is_warned_of(method, top_level); }))
      slicer_.always_include(task.name);
  }
}

Result<LinkedAgent> AgentLinker::link(std::string_view agent) {
  const detail::Schema::Skill* found = schema_.skills.find(agent);
  // Otherwise the top level may have further warnings, which show once an agent silences some.
  const bool knows_top_warnings = top_level_.warnings().size() < detail::kMostWarnings;
  Result<Domain> domain =
      found != nullptr && knows_top_warnings ? link_slice(*found->declaration.node) : library_.link({.agent = agent});
  // Near a limit, only the whole can tell.
  if (domain ? !top_sums_.surely_fits_with(Sums(*domain)) : domain.error().code() == Code::TooLarge)
    domain = library_.link({.agent = agent});
  if (!domain) return domain.error();
  slicer_.note_linked();
  return LinkedAgent(*domain);
}

// The linker is the game's own, and sees a Schema whose lists have only the slice.
Result<Domain> AgentLinker::link_slice(const module::Node& agent) {
  ThrowingArena arena;
  detail::List<detail::Declaration> declarations(arena);
  detail::List<detail::Variable> shared(arena);
  detail::List<ExternInfo> externs(arena);
  for (const std::uint32_t index : slicer_.slice_of(agent)) {
    const module::Node& node = *declarations.push(schema_.declarations[index]).node;
    if (node.op == module::Op::SharedVariable) {
      const detail::Variable* variable = shared_.at(node.text);
      shared.append(variable->parts());
      if (variable->is_list()) shared.push(variable->list_size());
    }
    if (node.op == module::Op::Resource) shared.push(*shared_.at(arena.join({node.text, ".holders"})));
    if (node.op != module::Op::ExternAction) continue;
    for (auto [info, end] = externs_.equal_range(node.text); info != end; ++info) externs.push(*info->second);
  }
  const Substitute with_bodies(schema_.first_body_variable, shared.size());
  shared.append(bodies_);
  const Substitute with_declarations(schema_.declarations, declarations);
  const Substitute with_shared(schema_.shared, shared);
  const Substitute with_externs(schema_.extern_infos, externs);
  const Substitute only_checking(Access::data(library_)->is_checking, true);
  return library_.link({.agent = agent.text});
}

}  // namespace dandori::compiler
