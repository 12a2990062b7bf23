// The part of the FormulaLinker that puts Proxies in the place of a formula's names, and says whose each one is.
#pragma once

#include "tools/simulate/formula_linker.hpp"

namespace dandori::tools::simulate {

class FormulaLinker::Rewriter {
 public:
  Rewriter(FormulaLinker& linker, const FormulaText& text, const FormulaScope& scope);

  module::Node rewrite(const module::Node& node);
  std::uint32_t owner_count() const { return owner_count_; }

 private:
  struct Local {
    std::string_view name;
    const module::Node* first_use = nullptr;  // before a dot
  };

  const compiler::Symbol& symbol_for(const module::Node& use, const std::string& name) const;
  module::Node rewrite_space(module::Node use, const std::string& name, const Owner& owner);
  std::string_view proxy_for(const module::Node& use, const std::string& name, const Owner& owner);
  std::string_view proxy_for_definition(const module::Node& use, const std::string& name,
                                        const compiler::Symbol& symbol, const Owner& owner);
  Owner owner_named(const module::Node& use, const std::string& name);
  void announce_owners(module::Op parent, std::span<const std::size_t> binders, std::vector<module::Node>& children);
  module::Node new_owner(std::uint32_t local);
  module::Node make(module::Op op, std::initializer_list<module::Node> children) const;
  void need_agent(const module::Node& use, const Owner& owner, std::string_view message) const;
  void need_name(const module::Node& use, const std::string& name, const Owner& owner) const;
  [[noreturn]] void fail(const module::Node& use, std::string message) const;

  FormulaLinker& linker_;
  const ScenarioAgents& scenario_agents_;
  const FormulaText& text_;
  const FormulaScope& scope_;
  std::vector<Local> locals_;  // by number
  std::uint32_t owner_count_ = 0;
};

}  // namespace dandori::tools::simulate
