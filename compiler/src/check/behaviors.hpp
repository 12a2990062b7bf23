// Checking behaviour trees and state machines.
#pragma once

#include "check/expressions.hpp"

namespace dandori::compiler {

Node check_behavior_node(const syntax::Node& written, Context& context);

}  // namespace dandori::compiler
