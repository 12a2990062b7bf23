// Loading, linking, objects and variables.
#include <algorithm>

#include "calls.hpp"

struct DandoriItems {
  std::span<dandori::Value> room;
  std::size_t count = 0;
};

namespace dandori::c {
namespace {

Value ask_host(void* user, std::uint64_t asker, std::span<const Value> arguments) {
  const Binding& binding = *static_cast<Binding*>(user);
  const GivenValues given(arguments);
  std::array<DandoriValue, 3> answer;
  answer.fill(to_c(Value()));
  binding.answer(binding.action.user, asker, given.get().data, given.get().count, answer.data());
  std::span<const DandoriValue> row = answer;
  return take_value(row).value_or(Value());
}

std::size_t ask_host_for_items(void* user, std::uint64_t asker, std::span<const Value> arguments,
                               std::span<Value> room) {
  const Binding& binding = *static_cast<Binding*>(user);
  const GivenValues given(arguments);
  DandoriItems items{room};
  binding.list(binding.action.user, asker, given.get().data, given.get().count, &items);
  return items.count;
}

bool is_later_part(const DandoriSkillArgument& part) {
  return part.name == nullptr && part.text == nullptr && part.value.kind == DANDORI_VECTOR;
}

// Takes it off `rest`.
DandoriCode read_value(std::span<const DandoriSkillArgument>& rest, SkillValue& value) {
  const DandoriSkillArgument& from = rest[0];
  rest = rest.subspan(1);
  if (from.text != nullptr) {
    value = std::string_view(from.text);
    return DANDORI_OK;
  }
  switch (from.value.kind) {
    case DANDORI_BOOL: value = from.value.as.integer != 0; return DANDORI_OK;
    case DANDORI_INT: value = from.value.as.integer; return DANDORI_OK;
    case DANDORI_FLOAT: value = from.value.as.real; return DANDORI_OK;
    case DANDORI_VECTOR:
      if (rest.size() < 2 || !std::ranges::all_of(rest.first(2), is_later_part))
        return fail(Code::WrongType, {"a vector's y and z follow its x as two more arguments, without names"});
      value = Vec3{from.value.as.real, rest[0].value.as.real, rest[1].value.as.real};
      rest = rest.subspan(2);
      return DANDORI_OK;
    default:
      return fail(Code::WrongType, {"a skill's argument is a bool, a number, a vector or a text, or a list of those"});
  }
}

class LoadoutReader {
 public:
  explicit LoadoutReader(const Allocator& allocator)
      : skills_(allocator), arguments_(allocator), items_(allocator), weights_(allocator) {}

  DandoriCode read(const DandoriLoadout& from, Loadout& loadout) {
    DANDORI_TRY(need_array(from.skills, from.skill_count));
    DANDORI_TRY(need_array(from.weights, from.weight_count));
    DANDORI_TRY(read_skills({from.skills, from.skill_count}));
    DANDORI_TRY(weights_.take(from.weight_count));
    for (std::size_t at = 0; at < from.weight_count; ++at) {
      DANDORI_TRY(need(from.weights[at].preference));
      weights_[at] = {from.weights[at].preference, from.weights[at].weight};
    }
    loadout = {or_empty(from.agent), skills_.span(), weights_.span()};
    return DANDORI_OK;
  }

 private:
  DandoriCode read_skills(std::span<const DandoriSkillUse> uses) {
    std::size_t count = 0;
    for (const DandoriSkillUse& use : uses) {
      DANDORI_TRY(need(use.skill));
      DANDORI_TRY(need_array(use.arguments, use.argument_count));
      count += use.argument_count;
    }
    DANDORI_TRY(skills_.take(uses.size()));
    DANDORI_TRY(arguments_.take(count));
    DANDORI_TRY(items_.take(count));
    for (std::size_t at = 0; at < uses.size(); ++at) {
      const DandoriSkillUse& use = uses[at];
      const std::size_t first = arguments_read_;
      for (std::span rest(use.arguments, use.argument_count); !rest.empty();) DANDORI_TRY(read_argument(rest));
      skills_[at] = {use.skill, or_empty(use.instance), arguments_.span().subspan(first, arguments_read_ - first)};
    }
    return DANDORI_OK;
  }

