// What a host tells a World about space.
#include "state/bodies.hpp"

namespace dandori {

using detail::Word;

Code World::place(std::span<const Body> bodies) {
  const detail::Schema& schema = *data_->schema;
  if (schema.body_type == 0) return bodies.empty() ? Code::Ok : Code::WrongType;
  const detail::Type& placed = schema.types[schema.body_type];
  const std::span<const detail::Variable> parts = schema.shared.span().subspan(schema.first_body_variable, 9);
  Word* columns[9];
  for (std::size_t i = 0; i < parts.size(); ++i) {
    columns[i] = data_->store.own_dense_words(schema, parts[i]);
    if (columns[i] == nullptr) return Code::OutOfMemory;
  }
  ++data_->moves;
  Code result = Code::Ok;
  for (const Body& body : bodies) {
    const Word id = object_id(schema, data_->roster(), body.object);
    if (!placed.holds(id) || !detail::is_finite(body.position) || !detail::is_finite(body.facing) || !detail::is_finite(body.velocity)) {
      const bool is_stale = id == 0 && body.object.kind() == Kind::Object && !body.object.is_none();
      if (result == Code::Ok) result = is_stale ? Code::Stale : Code::WrongType;
      continue;
    }
    const auto put = [&](std::size_t first, Vec3 vector) {
      const detail::Words words = detail::words_of(vector);
      for (std::size_t i = 0; i < words.size(); ++i) columns[first + i][id - placed.first] = words[i] ^ parts[first + i].initial;
    };
    put(0, body.position);
    put(3, body.facing);
    put(6, body.velocity);
  }
  return result;
}

Code World::set_ground(const Ground& ground) {
  if (ground.free_scratch != nullptr && ground.make_scratch == nullptr) return Code::WrongType;
  data_->ground = ground;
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
