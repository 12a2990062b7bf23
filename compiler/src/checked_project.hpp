// The compiler's passes in order: load, declare, check, analyse and assemble. It keeps all that they learn, since an
// editor wants the trees and the symbols and not only the module.
#pragma once

#include "check/symbols.hpp"

namespace dandori::compiler {

class CheckedProject {
 public:
  CheckedProject(const std::vector<Input>& inputs, const CompileOptions& options,
                 const OutsidePreferences* outside = nullptr);

  // Each source has its syntax tree and the meaning of its names, also after errors.
  const Project& project() const { return project_; }
  const Symbols& symbols() const { return symbols_; }

  // The module and the diagnostics. Call it once.
  Compilation finish();

 private:
  Project& loaded(const std::vector<Input>& inputs);
  void add_outside_preferences(const OutsidePreferences& outside);
  void analyse();
  bool is_output(const File& file) const;

  CompileOptions options_;
  Reporter reporter_;
  Project project_;
  Symbols symbols_;
  const Scope* query_ = nullptr;
};

}  // namespace dandori::compiler
