#include "editor/completion.hpp"

#include <algorithm>
#include <unordered_set>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"
#include "syntax/keywords.hpp"

namespace dandori::editor {
namespace {

using compiler::Space;

class Completer {
 public:
  Completer(const Cursor& cursor, const LocatedText& text, const Index& index)
      : cursor_(cursor), text_(text), index_(index), top_(index.symbols().top()) {}

  std::vector<Meaning> complete() {
    const bool is_bare = cursor_.qualifier.empty();
    if (is_bare) add_bindings();
    const compiler::Symbol* owner = top_.find(Space::Skill, cursor_.owner);
    if (owner != nullptr && cursor_.wanted != Wanted::Compound) add_scope(*owner->members, cursor_.qualifier);
    add_scope(top_, cursor_.qualifier);
    if (is_bare)
      add_built_ins();
    else
      add_after_dot();
    return std::move(meanings_);
  }

 private:
  void add(Meaning meaning) {
    if (names_.insert(meaning.name).second) meanings_.push_back(std::move(meaning));
  }

  void add_word(std::string_view word, Category category, std::string_view example, std::string_view what) {
    add({std::string(word), category, std::string(example), std::string(what)});
  }

  bool wants_value() const {
    return cursor_.wanted == Wanted::Value || cursor_.wanted == Wanted::ValueOrEvent ||
           cursor_.wanted == Wanted::Source;
  }

  // Null if there is none.
  const compiler::Symbol* find_value(std::string_view path) const {
    const compiler::Symbol* owner = top_.find(Space::Skill, cursor_.owner);
    const compiler::Symbol* inner = owner == nullptr ? nullptr : owner->members->find_path(Space::Value, path);
    return inner != nullptr ? inner : top_.find(Space::Value, path);
  }

  void add_parts() {
    for (const std::string_view part : {"x", "y", "z"})
      add_word(part, Category::Member, fmt::format("v.{}: float", part), "a part of a vector");
  }

  // What follows the name of a vector or a sense.
  void add_after_dot() {
    const std::string_view head(cursor_.qualifier.data(), cursor_.qualifier.size() - 1);
    const compiler::Symbol* symbol = find_value(head);
    const auto local = std::ranges::find(cursor_.locals, head, &Cursor::Binding::name);
    // Only a declared type is known here.
    const bool may_be_vector = local != cursor_.locals.end()
                                   ? local->heading.ends_with(": vec3") || local->heading.find(':') == std::string::npos
                                   : symbol != nullptr && symbol->type == compiler::kVector;
    if (may_be_vector && (wants_value() || cursor_.wanted == Wanted::Statement)) add_parts();
    if (symbol == nullptr || symbol->op() != module::Op::Sense) return;
    if (wants_value()) add_all(compiler::sense_readings(), Category::Function, "what a sense knows");
    if (cursor_.wanted != Wanted::Event && cursor_.wanted != Wanted::ValueOrEvent) return;
    for (const std::string_view event : compiler::kSenseEvents)
      add_word(event, Category::Event, fmt::format("{}(a)", event), "an event of a sense");
  }

  void add_bindings() {
    for (const Cursor::Binding& state : cursor_.states) {
      add({std::string(state.name), Category::State, state.heading, "a state", {}, text_.span_of(state.place)});
    }
    if (const compiler::Symbol* skill = top_.find(Space::Skill, cursor_.used_skill)) {
      for (const compiler::Symbol* member : skill->members->symbols()) {
        if (member->op() == module::Op::SkillParameter) add(index_.meaning_of(*member));
      }
    }
    if (const compiler::Symbol* query = find_value(cursor_.called); query != nullptr && query->is_query()) {
      for (const compiler::Parameter& parameter : query->parameters)
        add_word(parameter.name, Category::Local, fmt::format("{}: {}", parameter.name, parameter.type.name()),
                 fmt::format("a parameter of `{}`", query->name));
    }
    if (!wants_value()) return;
    for (auto local = cursor_.locals.rbegin(); local != cursor_.locals.rend(); ++local) {
      add({std::string(local->name), Category::Local, local->heading, "a local name", {}, text_.span_of(local->place)});
    }
  }

  bool is_wanted(const compiler::Symbol& symbol) const {
    switch (cursor_.wanted) {
      case Wanted::Variable: return symbol.is_variable();
      case Wanted::Statement: return symbol.is_variable() || symbol.op() == module::Op::Layer;
      case Wanted::Node: return symbol.space == Space::Behavior;
      case Wanted::Type: return symbol.space == Space::Type;
      case Wanted::ValueOrEvent:
      case Wanted::Source:
      case Wanted::Value:
        return symbol.space == Space::Value || symbol.space == Space::Member ||
               (symbol.space == Space::Event && cursor_.wanted == Wanted::ValueOrEvent);
      case Wanted::List: return symbol.is_list;
      case Wanted::Resource: return symbol.space == Space::Resource;
      case Wanted::Event: return symbol.space == Space::Event || symbol.op() == module::Op::Sense;
      case Wanted::Task: return symbol.space == Space::Task;
      case Wanted::Compound: return symbol.op() == module::Op::Compound;
      case Wanted::Pattern: return symbol.space == Space::Task || symbol.space == Space::Method;
      case Wanted::Skill: return symbol.op() == module::Op::Skill;
      case Wanted::Tag: return symbol.space == Space::Tag;
      default: return false;
    }
  }

  // Any instance in it may have one.
  static bool has_sense(const compiler::Symbol* skill) {
    return skill != nullptr && skill->members != nullptr &&
           std::ranges::any_of(skill->members->symbols(), [](const compiler::Symbol* member) {
             return member->op() == module::Op::Sense || member->op() == module::Op::Use;
           });
  }

