// Dandori returns its errors. This game throws them.
#pragma once

#include <stdexcept>
#include <string>

#include "dandori/result.hpp"

namespace arena {

template <class T>
T expect(dandori::Result<T> result) {
  if (!result) {
    const dandori::Error& error = result.error();
    throw std::runtime_error(std::string(error.place()) + (error.place().empty() ? "" : ": ") +
                             std::string(error.message()));
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

inline void expect(dandori::Code code) {
  if (code != dandori::Code::Ok) throw std::runtime_error(std::string(describe(code)));
}

}  // namespace arena
