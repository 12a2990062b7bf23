#include "tools/simulate/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "text/names.hpp"
#include "text/numbers.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::tools::simulate {
namespace {

using Op = Formula::Op;

constexpr std::size_t kMostTokens = 256;  // which also bounds the depth of the recursion
constexpr TypeInfo kNoneType{Kind::Object, "none"};
constexpr TypeInfo kStringType{Kind::String, "string"};

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

std::size_t token_length(std::string_view text) {
  if (text[0] == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    const auto byte = static_cast<unsigned char>(text[size]);
    const bool exponent_sign =
        size > 0 && is_digit(text[0]) && (byte == '-' || byte == '+') && (text[size - 1] | 0x20) == 'e';
    if (byte < 0x80 && std::isalnum(byte) == 0 && byte != '_' && byte != '.' && !exponent_sign) break;
  }
  if (size > 0) return size;
  return text.substr(1).starts_with('=') && std::string_view("+-<>=!").find(text[0]) != std::string_view::npos ? 2 : 1;
}

// The last is empty.
std::vector<data::Node> tokens_of(const data::Node& node) {
  const std::string_view text = node.scalar("a formula");
  const std::size_t start = node.offset() + (node.shape() == data::Node::Shape::Quoted ? 1 : 0);
  const auto offset = [&](std::size_t at) { return std::min(start + at, node.file()->text().size()); };
  std::vector<data::Node> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\n", at)) != std::string_view::npos;) {
    if (tokens.size() == kMostTokens) node.fail(fmt::format("a formula may have {} words and symbols", kMostTokens));
    const std::string_view token = text.substr(at, token_length(text.substr(at)));
    tokens.emplace_back(node.file(), offset(at), data::Node::Shape::Plain, std::string(token));
    at += token.size();
  }
  tokens.emplace_back(node.file(), offset(text.size()), data::Node::Shape::Empty);
  return tokens;
}

bool is_number(const TypeInfo& type) { return type.kind == Kind::Int || type.kind == Kind::Float; }

bool fits(const TypeInfo& type, const TypeInfo& wanted) {
  if (wanted.kind == Kind::Float) return is_number(type);
  return type.kind == wanted.kind && (&type == &kNoneType || data::is_a(type, wanted));
}

Formula checked(Formula formula, const TypeInfo& wanted) {
  if (fits(*formula.type, wanted)) return formula;
  formula.place.fail(fmt::format("expected {}, but this is of type {}",
                                 wanted.kind == Kind::Float ? "a number" : fmt::format("the type {}", wanted.name),
                                 formula.type->name));
}

// The type that holds both.
const TypeInfo& common_type(const data::Node& place, const TypeInfo& one, const TypeInfo& other) {
  if (fits(one, other)) return other;
  for (const TypeInfo* type = &one; type != nullptr; type = type->parent) {
    if (fits(other, *type)) return *type;
  }
  place.fail(fmt::format("the types {} and {} do not go together", one.name, other.name));
}

Formula operation(const data::Node& place, Op op, const TypeInfo& type, Formula left, Formula right) {
  Formula formula{place, op, &type};
  formula.operands.push_back(std::move(left));
  formula.operands.push_back(std::move(right));
  return formula;
}

Formula arithmetic(const data::Node& place, Op op, Formula left, Formula right) {
  const bool whole = left.type->kind == Kind::Int && right.type->kind == Kind::Int;
  left = checked(std::move(left), kFloatType);
  return operation(place, op, whole ? kIntType : kFloatType, std::move(left), checked(std::move(right), kFloatType));
}

Formula constant(const data::Node& place, const TypeInfo& type, Value value) {
  return {place, Op::Constant, &type, {}, value};
}

class FormulaParser {
 public:
  FormulaParser(const data::Node& node, const FormulaScope& scope)
      : tokens_(tokens_of(node)), scope_(scope), scenario_agents_(scope.scenario_agents) {}

  Formula whole(const TypeInfo& type) {
    Formula formula = typed(type);
    if (next().is_scalar()) next().fail_expected("nothing more");
    return formula;
  }

  Statement statement() {
    Formula target = operand();
    if (target.op != Op::Variable) target.place.fail("only a variable can be set");
    const data::Node sign = next();
    if (take("=")) return {target, whole(*target.type)};
    if (!take("+=") && !take("-=")) sign.fail_expected("'=', '+=' or '-='");
    return {target, arithmetic(sign, sign.text() == "+=" ? Op::Add : Op::Subtract, target, whole(*target.type))};
  }

 private:
  using Signs = std::initializer_list<std::pair<std::string_view, Op>>;

  const data::Node& next() const { return tokens_[at_]; }
  const data::Node& last() const { return tokens_[at_ - 1]; }

  bool take(std::string_view token) {
    const bool found = next().text() == token;
    at_ += found ? 1 : 0;
    return found;
  }

  std::optional<Op> take_one(Signs signs) {
    for (const auto& [sign, op] : signs) {
      if (take(sign)) return op;
    }
    return std::nullopt;
  }

  void need(std::string_view token) {
    if (!take(token)) next().fail_expected(quoted(token));
  }

