#include "link/sources.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

class DeclarationGatherer {
 public:
  DeclarationGatherer(Schema& schema, Arena& scratch, Escape& escape)
      : schema_(schema), scratch_(scratch), escape_(escape), by_name_(scratch), by_body_(scratch) {
    exports_.fill(NameMap<Offer>(scratch));
  }

  void run() {
    List<Entry*> all(scratch_);
    for (const LoadedModule* module : schema_.modules) {
      const auto siblings = scratch_.array<Entry*>(module->module.units.size());
      for (std::size_t i = 0; i < siblings.size(); ++i) {
        siblings[i] = all.push(entry_for(*module, module->module.units[i], siblings));
      }
    }
    for (Entry* entry : all) visit(entry);
    check_duplicates();
    for (const Declaration& declaration : schema_.declarations) {
      if (declaration.node->op != Op::Needs) continue;
      for (const Node& need : declaration.node->children) check_need(need, declaration);
    }
  }

 private:
  struct Entry {
    const Source* source = nullptr;
    std::span<Entry* const> siblings;
    std::size_t next_declaration = 0;
    std::size_t next_import = 0;
    bool visited = false;
  };
  struct Offer {
    std::string_view signature;
    const Source* source = nullptr;
  };
  static constexpr std::size_t kNamespaces = static_cast<std::size_t>(module::Namespace::Event) + 1;

  Entry* entry_for(const LoadedModule& module, const module::Unit& unit, std::span<Entry* const> siblings) {
    const std::string_view body(reinterpret_cast<const char*>(unit.body.data()), unit.body.size());
    if (Entry* const* same = by_body_.find(body)) return *same;
    Arena& arena = schema_.arena;
    const std::string_view title = module.label.empty() ? arena.join({"module '", unit.name, "'"})
                                                        : arena.join({"module '", unit.name, "' (", module.label, ")"});
    Entry* entry = scratch_.make(Entry{arena.make(Source{&unit, &module, title}), siblings});
    by_body_.add(body, entry);
    by_name_.add(unit.name, entry);
    return entry;
  }

  // An import stands where it is first written.
  void visit(Entry* root) {
    List<Entry*> open(scratch_);
    const auto enter = [&](Entry* entry) {
      if (entry != nullptr && !std::exchange(entry->visited, true)) open.push(entry);
    };
    enter(root);
    while (!open.empty()) {
      Entry& entry = *open.back();
      const auto nodes = entry.source->unit->declarations;
      if (entry.next_declaration == nodes.size()) {
        open.pop();
      } else if (const Node& node = nodes[entry.next_declaration++]; node.op == Op::Import) {
        enter(imported(entry, node));
      } else {
        schema_.declarations.push({&node, entry.source});
      }
    }
  }

  Entry* imported(Entry& entry, const Node& import) {
    const auto targets = entry.source->unit->import_targets;
    const std::size_t index = entry.next_import++;
    if (index < targets.size() && targets[index] != 0) return entry.siblings[targets[index] - 1];
    Entry* const* named = by_name_.find(import.text);
    return named == nullptr ? nullptr : *named;
  }

  NameMap<Offer>& exports(module::Namespace space, bool inner) {
    return exports_[static_cast<std::size_t>(space) * 2 + (inner ? 1 : 0)];
  }

  void check_duplicates() {
    List<module::Export> offered(scratch_);
    for (const Declaration& declaration : schema_.declarations) {
      offered.clear();
      module::collect_exports(*declaration.node, scratch_, offered);
      for (const module::Export& item : offered) {
        const Offer* earlier =
            exports(item.space, item.owner != nullptr).add(item.name, {item.signature, declaration.source});
        if (earlier == nullptr) continue;
        escape_.fail(
            Code::Link,
            {"'{}' is declared twice: in {} and in {}", item.name, earlier->source->title, declaration.source->title},
            declaration.source->unit->position_of(*item.node));
      }
    }
  }

  void check_need(const Node& need, const Declaration& needs) {
    const std::string_view signature = need.children[0].text;
    const module::Namespace space = module::namespace_of(signature);
    const Offer* offer = nullptr;
    for (const bool inner : {false, true}) {
      if (const Offer* found = exports(space, inner).find(need.text)) offer = found;
      if (offer != nullptr && offer->signature == signature) return;
    }
    const std::string_view user = needs.source->title;
    const SourcePosition place = {needs.source->module->label.empty() ? needs.position().file
                                                                      : needs.source->module->label};
    if (offer != nullptr) {
      escape_.fail(Code::Link,
                   {"'{}' has changed: {} was compiled against '{}', but {} declares '{}'", need.text, user, signature,
                    offer->source->title, offer->signature},
                   place);
    }
    if (Entry* const* provider = by_name_.find(needs.node->text)) {
      escape_.fail(Code::Link,
                   {"{} needs '{}', which {} no longer declares", user, need.text, (*provider)->source->title}, place);
    }
    escape_.fail(Code::Link, {"{} needs '{}' from module '{}', which is missing", user, need.text, needs.node->text},
                 place);
  }

  Schema& schema_;
  Arena& scratch_;
  Escape& escape_;
  NameMap<Entry*> by_name_;
  NameMap<Entry*> by_body_;
  std::array<NameMap<Offer>, kNamespaces * 2> exports_;
};

}  // namespace

void gather_declarations(Schema& schema, Arena& scratch, Escape& escape) {
  DeclarationGatherer(schema, scratch, escape).run();
}

}  // namespace dandori::detail
