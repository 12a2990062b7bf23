// A Project is a Library that is filled from files. The runtime's errors are terse codes for a game; here they come out
// as diagnostics for a person, with source lines and suggestions.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "dandori/library.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"
#include "tools/project/loadout_file.hpp"
#include "tools/project/modules.hpp"
#include "tools/project/source_locator.hpp"

namespace dandori::tools::project {

// Use it in the order of its calls: objects, then preferences, then any number of links. Each throws BadInput.
class Project {
 public:
  Project(Modules modules, Monitor& monitor);

  // The value of a state file's `objects`. A later call may list an object again, with the same type.
  void declare_objects(const data::Node& objects);
  void declare_object(const std::string& type, const std::string& name, const std::string& origin);
  // They are checked for this character, and apply to every Domain that is linked afterwards.
  void add_preferences(std::vector<OutsidePreferences::Preference> preferences, const Character& character);

  // Checks that there is such an agent.
  std::string read_agent(const data::Node& name);
  // Shows each warning once, however many Domains have it.
  Domain link(const Character& character = {});
  // The top level and every agent, for their errors and warnings.
  void link_all();

  Library& library() { return library_; }
  // Those that were declared here.
  const std::vector<OutsidePreferences::Object>& objects() const { return objects_; }
  SourceLocator& locator() { return locator_; }
  void warn(const Warning& warning);
  // `place` may be null.
  void warn_at(const data::Node* place, const std::string& message);

  template <class T>
  T expect(Result<T> result) {
    if (!result) {
      unless_out_of_memory(result.error().code());
      throw BadInput({locator_.of(result.error())});
    }
    if constexpr (!std::is_void_v<T>) return *std::move(result);
  }

 private:
  void declare_rows(const data::Entry& column);
  bool is_new(const Diagnostic& diagnostic);
  void check_weights(const Character& character);

  Monitor& monitor_;
  Library library_{kRuntimeAllocator};
  SourceLocator locator_;
  std::vector<Input> modules_;
  std::vector<OutsidePreferences::Object> objects_;
  std::unordered_map<std::string, std::string> object_types_;
  std::unordered_set<std::string> reported_;
};

}  // namespace dandori::tools::project
