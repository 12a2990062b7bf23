// The Binder's vectors and built-in functions, which it writes out in operations on floats.
#include "link/binder.hpp"

namespace dandori::detail {

using module::Function;
using module::Node;
using module::Op;

namespace {

constexpr Term kZero = constant_term(kFloatType, 0);

constexpr Arith kOnFloats[] = {Arith::Sin, Arith::Cos, Arith::Atan2,
                               Arith::Exp, Arith::Log, Arith::Pow};  // from Sin on

Word offset_from(Function function, Function first) { return static_cast<Word>(function) - static_cast<Word>(first); }

}  // namespace

Term Binder::vector_of(const Term& x, const Term& y, const Term& z) const {
  const Term parts[] = {x, y, z};
  return make(Form::Vector, kVectorType, environment_.arena.copy(parts));
}

Term Binder::constant_of(TypeId type, const Words& words) const {
  if (type != kVectorType) return make(Form::Constant, type, {}, words[0]);
  return by_parts([&](std::uint32_t part) { return make(Form::Constant, kFloatType, {}, words[part]); });
}

Term Binder::value_of(const Term& local) const {
  if (local.type != kVectorType) return local;
  return by_parts([&](std::uint32_t part) { return make(Form::Local, kFloatType, {}, local.value + part); });
}

// A variable, a def or an extern, of which a vector has three in a row.
Term Binder::call(Form form, TypeId type, std::span<Term> arguments, std::uint32_t first) {
  if (type != kVectorType) return make(form, type, arguments, first);
  for (Term& argument : arguments) argument = shared(argument);
  return by_parts([&](std::uint32_t part) { return make(form, kFloatType, arguments, first + part); });
}

Term Binder::equality(const Term& left, const Term& right) const {
  const auto parts = environment_.arena.copy(left.words());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = computed(Arith::Equal, kBoolType, parts[i], right.words()[i]);
  return parts.size() == 1 ? parts[0] : joined(Form::And, parts);
}

Term Binder::vector_arithmetic(Op op, std::span<Term> operands) {
  if (op == Op::Multiply && operands[0].type != kVectorType) std::swap(operands[0], operands[1]);
  const Term left = op == Op::Negate ? constant_of(kVectorType, {}) : convert(operands[0], kVectorType);
  if (op == Op::Multiply || op == Op::Divide) {
    const Term number = shared(convert(operands[1], kFloatType));
    const Arith arith = op == Op::Multiply ? Arith::MultiplyFloat : Arith::DivideFloat;
    return by_parts([&](std::uint32_t part) { return computed(arith, kFloatType, left.operands[part], number); });
  }
  if (op != Op::Add && op != Op::Subtract && op != Op::Negate) fail_type("a number", kVectorType);
  const Term right = convert(operands.back(), kVectorType);
  const Arith arith = op == Op::Add ? Arith::AddFloat : Arith::SubtractFloat;
  return by_parts(
      [&](std::uint32_t part) { return computed(arith, kFloatType, left.operands[part], right.operands[part]); });
}

// The bindings of each branch are only worked out where it is taken, since they may ask, draw or have a fault.
Term Binder::vector_choice(const Term& condition, std::span<const Term> branches, std::uint32_t first_binding,
                           std::uint32_t first_of_else) {
  if (condition.is_constant()) return branches[condition.value != 0 ? 0 : 1];
  const auto bindings = environment_.scratch.copy(prelude_.span().subspan(first_binding));
  prelude_.truncate(first_binding);
  const Term is_first = shared(condition);
  for (const Binding& binding : bindings) {
    const bool is_of_else = first_binding + static_cast<std::size_t>(&binding - bindings.data()) >= first_of_else;
    prelude_.push({binding.slot, if_else(is_of_else ? negated(is_first) : is_first, binding.value,
                                         constant_term(binding.value.type, 0))});
  }
  return by_parts(
      [&](std::uint32_t part) { return if_else(is_first, branches[0].operands[part], branches[1].operands[part]); });
}

// Each part has a loop of its own, so they can share nothing that is worked out in the body.
Term Binder::vector_sum(const Term& loop, std::uint32_t first_binding) {
  const bool was_live = set_live(false);
  const Term body = closed(loop.operands[0], first_binding);
  set_live(was_live);
  return by_parts([&](std::uint32_t part) {
    const auto operands = environment_.arena.copy(loop.operands);
    operands[0] = body.operands[part];
    Term sum = make(Form::Sum, kFloatType, operands, loop.value);
    sum.over = loop.over;
    return sum;
  });
}

Term Binder::dot(const Term& u, const Term& v) const {
  const auto product = [&](std::size_t part) {
    return computed(Arith::MultiplyFloat, kFloatType, u.operands[part], v.operands[part]);
  };
  return computed(Arith::AddFloat, kFloatType, computed(Arith::AddFloat, kFloatType, product(0), product(1)),
                  product(2));
}

Term Binder::cross(const Term& u, const Term& v) {
  const Term left = shared(u);
  const Term right = shared(v);
  const auto product = [&](std::size_t i, std::size_t j) {
    return computed(Arith::MultiplyFloat, kFloatType, left.operands[i % 3], right.operands[j % 3]);
  };
  return by_parts([&](std::uint32_t part) {
    return computed(Arith::SubtractFloat, kFloatType, product(part + 1, part + 2), product(part + 2, part + 1));
  });
}

// About y it turns z toward x, and about z it turns x toward y.
Term Binder::rotated(const Term& v, const Term& degrees) {
  const std::span<const Term> parts = shared(v).operands;
  const Term angle = shared(degrees);
  const Term sine = shared(computed(Arith::Sin, kFloatType, single(angle)));
  const Term cosine = shared(computed(Arith::Cos, kFloatType, single(angle)));
  const Term about_z = shared(is_z_up());
  const auto turned = [&](std::size_t part, Arith sign, std::size_t other) {
    return computed(sign, kFloatType, computed(Arith::MultiplyFloat, kFloatType, parts[part], cosine),
                    computed(Arith::MultiplyFloat, kFloatType, parts[other], sine));
  };
  return vector_of(if_else(about_z, turned(0, Arith::SubtractFloat, 1), turned(0, Arith::AddFloat, 2)),
                   if_else(about_z, turned(1, Arith::AddFloat, 0), parts[1]),
                   if_else(about_z, parts[2], turned(2, Arith::SubtractFloat, 0)));
}

Term Binder::function(const Node& node) {
  if (node.number >= std::size(module::kSignatures)) fail({"a function that this release does not know"});
  const module::Signature& signature = module::kSignatures[node.number];
  const std::string_view letters = signature.parameters;
  if (signature.gives_points() != (node.op == Op::Points) || node.children.size() != letters.size())
    fail({"'{}' cannot be called like this", std::string_view(signature.name)});
  const std::span<Term> arguments = bind_all(node.children);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const TypeId body = environment_.schema.body_type;
    if (letters[i] == 'o' && body == 0) fail_type("an object of a placed type", arguments[i].type);
    arguments[i] = convert(arguments[i], letters[i] == 'v' ? kVectorType : letters[i] == 'o' ? body : kFloatType);
  }
  // A source only needs its arguments.
  if (signature.gives_points()) return make(Form::Vector, kVectorType, row_of(arguments));
  return apply_function(signature.function, arguments);
}

