#include "hddl/read.hpp"

#include <algorithm>
#include <set>

#include "dandori/source_text.hpp"
#include "hddl/networks.hpp"
#include "source_limits.hpp"

namespace dandori::compiler::hddl {
namespace {

constexpr std::string_view kDomainSections[] = {":requirements", ":types",  ":constants", ":predicates",
                                                ":task",         ":method", ":action"};
constexpr std::string_view kProblemSections[] = {":domain", ":requirements", ":objects", ":htn", ":init", ":goal"};
constexpr std::pair<std::string_view, std::string_view> kRefusedSections[] = {
    {":functions", "numeric fluents and action costs"},
    {":metric", "metrics"},
    {":derived", "derived predicates"},
    {":durative-action", "durative actions"},
    {":durative-method", "durative methods"},
    {":constraints", "trajectory constraints"}};

class ModelReader {
 public:
  ModelReader(const Document& domain, const Document* problem, Model& model, Reporter& reporter)
      : domain_(domain), problem_(problem), model_(model), reporter_(reporter), vocabulary_{model} {
    vocabulary_.types.add("object", kObjectType);
    vocabulary_.predicates.add("=", kEquality);
  }

  // Sections may come in any order. A stage begins only if those before it went well, so one mistake gives one error.
  void run() {
    read(&domain_, "", &ModelReader::check_section);
    read(problem_, "", &ModelReader::check_section);
    read(&domain_, ":types", &ModelReader::read_types);
    if (reporter_.has_errors() || !find_ancestors()) return;
    read(&domain_, ":constants", &ModelReader::read_objects);
    read(problem_, ":objects", &ModelReader::read_objects);
    list_members();
    read(&domain_, ":predicates", &ModelReader::read_predicates);
    read(&domain_, ":task", &ModelReader::declare_task);
    read(&domain_, ":action", &ModelReader::declare_task);
    if (reporter_.has_errors()) return;
    read(&domain_, ":action", &ModelReader::read_action);
    read(&domain_, ":method", &ModelReader::read_method);
    read(problem_, ":domain", &ModelReader::read_domain_name);
    read(problem_, ":htn", &ModelReader::read_network);
    read(problem_, ":init", &ModelReader::read_denials);
    read(problem_, ":init", &ModelReader::read_facts);
    read(problem_, ":goal", &ModelReader::read_goal);
    if (problem_ != nullptr && !model_.root) {
      reporter_.error(problem_->source, problem_->name().place(),
                      "the problem has no ':htn'; problems without a task network are not supported");
    }
  }

 private:
  // Each section with that keyword, or all of them.
  void read(const Document* document, std::string_view keyword, void (ModelReader::*read_section)(const Form&)) {
    if (document == nullptr) return;
    document_ = document;
    for (const Form& section : document->form.items.subspan(2)) {
      if (keyword.empty() || section.head() == keyword) attempt([&] { (this->*read_section)(section); });
    }
  }

  template <class Read>
  void attempt(const Read& read_part) {
    if (reporter_.is_full()) return;
    try {
      read_part();
    } catch (const Mistake& mistake) {
      reporter_.error(document_->source, mistake.place, "{}", mistake.message);
    }
  }

  Origin origin_of(const Form& form) const { return {document_ == problem_, form.line, form.column}; }

  void check_section(const Form& section) {
    const auto known = document_ == problem_ ? std::span<const std::string_view>(kProblemSections) : kDomainSections;
    if (std::ranges::find(known, section.head()) != known.end()) return;
    if (section.head().empty()) fail(section, "expected a section, such as '({} ...)'", known.back());
    const Form& keyword = section.items[0];
    const auto is_empty = [](const Form& form) { return form.is_list() && conjuncts(form).empty(); };
    if (keyword.key() == ":constraints" && std::ranges::all_of(section.rest(), is_empty)) return;
    for (const auto& [word, feature] : kRefusedSections) {
      if (keyword.key() == word) refuse(keyword, feature);
    }
    const auto nearest = nearest_name(keyword.key(), known);
    fail(keyword, "a {} has no section '{}'{}", document_->form.items[1].head(), keyword.text,
         nearest ? fmt::format("; did you mean '{}'?", *nearest) : "");
  }

  // To be named as a parent declares a type too.
  Id type_named(const Form& name) {
    const Id id = vocabulary_.types.add(expect_name(name, "the name of a type").key(), model_.types.size());
    if (id == model_.types.size()) model_.types.push_back({name.text, origin_of(name)});
    return id;
  }

  void read_types(const Form& section) {
    for (const auto& [name, parent_name] : typed_names(section.rest())) {
      const Id type = type_named(*name);
      const Id parent = parent_name ? type_named(*parent_name) : kObjectType;
      if (parent == kObjectType) continue;
      if (type == kObjectType) fail(*name, "'{}' is the type of all objects, so it cannot have a parent", name->text);
      model_.types[type].parents.push_back(parent);
    }
  }

