#include "check/symbols.hpp"

#include <algorithm>
#include <tuple>

#include "check/outline.hpp"
#include "module/exports.hpp"
#include "source_limits.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler {

using module::Node;

Symbols::Symbols(Project& project, Reporter& reporter)
    : project_(project), reporter_(reporter), owners_(project.files.size()) {
  std::vector<std::span<const Node>> outlines;
  for (const File& file : project.files) {
    outlines.push_back(file.is_source ? outline(file.tree.declarations, project.arena) : file.declarations);
    unparsed_names_.insert(file.tree.unparsed_names.begin(), file.tree.unparsed_names.end());
  }
  find_copies_in_modules(outlines);
  for (const File& file : project.files) {
    if (file.same_as != nullptr) continue;
    for (const Node& declaration : outlines[file.source.number]) declare(file, declaration);
  }
  for (Symbol& symbol : all_) complete(symbol);
  for (Symbol& symbol : all_) {
    if (symbol.op() == Op::ObjectType) check_ancestors(symbol);
    if (symbol.owner == nullptr || symbol.owner->op() != Op::Agent || symbol.op() == Op::Cooldown) continue;
    if (const Symbol* earlier = top_.find(symbol.space, symbol.name)) {
      report_duplicate(symbol, *earlier, "; an agent may not declare a top-level name again");
    }
  }
}

// A self-contained module may hold a unit whose source is also being compiled. The source then stands for both, and
// the two are compared once it is checked.
void Symbols::find_copies_in_modules(std::span<const std::span<const Node>> outlines) {
  std::unordered_multimap<std::string_view, const File*> sources;
  for (const File& file : project_.files) {
    if (file.is_source && file.same_as == nullptr) sources.emplace(file.name, &file);
  }
  for (File& unit : project_.files) {
    if (unit.is_source || unit.same_as != nullptr) continue;
    const auto first = std::ranges::find_if(unit.declarations, [](const Node& node) { return node.op != Op::Import; });
    if (first == unit.declarations.end()) continue;
    const auto [begin, end] = sources.equal_range(unit.name);
    for (auto source = begin; source != end; ++source) {
      const auto nodes = outlines[source->second->source.number];
      if (!nodes.empty() && nodes[0].op == first->op && nodes[0].text == first->text) unit.same_as = source->second;
    }
  }
}

void Symbols::declare(const File& file, const Node& declaration) {
  detail::List<module::Export> exports(project_.arena);
  module::collect_exports(declaration, project_.arena, exports);
  Symbol* owner = nullptr;
  bool is_repeated = false;
  for (const module::Export& item : exports) {
    // A task that is declared twice has been reported, and its timer and methods would only say so again.
    if (is_repeated && item.node->op == Op::Cooldown) continue;
    Scope& scope = item.owner == nullptr ? top_ : *owner->members;
    Symbol& symbol = add({.space = static_cast<Space>(item.space),
                          .name = item.name.substr(item.owner == nullptr ? 0 : item.owner->text.size() + 1),
                          .full_name = item.name,
                          .signature = item.signature,
                          .file = &file,
                          .node = item.node,
                          .owner = item.owner == nullptr ? nullptr : owner},
                         scope);
    is_repeated = scope.find(symbol.space, symbol.name) != &symbol;
    if (symbol.op() == Op::Compound && !is_repeated) declare_methods(file, *item.node, symbol.owner);
    if (symbol.op() != Op::Enum && symbol.space != Space::Skill) continue;
    symbol.members = std::make_unique<Scope>();
    if (item.owner != nullptr) continue;
    owner = &symbol;
    owners_[file.source.number].push_back(owner);
  }
  if (owner != nullptr) declare_members(*owner);
}

// Those that are not exported.
void Symbols::declare_members(Symbol& owner) {
  for (const Node& node : owner.node->children) {
    // An enum that is misplaced here gets an error of its own, and its members no more.
    for (const Node& label : node.op == Op::Enum ? node.children : std::span<const Node>())
      unparsed_names_.insert(label.text);
    if (node.op == Op::Extend) declare_methods(*owner.file, node, &owner);
    if (node.op != Op::Use && node.op != Op::Label) continue;
    const Symbol& symbol = add({.space = node.op == Op::Use ? Space::Instance : Space::Member,
                                .name = node.text,
                                .file = owner.file,
                                .node = &node,
                                .owner = &owner},
                               *owner.members);
    const bool is_first =
        top_.find(Space::Type, owner.name) == &owner && owner.members->find(Space::Member, node.text) == &symbol;
    if (is_first) members_[node.text].push_back(&symbol);
  }
}

void Symbols::declare_methods(const File& file, const Node& task, const Symbol* owner) {
  Scope& scope = owner == nullptr ? top_ : *owner->members;
  for (const Node& node : task.children) {
    if (node.op != Op::Method || node.text.empty()) continue;
    // An added method finds its task once all is declared.
    add({.space = Space::Method,
         .name = project_.arena.join({task.text, ".", node.text}),
         .file = &file,
         .node = &node,
         .owner = owner,
         .target = task.op == Op::Compound ? scope.find(Space::Task, task.text) : nullptr},
        scope);
  }
}

