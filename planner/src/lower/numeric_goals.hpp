// Goals whose amounts a plan can only bring down so fast.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Sets PreferenceCode::is_numeric_goal. Returns each way's own drift; see TaskBounds.
std::span<const std::uint32_t> find_numeric_goals(const Program& program, DomainCode& code, Arena& scratch);

}  // namespace dandori::detail
