#include <set>

#include "commands/commands.hpp"
#include "suite/suite.hpp"
#include "support/names.hpp"
#include "support/system.hpp"

namespace dandori::cli {
namespace {

std::vector<std::string> suite_paths(const std::vector<std::string>& arguments) {
  std::vector<std::string> paths;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    if (has_extension(argument, ".htn") || has_extension(argument, ".htnb")) {
      throw BadInput({{.file = argument, .message = "this is a domain; give a suite that names it under 'files'"}});
    }
    if (!std::filesystem::is_directory(argument, ignored)) {
      paths.push_back(argument);
      continue;
    }
    const std::size_t before = paths.size();
    for (const std::filesystem::path& file : files_under(argument, {".yaml", ".yml", ".json"})) {
      if (has_extension(file.stem(), ".test")) paths.push_back(file.string());
    }
    if (paths.size() == before)
      fail(fmt::format("the folder {} has no suite: no name ends in .test.yaml", quoted(argument)));
  }
  return paths;
}

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t broken = 0;

  void add(const TestResult& test) { ++(!test.errors.empty() ? broken : test.mismatches.empty() ? passed : failed); }
  std::string text() const {
    return fmt::format("{} passed{}{}", passed, failed > 0 ? fmt::format(", {} failed", failed) : "",
                       broken > 0 ? fmt::format(", {} could not be run", broken) : "");
  }
};

void print_suite(const SuiteResult& suite, Tally& total, Console& console) {
  Tally tally;
  std::set<std::string> reported;  // a mistake at the top of a suite is in each of its tests
  for (const TestResult& test : suite.tests) {
    tally.add(test);
    total.add(test);
    if (!test.mismatches.empty())
      console.print("{} {}\n{}", console.styled(Style::Bad, "FAILED"), test.name, describe(test.mismatches));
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
  const std::string filter = command.filter ? Node::argument("--filter", *command.filter).text() : "";
  if (command.junit && !has_extension(*command.junit, ".xml") && std::filesystem::is_regular_file(*command.junit) &&
      std::filesystem::file_size(*command.junit) > 0) {
    fail(fmt::format("--junit would overwrite {}; the name of a report ends in .xml", quoted(*command.junit)));
  }
  std::vector<SuiteResult> suites;
  Tally total;
  for (const std::string& path : suite_paths(command.suites)) {
    print_suite(suites.emplace_back(run_suite(path, {{}, command.import_folders}, filter, console)), total, console);
    if (suites.back().interrupted) break;
  }
  if (total.passed + total.failed + total.broken == 0) fail(fmt::format("no test has {} in its name", quoted(filter)));
  if (suites.size() > 1) console.print("In all: {}\n", total.text());
  console.flush();
  if (command.junit) replace_file(*command.junit, junit_report(suites));
  if (suites.back().interrupted) return Exit::Limit;
  return total.broken > 0 ? Exit::BadInput : total.failed > 0 ? Exit::No : Exit::Done;
}

}  // namespace dandori::cli
