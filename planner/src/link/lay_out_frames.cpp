#include "link/lay_out_frames.hpp"

#include "program/task_finder.hpp"

namespace dandori::detail {
namespace {

using module::Op;

class FrameLayout {
 public:
  explicit FrameLayout(Environment& environment)
      : environment_(environment),
        program_(environment.program),
        behaviors_(program_.behaviors),
        finder_(program_, environment.scratch),
        routines_(environment.scratch.array<Measure>(behaviors_.routines.size())),
        steps_(environment.scratch.array<Measure>(behaviors_.steps.size())),
        planned_(environment.scratch.array<Measure>(program_.tasks.size())) {}

  // Goals come first, so that all that is measured by then is what an agent can run.
  void run() {
    behaviors_.planned_tasks = environment_.arena.array<PlannedTask>(program_.tasks.size());
    for (Goal& goal : behaviors_.goals) place(goal);
    for (const Handler& handler : behaviors_.handlers) most_locals_ = std::max(most_locals_, handler.local_count);
    if (program_.self != kNoIndex && std::ranges::count(behaviors_.listens, true) != 0)
      behaviors_.self_dependency = dependency_bit(program_.self);
    behaviors_.turn_words = program_.def_local_words + most_locals_ + 1;
    is_reachable_ = false;
    for (std::size_t i = 0; i < routines_.size(); ++i) once(behaviors_.routines[i], routines_[i], 0);
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (behaviors_.steps[i].body == nullptr) continue;
      once(behaviors_.steps[i], steps_[i], 0);
      number_sites(behaviors_.steps[i]);
    }
  }

 private:
  // With behaviours written out.
  struct Measure {
    std::uint32_t depth = 0;
    std::uint64_t nodes = 0;
    std::uint32_t words = 0;
    ValueName::Progress progress = ValueName::Progress::Waiting;
  };
  // A `plan` takes this much more of the stack than another node.
  static constexpr std::uint32_t kPlanDepth = 8;

  [[noreturn]] void fail(const Behavior& node, Pieces message, Code code) const {
    environment_.escape.fail(code, message, node.origin.position());
  }

  void limit(const Behavior& node, std::uint64_t amount, std::uint64_t most, std::string_view what) const {
    if (amount <= most) return;
    fail(node, {"with its behaviors written out, this has more {} than the limit of {}", what, most}, Code::TooLarge);
  }

  void place(Goal& goal) {
    const Behavior& body = *goal.routine.body;
    measure(*goal.routine.body, 0);
    number_sites(goal.routine);
    behaviors_.has_holds |= !goal.holds.empty();
    const std::uint32_t count = goal.value_count;
    goal.possible_word = behaviors_.frame_words++;
    goal.first_word = behaviors_.frame_words;
    goal.locals_offset = frames::kSlotWords + count * frames::kValueWords;
    goal.body_offset = goal.locals_offset + goal.routine.local_count;
    goal.slot_words = goal.body_offset + body.words;
    goal.slot_count = body.looks_ahead() && (count != 0 || goal.is_event()) ? 2 : 1;
    behaviors_.frame_words += goal.slot_words * goal.slot_count;
    most_locals_ = std::max(most_locals_, goal.routine.local_count);
    limit(body, behaviors_.frame_words, limits::kFrameWords, "words of state");
  }

  void number_sites(Routine& routine) {
    routine.first_site = std::exchange(sites_, sites_ + routine.body->sites);
    limit(*routine.body, sites_, limits::kFrameWords, "cooldowns and options");
  }

  Measure once(const Routine& routine, Measure& known, std::uint32_t above) {
    if (known.progress == ValueName::Progress::Binding) {
      fail(*routine.body, {"'{}' runs itself, and behaviors may not be recursive", routine.name}, Code::Link);
    }
    if (known.progress == ValueName::Progress::Waiting) {
      known.progress = ValueName::Progress::Binding;
      known = measure(*routine.body, above);
    }
    return known;
  }

