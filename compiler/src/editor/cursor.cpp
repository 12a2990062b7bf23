#include "editor/cursor.hpp"

#include <algorithm>

#include "check/built_ins.hpp"
#include "syntax/antlr_parser.hpp"
#include "syntax/keywords.hpp"

namespace dandori::editor {
namespace {

namespace syntax = compiler::syntax;
using syntax::Token;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_word(const Token& token) { return token.token_class == syntax::TokenClass::Word; }

// The inside of a pair of braces, or the file.
struct Frame {
  struct Call {
    std::string name;
    std::size_t outer_locals = 0;
    bool holds_parameters = false;
    bool is_at_first = true;
    bool names_payload = false;  // in `on Hit(by, damage)`
  };

  Wanted items = Wanted::Declaration;
  std::string_view opener;  // the word that the braces belong to
  std::size_t brace = 0;
  std::vector<Cursor::Binding> locals;

  // The item that is being read.
  const Token* head = nullptr;
  const Token* name = nullptr;
  bool wants_operand = false;
  std::vector<Cursor::Binding> item_locals;
  std::vector<Call> calls;

  bool holds_declarations() const { return items == Wanted::Declaration || items == Wanted::Member; }
  bool holds_clauses() const { return items >= Wanted::StepClause && items <= Wanted::GoalClause; }
  bool holds_subtasks() const { return items == Wanted::Task; }
  bool is_in_do() const { return holds_subtasks() || (holds_clauses() && keyword() == "do"); }
  std::string_view keyword() const { return head == nullptr ? "" : head->text; }
};

Wanted items_after(const Frame& outer) {
  const std::string_view keyword = outer.keyword();
  if (outer.holds_declarations()) {
    if (keyword == "skill" || keyword == "agent") return Wanted::Member;
    if (keyword == "compound" || keyword == "extend") return Wanted::TaskClause;
    if (keyword == "primitive") return Wanted::StepClause;
    if (keyword == "goal") return Wanted::GoalClause;
    if (keyword == "query") return Wanted::QueryClause;
    if (keyword == "sense") return Wanted::SenseClause;
    if (keyword == "layer") return Wanted::LayerClause;
    if (keyword == "on") return Wanted::Statement;
    if (keyword == "var" || keyword == "shared") return Wanted::Value;
    return keyword == "behavior" ? Wanted::Node : Wanted::Nothing;
  }
  if (outer.items == Wanted::Value || outer.items == Wanted::QueryClause) return outer.items;
  if (outer.is_in_do()) return Wanted::Task;
  if (outer.holds_clauses() && keyword == "method") return Wanted::MethodClause;
  if (outer.holds_clauses() && keyword != "action" && keyword != "run") return Wanted::Statement;
  const std::string_view node = outer.holds_clauses() && outer.name != nullptr ? outer.name->text : keyword;
  if (outer.items == Wanted::Statement || node == "set") return Wanted::Statement;
  return is_one_of(node, {"machine", "random", "utility"}) ? Wanted::Nothing : Wanted::Node;
}

// The words that carry on a clause of a query, a sense or a layer.
std::vector<std::string_view> details_of(const Frame& frame) {
  const std::string_view keyword = frame.keyword();
  if (frame.items == Wanted::QueryClause && keyword == "score") return {"weight"};
  if (frame.items == Wanted::QueryClause && keyword == "from") return {"in"};
  if (frame.items == Wanted::SenseClause && keyword == "cone") return {"range", "rate"};
  if (frame.items == Wanted::LayerClause && keyword == "stamp") return {"when", "radius", "strength"};
  return {};
}

class CursorReader {
 public:
  CursorReader(const syntax::Tokens& tokens, const compiler::Scope& top) : tokens_(tokens), top_(top) {}

