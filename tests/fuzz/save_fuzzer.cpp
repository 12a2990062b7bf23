// Any bytes with a good checksum are refused, or give agents that can go on. An input is a save or an exported agent,
// and then one byte that chooses its module.
#include <array>

#include "fuzz/fuzz.hpp"
#include "module/format.hpp"

namespace dandori::fuzz {
namespace {

bool start_game(Game& game, std::string_view module) {
  return game.load(bytes_of(module)) == Depth::Used && game.populate() && game.crowd().agents() > 0;
}

const std::vector<std::string>& modules_with_goals() {
  static const std::vector<std::string> modules = [] {
    std::vector<std::string> all = module_target().seeds();
    std::erase_if(all, [](const std::string& module) {
      Game game;
      return !start_game(game, module);
    });
    return all;
  }();
  return modules;
}

// Empty if there is no memory.
std::string first_agent_of(Game& game) {
  const auto keep = [](void* kept, std::span<const std::byte> bytes) {
    static_cast<std::string*>(kept)->assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  Agent agent;
  game.crowd().agents({&agent, 1});
  std::string kept;
  (void)export_agent(game.crowd(), agent, {keep, &kept});
  return kept;
}

bool take_in(Game& game, const std::string& bytes) {
  if (!bytes.starts_with("HTNA")) return static_cast<bool>(game.restore(bytes));
  return static_cast<bool>(import_agent(game.library(), bytes_of(bytes), game.crowd()));
}

std::vector<std::string> saves_in_mid_action() {
  std::vector<std::string> saves;
  for (std::size_t index = 0; index < modules_with_goals().size(); ++index) {
    Game game;
    start_game(game, modules_with_goals()[index]);
    for (int count = 0; count < 4; ++count) {
      game.run();
      saves.push_back(game.save() + static_cast<char>(index));
      if (count % 2 == 1) saves.push_back(first_agent_of(game) + static_cast<char>(index));
    }
  }
  return saves;
}

Depth run_save(std::string_view input) {
  if (input.empty()) return Depth::Refused;
  const std::vector<std::string>& modules = modules_with_goals();
  Game game;
  game.load(bytes_of(modules[static_cast<unsigned char>(input.back()) % modules.size()]));
  const std::string before = game.save();
  if (!take_in(game, with_good_header(input.substr(0, input.size() - 1)))) {
    expect(game.save() == before, "a restore or an import that fails changes nothing");
    return Depth::Refused;
  }
  game.run();
  game.check_saving();
  game.run();
  return Depth::Used;
}

// Puts a large number in the place of a small one. Whatever looks like the size of a block around it grows to match.
std::string with_large_number(std::string save, Random& random) {
  constexpr auto kLarge = std::to_array<std::uint64_t>(
      {256, 511, 1U << 20, 0x7F7FFFFF, ~0U >> 1, 1U << 31, ~0U - 1, ~0U, 1ULL << 32, 1ULL << 62, ~0ULL >> 1, ~0ULL});
  std::string number;
  std::uint64_t left = random.among(kLarge);
  for (; left >= 0x80; left >>= 7) number += static_cast<char>(left | 0x80);
  number += static_cast<char>(left);
  const std::size_t place = random.below(save.size());
  for (std::size_t at = module::kHeaderSize; at + 4 <= place; ++at) {
    std::size_t size = 0;
    for (std::size_t byte = 4; byte-- > 0;) size = size << 8 | static_cast<unsigned char>(save[at + byte]);
    if (at + 4 + size <= place || at + 4 + size >= save.size()) continue;
    size += number.size() - 1;
    for (std::size_t byte = 0; byte < 4; ++byte) save[at + byte] = static_cast<char>(size >> (8 * byte));
    at += 3;
  }
  return save.replace(place, 1, number);
}

// Most of a save is small numbers in blocks that state their size, so most changes keep the size.
std::string mutate_save(std::string_view input, std::string_view /*donor*/, Random& random) {
  if (input.empty() || random.one_in(4)) return mutate_bytes(input);
  std::string save(input);
  if (random.one_in(4)) return with_large_number(save, random);
  char& byte = random.among(save);
  byte = static_cast<char>(random.one_in(2) ? random.below(12) : random.one_in(2) ? byte + 1 : random.among(input));
  return save;
}

}  // namespace

Target save_target() { return {"save", saves_in_mid_action, run_save, mutate_save}; }

}  // namespace dandori::fuzz
