#include "tools/codegen/name_tree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/codegen/cpp_names.hpp"

namespace dandori::tools::codegen {
namespace {

// Hands out the identifiers of one namespace.
class Spellings {
 public:
  explicit Spellings(CppText& out) : out_(out) {}

  void reserve(const std::string& identifier) { taken_.insert(identifier); }

  std::string first_free(std::string identifier) {
    while (!taken_.insert(identifier).second) identifier += '_';
    return identifier;
  }

  // The identifier under which to declare it.
  std::string declare(const std::string& identifier, bool is_namespace) {
    std::string own = is_reserved(identifier) ? first_free('n' + identifier) : identifier;
    out_.identifiers.insert(own);
    declared_.push_back({identifier, own, is_namespace});
    return own;
  }

  // These come last, so that they never take an identifier from a name.
  void write_aliases() {
    std::string on_windows;
    for (const Declared& name : declared_) {
      if (name.own != name.wanted) {
        out_.text += fmt::format("#ifndef {}\n{}#endif\n", name.wanted, alias(name, name.wanted));
      } else if (may_be_macro(name.own)) {
        out_.text += shielded_alias(name, first_free(name.own));
      }
      if (!may_be_windows_function(name.own)) continue;
      for (const std::string& renamed : {name.own + 'A', name.own + 'W'}) {
        if (taken_.insert(renamed).second) on_windows += shielded_alias(name, renamed);
      }
    }
    if (!on_windows.empty()) out_.text += fmt::format("#ifdef _WIN32\n{}#endif\n", on_windows);
  }

 private:
  struct Declared {
    std::string wanted;
    std::string own;
    bool is_namespace = false;
  };

  static std::string alias(const Declared& name, const std::string& other) {
    return fmt::format("{} {} = {};\n", name.is_namespace ? "namespace" : "inline constexpr auto", other, name.own);
  }

  std::string shielded_alias(const Declared& name, const std::string& other) {
    out_.identifiers.insert(other);
    return alias(name, other);
  }

  CppText& out_;
  std::set<std::string> taken_;
  std::vector<Declared> declared_;
};

}  // namespace

std::string CppText::shielded() const {
  std::vector<std::string_view> macros(identifiers.begin(), identifiers.end());
  std::erase_if(macros, [](std::string_view identifier) { return !may_be_macro(identifier); });
  std::string before;
  for (const std::string_view macro : macros) before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
  // GCC keeps them all in one stack, and takes quadratic time in any other order.
  std::ranges::reverse(macros);
  std::string after;
  for (const std::string_view macro : macros) after += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
  return fmt::format("// Any macros of these names are set aside until the end of this file.\n{}\n{}\n{}", before, text,
                     after);
}

void NameTree::add(std::string_view path, Constant constant) {
  const std::size_t dot = path.find('.');
  std::string identifier = cpp_identifier(path.substr(0, dot));
  if (dot == std::string_view::npos) {
    while (!constants_.try_emplace(identifier, constant).second) identifier += '_';
    return;
  }
  const auto [place, is_new] = inner_by_name_.try_emplace(identifier, inner_.size());
  if (is_new) inner_.emplace_back().name_ = identifier;
  inner_[place->second].add(path.substr(dot + 1), std::move(constant));
}

void NameTree::write(CppText& out) const {
  for (const NameTree& group : inner_) {
    out.text += fmt::format("namespace {} {{\n", group.name_);
    group.write_members(out);
    out.text += fmt::format("}}  // namespace {}\n", group.name_);
  }
}

// A namespace gives way to a constant of its name.
void NameTree::write_members(CppText& out) const {
  Spellings spellings(out);
  for (const auto& [identifier, constant] : constants_) spellings.reserve(identifier);
  for (const NameTree& inner : inner_) spellings.reserve(inner.name_);
  for (const auto& [identifier, constant] : constants_) {
    const std::string name = spellings.declare(identifier, false);
    out.text += fmt::format("inline constexpr {} {}{{{}}};\n", constant.type, name, constant.value);
  }
  for (const NameTree& inner : inner_) {
    const std::string name =
        spellings.declare(constants_.contains(inner.name_) ? spellings.first_free(inner.name_) : inner.name_, true);
    out.text += fmt::format("namespace {} {{\n", name);
    inner.write_members(out);
    out.text += fmt::format("}}  // namespace {}\n", name);
  }
  spellings.write_aliases();
}

}  // namespace dandori::tools::codegen
