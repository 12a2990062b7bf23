// The second step for HDDL: from the forms of a domain and a problem to a Model. Mistakes and unsupported features are
// reported here, while they still have their places.
#pragma once

#include "hddl/forms.hpp"
#include "hddl/model.hpp"

namespace dandori::compiler::hddl {

// A file, which is "(define (domain NAME) ...)" or "(define (problem NAME) ...)".
struct Document {
  Source source;
  Form form;

  bool is_problem() const { return form.items[1].head() == "problem"; }
  const Form& name() const { return form.items[1].items[1]; }
};

// Throws a Mistake unless the form is a Document's.
void check_definition(const Form& form);

// The problem may be null. After an error the model is of no use.
void read_model(const Document& domain, const Document* problem, Model& model, Reporter& reporter);

}  // namespace dandori::compiler::hddl