Term Binder::apply_function(Function function, std::span<const Term> arguments) {
  const Term& first = arguments[0];
  const auto on_vectors = [&](Op op, const Term& left, const Term& right) {
    Term operands[] = {left, right};
    return left.type == kVectorType ? vector_arithmetic(op, operands)
                                    : apply_number_operator(op, environment_.arena.copy(operands));
  };
  const auto length = [&](const Term& vector) { return computed(Arith::Length, kFloatType, vector.operands); };
  switch (function) {
    case Function::Vector: return make(Form::Vector, kVectorType, arguments);
    case Function::X:
    case Function::Y:
    case Function::Z: return first.operands[offset_from(function, Function::X)];
    case Function::Length: return length(first);
    case Function::Distance: return length(on_vectors(Op::Subtract, first, arguments[1]));
    case Function::Dot: return dot(first, arguments[1]);
    case Function::Cross: return cross(first, arguments[1]);
    case Function::Normalize: {
      const Term whole = shared(first);
      const Term size = shared(length(whole));
      const Term is_zero = computed(Arith::Equal, kBoolType, size, kZero);
      return by_parts([&](std::uint32_t part) {
        return if_else(is_zero, kZero, computed(Arith::DivideFloat, kFloatType, whole.operands[part], size));
      });
    }
    case Function::Lerp:
    case Function::LerpVectors: {
      const Term from = shared(first);
      return on_vectors(Op::Add, from,
                        on_vectors(Op::Multiply, on_vectors(Op::Subtract, arguments[1], from), arguments[2]));
    }
    case Function::Angle: {
      const Term u = shared(first);
      const Term v = shared(arguments[1]);
      return computed(Arith::Atan2, kFloatType, length(cross(u, v)), dot(u, v));
    }
    case Function::Rotate: return rotated(first, arguments[1]);
    case Function::Position:
    case Function::Facing:
    case Function::Velocity: {
      const auto value = static_cast<BodyValue>(offset_from(function, Function::Position));
      if (environment_.program.variables.empty()) fail({"a constant is needed here"});
      return call(Form::Variable, kVectorType, row_of(arguments), environment_.schema.variable_of(value));
    }
    default:
      if (function >= Function::Walkable) return ask_ground(function, row_of(arguments));
      return computed(kOnFloats[offset_from(function, Function::Sin)], kFloatType, arguments);
  }
}

}  // namespace dandori::detail
