// Decimal numbers in text, read alike in every locale and with every standard library. The tools use these too.
#pragma once

#include <optional>
#include <string_view>

namespace dandori::compiler {

// The nearest float or double to text such as `-1.5e3`: 0 if it is too small, and an infinity if it is too large.
// Nothing for any other text, which includes `inf` and `nan`.
template <class Real>
std::optional<Real> nearest_real(std::string_view text);

}  // namespace dandori::compiler
