// Agents that choose goals, plan and act, under one budget. docs/agents.md gives the order of things within a tick.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "dandori/planner.hpp"
#include "dandori/profile.hpp"

namespace dandori {

namespace detail {
struct CrowdData;

// C++ would turn any number or bool into any other, and all of them into a Value.
template <class Given, class Wanted>
constexpr bool kPassesAs = std::is_same_v<Given, Wanted> ||
                           (std::is_same_v<Wanted, float> && std::is_floating_point_v<Given>) ||
                           ((std::is_same_v<Wanted, int> || std::is_same_v<Wanted, float>)&&std::is_integral_v<Given> &&
                            !std::is_same_v<Given, bool>);
}  // namespace detail

enum class EventKind : std::uint8_t {
  GoalStart,
  GoalEnd,
  Plan,
  NoPlan,
  ActionStart,
  ActionEnd,
  Fault,
  Received,  // one of the domain's events has arrived
  Dropped,   // one was lost to a full mailbox; it has no arguments
  Hold,      // the agent has been granted a resource
  Release,
};

// Why there was a search.
enum class Reason : std::uint8_t {
  Start,       // a `plan` node began
  Arguments,   // somebody else changed its task's arguments
  StepFailed,  // a repair
  Invalid,     // a repair: the rest of the plan no longer worked
  Better,      // a better plan took over after a change
  Reload,      // the plan did not fit the Domain any more
  Unmet,       // a repair: what a step expected did not come
};

// Who goes first when the budget is short.
enum class Priority : std::uint8_t { Low, Normal, High };

// "goal_start", "step_failed", "aborted" and so on.
std::string_view describe(EventKind kind);
std::string_view describe(Reason reason);
std::string_view describe(Outcome outcome);
std::string_view describe(Priority priority);

// One write of an `expect`.
struct PromiseView {
  std::string_view variable;  // empty if there is none
  std::span<const Value> index;
  Value value;
};

// Valid during the callback that gets it.
struct AgentEvent {
  EventKind kind = EventKind::Fault;
  Agent agent;
  std::uint64_t agent_user = 0;
  std::string_view name;  // of the goal, action, planned task, event or resource; a Fault's message
  std::span<const Value> arguments;
  Outcome outcome = Outcome::Running;  // of GoalEnd and ActionEnd
  float utility = 0;                   // of GoalStart: the goal's score
  bool forced = false;                 // of GoalStart
  Reason reason = Reason::Start;       // of Plan and NoPlan
  Status status = Status::NoPlan;      // of Plan and NoPlan
  std::span<const Step> steps;         // of Plan: all that is still to do
  Score score;                         // of Plan: of those steps
  PromiseView promise;                 // of Plan and NoPlan for Reason::Unmet: what did not come
};

struct CrowdOptions {
  float think_interval = 0.25F;  // seconds from one search for a better plan to the next
  float retry_delay = 1;         // seconds for which a step, goal or option is left out when it first fails
  float expect_wait = 1;         // seconds that a step waits for what `expect` promised
  // One search ends after this much work, with the best plan so far.
  std::uint64_t search_limit = 200'000;
  std::size_t search_memory = std::size_t{4} << 20;
  void (*on_event)(void* user, const AgentEvent& event) = nullptr;
  void* user = nullptr;
  std::uint32_t mailbox_size = 256;  // events that one agent can have waiting
  // Vectors that are nearer than this are the same argument: of a step that runs or has failed, a goal, or a `plan`.
  float place_tolerance = 0.25F;
  float sense_interval = 0.1F;  // seconds from one look of an agent's senses to the next
};

struct AgentOptions {
  std::uint64_t user = 0;  // handed to actions, events and `extern def` answers
  std::uint64_t seed = 0;  // for `random` and `shuffle`
};

// One combination of a goal's parameters that runs, or scores above 0.
struct GoalView {
  const GoalInfo* goal = nullptr;
  std::span<const Value> arguments;
  float utility = 0;  // without `commit`
  bool running = false;
  bool forced = false;
  bool resting = false;  // it sits out, has no plan, or is kept from starting by a `while` or a `hold`
};

struct PlanView {
  const GoalInfo* goal = nullptr;
  Step task;
  std::span<const Step> steps;
  std::size_t done = 0;  // how many of the steps are finished
  Score score;           // of the rest, as things stand
  bool searching = false;
};

struct ActionView {
  const ExternInfo* action = nullptr;
  std::span<const Value> arguments;
  Ticket ticket;
};

struct HoldView {
  const ResourceInfo* resource = nullptr;
  std::span<const Value> arguments;
};

struct AgentView {
  std::span<const GoalView> goals;  // highest score first
  std::span<const PlanView> plans;
  std::span<const ActionView> actions;
  bool stopped = false;
  std::span<const HoldView> holds;
};

struct PaceView {
  bool paused = false;
  bool waiting = false;  // for a turn, a search or a look that the budget has had no room for
  Priority priority = Priority::Normal;
  float think_interval = 0;  // its own, or else the Crowd's
};

struct TickStats {
  std::uint64_t work = 0;
  std::uint32_t searches = 0;  // that ended
  std::uint32_t awake = 0;     // agents that had more to do than tick their actions
  std::uint32_t waiting = 0;   // agents that are left waiting for a turn, a search or a look
  std::uint32_t faults = 0;    // turns that were lost for lack of memory, and exceptions that were reported
  std::uint32_t dropped = 0;   // events that were lost to a full mailbox
  std::uint32_t rays = 0;      // times that the Ground was asked about a line of sight
  std::uint32_t paths = 0;     // and about a path
};

constexpr std::uint64_t kNoBudget = UINT64_MAX;

// One thread at a time may call a Crowd. Its World must outlive it. An action's or an event's callback may call
// anything here but `tick` and `act`; `remove`, `stop` and `equip` then take effect as soon as the present agent's turn
// is over.
class Crowd {
 public:
  static Result<Crowd> create(World& world, const CrowdOptions& options = {});
  Crowd(Crowd&& other) noexcept;
  Crowd& operator=(Crowd&& other) noexcept;
  // Calls no callback: `remove` the agents first if their actions need an abort.
  ~Crowd();

