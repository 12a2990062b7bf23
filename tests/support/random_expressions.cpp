#include "support/random_expressions.hpp"

#include <algorithm>

namespace dandori::test_support {

Expression cell(std::string name, int position) {
  return {std::move(name), [position](const Moment& now, Locals&) { return now.cells[position]; }};
}

Expression table_cell(const std::string& name, int first, const Expression& index) {
  return {name + "(" + index.text + ")", [first, index = index.value](const Moment& now, Locals& locals) {
            return now.cells[first + static_cast<int>(index(now, locals))];
          }};
}

Expression binary(std::string text, const Expression& left, const Expression& right,
                  double (*operation)(double, double)) {
  return {std::move(text), [a = left.value, b = right.value, operation](const Moment& now, Locals& locals) {
            return operation(a(now, locals), b(now, locals));
          }};
}

Expression infix(const Expression& left, const char* sign, const Expression& right,
                 double (*operation)(double, double)) {
  return binary("(" + left.text + " " + sign + " " + right.text + ")", left, right, operation);
}

double truth(bool value) { return value ? 1 : 0; }

Expression negation(const Expression& operand) {
  return binary("(not " + operand.text + ")", operand, operand, [](double a, double) { return 1 - a; });
}

Expression whole_number(int value) {
  return {std::to_string(value), [value](const Moment&, Locals&) { return value; }};
}

Expression within(const Expression& number, int highest) {
  return {"clamp(" + number.text + ", 0, " + std::to_string(highest) + ")",
          [value = number.value, highest](const Moment& now, Locals& locals) {
            return std::clamp<double>(value(now, locals), 0, highest);
          }};
}

Effect assignment(const std::string& name, int first, const Expression* index, const Expression& value) {
  const auto at = index == nullptr ? nullptr : index->value;
  return {name + (index == nullptr ? "" : "(" + index->text + ")") + " = " + value.text + "; ",
          [first, at, value = value.value](Moment& now, Locals& locals) {
            const int offset = at ? static_cast<int>(at(now, locals)) : 0;
            if (!at || offset != 0) now.cells[first + offset] = value(now, locals);
          }};
}

Effect one_after_another(const std::vector<Effect>& all) {
  std::string text;
  for (const Effect& each : all) text += each.text;
  return {text, [all](Moment& now, Locals& locals) {
            for (const Effect& each : all) each.apply(now, locals);
          }};
}

Expression both(const Expression& left, const Expression& right) {
  if (!left.value || !right.value) return left.value ? left : right;
  return infix(left, "and", right, [](double a, double b) { return a * b; });
}

}  // namespace dandori::test_support
