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
using Roles = std::uint64_t;
enum Role : Roles {
  kNone = 0,
  kType = 1ULL << 0,
  kExpr = 1ULL << 1,
  kPattern = 1ULL << 2,
  kWildcard = 1ULL << 3,
  kStatement = 1ULL << 4,
  kBlock = 1ULL << 5,
  kParameter = 1ULL << 6,
  kInitial = 1ULL << 7,
  kCapacity = 1ULL << 8,
  kLabel = 1ULL << 9,
  kStepClause = 1ULL << 10,
  kMethodClause = 1ULL << 11,
  kGoalClause = 1ULL << 12,
  kMethod = 1ULL << 13,
  kShuffle = 1ULL << 14,
  kWhen = 1ULL << 15,
  kWeight = 1ULL << 16,
  kSkillParameter = 1ULL << 17,
  kArgument = 1ULL << 18,
  kForm = 1ULL << 19,
  kAmount = 1ULL << 20,
  kBehavior = 1ULL << 21,
  kOption = 1ULL << 22,
  kState = 1ULL << 23,
  kTransition = 1ULL << 24,
  kTop = 1ULL << 25,
  kInner = 1ULL << 26,
  kNeed = 1ULL << 27,
  kRows = 1ULL << 28,
  kLoadoutEntry = 1ULL << 29,
  kRange = 1ULL << 30,  // any source but a list
  kEntry = 1ULL << 31,  // of a `do`
  kTableEntry = 1ULL << 32,
  kTrigger = 1ULL << 33,
  kQueryOption = 1ULL << 34,
  kWhere = 1ULL << 35,
  kCriterion = 1ULL << 36,
  kSetting = 1ULL << 37,
  kCone = 1ULL << 38,
  kStamp = 1ULL << 39,
  kClause = kStepClause | kMethodClause | kGoalClause,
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
// Of the format in which that kind could first stand under that parent, which is None for the top level.
constexpr std::uint32_t version_of(Op op, Op parent) {
  switch (op) {
    case Op::While:
    case Op::Cleanup: return parent == Op::Primitive ? 1 : 2;
    case Op::Let: return parent == Op::Primitive || parent == Op::Method ? 1 : 2;
    case Op::When: return parent == Op::Use ? 2 : 1;
    default: return op < Op::Cells || op == Op::Needs || op == Op::Need ? 1 : 2;
  }
}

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
