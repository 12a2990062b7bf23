#include "search/machine.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace dandori::detail {
namespace {

// A position has 44 bits. The rest tells the tables apart.
std::uint64_t overlay_key(const TableUse& use, std::uint64_t position) {
  DANDORI_ASSERT(position >> 44 == 0 && use.tag >> 20 == 0);
  return position << 20 | use.tag;
}

// These two are false if an index is none.
inline bool find_in_row(const TableUse& use, const Word* memory, std::uint32_t& cell) {
  DANDORI_ASSERT(use.is_row);
  const Word offset = memory[use.inner.slot] - use.inner.first;
  cell = use.base + offset * use.stride;
  return offset < use.inner.count;
}

inline bool find_in_square(const TableUse& use, const Word* memory, std::uint32_t& cell) {
  DANDORI_ASSERT(!use.is_row && use.indices.size() == 2);
  cell = memory[use.inner.slot] - use.inner.first;
  if (cell >= use.inner.count) return false;
  const Word outer = memory[use.outer.slot] - use.outer.first;
  cell += outer * use.inner.count;
  return outer < use.outer.count;
}

// As `compute` does. Finite operands give no NaN, and adding 0 turns -0 into 0.
Word saturate_float(float result) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  if (std::abs(result) > kLargest) [[unlikely]]
    result = std::copysign(kLargest, result);
  return std::bit_cast<Word>(result + 0.0F);
}

Word compute_quietly(const Instruction& instruction, const Word* memory) {
  Fault ignored = Fault::None;
  return compute(instruction.arith, memory[instruction.b], memory[instruction.c], memory[instruction.d], ignored);
}

constexpr Word with_bit(Word word, std::uint32_t position, Word value) {
  return (word & ~(1U << position)) | value << position;
}

}  // namespace

Machine::Machine(const DomainData& domain, const Snapshot& snapshot, ExternAnswers& answers, QueryMemory& query,
                 Arena& arena)
    : memory(arena.copy(domain.code.memory.initial).data()),
      arguments(memory + domain.code.memory.arguments),
      locals(memory + domain.code.memory.task_locals),
      stack(arena),
      state_words_(domain.code.memory.state_words()),
      snapshot_(&snapshot),
      map_(&domain.code.memory),
      domain_(&domain),
      answers_(&answers),
      query_(&query),
      arena_(&arena),

      changed_(memory + map_->changed),
      places_(arena.array<Overlay*>(kFirstPlaces / 2 * 3).data()),
      first_places_(places_) {}

void Machine::reset() {
  if (++changed_[1] == 0) {
    std::ranges::copy(map_->initial, memory);
    changed_[1] = 1;
  }
  changed_[0] = kAlwaysChanged;
  memory[map_->facts] = 0;
  load_words(snapshot_->own_words, snapshot_->shared_words);
  find_tables();
  stack.clear();
  trail = nullptr;
  if (std::exchange(newest_, nullptr) != nullptr) {
    overlay_count_ = 0;
    std::fill_n(places_ = first_places_, kFirstPlaces, nullptr);
    place_mask_ = kFirstPlaces - 1;
  }
  if (map_->prologue != nullptr) run(map_->prologue);
}

// Not inlined, which keeps it out of the loops.
[[gnu::noinline]] void Machine::overdraw() const { query_->watchdog.see_fuel(fuel); }

bool Machine::passes_rest(const Guard& guard) {
  for (std::size_t i = 0; i != guard.others.size(); ++i) {
    if (!guard.others[i].passes(memory)) return false;
  }
  return (changed_[0] & guard.code_after) == 0 || run(guard.code);
}

inline Overlay*& Machine::place_of_overlay(std::uint64_t key) const {
  for (auto at = static_cast<std::size_t>(key * kGoldenRatio >> 36);; ++at) {
    Overlay*& place = places_[at & place_mask_];
    if (place == nullptr || place->key == key) return place;
  }
}

inline Overlay* Machine::find_overlay(std::uint64_t key) const {
  return newest_ == nullptr || newest_->key == key ? newest_ : place_of_overlay(key);
}

inline Word Machine::dense_word(const TableUse& use, std::uint32_t cell) const {
  const Block* cells = tables_[use.shared][use.place].cells;
  return cells == nullptr ? use.initial : cells->words()[cell] ^ use.initial;
}

