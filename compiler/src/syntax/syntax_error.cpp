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
                                            {"preference", "prefer"},
                                            {"signal", "event"},
                                            {"message", "event"},
                                            {"mutex", "resource"},
                                            {"lock", "resource"},
                                            {"semaphore", "resource"},
                                            {"sensor", "sense"},
                                            {"perception", "sense"},
                                            {"eqs", "query"},
                                            {"influence", "layer"},
                                            {"influence_map", "layer"},
                                            {"heatmap", "layer"}};
constexpr Synonym kClauseSynonyms[] = {{"precondition", "pre"}, {"preconditions", "pre"}, {"condition", "pre"},
                                       {"if", "pre"},           {"when", "pre"},          {"require", "pre"},
                                       {"requires", "pre"},     {"post", "effect"},       {"subtasks", "do"},
                                       {"tasks", "do"},         {"var", "let"},           {"lock", "hold"},
                                       {"acquire", "hold"},     {"claim", "hold"},        {"finally", "cleanup"}};
// Each counts only in a body that has the right word.
constexpr Synonym kSpaceSynonyms[] = {
    {"generator", "from"}, {"generate", "from"},   {"generation", "from"}, {"for", "from"},
    {"pick", "from"},      {"filter", "where"},    {"test", "where"},      {"pre", "where"},
    {"if", "where"},       {"when", "where"},      {"condition", "where"}, {"conditions", "where"},
    {"order", "score"},    {"sort", "score"},      {"weights", "score"},   {"limit", "take"},
    {"top", "take"},       {"fallback", "option"}, {"method", "option"},   {"fov", "cone"},
    {"angle", "cone"},     {"decay", "fade"},      {"memory", "forget"},   {"max_age", "forget"},
    {"diffuse", "spread"}, {"source", "stamp"}};

bool is_among(std::string_view text, std::initializer_list<std::string_view> set) {
  return std::ranges::find(set, text) != set.end();
}

