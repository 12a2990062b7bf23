// The arena in a POSIX terminal.
#include <termios.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <thread>

#include "screen.hpp"

namespace arena {
namespace {

constexpr std::string_view kUsage =
    "usage: arena [--seed N] [--headless [--ticks N]] [ARENA.htn]\n"
    "With --headless, a bot plays for at most N ticks (default 1200), and the trace is printed.\n";

volatile std::sig_atomic_t must_quit = 0;

// Keys arrive at once and unseen, on a screen of its own.
class Terminal {
 public:
  Terminal() {
    if (isatty(STDOUT_FILENO) == 0 || tcgetattr(STDIN_FILENO, &before_) != 0) {
      throw std::runtime_error("playing needs a terminal; try --headless");
    }
    termios raw = before_;
    raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
      if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, [](int) { must_quit = 1; });
    }
    std::cout << "\x1b[?1049h\x1b[?25l\x1b[?7l";
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    std::cout << "\x1b[?7h\x1b[?25h\x1b[?1049l" << std::flush;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
  }

  // Arrows come as w, a, s and d.
  static std::string keys() {
    char buffer[256];
    std::string keys(buffer, static_cast<std::size_t>(std::max<ssize_t>(read(STDIN_FILENO, buffer, sizeof buffer), 0)));
    for (std::size_t at = 0; (at = keys.find('\x1b', at)) != std::string::npos && at + 2 < keys.size();) {
      const std::size_t arrow = std::string_view("ABCD").find(keys[at + 2]);
      keys.replace(at, 3, arrow == std::string_view::npos ? 0 : 1, "wsda"[arrow % 4]);
    }
    return keys;
  }

  static void show(const std::vector<std::string>& lines) {
    std::string frame = "\x1b[H";
    for (const std::string& line : lines) frame.append(&line == lines.data() ? "" : "\n").append(line).append("\x1b[K");
    std::cout << frame << "\x1b[J" << std::flush;
  }

 private:
  termios before_{};
};

// A terminal does not tell when a key is let go, so a key holds until it has had its effect, or for a moment.
class Keyboard {
 public:
  void press(char key) {
    constexpr int kHeldTicks = 3;
    constexpr Vec3 kDirections[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    if (const std::size_t at = std::string_view("dsaw").find(key); at != std::string_view::npos) {
      command_ = {kDirections[at]};
    } else if (const std::size_t move = std::string_view("jkl").find(key); move != std::string_view::npos) {
      command_ = {{}, static_cast<Command::Move>(move + 1)};
    } else {
      return;
    }
    ticks_left_ = kHeldTicks;
  }

  void play(Game& game) {
    const Cell before = game.cell_of(game.player().position);
    game.tick(command_);
    if (--ticks_left_ <= 0 || game.cell_of(game.player().position) != before) *this = {};
  }

 private:
  Command command_;
  int ticks_left_ = 0;
};

// A new game needs every name that the host looks up, which a reload does not.
void restart(std::unique_ptr<Game>& game, const std::filesystem::path& source, std::uint64_t seed) {
  try {
    game = std::make_unique<Game>(source, seed);
  } catch (const std::runtime_error& error) {
    game->show_error(error.what());
  }
}

void play_in_terminal(const std::filesystem::path& source, std::uint64_t seed) {
  auto game = std::make_unique<Game>(source, seed);
  const char* no_color = std::getenv("NO_COLOR");
  const Terminal terminal;
  Keyboard keyboard;
  bool paused = false;
  while (must_quit == 0) {
    const auto next_frame = std::chrono::steady_clock::now() +
                            std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<float>(kTick));
    game->reload_if_saved();
    for (const char key : Terminal::keys()) {
      if (key == 'q') return;
      if (key == 'p') paused = !paused;
      if (key == 'r') restart(game, source, ++seed);
      keyboard.press(key);
    }
    if (!paused) keyboard.play(*game);
    std::vector<std::string> lines = draw(*game, no_color == nullptr || *no_color == '\0');
    if (paused) lines[0] = "Paused.  p: go on  r: again  q: quit";
    Terminal::show(lines);
    std::this_thread::sleep_until(next_frame);
  }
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
  std::filesystem::path source = ARENA_SOURCE;
  std::uint64_t seed = 0;
  int ticks = 1200;
  bool headless = false;
  for (std::size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    const auto value = [&] { return ++at < arguments.size() ? arguments[at] : ""; };
    if (word == "--help" || word == "-h") {
      std::cout << kUsage;
      return;
    }
    if (word == "--headless") {
      headless = true;
    } else if (word == "--seed") {
      seed = read_number<std::uint64_t>(word, value());
    } else if (word == "--ticks") {
      ticks = read_number<int>(word, value());
    } else if (word.starts_with('-')) {
      throw std::runtime_error("there is no option " + std::string(word) + "\n" + std::string(kUsage));
    } else {
      source = word;
    }
  }
  if (!headless) return play_in_terminal(source, seed);
  Game game(source, seed);
  play_headless(game, seed, ticks, std::cout);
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
