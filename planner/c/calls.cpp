#include "calls.hpp"

namespace dandori::c {
namespace {

// The C API has the runtime's own numbers.
static_assert(static_cast<int>(Code::Busy) == DANDORI_BUSY && static_cast<int>(Code::Stale) == DANDORI_STALE);
static_assert(static_cast<int>(Code::Exception) == DANDORI_EXCEPTION);
static_assert(static_cast<int>(Status::Limit) == DANDORI_LIMIT);
static_assert(static_cast<int>(Outcome::Aborted) == DANDORI_ABORTED);
static_assert(static_cast<int>(EventKind::Fault) == DANDORI_EVENT_FAULT);
static_assert(static_cast<int>(EventKind::Release) == DANDORI_EVENT_RELEASE);

constexpr std::string_view kNoSuchCell = "there is no such variable here, or the index does not fit it";

thread_local char last_error[sizeof(Error) + 4];

}  // namespace

DandoriCode fail(DandoriCode code, std::initializer_list<std::string_view> message) {
  std::size_t size = 0;
  for (const std::string_view part : message) size += part.copy(last_error + size, sizeof last_error - 1 - size);
  last_error[size] = '\0';
  return code;
}

DandoriCode code_of(Code code) {
  if (code == Code::Ok) return DANDORI_OK;
  // Programs that were built for an earlier release know these two by that number.
  if (code == Code::Shared) return fail(Code::NotFound, {"the variable is shared: set it in the world"});
  if (code == Code::NotShared)
    return fail(Code::NotFound, {"the variable is not shared: set it in its agent or state"});
  return fail(code, {describe(code)});
}

DandoriCode code_of(const Error& error) {
  return fail(error.code(), {error.place(), error.place().empty() ? "" : ": ", error.message()});
}

DandoriCode code_of_set(Code code) {
  if (code == Code::NotFound) return fail(code, {"there is no such variable here"});
  if (code == Code::WrongType)
    return fail(code, {"the value or the index does not fit the variable, or the variable is not the host's to set"});
  return code_of(code);
}

DandoriCode code_of_set_list(Code code) {
  if (code == Code::TooLarge) return fail(code, {"there are more items than the list's capacity"});
  if (code == Code::WrongType) return fail(code, {"the variable is no list, or an item does not fit it"});
  return code_of_set(code);
}

DandoriCode same_library(const Ref<LibraryObject>& one, const Ref<LibraryObject>& other) {
  return one.get() == other.get() ? DANDORI_OK : fail(Code::Stale, {"the handles are of different libraries"});
}

DandoriCode read_up(std::int32_t from, Up& up) {
  if (from != DANDORI_UP_Y && from != DANDORI_UP_Z)
    return fail(Code::WrongType, {"up is DANDORI_UP_Y or DANDORI_UP_Z"});
  up = static_cast<Up>(from);
  return DANDORI_OK;
}

DandoriCode read_grid_options(const DandoriGridOptions* from, GridOptions& options) {
  DANDORI_TRY(need(from));
  options.width = from->width;
  options.height = from->height;
  if (from->cell_size != 0) options.cell_size = from->cell_size;
  options.origin = from_c(from->origin);
  return read_up(from->up, options.up);
}

DandoriCode give(const Result<Value>& value, DandoriValue* out) {
  if (value) *out = to_c(*value);
  return code_of(value);
}

DandoriCode give(const std::optional<Value>& value, DandoriValue* out) {
  if (!value) return fail(Code::NotFound, {kNoSuchCell});
  if (value->kind() == Kind::Vector)
    return fail(Code::WrongType, {"the variable is a vector, so use the call's _vector form"});
  *out = to_c(*value);
  return DANDORI_OK;
}

DandoriCode give(const std::optional<Value>& value, DandoriVec3* out) {
  if (!value) return fail(Code::NotFound, {kNoSuchCell});
  if (value->kind() != Kind::Vector) return fail(Code::WrongType, {"the variable is no vector"});
  *out = to_c(value->as_vec3());
  return DANDORI_OK;
}

DandoriCode give(const std::optional<int>& size, std::size_t* out) {
  if (!size) return fail(Code::NotFound, {"there is no such list here"});
  *out = static_cast<std::size_t>(*size);
  return DANDORI_OK;
}

}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

const char* dandori_last_error() { return last_error; }
const char* dandori_version() { return DANDORI_VERSION; }
DandoriCode dandori_destroy(DandoriHandle handle) { return remove_handle(handle); }
