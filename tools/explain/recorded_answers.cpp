#include "tools/explain/recorded_answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/describe.hpp"
#include "tools/common/host_answers.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::explain {

using detail::Question;

void RecordedAnswers::add(Question question, std::string_view name, std::span<const Value> arguments,
                          std::span<const Value> answer) {
  answers_[question].try_emplace(std::string(name) + describe(arguments, library_), answer.begin(), answer.end());
}

const std::vector<Value>* RecordedAnswers::find(Question question, std::string_view name,
                                                std::span<const Value> arguments) {
  std::string call = std::string(name) + describe(arguments, library_);
  const auto& known = answers_[question];
  if (const auto found = known.find(call); found != known.end()) return &found->second;
  unanswered_[question].insert(std::move(call));
  return nullptr;
}

ExternDef RecordedAnswers::extern_def(const ExternInfo& info) {
  const auto answer = [](void* user, std::uint64_t /*asker*/, std::span<const Value> arguments) {
    const Binding& binding = *static_cast<const Binding*>(user);
    const std::vector<Value>* found = binding.answers->find(Question::HostDef, binding.name, arguments);
    return found != nullptr ? found->front() : binding.declared;
  };

  bindings_.push_back({this, std::string(info.name), declared_answer(info)});
  return {answer, &bindings_.back()};
}

ExternQuery RecordedAnswers::extern_query(std::string_view name) {
  const auto list = [](void* user, std::uint64_t /*asker*/, std::span<const Value> arguments, std::span<Value> items) {
    const Binding& binding = *static_cast<const Binding*>(user);
    const std::vector<Value>* found = binding.answers->find(Question::HostQuery, binding.name, arguments);
    return found == nullptr ? 0 : list_answer(*found, items);
  };
  bindings_.push_back({this, std::string(name)});
  return {list, &bindings_.back()};
}

Value RecordedAnswers::ask_ground(void* user, std::string_view function, std::initializer_list<Value> arguments,
                                  Value if_open) {
  const std::vector<Value>* found = static_cast<RecordedAnswers*>(user)->find(Question::Ground, function, arguments);
  return found != nullptr ? found->front() : if_open;
}

Ground RecordedAnswers::ground() {
  Ground ground = {this};
  ground.walkable = [](void* user, void* /*scratch*/, Vec3 place) {
    return ask_ground(user, "walkable", {place}, true).as_bool();
  };
  ground.nearest_walkable = [](void* user, void* /*scratch*/, Vec3 place) {
    return ask_ground(user, "nearest_walkable", {place}, place).as_vec3();
  };
  ground.clear_line = [](void* user, void* /*scratch*/, Vec3 from, Vec3 to) {
    return ask_ground(user, "clear_line", {from, to}, true).as_bool();
  };
  ground.reachable = [](void* user, void* /*scratch*/, Vec3 from, Vec3 to) {
    return ask_ground(user, "reachable", {from, to}, true).as_bool();
  };
  ground.path_length = [](void* user, void* /*scratch*/, Vec3 from, Vec3 to) {
    return ask_ground(user, "path_length", {from, to}, detail::distance_between(from, to)).as_float();
  };
  return ground;
}

void RecordedAnswers::stand_in_for_layers(detail::WorldData& world) {
  const auto read = [](void* user, const detail::Extern& asked, const Word* arguments) {
    RecordedAnswers& answers = *static_cast<RecordedAnswers*>(user);
    // A capture's objects are all declared, so it needs no Roster.
    const Value argument =
        detail::to_whole_value(*answers.schema_, nullptr, detail::whole_type(asked.parameters[0]), arguments);
    const std::vector<Value>* found = answers.find(Question::Layer, asked.name, {&argument, 1});
    return found != nullptr ? found->front().as_float() : 0.0F;
  };
  schema_ = world.schema.get();
  world.layer_stand_in = {read, this};
}

std::vector<std::string> RecordedAnswers::notes() const {
  std::vector<std::string> notes;
  for (const auto& [question, calls] : unanswered_) {
    const std::string_view stand_in = question == Question::HostDef     ? "the declared value"
                                      : question == Question::HostQuery ? "an empty list"
                                      : question == Question::Ground    ? "open ground"
                                                                        : "0";
    notes.push_back(fmt::format("the game was never asked for {}, so {} stood in",
                                listed(std::vector<std::string_view>(calls.begin(), calls.end())), stand_in));
  }
  return notes;
}

}  // namespace dandori::tools::explain
