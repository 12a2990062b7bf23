#include "state/forget.hpp"
#include "state/host_access.hpp"
#include "state/layer_store.hpp"
#include "state/state_data.hpp"

namespace dandori {

using detail::Access;
using detail::Schema;
using detail::Type;
using detail::TypeId;
using detail::Variable;
using detail::Word;
using detail::WorldData;

namespace {

std::size_t slot_count(const Schema& schema) { return schema.roster_words == 0 ? 0 : schema.objects.size(); }

// The slots, their removal times, their Losses and the Store follow the WorldData.
std::size_t store_offset(const Schema& schema) {
  return sizeof(WorldData) + slot_count(schema) * (sizeof(WorldData::Slot) + 2 * sizeof(std::uint64_t));
}

std::size_t bytes_for(const Schema& schema) { return store_offset(schema) + detail::Store::bytes_for(schema.layout); }

bool own_roster(WorldData& world) {
  return world.store.pool().own(world.schema->allocator, world.roster_block, world.schema->roster_words);
}

// Each list of members stays in member order.
void update_rosters(WorldData& world, Word id, Word generation) {
  const Schema& schema = *world.schema;
  Word* roster = world.roster_block->words();
  roster[id] = generation;
  ++world.moves;
  if (world.journal != nullptr) world.journal->mark_roster();
  if (world.layers != nullptr) world.layers->note_spawn_or_removal(id);
  for (TypeId type = schema.objects[id].type; type != 0; type = schema.types[type].parent) {
    Word& count = roster[schema.types[type].roster];
    Word* end = &count + 1 + count;
    Word* place = std::ranges::lower_bound(&count + 1, end, schema.objects[id].order, {},
                                           [&](Word member) { return schema.objects[member].order; });
    if (generation != 0) {
      DANDORI_ASSERT(count < schema.types[type].count && (place == end || *place != id));
      std::copy_backward(place, end, end + 1);
      *place = id;
      ++count;
    } else {
      DANDORI_ASSERT(place != end && *place == id);
      std::copy(place + 1, end, place);
      --count;
    }
  }
}

// Without agents, a host may say how many hold a resource, to see what would be planned.
bool is_kept_by_crowds(const WorldData& world, const Variable& variable) {
  return variable.info.role == VariableInfo::Role::Holders && world.crowds != 0;
}

Code refusal(const WorldData& world, std::uint32_t var) {
  return world.schema->may_be_own_variable(var) ? Code::NotShared : Code::NotFound;
}

void mark_whole(WorldData& world, const Variable& variable) {
  world.moves += variable.is_body ? 1 : 0;
  if (world.layers != nullptr) world.layers->note_change(world.index_of(variable));
  if (world.journal == nullptr || variable.is_body) return;
  for (const Variable& part : variable.parts()) world.journal->mark_all(world.index_of(part));
  if (variable.is_list()) world.journal->mark_all(world.index_of(variable.list_size()));
}

// Whoever reads a cell at the object holds it or runs over its type, and learns of the removal that way. So only the
// cells that held it are news.
bool forget(WorldData& world, const Variable& variable, Word id) {
  if (!variable.is_list()) return forget_object(world.store, world, variable, id, world.journal).has_value();
  const Word size = world.store.read(variable.list_size(), 0);
  for (Word item = 0; item < size && world.journal != nullptr; ++item) {
    if (world.store.read(variable, item) != id) continue;
    world.journal->mark(world.index_of(variable), item);
    mark_whole(world, variable);
  }
  return forget_removed_since(world.store, world, variable, world.removals);
}

}  // namespace

WorldData* WorldData::make(Schema& schema) {
  auto* memory = static_cast<std::byte*>(detail::allocate(schema.allocator, bytes_for(schema)));
  if (memory == nullptr) return nullptr;
  auto* data = new (memory) WorldData(schema, memory + store_offset(schema));
  if (!data->store.write_starting_cells(schema, schema.shared.span(), true)) {
    drop(data);
    return nullptr;
  }
  if (schema.roster_words == 0) return data;

  data->slots = reinterpret_cast<Slot*>(data + 1);
  data->removed_at =
      reinterpret_cast<std::uint64_t*>(std::uninitialized_value_construct_n(data->slots, slot_count(schema)));
  data->losses.at = std::uninitialized_value_construct_n(data->removed_at, slot_count(schema));
  std::uninitialized_value_construct_n(data->losses.at, slot_count(schema));

  if (!own_roster(*data)) {
    drop(data);
    return nullptr;
  }
  for (const Type& type : schema.types) {
    if (type.roster == 0) continue;
    Word* list = data->roster_block->words() + type.roster;
    list[0] = static_cast<Word>(type.members.size());
    std::ranges::copy(type.members, list + 1);
  }
  return data;
}

void WorldData::drop(WorldData* world) {
  if (world == nullptr || world->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  const Allocator allocator = world->schema->allocator;
  const std::size_t bytes = bytes_for(*world->schema);
  world->store.release(world->schema->layout, allocator);
  drop_block(allocator, world->roster_block);
  Journal::dispose(world->journal, allocator);
  destroy(allocator, world->layers);
  world->~WorldData();
  detail::release(allocator, world, bytes);
}

Result<void> WorldData::need_layers() {
  if (layers != nullptr) return {};
  const Result<LayerStore*> made = LayerStore::make(*schema);
  if (!made) return made.error();
  layers = *made;
  return {};
}

bool WorldData::write(const Variable& variable, std::uint64_t cell, Word value, const void* writer) {
  if (store.read(variable, cell) == value) return true;
  if (!store.write(*schema, variable, cell, value)) return false;
  if (variable.is_body) {
    ++moves;
  } else if (journal != nullptr) {
    journal->mark(index_of(variable), cell, writer);
  }
  if (layers != nullptr && variable.axes.size() == 2) layers->note_change(index_of(variable));
  return true;
}

bool WorldData::occupy(Word id, Word generation, std::uint64_t user) {
  DANDORI_ASSERT(generation != 0 && roster()[id] == 0);
  if (!own_roster(*this)) return false;
  slots[id].user = user;
  slots[id].generation = generation;
  update_rosters(*this, id, generation);
  return true;
}

void WorldData::count_as_removed(Word id, Word generation) {
  DANDORI_ASSERT(generation != 0 && roster()[id] == 0);
  slots[id].generation = generation;
  removed_at[id] = removals + 1;
  latest_removed.add(removals++, id);
  losses.at[id] = ++losses.count;
  if (journal != nullptr) journal->mark_roster();
}

void WorldData::note_rollback(const Block* earlier_roster) {
  ++moves;
  if (schema->roster_words == 0) return;
  losses.at_rollback = ++losses.count;
  for (std::size_t id = 0; earlier_roster != roster_block && id < schema->objects.size(); ++id) {
    if (roster()[id] != 0 && roster()[id] != earlier_roster->words()[id]) losses.at[id] = losses.count;
  }
}

Result<World> World::create(Library& library, std::optional<std::uint32_t> number) {
  const auto schema = detail::current_schema(library);
  if (!schema) return schema.error();
  WorldData* data = WorldData::make(**schema);
  if (data == nullptr) return Error(Code::OutOfMemory, describe(Code::OutOfMemory));
  World world(data);
  if (const auto made = data->schema->layers.empty() ? Result<void>() : data->need_layers(); !made) return made.error();
  data->identity.number = number ? *number : Access::data(library)->worlds_made++;
  return world;
}

World::World(World&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

World& World::operator=(World&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

World::~World() { WorldData::drop(data_); }

Result<Value> World::spawn(std::string_view type, std::uint64_t user) {
  const Schema& schema = *data_->schema;
  const TypeId* type_id = schema.type_ids.find(type);
  if (type_id == nullptr || schema.types[*type_id].kind != Kind::Object) {
    return detail::error_of(Code::NotFound, {"there is no object type '{}'", type});
  }
  const Type& described = schema.types[*type_id];
  for (Word slot = described.capacity == 0 ? 0 : data_->slots[described.first_slot].taken; slot < described.capacity;
       ++slot) {
    const Word id = described.first_slot + slot;
    if (data_->roster()[id] != 0) continue;
    const Word generation = detail::next_generation(data_->slots[id].generation, data_->identity.first_generation());
    if (!data_->occupy(id, generation, user)) return Error(Code::OutOfMemory, describe(Code::OutOfMemory));
    data_->slots[described.first_slot].taken = slot + 1;
    return spawned_value(described, slot, generation);
  }
  return detail::error_of(Code::TooLarge,
                          {"the type '{}' has no room left in its capacity of {}", type, described.capacity});
}

Code World::remove(Value object) {
  const Schema& schema = *data_->schema;
  const Word id = object_id(schema, data_->roster(), object);
  if (object.kind() != Kind::Object || Access::generation(object) == 0) return Code::WrongType;
  if (id == 0) return Code::Stale;
  if (!own_roster(*data_)) return Code::OutOfMemory;
  const std::uint64_t earlier = std::exchange(data_->removed_at[id], data_->removals + 1);
  for (const Variable& variable : schema.shared) {
    if (!variable.names_spawned || forget(*data_, variable, id)) continue;
    data_->removed_at[id] = earlier;
    return Code::OutOfMemory;
  }
  data_->latest_removed.add(data_->removals++, id);
  data_->losses.at[id] = ++data_->losses.count;

  update_rosters(*data_, id, 0);
  const Word first = schema.types[schema.objects[id].type].first_slot;
  data_->slots[first].taken = std::min(data_->slots[first].taken, id - first);
  return Code::Ok;
}

bool World::contains(Value object) const { return object_id(*data_->schema, data_->roster(), object) != 0; }

std::uint64_t World::user(Value object) const {
  if (Access::generation(object) == 0 || data_->slots == nullptr) return 0;
  // The slot of `none` has no user.
  return data_->slots[object_id(*data_->schema, data_->roster_block->words(), object)].user;
}

std::size_t World::spawned(std::span<Value> objects) const {
  std::size_t count = 0;
  for (const Type& type : data_->schema->types) {
    for (Word slot = 0; slot < type.capacity; ++slot) {
      const Word generation = data_->roster()[type.first_slot + slot];
      if (generation != 0 && count++ < objects.size()) objects[count - 1] = spawned_value(type, slot, generation);
    }
  }
  return count;
}

Code World::store(std::uint32_t var, std::span<const Value> index, Value value) {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return refusal(*data_, var);
  if (is_kept_by_crowds(*data_, *variable)) return Code::WrongType;
  return store_value(
      data_->store, *data_, *variable, index, value,
      [&](const Variable& part, std::uint64_t cell, Word word) { return data_->write(part, cell, word); });
}

// Flattened, which saves a tenth of it: GCC runs out of room for inlining in this folder.
[[gnu::flatten]] std::optional<Value> World::load(std::uint32_t var, std::span<const Value> index) const {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return std::nullopt;
  return load_value(data_->store, *data_, *variable, index);
}

Code World::clear(std::uint32_t var) {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return refusal(*data_, var);
  if (is_kept_by_crowds(*data_, *variable) || is_kept_by_runtime(*variable)) return Code::WrongType;
  mark_whole(*data_, *variable);
  return data_->store.start_over(*data_->schema, *variable) ? Code::Ok : Code::OutOfMemory;
}

Code World::store_list(std::uint32_t var, std::span<const Value> items) {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return refusal(*data_, var);
  if (has_items(data_->store, *data_, *variable, items)) return Code::Ok;
  const Code code = detail::store_list(data_->store, *data_, *variable, items);
  if (code == Code::Ok) mark_whole(*data_, *variable);
  return code;
}

std::optional<int> World::load_size(std::uint32_t var) const {
  return detail::load_size(data_->store, data_->variable(var));
}

}  // namespace dandori
