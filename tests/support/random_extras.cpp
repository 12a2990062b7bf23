// The TermMaker's lists, ranges, resources, written tables and `let` statements.
#include <algorithm>

#include "support/random_expressions.hpp"
#include "support/random_terms.hpp"

namespace dandori::test_support {
namespace {

using Items = std::vector<double>;

constexpr int kMostInARange = 4096;
constexpr std::string_view kIn = " in ";

std::string name_of(const ModelSource& list) { return list.text.substr(kIn.size()); }

ModelSource constant_list(const std::string& name, Sort sort, const Items& items) {
  return {" in " + name, sort, [items](const Moment&, Locals&) { return items; }, static_cast<int>(items.size())};
}

Items items_at(const Cells& cells, int first) {
  return {cells.begin() + first + 1, cells.begin() + first + 1 + static_cast<int>(cells[first])};
}

void store_items(Cells& cells, int first, const Items& items) {
  cells[first] = static_cast<double>(items.size());
  std::ranges::copy(items, cells.begin() + first + 1);
}

Expression size_of(const ModelSource& list) {
  return {"size(" + name_of(list) + ")", [items = list.items](const Moment& now, Locals& locals) {
            return static_cast<double>(items(now, locals).size());
          }};
}

}  // namespace

// A list of 300 is too large to be among the words that a search copies.
std::string TermMaker::extra_declarations() {
  const auto shared = [this] { return std::string(dice_.chance(30) ? "shared var " : "var "); };
  std::string text;
  for (std::size_t i = 0; i < kListVars.size(); ++i) {
    capacities_.at(i) = dice_.chance(75) ? kMostItems : dice_.chance(50) ? 40 : 300;
    text += shared() + kListVars.at(i).name + ": list<" + std::array{"int", "Thing", "bool"}.at(i) + "> capacity " +
            std::to_string(capacities_.at(i)) + "\n";
  }
  text += shared() + "toll(Thing): int = {o1: 2, o3: 0, _: 1}\n";
  text += shared() + "fare(Thing, Colour): int = {o1: {Red: 3, _: 2}, o2: 0, _: {_: 1}}\n";
  return text +
         "const primes: list<int> = [2, 3, 5]\nconst tour: list<Thing> = [o3, o1, o3]\n"
         "resource forge\nresource turn(t: Thing) capacity 2\n";
}

ModelSource TermMaker::list_var(int index) const {
  const ListVar& list = kListVars.at(index);
  return {std::string(" in ") + list.name, list.sort,
          [first = list.first](const Moment& now, Locals&) { return items_at(now.cells, first); },
          capacities_.at(index), index};
}

Expression TermMaker::value_of(Sort sort) {
  return sort == Sort::Number ? number(0) : sort == Sort::Thing ? thing() : condition(0);
}

ModelSource TermMaker::list_of(Sort sort, bool may_be_literal) {
  if (sort == Sort::Thing && skill_list.items && dice_.chance(40)) return skill_list;
  if (may_be_literal && dice_.chance(25)) {
    // Its items would multiply in the text.
    const int percent = std::exchange(extra_percent, extra_percent / 3);
    std::vector<Expression> items(1 + dice_.below(3));
    std::string text;
    for (Expression& item : items) {
      item = sort == Sort::Thing && dice_.chance(25) ? cell("at", kAt) : value_of(sort);
      text += (text.empty() ? "" : ", ") + item.text;
    }
    extra_percent = percent;
    const auto values = [items](const Moment& now, Locals& locals) {
      Items all;
      for (const Expression& item : items) all.push_back(item.value(now, locals));
      return all;
    };
    return {" in [" + text + "]", sort, values, static_cast<int>(items.size())};
  }
  if (sort == Sort::Flag || dice_.chance(75)) return list_var(static_cast<int>(sort));
  return sort == Sort::Number ? constant_list("primes", sort, {2, 3, 5}) : constant_list("tour", sort, {3, 1, 3});
}

ModelSource TermMaker::range() {
  const bool changes = dice_.chance(65);
  const int start = dice_.below(3) - 1;
  const Expression first =
      changes && dice_.chance(40) ? within(number(0), 3) : constant(start, "(" + std::to_string(start) + ")");
  const Expression last = !changes                     ? whole_number(dice_.below(3))
                          : theme_ == Theme::Resources ? within(of_resource(0), 4)
                          : dice_.chance(25)           ? size_of(list_var(0))
                                                       : within(number(0), 2);
  const auto values = [first = first.value, last = last.value](const Moment& now, Locals& locals) {
    Items all;
    const int end = static_cast<int>(last(now, locals));
    for (int each = static_cast<int>(first(now, locals)); each <= end; ++each) all.push_back(each);
    return all;
  };
  return {" in " + first.text + ".." + last.text, Sort::Number, values, changes ? kMostInARange : 4};
}

ModelSource TermMaker::source() {
  const int kind = dice_.below(20);
  if (kind < 7) return range();
  if (kind < 19) return list_of(kind < 12 ? Sort::Number : kind < 18 ? Sort::Thing : Sort::Flag, true);
  return {": Colour", Sort::Colour, [](const Moment&, Locals&) { return Items{0, 1, 2}; }, 3};
}

Expression TermMaker::index_into(const ModelSource& list) {
  if (dice_.chance(20)) return infix(size_of(list), "-", whole_number(1), [](double a, double b) { return a - b; });
  return dice_.chance(50) ? whole_number(dice_.below(2)) : number(0);
}

Expression TermMaker::item_of(Sort sort) {
  const ModelSource list = list_of(sort, false);
  const Expression index = index_into(list);
  return {name_of(list) + "[" + index.text + "]",
          [items = list.items, index = index.value](const Moment& now, Locals& locals) {
            const Items all = items(now, locals);
            const double at = index(now, locals);
            return at >= 0 && at < static_cast<double>(all.size()) ? all[static_cast<std::size_t>(at)] : 0;
          }};
}

Expression TermMaker::resource() {
  const bool is_forge = dice_.chance(40);
  const Expression subject = is_forge ? whole_number(-1) : thing();
  return {is_forge ? "forge" : "turn(" + subject.text + ")",
          [is_forge, subject = subject.value](const Moment& now, Locals& locals) {
            const int at = 1 + static_cast<int>(subject(now, locals));
            return truth(now.cells[kHeld + at] != 0 || now.cells[kHolders + at] < (is_forge ? 1 : 2));
          }};
}

Expression TermMaker::extra_thing() {
  if (dice_.chance(60)) return item_of(Sort::Thing);
  const ModelSource list = list_of(Sort::Thing, true);
  return loops_open_ == 0 ? best_of(list) : item_of(Sort::Thing);
}

Expression TermMaker::extra_number(int depth) {
  if (depth != 0 && dice_.chance(60)) {
    if (const ModelSource items = source(); can_loop(items.most)) return loop(items, depth, true);
  }
  if (!numbers.empty() && dice_.chance(50)) return local(numbers.back());
  const int kind = dice_.below(10);
  if (kind < 4) return size_of(list_of(static_cast<Sort>(dice_.below(3)), true));
  if (kind < 8) return item_of(Sort::Number);
  const Expression subject = thing();
  if (kind == 8) return {"holders(turn(" + subject.text + "))", table_cell("", kHolders + 1, subject).value};
  if (dice_.chance(50))
    return binary("toll(" + subject.text + ")", subject, subject, [](double a, double) {
      return a == 1 ? 2.0 : a == 3 ? 0.0 : 1.0;
    });
  return binary("fare(" + subject.text + ", colour)", subject, cell("colour", kColour), [](double a, double b) {
    return a == 1 ? (b == 0 ? 3.0 : 2.0) : a == 2 ? 0.0 : 1.0;
  });
}

Expression TermMaker::extra_atom() {
  if (!flags.empty() && dice_.chance(70)) return local(flags.back());
  if (!colours.empty() && dice_.chance(70)) return comparison(local(colours.back()), cell("colour", kColour), 6);
  const int kind = dice_.below(10);
  if (kind == 0) return item_of(Sort::Flag);
  if (kind == 1) {
    const Expression held = resource();
    return {"available(" + held.text + ")", held.value};
  }
  if (kind < 6) {
    const ModelSource list = list_of(static_cast<Sort>(dice_.below(5) / 2), true);
    const Expression wanted = value_of(list.sort);
    if (can_loop(list.most)) {
      return {"contains(" + name_of(list) + ", " + wanted.text + ")",
              [items = list.items, wanted = wanted.value](const Moment& now, Locals& locals) {
                const Items all = items(now, locals);
                return truth(std::ranges::count(all, wanted(now, locals)) != 0);
              }};
    }
  }
  const Expression left = extra_number(0);
  return comparison(left, number(0), 6);
}

Expression TermMaker::extra_condition(int depth) {
  const ModelSource items = source();
  return can_loop(items.most) ? loop(items, depth, false) : atom();
}

Effect TermMaker::extra_statement(int depth) {
  if (depth != 0 && dice_.chance(theme_ == Theme::NumericGoals ? 90 : 30)) {
    if (const ModelSource items = source(); can_loop(items.most)) return for_statement(items, depth - 1);
  }
  const int list = dice_.below(5) / 2;
  const bool may_resize = std::ranges::count(lists_run_over_, list) == 0 && can_loop(capacities_.at(list));
  return may_resize && dice_.chance(75) ? edit_list(list) : write_item(list);
}

Effect TermMaker::write_item(int list) {
  const ListVar& written = kListVars.at(list);
  const Expression index = index_into(list_var(list));
  const Expression value = written.sort == Sort::Number ? within(number(0), 2) : value_of(written.sort);
  const int sign = written.sort == Sort::Number && counts_freely ? dice_.below(3) - 1 : 0;
  return {written.name + ("[" + index.text) +
              (sign == 0  ? "] = "
               : sign > 0 ? "] += "
                          : "] -= ") +
              value.text + "; ",
          [first = written.first, sign, index = index.value, value = value.value](Moment& now, Locals& locals) {
            const double at = index(now, locals);
            if (at < 0 || at >= now.cells[first]) return;
            double& item = now.cells[first + 1 + static_cast<int>(at)];
            item = sign == 0 ? value(now, locals) : item + sign * value(now, locals);
          }};
}

Effect TermMaker::edit_list(int list) {
  const ListVar& edited = kListVars.at(list);
  const std::string name = edited.name;
  const int kind = dice_.below(10);
  if (kind == 0)
    return {"clear(" + name + "); ", [first = edited.first](Moment& now, Locals&) { now.cells[first] = 0; }};
  const bool pushes = kind < 6;
  const Expression item = edited.sort == Sort::Number ? within(number(0), 2) : value_of(edited.sort);
  std::string text = (pushes ? "push(" : "remove(") + name + ", " + item.text + "); ";
  if (pushes && capacities_.at(list) != kMostItems)
    text = "if size(" + name + ") < " + std::to_string(kMostItems) + " { " + text + "} ";
  return {text, [first = edited.first, pushes, item = item.value](Moment& now, Locals& locals) {
            Items all = items_at(now.cells, first);
            const double value = item(now, locals);
            if (pushes && all.size() < kMostItems) all.push_back(value);
            if (const auto found = std::ranges::find(all, value); !pushes && found != all.end()) all.erase(found);
            store_items(now.cells, first, all);
          }};
}

Expression TermMaker::fragile_condition() {
  const int kind = dice_.below(10);
  if (kind < 2) return cell("b2", kFlags + 2);
  if (kind < 5) {
    const Expression place = things.empty() ? thing() : local(things.back());
    return infix(cell("at", kAt), "!=", place, [](double a, double b) { return truth(a != b); });
  }
  return fragile_condition(numbers.empty() ? whole_number(1 + dice_.below(3)) : local(numbers.back()));
}

Expression TermMaker::fragile_condition(const Expression& mark) {
  return infix(cell("n1", kCounters + 1), "!=", mark, [](double a, double b) { return truth(a != b); });
}

Effect TermMaker::breach() {
  const int kind = dice_.below(10);
  if (kind < 2) return assignment("b2", kFlags + 2, nullptr, negation(cell("b2", kFlags + 2)));
  if (kind < 5) return assignment("at", kAt, nullptr, thing());
  const Expression next =
      infix(cell("n1", kCounters + 1), "+", whole_number(1), [](double a, double b) { return a + b; });
  return assignment("n1", kCounters + 1, nullptr, kind < 7 ? within(next, 3) : whole_number(dice_.below(4)));
}

// Now and then it keeps a counter's value across a write.
Effect TermMaker::let_statement() {
  const bool swaps = dice_.chance(30);
  const Sort sort = swaps || dice_.chance(70) ? Sort::Number : Sort::Thing;
  const Expression value = swaps ? cell("n1", kCounters + 1) : sort == Sort::Number ? number(dice_.below(2)) : thing();
  const Local named = {"s" + std::to_string(lets_open_), kStatementLetSlots + lets_open_};
  ++lets_open_;
  scope_of(sort).push_back(named);
  Effect let = {
      "let " + named.name + " = " + value.text + "; ",
      [slot = named.slot, value = value.value](Moment& now, Locals& locals) { locals[slot] = value(now, locals); }};
  if (!swaps) return let;
  return one_after_another({let, assignment("n1", kCounters + 1, nullptr, within(cell("n0", kCounters), 3)),
                            assignment("n0", kCounters, nullptr, local(named))});
}

}  // namespace dandori::test_support
