// What a game would do for its agents, done as the scenario says: it performs actions, answers `extern def`s and
// `extern query`s, and listens to events. The agents cannot tell it from a game, so a run shows what they would really
// do.
#pragma once

#include <deque>
#include <exception>
#include <map>

#include "tools/simulate/movement.hpp"
#include "tools/simulate/scenario.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

class MockHost {
 public:
  // Binds every extern of the library, so link afterwards.
  explicit MockHost(project::Project& project);
  MockHost(const MockHost&) = delete;
  MockHost& operator=(const MockHost&) = delete;

  // Sends a Crowd's events here.
  void listen(CrowdOptions& options);
  // These must outlive the ticks.
  void begin(const Scenario& scenario, SimulatedWorld& world, RunRecord& record);

  // Once in each tick, before the agents act.
  void begin_tick();
  // Once in each tick, after the agents have acted.
  void end_tick();

  // Without an agent, for all agents.
  void add_answers(const Answers& answers, std::optional<std::size_t> agent_id);
  // Tells each agent of the answers that are no longer what it was given.
  void refresh_answers();
  // Off while goal scores are inspected, so that looking at a run does not change it.
  void remember_answers(bool on) { remembers_ = on; }

  // It must outlive the ticks.
  void capture_into(RunCapture& capture) { capture_ = &capture; }

  // The runtime lets no exception through, so one from a callback waits for this.
  void rethrow() const;

 private:
  // Nothing for the declared value, or for a query's empty list.
  using Answer = std::optional<std::vector<Value>>;
  struct Def {
    MockHost* host;
    const ExternInfo* info;
  };
  struct Given {
    const ExternInfo* def;
    std::vector<Value> arguments;
    Answer answer;
  };
  // An action with a MoveRule, as its last call left it.
  struct Moving {
    ActionCall call;
    std::vector<Value> arguments;
  };
  struct Held {
    std::string_view resource;
    std::vector<Value> arguments;
  };
  struct AgentMocks {
    Answers answers;
    std::map<std::string, Given> given;
    std::deque<std::string>
        given_at_places;  // the keys of those that have a vector among their arguments, oldest first
    std::map<std::string_view, std::size_t> runs;  // of each action so far
    std::vector<Held> held;
  };

  template <class Work, class Returned>
  Returned guarded(Returned otherwise, const Work& work);
  const ActionRule* rule_for(const ActionCall& call) const;
  Outcome start(ActionCall& call);
  Outcome go_on(ActionCall& call);
  Outcome outcome_now(const ActionCall& call, const ActionRule& rule);
  void finish_arrivals();
  Outcome end(const ActionCall& call, const ActionRule& rule, Outcome outcome);
  AgentMocks& mocks_of(std::size_t agent_id);
  const Rules& own_rules(std::size_t agent_id) const;
  Answer answer(std::string_view def, std::size_t agent_id, std::span<const Value> arguments, FormulaInputs* inputs);
  Answer give_answer(const ExternInfo& def, std::size_t agent_id, std::span<const Value> arguments);
  std::string describe(const ExternInfo& def, const Answer& answer) const;
  RunCall subject_of(const AgentEvent& event);
  void record(const AgentEvent& event);
  void capture_if_wanted(Agent agent, const RunEvent& event);

  std::deque<Def> defs_;
  const Scenario* scenario_ = nullptr;
  SimulatedWorld* world_ = nullptr;
  RunRecord* record_ = nullptr;
  std::optional<PendingHits> hits_;
  std::optional<Movement> movement_;
  std::map<ActionKey, Moving> moving_;
  RunCapture* capture_ = nullptr;
  project::Project& project_;
  std::deque<AgentMocks> mocks_;  // by id, as far as any has been needed
  Answers answers_for_all_;       // what events have given so far
  std::vector<std::string_view> being_answered_;
  bool remembers_ = true;
  // The changes that the end of an action made, which read better after the event that tells of that end.
  std::map<std::size_t, std::vector<RunEvent>> after_end_;  // by agent
  std::exception_ptr error_;
};

}  // namespace dandori::tools::simulate
