// Any bytes with a good checksum are refused, or give agents that can go on. An input is a save, and then one byte that
// chooses its module.
#include "fuzz/fuzz.hpp"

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

std::vector<std::string> saves_in_mid_action() {
  std::vector<std::string> saves;
  for (std::size_t index = 0; index < modules_with_goals().size(); ++index) {
    Game game;
    start_game(game, modules_with_goals()[index]);
    for (int count = 0; count < 4; ++count) {
      game.run();
      saves.push_back(game.save() + static_cast<char>(index));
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
  if (!game.restore(with_good_header(input.substr(0, input.size() - 1)))) {
    expect(game.save() == before, "a restore that fails changes nothing");
    return Depth::Refused;
  }
  game.run();
  game.check_saving();
  return Depth::Used;
}

// Most of a save is small numbers in blocks that state their size, so most changes keep the size.
std::string mutate_save(std::string_view input, std::string_view /*donor*/, Random& random) {
  if (input.empty() || random.one_in(4)) return mutate_bytes(input);
  std::string save(input);
  char& byte = random.among(save);
  byte = static_cast<char>(random.one_in(2) ? random.below(12) : random.one_in(2) ? byte + 1 : random.among(input));
  return save;
}

}  // namespace

Target save_target() { return {"save", saves_in_mid_action, run_save, mutate_save}; }

}  // namespace dandori::fuzz
