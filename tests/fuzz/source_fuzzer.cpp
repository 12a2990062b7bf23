// Any text gives a module that the runtime takes, or an error.
#include "dandori/compiler.hpp"
#include "fuzz/fuzz.hpp"

namespace dandori::fuzz {
namespace {

// So that the skills of the combat library find their imports.
constexpr std::string_view kSourcePath = DANDORI_SOURCE_DIR "/domains/combat/fuzzed.htn";

bool may_import_from_elsewhere(std::string_view source) {
  return source.find("\"/") != std::string_view::npos || source.find("../") != std::string_view::npos;
}

Depth run_source(std::string_view source) {
  if (may_import_from_elsewhere(source)) return Depth::Refused;
  return exercise(compile({{kSourcePath, std::string(source)}}));
}

std::vector<std::string> source_seeds() { return without_comments(project_files(".htn"), "//"); }

}  // namespace

Target source_target() { return {"source", source_seeds, run_source, mutate_text}; }

}  // namespace dandori::fuzz
