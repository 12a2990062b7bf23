#include "link/find_claims.hpp"

#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

// Adds the `set`s with which a tree begins. True if it has nothing else.
bool add_first_sets(Footprint& footprint, const Behavior& node) {
  if (!node.opens_in_claim()) return false;
  footprint.add(node.statements);
  return std::ranges::all_of(node.children, [&](const Behavior& child) { return add_first_sets(footprint, child); });
}

// To the planner a query reads no variable, but a claim is tested again in the present.
void add_queries(Footprint& footprint, const Program& program) {
  for (std::size_t i = 0; i < footprint.externs().size(); ++i) {
    const Extern& asked = program.externs[footprint.externs()[i]];
    if (asked.question != Question::Query) continue;
    for (const QueryOption& option : program.queries[asked.subject].options)
      option.for_each_term([&](const Term& term) { footprint.add(term); });
  }
}

}  // namespace

void find_claims(Environment& environment) {
  const Program& program = environment.program;
  Behaviors& behaviors = environment.program.behaviors;
  if (!behaviors.plans) return;
  Footprint tested(program, environment.scratch);
  Footprint written(program, environment.scratch);
  const auto is_claimed = [&](std::uint32_t variable) {
    return program.variables[variable].info.shared && std::ranges::count(tested.reads(), variable) != 0;
  };
  for (std::uint32_t index = 0; index < program.alternatives.size(); ++index) {
    const Alternative& step = program.alternatives[index];
    AlternativeReads& reads = behaviors.alternative_reads[index];
    if (step.method != nullptr || (reads.in_clauses & behaviors.shared_reads) == 0) continue;
    tested.clear();
    for (const Clause& clause : step.clauses) tested.add(clause.term);
    add_queries(tested, program);
    written.clear();
    const Behavior* action = behaviors.steps[index].body;
    const bool is_instant = action == nullptr || add_first_sets(written, *action);
    reads.claims_first = is_instant || std::ranges::any_of(written.writes(), is_claimed);
    written.add(step.effect);
    List<std::uint32_t> claimed(environment.arena);
    for (const std::uint32_t variable : written.writes()) {
      if (!is_claimed(variable)) continue;
      claimed.push(variable);
      if (reads.claims_first) behaviors.claim_reads |= dependency_bit(variable);
    }
    reads.claimed = claimed.span();
  }
}

}  // namespace dandori::detail