  // Takes it off `rest`, with its items if it is a list.
  DandoriCode read_argument(std::span<const DandoriSkillArgument>& rest) {
    const DandoriSkillArgument& from = rest[0];
    DANDORI_TRY(need(from.name));
    SkillArgument& argument = arguments_[arguments_read_++];
    argument.name = from.name;
    if (from.text != nullptr || from.value.kind != DANDORI_LIST) return read_value(rest, argument.value);
    rest = rest.subspan(1);
    const auto size = static_cast<std::uint32_t>(from.value.as.integer);
    const auto is_named = [](const DandoriSkillArgument& item) { return item.name != nullptr; };
    if (size > rest.size() || std::ranges::any_of(rest.first(size), is_named))
      return fail(Code::WrongType, {"fewer items follow the list '", from.name, "' than it says"});
    const std::size_t first = items_read_;
    for (std::span items = rest.first(size); !items.empty();) DANDORI_TRY(read_value(items, items_[items_read_++]));
    argument.items = items_.span().subspan(first, items_read_ - first);
    rest = rest.subspan(size);
    return DANDORI_OK;
  }

  Buffer<SkillUse> skills_;
  Buffer<SkillArgument> arguments_;
  Buffer<SkillValue> items_;
  Buffer<WeightOverride> weights_;
  std::size_t arguments_read_ = 0;
  std::size_t items_read_ = 0;
};

template <class Body>
DandoriCode with_holder(DandoriHandle handle, const Body& body) {
  return with<Object>(handle, [&](const Ref<Object>& holder) {
    if (holder->kind == HandleKind::State) return body(static_cast<StateObject*>(holder.get())->state);
    if (holder->kind == HandleKind::World) return body(static_cast<WorldObject*>(holder.get())->world);
    return fail(Code::WrongType, {"expected a state or a world"});
  });
}

DandoriCode set_cell(DandoriHandle holder, DandoriVar var, const DandoriValue* index, std::size_t count, Value value) {
  Index cell;
  DANDORI_TRY(cell.read(index, count));
  return with_holder(holder, [&](auto& it) { return code_of_set(it.set(Var<Value>{var}, cell.span(), value)); });
}

template <class Out>
DandoriCode get_cell(DandoriHandle holder, DandoriVar var, const DandoriValue* index, std::size_t count, Out* value) {
  Index cell;
  DANDORI_TRY(need(value));
  DANDORI_TRY(cell.read(index, count));
  return with_holder(holder, [&](auto& it) { return give(it.get(Var<Value>{var}, cell.span()), value); });
}

DandoriCode create_world(DandoriLibrary library, std::optional<std::uint32_t> number, DandoriWorld* world) {
  DANDORI_TRY(clear(world));
  return with<LibraryObject>(library, [&](const auto& it) {
    Result<World> made = World::create(it->library, number);
    return made ? publish(make<WorldObject>(it->allocator, it, *std::move(made)), world) : code_of(made);
  });
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_library_create(const DandoriAllocator* allocator, DandoriLibrary* library) {
  DANDORI_TRY(clear(library));
  const Allocator from = allocator ? Allocator{allocator->allocate, allocator->release, allocator->user} : Allocator{};
  if (from.allocate != nullptr || from.release != nullptr) DANDORI_TRY(need(from.allocate, from.release));
  return publish(make<LibraryObject>(from, from), library);
}

DandoriCode dandori_library_add(DandoriLibrary library, const void* module, size_t size, const char* label) {
  DANDORI_TRY(need_array(module, size));
  return with<LibraryObject>(
      library, [&](const auto& it) { return code_of(it->library.add(bytes_of(module, size), or_empty(label))); });
}

DandoriCode dandori_library_declare(DandoriLibrary library, const char* type, const char* object) {
  DANDORI_TRY(need(type, object));
  return with<LibraryObject>(library, [&](const auto& it) { return code_of(it->library.declare(type, object)); });
}

DandoriCode dandori_library_bind_def(DandoriLibrary library, const char* name, DandoriAnswer answer, void* user) {
  DANDORI_TRY(need(name, answer));
  return with<LibraryObject>(library, [&](const auto& it) {
    Binding* binding = it->keep({.answer = answer, .action = {.user = user}});
    return binding == nullptr ? code_of(Code::OutOfMemory) : code_of(it->library.bind(name, {ask_host, binding}));
  });
}

DandoriCode dandori_library_bind_query(DandoriLibrary library, const char* name, DandoriListItems list, void* user) {
  DANDORI_TRY(need(name, list));
  return with<LibraryObject>(library, [&](const auto& it) {
    Binding* binding = it->keep({.list = list, .action = {.user = user}});
    if (binding == nullptr) return code_of(Code::OutOfMemory);
    return code_of(it->library.bind_query(name, {ask_host_for_items, binding}));
  });
}

DandoriCode dandori_items_add(DandoriItems* items, const DandoriValue* values, size_t count) {
  DANDORI_TRY(need(items));
  DANDORI_TRY(need_array(values, count));
  for (std::span row(values, count); !row.empty(); ++items->count) {
    if (items->count == items->room.size()) return fail(Code::TooLarge, {"the query has no room for more items"});
    DANDORI_TRY(read(row, items->room[items->count]));
  }
  return DANDORI_OK;
}

DandoriCode dandori_library_link(DandoriLibrary library, const DandoriLoadout* loadout, DandoriDomain* domain) {
  DANDORI_TRY(clear(domain));
  return with<LibraryObject>(library, [&](const Ref<LibraryObject>& it) {
    LoadoutReader reader(it->allocator);
    Loadout read;
    if (loadout != nullptr) DANDORI_TRY(reader.read(*loadout, read));
    const Result<Domain> linked = it->library.link(read);
    return linked ? publish(make<DomainObject>(it->allocator, it, *linked), domain) : code_of(linked);
  });
}

DandoriCode dandori_library_link_baked(DandoriLibrary library, const char* agent, const char* loadout,
                                       DandoriDomain* domain) {
  DANDORI_TRY(clear(domain));
  DANDORI_TRY(need(loadout));
  return with<LibraryObject>(library, [&](const Ref<LibraryObject>& it) {
    const Result<Loadout> baked = it->library.loadout(loadout);
    if (!baked) return code_of(baked);
    const Result<Domain> linked = it->library.link({agent == nullptr ? "" : agent, baked->skills, baked->weights});
    return linked ? publish(make<DomainObject>(it->allocator, it, *linked), domain) : code_of(linked);
  });
}

DandoriCode dandori_library_string(DandoriLibrary library, const char* text, DandoriValue* value) {
  DANDORI_TRY(need(text, value));
  return with<LibraryObject>(library, [&](const auto& it) { return give(it->library.string(text), value); });
}

DandoriCode dandori_library_member(DandoriLibrary library, const char* enum_type, const char* name,
                                   DandoriValue* value) {
  DANDORI_TRY(need(enum_type, name, value));
  return with<LibraryObject>(library, [&](const auto& it) { return give(it->library.member(enum_type, name), value); });
}

DandoriCode dandori_library_object(DandoriLibrary library, const char* name, DandoriValue* value) {
  DANDORI_TRY(need(name, value));
  return with<LibraryObject>(library, [&](const auto& it) { return give(it->library.object(name), value); });
}

DandoriCode dandori_library_name(DandoriLibrary library, DandoriValue value, DandoriText* name) {
  Value named;
  Ref<LibraryObject> it;
  DANDORI_TRY(need(name));
  DANDORI_TRY(read(value, named));
  DANDORI_TRY(open(library, it));
  *name = to_c(it->library.name(named));
  return DANDORI_OK;
}

DandoriCode dandori_domain_var(DandoriDomain domain, const char* name, DandoriVar* var) {
  DANDORI_TRY(need(name, var));
  return with<DomainObject>(domain, [&](const Ref<DomainObject>& it) {
    const auto found = it->domain.var<Value>(name);
    *var = found ? found->id : 0;
    return code_of(found);
  });
}

DandoriCode dandori_domain_task(DandoriDomain domain, const char* name, DandoriTask* task) {
  DANDORI_TRY(need(name, task));
  return with<DomainObject>(domain, [&](const auto& it) {
    const auto found = it->domain.task(name);
    *task = found ? found->id : 0;
    return code_of(found);
  });
}

DandoriCode dandori_world_create(DandoriLibrary library, DandoriWorld* world) {
  return create_world(library, std::nullopt, world);
}

DandoriCode dandori_world_create_numbered(DandoriLibrary library, uint32_t number, DandoriWorld* world) {
  return create_world(library, number, world);
}

DandoriCode dandori_world_spawn(DandoriWorld world, const char* type, uint64_t user, DandoriValue* object) {
  DANDORI_TRY(need(type, object));
  return with<WorldObject>(world, [&](const auto& it) { return give(it->world.spawn(type, user), object); });
}

DandoriCode dandori_world_remove(DandoriWorld world, DandoriValue object) {
  Value removed;
  DANDORI_TRY(read(object, removed));
  return with<WorldObject>(world, [&](const auto& it) { return code_of(it->world.remove(removed)); });
}

DandoriCode dandori_world_user(DandoriWorld world, DandoriValue object, uint64_t* user) {
  Value asked;
  DANDORI_TRY(need(user));
  DANDORI_TRY(read(object, asked));
  return with<WorldObject>(world, [&](const auto& it) {
    if (asked.kind() != Kind::Object) return code_of(Code::WrongType);
    *user = it->world.user(asked);
    return code_of(it->world.contains(asked) ? Code::Ok : Code::Stale);
  });
}

DandoriCode dandori_state_create(DandoriDomain domain, DandoriWorld world, uint64_t user, DandoriState* state) {
  Ref<DomainObject> of;
  Ref<WorldObject> in;
  DANDORI_TRY(clear(state));
  DANDORI_TRY(open(domain, of));
  DANDORI_TRY(open(world, in));
  DANDORI_TRY(same_library(of->library, in->library));
  Result<State> made = State::create(of->domain, in->world, user);
  return made ? publish(make<StateObject>(in->allocator, in, *std::move(made)), state) : code_of(made);
}

DandoriCode dandori_set(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                        DandoriValue value) {
  Value stored;
  DANDORI_TRY(read(value, stored));
  return set_cell(holder, var, index, count, stored);
}

DandoriCode dandori_get(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                        DandoriValue* value) {
  return get_cell(holder, var, index, count, value);
}

DandoriCode dandori_set_vector(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                               DandoriVec3 value) {
  return set_cell(holder, var, index, count, from_c(value));
}

DandoriCode dandori_get_vector(DandoriHandle holder, DandoriVar var, const DandoriValue* index, size_t count,
                               DandoriVec3* value) {
  return get_cell(holder, var, index, count, value);
}

DandoriCode dandori_reset(DandoriHandle holder, DandoriVar var) {
  return with_holder(holder, [&](auto& it) { return code_of(it.reset(Var<Value>{var})); });
}

DandoriCode dandori_set_list(DandoriHandle holder, DandoriVar var, const DandoriValue* items, size_t count) {
  Items given;
  DANDORI_TRY(given.read(items, count));
  return with_holder(holder, [&](auto& it) { return code_of_set_list(it.set_list(Var<Value>{var}, given.span())); });
}

DandoriCode dandori_size(DandoriHandle holder, DandoriVar var, size_t* size) {
  DANDORI_TRY(need(size));
  return with_holder(holder, [&](auto& it) { return give(it.size(Var<Value>{var}), size); });
}