Symbol& Symbols::add(Symbol symbol, Scope& scope) {
  symbol.id = static_cast<std::uint32_t>(all_.size());
  Symbol& added = all_.emplace_back(std::move(symbol));
  if (const Symbol* earlier = scope.add(added)) {
    report_duplicate(added, *earlier, added.op() == Op::Use ? "; give one of them another name with `as`" : "");
  }
  return added;
}

void Symbols::report_duplicate(const Symbol& later, const Symbol& earlier, std::string_view advice) {
  if (later.file == nullptr || earlier.file == nullptr) return;
  if (!later.file->is_source && earlier.file->is_source) return report_duplicate(earlier, later, advice);
  // Of two files, the one that imports the other is the one being worked on.
  if (earlier.file->is_source && sees(*earlier.file, later.file) && !sees(*later.file, earlier.file)) {
    return report_duplicate(earlier, later, advice);
  }
  // What is wrong between two modules is for the linker to say, which knows the agent.
  if (!later.file->is_source) return;
  const std::string both = later.file == earlier.file
                               ? ""
                               : fmt::format(": in {} and in {}", earlier.file->source.file, later.file->source.file);
  reporter_.error(later.file->source, later.place(), "`{}` is declared twice{}{}", later.name, both, advice);
  if (earlier.file->is_source) {
    reporter_.note(earlier.file->source, earlier.place(), "the other `{}` is {}, declared here", earlier.name,
                   earlier.what());
  }
}

Type Symbols::type_of(const File& file, const Node& node) const {
  if (node.op != Op::NamedType) return type_of_built_in(node.op);
  const Symbol* symbol = top_.find(Space::Type, node.text);
  const Op built_in = file.is_source ? built_in_type(node.text) : Op::None;
  // A source from before vectors may use a type `vec3` even from a file that it does not import.
  if (symbol == nullptr || (built_in != Op::None && built_in != Op::VectorType && !sees(file, symbol->file)))
    return type_of_built_in(built_in);
  return {symbol->op() == Op::Enum ? Type::Kind::Enum : Type::Kind::Object, symbol};
}

void Symbols::complete(Symbol& symbol) {
  std::span<const Node> parts = symbol.node->children;
  if (symbol.space == Space::Type) {
    symbol.type = {symbol.op() == Op::Enum ? Type::Kind::Enum : Type::Kind::Object, &symbol};
    const Node* parent = symbol.node->find(Op::NamedType);
    const Type type = parent == nullptr ? Type() : type_of(*symbol.file, *parent);
    if (type.kind == Type::Kind::Object) symbol.target = type.symbol;
    return;
  }
  if (symbol.op() == Op::Cooldown) {
    symbol.type = kFloat;
    return;
  }
  if (symbol.space == Space::Member) symbol.type = symbol.owner->type;
  if (symbol.op() == Op::Layer) {
    const Node* objects = symbol.node->find(Op::NamedType);
    symbol.type = kFloat;
    symbol.parameters.push_back({{}, objects == nullptr ? kVector : type_of(*symbol.file, *objects)});
    return;
  }
  if (symbol.op() == Op::Sense) {
    if (const Node* body = symbol.node->find(Op::Parameter)) symbol.type = type_of(*symbol.file, body->children[0]);
  } else if (symbol.space == Space::Value) {
    symbol.is_list = parts[0].op == Op::ListType && !symbol.is_query();
    symbol.type = type_of(*symbol.file, symbol.is_list ? parts[0].children[0] : parts[0]);
    parts = parts.subspan(1);
  } else if (symbol.space == Space::Instance) {
    const Symbol* skill = top_.find(Space::Skill, parts[0].text);
    if (skill != nullptr && skill->op() == Op::Skill) symbol.target = skill;
  } else if (symbol.space == Space::Method && symbol.target == nullptr) {
    symbol.target = top_.find(Space::Task, symbol.name.substr(0, symbol.name.rfind('.')));
  }
  for (const Node& part : parts) {
    if (module::shape_of(part.op).roles == module::kType)
      symbol.parameters.push_back({{}, type_of(*symbol.file, part)});
    if (part.op != Op::Parameter && part.op != Op::OptionalParameter && part.op != Op::SkillParameter) continue;
    const bool is_list = part.op == Op::SkillParameter && part.children[0].op == Op::ListType;
    const Type type = type_of(*symbol.file, is_list ? part.children[0].children[0] : part.children[0]);
    symbol.parameters.push_back({part.text, type, part.children.size() > 1, is_list});
  }
}

