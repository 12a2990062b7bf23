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

// The slots, their removal times and the Store follow the WorldData.
std::size_t store_offset(const Schema& schema) {
  return sizeof(WorldData) + slot_count(schema) * (sizeof(WorldData::Slot) + sizeof(std::uint64_t));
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
  for (TypeId type = schema.objects[id].type; type != 0; type = schema.types[type].parent) {
    Word& count = roster[schema.types[type].roster];
    Word* end = &count + 1 + count;
    Word* place = std::ranges::lower_bound(&count + 1, end, schema.objects[id].order, {},
                                           [&](Word member) { return schema.objects[member].order; });
    if (generation != 0) {
      std::copy_backward(place, end, end + 1);
      *place = id;
      ++count;
    } else {
      std::copy(place + 1, end, place);
      --count;
    }
  }
}

bool forget(WorldData& world, const Variable& variable, Word id) {
  const Schema& schema = *world.schema;
  if (variable.axes.size() != 1 || schema.types[variable.type].roster != 0) {
    return world.store.forget_removed(schema, variable, world.removed_at, world.removals);
  }
  const std::uint64_t cell = variable.cell_at([id](std::size_t) { return id; });
  return cell == detail::kNoCell || world.store.write(schema, variable, cell, variable.initial);
}

}  // namespace

Result<World> World::create(Library& library) {
  const auto current = detail::current_schema(library);
  if (!current) return current.error();
  Schema& schema = **current;
  const Error out_of_memory(Code::OutOfMemory, describe(Code::OutOfMemory));
  auto* memory = static_cast<std::byte*>(detail::allocate(schema.allocator, bytes_for(schema)));
  if (memory == nullptr) return out_of_memory;
  auto* data = new (memory) WorldData(schema, memory + store_offset(schema));
  World world(data);
  if (!data->store.write_rows(schema, schema.shared.span(), true)) return out_of_memory;
  if (schema.roster_words == 0) return world;

  data->slots = reinterpret_cast<WorldData::Slot*>(data + 1);
  data->removed_at =
      reinterpret_cast<std::uint64_t*>(std::uninitialized_value_construct_n(data->slots, slot_count(schema)));
  std::uninitialized_value_construct_n(data->removed_at, slot_count(schema));
  if (!own_roster(*data)) return out_of_memory;
  for (const Type& type : schema.types) {
    if (type.roster == 0) continue;
    Word* list = data->roster_block->words() + type.roster;
    list[0] = static_cast<Word>(type.members.size());
    std::ranges::copy(type.members, list + 1);
  }
  return world;
}

World::World(World&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

World& World::operator=(World&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

World::~World() {
  if (data_ == nullptr) return;
  const Allocator allocator = data_->schema->allocator;
  const std::size_t bytes = bytes_for(*data_->schema);
  data_->store.release(data_->schema->layout, allocator);
  drop_block(allocator, data_->roster_block);
  data_->~WorldData();
  detail::release(allocator, data_, bytes);
}

Result<Value> World::spawn(std::string_view type, std::uint64_t user) {
  const Schema& schema = *data_->schema;
  const TypeId* type_id = schema.type_ids.find(type);
  if (type_id == nullptr || schema.types[*type_id].kind != Kind::Object) {
    return Error(Code::NotFound, detail::Text({"there is no object type '", type, "'"}).view());
  }
  const Type& described = schema.types[*type_id];
  for (Word id = described.first_slot; id < described.first_slot + described.capacity; ++id) {
    if (data_->roster()[id] != 0) continue;
    if (!own_roster(*data_)) return Error(Code::OutOfMemory, describe(Code::OutOfMemory));
    WorldData::Slot& slot = data_->slots[id];
    slot = {user, std::max(slot.generation + 1, 1U)};
    update_rosters(*data_, id, slot.generation);
    return Access::value(Kind::Object, id, slot.generation);
  }
  return Error(Code::TooLarge,
               detail::Text({"the type '", type, "' has no room left in its capacity of ", described.capacity}).view());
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
  ++data_->removals;
  update_rosters(*data_, id, 0);
  return Code::Ok;
}

bool World::contains(Value object) const { return object_id(*data_->schema, data_->roster(), object) != 0; }

std::uint64_t World::user(Value object) const {
  return Access::generation(object) != 0 && contains(object) ? data_->slots[Access::bits(object)].user : 0;
}

Code World::store(std::uint32_t var, std::span<const Value> index, Value value) {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return Code::NotFound;
  return store_value(data_->store, *data_->schema, data_->roster(), *variable, index, value);
}

std::optional<Value> World::load(std::uint32_t var, std::span<const Value> index) const {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return std::nullopt;
  return load_value(data_->store, *data_->schema, data_->roster(), *variable, index);
}

Code World::clear(std::uint32_t var) {
  const Variable* variable = data_->variable(var);
  if (variable == nullptr) return Code::NotFound;
  data_->store.reset(*data_->schema, *variable);
  return Code::Ok;
}

}  // namespace dandori
