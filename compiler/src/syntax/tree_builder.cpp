#include "syntax/tree_builder.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "source_limits.hpp"
#include "syntax/keywords.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler::syntax {
namespace {

// How a rule of the grammar becomes a node.
enum class Build : std::uint8_t {
  Parts,
  Name,
  List,
  Declaration,
  Clause,
  Reference,
  Assignment,
  Literal,
  Operators,
  Prefixes,
  Choices
};

struct Shape {
  Build build = Build::Parts;
  Kind kind = Kind::Label;
  Op op = Op::None;
};

const Shape& shape_of(const Phrase& phrase) {
  static const std::unordered_map<std::string_view, Shape> shapes = {
      {"declaration", {Build::Declaration}},
      {"clause", {Build::Clause}},
      {"queryClause", {Build::Clause}},
      {"senseClause", {Build::Clause}},
      {"layerClause", {Build::Clause}},
      {"name", {Build::Name}},
      {"preference", {Build::List}},
      {"members", {Build::List}},
      {"labels", {Build::List}},
      {"indices", {Build::List}},
      {"parameters", {Build::List}},
      {"clauses", {Build::List}},
      {"queryClauses", {Build::List}},
      {"senseClauses", {Build::List}},
      {"layerClauses", {Build::List}},
      {"arguments", {Build::List}},
      {"parameter", {Build::Parts, Kind::Parameter}},
      {"binding", {Build::Parts, Kind::Parameter}},
      {"initial", {Build::Parts, Kind::Clause, Op::Initial}},
      {"capacity", {Build::Parts, Kind::Clause, Op::Capacity}},
      {"placed", {Build::Parts, Kind::Clause, Op::Placed}},
      {"tolerance", {Build::Parts, Kind::Clause, Op::Tolerance}},
      {"setting", {Build::Parts, Kind::Clause, Op::Setting}},
      {"condition", {Build::Parts, Kind::Clause, Op::When}},
      {"weight", {Build::Parts, Kind::Clause, Op::Weight}},
      {"label", {Build::Parts, Kind::Label}},
      {"index", {Build::Parts, Kind::Index}},
      {"type", {Build::Parts, Kind::Type}},
      {"itemType", {Build::Parts, Kind::Type}},
      {"statements", {Build::Parts, Kind::Block}},
      {"outsideStatements", {Build::Parts, Kind::Block}},
      {"subtasks", {Build::Parts, Kind::Block, Op::Subtask}},
      {"entries", {Build::Parts, Kind::Block, Op::Entries}},
      {"entry", {Build::Parts, Kind::Entry}},
      {"trigger", {Build::Parts, Kind::Trigger}},
      {"items", {Build::Parts, Kind::Operator, Op::ListOf}},
      {"local", {Build::Parts, Kind::Statement, Op::Let}},
      {"subtaskLoop", {Build::Parts, Kind::Control, Op::DoFor}},
      {"nodes", {Build::Parts, Kind::Block}},
      {"states", {Build::Parts, Kind::Block}},
      {"loop", {Build::Parts, Kind::Statement, Op::For}},
      {"machineState", {Build::Parts, Kind::State}},
      {"transition", {Build::Parts, Kind::Transition}},
      {"group", {Build::Parts, Kind::Group}},
      {"namedArgument", {Build::Parts, Kind::NamedArgument}},
      {"reference", {Build::Reference}},
      {"value", {Build::Reference}},
      {"node", {Build::Reference}},
      {"literal", {Build::Literal}},
      {"level", {Build::Literal}},
      {"fileName", {Build::Literal}},
      {"assignment", {Build::Assignment}},
      {"source", {Build::Operators}},
      {"implication", {Build::Operators}},
      {"disjunction", {Build::Operators}},
      {"conjunction", {Build::Operators}},
      {"comparison", {Build::Operators}},
      {"sum", {Build::Operators}},
      {"product", {Build::Operators}},
      {"negation", {Build::Prefixes}},
      {"signedValue", {Build::Prefixes}},
      {"expression", {Build::Choices, Kind::Operator, Op::If}},
      {"branch", {Build::Choices, Kind::Statement, Op::Branch}},
      {"subtaskBranch", {Build::Choices, Kind::Control, Op::DoIf}},
  };
  return shapes.at(phrase.rule);
}

Op binary_op(std::string_view symbol) {
  constexpr std::pair<std::string_view, Op> kOperators[] = {
      {"and", Op::And},           {"or", Op::Or},       {"implies", Op::Implies}, {"==", Op::Equal},
      {"!=", Op::NotEqual},       {"<", Op::Less},      {"<=", Op::LessEqual},    {">", Op::Greater},
      {">=", Op::GreaterEqual},   {"+", Op::Add},       {"-", Op::Subtract},      {"*", Op::Multiply},
      {"/", Op::Divide},          {"%", Op::Remainder}, {"=", Op::Assign},        {"+=", Op::AddAssign},
      {"-=", Op::SubtractAssign}, {"..", Op::Range}};
  return std::ranges::find(kOperators, symbol, &std::pair<std::string_view, Op>::first)->second;
}

}  // namespace

