#include "link/script.hpp"

#include "link/code.hpp"

namespace dandori::detail {
namespace {

using CueIs = Cue::Is;

class ScriptWriter {
 public:
  ScriptWriter(DomainCode& code, Arena& arena, Arena& scratch)
      : code_(code), arena_(arena), cues_(scratch), calls_(scratch) {}

  void run() {
    for (TaskCode& task : code_.tasks) {
      if (!task.traits.weighted && !task.traits.shuffled) task.script = write_task(task);
      task.has_simple_script = task.script != nullptr && task.traits.simple;
    }
    for (const auto [cue, task] : calls_) cue->next = task->script;
  }

 private:
  struct Unlinked {
    Cue* cue;
    const TaskCode* task;
  };

  static Cue failure() { return {.is = CueIs::Test, .test = {.low = 1}}; }

  const Cue* write_task(const TaskCode& task) {
    const Cue* next = nullptr;
    for (auto way = task.ways.rbegin(); way != task.ways.rend(); ++way) next = write_way(*way, next);
    return next != nullptr ? next : arena_.make(failure());
  }

  const Cue* write_way(const WayCode& way, const Cue* sibling) {
    cues_.clear();
    if (way.primitive) {
      write_step(way);
    } else if (way.is_simple) {
      cues_.push({.is = sibling != nullptr ? CueIs::Try : CueIs::TryLast,
                  .test = way.guard.first,
                  .next = sibling,
                  .way = &way});
      write_tests(way.guard.others);
    } else {
      cues_.push({.is = CueIs::TryGuard, .next = sibling != nullptr ? sibling : arena_.make(failure()), .way = &way});
      if (!way.arguments.empty()) cues_.push({.is = CueIs::Keep, .way = &way});
    }
    for (const Call* call = way.body; call != nullptr && call->is != Call::Is::Return; ++call) {
      ++cues_[0].work;
      if (call->is == Call::Is::Finish) continue;
      if (call->argument_count != 0)
        cues_.push({.is = CueIs::Arguments, .words = {call->first_argument, call->argument_count}});
      call->is == Call::Is::Primitive ? write_step(*call->way) : static_cast<void>(cues_.push({.is = CueIs::Call}));
    }
    ++cues_[0].work;
    cues_.push({CueIs::Return});

    const std::span<Cue> kept = arena_.copy(cues_);
    const Call* call = way.body;
    for (Cue& cue : kept) {
      if (cue.is != CueIs::Call) continue;
      while (call->is != Call::Is::Compound) ++call;
      calls_.push({&cue, call++->task});
    }
    return kept.data();
  }

  void write_tests(std::span<const Test> tests) {
    for (const Test& test : tests) {
      if (test.mask != 0 || test.low != 0) cues_.push({.is = CueIs::Test, .test = test});
    }
  }

  void write_step(const WayCode& way) {
    if (!way.is_simple) return static_cast<void>(cues_.push({.is = CueIs::Primitive, .way = &way}));
    write_tests({&way.guard.first, 1});
    write_tests(way.guard.others);
    for (const Write& write : way.writes) cues_.push({.is = CueIs::Write, .write = write});
    cues_.push({.is = CueIs::Step, .task = way.info, .way = &way});
  }

  DomainCode& code_;
  Arena& arena_;
  List<Cue> cues_;
  List<Unlinked> calls_;
};

}  // namespace

void write_scripts(DomainCode& code, Arena& arena, Arena& scratch) { ScriptWriter(code, arena, scratch).run(); }

}  // namespace dandori::detail
