#include "plan_copy.hpp"

#include "calls.hpp"

namespace dandori::c {

DandoriPlan PlanCopy::fill(Status status, const Score& score, std::span<const Step> steps, const Plan* details) {
  has_parts_ = true;
  is_whole_ = details == nullptr || details->is_whole();
  if (!has_plan(status)) return {.status = status == Status::NoPlan ? DANDORI_NO_PLAN : DANDORI_LIMIT};
  const auto tree = details == nullptr ? std::span<const PlanNode>() : details->tree();
  const auto outcomes = details == nullptr ? std::span<const PreferenceOutcome>() : details->preferences();
  const DandoriPlan plan = {.status = static_cast<std::int32_t>(status),
                            .fallback = score.fallback,
                            .penalty = score.penalty,
                            .cost = score.cost,
                            .steps = this,
                            .step_count = steps.size(),
                            .details = details == nullptr ? nullptr : this,
                            .node_count = tree.size(),
                            .preference_count = outcomes.size()};

  std::size_t size = 0;
  for (const Step& step : steps) size += size_in_c(step.arguments);
  for (const PlanNode& node : tree) size += size_in_c(node.arguments) + size_in_c(node.picks);
  for (const PreferenceOutcome& outcome : outcomes) size += size_in_c(outcome.arguments);
  has_parts_ = values_.start_over(size) && steps_.start_over(steps.size()) && nodes_.start_over(tree.size()) &&
               preferences_.start_over(outcomes.size());
  if (!has_parts_) return plan;

  for (const Step& step : steps) steps_.add({to_c(step.task->name), step.task->handle.id, values_.add(step.arguments)});
  for (const PlanNode& node : tree) {
    nodes_.add({.name = to_c(node.task->name),
                .task = node.task->handle.id,
                .depth = node.depth,
                .arguments = values_.add(node.arguments),
                .method = to_c(node.method == nullptr ? std::string_view() : node.method->name),
                .picks = values_.add(node.picks),
                .cost = node.cost});
  }
  for (const PreferenceOutcome& outcome : outcomes) {
    preferences_.add({to_c(outcome.preference->name), values_.add(outcome.arguments), outcome.preference->hard ? 1 : 0,
                      outcome.kept ? 1 : 0, outcome.penalty});
  }
  return plan;
}

}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

namespace {

template <class Part>
DandoriCode give_part(const void* copy, std::span<const Part> (PlanCopy::*parts)() const, std::size_t index, Part* part,
                      std::string_view if_missing) {
  const auto* plan = static_cast<const PlanCopy*>(copy);
  if (plan != nullptr && !plan->has_parts()) return code_of(Code::OutOfMemory);
  if (plan == nullptr || index >= (plan->*parts)().size()) return fail(Code::NotFound, {if_missing});
  *part = (plan->*parts)()[index];
  return DANDORI_OK;
}

}  // namespace

DandoriCode dandori_plan_is_whole(const DandoriPlan* plan, int32_t* is_whole) {
  DANDORI_TRY(need(plan, is_whole));
  *is_whole = plan->steps == nullptr || static_cast<const PlanCopy*>(plan->steps)->is_whole() ? 1 : 0;
  return DANDORI_OK;
}

DandoriCode dandori_plan_step(const DandoriPlan* plan, size_t index, DandoriStep* step) {
  DANDORI_TRY(need(plan, step));
  if (index < plan->step_count) DANDORI_TRY(need(plan->steps));
  return give_part(plan->steps, &PlanCopy::steps, index, step, "the plan has no such step");
}

DandoriCode dandori_plan_node(const DandoriPlan* plan, size_t index, DandoriNode* node) {
  DANDORI_TRY(need(plan, node));
  return give_part(plan->details, &PlanCopy::nodes, index, node, "the plan's tree has no such node");
}

DandoriCode dandori_plan_preference(const DandoriPlan* plan, size_t index, DandoriPreference* preference) {
  DANDORI_TRY(need(plan, preference));
  return give_part(plan->details, &PlanCopy::preferences, index, preference, "the plan has no such preference");
}
