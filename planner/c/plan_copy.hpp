// A plan as C sees it. A DandoriValue is smaller than a Value, so arguments are copied, into memory that is used again.
#pragma once

#include "dandori/planner.hpp"
#include "values.hpp"

namespace dandori::c {

class PlanCopy {
 public:
  explicit PlanCopy(const Allocator& allocator)
      : values_(allocator), steps_(allocator), nodes_(allocator), preferences_(allocator) {}

  // The result points here, until the next call. `details` may be null.
  DandoriPlan fill(Status status, const Score& score, std::span<const Step> steps, const Plan* details);
  // False if there was no memory, and then it has no parts.
  bool has_parts() const { return has_parts_; }
  // As Plan::is_whole.
  bool is_whole() const { return is_whole_; }

  std::span<const DandoriStep> steps() const { return steps_.span(); }
  std::span<const DandoriNode> nodes() const { return nodes_.span(); }
  std::span<const DandoriPreference> preferences() const { return preferences_.span(); }

 private:
  ValuePool values_;
  Pool<DandoriStep> steps_;
  Pool<DandoriNode> nodes_;
  Pool<DandoriPreference> preferences_;
  bool has_parts_ = true;
  bool is_whole_ = true;
};

}  // namespace dandori::c
