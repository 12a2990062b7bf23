#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "tools/common/messages.hpp"
#include "tools/common/parallel.hpp"
#include "tools/data/data_file.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/simulate/layer_values.hpp"
#include "tools/suite/api.hpp"
#include "tools/suite/expectations.hpp"

namespace dandori::tools::suite {
namespace {

// For a test's later seeds, which would give the same warnings again.
class WithoutWarnings final : public Monitor {
 public:
  explicit WithoutWarnings(Monitor& monitor) : monitor_(monitor) {}

  void on_search_progress(const Progress& progress, double seconds) override {
    monitor_.on_search_progress(progress, seconds);
  }
  void on_search_end() override { monitor_.on_search_end(); }
  void on_tick(std::uint64_t done, std::uint64_t wanted) override { monitor_.on_tick(done, wanted); }
  bool is_cancelled() override { return monitor_.is_cancelled(); }
  void on_cancellable(bool cancellable) noexcept override { monitor_.on_cancellable(cancellable); }

 private:
  Monitor& monitor_;
};

// A test, with what it takes from the top of its suite.
class TestCase {
 public:
  TestCase(const data::Node& suite, const data::Node& test) : suite_(suite), test_(test) {}

  void run(const project::Modules& modules, Monitor& monitor, TestResult& result, bool& interrupted) const {
    const data::Node* expect = test_.find("expect");
    if (expect == nullptr || expect->entries("what is expected, as in {plan: [approach, hit]}").empty()) {
      test_.fail("this test expects nothing; it needs the key 'expect'");
    }
    const std::optional<std::pair<std::uint64_t, std::uint64_t>> range = seeds();
    project::SearchOptions options = search_options();
    Inputs inputs = read_inputs();
    if (!range) return run_once(modules, monitor, inputs, options, result, interrupted);
    const auto run_seed = [&](std::uint64_t seed, Monitor& listener, TestResult& outcome, bool& was_interrupted) {
      project::SearchOptions seeded = options;
      seeded.seed = seed;
      run_once(modules, listener, inputs, seeded, outcome, was_interrupted);
      for (Mismatch& mismatch : outcome.mismatches) mismatch.expected += fmt::format(", with seed {}", seed);
      return outcome.mismatches.empty();
    };
    if (!run_seed(range->first, monitor, result, interrupted) || range->first == range->second) return;

    // The first seed has given the warnings. The others run side by side, and one that fails runs again to say how.
    inputs.is_checked = true;
    const auto passes = [&](std::uint64_t number, Monitor& listener) {
      TestResult outcome;
      bool was_interrupted = false;
      return run_seed(range->first + 1 + number, listener, outcome, was_interrupted);
    };
    WithoutWarnings quiet(monitor);
    const std::uint64_t passed = first_failure(range->second - range->first, passes, monitor);
    for (std::uint64_t seed = range->first + 1 + passed;; ++seed) {
      if (monitor.is_cancelled()) {
        result.mismatches.push_back({expect->origin(), "every seed", {"the test was interrupted"}});
        interrupted = true;
        return;
      }
      try {
        // It can pass now, if the threads together ran out of memory.
        if (seed > range->second || !run_seed(seed, quiet, result, interrupted)) return;
      } catch (BadInput& input) {
        input.diagnostics.push_back(message_of(Severity::Note, fmt::format("with seed {}", seed)));
        throw;
      }
    }
  }

  // The compiler takes a preference for a file of its own. This moves an error in one to its place in the suite.
  void relocate(Diagnostic& error) const {
    for (const std::string_view key : {"prefer", "require"}) {
      for (const data::Node& text : gather(key)) {
        if (error.file != text.origin()) continue;
        const Diagnostic place = text.file()->error(text.offset(), 0, "");
        const std::uint32_t quote = text.shape() == data::Node::Shape::Quoted ? 1 : 0;
        error.column = place.column + (error.line == 1 ? quote + error.column - 1 : 0);
        error.file = place.file;
        error.line = place.line;
        error.source_line = place.source_line;
      }
    }
  }

 private:
  // What all of its seeds have in common.
  struct Inputs {
    project::SetupData setup;
    std::vector<data::Node> scenarios;
    bool is_checked = false;
  };

  Inputs read_inputs() const { return {setup(), is_run() ? scenarios() : std::vector<data::Node>()}; }

