#include "check/context.hpp"

#include <algorithm>

#include "check/built_ins.hpp"
#include "dandori/source_text.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler {
namespace {

constexpr std::string_view kSpaceWords[] = {"type",   "name",       "task",  "action or behavior", "skill",
                                            "goal",   "preference", "tag",   "resource",           "event",
                                            "method", "instance",   "member"};

// A suggestion compares a name with all others, so in a huge project only the first errors get one.
constexpr std::size_t kSuggestionBudget = 500'000;

struct Habit {
  Space space;
  std::string_view written;
  std::string_view advice;
};

constexpr Habit kHabits[] = {
    {Space::Type, "double", "write `float`"},
    {Space::Type, "number", "write `int` or `float`"},
    {Space::Type, "integer", "write `int`"},
    {Space::Type, "long", "write `int`"},
    {Space::Type, "boolean", "write `bool`"},
    {Space::Type, "str", "write `string`"},
    {Space::Type, "list", "write the type of its items too, as in `list<int>`"},
    {Space::Type, "Vector3", "write `vec3`"},
    {Space::Type, "FVector", "write `vec3`"},
    {Space::Type, "Vector", "write `vec3`"},
    {Space::Type, "vector", "write `vec3`, or `list<Type>` for a list"},
    {Space::Type, "float3", "write `vec3`"},
    {Space::Type, "vec2", "write `vec3`, and leave one part 0"},
    {Space::Type, "Vector2", "write `vec3`, and leave one part 0"},
    {Space::Value, "len", "write `size(l)`"},
    {Space::Value, "Vector3", "write `vec3(x, y, z)`"},
    {Space::Value, "FVector", "write `vec3(x, y, z)`"},
    {Space::Value, "float3", "write `vec3(x, y, z)`"},
    {Space::Value, "vec2", "write `vec3(x, y, z)`, and leave one part 0"},
    {Space::Value, "magnitude", "write `length(v)`"},
    {Space::Value, "normalized", "write `normalize(v)`"},
    {Space::Value, "mix", "write `lerp(a, b, t)`"},
    {Space::Value, "tan", "write `sin(x) / cos(x)`"},
    {Space::Value, "atan", "write `atan2(y, x)`"},
    {Space::Value, "acos", "for the angle between two vectors, write `angle(u, v)`"},
    {Space::Value, "ln", "write `log(x)`"},
    {Space::Value, "raycast", "write `clear_line(a, b)`"},
    {Space::Value, "line_of_sight", "write `clear_line(a, b)`"},
    {Space::Value, "rand", "write `random(a, b)`"},
    {Space::Value, "self", "declare `var self: Actor` at the top level, with the type of your agents' objects"},

    {Space::Value, "null", "write `none`"},
    {Space::Value, "nil", "write `none`"},
    {Space::Value, "nullptr", "write `none`"},
    {Space::Value, "None", "write `none`"},
    {Space::Value, "True", "write `true`"},
    {Space::Value, "False", "write `false`"},
    {Space::Value, "any", "write `exists(x: Type, C)`"},
    {Space::Value, "all", "write `forall(x: Type, C)`"},
    {Space::Value, "ceil", "write `-floor(-x)`"},
    {Space::Value, "_", "it stands only as an argument of a pattern"},
    {Space::Value, "success", "it means a state's outcome only in `on success -> state`"},
    {Space::Value, "failure", "it means a state's outcome only in `on failure -> state`"},
    {Space::Behavior, "selector", "write `select`"},
    {Space::Behavior, "fallback", "write `select`"},
    {Space::Behavior, "loop", "write `repeat`"},
    {Space::Behavior, "sleep", "write `wait`"},
    {Space::Behavior, "emit", "write `send`"},
    {Space::Behavior, "push", "it is a statement, so write `set { push(l, x) }`"},
    {Space::Behavior, "remove", "it is a statement, so write `set { remove(l, x) }`"},
    {Space::Behavior, "clear", "it is a statement, so write `set { clear(l) }`"},
    {Space::Behavior, "hold", "it is a clause of a goal, a method or a primitive task"},
    {Space::Behavior, "weight", "it stands only directly in `random { ... }`"},
    {Space::Behavior, "score", "it stands only directly in `utility { ... }`"},
};

std::string_view word_for(Space space) { return kSpaceWords[static_cast<std::size_t>(space)]; }

std::string_view name_of_a_sense(const Scope* inner, const Scope& top) {
  for (const Scope* scope : {inner, &top}) {
    if (scope == nullptr) continue;
    const auto found = std::ranges::find(scope->symbols(), Op::Sense, &Symbol::op);
    if (found != scope->symbols().end()) return (*found)->name;
  }
  return "SENSE";
}

std::string_view advice_on_misuse(Space wanted, Space found) {
  if (wanted == Space::Behavior && found == Space::Task) return "; to carry out a task, write `plan(...)` around it";
  if (wanted == Space::Task && found == Space::Behavior) return "; a primitive task runs it with `action`";
  if (wanted == Space::Task && found == Space::Method) return "; name its task, and the planner chooses the method";
  if (wanted == Space::Value && (found == Space::Task || found == Space::Method)) {
    return "; a preference can test it with `did(...)` or `starts(...)`";
  }
  if (wanted == Space::Resource && found == Space::Value) return "; declare one with `resource name`";
  if (wanted == Space::Resource && found == Space::Tag) return "; a goal takes a tag with `uses`";
  if (wanted == Space::Value && found == Space::Resource) return "; test it with `available(...)` or `holders(...)`";
  if (wanted == Space::Value && found == Space::Event)
    return "; react to it with a goal, a handler or a transition that has `on` and its name";
  if (wanted == Space::Behavior && found == Space::Event) return "; to send it, write `send(...)` around it";
  if (wanted == Space::Task && found == Space::Event) return "; a primitive task sends it with `action send(...)`";
  if (wanted == Space::Event && found == Space::Value) return "; declare one with `event Name`";
  return "";
}

}  // namespace

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates) {
  const auto nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("; did you mean `{}`?", *nearest) : "";
}

