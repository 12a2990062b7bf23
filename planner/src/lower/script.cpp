#include "lower/script.hpp"

#include "lower/code.hpp"

namespace dandori::detail {
namespace {

using OpIs = ScriptOp::Is;

class ScriptWriter {
 public:
  ScriptWriter(DomainCode& code, Arena& arena, Arena& scratch)
      : code_(code), arena_(arena), ops_(scratch), calls_(scratch) {}

  void run() {
    for (TaskCode& task : code_.tasks) {
      if (!task.traits.weighted && !task.traits.shuffled) task.script = write_task(task);
      task.has_simple_script = task.script != nullptr && task.traits.simple;
    }
    for (const auto [op, task] : calls_) op->next = task->script;
  }

 private:
  struct Unlinked {
    ScriptOp* op;
    const TaskCode* task;
  };

  static ScriptOp failure() { return {.is = OpIs::Test, .test = {.low = 1}}; }

  const ScriptOp* write_task(const TaskCode& task) {
    const ScriptOp* next = nullptr;
    for (auto alternative = task.alternatives.rbegin(); alternative != task.alternatives.rend(); ++alternative)
      next = write_alternative(*alternative, next);
    return next != nullptr ? next : arena_.make(failure());
  }

  const ScriptOp* write_alternative(const AlternativeCode& alternative, const ScriptOp* sibling) {
    ops_.clear();
    if (alternative.primitive) {
      write_step(alternative);
    } else if (alternative.is_simple) {
      ops_.push({.is = sibling != nullptr ? OpIs::Try : OpIs::TryLast,
                 .test = alternative.guard.first,
                 .next = sibling,
                 .alternative = &alternative});
      write_tests(alternative.guard.others);
    } else {
      ops_.push({.is = OpIs::TryGuard,
                 .next = sibling != nullptr ? sibling : arena_.make(failure()),
                 .alternative = &alternative});
      if (!alternative.arguments.empty()) ops_.push({.is = OpIs::Keep, .alternative = &alternative});
    }
    for (const Call* call = alternative.body; call != nullptr && call->is != Call::Is::Return; ++call) {
      ++ops_[0].work;
      if (call->is == Call::Is::Finish) continue;
      if (call->argument_count != 0)
        ops_.push({.is = OpIs::Arguments, .words = {call->first_argument, call->argument_count}});
      call->is == Call::Is::Primitive ? write_step(*call->alternative)
                                      : static_cast<void>(ops_.push({.is = OpIs::Call}));
    }
    ++ops_[0].work;
    ops_.push({OpIs::Return});

    const std::span<ScriptOp> kept = arena_.copy(ops_);
    const Call* call = alternative.body;
    for (ScriptOp& op : kept) {
      if (op.is != OpIs::Call) continue;
      while (call->is != Call::Is::Compound) ++call;
      calls_.push({&op, call++->task});
    }
    return kept.data();
  }

  void write_tests(std::span<const Test> tests) {
    for (const Test& test : tests) {
      if (test.mask != 0 || test.low != 0) ops_.push({.is = OpIs::Test, .test = test});
    }
  }

  void write_step(const AlternativeCode& alternative) {
    if (!alternative.is_simple)
      return static_cast<void>(ops_.push({.is = OpIs::Primitive, .alternative = &alternative}));
    write_tests({&alternative.guard.first, 1});
    write_tests(alternative.guard.others);
    for (const Write& write : alternative.writes) ops_.push({.is = OpIs::Write, .write = write});
    ops_.push({.is = OpIs::Step, .task = alternative.info, .alternative = &alternative});
  }

  DomainCode& code_;
  Arena& arena_;
  List<ScriptOp> ops_;
  List<Unlinked> calls_;
};

}  // namespace

void write_scripts(DomainCode& code, Arena& arena, Arena& scratch) { ScriptWriter(code, arena, scratch).run(); }

}  // namespace dandori::detail
