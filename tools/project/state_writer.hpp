// Setting variables from a state file's `state`, or from an assignment. It writes through a VariableStore, so that the
// same rules hold for one State and for a scenario's agents.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dandori/state.hpp"
#include "tools/data/map.hpp"
#include "tools/data/values.hpp"

namespace dandori::tools::project {

// Where the values go: a State and its World, or anything else that holds variables.
struct VariableStore {
  std::function<Code(const VariableInfo&, std::span<const Value> index, Value value)> set;
  std::function<std::optional<Value>(const VariableInfo&, std::span<const Value> index)> get;
  std::function<Code(const VariableInfo&)> reset;
  std::function<Code(const VariableInfo&, std::span<const Value> items)> set_list;
  bool takes_holds = false;   // it may be told who holds a resource, since no agents will run on it
  bool reset_clears = false;  // its `reset` makes a bool table false, whatever the source declares
  bool is_start = false;      // it takes starting values, which no `tolerance` drops

  static VariableStore of(State& state, World& world);
};

// Each call throws BadInput.
class StateWriter {
 public:
  StateWriter(Library& library, const Domain& domain, VariableStore store,
              const data::SpawnedObjects* spawned = nullptr);

  // A map sets the cells that it names, and with `_` the others. A list of rows replaces a bool table, or the part
  // under the keys above it. A list var is replaced as a whole.
  void write(const data::Node& values);
  void write(const data::Entry& entry);
  void write(const data::Assignment& assignment);
  // Sets the position of its object.
  void write(const data::Mark& mark);

 private:
  const VariableInfo& find(const data::Node& name) const;
  void write_list(const data::Node& node);
  Value read_cell(const data::Node& node);
  void write_cell(const data::Node& place, Value value);
  void write_part(const data::Node& node);
  void write_others(const data::Node& map, const data::Node& value);
  void check_holders(const data::Node& place, int count) const;
  void write_rows(const data::Node& rows);
  void clear_part(const data::Node& place);
  bool spend_cells(double cells);
  bool clear_by_reset(const data::Node& place);
  void fill_cells(const data::Node& place, Value value);
  void defeat_tolerance(const data::Node& place, Value value);
  void set(const data::Node& place, Value value);

  data::ValueReader reader_;
  Domain domain_;
  VariableStore store_;
  std::unordered_map<std::string_view, const VariableInfo*> variables_;

  // What is being written.
  const VariableInfo* variable_ = nullptr;
  std::vector<Value> index_;
  std::uint64_t cells_cleared_ = 0;
};

}  // namespace dandori::tools::project
