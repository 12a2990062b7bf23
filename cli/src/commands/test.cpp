#include <set>

#include "commands/commands.hpp"
#include "system.hpp"
#include "tools/common/files.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/node.hpp"
#include "tools/report/api.hpp"
#include "tools/suite/api.hpp"

namespace dandori::cli {
namespace {

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t broken = 0;

  void add(const suite::TestResult& test) {
    ++(!test.errors.empty() ? broken : test.mismatches.empty() ? passed : failed);
  }
  std::string text() const {
    return fmt::format("{} passed{}{}", passed, failed > 0 ? fmt::format(", {} failed", failed) : "",
                       broken > 0 ? fmt::format(", {} could not be run", broken) : "");
  }
};

void print_suite(const suite::SuiteResult& suite, Tally& total, Console& console) {
  Tally tally;
  std::set<std::string> reported;  // a mistake at the top of a suite is in each of its tests
  for (const suite::TestResult& test : suite.tests) {
    tally.add(test);
    total.add(test);
    if (!test.mismatches.empty())
      console.print("{} {}\n{}", console.styled(Style::Bad, "FAILED"), test.name,
                    report::describe_mismatches(test.mismatches).or_throw());
    console.flush();
    for (const Diagnostic& error : test.errors) {
      if (reported.insert(render(error)).second) console.report(error);
    }
  }
  if (suite.tests.empty()) return;
  console.print("{}: {}\n", suite.path,
                console.styled(tally.passed == suite.tests.size() ? Style::Good : Style::Bad, tally.text()));
  console.flush();
}

}  // namespace

Exit run_test(const TestCommand& command, Console& console) {
  const std::string filter = command.filter ? data::Node::of({"--filter", *command.filter}).text() : "";
  if (command.junit && !has_extension(*command.junit, ".xml") && std::filesystem::is_regular_file(*command.junit) &&
      std::filesystem::file_size(*command.junit) > 0) {
    fail(fmt::format("--junit would overwrite {}; the name of a report ends in .xml", quoted(*command.junit)));
  }
  std::vector<suite::SuiteResult> suites;
  Tally total;
  for (const std::string& path : suite::find_suites(command.suites).or_throw()) {
    print_suite(suites.emplace_back(suite::run_suite(path, command.import_folders, filter, console).or_throw()), total,
                console);
    if (suites.back().interrupted) break;
  }
  if (total.passed + total.failed + total.broken == 0) fail(fmt::format("no test has {} in its name", quoted(filter)));
  if (suites.size() > 1) console.print("In all: {}\n", total.text());
  console.flush();
  if (command.junit) replace_file(*command.junit, report::junit_report(suites).or_throw());
  if (suites.back().interrupted) return Exit::Limit;
  return total.broken > 0 ? Exit::BadInput : total.failed > 0 ? Exit::No : Exit::Done;
}

}  // namespace dandori::cli
