// The random domains' variables, and random expressions and statements over them.
#pragma once

#include "support/random_domain.hpp"

namespace dandori::test_support {

// Where each variable is among the Cells. A table by thing has its cell for none first.
enum Cell : int {
  kFlags = 0,     // b0, b1, b2
  kCounters = 3,  // n0, n1
  kLevel = 5,
  kColour = 6,
  kAt = 7,
  kTimer = 8,
  kCooldown = 9,  // of the first primitive
  kHas = 10,
  kStock = 14,
  kLink = 18,  // 4 by 4; nothing writes to it
  // The rest are the Extras'. A list has its size, and then kMostItems items.
  kLists = 34,
  kHolders = 46,  // of `forge`, and then by thing of `turn`
  kHeld = 51,     // likewise
};

constexpr int kMostItems = 3;

struct ListVar {
  const char* name;
  Sort sort;
  int first;  // among the Cells
};
constexpr std::array<ListVar, 3> kListVars = {
    {{"bag", Sort::Number, kLists}, {"route", Sort::Thing, kLists + 4}, {"marks", Sort::Flag, kLists + 8}}};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  int below(int limit);
  bool chance(int percent) { return below(100) < percent; }

 private:
  std::uint64_t state_;
};

// A number that tells most states apart.
Expression checksum();

class TermMaker {
 public:
  struct Local {
    std::string name;
    int slot;
  };

  TermMaker(Dice& dice, Theme theme) : dice_(dice), theme_(theme) {}

  // The text that declares the types and the variables.
  std::string declarations();
  Expression thing();
  Expression number(int depth);
  Expression counter();
  // A number that depends on `n1`, and most often rises or falls with it.
  Expression of_resource(int depth);
  Expression real();
  Expression condition(int depth);
  Expression event_or_flag();
  Effect statements(int depth);
  static Expression constant(double value, std::string text);
  static Expression local(const Local& named);

  ModelSource all_things() const;
  std::vector<Local>& scope_of(Sort sort);
  Expression comparison(const Expression& left, const Expression& right, int operators);

  // In random_extras.cpp.
  ModelSource source();
  // A list that has a name, or a literal.
  ModelSource list_of(Sort sort, bool may_be_literal);
  // The text is that of the resource with its arguments, and the value whether it is available.
  Expression resource();
  // One that the steps of `dwells_on_watches` often break.
  Expression fragile_condition();
  static Expression fragile_condition(const Expression& mark);

  std::vector<Local> things;   // in scope
  std::vector<Local> numbers;  // likewise
  std::vector<Local> flags;
  std::vector<Local> colours;
  ModelSource skill_list;  // if it is in scope
  bool has_extras = false;
  int extra_percent = 0;
  bool dwells_on_watches = false;     // most steps write `b2`, `n1` or `at`
  std::function<Expression()> event;  // if `starts` and `did` may be written
  int event_percent = 0;
  bool repeats = false;        // the same few terms come up again and again, as the search's shortcuts need
  bool counts_freely = false;  // with `+=` and `-=`, which only a finite domain can afford
  bool counts_level = false;   // a float, which no numeric goal may be

 private:
  bool repeats_now(int percent) { return repeats && dice_.chance(percent); }
  Expression int_cell();
  Expression echo();
  Expression atom();
  Expression plain_atom();
  Expression echoed_atom();
  Expression loop(const ModelSource& source, int depth, bool for_number);
  Expression best_of(const ModelSource& source);
  Effect for_statement(const ModelSource& source, int depth);
  Effect statement(int depth);
  int kind_of_statement(int depth);
  Effect count();
  Effect use_resource();
  bool can_loop(int most) const;
  Local enter_loop(const ModelSource& source);
  void leave_loop(const ModelSource& source);

  // In random_extras.cpp.
  bool takes_extra() { return extra_percent != 0 && dice_.chance(extra_percent); }
  std::string extra_declarations();
  ModelSource list_var(int index) const;
  ModelSource range();
  Expression value_of(Sort sort);
  Expression index_into(const ModelSource& list);
  Expression item_of(Sort sort);
  Expression extra_thing();
  Expression extra_number(int depth);
  Expression extra_atom();
  Expression extra_condition(int depth);
  Effect extra_statement(int depth);
  Effect write_item(int list);
  Effect edit_list(int list);
  Effect let_statement();
  Effect breach();

  Dice& dice_;
  Theme theme_;
  int loops_open_ = 0;
  int lets_open_ = 0;
  int most_things_ = 0;
  std::int64_t rounds_ = 1;  // of the open loops, multiplied out as the compiler does
  std::array<int, kListVars.size()> capacities_ = {};
  std::vector<int> lists_run_over_;  // by the open `for` statements
};

}  // namespace dandori::test_support
