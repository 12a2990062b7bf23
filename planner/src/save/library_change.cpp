#include "save/library_change.hpp"

namespace dandori::detail {

LibraryChange::~LibraryChange() {
  const std::span<LoadedModule*> all = data_.modules.span();
  const std::uint32_t replaced = std::exchange(data_.first_module, 0);
  const auto unwanted = is_kept_ ? all.first(replaced) : all.subspan(old_modules_);
  for (LoadedModule* module : unwanted) drop(module);
  if (is_kept_) std::shift_left(all.begin(), all.end(), replaced);
  data_.modules.truncate(all.size() - unwanted.size());
  if (is_kept_) return;
  data_.objects.truncate(old_objects_);
  data_.schema = std::move(old_schema_);
  // The host may have bound what only the new modules declare.
  let_bindings_lapse();
}

// A binding that lacks its declaration is then no error.
void LibraryChange::let_bindings_lapse() {
  for (ExternBinding& entry : data_.bindings) entry.may_lapse = true;
  for (NamedAction& entry : data_.actions) entry.may_lapse = true;
}

Result<Schema*> LibraryChange::add(const Extension& extension) {
  for (const ModuleFile& file : extension.modules) {
    if (const auto added = library_.add(file.bytes, file.label); !added) return added.error();
  }
  for (const NewObject& object : extension.objects) {
    // A level may come in again.
    const auto is_it = [&](const HostObject& known) { return known.name == object.name && known.type == object.type; };
    if (std::ranges::any_of(data_.objects.span().first(old_objects_), is_it)) continue;
    if (const auto added = library_.declare(object.type, object.name, object.origin); !added) return added.error();
  }
  return current_schema(library_);
}

Result<Schema*> LibraryChange::replace(std::span<const ModuleFile> modules) {
  data_.first_module = old_modules_;
  data_.schema = {};
  let_bindings_lapse();
  return add({modules});
}

Result<void> check_bindings(const LibraryData& library, const Schema& before, const Schema& after) {
  const auto type_name = [](const ParameterInfo& parameter) { return parameter.type->name; };
  for (const ExternInfo& old : before.extern_infos) {
    const bool is_action = old.result == nullptr;
    const bool is_bound =
        is_action ? std::ranges::find(library.actions, old.name, &NamedAction::name) != library.actions.end()
                  : std::ranges::find(library.bindings, old.name, &ExternBinding::name) != library.bindings.end();
    for (const ExternInfo& now : after.extern_infos) {
      if (!is_bound || now.name != old.name || (now.result == nullptr) != is_action || now.is_query != old.is_query)
        continue;
      const bool same_parameters = std::ranges::equal(now.parameters, old.parameters, {}, type_name, type_name);
      if (same_parameters && (is_action || now.result->name == old.result->name)) continue;
      return error_of(Code::Link,
                      {"the {} of '{}' {} changed, and the host has bound it", same_parameters ? "type" : "parameters",
                       old.name, same_parameters ? "has" : "have"});
    }
  }
  return {};
}

}  // namespace dandori::detail