  Formula typed(const TypeInfo& type) {
    const TypeInfo* outer = std::exchange(hint_, &type);
    Formula formula = checked(choice(), type);
    hint_ = outer;
    return formula;
  }

  Formula choice() {
    if (!take("if")) return logic("or");
    Formula formula{last(), Op::If};
    formula.operands.push_back(typed(kBoolType));
    for (const std::string_view word : {"then", "else"}) {
      need(word);
      formula.operands.push_back(choice());
    }
    formula.type = &common_type(formula.place, *formula.operands[1].type, *formula.operands[2].type);
    return formula;
  }

  Formula logic(std::string_view word) {
    const auto part = [&] { return word == "or" ? logic("and") : comparison(); };
    Formula left = part();
    while (take(word)) {
      const data::Node& sign = last();
      left = checked(std::move(left), kBoolType);
      left = operation(sign, word == "or" ? Op::Or : Op::And, kBoolType, std::move(left), checked(part(), kBoolType));
    }
    return left;
  }

  Formula comparison() {
    if (take("not")) {
      Formula formula{last(), Op::Not, &kBoolType};
      formula.operands.push_back(checked(comparison(), kBoolType));
      return formula;
    }
    Formula left = sum();
    const std::optional<Op> op = take_one({{"==", Op::Equal},
                                           {"!=", Op::Unequal},
                                           {"<", Op::Less},
                                           {"<=", Op::AtMost},
                                           {">", Op::Greater},
                                           {">=", Op::AtLeast}});
    if (!op) return left;
    const data::Node& sign = last();
    const TypeInfo* outer = std::exchange(hint_, left.type);
    Formula right = sum();
    hint_ = outer;
    if (!is_number(common_type(sign, *left.type, *right.type)) && op != Op::Equal && op != Op::Unequal) {
      sign.fail(fmt::format("in a formula, {} compares only numbers", quoted(sign.text())));
    }
    return operation(sign, *op, kBoolType, std::move(left), std::move(right));
  }

  Formula sum() { return chain({{"+", Op::Add}, {"-", Op::Subtract}}, &FormulaParser::product); }
  Formula product() { return chain({{"*", Op::Multiply}, {"/", Op::Divide}}, &FormulaParser::operand); }

  Formula chain(Signs signs, Formula (FormulaParser::*part)()) {
    Formula left = (this->*part)();
    while (const std::optional<Op> op = take_one(signs)) {
      const data::Node& sign = last();
      left = arithmetic(sign, *op, std::move(left), (this->*part)());
    }
    return left;
  }

  Formula operand() {
    const data::Node& token = next();
    const std::string& text = token.text();
    if (take("-")) return arithmetic(token, Op::Subtract, constant(token, kIntType, 0), operand());
    if (take("(")) {
      Formula inner = choice();
      need(")");
      return inner;
    }
    if (!token.is_scalar()) token.fail_expected("a value");
    ++at_;
    if (is_digit(text[0]) || text[0] == '.') {
      return std::ranges::all_of(text, is_digit) ? constant(token, kIntType, data::read_int(token))
                                                 : constant(token, kFloatType, data::read_float(token));
    }
    if (text[0] == '"') {
      if (text.size() < 2 || !text.ends_with('"')) token.fail("this quote is never closed");
      return string(token, text.substr(1, text.size() - 2));
    }
    if (text == "none") return constant(token, kNoneType, Value());
    if (text == "true" || text == "false") return constant(token, kBoolType, text == "true");
    return named(token);
  }

  Formula string(const data::Node& place, std::string_view text) const {
    return constant(place, kStringType, scenario_agents_.project().expect(scenario_agents_.library().string(text)));
  }

  Formula named(const data::Node& token) {
    const std::string& name = token.text();
    if (std::optional<Formula> formula = parameter_or_variable(token, name)) return *std::move(formula);
    if (std::optional<Formula> formula = member(token)) return *std::move(formula);
    if ((name == "min" || name == "max") && take("(")) {
      Formula left = typed(kFloatType);
      need(",");
      Formula right = typed(kFloatType);
      need(")");
      return arithmetic(token, name == "min" ? Op::Min : Op::Max, std::move(left), std::move(right));
    }
    if (std::optional<Formula> formula = variable_of_another(token)) return *std::move(formula);
    if (hint_ != nullptr && hint_->kind == Kind::Bool &&
        (name == "True" || name == "TRUE" || name == "False" || name == "FALSE")) {
      return constant(token, kBoolType, data::read_bool(token));
    }
    // YAML has taken the quotes off a string that stands alone.
    if (hint_ != nullptr && hint_->kind == Kind::String && tokens_.size() == 2) return string(token, name);
    if (!compiler::is_name(name.substr(0, name.find('.')))) token.fail_expected("a value");

    std::vector<std::string_view> names = scenario_agents_.variable_names();
    for (const ParameterInfo& parameter : scope_.parameters) names.push_back(parameter.name);
    if (hint_ != nullptr) names.insert(names.end(), hint_->members.begin(), hint_->members.end());
    const std::string advice = did_you_mean(name, names);
    token.fail(fmt::format("there is no variable, parameter or member {}{}", quoted(name),
                           advice.empty() ? "; a formula cannot use a domain's defs and constants" : advice));
  }

