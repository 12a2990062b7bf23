// The limits that the compiler and the runtime share. docs/limits.md explains them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dandori::limits {

constexpr std::size_t kModuleBytes = std::size_t{64} << 20;
constexpr std::size_t kLinkMemory = std::size_t{1} << 30;
// Levels in a module's tree, and in an expression with its defs written out. Recursion over either stays within a
// 1 MB stack.
constexpr std::uint32_t kDepth = 1200;
constexpr std::uint32_t kExpansion = 100'000;              // operations in one expression with its defs written out
constexpr std::uint64_t kEvaluationSteps = 1'000'000'000;  // in one expression or effect, with its loops multiplied out
constexpr std::uint32_t kParameters = 64;                  // of one declaration, and picks of one method, in words

constexpr std::uint32_t kTableIndices = 8;
constexpr std::uint32_t kListItems = 1024;
constexpr std::uint32_t kDefaultListCapacity = 16;
// What an expression, a statement or a goal sees of a range whose ends are not constant.
constexpr std::uint32_t kRangeItems = 4096;
constexpr std::uint32_t kSourcePoints = 4096;  // of a grid, a ring, a fan or a line, and items of an `extern query`
constexpr std::uint32_t kQueryDepth = 16;      // of queries that draw from or ask each other
constexpr std::uint32_t kDefaultSenseCapacity = 8;
constexpr std::uint32_t kSenseCapacity = 256;
constexpr std::uint64_t kTableCells = std::uint64_t{1} << 44;
constexpr std::uint64_t kTimerCells = std::uint64_t{1} << 20;
constexpr std::uint32_t kObjects = 1'000'000;  // capacities included
constexpr std::uint32_t kTypeDepth = 64;
constexpr std::uint64_t kCombinations = 1'000'000;           // of the parameters of one preference or goal
constexpr std::uint64_t kHistoryWords = kCombinations * 16;  // of all trajectory preferences together
constexpr std::uint32_t kTypesWithCapacity = 4095;
// Of one node with its behaviours written out.
constexpr std::uint32_t kBehaviorDepth = 600;
constexpr std::uint32_t kBehaviorNodes = 1'000'000;
constexpr std::uint32_t kFrameWords = 1U << 26;  // of one agent
constexpr std::uint32_t kDoDepth = 32;           // of `for` and `if` in one `do`
constexpr std::uint32_t kSkillDepth = 64;
constexpr std::uint32_t kSkillInstances = 10'000;  // in one Domain

}  // namespace dandori::limits
