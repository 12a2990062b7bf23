// A linked character in the words of its source. Linking folds constants, drops names and turns each `for` and `if` of
// a `do` into helper tasks. So this binds the character once more, and keeps its declarations and names in reach.
#pragma once

#include <string>
#include <vector>

#include "library/domain_data.hpp"
#include "throwing_arena.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools::project {

class WrittenDomain {
 public:
  struct Alternative {
    detail::Placed placed;
    const module::Node* owner = nullptr;  // has the parameters; null for a part of a `do`
  };
  // A task that a `do` names.
  struct Call {
    std::string task;
    std::string within;  // the innermost "for i in 1..3", "if armed" or "else", or empty
  };

  struct Do {
    std::string text;  // "look, for i in 1..3 { step, turn }", without the tasks' arguments
    std::vector<Call> calls;
  };

  // Throws BadInput.
  explicit WrittenDomain(const detail::DomainData& domain);

  // It has the numbers of the Domain's own Program.
  const detail::Program& program() const { return program_; }
  detail::Environment& environment() { return environment_; }
  const detail::Environment& environment() const { return environment_; }
  const Alternative& alternative(std::uint32_t index) const { return alternatives_[index]; }
  const detail::Placed& preference(std::uint32_t index) const { return preferences_[index]; }

  // All that the character has, with those of its agent and of each instance of a skill.
  std::span<const detail::Placed> declarations() const { return declarations_; }

  // The linker leaves through longjmp at an error, so each call into it needs a place to land. False if it did.
  template <class Step>
  bool attempt(const Step& step) {
    const bool succeeded = escape_.attempt(step);
    environment_.depth = 0;
    return succeeded;
  }
  template <class Step>
  void must(const Step& step) {
    if (!attempt(step)) fail(std::string(escape_.error().message()));
  }

  // Of a method: "e: Enemy", "coin in purse".
  std::vector<std::string> picks_of(std::uint32_t method) const;
  Do do_of(std::uint32_t method) const;
  // "route = [gate, well], damage = 2 * strength"
  std::string arguments_of(const InstanceInfo& instance, const Library& library) const;

 private:
  using Names = std::vector<std::string_view>;

  void find_declarations(const Loadout& loadout);
  template <class Visit>
  void for_each_clause(std::uint32_t method, const Visit& visit) const;
  std::string argument_text(const detail::ValueName& argument, const Library& library) const;

  compiler::ThrowingArena arena_;
  detail::Escape escape_;
  detail::Program program_{arena_};
  detail::Environment environment_;
  std::span<const detail::Placed> declarations_;
  std::vector<Alternative> alternatives_;
  std::vector<detail::Placed> preferences_;
};

// "for i in 1..3" or "if armed", of a DoFor or a DoIf. `locals` are the names in scope.
std::string heading_of(const module::Node& entry, const std::vector<std::string_view>& locals);
// "coin in purse", of a PickItem.
std::string pick_text(const module::Node& pick, const std::vector<std::string_view>& locals);

}  // namespace dandori::tools::project
