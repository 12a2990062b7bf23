// Goals whose amounts a plan can only bring down so fast.
#pragma once

#include "link/code.hpp"

namespace dandori::detail {

// Sets PreferenceCode::is_gauge. Returns each way's own drift; see Outlook.
std::span<const std::uint32_t> find_gauges(const Program& program, DomainCode& code, Arena& scratch);

}  // namespace dandori::detail
