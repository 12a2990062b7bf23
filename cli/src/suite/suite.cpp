#include "suite/suite.hpp"

#include <algorithm>
#include <chrono>
#include <set>

#include "data/lists.hpp"
#include "data/scalars.hpp"
#include "data/yaml.hpp"
#include "support/names.hpp"

namespace dandori::cli {
namespace {

// A test, with what it takes from the top of its suite.
class TestCase {
 public:
  TestCase(const Node& suite, const Node& test) : suite_(suite), test_(test) {}

  void run(const Modules& modules, Console& console, TestResult& result, bool& interrupted) const {
    const Node* expect = test_.find("expect");
    if (expect == nullptr || expect->entries("what is expected, as in {plan: [approach, hit]}").empty()) {
      test_.fail("this test expects nothing; it needs the key 'expect'");
    }
    Project project(modules, console);
    if (is_run()) {
      Run run(project, setup(), scenarios(), {read_count(*find("ticks"), 1, kMostTicks), search_options()});
      result.mismatches = check_run(*expect, run);
      interrupted = run.record().end == RunRecord::End::Interrupt;
      return;
    }
    const Setup character(project, setup());
    const TaskCall call = ValueReader(project.library()).read_task(parse_call(*find("task")), character.domain);
    const SearchResult found = search(character.state, call, search_options(), console);
    result.mismatches = check_plan(*expect, found, project.library(), character.domain);
    interrupted = found.stop == Stop::Interrupt;
  }

  // The compiler takes a preference for a file of its own. This moves an error in one to its place in the suite.
  void relocate(Diagnostic& error) const {
    for (const std::string_view key : {"prefer", "require"}) {
      for (const Node& text : gather(key)) {
        if (error.file != text.origin()) continue;
        const Diagnostic place = text.file()->error(text.offset(), 0, "");
        const std::uint32_t quote = text.shape() == Node::Shape::Quoted ? 1 : 0;
        error.column = place.column + (error.line == 1 ? quote + error.column - 1 : 0);
        error.file = place.file;
        error.line = place.line;
        error.source_line = place.source_line;
      }
    }
  }

 private:
  const Node* find(std::string_view key) const { return test_.find(key) ? test_.find(key) : suite_.find(key); }

  // The suite's, and then the test's.
  std::vector<Node> gather(std::string_view key) const {
    std::vector<Node> all;
    for (const Node* level : {&suite_, &test_}) {
      if (const Node* list = level->find(key)) std::ranges::copy(one_or_list(*list), std::back_inserter(all));
    }
    return all;
  }

  bool is_run() const {
    for (const Node* level : {&test_, &suite_}) {
      const Node* task = level->find("task");
      const Node* ticks = level->find("ticks");
      const Node* scenario = level == &test_ ? level->find("scenario") : nullptr;
      if (task != nullptr && (ticks != nullptr || scenario != nullptr)) {
        task->fail("a test plans a 'task', or runs a 'scenario' for some 'ticks', but not both");
      }
      if (task != nullptr || ticks != nullptr) return ticks != nullptr;
      if (scenario != nullptr && suite_.find("ticks") == nullptr) break;
    }
    test_.fail("this test needs the key 'task', to plan it, or 'ticks', to run for that long");
  }

  SetupData setup() const {
    SetupData data;
    if (const Node* agent = find("agent"); agent != nullptr && !agent->is_null()) data.agent = *agent;
    if (const Node* loadout = find("loadout"); loadout != nullptr && !loadout->is_null())
      data.loadout = map_or_file(*loadout);
    for (const Node* level : {&suite_, &test_}) {
      if (const Node* files = level->find("state_files")) {
        for (const Node& file : one_or_list(*files))
          data.states.emplace_back(read_yaml(read_path(file))).allow_keys({"objects", "state"});
      }
      if (level == &suite_ || !is_run()) data.states.push_back(*level);
    }
    for (const bool hard : {false, true}) {
      for (const Node& text : gather(hard ? "require" : "prefer")) {
        if (!text.is_scalar()) text.fail_expected("a preference in quotes, as in 'quiet: never(did(roar))'");
        data.preferences.push_back({hard, text.text(), text.origin()});
      }
    }
    return data;
  }

  // The test's own objects and values override those of a scenario that it shares with others.
  std::vector<Node> scenarios() const {
    std::vector<Node> documents = gather("scenario");
    std::ranges::transform(documents, documents.begin(), map_or_file);
    std::vector<Entry> own;
    std::ranges::copy_if(test_.entries(""), std::back_inserter(own), [](const Entry& entry) {
      return entry.key.text() == "objects" || entry.key.text() == "state";
    });
    documents.push_back(map_of(test_, std::move(own)));
    return documents;
  }

  SearchOptions search_options() const {
    constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
    SearchOptions options;
    if (const Node* seed = find("seed")) options.seed = read_count(*seed, 0, kAny);
    if (const Node* work = find("work_limit")) options.work = read_count(*work, 0, kAny);
    return options;
  }

  const Node& suite_;
  const Node& test_;
};

std::span<const Node> read_tests(const Node& suite) {
  suite.allow_keys({"files", "tests", "task", "ticks", "scenario", "agent", "loadout", "state_files", "objects",
                    "state", "prefer", "require", "seed", "work_limit"});
  const Node* list = suite.find("tests");
  const std::span<const Node> tests = list == nullptr ? std::span<const Node>() : list->items("a list of tests");
  if (tests.empty()) (list == nullptr ? suite : *list).fail("this suite has no tests; list them under 'tests'");
  std::set<std::string_view> names;
  for (const Node& test : tests) {
    test.allow_keys({"name", "expect", "task", "ticks", "scenario", "agent", "loadout", "state_files", "objects",
                     "state", "prefer", "require", "seed", "work_limit"});
    const Node* name = test.find("name");
    if (name == nullptr) test.fail("this test needs the key 'name'");
    if (!names.insert(name->scalar("the name of the test")).second) name->fail("another test has this name");
  }
  return tests;
}

Modules load_domain(const Node& suite, InputOptions inputs, Console& console) {
  const Node* files = suite.find("files");
  if (files == nullptr) suite.fail("a suite needs the key 'files', as in files: [goblin.htn]");
  for (const Node& file : nonempty_list(*files)) inputs.files.push_back(read_path(file));
  return load_files(inputs, console);
}

}  // namespace

SuiteResult run_suite(const std::string& path, const InputOptions& inputs, std::string_view filter, Console& console) {
  SuiteResult result{path};
  try {
    const Node suite = read_yaml(path);
    const std::span<const Node> tests = read_tests(suite);
    const Modules modules = load_domain(suite, inputs, console);
    for (const Node& test : tests) {
      const std::string& name = test.find("name")->text();
      if (name.find(filter) == std::string::npos || result.interrupted) continue;
      const auto start = std::chrono::steady_clock::now();
      TestResult& outcome = result.tests.emplace_back(TestResult{name});
      const TestCase test_case(suite, test);
      try {
        test_case.run(modules, console, outcome, result.interrupted);
      } catch (const BadInput& input) {
        outcome.errors = input.diagnostics;
        for (Diagnostic& error : outcome.errors) test_case.relocate(error);
      }
      outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  } catch (const BadInput& input) {
    result.tests.push_back({"(the suite)", {}, input.diagnostics});
  }
  return result;
}

}  // namespace dandori::cli
