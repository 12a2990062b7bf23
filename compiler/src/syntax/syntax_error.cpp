#include "syntax/syntax_error.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"
#include "syntax/keywords.hpp"
#include "text/names.hpp"

namespace dandori::compiler::syntax {
namespace {

struct Synonym {
  std::string_view written;
  std::string_view right;
};

// What other planners and languages call our keywords.
constexpr Synonym kDeclarationSynonyms[] = {{"task", "primitive` or `compound"},
                                            {"operator", "primitive"},
                                            {"action", "extern action"},
                                            {"let", "var` or `const"},
                                            {"function", "def"},
                                            {"func", "def"},
                                            {"fn", "def"},
                                            {"include", "import"},
                                            {"class", "type"},
                                            {"struct", "type"},
                                            {"preference", "prefer"}};
constexpr Synonym kClauseSynonyms[] = {
    {"precondition", "pre"}, {"preconditions", "pre"}, {"condition", "pre"}, {"if", "pre"},
    {"when", "pre"},         {"require", "pre"},       {"requires", "pre"},  {"post", "effect"},
    {"subtasks", "do"},      {"tasks", "do"},          {"var", "let"}};

bool is_among(std::string_view text, std::initializer_list<std::string_view> set) {
  return std::ranges::find(set, text) != set.end();
}

std::string keyword_hint(std::string_view word, std::span<const Keyword> keywords, std::span<const Synonym> synonyms) {
  for (const Synonym& synonym : synonyms) {
    if (synonym.written == word) return fmt::format("; did you mean `{}`?", synonym.right);
  }
  std::vector<std::string_view> words;
  for (const Keyword& keyword : keywords) words.push_back(keyword.word);
  const auto nearest = nearest_name(word, words);
  return nearest ? fmt::format("; did you mean `{}`?", *nearest) : "";
}

class Explainer {
 public:
  Explainer(const Tokens& tokens, const ParseFailure& failure)
      : tokens_(tokens), failure_(failure), found_(tokens[failure.token]), previous_(back(1)) {}

  // Something that is missing belongs at the end of its own line, not at the start of a later one.
  std::pair<Place, std::string> explain() const {
    if (took_next_lines_keyword()) {
      return {after(back(2)), fmt::format("this line is unfinished: something is missing after `{}`", back(2).text)};
    }
    if (std::string habit = known_mistake(); !habit.empty()) return {found_.place, std::move(habit)};
    const bool is_missing = failure_.token > 0 && (found_.starts_line || found_.token_class == TokenClass::End) &&
                            !expects_item() && !previous_.is_removed;
    return {is_missing ? after(previous_) : found_.place, expectation()};
  }

 private:
  const Token& back(std::uint32_t steps) const {
    return failure_.token >= steps ? tokens_[failure_.token - steps] : tokens_.back();
  }
  static Place after(const Token& token) { return {token.place.line, token.place.column + token.place.length, 1}; }
  std::string_view rule(std::size_t outward = 0) const {
    return outward < failure_.open_rules.size() ? failure_.open_rules[outward].rule : "";
  }

  bool expects_declaration() const {
    return (rule() == "members" && failure_.expected != "{") ||
           (rule() == "declaration" && failure_.open_rules[0].first == failure_.token);
  }
  // In braces, where a further item or the `}` could stand.
  bool expects_item() const { return expects_declaration() || (failure_.expected == "}" && rule() != "labels"); }
  bool expects_name() const { return is_among(rule(), {"name", "ordinaryName"}); }
  bool expects_value() const {
    return is_among(rule(), {"expression", "negation", "signedValue", "literal", "argument"}) &&
           failure_.expected.empty();
  }
  bool follows_value() const {
    return previous_.token_class == TokenClass::Number || previous_.token_class == TokenClass::String ||
           is_among(previous_.text, {")", "true", "false", "none"}) ||
           (previous_.token_class == TokenClass::Word && !is_reserved(previous_.text));
  }

