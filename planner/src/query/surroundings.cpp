#include "query/surroundings.hpp"

namespace dandori::detail {

void* Surroundings::scratch_for(const WorldGround& ground, Arena& arena) {
  if (ground.make_scratch == make_scratch_ && ground.user == scratch_user_ && ground.serial == scratch_serial_)
    return ground_scratch_;
  free_ground_scratch();
  if (ground.make_scratch == nullptr) return nullptr;
  ground_scratch_ = ask_host_or(nullptr, caught, "the Ground's `make_scratch`", ground.make_scratch, ground.user);
  if (ground_scratch_ == nullptr) arena.run_out();
  scratch_user_ = ground.user;
  scratch_serial_ = ground.serial;
  make_scratch_ = ground.make_scratch;
  free_scratch_ = ground.free_scratch;
  return ground_scratch_;
}

void Surroundings::free_ground_scratch() {
  if (free_scratch_ != nullptr) call_host(free_scratch_, ground_scratch_);
  ground_scratch_ = scratch_user_ = nullptr;
  make_scratch_ = nullptr;
  free_scratch_ = nullptr;
}

}  // namespace dandori::detail
