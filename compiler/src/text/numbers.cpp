#include "text/numbers.hpp"

// libc++ has no std::from_chars for floats before release 20.
#include <fast_float/fast_float.h>

namespace dandori::compiler {

template <class Real>
std::optional<Real> nearest_real(std::string_view text) {
  if (text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  Real real = 0;
  // Its releases differ on whether a number out of range is an error, but all give the 0 or the infinity.
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), real);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return real;
}

template std::optional<float> nearest_real(std::string_view text);
template std::optional<double> nearest_real(std::string_view text);

}  // namespace dandori::compiler