  Measure planned_task(const Behavior& node, std::uint32_t above) {
    if (planned_[node.index].progress == ValueName::Progress::Bound) return planned_[node.index];
    behaviors_.plans |= is_reachable_;
    Measure most = {.words = 1, .progress = ValueName::Progress::Bound};
    std::uint32_t local_count = 0;
    for (const std::uint32_t task : finder_.tasks_under(node.index)) {
      if (is_reachable_ && !environment_.holders.empty()) note_holds(program_.tasks[task].alternatives);
      if (!program_.tasks[task].primitive) continue;
      const std::uint32_t alternative = program_.tasks[task].alternatives.first;
      local_count = std::max(local_count, behaviors_.steps[alternative].local_count);
      if (behaviors_.steps[alternative].body == nullptr) continue;
      const Measure step = once(behaviors_.steps[alternative], steps_[alternative], above + kPlanDepth);
      most.depth = std::max(most.depth, step.depth + kPlanDepth);
      most.nodes = std::max(most.nodes, step.nodes);
      most.words = std::max(most.words, step.words);
    }
    behaviors_.planned_tasks[node.index].local_count = local_count;
    return planned_[node.index] = most;
  }

  void note_holds(const AlternativeRange& alternatives) {
    for (const Alternative& alternative : program_.alternatives.span().subspan(alternatives.first, alternatives.count))
      behaviors_.has_holds |= !alternative.holds.empty();
  }

  Measure measure(Behavior& node, std::uint32_t above) {
    limit(node, above, limits::kBehaviorDepth, "levels");
    const bool together = node.op == Op::Parallel || node.op == Op::Race;
    Measure total = node.is_plan() ? planned_task(node, above) : Measure();
    std::uint64_t child_words = total.words;
    node.sites = node.op == Op::Throttle || node.op == Op::Option || node.op == Op::Resume ? 1 : 0;
    for (Behavior& child : node.children) {
      const bool invoked = node.op == Op::Invoke;
      const Measure part =
          invoked ? once(behaviors_.routines[node.index], routines_[node.index], above + 1) : measure(child, above + 1);
      if (!invoked) child.site = node.sites;
      node.sites += child.sites;
      total.depth = std::max(total.depth, part.depth);
      total.nodes += part.nodes;
      child_words = together ? child_words + part.words : std::max<std::uint64_t>(child_words, part.words);
      limit(node, total.nodes, limits::kBehaviorNodes, "nodes");
    }
    if (node.op == Op::Utility && std::ranges::any_of(node.children, [](const Behavior& option) {
          return option.children[0].first_plan != nullptr;
        })) {
      child_words *= 2;
    }
    std::uint32_t plain = 0;
    for (std::size_t i = node.op == Op::Sequence ? node.children.size() : 0; i-- > 0;) {
      Behavior& child = node.children[i];
      child.plain_actions = plain = child.action != nullptr && child.terms.empty() ? plain + 1 : 0;
    }
    const Behavior* first = first_child_of(node);
    node.first_plan = node.is_plan() ? &node : first != nullptr ? first->first_plan : nullptr;
    node.begins_with_find = node.op == Op::Find ? !node.draws : first != nullptr && first->begins_with_find;
    node.is_endless =
        node.op == Op::Forever || node.op == Op::Machine || std::ranges::any_of(node.children, &Behavior::is_endless);
    describe(node);
    limit(node, node.own_words + child_words, limits::kFrameWords, "words of state");
    limit(node, total.depth + 1, limits::kBehaviorDepth, "levels");
    node.words = node.own_words + static_cast<std::uint32_t>(child_words);
    return {total.depth + 1, total.nodes + 1, node.words, ValueName::Progress::Bound};
  }

