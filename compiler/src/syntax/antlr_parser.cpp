#include "syntax/antlr_parser.hpp"

#include <HtnLexer.h>
#include <HtnParser.h>

#include <mutex>
#include <new>

#include "source_limits.hpp"
#include "support/assert.hpp"
#include "text/names.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler::syntax {
namespace {

using dandori_grammar::HtnLexer;
using dandori_grammar::HtnParser;

std::mutex& antlr_mutex() {
  static std::mutex mutex;
  return mutex;
}

TokenClass class_of(std::size_t type, char first) {
  switch (type) {
    case HtnLexer::INT:
    case HtnLexer::FLOAT: return TokenClass::Number;
    case HtnLexer::STRING: return TokenClass::String;
    case HtnLexer::COMMENT:
    case HtnLexer::HASH_COMMENT: return TokenClass::Comment;
    case HtnLexer::BAD_NUMBER: return TokenClass::BadNumber;
    case HtnLexer::BAD_STRING: return TokenClass::BadString;
    case HtnLexer::STRAY: return TokenClass::Stray;
    default: return starts_name(static_cast<char32_t>(first)) ? TokenClass::Word : TokenClass::Symbol;
  }
}

// An ANTLR token's start index is the index of ours.
std::uint32_t index_of(const antlr4::Token* token) { return static_cast<std::uint32_t>(token->getStartIndex()); }

class TokenFeed : public antlr4::TokenSource {
 public:
  explicit TokenFeed(const Tokens& tokens) : tokens_(tokens) {}

  void restart(std::uint32_t first) {
    next_ = first;
    given_ = 0;
  }
  bool is_past_size_limit() const { return given_ > limits::kDeclarationTokens; }

  std::unique_ptr<antlr4::Token> nextToken() override {
    while (tokens_[next_].is_removed) ++next_;
    const Token& ours = tokens_[next_];
    const bool ends = ours.token_class == TokenClass::End || ++given_ > limits::kDeclarationTokens;
    const std::size_t type = ours.token_class == TokenClass::Stray ? std::size_t{HtnLexer::STRAY} : ours.type;
    auto token = std::make_unique<antlr4::CommonToken>(ends ? std::size_t{antlr4::Token::EOF} : type);
    token->setStartIndex(ends ? next_ : next_++);
    return token;
  }
  std::size_t getLine() const override { return 0; }
  std::size_t getCharPositionInLine() override { return 0; }
  antlr4::CharStream* getInputStream() override { return nullptr; }
  std::string getSourceName() override { return {}; }
  // Its type differs between releases. Only ANTLR's own recovery would call it.
  decltype(std::declval<antlr4::TokenSource>().getTokenFactory()) getTokenFactory() override { return nullptr; }

 private:
  const Tokens& tokens_;
  std::uint32_t next_ = 0;
  std::size_t given_ = 0;
};

class StopAtFirstError : public antlr4::DefaultErrorStrategy {
 public:
  void sync(antlr4::Parser*) override {}
  void reportMatch(antlr4::Parser*) override {}
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    throw failure_at(*parser, error.getOffendingToken());
  }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw failure_at(*parser, parser->getCurrentToken());
  }

 private:
  static ParseFailure failure_at(antlr4::Parser& parser, const antlr4::Token* token) {
    ParseFailure failure{.token = index_of(token)};
    if (const antlr4::misc::IntervalSet expected = parser.getExpectedTokens(); expected.size() == 1) {
      const auto type = static_cast<std::size_t>(expected.getMinElement());
      const std::string quoted(parser.getVocabulary().getLiteralName(type));
      failure.expected = quoted.empty() ? "" : quoted.substr(1, quoted.size() - 2);
    }
    for (antlr4::tree::ParseTree* open = parser.getContext(); open != nullptr; open = open->parent) {
      const auto* context = static_cast<antlr4::ParserRuleContext*>(open);
      failure.open_rules.push_back({parser.getRuleNames()[context->getRuleIndex()], index_of(context->start)});
    }
    return failure;
  }
};

class PhraseRecorder : public antlr4::tree::ParseTreeListener {
 public:
  explicit PhraseRecorder(const std::vector<std::string>& rule_names) : rule_names_(rule_names) {}

  void restart(detail::Arena& arena) {
    arena_ = &arena;
    done_.clear();
    marks_.clear();
    lacks_memory_ = false;
  }
  bool lacks_memory() const { return lacks_memory_; }
  const Phrase& result() const { return done_.back(); }

  void enterEveryRule(antlr4::ParserRuleContext*) override { marks_.push_back(done_.size()); }
  // ANTLR calls this from a destructor, where an exception would end the program.
  void exitEveryRule(antlr4::ParserRuleContext* context) override {
    try {
      if (!lacks_memory_) record(context);
    } catch (const std::bad_alloc&) {
      lacks_memory_ = true;
    }
  }
  void visitTerminal(antlr4::tree::TerminalNode*) override {}
  void visitErrorNode(antlr4::tree::ErrorNode*) override {}

