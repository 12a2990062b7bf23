// A POSIX terminal, as a screen and a keyboard.
#pragma once

#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "host.hpp"

namespace arena {

inline volatile std::sig_atomic_t must_quit = 0;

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
template <class Game>
class Keyboard {
 public:
  void press(char key) {
    constexpr int kHeldTicks = 3;
    constexpr Vec3 kDirections[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    if (const std::size_t at = std::string_view("dsaw").find(key); at != std::string_view::npos) {
      command_ = {kDirections[at]};
    } else if (const std::size_t move = std::string_view("jkl").find(key); move != std::string_view::npos) {
      command_ = {{}, Game::kMoves[move]};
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

}  // namespace arena
