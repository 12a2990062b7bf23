// What a host tells a World about space.
#include "state/bodies.hpp"

namespace dandori {

using detail::Word;

// Of a float. One is not finite if adding 1 to its exponent carries into the sign, and the sign alone is -0.
constexpr Word kSign = 0x8000'0000;
constexpr Word kExponent = 0x7F80'0000;
constexpr Word kLowestExponentBit = 0x0080'0000;

Code World::place(std::span<const Body> bodies) {
  const detail::Schema& schema = *data_->schema;
  if (schema.body_type == 0) return bodies.empty() ? Code::Ok : Code::WrongType;
  const detail::Type& placed = schema.types[schema.body_type];
  const std::span<const detail::Variable> parts = schema.shared.span().subspan(schema.first_body_variable, 9);
  Word* columns[9];
  Word declared[9];
  for (std::size_t i = 0; i < parts.size(); ++i) {
    columns[i] = data_->store.own_dense_words(schema, parts[i]);
    if (columns[i] == nullptr) return Code::OutOfMemory;
    declared[i] = parts[i].initial;
  }
  ++data_->moves;
  Code result = Code::Ok;
  const detail::Roster roster = data_->roster();
  for (const Body& body : bodies) {
    const Word id = object_id(schema, roster, body.object);
    // By their bits and with no branch, since this runs for every body in every frame.
    const auto words = std::bit_cast<std::array<Word, 9>>(std::array{body.position, body.facing, body.velocity});
    Word carries = 0;
    for (const Word word : words) carries |= (word & kExponent) + kLowestExponentBit;
    if (!placed.holds(id) || (carries & kSign) != 0) {
      const bool is_stale = id == 0 && body.object.kind() == Kind::Object && !body.object.is_none();
      if (result == Code::Ok) result = is_stale ? Code::Stale : Code::WrongType;
      continue;
    }
    const Word cell = id - placed.first;
    for (std::size_t i = 0; i < words.size(); ++i) columns[i][cell] = (words[i] == kSign ? 0 : words[i]) ^ declared[i];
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
