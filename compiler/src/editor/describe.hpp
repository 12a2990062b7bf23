// The words that an editor shows for a declaration: its heading, its comment and its place in the outline. They come
// from the syntax tree, so they read as the author wrote them.
#pragma once

#include "editor/located_text.hpp"
#include "syntax/tree.hpp"

namespace dandori::editor {

Category category_of(module::Op op);
// Nothing for a node that declares no name. `parent` is null at the top level.
std::optional<Category> category_declared(const compiler::syntax::Node& node, const compiler::syntax::Node* parent);

// Without its body, and shortened if it is long.
std::string heading_as_written(const LocatedText& text, const compiler::syntax::Node& node);
// For a node that starts its line: the comments directly above it, and the one at the end of that line.
std::string comment_on(const LocatedText& text, std::span<const compiler::Range> comments,
                       const compiler::syntax::Node& node);

std::vector<OutlineItem> outline_of(const LocatedText& text, const compiler::syntax::Tree& tree);

}  // namespace dandori::editor