  void run_once(const project::Modules& modules, Monitor& monitor, const Inputs& inputs, project::SearchOptions options,
                TestResult& result, bool& interrupted) const {
    const data::Node& expect = *test_.find("expect");
    project::Project project(modules, monitor);
    if (is_run()) {
      const std::uint64_t ticks = data::read_count(*find("ticks"), 1, simulate::kMostTicks);
      simulate::Run run(project, inputs.setup, inputs.scenarios,
                        {.ticks = ticks, .search = options, .is_checked = inputs.is_checked}, monitor, {&expect, 1});
      result.mismatches = check_run(expect, tolerance(), run);
      interrupted = run.record().end == simulate::RunRecord::End::Interrupt;
      return;
    }
    const project::SetupData& given = inputs.setup;
    project::Setup character(project, given);

    for (const data::Node& file : given.states) {
      if (const data::Node* values = file.find("layers"))
        simulate::write_layers(*values, character.world, character.space.grid(), project.library());
    }
    const data::TaskCall call =
        data::ValueReader(project.library()).read_task(data::parse_call(*find("task")), character.domain);
    character.warn_of_gaps(project, call.task->name);
    options.megabytes = options.megabytes.value_or(PlannerOptions().memory >> 20);
    const project::SearchResult found = project::search(character.state, call, options, monitor);
    result.mismatches = check_plan(expect, tolerance(), found, project.library(), character.domain);
    interrupted = found.stop == project::Stop::Interrupt;
  }

  float tolerance() const {
    constexpr float kDefault = 0.01F;
    const data::Node* node = find("tolerance");
    const float distance = node == nullptr ? kDefault : data::read_float(*node);
    if (node != nullptr && distance < 0) node->fail("a distance cannot be negative");
    return distance;
  }

  // The first and the last. A test's `seed` replaces the suite's `seeds` too.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> seeds() const {
    constexpr std::uint64_t kMostSeeds = 100'000;
    for (const data::Node* level : {&test_, &suite_}) {
      const data::Node* range = level->find("seeds");
      if (range != nullptr && level->find("seed") != nullptr) range->fail("give 'seed' or 'seeds', not both");
      if (level->find("seed") != nullptr) break;
      if (range == nullptr) continue;
      const std::span<const data::Node> ends = range->items("the first and the last seed, as in [1, 20]");
      if (ends.size() != 2) range->fail("give the first and the last seed, as in [1, 20]");
      const std::uint64_t first = data::read_count(ends[0], 0, std::numeric_limits<std::uint64_t>::max() - kMostSeeds);
      return std::pair(first, data::read_count(ends[1], first, first + kMostSeeds - 1));
    }
    return std::nullopt;
  }

  const data::Node* find(std::string_view key) const { return test_.find(key) ? test_.find(key) : suite_.find(key); }

  // The suite's, and then the test's.
  std::vector<data::Node> gather(std::string_view key) const {
    std::vector<data::Node> all;
    for (const data::Node* level : {&suite_, &test_}) {
      if (const data::Node* list = level->find(key))
        std::ranges::copy(data::one_or_list(*list), std::back_inserter(all));
    }
    return all;
  }

  bool is_run() const {
    for (const data::Node* level : {&test_, &suite_}) {
      const data::Node* task = level->find("task");
      const data::Node* ticks = level->find("ticks");
      const data::Node* scenario = level == &test_ ? level->find("scenario") : nullptr;
      if (task != nullptr && (ticks != nullptr || scenario != nullptr)) {
        task->fail("a test plans a 'task', or runs a 'scenario' for some 'ticks', but not both");
      }
      if (task != nullptr || ticks != nullptr) return ticks != nullptr;
      if (scenario != nullptr && suite_.find("ticks") == nullptr) break;
    }
    test_.fail("this test needs the key 'task', to plan it, or 'ticks', to run for that long");
  }

  project::SetupData setup() const {
    project::SetupData data;
    if (const data::Node* agent = find("agent"); agent != nullptr && !agent->is_null()) data.agent = *agent;
    if (const data::Node* loadout = find("loadout"); loadout != nullptr && !loadout->is_null())
      data.loadout = data::map_or_file(*loadout);
    for (const data::Node* level : {&suite_, &test_}) {
      if (const data::Node* files = level->find("state_files")) {
        for (const data::Node& file : data::one_or_list(*files))
          data.states.emplace_back(data::read_data_file(data::read_path(file)))
              .allow_keys({"objects", "state", "map", "up", "marks"});
      }
      if (level == &suite_ || !is_run()) data.states.push_back(*level);
    }
    for (const bool hard : {false, true}) {
      for (const data::Node& text : gather(hard ? "require" : "prefer")) {
        if (!text.is_scalar()) text.fail_expected("a preference in quotes, as in 'quiet: never(did(roar))'");
        data.preferences.push_back({hard, text.text(), text.origin()});
      }
    }
    return data;
  }