  // `next` stands for what is about to be written.
  void read(std::size_t end, const Token& next, Cursor& cursor) {
    for (std::size_t at = 0; at < end; ++at) take(at);
    for (const Frame& frame : frames_) {
      cursor.locals.insert(cursor.locals.end(), frame.locals.begin(), frame.locals.end());
      cursor.locals.insert(cursor.locals.end(), frame.item_locals.begin(), frame.item_locals.end());
    }
    if (frames_.size() > 1 && frames_[1].items == Wanted::Member && frames_[0].name != nullptr)
      cursor.owner = frames_[0].name->text;
    const Frame& frame = frames_.back();
    const bool is_outdented =
        frame.head != nullptr && next.starts_line && next.place.column <= frame.head->place.column;
    if (frame.items == Wanted::Value) {
      cursor.wanted = Wanted::Value;
    } else if (frame.head == nullptr || is_outdented || (!frame.wants_operand && frame.calls.empty())) {
      want_item(cursor);
      if (frame.head != nullptr && !is_outdented) want_continuation(cursor);
    } else if (frame.wants_operand) {
      want_operand(tokens_[end - 1], cursor);
    } else {
      want_continuation(cursor);
    }
  }

 private:
  void take(std::size_t at) {
    const Token& token = tokens_[at];
    close_forgotten_braces(token);
    Frame& frame = frames_.back();
    if (token.text == "{") {
      const bool is_in_clause =
          is_one_of(frame.keyword(), {"action", "run"}) && frame.holds_clauses() && frame.name != nullptr;
      frames_.push_back(
          {.items = items_after(frame), .opener = is_in_clause ? frame.name->text : frame.keyword(), .brace = at});
    } else if (token.text == "}") {
      if (frames_.size() > 1) frames_.pop_back();
      end_block(frames_.back());
    } else if (token.text == ";" || (token.text == "," && frame.holds_subtasks() && frame.calls.empty())) {
      end_item(frame);
    } else if (starts_item(frame, token)) {
      end_item(frame);
      frame.head = &token;
      frame.wants_operand =
          frame.holds_declarations() || frame.holds_clauses()
              ? frame.items == Wanted::QueryClause || !is_one_of(token.text, {"shuffle", "fallback", "restart"})
              : is_one_of(token.text, {"if", "else", "for"}) ||
                    (token.text == "let" && frame.items == Wanted::Statement) ||
                    (token.text == "on" && frame.opener == "state") ||
                    (token.text == "state" && frame.opener == "machine");
    } else if (frame.head != nullptr) {
      take_within_item(frame, at);
    }
  }

  void close_forgotten_braces(const Token& token) {
    if (frames_.size() < 2 || token.place.column != 1 ||
        syntax::find_keyword(syntax::declaration_keywords(), token.text) == nullptr)
      return;
    // A transition may well stand at the start of a line.
    if (token.text == "on" && frames_.back().opener == "state") return;
    if (frames_[1].items != Wanted::Member || token.text == "skill" || token.text == "agent") frames_.resize(1);
  }

  // A `do` goes on after the block of a `for` or an `if`.
  static void end_block(Frame& frame) {
    if (!frame.is_in_do() || frame.holds_subtasks()) return end_item(frame);
    frame.item_locals.clear();
    frame.calls.clear();
    frame.wants_operand = false;
  }

  static void end_item(Frame& frame) {
    frame.head = frame.name = nullptr;
    frame.item_locals.clear();
    frame.calls.clear();
  }

  static bool joins(const Frame& frame, std::string_view word) {
    return is_one_of(word, {"and", "or", "implies", "then", "else"}) ||
           (frame.holds_declarations() &&
            is_one_of(word, {"when", "weight", "capacity", "as", "placed", "tolerance", "over"})) ||
           std::ranges::count(details_of(frame), word) > 0 || (word == "when" && frame.keyword() == "on") ||
           (word == "on" && frame.holds_declarations() && frame.keyword() == "goal") ||
           (word == "in" &&
            (frame.is_in_do() || !frame.calls.empty() || is_one_of(frame.keyword(), {"for", "pick", "run", "action"})));
  }

  // A line that is level with an unfinished item starts the next one.
  static bool starts_item(const Frame& frame, const Token& token) {
    if (!is_word(token)) return false;
    if (frame.head == nullptr) return true;
    if (joins(frame, token.text)) return false;
    return (!frame.wants_operand && frame.calls.empty()) ||
           (token.starts_line && token.place.column <= frame.head->place.column);
  }