inline Word Machine::written_word(const TableUse& use, std::uint32_t cell) const {
  const Overlay* overlay = find_overlay(overlay_key(use, cell));
  return overlay != nullptr ? overlay->value : dense_word(use, cell);
}

// Where labels have addresses, each case jumps straight to the next, in half the instructions that the switch takes.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define DANDORI_CASE(name) Opcode::name : name
#else
#define DANDORI_CASE(name) Opcode::name
#endif

bool Machine::run(const Instruction* code) {
  const std::span<Word> m(memory, map_->initial.size());
  for (;; ++code) {
    const Instruction& at = *code;
    std::uint32_t cell = 0;
    const auto jump_if = [&](bool condition) {
      if (condition) code += as_int(at.d);
    };
    const auto give = [&](Word result) { m[at.a] = result; };

    const auto in_row = [&] { return find_in_row(*at.table, m.data(), cell); };
    const auto in_square = [&] { return find_in_square(*at.table, m.data(), cell); };
    const auto inline_bit = [&] { return m[at.d + cell / 32] >> (at.c + cell) % 32 & 1; };
#ifdef __GNUC__
    static const void* const kCases[] = {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a label cannot have them
#define DANDORI_OPCODE(name) &&name,
#include "lower/opcodes.def"
#undef DANDORI_OPCODE
    };
    goto* kCases[static_cast<std::size_t>(at.opcode)];
#endif
    switch (at.opcode) {
      case DANDORI_CASE(Succeed): return true;
      case DANDORI_CASE(Fail): return false;
      case DANDORI_CASE(Jump): jump_if(true); break;
      case DANDORI_CASE(JumpEqual): jump_if(m[at.a] == m[at.b]); break;
      case DANDORI_CASE(JumpNotEqual): jump_if(m[at.a] != m[at.b]); break;
      case DANDORI_CASE(JumpLessInt): jump_if(as_int(m[at.a]) < as_int(m[at.b])); break;
      case DANDORI_CASE(JumpLessEqualInt): jump_if(as_int(m[at.a]) <= as_int(m[at.b])); break;
      case DANDORI_CASE(JumpLessFloat): jump_if(as_float(m[at.a]) < as_float(m[at.b])); break;
      case DANDORI_CASE(JumpLessEqualFloat): jump_if(as_float(m[at.a]) <= as_float(m[at.b])); break;
      case DANDORI_CASE(JumpInside): jump_if(m[at.a] - at.b <= at.c); break;
      case DANDORI_CASE(JumpBitSet): jump_if((m[at.a] & at.b) != 0); break;
      case DANDORI_CASE(JumpBitClear): jump_if((m[at.a] & at.b) == 0); break;
      case DANDORI_CASE(NextMember): jump_if(!next_member(at)); break;
      case DANDORI_CASE(CountItems): give(count_items(m[at.b], m[at.c], at.d)); break;
      case DANDORI_CASE(NextCount): jump_if(!next_count(at)); break;
      case DANDORI_CASE(Spend): spend(1); break;
      case DANDORI_CASE(MemberAfter): give(member_after(at)); break;
      case DANDORI_CASE(AddWatch): give(add_watch(at)); break;
      case DANDORI_CASE(JumpUnlessWatchesHold): jump_if(!watches_hold(m[at.a])); break;
      case DANDORI_CASE(Move): give(m[at.b]); break;
      case DANDORI_CASE(AddInt): give(add_ints(m[at.b], m[at.c])); break;
      case DANDORI_CASE(SubtractInt): give(saturate_int(std::int64_t{as_int(m[at.b])} - as_int(m[at.c]))); break;
      case DANDORI_CASE(MinInt): give(static_cast<Word>(std::min(as_int(m[at.b]), as_int(m[at.c])))); break;
      case DANDORI_CASE(MaxInt): give(static_cast<Word>(std::max(as_int(m[at.b]), as_int(m[at.c])))); break;
      case DANDORI_CASE(AddFloat): give(saturate_float(as_float(m[at.b]) + as_float(m[at.c]))); break;
      case DANDORI_CASE(SubtractFloat): give(saturate_float(as_float(m[at.b]) - as_float(m[at.c]))); break;
      case DANDORI_CASE(MultiplyFloat): give(saturate_float(as_float(m[at.b]) * as_float(m[at.c]))); break;
      case DANDORI_CASE(DivideFloat):
        give(m[at.c] == 0 ? 0 : saturate_float(as_float(m[at.b]) / as_float(m[at.c])));
        break;
      case DANDORI_CASE(MinFloat): give(std::bit_cast<Word>(std::min(as_float(m[at.b]), as_float(m[at.c])))); break;
      case DANDORI_CASE(MaxFloat): give(std::bit_cast<Word>(std::max(as_float(m[at.b]), as_float(m[at.c])))); break;
      case DANDORI_CASE(ToFloat): give(std::bit_cast<Word>(static_cast<float>(as_int(m[at.b])))); break;
      case DANDORI_CASE(Compute): give(compute_quietly(at, m.data())); break;
      case DANDORI_CASE(RaiseBit): m[at.a] |= m[at.b] << at.c; break;
      case DANDORI_CASE(LoadBit): give(m[at.b] >> at.c & 1); break;
      case DANDORI_CASE(LoadInline): give(in_square() ? m[at.d + cell] : at.table->initial); break;
      case DANDORI_CASE(LoadInlineRow): give(in_row() ? m[at.d + cell] : at.table->initial); break;
      case DANDORI_CASE(LoadInlineBit): give(in_square() ? inline_bit() : at.table->initial); break;
      case DANDORI_CASE(LoadInlineBitRow): give(in_row() ? inline_bit() : at.table->initial); break;
      case DANDORI_CASE(LoadDense): give(in_square() ? dense_word(*at.table, cell) : at.table->initial); break;
      case DANDORI_CASE(LoadDenseRow): give(in_row() ? dense_word(*at.table, cell) : at.table->initial); break;
      case DANDORI_CASE(LoadWritten): give(in_square() ? written_word(*at.table, cell) : at.table->initial); break;
      case DANDORI_CASE(LoadWrittenRow): give(in_row() ? written_word(*at.table, cell) : at.table->initial); break;
      case DANDORI_CASE(LoadCell): give(load(*at.table)); break;
      case DANDORI_CASE(Ask): give(ask(at)); break;
      case DANDORI_CASE(Store): set(&m[at.a], m[at.b]); break;
      case DANDORI_CASE(StoreBit): set(&m[at.a], with_bit(m[at.a], at.c, m[at.b])); break;
      case DANDORI_CASE(StoreDense): store_dense(*at.table, m[at.a]); break;
      case DANDORI_CASE(StoreCell): store(*at.table, m[at.a]); break;
      case DANDORI_CASE(RunDown): run_down_timers(m.subspan(at.b, at.c), as_float(m[at.a])); break;
      case DANDORI_CASE(Recall):
        if ((changed_[0] & at.c) != 0 || m[at.b + 1] != changed_[1]) break;
        give(m[at.b]);
        jump_if(true);
        break;
      case DANDORI_CASE(Remember):
        if ((changed_[0] & at.c) != 0) break;
        m[at.b] = m[at.a];
        m[at.b + 1] = changed_[1];
        break;
      default: unreachable();
    }
  }
}

