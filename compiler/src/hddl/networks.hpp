// Reading HDDL's task networks: the subtasks of a method or of the problem, with their ordering. The planner takes only
// a total order, so this is where any other is refused.
#pragma once

#include "hddl/scope.hpp"

namespace dandori::compiler::hddl {

// The ":keyword value" pairs of a declaration.
class Fields {
 public:
  // Other spellings of a keyword count as the allowed one.
  Fields(std::span<const Form> forms, std::initializer_list<std::string_view> allowed);

  // An empty list if it was left out.
  const Form& operator[](std::string_view keyword) const;
  bool has(std::string_view keyword) const { return values_.contains(keyword); }
  bool subtasks_are_ordered() const { return ordered_; }

 private:
  std::map<std::string_view, const Form*> values_;
  bool ordered_ = false;
};

// Adds the method that the fields describe to its task. Without a ":task", that is the model's root.
void add_method(Vocabulary& vocabulary, const Fields& fields, std::string_view name, Origin origin);

}  // namespace dandori::compiler::hddl
