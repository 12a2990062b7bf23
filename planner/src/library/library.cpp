#include "library/domain_data.hpp"
#include "library/link_domain.hpp"
#include "link/bind_layers.hpp"
#include "link/build_schema.hpp"
#include "module/decode.hpp"
#include "program/values.hpp"

namespace dandori {

using detail::Access;
using detail::Arena;
using detail::Escape;
using detail::LibraryData;
using detail::Schema;
using detail::Shared;

namespace {

Error out_of_memory() { return detail::error_of(Code::OutOfMemory); }

// Runs `body`, whose arenas and own failures all end in the returned error.
Result<void> guarded(std::initializer_list<Arena*> arenas, const void* body, void (*run)(const void*, Escape&)) {
  const detail::StandardFloatMode mode;
  Escape escape;
  for (Arena* arena : arenas) arena->fail_through(&escape);
  const bool succeeded = escape.attempt([&] { run(body, escape); });
  for (Arena* arena : arenas) arena->fail_through(nullptr);
  return succeeded ? Result<void>() : escape.error();
}

template <class Body>
Result<void> guarded(std::initializer_list<Arena*> arenas, const Body& body) {
  return guarded(arenas, &body, [](const void* it, Escape& escape) { (*static_cast<const Body*>(it))(escape); });
}

// A Library allocates at its first use, since a constructor cannot fail.
bool prepare(LibraryData*& data, const Allocator& allocator) {
  if (data == nullptr) data = detail::create<LibraryData>(allocator, allocator);
  if (data != nullptr && !data->names) data->names = Shared<detail::Names>::make(allocator);
  return data != nullptr && data->names;
}

template <class Item, class Member>
Result<std::span<const Item>> listed(Library& library, Member Schema::*member) {
  const auto schema = detail::current_schema(library);
  if (!schema) return schema.error();
  return std::span<const Item>(((*schema)->*member).data(), ((*schema)->*member).size());
}

}  // namespace

LibraryData::~LibraryData() {
  for (LoadedModule* module : modules) drop(module);
}

Result<Schema*> detail::current_schema(Library& library) {
  LibraryData*& data = Access::data(library);
  if (!prepare(data, Access::allocator(library))) return out_of_memory();
  if (data->schema) return data->schema.get();
  auto schema = Shared<Schema>::make(data->allocator, *data->names);
  if (!schema) return out_of_memory();
  Arena scratch(data->allocator, limits::kLinkMemory);
  const auto built = guarded({&schema->arena, &scratch, &data->names->arena}, [&](Escape& escape) {
    build_schema(*schema, data->modules.span().subspan(data->first_module), data->objects.span(), scratch, escape);
  });
  if (!built) return built.error();
  data->schema = std::move(schema);
  return data->schema.get();
}

Result<Shared<const detail::DomainData>> detail::link_layers(Schema& schema) {
  const auto domain = Shared<DomainData>::make(schema.allocator, schema);
  if (!domain) return out_of_memory();
  Arena scratch(schema.allocator, limits::kLinkMemory);
  const auto linked = guarded({&domain->arena, &scratch, &schema.names->arena}, [&](Escape& escape) {
    Environment environment(schema, domain->program, domain->arena, scratch, escape);
    bind_layers(environment, bind_values(environment, {}));
  });
  if (!linked) return linked.error();
  return Shared<const DomainData>(domain.get());
}

Library::Library(const Allocator& allocator) : allocator_(allocator) {}

Library::Library(Library&& other) noexcept : allocator_(other.allocator_), data_(std::exchange(other.data_, nullptr)) {}

Library& Library::operator=(Library&& other) noexcept {
  std::swap(allocator_, other.allocator_);
  std::swap(data_, other.data_);
  return *this;
}

Library::~Library() { detail::destroy(allocator_, data_); }

Result<void> Library::add(std::span<const std::byte> module, std::string_view label) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  auto loaded = Shared<detail::LoadedModule>::make(allocator_);
  if (!loaded) return out_of_memory();
  const auto decoded = module::decode(module, loaded->arena, label);
  if (!decoded) return decoded.error();
  loaded->module = *decoded;
  return guarded({&loaded->arena, &data_->arena}, [&](Escape&) {
    loaded->label = loaded->arena.join({label});
    data_->modules.push(loaded.get());
    retain(loaded.get());
    data_->schema = {};
  });
}

Result<void> Library::declare(std::string_view type, std::string_view object, std::string_view origin) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  if (object.empty() || object == "none")
    return Error(Code::WrongType, "an object needs a name other than 'none'", origin);
  Arena& arena = data_->arena;
  return guarded({&arena}, [&](Escape&) {
    data_->objects.push({arena.join({type}), arena.join({object}), arena.join({origin})});
    data_->schema = {};
  });
}

