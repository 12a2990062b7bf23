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
