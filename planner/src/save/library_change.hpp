// A LibraryChange gives a Library other modules or more of them, and takes that back unless it is kept.
#pragma once

#include "dandori/save.hpp"
#include "library/domain_data.hpp"

namespace dandori::detail {

class LibraryChange {
 public:
  explicit LibraryChange(Library& library) : library_(library), data_(*Access::data(library)) {}
  LibraryChange(const LibraryChange&) = delete;
  LibraryChange& operator=(const LibraryChange&) = delete;
  ~LibraryChange();

  // One of these two, once. They give the new Schema.
  Result<Schema*> add(const Extension& extension);
  Result<Schema*> replace(std::span<const ModuleFile> modules);
  void keep() { is_kept_ = true; }

 private:
  void let_bindings_lapse();

  Library& library_;
  LibraryData& data_;
  std::uint32_t old_modules_ = data_.modules.size();
  std::uint32_t old_objects_ = data_.objects.size();
  Shared<Schema> old_schema_{data_.schema.get()};
  bool is_kept_ = false;
};

// Fails if something that the host has bound has other types now, since its code was written for the old ones.
Result<void> check_bindings(const LibraryData& library, const Schema& before, const Schema& after);

}  // namespace dandori::detail
