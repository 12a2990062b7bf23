// What happened in a run, as plain data that outlives the Library. Reports and tests read it afterwards, so the run
// itself need not know who is looking.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dandori/crowd.hpp"

namespace dandori::tools::simulate {

constexpr std::uint64_t kMostTicks = 1'000'000'000;

struct RunValue {
  enum class Type : std::uint8_t { None, Bool, Number, Text, List, Vector };

  std::string text;  // for a person: a float has six digits, and a string its quotes
  Type type = Type::None;
  std::string exact;  // for a script: all of a number's digits, or a name or a string as it is
  std::vector<RunValue> items;
  Vec3 vector;
};

// Of anything but a spawned object.
RunValue run_value(Value value, const Library& library);
RunValue run_list(std::vector<RunValue> items);

// A goal, a task, an action, an event, a resource or a variable, with its arguments.
struct RunCall {
  std::string name;
  std::vector<RunValue> arguments;

  // "hit(wolf, 3)"
  std::string text() const;
};

struct RunEvent {
  enum class Kind : std::uint8_t {
    // What agents did, as in EventKind.
    GoalStart,
    GoalEnd,
    Plan,
    NoPlan,
    ActionStart,
    ActionEnd,
    Fault,
    Received,
    Dropped,
    Hold,
    Release,
    // What the scenario did.
    Set,
    Note,  // anything else, in words
  };

  std::uint64_t tick = 0;
  std::optional<std::size_t> agent;  // in RunRecord::agents
  Kind kind = Kind::Note;
  RunCall subject;  // of a Fault or a Note, the name is the message

  Outcome outcome = Outcome::Running;  // of GoalEnd and ActionEnd
  float utility = 0;                   // of GoalStart
  bool forced = false;                 // of GoalStart
  Reason reason = Reason::Start;       // of Plan and NoPlan
  Status status = Status::NoPlan;      // of Plan and NoPlan
  std::string promise;                 // of Plan and NoPlan for Reason::Unmet, as "hp(wolf) = 10"
  std::vector<RunCall> steps;          // of Plan
  Score score;                         // of Plan
  RunValue before, after;              // of Set
  std::string object;                  // of a Note that one is spawned
};

// "goal_start", "set" and so on.
std::string_view event_name(RunEvent::Kind kind);

struct GoalScore {
  std::string goal;  // with its arguments
  float utility = 0;
  bool running = false;
  bool resting = false;
  bool operator==(const GoalScore&) const = default;
};

// An agent's goals at the end of a tick, highest first. They hold until its next sample; a goal that is not listed
// scores 0.
struct ScoreSample {
  std::uint64_t tick = 0;
  std::size_t agent = 0;
  std::vector<GoalScore> goals;
};

struct RunBody {
  std::string name;
  RunValue position;
  RunValue facing;
  RunValue velocity;
};

struct RunRecord {
  enum class End : std::uint8_t { Ticks, Until, Time, Memory, Interrupt };

  float dt = 0;
  std::uint64_t ticks = 0;  // that were run to their end
  End end = End::Ticks;
  std::vector<std::string> agents;  // with those that were numbered on the way
  std::vector<RunEvent> events;     // in the order in which they happened
  std::vector<ScoreSample> scores;  // by tick; only if RunOptions::scores
  std::vector<RunBody> bodies;      // at the end; none if all are still as they were declared
  std::uint64_t rays = 0;           // that the agents asked the ground for
  std::uint64_t paths = 0;
};

// For the budget.
struct RunWait {
  std::uint64_t ticks = 0;    // at whose end it was waiting
  std::uint64_t longest = 0;  // of those in a row, with no action started after the first
};

// Where the work of some of the agents went. Each list has the dearest first.
struct RunProfile {
  struct Character {
    std::string name;
    std::size_t agents = 0;
    WorkCounts work;
  };
  struct Agent {
    std::string name;
    std::string character;
    WorkCounts work;
    RunWait wait;
  };
  // A line that serves several goals or tasks has one for each.
  struct Line {
    WorkKind kind = WorkKind::Turn;
    std::string name;  // of the goal, planned task, sense or query, if any
    std::uint64_t work = 0;
    std::string file;
    std::uint32_t line = 0;  // 0 if the work belongs to none, or the module is stripped
    std::string text;        // empty if the source is not at hand
  };

  std::uint64_t ticks = 0;  // with one that was cut short
  std::uint64_t worst_tick = 0;
  std::uint64_t worst_work = 0;
  std::optional<std::uint64_t> budget;
  WorkCounts work;
  std::vector<Character> characters;
  std::vector<Agent> agents;
  std::vector<Line> lines;
};

// The last search that these agents made up to a tick.
struct RunCapture {
  std::function<bool(std::string_view name)> wants_agent;
  std::uint64_t last_tick = 0;
  std::optional<RunEvent> event;
  std::string bytes;
};

}  // namespace dandori::tools::simulate
