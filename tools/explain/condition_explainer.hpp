// Saying why a condition was false: its text as it was written, the part that failed, and the values that it read. The
// search only knows that it failed.
#pragma once

#include "link/binder.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/picks.hpp"
#include "tools/explain/scratchpad.hpp"
#include "tools/project/written_domain.hpp"

namespace dandori::tools::explain {

// A DoFor or a DoIf that the plan has gone into.
struct OpenEntry {
  const module::Node* node = nullptr;
  bool is_else = false;
  ValueWords item = {};
};

// With the names of a WrittenDomain, it can evaluate any part of an expression by itself.
class ConditionExplainer {
 public:
  ConditionExplainer(const DecisionQuery& query, const Library& library);

  // `locals` are the alternative's, as Evaluator::failed_clause has left them.
  Condition failed_condition(std::uint32_t alternative, const detail::Clause& clause, const Word* locals,
                             Scratchpad& pad);
  Condition empty_source(std::uint32_t alternative, const Picks::EmptySource& empty, Scratchpad& pad);
  // `entries` lead from that method's `do` inward, and `locals` are those that it started with.
  std::vector<Enclosure> enclosures(std::uint32_t method, const Word* locals, std::span<const OpenEntry> entries);
  // Why the plan could not go into the last of them.
  Condition closed_entry(std::uint32_t method, const Word* locals, std::span<const OpenEntry> entries, Scratchpad& pad);
  std::string form_of(std::uint32_t preference) const;
  std::vector<Reading> values_of(std::uint32_t preference, const Word* arguments, Scratchpad& pad);
  // These are for one of a query's options.
  Condition failed_when(const detail::SpatialQuery& query, const module::Node& option, const Word* arguments,
                        Scratchpad& pad);
  // Which of the operands of a `where`'s `and` is the first that is false. It is 0 for any other condition.
  std::size_t false_operand(const detail::SpatialQuery& query, const module::Node& option, const module::Node& where,
                            const Word* arguments, const ValueWords& item, Scratchpad& pad);
  const detail::Placed& declaration_of(const detail::SpatialQuery& query) const;
  // Of an OptionalParameter.
  Value default_of(const detail::SpatialQuery& query, const module::Node& parameter, Scratchpad& pad);
  std::string cell_name(const Variable& variable, std::uint64_t cell) const {
    return std::string(variable.info.name) + index_text(variable, cell);
  }
  // "(wolf, Near)", or nothing.
  std::string index_text(const Variable& variable, std::uint64_t cell) const;

 private:
  struct Local {
    std::string_view name;
    TypeId type = 0;
    ValueWords words = {};
  };
  struct Frame {
    detail::Placed placed;
    std::vector<Local> locals;
  };

  Frame frame_of(const detail::Placed& placed, const module::Node& owner, std::span<const TypeId> types,
                 const Word* arguments) const;
  Frame frame_of(const detail::SpatialQuery& query, const Word* arguments) const;
  Frame frame_at(std::uint32_t alternative, const module::Node* clause, const Word* locals) const;
  void enter(const OpenEntry& entry, Frame& frame);
  TypeId type_of(const module::Node& variable, const Frame& frame);
  Condition failed_when(const detail::Scope& scope);
  static std::string text_of(const module::Node& node, const Frame& frame);
  template <class Bind, class Use>
  void with_term(const Frame& frame, const Bind& bind, const Use& use);
  std::vector<ValueWords> items_in(const module::Node& variable, const Frame& frame);
  Local evaluate(const module::Node& node, const Frame& frame);
  bool holds(const module::Node& node, const Frame& frame) { return evaluate(node, frame).words[0] != 0; }
  Value value_of(const Local& local) const { return explain::value_of(start_, local.type, local.words.data()); }
  static Local local_at(std::string_view name, TypeId type, const Word* words);
  const detail::ValueName* meaning_of(const module::Node& node, const Frame& frame) const;
  const module::Node& false_part(const module::Node& node, const Frame& frame);
  void narrow(const module::Node& node, Frame frame, Condition& condition);
  void read(const module::Node& node, Frame& frame, std::vector<Reading>& values);
  void read_list(const module::Node& name, const Frame& frame, std::vector<Reading>& values);
  void read_source(const module::Node& item, Frame& frame, std::vector<Reading>& values);
  void read_call(const module::Node& node, Frame& frame, std::vector<Reading>& values);
  void read_witness(const module::Node& loop, Frame& frame, std::vector<Reading>& values);
  void add(std::string name, const Local& local, std::vector<Reading>& values) const;
  static void add(Reading reading, std::vector<Reading>& values);

  const Library& library_;
  Snapshot start_;
  project::WrittenDomain written_;
  const Program& program_ = written_.program();
  detail::Shared<DomainData> with_own_defs_;  // the query's Domain, but binding a part may add a def
  Scratchpad* pad_ = nullptr;
};

}  // namespace dandori::tools::explain
