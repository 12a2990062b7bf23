#include "format/expression_text.hpp"
#include "space_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace dandori::compiler {
namespace {

using module::Op;

enum Tightness : int { kIf, kImplies, kOr, kAnd, kNot, kComparison, kSum, kProduct, kSign, kAtom };

struct Spelling {
  Op op;
  std::string_view text;
  Tightness tightness = kAtom;  // a function, unless it is less
};

constexpr Spelling kSpellings[] = {
    {Op::If, "if", kIf},
    {Op::Implies, "implies", kImplies},
    {Op::Or, "or", kOr},
    {Op::And, "and", kAnd},
    {Op::Not, "not ", kNot},
    {Op::Equal, "==", kComparison},
    {Op::NotEqual, "!=", kComparison},
    {Op::Less, "<", kComparison},
    {Op::LessEqual, "<=", kComparison},
    {Op::Greater, ">", kComparison},
    {Op::GreaterEqual, ">=", kComparison},
    {Op::Add, "+", kSum},
    {Op::Subtract, "-", kSum},
    {Op::Multiply, "*", kProduct},
    {Op::Divide, "/", kProduct},
    {Op::Remainder, "%", kProduct},
    {Op::Negate, "-", kSign},
    {Op::False, "false"},
    {Op::True, "true"},
    {Op::None, "none"},
    {Op::Wildcard, "_"},
    {Op::Min, "min"},
    {Op::Max, "max"},
    {Op::Abs, "abs"},
    {Op::Clamp, "clamp"},
    {Op::Sqrt, "sqrt"},
    {Op::ToFloat, "float"},
    {Op::Floor, "floor"},
    {Op::Round, "round"},
    {Op::Ramp, "ramp"},
    {Op::Smoothstep, "smoothstep"},
    {Op::Exists, "exists"},
    {Op::Forall, "forall"},
    {Op::CountOf, "count"},
    {Op::Sum, "sum"},
    {Op::Best, "best"},
    {Op::Size, "size"},
    {Op::Contains, "contains"},
    {Op::Draw, "random"},
    {Op::Starts, "starts"},
    {Op::Did, "did"},
    {Op::Before, "before"},
    {Op::AtEnd, "at_end"},
    {Op::Minimize, "minimize"},
    {Op::Maximize, "maximize"},
    {Op::Always, "always"},
    {Op::Never, "never"},
    {Op::Sometime, "sometime"},
    {Op::AtMostOnce, "at_most_once"},
    {Op::SometimeAfter, "sometime_after"},
    {Op::SometimeBefore, "sometime_before"},
    {Op::AlwaysAfter, "always_after"},
    {Op::AlwaysBefore, "always_before"},
    {Op::WithinSteps, "within_steps"},
    {Op::AlwaysWithinSteps, "always_within_steps"},
};

class ExpressionWriter {
 public:
  ExpressionWriter(std::vector<std::string_view> locals, bool is_constant)
      : locals_(std::move(locals)), is_constant_(is_constant) {}

  // In parentheses if it binds less tightly than `least`.
  void write(const module::Node& node, int least) {
    const Spelling* found = std::ranges::find(kSpellings, node.op, &Spelling::op);
    const Spelling spelling = found != std::end(kSpellings) ? *found : Spelling{node.op, node.text};
    const bool is_prefix = node.op == Op::Not || node.op == Op::Negate;
    const bool bracketed = is_constant_ ? spelling.tightness != kAtom && !is_prefix : spelling.tightness < least;
    if (bracketed) text += '(';
    if (spelling.tightness == kAtom) {
      write_atom(node, spelling.text);
    } else {
      write_operator(node, spelling, is_prefix);
    }
    if (bracketed) text += ')';
  }

  std::string text;

 private:
  void write_operator(const module::Node& node, const Spelling& spelling, bool is_prefix) {
    const std::size_t groups_at = node.op == Op::Implies ? 1 : 0;
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      if (node.op == Op::If) {
        text += at == 0 ? "if " : at == 1 ? " then " : " else ";
      } else if (is_prefix) {
        text += spelling.text;
      } else if (at > 0) {
        text.append(" ").append(spelling.text).append(" ");
      }
      const bool may_be_alike = node.op == Op::If || (at == groups_at && spelling.tightness != kComparison);
      write(node.children[at], spelling.tightness + (may_be_alike ? 0 : 1));
    }
  }

