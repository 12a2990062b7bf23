#include "check/table_entries.hpp"

namespace dandori::compiler {
namespace {

Node key_of_entry(const syntax::Node& written, std::string_view table, Type index, Context& context) {
  if (written.kind == syntax::Kind::Reference && written.text == "_" && written.children.empty()) {
    return context.make(Op::Wildcard, written);
  }
  const Node key = Expressions(context).constant(written, index, fmt::format("a key of `{}`", table));
  const bool is_const = key.op == Op::Read && context.find(Space::Value, key.text).symbol->op() != Op::Object;
  if (is_const || key.op == Op::If || key.op == Op::At ||
      (written.ungrouped().kind == syntax::Kind::Literal && key.op == Op::None)) {
    context.error(written, "a key is the name of a member, or `_` for all the others");
  }
  return key;
}

}  // namespace

Node check_table_entries(const syntax::Node& block, std::string_view table, std::span<const Type> indices, Type cell,
                         Context& context) {
  Nodes entries;
  std::unordered_set<std::string_view> keys;
  for (const syntax::Node& entry : block.children) {
    const Node key = key_of_entry(entry.children[0], table, indices[0], context);
    const bool is_key = key.op == Op::Wildcard || key.op == Op::Member || key.op == Op::Read;
    if (is_key && !keys.insert(key.text).second)
      context.error(entry, "`{}` is given twice", entry.children[0].ungrouped().text);
    const syntax::Node& written = entry.children[1];
    Node value;
    if (written.kind != syntax::Kind::Block) {
      value = Expressions(context).constant(written, cell, fmt::format("a cell of `{}`", table));
    } else if (indices.size() > 1) {
      value = check_table_entries(written, table, indices.subspan(1), cell, context);
    } else {
      context.error(written, "`{}` has no further index, so a value is needed here", table);
    }
    entries.push_back(context.make(Op::Entry, entry, {key, value}));
  }
  return context.make(Op::Entries, block, entries);
}

}  // namespace dandori::compiler
