#include "check/preferences.hpp"

#include <algorithm>

#include "check/built_ins.hpp"

namespace dandori::compiler {
namespace {

using syntax::Kind;

struct Form {
  std::string_view name;
  Op op;
  std::string_view example;
};

constexpr Form kForms[] = {
    {"before", Op::Before, "before(task, condition)"},
    {"at_end", Op::AtEnd, "at_end(condition)"},
    {"minimize", Op::Minimize, "minimize(number)"},
    {"maximize", Op::Maximize, "maximize(number, top)"},
    {"always", Op::Always, "always(condition)"},
    {"never", Op::Never, "never(condition)"},
    {"sometime", Op::Sometime, "sometime(condition)"},
    {"at_most_once", Op::AtMostOnce, "at_most_once(condition)"},
    {"sometime_after", Op::SometimeAfter, "sometime_after(A, B)"},
    {"sometime_before", Op::SometimeBefore, "sometime_before(A, B)"},
    {"always_after", Op::AlwaysAfter, "always_after(A, B)"},
    {"always_before", Op::AlwaysBefore, "always_before(A, B)"},
    {"within_steps", Op::WithinSteps, "within_steps(N, condition)"},
    {"always_within_steps", Op::AlwaysWithinSteps, "always_within_steps(N, A, B)"},
};

const Form* form_of(const syntax::Node& written) {
  const Form* form = std::ranges::find(kForms, written.text, &Form::name);
  return written.kind == Kind::Reference && form != std::end(kForms) ? form : nullptr;
}

bool is_amount(const Form* form) { return form != nullptr && (form->op == Op::Minimize || form->op == Op::Maximize); }

class FormChecker {
 public:
  FormChecker(Context& context, bool is_hard) : context_(context), expressions_(context), is_hard_(is_hard) {}

  Node check(const syntax::Node& written) {
    const Form* form = form_of(written);
    if (form == nullptr) report_no_form(written);
    if (form == nullptr ||
        !expressions_.has_arguments(written, module::shape_of(form->op).first_count(), form->example)) {
      return context_.make(Op::None, written);
    }
    if (is_hard_ && is_amount(form)) {
      context_.error(written, "a `require` is met or broken, so it cannot take an amount such as `{}`; write `prefer`",
                     written.text);
    }
    Nodes parts;
    for (const syntax::Node& argument : written.children) parts.push_back(part(*form, argument, parts.empty()));
    return context_.make(form->op, written, parts);
  }

 private:
  Node part(const Form& form, const syntax::Node& written, bool is_first) {
    const std::string role = in_quotes(form.name);
    if (is_amount(&form)) return expressions_.number(written, role).node;
    if (is_first && form.op == Op::Before) return expressions_.pattern(written.ungrouped());
    if (is_first && (form.op == Op::WithinSteps || form.op == Op::AlwaysWithinSteps)) {
      return expressions_.constant(written, kInt, "the number of steps");
    }
    const syntax::Node& bare = written.ungrouped();
    if (form_of(bare) != nullptr && !bare.children.empty() && expressions_.is_built_in(bare)) {
      if (form.op == Op::Before && is_amount(form_of(bare))) return check(bare);
      context_.error(bare, "`{}` cannot stand inside `{}`; a preference has one form", bare.text, form.name);
      return context_.make(Op::None, bare);
    }
    if (form.op == Op::Before || form.op == Op::AtEnd) return expressions_.typed(written, kBool, role);
    return expressions_.over_time(written, role);
  }

  void report_no_form(const syntax::Node& written) {
    std::vector<std::string_view> names;
    for (const Form& form : kForms) names.push_back(form.name);
    std::string advice = written.kind == Kind::Reference ? did_you_mean(written.text, names) : "";
    if (written.text == "eventually") advice = "; did you mean `sometime`?";
    if (written.kind == Kind::Operator && form_of(written.children[0].ungrouped()) != nullptr) {
      advice = "; forms cannot be combined, so write one preference for each";
    }
    context_.error(written, "a preference needs a form such as `always(C)`, `sometime(C)` or `at_end(C)`{}", advice);
  }

  Context& context_;
  Expressions expressions_;
  bool is_hard_;
};

}  // namespace

void check_preference(const syntax::Node& declaration, Context& context, Nodes& parts) {
  Expressions expressions(context);
  const bool is_hard = declaration.op == Op::Require;
  if (const syntax::Node* when = declaration.find_clause(Op::When)) {
    parts.push_back(context.make(Op::When, *when, {expressions.typed(when->children[0], kBool, "`when`")}));
  }
  if (const syntax::Node* weight = declaration.find_clause(Op::Weight)) {
    if (is_hard) context.error(*weight, "a `require` cannot be broken, so it has no `weight`; write `prefer`");
    parts.push_back(context.make(Op::Weight, *weight, {expressions.number(weight->children[0], "`weight`").node}));
  }
  parts.insert(parts.begin(), FormChecker(context, is_hard).check(declaration.children.back().ungrouped()));
}

std::vector<BuiltInName> built_in_forms() { return names_in_table(kForms); }

}  // namespace dandori::compiler