  // The test's own objects and values override those of a scenario that it shares with others.
  std::vector<data::Node> scenarios() const {
    std::vector<data::Node> documents = gather("scenario");
    std::ranges::transform(documents, documents.begin(), data::map_or_file);
    std::vector<data::Entry> own;
    std::ranges::copy_if(test_.entries(""), std::back_inserter(own), [](const data::Entry& entry) {
      constexpr std::string_view kKeys[] = {"objects", "state", "map", "up", "marks", "layers"};
      return std::ranges::count(kKeys, entry.key.text()) > 0;
    });
    documents.push_back(data::map_of(test_, std::move(own)));
    return documents;
  }

  project::SearchOptions search_options() const {
    constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
    constexpr std::uint64_t kMostMegabytes = 1 << 16;
    project::SearchOptions options;
    if (const data::Node* seed = find("seed")) options.seed = data::read_count(*seed, 0, kAny);
    if (const data::Node* work = find("work_limit")) options.work = data::read_count(*work, 0, kAny);
    if (const data::Node* memory = find("memory_limit"))
      options.megabytes = data::read_count(*memory, 1, kMostMegabytes);
    return options;
  }

  const data::Node& suite_;
  const data::Node& test_;
};

std::span<const data::Node> read_tests(const data::Node& suite) {
  suite.allow_keys({"files",       "tests",        "task",  "ticks",  "scenario", "agent",  "loadout",
                    "state_files", "objects",      "state", "prefer", "require",  "seed",   "seeds",
                    "work_limit",  "memory_limit", "map",   "up",     "marks",    "layers", "tolerance"});
  const data::Node* list = suite.find("tests");
  const std::span<const data::Node> tests =
      list == nullptr ? std::span<const data::Node>() : list->items("a list of tests");
  if (tests.empty()) (list == nullptr ? suite : *list).fail("this suite has no tests; list them under 'tests'");
  std::set<std::string_view> names;
  for (const data::Node& test : tests) {
    test.allow_keys({"name",        "expect",       "task",  "ticks",  "scenario", "agent",  "loadout",
                     "state_files", "objects",      "state", "prefer", "require",  "seed",   "seeds",
                     "work_limit",  "memory_limit", "map",   "up",     "marks",    "layers", "tolerance"});
    const data::Node* name = test.find("name");
    if (name == nullptr) test.fail("this test needs the key 'name'");
    if (!names.insert(name->scalar("the name of the test")).second) name->fail("another test has this name");
  }
  return tests;
}

project::Modules load_domain(const data::Node& suite, project::Sources inputs, Monitor& monitor) {
  const data::Node* files = suite.find("files");
  if (files == nullptr) suite.fail("a suite needs the key 'files', as in files: [goblin.htn]");
  for (const data::Node& file : data::nonempty_list(*files)) inputs.files.push_back(data::read_path(file));
  return project::load_files(inputs, monitor);
}

SuiteResult run_tests(const std::string& path, const project::Sources& inputs, std::string_view filter,
                      Monitor& monitor) {
  SuiteResult result{path};
  try {
    const data::Node suite = data::read_data_file(path);
    const std::span<const data::Node> tests = read_tests(suite);
    const project::Modules modules = load_domain(suite, inputs, monitor);
    for (const data::Node& test : tests) {
      const std::string& name = test.find("name")->text();
      if (name.find(filter) == std::string::npos || result.interrupted) continue;
      const auto start = std::chrono::steady_clock::now();
      TestResult& outcome = result.tests.emplace_back(TestResult{name});
      const TestCase test_case(suite, test);

      try {
        test_case.run(modules, monitor, outcome, result.interrupted);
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

}  // namespace

Expected<SuiteResult> run_suite(const std::string& path, const std::vector<std::string>& import_folders,
                                std::string_view filter, Monitor& monitor) {
  return guarded([&] { return run_tests(path, {{}, import_folders}, filter, monitor); });
}

}  // namespace dandori::tools::suite
