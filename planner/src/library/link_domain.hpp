// Making a Domain: the passes of link/ and lower/, in their order.
#pragma once

#include "library/domain_data.hpp"

namespace dandori::detail {

// Fails through `escape`.
void link_domain(DomainData& domain, const LibraryData& library, const Loadout& loadout, Arena& scratch,
                 Escape& escape);

}  // namespace dandori::detail
