#include "lower/decision_tree.hpp"

#include "lower/code.hpp"
#include "lower/test_logic.hpp"

namespace dandori::detail {
namespace {

// A list that paths can share, latest first.
template <class T>
struct Earlier {
  T value;
  const Earlier* earlier;
};

// Where a FirstPlanSearch is, with its writes in place of a state.
struct SearchPath {
  const ScriptOp* op = nullptr;
  const Earlier<const ScriptOp*>* returns = nullptr;
  const Earlier<Write>* writes = nullptr;
  const Earlier<const TaskInfo*>* steps = nullptr;
  std::uint32_t step_count = 0;
  const Earlier<SearchPath>* choices = nullptr;
};

// One part of a tree that is still to grow.
struct OpenLeaf {
  Decision* decision;
  SearchPath path;
  const Earlier<Test>* known;  // of the first state
};

class TreeGrower {
 public:
  TreeGrower(const MemoryMap& map, Arena& arena, Arena& scratch)
      : map_(map), arena_(arena), scratch_(scratch), leaves_(scratch) {}

  // Breadth first, so that the effort goes to the ends that need the fewest tests.
  const Decision* grow(const ScriptOp* script, std::int64_t effort) {
    effort_ = effort;
    leaves_.clear();
    leaves_.push({arena_.make(Decision()), {script}, nullptr});
    for (std::uint32_t i = 0; i < leaves_.size(); ++i) follow(leaves_[i]);
    return leaves_[0].decision;
  }

 private:
  template <class T>
  const Earlier<T>* after(const Earlier<T>* earlier, const T& value) {
    return scratch_.make(Earlier<T>{value, earlier});
  }

  // Does as FirstPlanSearch does, up to a test that could go either way.
  void follow(OpenLeaf leaf) {
    SearchPath& path = leaf.path;
    while (path.op != nullptr && --effort_ > 0) {
      const ScriptOp& op = *path.op++;
      DANDORI_ASSERT(op.is < ScriptOp::Is::End);
      if (op.is == ScriptOp::Is::Call) {
        path.returns = after(path.returns, std::exchange(path.op, op.next));
      } else if (op.is == ScriptOp::Is::Write) {
        path.writes = after(path.writes, op.write);
      } else if (op.is == ScriptOp::Is::Step) {
        path.steps = after(path.steps, op.task);
        ++path.step_count;
      } else if (op.is == ScriptOp::Is::Return) {
        if (path.returns == nullptr) return end_with_plan(leaf);
        path.op = std::exchange(path.returns, path.returns->earlier)->value;
      } else if (const Test test = in_first_state(op.test, leaf); test.mask != 0) {
        return fork(leaf, op, test);
      } else {
        go_on(leaf, op, test.low == 0);
      }
    }
  }

  void go_on(OpenLeaf& leaf, const ScriptOp& op, bool passed) {
    SearchPath& path = leaf.path;
    SearchPath sibling = path;
    sibling.op = op.next;
    if (passed) leaf.decision->work += op.work;
    if (op.is != ScriptOp::Is::Try) {
      if (!passed) path = path.choices != nullptr ? path.choices->value : SearchPath();
    } else if (passed) {
      path.choices = after(path.choices, sibling);
    } else {
      path = sibling;
    }
  }

  Test in_first_state(Test test, const OpenLeaf& leaf) {
    if (test.slot >= map_.task_locals) return always(test.passes(map_.initial.data()));  // a constant
    for (auto* write = leaf.path.writes; write != nullptr && test.mask != 0; write = write->earlier, --effort_) {
      test = before_write(test, write->value);
    }
    for (auto* known = leaf.known; known != nullptr && test.mask != 0; known = known->earlier, --effort_) {
      test = given(test, known->value);
    }
    return test;
  }

  void fork(const OpenLeaf& leaf, const ScriptOp& op, const Test& test) {
    Decision& decision = *leaf.decision;
    decision.is_shared = test.slot >= map_.shared;
    decision.test = test;
    decision.test.slot -= decision.is_shared ? map_.shared : 0;
    decision.next = arena_.array(2, Decision{.work = decision.work}).data();
    for (const bool passed : {false, true}) {
      const Test learnt = passed ? test : opposite(test).value_or(Test());
      go_on(leaves_.push({decision.next + (passed ? 1 : 0), leaf.path, after(leaf.known, learnt)}), op, passed);
    }
  }

  void end_with_plan(const OpenLeaf& leaf) {
    const std::span<Step> steps = arena_.array<Step>(leaf.path.step_count);
    auto* step = leaf.path.steps;
    for (std::size_t i = steps.size(); i-- > 0; step = step->earlier, --effort_) steps[i].task = step->value;
    leaf.decision->steps = steps;
    leaf.decision->has_plan = true;
  }

  const MemoryMap& map_;
  Arena& arena_;
  Arena& scratch_;
  List<OpenLeaf> leaves_;
  std::int64_t effort_ = 0;
};

}  // namespace

void grow_decision_trees(DomainCode& code, Arena& arena, Arena& scratch) {
  constexpr std::size_t kEffortPerAlternative = 64;
  constexpr std::size_t kMostEffort = 1 << 16;
  const auto is_called = scratch.array<bool>(code.tasks.size());
  for (const AlternativeCode& alternative : code.alternatives) {
    for (const Call* call = alternative.body; call != nullptr && call->task != nullptr; ++call)
      is_called[call->task->index] = true;
  }
  List<TaskCode*> roots(scratch);
  for (TaskCode& task : code.tasks) {
    if (task.has_simple_script && !task.info->primitive && !is_called[task.index]) roots.push(&task);
  }
  TreeGrower grower(code.memory, arena, scratch);
  for (TaskCode* root : roots) {
    const std::size_t effort = std::min(kEffortPerAlternative * code.alternatives.size() / roots.size(), kMostEffort);
    root->decisions = grower.grow(root->script, static_cast<std::int64_t>(effort));
  }
}

}  // namespace dandori::detail
