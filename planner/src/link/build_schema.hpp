// The first half of linking, which all characters share: from a Library's modules to its Schema.
#pragma once

#include "program/schema.hpp"

namespace dandori::detail {

// Fails through `escape`.
void build_schema(Schema& schema, std::span<LoadedModule* const> modules, std::span<const HostObject> host_objects,
                  Arena& scratch, Escape& escape);

}  // namespace dandori::detail
