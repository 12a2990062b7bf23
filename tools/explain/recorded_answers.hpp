// The game's answers in a capture, which stand in for the game: for its extern defs and queries, its ground and its
// layers. It notes each question that the capture has no answer to.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

// It has to outlive all that it is bound to.
class RecordedAnswers {
 public:
  explicit RecordedAnswers(const Library& library) : library_(library) {}
  RecordedAnswers(const RecordedAnswers&) = delete;
  RecordedAnswers& operator=(const RecordedAnswers&) = delete;

  // The answer is one value, or an extern query's items.
  void add(detail::Question question, std::string_view name, std::span<const Value> arguments,
           std::span<const Value> answer);

  ExternDef extern_def(const ExternInfo& info);
  ExternQuery extern_query(std::string_view name);
  Ground ground();
  void stand_in_for_layers(detail::WorldData& world);

  // On what was asked in vain.
  std::vector<std::string> notes() const;

 private:
  struct Binding {
    RecordedAnswers* answers;
    std::string name;
    Value declared;
  };

  // Null, and noted, if there is none.
  const std::vector<Value>* find(detail::Question question, std::string_view name, std::span<const Value> arguments);
  static Value ask_ground(void* user, std::string_view function, std::initializer_list<Value> arguments, Value if_open);

  const Library& library_;
  const detail::Schema* schema_ = nullptr;
  std::deque<Binding> bindings_;
  // Both go by the text of the call.
  std::map<detail::Question, std::map<std::string, std::vector<Value>>> answers_;
  std::map<detail::Question, std::set<std::string>> unanswered_;
};

}  // namespace dandori::tools::explain