  void take_within_item(Frame& frame, std::size_t at) {
    const Token& token = tokens_[at];
    const Token& before = tokens_[at - 1];
    const std::string_view keyword = frame.keyword();
    if (is_word(token)) {
      const bool is_second_keyword = &before == frame.head && is_one_of(keyword, {"shared", "extern", "order"}) &&
                                     frame.items <= Wanted::GoalClause;
      if (frame.name == nullptr && !is_second_keyword) frame.name = &token;
      frame.wants_operand = is_second_keyword || is_one_of(token.text, {"not", "if", "for"}) ||
                            (!frame.wants_operand && token.text != "placed" && joins(frame, token.text));
      if (before.text == ":" && at >= 2)
        bind(frame, tokens_[at - 2], fmt::format("{}: {}", tokens_[at - 2].text, token.text));
      if (token.text == "in" && frame.wants_operand) bind(frame, before, fmt::format("{} in ...", before.text));
      if (!frame.calls.empty() && frame.calls.back().names_payload)
        frame.item_locals.push_back({token.text, std::string(token.text), token.place});
      if (&before == frame.head && keyword == "let" && !frame.holds_declarations()) {
        frame.locals.push_back({token.text, fmt::format("let {}", token.text), token.place});
      }
      return;
    }
    const bool closes = token.text == ")" || token.text == "]";
    const bool ends_list_type =
        token.text == ">" && at >= 3 && tokens_[at - 3].text == "list" && tokens_[at - 2].text == "<";
    frame.wants_operand = token.token_class == syntax::TokenClass::Symbol && !closes && !ends_list_type;
    if (token.text == "[") frame.calls.push_back({"[", frame.item_locals.size()});
    if (token.text == "(") {
      const std::size_t first = start_of_name(at - 1);
      const bool is_event = first + 1 == at ? top_.find(compiler::Space::Event, before.text) != nullptr
                                            : std::ranges::count(compiler::kSenseEvents, before.text) > 0;
      const bool names_payload = first > 0 && tokens_[first - 1].text == "on" && frame.calls.empty() &&
                                 (frame.holds_declarations() || is_event);
      const bool is_find = before.text == "find" && frame.calls.empty() &&
                           (frame.items == Wanted::Node || is_one_of(keyword, {"run", "action"}));
      std::string path;
      for (std::size_t piece = first; piece < at; ++piece) path += tokens_[piece].text;
      frame.calls.push_back(
          {.name = std::move(path),
           .outer_locals = frame.item_locals.size(),
           .holds_parameters = names_payload || is_find || (&before == frame.name && frame.holds_declarations()),
           .names_payload = names_payload});
    }
    if (frame.calls.empty()) return;
    if (token.text == ",") frame.calls.back().is_at_first = false;
    if (closes) {
      if (!frame.calls.back().holds_parameters) frame.item_locals.resize(frame.calls.back().outer_locals);
      frame.calls.pop_back();
    }
  }

  // Of the dotted name that ends with this token.
  std::size_t start_of_name(std::size_t last) const {
    while (last >= 2 && tokens_[last - 1].text == "." && is_word(tokens_[last - 2])) last -= 2;
    return last;
  }

  // A skill's parameters are among its symbols.
  static void bind(Frame& frame, const Token& name, std::string heading) {
    if (frame.holds_declarations() &&
        (frame.calls.empty() || (frame.keyword() == "skill" && frame.calls.back().holds_parameters)))
      return;
    const bool lasts = is_one_of(frame.keyword(), {"pick", "from"}) && frame.calls.empty();
    (lasts ? frame.locals : frame.item_locals).push_back({name.text, std::move(heading), name.place});
  }

  void want_item(Cursor& cursor) const {
    const Frame& frame = frames_.back();
    cursor.wanted = frame.items;
    if (frame.items == Wanted::Statement) cursor.words = {"if", "else", "for", "let"};
    if (frame.holds_subtasks()) cursor.words = {"if", "for"};
    if (frame.items == Wanted::Node) cursor.words = {"for"};
    if (frame.items == Wanted::Node && frame.opener == "state") cursor.words.emplace_back("on");
    if (frame.items != Wanted::Nothing) return;
    if (frame.opener == "machine") cursor.words = {"state"};
    if (frame.opener == "random") cursor.words = {"weight"};
    if (frame.opener == "utility") cursor.words = {"score"};
  }

