// Putting the random domains' Expressions together, as text and as a model at once.
#pragma once

#include "support/random_domain.hpp"

namespace dandori::test_support {

double truth(bool value);
Expression whole_number(int value);
Expression cell(std::string name, int position);
Expression table_cell(const std::string& name, int first, const Expression& index);
Expression binary(std::string text, const Expression& left, const Expression& right,
                  double (*operation)(double, double));
Expression infix(const Expression& left, const char* sign, const Expression& right,
                 double (*operation)(double, double));
Expression negation(const Expression& operand);
// Either may be empty.
Expression both(const Expression& left, const Expression& right);
// From 0 on, which keeps the number of states finite.
Expression within(const Expression& number, int highest);

// To the cell `first`, or with an index to that of a table by thing.
Effect assignment(const std::string& name, int first, const Expression* index, const Expression& value);

Effect one_after_another(const std::vector<Effect>& all);

}  // namespace dandori::test_support
