// The part of the type checker for the declarations of queries, senses and layers. Each gives the children of its node.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

Nodes check_query(const syntax::Node& declaration, Context& context);
Nodes check_sense(const syntax::Node& declaration, Context& context);
Nodes check_layer(const syntax::Node& declaration, Context& context);

}  // namespace dandori::compiler
