// The part of Expressions that deals with `random(a, b)`. A number is drawn once, when something starts, so it cannot
// stand in what is worked out again and again or what the planner has to foresee.
#include <bit>
#include <cmath>

#include "check/expressions.hpp"

namespace dandori::compiler {
namespace {

bool is_call_of_random(const syntax::Node& written) {
  return written.kind == syntax::Kind::Reference && written.text == "random" && written.children.size() == 2;
}

// "-1.0" for `-1`, and "float(top)" for anything but a literal.
std::string as_float(const syntax::Node& end, std::string_view stand_in) {
  if (end.op == Op::Negate && end.children[0].op == Op::Int) return fmt::format("-{}.0", end.children[0].text);
  if (end.op == Op::Int) return fmt::format("{}.0", end.text);
  return fmt::format("float({})", end.kind == syntax::Kind::Reference && end.children.empty() ? end.text : stand_in);
}

}  // namespace

[[gnu::noinline]] Typed Expressions::draw(const syntax::Node& written) {
  if (!allows_changing_value(written, "drawn anew each time")) return failed(written);
  if (!allowed_.random) {
    context_.error(written,
                   "`random` cannot stand here, since this is worked out again and again, or planned ahead; draw the "
                   "number into a var with `set {{ x = random(a, b) }}`, and read that");
    return failed(written);
  }
  const Typed first = number(written.children[0], "`random`");
  const Typed last = number(written.children[1], "`random`");
  return {context_.make(Op::Draw, written, {first.node, last.node}),
          common_type(first.type, last.type).value_or(Type())};
}

Node Expressions::step_cooldown(const syntax::Node& written) {
  const syntax::Node& bare = written.ungrouped();
  if (!is_call_of_random(bare) || !is_built_in(bare)) return number(written, "`cooldown`").node;
  const Node first = number(bare.children[0], "`random`").node;
  return context_.make(Op::Draw, bare, {first, number(bare.children[1], "`random`").node});
}

// `written` is an int that is compared with the float `other`.
[[gnu::noinline]] void Expressions::check_whole_draw(const syntax::Node& written, const Typed& other) {
  const syntax::Node* call = &written.ungrouped();
  if (call->kind == syntax::Kind::Reference && call->children.empty()) {
    const Local* local = context_.find_local(call->text);
    if (local != nullptr && local->value != nullptr) call = &local->value->ungrouped();
  }
  if (!is_call_of_random(*call) || !is_built_in(*call)) return;
  const std::string first = as_float(call->children[0], "a");
  const std::string last = as_float(call->children[1], "b");
  const auto number = std::bit_cast<float>(other.node.number);
  const bool is_fraction = other.node.op == Op::Float && number != std::floor(number);
  if (!is_fraction && (first != "0.0" || last != "1.0")) return;
  context_.error(
      *call,
      "`random` of two ints draws only whole numbers, but this is compared with a fraction; write `random({}, {})`",
      first, last);
}

}  // namespace dandori::compiler
