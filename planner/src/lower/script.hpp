// A script is a task that has nothing to weigh, laid out once more as straight-line code for FirstPlanSearch.
//
// A method's primitives are written into it, and only what a task really needs becomes a ScriptOp:
//
//   method shoot { pre ammo > 0  do aim, fire }     Try(ammo > 0)  Step(aim)  Write(ammo -= 1)  Step(fire)  Return
#pragma once

#include "lower/instruction.hpp"

namespace dandori::detail {

struct DomainCode;
struct AlternativeCode;

struct ScriptOp {
  // Those up to End need only the state's words, and nothing else of a Machine.
  enum class Is : std::uint8_t {
    Try,      // a method that has later siblings: if `test` passes, leave a Choice for `next`; otherwise go there
    TryLast,  // if `test` fails, backtrack
    Test,     // likewise
    Write,    // to one of the first kCopiedWords words
    Step,     // a `alternative` without parameters
    Call,     // `next`, and then come back
    Return,
    End,
    Arguments,  // `count` of the method's words, from `first` on, become the locals
    TryGuard,   // as Try, with all of the alternative's Guard and its picks; `next` fails if there is no sibling
    Keep,       // works out the arguments of the alternative's body
    Primitive,  // all of `alternative`
  };

  struct Words {
    std::uint32_t first;
    std::uint32_t count;
  };

  Is is = Is::End;
  std::uint32_t work = 0;
  union {
    Test test = {};
    Write write;
    const TaskInfo* task;  // of a Step
    Words words;
  };
  const ScriptOp* next = nullptr;
  const AlternativeCode* alternative = nullptr;
};

// Fills in the `script` of each task that can have one.
void write_scripts(DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
