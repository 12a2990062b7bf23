// A task or a method that a person expected in the plan, perhaps with arguments: `strike(_)`. One name may stand for
// several alternatives, such as each method of a task or each instance of a skill, so it is held as ranges of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

struct WhyNotPattern {
  // A word for each of `types`, or nothing for `_`. It is empty to match any arguments.
  using Row = std::vector<std::optional<Word>>;

  // Nobody types all the digits of a point on a ring, so a vector matches those that are nearer than this.
  static constexpr float kTolerance = 0.05F;

  // Throws BadInput.
  static WhyNotPattern read(const data::Call& call, const DecisionQuery& query, Library& library);

  const Row& as_written() const { return rows[0]; }
  bool has_vector() const;
  // One of its vectors matches that.
  bool has_place(Vec3 place) const;
  bool names(std::uint32_t alternative) const;
  // The written arguments, with those in the place of each `_`.
  Words filled_from(const Word* arguments) const;
  bool matches(const Word* arguments) const;
  bool matches(std::uint32_t alternative, const Word* bindings) const {
    return names(alternative) && matches(bindings);
  }
  // Adds a row for arguments that match, unless it is there.
  void add_row(const Word* arguments);

  std::string text;
  std::vector<detail::AlternativeRange> ranges;
  std::span<const TypeId> types;  // empty if it has no arguments
  // A search only compares whole words, so after the written row come the exact ones that are known to match it.
  std::vector<Row> rows = {Row()};
};

}  // namespace dandori::tools::explain
