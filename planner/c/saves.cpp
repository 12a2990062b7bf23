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

DandoriCode read_modules(const DandoriModule* modules, std::size_t count, Buffer<ModuleFile>& files) {
  DANDORI_TRY(need_array(modules, count));
  DANDORI_TRY(files.take(count));
  for (std::size_t at = 0; at < count; ++at) {
    DANDORI_TRY(need_array(modules[at].bytes, modules[at].size));
    files[at] = {bytes_of(modules[at].bytes, modules[at].size), or_empty(modules[at].label)};
  }
  return DANDORI_OK;
}

DandoriCode read_new_objects(const DandoriNewObject* given, std::size_t count, Buffer<NewObject>& objects) {
  DANDORI_TRY(need_array(given, count));
  DANDORI_TRY(objects.take(count));
  for (std::size_t at = 0; at < count; ++at) {
    DANDORI_TRY(need(given[at].type, given[at].name));
    objects[at] = {given[at].type, given[at].name};
  }
  return DANDORI_OK;
}

// The new handles are made first, since nothing may fail once the world has moved over.
DandoriCode extend_with_domains(WorldObject& world, std::span<Crowd*> crowds, const Extension& extension,
                                std::span<const DandoriDomain> handles, DandoriDomain* successors) {
  Buffer<Ref<DomainObject>> objects(world.allocator);
  DANDORI_TRY(objects.take(handles.size()));
  for (std::size_t at = 0; at < handles.size(); ++at) {
    Ref<DomainObject> old;
    DANDORI_TRY(open(handles[at], old));
    DANDORI_TRY(same_library(old->library, world.library));
    objects[at] = make<DomainObject>(world.allocator, world.library, old->domain);
    DANDORI_TRY(publish(objects[at], &successors[at]));
  }
  // A Domain has no empty state, so a Buffer cannot hold it.
  const std::size_t bytes = std::max<std::size_t>(handles.size(), 1) * sizeof(Domain);
  auto* const domains = static_cast<Domain*>(detail::allocate(world.allocator, bytes));
  if (domains == nullptr) return code_of(Code::OutOfMemory);
  for (std::size_t at = 0; at < handles.size(); ++at) std::construct_at(domains + at, objects[at]->domain);
  const DandoriCode code =
      code_of(extend(world.library->library, extension, world.world, crowds, {domains, handles.size()}));
  for (std::size_t at = 0; at < handles.size(); ++at) objects[at]->domain = domains[at];
  std::destroy_n(domains, handles.size());
  detail::release(world.allocator, domains, bytes);
  return code;
}

Value map_object_in_c(void* user, const ExportedObject& object) {
  const DandoriImportOptions& options = *static_cast<DandoriImportOptions*>(user);
  const DandoriExportedObject given = {to_c(object.type), to_c(object.name), object.user};
  DandoriValue here = to_c(object.match);
  options.map_object(options.user, &given, &here);
  std::span<const DandoriValue> row(&here, 1);
  // What is no value at all fares as any other that is no object.
  return take_value(row).value_or(Value(0));
}

// `body` is called with the Checkpoint, the World and its Crowds.
template <class Body>
DandoriCode with_checkpoint(DandoriCheckpoint handle, DandoriWorld world, const DandoriCrowd* crowds, std::size_t count,
                            const Body& body) {
  Ref<CheckpointObject> object;
  DANDORI_TRY(open(handle, object));
  return with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    DANDORI_TRY(same_library(object->library, it.library));
    return code_of(body(object->checkpoint, it.world, all));
  });
}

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
  LossListener listener{on_loss, user};
  return with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    Buffer<ModuleFile> files(it.allocator);
    DANDORI_TRY(read_modules(modules, module_count, files));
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

