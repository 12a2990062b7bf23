// Taking a Checkpoint, and rolling back to one.
#include "save/saver.hpp"
#include "save/state_copier.hpp"

namespace dandori {
namespace detail {
namespace {

std::optional<GridOptions> layout_of(const WorldData& world) {
  if (world.layers == nullptr || world.layers->grid.size() == 0) return std::nullopt;
  return world.layers->grid.shape().options;
}

bool fill_checkpoint(CheckpointData& checkpoint, WorldData& world) {
  checkpoint.world = world.retain();
  checkpoint.layout = layout_of(world);
  for (const CrowdData* crowd = world.first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
    if (!checkpoint.crowds.push(checkpoint.allocator, {crowd, crowd->agents.first_generation})) return false;
  }
  return StateCopier::take(world, checkpoint);
}

bool has_same_crowds(const CheckpointData& checkpoint, const WorldData& world) {
  const CrowdData* crowd = world.first_crowd;
  for (const auto& [taken, first_generation] : checkpoint.crowds) {
    if (crowd != taken || crowd->agents.first_generation != first_generation) return false;
    crowd = crowd->next_crowd;
  }
  return crowd == nullptr;
}

Result<void> check_fit(const CheckpointData* checkpoint, const WorldData& world) {
  if (checkpoint == nullptr || checkpoint->world == nullptr) return Error(Code::Stale, "the Checkpoint is empty");
  if (checkpoint->world != &world) {
    return Error(Code::Stale, checkpoint->world->is_replaced
                                  ? "the Checkpoint is from before a restore, a reload or an extension"
                                  : "the Checkpoint is of another World");
  }
  if (!has_same_crowds(*checkpoint, world))
    return Error(Code::Stale, "a Crowd has been made or destroyed since the Checkpoint was taken");
  if (checkpoint->layout ? !world.layers->grid.has_cells_of(*checkpoint->layout) : layout_of(world).has_value())
    return Error(Code::Stale, "the layers have had other cells since the Checkpoint was taken");
  return {};
}

bool is_same_heap(const Allocator& one, const Allocator& other) {
  return one.allocate == other.allocate && one.release == other.release && one.user == other.user;
}

}  // namespace

CheckpointData::~CheckpointData() {
  clear();
  crowds.release(allocator);
  bytes.release(allocator);
  blocks.release(allocator);
  agents.release(allocator);
}

void CheckpointData::clear() {
  for (Block* block : blocks) drop_block(allocator, block);
  for (AgentState* agent : agents) AgentState::dispose(agent);
  WorldData::drop(std::exchange(world, nullptr));
  crowds.resize(0);
  bytes.resize(0);
  blocks.resize(0);
  agents.resize(0);
}

}  // namespace detail

Checkpoint::Checkpoint(Checkpoint&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Checkpoint::~Checkpoint() {
  if (data_ != nullptr) detail::destroy(data_->allocator, data_);
}

Result<void> Checkpoint::take(const World& world, std::span<Crowd* const> crowds) {
  detail::WorldData& shared = *detail::Access::data(world);
  if (auto checked = check_crowds(shared, crowds, true); !checked) return checked;
  const Allocator& allocator = shared.schema->allocator;
  if (data_ != nullptr && !detail::is_same_heap(data_->allocator, allocator)) *this = Checkpoint();
  if (data_ == nullptr) data_ = detail::create<detail::CheckpointData>(allocator, allocator);
  if (data_ == nullptr) return detail::error_of(Code::OutOfMemory);
  data_->clear();
  if (detail::fill_checkpoint(*data_, shared)) return {};
  data_->clear();
  return detail::error_of(Code::OutOfMemory);
}

Result<void> Checkpoint::roll_back(World& world, std::span<Crowd* const> crowds) const {
  detail::WorldData& shared = *detail::Access::data(world);
  if (auto checked = check_crowds(shared, crowds, true); !checked) return checked;
  if (auto checked = detail::check_fit(data_, shared); !checked) return checked;
  detail::StateCopier::put_back(*data_, shared);
  return {};
}

}  // namespace dandori
