#include "checked_project.hpp"

#include "analysis/lost_fractions.hpp"
#include "analysis/sizes.hpp"
#include "analysis/space_limits.hpp"
#include "analysis/warnings.hpp"
#include "check/declarations.hpp"
#include "dandori/source_text.hpp"
#include "emit/assemble.hpp"
#include "support/float_mode.hpp"
#include "syntax/parse.hpp"
#include "text/unicode.hpp"

namespace dandori {
namespace compiler {

CheckedProject::CheckedProject(const std::vector<Input>& inputs, const CompileOptions& options,
                               const OutsidePreferences* outside)
    : options_(options), symbols_(loaded(inputs), reporter_) {
  if (outside != nullptr) add_outside_preferences(*outside);
  for (File& file : project_.files) {
    if (!file.is_source || file.same_as != nullptr) continue;
    check_source(file, symbols_, file.is_outside ? query_ : nullptr, project_.arena, reporter_);
  }
  analyse();
}

void CheckedProject::analyse() {
  const Dependencies dependencies = find_dependencies(project_, symbols_, query_, reporter_);
  if (reporter_.has_errors()) return;
  const Constants constants(symbols_, dependencies);
  check_sizes(symbols_, dependencies, constants, reporter_);
  if (reporter_.has_errors()) return;
  check_space_limits(symbols_, dependencies, constants, reporter_);
  check_lost_fractions(symbols_, dependencies, constants, reporter_);
  if (reporter_.has_errors()) return;
  Warner warner(symbols_, dependencies, constants, !options_.separate, reporter_);
  for (const Definition& definition : dependencies.definitions) {
    if (definition.file->is_source && is_output(*definition.file)) warner.check(definition);
  }
}

Project& CheckedProject::loaded(const std::vector<Input>& inputs) {
  load(inputs, options_, project_, reporter_);
  return project_;
}

void CheckedProject::add_outside_preferences(const OutsidePreferences& outside) {
  query_ = &symbols_.open_query(outside);
  for (const OutsidePreferences::Preference& preference : outside.preferences) {
    File& file = project_.add_file(preference.label);
    file.name = file.path = project_.arena.join({normalise(preference.label)});
    file.is_outside = true;
    std::vector<Diagnostic> errors;
    if (std::optional<std::string> text = decode_text(preference.text, preference.label, errors)) {
      file.source.text = std::move(*text);
      file.tree = syntax::parse_outside_preference(file.source, preference.hard ? Op::Require : Op::Prefer,
                                                   project_.arena, reporter_);
    }
    reporter_.add_errors(file.source, errors);
    symbols_.declare_outside_preference(file);
  }
}

bool CheckedProject::is_output(const File& file) const {
  return query_ != nullptr ? file.is_outside : file.is_input || !options_.separate;
}

Compilation CheckedProject::finish() {
  Compilation result;
  if (!reporter_.has_errors()) {
    result.module = assemble(
        project_, [&](const File& file) { return is_output(file); }, options_.strip, reporter_);
  }
  result.diagnostics = reporter_.take();
  result.files_read = project_.files_read;
  return result;
}

}  // namespace compiler

Compilation compile(const std::vector<Input>& inputs, const CompileOptions& options) {
  const detail::StandardFloatMode mode;
  return compiler::CheckedProject(inputs, options).finish();
}

Compilation compile_preferences(const std::vector<Input>& modules, const OutsidePreferences& outside) {
  const detail::StandardFloatMode mode;
  return compiler::CheckedProject(modules, {}, &outside).finish();
}

}  // namespace dandori
