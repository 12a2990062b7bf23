// Linking every agent of a Library, for their errors, warnings and names. Each is linked with only its slice of the top
// level, so that the time goes with the size of the sources, and not with agents times declarations.
#pragma once

#include "agents/slicer.hpp"
#include "dandori/library.hpp"

namespace dandori::compiler {

// The agent's own parts, and some of the top level's. It cannot be run.
class LinkedAgent {
 public:
  explicit LinkedAgent(const Domain& domain) : domain_(domain) {}

  std::vector<VariableInfo> variables() const;
  std::span<const TaskInfo> tasks() const { return domain_.tasks(); }
  std::span<const GoalInfo> goals() const { return domain_.goals(); }
  // One that the top level or an earlier agent has may be left out.
  std::span<const Warning> warnings() const { return domain_.warnings(); }

 private:
  Domain domain_;
};

class AgentLinker {
 public:
  // `top_level` is the Library's Domain without an agent. The Library has no bindings, and does not change meanwhile.
  AgentLinker(Library& library, const Domain& top_level);

  // It fails where Library::link does.
  Result<LinkedAgent> link(std::string_view agent);

 private:
  // What a Domain takes of the limits that hold for all its parts together.
  struct Sums {
    explicit Sums(const Domain& domain);
    bool surely_fits_with(const Sums& other) const;

    double bytes = 0;
    double history_words = 0;
    double frame_words = 0;
    double sites = 0;
  };

  Result<Domain> link_slice(const module::Node& agent);

  Library& library_;
  Domain top_level_;
  detail::Schema& schema_;
  Sums top_sums_;
  Slicer slicer_;
  std::vector<detail::Variable> bodies_;  // the shared variables that no declaration stands for
  std::unordered_multimap<std::string_view, const ExternInfo*> externs_;
  std::unordered_map<std::string_view, const detail::Variable*> shared_;
};

}  // namespace dandori::compiler
