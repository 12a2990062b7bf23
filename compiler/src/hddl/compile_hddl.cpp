#include <algorithm>
#include <list>

#include "dandori/source_text.hpp"
#include "emit/encode.hpp"
#include "hddl/emit.hpp"
#include "hddl/passes.hpp"
#include "hddl/read.hpp"
#include "source_limits.hpp"
#include "support/float_mode.hpp"
#include "text/unicode.hpp"
#include "throwing_arena.hpp"

namespace dandori {
namespace compiler::hddl {
namespace {

class HddlCompiler {
 public:
  Compilation run(const std::vector<Input>& inputs, bool strip) {
    for (const Input& input : inputs) load(input);
    if (!reporter_.has_errors() && domain_ == nullptr) {
      const Document none;
      const Document& given = problem_ != nullptr ? *problem_ : none;
      reporter_.error(given.source, given.form.place(), "a problem needs its domain: give both files");
    }
    if (!reporter_.has_errors()) read_model(*domain_, problem_, model_, reporter_);
    if (!reporter_.has_errors()) {
      compile_goal(model_);
      bind_late(model_);
      order_joins(model_);
      check_sizes();
    }
    if (!reporter_.has_errors()) {
      trace_goals(model_);
      result_.module = assemble(strip);
    }
    result_.diagnostics = reporter_.take();
    return std::move(result_);
  }

 private:
  void load(const Input& input) {
    Document& document = documents_.emplace_back();
    Source& source = document.source = {path_text(input.path), "", documents_.size()};
    result_.files_read.push_back(input.path);
    std::vector<Diagnostic> errors;
    const std::optional<std::string> bytes =
        input.contents ? input.contents : read_file(input.path, limits::kHddlBytes, errors);
    std::optional<std::string> text = bytes ? decode_text(*bytes, source.file, errors) : std::nullopt;
    reporter_.add_errors(source, errors);
    if (!text) return;
    source.text = std::move(*text);
    try {
      document.form = read_forms(source.text, arena_);
      check_definition(document.form);
      const Document*& role = document.is_problem() ? problem_ : domain_;
      if (std::exchange(role, &document) != nullptr) {
        fail(document.form.items[1], "this is a second {}: give one domain and one problem",
             document.form.items[1].head());
      }
    } catch (const Mistake& mistake) {
      reporter_.error(source, mistake.place, "{}", mistake.message);
    }
  }

  void check_sizes() {
    for (const Task& task : model_.tasks) {
      for (const Method& method : task.methods) {
        if (std::max(task.arity, method.picks.size()) <= limits::kParameters) continue;
        reporter_.error((method.origin.in_problem ? problem_ : domain_)->source,
                        {method.origin.line, method.origin.column},
                        "more variables are in use at once here than the limit of {}", limits::kParameters);
      }
    }
  }

  std::vector<std::byte> assemble(bool strip) {
    const auto declarations = emit_declarations(model_, arena_);
    std::vector<module::Unit> units;
    for (const Document* document : {domain_, problem_}) {
      if (document == nullptr) continue;
      const std::filesystem::path& path = result_.files_read[document->source.number - 1];
      units.push_back({model_.keep(normalise(path_text(path.stem()))),
                       model_.keep(normalise(path_text(path.filename()))), declarations[units.size()]});
    }
    return encode({units}, strip);
  }

  ThrowingArena arena_;
  Reporter reporter_;
  std::list<Document> documents_;
  const Document* domain_ = nullptr;
  const Document* problem_ = nullptr;
  Model model_;
  Compilation result_;
};

}  // namespace
}  // namespace compiler::hddl

Compilation compile_hddl(const std::vector<Input>& inputs, const CompileOptions& options) {
  const detail::StandardFloatMode mode;
  return compiler::hddl::HddlCompiler().run(inputs, options.strip);
}

}  // namespace dandori
