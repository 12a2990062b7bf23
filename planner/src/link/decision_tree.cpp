#include "link/decision_tree.hpp"

#include "link/code.hpp"
#include "link/test_logic.hpp"

namespace dandori::detail {
namespace {

// A list that paths can share, latest first.
template <class T>
struct Earlier {
  T value;
  const Earlier* earlier;
};

// Where a Sprint is, with its writes in place of a state.
struct Trek {
  const Cue* cue = nullptr;
  const Earlier<const Cue*>* returns = nullptr;
  const Earlier<Write>* writes = nullptr;
  const Earlier<const TaskInfo*>* steps = nullptr;
  std::uint32_t step_count = 0;
  const Earlier<Trek>* choices = nullptr;
};

// One part of a tree that is still to grow.
struct Bud {
  Decision* decision;
  Trek trek;
  const Earlier<Test>* known;  // of the first state
};

class TreeGrower {
 public:
  TreeGrower(const MemoryMap& map, Arena& arena, Arena& scratch)
      : map_(map), arena_(arena), scratch_(scratch), buds_(scratch) {}

  // Breadth first, so that the effort goes to the ends that need the fewest tests.
  const Decision* grow(const Cue* script, std::int64_t effort) {
    effort_ = effort;
    buds_.clear();
    buds_.push({arena_.make(Decision()), {script}, nullptr});
    for (std::uint32_t i = 0; i < buds_.size(); ++i) follow(buds_[i]);
    return buds_[0].decision;
  }

 private:
  template <class T>
  const Earlier<T>* after(const Earlier<T>* earlier, const T& value) {
    return scratch_.make(Earlier<T>{value, earlier});
  }

  // Does as Sprint does, up to a test that could go either way.
  void follow(Bud bud) {
    Trek& trek = bud.trek;
    while (trek.cue != nullptr && --effort_ > 0) {
      const Cue& cue = *trek.cue++;
      if (cue.is == Cue::Is::Call) {
        trek.returns = after(trek.returns, std::exchange(trek.cue, cue.next));
      } else if (cue.is == Cue::Is::Write) {
        trek.writes = after(trek.writes, cue.write);
      } else if (cue.is == Cue::Is::Step) {
        trek.steps = after(trek.steps, cue.task);
        ++trek.step_count;
      } else if (cue.is == Cue::Is::Return) {
        if (trek.returns == nullptr) return end_with_plan(bud);
        trek.cue = std::exchange(trek.returns, trek.returns->earlier)->value;
      } else if (const Test test = in_first_state(cue.test, bud); test.mask != 0) {
        return fork(bud, cue, test);
      } else {
        go_on(bud, cue, test.low == 0);
      }
    }
  }

  void go_on(Bud& bud, const Cue& cue, bool passed) {
    Trek& trek = bud.trek;
    Trek sibling = trek;
    sibling.cue = cue.next;
    if (passed) bud.decision->work += cue.work;
    if (cue.is != Cue::Is::Try) {
      if (!passed) trek = trek.choices != nullptr ? trek.choices->value : Trek();
    } else if (passed) {
      trek.choices = after(trek.choices, sibling);
    } else {
      trek = sibling;
    }
  }

  Test in_first_state(Test test, const Bud& bud) {
    if (test.slot >= map_.way_locals) return always(test.passes(map_.initial.data()));  // a constant
    for (auto* write = bud.trek.writes; write != nullptr && test.mask != 0; write = write->earlier, --effort_) {
      test = before_write(test, write->value);
    }
    for (auto* known = bud.known; known != nullptr && test.mask != 0; known = known->earlier, --effort_) {
      test = given(test, known->value);
    }
    return test;
  }

  void fork(const Bud& bud, const Cue& cue, const Test& test) {
    Decision& decision = *bud.decision;
    decision.is_shared = test.slot >= map_.shared;
    decision.test = test;
    decision.test.slot -= decision.is_shared ? map_.shared : 0;
    decision.next = arena_.array(2, Decision{.work = decision.work}).data();
    for (const bool passed : {false, true}) {
      const Test learnt = passed ? test : opposite(test).value_or(Test());
      go_on(buds_.push({decision.next + (passed ? 1 : 0), bud.trek, after(bud.known, learnt)}), cue, passed);
    }
  }

  void end_with_plan(const Bud& bud) {
    const std::span<Step> steps = arena_.array<Step>(bud.trek.step_count);
    auto* step = bud.trek.steps;
    for (std::size_t i = steps.size(); i-- > 0; step = step->earlier, --effort_) steps[i].task = step->value;
    bud.decision->steps = steps;
    bud.decision->has_plan = true;
  }

  const MemoryMap& map_;
  Arena& arena_;
  Arena& scratch_;
  List<Bud> buds_;
  std::int64_t effort_ = 0;
};

}  // namespace

void grow_decision_trees(DomainCode& code, Arena& arena, Arena& scratch) {
  constexpr std::size_t kEffortPerWay = 64;
  constexpr std::size_t kMostEffort = 1 << 16;
  const auto is_called = scratch.array<bool>(code.tasks.size());
  for (const WayCode& way : code.ways) {
    for (const Call* call = way.body; call != nullptr && call->task != nullptr; ++call)
      is_called[call->task->index] = true;
  }
  List<TaskCode*> roots(scratch);
  for (TaskCode& task : code.tasks) {
    if (task.has_simple_script && !task.info->primitive && !is_called[task.index]) roots.push(&task);
  }
  TreeGrower grower(code.memory, arena, scratch);
  for (TaskCode* root : roots) {
    const std::size_t effort = std::min(kEffortPerWay * code.ways.size() / roots.size(), kMostEffort);
    root->decisions = grower.grow(root->script, static_cast<std::int64_t>(effort));
  }
}

}  // namespace dandori::detail
