// Variables and tables, and where their values are kept.
//
// A variable without indices is a table with one cell. A list is a table indexed by the ints below its capacity, and
// the next variable is its size. A `vec3` is three variables of floats in a row, and a list of them has one size after
// all three.
//
// Small ones are "inline": they are packed into one row of words,
// which each search copies. Large ones are in Tables of their own, which a search only reads.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "dandori/reflection.hpp"
#include "program/arithmetic.hpp"
#include "support/arena.hpp"

namespace dandori::detail {

// An index into Schema::types.
using TypeId = std::uint32_t;
constexpr TypeId kBoolType = 0;
constexpr TypeId kIntType = 1;
constexpr TypeId kFloatType = 2;
constexpr TypeId kStringType = 3;
constexpr TypeId kTimerType = 4;  // of variables only; reading one gives a float
constexpr TypeId kNoneType = 5;
constexpr TypeId kVectorType = 6;  // of a whole value, which takes three words
// Parameters, bindings and payloads are rows of words with a type for each. A vector is these there, each a float.
constexpr TypeId kVectorXType = 7;
constexpr TypeId kVectorYzType = 8;
constexpr TypeId kSourceIndexType = 9;  // an int that stands before a picked vector, and that no host sees
constexpr TypeId kFirstNamedType = 10;

// The row of a place and a distance from it.
inline constexpr TypeId kCircle[] = {kVectorXType, kVectorYzType, kVectorYzType, kFloatType};

// One value of any type. Only a vector has more than the first.
using Words = std::array<Word, 3>;

constexpr std::uint32_t width_of(TypeId type) { return type == kVectorType ? 3 : 1; }
// Of a word in a row: it hardly ever comes out the same twice in a game that moves, so it tells nothing apart.
constexpr bool jitters(TypeId type) { return type == kFloatType || (type >= kVectorXType && type <= kSourceIndexType); }
// Of a word in a row: a value that the source names begins there.
constexpr bool begins_value(TypeId type) { return type != kVectorYzType && type != kSourceIndexType; }
// The type of that value.
constexpr TypeId whole_type(TypeId first_word) { return first_word == kVectorXType ? kVectorType : first_word; }
// The type in a row of one of its words.
constexpr TypeId word_type(TypeId whole, std::size_t part) {
  return whole != kVectorType ? whole : part == 0 ? kVectorXType : kVectorYzType;
}

// One index of a table. Its values are first .. first + count - 1, which leaves out none.
struct Axis {
  TypeId type = 0;
  Word first = 0;
  std::uint32_t count = 0;
};

enum class Storage : std::uint8_t {
  Inline,  // among the words that every search copies
  Dense,   // in a Table, by position
  Sparse,  // in a Table, by hash
};

constexpr std::uint64_t kNoCell = ~std::uint64_t{0};

constexpr std::uint64_t bitmap_words(std::uint64_t bits) { return (bits + 31) / 32; }

struct StartingCell {
  std::uint64_t cell = 0;
  Word value = 0;
};

struct Variable {
  VariableInfo info;
  TypeId type = 0;
  std::span<const Axis> axes;
  std::uint64_t cells = 1;
  Word initial = 0;
  std::span<const std::uint64_t> true_cells;     // in a new State or World
  std::span<const StartingCell> starting_cells;  // likewise, from the source and baked data; by rising cell
  std::span<const StartingCell> source_cells;    // those from the source alone
  bool written = false;                          // by the effect or expect of some task
  bool names_spawned = false;                    // an index or the value can be an object that comes and goes
  bool has_items = false;                        // it is a list, or a part of one
  bool is_body = false;          // a part of `position`, `facing` or `velocity`, whose changes are no news
  std::uint8_t later_parts = 0;  // of a vector: 2 for its x, and 1 for its y
  float tolerance = 0;

  Storage storage = Storage::Inline;
  std::uint32_t place = 0;    // its first word, or its Table's number
  std::uint32_t bit = 0;      // of an inline bool: its first bit in that word
  bool has_mentions = false;  // see state/mentions.hpp
  // Of a large table of timers: the first word of its bitmaps, and a Table. See state/running_timers.hpp.
  std::uint32_t running = 0;
  std::uint32_t exact_table = 0;

