// Code completion: the names and keywords that fit at a cursor. cursor.hpp says what kind of thing is wanted there, and
// this lists those that are in scope.
#pragma once

#include "editor/cursor.hpp"
#include "editor/index.hpp"

namespace dandori::editor {

// Each name once, with the meaning that the compiler would look at first.
std::vector<Meaning> completions_at(const Cursor& cursor, const LocatedText& text, const Index& index);

}  // namespace dandori::editor