  // Fails if the Domain can run an `extern action` that was not bound when it was linked.
  Result<Agent> add(const Domain& domain, const AgentOptions& options = {});
  // The same, starting with a copy of these values.
  Result<Agent> add(const State& state, const AgentOptions& options = {});
  // Aborts what it is doing.
  [[nodiscard]] Code remove(Agent agent);
  bool contains(Agent agent) const;
  // Returns how many agents there are, and writes as many of them as fit, in agent order.
  std::size_t agents(std::span<Agent> agents = {}) const;
  // From AgentOptions, or 0.
  std::uint64_t user(Agent agent) const;
  Result<Domain> domain(Agent agent) const;

  // One frame of `dt` seconds, with about `work` units for all agents together. See docs/budgets.md.
  Result<TickStats> tick(float dt, std::uint64_t work = kNoBudget);
  // The part of `tick` that only reads the World, so several Crowds can do it at once. Then call `end_tick`.
  Result<TickStats> act(float dt, std::uint64_t work = kNoBudget);

  // As in State. Writing the value that is there already is no change.
  template <class T>
  Code set(Agent agent, Var<T> var, std::span<const Value> index, std::type_identity_t<T> value) {
    return store(agent, var.id, index, Value(value));
  }
  template <class T>
  Code set(Agent agent, Var<T> var, std::type_identity_t<T> value) {
    return store(agent, var.id, {}, Value(value));
  }
  template <class T>
  Optional<T> get(Agent agent, Var<T> var, std::span<const Value> index = {}) const {
    return detail::typed<T>(load(agent, var.id, index));
  }
  template <class T>
  [[nodiscard]] Code reset(Agent agent, Var<T> var) {
    return clear(agent, var.id);
  }
  template <class T>
  Code set_list(Agent agent, Var<T> var, std::span<const Value> items) {
    return store_list(agent, var.id, items);
  }
  template <class T>
  std::optional<int> size(Agent agent, Var<T> var) const {
    return load_size(agent, var.id);
  }
  // Says that an `extern def` or an `extern query` has new answers, for one agent or for all. Until then it need not be
  // asked again.
  Code notify(Agent agent, std::string_view extern_def);
  Code notify(std::string_view extern_def);