  bool find_ancestors() {
    for (Type& type : std::span(model_.types).subspan(1)) {
      if (type.parents.empty()) type.parents = {kObjectType};
    }
    for (Id id = 0; id < model_.types.size(); ++id) {
      Type& type = model_.types[id];
      std::vector<Id>& found = type.ancestors = {id};
      bool is_cycle = false;
      for (std::size_t next = 0; next < found.size() && found.size() <= limits::kTypeDepth; ++next) {
        for (const Id parent : model_.types[found[next]].parents) {
          is_cycle |= parent == id;
          if (found.size() <= limits::kTypeDepth && std::ranges::count(found, parent) == 0) found.push_back(parent);
        }
      }
      if (is_cycle || found.size() > limits::kTypeDepth) {
        reporter_.error(domain_.source, {type.origin.line, type.origin.column}, "the type '{}' {}", type.name,
                        is_cycle ? "is its own subtype"
                                 : fmt::format("has more ancestors than the limit of {}", limits::kTypeDepth - 1));
        return false;
      }
      std::ranges::sort(found);
    }
    return true;
  }

  // An object that is listed again has all the types that it is given.
  void read_objects(const Form& section) {
    for (const auto& [name, type_name] : typed_names(section.rest())) {
      const Id type = type_name ? vocabulary_.types.find(*type_name) : kObjectType;
      const Id id = vocabulary_.objects.add(expect_name(*name, "the name of an object").key(), model_.objects.size());
      if (id == limits::kObjects) fail(*name, "more objects than the limit of {}", limits::kObjects);
      if (id == model_.objects.size()) model_.objects.push_back({name->text, origin_of(*name)});
      if (!model_.is_member(id, type)) model_.objects[id].types.push_back(type);
    }
  }

  void list_members() {
    const auto note_branches = [&](Id type, Id place_in_tree) {
      for (const Id ancestor : model_.types[type].ancestors) {
        if (!model_.is_under(place_in_tree, ancestor)) model_.types[ancestor].is_branch = false;
      }
    };
    for (Id type = 0; type < model_.types.size(); ++type) note_branches(type, type);
    for (Id id = 0; id < model_.objects.size(); ++id) {
      const std::vector<Id>& types = model_.objects[id].types;
      for (const Id type : types) {
        if (type != types[0]) note_branches(type, types[0]);
        for (const Id ancestor : model_.types[type].ancestors) {
          std::vector<Id>& members = model_.types[ancestor].members;
          if (members.empty() || members.back() != id) members.push_back(id);
        }
      }
    }
  }

  void read_predicates(const Form& section) {
    for (const Form& form : section.rest()) attempt([&] { read_predicate(form); });
  }

  void read_predicate(const Form& form) {
    if (expect_list(form, "a predicate").empty()) fail(form, "expected the name of a predicate");
    Predicate predicate{form.items[0].text, origin_of(form.items[0])};
    for (const auto& [name, type] : typed_names(form.rest())) {
      if (!name->text.starts_with('?')) fail(*name, "expected a variable, which begins with '?'");
      predicate.types.push_back(type ? vocabulary_.types.find(*type) : kObjectType);
    }
    if (predicate.types.size() > limits::kTableIndices) {
      fail(form.items[0], "a predicate with more parameters than the limit of {}", limits::kTableIndices);
    }
    vocabulary_.predicates.add_new(form.items[0], model_.predicates.size());
    model_.predicates.push_back(std::move(predicate));
  }

  static const Form& name_of(const Form& section) {
    if (section.items.size() < 2) fail(section, "expected a name after '{}'", section.head());
    return expect_name(section.items[1], "a name");
  }

  static Fields task_fields(const Form& section) {
    const std::span<const Form> forms = section.items.subspan(2);
    if (section.head() == ":action") return {forms, {":parameters", ":precondition", ":effect"}};
    // Some tools give every compound task an empty precondition and effect.
    Fields fields(forms, {":parameters", ":precondition", ":effect"});
    for (const std::string_view keyword : {":precondition", ":effect"}) {
      if (!conjuncts(fields[keyword]).empty()) refuse(fields[keyword], "preconditions and effects of compound tasks");
    }
    return fields;
  }

  void declare_task(const Form& section) {
    const Form& name = name_of(section);
    Task task{name.text, origin_of(name), section.head() == ":action"};
    const Fields fields = task_fields(section);
    task.arity = Scope(vocabulary_, task.variables).declare(expect_list(fields[":parameters"], "parameters")).size();
    if (task.arity > limits::kParameters) fail(name, "more parameters than the limit of {}", limits::kParameters);
    vocabulary_.tasks.add_new(name, model_.tasks.size());
    model_.tasks.push_back(std::move(task));
  }

