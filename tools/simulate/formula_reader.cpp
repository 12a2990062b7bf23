#include <fmt/format.h>

#include <algorithm>

#include "text/numbers.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/data/vectors.hpp"
#include "tools/simulate/formula.hpp"
#include "tools/simulate/formula_linker.hpp"

namespace dandori::tools::simulate {

void Formula::fail(std::string_view word, std::string message) const {
  for (const data::Node& part : parts) {
    if (const std::size_t at = part.text().find(word); at != std::string::npos)
      throw BadInput({part.file()->error(file_offset(part, at), word.size(), std::move(message))});
  }
  place().fail(std::move(message));
}

FormulaReader::FormulaReader(const ScenarioAgents& scenario_agents) : scenario_agents_(scenario_agents) {}

FormulaReader::~FormulaReader() = default;

FormulaLinker& FormulaReader::linker() {
  if (!linker_) linker_ = std::make_unique<FormulaLinker>(scenario_agents_);
  return *linker_;
}

FormulaScope FormulaReader::widened(const FormulaScope& scope, ParameterInfo name) {
  if (find_named(scope.parameters, name.name) != nullptr) name.name = "";
  std::vector<ParameterInfo>& parameters = widened_.emplace_back(scope.parameters.begin(), scope.parameters.end());
  parameters.push_back(name);
  return {parameters, scope.has_agent};
}

bool FormulaReader::knows(std::string_view name) { return linker().knows(name); }

// A value that stands alone is data, and is read as in a state file: a program may have written an int as 20.0, and
// YAML has taken the quotes off a string. A word there may be a parameter or a var, but no const or def.
std::optional<Value> FormulaReader::plain_value(const data::Node& node, const TypeInfo& type,
                                                const FormulaScope& scope) {
  if (type.kind == Kind::Vector && node.shape() == data::Node::Shape::List) return data::read_vector(node);
  const std::string& text = node.scalar("a formula");
  const bool is_number = text.find_first_of("0123456789") != std::string::npos && compiler::nearest_real<double>(text);
  if (type.kind == Kind::Int && is_number) return data::read_int(node);
  if (type.kind == Kind::Float && is_number) return data::read_float(node);
  if (type.kind == Kind::Bool && (text == "true" || text == "false")) return text == "true";
  if (find_named(scope.parameters, text) != nullptr) return std::nullopt;
  constexpr std::string_view kOtherBools[] = {"True", "TRUE", "False", "FALSE"};
  if (type.kind == Kind::Bool && std::ranges::count(kOtherBools, text) > 0 && !knows(text))
    return data::read_bool(node);
  const bool is_word = words_of(text) == std::vector<std::string_view>{text} &&
                       text.find_first_of("0123456789.") != 0 && text != "none" && text != "true" && text != "false";
  const std::size_t dot = text.find('.');
  const auto is_variable = [&](std::string_view name) { return scenario_agents_.find_variable(name) != nullptr; };
  if (type.kind == Kind::String && is_word && !is_variable(text) &&
      (dot == std::string::npos || !is_variable(text.substr(dot + 1))))
    return scenario_agents_.project().expect(scenario_agents_.library().string(text));
  return std::nullopt;
}

Formula FormulaReader::expression(const data::Node& node, const TypeInfo& type, std::string_view key,
                                  const FormulaScope& scope) {
  if (const std::optional<Value> value = plain_value(node, type, scope)) return {{node}, nullptr, *value};
  return read({node}, FormulaForm::Expression, &type, key, scope);
}

Formula FormulaReader::object(const data::Node& node, std::string_view key, const FormulaScope& scope) {
  return read({node}, FormulaForm::Expression, nullptr, key, scope);
}

Formula FormulaReader::place(const data::Node& node, std::string_view key, const FormulaScope& scope) {
  std::exception_ptr no_vector;
  try {
    return expression(node, kVectorType, key, scope);
  } catch (const BadInput&) {
    no_vector = std::current_exception();
  }
  Formula body;
  try {
    body = object(node, key, scope);
  } catch (const BadInput&) {
    std::rethrow_exception(no_vector);
  }
  const FormulaCode& code = *body.code->first;
  const TypeInfo& type = code.domain->schema->type_infos[code.value.type];
  if (!type.placed)
    node.fail(fmt::format("{} needs a place, but the type {} is not `placed`", quoted(key), quoted(type.name)));
  return body;
}

Formula FormulaReader::source(const data::Node& node, const TypeInfo& item, std::string_view key,
                              const FormulaScope& scope) {
  node.scalar("a list, or a source such as near(Actor, p, 5)");
  return read({node}, FormulaForm::Source, &item, key, scope);
}

Formula FormulaReader::statements(std::vector<data::Node> nodes, const FormulaScope& scope) {
  return read(std::move(nodes), FormulaForm::Statements, nullptr, "", scope);
}

Formula FormulaReader::sending(const data::Node& node, const FormulaScope& scope) {
  node.scalar("an event, as in Hit(wolf, 3)");
  return read({node}, FormulaForm::Sending, nullptr, "", scope);
}

Formula FormulaReader::read(std::vector<data::Node> nodes, FormulaForm form, const TypeInfo* type, std::string_view key,
                            const FormulaScope& scope) {
  std::string signature = fmt::format("{} {} {} {}", static_cast<int>(form), type == nullptr ? "" : type->name,
                                      fmt::ptr(scope.parameters.data()), scope.has_agent);
  for (const data::Node& node : nodes) signature += fmt::format(" {} {}", node.scalar("a formula").size(), node.text());
  const LinkedFormula*& code = known_[signature];
  if (code == nullptr) {
    // A source is checked as that of a loop.
    const FormulaText text = form == FormulaForm::Sending  ? FormulaText(nodes, "send(", ")")
                             : form == FormulaForm::Source ? FormulaText(nodes, "for listed_item in ", " {}")
                                                           : FormulaText(nodes);
    code = &linker().link(text, form, type, fmt::format("`{}`", key), scope);
  }
  return {std::move(nodes), code};
}

}  // namespace dandori::tools::simulate
