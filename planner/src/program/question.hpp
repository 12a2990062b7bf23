// A question is something about the present that is asked, and not worked out from the variables of a plan: an `extern
// def`, a ray, a neighbour search, a query. It sees a plan's effects only through its arguments, so a search can keep
// each answer.
//
// An answer is some words, and a Term has only one. So a question has an Extern for each word that a Term may want:
//
//   a value of one word    [ it ]
//   a vector               [ x | y | z ]
//   a list                 [ its size | a word of an item, for each that an item has ]
//
// Those for items take the item's index as a further argument. The first Extern stands for the whole question.
#pragma once

#include "dandori/library.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

enum class Question : std::uint8_t {
  HostDef,
  HostQuery,
  Ground,  // `subject` is the module::Function
  Layer,   // it is the layer
  IsZUp,
  // The answers to the rest follow from a Snapshot and the answers to those above.
  Near,    // `subject` is the type
  Points,  // it is the module::Function
  Query,   // it is the SpatialQuery
};

struct Extern {
  bool is_list() const { return question == Question::HostQuery || question >= Question::Near; }
  bool is_item() const { return is_list() && part != 0; }
  // Its answer may change with no change to a variable, so a save or a capture has to keep it.
  bool is_outside() const { return question < Question::Near; }
  // The word that it stands for, of an answer to its question. Past the end of a list it is 0.
  Word part_of(std::span<const Word> answer, const Word* arguments) const {
    if (!is_list()) return answer[part];
    const std::uint32_t width = width_of(type);
    if (part == 0) return static_cast<Word>(answer.size() / width);
    const std::uint64_t at = std::uint64_t{arguments[parameters.size()]} * width + part - 1;
    return at < answer.size() ? answer[static_cast<std::size_t>(at)] : 0;
  }

  std::string_view name;
  std::span<const TypeId> parameters;  // of the question
  TypeId type = 0;                     // of the whole answer, or of a list's items
  Words declared = {};
  Question question = Question::HostDef;
  std::uint32_t subject = 0;
  std::uint32_t part = 0;  // how far it stands after the question's first
  ExternDef binding = {};
  ExternQuery lister = {};
};

}  // namespace dandori::detail
