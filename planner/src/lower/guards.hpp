// A Guard is a condition in the form that is quickest to refute: cheap Tests first, and code only for what is left.
//
// For a method with picks, this also plans the join, as a database would. In `pick a: Place, b: Place  pre safe(a) and
// road(a, b)`, `safe(a)` is tested before any `b` is tried, and `b` is drawn from the true cells of `road`.
#pragma once

#include "lower/code.hpp"
#include "lower/emitter.hpp"
#include "program/footprint.hpp"

namespace dandori::detail {

class GuardBuilder {
 public:
  GuardBuilder(const Schema& schema, const Program& program, Emitter& emitter, Arena& arena, Arena& scratch);

  Guard condition(const Term& term, Emitter::Locals locals);
  // For one that is only ever tested there.
  Guard first_state_condition(const Term& term, Emitter::Locals locals);
  // That all of them hold.
  Guard watch(std::span<const Term* const> conditions, Emitter::Locals locals);
  // Fills `guard` and `picks`. Each let and each part of a precondition goes to the first level that binds all it
  // needs.
  void preconditions(const Alternative& alternative, Emitter::Locals locals, AlternativeCode& code);

 private:
  // A let, a value for `result`, or something that must have the value `wanted`.
  struct Part {
    const Term* term;
    Emitter::Locals locals;
    bool wanted = true;
    Slot let = kNoSlot;
    std::uint32_t level = 0;
    const Emitter::Fact* fact = nullptr;
    Formula* result = nullptr;
  };

  void begin_without_picks();
  void split(const Term& term, Emitter::Locals locals, bool wanted);
  void pull_up(const Subtask& subtask, Emitter::Locals locals, bool state_unchanged);
  bool is_settled_by(const Term& term, Emitter::Locals locals, std::uint32_t first_loop_local) const;
  std::uint32_t level_of(const Term& term, Emitter::Locals locals) const;
  bool draw_from_value(const Part& part, JoinLevel& level);
  bool draw_from_index(const Part& part, JoinLevel& level);
  std::optional<Test> as_test(const Part& part);
  std::optional<Test> as_comparison(const Part& part);
  void find_facts();
  Guard guard_at(std::uint32_t level, bool in_first_state = false, bool tests_watches = false);

  const Schema& schema_;
  const Program& program_;
  Emitter& emitter_;
  Arena& arena_;
  Footprint footprint_;
  List<Part> parts_;
  List<Test> tests_;
  std::span<std::uint32_t> levels_;  // of the alternative's locals
  Slot first_let_ = 0;
  Slot end_of_lets_ = 0;
};

}  // namespace dandori::detail
