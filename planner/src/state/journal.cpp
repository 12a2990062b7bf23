#include "state/journal.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kMostStamps = 1U << 17;

Journal::Entry journal_entry(const Schema& schema, const Variable& variable) {
  Journal::Entry entry;
  if (variable.is_body) return entry;
  std::uint64_t stride = 1;
  for (auto axis = variable.axes.rbegin(); axis != variable.axes.rend(); stride *= axis++->count) {
    if (schema.types[axis->type].kind != Kind::Object) continue;
    entry = {.mask = std::bit_ceil(std::clamp(axis->count, 2U, kMostStamps)) - 1, .axis = *axis, .stride = stride};
  }
  return entry;
}

std::size_t stamp_count(const Journal::Entry& entry) { return entry.mask == 0 ? 0 : entry.mask + 1; }

}  // namespace

Journal* Journal::make(const Schema& schema) {
  std::size_t bytes =
      sizeof(Journal) + schema.objects.size() * sizeof(Epoch) + schema.layout.small_timer_words * sizeof(double);
  for (const Variable& variable : schema.shared)
    bytes += sizeof(Entry) + stamp_count(journal_entry(schema, variable)) * sizeof(Stamp);
  void* memory = allocate(schema.allocator, bytes);
  if (memory == nullptr) return nullptr;
  auto* journal = new (memory) Journal();
  journal->bytes_ = bytes;
  journal->exact_timers = reinterpret_cast<double*>(journal + 1);
  journal->touched_ = reinterpret_cast<Epoch*>(
      std::uninitialized_value_construct_n(journal->exact_timers, schema.layout.small_timer_words));
  Entry* entry = journal->entries_ =
      reinterpret_cast<Entry*>(std::uninitialized_value_construct_n(journal->touched_, schema.objects.size()));
  auto* stamps = reinterpret_cast<Stamp*>(entry + schema.shared.size());
  for (const Variable& variable : schema.shared) {
    new (entry) Entry(journal_entry(schema, variable));
    if (entry->mask != 0) entry->by_object = stamps;
    stamps = std::uninitialized_value_construct_n(stamps, stamp_count(*entry++));
  }
  return journal;
}

void Journal::mark(std::size_t variable, std::uint64_t cell, const void* writer) {
  Entry& entry = entries_[variable];
  entry.any.mark(now(), writer);
  if (entry.by_object == nullptr) return;
  const std::uint64_t object = entry.axis.first + cell / entry.stride % entry.axis.count;
  entry.by_object[object & entry.mask].mark(latest_, writer);
  touched_[object] = latest_;
}

void Journal::mark_all(std::size_t variable) {
  entries_[variable].any.mark(now(), nullptr);
  entries_[variable].all = latest_;
}

}  // namespace dandori::detail
