// How a domain's names are spelt in C++. docs/embedding.md has the table.
#pragma once

#include <string>
#include <string_view>

namespace dandori::tools::codegen {

// The name itself, wherever C++ allows it.
std::string cpp_identifier(std::string_view name);
// The same, for a name outside any namespace.
std::string global_cpp_identifier(std::string_view name);

// No list could have all macros, so this holds for nearly every identifier in ASCII.
bool may_be_macro(std::string_view identifier);
// Such as `__LINE__` and `_Pragma`, which not even `#undef` frees.
bool is_reserved(std::string_view identifier);
// Such as `PlaySound`, which windows.h turns into `PlaySoundA` or `PlaySoundW`.
bool may_be_windows_function(std::string_view identifier);

}  // namespace dandori::tools::codegen
