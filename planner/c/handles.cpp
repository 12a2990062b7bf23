#include "handles.hpp"

#include <algorithm>
#include <mutex>

#include "calls.hpp"

namespace dandori::c {
namespace {

// The low bits of a handle are its slot. The others count all handles ever made, so none comes round again.
constexpr int kSlotBits = 24;
constexpr std::uint32_t kMostSlots = std::uint32_t{1} << kSlotBits;
constexpr std::string_view kKindNames[] = {"a library", "a domain", "a world",       "a state",     "a planner",
                                           "a crowd",   "a grid",   "a path finder", "a checkpoint"};

struct Slot {
  DandoriHandle handle;
  Object* object;
  std::uint32_t next_free;
};

struct HandleTable {
  std::mutex mutex;
  Slot* slots = nullptr;
  std::uint32_t capacity = 0;
  std::uint32_t live = 0;
  std::uint32_t first_free = 0;  // `capacity` if there is none
  std::uint64_t made = 0;

  DandoriCode grow() {
    if (capacity == kMostSlots) return fail(Code::TooLarge, {"there are too many handles"});
    const std::uint32_t wanted = std::max<std::uint32_t>(64, capacity * 2);
    auto* grown = static_cast<Slot*>(std::realloc(slots, wanted * sizeof(Slot)));
    if (grown == nullptr) return code_of(Code::OutOfMemory);
    for (slots = grown; capacity < wanted; ++capacity) slots[capacity] = {0, nullptr, capacity + 1};
    return DANDORI_OK;
  }

  DandoriCode find(DandoriHandle handle, Slot*& slot) const {
    if (handle == 0) return fail(DANDORI_NULL, {"a handle is 0"});
    const std::uint64_t index = handle % kMostSlots;
    if (index >= capacity || slots[index].handle != handle) {
      return fail(Code::Stale, {"a handle was destroyed, or never made"});
    }
    slot = &slots[index];
    return DANDORI_OK;
  }
};

HandleTable handle_table;

}  // namespace

DandoriCode add_handle(Object& object, DandoriHandle& handle) {
  HandleTable& table = handle_table;
  const std::lock_guard lock(table.mutex);
  if (table.first_free == table.capacity) DANDORI_TRY(table.grow());
  const std::uint32_t index = std::exchange(table.first_free, table.slots[table.first_free].next_free);
  handle = (++table.made << kSlotBits) | index;
  table.slots[index] = {handle, &object, 0};
  ++table.live;
  ++object.references;
  return DANDORI_OK;
}

DandoriCode find_handle(DandoriHandle handle, std::optional<HandleKind> kind, Object*& object) {
  const std::lock_guard lock(handle_table.mutex);
  Slot* slot = nullptr;
  DANDORI_TRY(handle_table.find(handle, slot));
  if (kind && slot->object->kind != *kind) {
    return fail(Code::WrongType, {"expected ", kKindNames[static_cast<int>(*kind)], ", but the handle is that of ",
                                  kKindNames[static_cast<int>(slot->object->kind)]});
  }
  object = slot->object;
  ++object->references;
  return DANDORI_OK;
}

DandoriCode remove_handle(DandoriHandle handle) {
  Ref<Object> removed;  // goes after the lock, since the host's allocator is then called
  HandleTable& table = handle_table;
  const std::lock_guard lock(table.mutex);
  Slot* slot = nullptr;
  DANDORI_TRY(table.find(handle, slot));
  removed = Ref<Object>(slot->object);
  *slot = {0, nullptr, std::exchange(table.first_free, static_cast<std::uint32_t>(slot - table.slots))};
  if (--table.live == 0) {
    std::free(std::exchange(table.slots, nullptr));
    table.capacity = table.first_free = 0;
  }
  return DANDORI_OK;
}

LibraryObject::~LibraryObject() {
  while (bindings != nullptr) detail::destroy(allocator, std::exchange(bindings, bindings->next));
}

DandoriCode WorldObject::set_ground(const Ground& ground, const Ref<GridObject>& source) {
  DANDORI_TRY(code_of(world.set_ground(ground)));
  grid = source;
  return DANDORI_OK;
}

Binding* LibraryObject::keep(const Binding& binding) {
  auto* kept = detail::create<Binding>(allocator, binding);
  if (kept != nullptr) kept->next = std::exchange(bindings, kept);
  return kept;
}

}  // namespace dandori::c