void Symbols::check_ancestors(Symbol& type) {
  std::uint32_t depth = 1;
  const Symbol* ancestor = type.target;
  for (; ancestor != nullptr && ancestor != &type && depth < limits::kTypeDepth; ancestor = ancestor->target) ++depth;
  if (ancestor == nullptr) return;
  // A type below a cycle is left alone: the cycle is cut when its first member comes up.
  const Symbol* again = ancestor->target;
  for (depth = 0; again != nullptr && again != ancestor && depth < limits::kTypeDepth; again = again->target) ++depth;
  if (ancestor != &type && again == ancestor) return;
  if (ancestor == &type) {
    reporter_.error(type.file->source, type.place(), "the type `{}` is its own ancestor", type.name);
  } else {
    reporter_.error(type.file->source, type.place(), "`{}` is past the limit of {} levels of subtypes", type.name,
                    limits::kTypeDepth);
  }
  type.target = nullptr;
}

const Scope& Symbols::open_query(const OutsidePreferences& outside) {
  const Source query{.file = "the query", .number = project_.files.size()};
  const auto find_skill = [&](const std::string& name, Op op) {
    const Symbol* found = top_.find(Space::Skill, normalise(name));
    if (found != nullptr && found->op() == op) return found;
    reporter_.error(query, {}, "there is no {} `{}`", op == Op::Agent ? "agent" : "skill", name);
    project_.has_gaps = true;
    return static_cast<const Symbol*>(nullptr);
  };
  const auto add_to_query = [&](Space space, Op op, const std::string& name) -> Symbol& {
    const Node* node = project_.arena.make(Node{.op = op, .text = project_.arena.join({normalise(name)})});
    return add({.space = space, .name = node->text, .node = node}, query_);
  };
  if (const Symbol* agent = outside.agent.empty() ? nullptr : find_skill(outside.agent, Op::Agent)) {
    for (const Symbol* member : agent->members->symbols()) query_.add(*member);
  }
  for (const OutsidePreferences::Skill& use : outside.skills) {
    const Symbol* skill = find_skill(use.skill, Op::Skill);
    add_to_query(Space::Instance, Op::Use, use.as.empty() ? use.skill : use.as).target = skill;
  }
  for (const OutsidePreferences::Object& object : outside.objects) {
    const Symbol* type = top_.find(Space::Type, normalise(object.type));
    if (type == nullptr || type->op() != Op::ObjectType) {
      reporter_.error(query, {}, "there is no object type `{}`", object.type);
    }
    add_to_query(Space::Value, Op::Object, object.name).type = type == nullptr ? Type() : type->type;
  }
  return query_;
}

void Symbols::declare_outside_preference(const File& file) {
  for (const Node& node : outline(file.tree.declarations, project_.arena)) {
    const Symbol* earlier = query_.find(Space::Preference, node.text);
    if (earlier == nullptr) earlier = top_.find(Space::Preference, node.text);
    if (earlier == nullptr) {
      add({.space = Space::Preference, .name = node.text, .file = &file, .node = &node}, query_);
    } else {
      reporter_.error(file.source, file.place_of(node), "there is already a preference `{}`; choose another name",
                      node.text);
    }
  }
}

const Scope& Symbols::scope_at(const File& file, Place place) const {
  const auto position = [](const Symbol* owner) { return std::pair(owner->node->line, owner->node->column); };
  return *(*std::ranges::lower_bound(owners_[file.source.number], std::pair(place.line, place.column), {}, position))
              ->members;
}

std::span<const Symbol* const> Symbols::members_named(std::string_view name) const {
  const auto found = members_.find(name);
  if (found == members_.end()) return {};
  return found->second;
}

const Symbol* Symbols::referent(Space space, const Node& node, const Scope* scope) const {
  const Symbol* inner =
      scope != nullptr && (node.scoped || scope == &query_) ? scope->find_path(space, node.text) : nullptr;
  return inner != nullptr || node.scoped ? inner : top_.find(space, node.text);
}

const Symbol* Symbols::self() const {
  const Symbol* found = top_.find(Space::Value, "self");
  const bool is_object = found != nullptr && found->op() == Op::Variable && found->parameters.empty() &&
                         !found->is_list && found->type.kind == Type::Kind::Object;
  return is_object ? found : nullptr;
}

bool Symbols::sees(const File& user, const File* file) const {
  if (&user == file || user.is_outside) return true;
  if (std::exchange(seer_, &user) != &user) {
    seen_ = {&user};
    for (std::vector<const File*> open = {&user}; !open.empty();) {
      const File& importer = *open.back();
      open.pop_back();
      for (const Import& import : importer.imports) {
        if (import.file != nullptr && seen_.insert(&import.file->original()).second) {
          open.push_back(&import.file->original());
        }
      }
    }
  }
  return seen_.contains(file);
}

bool Symbols::may_be_hidden(std::string_view path) const {
  if (project_.has_gaps) return true;
  for (std::size_t at = 0; at < path.size() && !unparsed_names_.empty();) {
    const std::size_t end = std::min(path.find('.', at), path.size());
    if (unparsed_names_.contains(path.substr(at, end - at))) return true;
    at = end + 1;
  }
  return false;
}

}  // namespace dandori::compiler
