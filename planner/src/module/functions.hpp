// The built-in functions that a module names by number, with their signatures. functions.def lists them.
#pragma once

#include <cstdint>
#include <string_view>

namespace dandori::module {

enum class Function : std::uint8_t {
#define DANDORI_FUNCTION(number, name, ...) name = (number),
#include "module/functions.def"
#undef DANDORI_FUNCTION
};

// The texts are no pointers, which would need relocations.
struct Signature {
  Function function;
  char name[17];
  char result;
  char parameters[6];

  bool gives_points() const { return result == 'P'; }
  bool depends_on_world() const { return function >= Function::Rotate; }
};

// By number.
inline constexpr Signature kSignatures[] = {
#define DANDORI_FUNCTION(number, name, ...) {Function::name, __VA_ARGS__},
#include "module/functions.def"
#undef DANDORI_FUNCTION
};

constexpr const Signature& signature_of(Function function) { return kSignatures[static_cast<std::size_t>(function)]; }

}  // namespace dandori::module
