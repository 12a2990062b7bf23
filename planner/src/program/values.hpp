// Converting between the host's Values and the runtime's Words.
//
// A Value stands for a name, so it outlasts a link. A Word is a bare number that means something only with its type and
// its Schema, such as an object's id, and so it can index a table.
#pragma once

#include "program/question.hpp"
#include "program/schema.hpp"
#include "support/access.hpp"
#include "support/float_bits.hpp"

namespace dandori::detail {

// A World's objects that come and go. It starts with a generation for each id (0 while the slot is free), and has a
// count and a list of members for each Type::roster. Null if no type has a capacity.
using Roster = const Word*;

inline std::span<const Word> members_of(const Type& type, Roster roster) {
  DANDORI_ASSERT(type.roster == 0 || (roster != nullptr && roster[type.roster] <= type.count));
  return type.roster == 0 ? type.members : std::span(roster + type.roster + 1, roster[type.roster]);
}

// The member of an object type that follows that object: the first after `none`, and `none` after the last.
Word next_member(const Schema& schema, Roster roster, TypeId type, Word after);

// Steps through the combinations of members of some types, the last one fastest.
class Combinations {
 public:
  Combinations() = default;
  Combinations(const Schema& schema, Roster roster, std::span<const TypeId> types)
      : schema_(&schema), roster_(roster), types_(types) {}

  // False when there are no more.
  bool next(Word* values);
  // How many it has given.
  std::uint64_t position() const { return position_; }
  void skip_to(std::uint64_t position) { position_ = position; }

 private:
  const Schema* schema_ = nullptr;
  Roster roster_ = nullptr;
  std::span<const TypeId> types_;
  std::uint64_t position_ = 0;
};

constexpr std::uint32_t kSlotBits = 20;
static_assert(limits::kObjects < 1U << kSlotBits);

constexpr Value spawned_value(const Type& type, Word slot, Word generation) {
  DANDORI_ASSERT(slot < type.capacity && generation != 0);
  return Access::value(Kind::Object, type.spawnable << kSlotBits | slot, generation);
}

inline Vec3 vector_at(const Word* words) { return {as_float(words[0]), as_float(words[1]), as_float(words[2])}; }
// Of one that is finite.
inline Words words_of(Vec3 vector) { return {finite_word(vector.x), finite_word(vector.y), finite_word(vector.z)}; }

// As the language's `distance` has it.
float distance_between(Vec3 one, Vec3 other);

// Of one word. A part of a vector is a float.
inline Value to_value(const Schema& schema, Roster roster, TypeId type, Word word) {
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
// Of a type that may be kVectorType.
inline Value to_whole_value(const Schema& schema, Roster roster, TypeId type, const Word* words) {
  return type == kVectorType ? Value(vector_at(words)) : to_value(schema, roster, type, *words);
}
// Of a row. Returns how many values it has, which is fewer than its words if some are vectors.
std::size_t to_values(const Schema& schema, Roster roster, std::span<const TypeId> types, const Word* words,
                      Value* values);

// The id of a declared or living object, or else 0.
inline Word object_id(const Schema& schema, Roster roster, const Value& object) {
  const std::uint32_t bits = Access::bits(object);
  const std::uint32_t generation = Access::generation(object);
  if (object.kind() != Kind::Object) return 0;
  if (generation == 0) return bits < schema.objects_by_symbol.size() ? schema.objects_by_symbol[bits] : 0;
  if (bits >> kSlotBits >= schema.spawnable_types.size()) return 0;
  const Type& type = schema.types[schema.spawnable_types[bits >> kSlotBits]];
  const Word slot = bits & ((1U << kSlotBits) - 1);
  if (slot >= type.capacity || roster == nullptr) return 0;
  return roster[type.first_slot + slot] == generation ? type.first_slot + slot : 0;
}

constexpr Word kNoMember = ~Word{0};

// Of a value of the type's kind. kNoMember if the type is no enum, or lacks it.
inline Word enum_position(const Type& type, const Value& member) {
  if (Access::generation(member) != type.symbol || type.member_symbols.empty()) return kNoMember;
  // The members' symbols are in a row, but for names that something else had before.
  const std::uint32_t symbol = Access::bits(member);
  const Word guess = symbol - type.member_symbols[0];
  if (guess < type.member_symbols.size() && type.member_symbols[guess] == symbol) [[likely]]
    return guess;
  const auto symbol_at = [&](Word position) { return type.member_symbols[position]; };
  const auto found = std::ranges::lower_bound(type.by_symbol, symbol, {}, symbol_at);
  return found != type.by_symbol.end() && symbol_at(*found) == symbol ? *found : kNoMember;
}

// An int widens to a float, and a negative time becomes 0.
inline Code to_word(const Schema& schema, Roster roster, TypeId type, const Value& value, Word& word) {
  const Type& wanted = schema.types[type];
  if (value.kind() != wanted.kind && (value.kind() != Kind::Int || wanted.kind != Kind::Float)) return Code::WrongType;
  word = Access::bits(value);
  if (wanted.kind == Kind::Float) {
    // By its bits, since `set` runs in the host's floating-point mode.
    const float real = value.as_float();
    if (!is_finite(real)) return Code::WrongType;
    word = type == kTimerType && has_minus_sign(real) ? 0 : finite_word(real);
  } else if (wanted.kind == Kind::Enum) {
    word = enum_position(wanted, value);
    if (word == kNoMember) return Code::WrongType;
  } else if (wanted.kind == Kind::Object && !value.is_none()) {
    word = object_id(schema, roster, value);
    if (word == 0) return Code::Stale;
    if (!wanted.holds(word)) return Code::WrongType;
  }
  return Code::Ok;
}
// For a type that may be kVectorType.
Code to_whole_words(const Schema& schema, Roster roster, TypeId type, const Value& value, Word* words);
// For a row. Too few or too many values are the wrong type.
Code to_words(const Schema& schema, Roster roster, std::span<const TypeId> types, std::span<const Value> values,
              Word* words);

// True if two rows are equal, but for vectors that are nearer than the tolerance.
bool are_alike(std::span<const TypeId> types, const Word* one, const Word* other, float tolerance);

// True if it is put to the host or to a layer, and an object among its arguments is none.
bool is_asked_at_none(const Schema& schema, const Extern& asked, const Word* arguments);

}  // namespace dandori::detail
