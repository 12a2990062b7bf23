#include "tools/report/json.hpp"

#include <array>

#include "support/assert.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::report {
namespace {

// Text to be printed as it is. JSON has no binary values of its own, so one cannot be mistaken for anything else.
Json verbatim(std::string_view text) { return Json::binary({text.begin(), text.end()}); }

// A file's name need not be UTF-8.
std::string scalar_text(const Json& scalar) { return scalar.dump(-1, ' ', false, Json::error_handler_t::replace); }

void lay_out(const Json& json, int broken_levels, std::string& text) {
  if (json.is_binary()) {
    text.append(json.get_binary().begin(), json.get_binary().end());
  } else if (json.is_primitive()) {
    text += scalar_text(json);
  } else {
    text += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
      if (item != json.begin()) text += broken_levels > 0 ? ",\n" : ", ";
      if (json.is_object()) text.append(scalar_text(item.key())).append(": ");
      lay_out(*item, broken_levels - 1, text);
    }
    text += json.is_object() ? '}' : ']';
  }
}

}  // namespace

Json decimal(std::string_view digits) { return verbatim(digits); }

Json packed(const Json& json) { return verbatim(json_text(json)); }

Json json_float(float number) { return decimal(fmt::format("{}", number)); }

Json json_thousandths(std::int64_t amount) { return decimal(describe_thousandths(amount)); }

Json json_value(Value value, const Library& library) {
  switch (value.kind()) {
    case Kind::Bool: return value.as_bool();
    case Kind::Int: return value.as_int();
    case Kind::Float: return json_float(value.as_float());
    case Kind::String: return library.name(value);
    default: return value.is_none() ? Json() : Json(library.name(value));
  }
}

Json json_values(std::span<const Value> values, const Library& library) {
  return json_array(values, [&](Value value) { return json_value(value, library); });
}

Json json_picks(const PlanNode& node, const Library& library) {
  Json picks = Json::object();
  for (std::size_t at = 0; at < node.picks.size(); ++at)
    picks[std::string(node.method->picks[at].name)] = json_value(node.picks[at], library);
  return picks;
}

Json json_stop(project::Stop stop) {
  constexpr std::array kStops = {"", "first", "time", "work", "memory", "interrupt"};
  return stop == project::Stop::No ? Json() : Json(kStops.at(static_cast<std::size_t>(stop)));
}

Json json_score(const Score& score) {
  return {{"fallback", score.fallback},
          {"penalty", json_thousandths(score.penalty)},
          {"cost", json_thousandths(score.cost)}};
}

Json json_position(const SourcePosition& position) {
  return {{"file", position.file}, {"line", position.line}, {"column", position.column}};
}

Json json_warning(const Warning& warning) {
  Json json = {{"message", warning.message}};
  json.update(json_position(warning.position));
  return json;
}

std::string json_text(const Json& json, int broken_levels) {
  std::string text;
  lay_out(json, broken_levels, text);
  return text;
}

std::string open_object(const Json& object, int broken_levels) {
  DANDORI_ASSERT(object.is_object() && !object.empty());
  std::string text = json_text(object, broken_levels);
  text.pop_back();
  return text;
}

}  // namespace dandori::tools::report