  // In "pre hp >" and then a line "cost 2", the word `cost` is a good name, and the parser fails only at the 2.
  bool took_next_lines_keyword() const {
    if (!previous_.starts_line || found_.starts_line || failure_.token < 2 || back(2).is_removed) return false;
    const bool is_keyword = find_keyword(declaration_keywords(), previous_.text) != nullptr ||
                            find_keyword(clause_keywords(), previous_.text) != nullptr;
    return is_keyword && (expects_item() || failure_.expected == ")") &&
           std::ranges::none_of(failure_.open_rules,
                                [&](const Phrase& open) { return open.first == failure_.token - 1; }) &&
           (back(2).token_class == TokenClass::Symbol
                ? !is_among(back(2).text, {")", "{", "}", ";"})
                : is_among(back(2).text, {"and", "or", "not", "pre", "do", "cost"}));
  }

  std::string known_mistake() const {
    const std::string_view text = found_.text;
    const bool after_expression = follows_value() && !expects_name() && rule() != "assignment" &&
                                  (failure_.expected != ":" || rule() == "preference");
    if (text == "=" && after_expression && rule() != "labels" && !declares_type()) {
      return "`=` assigns a value; to compare, write `==`";
    }
    if (rule() == "assignment" && text == "==") return "`==` compares; to assign, write `=`";
    if (rule() == "assignment" && text == "-") return "to subtract, write `x -= 1`";
    if (after_expression && is_among(text, {"==", "!=", "<", "<=", ">", ">="}) && follows_comparison()) {
      return "comparisons do not chain; write `a < b and b < c`";
    }
    if (expects_value() && is_among(text, {"if", "not"})) {
      return fmt::format("`{}` binds more loosely than `{}`; put it in parentheses", text, previous_.text);
    }
    if (text == "," && previous_.token_class == TokenClass::Number &&
        tokens_[failure_.token + 1].token_class == TokenClass::Number) {
      return "a number cannot have a comma in it; write `0.5` or `1500`, not `0,5` or `1,500`";
    }
    if (text == "-" && previous_.text == "fallback") return "the level of a `fallback` is a whole number from 1";
    if (text == "then" && rule(1) == "branch") return "an `if` statement has braces and no `then`: `if C { ... }`";
    if (text == "when" && rule() == "preference") return "`when` comes before `weight`";
    if (expects_name() && is_reserved(text) && !found_.starts_line) {
      return fmt::format("`{}` is a reserved word, and cannot be a name", text);
    }
    return {};
  }

  bool declares_type() const { return back(2).text == "type" || back(2).text == "enum"; }

  bool follows_comparison() const {
    for (std::uint32_t steps = 1; steps <= failure_.token; ++steps) {
      if (is_among(back(steps).text, {"==", "!=", "<", "<=", ">", ">="})) return true;
      if (back(steps).starts_line) break;
    }
    return false;
  }

  std::string found() const {
    if (found_.token_class == TokenClass::End) return "the end of the text";
    return found_.token_class == TokenClass::String ? "a string" : fmt::format("`{:.40}`", found_.text);
  }

  std::string expectation() const {
    if (expects_declaration()) {
      if (found_.text == "}") return "this `}` closes nothing";
      if (find_keyword(clause_keywords(), found_.text) != nullptr && !is_among(found_.text, {"action", "let"})) {
        return fmt::format("`{}` belongs inside the braces of a task or a goal", found_.text);
      }
      return fmt::format("expected a declaration, but found {}{}", found(),
                         keyword_hint(found_.text, declaration_keywords(), kDeclarationSynonyms));
    }
    if (expects_item()) return item_expectation();
    if (expects_value()) return fmt::format("expected a value, but found {}", found());
    return fmt::format("expected {}, but found {}{}", wanted(), found(), example());
  }

