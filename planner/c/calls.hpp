// What the calls of the C API share: checking arguments, giving results and noting errors.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>

#include "dandori/save.hpp"
#include "handles.hpp"
#include "module/limits.hpp"

#define DANDORI_TRY(call)                                                          \
  do {                                                                             \
    if (const DandoriCode failure = (call); failure != DANDORI_OK) return failure; \
  } while (false)

namespace dandori::c {

DandoriCode fail(DandoriCode code, std::initializer_list<std::string_view> message);
inline DandoriCode fail(Code code, std::initializer_list<std::string_view> message) {
  return fail(static_cast<DandoriCode>(code), message);
}
DandoriCode code_of(Code code);
DandoriCode code_of(const Error& error);
// With a message that says what a `set` needs.
DandoriCode code_of_set(Code code);
DandoriCode code_of_set_list(Code code);
template <class T>
DandoriCode code_of(const Result<T>& result) {
  return result ? DANDORI_OK : code_of(result.error());
}

template <class... Pointers>
DandoriCode need(Pointers... pointers) {
  return ((pointers != nullptr) && ...) ? DANDORI_OK : fail(DANDORI_NULL, {"a pointer is null"});
}
inline DandoriCode need_array(const void* items, std::size_t count) { return count == 0 ? DANDORI_OK : need(items); }

template <class T>
DandoriCode open(DandoriHandle handle, Ref<T>& ref) {
  Object* object = nullptr;
  if constexpr (std::is_same_v<T, Object>) {
    DANDORI_TRY(find_handle(handle, std::nullopt, object));
  } else {
    DANDORI_TRY(find_handle(handle, T::kKind, object));
  }
  ref = Ref<T>(static_cast<T*>(object));
  return DANDORI_OK;
}

// Calls `body` with the handle's object, which stays alive even if a callback destroys the handle.
template <class T, class Body>
DandoriCode with(DandoriHandle handle, const Body& body) {
  Ref<T> ref;
  DANDORI_TRY(open(handle, ref));
  return body(ref);
}

// A call that makes a handle begins with this, so that a failure leaves 0.
inline DandoriCode clear(DandoriHandle* handle) {
  DANDORI_TRY(need(handle));
  *handle = 0;
  return DANDORI_OK;
}

template <class T>
DandoriCode publish(const Ref<T>& object, DandoriHandle* handle) {
  return object.get() == nullptr ? code_of(Code::OutOfMemory) : add_handle(*object.get(), *handle);
}

DandoriCode same_library(const Ref<LibraryObject>& one, const Ref<LibraryObject>& other);

inline std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }
inline std::span<const std::byte> bytes_of(const void* data, std::size_t size) {
  return {static_cast<const std::byte*>(data), size};
}

DandoriCode read_up(std::int32_t from, Up& up);
DandoriCode read_grid_options(const DandoriGridOptions* from, GridOptions& options);
inline DandoriText to_c(std::string_view text) { return {text.empty() ? "" : text.data(), text.size()}; }
inline DandoriType to_c(const TypeInfo& type) { return {static_cast<std::int32_t>(type.kind), to_c(type.name)}; }
inline DandoriAgent to_c(Agent agent) { return (DandoriAgent{agent.generation} << 32) | agent.index; }
inline Agent agent_of(DandoriAgent agent) {
  return {static_cast<std::uint32_t>(agent), static_cast<std::uint32_t>(agent >> 32)};
}

DandoriCode give(const Result<Value>& value, DandoriValue* out);
// What `get` returned.
DandoriCode give(const std::optional<Value>& value, DandoriValue* out);
DandoriCode give(const std::optional<Value>& value, DandoriVec3* out);
// What `size` returned.
DandoriCode give(const std::optional<int>& size, std::size_t* out);

// Hands a save or a capture to the host.
struct Writer {
  DandoriWrite write;
  void* user;

  SaveSink sink() {
    const auto forward = [](void* self, std::span<const std::byte> bytes) {
      const Writer& writer = *static_cast<Writer*>(self);
      writer.write(writer.user, bytes.data(), bytes.size());
    };
    return {forward, this};
  }
};

template <std::size_t Most, Code IfMore = Code::WrongType>
class ValueList {
 public:
  DandoriCode read(const DandoriValue* values, std::size_t count) {
    DANDORI_TRY(need_array(values, count));
    count_ = 0;
    for (std::span row(values, count); !row.empty(); ++count_) {
      if (count_ == Most) return fail(IfMore, {"there are too many values"});
      DANDORI_TRY(c::read(row, values_[count_]));
    }
    return DANDORI_OK;
  }
  std::span<const Value> span() const { return {values_.data(), count_}; }

 private:
  std::array<Value, Most> values_;
  std::size_t count_ = 0;
};
using Index = ValueList<limits::kTableIndices>;
using Arguments = ValueList<limits::kParameters>;
using Items = ValueList<limits::kListItems, Code::TooLarge>;

// For the length of a call. A few items need no allocation.
template <class T>
class Buffer {
 public:
  explicit Buffer(const Allocator& allocator) : allocator_(allocator) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (items_.size() <= few_.size()) return;
    std::destroy(items_.begin(), items_.end());
    detail::release(allocator_, items_.data(), items_.size_bytes());
  }

  // Once.
  DandoriCode take(std::size_t count) {
    T* items = few_.data();
    if (count > few_.size()) {
      if (count > PTRDIFF_MAX / sizeof(T)) return code_of(Code::TooLarge);
      items = static_cast<T*>(detail::allocate(allocator_, count * sizeof(T)));
      if (items == nullptr) return code_of(Code::OutOfMemory);
      std::uninitialized_value_construct_n(items, count);
    }
    items_ = {items, count};
    return DANDORI_OK;
  }
  T& operator[](std::size_t at) { return items_[at]; }
  std::span<T> span() const { return items_; }

 private:
  Allocator allocator_;
  std::array<T, 16> few_ = {};
  std::span<T> items_;
};

// `body` returns a Code or a Result.
template <class Body>
DandoriCode with_crowd(DandoriCrowd handle, const Body& body) {
  return with<CrowdObject>(handle, [&](const Ref<CrowdObject>& it) { return code_of(body(*it->crowd)); });
}

// Calls `body` with a world and some of its crowds.
template <class Body>
DandoriCode with_crowds(DandoriWorld handle, const DandoriCrowd* handles, std::size_t count, const Body& body) {
  DANDORI_TRY(need_array(handles, count));
  return with<WorldObject>(handle, [&](const Ref<WorldObject>& world) -> DandoriCode {
    Buffer<Ref<CrowdObject>> held(world->allocator);
    Buffer<Crowd*> crowds(world->allocator);
    DANDORI_TRY(held.take(count));
    DANDORI_TRY(crowds.take(count));
    for (std::size_t at = 0; at < count; ++at) {
      DANDORI_TRY(open(handles[at], held[at]));
      if (held[at]->world.get() != world.get()) return fail(Code::Stale, {"a crowd is of another world"});
      crowds[at] = &*held[at]->crowd;
    }
    return body(*world.get(), crowds.span());
  });
}

}  // namespace dandori::c
