// JSON text that is written as it goes. It keeps the commas; what it is given as `raw` must be JSON already.
#pragma once

#include <string>
#include <string_view>

#include "format/expression_text.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::report {

class JsonWriter {
 public:
  // An empty key is for an item of an array.
  void raw(std::string_view key, std::string_view json) {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[') text_ += depth_ <= 2 ? ",\n" : ", ";
    if (!key.empty()) text_.append("\"").append(key).append("\": ");
    text_ += json;
  }
  void string(std::string_view key, std::string_view value) { raw(key, compiler::string_literal(value)); }
  void count(std::string_view key, std::uint64_t value) { raw(key, std::to_string(value)); }
  void flag(std::string_view key, bool value) { raw(key, value ? "true" : "false"); }
  void thousandths(std::string_view key, std::int64_t value) { raw(key, describe_thousandths(value)); }

  template <class Fields>
  void object(std::string_view key, const Fields& write_fields) {
    nested(key, "{", write_fields, '}');
  }
  template <class Range, class Item>
  void array(std::string_view key, const Range& items, const Item& write_item) {
    const auto write_all = [&] {
      for (const auto& item : items) write_item(item);
    };
    nested(key, "[", write_all, ']');
  }
  template <class Range, class Fields>
  void objects(std::string_view key, const Range& items, const Fields& write_fields) {
    array(key, items, [&](const auto& item) { object("", [&] { write_fields(item); }); });
  }
  template <class Range>
  void strings(std::string_view key, const Range& items) {
    array(key, items, [&](std::string_view item) { string("", item); });
  }

  std::string take() { return std::move(text_); }

 private:
  template <class Contents>
  void nested(std::string_view key, std::string_view opening, const Contents& write_contents, char closing) {
    raw(key, opening);
    ++depth_;
    write_contents();
    --depth_;
    text_ += closing;
  }

  std::string text_;
  int depth_ = 0;
};

}  // namespace dandori::tools::report
