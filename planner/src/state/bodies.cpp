// What a host tells a World about space.
#include "state/bodies.hpp"

#include <cstddef>
#include <cstring>

namespace dandori {

using detail::Word;

namespace {

// Of a float. One is not finite if adding 1 to its exponent carries into the sign, and the sign alone is -0.
constexpr Word kSign = 0x8000'0000;
constexpr Word kExponent = 0x7F80'0000;
constexpr Word kLowestExponentBit = 0x0080'0000;

// Its three vectors, with which it ends.
constexpr std::size_t kWordsOfBody = 9;
static_assert(offsetof(Body, position) + kWordsOfBody * sizeof(Word) == sizeof(Body));
// The words of so many are gone through in one loop, which a compiler can vectorise.
constexpr std::size_t kBodiesInBatch = 32;

// Turns each -0 into 0. False if one is not finite.
bool clean_floats(std::span<Word> words) {
  Word carries = 0;
  for (Word& word : words) {
    carries |= (word & kExponent) + kLowestExponentBit;
    word = word == kSign ? 0 : word;
  }
  return (carries & kSign) == 0;
}

}  // namespace

Code World::place(std::span<const Body> bodies) {
  const detail::Schema& schema = *data_->schema;
  if (schema.body_type == 0) return bodies.empty() ? Code::Ok : Code::WrongType;
  const detail::Type& placed = schema.types[schema.body_type];
  const std::span<const detail::Variable> parts =
      schema.shared.span().subspan(schema.first_body_variable, kWordsOfBody);
  Word* columns[kWordsOfBody];
  Word declared[kWordsOfBody];
  for (std::size_t i = 0; i < parts.size(); ++i) {
    columns[i] = data_->store.own_dense_words(schema, parts[i]);
    if (columns[i] == nullptr) return Code::OutOfMemory;
    declared[i] = parts[i].initial;
  }
  ++data_->moves;
  Code result = Code::Ok;
  const detail::Roster roster = data_->roster();
  while (!bodies.empty()) {
    const std::span<const Body> batch = bodies.first(std::min(bodies.size(), kBodiesInBatch));
    bodies = bodies.subspan(batch.size());
    Word all_words[kBodiesInBatch * kWordsOfBody];
    Word* words = all_words;
    for (const Body& body : batch) {
      const auto* vectors = reinterpret_cast<const std::byte*>(&body) + offsetof(Body, position);
      std::memcpy(std::exchange(words, words + kWordsOfBody), vectors, kWordsOfBody * sizeof(Word));
    }
    const bool are_finite = clean_floats({all_words, words});
    words = all_words;
    for (const Body& body : batch) {
      const std::span<Word> own(std::exchange(words, words + kWordsOfBody), kWordsOfBody);
      const Word id = object_id(schema, roster, body.object);
      if (!placed.holds(id) || !(are_finite || clean_floats(own))) [[unlikely]] {
        const bool is_stale = id == 0 && body.object.kind() == Kind::Object && !body.object.is_none();
        if (result == Code::Ok) result = is_stale ? Code::Stale : Code::WrongType;
        continue;
      }
      const Word cell = id - placed.first;
      for (std::size_t i = 0; i < kWordsOfBody; ++i) columns[i][cell] = own[i] ^ declared[i];
    }
  }
  return result;
}

Code World::set_ground(const Ground& ground) {
  if (ground.free_scratch != nullptr && ground.make_scratch == nullptr) return Code::WrongType;
  data_->ground = {ground, data_->ground.serial + 1};
  return Code::Ok;
}

Code World::set_up(Up up) {
  if (up != Up::Y && up != Up::Z) return Code::WrongType;
  data_->up = up;
  ++data_->moves;
  return Code::Ok;
}

Up World::up() const { return data_->up; }

}  // namespace dandori
