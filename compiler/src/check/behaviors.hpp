// The part of the type checker for behaviour trees and state machines, which say what an agent does for a goal. It
// turns their syntax into a module's nodes.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

Node check_behavior_node(const syntax::Node& written, Context& context);

}  // namespace dandori::compiler
