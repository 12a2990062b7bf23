#include "calls.hpp"
#include "dandori/capture.hpp"

namespace dandori::c {
namespace {

struct LossListener {
  DandoriOnLoss on_loss;
  void* user;

  LossReport report() {
    const auto tell = [](void* self, const Loss& loss) {
      const LossListener& listener = *static_cast<LossListener*>(self);
      const DandoriLoss given = {to_c(describe(loss.what)), to_c(loss.name), loss.crowd, to_c(loss.agent)};
      if (listener.on_loss != nullptr) listener.on_loss(listener.user, &given);
    };
    return {tell, this};
  }
};

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_save(DandoriWorld world, const DandoriCrowd* crowds, size_t count, DandoriWrite write, void* user) {
  DANDORI_TRY(need(write));
  Writer writer{write, user};
  return with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    return code_of(save(it.world, all, writer.sink()));
  });
}

DandoriCode dandori_restore(DandoriWorld world, const DandoriCrowd* crowds, size_t count, const void* save, size_t size,
                            DandoriOnLoss on_loss, void* user) {
  DANDORI_TRY(need_array(save, size));
  LossListener listener{on_loss, user};
  return with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    return code_of(restore(it.library->library, bytes_of(save, size), it.world, all, listener.report()));
  });
}

DandoriCode dandori_reload(DandoriWorld world, const DandoriCrowd* crowds, size_t count, const DandoriModule* modules,
                           size_t module_count, DandoriOnLoss on_loss, void* user) {
  DANDORI_TRY(need_array(modules, module_count));
  LossListener listener{on_loss, user};
  return with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    Buffer<ModuleFile> files(it.allocator);
    DANDORI_TRY(files.take(module_count));
    for (std::size_t at = 0; at < module_count; ++at) {
      DANDORI_TRY(need_array(modules[at].bytes, modules[at].size));
      files[at] = {bytes_of(modules[at].bytes, modules[at].size), or_empty(modules[at].label)};
    }
    return code_of(reload(it.library->library, files.span(), it.world, all, listener.report()));
  });
}

DandoriCode dandori_agent_equip(DandoriCrowd crowd, DandoriAgent agent, DandoriDomain domain) {
  Ref<CrowdObject> it;
  Ref<DomainObject> of;
  DANDORI_TRY(open(crowd, it));
  DANDORI_TRY(open(domain, of));
  DANDORI_TRY(same_library(of->library, it->world->library));
  return code_of(it->crowd->equip(agent_of(agent), of->domain));
}

DandoriCode dandori_agent_capture(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user) {
  DANDORI_TRY(need(write));
  Writer writer{write, user};
  return with<CrowdObject>(
      crowd, [&](const Ref<CrowdObject>& it) { return code_of(capture(*it->crowd, agent_of(agent), writer.sink())); });
}