  void read_action(const Form& section) {
    Task& task = model_.tasks[vocabulary_.tasks.find(section.items[1])];
    const Fields fields = task_fields(section);
    std::vector<Variable> variables;
    Scope scope(vocabulary_, variables);
    scope.declare(fields[":parameters"].items);
    task.precondition.add(scope.condition(fields[":precondition"]));
    scope.add_effects(fields[":effect"], task.effects);
    task.variables = std::move(variables);
  }

  void read_method(const Form& section) {
    const Form& name = name_of(section);
    vocabulary_.methods.add_new(name, method_count_++);
    const Fields fields(section.items.subspan(2),
                        {":parameters", ":task", ":precondition", ":subtasks", ":ordering", ":constraints"});
    if (!fields.has(":task")) fail(name, "the method '{}' has no ':task'", name.text);
    add_method(vocabulary_, fields, name.text, origin_of(name));
  }

  void read_domain_name(const Form& section) {
    const Form& name = name_of(section);
    if (name.key() == domain_.name().key()) return;
    reporter_.warning(problem_->source, name.place(),
                      "the problem is for the domain '{}', but the domain is called '{}'", name.text,
                      domain_.name().text);
  }

  void read_network(const Form& section) {
    if (model_.root) fail(section.items[0], "the problem has a second ':htn'");
    const Form& name = problem_->name();
    model_.root = static_cast<Id>(model_.tasks.size());
    const bool is_taken = vocabulary_.tasks.has(name.key());
    model_.tasks.push_back(
        {is_taken ? model_.keep(fmt::format("problem {}", name.text)) : name.text, origin_of(section)});
    add_method(vocabulary_, Fields(section.rest(), {":parameters", ":subtasks", ":ordering", ":constraints"}), "",
               origin_of(section));
  }

  static bool is_denial(const Form& form) { return form.head() == "not" && form.items.size() == 2; }

  // What is not listed is false anyway, so these can only contradict.
  void read_denials(const Form& section) {
    std::vector<Variable> none;
    const Scope scope(vocabulary_, none);
    for (const Form& form : section.rest()) {
      if (is_denial(form)) attempt([&] { denied_.insert(scope.atom(form.items[1])); });
    }
  }

  void read_facts(const Form& section) {
    std::vector<Variable> none;
    const Scope scope(vocabulary_, none);
    for (const Form& form : section.rest()) {
      if (!is_denial(form)) attempt([&] { read_fact(form, scope); });
    }
  }

  void read_fact(const Form& form, const Scope& scope) {
    if (form.head() == "at" && form.items.size() == 3 && form.items[2].is_list())
      refuse(form, "timed initial literals");
    const Literal fact = scope.atom(form);
    if (denied_.contains(fact)) fail(form, "this fact is also listed with 'not'");
    if (fact.predicate == kEquality) fail(form, "'=' cannot be stated as a fact");
    Predicate& predicate = model_.predicates[fact.predicate];
    ++predicate.fact_count;
    for (std::size_t i = 0; i < fact.terms.size(); ++i) {
      predicate.facts.push_back(fact.terms[i].id);
      if (model_.is_member(fact.terms[i].id, predicate.types[i]) || !mistyped_.emplace(fact.predicate, i).second)
        continue;
      reporter_.warning(problem_->source, form.items[i + 1].place(),
                        "'{}' is not of the type '{}', which '{}' takes here", form.items[i + 1].text,
                        model_.types[predicate.types[i]].name, predicate.name);
    }
  }

  void read_goal(const Form& section) {
    if (section.rest().size() > 1) fail(section.items[2], "a goal is one condition; join several with 'and'");
    for (const Form& form : section.rest()) model_.goal.add(Scope(vocabulary_, model_.goal_variables).condition(form));
  }

  const Document& domain_;
  const Document* problem_;
  Model& model_;
  Reporter& reporter_;
  Vocabulary vocabulary_;
  const Document* document_ = nullptr;
  std::size_t method_count_ = 0;
  std::set<std::pair<Id, std::size_t>> mistyped_;
  std::set<Literal> denied_;
};

}  // namespace

void check_definition(const Form& form) {
  if (form.head() != "define") fail(form.items.empty() ? form : form.items[0], "expected '(define'");
  const Form& title = form.items.size() < 2 ? form : form.items[1];
  if ((title.head() != "domain" && title.head() != "problem") || title.items.size() != 2) {
    fail(title, "expected '(domain NAME)' or '(problem NAME)' after 'define'");
  }
  expect_name(title.items[1], "a name");
}

void read_model(const Document& domain, const Document* problem, Model& model, Reporter& reporter) {
  ModelReader(domain, problem, model, reporter).run();
}

}  // namespace dandori::compiler::hddl
