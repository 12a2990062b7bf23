// The constants of a header in their namespaces, written so that no macro can break them.
//
// Macros are set aside while the constants are declared. The game's own code still has them, so each name also gets a
// second spelling, with `_` after it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace dandori::tools::codegen {

// What follows `inline constexpr`, on each side of the identifier.
struct Constant {
  std::string type;
  std::string value;
  bool operator==(const Constant&) const = default;
};

// C++ text, and the identifiers in it that we did not choose.
struct CppText {
  std::string text;
  std::set<std::string> identifiers;

  // Between lines that set aside and bring back any macros of those names.
  std::string shielded() const;
};

class NameTree {
 public:
  // Each part of a path but the last is a namespace. The first is ours, such as `vars`.
  void add(std::string_view path, Constant constant);
  void write(CppText& out) const;

 private:
  void write_members(CppText& out) const;

  std::string name_;
  std::map<std::string, Constant> constants_;
  std::vector<NameTree> inner_;  // in the order of their first use
  std::map<std::string, std::size_t> inner_by_name_;
};

}  // namespace dandori::tools::codegen
