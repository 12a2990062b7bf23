// Runs the files of tests/cases/plans, whose README gives their form.
#include <algorithm>
#include <optional>
#include <sstream>

#include "cli/harness.hpp"

namespace dandori::cli::testing {
namespace {

namespace fs = std::filesystem;

struct CaseQuery {
  std::string arguments;
  std::optional<std::string> steps;
  std::optional<std::string> expect;
};

std::vector<fs::path> case_files() {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(DANDORI_SOURCE_DIR "/tests/cases/plans")) {
    if (entry.path().extension() == ".htn") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::vector<CaseQuery> queries_in(const fs::path& file) {
  std::vector<CaseQuery> queries;
  std::istringstream lines(read(file));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("// ")) continue;
    const std::string value = line.substr(std::min(line.find(": "), line.size() - 2) + 2);
    if (line.starts_with("// plan: ")) queries.push_back({value});
    if (line.starts_with("// steps: ")) queries.at(queries.size() - 1).steps = value;
    if (line.starts_with("// expect: ")) queries.at(queries.size() - 1).expect = value;
  }
  return queries;
}

void check_query(const fs::path& file, const CaseQuery& query) {
  const std::string command = fmt::format("plan '{}' {} --json --memory-limit 32", file.string(), query.arguments);
  SCOPED_TRACE(command);
  ASSERT_TRUE(query.steps || query.expect);
  const Outcome outcome = run(command);
  ASSERT_NE(outcome.out, "") << outcome.err;
  const data::Node result = outcome.json();
  EXPECT_EQ(outcome.exit, result.find("status")->text() == "no_plan" ? 1 : 0);
  if (query.steps) {
    EXPECT_EQ(outcome.steps(), *query.steps);
  }
  const data::Node expected = parse(query.expect.value_or("{}"));
  for (const auto& [key, value] : expected.entries("")) {
    const data::Node* actual = result.find(key.text());
    ASSERT_NE(actual, nullptr) << key.text();
    EXPECT_EQ(canonical(*actual), canonical(value)) << key.text();
  }
}

class PlanCase : public InScratchFolder, public ::testing::WithParamInterface<fs::path> {};

TEST_P(PlanCase, GivesItsPlansFromSourceAndFromModule) {
  const fs::path source = GetParam().filename();
  const fs::path module = scratch_ / "case.htnb";
  fs::current_path(GetParam().parent_path());
  const Outcome compiled = run(fmt::format("compile '{}' -o '{}'", source.string(), module.string()));
  ASSERT_EQ(compiled.exit, 0) << compiled.err;
  const std::vector<CaseQuery> queries = queries_in(source);
  ASSERT_FALSE(queries.empty());
  for (const CaseQuery& query : queries) {
    check_query(source, query);
    check_query(module, query);
  }
}

std::string case_name(const ::testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.parent_path().filename().string() + "_" + info.param.stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Cases, PlanCase, ::testing::ValuesIn(case_files()), case_name);

}  // namespace
}  // namespace dandori::cli::testing
