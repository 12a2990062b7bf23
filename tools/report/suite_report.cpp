#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

// XML has no way to write most control characters.
std::string xml_text(std::string_view text) {
  std::string out;
  const bool is_unicode = compiler::is_utf8(text);
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"') {
      out += fmt::format("&#{};", int{byte});
    } else {
      out += (code < 0x20 && byte != '\n') || (code >= 0x80 && !is_unicode) ? '?' : byte;
    }
  }
  return out;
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
                     xml_text(details));
}

}  // namespace

Expected<std::string> describe_mismatches(std::span<const suite::Mismatch> mismatches) {
  return guarded([&] { return mismatch_text(mismatches); });
}

Expected<std::string> junit_report(std::span<const suite::SuiteResult> suites) {
  return guarded([&] {
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    for (const suite::SuiteResult& suite : suites) {
      const std::string name = xml_text(suite.path);
      text += fmt::format(
          "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n", name, suite.tests.size(),
          std::ranges::count_if(suite.tests, [](const suite::TestResult& test) { return !test.mismatches.empty(); }),
          std::ranges::count_if(suite.tests, [](const suite::TestResult& test) { return !test.errors.empty(); }));
      for (const suite::TestResult& test : suite.tests) text += junit_case(test, name);
      text += "  </testsuite>\n";
    }
    return text + "</testsuites>\n";
  });
}

}  // namespace dandori::tools::report
