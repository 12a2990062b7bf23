// What `push`, `remove` and `clear` do to the cells of a list, wherever those are kept.
#pragma once

#include "module/module.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

// `cells` has `read(variable, cell)` and `write(variable, cell, value)`. Those past the end are kept at their declared
// value, so that equal lists are equal states.
template <class Cells>
void apply_list_edit(Cells& cells, const Variable& list, module::Op edit, Word item) {
  const Word size = cells.read(list.list_size(), 0);
  DANDORI_ASSERT(size <= list.cells);
  Word kept = 0;
  if (edit == module::Op::Push) {
    if (size == list.cells) return;
    cells.write(list, size, item);
    kept = size + 1;
  } else if (edit == module::Op::Remove) {
    while (kept < size && cells.read(list, kept) != item) ++kept;
    if (kept == size) return;
    for (; kept + 1 < size; ++kept) cells.write(list, kept, cells.read(list, kept + 1));
  }
  for (Word index = kept; index < size; ++index) cells.write(list, index, list.initial);
  cells.write(list.list_size(), 0, kept);
}

}  // namespace dandori::detail
