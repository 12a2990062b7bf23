#include "support/random_rotation.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <random>

namespace dandori::test_support {
namespace {

constexpr int kMoves = 24;

// Only the engine's own numbers are used, since the library's distributions differ between platforms.
class RotationWriter {
 public:
  explicit RotationWriter(std::uint32_t seed) : random_(seed) {}

  std::string write(int turns) {
    text_ = "enum Range { Near, Mid, Far }\nvar range: Range = Mid\nvar stamina: int = 5\nvar stunned: bool\n";
    for (int move = 0; move < kMoves; ++move) write_move(move);
    text_ += "compound turn {\n";
    for (int move = 0; move < kMoves; ++move) text_ += fmt::format("  method m{0} {{ do move{0} }}\n", move);
    text_ += "}\ncompound main { do turn";
    for (int turn = 1; turn < turns; ++turn) text_ += ", turn";
    text_ += " }\n";
    write_trajectories("sometime", 8, 1, 6);
    write_trajectories("at_most_once", 8, 1, 4);
    write_trajectories("sometime_after", 4, 2, 5);
    write_trajectories("sometime_before", 4, 2, 5);
    return text_ + "prefer rested: maximize(stamina, 4)\nprefer safe weight 3: at_end(range != Near)\n";
  }

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % static_cast<std::uint32_t>(most - least + 1));
  }
  const char* one_of(std::initializer_list<const char*> texts) {
    return texts.begin()[between(0, static_cast<int>(texts.size()) - 1)];
  }

  void write_move(int move) {
    const int effort = between(-2, 3);
    text_ +=
        fmt::format("primitive move{} {{ pre {}", move, effort > 0 ? fmt::format("stamina >= {}", effort) : "true");
    text_ += one_of({"", " and range == Near", " and range == Mid", " and range == Far"});
    text_ += fmt::format("  cost {}  effect {{ stamina = min(8, stamina - {})", between(1, 5), effort);
    text_ += one_of({"", "; range = Near", "; range = Mid", "; range = Far"});
    text_ += one_of({"", "", "", "; stunned = false", "; stunned = true", "; stunned = true"});
    text_ += fmt::format(" }} }}\nprefer suits{0} weight {1}: before(move{0}, ", move, between(1, 4));
    text_ += one_of({"stunned)\n", "not stunned)\n", "range != Far)\n", "stamina >= 4)\n"});
  }

  // Each names that many moves, and no move is named twice.
  void write_trajectories(const char* form, int count, int moves_named, int most_weight) {
    std::array<int, kMoves> moves = {};
    std::iota(moves.begin(), moves.end(), 0);
    int used = 0;
    for (int i = 0; i < count; ++i) {
      text_ += fmt::format("prefer {0}{1} weight {2}: {0}(", form, i, between(1, most_weight));
      for (int named = 0; named < moves_named; ++named, ++used) {
        std::swap(moves[used], moves[between(used, kMoves - 1)]);
        text_ += fmt::format("{}did(move{})", named == 0 ? "" : ", ", moves[used]);
      }
      text_ += ")\n";
    }
  }

  std::mt19937 random_;
  std::string text_;
};

}  // namespace

std::string random_rotation(std::uint32_t seed, int turns) { return RotationWriter(seed).write(turns); }

}  // namespace dandori::test_support
