#include "editor/index.hpp"

#include <algorithm>

#include "check/context.hpp"
#include "editor/describe.hpp"
#include "text/unicode.hpp"

namespace dandori::editor {
namespace {

using compiler::Symbol;

// `use Guard` gives the instance its skill's name, so the two are renamed as one.
const Symbol& name_giver(const Symbol& symbol) {
  if (symbol.op() != module::Op::Use || symbol.target == nullptr) return symbol;
  const module::Node& skill = symbol.node->children[0];
  const bool has_own_name =
      symbol.name != symbol.target->name ||
      (symbol.file->is_source && (skill.line != symbol.node->line || skill.column != symbol.node->column));
  return has_own_name ? symbol : *symbol.target;
}

std::string_view last_part_of(std::string_view name) { return name.substr(name.rfind('.') + 1); }

std::filesystem::path path_of_source(const compiler::File& file) {
  return std::u8string(file.source.file.begin(), file.source.file.end());
}

}  // namespace

std::map<std::string, Indexed> sources_of(const compiler::Project& project) {
  std::map<std::string, Indexed> sources;
  for (const compiler::File& file : project.files) {
    if (!file.is_source) continue;
    const std::string key = file_key(path_of_source(file));
    sources.emplace(key, Indexed{&file, LocatedText(key, file.source.text)});
  }
  return sources;
}

Index::Index(const compiler::CheckedProject& checked)
    : symbols_(checked.symbols()), sources_(sources_of(checked.project())) {
  for (const compiler::File& file : checked.project().files) keys_.push_back(file_key(path_of_source(file)));
  for (const auto& [key, source] : sources_) {
    if (source.file->same_as != nullptr) continue;
    for (const compiler::NameUse& use : source.file->uses) {
      const Position position{use.place.line, use.place.column};
      if (use.symbol == nullptr && use.declared_in == nullptr &&
          position == Position{use.declared.line, use.declared.column})
        declared_[{key_of(*source.file), position}] = {};
    }
    for (const compiler::syntax::Node& node : source.file->tree.declarations) add_declarations(source, node, nullptr);
  }
  for (const Symbol& symbol : symbols_.all()) {
    if (symbol.file != nullptr) declared_[{key_of(*symbol.file), declaration_of(symbol).begin}].symbol = &symbol;
  }
  for (const auto& [key, source] : sources_) add_uses(source);
  std::ranges::stable_sort(occurrences_, {}, &Occurrence::span);
  const auto is_repeated = [](const Occurrence& first, const Occurrence& second) { return first.span == second.span; };
  occurrences_.erase(std::unique(occurrences_.begin(), occurrences_.end(), is_repeated), occurrences_.end());
}

void Index::add_declarations(const Indexed& source, const compiler::syntax::Node& node,
                             const compiler::syntax::Node* parent) {
  // Only the checker can tell the names in `on Hit(by) -> s` from the arguments in `on hurt(by) -> s`.
  const bool names_payload = node.kind == compiler::syntax::Kind::Reference &&
                             declared_.contains({key_of(*source.file), {node.place.line, node.place.column}});
  if (names_payload || category_declared(node, parent)) {
    const Span span = source.text.span_of(node.place);
    declared_[{key_of(*source.file), span.begin}] = {&node, parent};
    occurrences_.push_back({span, span});
  }
  for (const compiler::syntax::Node& child : node.children) add_declarations(source, child, &node);
}

void Index::add_uses(const Indexed& source) {
  for (const compiler::NameUse& use : source.file->uses) {
    const Span span = source.text.span_of(use.place);
    const std::string& home = key_of(use.declared_in != nullptr ? *use.declared_in : *source.file);
    if (use.symbol != nullptr) {
      occurrences_.push_back({span, declaration_of(name_giver(*use.symbol))});
    } else if (const auto found = declared_.find({home, {use.declared.line, use.declared.column}});
               found != declared_.end() && found->second.node != nullptr) {
      occurrences_.push_back({span, sources_.at(home).text.span_of(found->second.node->place)});
    }
  }
}

Span Index::declaration_of(const Symbol& symbol) const {
  const compiler::Place place = symbol.file->is_source ? symbol.place() : compiler::Place{0, symbol.id};
  const auto length = static_cast<std::uint32_t>(compiler::count_characters(last_part_of(symbol.name)));
  return {key_of(*symbol.file), {place.line, place.column}, {place.line, place.column + length}};
}

const Indexed* Index::find_source(const std::string& file) const {
  const auto found = sources_.find(file);
  return found == sources_.end() ? nullptr : &found->second;
}

void Index::describe_payload(const compiler::syntax::Node& name, const compiler::syntax::Node& trigger,
                             Meaning& meaning) const {
  if (trigger.text.find('.') != std::string_view::npos)
    meaning.what = fmt::format("the body of the event `{}`", trigger.text);
  const Symbol* event = symbols_.top().find(compiler::Space::Event, trigger.text);
  if (event == nullptr || event->parameters.size() != trigger.children.size()) return;
  const compiler::Parameter& carried = event->parameters[&name - trigger.children.data()];
  meaning.heading += fmt::format(": {}", carried.type.name());
  meaning.what = fmt::format("the `{}` of the event `{}`", carried.name, event->name);
}

Meaning Index::meaning_of(const Symbol& symbol) const { return meaning_at(declaration_of(symbol)); }

Meaning Index::meaning_at(const Span& declaration) const {
  const Declared& declared = declared_.at({declaration.file, declaration.begin});
  Meaning meaning;
  if (const Symbol* symbol = declared.symbol) {
    meaning = {.name = std::string(last_part_of(symbol->name)),
               .category = category_of(symbol->op()),
               .heading = compiler::heading_of(*symbol),
               .what = std::string(symbol->what())};
    if (symbol->space == compiler::Space::Value && symbol->op() != module::Op::Sense)
      meaning.heading +=
          symbol->is_list ? fmt::format(": list<{}>", symbol->type.name()) : fmt::format(": {}", symbol->type.name());
    if (symbol->owner != nullptr) meaning.what += fmt::format(", in `{}`", symbol->owner->name);
  } else {
    const Category category = category_declared(*declared.node, declared.parent).value_or(Category::Local);
    meaning = {.name = std::string(declared.node->text),
               .category = category,
               .what = category == Category::State ? "a state" : "a local name"};
  }
  if (declaration.begin.line != 0) meaning.declaration = declaration;
  if (declared.node != nullptr) {
    const Indexed& source = sources_.at(declaration.file);
    const bool is_listed =
        declared.node->kind == compiler::syntax::Kind::Label && declared.parent->op != module::Op::Enum;
    const compiler::syntax::Node& shown = is_listed ? *declared.parent : *declared.node;
    meaning.heading = heading_as_written(source.text, shown);
    meaning.comment = comment_on(source.text, source.file->tree.comments, shown);
    if (shown.kind == compiler::syntax::Kind::Reference) describe_payload(shown, *declared.parent, meaning);
  }
  return meaning;
}

}  // namespace dandori::editor
