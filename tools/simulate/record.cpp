#include "tools/simulate/record.hpp"

#include <fmt/core.h>

#include "tools/common/describe.hpp"

namespace dandori::tools::simulate {

RunValue run_value(Value value, const Library& library) {
  const std::string text = describe(value, library);
  switch (value.kind()) {
    case Kind::Bool: return {text, RunValue::Type::Bool, text};
    case Kind::Int: return {text, RunValue::Type::Number, text};
    case Kind::Float: return {fmt::format("{:g}", value.as_float()), RunValue::Type::Number, text};
    case Kind::Vector: {
      const Vec3 vector = value.as_vec3();
      return {fmt::format("vec3({:g}, {:g}, {:g})", vector.x, vector.y, vector.z),
              RunValue::Type::Vector,
              text,
              {},
              vector};
    }
    case Kind::String: return {text, RunValue::Type::Text, std::string(library.name(value))};
    default: return value.is_none() ? RunValue{text} : RunValue{text, RunValue::Type::Text, text};
  }
}

RunValue run_list(std::vector<RunValue> items) {
  std::string text;
  for (const RunValue& item : items) text.append(text.empty() ? "" : ", ").append(item.text);
  return {"[" + text + "]", RunValue::Type::List, "", std::move(items)};
}

std::string RunCall::text() const {
  std::string text = name;
  for (const RunValue& argument : arguments)
    text.append(&argument == arguments.data() ? "(" : ", ").append(argument.text);
  return arguments.empty() ? text : text + ")";
}

std::string_view event_name(RunEvent::Kind kind) {
  static_assert(static_cast<int>(RunEvent::Kind::Release) == static_cast<int>(EventKind::Release));
  if (kind == RunEvent::Kind::Set) return "set";
  return kind == RunEvent::Kind::Note ? "note" : dandori::describe(static_cast<EventKind>(kind));
}

}  // namespace dandori::tools::simulate
