// The part of the type checker for a table whose cells are written out, as in `= {boss: 1000, _: 100}`.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

// `block` has the entries for the first of `indices`.
Node check_table_entries(const syntax::Node& block, std::string_view table, std::span<const Type> indices, Type cell,
                         Context& context);

}  // namespace dandori::compiler
