#include "agent/game.hpp"

namespace dandori::testing_agents {

Game::Game(const Bytes& module, const Setup& setup) : scripts(setup.scripts), library(setup.allocator) {
  must(library.add(module));
  const ActionBinding binding = {
      [](void* game, ActionCall& call) { return static_cast<Game*>(game)->step("start", call); },
      [](void* game, ActionCall& call) { return static_cast<Game*>(game)->step("tick", call); },
      [](void* game, ActionCall& call) { static_cast<Game*>(game)->step("abort", call); }, this};
  const auto answer = [](void* game, std::uint64_t, std::span<const Value>) {
    return Value(static_cast<Game*>(game)->sees);
  };
  for (const ExternInfo& info : must(library.externs())) {
    if (info.result == nullptr) must(library.bind_action(info.name, binding));
    if (info.name == "sees") must(library.bind(info.name, {answer, this}));
  }
  world = must(World::create(library));
  CrowdOptions options = setup.options;
  options.search_memory = std::min<std::size_t>(options.search_memory, 1 << 20);
  options.on_event = [](void* game, const AgentEvent& event) { static_cast<Game*>(game)->hear(event); };
  options.user = this;
  crowd = must(Crowd::create(*world, options));
  if (!setup.agent.empty()) agent = add(setup.agent);
}

// Also checks that each start has at most one end, and that nothing follows it.
Outcome Game::step(std::string_view callback, ActionCall& call) {
  const std::pair key(call.agent_user, call.ticket.serial);
  if (callback == "start") {
    EXPECT_TRUE(running.emplace(key, call.action->name).second) << call.action->name << " starts twice";
  } else {
    EXPECT_EQ(running.count(key), 1U) << callback << " of " << call.action->name << ", which does not run";
  }
  if (on_action) on_action(callback, call);
  const auto found = scripts.find(call.action->name);
  const Script script = found == scripts.end() ? Script() : found->second;
  if (callback != "abort" && call.memory++ < script.ticks) return Outcome::Running;
  running.erase(key);
  return script.outcome;
}

void Game::hear(const AgentEvent& event) {
  const std::string name = std::string(event.name) + text_of(event.arguments);
  std::string text;
  switch (event.kind) {
    case EventKind::GoalStart: text = shows_goals ? "<" + name : ""; break;
    case EventKind::GoalEnd: text = shows_goals ? name + ">" + std::string(describe(event.outcome)) : ""; break;
    case EventKind::ActionStart: text = "+" + name; break;
    case EventKind::ActionEnd: text = name + ":" + std::string(describe(event.outcome)); break;
    case EventKind::NoPlan: text = "no_plan"; break;
    case EventKind::Fault: text = "fault"; break;
    case EventKind::Received: text = shows_goals ? "?" + name : ""; break;
    case EventKind::Dropped:
    case EventKind::Hold:
    case EventKind::Release: text = std::string(describe(event.kind)) + ":" + name; break;
    case EventKind::Plan:
      for (const Step& step : event.steps)
        text += (text.empty() ? "" : " ") + std::string(step.task->name) + text_of(step.arguments);
      text = std::string(describe(event.reason)) + "[" + text + "]";
      break;
  }
  if (!text.empty()) {
    trace_ += (trace_.empty() ? "" : " ") + std::to_string(tick) + " " + text;
    if (event.agent_user != 0) trace_ += "@" + std::to_string(event.agent_user);
  }
  if (on_event) on_event(event);
}

std::string Game::run(int ticks, std::uint64_t work) {
  for (const int end = tick + ticks; tick < end; ++tick) stats = must(crowd->tick(0.1F, work));
  return take_trace();
}

Agent Game::add(std::string_view name, std::uint64_t user, std::uint64_t seed) {
  return must(crowd->add(must(library.link({.agent = name})), {user, seed}));
}

void Game::set(std::string_view name, Value value, const std::vector<Value>& index) {
  const Code code = crowd->set(agent, var(name), index, value);
  must(code == Code::Shared ? world->set(var(name), index, value) : code);
}

std::string Game::get(std::string_view name, const std::vector<Value>& index) {
  const std::optional<Value> value = crowd->get(agent, var(name), index);
  if (!value) return "nothing";
  const std::string text = text_of({&*value, 1});
  return text.substr(1, text.size() - 2);
}

Bytes Game::save() {
  Bytes bytes;
  Crowd* crowds[] = {&*crowd};
  const auto write = [](void* into, std::span<const std::byte> save) {
    static_cast<Bytes*>(into)->assign(save.begin(), save.end());
  };
  must(dandori::save(*world, crowds, {write, &bytes}));
  return bytes;
}

namespace {

LossReport listing_in(std::string& losses) {
  return {[](void* into, const Loss& loss) {
            std::string& text = *static_cast<std::string*>(into);
            text.append(text.empty() ? "" : " ").append(describe(loss.what)).append(":").append(loss.name);
          },
          &losses};
}

}  // namespace

std::string Game::restore(const Bytes& bytes) {
  std::string losses;
  Crowd* crowds[] = {&*crowd};
  must(dandori::restore(library, bytes, *world, crowds, listing_in(losses)));
  return losses;
}

std::string Game::reload(const Bytes& module) {
  std::string losses;
  Crowd* crowds[] = {&*crowd};
  const ModuleFile file = {module, "new.htnb"};
  must(dandori::reload(library, {&file, 1}, *world, crowds, listing_in(losses)));
  return losses;
}

std::string Game::text_of(std::span<const Value> values) const {
  std::ostringstream text;
  for (const Value& value : values) {
    text << (&value == values.data() ? "(" : ",");
    if (value.is_none()) {
      text << "none";
    } else if (value.kind() == Kind::Bool) {
      text << (value.as_bool() ? "true" : "false");
    } else if (value.kind() == Kind::Int || value.kind() == Kind::Float) {
      text << value.as_float();
    } else if (value.kind() == Kind::Vector) {
      text << test_support::text_of(value.as_vec3());
    } else if (value.kind() == Kind::Object && library.name(value).empty()) {
      text << (world->contains(value) ? "#" + std::to_string(world->user(value)) : "gone");
    } else {
      text << library.name(value);
    }
  }
  return values.empty() ? "" : text.str() + ")";
}

}  // namespace dandori::testing_agents
