// A sense after linking, and the variables in which an agent keeps what it remembers.
//
// They are ordinary variables, so searches, saves and captures need to know nothing of senses. Most are the columns of
// a table that has a row for each body:
//
//   row   body    now  noticed  awareness  age  last_position
//   0     thief   1    1        1          0    (5, 0, 1)
//   1     none                                                   free, or its body has been removed
//   2     cat     0    0        0.2        1.5  (2, 0, 7)
//
// A body keeps its row. So does one that is forgotten, until another needs it, since whoever has lost a body may ask
// late where it was. `a in sight` cannot pass over such rows, so a list has the others too, in member order.
#pragma once

#include <optional>

#include "program/dependency_mask.hpp"
#include "program/term.hpp"
#include "support/list.hpp"
#include "support/maths.hpp"

namespace dandori::detail {

// In the order in which they stand among the Program's variables. Each starts as 0.
enum class SenseVariable : std::uint8_t {
  Body,
  Now,      // an int, 0 or 1
  Noticed,  // likewise: `Noticed` has come, and `Lost` has not
  Awareness,
  Age,
  LastX,
  LastY,
  LastZ,
  List,
  ListSize,
  Rows,      // those from here on are free
  Schedule,  // ints, by ScheduleField
};

enum ScheduleField : std::uint8_t {
  kLookedAt,       // 1 more than the Time, so that one which has never looked has waited longest
  kIsOverdue = 2,  // the budget has put a look off
  kHasDrifted,     // a value that plans read has moved since they were last told
  kEye,            // the bits of where it last looked from, which is the last position of one that has no row
  kScheduleWords = kEye + 3,
};

// Of a body that is not remembered. It leaves room for arithmetic.
constexpr float kUnknownAge = 1e9F;

struct Cone {
  // The least cosine of the angle to the facing. The slack is for a body right on the edge.
  static float edge_of(float degrees) { return static_cast<float>(cos_degrees(degrees / 2.0) - 5e-7); }

  Term angle;
  Term range;
  Term rate;
  float edge = 0;  // if the angle is a constant
};

// A part of a sense's `where` that is `table(a) == value` or `!=`, such as `team(a) != team(self)`. The index of bodies
// can test that by itself.
struct SenseFilter {
  std::uint32_t table = 0;  // a shared variable that is not inline
  bool keeps_equal = false;
  Term value;  // the same for all bodies
  Term rest;   // what is left of the `where`
};

struct Sense {
  std::uint32_t variable(SenseVariable which) const { return first_variable + static_cast<std::uint32_t>(which); }
  DependencyMask dependency(SenseVariable which) const { return dependencies[static_cast<std::size_t>(which)]; }
  // What moves by itself, as a timer does.
  DependencyMask drifting() const { return dependency(SenseVariable::Awareness) | dependency(SenseVariable::Age); }
  // What says who is remembered.
  DependencyMask membership() const {
    return dependency(SenseVariable::Body) | dependency(SenseVariable::List) | dependency(SenseVariable::ListSize);
  }

  std::string_view name;
  Origin origin;
  TypeId type = 0;
  std::uint32_t capacity = 0;
  std::uint32_t first_variable = 0;
  std::array<DependencyMask, static_cast<std::size_t>(SenseVariable::Rows)> dependencies = {};  // by SenseVariable
  std::uint32_t noticed_event = 0;
  std::uint32_t lost_event = 0;
  std::uint32_t local_count = 0;  // the first is the body, for `where` and the rates
  bool through_walls = false;
  Term when;  // its skill's
  Term where;
  std::optional<SenseFilter> filter;
  std::span<const Cone> cones;
  Term fade;
  Term forget;
};

struct Senses {
  List<Sense> all;
  // Of what drifts: what some plan reads, and what the arguments of some `plan` node do.
  DependencyMask in_plans = 0;
  DependencyMask in_plan_arguments = 0;
};

}  // namespace dandori::detail
