#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "tools/common/files.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

enum class XmlPlace : std::uint8_t { Attribute, Element };

// XML has no way to write most control characters, U+FFFE or U+FFFF. A reader turns bare line ends and tabs in an
// attribute into spaces.
std::string xml_text(std::string_view text, XmlPlace place = XmlPlace::Attribute) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::string out;
  for (const char32_t character : compiler::characters_of(text)) {
    if (character == '\n' && place == XmlPlace::Element) {
      out += '\n';
    } else if (std::u32string_view(U"&<>\"\t\n\r").find(character) != std::u32string_view::npos) {
      out += fmt::format("&#{};", static_cast<unsigned>(character));
    } else {
      const bool is_allowed = character >= ' ' && character != 0xFFFE && character != 0xFFFF;
      compiler::append_character(out, is_allowed ? character : kReplacement);
    }
  }
  return out;
}

// Readers take what follows the last dot for the class, and would list every suite as `yaml`.
std::string class_name(const std::string& suite_path) {
  std::filesystem::path path = std::filesystem::path(suite_path).lexically_normal().replace_extension();
  if (has_extension(path, ".test")) path.replace_extension();
  std::string name = compiler::path_text(path);
  name.erase(0, name.find_first_not_of("./"));
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string mismatch_text(std::span<const suite::Mismatch> mismatches) {
  std::string text;
  for (const suite::Mismatch& mismatch : mismatches) {
    text += fmt::format("  {}\n    expected: {}\n", mismatch.place, mismatch.expected);
    for (const std::string& line : mismatch.actual)
      text += fmt::format("    {:<10}{}\n", &line == mismatch.actual.data() ? "actual:" : "", line);
  }
  return text;
}

std::string junit_case(const suite::TestResult& test, const std::string& suite) {
  const std::string start =
      fmt::format(R"(    <testcase name="{}" classname="{}" time="{:.3f}")", xml_text(test.name), suite, test.seconds);
  if (test.errors.empty() && test.mismatches.empty()) return start + "/>\n";
  std::string details = mismatch_text(test.mismatches);
  for (const Diagnostic& error : test.errors) details += render(error);
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                     test.errors.empty() ? "failure" : "error",
                     xml_text(test.errors.empty() ? "expected " + test.mismatches[0].expected : test.errors[0].message),
                     xml_text(details, XmlPlace::Element));
}

}  // namespace

Expected<std::string> describe_mismatches(std::span<const suite::Mismatch> mismatches) {
  return guarded([&] { return mismatch_text(mismatches); });
}

Expected<std::string> junit_report(std::span<const suite::SuiteResult> suites) {
  return guarded([&] {
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    for (const suite::SuiteResult& suite : suites) {
      text += fmt::format(
          "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n", xml_text(suite.path),
          suite.tests.size(),
          std::ranges::count_if(suite.tests, [](const suite::TestResult& test) { return !test.mismatches.empty(); }),
          std::ranges::count_if(suite.tests, [](const suite::TestResult& test) { return !test.errors.empty(); }));
      const std::string name = xml_text(class_name(suite.path));
      for (const suite::TestResult& test : suite.tests) text += junit_case(test, name);
      text += "  </testsuite>\n";
    }
    return text + "</testsuites>\n";
  });
}

}  // namespace dandori::tools::report
