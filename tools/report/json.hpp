// The pieces that the JSON reports share. Documents are nlohmann/json's, and it escapes their strings.
//
// Two things are beyond it. It holds a number as a double, which would print the float 0.1 as 0.10000000149011612 and
// round a large exact score, so a `decimal` carries its own digits. And its layouts are all on one line or one line for
// each value, while a report has one line for each item, so that it can be searched and compared.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "tools/common/text_sink.hpp"
#include "tools/project/search.hpp"

namespace dandori::tools::report {

// It keeps keys in the order in which they were added.
using Json = nlohmann::ordered_json;

// A number that is printed with exactly these digits.
Json decimal(std::string_view digits);
Json json_float(float number);
Json json_vector(Vec3 vector);
Json json_thousandths(std::int64_t amount);

// A name is a string, and `none` is null.
Json json_value(Value value, const Library& library);
Json json_values(std::span<const Value> values, const Library& library);
Json json_picks(const PlanNode& node, const Library& library);
Json json_stop(project::Stop stop);
Json json_warning(const Warning& warning);
// These give objects, to be merged into another with `update`.
Json json_score(const Score& score);
// Null if the search has ended with a proof.
Json json_lower_bound(Status status, const Score& bound);
Json json_position(const SourcePosition& position);

template <class Range, class Convert>
Json json_array(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// Down to the depth `broken_levels`, each item starts a line.
std::string json_text(const Json& json, int broken_levels = 0);

// The same value, held as its text on one line. That takes far less memory, for the items of a long array.
Json packed(const Json& json);

// An object that goes straight to text on one line. Building and freeing a Json for each item of a very long array
// takes longer than all the rest of the work.
class ObjectLine {
 public:
  void add(std::string_view key, const Json& value);
  void add_name(std::string_view key, std::string_view name);
  void add_values(std::string_view key, std::span<const Value> values, const Library& library);

  friend std::string json_text(ObjectLine line) { return std::move(line.text_ += '}'); }

 private:
  void add_key(std::string_view key);

  std::string text_ = "{";
};

// Writes an array one item at a time, for one that may be too long to hold. An item is a Json or an ObjectLine.
template <class Range, class Convert>
void print_json_array(const Range& items, std::string_view first_gap, std::string_view gap, TextSink& out,
                      const Convert& convert) {
  out.write("[");
  bool is_first = true;
  for (const auto& item : items) {
    out.write(is_first ? first_gap : gap);
    out.write(json_text(convert(item)));
    is_first = false;
  }
  out.write("]");
}

// The text of an object without its closing brace, so that such arrays can follow.
std::string open_object(const Json& object, int broken_levels = 0);

}  // namespace dandori::tools::report