std::string advice_on_placing(Type type) {
  if (type.kind != Type::Kind::Object) return {};
  const Symbol* root = type.symbol;
  while (root->target != nullptr) root = root->target;
  return fmt::format("; write `type {} placed`", root->name);
}

std::string heading_of(const Symbol& symbol) {
  std::string text(symbol.name);
  for (const Parameter& parameter : symbol.parameters) {
    text += fmt::format("{}{}{}{}{}{}", &parameter == symbol.parameters.data() ? "(" : ", ", parameter.name,
                        parameter.name.empty() ? "" : ": ", parameter.is_list ? "list<" : "", parameter.type.name(),
                        parameter.is_list ? ">" : "");
  }
  return symbol.parameters.empty() ? text : text + ")";
}

void Context::note_declaration(const Symbol& symbol) {
  if (symbol.file == nullptr || !symbol.file->is_source) return;
  reporter_.note(symbol.file->source, symbol.place(), "`{}` is declared here", symbol.name);
}

Node Context::make(Op op, const syntax::Node& at, std::span<const Node> children, std::string_view text) const {
  return {.op = op, .text = text, .children = arena_.copy(children), .line = at.place.line, .column = at.place.column};
}

Node Context::make_use(Op op, const syntax::Node& reference, Found found, std::span<const Node> children) const {
  Node node = make(op, reference, children, reference.text);
  node.scoped = found.scoped;
  return node;
}

Found Context::find(Space space, std::string_view path) const {
  // Types, skills, resources and events belong to the top level. One that is declared further in has been reported.
  if (const Symbol* inner = scope_ == nullptr ? nullptr : scope_->find_path(space, path)) {
    const bool is_misplaced =
        space == Space::Type || space == Space::Skill || space == Space::Resource || space == Space::Event;
    return is_misplaced ? Found{symbols_.top().find(space, path)} : Found{inner, !file_.is_outside};
  }
  return {symbols_.top().find(space, path)};
}

Found Context::resolve(Space space, const syntax::Node& reference, std::span<const std::string_view> built_ins) {
  const Found found = find(space, reference.text);
  if (found) {
    record(reference, *found.symbol);
  } else {
    report_unknown(space, reference, built_ins);
  }
  return found;
}

