// The objects that an exported agent refers to. Its values have their numbers in a list, so that the host can say once
// for each what stands for it in another World.
//
// An object that nothing stands for has to count as removed. So it is read as a free slot of its type, in which an
// object then comes and goes. The agent's next turn takes that in as it would any removal.
#pragma once

#include "dandori/save.hpp"
#include "state/state_data.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

class Reader;
class Writer;
struct Loading;

class ExportedObjects {
 public:
  ExportedObjects(const WorldData& world, Arena& arena) : world_(world), numbers_(arena), entries_(arena) {}

  // Of what has stood in a word since the World's `removals` were that many.
  std::uint32_t number_of(Word id, std::uint64_t since);
  std::uint32_t number_of(const Value& object);
  void write(Writer& out) const;

 private:
  struct Entry {
    Word id = 0;
    bool is_gone = false;
  };
  struct Number : KeyEntry {
    std::uint32_t number = 0;
  };

  std::uint32_t number_of(Entry entry);

  const WorldData& world_;
  KeyTable<Number> numbers_;
  List<Entry> entries_;
};

// What a number in the list is read as. Its id is 0 if there is neither an object nor a free slot for it.
struct ImportedObject {
  Value value;
  Word id = 0;
};

class ImportedObjects {
 public:
  ImportedObjects(WorldData& world, Loading& loading);

  void read(Reader& in);
  // Asks the host, and reports those that it has nothing for.
  std::span<const ImportedObject> map(const ImportOptions& options);
  // For once the agent has been read.
  void remove_stand_ins();

 private:
  struct Entry {
    ExportedObject object;
    Word slot = 0;
    Word generation = 0;  // 0 for one that is declared
    bool is_gone = false;
  };

  void match_by_name(bool is_same_world);
  void match_by_user();
  ImportedObject stand_in_for(std::string_view type_name);

  WorldData& world_;
  const Schema& schema_;
  Loading& loading_;
  std::span<Entry> entries_;
  std::span<std::optional<ImportedObject>> stand_ins_;  // by type
};

}  // namespace dandori::detail
