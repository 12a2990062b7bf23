#include "calls.hpp"

#include "support/access.hpp"

namespace dandori::c {
namespace {

using detail::Access;

// The C API has the runtime's own numbers.
static_assert(static_cast<int>(Code::Busy) == DANDORI_BUSY && static_cast<int>(Code::Stale) == DANDORI_STALE);
static_assert(static_cast<int>(Kind::Object) == DANDORI_OBJECT && static_cast<int>(Status::Limit) == DANDORI_LIMIT);
static_assert(static_cast<int>(Outcome::Aborted) == DANDORI_ABORTED);
static_assert(static_cast<int>(EventKind::Fault) == DANDORI_EVENT_FAULT);
static_assert(static_cast<int>(EventKind::Release) == DANDORI_EVENT_RELEASE);
static_assert(sizeof(Value) == sizeof(DandoriValue) && std::is_standard_layout_v<Value>);

thread_local char last_error[sizeof(Error) + 4];

}  // namespace

DandoriCode fail(DandoriCode code, std::initializer_list<std::string_view> message) {
  std::size_t size = 0;
  for (const std::string_view part : message) size += part.copy(last_error + size, sizeof last_error - 1 - size);
  last_error[size] = '\0';
  return code;
}

DandoriCode code_of(Code code) { return code == Code::Ok ? DANDORI_OK : fail(code, {describe(code)}); }

DandoriCode code_of(const Error& error) {
  return fail(error.code(), {error.place(), error.place().empty() ? "" : ": ", error.message()});
}

DandoriCode code_of_set(Code code) {
  if (code == Code::NotFound)
    return fail(code, {"there is no such variable here; a shared one is set in the world, and any other in its owner"});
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

std::optional<Value> from_c(const DandoriValue& value) {
  if (value.kind > DANDORI_OBJECT) return std::nullopt;
  const auto bits = std::bit_cast<std::uint32_t>(value.as);
  if (value.kind == DANDORI_BOOL) return Value(bits != 0);
  return Access::value(static_cast<Kind>(value.kind), bits, value.kind >= DANDORI_ENUM ? value.generation : 0);
}

DandoriCode read(const DandoriValue& from, Value& value) {
  const std::optional<Value> converted = from_c(from);
  if (!converted) return fail(Code::WrongType, {"a value is of no known kind"});
  value = *converted;
  return DANDORI_OK;
}

DandoriValue to_c(Value value) {
  return {static_cast<std::uint8_t>(value.kind()), {value.as_int()}, Access::generation(value)};
}

// The two have one layout.
DandoriValues to_c(std::span<const Value> values) {
  return {reinterpret_cast<const DandoriValue*>(values.data()), values.size()};
}

DandoriPlan to_c(Status status, const Score& score, std::span<const Step> steps) {
  if (!has_plan(status)) return {.status = status == Status::NoPlan ? DANDORI_NO_PLAN : DANDORI_LIMIT};
  return {static_cast<std::int32_t>(status), score.fallback, score.penalty, score.cost, steps.data(), steps.size()};
}

DandoriCode give(const Result<Value>& value, DandoriValue* out) {
  if (value) *out = to_c(*value);
  return code_of(value);
}

DandoriCode give(const std::optional<Value>& value, DandoriValue* out) {
  if (!value) return fail(Code::NotFound, {"there is no such variable here, or the index does not fit it"});
  *out = to_c(*value);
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
