#include "replay/scratch_memory.hpp"

namespace dandori::detail {
namespace {

std::array<Word, 3> cell_key(const Variable& variable, std::uint64_t cell) {
  return {variable.info.handle.id, static_cast<Word>(cell), static_cast<Word>(cell >> 32)};
}

}  // namespace

ScratchMemory::ScratchMemory(const Snapshot& snapshot, ExternAnswers& answers, Arena& arena)
    : snapshot_(snapshot),
      answers_(&answers),
      own_words_(arena.copy(std::span(snapshot.own_words, snapshot.domain->program.layout.word_count())).data()),
      shared_words_(arena.copy(std::span(snapshot.shared_words, snapshot.domain->schema->layout.word_count())).data()),
      written_(arena),
      faults_(arena) {}

Word ScratchMemory::read(const Variable& variable, std::uint64_t cell) {
  if (variable.storage == Storage::Inline) return variable.read(words_of(variable), cell);
  const Cell* written = written_.find(cell_key(variable, cell));
  return written != nullptr ? written->value : snapshot_.read(variable, cell);
}

void ScratchMemory::write(const Variable& variable, std::uint64_t cell, Word value) {
  if (variable.storage == Storage::Inline) return variable.write(words_of(variable), cell, value);
  written_.find_or_add(cell_key(variable, cell)).entry->value = value;
}

Word ScratchMemory::ask(std::uint32_t extern_index, const Word* arguments) {
  return answers_->ask(snapshot_, extern_index, arguments);
}

void ScratchMemory::note(Fault fault, const Origin& origin) {
  const auto same = [&](const Noted& noted) { return noted.fault == fault && noted.origin.node == origin.node; };
  if (std::ranges::none_of(faults_, same)) faults_.push({fault, origin});
}

}  // namespace dandori::detail
