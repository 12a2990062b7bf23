#include "syntax/parse.hpp"

#include <algorithm>

#include "source_limits.hpp"
#include "syntax/keywords.hpp"
#include "syntax/syntax_error.hpp"
#include "syntax/tree_builder.hpp"
#include "throwing_arena.hpp"

namespace dandori::compiler::syntax {
namespace {

// Recovery reads a declaration again after each error in it. It gives up after this many tokens.
constexpr std::size_t kRecoveryBudget = limits::kDeclarationTokens;

class FileParser {
 public:
  FileParser(const Source& source, detail::Arena& arena, Reporter& reporter)
      : source_(source),
        arena_(arena),
        reporter_(reporter),
        folded_(arena.join({fold_to_ascii(source.text)})),
        tokens_(scan(source.text, folded_)),
        verdict_(check_tokens(source, folded_, tokens_, tree_.comments, reporter)),
        builder_(source, tokens_, tree_, arena, reporter) {}

  Tree file() {
    tree_.is_usable = verdict_ != TokenVerdict::Stop && read_declarations();
    tree_.declarations = arena_.copy(declarations_);
    return std::move(tree_);
  }

  // All of the text as one node. `op` is that of a preference.
  Tree outside(StartRule rule, Op op = Op::None) {
    tree_.is_usable = false;
    if (verdict_ == TokenVerdict::Stop) return std::move(tree_);
    ThrowingArena scratch;
    const ParseOutcome outcome = AntlrParser(tokens_).parse(rule, 0, scratch);
    if (outcome.failure) {
      report(*outcome.failure);
    } else if (const std::optional<Node> node = builder_.outside(outcome.phrase, op)) {
      tree_.declarations = {arena_.make(*node), 1};
      tree_.is_usable = true;
    }
    return std::move(tree_);
  }

 private:
  // False if it had to give up.
  bool read_declarations() {
    AntlrParser parser(tokens_);
    std::size_t reread = 0;
    for (std::uint32_t at = 0; tokens_[at].token_class != TokenClass::End;) {
      if (tokens_[at].is_removed || tokens_[at].text == ";") {
        ++at;
        continue;
      }
      ThrowingArena scratch;
      const ParseOutcome outcome = parser.parse(StartRule::Declaration, at, scratch);
      if (!outcome.failure) {
        at = outcome.phrase.last + 1;
        if (runs_on(at)) builder_.spoil(at - 1);
        if (const std::optional<Node> node = builder_.declaration(outcome.phrase)) declarations_.push_back(*node);
        continue;
      }
      report(*outcome.failure);
      reread += outcome.failure->token - at;
      if (verdict_ == TokenVerdict::ParseToFirstError || outcome.failure->is_past_size_limit ||
          reread > kRecoveryBudget || reporter_.is_full()) {
        return false;
      }
      remove_broken_part(*outcome.failure);
    }
    return true;
  }

  void report(const ParseFailure& failure) {
    if (failure.is_past_size_limit) {
      reporter_.error(source_, tokens_[failure.token].place,
                      "this declaration is too long: the limit is {} words and symbols", limits::kDeclarationTokens);
    } else {
      report_syntax_error(source_, tokens_, failure, reporter_);
    }
  }

  // Whether the declaration before this token only looks complete, as in `def low: bool = hp = 3`.
  bool runs_on(std::uint32_t at) const {
    const Token& token = tokens_[at];
    if (token.token_class == TokenClass::End || token.text == ";" || tokens_[at - 1].text == "}") return false;
    if (token.token_class != TokenClass::Word) return true;
    return !token.starts_line && find_keyword(declaration_keywords(), token.text) == nullptr;
  }

  // Takes out the innermost clause or declaration, so that the next attempt gets further.
  void remove_broken_part(const ParseFailure& failure) {
    const auto& open = failure.open_rules;
    const bool is_in_braces = failure.expected != "{";
    const bool is_between_clauses = is_in_braces && is_clauses_rule(open[0].rule);
    const auto declaration = std::ranges::find(open, "declaration", &Phrase::rule);
    const auto clause = std::ranges::find_if(open.begin(), declaration, is_clause_rule, &Phrase::rule);
    if (is_in_braces && open[0].rule == "members") {
      if (runs_on(failure.token)) builder_.spoil(failure.token - 1);
      remove(failure.token, failure.token, declaration_keywords());
    } else if (is_between_clauses || clause != declaration) {
      builder_.spoil(declaration->first);
      remove(is_between_clauses ? failure.token : clause->first, failure.token,
             keywords_of_rule(is_between_clauses ? open[0].rule : clause->rule));
    } else {
      remove(declaration->first, failure.token, declaration_keywords());
    }
  }

  // From `first`, past the error, up to the next item of the same list or the list's closing brace.
  void remove(std::uint32_t first, std::uint32_t error, std::span<const Keyword> keywords) {
    const Token& start = tokens_[first];
    const auto resumes = [&](std::uint32_t at) {
      const Token& token = tokens_[at];
      if (token.token_class == TokenClass::End || token.braces < start.braces) return true;
      if (at < error || token.braces > start.braces || find_keyword(keywords, token.text) == nullptr) return false;
      if (token.starts_line) return !start.starts_line || token.place.column <= start.place.column;
      return tokens_[at - 1].text == "}" || tokens_[at - 1].text == ";";
    };
    std::uint32_t end = first + 1;
    while (!resumes(end)) ++end;
    for (std::uint32_t at = first; at < end; ++at) tokens_[at].is_removed = true;
    builder_.note_unparsed(first, end - 1);
  }

  const Source& source_;
  detail::Arena& arena_;
  Reporter& reporter_;
  Tree tree_;
  std::string_view folded_;
  Tokens tokens_;
  TokenVerdict verdict_;
  TreeBuilder builder_;
  std::vector<Node> declarations_;
};

}  // namespace

Tree parse_file(const Source& source, detail::Arena& arena, Reporter& reporter) {
  return FileParser(source, arena, reporter).file();
}

Tree parse_outside_preference(const Source& source, Op op, detail::Arena& arena, Reporter& reporter) {
  return FileParser(source, arena, reporter).outside(StartRule::OutsidePreference, op);
}

Tree parse_outside_expression(const Source& source, detail::Arena& arena, Reporter& reporter) {
  return FileParser(source, arena, reporter).outside(StartRule::OutsideExpression);
}

Tree parse_outside_statements(const Source& source, detail::Arena& arena, Reporter& reporter) {
  return FileParser(source, arena, reporter).outside(StartRule::OutsideStatements);
}

}  // namespace dandori::compiler::syntax