void TreeBuilder::note_unparsed(std::uint32_t first, std::uint32_t last) {
  for (std::uint32_t at = first; at <= last; ++at) {
    if (tokens_[at].token_class == TokenClass::Word) tree_.unparsed_names.push_back(tokens_[at].text);
  }
}

std::optional<Node> TreeBuilder::declaration(const Phrase& phrase) {
  const Token& first = tokens_[phrase.first];
  Node node = start(Kind::Declaration, phrase);
  node.op = find_keyword(declaration_keywords(), first.text)->op;
  if (node.op == Op::ExternDef && tokens_[phrase.first + 1].text == "action") node.op = Op::ExternAction;
  if (node.op == Op::ExternDef && tokens_[phrase.first + 1].text == "query") node.op = Op::ExternQuery;

  // A skill or an agent only loses the member that has the error.
  const auto spoiled = spoiled_.lower_bound(phrase.first);
  if (node.op == Op::Skill || node.op == Op::Agent || spoiled == spoiled_.end() || *spoiled > phrase.last) {
    const bool outer_is_past_limit = std::exchange(is_past_limit_, false);
    build_parts(phrase, node);
    node = stack_.back();
    stack_.pop_back();
    if (node.op == Op::Import) {
      node.text = node.children[0].text;
      node.place = node.children[0].place;
    }
    if (!std::exchange(is_past_limit_, outer_is_past_limit)) return node;
  }
  note_unparsed(phrase.first, phrase.last);
  return std::nullopt;
}

std::optional<Node> TreeBuilder::outside(const Phrase& phrase, Op op) {
  if (phrase.rule == "outsidePreference") {
    Node node = start(Kind::Declaration, phrase);
    node.op = op;
    build_parts(phrase, node);
  } else {
    build(phrase.rule == "outsideExpression" ? phrase.parts[0] : phrase);
  }
  if (is_past_limit_) return std::nullopt;
  return stack_.back();
}

Node TreeBuilder::start(Kind kind, const Phrase& phrase) const {
  const Token& first = tokens_[phrase.first];
  return {.kind = kind,
          .place = first.place,
          .range = {first.range.begin, tokens_[phrase.last].range.end},
          .keyword = first.text};
}

void TreeBuilder::build(const Phrase& phrase) {
  const Shape& shape = shape_of(phrase);
  switch (shape.build) {
    case Build::Reference: return build_reference(phrase);
    case Build::Assignment: return build_assignment(phrase);
    case Build::Literal: return build_literal(phrase);
    case Build::Operators: return build_operators(phrase);
    case Build::Prefixes: return build_prefixes(phrase);
    case Build::Choices: return build_choices(phrase);
    default: break;
  }
  const bool is_clause = shape.build == Build::Clause;
  Node node = start(is_clause ? Kind::Clause : shape.kind, phrase);
  node.op = is_clause ? find_keyword(keywords_of_rule(phrase.rule), node.keyword)->op : shape.op;
  if (node.kind == Kind::Parameter && tokens_[phrase.first + 1].text == "in") node.op = Op::Item;
  build_parts(phrase, node);
}