  void want_continuation(Cursor& cursor) const {
    const Frame& frame = frames_.back();
    const auto add = [&](std::initializer_list<std::string_view> words) {
      cursor.words.insert(cursor.words.end(), words);
    };
    const std::string_view keyword = frame.holds_declarations() && frame.calls.empty() ? frame.keyword() : "";
    if (is_one_of(keyword, {"prefer", "require", "skill", "use"}) ||
        (frame.keyword() == "on" && frame.opener == "state"))
      add({"when"});
    if (keyword == "goal") add({"on"});
    if (joins(frame, "in")) add({"in"});
    if (keyword == "prefer") add({"weight"});
    if (is_one_of(keyword, {"type", "resource", "var", "shared", "sense"})) add({"capacity"});
    if (keyword == "type") add({"placed"});
    if (keyword == "var" || keyword == "shared") add({"tolerance"});
    if (keyword == "layer") add({"over"});
    for (const std::string_view word : details_of(frame)) add({word});
    if (keyword == "use") add({"as"});
    if (frame.items != Wanted::Nothing) add({"and", "or", "implies", "then", "else"});
  }

  void want_operand(const Token& before, Cursor& cursor) const {
    const Frame& frame = frames_.back();
    const std::string_view keyword = frame.keyword();
    if (before.text == "->") return add_states(cursor);
    if (before.text == "for") return;
    if (before.text == ".") {
      cursor.wanted = Wanted::Part;
      return;
    }
    if (frame.items == Wanted::SenseClause && &before == frame.head && keyword == "through") {
      cursor.words = {"walls"};
      return;
    }
    if (before.text == "on" && frame.holds_declarations() && frame.calls.empty() &&
        is_one_of(keyword, {"on", "goal"})) {
      cursor.wanted = Wanted::Event;
    } else if (before.text == "<" && (&before - 1)->text == "list" && frame.holds_declarations()) {
      cursor.wanted = Wanted::Type;
    } else if (before.text == ":") {
      cursor.wanted = frame.calls.empty() && frame.holds_declarations() && is_one_of(keyword, {"prefer", "require"})
                          ? Wanted::Form
                          : Wanted::Type;
    } else if (!frame.calls.empty()) {
      cursor.wanted = wanted_in_call(frame, before);
      if (keyword == "use" && frame.calls.back().holds_parameters && is_one_of(before.text, {"(", ","}))
        cursor.used_skill = frame.name->text;
      if (is_one_of(before.text, {"(", ","}) && !frame.calls.back().holds_parameters)
        cursor.called = frame.calls.back().name;
    } else if (&before == frame.head && is_one_of(keyword, {"shared", "extern", "order"})) {
      cursor.words = keyword == "extern" ? std::vector<std::string_view>{"def", "action", "query"}
                                         : std::vector<std::string_view>{keyword == "order" ? "by" : "var"};
    } else if (&before == frame.head || before.text == "," || (frame.holds_declarations() && frame.name == nullptr)) {
      cursor.wanted = wanted_after_keyword(frame);
    } else if (before.text != "as" && frame.items != Wanted::Nothing) {
      cursor.wanted = Wanted::Value;
    }
    if (cursor.wanted == Wanted::Task && frame.calls.empty()) cursor.words = {"if", "for"};
    if (cursor.wanted == Wanted::Node) cursor.words = {"for"};
    if (!frame.calls.empty() && frame.calls.back().name == "send" && before.text == ",") {
      cursor.wanted = Wanted::Nothing;
      cursor.words = {"to", "from", "within"};
    }
    if (cursor.wanted == Wanted::Value && before.text == "in") cursor.wanted = Wanted::Source;
    if (cursor.wanted != Wanted::Value) return;
    cursor.words = {"true", "false", "none", "not", "if"};
    if (keyword != "on" || &before != frame.head) return;
    cursor.wanted = Wanted::ValueOrEvent;
    cursor.words.insert(cursor.words.end(), {"success", "failure"});
  }

  static Wanted wanted_in_call(const Frame& frame, const Token& before) {
    const Frame::Call& call = frame.calls.back();
    if (call.holds_parameters && is_one_of(frame.keyword(), {"var", "shared", "layer"})) return Wanted::Type;
    if (call.holds_parameters)
      return frame.keyword() == "use" || !is_one_of(before.text, {"(", ","}) ? Wanted::Value : Wanted::Nothing;
    if (!call.is_at_first) return Wanted::Value;
    if (is_one_of(call.name, {"did", "starts", "before"})) return Wanted::Pattern;
    if (before.text == "(" && is_one_of(call.name, {"available", "holders"})) return Wanted::Resource;
    if (before.text == "(" && call.name == "send") return Wanted::Event;
    if (before.text == "(" && call.name == "near" && (&before - 2)->text == "in") return Wanted::Type;
    if (before.text == "(" && frame.items == Wanted::Statement && frame.head == &before - 1 &&
        is_one_of(call.name, {"push", "remove", "clear"}))
      return Wanted::List;
    return call.name == "plan" && frame.calls.size() == 1 ? Wanted::Task : Wanted::Value;
  }

