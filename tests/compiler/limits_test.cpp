// Each limit lets a large source through, and refuses a larger one with one error.
#include <fmt/core.h>

#include "compiling.hpp"
#include "source_limits.hpp"

namespace dandori::testing_compiler {
namespace {

// In the pattern, {0} counts from 1 and {1} from 0.
std::string repeated(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i + 1, i);
  return text;
}

struct Limit {
  std::string_view start;
  std::string_view part;
  std::string_view middle;
  std::string_view closer;  // as often as the part
  std::string_view end;
  std::size_t allowed;
  std::size_t too_many;
  std::string_view words;

  std::string source(std::size_t count) const {
    return fmt::format("{}{}{}{}{}", start, repeated(part, count), middle, repeated(closer, count), end);
  }
};

constexpr Limit kLimits[] = {
    {"var n: int = ", "(", "1", ")", "", 128, 129, "nested too deeply"},
    {"var n: int = ", "abs(", "1", ")", "", 128, 20'000, "nested too deeply"},
    {"behavior B {", "invert {{", "", "}}", "}", 127, 128, "nested too deeply"},
    {"var n: int = 1", " + 1", "", "", "", 1000, 1001, "chain of 1001 operators"},
    {"var b: bool = ", "not ", "true", "", "", 1000, 20'000, "chain of 20000 operators"},
    {"var b: bool = true", " implies true", "", "", "", 1000, 1001, "chain of 1001 operators"},
    {"var n: int = ", "if true then 1 else ", "1", "", "", 1000, 1001, "chain of 1001 operators"},
    {"var n: int = ", "(", "1", " + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1)", "", 100, 120, "with its operators"},
    {"primitive p { effect { ", "if true {{}} else ", "{}", "", "} }", 500, 600, "with its operators"},
    {"const l: list<int> = [0]  def d: int = ", "l[", "0", "]", "", 128, 20'000, "nested too deeply"},
    {"const l: list<int> = [0]  def d: int = l", "[0]", "", "", "", 1, 20'000, "with its operators"},
    {"const l: list<int> = [", "{0}, ", "]", "", "", 1024, 1025, "more items than the limit of 1024"},
    {"var b: bool  compound c { do ", "if b {{", "", "}}", "}", 32, 33, "deeper than the limit of 32"},
    {"var b: bool  compound c { do ", "if b {{}} else ", "{}", "", "}", 32, 500, "deeper than the limit of 32"},
    {"var n: int  compound c { do ", "for i in 1..n {{", "", "}}", "}", 32, 20'000, "nested too deeply"},
    {"var n: int  primitive p { effect {", " let a{0} = n", "", "", "} }", 10'000, 200'000,
     "this declaration is too long"},
    {"enum E { A } resource r(", "a{0}: E, ", ")", "", "", 8, 9, "more parameters than the limit of 8"},
    {"event E(", "a{0}: int, ", ")", "", "", 64, 65, "more parameters than the limit of 64"},
    {"var n", "n", ": int", "", "", 254, 255, "limit of 255 characters"},
    {"primitive p(", "a{0}: int, ", ") {}", "", "", 64, 65, "more parameters than the limit of 64"},
    {"enum E { A } compound c {", " pick a{0}: E", "}", "", "", 64, 65, "picks more names than the limit of 64"},
    {"enum E { A } var t(", "E, ", "): int", "", "", 8, 9, "more indices than the limit of 8"},
    {"type T0\n", "type T{0}: T{1}\n", "", "", "", 63, 64, "limit of 64 levels of subtypes"},
    {"var d0: int\n", "def d{0}: int = d{1} + d{1}\n", "", "", "", 14, 100, "limit of 100000 operations"},
    {"var d0: int\n", "def d{0}: int = d{1}\n", "", "", "", 1100, 5000, "limit of 1200 levels"},
    {"const c0: int = 0\n", "const c{0}: int = c{1}\n", "", "", "", 1100, 5000, "limit of 1200 levels"},
    {"skill S0 {}\n", "skill S{0} {{ use S{1} }}\n", "", "", "", 63, 1000, "deeper than the limit of 64"},
    {"skill S0 {}\n", "skill S{0} {{ use S{1} as a  use S{1} }}\n", "", "", "", 12, 100, "limit of 10000"},
};

TEST(Limits, HoldOnBothSides) {
  for (const Limit& limit : kLimits) {
    SCOPED_TRACE(limit.source(2));
    EXPECT_TRUE(links(compile_text(limit.source(limit.allowed))));
    EXPECT_TRUE(is_refused(compile_text(limit.source(limit.too_many)), limit.words));
  }
}

TEST(Limits, AndAndMaxTakeLongLists) {
  EXPECT_TRUE(links(compile_text("var b: bool def d: bool = b" + repeated(" and b", 5000))));
  EXPECT_TRUE(links(compile_text("var n: int = max(" + repeated("{0}, ", 5000) + ")")));
}

TEST(Limits, AHugeFileIsRefusedUnread) {
  EXPECT_TRUE(is_refused(compile_text(std::string(limits::kSourceBytes + 1, ' ')), "over the limit of 8 MB"));
}

TEST(Limits, OnlySoManyErrorsAreShown) {
  const Compilation compilation = compile_text(repeated("def d{0}: int = missing\n", 200));
  ASSERT_EQ(compilation.diagnostics.size(), limits::kDiagnostics + 1);
  EXPECT_EQ(compilation.diagnostics.back().message, "only 50 errors are shown");
}

}  // namespace
}  // namespace dandori::testing_compiler
