// Setting variables from a state file's `state`, or from `--set`.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dandori/state.hpp"
#include "data/values.hpp"

namespace dandori::cli {

// Where the values go: a State and its World, or anything else that holds variables.
struct VariableStore {
  std::function<Code(const VariableInfo&, std::span<const Value> index, Value value)> set;
  std::function<std::optional<Value>(const VariableInfo&, std::span<const Value> index)> get;
  std::function<Code(const VariableInfo&)> reset;

  static VariableStore of(State& state, World& world);
};

// Both calls throw BadInput.
class StateWriter {
 public:
  StateWriter(Library& library, const Domain& domain, VariableStore store, const SpawnedObjects* spawned = nullptr);

  // A map sets the cells that it names. A list of rows replaces a bool table, or the part under the keys above it.
  void write(const Node& values);
  void write(const Assignment& assignment);

 private:
  const VariableInfo& find(const Node& name) const;
  void write_part(const Node& node);
  void write_rows(const Node& rows);
  void clear_part(const Node& place);
  void clear_cells(const Node& place);
  void set(const Node& place, Value value);

  ValueReader reader_;
  Domain domain_;
  VariableStore store_;
  std::unordered_map<std::string_view, const VariableInfo*> variables_;

  // What is being written.
  const VariableInfo* variable_ = nullptr;
  std::vector<Value> index_;
  std::uint64_t cells_cleared_ = 0;
};

}  // namespace dandori::cli
