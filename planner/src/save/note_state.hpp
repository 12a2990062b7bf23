// An agent's notes as a save has them, but for those that are stored with their plan.
#pragma once

#include "save/loader.hpp"

namespace dandori::detail {

void write_note(Writer& out, const DomainData& domain, Note note);
// One that no longer fits is dropped.
void read_note(Reader& in, Loading& loading, AgentState& agent);

// These give kNoIndex if there is none.
std::uint32_t goal_named(const Program& program, std::string_view name);
std::uint32_t task_named(const Program& program, std::string_view name);
// Its alternative.
std::uint32_t primitive_named(const Program& program, std::string_view name);

}  // namespace dandori::detail