void Context::record(const syntax::Node& reference, const Symbol& symbol, const Symbol* start) {
  if (symbol.names_owner) {
    const Local* owner = find_local(reference.text.substr(0, reference.text.find('.')));
    if (owner != nullptr && owner->type.is_known() && owner->type.kind != Type::Kind::Object)
      error(reference, "`{}` holds no object, but is `{}`", owner->name, owner->type.name());
  }
  if (start != nullptr) need(*start);
  need(symbol.space == Space::Method && symbol.target != nullptr ? *symbol.target
       : symbol.space == Space::Member                           ? *symbol.owner
                                                                 : symbol);
  Place place = reference.place;
  std::string_view rest = reference.text;
  // With spaces around its dots, a name is recorded as one piece.
  const Scope* scope = scope_;
  while (count_characters(rest) == place.length && rest.find('.') != std::string_view::npos) {
    const std::string_view part = rest.substr(0, rest.find('.'));
    const Symbol* step = std::exchange(start, nullptr);
    if (step == nullptr && scope != nullptr && rest != symbol.name) step = scope->find(Space::Instance, part);
    if (step != nullptr) {
      scope = (step->space == Space::Instance ? step->target : step)->members.get();
    } else {
      const Scope& home = symbol.owner == nullptr ? symbols_.top() : *symbol.owner->members;
      step = symbol.space == Space::Method ? symbol.target : home.find(Space::Task, part);
    }
    const auto length = static_cast<std::uint32_t>(count_characters(part));
    if (step != nullptr) file_.uses.push_back({{place.line, place.column, length}, step, step->place()});
    place = {place.line, place.column + length + 1, place.length - length - 1};
    rest.remove_prefix(part.size() + 1);
  }
  file_.uses.push_back({place, &symbol, symbol.place()});
}

void Context::record_local(const syntax::Node& reference, Place declared) {
  file_.uses.push_back({reference.place, nullptr, declared});
}

void Context::record_parameter(const syntax::Node& argument, const Symbol& query) {
  for (const Node& parameter : query.node->children) {
    if (query.file != nullptr && query.file->is_source && parameter.op == Op::Parameter &&
        parameter.text == argument.text)
      file_.uses.push_back({argument.place, nullptr, query.file->place_of(parameter), query.file});
  }
}

void Context::need(const Symbol& symbol) {
  if (symbol.file != &file_ && !symbol.signature.empty() && is_needed_.insert(&symbol).second)
    needs_.push_back(&symbol);
}

void Context::need_since(const Symbol& symbol, std::size_t count) {
  need(symbol);
  const auto since = needs_.begin() + static_cast<std::ptrdiff_t>(count);
  if (const auto found = std::find(since, needs_.end(), &symbol); found != needs_.end())
    std::rotate(since, found, found + 1);
}

void Context::add_needs(Nodes& declarations) const {
  std::unordered_map<std::string_view, std::size_t> index_of_unit;
  std::vector<std::pair<std::string_view, Nodes>> units;
  for (const Symbol* symbol : needs_) {
    const auto [entry, is_new] = index_of_unit.try_emplace(symbol->file->name, units.size());
    if (is_new) units.emplace_back(symbol->file->name, Nodes());
    const Node* signature = arena_.make(Node{.op = Op::Label, .text = symbol->signature});
    units[entry->second].second.push_back({.op = Op::Need, .text = symbol->full_name, .children = {signature, 1}});
  }
  for (const auto& [name, needs] : units) {
    declarations.push_back({.op = Op::Needs, .text = name, .children = arena_.copy(needs)});
  }
}

bool Context::hides_built_in(Found found) const {
  return found && (found.scoped || symbols_.sees(file_, found.symbol->file));
}

void Context::report_unknown(Space space, const syntax::Node& reference, std::span<const std::string_view> built_ins) {
  const std::string_view path = reference.text;
  if (reporter_.is_full() || symbols_.may_be_hidden(path)) return;
  if (!unknown_by_line_.emplace(reference.place.line, path).second) return;
  if (scope_ != nullptr) {
    // The `use` of an unknown skill and a misplaced declaration have errors of their own.
    const Symbol* instance = scope_->find(Space::Instance, path.substr(0, path.find('.')));
    if ((instance != nullptr && instance->target == nullptr && space != Space::Skill) ||
        scope_->find(space, path) != nullptr) {
      return;
    }
  }
  for (const Space other : {Space::Value, Space::Task, Space::Behavior, Space::Type, Space::Skill, Space::Method,
                            Space::Goal, Space::Tag, Space::Resource, Space::Event}) {
    if (const Found found = find(other, path)) {
      return error(reference, "`{}` is {}, but {} {} is needed here{}", path, found.symbol->what(),
                   space == Space::Behavior || space == Space::Event ? "an" : "a",
                   space == Space::Value ? "value" : word_for(space), advice_on_misuse(space, other));
    }
  }
  const bool is_affordable = reporter_.error_count() * symbols_.all().size() < kSuggestionBudget;
  error(reference, "unknown {} `{:.300}`{}", word_for(space), path,
        is_affordable ? advice_on_unknown(space, path, built_ins) : "");
}

