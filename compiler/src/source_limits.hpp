// The limits on sources. They bound the time, the memory and the stack that any input can take. docs/limits.md explains
// them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "module/limits.hpp"

namespace dandori::limits {

constexpr std::size_t kSourceBytes = std::size_t{8} << 20;
constexpr std::size_t kProjectBytes = std::size_t{32} << 20;  // all the sources of one compilation
constexpr std::size_t kHddlBytes = std::size_t{32} << 20;
constexpr std::size_t kHddlVariables = 4096;  // in one list
constexpr std::size_t kDeclarationTokens = 500'000;
constexpr std::size_t kNameLength = 255;  // in characters
constexpr std::size_t kNesting = 128;     // of brackets, braces and unfinished `if`s
constexpr std::size_t kChain = 1000;      // operators in a row, other than `and` and `or`
constexpr std::uint32_t kSyntaxDepth = kDepth - 50;
constexpr std::size_t kDiagnostics = 50;  // errors, and as many warnings

}  // namespace dandori::limits
