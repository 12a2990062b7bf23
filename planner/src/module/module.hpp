// A module in memory. It is what the compiler writes and what a game ships: one tree of Nodes for each source file.
//
// The trees are symbolic, with names where a Domain has numbers, so that a module stays valid while the runtime and the
// other modules change. ops.def lists the kinds of Node.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "dandori/value.hpp"

namespace dandori::module {

enum class Op : std::uint8_t {
#define DANDORI_OP(number, name, ...) name = (number),
#include "module/ops.def"
#undef DANDORI_OP
};

enum class Operand : std::uint8_t { Nothing, Text, Name, Integer, Count, Real };

// The places where a node may stand, as a set of bits.
using Roles = std::uint32_t;
enum Role : Roles {
  kNone = 0,
  kType = 1U << 0,
  kExpr = 1U << 1,
  kPattern = 1U << 2,
  kWildcard = 1U << 3,
  kStatement = 1U << 4,
  kBlock = 1U << 5,
  kParameter = 1U << 6,
  kInitial = 1U << 7,
  kCapacity = 1U << 8,
  kLabel = 1U << 9,
  kStepClause = 1U << 10,
  kMethodClause = 1U << 11,
  kGoalClause = 1U << 12,
  kMethod = 1U << 13,
  kShuffle = 1U << 14,
  kWhen = 1U << 15,
  kWeight = 1U << 16,
  kSkillParameter = 1U << 17,
  kArgument = 1U << 18,
  kForm = 1U << 19,
  kAmount = 1U << 20,
  kBehavior = 1U << 21,
  kOption = 1U << 22,
  kState = 1U << 23,
  kTransition = 1U << 24,
  kTop = 1U << 25,
  kInner = 1U << 26,
  kNeed = 1U << 27,
  kRows = 1U << 28,
  kLoadoutEntry = 1U << 29,
};

struct OpShape {
  Operand operand = Operand::Nothing;
  bool has_position = false;
  Roles roles = kNone;  // kNone for a number that is no op
  Roles rest = kNone;
  std::array<Roles, 3> first = {};

  std::size_t first_count() const { return first[0] == kNone ? 0 : first[1] == kNone ? 1 : first[2] == kNone ? 2 : 3; }
};

OpShape shape_of(Op op);
// Of the format that first had it.
constexpr std::uint32_t version_of(Op op) { return op >= Op::Cells && op <= Op::Reweigh ? 2 : 1; }

struct Node {
  Op op = Op::None;
  bool scoped = false;       // of a Name operand
  std::uint32_t number = 0;  // the bits of an Integer, Count or Real operand
  std::string_view text;     // a Text or Name operand
  std::span<const Node> children;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  // The first child of that kind, or null.
  const Node* find(Op wanted) const {
    for (const Node& child : children) {
      if (child.op == wanted) return &child;
    }
    return nullptr;
  }
};

// What one source file declares. Its body is the same whatever it was compiled with.
struct Unit {
  std::string_view name;  // the file's name without folder or extension
  std::string_view path;  // for messages; empty when stripped
  std::span<const Node> declarations;
  // For each Import in turn: 1 + the index of that unit in this module, or 0 if it is in another module.
  std::span<const std::uint32_t> import_targets;
  // Set by decoding. Two units with the same body are one.
  std::span<const std::byte> body;

  SourcePosition position_of(const Node& node) const { return {path.empty() ? name : path, node.line, node.column}; }
};

struct Module {
  std::span<const Unit> units;
};

}  // namespace dandori::module
