#include "syntax/keywords.hpp"

namespace dandori::compiler::syntax {
namespace {

using module::Op;

constexpr Keyword kDeclarations[] = {
    {"primitive", Op::Primitive, "primitive name(x: Type) { ... }"},
    {"compound", Op::Compound, "compound name(x: Type) { ... }"},
    {"var", Op::Variable, "var name: Type = value"},
    {"prefer", Op::Prefer, "prefer name when C weight 2: form"},
    {"require", Op::Require, "require name when C: form"},
    {"const", Op::Const, "const name: Type = value"},
    {"def", Op::Def, "def name(x: Type): Type = value"},
    {"use", Op::Use, "use Skill(arguments) as name"},
    {"extend", Op::Extend, "extend task(x: Type) { method name { ... } }"},
    {"skill", Op::Skill, "skill Name(x: Type = default) when C { ... }"},
    {"agent", Op::Agent, "agent Name { ... }"},
    {"import", Op::Import, "import \"file.htn\""},
    {"enum", Op::Enum, "enum Name { A, B }"},
    {"type", Op::ObjectType, "type Name: Parent capacity 16"},
    {"object", Op::Object, "object a, b: Type"},
    {"shared", Op::SharedVariable, "shared var name: Type = value"},
    {"extern", Op::ExternDef, "extern def name(x: Type): Type` or `extern action Name(x: Type)"},
    {"behavior", Op::Behavior, "behavior Name(x: Type) { ... }"},
    {"goal", Op::Goal, "goal name(x: Type) { score E  run Node }"},
    {"tag", Op::Tag, "tag A, B"},
    {"set", Op::StartingValue, "set name = value"},
    {"resource", Op::Resource, "resource name(x: Type) capacity 2"},
    {"event", Op::Event, "event Name(x: Type)"},
    {"on", Op::Handler, "on Event(x) { statements }"},
    {"query", Op::Query, "query name(x: Type): Type { from p in source  where C  score E }"},
    {"sense", Op::Sense, "sense name(a: Type) { cone 90 range 20 }"},
    {"layer", Op::Layer, "layer Name { stamp a: Type radius 8 }"},
};

constexpr Keyword kClauses[] = {
    {"pre", Op::Pre, "pre condition"},
    {"do", Op::Subtask, "do first, second(x)"},
    {"method", Op::Method, "method name { ... }"},
    {"effect", Op::Effect, "effect { x = value }"},
    {"cost", Op::Cost, "cost 2"},
    {"let", Op::Let, "let name = value"},
    {"while", Op::While, "while condition"},
    {"duration", Op::Duration, "duration 1.5"},
    {"cooldown", Op::Cooldown, "cooldown 4"},
    {"expect", Op::Expect, "expect { x = value }"},
    {"cleanup", Op::Cleanup, "cleanup { x = value }"},
    {"action", Op::Action, "action Name(arguments)"},
    {"pick", Op::Pick, "pick x: Type"},
    {"order", Op::OrderBy, "order by number"},
    {"fallback", Op::Fallback, "fallback 2"},
    {"shuffle", Op::Shuffle, "shuffle"},
    {"score", Op::Score, "score number"},
    {"commit", Op::Commit, "commit 0.1"},
    {"uses", Op::Uses, "uses TagA, TagB"},
    {"blocks", Op::Blocks, "blocks TagA, TagB"},
    {"run", Op::Action, "run Name(arguments)"},
    {"hold", Op::Hold, "hold resource(arguments)"},
    {"keep", Op::Keep, "keep 5"},
    {"restart", Op::Restart, "restart"},
};

constexpr Keyword kQueryClauses[] = {
    {"from", Op::Item, "from x in source"},
    {"where", Op::Where, "where condition"},
    {"score", Op::Criterion, "score number weight 2"},
    {"take", Op::Setting, "take 3"},
    {"apart", Op::Setting, "apart 2"},
    {"shuffle", Op::Setting, "shuffle 0.1"},
    {"when", Op::When, "when condition"},
    {"option", Op::QueryOption, "option { ... }"},
};

constexpr Keyword kSenseClauses[] = {
    {"cone", Op::Cone, "cone 90 range 20 rate 2"},
    {"where", Op::Where, "where condition"},
    {"fade", Op::Setting, "fade 0.25"},
    {"forget", Op::Setting, "forget 10"},
    {"through", Op::Setting, "through walls"},
};

constexpr Keyword kLayerClauses[] = {
    {"stamp", Op::Stamp, "stamp a: Type when C radius 8 strength 1"},
    {"fade", Op::Setting, "fade 0.1"},
    {"spread", Op::Setting, "spread 0.5"},
};

}  // namespace

std::span<const Keyword> declaration_keywords() { return kDeclarations; }

std::span<const Keyword> clause_keywords() { return kClauses; }

std::span<const Keyword> clause_keywords(Op owner) {
  switch (owner) {
    case Op::Query: return kQueryClauses;
    case Op::Sense: return kSenseClauses;
    case Op::Layer: return kLayerClauses;
    default: return kClauses;
  }
}

std::span<const Keyword> keywords_of_rule(std::string_view rule) {
  if (rule.starts_with("clause")) return kClauses;
  return clause_keywords(find_keyword(kDeclarations, rule.substr(0, rule.find("Clause")))->op);
}

const Keyword* find_keyword(std::span<const Keyword> keywords, std::string_view word) {
  for (const Keyword& keyword : keywords) {
    if (keyword.word == word) return &keyword;
  }
  return nullptr;
}

}  // namespace dandori::compiler::syntax
