// Any text gives a module that the runtime takes, or an error.
#include <algorithm>

#include "dandori/compiler.hpp"
#include "fuzz/exercise.hpp"

namespace dandori::fuzz {
namespace {

// So that the skills of the combat library find their imports.
constexpr std::string_view kSourcePath = DANDORI_SOURCE_DIR "/domains/combat/fuzzed.htn";

bool may_import_from_elsewhere(std::string_view source) {
  return source.find("\"/") != std::string_view::npos || source.find("../") != std::string_view::npos;
}

Depth run_source(std::string_view source) {
  if (may_import_from_elsewhere(source)) return Depth::Refused;
  const Compilation compiled = compile({{kSourcePath, std::string(source)}});
  for (const Diagnostic& diagnostic : compiled.diagnostics) expect(!render(diagnostic).empty(), "a message has text");
  const bool has_error = std::ranges::count(compiled.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
  expect(has_error == !compiled, "there is a module or an error");
  if (!compiled) return Depth::Refused;
  const Depth depth = exercise(compiled.module);
  expect(depth != Depth::Refused, "the runtime loads what the compiler writes");
  return depth;
}

// Comments would take most of the mutations.
std::vector<std::string> sources_without_comments() {
  std::vector<std::string> sources = project_files(".htn");
  for (std::string& source : sources) {
    for (std::size_t at = source.find("//"); at != std::string::npos; at = source.find("//", at)) {
      source.erase(at, source.find('\n', at) - at);
    }
  }
  return sources;
}

}  // namespace

Target source_target() { return {"source", sources_without_comments, run_source, mutate_text}; }

}  // namespace dandori::fuzz