#undef DANDORI_CASE
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

bool Machine::next_member(const Instruction& instruction) {
  const auto members = members_of(domain_->schema->types[instruction.c], snapshot_->roster);
  Word& counter = memory[instruction.b];
  if (counter == members.size()) return false;
  memory[instruction.a] = members[counter++];
  spend(1);
  return true;
}

bool Machine::next_count(const Instruction& instruction) {
  if (memory[instruction.c] == 0) return false;
  --memory[instruction.c];
  memory[instruction.a] = memory[instruction.b]++;
  spend(1);
  return true;
}

Word Machine::member_after(const Instruction& instruction) const {
  return detail::next_member(*domain_->schema, snapshot_->roster, instruction.c, memory[instruction.b]);
}

Word Machine::add_watch(const Instruction& instruction) {
  --fuel;
  return query_->watch_sets().add(memory[instruction.b], instruction.c, domain_->code.watches[instruction.c], locals);
}

// The first watch comes with the step's own unit of work.
bool Machine::watches_hold(Word set) {
  if (set == kNoWatches) return true;
  for (const WatchSets::Set* part = query_->watch_sets().find(set); part != nullptr; part = part->rest) {
    const std::span<const Word> values = part->watch->values();
    copy_words(values.data(), values.size(), memory + map_->preference_locals);
    if (!passes(domain_->code.watches[part->watch->index()].guard)) return false;
    if (part->rest != nullptr) spend(1);
  }
  return true;
}

