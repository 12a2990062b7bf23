// Warnings about what only shows once a character's skills are put together.
#pragma once

#include "link/domain_data.hpp"

namespace dandori::detail {

// Without an agent or skills, a Domain is only a base, whose patterns may well wait for skills.
void advise(DomainData& domain, bool is_character, Arena& scratch);

}  // namespace dandori::detail