bool Context::resembles(Space space, std::string_view path) const {
  if (reporter_.error_count() * symbols_.all().size() >= kSuggestionBudget || symbols_.may_be_hidden(path))
    return false;
  const std::vector<std::string> names = names_like(space, path);
  return nearest_name(path, std::vector<std::string_view>(names.begin(), names.end())).has_value();
}

std::string Context::advice_on_unknown(Space space, std::string_view path,
                                       std::span<const std::string_view> built_ins) const {
  for (const Habit& habit : kHabits) {
    if (habit.space == space && habit.written == path) return fmt::format("; {}", habit.advice);
  }
  if (space == Space::Event && std::ranges::find(kSenseEvents, path) != std::end(kSenseEvents))
    return fmt::format("; it is a sense's event, so write `{}.{}`", name_of_a_sense(scope_, symbols_.top()), path);
  const std::size_t dot = path.find('.');
  const std::string_view head = path.substr(0, dot);
  if (scope_ != nullptr) {
    for (const Symbol* instance : scope_->symbols()) {
      if (instance->space != Space::Instance || instance->target == nullptr) continue;
      const std::string_view inner = instance->target->name == head ? path.substr(dot + 1) : path;
      if (instance->target->members->find_path(space, inner) == nullptr) continue;
      return fmt::format("; did you mean `{}.{}`?", instance->name, inner);
    }
  }
  if (dot != std::string_view::npos && space == Space::Value) {
    const std::string_view field = path.substr(dot + 1);
    if (const Found list = find(space, head); list && list.symbol->is_list)
      return fmt::format("; for its length, write `size({})`", head);
    const bool is_of_body = field == "position" || field == "facing" || field == "velocity";
    if (is_of_body) return fmt::format("; did you mean `{}({})`?", field, head);
    const Found table = find(space, field);
    if (table && table.symbol->parameters.size() == 1) return fmt::format("; did you mean `{}({})`?", field, head);
    if (field == "cooldown" && find(Space::Task, head)) return fmt::format("; `{}` has no `cooldown` clause", head);
  }
  const std::vector<std::string> names = names_like(space, path);
  std::vector<std::string_view> candidates(names.begin(), names.end());
  candidates.insert(candidates.end(), built_ins.begin(), built_ins.end());
  if (std::string nearest = did_you_mean(path, candidates); !nearest.empty()) return nearest;
  for (const Symbol& symbol : symbols_.all()) {
    if (symbol.space != space || symbol.owner == nullptr || (symbol.name != path && symbol.full_name != path)) continue;
    return fmt::format("; `{}` belongs to `{}`, and is not in sight here", symbol.name, symbol.owner->name);
  }
  return {};
}

// The names in sight, and those behind the longest start of `path` that is right.
std::vector<std::string> Context::names_like(Space space, std::string_view path) const {
  std::vector<std::string> names;
  const bool is_dotted = path.find('.') != std::string_view::npos;
  const auto add_all = [&](const Scope& scope, std::string_view prefix) {
    for (const Symbol* symbol : scope.symbols()) {
      const bool is_method = space == Space::Task && symbol->space == Space::Method && is_dotted;
      if (symbol->space == space || is_method) names.push_back(fmt::format("{}{}", prefix, symbol->name));
      const Symbol* holder = symbol->space == Space::Instance ? symbol->target : symbol;
      if (holder == nullptr || holder->members == nullptr) continue;
      const bool is_enum = holder->op() == Op::Enum;
      if (is_enum ? space != Space::Value : !is_dotted || (symbol->space == Space::Skill && space != Space::Task))
        continue;
      for (const Symbol* member : holder->members->symbols()) {
        if (!is_enum && member->space != space && member->space != Space::Method) continue;
        names.push_back(is_dotted ? fmt::format("{}{}.{}", prefix, symbol->name, member->name)
                                  : std::string(member->name));
      }
    }
  };
  if (space == Space::Value) {
    for (const Local& local : locals_) names.emplace_back(local.name);
  }
  if (scope_ != nullptr) {
    add_all(*scope_, "");
    const Symbol* instance = scope_->find(Space::Instance, path.substr(0, path.find('.')));
    if (is_dotted && instance != nullptr) add_all(*instance->target->members, path.substr(0, path.find('.') + 1));
  }
  add_all(symbols_.top(), "");
  return names;
}

