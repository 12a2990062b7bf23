// Warnings about what only shows once a character's skills are put together.
#pragma once

#include "library/domain_data.hpp"

namespace dandori::detail {

constexpr std::uint32_t kMostWarnings = 100;  // of one Domain

// Without an agent or skills, a Domain is only a base, whose patterns may well wait for skills.
void add_link_warnings(DomainData& domain, bool is_character, Arena& scratch);

}  // namespace dandori::detail