  bool can_change() const { return written || type == kTimerType; }
  bool is_bool() const { return type == kBoolType; }
  bool is_timer_table() const { return running != 0; }
  bool mentions_indices() const { return has_mentions && storage == Storage::Sparse && axes.size() > 1; }
  bool is_list() const { return has_items; }
  // Of one that is no Component: its three parts if it is a vector, and else only itself.
  std::span<const Variable> parts() const { return {this, std::size_t{1} + later_parts}; }
  std::span<Variable> parts() { return {this, std::size_t{1} + later_parts}; }
  // The x of the vector that it is a part of, or else itself.
  const Variable& first_part() const { return is_component() ? *(this - (2 - later_parts)) : *this; }
  TypeId value_type() const { return later_parts == 2 ? kVectorType : type; }
  bool is_component() const { return info.role == VariableInfo::Role::Component; }
  const Variable& list_size() const {
    DANDORI_ASSERT(is_list());
    return this[1 + later_parts];
  }
  Variable& list_size() { return const_cast<Variable&>(std::as_const(*this).list_size()); }
  // Bools are packed 32 to a word.
  std::uint64_t word_count() const { return is_bool() ? bitmap_words(cells) : cells; }
  // Of an inline variable: its own bits in each of its words.
  Word mask() const { return is_bool() && cells < 32 ? ((1U << cells) - 1) << bit : ~Word{0}; }
  // A large bool table that starts empty can list its true rows along any axis. An index holds orders of 20 bits.
  bool is_indexed() const {
    const auto fits = [](const Axis& axis) { return axis.count < 1U << 20; };
    return storage != Storage::Inline && is_bool() && !is_list() && initial == 0 && std::ranges::all_of(axes, fits);
  }

  Word starting_value(std::uint64_t cell) const {
    const auto found = std::ranges::lower_bound(starting_cells, cell, {}, &StartingCell::cell);
    return found != starting_cells.end() && found->cell == cell ? found->value : initial;
  }

  // The position of a cell, last index fastest. kNoCell if an index is none.
  template <class IndexAt>
  std::uint64_t cell_at(IndexAt&& index_at) const {
    std::uint64_t cell = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Word offset = index_at(i) - axes[i].first;
      if (offset >= axes[i].count) return kNoCell;
      cell = cell * axes[i].count + offset;
    }
    return cell;
  }

  // Of an inline variable.
  Word read(const Word* words, std::uint64_t cell) const {
    DANDORI_ASSERT(storage == Storage::Inline && cell < cells);
    return is_bool() ? words[place + (bit + cell) / 32] >> ((bit + cell) % 32) & 1 : words[place + cell];
  }
  void write(Word* words, std::uint64_t cell, Word value) const {
    DANDORI_ASSERT(storage == Storage::Inline && cell < cells);
    DANDORI_ASSERT(!is_bool() || value <= 1);
    if (is_bool()) {
      Word& word = words[place + (bit + cell) / 32];
      const std::uint64_t shift = (bit + cell) % 32;
      word = (word & ~(1U << shift)) | value << shift;
    } else {
      words[place + cell] = value;
      if (is_timer_table()) mark_running(words, cell);
    }
  }
  void mark_running(Word* words, std::uint64_t cell) const;
};

// Inline words are copied this many at a time, so there is a multiple of it, and a State has at least that many.
constexpr std::uint32_t kCopiedWords = 8;

// The storage of a World's variables, or of a State's.
struct Layout {
  std::span<const Word> initial_words;  // the timers come first
  std::uint32_t timer_words = 0;
  std::uint32_t small_timer_words = 0;  // the first of those, which are of no large table
  std::uint32_t table_count = 0;

  std::uint32_t word_count() const { return static_cast<std::uint32_t>(initial_words.size()); }
};

// Gives a place to each of the variables that are shared, or to each that is not. A problem has one State and long
// searches, so more of its tables are inline.
Layout lay_out(std::span<Variable> variables, bool shared, Arena& arena, bool is_problem = false);

}  // namespace dandori::detail