  std::string item_expectation() const {
    if (rule() == "statements") {
      return fmt::format("expected a statement such as `x = 1`, but found {}{}", found(),
                         found_.text == "," ? "; statements need no commas" : "");
    }
    if (rule() == "states") return fmt::format("expected `state name {{ ... }}`, but found {}", found());
    if (rule() != "clauses") {
      const std::string_view hint = found_.text == "->"  ? "; a transition is `on C -> state`, directly in a state"
                                    : found_.text == "," ? "; nodes need no commas"
                                                         : "";
      return fmt::format("expected a behavior node, but found {}{}", found(), hint);
    }
    std::string hint = keyword_hint(found_.text, clause_keywords(), kClauseSynonyms);
    if (clause_before() == "do" && !found_.starts_line) hint.clear();
    if (hint.empty() && found_.token_class == TokenClass::Word) {
      if (is_among(tokens_[failure_.token + 1].text, {"=", "+=", "-="}))
        hint = "; an assignment goes in `effect { ... }`";
      if (hint.empty() && clause_before() == "do") hint = "; subtasks are separated by commas";
    }
    if (found_.text == ",")
      hint = clause_before() == "pre" ? "; join conditions with `and`" : "; clauses need no commas";
    return fmt::format("expected a clause, but found {}{}", found(), hint);
  }

  std::string_view clause_before() const {
    for (std::uint32_t at = failure_.token; at-- > failure_.open_rules[0].first;) {
      if (find_keyword(clause_keywords(), tokens_[at].text) != nullptr) return tokens_[at].text;
    }
    return {};
  }

  std::string wanted() const {
    if (rule() == "labels" && failure_.expected != "{") return "`,` or `}`";
    if (is_among(rule(), {"arguments", "parameters", "indices"})) {
      const bool needs_item = previous_.text == "(" || previous_.text == ",";
      return !needs_item ? "`,` or `)`" : rule() == "arguments" ? "a value or `)`" : "a name or `)`";
    }
    if (!failure_.expected.empty()) return fmt::format("`{}`", failure_.expected);
    if (expects_name()) return is_among(rule(1), {"type", "index"}) ? "a type" : "a name";
    if (rule() == "fileName") return "a file's name in double quotes";
    if (rule() == "assignment") return "`=`, `+=` or `-=`";
    if (rule() == "outsidePreference") return "the end of the preference";
    if (rule() == "node") return "a behavior node";
    if (rule() == "branch") return "`{` or `if`";
    if (previous_.text == "extern") return "`def` or `action`";
    return previous_.text == "on" || rule() == "machineState" ? "a condition, `->` and a state" : "something else";
  }

  // The form of the construct that is being read, unless the error lies in an expression inside it.
  std::string example() const {
    for (const Phrase& open : failure_.open_rules) {
      if (open.rule == "expression") return failure_.expected == "else" ? "; an `if` value always has an `else`" : "";
      if (is_among(open.rule, {"statements", "nodes", "arguments"}) && open.first != failure_.token) return {};
      if (open.rule == "loop") return "; the form is `for x: Type { ... }`";
      if (open.rule == "transition") return "; the form is `on C -> state`";
      if (open.rule == "outsidePreference") return "; the form is `name when C weight 2: form`";
      if (open.rule != "declaration" && open.rule != "clause") continue;
      const auto keywords = open.rule == "clause" ? clause_keywords() : declaration_keywords();
      return fmt::format("; the form is `{}`", find_keyword(keywords, tokens_[open.first].text)->example);
    }
    return {};
  }

  const Tokens& tokens_;
  const ParseFailure& failure_;
  const Token& found_;
  const Token& previous_;
};

}  // namespace

void report_syntax_error(const Source& source, const Tokens& tokens, const ParseFailure& failure, Reporter& reporter) {
  if (tokens[failure.token].is_explained) return;
  const auto [place, message] = Explainer(tokens, failure).explain();
  reporter.error(source, place, "{}", message);
}

}  // namespace dandori::compiler::syntax
