#include "tools/report/json.hpp"

#include <algorithm>
#include <array>

#include "support/assert.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::report {
namespace {

// Text to be printed as it is. JSON has no binary values of its own, so one cannot be mistaken for anything else.
Json verbatim(std::string_view text) { return Json::binary({text.begin(), text.end()}); }

// The library sets up a serializer for each call, which takes far longer than writing a short value. So the commonest
// values, which have only one spelling, do not go through it. A file's name need not be UTF-8.
std::string dumped(const Json& scalar) { return scalar.dump(-1, ' ', false, Json::error_handler_t::replace); }

void add_string(std::string_view string, std::string& text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (std::ranges::all_of(string, is_plain)) {
    text.append(1, '"').append(string).append(1, '"');
  } else {
    text += dumped(string);
  }
}

void lay_out(const Json& json, int broken_levels, std::string& text) {
  if (json.is_binary()) {
    text.append(json.get_binary().begin(), json.get_binary().end());
  } else if (json.is_string()) {
    add_string(json.get_ref<const std::string&>(), text);
  } else if (json.is_number_unsigned()) {
    text += std::to_string(json.get<std::uint64_t>());
  } else if (json.is_number_integer()) {
    text += std::to_string(json.get<std::int64_t>());
  } else if (json.is_primitive()) {
    text += dumped(json);
  } else {
    text += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
      if (item != json.begin()) text += broken_levels > 0 ? ",\n" : ", ";
      if (json.is_object()) {
        add_string(item.key(), text);
        text += ": ";
      }
      lay_out(*item, broken_levels - 1, text);
    }
    text += json.is_object() ? '}' : ']';
  }
}

}  // namespace

Json decimal(std::string_view digits) { return verbatim(digits); }

Json packed(const Json& json) { return verbatim(json_text(json)); }

Json json_float(float number) { return decimal(fmt::format("{}", number)); }

Json json_vector(Vec3 vector) { return decimal(fmt::format("[{}, {}, {}]", vector.x, vector.y, vector.z)); }

Json json_thousandths(std::int64_t amount) { return decimal(describe_thousandths(amount)); }

Json json_value(Value value, const Library& library) {
  switch (value.kind()) {
    case Kind::Bool: return value.as_bool();
    case Kind::Int: return value.as_int();
    case Kind::Float: return json_float(value.as_float());
    case Kind::Vector: return json_vector(value.as_vec3());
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

Json json_lower_bound(Status status, const Score& bound) {
  return status == Status::Feasible || status == Status::Limit ? json_score(bound) : Json();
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

void ObjectLine::add(std::string_view key, const Json& value) {
  add_key(key);
  lay_out(value, 0, text_);
}

void ObjectLine::add_name(std::string_view key, std::string_view name) {
  add_key(key);
  add_string(name, text_);
}

void ObjectLine::add_values(std::string_view key, std::span<const Value> values, const Library& library) {
  add_key(key);
  text_ += '[';
  for (const Value& value : values) {
    if (&value != values.data()) text_ += ", ";
    lay_out(json_value(value, library), 0, text_);
  }
  text_ += ']';
}

void ObjectLine::add_key(std::string_view key) {
  if (text_.size() > 1) text_ += ", ";
  add_string(key, text_);
  text_ += ": ";
}

std::string open_object(const Json& object, int broken_levels) {
  DANDORI_ASSERT(object.is_object() && !object.empty());
  std::string text = json_text(object, broken_levels);
  text.pop_back();
  return text;
}

}  // namespace dandori::tools::report
