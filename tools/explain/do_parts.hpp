// Reading the helper tasks of a `do` back as the `for` or the `if` that they stand for. link/bind_do.hpp has their
// shapes: an `if` is one task, and a loop is a head and then a task for its rounds.
#pragma once

#include "tools/common/describe.hpp"
#include "tools/explain/condition_explainer.hpp"

namespace dandori::tools::explain {

class DoParts {
 public:
  explicit DoParts(const Program& program) : program_(program) {}

  bool is_part(std::uint32_t alternative) const { return is_part_of_do(program_.task_infos[task_of(alternative)]); }
  // The rest is for parts.
  const module::Node* node_of(std::uint32_t alternative) const {
    return program_.alternatives[alternative].origin.node;
  }
  bool is_if(std::uint32_t alternative) const { return node_of(alternative)->op == module::Op::DoIf; }
  bool is_round(std::uint32_t alternative) const {
    const detail::TaskBody& before = program_.tasks[task_of(alternative) - 1];
    return before.alternatives.count != 0 && node_of(before.alternatives.first) == node_of(alternative) &&
           before.parameters.size() < program_.tasks[task_of(alternative)].parameters.size();
  }

  // Of an `if` or a round that has started with these bindings and lets.
  OpenEntry entry_of(std::uint32_t alternative, const Word* locals) const {
    if (is_if(alternative)) return branch_of(alternative);
    const Alternative& round = program_.alternatives[alternative];
    const std::size_t last_word = round.bindings.size() - (round.let_count != 0 ? 0 : 2);
    const bool is_vector = round.let_count == 0 && round.bindings[last_word] == detail::kVectorYzType;
    OpenEntry entry = {node_of(alternative)};
    std::copy(locals + last_word - (is_vector ? 2 : 0), locals + last_word + 1, entry.item.begin());
    return entry;
  }
  // The same without an item.
  OpenEntry branch_of(std::uint32_t alternative) const {
    return {node_of(alternative),
            is_if(alternative) && alternative != program_.tasks[task_of(alternative)].alternatives.first};
  }

 private:
  std::uint32_t task_of(std::uint32_t alternative) const { return program_.alternatives[alternative].task; }

  const Program& program_;
};

}  // namespace dandori::tools::explain
