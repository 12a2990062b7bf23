// Putting a parser's failure into words.
#pragma once

#include "syntax/antlr_parser.hpp"

namespace dandori::compiler::syntax {

void report_syntax_error(const Source& source, const Tokens& tokens, const ParseFailure& failure, Reporter& reporter);

}  // namespace dandori::compiler::syntax
