// Writing a World and its Crowds as a save. `reload` and `equip` use the same bytes to carry agents over to another
// Domain.
#pragma once

#include "save/codec.hpp"

namespace dandori::detail {

// These fail through `escape`, which must be the Arena's too.
std::span<const std::byte> write_save(WorldData& world, std::span<Crowd* const> crowds, Arena& arena, Escape& escape);
std::span<const std::byte> write_agent(CrowdData& crowd, AgentState& agent, Arena& arena, Escape& escape);

void write_agent_state(Writer& out, CrowdData& crowd, AgentState& agent, Escape& escape);

// For all of its Crowds.
bool is_between_ticks(const WorldData& world);
// Each must belong to the World, be given once, and be between ticks. With `are_all`, the World may have no other.
Result<void> check_crowds(const WorldData& world, std::span<Crowd* const> crowds, bool are_all);

// A Domain's own variables come after the shared ones.
inline std::span<const Variable> own_variables(const DomainData& domain) {
  return domain.program.variables.span().subspan(domain.schema->shared.size());
}

// Methods without a name of their own share their task's, so an alternative is also known by how many namesakes come
// before it.
inline std::string_view method_name(const Program& program, std::uint32_t alternative) {
  const MethodInfo* method = program.alternatives[alternative].method;
  return method != nullptr ? method->name : "";
}

}  // namespace dandori::detail
