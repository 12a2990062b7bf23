// Putting a parser's failure into words. ANTLR would list the tokens that it expected, which tells a designer little,
// so this guesses the mistake from the tokens around it and shows the right form.
#pragma once

#include "syntax/antlr_parser.hpp"

namespace dandori::compiler::syntax {

void report_syntax_error(const Source& source, const Tokens& tokens, const ParseFailure& failure, Reporter& reporter);

}  // namespace dandori::compiler::syntax
