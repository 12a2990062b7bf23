#include "emit/assemble.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/same_nodes.hpp"
#include "emit/encode.hpp"
#include "source_limits.hpp"

namespace dandori::compiler {
namespace {

using module::Node;

void check_copy(const File& unit, Reporter& reporter) {
  const File& source = unit.original();
  if (unit.is_source || !source.is_source || std::ranges::equal(unit.declarations, source.declarations, is_same))
    return;
  const Node& first =
      *std::ranges::find_if(source.declarations, [](const Node& node) { return node.op != module::Op::Import; });
  reporter.error(source.source, source.place_of(first),
                 "`{}` is declared twice: in {} and in {}, which holds another version of this file; compile that "
                 "module again, or with `--separate`",
                 first.text, source.source.file, unit.source.file);
}

}  // namespace

std::vector<std::byte> assemble(Project& project, const std::function<bool(const File&)>& is_wanted, bool strip,
                                Reporter& reporter) {
  std::vector<const File*> files;
  std::unordered_map<const File*, std::uint32_t> targets;
  for (const File& file : project.files) {
    check_copy(file, reporter);
    if (is_wanted(file) && targets.try_emplace(&file.original(), static_cast<std::uint32_t>(files.size() + 1)).second) {
      files.push_back(&file.original());
    }
  }
  if (reporter.has_errors()) return {};

  std::vector<module::Unit> units;
  for (const File* file : files) {
    std::vector<std::uint32_t> imports;
    for (const Import& import : file->imports) {
      const auto target = import.file == nullptr ? targets.end() : targets.find(&import.file->original());
      imports.push_back(target == targets.end() ? 0 : target->second);
    }
    units.push_back({file->name, file->path, file->declarations, project.arena.copy(imports)});
  }
  std::vector<std::byte> bytes = encode({units}, strip);
  if (bytes.size() <= limits::kModuleBytes) return bytes;
  reporter.error(files[0]->source, {}, "the module would be over the limit of {} MB", limits::kModuleBytes >> 20);
  return {};
}

}  // namespace dandori::compiler
