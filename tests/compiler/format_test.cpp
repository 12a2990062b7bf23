// The canonical layout, and that reaching it loses nothing.
#include "dandori/format.hpp"

#include <algorithm>
#include <random>

#include "compiler/compiling.hpp"
#include "dandori/source_text.hpp"
#include "support/random_domain.hpp"
#include "syntax/antlr_parser.hpp"

namespace dandori::testing_compiler {
namespace {

using compiler::syntax::Token;
using compiler::syntax::TokenClass;

const std::filesystem::path kTests = std::filesystem::path(DANDORI_SOURCE_DIR) / "tests";

std::string text_to_format(const std::filesystem::path& path) {
  std::vector<Diagnostic> errors;
  const std::optional<std::string> text = read_file(path, 1 << 20, errors);
  EXPECT_TRUE(text) << path;
  return text.value_or("");
}

std::string formatted(std::string_view text) {
  std::vector<Diagnostic> errors;
  const std::optional<std::string> result = format_source(text, "main.htn", errors);
  EXPECT_TRUE(result) << render(errors.at(0)) << text;
  return result.value_or("");
}

compiler::syntax::Tokens tokens_in(std::string_view text) {
  return compiler::syntax::scan(text, compiler::syntax::fold_to_ascii(text));
}

std::vector<std::string_view> comments_in(std::string_view text) {
  std::vector<std::string_view> comments;
  for (const Token& token : tokens_in(text)) {
    if (token.token_class == TokenClass::Comment) comments.push_back(token.text);
  }
  return comments;
}

// The same tokens, with other white space between them. Blank lines and comments are the author's, so the layout may
// depend on those.
std::string scrambled(std::string_view text, std::mt19937& random, bool adds_comments) {
  const auto is_punctuation = [](std::string_view token) {
    return token.size() == 1 && std::string_view("(){},").find(token) != std::string_view::npos;
  };
  constexpr std::string_view kSpaces[] = {" ", " ", "   ", "\t", "\n", " \n\t ", "　"};
  const auto rarity = 2 + random() % 40;
  std::string out;
  std::string_view before;
  int comments = 0;
  for (const Token& token : tokens_in(text)) {
    if (token.token_class == TokenClass::Comment) continue;
    const bool may_touch = is_punctuation(before) || is_punctuation(token.text);
    if (!may_touch || random() % 2 == 0) out += kSpaces[random() % std::size(kSpaces)];
    while (adds_comments && random() % rarity == 0) {
      constexpr std::string_view kComments[] = {" // {} }} \"注\n", " /* {} ; */", "\n\n/* {}\n * ( */",
                                                "\n// {}\n",        "\n\n\n",      " /*{}*/ "};
      out += fmt::format(fmt::runtime(kComments[random() % std::size(kComments)]), ++comments);
    }
    out += before = token.text;
  }
  return out;
}

void check_formatting_of(std::vector<Input> files, std::mt19937& random) {
  const std::string module = bytes_of(compile(files, {.strip = true}));
  for (Input& file : files) {
    const std::string written = file.contents.value_or("");
    EXPECT_EQ(formatted(scrambled(written, random, false)), formatted(scrambled(written, random, false)));
    const std::string messy = scrambled(written, random, true);
    const std::string tidy = formatted(messy);
    EXPECT_EQ(formatted(tidy), tidy) << messy;
    EXPECT_EQ(comments_in(tidy), comments_in(messy)) << messy;
    EXPECT_EQ(tidy.find(" \n"), std::string::npos) << tidy;
    EXPECT_EQ(tidy.find("\n\n\n"), std::string::npos) << tidy;
    file.contents = tidy;
  }
  EXPECT_TRUE(bytes_of(compile(files, {.strip = true})) == module) << files[0].contents.value_or("");
}

// DANDORI_RANDOM_DOMAINS=10000 runs it for longer.
TEST(Format, LeavesTheStrippedModuleOfARandomDomainUnchanged) {
  const char* count = std::getenv("DANDORI_RANDOM_DOMAINS");
  const std::uint64_t seeds = count == nullptr ? 25 : std::strtoull(count, nullptr, 10);
  const std::string every_construct = text_to_format(kTests / "compiler/every_construct.htn");
  for (std::uint32_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    std::mt19937 random(seed);
    const auto extras = seed % 2 == 0 ? test_support::Extras::Mixed : test_support::Extras::None;
    check_formatting_of(test_support::random_domain(seed, test_support::Theme::Any, extras).files, random);
    if (seed % 3 == 0) check_formatting_of({{"main.htn", every_construct}}, random);
  }
}

TEST(Format, GivesTheLayoutOfEachCase) {
  for (const std::string name : {"blocks", "comments", "lists-and-events", "long-lines", "space"}) {
    const std::string tidy = text_to_format(kTests / "cases/format" / (name + ".tidy.htn"));
    EXPECT_EQ(formatted(text_to_format(kTests / "cases/format" / (name + ".htn"))), tidy);
    EXPECT_EQ(formatted(tidy), tidy);
  }
}

TEST(Format, KeepsTheEncodingAndTheLineEnds) {
  EXPECT_EQ(formatted("var  a:int\r\n/* x \r\n*/\r\nvar b:int"), "var a: int\r\n/* x\r\n*/\r\nvar b: int\r\n");
  EXPECT_EQ(formatted("var  a:int\rvar b:int\r"), "var a: int\nvar b: int\n");
  EXPECT_EQ(formatted("\xEF\xBB\xBFtag  A"), "\xEF\xBB\xBFtag A\n");
  for (const bool is_big_endian : {false, true}) {
    const auto saved = [&](std::u16string_view text) {
      std::string bytes;
      for (const char16_t unit : text) {
        bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit & 0xFF);
        bytes += static_cast<char>(is_big_endian ? unit & 0xFF : unit >> 8);
      }
      return bytes;
    };
    EXPECT_EQ(formatted(saved(u"\uFEFFtag  上,𠮷\r\n\r\n")), saved(u"\uFEFFtag 上, 𠮷\r\n"));
  }
}

TEST(Format, KeepsCharactersThatNormalisingWouldReplace) {
  EXPECT_EQ(formatted("tag  か\u3099 // \uFA19"), "tag か\u3099  // \uFA19\n");
}

TEST(Format, GivesAnEmptyFileForWhiteSpace) {
  EXPECT_EQ(formatted(""), "");
  EXPECT_EQ(formatted(" \n;\n"), "");
  EXPECT_EQ(formatted("\n// all"), "// all\n");
}

TEST(Format, RefusesASyntaxErrorWithItsPlace) {
  for (const std::string broken : {"primitive p {", "var a int", "def a: bool = b && c", "/* open", "}", "tag \xFF"}) {
    std::vector<Diagnostic> errors;
    EXPECT_FALSE(format_source("tag  A\n" + broken, "main.htn", errors)) << broken;
    ASSERT_FALSE(errors.empty());
    EXPECT_EQ(errors[0].line, 2U) << broken;
  }
}

}  // namespace
}  // namespace dandori::testing_compiler
