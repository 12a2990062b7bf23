// What a name is. The lexer, the data files, renaming in an editor and the generated header all ask here, so a name
// that one of them accepts is good in the others.
#pragma once

#include <string_view>

namespace dandori::compiler {

// Letters and `_`, and after the first also digits, marks and joiners.
bool starts_name(char32_t character);
bool continues_name(char32_t character);

bool is_reserved(std::string_view word);

// Whether a source could declare this name.
bool is_name(std::string_view text);

}  // namespace dandori::compiler
