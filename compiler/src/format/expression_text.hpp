// From a module's expressions back to text, the reverse of compiling. A module holds no source, so this is how
// `explain` quotes a condition and `inspect` a skill's defaults.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "module/module.hpp"

namespace dandori::compiler {

// Also for a pattern, a preference's form, a source, a binding, and a When, Where, Criterion or Setting with its
// keyword. `locals` are the names that are in scope, by number. For a Where or a Criterion, the last is the item's.
std::string expression_text(const module::Node& node, std::vector<std::string_view> locals);

// For a value whose type is shown beside it: a whole float has no ".0". Every infix operation is in parentheses.
std::string constant_text(const module::Node& node);

// In double quotes, with escapes.
std::string string_literal(std::string_view text);

}  // namespace dandori::compiler
