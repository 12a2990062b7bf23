// A stand-in for a game: one Crowd, actions that take as long as a test says, and a trace of all that happens.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <optional>
#include <sstream>

#include "dandori/save.hpp"
#include "support/loaded.hpp"

namespace dandori::testing_agents {

using test_support::Bytes;
using test_support::module_of;
using test_support::must;

struct Script {
  std::uint64_t ticks = 0;  // it ends this many ticks after it starts
  Outcome outcome = Outcome::Success;
};
constexpr Script kEndless = {1'000'000};

struct Setup {
  std::map<std::string, Script, std::less<>> scripts;
  CrowdOptions options;
  std::string agent = "A";  // added at once, unless it is empty
  Allocator allocator;
};

// A trace reads "0 <eat 0 start[a b] 0 +A 3 A:success 3 eat>success": the tick, then a goal's start, a plan with its
// reason, an action's start, its end, and the goal's end. Agents other than the first are marked "@user". An event that
// arrives is "?Hit(3)", and a grant "hold:forge".
class Game {
 public:
  explicit Game(const std::string& source, const Setup& setup = {}) : Game(module_of(source), setup) {}
  Game(const Bytes& module, const Setup& setup);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  // Returns what has happened since the last call.
  std::string run(int ticks, std::uint64_t work = kNoBudget);
  std::string take_trace() { return std::exchange(trace_, {}); }

  Agent add(std::string_view name, std::uint64_t user = 0, std::uint64_t seed = 0);
  Var<Value> var(std::string_view name) { return must(domain().var<Value>(name)); }
  Domain domain() { return must(crowd->domain(agent)); }
  Value object(std::string_view name) { return must(library.object(name)); }
  // In the first agent or in the World, wherever it lives.
  void set(std::string_view name, Value value, const std::vector<Value>& index = {});
  std::string get(std::string_view name, const std::vector<Value>& index = {});
  std::string text_of(std::span<const Value> values) const;

  Bytes save();
  // These return what was lost, as "variable:hp plan:fight".
  std::string restore(const Bytes& bytes);
  std::string reload(const Bytes& module);
  std::string reload(const std::string& source) { return reload(module_of(source)); }

  std::map<std::string, Script, std::less<>> scripts;
  std::function<void(std::string_view callback, ActionCall& call)> on_action;
  std::function<void(const AgentEvent& event)> on_event;
  bool shows_goals = false;
  int tick = 0;
  TickStats stats;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::string> running;  // by the agent's user data and serial
  bool sees = false;                                                       // what `extern def sees` answers

  Library library;
  std::optional<World> world;
  std::optional<Crowd> crowd;
  Agent agent;

 private:
  Outcome step(std::string_view callback, ActionCall& call);
  void hear(const AgentEvent& event);

  std::string trace_;
};

// The message of what `must` threw, or nothing.
template <class Body>
std::string failure_of(Body&& body) {
  try {
    body();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

// The ticks of a trace's entries that read just so, such as "+Walk(far)".
inline std::vector<int> ticks_of(std::string_view entry, const std::string& trace) {
  std::vector<int> ticks;
  std::istringstream words(trace);
  for (std::string before, word; words >> word; before = word) {
    if (word == entry) ticks.push_back(std::stoi(before));
  }
  return ticks;
}

inline std::size_t count_of(std::string_view part, std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace dandori::testing_agents
