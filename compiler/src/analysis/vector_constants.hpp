// Constant evaluation of vectors and of the functions in functions.def. It takes the same steps on floats as a linked
// Domain does, and so gives the same bits.
#pragma once

#include <optional>

#include "analysis/constants.hpp"

namespace dandori::compiler {

// The operands are all known. For an operator, one of them is a vector.
Constant fold_vectors(Op op, std::span<const Constant> operands, detail::Fault& fault);
Constant fold_function(const module::Node& function, std::span<const Constant> operands, detail::Fault& fault);

// Of a Points node, up to one more than the limit. Nothing if an argument that decides it is not known.
std::optional<std::size_t> count_points(const module::Node& source, std::span<const Constant> operands);

}  // namespace dandori::compiler
