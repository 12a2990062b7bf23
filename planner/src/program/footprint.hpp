// The footprint of some terms and statements is the variables that they read and write, the extern defs that they ask,
// and the `starts` and `did` that they test. Lowering uses it to tell what can affect what.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

// Marks the locals that a term reads. `is_read` is for the slots from `lowest` on.
void mark_locals(const Term& term, Word lowest, std::span<bool> is_read);

// Collects each variable once, through defs too.
class Footprint {
 public:
  Footprint(const Program& program, Arena& arena);

  void clear();
  void add(const Term& term) { add(term, kNoIndex); }
  void add(const OptionalClause& clause);
  // What an assignment reads of its own target is left out: by itself, `uses += 1` makes `uses` matter to nothing.
  void add(Statements body);
  // All that the planner evaluates of an alternative. The timers that its `duration` runs down are not listed: that is
  // all of them.
  void add(const Alternative& alternative);
  // All but `when` and `weight`.
  void add(const Preference& preference);

  std::span<const std::uint32_t> reads() const { return reads_.span(); }
  std::span<const std::uint32_t> writes() const { return writes_.span(); }
  std::span<const std::uint32_t> externs() const { return externs_.span(); }
  std::span<const Term* const> events() const { return events_.span(); }

 private:
  void add(const Term& term, std::uint32_t unless);
  void add_write(std::uint32_t variable);
  bool is_new(std::uint32_t& stamp) const { return std::exchange(stamp, round_) != round_; }

  const Program& program_;
  std::uint32_t round_ = 1;
  std::span<std::uint32_t> read_in_;
  std::span<std::uint32_t> written_in_;
  std::span<std::uint32_t> def_seen_in_;
  std::span<std::uint32_t> extern_seen_in_;
  List<std::uint32_t> reads_;
  List<std::uint32_t> writes_;
  List<std::uint32_t> externs_;
  List<const Term*> events_;
};

}  // namespace dandori::detail
