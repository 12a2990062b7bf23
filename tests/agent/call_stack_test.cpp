// What the runtime does to the host's call stack: a crash reporter can walk it, and the limits keep it short.
#ifdef __linux__
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>

#include <algorithm>
#include <array>

#include "agent/game.hpp"
#include "module/limits.hpp"
#include "support/assert.hpp"

namespace dandori::testing_agents {
namespace {

bool backtrace_has_main() {
  std::array<void*, 256> frames;
  const int count = backtrace(frames.data(), frames.size());
  return std::any_of(frames.begin(), frames.begin() + count, [](void* frame) {
    Dl_info symbol;
    return dladdr(frame, &symbol) != 0 && symbol.dli_sname != nullptr && std::string_view(symbol.dli_sname) == "main";
  });
}

TEST(CallStack, ABacktraceFromInsideAnActionReachesMain) {
  Game game(R"(
    extern action Swing
    primitive swing { action Swing }
    compound fight { do swing }
    goal attack { score 1  run plan(fight) }
    agent A {})",
            {{{"Swing", kEndless}}});
  std::map<std::string_view, bool> reaches_main;
  game.on_action = [&](std::string_view callback, ActionCall&) { reaches_main[callback] = backtrace_has_main(); };
  game.run(2);
  must(game.crowd->stop(game.agent));
  EXPECT_EQ(reaches_main, (std::map<std::string_view, bool>{{"start", true}, {"tick", true}, {"abort", true}}));
}

// The bytes of its stack that a thread uses for `body`, found by which of them no longer hold a pattern.
std::size_t stack_taken_by(std::function<void()> body) {
  constexpr std::byte kUntouched{0xA5};
  std::vector<std::byte> stack(std::size_t{16} << 20, kUntouched);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run, &body) != 0) throw std::runtime_error("no thread");
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return static_cast<std::size_t>(stack.end() -
                                  std::ranges::find_if(stack, [](std::byte at) { return at != kUntouched; }));
}

// "{}" in `part` is the number of that copy, from 1, and "{-}" that of the one before.
std::string chain_of(const std::string& part, std::uint32_t count) {
  std::string text;
  for (std::uint32_t number = 1; number <= count; ++number) {
    std::string copy = part;
    if (const auto at = copy.find("{-}"); at != std::string::npos) copy.replace(at, 3, std::to_string(number - 1));
    if (const auto at = copy.find("{}"); at != std::string::npos) copy.replace(at, 2, std::to_string(number));
    text += copy;
  }
  return text;
}

// Each has a def `deep` and a behaviour `Deep`. One of those, or an effect, is near the limit of its nesting.
std::vector<std::string> deepest_declarations() {
  const std::string shallow_def = "\ndef deep: int = n\n";
  const std::string shallow_behavior = "\nbehavior Deep { plan(job) }\n";
  const auto defs = [&](const std::string& each, std::uint32_t count) {
    return "def d0: int = n\n" + chain_of(each, count) + "def deep: int = d" + std::to_string(count) + shallow_behavior;
  };
  const auto behaviors = [&](const std::string& body, std::uint32_t levels_of_each) {
    const std::uint32_t count = (limits::kBehaviorDepth - 20) / levels_of_each;
    return "behavior B0 { plan(job) }\n" + chain_of("behavior B{} { " + body + " }\n", count) + "behavior Deep { B" +
           std::to_string(count) + " }" + shallow_def;
  };
  return {
      "def deep: int = n" + chain_of(" + n", 990) + shallow_behavior,
      "def deep: int = " + chain_of("if n == {} then n else ", 990) + "n" + shallow_behavior,
      "def deep: int = if " + chain_of("n == {} implies ", 990) + "n == 0 then 1 else 0" + shallow_behavior,
      defs("def d{}: int = d{-}\n", 1100),
      defs("def d{}: int = abs(d{-})\n", 550),
      defs("def d{}: int = sum(e: One, d{-})\n", 550),
      "const c0: int = 1\n" + chain_of("const c{}: int = c{-}\n", 1100) + "def deep: int = c1100" + shallow_behavior,
      "primitive unused { effect { " + chain_of("if n == {} { n = 0 } else ", 500) + "{ n = 0 } } }" + shallow_def +
          shallow_behavior,
      behaviors("B{-}", 1),
      behaviors("parallel { B{-}  wait(9) }", 2),
      behaviors("repeat { B{-} }", 2),
      behaviors("random { weight(1) { B{-} } }", 3),
      behaviors("utility { score(1) { B{-} } }", 3),
      behaviors("machine { state s { B{-} } }", 3)};
}

TEST(CallStack, TheDeepestDomainsFitOneMegabyte) {
  if (detail::kAssertionsAreOn) GTEST_SKIP() << "the promise is for release builds";
  for (const std::string& declarations : deepest_declarations()) {
    const Bytes module = module_of(declarations + R"(
      enum One { Only }
      var n: int
      extern action Act
      primitive act { pre deep >= 0  cost deep  action Act }
      compound job { do act }
      goal only { score 1 + deep  run Deep }
      agent A {})");
    std::string trace;
    const std::size_t bytes = stack_taken_by([&] {
      Game game(module, {{{"Act", {2}}}});
      game.run(1);
      game.restore(game.save());
      trace = game.run(2);
      must(game.crowd->remove(game.agent));
    });
    SCOPED_TRACE(declarations.substr(0, 100));
    EXPECT_NE(trace.find("2 Act:success"), std::string::npos) << trace;
    EXPECT_LT(bytes, 1'000'000U);
  }
}

}  // namespace
}  // namespace dandori::testing_agents
#endif