Result<void> Library::bind(std::string_view extern_def, ExternDef binding) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  return guarded({&data_->arena}, [&](Escape&) { data_->bindings.push({data_->arena.join({extern_def}), binding}); });
}

Result<void> Library::bind_query(std::string_view extern_query, ExternQuery binding) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  if (binding.list == nullptr) return Error(Code::WrongType, "the ExternQuery has no `list`");
  return guarded({&data_->arena}, [&](Escape&) {
    data_->bindings.push({.name = data_->arena.join({extern_query}), .lister = binding});
  });
}

Result<void> Library::bind_action(std::string_view extern_action, ActionBinding binding) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  return guarded({&data_->arena}, [&](Escape&) { data_->actions.push({data_->arena.join({extern_action}), binding}); });
}

Result<Domain> Library::link(const Loadout& loadout) {
  const auto schema = detail::current_schema(*this);
  if (!schema) return schema.error();
  auto domain = Shared<detail::DomainData>::make(allocator_, **schema);
  if (!domain) return out_of_memory();
  Arena scratch(allocator_, limits::kLinkMemory);
  const auto linked = guarded({&domain->arena, &scratch, &data_->names->arena},
                              [&](Escape& escape) { link_domain(*domain, *data_, loadout, scratch, escape); });
  if (!linked) return linked.error();
  return Access::wrap<Domain>(domain.detach());
}

Result<Domain> Library::relink(const Domain& domain) { return link(Access::data(domain)->loadout); }

Result<Value> Library::string(std::string_view text) {
  if (!prepare(data_, allocator_)) return out_of_memory();
  std::uint32_t symbol = 0;
  const auto interned = guarded({&data_->names->arena}, [&](Escape&) { symbol = data_->names->symbols.intern(text); });
  if (!interned) return interned.error();
  return Access::value(Kind::String, symbol);
}

Result<Value> Library::member(std::string_view enum_type, std::string_view name) {
  const auto schema = detail::current_schema(*this);
  if (!schema) return schema.error();
  const detail::TypeId* type = (*schema)->type_ids.find(enum_type);
  const detail::Word* position = type == nullptr ? nullptr : (*schema)->types[*type].by_name.find(name);
  if (position == nullptr) {
    return detail::error_of(Code::NotFound, {"there is no enum member '{}.{}'", enum_type, name});
  }
  return to_value(**schema, nullptr, *type, *position);
}

Result<Value> Library::object(std::string_view name) {
  const auto schema = detail::current_schema(*this);
  if (!schema) return schema.error();
  const detail::Word* id = (*schema)->object_ids.find(name);
  if (id == nullptr) return detail::error_of(Code::NotFound, {"there is no object '{}'", name});
  return Access::value(Kind::Object, (*schema)->objects[*id].symbol);
}

std::string_view Library::name(Value value) const {
  const bool named = value.kind() == Kind::String || value.kind() == Kind::Enum ||
                     (value.kind() == Kind::Object && Access::generation(value) == 0);
  return named && data_ != nullptr && data_->names ? data_->names->symbols.text(Access::bits(value)) : "";
}

Result<std::span<const TypeInfo>> Library::types() {
  const auto all = listed<TypeInfo>(*this, &Schema::type_infos);
  if (!all) return all;
  return all->first(data_->schema->body_type != 0 ? data_->schema->body_type : all->size())
      .subspan(detail::kFirstNamedType);
}

Result<Loadout> Library::loadout(std::string_view name) {
  const auto schema = detail::current_schema(*this);
  if (!schema) return schema.error();
  const Loadout* found = (*schema)->loadouts.find(name);
  if (found == nullptr) return detail::error_of(Code::NotFound, {"no module has a loadout '{}'", name});
  return *found;
}

Result<std::span<const std::string_view>> Library::loadouts() {
  return listed<std::string_view>(*this, &Schema::loadout_names);
}
Result<std::span<const ExternInfo>> Library::externs() { return listed<ExternInfo>(*this, &Schema::extern_infos); }
Result<std::span<const EventInfo>> Library::events() { return listed<EventInfo>(*this, &Schema::event_infos); }
Result<std::span<const ResourceInfo>> Library::resources() {
  return listed<ResourceInfo>(*this, &Schema::resource_infos);
}
Result<std::span<const SkillInfo>> Library::skills() { return listed<SkillInfo>(*this, &Schema::skill_infos); }
Result<std::span<const std::string_view>> Library::agents() { return listed<std::string_view>(*this, &Schema::agents); }

}  // namespace dandori