void TreeBuilder::build_parts(const Phrase& phrase, Node node) {
  const std::size_t mark = stack_.size();
  gather(phrase, node);
  finish(node, mark);
}

void TreeBuilder::gather(const Phrase& phrase, Node& parent) {
  for (const Phrase& part : phrase.parts) {
    const Build how = shape_of(part).build;
    if (how == Build::List) {
      gather(part, parent);
    } else if (how == Build::Declaration) {
      if (const std::optional<Node> member = declaration(part)) stack_.push_back(*member);
    } else if (how != Build::Name) {
      build(part);
    } else if (parent.kind != Kind::Reference) {
      parent.text = tokens_[part.first].text;
      parent.place = tokens_[part.first].place;
    }
  }
}

void TreeBuilder::build_reference(const Phrase& phrase) {
  if (!phrase.parts.empty() && phrase.parts.back().rule == "part") {
    const std::span<const Phrase> whole = phrase.parts.first(phrase.parts.size() - 1);
    build_reference({phrase.rule, phrase.first, whole.back().last, whole});
    return add_suffix(phrase.parts.back());
  }
  Node node = start(Kind::Reference, phrase);
  if (node.keyword == "for") {
    node.kind = Kind::Control;
    node.op = Op::ForEach;
    return build_parts(phrase, node);
  }
  node.text = node.keyword;
  std::uint32_t last = phrase.first;
  while (last < phrase.last && tokens_[last + 1].text == ".") last += 2;
  if (last > phrase.first) {
    std::string path;
    for (std::uint32_t at = phrase.first; at <= last; ++at) path += tokens_[at].text;
    node.text = arena_.join({path});
    const Place& end = tokens_[last].place;
    if (end.line == node.place.line) node.place.length = end.column + end.length - node.place.column;
  }
  build_parts(phrase, node);
}

void TreeBuilder::build_assignment(const Phrase& phrase) {
  const Phrase& change = phrase.parts.back();
  if (change.rule != "change") {
    build_reference(phrase);
    return finish(start(Kind::Call, phrase), stack_.size() - 1);
  }
  const std::span<const Phrase> target = phrase.parts.first(phrase.parts.size() - 1);
  build_reference({phrase.rule, phrase.first, target.back().last, target});
  for (const Phrase& suffix : change.parts.first(change.parts.size() - 1)) add_suffix(suffix);
  build(change.parts.back());
  const std::uint32_t symbol = change.parts.back().first - 1;
  join(Kind::Statement, symbol, 2, binary_op(tokens_[symbol].text));
}

// A `[i]` or a `.x`, to the node on top of the stack.
void TreeBuilder::add_suffix(const Phrase& phrase) {
  Node node = start(Kind::Operator, phrase);
  node.op = phrase.rule == "part" ? Op::Function : Op::At;
  node.range.begin = stack_.back().range.begin;
  const std::size_t mark = stack_.size() - 1;
  gather(phrase, node);
  finish(node, mark);
}

void TreeBuilder::build_literal(const Phrase& phrase) {
  const Token& token = tokens_[phrase.first];
  Node node = start(Kind::Literal, phrase);
  node.text = token.text;
  if (token.token_class == TokenClass::String) {
    node.op = Op::String;
    node.text = string_value(token);
  } else if (token.token_class == TokenClass::Number) {
    node.op = token.text.find_first_of(".eE") == std::string_view::npos ? Op::Int : Op::Float;
  } else {
    node.op = token.text == "true" ? Op::True : token.text == "false" ? Op::False : Op::None;
  }
  stack_.push_back(node);
}

std::string_view TreeBuilder::string_value(const Token& token) {
  const std::string_view written = token.text.substr(1, token.text.size() - 2);
  if (written.find('\\') == std::string_view::npos) return written;
  std::string value;
  Place place{token.place.line, token.place.column + 1, 2};
  for (std::size_t at = 0; at < written.size(); ++place.column) {
    char32_t character = next_character(written, at);
    if (character == U'\\') {
      character = next_character(written, at);
      if (character != U'n' && character != U'"' && character != U'\\') {
        reporter_.error(source_, place, R"(a string has only the escapes `\"`, `\\` and `\n`; in a path, write `/`)");
        value += '\\';
      }
      if (character == U'n') character = U'\n';
      ++place.column;
    }
    append_character(value, character);
  }
  return arena_.join({value});
}

