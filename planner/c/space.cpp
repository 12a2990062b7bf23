// Bodies, the up axis, and a ground of the host's callbacks.
#include "calls.hpp"
#include "state/state_data.hpp"

namespace dandori::c {
namespace {

static_assert(static_cast<int>(Up::Z) == DANDORI_UP_Z);

const DandoriGround& ground_of(void* callbacks) { return *static_cast<const DandoriGround*>(callbacks); }

template <auto Callback, class... Places>
bool ask_whether(void* callbacks, void* scratch, Places... places) {
  return (ground_of(callbacks).*Callback)(ground_of(callbacks).user, scratch, to_c(places)...) != 0;
}

Vec3 ask_nearest_walkable(void* callbacks, void* scratch, Vec3 place) {
  DandoriVec3 nearest = to_c(place);
  ground_of(callbacks).nearest_walkable(ground_of(callbacks).user, scratch, to_c(place), &nearest);
  return from_c(nearest);
}

float ask_path_length(void* callbacks, void* scratch, Vec3 from, Vec3 to) {
  return ground_of(callbacks).path_length(ground_of(callbacks).user, scratch, to_c(from), to_c(to));
}

void* ask_for_scratch(void* callbacks) { return ground_of(callbacks).make_scratch(ground_of(callbacks).user); }

// What is null stays so, for the runtime's defaults.
Ground ground_calling(DandoriGround& from) {
  Ground ground = {.user = &from, .free_scratch = from.free_scratch};
  if (from.walkable != nullptr) ground.walkable = ask_whether<&DandoriGround::walkable, Vec3>;
  if (from.nearest_walkable != nullptr) ground.nearest_walkable = ask_nearest_walkable;
  if (from.clear_line != nullptr) ground.clear_line = ask_whether<&DandoriGround::clear_line, Vec3, Vec3>;
  if (from.reachable != nullptr) ground.reachable = ask_whether<&DandoriGround::reachable, Vec3, Vec3>;
  if (from.path_length != nullptr) ground.path_length = ask_path_length;
  if (from.make_scratch != nullptr) ground.make_scratch = ask_for_scratch;
  return ground;
}

bool has_placed_type(const World& world, std::string_view name) {
  const detail::Schema& schema = *detail::Access::data(world)->schema;
  const detail::TypeId* type = schema.type_ids.find(name);
  return type != nullptr && schema.type_infos[*type].placed;
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_world_place(DandoriWorld world, const DandoriBody* bodies, size_t count) {
  DANDORI_TRY(need_array(bodies, count));
  return with<WorldObject>(world, [&](const auto& it) {
    const Code code = it->world.place(from_c(bodies, count));
    if (code != Code::WrongType) return code_of(code);
    return fail(code, {"an object is not of a placed type, or one of its vectors is not finite"});
  });
}

DandoriCode dandori_world_set_up(DandoriWorld world, int32_t up) {
  Up axis = Up::Y;
  DANDORI_TRY(read_up(up, axis));
  return with<WorldObject>(world, [&](const auto& it) { return code_of(it->world.set_up(axis)); });
}

DandoriCode dandori_world_set_ground(DandoriWorld world, const DandoriGround* ground) {
  if (ground != nullptr && ground->free_scratch != nullptr) DANDORI_TRY(need(ground->make_scratch));
  return with<WorldObject>(world, [&](const Ref<WorldObject>& it) {
    if (ground == nullptr) return it->set_ground({}, {});
    it->callbacks = *ground;
    return it->set_ground(ground_calling(it->callbacks), {});
  });
}

DandoriCode dandori_crowd_bodies_near(DandoriCrowd crowd, const char* type, DandoriVec3 place, float radius,
                                      DandoriBody* bodies, size_t capacity, size_t* count) {
  DANDORI_TRY(need(type, count));
  DANDORI_TRY(need_array(bodies, capacity));
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) -> DandoriCode {
    *count = it->crowd->bodies_near(type, from_c(place), radius, from_c(bodies, capacity));
    if (*count > 0 || has_placed_type(it->world->world, type)) return DANDORI_OK;
    return fail(Code::NotFound, {"there is no placed type '", type, "'"});
  });
}
