#include "support/random_terms.hpp"

#include <cmath>

#include "support/random_expressions.hpp"

namespace dandori::test_support {
namespace {

constexpr std::array<const char*, 3> kColours = {"Red", "Green", "Blue"};

Expression stocked(const Expression& subject, const Expression& least) {
  return {"stocked(" + subject.text + ", " + least.text + ")",
          [subject = subject.value, least = least.value](const Moment& now, Locals& locals) {
            const int which = static_cast<int>(subject(now, locals));
            return truth(now.cells[kHas + which] != 0 && now.cells[kStock + which] >= least(now, locals));
          }};
}

// A def with a loop, whose value changes only with its argument.
Expression two_more(const Expression& number) {
  return binary("two_more(" + number.text + ")", number, number, [](double a, double) { return a + 2; });
}

}  // namespace

int Dice::below(int limit) {
  state_ += 0x9E3779B97F4A7C15ULL;
  std::uint64_t mixed = (state_ ^ state_ >> 31) * 0xD6E8FEB86659FD93ULL;
  mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ULL;
  return static_cast<int>((mixed >> 33) % static_cast<std::uint64_t>(limit));
}

std::string thing_name(double thing) { return thing == 0 ? "none" : "o" + std::to_string(static_cast<int>(thing)); }

Expression checksum() {
  Expression sum = whole_number(900);
  const auto add = [&sum](int factor, const Expression& part) {
    sum = infix(sum, "+", infix(whole_number(factor), "*", part, [](double a, double b) { return a * b; }),
                [](double a, double b) { return a + b; });
  };
  add(1, cell("n0", kCounters));
  add(-3, cell("n1", kCounters + 1));
  add(7, cell("level", kLevel));
  add(-5, cell("fuse", kTimer));
  for (int i = 1; i <= kThings; ++i) add(2 * i, cell("stock(" + thing_name(i) + ")", kStock + i));
  return sum;
}

// Free slots make the tables large without adding members, which gives every kind of storage a turn.
std::string TermMaker::declarations() {
  const std::array<int, 5> capacities = {0, 0, 40, 300, 9000};
  const int capacity = capacities.at(dice_.below(5));
  most_things_ = kThings + capacity;
  const auto shared = [this] { return std::string(dice_.chance(30) ? "shared var " : "var "); };
  std::string text = "enum Colour { Red, Green, Blue }\ntype Thing\ntype Tool: Thing\ntype Spare: Thing capacity " +
                     std::to_string(capacity) + "\nobject o1: Thing\nobject o2: Tool\nobject o3: Thing\n";
  for (const char* variable :
       {"b0: bool", "b1: bool", "b2: bool", "n0: int", "n1: int", "level: float", "colour: Colour", "at: Thing",
        "fuse: timer", "has(Thing): bool", "stock(Thing): int", "link(Thing, Thing): bool"}) {
    text += shared() + variable + "\n";
  }
  if (has_extras) text += extra_declarations();
  return text +
         "extern def seen(t: Thing): bool\ndef stocked(t: Thing, least: int): bool = has(t) and stock(t) >= least\n"
         "def ready(t: Thing): bool = stocked(t, 1) or fuse > 0\n"
         "def two_more(k: int): int = k + count(c: Colour, c > Red)\n";
}

Expression TermMaker::constant(double value, std::string text) {
  return {std::move(text), [value](const Moment&, Locals&) { return value; }};
}

Expression TermMaker::local(const Local& named) {
  return {named.name, [slot = named.slot](const Moment&, Locals& locals) { return locals[slot]; }};
}

Expression TermMaker::thing() {
  if (takes_extra()) return extra_thing();
  if (repeats_now(75)) return dice_.chance(40) ? cell("at", kAt) : constant(1, thing_name(1));
  if (!things.empty() && dice_.chance(75)) return local(things[dice_.below(static_cast<int>(things.size()))]);
  if (dice_.chance(45)) return cell("at", kAt);
  if (loops_open_ != 0 || dice_.chance(92)) {
    const int which = 1 + dice_.below(kThings);
    return constant(which, thing_name(which));
  }
  return best_of(all_things());
}

Expression TermMaker::best_of(const ModelSource& source) {
  const Local member = enter_loop(source);
  const Expression fits = condition(0);
  const Expression score = number(0);
  leave_loop(source);
  return {"best(" + member.name + source.text + ", " + fits.text + ", " + score.text + ")",
          [slot = member.slot, items = source.items, fits = fits.value, score = score.value](const Moment& now,
                                                                                             Locals& locals) {
            double best = 0;
            double highest = -1e9;
            for (const double each : items(now, locals)) {
              locals[slot] = each;
              if (each == 0 || fits(now, locals) == 0 || score(now, locals) <= highest) continue;
              highest = score(now, locals);
              best = each;
            }
            return best;
          }};
}

Expression TermMaker::number(int depth) {
  if (takes_extra()) return extra_number(depth);
  if (depth != 0 && repeats_now(75)) return echo();
  const int kind = dice_.below(depth == 0 ? 5 : 12);
  if (kind == 0 && !numbers.empty()) return local(numbers[dice_.below(static_cast<int>(numbers.size()))]);
  if (kind <= 1) {
    const int value = dice_.below(4);
    return constant(value, std::to_string(value));
  }
  if (kind <= 3) return cell("n" + std::to_string(kind - 2), kCounters + kind - 2);
  if (kind == 4) return table_cell("stock", kStock, thing());
  if (kind == 5 && can_loop(most_things_)) return loop(all_things(), depth, true);
  const Expression left = number(depth - 1);
  const Expression right = number(depth - 1);
  switch (kind) {
    case 6: return infix(left, "-", right, [](double a, double b) { return a - b; });
    case 7: return infix(left, "*", right, [](double a, double b) { return a * b; });
    case 8: return infix(left, "%", right, [](double a, double b) { return b == 0 ? 0 : std::fmod(a, b); });
    case 9:
      return binary("max(" + left.text + ", " + right.text + ")", left, right,
                    [](double a, double b) { return std::max(a, b); });
    case 10: {
      const Expression test = condition(0);
      return {"(if " + test.text + " then " + left.text + " else " + right.text + ")",
              [test = test.value, a = left.value, b = right.value](const Moment& now, Locals& locals) {
                return test(now, locals) != 0 ? a(now, locals) : b(now, locals);
              }};
    }
    default: return infix(left, "+", right, [](double a, double b) { return a + b; });
  }
}

Expression TermMaker::int_cell() {
  return dice_.chance(50) ? cell("n0", kCounters) : table_cell("stock", kStock, thing());
}

Expression TermMaker::counter() {
  if (theme_ == Theme::Resources) return dice_.chance(85) ? cell("n0", kCounters) : of_resource(1);
  if (theme_ == Theme::Errands) return table_cell("stock", kStock, thing());
  return counts_level ? cell("level", kLevel) : int_cell();
}

Expression TermMaker::of_resource(int depth) {
  if (depth == 0 || dice_.chance(45)) return cell("n1", kCounters + 1);
  const Expression inner = of_resource(depth - 1);
  const int value = dice_.below(6) - 2;
  const Expression other = dice_.chance(12) ? of_resource(0) : constant(value, "(" + std::to_string(value) + ")");
  const auto [left, right] = dice_.chance(60) ? std::pair(inner, other) : std::pair(other, inner);
  switch (dice_.below(7)) {
    case 0: return infix(left, "-", right, [](double a, double b) { return a - b; });
    case 1: return infix(left, "*", right, [](double a, double b) { return a * b; });
    case 2:
      return binary("floor(" + left.text + " / " + right.text + ")", left, right,
                    [](double a, double b) { return b == 0 ? 0 : std::trunc(a / b); });
    case 3:
      return binary("min(" + left.text + ", " + right.text + ")", left, right,
                    [](double a, double b) { return std::min(a, b); });
    case 4: return binary("abs(" + inner.text + ")", inner, inner, [](double a, double) { return std::abs(a); });
    case 5: return two_more(inner);
    default: return infix(left, "+", right, [](double a, double b) { return a + b; });
  }
}

Expression TermMaker::echo() {
  const Expression subject = int_cell();
  const int kind = dice_.below(10);
  if (kind < 2) return two_more(subject);
  if (kind == 2) return infix(subject, "%", whole_number(1), [](double, double) { return 0.0; });
  return infix(subject, "+", whole_number(1), [](double a, double b) { return a + b; });
}

// Halves only, so that a double and a float agree.
Expression TermMaker::real() {
  if (repeats_now(50))
    return infix(cell("fuse", kTimer), "+", constant(0.5, "0.5"), [](double a, double b) { return a + b; });
  const int kind = dice_.below(5);
  if (kind == 0) return cell("fuse", kTimer);
  if (kind == 1) return cell("level", kLevel);
  if (kind == 2) return infix(cell("level", kLevel), "-", number(0), [](double a, double b) { return a - b; });
  const double value = (dice_.below(6) - 1) * 0.5;
  return constant(value, "(" + std::to_string(value) + ")");
}

Expression TermMaker::comparison(const Expression& left, const Expression& right, int operators) {
  switch (dice_.below(operators)) {
    case 0: return infix(left, "==", right, [](double a, double b) { return truth(a == b); });
    case 1: return infix(left, "!=", right, [](double a, double b) { return truth(a != b); });
    case 2: return infix(left, "<", right, [](double a, double b) { return truth(a < b); });
    case 3: return infix(left, "<=", right, [](double a, double b) { return truth(a <= b); });
    case 4: return infix(left, ">", right, [](double a, double b) { return truth(a > b); });
    default: return infix(left, ">=", right, [](double a, double b) { return truth(a >= b); });
  }
}

// One that the search tests without running any code.
Expression TermMaker::plain_atom() {
  const int kind = dice_.below(things.empty() ? 6 : 9);
  if (kind < 3) return cell("b" + std::to_string(kind), kFlags + kind);
  if (kind < 6) return comparison(cell("n0", kCounters), whole_number(dice_.below(4)), 6);
  return comparison(local(things.back()), constant(kind - 5, thing_name(kind - 5)), 2);
}

Expression TermMaker::echoed_atom() {
  const int kind = dice_.below(10);
  if (kind < 5) {
    const Expression subject = kind < 4 ? table_cell("stock", kStock, thing()) : number(1);
    const Expression limit = whole_number(dice_.chance(70) ? 1 : 2);
    return dice_.chance(50) ? comparison(subject, limit, 6) : comparison(limit, subject, 6);
  }
  const Expression subject = thing();
  Expression call = stocked(subject, whole_number(1));
  if (kind >= 7) {
    call = binary("ready(" + subject.text + ")", call, cell("fuse", kTimer),
                  [](double a, double b) { return truth(a != 0 || b > 0); });
  }
  return dice_.chance(60) ? call : negation(call);
}

Expression TermMaker::atom() {
  if (event && dice_.chance(event_percent)) return event();
  if (takes_extra()) return extra_atom();
  if (theme_ == Theme::FirstSteps && dice_.chance(85)) return plain_atom();
  if (theme_ == Theme::Resources && dice_.chance(97)) {
    const int flag = dice_.below(3);
    if (dice_.chance(35)) return cell("b" + std::to_string(flag), kFlags + flag);
    const Expression number = of_resource(2);
    const Expression limit = whole_number(1 + dice_.below(3));
    return dice_.chance(60) ? infix(number, ">=", limit, [](double a, double b) { return truth(a >= b); })
                            : comparison(number, limit, 6);
  }
  if (theme_ == Theme::Errands && dice_.chance(50)) return table_cell("has", kHas, thing());
  if (repeats_now(80)) return echoed_atom();
  const int kind = dice_.below(things.empty() ? 9 : 13);
  if (kind < 3) return cell("b" + std::to_string(kind), kFlags + kind);
  if (kind == 3 || kind == 4) {
    const Expression left = kind == 3 ? number(dice_.below(2)) : real();
    return comparison(left, kind == 3 ? number(0) : real(), 6);
  }
  if (kind == 5) {
    const int colour = dice_.below(3);
    return comparison(cell("colour", kColour), constant(colour, kColours.at(colour)), 6);
  }
  const Expression subject = thing();
  if (kind == 6) return table_cell("has", kHas, subject);
  if (kind == 7) return comparison(subject, cell("at", kAt), 2);
  if (kind == 8)
    return binary("seen(" + subject.text + ")", subject, subject, [](double a, double) { return truth(a >= 2); });
  if (kind == 9) return stocked(subject, number(0));
  const Expression other = thing();
  return {"link(" + subject.text + ", " + other.text + ")",
          [a = subject.value, b = other.value](const Moment& now, Locals& locals) {
            return now.cells[kLink + static_cast<int>(a(now, locals) * (kThings + 1) + b(now, locals))];
          }};
}

Expression TermMaker::condition(int depth) {
  if (theme_ == Theme::Simple) {
    const Expression left = dice_.chance(70) ? plain_atom() : negation(plain_atom());
    return depth < 2 ? left : infix(left, "and", plain_atom(), [](double a, double b) { return a * b; });
  }
  if (depth != 0 && takes_extra()) return extra_condition(depth);
  const int kind = depth == 0 ? 0 : dice_.below(9);
  if (kind <= 2) return atom();
  if (kind == 3 && can_loop(most_things_)) return loop(all_things(), depth, false);
  const Expression left = condition(depth - 1);
  if (kind == 4) return negation(left);
  const Expression right = condition(depth - 1);
  if (kind == 5) return infix(left, "implies", right, [](double a, double b) { return truth(a == 0 || b != 0); });
  if (kind == 6) return infix(left, "or", right, [](double a, double b) { return truth(a + b != 0); });
  return infix(left, "and", right, [](double a, double b) { return a * b; });
}

// What a step can meet without being named.
Expression TermMaker::event_or_flag() {
  const Expression named = event();
  const int flag = dice_.below(3);
  return infix(named, "or", cell("b" + std::to_string(flag), kFlags + flag),
               [](double a, double b) { return truth(a + b != 0); });
}

ModelSource TermMaker::all_things() const {
  return {": Thing", Sort::Thing, [](const Moment&, Locals&) { return std::vector<double>{1, 2, 3}; }, most_things_};
}

std::vector<TermMaker::Local>& TermMaker::scope_of(Sort sort) {
  return sort == Sort::Number ? numbers : sort == Sort::Thing ? things : sort == Sort::Flag ? flags : colours;
}

bool TermMaker::can_loop(int most) const {
  constexpr std::int64_t kMostRounds = 1'300'000;  // well within what the compiler allows
  return kLoopSlots + loops_open_ < kLocalSlots && rounds_ * most <= kMostRounds;
}

TermMaker::Local TermMaker::enter_loop(const ModelSource& source) {
  rounds_ *= source.most;
  const int open = loops_open_++;
  return scope_of(source.sort).emplace_back(Local{"e" + std::to_string(open), kLoopSlots + open});
}

void TermMaker::leave_loop(const ModelSource& source) {
  scope_of(source.sort).pop_back();
  rounds_ /= source.most;
  --loops_open_;
}

Expression TermMaker::loop(const ModelSource& source, int depth, bool for_number) {
  const bool second_kind = dice_.chance(50);
  const Local member = enter_loop(source);
  const Expression body = for_number && second_kind ? number(depth - 1) : condition(depth - 1);
  leave_loop(source);
  const std::string name = for_number ? (second_kind ? "sum" : "count") : (second_kind ? "forall" : "exists");
  return {name + "(" + member.name + source.text + ", " + body.text + ")",
          [=, slot = member.slot, items = source.items, body = body.value](const Moment& now, Locals& locals) {
            const std::vector<double> all = items(now, locals);
            double total = 0;
            for (const double each : all) {
              locals[slot] = each;
              total += body(now, locals);
            }
            return for_number ? total : truth(second_kind ? total == static_cast<double>(all.size()) : total > 0);
          }};
}

Effect TermMaker::count() {
  if (counts_level && dice_.chance(50)) {
    const Expression more =
        infix(cell("level", kLevel), "+", constant(0.5, "0.5"), [](double a, double b) { return a + b; });
    return {"level += 0.5; ", assignment("", kLevel, nullptr, more).apply};
  }
  const bool is_simple = theme_ == Theme::Simple;
  const bool of_table = !is_simple && dice_.chance(50);
  const Expression index = thing();
  const Expression target = of_table ? table_cell("stock", kStock, index) : cell("n0", kCounters);
  // A bound is tight only where the steps go its way.
  const bool rises = theme_ == Theme::NumericGoals && dice_.chance(85);
  const int fixed = rises ? 1 + dice_.below(3) : dice_.below(4) - 1;
  const Expression amount = is_simple || dice_.chance(rises ? 85 : 95) ? whole_number(fixed) : within(number(0), 2);
  const bool adds = rises || dice_.chance(50);
  const Expression result = adds ? infix(target, "+", amount, [](double a, double b) { return a + b; })
                                 : infix(target, "-", amount, [](double a, double b) { return a - b; });
  const std::string change = rises && dice_.chance(15) ? " = " + result.text : (adds ? " += " : " -= ") + amount.text;
  return {target.text + change + "; ",
          assignment("", of_table ? kStock : kCounters, of_table ? &index : nullptr, result).apply};
}

// `n0` only accumulates, and `n1` mostly goes up or down by a constant.
Effect TermMaker::use_resource() {
  const auto plus = [](const Expression& a, const Expression& b) {
    return infix(a, "+", b, [](double x, double y) { return x + y; });
  };
  const int value = dice_.below(5) - 1;
  if (dice_.chance(50)) {
    const Expression gain = dice_.chance(85) ? constant(value, "(" + std::to_string(value) + ")") : of_resource(0);
    return {"n0 += " + gain.text + "; ", assignment("", kCounters, nullptr, plus(cell("n0", kCounters), gain)).apply};
  }
  const Expression from = of_resource(dice_.chance(85) ? 0 : 1);
  return assignment("n1", kCounters + 1, nullptr,
                    within(plus(from, constant(value - 1, "(" + std::to_string(value - 1) + ")")), 6));
}

// Up to 2 it sets a flag, then a counter, the colour (5), `at`, a float (8) or a cell. 12 is `if`, and 13 is `for`.
int TermMaker::kind_of_statement(int depth) {
  if (theme_ == Theme::Simple || (theme_ == Theme::FirstSteps && dice_.chance(85))) return dice_.below(4);
  if (theme_ == Theme::Resources) return dice_.below(depth != 0 && dice_.chance(15) ? 14 : 3);
  if (theme_ == Theme::Errands && dice_.chance(80)) return 9 + dice_.below(depth == 0 ? 3 : 4);
  if (theme_ == Theme::NumericGoals && dice_.chance(85))
    return depth == 0 ? 6 : std::array{6, 12, 12, 13}.at(dice_.below(4));
  if (theme_ == Theme::Echoes && dice_.chance(85))
    return std::array{3, 3, 3, 4, 6, 8, 8, 9, 9, 10, 12, 12, 13, 13}.at(dice_.below(depth == 0 ? 10 : 14));
  return repeats_now(50) ? (dice_.chance(60) ? 9 : 3) : dice_.below(depth == 0 ? 12 : 14);
}

Effect TermMaker::statement(int depth) {
  if (takes_extra() || takes_extra()) return extra_statement(depth);
  if (counts_freely && dice_.chance(depth == 0 ? 70 : 45)) return count();
  if (theme_ == Theme::Resources && dice_.chance(80)) return use_resource();
  const int kind = kind_of_statement(depth);
  const int flag = dice_.below(2);
  const Expression fixed = constant(flag, flag != 0 ? "true" : "false");
  if (kind < 3)
    return assignment("b" + std::to_string(kind), kFlags + kind, nullptr,
                      theme_ == Theme::Simple || dice_.chance(80) ? fixed : condition(1));
  if (kind < 5) {
    const Expression target = cell("n" + std::to_string(kind - 3), kCounters + kind - 3);
    const Expression next = infix(target, "+", constant(1, "1"), [](double a, double b) { return a + b; });
    const Expression value = theme_ == Theme::Simple || dice_.chance(30)
                                 ? whole_number(dice_.below(4))
                                 : within(dice_.chance(60) ? next : number(1), theme_ == Theme::Echoes ? 9 : 3);
    return assignment(target.text, kCounters + kind - 3, nullptr, value);
  }
  if (kind == 5) return assignment("colour", kColour, nullptr, constant(flag + 1, kColours.at(flag + 1)));
  if (kind == 6 || kind == 7) return assignment("at", kAt, nullptr, thing());
  if (kind == 8)
    return assignment(flag != 0 ? "level" : "fuse", flag != 0 ? kLevel : kTimer, nullptr,
                      within(real(), theme_ == Theme::Echoes ? 3 : 1));
  if (kind <= 11) {
    const Expression index = thing();
    return kind == 9 ? assignment("stock", kStock, &index, within(number(1), 2))
                     : assignment("has", kHas, &index, fixed);
  }
  if (kind == 12) {
    const Expression test = condition(1);
    const Effect then = statements(0);
    const Effect otherwise = statements(0);
    return {"if " + test.text + " { " + then.text + "} else { " + otherwise.text + "} ",
            [test = test.value, a = then.apply, b = otherwise.apply](Moment& now, Locals& locals) {
              (test(now, locals) != 0 ? a : b)(now, locals);
            }};
  }
  return can_loop(most_things_) ? for_statement(all_things(), 0) : statement(0);
}

// Over a list var, it reads each item when its round begins.
Effect TermMaker::for_statement(const ModelSource& source, int depth) {
  const Local member = enter_loop(source);
  lists_run_over_.push_back(source.list);
  Effect body = statement(depth);
  if (extra_percent != 0) body = one_after_another({body, statements(depth)});
  lists_run_over_.pop_back();
  leave_loop(source);
  return {"for " + member.name + source.text + " { " + body.text + "} ",
          [slot = member.slot, source, body = body.apply](Moment& now, Locals& locals) {
            const std::vector<double> all = source.items(now, locals);
            for (std::size_t i = 0; i < all.size(); ++i) {
              locals[slot] = source.list < 0 ? all[i] : source.items(now, locals)[i];
              body(now, locals);
            }
          }};
}

Effect TermMaker::statements(int depth) {
  const std::array scopes = {numbers, things};
  const int lets = lets_open_;
  std::vector<Effect> all;
  if (dwells_on_watches && depth != 0 && dice_.chance(75)) all.push_back(breach());
  for (int left = dice_.below((theme_ == Theme::Echoes || theme_ == Theme::Resources) && depth != 0 ? 5 : 3); left > 0;
       --left) {
    if (takes_extra() && kStatementLetSlots + lets_open_ < kLoopSlots) all.push_back(let_statement());
    all.push_back(statement(depth));
  }
  numbers = scopes[0];
  things = scopes[1];
  lets_open_ = lets;
  return one_after_another(all);
}

}  // namespace dandori::test_support
