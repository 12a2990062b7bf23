#include "search/machine.hpp"

namespace dandori::detail {
namespace {

std::array<Word, 3> overlay_key(const Variable& variable, std::uint64_t position) {
  return {variable.info.handle.id, static_cast<Word>(position), static_cast<Word>(position >> 32)};
}

constexpr Word with_bit(Word word, std::uint32_t position, Word value) {
  return (word & ~(1U << position)) | value << position;
}

}  // namespace

Machine::Machine(const DomainData& domain, const Snapshot& snapshot, ExternAnswers& answers, Arena& arena)
    : memory(arena.copy(domain.code.memory.initial).data()),
      locals(memory + domain.code.memory.way_locals),
      stack(arena),
      snapshot_(&snapshot),
      map_(&domain.code.memory),
      domain_(&domain),
      answers_(&answers),
      arena_(&arena) {}

bool Machine::passes_rest(const Guard& guard) {
  for (const Test& test : guard.others) {
    if (!test.passes(memory)) return false;
  }
  return guard.code == nullptr || run(guard.code);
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
      case Opcode::AddInt: m[at.a] = saturate_int(std::int64_t{as_int(m[at.b])} + as_int(m[at.c])); break;
      case Opcode::SubtractInt: m[at.a] = saturate_int(std::int64_t{as_int(m[at.b])} - as_int(m[at.c])); break;
      case Opcode::MinInt: m[at.a] = static_cast<Word>(std::min(as_int(m[at.b]), as_int(m[at.c]))); break;
      case Opcode::MaxInt: m[at.a] = static_cast<Word>(std::max(as_int(m[at.b]), as_int(m[at.c]))); break;
      case Opcode::Compute: {
        Fault ignored = Fault::None;
        m[at.a] = compute(at.arith, m[at.b], m[at.c], m[at.d], ignored);
        break;
      }
      case Opcode::LoadBit: m[at.a] = m[at.b] >> at.c & 1; break;
      case Opcode::LoadCell: m[at.a] = load(map_->table_uses[at.b]); break;
      case Opcode::Ask: m[at.a] = ask(at); break;
      case Opcode::Store: set(m + at.a, m[at.b]); break;
      case Opcode::StoreBit: set(m + at.a, with_bit(m[at.a], at.c, m[at.b])); break;
      case Opcode::StoreCell: store(map_->table_uses[at.b], m[at.a]); break;
      case Opcode::RunDown: run_down_timers(as_float(m[at.a])); break;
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
    if (const Overlay* overlay =
            overlays_->by_word.find(overlay_key(variable, variable.is_bool() ? cell / 32 : cell))) {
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
  if (overlays_ == nullptr) overlays_ = arena_->make(Overlays{KeyTable<Overlay>(*arena_), List<Overlay*>(*arena_)});
  const auto [overlay, added] = overlays_->by_word.find_or_add(overlay_key(variable, position));
  if (added) {
    overlay->value = overlay->original = snapshot_->table_of(variable).word(variable, position);
    overlay->reach_bit = domain_->code.reach_bits[&variable - domain_->program.variables.data()];
    overlays_->all.push(overlay);
  }
  return &overlay->value;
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