  // Sends one of the domain's events, which arrives in the next tick that begins: to one agent, to those of this Crowd
  // whose `self` is that object, or to all of this Crowd. An agent that does not listen for it never notices.
  Code send(Agent agent, std::string_view event, std::span<const Value> payload = {});
  Code send_to(Value object, std::string_view event, std::span<const Value> payload = {});
  Code broadcast(std::string_view event, std::span<const Value> payload = {});
  // To those of this Crowd whose `self` has a body within that distance of a place.
  Code send_near(Vec3 from, float within, std::string_view event, std::span<const Value> payload = {});
  // The same with a name from the generated header: `crowd.send(agent, events::Hit, wolf, 12)`.
  template <class... Parameters, class... Given>
  requires(detail::kPassesAs<Given, Parameters>&&...) Code
      send(Agent agent, EventName<Parameters...> event, Given... payload) {
    return send(agent, event.text, event.pack(static_cast<Parameters>(payload)...));
  }
  template <class... Parameters, class... Given>
  requires(detail::kPassesAs<Given, Parameters>&&...) Code
      send_to(Value object, EventName<Parameters...> event, Given... payload) {
    return send_to(object, event.text, event.pack(static_cast<Parameters>(payload)...));
  }
  template <class... Parameters, class... Given>
  requires(detail::kPassesAs<Given, Parameters>&&...) Code broadcast(EventName<Parameters...> event, Given... payload) {
    return broadcast(event.text, event.pack(static_cast<Parameters>(payload)...));
  }

  template <class... Parameters, class... Given>
  requires(detail::kPassesAs<Given, Parameters>&&...) Code
      send_near(Vec3 from, float within, EventName<Parameters...> event, Given... payload) {
    return send_near(from, within, event.text, event.pack(static_cast<Parameters>(payload)...));
  }

  // As the language's `near`, from this Crowd's index: for steering, in an action's callback. Returns how many bodies
  // there are, and writes as many of them as fit. `near` itself is a macro of <windows.h>.
  std::size_t bodies_near(std::string_view type, Vec3 place, float radius, std::span<Body> bodies);

  // Ends a running action with Success or Failure, in its agent's next turn. Stale if it has ended already.
  [[nodiscard]] Code finish(Ticket ticket, Outcome outcome);

  // Puts a goal above all others, whatever its score and cooldown, until it ends or `seconds` have passed. It replaces
  // the goal that was forced before.
  [[nodiscard]] Code force(Agent agent, std::string_view goal, std::span<const Value> arguments, float seconds);
  [[nodiscard]] Code release(Agent agent);
  // Aborts what it is doing, `uninterrupted` or not. It does nothing more until `resume`; its timers run on.
  [[nodiscard]] Code stop(Agent agent);
  // Freezes it from the next tick that begins: its actions get no `tick`, and its timers and senses stand still.
  [[nodiscard]] Code pause(Agent agent);
  // Ends a `pause`, after which it goes on where it was; or else a `stop`.
  [[nodiscard]] Code resume(Agent agent);

  [[nodiscard]] Code set_priority(Agent agent, Priority priority);
  // In place of CrowdOptions::think_interval; `std::nullopt` goes back to that. With a longer one, the agent also heeds
  // changes and uses its senses only that often. Its `while`s, its events and the ends of its actions never wait.
  [[nodiscard]] Code set_think_interval(Agent agent, std::optional<float> seconds);

  // Nothing for a stale handle.
  std::optional<PaceView> pace(Agent agent) const;

  // Counts work from now on, starting at 0, and calls the Profiler. Neither may be called from a callback.
  [[nodiscard]] Code start_profile(const Profiler& profiler = {});
  [[nodiscard]] Code stop_profile();
  // Since `start_profile`. A Domain's is that of all with its Loadout, and of agents that have gone.
  WorkCounts work() const;
  WorkCounts work(Agent agent) const;
  WorkCounts work(const Domain& domain) const;

  // Moves an agent to another Domain. Values carry over by name, and so does what it is doing, where that still fits.
  Result<void> equip(Agent agent, const Domain& domain);

  // Valid until the next call of this Crowd.
  Result<AgentView> inspect(Agent agent);

 private:
  friend struct detail::Access;
  explicit Crowd(detail::CrowdData* data) : data_(data) {}
  Code store(Agent agent, std::uint32_t var, std::span<const Value> index, Value value);
  std::optional<Value> load(Agent agent, std::uint32_t var, std::span<const Value> index) const;
  Code clear(Agent agent, std::uint32_t var);
  Code store_list(Agent agent, std::uint32_t var, std::span<const Value> items);
  std::optional<int> load_size(Agent agent, std::uint32_t var) const;
  detail::CrowdData* data_;
};

// On one thread, after each of these Crowds has acted: applies their writes to shared variables, in this order and then
// in agent order, and takes `dt` off the shared timers.
[[nodiscard]] Code end_tick(World& world, std::span<Crowd* const> crowds, float dt);

}  // namespace dandori
