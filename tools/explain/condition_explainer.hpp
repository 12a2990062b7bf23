// Saying why a condition was false: its text as it was written, the part that failed, and the values that it read. The
// search only knows that it failed.
#pragma once

#include "link/binder.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/scratchpad.hpp"
#include "tools/project/written_domain.hpp"

namespace dandori::tools::explain {

// A DoFor or a DoIf that the plan has gone into.
struct OpenEntry {
  const module::Node* node = nullptr;
  bool is_else = false;
  Word item = 0;
};

// With the names of a WrittenDomain, it can evaluate any part of an expression by itself.
class ConditionExplainer {
 public:
  ConditionExplainer(const DecisionQuery& query, const Library& library);

  // `locals` are the alternative's, as Evaluator::failed_clause has left them.
  Condition failed_condition(std::uint32_t alternative, const detail::Clause& clause, const Word* locals,
                             Scratchpad& pad);
  // `entries` lead from that method's `do` inward, and `locals` are those that it started with.
  std::vector<Enclosure> enclosures(std::uint32_t method, const Word* locals, std::span<const OpenEntry> entries);
  // Why the plan could not go into the last of them.
  Condition closed_entry(std::uint32_t method, const Word* locals, std::span<const OpenEntry> entries, Scratchpad& pad);
  std::string form_of(std::uint32_t preference) const;
  std::vector<Reading> values_of(std::uint32_t preference, const Word* arguments, Scratchpad& pad);
  std::string cell_name(const Variable& variable, std::uint64_t cell) const {
    return std::string(variable.info.name) + index_text(variable, cell);
  }
  // "(wolf, Near)", or nothing.
  std::string index_text(const Variable& variable, std::uint64_t cell) const;

 private:
  struct Local {
    std::string_view name;
    TypeId type = 0;
    Word word = 0;
  };
  struct Frame {
    detail::Placed placed;
    std::vector<Local> locals;
  };

  Frame frame_of(const detail::Placed& placed, const module::Node& owner, std::span<const TypeId> types,
                 const Word* arguments) const;
  Frame frame_at(std::uint32_t alternative, const module::Node* clause, const Word* locals) const;
  void enter(const OpenEntry& entry, Frame& frame);
  TypeId type_of(const module::Node& variable, const Frame& frame);
  Condition failed_when(const detail::Scope& scope);
  static std::string text_of(const module::Node& node, const Frame& frame);
  template <class Bind, class Use>
  void with_term(const Frame& frame, const Bind& bind, const Use& use);
  Words items_in(const module::Node& variable, const Frame& frame);
  Local evaluate(const module::Node& node, const Frame& frame);
  const detail::ValueName* meaning_of(const module::Node& node, const Frame& frame) const;
  const module::Node& false_part(const module::Node& node, const Frame& frame);
  void narrow(const module::Node& node, Frame frame, Condition& condition);
  void read(const module::Node& node, Frame& frame, std::vector<Reading>& values);
  void read_list(const module::Node& name, const Frame& frame, std::vector<Reading>& values);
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
