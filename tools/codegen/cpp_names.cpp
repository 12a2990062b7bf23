#include "tools/codegen/cpp_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/names.hpp"

namespace dandori::tools::codegen {
namespace {

// Keywords and some common macros, which are only ever spelt with a `_`. Adding one would break games that use it.
constexpr std::string_view kTakenInCpp =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq"
    " EOF INFINITY NAN NULL errno i386 linux stderr stdin stdout unix"
    " DELETE ERROR FALSE FAR IN NEAR OUT TRUE far interface near small ";

// What the C library and the game declare outside any namespace, and a file is likely to be called.
constexpr std::string_view kTakenGlobally =
    " abort alarm clock dandori exit free index kill link log main open pause rand random read remove select send"
    " signal sleep std system time wait write ";

// A name may have these, but not every C++ compiler takes them.
constexpr std::string_view kJoiners = "・･\u200C\u200D";

bool has_taken_stem(std::string_view identifier) {
  const std::string stem = fmt::format(" {} ", identifier.substr(0, identifier.find_last_not_of('_') + 1));
  return kTakenInCpp.find(stem) != std::string_view::npos;
}

bool is_capital(char character) { return character >= 'A' && character <= 'Z'; }
bool is_small(char character) { return character >= 'a' && character <= 'z'; }

}  // namespace

std::string cpp_identifier(std::string_view name) {
  std::string identifier;
  for (std::size_t at = 0, end = 0; at < name.size(); at = end) {
    for (end = at + 1; end < name.size() && (name[end] & 0xC0) == 0x80;) ++end;
    const std::string_view character = name.substr(at, end - at);
    const bool fits =
        compiler::is_name(fmt::format("_{}", character)) && kJoiners.find(character) == std::string_view::npos;
    identifier += fits ? character : "_";
  }
  // `new` becomes `new_`, so `new_` has to become `new__`.
  if (has_taken_stem(identifier)) identifier += '_';
  return compiler::is_name(identifier + '_') && !identifier.empty() ? identifier : '_' + identifier;
}

std::string global_cpp_identifier(std::string_view name) {
  const std::string identifier = cpp_identifier(name);
  return kTakenGlobally.find(' ' + identifier + ' ') == std::string_view::npos ? identifier : identifier + '_';
}

bool may_be_macro(std::string_view identifier) {
  return std::ranges::all_of(identifier, [](unsigned char byte) { return byte < 0x80; }) && identifier != "defined" &&
         !has_taken_stem(identifier) && !is_reserved(identifier);
}

bool is_reserved(std::string_view identifier) {
  return identifier.size() > 1 && identifier[0] == '_' && (identifier[1] == '_' || is_capital(identifier[1]));
}

bool may_be_windows_function(std::string_view identifier) {
  return may_be_macro(identifier) && is_capital(identifier[0]) && std::ranges::count_if(identifier, is_capital) > 1 &&
         std::ranges::any_of(identifier, is_small);
}

}  // namespace dandori::tools::codegen