  // The child that it comes to before it does anything, and that it fails with; or null. What leads to a first `plan`
  // or
  // `find` is worked out ahead, and again when it starts. So none of that may draw.
  static const Behavior* first_child_of(const Behavior& node) {
    if (node.draws) return nullptr;
    switch (node.op) {
      case Op::Sequence:
      case Op::Forever:
      case Op::Repeat:
      case Op::Guard:
      case Op::Timeout:
      case Op::Throttle:
      case Op::Uninterrupted:
      case Op::Invoke: {
        const auto first = std::ranges::find_if(
            node.children, [](const Behavior& child) { return child.op != Op::Check || child.draws; });
        return first == node.children.end() ? nullptr : &*first;
      }
      default: return nullptr;
    }
  }

  // Its own words and its shape. Expressions are left out of the shape, so tuning a number disturbs nothing that runs.
  void describe(Behavior& node) {
    const auto count = static_cast<std::uint32_t>(node.terms.size());
    const auto children = static_cast<std::uint32_t>(node.children.size());
    std::span<const TypeId> types;
    std::string_view name;
    node.own_words = 1;
    switch (node.op) {
      case Op::ExternAction: {
        const Action& action = behaviors_.actions[node.index];
        if (is_reachable_ && action.binding.start == nullptr && behaviors_.unbound == nullptr)
          behaviors_.unbound = action.info;
        node.own_words = frames::kActionWords + action.value_count * frames::kValueWords;
        types = action.parameters;
        name = action.info->name;
        break;
      }
      case Op::Invoke:
        node.own_words = frames::kLocals + behaviors_.routines[node.index].local_count;
        types = behaviors_.routines[node.index].kept;
        break;
      case Op::Plan:
        node.own_words = frames::kExecutionWords + 2 * count + program_.history_words +
                         behaviors_.planned_tasks[node.index].local_count;
        types = program_.tasks[node.index].parameters;
        name = program_.task_infos[node.index].name;
        break;
      case Op::Wait:
      case Op::Timeout: node.own_words = frames::kTimedWords; break;
      case Op::Forever:
      case Op::Repeat:
      case Op::Retry: node.own_words = frames::kLoopWords; break;
      case Op::Find:
      case Op::ForEach: {
        const bool copies_items = count == 2 && !node.terms[1].is_range() && !node.is_asked;
        node.own_words = frames::kItems + (copies_items ? node.terms[1].over * width_of(node.terms[0].type) : 0);
        types = {&node.terms[0].type, 1};
        name = count == 1 ? "type" : node.is_asked ? "question" : copies_items ? "list" : "range";
        break;
      }
      case Op::Machine: node.own_words = frames::kMachineWords + (node.listens ? frames::kMostSignals : 0); break;
      case Op::Utility: node.own_words = frames::kUtilityWords; break;
      case Op::Parallel: node.own_words = frames::kHasSucceeded + children; break;
      case Op::Random: node.own_words = frames::kHasFailed + children; break;
      case Op::MachineState: name = node.name; [[fallthrough]];
      case Op::Option: node.own_words = 0; break;
      default: break;
    }
    // Saves store the shape, so neither this sum nor the hashes in it may change.
    node.shape = scramble(std::uint64_t{hash_text(name)} << 8 | static_cast<std::uint8_t>(node.op));
    for (const TypeId type : types) node.shape = scramble(node.shape + hash_text(environment_.schema.types[type].name));
    for (const Behavior& child : node.children) node.shape = scramble(node.shape + kGoldenRatio) ^ child.shape;
    node.shape = scramble(node.shape + children);
  }

  Environment& environment_;
  Program& program_;
  Behaviors& behaviors_;
  TaskFinder finder_;
  std::span<Measure> routines_;
  std::span<Measure> steps_;
  std::span<Measure> planned_;
  std::uint32_t sites_ = 0;
  std::uint32_t most_locals_ = program_.most_locals;
  bool is_reachable_ = true;
};

}  // namespace

void lay_out_frames(Environment& environment) { FrameLayout(environment).run(); }

}  // namespace dandori::detail
