// A character linked once more, for formulas. A Domain has forgotten its consts and the names of its defs; this keeps
// the linker's symbol table, so that further expressions can be bound against it.
#pragma once

#include <functional>

#include "library/domain_data.hpp"
#include "link/binder.hpp"
#include "tools/project/project.hpp"

namespace dandori::tools::simulate {

// A formula after linking. Its parameters are its first locals.
struct FormulaCode {
  const detail::DomainData* domain = nullptr;
  std::span<const detail::TypeId> parameters;  // a row of words
  detail::Term value;                          // of an expression or a source
  detail::Statements statements;               // otherwise
  std::uint32_t local_count = 0;
  std::uint32_t owner_count = 0;  // the locals that may stand before a dot
  std::uint32_t hash = 0;         // of its text
};

class CharacterNames {
 public:
  // The file in the place of an error that `attempt` gives, if that is in a formula.
  static constexpr std::string_view kFormulaFile = "the formula";

  static detail::Placed in_formula(const module::Node& node);

  // Throws BadInput.
  CharacterNames(project::Project& project, const project::Character& character);

  const detail::Schema& schema() const { return *domain_.schema; }
  const detail::Program& program() const { return domain_.program; }
  const detail::ValueName* find(std::string_view name) const;

  // `work` fails as the linker does, by a jump, so it may hold nothing that has a destructor.
  Result<void> attempt(const std::function<void(detail::Environment&)>& work);
  // A Block, the source of an Item, or an expression of that type if there is one. The node must outlive the code.
  Result<FormulaCode> bind(const module::Node& node, std::span<const detail::TypeId> parameters,
                           std::optional<detail::TypeId> type);

 private:
  detail::DomainData domain_;
  detail::Arena scratch_{kRuntimeAllocator, limits::kLinkMemory};
  detail::Escape escape_;
  detail::Environment environment_{*domain_.schema, domain_.program, domain_.arena, scratch_, escape_};
};

}  // namespace dandori::tools::simulate
