// Converting between the host's Values and the runtime's Words.
//
// A Value stands for a name, so it outlasts a link. A Word is a bare number that means something only with its type and
// its Schema, such as an object's id, and so it can index a table.
#pragma once

#include "program/question.hpp"
#include "program/schema.hpp"
#include "support/access.hpp"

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
Value to_value(const Schema& schema, Roster roster, TypeId type, Word word);
// Of a type that may be kVectorType.
inline Value to_whole_value(const Schema& schema, Roster roster, TypeId type, const Word* words) {
  return type == kVectorType ? Value(vector_at(words)) : to_value(schema, roster, type, *words);
}
// Of a row. Returns how many values it has, which is fewer than its words if some are vectors.
std::size_t to_values(const Schema& schema, Roster roster, std::span<const TypeId> types, const Word* words,
                      Value* values);

// An int widens to a float, and a negative time becomes 0.
Code to_word(const Schema& schema, Roster roster, TypeId type, const Value& value, Word& word);
// For a type that may be kVectorType.
Code to_whole_words(const Schema& schema, Roster roster, TypeId type, const Value& value, Word* words);
// For a row. Too few or too many values are the wrong type.
Code to_words(const Schema& schema, Roster roster, std::span<const TypeId> types, std::span<const Value> values,
              Word* words);

// True if two rows are equal, but for vectors that are nearer than the tolerance.
bool are_alike(std::span<const TypeId> types, const Word* one, const Word* other, float tolerance);

// True if it is put to the host or to a layer, and an object among its arguments is none.
bool is_asked_at_none(const Schema& schema, const Extern& asked, const Word* arguments);

// The id of a declared or living object, or else 0.
Word object_id(const Schema& schema, Roster roster, const Value& object);

}  // namespace dandori::detail
