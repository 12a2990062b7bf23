#include "save/object_list.hpp"

#include <bitset>

#include "save/loader.hpp"
#include "support/sort.hpp"

namespace dandori::detail {

using save_format::ListedTag;

std::uint32_t ExportedObjects::number_of(Entry entry) {
  const Word key[] = {entry.id, entry.is_gone ? 1U : 0U};
  const auto [known, is_new] = numbers_.find_or_add(key);
  if (is_new) {
    known->number = entries_.size();
    entries_.push(entry);
  }
  return known->number;
}

std::uint32_t ExportedObjects::number_of(Word id, std::uint64_t since) {
  const bool is_spawned = world_.schema->objects[id].symbol == 0;
  return number_of(Entry{id, is_spawned && (world_.roster()[id] == 0 || world_.removed_at[id] > since)});
}

std::uint32_t ExportedObjects::number_of(const Value& object) {
  const Schema& schema = *world_.schema;
  if (const Word id = object_id(schema, world_.roster(), object); id != 0) return number_of(Entry{id});
  DANDORI_ASSERT(Access::generation(object) != 0);
  return number_of(Entry{schema.types[schema.spawnable_types[Access::bits(object) >> kSlotBits]].first_slot, true});
}

void ExportedObjects::write(Writer& out) const {
  const Schema& schema = *world_.schema;
  out.number(entries_.size());
  for (const auto& [id, is_gone] : entries_) {
    const Object& object = schema.objects[id];
    const Type& type = schema.types[object.type];
    const ListedTag tag = is_gone ? ListedTag::Gone : object.symbol != 0 ? ListedTag::Declared : ListedTag::Spawned;
    out.text(type.name);
    out.number(static_cast<std::uint8_t>(tag));
    if (tag == ListedTag::Declared) out.text(schema.names->symbols.text(object.symbol));
    if (tag != ListedTag::Spawned) continue;
    out.number(id - type.first_slot);
    out.number(world_.roster()[id]);
    out.number(world_.slots[id].user);
  }
}

ImportedObjects::ImportedObjects(WorldData& world, Loading& loading)
    : world_(world), schema_(*world.schema), loading_(loading) {}

void ImportedObjects::read(Reader& in) {
  entries_ = loading_.arena.array<Entry>(in.count());
  for (Entry& entry : entries_) {
    entry.object.type = in.text();
    const auto tag = static_cast<ListedTag>(in.number_to(static_cast<Word>(ListedTag::Gone)));
    entry.is_gone = tag == ListedTag::Gone;
    if (tag == ListedTag::Declared) entry.object.name = in.text();
    if (tag == ListedTag::Spawned) {
      entry.slot = in.raw();
      entry.generation = in.raw();
      entry.object.user = in.number();
    }
    in.require(entry.is_gone || entry.generation != 0 || !entry.object.name.empty());
  }
}

void ImportedObjects::match_by_name(bool is_same_world) {
  for (Entry& entry : entries_) {
    if (entry.generation == 0) {
      const Word* id = entry.is_gone ? nullptr : schema_.object_ids.find(entry.object.name);
      if (id != nullptr) entry.object.match = Access::value(Kind::Object, schema_.objects[*id].symbol);
    } else if (const TypeId* id = schema_.type_ids.find(entry.object.type); is_same_world && id != nullptr) {
      const Type& type = schema_.types[*id];
      if (entry.slot < type.capacity && world_.roster()[type.first_slot + entry.slot] == entry.generation)
        entry.object.match = spawned_value(type, entry.slot, entry.generation);
    }
  }
}

// Of several with the same `user`, the first.
void ImportedObjects::match_by_user() {
  List<ExportedObject*> wanted(loading_.arena);
  // By their low bits, so that most of the World's objects need no search.
  std::bitset<256> may_be_wanted;
  for (Entry& entry : entries_) {
    if (entry.object.user == 0) continue;
    wanted.push(&entry.object);
    may_be_wanted[entry.object.user % 256] = true;
  }

  if (wanted.empty()) return;
  const auto user_of = [](const ExportedObject* object) { return object->user; };
  sort_by(wanted.span(), user_of);
  for (const Type& type : schema_.types) {
    for (Word slot = 0; slot < type.capacity; ++slot) {
      const Word generation = world_.roster()[type.first_slot + slot];
      const std::uint64_t user = world_.slots[type.first_slot + slot].user;
      if (generation == 0 || !may_be_wanted[user % 256]) continue;
      for (ExportedObject** next = std::ranges::lower_bound(wanted, user, {}, user_of);
           next != wanted.end() && (*next)->user == user; ++next) {
        ExportedObject* object = *next;
        if (object->type == type.name && object->match.is_none()) object->match = spawned_value(type, slot, generation);
      }
    }
  }
}

// One does for all of a type.
ImportedObject ImportedObjects::stand_in_for(std::string_view type_name) {
  const TypeId* type_id = schema_.type_ids.find(type_name);
  if (type_id == nullptr) return {};
  std::optional<ImportedObject>& stand_in = stand_ins_[*type_id];
  const Type& type = schema_.types[*type_id];
  for (Word slot = type.capacity; !stand_in && slot-- > 0;) {
    const Word id = type.first_slot + slot;
    if (world_.roster()[id] == 0)
      stand_in = {
          spawned_value(type, slot, next_generation(world_.slots[id].generation, world_.identity.first_generation())),
          id};
  }
  if (!stand_in) stand_in.emplace();
  return *stand_in;
}

std::span<const ImportedObject> ImportedObjects::map(const ImportOptions& options) {
  match_by_name(options.is_same_world);
  if (!options.is_same_world) match_by_user();
  const auto mapped = loading_.arena.array<ImportedObject>(entries_.size());
  Caught caught;
  for (std::size_t i = 0; i < mapped.size(); ++i) {
    const ExportedObject& object = entries_[i].object;
    const bool asks = options.map_object != nullptr && !entries_[i].is_gone;
    mapped[i].value = asks ? try_host(caught, options.map_object, options.user, object) : object.match;
    if (caught.blame("map_object")) break;
  }
  if (const std::optional<Error> error = caught.take()) loading_.escape.fail(*error);
  // Only now, since the host may have spawned and removed objects.
  stand_ins_ = loading_.arena.array<std::optional<ImportedObject>>(schema_.types.size());
  for (std::size_t i = 0; i < mapped.size(); ++i) {
    const ExportedObject& object = entries_[i].object;
    mapped[i].id = object_id(schema_, world_.roster(), mapped[i].value);
    if (mapped[i].id != 0) continue;
    if (!entries_[i].is_gone) loading_.lose(Loss::What::Object, object.name.empty() ? object.type : object.name);
    mapped[i] = stand_in_for(object.type);
  }
  return mapped;
}

void ImportedObjects::remove_stand_ins() {
  for (const std::optional<ImportedObject>& stand_in : stand_ins_) {
    if (stand_in && stand_in->id != 0) world_.count_as_removed(stand_in->id, Access::generation(stand_in->value));
  }
}

}  // namespace dandori::detail
