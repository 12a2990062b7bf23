#include "search/machine.hpp"

#include <cmath>

namespace dandori::detail {
namespace {

// A position has 44 bits. The rest tells the tables apart, of which a link's memory allows fewer than 2^19.
std::uint64_t overlay_key(const Variable& variable, std::uint64_t position) {
  return (position << 1 | (variable.info.shared ? 1 : 0)) << 19 | variable.place;
}

constexpr std::uint32_t kNoShortCell = ~std::uint32_t{0};

// The usual case of a float operation is a result in range. Adding 0 turns -0 into 0.
Word float_or_saturated(float result, const Instruction& instruction, const Word* memory) {
  if (std::abs(result) <= std::numeric_limits<float>::max()) [[likely]]
    return std::bit_cast<Word>(result + 0.0F);
  Fault ignored = Fault::None;
  return compute(instruction.arith, memory[instruction.b], memory[instruction.c], 0, ignored);
}

constexpr Word with_bit(Word word, std::uint32_t position, Word value) {
  return (word & ~(1U << position)) | value << position;
}

}  // namespace

Machine::Machine(const DomainData& domain, const Snapshot& snapshot, ExternAnswers& answers, Arena& arena)
    : memory(arena.copy(domain.code.memory.initial).data()),
      locals(memory + domain.code.memory.way_locals),
      stack(arena),
      state_words_(domain.code.memory.way_locals),
      snapshot_(&snapshot),
      map_(&domain.code.memory),
      domain_(&domain),
      answers_(&answers),
      arena_(&arena) {}

void Machine::reset() {
  if (++memory[map_->search_number] == 0) {
    std::ranges::copy(map_->initial, memory);
    memory[map_->search_number] = 1;
  }
  memory[map_->changed] = 0;
  load_words(snapshot_->own_words, snapshot_->shared_words);
  stack.clear();
  trail = nullptr;
  overlays_ = nullptr;
}

bool Machine::passes_rest(const Guard& guard) {
  for (const Test& test : guard.others) {
    if (!test.passes(memory)) return false;
  }
  return guard.code == nullptr || run(guard.code);
}

[[gnu::always_inline]] inline std::uint32_t Machine::short_cell_of(const TableUse& use) const {
  const Word outer = memory[use.outer.slot] - use.outer.first;
  const Word inner = memory[use.inner.slot] - use.inner.first;
  return outer < use.outer.count && inner < use.inner.count ? outer * use.inner.count + inner : kNoShortCell;
}

[[gnu::always_inline]] inline Overlay** Machine::place_of_overlay(std::uint64_t key) const {
  const std::span<Overlay*> places = overlays_->by_key;
  for (auto at = static_cast<std::size_t>(key * kGoldenRatio >> 36);; ++at) {
    Overlay** place = &places[at & (places.size() - 1)];
    if (*place == nullptr || (*place)->key == key) return place;
  }
}

[[gnu::always_inline]] inline Word Machine::load_dense(const TableUse& use) const {
  const std::uint32_t cell = short_cell_of(use);
  if (cell == kNoShortCell) return use.initial;
  if (overlays_ != nullptr && use.variable->written) {
    if (const Overlay* overlay = *place_of_overlay(overlay_key(*use.variable, cell))) return overlay->value;
  }
  // A World's words never come first.
  const Block* cells = (use.words == 0 ? snapshot_->own_tables : snapshot_->shared_tables)[use.place].cells;
  return cells == nullptr ? use.initial : cells->words()[cell] ^ use.initial;
}

bool Machine::run(const Instruction* code) {
  Word* const m = memory;
  for (;;) {
    const Instruction& at = *code++;
    const auto jump_if = [&](bool condition) {
      if (condition) code = &at + as_int(at.d);
    };
    switch (at.opcode) {
      case Opcode::Succeed: return true;
      case Opcode::Fail: return false;
      case Opcode::Jump: jump_if(true); break;
      case Opcode::JumpEqual: jump_if(m[at.a] == m[at.b]); break;
      case Opcode::JumpNotEqual: jump_if(m[at.a] != m[at.b]); break;
      case Opcode::JumpLessInt: jump_if(as_int(m[at.a]) < as_int(m[at.b])); break;
      case Opcode::JumpLessEqualInt: jump_if(as_int(m[at.a]) <= as_int(m[at.b])); break;
      case Opcode::JumpLessFloat: jump_if(as_float(m[at.a]) < as_float(m[at.b])); break;
      case Opcode::JumpLessEqualFloat: jump_if(as_float(m[at.a]) <= as_float(m[at.b])); break;
      case Opcode::JumpInside: jump_if(m[at.a] - at.b <= at.c); break;
      case Opcode::JumpBitSet: jump_if((m[at.a] & at.b) != 0); break;
      case Opcode::JumpBitClear: jump_if((m[at.a] & at.b) == 0); break;
      case Opcode::NextMember: jump_if(!next_member(at)); break;
      case Opcode::Move: m[at.a] = m[at.b]; break;
      case Opcode::AddInt: m[at.a] = add_ints(m[at.b], m[at.c]); break;
      case Opcode::SubtractInt: m[at.a] = saturate_int(std::int64_t{as_int(m[at.b])} - as_int(m[at.c])); break;
      case Opcode::MinInt: m[at.a] = static_cast<Word>(std::min(as_int(m[at.b]), as_int(m[at.c]))); break;
      case Opcode::MaxInt: m[at.a] = static_cast<Word>(std::max(as_int(m[at.b]), as_int(m[at.c]))); break;
      case Opcode::AddFloat: m[at.a] = float_or_saturated(as_float(m[at.b]) + as_float(m[at.c]), at, m); break;
      case Opcode::SubtractFloat: m[at.a] = float_or_saturated(as_float(m[at.b]) - as_float(m[at.c]), at, m); break;
      case Opcode::MultiplyFloat: m[at.a] = float_or_saturated(as_float(m[at.b]) * as_float(m[at.c]), at, m); break;
      case Opcode::DivideFloat:
        m[at.a] = m[at.c] == 0 ? 0 : float_or_saturated(as_float(m[at.b]) / as_float(m[at.c]), at, m);
        break;
      case Opcode::ToFloat: m[at.a] = std::bit_cast<Word>(static_cast<float>(as_int(m[at.b]))); break;
      case Opcode::Compute: {
        Fault ignored = Fault::None;
        m[at.a] = compute(at.arith, m[at.b], m[at.c], m[at.d], ignored);
        break;
      }
      case Opcode::LoadBit: m[at.a] = m[at.b] >> at.c & 1; break;
      case Opcode::LoadInline: {
        const TableUse& use = map_->table_uses[at.b];
        const std::uint32_t cell = short_cell_of(use);
        m[at.a] = cell == kNoShortCell ? use.initial : use.variable->read(m + use.words, cell);
        break;
      }
      case Opcode::LoadDense: m[at.a] = load_dense(map_->table_uses[at.b]); break;
      case Opcode::LoadCell: m[at.a] = load(map_->table_uses[at.b]); break;
      case Opcode::Ask: m[at.a] = ask(at); break;
      case Opcode::Store: set(m + at.a, m[at.b]); break;
      case Opcode::StoreBit: set(m + at.a, with_bit(m[at.a], at.c, m[at.b])); break;
      case Opcode::StoreCell: store(map_->table_uses[at.b], m[at.a]); break;
      case Opcode::RunDown: run_down_timers(as_float(m[at.a])); break;
      case Opcode::Recall:
        if ((m[map_->changed] & at.c) != 0 || m[at.b + 1] != m[map_->search_number]) break;
        m[at.a] = m[at.b];
        jump_if(true);
        break;
      case Opcode::Remember:
        if ((m[map_->changed] & at.c) != 0) break;
        m[at.b] = m[at.a];
        m[at.b + 1] = m[map_->search_number];
        break;
      default: unreachable();
    }
  }
}

bool Machine::next_member(const Instruction& instruction) {
  const auto members = members_of(domain_->schema->types[instruction.c], snapshot_->roster);
  Word& counter = memory[instruction.b];
  if (counter == members.size()) return false;
  memory[instruction.a] = members[counter++];
  --fuel;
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

[[gnu::noinline]] Word Machine::load(const TableUse& use) const {
  const Variable& variable = *use.variable;
  const std::uint64_t cell = cell_of(use);
  if (cell == kNoCell) return variable.initial;
  if (variable.storage == Storage::Inline) return variable.read(memory + use.words, cell);
  if (variable.written && overlays_ != nullptr) {
    if (const Overlay* overlay = *place_of_overlay(overlay_key(variable, variable.is_bool() ? cell / 32 : cell))) {
      return variable.is_bool() ? overlay->value >> cell % 32 & 1 : overlay->value;
    }
  }
  return snapshot_->table_of(variable).read(variable, cell);
}

[[gnu::noinline]] void Machine::store(const TableUse& use, Word value) {
  const Variable& variable = *use.variable;
  std::uint64_t cell = cell_of(use);
  if (cell == kNoCell) return;
  cell += variable.bit;
  const std::uint64_t position = variable.is_bool() ? cell / 32 : cell;
  Word* where = variable.storage == Storage::Inline ? memory + use.words + variable.place + position
                                                    : overlay_of(variable, position);
  set(where, variable.is_bool() ? with_bit(*where, cell % 32, value) : value);
}

Word* Machine::overlay_of(const Variable& variable, std::uint64_t position) {
  if (overlays_ == nullptr) overlays_ = arena_->make(Overlays{arena_->array<Overlay*>(8), List<Overlay*>(*arena_)});
  const std::uint64_t key = overlay_key(variable, position);
  if (Overlay* overlay = *place_of_overlay(key)) return &overlay->value;
  if (overlays_->all.size() * std::size_t{2} >= overlays_->by_key.size()) {
    overlays_->by_key = arena_->array<Overlay*>(overlays_->by_key.size() * 4);
    for (Overlay* overlay : overlays_->all) *place_of_overlay(overlay->key) = overlay;
  }
  const Word word = snapshot_->table_of(variable).word(variable, position);
  Overlay* added =
      arena_->make(Overlay{key, word, word, domain_->code.reach_bits[&variable - domain_->program.variables.data()]});
  *place_of_overlay(key) = overlays_->all.push(added);
  return &added->value;
}

[[gnu::noinline]] Word Machine::ask(const Instruction& instruction) {
  Word arguments[limits::kParameters];
  const std::size_t count = domain_->program.externs[instruction.b].parameters.size();
  for (std::size_t i = 0; i < count; ++i) arguments[i] = memory[map_->slot_lists[instruction.c + i]];
  return answers_->ask(*snapshot_, instruction.b, arguments);
}

[[gnu::noinline]] void Machine::run_down_timers(float seconds) {
  const auto run_down_all = [&](Word* timers, std::uint32_t count) {
    for (Word& timer : std::span(timers, count)) {
      if (timer != 0) set(&timer, run_down(timer, seconds));
    }
    fuel -= count / 32;
  };
  if (seconds <= 0) return;
  run_down_all(memory, domain_->program.layout.timer_words);
  run_down_all(memory + map_->shared, domain_->schema->layout.timer_words);
}

}  // namespace dandori::detail