 private:
  void record(antlr4::ParserRuleContext* context) {
    DANDORI_ASSERT(!marks_.empty());
    const std::span<const Phrase> parts = std::span(done_).subspan(marks_.back());
    marks_.pop_back();
    const std::size_t rule = context->getRuleIndex();
    if (context->stop == nullptr || rule == HtnParser::RuleOrdinaryName) return;
    Phrase phrase{rule_names_[rule], index_of(context->start), index_of(context->stop)};
    const bool may_pass_on = (rule >= HtnParser::RuleExpression && rule <= HtnParser::RuleSignedValue) ||
                             rule == HtnParser::RuleArgument || rule == HtnParser::RuleSource ||
                             rule == HtnParser::RuleSubtask;
    if (may_pass_on && parts.size() == 1 && parts[0].first == phrase.first) return;
    phrase.parts = arena_->copy(parts);
    done_.resize(done_.size() - parts.size());
    done_.push_back(phrase);
  }

  const std::vector<std::string>& rule_names_;
  detail::Arena* arena_ = nullptr;
  std::vector<Phrase> done_;
  std::vector<std::size_t> marks_;
  bool lacks_memory_ = false;
};

}  // namespace

Tokens scan(std::string_view text, std::string_view folded) {
  const std::lock_guard lock(antlr_mutex());
  antlr4::ANTLRInputStream input(folded.data(), folded.size());
  HtnLexer lexer(&input);
  lexer.removeErrorListeners();  // every character is part of some token

  std::size_t character = 0;
  std::size_t byte = 0;
  const auto byte_of = [&](std::size_t wanted) {
    for (; character < wanted; ++character) next_character(text, byte);
    return static_cast<std::uint32_t>(byte);
  };
  Tokens tokens;
  for (auto next = lexer.nextToken(); next->getType() != antlr4::Token::EOF; next = lexer.nextToken()) {
    const std::size_t first = next->getStartIndex();
    const std::size_t end = std::min(next->getStopIndex() + 1, folded.size());
    const Range range{byte_of(first), byte_of(end)};
    // The lexer cannot take `1.` as one bad number, since it would do the same with the start of `1..3`.
    if (end == first + 1 && folded[first] == '.' && !tokens.empty() && tokens.back().range.end == range.begin &&
        tokens.back().token_class == TokenClass::Number) {
      Token& number = tokens.back();
      number.range.end = range.end;
      number.text = text.substr(number.range.begin, range.end - number.range.begin);
      ++number.place.length;
      number.type = HtnLexer::BAD_NUMBER;
      number.token_class = TokenClass::BadNumber;
      continue;
    }
    tokens.push_back({.text = text.substr(range.begin, range.end - range.begin),
                      .range = range,
                      .place = {static_cast<std::uint32_t>(next->getLine()),
                                static_cast<std::uint32_t>(next->getCharPositionInLine() + 1),
                                static_cast<std::uint32_t>(end - first)},
                      .type = static_cast<std::uint16_t>(next->getType()),
                      .token_class = class_of(next->getType(), folded[first])});
  }
  const auto size = static_cast<std::uint32_t>(text.size());
  tokens.push_back({.range = {size, size},
                    .place = {static_cast<std::uint32_t>(lexer.getLine()),
                              static_cast<std::uint32_t>(lexer.getCharPositionInLine() + 1), 0},
                    .token_class = TokenClass::End});
  return tokens;
}

struct AntlrParser::Engine {
  explicit Engine(const Tokens& tokens) : feed(tokens) {
    parser.removeErrorListeners();
    parser.setErrorHandler(std::make_shared<StopAtFirstError>());
    parser.setBuildParseTree(false);
    parser.addParseListener(&recorder);
    // No decision of the grammar depends on the rules around it, so full-context prediction would add nothing.
    parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  std::lock_guard<std::mutex> lock{antlr_mutex()};
  TokenFeed feed;
  std::unique_ptr<antlr4::BufferedTokenStream> stream = std::make_unique<antlr4::BufferedTokenStream>(&feed);
  HtnParser parser{stream.get()};
  PhraseRecorder recorder{parser.getRuleNames()};
};

AntlrParser::AntlrParser(const Tokens& tokens) : engine_(std::make_unique<Engine>(tokens)) {}

AntlrParser::~AntlrParser() = default;

ParseOutcome AntlrParser::parse(StartRule rule, std::uint32_t first_token, detail::Arena& arena) {
  auto stream = std::make_unique<antlr4::BufferedTokenStream>(&engine_->feed);
  engine_->parser.setTokenStream(stream.get());
  engine_->stream = std::move(stream);
  engine_->feed.restart(first_token);
  engine_->recorder.restart(arena);
  ParseOutcome outcome;
  try {
    switch (rule) {
      case StartRule::Declaration: engine_->parser.declaration(); break;
      case StartRule::OutsidePreference: engine_->parser.outsidePreference(); break;
      case StartRule::OutsideExpression: engine_->parser.outsideExpression(); break;
      case StartRule::OutsideStatements: engine_->parser.outsideStatements(); break;
    }
    if (engine_->recorder.lacks_memory()) throw std::bad_alloc();
    outcome.phrase = engine_->recorder.result();
  } catch (ParseFailure& failure) {
    outcome.failure = std::move(failure);
  }
  if (engine_->feed.is_past_size_limit()) outcome.failure = {.token = first_token, .is_past_size_limit = true};
  return outcome;
}

}  // namespace dandori::compiler::syntax
