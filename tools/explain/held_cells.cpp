#include "tools/explain/held_cells.hpp"

#include <algorithm>

#include "tools/explain/read_recorder.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostHeldCells = 8;

}  // namespace

void HeldCells::note(const detail::Clause& clause, Word* locals, Scratchpad& pad) {
  const auto& resources = pad.evaluator().schema().resources;
  if (resources.empty() || cells_.size() == kMostHeldCells) return;
  ReadRecorder reads(pad);
  reads.evaluate(clause.term, locals);
  for (const auto& [variable, cell] : reads.cells) {
    if (variable->info.role != VariableInfo::Role::Holders || pad.state().read(*variable, cell) == 0) continue;
    const auto index = static_cast<std::uint32_t>(variable - pad.program().variables.data());
    const detail::Resource* resource = std::ranges::find(resources, index, &detail::Resource::holders);
    add({static_cast<std::uint32_t>(resource - resources.data()), cell});
  }
}

void HeldCells::merge(const HeldCells& others) {
  for (const ResourceCell& cell : others.cells_) add(cell);
}

void HeldCells::add(const ResourceCell& cell) {
  if (cells_.size() < kMostHeldCells && std::ranges::find(cells_, cell) == cells_.end()) cells_.push_back(cell);
}

std::vector<Holding> HeldCells::holdings(WhatIfRunner& runner) const {
  const detail::Schema& schema = *runner.query().domain().schema;
  std::vector<Holding> holdings;
  for (const auto& [resource, cell] : cells_) {
    const ResourceInfo& info = schema.resource_infos[resource];
    const Variable& counts = runner.program().variables[schema.resources[resource].holders];
    Holding& holding =
        holdings.emplace_back(Holding{std::string(info.name) + runner.conditions().index_text(counts, cell),
                                      detail::as_int(runner.start().state().read(counts, cell)), info.capacity});
    // Where --set has lowered the count, there is no saying who is left.
    const auto known = runner.query().holders.find({resource, cell});
    if (known != runner.query().holders.end() && std::ssize(known->second) <= holding.count)
      holding.holders = known->second;
  }
  return holdings;
}

}  // namespace dandori::tools::explain
