#include "tools/common/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "format/expression_text.hpp"
#include "program/schema.hpp"
#include "support/assert.hpp"

namespace dandori::tools {
namespace {

template <class Text>
std::string joined(std::size_t count, const Text& text_at) {
  std::string text;
  for (std::size_t at = 0; at < count; ++at) text.append(at > 0 ? ", " : "").append(text_at(at));
  return text;
}

std::string bracketed(const std::string& text) { return text.empty() ? text : "(" + text + ")"; }

}  // namespace

bool is_any_body(const TypeInfo& type) { return type.name == detail::kBodyTypeName; }

std::string describe_thousandths(std::int64_t amount) {
  DANDORI_ASSERT(amount >= 0);
  if (amount % 1000 == 0) return std::to_string(amount / 1000);
  std::string text = fmt::format("{}.{:03}", amount / 1000, amount % 1000);
  while (text.ends_with('0')) text.pop_back();
  return text;
}

std::string describe(Vec3 vector) { return fmt::format("vec3({}, {}, {})", vector.x, vector.y, vector.z); }

std::string describe(Value value, const Library& library) {
  switch (value.kind()) {
    case Kind::Bool: return value.as_bool() ? "true" : "false";
    case Kind::Int: return std::to_string(value.as_int());
    case Kind::Float: return fmt::format("{}", value.as_float());
    case Kind::Vector: return describe(value.as_vec3());
    case Kind::String: return compiler::string_literal(library.name(value));
    default: return value.is_none() ? "none" : std::string(library.name(value));
  }
}

std::string describe(std::span<const Value> arguments, const Library& library) {
  return bracketed(joined(arguments.size(), [&](std::size_t at) { return describe(arguments[at], library); }));
}

std::string describe_list(std::span<const Value> items, const Library& library, std::size_t most) {
  const std::string text =
      joined(std::min(items.size(), most), [&](std::size_t at) { return describe(items[at], library); });
  return items.size() > most ? fmt::format("[{} and {} more]", text, items.size() - most) : "[" + text + "]";
}

std::string describe(std::span<const ParameterInfo> parameters) {
  return bracketed(joined(parameters.size(), [&](std::size_t at) {
    const ParameterInfo& parameter = parameters[at];
    return parameter.is_list ? fmt::format("{}: list<{}>", parameter.name, parameter.type->name)
                             : fmt::format("{}: {}", parameter.name, parameter.type->name);
  }));
}

std::string describe(std::span<const ParameterInfo> names, std::span<const Value> values, const Library& library) {
  DANDORI_ASSERT(values.size() <= names.size());
  return joined(values.size(),
                [&](std::size_t at) { return fmt::format("{} = {}", names[at].name, describe(values[at], library)); });
}

std::string describe(const VariableInfo& variable) {
  if (variable.role == VariableInfo::Role::List)
    return fmt::format("{}: list<{}> capacity {}", variable.name, variable.type->name, variable.capacity);
  const std::string indices = joined(variable.indices.size(), [&](std::size_t at) {
    return is_any_body(*variable.indices[at]) ? "any placed type" : variable.indices[at]->name;
  });
  return fmt::format("{}{}: {}", variable.name, bracketed(indices), variable.type->name);
}

std::string describe(const Score& score) {
  return fmt::format("{}penalty {}, cost {}", score.fallback > 0 ? fmt::format("fallback {}, ", score.fallback) : "",
                     describe_thousandths(score.penalty), describe_thousandths(score.cost));
}

std::string describe(const SourcePosition& position) {
  return position.line == 0 ? std::string(position.file) : fmt::format("{}:{}", position.file, position.line);
}

}  // namespace dandori::tools
