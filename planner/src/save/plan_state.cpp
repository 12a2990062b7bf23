#include "save/plan_state.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kTimes[] = {frames::kChanged, frames::kNextThought, frames::kStepDeadline};

// Format 1 has a set of flags in place of a Standing. Its wait for shared writes never outlasted a tick.
PlanFacts read_format_1(Reader& in, const PlanExecution& execution) {
  using Flag = save_format::Format1Flag;
  const Word flags = in.number_to(2 * static_cast<Word>(Flag::PastStep) - 1);
  const auto has = [&](Flag flag) { return (flags & static_cast<Word>(flag)) != 0; };
  execution.set_reason(in.one_of(save_format::kReasons));
  const Word level = in.raw();
  execution[frames::kSeed] = in.raw();
  in.raw();
  if (has(Flag::WantsBetter)) execution.raise(PlanExecution::kWantsBetter);
  if (has(Flag::Queued)) execution.raise(PlanExecution::kQueued);
  if (has(Flag::Unchecked)) execution.worsen(Standing::Unchecked);
  if (has(Flag::BrokeRequire)) execution.worsen(Standing::Doomed);
  if (has(Flag::Restarts)) execution.worsen(Standing::Superseded);
  if (level != save_format::kFormat1NoRepair) {
    execution.worsen(Standing::Broken);
    execution.level() = execution[frames::kFirstLevel] = level;
  }
  return {has(Flag::Orphaned), has(Flag::ChangedSince), has(Flag::PastStep)};
}

PlanFacts read_format_2(Reader& in, const PlanExecution& execution) {
  execution.set_standing(in.one_of(save_format::kStandings));
  execution.set_reason(in.one_of(save_format::kReasons));
  for (const PlanExecution::Flag flag : save_format::kExecutionFlags) {
    if (in.flag()) execution.raise(flag);
  }
  const PlanFacts facts = {in.flag(), in.flag(), in.flag()};
  for (const std::uint32_t field : {frames::kLevel, frames::kFirstLevel, frames::kLeniency, frames::kSeed})
    execution[field] = in.raw();
  store_pair(&execution[frames::kPlannedPenalty], in.number());
  return facts;
}

}  // namespace

void write_plan_state(Writer& out, const PlanExecution& execution, const PlanFacts& facts) {
  out.one_of(save_format::kStandings, execution.standing());
  out.one_of(save_format::kReasons, execution.reason());
  for (const PlanExecution::Flag flag : save_format::kExecutionFlags) out.flag(execution.is(flag));
  for (const bool flag : {facts.is_orphaned, facts.is_search_outdated, facts.is_search_past_step}) out.flag(flag);
  for (const std::uint32_t field : {frames::kLevel, frames::kFirstLevel, frames::kLeniency, frames::kSeed})
    out.number(execution[field]);
  out.number(load_pair(&execution[frames::kPlannedPenalty]));
  for (const std::uint32_t field : kTimes) out.number(load_pair(&execution[field]));
}

PlanFacts read_plan_state(Reader& in, const PlanExecution& execution) {
  std::fill_n(&execution[1], frames::kExecutionWords - 1, 0);
  const PlanFacts facts = in.version() == 1 ? read_format_1(in, execution) : read_format_2(in, execution);
  for (const std::uint32_t field : kTimes) store_pair(&execution[field], in.number());
  // Only a plan can be blocked.
  if (execution.step_state() == StepState::Planning) execution.lower(PlanExecution::kBlocked);
  // Nothing else would ever give it a plan.
  if (execution.step_state() == StepState::Planning || execution.step_state() == StepState::Stopping)
    execution.worsen(Standing::Broken);
  return facts;
}

}  // namespace dandori::detail
