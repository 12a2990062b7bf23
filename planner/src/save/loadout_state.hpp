// A Loadout in a save, and linking it again with the modules that there are now.
#pragma once

#include "library/same_loadout.hpp"
#include "save/loader.hpp"

namespace dandori::detail {

void write_loadout(Writer& out, const Loadout& loadout);

// It keeps the Domains that it has linked.
class LoadoutLinker {
 public:
  // A strict one fails where an agent is gone or a skill's use no longer fits. Otherwise those are a Loss.
  LoadoutLinker(Library& library, const Schema& schema, Loading& loading, bool is_strict)
      : library_(library), schema_(schema), loading_(loading), is_strict_(is_strict), domains_(loading.arena) {}
  LoadoutLinker(const LoadoutLinker&) = delete;
  LoadoutLinker& operator=(const LoadoutLinker&) = delete;
  ~LoadoutLinker();

  // Without the agent, the skills and the parameters that are gone.
  Loadout read(Reader& in);
  // With as many of its skills and weights as still apply. It fails through the Loading.
  const DomainData& link(Loadout loadout);
  // In the order in which they were linked.
  std::span<const DomainData* const> domains() const { return domains_.span(); }

 private:
  const DomainData* try_link(const Loadout& loadout);
  template <class Entry>
  void add_each(const Loadout& loadout, std::span<const Entry>& entries, std::span<const Entry> wanted, Loss::What what,
                std::string_view Entry::*name);

  Library& library_;
  const Schema& schema_;
  Loading& loading_;
  bool is_strict_;
  List<const DomainData*> domains_;
  std::optional<Error> failure_;
};

}  // namespace dandori::detail
