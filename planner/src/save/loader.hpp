// Reading a save into new data, which replaces the old only once all of it has been read. What no longer fits the
// modules is dropped, and reported as a Loss.
#pragma once

#include "save/saver.hpp"

namespace dandori::detail {

struct SavedAction {
  std::string_view name;
  Word serial = 0;
  Outcome outcome = Outcome::Running;
  std::uint64_t memory = 0;
  std::span<const Value> arguments;
  bool is_whole = true;  // each argument is still declared
};

// Or an open method that keeps its locals.
struct SavedStep {
  std::uint32_t key = 0;  // its PlanExecution's frame offset in the agent that was saved
  bool is_acting = false;
  std::uint32_t alternative = kNoIndex;  // unless it does not fit
  Word* locals = nullptr;
  std::uint32_t depth = kNoIndex;  // of a method, among those that are open
};

// What one agent's reading shares with the rest.
struct Loading {
  // What was running and does not carry over.
  struct Dropped {
    std::size_t crowd = 0;
    Agent agent;
    std::uint32_t key = kNoIndex;  // a goal's slot or a step's PlanExecution, in the agent that was saved
    const SavedAction* action = nullptr;
    const SavedStep* step = nullptr;
    const Goal* goal = nullptr;  // one that was running, with its locals, if those still fit
    Word* goal_locals = nullptr;
  };
  // A search that had not ended, with what it started from.
  struct Answer {
    std::uint32_t question = 0;
    const Word* arguments = nullptr;
    std::span<const Word> words;
  };
  struct Search {
    std::size_t crowd = 0;
    AgentState* agent = nullptr;
    NodeInstance execution;
    WorldData* world = nullptr;
    StateData* state = nullptr;
    std::uint64_t work = 0;
    std::uint64_t removals = 0;
    std::span<const Word> history;
    Log excluded;
    std::span<const Answer> answers;
    bool is_outdated = false;
    bool is_past_step = false;
  };

  explicit Loading(const Allocator& allocator)
      : arena(allocator, limits::kLinkMemory), losses(arena), dropped(arena), searches(arena) {
    arena.fail_through(&escape);
  }
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading();

  void lose(Loss::What what, std::string_view name) { losses.push({what, name, crowd, agent}); }
  void tell(const LossReport& report) const;
  // Runs `body` with the Names open for new strings.
  template <class Body>
  bool attempt(Names& names, Body&& body) {
    names.arena.fail_through(&escape);
    const bool succeeded = escape.attempt(body);
    names.arena.fail_through(nullptr);
    return succeeded;
  }

  Escape escape;
  Arena arena;
  bool is_same = false;       // the modules are those that were saved, so nothing needs a second look
  bool is_extension = false;  // they are all still there, so that look can wait: see extension.hpp
  std::size_t crowd = 0;
  Agent agent;
  List<Loss> losses;
  List<Dropped> dropped;
  List<Search> searches;
};

// While it lives, callbacks may run, and what they ask for waits.
class Callbacks {
 public:
  explicit Callbacks(std::span<Crowd* const> crowds) : crowds_(crowds) {
    for (Crowd* crowd : crowds_) Access::data(*crowd)->is_busy = true;
  }
  Callbacks(const Callbacks&) = delete;
  Callbacks& operator=(const Callbacks&) = delete;
  ~Callbacks() {
    for (Crowd* crowd : crowds_) {
      Access::data(*crowd)->serve_requests();
      Access::data(*crowd)->is_busy = false;
    }
  }

 private:
  std::span<Crowd* const> crowds_;
};

// Fails unless the World was made from that Library.
Result<void> check_library(Library& library, const WorldData& world);

// True if the host's callbacks for that action can be given these.
bool are_arguments_of(const Action& action, std::span<const Value> arguments);

const Variable* shared_named(const Schema& schema, std::string_view name);

// Fills a AgentState that is new.
void read_agent(Reader& in, Loading& loading, AgentState& agent);
// Fills a World that is new, with its objects and variables.
void read_world(Reader& in, Loading& loading, WorldData& world);

// In the agent that was saved, aborts a goal or a step that will not carry over.
void abort_dropped(CrowdData& crowd, const Loading::Dropped& dropped);
// In the agent that was read, gives an action that did not carry over its abort, or the others their `cleanup`.
void end_dropped(CrowdData& crowd, const Loading::Dropped& dropped);

}  // namespace dandori::detail
