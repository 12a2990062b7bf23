// JSON, with comments. It takes the parser's events, since its own tree has no places and drops a repeated key.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/unicode.hpp"
#include "tools/data/tree_builder.hpp"
#include "tools/data/yaml_errors.hpp"

namespace dandori::tools::data {
namespace {

using Json = nlohmann::json;
using Shape = Node::Shape;

class JsonReader final : public Json::json_sax_t {
 public:
  explicit JsonReader(const std::shared_ptr<const TextFile>& file) : file_(file), text_(file->text()) {}

  Node read() {
    if (text_.find_first_not_of(" \t\n") != std::string_view::npos)
      Json::sax_parse(text_, this, Json::input_format_t::json, true, true);
    return tree_.root().value_or(Node(file_, 0, Shape::Empty));
  }

  bool null() override { return add_as_written(); }
  bool boolean(bool /*value*/) override { return add_as_written(); }
  bool number_integer(number_integer_t /*value*/) override { return add_as_written(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_as_written(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return add_as_written(); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& text) override { return string(text); }
  bool string(string_t& text) override {
    const std::size_t start = next_token();
    at_ += quoted_length(text_.substr(start));
    tree_.add({Node(file_, start, Shape::Quoted, compiler::normalise(text))});
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Shape::Map); }
  bool start_array(std::size_t /*size*/) override { return open(Shape::List); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  // Its message is "[its id] parse error at its place: what it was doing - the cause; last read: 'bytes'".
  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, cause.find("; last read"));
    Node(file_, std::min(next_token(), position - 1), Shape::Empty)
        .fail("this is not valid JSON: " + std::string(cause));
  }

 private:
  // The events have no places, so this follows them through the text, which is known to be valid thus far.
  std::size_t next_token() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\n,:", at_), text_.size());
      const std::string_view opening = text_.substr(at_, 2);
      if (opening != "//" && opening != "/*") return at_;
      const std::string_view closing = opening == "//" ? "\n" : "*/";
      at_ = std::min(text_.find(closing, at_ + 2), text_.size()) + closing.size();
    }
  }

  bool add_as_written() {
    const std::size_t start = next_token();
    at_ = std::min(text_.find_first_of(" \t\n,]}/", start), text_.size());
    tree_.add({Node(file_, start, Shape::Plain, std::string(text_.substr(start, at_ - start)))});
    return true;
  }
  bool open(Shape shape) {
    tree_.open(Node(file_, next_token(), shape));
    ++at_;
    return true;
  }
  bool close() {
    at_ = next_token() + 1;
    tree_.close();
    return true;
  }

  const std::shared_ptr<const TextFile>& file_;
  std::string_view text_;
  std::size_t at_ = 0;
  TreeBuilder tree_;
};

}  // namespace

Node parse_json(const std::shared_ptr<const TextFile>& file) { return JsonReader(file).read(); }

}  // namespace dandori::tools::data