DandoriCode dandori_extend(DandoriWorld world, const DandoriCrowd* crowds, size_t count,
                           const DandoriExtension* extension, const DandoriDomain* domains, DandoriDomain* successors,
                           size_t domain_count) {
  DANDORI_TRY(need_array(domains, domain_count));
  DANDORI_TRY(need_array(successors, domain_count));
  if (domain_count != 0 && domains == successors)
    return fail(Code::WrongType, {"the successors need an array of their own"});
  std::fill_n(successors, domain_count, 0);
  DANDORI_TRY(need(extension));
  const DandoriCode code = with_crowds(world, crowds, count, [&](WorldObject& it, std::span<Crowd*> all) {
    Buffer<ModuleFile> files(it.allocator);
    Buffer<NewObject> objects(it.allocator);
    DANDORI_TRY(read_modules(extension->modules, extension->module_count, files));
    DANDORI_TRY(read_new_objects(extension->objects, extension->object_count, objects));
    return extend_with_domains(it, all, {files.span(), objects.span()}, {domains, domain_count}, successors);
  });
  if (code == DANDORI_OK) return code;
  for (DandoriDomain& successor : std::span(successors, domain_count)) {
    if (successor != 0) remove_handle(std::exchange(successor, 0));
  }
  return code;
}

DandoriCode dandori_domain_relink(DandoriDomain domain, DandoriDomain* successor) {
  DANDORI_TRY(clear(successor));
  return with<DomainObject>(domain, [&](const Ref<DomainObject>& it) {
    const Result<Domain> linked = it->library->library.relink(it->domain);
    return linked ? publish(make<DomainObject>(it->allocator, it->library, *linked), successor) : code_of(linked);
  });
}

DandoriCode dandori_checkpoint_create(DandoriLibrary library, DandoriCheckpoint* checkpoint) {
  DANDORI_TRY(clear(checkpoint));
  return with<LibraryObject>(library, [&](const Ref<LibraryObject>& it) {
    return publish(make<CheckpointObject>(it->allocator, it), checkpoint);
  });
}

DandoriCode dandori_checkpoint_take(DandoriCheckpoint checkpoint, DandoriWorld world, const DandoriCrowd* crowds,
                                    size_t count) {
  return with_checkpoint(checkpoint, world, crowds, count,
                         [](Checkpoint& it, World& of, std::span<Crowd*> all) { return it.take(of, all); });
}

DandoriCode dandori_checkpoint_roll_back(DandoriCheckpoint checkpoint, DandoriWorld world, const DandoriCrowd* crowds,
                                         size_t count) {
  return with_checkpoint(checkpoint, world, crowds, count,
                         [](Checkpoint& it, World& of, std::span<Crowd*> all) { return it.roll_back(of, all); });
}

DandoriCode dandori_agent_export(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user) {
  DANDORI_TRY(need(write));
  Writer writer{write, user};
  return with_crowd(crowd, [&](Crowd& it) { return export_agent(it, agent_of(agent), writer.sink()); });
}

DandoriCode dandori_agent_detach(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return detach_agent(it, agent_of(agent)); });
}

DandoriCode dandori_crowd_import(DandoriCrowd crowd, const void* exported, size_t size,
                                 const DandoriImportOptions* options, DandoriAgent* agent) {
  DANDORI_TRY(clear(agent));
  DANDORI_TRY(need_array(exported, size));
  DandoriImportOptions given = options == nullptr ? DandoriImportOptions{} : *options;
  ImportOptions wanted = {.user = &given, .is_same_world = given.is_same_world != 0};
  if (given.map_object != nullptr) wanted.map_object = map_object_in_c;
  if (given.agent_user != nullptr) wanted.agent_user = *given.agent_user;
  LossListener listener{given.on_loss, given.user};
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) {
    const Result<Agent> added =
        import_agent(it->world->library->library, bytes_of(exported, size), *it->crowd, wanted, listener.report());
    if (added) *agent = to_c(*added);
    return code_of(added);
  });
}

DandoriCode dandori_agent_capture(DandoriCrowd crowd, DandoriAgent agent, DandoriWrite write, void* user) {
  DANDORI_TRY(need(write));
  Writer writer{write, user};
  return with<CrowdObject>(
      crowd, [&](const Ref<CrowdObject>& it) { return code_of(capture(*it->crowd, agent_of(agent), writer.sink())); });
}
