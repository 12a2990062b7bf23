// Compiling and checking projects of growing size. The bytes per second should stay level.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <string>

#include "dandori/compiler.hpp"
#include "tools/codegen/api.hpp"
#include "tools/project/api.hpp"

namespace {

constexpr std::string_view kBase = R"(
enum Clip { Swing, Thrust, Block }
type Enemy capacity 16
var target: Enemy
var stamina: int = 10
var has_clip(Clip): bool = true
shared var health(Enemy): int = 100
extern def range_to(e: Enemy): float
extern action Play(clip: Clip)
extern action MoveTo(e: Enemy)
primitive approach(e: Enemy) { cost range_to(e)  action MoveTo(e) }
compound attack(e: Enemy) { method wait { fallback } }
)";

std::string skill(std::int64_t number) {
  return fmt::format(R"(
skill Skill{0}(clip: Clip, damage: int = {0}) when has_clip(clip) {{
  var uses: int
  def finishes(e: Enemy): bool = health(e) <= damage
  primitive hit(e: Enemy) {{
    pre stamina > 0 and range_to(e) < 2.5
    cost 1 + uses * 0.5
    cooldown 4
    effect {{ uses += 1  stamina -= 1 }}
    expect {{ health(e) -= damage }}
    action Play(clip)
  }}
  extend attack(e: Enemy) {{
    method in_reach {{ do hit(e) }}
    method close_in {{ pre not finishes(e)  do approach(e), hit(e) }}
  }}
  prefer finisher when target != none weight 2: sometime(starts(hit(target)) and finishes(target))
}}
agent Agent{0} {{ use Skill{0}(Swing) as first  use Skill{1}(Thrust, damage = 3) as second }}
)",
                     number, number / 2);
}

void run(benchmark::State& state, const std::vector<dandori::Input>& inputs) {
  std::size_t source_bytes = 0;
  for (const dandori::Input& input : inputs) source_bytes += input.contents.value_or("").size();
  std::size_t module_bytes = 0;
  while (state.KeepRunning()) {
    const dandori::Compilation compilation = dandori::compile(inputs);
    if (!compilation) return state.SkipWithError(dandori::render(compilation.diagnostics[0]).c_str());
    module_bytes = compilation.module.size();
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(source_bytes));
  state.counters["module/source"] = static_cast<double>(module_bytes) / static_cast<double>(source_bytes);
}

void skills_in_one_file(benchmark::State& state) {
  std::string text(kBase);
  for (std::int64_t i = 0; i < state.range(0); ++i) text += skill(i);
  run(state, {{"project.htn", text}});
}

void skills_in_a_file_each(benchmark::State& state) {
  std::vector<dandori::Input> inputs = {{"base.htn", std::string(kBase)}};
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    inputs.push_back({fmt::format("skill{}.htn", i),
                      fmt::format("import \"base.htn\"\nimport \"skill{}.htn\"\n{}", i / 2, skill(i))});
  }
  run(state, inputs);
}

// What `compile --header` does after compiling. The top level grows with the number of agents.
void agents_and_header(benchmark::State& state) {
  namespace tools = dandori::tools;
  std::string text(kBase);
  for (std::int64_t i = 0; i < state.range(0); ++i)
    text += skill(i) + fmt::format("var v{0}: int\nprimitive p{0} {{ effect {{ v{0} += 1 }} }}\n", i);
  const dandori::Compilation compilation = dandori::compile({{"project.htn", text}});
  const std::string module(reinterpret_cast<const char*>(compilation.module.data()), compilation.module.size());
  tools::Monitor quiet;
  while (state.KeepRunning()) {
    const auto project = tools::project::link_all({.modules = {{"project.htnb", module}}}, quiet);
    if (!project || !tools::codegen::cpp_header(**project, {"project.hpp"})) return state.SkipWithError("it failed");
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}

BENCHMARK(agents_and_header)->RangeMultiplier(10)->Range(100, 10'000)->Unit(benchmark::kMillisecond);
BENCHMARK(skills_in_one_file)->RangeMultiplier(10)->Range(100, 10'000)->Unit(benchmark::kMillisecond);
BENCHMARK(skills_in_a_file_each)->RangeMultiplier(10)->Range(100, 10'000)->Unit(benchmark::kMillisecond);

}  // namespace
