#include "query/questions.hpp"

#include "module/functions.hpp"
#include "query/run_query.hpp"
#include "space/grid_ground.hpp"
#include "space/grid_lines.hpp"
#include "space/points.hpp"
#include "state/layer_store.hpp"

namespace dandori::detail {
namespace {

using module::Function;

// The language's `path_length` where there is none.
constexpr float kNoPath = std::numeric_limits<float>::max();

// Calls `ask(arguments as Values)`.
template <class Ask>
auto with_values(const Snapshot& snapshot, const Extern& asked, const Word* arguments, Ask&& ask) {
  alignas(Value) std::byte room[sizeof(Value) * limits::kParameters];
  auto* values = reinterpret_cast<Value*>(room);
  return ask(std::span<const Value>(
      values, to_values(*snapshot.domain->schema, snapshot.roster, asked.parameters, arguments, values)));
}

Words ask_host(const Snapshot& snapshot, Caught& caught, const Extern& asked, const Word* arguments) {
  const Schema& schema = *snapshot.domain->schema;
  if (asked.binding.answer == nullptr || is_asked_at_none(schema, asked, arguments)) return asked.declared;
  const Value answer = with_values(snapshot, asked, arguments, [&](std::span<const Value> values) {
    return try_host(caught, asked.binding.answer, asked.binding.user, snapshot.user, values);
  });
  if (caught.blame("the extern def", asked.name)) return asked.declared;
  Words words = {};
  return to_whole_words(schema, snapshot.roster, asked.type, answer, words.data()) == Code::Ok ? words : asked.declared;
}

void list_from_host(Asker& asker, const Extern& asked, const Word* arguments, List<Word>& items) {
  const Snapshot& snapshot = asker.snapshot;
  const Schema& schema = *snapshot.domain->schema;
  if (asked.lister.list == nullptr || is_asked_at_none(schema, asked, arguments)) return;
  const std::span<Value> room(asker.surroundings.room.uninitialized<Value>(limits::kSourcePoints),
                              limits::kSourcePoints);
  const std::size_t count = with_values(snapshot, asked, arguments, [&](std::span<const Value> values) {
    return try_host(asker.surroundings.caught, asked.lister.list, asked.lister.user, snapshot.user, values, room);
  });
  asker.surroundings.caught.blame("the extern query", asked.name);
  for (const Value& item : room.first(std::min(count, room.size()))) {
    if (Words words;
        !item.is_none() && to_whole_words(schema, snapshot.roster, asked.type, item, words.data()) == Code::Ok)
      items.append({words.data(), width_of(asked.type)});
  }
}

float path_length(Asker& asker, Vec3 from, Vec3 to) {
  const WorldGround& ground = asker.snapshot.world->ground;
  if (ground.path_length == nullptr) return distance_between(from, to);
  ++asker.surroundings.paths;
  void* scratch = asker.surroundings.scratch_for(ground, asker.arena);
  const float length = ask_host_or(-1, asker.surroundings.caught, "the Ground's `path_length`", ground.path_length,
                                   ground.user, scratch, from, to);
  asker.surroundings.note_ground_work(work_of_latest_path(ground, scratch), kWorkOfPath);
  return is_finite(length) && length >= 0 ? length : kNoPath;
}

bool is_reachable(Asker& asker, Vec3 from, Vec3 to) {
  const WorldGround& ground = asker.snapshot.world->ground;
  if (ground.reachable == nullptr) return ground.path_length == nullptr || path_length(asker, from, to) != kNoPath;
  ++asker.surroundings.paths;
  return ask_host_or(false, asker.surroundings.caught, "the Ground's `reachable`", ground.reachable, ground.user,
                     asker.surroundings.scratch_for(ground, asker.arena), from, to);
}

Words ask_ground(Asker& asker, Function function, const Word* arguments) {
  const WorldGround& ground = asker.snapshot.world->ground;
  const Vec3 place = vector_at(arguments);
  const auto scratch = [&] { return asker.surroundings.scratch_for(ground, asker.arena); };
  const auto truth = [](bool holds) { return Words{holds ? 1U : 0U}; };
  switch (function) {
    case Function::Walkable:
      return truth(ground.walkable == nullptr ||
                   ask_host_or(false, asker.surroundings.caught, "the Ground's `walkable`", ground.walkable,
                               ground.user, scratch(), place));
    case Function::NearestWalkable: {
      const Vec3 nearest = ground.nearest_walkable == nullptr
                               ? place
                               : ask_host_or(place, asker.surroundings.caught, "the Ground's `nearest_walkable`",
                                             ground.nearest_walkable, ground.user, scratch(), place);
      asker.surroundings.note_ground_work(work_of_nearest(ground, place, nearest), kWorkOfPlace);
      return words_of(is_finite(nearest) ? nearest : place);
    }
    case Function::ClearLine:
      return truth(has_clear_line(ground, asker.surroundings, asker.arena, place, vector_at(arguments + 3)));
    case Function::Reachable: return truth(is_reachable(asker, place, vector_at(arguments + 3)));
    case Function::PathLength: return {float_word(path_length(asker, place, vector_at(arguments + 3)))};
    default: unreachable();
  }
}

float ask_layer(const WorldData& world, const Extern& asked, const Word* arguments) {
  if (const auto& stand_in = world.layer_stand_in; stand_in.read != nullptr)
    return call_host(stand_in.read, stand_in.user, asked, arguments);
  return world.layers->read(asked.subject, arguments);
}

Words answer_value(Asker& asker, const Extern& asked, const Word* arguments) {
  if (asked.question == Question::HostDef) return ask_host(asker.snapshot, asker.surroundings.caught, asked, arguments);
  asker.work += work_of(asked);
  switch (asked.question) {
    case Question::Ground: return ask_ground(asker, static_cast<Function>(asked.subject), arguments);
    case Question::Layer: return {float_word(ask_layer(*asker.snapshot.world, asked, arguments))};
    case Question::IsZUp: return {asker.snapshot.world->up == Up::Z ? 1U : 0U};
    default: unreachable();
  }
}

void list_items(Asker& asker, const Extern& asked, const Word* arguments, List<Word>& items) {
  // Finding and copying so many words is about one unit.
  constexpr std::uint32_t kWordsInUnit = 8;
  constexpr std::uint32_t kWorkOfNear = 4;
  switch (asked.question) {
    case Question::HostQuery: asker.work += work_of(asked); return list_from_host(asker, asked, arguments, items);
    case Question::Query:
      return run_query(asker, asker.snapshot.domain->program.queries[asked.subject], arguments, items);
    case Question::Near:
      asker.surroundings.bodies.list_within(Bodies(asker.snapshot), asked.subject, vector_at(arguments),
                                            as_float(arguments[3]), items);
      // For each that it finds, the index has passed over about one more.
      asker.work += kWorkOfNear + items.size() * 2 / 3;
      return;
    case Question::Points:
      list_points(static_cast<Function>(asked.subject), arguments, asker.snapshot.world->up, items);
      asker.work += 1 + items.size() / kWordsInUnit;
      return;
    default: unreachable();
  }
}

}  // namespace

std::uint32_t work_of(const Extern& asked) {
  DANDORI_ASSERT(asked.is_outside());
  if (asked.question == Question::HostQuery) return kWorkOfRay;
  if (asked.question != Question::Ground) return 0;
  const auto function = static_cast<Function>(asked.subject);
  return function < Function::ClearLine ? kWorkOfPlace : function == Function::ClearLine ? kWorkOfRay : kWorkOfPath;
}

bool has_clear_line(const WorldGround& ground, Surroundings& surroundings, Arena& arena, Vec3 from, Vec3 to) {
  if (ground.clear_line == nullptr) return true;
  ++surroundings.rays;
  if (const GridData* grid = grid_for_lines(ground)) {
    const GridPlace start = grid->locate(from);
    const GridPlace end = grid->locate(to);
    surroundings.note_ground_work(work_of_line(*grid, start, end), kWorkOfRay);
    return is_in_sight(*grid, start, end);
  }
  return ask_host_or(false, surroundings.caught, "the Ground's `clear_line`", ground.clear_line, ground.user,
                     surroundings.scratch_for(ground, arena), from, to);
}

Word answer_word(Asker& asker, const Extern& asked, const Word* arguments) {
  DANDORI_ASSERT(asked.part == 0 && has_one_word(asked));
  return answer_value(asker, asked, arguments)[0];
}

std::span<const Word> answer_words(Asker& asker, const Extern& asked, const Word* arguments) {
  DANDORI_ASSERT(asked.part == 0);
  if (!asked.is_list()) {
    const Words words = answer_value(asker, asked, arguments);
    return asker.arena.copy(std::span(words.data(), width_of(asked.type)));
  }
  List<Word> items(asker.surroundings.room);
  with_room(asker.surroundings, asker.arena, [&] { list_items(asker, asked, arguments, items); });
  return asker.arena.copy(items);
}

}  // namespace dandori::detail