Typed Context::type_or_list(const syntax::Node& written, TypeUse use) {
  if (written.children.empty() || written.text != "list") return type(written, use);
  const Typed item = type(written.children[0], TypeUse::Value);
  return {make(Op::ListType, written, {item.node}), item.type};
}

Node Context::make_type(Type type, const syntax::Node& at) {
  if (type.symbol == nullptr) return make(built_in_type(type.name()), at);
  need(*type.symbol);
  return make(Op::NamedType, at, {}, type.name());
}

Typed Context::type(const syntax::Node& written, TypeUse use) {
  if (!written.children.empty()) {
    if (written.text == "list") {
      error(written,
            "only a const, a var or a skill's parameter can be a list; elsewhere, use the name of one of those");
    } else {
      error(written, "only `list` takes a type in angle brackets; write `list<{}>`", written.children[0].text);
    }
    return {make(Op::None, written), Type()};
  }
  const Op built_in = built_in_type(written.text);
  Typed result = {make(built_in, written), type_of_built_in(built_in)};
  const Found declared = find(Space::Type, written.text);
  // A source from before vectors may use a type `vec3` even from a file that it does not import.
  if (built_in == Op::None || hides_built_in(declared) || (declared && built_in == Op::VectorType)) {
    const Found found = resolve(Space::Type, written, kBuiltInTypes);
    result = {make(Op::NamedType, written, {}, written.text), found ? found.symbol->type : Type()};
  }
  if (!result.type.is_known()) return result;
  if (use == TypeUse::Object && result.type.kind != Type::Kind::Object) {
    error(written, "`{}` is not an object type; declare one with `type Name`", written.text);
  } else if (use == TypeUse::Members && !result.type.has_members()) {
    error(written, "an enum or an object type is needed here: the values of `{}` cannot be listed", written.text);
  } else {
    if (use == TypeUse::Value && result.node.op == Op::TimerType)
      error(written, "only a var can be a `timer`; write `float`");
    return result;
  }
  return {result.node, Type()};
}

Typed Context::placed_type(const syntax::Node& written, std::string_view role) {
  Typed result = type(written, TypeUse::Object);
  if (result.type.is_known() && !result.type.is_placed()) {
    error(written, "{} needs bodies, but `{}` is not placed{}", role, written.text, advice_on_placing(result.type));
    result.type = Type();
  }
  return result;
}

Typed Context::bind(const syntax::Node& parameter, Op op, TypeUse use, std::string_view what) {
  if (parameter.is_item()) {
    error(parameter, "only a goal's parameter can take its values from a list or a range; write `{}: Type`",
          parameter.text);
    add_local(parameter, Type(), what);
    return {make(Op::None, parameter), Type()};
  }
  const Typed written = type(parameter.children[0], use);
  if (parameter.children.size() > 1)
    error(parameter.children[1], "only a skill's or a query's parameter can have a default value");
  add_local(parameter, written.type, what);
  return {make(op, parameter, {written.node}, parameter.text), written.type};
}

void Context::add_local(const syntax::Node& named, Type type, std::string_view what) {
  const Local* earlier = find_local(named.text);
  const bool is_loop_variable = what == "a loop's variable";
  if (earlier != nullptr && !is_loop_variable && named.text != "_") {
    if (earlier->what == what) {
      error(named, "`{}` is declared twice", named.text);
    } else {
      reporter_.warning(file_.source, named.place, "this hides `{}`, which is {}; choose another name", named.text,
                        earlier->what);
    }
  }
  const std::size_t hidden = std::exchange(local_numbers_[named.text], locals_.size() + 1);
  locals_.push_back(
      {named.text, what, type, named.place, hidden, named.op == Op::Let ? named.children.data() : nullptr});
}

const Local* Context::find_local(std::string_view name) const {
  const auto found = local_numbers_.find(name);
  return found == local_numbers_.end() || found->second == 0 ? nullptr : &locals_[found->second - 1];
}

void Context::keep_locals(std::size_t count) {
  for (; locals_.size() > count; locals_.pop_back()) local_numbers_[locals_.back().name] = locals_.back().hidden;
}

}  // namespace dandori::compiler
