// A DependencyMask is a set of variables and extern defs, as 64 bits. It says what a score, a condition or a plan
// reads, and what has changed. An agent sleeps while the two have no bit in common.
//
// Several variables may share a bit, which costs a needless look and nothing else.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dandori::detail {

using DependencyMask = std::uint64_t;
constexpr std::uint32_t kDependencyBits = 63;
constexpr DependencyMask kRosterDependency = DependencyMask{1} << kDependencyBits;  // which objects there are
// Bodies, the ground and layers, which are taken to change all the time. It shares its bit as variables do.
constexpr DependencyMask kSpaceDependency = DependencyMask{1} << (kDependencyBits - 1);
constexpr DependencyMask kAllDependencies = ~DependencyMask{0};

// Extern defs are numbered after the variables.
constexpr DependencyMask dependency_bit(std::size_t number) { return DependencyMask{1} << number % kDependencyBits; }

}  // namespace dandori::detail
