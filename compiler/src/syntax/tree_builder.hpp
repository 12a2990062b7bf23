// Making the syntax tree from what the parser matched. The grammar's rules are shaped for parsing, with operators in
// flat rows; this gives them the nesting that the later passes want.
#pragma once

#include <optional>
#include <set>

#include "syntax/antlr_parser.hpp"
#include "syntax/tree.hpp"

namespace dandori::compiler::syntax {

class TreeBuilder {
 public:
  TreeBuilder(const Source& source, const Tokens& tokens, Tree& tree, detail::Arena& arena, Reporter& reporter)
      : source_(source), tokens_(tokens), tree_(tree), arena_(arena), reporter_(reporter) {}

  // The declaration around this token is incomplete, and is to be left out.
  void spoil(std::uint32_t token) { spoiled_.insert(token); }
  void note_unparsed(std::uint32_t first, std::uint32_t last);

  // Nothing if it is spoiled or past a limit.
  std::optional<Node> declaration(const Phrase& phrase);
  std::optional<Node> outside(const Phrase& phrase, Op op);

 private:
  Node start(Kind kind, const Phrase& phrase) const;
  // Each of these leaves one node on the stack.
  void build(const Phrase& phrase);
  void build_parts(const Phrase& phrase, Node node);
  void build_reference(const Phrase& phrase);
  void build_assignment(const Phrase& phrase);
  void add_suffix(const Phrase& phrase);
  void build_literal(const Phrase& phrase);
  void build_operators(const Phrase& phrase);
  void build_prefixes(const Phrase& phrase);
  void build_choices(const Phrase& phrase);
  void join(Kind kind, std::uint32_t token, std::size_t operands, Op op);
  void finish(Node node, std::size_t mark);

  void gather(const Phrase& phrase, Node& parent);
  std::string_view string_value(const Token& token);
  bool is_within_chain_limit(const Phrase& phrase, std::size_t operators);

  const Source& source_;
  const Tokens& tokens_;
  Tree& tree_;
  detail::Arena& arena_;
  Reporter& reporter_;
  std::set<std::uint32_t> spoiled_;
  std::vector<Node> stack_;
  bool is_past_limit_ = false;
};

}  // namespace dandori::compiler::syntax
