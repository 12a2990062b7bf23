// Each allocation of a piece of work is made to fail in turn. The work has to give an error that names memory, or else
// the very result that it gives with enough.
#include <cstdlib>
#include <functional>
#include <new>

#include "tools/camp.hpp"
#include "tools/codegen/api.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace {

struct Heap {
  std::size_t calls = 0;
  std::size_t first_failure = 0;  // from 1; 0 for none
  std::size_t last_failure = 0;
  std::ptrdiff_t in_use = 0;
} heap;

// Not inlined, or GCC would see `new` paired with `free`.
[[gnu::noinline]] void* take_memory(std::size_t size) noexcept {
  if (++heap.calls >= heap.first_failure && heap.calls <= heap.last_failure) return nullptr;
  ++heap.in_use;
  return std::malloc(size == 0 ? 1 : size);
}

[[gnu::noinline]] void give_memory(void* memory) noexcept {
  if (memory != nullptr) --heap.in_use;
  std::free(memory);
}

}  // namespace

// Every form, since a sanitizer has its own of each.
void* operator new(std::size_t size) {
  void* memory = take_memory(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return take_memory(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return take_memory(size); }
void operator delete(void* memory) noexcept { give_memory(memory); }
void operator delete[](void* memory) noexcept { give_memory(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { give_memory(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { give_memory(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { give_memory(memory); }
void operator delete[](void* memory, const std::nothrow_t& /*tag*/) noexcept { give_memory(memory); }

namespace dandori::tools::testing {
namespace {

class OutOfMemory : public Camp {
 protected:
  // It calls entry points only, and writes what they give to the sink.
  using Work = std::function<Expected<void>(TextSink&)>;

  // From a module, which leaves the compiler's many allocations to a test of their own.
  void SetUp() override {
    sources_.files = {write("camp.htnb", *project::load_modules(sources_, monitor_).or_throw().modules[0].contents)};
  }

  static void fail_each_allocation(const Work& work, bool may_leak = false) {
    StringSink wanted;
    work(wanted).or_throw();
    StringSink again;
    heap.calls = 0;
    work(again).or_throw();
    const std::size_t count = heap.calls;
    std::size_t failures = 0;
    for (std::size_t call = 1; call <= count && !HasFailure(); ++call) {
      // Memory may come back once the work has begun to unwind, or it may not.
      for (const std::size_t last : {call, SIZE_MAX}) {
        const std::ptrdiff_t in_use = heap.in_use;
        failures += fails_between(call, last, work, wanted.text) ? 1 : 0;
        EXPECT_TRUE(may_leak || heap.in_use == in_use) << "a leak after allocation " << call;
      }
    }
    EXPECT_GT(failures, count);
  }

  Monitor monitor_;

 private:
  static bool fails_between(std::size_t first, std::size_t last, const Work& work, const std::string& wanted) {
    StringSink text;
    heap = {0, first, last, heap.in_use};
    const Expected<void> result = work(text);
    heap.last_failure = 0;
    if (result) {
      EXPECT_EQ(text.text, wanted) << "after allocation " << first;
      return false;
    }
    const std::string& message = result.failure().diagnostics()[0].message;
    EXPECT_NE(message.find("memory"), std::string::npos) << message << ", after allocation " << first;
    return true;
  }
};

Expected<void> explain_as_text(const explain::Request& request, Monitor& monitor, TextSink& out) {
  auto explained = explain::explain(request, monitor);
  if (!explained) return std::move(explained).take_failure();
  return report::print_explanation(explained->explanation, *explained->library, out);
}

TEST_F(OutOfMemory, InExplainingChoices) {
  explain::Request request = why_not("");
  request.why_not.reset();
  fail_each_allocation([&](TextSink& out) { return explain_as_text(request, monitor_, out); });
}

TEST_F(OutOfMemory, InExplainingWhyNot) {
  for (const char* pattern : {"dine.raw", "dine.feast"}) {
    explain::Request request = why_not(pattern);
    request.choices = false;
    fail_each_allocation([&](TextSink& out) { return explain_as_text(request, monitor_, out); });
  }
}

TEST_F(OutOfMemory, InExplainingACapture) {
  simulate::Request run = scenario(4);
  run.capture_at = 4;
  const std::string path = write("camp.htnc", simulate::simulate(run, monitor_).or_throw().capture.bytes);
  const explain::Request request = {.sources = sources_, .search = kSmallSearch, .capture = path};
  fail_each_allocation([&](TextSink& out) { return explain_as_text(request, monitor_, out); });
}

Expected<void> run_as_text(const simulate::Request& request, Monitor& monitor, TextSink& out) {
  auto run = simulate::simulate(request, monitor);
  if (!run) return std::move(run).take_failure();
  return report::print_timeline(run->record, run->shown, out);
}

TEST_F(OutOfMemory, InAScenario) {
  simulate::Request request = scenario(8);
  request.capture_at = 8;
  request.scenarios = {write("plain.yaml", R"(
actions: {Eat: {ticks: 2}}
events: [{tick: 1, spawn: {Food: nuts}}, {tick: 5, remove: nuts, force: feed}]
)")};
  fail_each_allocation([&](TextSink& out) { return run_as_text(request, monitor_, out); });
}

TEST_F(OutOfMemory, InAScenariosFormulas) {
  // They are compiled, so they can leak as InCompiling does.
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leaks_are_expected;
#endif
  const simulate::Request request = scenario(8);
  fail_each_allocation([&](TextSink& out) { return run_as_text(request, monitor_, out); }, true);
}

TEST_F(OutOfMemory, InPlanningAndInspecting) {
  const project::SetupRequest setup = {
      .states = {write("state.yaml", "objects: {Food: [nuts]}\nstate: {stock: {nuts: 2}}\n")}};
  const std::optional<Snippet> task = Snippet{"task", "dine"};
  const project::Modules modules = project::load_modules(sources_, monitor_).or_throw();
  fail_each_allocation([&](TextSink& out) { return report::print_module(modules.modules[0], out); });
  fail_each_allocation([&](TextSink& out) -> Expected<void> {
    auto character = project::load_character(modules, setup, monitor_);
    if (!character) return std::move(character).take_failure();
    auto result = project::plan(**character, task, kSmallSearch, monitor_);
    if (!result) return std::move(result).take_failure();
    return report::print_plan(result->search, result->call, (*character)->project.library(), out);
  });
}

TEST_F(OutOfMemory, InCompiling) {
  // ANTLR's runtime holds some objects by plain pointers, which an exception can lose.
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leaks_are_expected;
#endif
  const project::Sources small = {{write("small.htn", "var hp: int = 1\nprimitive rest { effect { hp += 1 } }\n")}};
  const project::Sources hddl = {
      {write("small.hddl", "(define (domain d) (:predicates (p)) (:action a :parameters () :effect (p)))")}};
  const codegen::HeaderOptions options = {"small.hpp"};
  for (const project::Sources* sources : {&small, &hddl}) {
    fail_each_allocation(
        [&](TextSink& out) -> Expected<void> {
          auto modules = project::load_modules(*sources, monitor_);
          if (!modules) return std::move(modules).take_failure();
          auto linked = project::link_all(*modules, monitor_);
          if (!linked) return std::move(linked).take_failure();
          auto header = codegen::cpp_header(**linked, options);
          if (!header) return std::move(header).take_failure();
          return guarded([&] { out.write(*header); });
        },
        sources == &small);
  }
}

}  // namespace
}  // namespace dandori::tools::testing