  // What stands behind the symbol's name and a dot, if anything that is wanted can.
  const compiler::Scope* scope_behind(const compiler::Symbol& symbol) const {
    const Wanted wanted = cursor_.wanted;
    if (symbol.op() == module::Op::Enum) return wants_value() ? symbol.members.get() : nullptr;
    if (symbol.op() == module::Op::Skill) return wanted == Wanted::Pattern ? symbol.members.get() : nullptr;
    const bool reaches_in = wanted == Wanted::Statement || wanted == Wanted::Variable || wanted == Wanted::Node ||
                            wants_value() || wanted == Wanted::List || wanted == Wanted::Task ||
                            wanted == Wanted::Pattern || (wanted == Wanted::Event && has_sense(symbol.target));
    return symbol.space == Space::Instance && symbol.target != nullptr && reaches_in ? symbol.target->members.get()
                                                                                     : nullptr;
  }

  void add_scope(const compiler::Scope& scope, std::string_view qualifier) {
    for (const compiler::Symbol* symbol : scope.symbols()) {
      if (!is_wanted(*symbol) || !symbol->name.starts_with(qualifier)) continue;
      // "attack.close_in" and "strike.cooldown" are offered a part at a time.
      const std::string_view rest = symbol->name.substr(qualifier.size());
      const std::string_view part = rest.substr(0, rest.find('.'));
      const compiler::Symbol* task = scope.find(Space::Task, part);
      const compiler::Symbol* offered = part == rest ? symbol : task != nullptr ? task : symbol->target;
      if (offered != nullptr) add(index_.meaning_of(*offered));
    }
    for (const compiler::Symbol* symbol : scope.symbols()) {
      const compiler::Scope* behind = scope_behind(*symbol);
      if (behind == nullptr) continue;
      if (qualifier.empty()) add(index_.meaning_of(*symbol));
      if (qualifier.empty() && symbol->op() == module::Op::Enum) add_scope(*behind, {});
      if (qualifier.substr(0, qualifier.find('.')) == symbol->name)
        add_scope(*behind, qualifier.substr(symbol->name.size() + 1));
    }
  }

  void add_keywords(std::span<const compiler::syntax::Keyword> keywords, module::Roles here) {
    for (const compiler::syntax::Keyword& keyword : keywords) {
      const module::Roles roles = keyword.op != module::Op::Action ? module::shape_of(keyword.op).roles
                                  : keyword.word == "run"          ? module::kGoalClause
                                                                   : module::kStepClause;
      const bool is_of_task = keyword.op == module::Op::Method || keyword.op == module::Op::Shuffle;
      if (is_of_task ? cursor_.wanted != Wanted::TaskClause : (roles & here) == 0) continue;
      add_word(keyword.word, Category::Keyword, keyword.example.substr(0, keyword.example.find('`')), "a keyword");
    }
  }

  void add_clauses_of(module::Op owner) {
    for (const compiler::syntax::Keyword& keyword : compiler::syntax::clause_keywords(owner))
      add_word(keyword.word, Category::Keyword, keyword.example, "a keyword");
  }

  void add_all(const std::vector<compiler::BuiltInName>& names, Category category, std::string_view what) {
    for (const compiler::BuiltInName& name : names) add_word(name.name, category, name.example, what);
  }

  void add_built_ins() {
    using compiler::syntax::clause_keywords;
    using compiler::syntax::declaration_keywords;
    switch (cursor_.wanted) {
      case Wanted::Declaration: add_keywords(declaration_keywords(), module::kTop); break;
      case Wanted::Member: add_keywords(declaration_keywords(), module::kInner); break;
      case Wanted::StepClause: add_keywords(clause_keywords(), module::kStepClause); break;
      case Wanted::TaskClause:
      case Wanted::MethodClause: add_keywords(clause_keywords(), module::kMethodClause); break;
      case Wanted::GoalClause: add_keywords(clause_keywords(), module::kGoalClause); break;
      case Wanted::QueryClause: add_clauses_of(module::Op::Query); break;
      case Wanted::SenseClause: add_clauses_of(module::Op::Sense); break;
      case Wanted::LayerClause: add_clauses_of(module::Op::Layer); break;
      case Wanted::Part: add_parts(); break;
      case Wanted::Node: add_all(compiler::built_in_nodes(), Category::Behavior, "a built-in node"); break;
      case Wanted::Statement:
        add_all(compiler::built_in_statements(), Category::Function, "a built-in statement");
        for (const module::Function function :
             {module::Function::Position, module::Function::Facing, module::Function::Velocity})
          add_word(module::signature_of(function).name, Category::Function, compiler::example_of(function),
                   "a built-in function");
        break;
      case Wanted::Source:
        add_all(compiler::built_in_sources(), Category::Function, "a built-in source");
        [[fallthrough]];
      case Wanted::ValueOrEvent:
      case Wanted::Value: add_all(compiler::built_in_functions(), Category::Function, "a built-in function"); break;
      case Wanted::Form: add_all(compiler::built_in_forms(), Category::Function, "a form of a preference"); break;
      case Wanted::Type:
        for (const std::string_view type : compiler::kBuiltInTypes)
          add_word(type, Category::Type, type, "a built-in type");
        add_word("list", Category::Type, "list<Type>", "a built-in type");
        break;
      default: break;
    }
    for (const std::string_view word : cursor_.words) add_word(word, Category::Keyword, word, "a keyword");
  }

  const Cursor& cursor_;
  const LocatedText& text_;
  const Index& index_;
  const compiler::Scope& top_;
  std::unordered_set<std::string> names_;
  std::vector<Meaning> meanings_;
};

}  // namespace

std::vector<Meaning> completions_at(const Cursor& cursor, const LocatedText& text, const Index& index) {
  return Completer(cursor, text, index).complete();
}

}  // namespace dandori::editor