  void write_atom(const module::Node& node, std::string_view name) {
    switch (node.op) {
      case Op::Int: text += std::to_string(static_cast<std::int32_t>(node.number)); return;
      case Op::Float: {
        const std::string number = fmt::format("{}", std::bit_cast<float>(node.number));
        text += !is_constant_ && number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
        return;
      }
      case Op::String: text += string_literal(node.text); return;
      case Op::Local: text += node.number < locals_.size() ? locals_[node.number] : "?"; return;
      case Op::Member: text += name; return;
      case Op::Parameter:
        text.append(name).append(": ").append(node.children[0].text);
        locals_.push_back(name);
        return;
      case Op::Item:
        text.append(name).append(" in ");
        write(node.children[1], kIf);
        locals_.push_back(name);
        return;
      case Op::Range:
        write(node.children[0], kSum);
        text += "..";
        return write(node.children[1], kSum);
      case Op::ListOf: return write_list(node.children, "[]");
      case Op::At: write(node.children[0], kAtom); return write_list(node.children.subspan(1), "[]");
      case Op::Available:
      case Op::Holders:
        text.append(node.op == Op::Available ? "available(" : "holders(").append(name);
        if (!node.children.empty()) write_list(node.children, "()");
        text += ')';
        return;
      case Op::Function:
      case Op::Points: return write_function(node);
      case Op::Near: text += "near"; break;
      case Op::Argument: text.append(name).append(" = "); return write(node.children[0], kIf);
      case Op::Sensed:
        text.append(name).append(".").append(node.children[0].text);
        return write_list(node.children.subspan(1), "()");
      case Op::Best:
        if (is_best_result(node)) return write(node.children[0].children[1], kAtom);
        text += name;
        break;
      case Op::When: return write_clause("when", node);
      case Op::Where: return write_clause("where", node);
      case Op::Setting: return write_clause(name, node);
      case Op::Criterion: return write_criterion(node);
      case Op::SkillPattern: text.append(name).append("."); return write(node.children[0], kIf);
      default: text += name;
    }
    if (!node.children.empty()) write_list(node.children, "()");
  }

  void write_function(const module::Node& node) {
    if (node.number >= std::size(module::kSignatures)) {
      text += '?';
      return;
    }
    const bool is_suffix = is_part(node) && node.children.size() == 1;
    if (is_suffix) write(node.children[0], kAtom);
    text += module::kSignatures[node.number].name;
    if (!is_suffix) write_list(node.children, "()");
  }

  void write_clause(std::string_view keyword, const module::Node& clause) {
    text += keyword;
    if (keyword == "through walls") return;
    text += ' ';
    write(clause.children[0], kIf);
  }

  void write_criterion(const module::Node& criterion) {
    write_clause("score", criterion);
    const module::Node* weight = criterion.find(Op::Weight);
    if (weight == nullptr) return;
    // It does not see the item.
    if (!locals_.empty()) locals_.pop_back();
    write_clause(" weight", *weight);
  }

  void write_list(std::span<const module::Node> items, std::string_view brackets) {
    const std::size_t in_scope = locals_.size();
    text += brackets[0];
    for (const module::Node& item : items) {
      if (&item != items.data()) text += ", ";
      write(item, kIf);
    }
    text += brackets[1];
    locals_.resize(in_scope);
  }

  std::vector<std::string_view> locals_;
  bool is_constant_;
};

}  // namespace

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  for (const char byte : text) {
    if (byte == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(byte) < 0x20) {
      out += fmt::format("\\u{:04x}", int{byte});
    } else {
      if (byte == '"' || byte == '\\') out += '\\';
      out += byte;
    }
  }
  out += '"';
  return out;
}

std::string expression_text(const module::Node& node, std::vector<std::string_view> locals) {
  ExpressionWriter writer(std::move(locals), false);
  writer.write(node, kIf);
  return std::move(writer.text);
}

std::string constant_text(const module::Node& node) {
  ExpressionWriter writer({}, true);
  writer.write(node, kIf);
  return std::move(writer.text);
}

}  // namespace dandori::compiler
