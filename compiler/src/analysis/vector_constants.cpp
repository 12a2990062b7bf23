#include "analysis/vector_constants.hpp"

#include <algorithm>

#include "module/functions.hpp"
#include "space/points.hpp"
#include "throwing_arena.hpp"

namespace dandori::compiler {
namespace {

using detail::Arith;
using detail::Word;
using module::Function;
using Kind = Constant::Kind;
using Parts = std::array<Word, 3>;

Constant vector_constant(Parts parts) {
  return {.kind = Kind::Vector, .word = parts[0], .y_and_z = {parts[1], parts[2]}};
}

// A number stands for a vector that has it in each part.
Parts parts_of(Constant value) {
  const Word number = widened(value).word;
  return value.kind == Kind::Vector ? value.parts() : Parts{number, number, number};
}

class VectorFolder {
 public:
  explicit VectorFolder(detail::Fault& fault) : fault_(fault) {}

  Word one(Arith operation, Word a, Word b = 0, Word c = 0) { return detail::compute(operation, a, b, c, fault_); }

  Parts each(Arith operation, Parts a, Parts b) {
    return {one(operation, a[0], b[0]), one(operation, a[1], b[1]), one(operation, a[2], b[2])};
  }

  Word length(Parts v) { return one(Arith::Length, v[0], v[1], v[2]); }

  Word dot(Parts a, Parts b) {
    const Parts products = each(Arith::MultiplyFloat, a, b);
    return one(Arith::AddFloat, one(Arith::AddFloat, products[0], products[1]), products[2]);
  }

  Parts cross(Parts a, Parts b) {
    return each(Arith::SubtractFloat, each(Arith::MultiplyFloat, {a[1], a[2], a[0]}, {b[2], b[0], b[1]}),
                each(Arith::MultiplyFloat, {a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
  }

  Parts normalized(Parts v) {
    const Word size = length(v);
    return size == 0 ? Parts() : each(Arith::DivideFloat, v, {size, size, size});
  }

  Parts lerp(Parts a, Parts b, Parts share) {
    return each(Arith::AddFloat, a, each(Arith::MultiplyFloat, each(Arith::SubtractFloat, b, a), share));
  }

 private:
  detail::Fault& fault_;
};

// A module need not come from the compiler.
const module::Signature* signature_for(const module::Node& node, std::size_t operands) {
  if (node.number >= std::size(module::kSignatures)) return nullptr;
  const module::Signature& signature = module::kSignatures[node.number];
  return std::string_view(signature.parameters).size() == operands ? &signature : nullptr;
}

}  // namespace

Constant fold_vectors(Op op, std::span<const Constant> operands, detail::Fault& fault) {
  VectorFolder folder(fault);
  const Parts left = parts_of(operands.front());
  const Parts right = parts_of(operands.back());
  switch (op) {
    case Op::Equal:
    case Op::NotEqual: return {Kind::Bool, (left == right) == (op == Op::Equal) ? 1U : 0U};
    case Op::Negate: return vector_constant(folder.each(Arith::SubtractFloat, {}, right));
    case Op::Add: return vector_constant(folder.each(Arith::AddFloat, left, right));
    case Op::Subtract: return vector_constant(folder.each(Arith::SubtractFloat, left, right));
    case Op::Multiply: return vector_constant(folder.each(Arith::MultiplyFloat, left, right));
    case Op::Divide: return vector_constant(folder.each(Arith::DivideFloat, left, right));
    default: return {};
  }
}

Constant fold_function(const module::Node& function, std::span<const Constant> operands, detail::Fault& fault) {
  const module::Signature* signature = signature_for(function, operands.size());
  if (signature == nullptr || signature->depends_on_world()) return {};
  std::array<Parts, 3> given = {};
  std::ranges::transform(operands, given.begin(), parts_of);
  const auto& [a, b, c] = given;
  VectorFolder folder(fault);
  const auto real = [](Word word) { return Constant{Kind::Float, word}; };
  switch (signature->function) {
    case Function::Vector: return vector_constant({a[0], b[0], c[0]});
    case Function::X: return real(a[0]);
    case Function::Y: return real(a[1]);
    case Function::Z: return real(a[2]);
    case Function::Length: return real(folder.length(a));
    case Function::Distance: return real(folder.length(folder.each(Arith::SubtractFloat, a, b)));
    case Function::Dot: return real(folder.dot(a, b));
    case Function::Cross: return vector_constant(folder.cross(a, b));
    case Function::Normalize: return vector_constant(folder.normalized(a));
    case Function::LerpVectors: return vector_constant(folder.lerp(a, b, c));
    case Function::Lerp: return real(folder.lerp(a, b, c)[0]);
    case Function::Angle: return real(folder.one(Arith::Atan2, folder.length(folder.cross(a, b)), folder.dot(a, b)));
    case Function::Sin: return real(folder.one(Arith::Sin, a[0]));
    case Function::Cos: return real(folder.one(Arith::Cos, a[0]));
    case Function::Atan2: return real(folder.one(Arith::Atan2, a[0], b[0]));
    case Function::Exp: return real(folder.one(Arith::Exp, a[0]));
    case Function::Log: return real(folder.one(Arith::Log, a[0]));
    case Function::Pow: return real(folder.one(Arith::Pow, a[0], b[0]));
    default: return {};
  }
}

std::optional<std::size_t> count_points(const module::Node& source, std::span<const Constant> operands) {
  const module::Signature* signature = signature_for(source, operands.size());
  if (signature == nullptr || !signature->gives_points()) return std::nullopt;
  std::vector<Word> arguments;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    // Only a line's vectors make a difference to the count.
    const bool is_vector = signature->parameters[i] == 'v';
    if (!operands[i].is_known() && (!is_vector || signature->function == Function::Line)) return std::nullopt;
    const Parts parts = parts_of(operands[i]);
    arguments.insert(arguments.end(), parts.begin(), parts.begin() + (is_vector ? 3 : 1));
  }
  ThrowingArena arena;
  detail::List<Word> points(arena);
  detail::list_points(signature->function, arguments.data(), Up::Y, points);
  return points.size() / 3;
}

}  // namespace dandori::compiler
