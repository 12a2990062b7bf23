// The state in which the decision was made, as far as it is worth listing.
#include <fmt/core.h>

#include <set>

#include "tools/common/describe.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostStateCells = 5000;
constexpr std::uint64_t kMostCellsInFull = 32;  // a larger table shows only what differs from its declared value

// As a condition would read it, and not by the rows in which it is kept.
void read_sense(WhatIfRunner& runner, const detail::Sense& sense, std::vector<Reading>& state) {
  using detail::SenseVariable;
  Scratchpad& pad = runner.start();
  const auto column = [&](SenseVariable which) -> const Variable& {
    return runner.program().variables[sense.variable(which)];
  };
  const std::string name(column(SenseVariable::List).info.name);
  state.push_back({name, pad.items(column(SenseVariable::List))});
  for (std::uint32_t row = 0; row < sense.capacity; ++row) {
    const Value body = pad.value(column(SenseVariable::Body), row);
    if (body.is_none()) continue;
    const auto add = [&](std::string_view label, Value value) {
      state.push_back({fmt::format("{}.{}({})", name, label, describe(body, runner.library())), value});
    };
    add("now", pad.value(column(SenseVariable::Now), row).as_int() > 0);
    add("awareness", pad.value(column(SenseVariable::Awareness), row));
    add("last_position", pad.value(column(SenseVariable::LastX), row));
    add("age", pad.value(column(SenseVariable::Age), row));
  }
}

}  // namespace

void read_start_state(WhatIfRunner& runner, Explanation& explanation) {
  Scratchpad& pad = runner.start();
  explanation.up = pad.start().world->up;
  for (const detail::Sense& sense : runner.program().senses.all) read_sense(runner, sense, explanation.state);
  for (const Variable& variable : runner.program().variables) {
    if (detail::is_kept_by_runtime(variable)) continue;
    if (variable.is_list()) explanation.state.push_back({std::string(variable.info.name), pad.items(variable)});
    if (variable.is_list()) continue;
    std::set<std::uint64_t> cells;
    if (variable.axes.empty() || (variable.cells <= kMostCellsInFull && !variable.is_bool())) {
      std::vector<TypeId> types;
      for (const detail::Axis& axis : variable.axes) types.push_back(axis.type);
      Words index(types.size());
      for (detail::Combinations all(pad.evaluator().schema(), pad.start().roster, types); all.next(index.data());)
        cells.insert(variable.cell_at([&](std::size_t at) { return index[at]; }));
    } else {
      const detail::StateData& state = *runner.query().state;
      const auto add = [&](std::uint64_t cell, Word /*value*/) {
        if (explanation.state.size() + cells.size() < kMostStateCells) {
          cells.insert(cell);
        } else {
          explanation.state_is_whole = false;
        }
      };
      for (const Variable& part : variable.parts())
        (variable.info.shared ? state.world->store : state.store).for_each_changed(part, add);
    }
    for (const std::uint64_t cell : cells) {
      explanation.state.push_back({runner.conditions().cell_name(variable, cell), pad.value(variable, cell)});
    }
  }
}

}  // namespace dandori::tools::explain
