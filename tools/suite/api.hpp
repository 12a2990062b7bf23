// The entry points for suites: YAML files in which a designer says what plans and runs should come to, so that a change
// to a domain can be checked. docs/scenarios.md describes the file.
#pragma once

#include <string>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/common/monitor.hpp"
#include "tools/project/options.hpp"

namespace dandori::tools::suite {

struct Mismatch {
  std::string place;  // "file:line:column"
  std::string expected;
  std::vector<std::string> actual;  // lines
};

struct TestResult {
  std::string name;
  std::vector<Mismatch> mismatches;
  std::vector<Diagnostic> errors;  // then it could not be run
  double seconds = 0;
};

struct SuiteResult {
  std::string path;
  std::vector<TestResult> tests;  // a suite that cannot be read has one, with the errors
  bool interrupted = false;
};

// The suite files among these paths and in these folders.
Expected<std::vector<std::string>> find_suites(const std::vector<std::string>& paths);

// Runs the tests whose names contain `filter`. A mistake in the suite is part of its result, and not a Failure.
Expected<SuiteResult> run_suite(const std::string& path, const std::vector<std::string>& import_folders,
                                std::string_view filter, Monitor& monitor);

}  // namespace dandori::tools::suite
