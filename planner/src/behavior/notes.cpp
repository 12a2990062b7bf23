#include "behavior/notes.hpp"

namespace dandori::detail {

Note Notes::find_by_arguments(Note::Is is, std::uint32_t key, const Word* arguments) const {
  for (const Note note : *this) {
    if (note.is() != is || note.key() != key) continue;
    if (std::equal(note.arguments().begin(), note.arguments().end(), arguments)) return note;
  }
  return Note();
}

Note Notes::add(const Allocator& allocator, Note::Is is, std::uint32_t key, Time until,
                std::span<const Word> arguments) {
  const std::uint32_t fields = Note::field_words(is);
  const Note note = add_blank(allocator, is, key, until, fields + arguments.size());
  if (note) std::ranges::copy(arguments, std::fill_n(note.body(), fields, 0));
  return note;
}

Note Notes::add_blank(const Allocator& allocator, Note::Is is, std::uint32_t key, Time until, std::size_t body_words) {
  const std::size_t size = Note::kHeader + body_words;
  if (!reserve(allocator, size)) return Note();
  const Note note = end();
  words_.resize(words_.size() + size);
  note.words_[0] = static_cast<Word>(is);
  note.words_[1] = static_cast<Word>(size);
  note.words_[2] = key;
  note.set_until(until);
  note.set_dependencies(0);
  kinds_ |= bit_of(is);
  return note;
}

void Notes::erase(Note note) {
  DANDORI_ASSERT(note.words_ >= words_.begin() && note.words_ + note.size() <= words_.end());
  const std::uint32_t size = note.size();
  std::copy(note.words_ + size, words_.end(), note.words_);
  words_.resize(words_.size() - size);
  kinds_ = 0;
  for (const Note left : *this) kinds_ |= bit_of(left.is());
}

std::span<const TypeId> argument_types(const DomainData& domain, Note::Is is, std::uint32_t key) {
  const Program& program = domain.program;
  switch (is) {
    case Note::Is::StepFailures:
    case Note::Is::Misses:
    case Note::Is::Excluded: return program.alternatives[key].bindings;
    case Note::Is::DeadEnd: return program.tasks[key].parameters;
    case Note::Is::GoalFailures:
    case Note::Is::Rest: return program.behaviors.goals[key].identity();
    case Note::Is::Tally:
    case Note::Is::Cue:
    case Note::Is::Forced: return program.behaviors.goals[key].parameters;
    case Note::Is::Mail: return program.payloads[key];
    case Note::Is::Place:
    case Note::Is::Asking: return domain.schema->resources[key].parameters;
    default: return {};
  }
}

void indices_of(const Variable& variable, std::uint64_t cell, Word* indices) {
  DANDORI_ASSERT(cell < variable.cells);
  for (std::size_t i = variable.axes.size(); i-- > 0; cell /= variable.axes[i].count) {
    indices[i] = variable.axes[i].first + static_cast<Word>(cell % variable.axes[i].count);
  }
}

std::uint32_t history_size(const Schema& schema, const Preference& preference) {
  std::uint32_t count = 1;
  for (const TypeId type : preference.parameters) count *= schema.types[type].count;
  return count;
}

void history_arguments(const Schema& schema, const Preference& preference, std::uint32_t position, Word* arguments) {
  for (std::size_t i = preference.parameters.size(); i-- > 0;) {
    const Type& type = schema.types[preference.parameters[i]];
    arguments[i] = type.first + position % type.count;
    position /= type.count;
  }
}

}  // namespace dandori::detail