std::string keyword_hint(std::string_view word, std::span<const Keyword> keywords, std::span<const Synonym> synonyms) {
  for (const Synonym& synonym : synonyms) {
    const bool applies = synonyms.data() != kSpaceSynonyms || find_keyword(keywords, synonym.right) != nullptr;
    if (synonym.written == word && applies) return fmt::format("; did you mean `{}`?", synonym.right);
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

  std::span<const Keyword> clauses_here() const {
    const auto body = std::ranges::find_if(failure_.open_rules, is_clauses_rule, &Phrase::rule);
    return body == failure_.open_rules.end() ? clause_keywords() : keywords_of_rule(body->rule);
  }

  bool expects_declaration() const {
    return (rule() == "members" && failure_.expected != "{") ||
           (rule() == "declaration" && failure_.open_rules[0].first == failure_.token);
  }
  // In braces, where a further item or the `}` could stand.
  bool expects_item() const {
    return expects_declaration() ||
           (failure_.expected == "}" && !is_among(rule(), {"labels", "subtasks", "entries"})) ||
           rule() == "outsideStatements";
  }
  bool expects_node() const {
    return is_among(rule(), {"nodes", "node"}) || (rule() == "machineState" && expects_item());
  }
  bool is_in_statements() const { return is_among(rule(), {"statements", "outsideStatements"}); }
  bool is_in_target() const { return is_among(rule(), {"assignment", "change"}); }
  bool is_in_binding() const { return is_among(rule(), {"parameter", "binding"}); }
  bool expects_name() const { return is_among(rule(), {"name", "ordinaryName"}); }
  bool expects_value() const {
    return is_among(rule(), {"expression", "negation", "signedValue", "literal", "argument", "initial", "entry"}) &&
           failure_.expected.empty();
  }
  bool follows_value() const {
    return previous_.token_class == TokenClass::Number || previous_.token_class == TokenClass::String ||
           is_among(previous_.text, {")", "]", "true", "false", "none"}) ||
           (previous_.token_class == TokenClass::Word && !is_reserved(previous_.text));
  }

  // In "pre hp >" and then a line "cost 2", the word `cost` is a good name, and the parser fails only at the 2.
  bool took_next_lines_keyword() const {
    if (!previous_.starts_line || found_.starts_line || failure_.token < 2 || back(2).is_removed) return false;
    const bool is_keyword = find_keyword(declaration_keywords(), previous_.text) != nullptr ||
                            find_keyword(clauses_here(), previous_.text) != nullptr;
    return is_keyword && (expects_item() || failure_.expected == ")") &&
           std::ranges::none_of(failure_.open_rules,
                                [&](const Phrase& open) { return open.first == failure_.token - 1; }) &&
           (back(2).token_class == TokenClass::Symbol
                ? !is_among(back(2).text, {")", "]", "{", "}", ";"})
                : is_among(back(2).text, {"and", "or", "not", "pre", "do", "cost", "where", "in", "range"}));
  }

  std::string known_mistake() const {
    const std::string_view text = found_.text;
    const bool after_expression = follows_value() && !expects_name() && !is_in_target() && !is_in_binding() &&
                                  (failure_.expected != ":" || rule() == "preference");
    if (std::string mistake = mistake_with_lists(); !mistake.empty()) return mistake;
    if (std::string mistake = mistake_with_behavior(); !mistake.empty()) return mistake;
    if (std::string mistake = mistake_with_space(); !mistake.empty()) return mistake;
    if (text == "=" && after_expression && rule() != "labels" && !declares_type()) {
      return "`=` assigns a value; to compare, write `==`";
    }
    const bool follows_target =
        is_in_target() || (is_in_statements() && previous_.text == ")" && !follows_comparison());
    if (follows_target && text == "==") return "`==` compares; to assign, write `=`";
    if (follows_target && text == "-") return "to subtract, write `x -= 1`";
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
    if (text == "then" && rule(1) == "subtaskBranch")
      return "an `if` in a `do` has braces and no `then`: `if C { a, b }`";
    if (text == "when" && rule() == "preference") return "`when` comes before `weight`";
    if (text == "as" && expects_declaration() && follows_use_with_condition())
      return "`as` comes before `when`: `use Skill as name when C`";
    if (expects_name() && is_reserved(text) && !found_.starts_line) {
      return fmt::format("`{}` is a reserved word, and cannot be a name", text);
    }
    return {};
  }

  std::string mistake_with_lists() const {
    const std::string_view text = found_.text;
    // Among statements and nodes, `in` passes for the start of the next one.
    const bool took_in = previous_.text == "in" && !previous_.starts_line && rule() == "assignment";
    if (took_in || (text == "in" && follows_value() && !is_in_binding() && failure_.expected != ":")) {
      return "`in` gives a name to each item of a loop, and is no test; write `contains(list, x)` for a list, "
             "`sense.now(x)` for what a sense sees, or `exists(a in source, a == x)`";
    }
    if (text == "not" && tokens_[failure_.token + 1].text == "in")
      return "write `not contains(list, x)`, or for a sense or a query `not exists(a in source, a == x)`";
    if (text == "..") return "a range stands only after `in`, as in `for i in 1..3`; elsewhere, write its two ends";
    if (rule() == "type" && text == "<") return "the items of a list cannot be lists";
    if (rule() == "type" && text == ">=") return "write a space between `>` and `=`";
    if (rule() == "entry" && failure_.expected == ":" && is_among(text, {",", "}"}) && back(2).text == "{") {
      return "a list is written in square brackets, as in `[a, b]`, and a table's cells as `{member: value}`";
    }
    if (text != "[") return {};
    if (previous_.text == ":" || back(2).text == ":") return "the type of a list is written `list<Type>`";
    return follows_value() && !found_.starts_line ? "write `(` instead of `[`" : "";
  }

  std::string mistake_with_behavior() const {
    const std::string_view text = found_.text;
    if (expects_node() && text == "if") {
      return "`if` is not a node; write `select { sequence { check(C)  A }  B }`, which runs A if C holds, and B if "
             "not or if A fails";
    }
    if (expects_node() && is_among(text, {"=", "+=", "-="}) && !is_after_on()) {
      return back(2).text == "let" ? "`let` is not a node; it stands among a goal's clauses, or in `set { ... }`"
                                   : "an assignment is not a node; write `set { x = value }`";
    }
    if (const std::string_view node = node_without_braces(); !node.empty()) {
      return fmt::format("`{0}` needs braces around what it runs; write `{0}{1} {{ ... }}`", node,
                         previous_.text == ")" ? "(...)" : "");
    }
    if (text == "when" && rule() == "clauses" && failure_.expected == "{" &&
        tokens_[failure_.open_rules[1].first].text == "goal") {
      return "a goal has no `when`; write `score if C then ... else 0`";
    }
    if (text == "when" && is_in_statements() && failure_.expected == "{" && rule(1) == "declaration") {
      return "a handler has no `when`; write `if C { ... }` in its braces";
    }
    if (text == "on" && rule() == "clauses" && expects_item()) {
      return "`on` is not a clause; a goal has it before its braces, as in `goal name on Event { ... }`";
    }
    return {};
  }

  std::string mistake_with_space() const {
    const std::string_view text = found_.text;
    if (text == "," && rule() == "group") return "parentheses hold one value; a vector is written `vec3(x, y, z)`";
    if (is_among(text, {"(", "."}) && back(2).text == "." && is_among(back(3).text, {")", "]"}))
      return "after a vector come only `.x`, `.y` and `.z`; a function is written as in `length(v)`";
    if (text == "placed" && rule() == "declaration" && tokens_[failure_.token + 1].text == "type")
      return "`placed` comes after the name: `type Name placed`";
    if (!rule().ends_with("Clauses") || !expects_item()) return {};
    if (text == "let") return "there is no `let` here; declare a `def`";
    if (rule() == "queryClauses" && text == "weight") return "`weight` stands after a score, as in `score E weight 2`";
    if (rule() == "senseClauses" && text == "capacity")
      return "`capacity` stands before the braces: `sense name(a: Type) capacity 16 { ... }`";
    if (rule() == "senseClauses" && is_among(text, {"range", "radius", "rate"}))
      return "a range and a rate belong to a cone, as in `cone 90 range 20 rate 2`; `cone 360` reaches all round";
    if (rule() == "layerClauses" && is_among(text, {"when", "where", "radius", "strength"}))
      return "the form of a stamp is `stamp a: Type when C radius 8 strength 1`";
    return {};
  }

  // The `while` of `run while(C) X`, or nothing.
  std::string_view node_without_braces() const {
    if (rule() != "clauses" || !expects_item() || found_.token_class != TokenClass::Word) return {};
    std::uint32_t steps = 1;
    for (int depth = 0; steps < failure_.token && (depth > 0 || (steps == 1 && previous_.text == ")")); ++steps)
      depth += back(steps).text == ")" ? 1 : back(steps).text == "(" ? -1 : 0;
    const bool has_children =
        is_among(back(steps).text, {"while", "timeout", "cooldown", "repeat", "retry", "invert", "uninterrupted",
                                    "resume", "sequence", "select", "parallel", "race"});
    return has_children && is_among(back(steps + 1).text, {"run", "action"}) ? back(steps).text : std::string_view();
  }

  bool follows_use_with_condition() const {
    bool has_condition = false;
    for (std::uint32_t steps = 1; steps <= failure_.token && !is_among(back(steps).text, {"{", "}"}); ++steps) {
      if (back(steps).text == "use") return has_condition;
      has_condition = has_condition || back(steps).text == "when";
    }
    return false;
  }

  // In `on hp = 0 -> dead`, the first words may be taken for nodes.
  bool is_after_on() const {
    for (std::uint32_t steps = 1; steps <= failure_.token && rule() == "machineState"; ++steps) {
      if (back(steps).text == "on") return true;
      if (back(steps).starts_line) break;
    }
    return false;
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
    if (is_in_statements()) {
      return fmt::format("expected a statement such as `x = 1`, but found {}{}", found(),
                         found_.text == "," ? "; statements need no commas" : "");
    }
    if (rule() == "states") return fmt::format("expected `state name {{ ... }}`, but found {}", found());
    if (rule().ends_with("Clauses")) return space_clause_expectation();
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
    if (found_.text == "for" || (found_.text == "if" && clause_before() == "do")) {
      hint = clause_before() == "do" ? "; subtasks are separated by commas"
                                     : "; a loop stands in `do`, in `effect { ... }` or as a node";
    }
    if (found_.text == ",")
      hint = clause_before() == "pre" ? "; join conditions with `and`" : "; clauses need no commas";
    return fmt::format("expected a clause, but found {}{}", found(), hint);
  }

  std::string space_clause_expectation() const {
    const std::span<const Keyword> keywords = clauses_here();
    std::string hint =
        found_.text == "," ? "; clauses need no commas" : keyword_hint(found_.text, keywords, kSpaceSynonyms);
    if (hint.empty()) {
      for (const Keyword& keyword : keywords)
        hint += fmt::format("{}`{}`",
                            hint.empty()                   ? "; it has "
                            : &keyword == &keywords.back() ? " and "
                                                           : ", ",
                            keyword.word);
    }
    return fmt::format("expected a clause of a {}, but found {}{}", rule().substr(0, rule().find("Clauses")), found(),
                       hint);
  }

  std::string_view clause_before() const {
    for (std::uint32_t at = failure_.token; at-- > failure_.open_rules[0].first;) {
      if (find_keyword(clause_keywords(), tokens_[at].text) != nullptr) return tokens_[at].text;
    }
    return {};
  }

  std::string wanted() const {
    if (is_among(rule(), {"labels", "subtasks", "entries"}) && failure_.expected != "{") return "`,` or `}`";
    if (is_among(rule(), {"items", "subscript"}))
      return previous_.text == "[" || previous_.text == "," ? "a value or `]`" : "`,` or `]`";
    if (is_in_binding()) return rule() == "binding" ? "`:` or `in`" : "`:`";
    if (rule() == "subtask") return "a task";

    if (is_among(rule(), {"arguments", "parameters", "indices"})) {
      const bool needs_item = previous_.text == "(" || previous_.text == ",";
      return !needs_item ? "`,` or `)`" : rule() == "arguments" ? "a value or `)`" : "a name or `)`";
    }
    if (!failure_.expected.empty()) return fmt::format("`{}`", failure_.expected);
    if (expects_name()) return is_among(rule(1), {"type", "itemType", "index"}) ? "a type" : "a name";
    if (rule() == "fileName") return "a file's name in double quotes";
    if (is_in_target()) return "`=`, `+=` or `-=`";
    if (rule() == "outsidePreference") return "the end of the preference";
    if (rule() == "outsideExpression") return "an operator or the end of the text";
    if (rule() == "node") return "a behavior node";
    if (is_among(rule(), {"branch", "subtaskBranch"})) return "`{` or `if`";
    if (previous_.text == "extern") return "`def`, `action` or `query`";
    return previous_.text == "on" || rule() == "machineState" ? "a condition, `->` and a state" : "something else";
  }

  // The form of the construct that is being read, unless the error lies in an expression inside it.
  std::string example() const {
    for (const Phrase& open : failure_.open_rules) {
      if (open.rule == "expression") return failure_.expected == "else" ? "; an `if` value always has an `else`" : "";
      if (open.rule == "subtasks" && open.first != failure_.token) return "; subtasks are separated by commas";
      if (open.rule == "entries") return "; the form is `{member: value, _: value}`";
      if (is_among(open.rule, {"statements", "nodes", "arguments", "items"}) && open.first != failure_.token) return {};
      if (tokens_[open.first].text == "for" && is_among(open.rule, {"loop", "subtaskLoop", "node"}))
        return "; the form is `for x: Type { ... }` or `for x in a..b { ... }`";
      if (open.rule == "subtaskBranch") return "; the form is `if C { a, b } else { c }`";
      if (open.rule == "local") return "; the form is `let name = value`";
      if (open.rule == "transition") return "; the form is `on C -> state`";
      if (open.rule == "outsidePreference") return "; the form is `name when C weight 2: form`";
      if (open.rule != "declaration" && !is_clause_rule(open.rule)) continue;
      if (tokens_[open.first].text == "extern" && tokens_[open.first + 1].text == "query")
        return "; the form is `extern query name(x: Type): Type`";
      const auto keywords = open.rule == "declaration" ? declaration_keywords() : keywords_of_rule(open.rule);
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
