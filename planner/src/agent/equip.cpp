#include "agent/crowd_data.hpp"

namespace dandori::detail {

Result<void> equip_now(CrowdData& /*crowd*/, Mind& /*mind*/, const DomainData& /*domain*/) {
  return Error(Code::NotFound, "equipping is not built yet");
}

}  // namespace dandori::detail
