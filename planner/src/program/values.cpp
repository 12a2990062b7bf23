#include "program/values.hpp"

// So that a Value outlasts a Schema, an enum member is the symbols of its name and its enum, and a declared object is
// its name's symbol with generation 0. A spawned object is its type's number, its slot in that type and its generation.

namespace dandori::detail {

bool Combinations::next(Word* values) {
  std::uint64_t rest = position_++;
  for (std::size_t i = types_.size(); i-- > 0;) {
    const auto members = members_of(schema_->types[types_[i]], roster_);
    if (members.empty()) return false;
    values[i] = members[rest % members.size()];
    rest /= members.size();
  }
  return rest == 0;
}

Word next_member(const Schema& schema, Roster roster, TypeId type, Word after) {
  const auto members = members_of(schema.types[type], roster);
  const auto order = [&](Word object) { return schema.objects[object].order; };
  const auto next = std::ranges::upper_bound(members, order(after), {}, order);
  return next == members.end() ? 0 : *next;
}

Value to_value(const Schema& schema, Roster roster, TypeId type, Word word) {
  const Type& described = schema.types[type];
  if (described.kind == Kind::Enum) return Access::value(Kind::Enum, described.member_symbols[word], described.symbol);
  if (described.kind != Kind::Object || word == 0) return Access::value(described.kind, word);
  const Object& object = schema.objects[word];
  if (object.symbol != 0) return Access::value(Kind::Object, object.symbol);
  DANDORI_ASSERT(roster != nullptr);
  return roster[word] == 0
             ? Value()
             : spawned_value(schema.types[object.type], word - schema.types[object.type].first_slot, roster[word]);
}

std::size_t to_values(const Schema& schema, Roster roster, std::span<const TypeId> types, const Word* words,
                      Value* values) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (begins_value(types[i]))
      new (values + count++) Value(to_whole_value(schema, roster, whole_type(types[i]), words + i));
  }
  return count;
}

float distance_between(Vec3 one, Vec3 other) {
  Fault ignored = Fault::None;
  const auto gap = [&](float a, float b) {
    return compute(Arith::SubtractFloat, float_word(a), float_word(b), 0, ignored);
  };
  return as_float(compute(Arith::Length, gap(one.x, other.x), gap(one.y, other.y), gap(one.z, other.z), ignored));
}

bool are_alike(std::span<const TypeId> types, const Word* one, const Word* other, float tolerance) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!begins_value(types[i])) continue;
    const bool is_vector = types[i] == kVectorXType;
    if (std::equal(one + i, one + i + (is_vector ? 3 : 1), other + i)) continue;
    if (!is_vector || distance_between(vector_at(one + i), vector_at(other + i)) >= tolerance) return false;
  }
  return true;
}

bool is_asked_at_none(const Schema& schema, const Extern& asked, const Word* arguments) {
  if (asked.question > Question::HostQuery && asked.question != Question::Layer) return false;
  for (std::size_t i = 0; i < asked.parameters.size(); ++i) {
    if (arguments[i] == 0 && schema.types[asked.parameters[i]].kind == Kind::Object) return true;
  }
  return false;
}

Word object_id(const Schema& schema, Roster roster, const Value& object) {
  const std::uint32_t bits = Access::bits(object);
  const std::uint32_t generation = Access::generation(object);
  if (object.kind() != Kind::Object) return 0;
  if (generation == 0) return bits < schema.objects_by_symbol.size() ? schema.objects_by_symbol[bits] : 0;
  if (roster == nullptr || bits >> kSlotBits >= schema.spawnable_types.size()) return 0;
  const Type& type = schema.types[schema.spawnable_types[bits >> kSlotBits]];
  const Word slot = bits & ((1U << kSlotBits) - 1);
  return slot < type.capacity && roster[type.first_slot + slot] == generation ? type.first_slot + slot : 0;
}

Code to_word(const Schema& schema, Roster roster, TypeId type, const Value& value, Word& word) {
  const Type& wanted = schema.types[type];
  if (value.kind() != wanted.kind && (value.kind() != Kind::Int || wanted.kind != Kind::Float)) return Code::WrongType;
  word = Access::bits(value);
  if (wanted.kind == Kind::Float) {
    // By its bits, since `set` runs in the host's floating-point mode.
    const float real = value.as_float();
    if (!is_finite(real)) return Code::WrongType;
    word = type == kTimerType && has_minus_sign(real) ? 0 : finite_word(real);
  } else if (wanted.kind == Kind::Enum) {
    const auto symbol_at = [&](Word position) { return wanted.member_symbols[position]; };
    const auto found = std::ranges::lower_bound(wanted.by_symbol, word, {}, symbol_at);
    if (Access::generation(value) != wanted.symbol || found == wanted.by_symbol.end() || symbol_at(*found) != word) {
      return Code::WrongType;
    }
    word = *found;
  } else if (wanted.kind == Kind::Object && !value.is_none()) {
    word = object_id(schema, roster, value);
    if (word == 0) return Code::Stale;
    if (!wanted.holds(word)) return Code::WrongType;
  }
  return Code::Ok;
}

Code to_whole_words(const Schema& schema, Roster roster, TypeId type, const Value& value, Word* words) {
  if (type != kVectorType) return to_word(schema, roster, type, value, *words);
  if (value.kind() != Kind::Vector || !is_finite(value.as_vec3())) return Code::WrongType;
  std::ranges::copy(words_of(value.as_vec3()), words);
  return Code::Ok;
}

Code to_words(const Schema& schema, Roster roster, std::span<const TypeId> types, std::span<const Value> values,
              Word* words) {
  std::size_t at = 0;
  for (const Value& value : values) {
    if (at == types.size()) return Code::WrongType;
    const TypeId type = whole_type(types[at]);
    if (const Code code = to_whole_words(schema, roster, type, value, words + at); code != Code::Ok) return code;
    at += width_of(type);
  }
  return at == types.size() ? Code::Ok : Code::WrongType;
}

}  // namespace dandori::detail
