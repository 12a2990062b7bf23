// What may be written at a position. It is read from the tokens before it, since text that is being typed seldom
// parses.
#pragma once

#include <string>
#include <vector>

#include "check/symbols.hpp"
#include "editor/located_text.hpp"

namespace dandori::editor {

enum class Wanted : std::uint8_t {
  Nothing,
  Declaration,
  Member,
  StepClause,
  TaskClause,
  MethodClause,
  QueryClause,
  SenseClause,
  LayerClause,
  GoalClause,
  Statement,
  Node,
  Type,
  Value,
  Source,
  Part,  // of a vector
  Variable,
  Task,
  Compound,
  Pattern,
  Skill,
  Tag,
  Resource,
  Event,
  ValueOrEvent,
  List,
  Form
};

struct Cursor {
  struct Binding {
    std::string_view name;
    std::string heading;
    compiler::Place place;
  };

  Wanted wanted = Wanted::Nothing;
  std::vector<std::string_view> words;  // keywords that fit besides
  std::vector<Binding> locals;          // outermost first
  std::vector<Binding> states;          // that fit
  std::string_view owner;               // the skill or agent around it
  std::string_view used_skill;          // whose parameters may be named
  std::string called;                   // the name whose arguments may be named, if it is a query's
  std::string qualifier;                // "club.attack."
  std::string_view word;                // that it stands in or just after
  compiler::Place word_place;
};

// `top` tells which names are events.
Cursor cursor_at(const LocatedText& text, Position position, const compiler::Scope& top);

}  // namespace dandori::editor
