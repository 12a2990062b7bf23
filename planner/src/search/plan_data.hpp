// What stands behind the public Plan, and how a Search that has ended fills it.
#pragma once

#include "search/search.hpp"

namespace dandori::detail {

// An array that keeps its size from one plan to the next.
template <class T>
struct Reusable {
  T* begin = nullptr;
  T* end = nullptr;

  bool reserve(const Allocator& allocator, std::size_t count) {
    if (count <= static_cast<std::size_t>(end - begin)) return true;
    count += std::min<std::size_t>(count, 1024);
    T* grown = static_cast<T*>(allocate(allocator, count * sizeof(T)));
    if (grown == nullptr) return false;
    free(allocator);
    begin = grown;
    end = grown + count;
    return true;
  }
  void free(const Allocator& allocator) {
    release(allocator, begin, static_cast<std::size_t>(end - begin) * sizeof(T));
  }
};

struct PlanData {
  explicit PlanData(const Allocator& from) : allocator(from), arena(from) {}
  PlanData(const PlanData&) = delete;
  PlanData& operator=(const PlanData&) = delete;
  ~PlanData() {
    steps.free(allocator);
    values.free(allocator);
  }

  void clear_details() {
    tree = {};
    preferences = {};
    warnings = {};
    is_whole = true;
  }

  Allocator allocator;
  Shared<const DomainData> domain;  // which the Steps point into
  Reusable<Step> steps;
  Reusable<Value> values;

  Arena arena;  // for the rest
  std::span<const PlanNode> tree;
  std::span<const PreferenceOutcome> preferences;
  std::span<const Warning> warnings;
  bool is_whole = true;
};

// A primitive's arguments, as the host sees them.
void write_values(const AlternativeCode& alternative, const Word* arguments, const Snapshot& snapshot, Value* values);

// Returns the Search's status, or OutOfMemory.
Status fill_plan(Plan& plan, const Search& search, const Allocator& allocator);

std::string_view describe_fault(Fault fault, const Origin& origin = {});

// Replays the Search's plan, and returns its score. With `details` it fills them in. Fails through the Arena, or the
// Watchdog.
Score replay_plan(PlanData& data, const Search& search, const Record* last, bool details, Watchdog& watchdog);
// Fills in the tree alone, without its costs, and evaluates nothing. Fails through the Arena.
void outline_plan(PlanData& data, const Search& search, const Record* last);

}  // namespace dandori::detail