void TreeBuilder::build_operators(const Phrase& phrase) {
  const std::span<const Phrase> operands = phrase.parts;
  const auto operator_before = [&](std::size_t index) { return operands[index].first - 1; };
  const Op first_op = binary_op(tokens_[operator_before(1)].text);
  const bool is_flat = first_op == Op::And || first_op == Op::Or;
  const bool groups_left = !is_flat && first_op != Op::Implies;

  build(operands[0]);
  if (!is_flat && !is_within_chain_limit(phrase, operands.size() - 1)) return;
  for (std::size_t i = 1; i < operands.size(); ++i) {
    build(operands[i]);
    if (groups_left) join(Kind::Operator, operator_before(i), 2, binary_op(tokens_[operator_before(i)].text));
  }
  if (is_flat) join(Kind::Operator, operator_before(1), operands.size(), first_op);
  if (first_op != Op::Implies) return;
  for (std::size_t i = operands.size() - 1; i > 0; --i) join(Kind::Operator, operator_before(i), 2, first_op);
}

void TreeBuilder::build_prefixes(const Phrase& phrase) {
  const Phrase& operand = phrase.parts[0];
  build(operand);
  for (const Phrase& suffix : phrase.parts.subspan(1)) add_suffix(suffix);
  if (!is_within_chain_limit(phrase, operand.first - phrase.first)) return;
  for (std::uint32_t at = operand.first; at-- > phrase.first;) {
    join(Kind::Operator, at, 1, phrase.rule == "negation" ? Op::Not : Op::Negate);
  }
}

// A row of `if`s, as values, statements or subtasks: pairs of a condition and a result, then what stands after `else`.
void TreeBuilder::build_choices(const Phrase& phrase) {
  const Shape& shape = shape_of(phrase);
  const std::size_t choices = phrase.parts.size() / 2;
  if (!is_within_chain_limit(phrase, choices)) return build(phrase.parts[0]);
  for (const Phrase& part : phrase.parts) build(part);
  for (std::size_t i = choices; i-- > 0;) {
    const std::size_t operands = i + 1 == choices && phrase.parts.size() % 2 == 0 ? 2 : 3;
    join(shape.kind, phrase.parts[2 * i].first - 1, operands, shape.op);
    if (shape.kind != Kind::Operator && i > 0) {
      finish({.kind = Kind::Block, .place = stack_.back().place, .range = stack_.back().range}, stack_.size() - 1);
    }
  }
}

void TreeBuilder::join(Kind kind, std::uint32_t token, std::size_t operands, Op op) {
  const std::size_t mark = stack_.size() - operands;
  const Token& symbol = tokens_[token];
  finish({.kind = kind,
          .op = op,
          .place = symbol.place,
          .range = {std::min(symbol.range.begin, stack_[mark].range.begin), stack_.back().range.end},
          .keyword = symbol.text},
         mark);
}

void TreeBuilder::finish(Node node, std::size_t mark) {
  node.children = arena_.copy(std::span(stack_).subspan(mark));
  for (const Node& child : node.children) node.height = std::max<std::uint16_t>(node.height, child.height + 1);
  if (node.height > limits::kSyntaxDepth) {
    if (!std::exchange(is_past_limit_, true)) {
      reporter_.error(source_, node.place, "this is nested too deeply: with its operators, the limit is {} levels",
                      limits::kSyntaxDepth);
    }
    node.height = 1;
  }
  stack_.resize(mark);
  stack_.push_back(node);
}

bool TreeBuilder::is_within_chain_limit(const Phrase& phrase, std::size_t operators) {
  if (operators <= limits::kChain) return true;
  if (!std::exchange(is_past_limit_, true)) {
    reporter_.error(source_, tokens_[phrase.first].place,
                    "this chain of {} operators is too long: the limit is {}; group it with parentheses", operators,
                    limits::kChain);
  }
  return false;
}

}  // namespace dandori::compiler::syntax
