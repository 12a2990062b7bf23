// Running a suite file, and reporting on it. docs/scenarios.md describes the file.
#pragma once

#include <string>
#include <vector>

#include "suite/expectations.hpp"

namespace dandori::cli {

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

// Runs the tests whose names contain `filter`. Only warnings go to the console.
SuiteResult run_suite(const std::string& path, const InputOptions& inputs, std::string_view filter, Console& console);

// Expected beside actual, with each line indented.
std::string describe(std::span<const Mismatch> mismatches);
std::string junit_report(std::span<const SuiteResult> suites);

}  // namespace dandori::cli