std::uint64_t Machine::cell_of(const TableUse& use) const {
  std::uint64_t cell = 0;
  for (const TableUse::Index& index : use.indices) {
    const Word offset = memory[index.slot] - index.first;
    if (offset >= index.count) return kNoCell;
    cell = cell * index.count + offset;
  }
  return cell;
}

Word Machine::load(const TableUse& use) const {
  const Variable& variable = *use.variable;
  const std::uint64_t cell = cell_of(use);
  if (cell == kNoCell) return variable.initial;
  if (variable.storage == Storage::Inline) return variable.read(memory + use.words, cell);
  if (variable.written) {
    if (const Overlay* overlay = find_overlay(overlay_key(use, variable.is_bool() ? cell / 32 : cell))) {
      return variable.is_bool() ? overlay->value >> cell % 32 & 1 : overlay->value;
    }
  }
  return snapshot_->table_of(variable).read(variable, cell);
}

inline Word* Machine::overlay_of(const TableUse& use, std::uint64_t position) {
  Overlay* overlay = find_overlay(overlay_key(use, position));
  return overlay != nullptr ? &overlay->value : add_overlay(use, position);
}

void Machine::store_dense(const TableUse& use, Word value) {
  if (std::uint32_t cell = 0; use.is_row ? find_in_row(use, memory, cell) : find_in_square(use, memory, cell))
    set(overlay_of(use, cell), value);
}

void Machine::store(const TableUse& use, Word value) {
  const Variable& variable = *use.variable;
  std::uint64_t cell = cell_of(use);
  if (cell == kNoCell) return;
  cell += variable.bit;
  const std::uint64_t position = variable.is_bool() ? cell / 32 : cell;
  Word* where =
      variable.storage == Storage::Inline ? memory + use.words + variable.place + position : overlay_of(use, position);
  set(where, variable.is_bool() ? with_bit(*where, cell % 32, value) : value);
}

Word* Machine::add_overlay(const TableUse& use, std::uint64_t position) {
  DANDORI_ASSERT(use.variable->written);
  const auto enter = [this](Overlay* overlay) {
    place_of_overlay(overlay->key) = places_[place_mask_ + ++overlay_count_] = overlay;
  };
  if (const auto all = overlays(); all.size() * 2 > place_mask_) {
    places_ = arena_->array<Overlay*>(all.size() * 12).data();
    place_mask_ = all.size() * 8 - 1;
    overlay_count_ = 0;
    std::ranges::for_each(all, enter);
  }
  const Variable& variable = *use.variable;
  const Word word = tables_[use.shared][use.place].word(variable, position);
  newest_ = arena_->make(Overlay{overlay_key(use, position), word, word,
                                 domain_->code.relevance_bits[&variable - domain_->program.variables.data()]});
  enter(newest_);
  return &newest_->value;
}

Word Machine::ask(const Instruction& instruction) {
  const Extern& asked = domain_->program.externs[instruction.b];
  Word words[limits::kParameters + 1];
  const std::size_t count = asked.parameters.size() + (asked.is_item() ? 1 : 0);
  for (std::size_t i = 0; i < count; ++i) words[i] = memory[map_->slot_lists[instruction.c + i]];
  query_->watchdog.fuel_before_question = fuel;
  const Word word = asked.part_of(answers_->ask(*snapshot_, instruction.b - asked.part, words), words);
  spend(static_cast<std::int64_t>(answers_->take_work()));
  return word;
}

inline void Machine::run_down_each(std::span<Word> timers, float seconds) {
  for (Word& timer : timers) {
    if (timer != 0) set(&timer, run_down(timer, seconds));
  }
}

// Few cells of a large table run, so it passes over whole stretches.
void Machine::run_down_timers(std::span<Word> timers, float seconds) {
  constexpr std::size_t kStretch = 32;
  constexpr std::size_t kStretchesPerUnit = 8;
  constexpr std::int64_t kWorkOfARunningStretch = 4;
  if (seconds <= 0) return;
  if (timers.size() >= kStretch) spend(static_cast<std::int64_t>(timers.size() / kStretch / kStretchesPerUnit));
  for (; timers.size() >= kStretch; timers = timers.subspan(kStretch)) {
    const auto stretch = timers.first<kStretch>();
    if (std::accumulate(stretch.begin(), stretch.end(), Word{0}, std::bit_or()) == 0) continue;
    spend(kWorkOfARunningStretch);
    run_down_each(stretch, seconds);
  }
  run_down_each(timers, seconds);
}

}  // namespace dandori::detail