  std::optional<Formula> parameter_or_variable(const data::Node& token, std::string_view name) {
    if (const ParameterInfo* parameter = find_named(scope_.parameters, name)) {
      return Formula{token,
                     Op::Parameter,
                     parameter->type,
                     {},
                     {},
                     static_cast<std::size_t>(parameter - scope_.parameters.data())};
    }
    const VariableInfo* variable = scenario_agents_.find_variable(name);
    if (variable == nullptr) return std::nullopt;
    if (!variable->shared && !scope_.has_agent) {
      token.fail(fmt::format("each agent has its own {}; say whose, as in {}.{}", quoted(name),
                             scenario_agents_.all()[0].name, name));
    }
    return cell(token, *variable);
  }

  Formula cell(const data::Node& token, const VariableInfo& variable) {
    Formula formula{.place = token, .op = Op::Variable, .type = variable.type, .variable = &variable};
    for (const TypeInfo* index : variable.indices) {
      if (!take(formula.operands.empty() ? "(" : ",")) {
        token.fail(
            fmt::format("{} takes {}", quoted(describe(variable)), counted(variable.indices.size(), "argument")));
      }
      formula.operands.push_back(typed(*index));
    }
    if (!variable.indices.empty()) need(")");
    return formula;
  }

  // grunt.distance, or a.distance where `a` holds an object.
  std::optional<Formula> variable_of_another(const data::Node& token) {
    const std::string_view name = token.text();
    const std::size_t dot = name.find('.');
    const VariableInfo* variable =
        dot == std::string_view::npos ? nullptr : scenario_agents_.find_variable(name.substr(dot + 1));
    if (variable == nullptr) return std::nullopt;
    const std::string_view first = name.substr(0, dot);
    const std::optional<std::size_t> agent_id =
        find_named(scope_.parameters, first) ? std::nullopt : scenario_agents_.find_id(first);
    std::optional<Formula> object = agent_id ? std::nullopt : parameter_or_variable(token, first);
    if (!agent_id && (!object || object->type->kind != Kind::Object)) {
      token.fail(
          fmt::format("the run has no agent {}{}", quoted(first), suggestion(first, names_of(scenario_agents_.all()))));
    }
    if (agent_id && !scenario_agents_.has_variable(*agent_id, variable->name)) {
      token.fail(fmt::format("{} has no variable {}", quoted(first), quoted(variable->name)));
    }
    Formula formula = cell(token, *variable);
    formula.owner = agent_id;
    if (object) formula.owning_object.push_back(*std::move(object));
    return formula;
  }

  std::optional<Formula> member(const data::Node& token) const {
    if (const auto spawned = scenario_agents_.spawnable().find(token.text());
        spawned != scenario_agents_.spawnable().end()) {
      return Formula{token, Op::Spawned, spawned->second.type};
    }
    const TypeInfo* found = nullptr;
    std::string_view found_name;
    bool ambiguous = false;
    for (const TypeInfo& type : scenario_agents_.project().expect(scenario_agents_.library().types())) {
      std::string_view name = token.text();
      if (type.kind == Kind::Enum && name.starts_with(fmt::format("{}.", type.name)))
        name.remove_prefix(type.name.size() + 1);
      if (std::ranges::find(type.members, name) == type.members.end()) continue;
      const bool is_hinted = type.kind == Kind::Enum && hint_ != nullptr && hint_->name == type.name;
      ambiguous = !is_hinted && found != nullptr && (ambiguous || type.kind == Kind::Enum || found->kind == Kind::Enum);
      if (found == nullptr || is_hinted || data::is_a(type, *found)) found = &type;
      found_name = name;
      if (is_hinted) break;
    }
    if (found == nullptr) return std::nullopt;
    if (ambiguous)
      token.fail(fmt::format("several types have a member {0}; write the enum's name and a dot before it",
                             quoted(found_name)));
    return constant(token, *found, data::ValueReader(scenario_agents_.library()).member(*found, found_name));
  }

  std::vector<data::Node> tokens_;
  const FormulaScope& scope_;
  const ScenarioAgents& scenario_agents_;
  std::size_t at_ = 0;
  const TypeInfo* hint_ = nullptr;  // tells members of two enums apart
};

}  // namespace

Formula read_formula(const data::Node& node, const TypeInfo& type, const FormulaScope& scope) {
  // A number alone is data, which a program may have written as 20.0.
  if (type.kind == Kind::Int && compiler::nearest_real<double>(node.text())) {
    return constant(node, kIntType, data::read_int(node));
  }
  return FormulaParser(node, scope).whole(type);
}

std::vector<Statement> read_statements(const data::Node* node, const FormulaScope& scope) {
  std::vector<Statement> statements;
  if (node == nullptr) return statements;
  for (const data::Node& item : data::one_or_list(*node)) {
    if (!item.is_scalar()) item.fail_expected("a statement, as in hp -= 10");
    statements.push_back(FormulaParser(item, scope).statement());
  }
  return statements;
}

}  // namespace dandori::tools::simulate
