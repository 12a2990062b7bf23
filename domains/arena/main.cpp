// The arena's arguments, and its loop.
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <thread>

#include "drawing.hpp"
#include "fight/screen.hpp"
#include "raid/screen.hpp"
#include "terminal.hpp"

namespace arena {
namespace {

constexpr std::string_view kUsage =
    "usage: arena [--seed N] [--headless [--ticks N]] [ARENA.htn]\n"
    "       arena --raid [--seed N] [--headless [--ticks N]] [--clips CLIPS.htnb] [RAID.htn]\n"
    "With --headless, a bot plays for at most N ticks (default 1200), and the trace is printed.\n";

struct Options {
  std::filesystem::path source;
  std::filesystem::path clips;
  std::uint64_t seed = 0;
  int ticks = 1200;
  bool headless = false;
  bool raid = false;
};

// `start` makes a game from a seed.
template <class Game, class Start>
void play_in_terminal(const Start& start, std::uint64_t seed) {
  std::unique_ptr<Game> game = start(seed);
  const char* no_color = std::getenv("NO_COLOR");
  const Terminal terminal;
  Keyboard<Game> keyboard;
  bool paused = false;
  while (must_quit == 0) {
    const auto next_frame = std::chrono::steady_clock::now() +
                            std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<float>(kTick));
    game->reload_if_saved();
    for (const char key : Terminal::keys()) {
      if (key == 'q') return;
      if (key == 'p') paused = !paused;
      try {
        if (key == 'r') game = start(++seed);
      } catch (const std::runtime_error& error) {
        // A new game needs every name that the host looks up, which a reload does not.
        game->show_error(error.what());
      }
      keyboard.press(key);
    }
    if (!paused) keyboard.play(*game);
    std::vector<std::string> lines = draw(*game, no_color == nullptr || *no_color == '\0');
    if (paused) lines[0] = "Paused.  p: go on  r: again  q: quit";
    Terminal::show(lines);
    std::this_thread::sleep_until(next_frame);
  }
}

template <class Game, class Bot, class... Files>
void play(const Options& options, const Files&... files) {
  const auto start = [&](std::uint64_t seed) { return std::make_unique<Game>(files..., seed); };
  if (!options.headless) return play_in_terminal<Game>(start, options.seed);
  play_headless(*start(options.seed), Bot(options.seed), options.ticks, std::cout);
}

template <class Number>
Number read_number(std::string_view flag, std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || text.starts_with('-')) {
    throw std::runtime_error(std::string(flag) + " needs a whole number from 0");
  }
  return number;
}

void run(std::span<char*> arguments) {
  Options options;
  for (std::size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    const auto value = [&] { return ++at < arguments.size() ? arguments[at] : ""; };
    if (word == "--help" || word == "-h") {
      std::cout << kUsage;
      return;
    }
    if (word == "--headless") {
      options.headless = true;
    } else if (word == "--raid") {
      options.raid = true;
    } else if (word == "--clips") {
      options.clips = value();
      if (options.clips.empty()) throw std::runtime_error("--clips needs a file");
    } else if (word == "--seed") {
      options.seed = read_number<std::uint64_t>(word, value());
    } else if (word == "--ticks") {
      options.ticks = read_number<int>(word, value());
    } else if (word.starts_with('-')) {
      throw std::runtime_error("there is no option " + std::string(word) + "\n" + std::string(kUsage));
    } else {
      options.source = word;
    }
  }
  if (!options.raid && !options.clips.empty()) throw std::runtime_error("--clips goes with --raid");
  if (options.source.empty()) options.source = options.raid ? RAID_SOURCE : ARENA_SOURCE;
  if (options.clips.empty()) options.clips = RAID_CLIPS;
  if (options.raid) return play<Raid, RaidBot>(options, options.source, options.clips);
  play<Game, Bot>(options, options.source);
}

}  // namespace
}  // namespace arena

int main(int count, char** arguments) {
  try {
    arena::run({arguments, static_cast<std::size_t>(count)});
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    std::cerr << "arena: " << message << (message.ends_with('\n') ? "" : "\n");
    return 2;
  }
}