  static Wanted wanted_after_keyword(const Frame& frame) {
    const std::string_view keyword = frame.keyword();
    if (frame.holds_declarations() && keyword == "set") return Wanted::Variable;
    if (frame.holds_declarations())
      return keyword == "use" ? Wanted::Skill : keyword == "extend" ? Wanted::Compound : Wanted::Nothing;
    if (keyword == "do") return Wanted::Task;
    if (keyword == "hold") return Wanted::Resource;
    if (keyword == "uses" || keyword == "blocks") return Wanted::Tag;
    if (keyword == "action" || keyword == "run") return Wanted::Node;
    return frame.items == Wanted::Nothing ||
                   is_one_of(keyword, {"method", "let", "pick", "for", "from", "stamp", "option"})
               ? Wanted::Nothing
               : Wanted::Value;
  }

  // Those of the machine around the cursor, later ones too.
  void add_states(Cursor& cursor) const {
    if (frames_.size() < 2) return;
    std::size_t depth = 1;
    for (std::size_t at = frames_[frames_.size() - 2].brace + 1; depth > 0 && at + 2 < tokens_.size(); ++at) {
      if (tokens_[at].text == "{") ++depth;
      if (tokens_[at].text == "}") --depth;
      if (depth != 1 || tokens_[at].text != "state" || tokens_[at + 2].text != "{") continue;
      const Token& name = tokens_[at + 1];
      cursor.states.push_back({name.text, fmt::format("state {}", name.text), name.place});
    }
  }

  const syntax::Tokens& tokens_;
  const compiler::Scope& top_;
  std::vector<Frame> frames_ = {Frame()};
};

bool is_inside_text(const Token& token, std::uint32_t offset) {
  using syntax::TokenClass;
  const bool is_open =
      token.token_class == TokenClass::BadString ||
      (token.token_class == TokenClass::Comment && !(token.text.starts_with("/*") && token.text.ends_with("*/")));
  const bool is_text = is_open || token.token_class == TokenClass::Comment || token.token_class == TokenClass::String;
  const bool is_number = token.token_class == TokenClass::Number || token.token_class == TokenClass::BadNumber;
  return (is_text || is_number) && token.range.begin < offset &&
         offset < token.range.end + (is_open || is_number ? 1 : 0);
}

}  // namespace

Cursor cursor_at(const LocatedText& text, Position position, const compiler::Scope& top) {
  const std::uint32_t offset = text.offset_of(position);
  syntax::Tokens tokens = syntax::scan(text.text(), syntax::fold_to_ascii(text.text()));
  if (std::ranges::any_of(tokens, [&](const Token& token) { return is_inside_text(token, offset); })) return {};
  std::erase_if(tokens, [](const Token& token) { return token.token_class == syntax::TokenClass::Comment; });
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    tokens[at].starts_line = at == 0 || tokens[at - 1].place.line != tokens[at].place.line;
  }

  Cursor cursor;
  std::size_t end = 0;
  while (tokens[end].range.end + (is_word(tokens[end]) ? 1 : 0) <= offset && end + 1 < tokens.size()) ++end;
  Token next{.place = {position.line, position.column},
             .starts_line = end == 0 || tokens[end - 1].place.line != position.line};
  if (is_word(tokens[end]) && tokens[end].range.begin <= offset) {
    next = tokens[end];
    cursor.word = next.text;
    cursor.word_place = next.place;
  }
  for (; end >= 2 && tokens[end - 1].text == "." && is_word(tokens[end - 2]); next = tokens[end -= 2]) {
    cursor.qualifier.insert(0, fmt::format("{}.", tokens[end - 2].text));
  }
  CursorReader(tokens, top).read(end, next, cursor);
  return cursor;
}

}  // namespace dandori::editor
