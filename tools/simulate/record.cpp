#include "tools/simulate/record.hpp"

#include <fmt/core.h>

#include "format/expression_text.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::simulate {

RunValue run_value(Value value, const Library& library) {
  const std::string exact = describe(value, library);
  if (value.kind() == Kind::Float) return {fmt::format("{:g}", value.as_float()), exact};
  if (value.kind() != Kind::Enum && value.kind() != Kind::Object) return {exact, exact};
  return {exact, value.is_none() ? "null" : compiler::string_literal(exact)};
}

std::string RunCall::text() const {
  std::string text = name;
  for (const RunValue& argument : arguments)
    text.append(&argument == arguments.data() ? "(" : ", ").append(argument.text);
  return arguments.empty() ? text : text + ")";
}

std::string_view event_name(RunEvent::Kind kind) {
  if (kind == RunEvent::Kind::Set) return "set";
  return kind == RunEvent::Kind::Note ? "note" : dandori::describe(static_cast<EventKind>(kind));
}

}  // namespace dandori::tools::simulate
