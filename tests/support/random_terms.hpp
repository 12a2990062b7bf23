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
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  int below(int limit);
  bool chance(int percent) { return below(100) < percent; }

 private:
  std::uint64_t state_;
};

std::string thing_name(double thing);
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

  std::vector<Local> things;          // in scope
  std::vector<Local> numbers;         // likewise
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
  Expression comparison(const Expression& left, const Expression& right, int operators);
  Expression loop(int depth, bool for_number);
  Effect statement(int depth);
  int kind_of_statement(int depth);
  Effect count();
  Effect use_resource();
  Local enter_loop();

  Dice& dice_;
  Theme theme_;
  int loops_open_ = 0;
  int most_loops_ = 0;  // within one another, before the compiler finds them too long
};

}  // namespace dandori::test_support
