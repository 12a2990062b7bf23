#include "query/columns.hpp"

#include <cmath>

#include "query/query_rules.hpp"

namespace dandori::detail {
namespace {

// A column has this many items at most, so that all of them stay in the cache.
constexpr std::size_t kColumnItems = 512;
// Of one step on one item each.
constexpr std::size_t kOperationsInUnit = 32;
// What a step counts for that makes a call for each item.
constexpr std::size_t kOperationsInCall = 12;
constexpr std::size_t kOperationsInRead = 2;

// Neither of these has a branch, which would keep a loop from being vectorised.
constexpr Word mask_if(bool condition) { return 0U - static_cast<Word>(condition); }

// Adding 0 turns -0 into 0, and the word below an infinity's is that of the largest float.
constexpr Word saturated_word(float value) {
  const Word word = std::bit_cast<Word>(value + 0.0F);
  return word + mask_if((word & 0x7FFF'FFFF) == 0x7F80'0000);
}

// `errno` keeps a compiler from vectorising this.
void take_roots(std::span<Word> squares) {
#ifdef DANDORI_HAS_MXCSR
  for (; squares.size() >= 4; squares = squares.subspan(4)) {
    auto* four = reinterpret_cast<float*>(squares.data());
    _mm_storeu_ps(four, _mm_sqrt_ps(_mm_loadu_ps(four)));
  }
#endif
  for (Word& word : squares) word = std::bit_cast<Word>(std::sqrt(as_float(word)));
}

class ColumnMachine {
 public:
  ColumnMachine(Asker& asker, Arena& arena, const QueryOption& option, std::size_t items)
      : asker_(asker),
        program_(asker.snapshot.domain->program),
        steps_(option.steps),
        width_(width_of(option.item.type)),
        height_(std::min(items, kColumnItems)),
        columns_(arena.uninitialized<Word>(steps_.size() * height_)) {}

  void fill_uniform_columns(Evaluator& evaluator, Word* locals) {
    for (const ColumnStep& step : steps_) {
      if (step.is == ColumnStep::Is::Bind) locals[step.index] = evaluator.value(*step.term, locals + step.frame);
      if (step.is != ColumnStep::Is::Uniform) continue;
      std::fill_n(column_of(step), step.fills_column ? height_ : 1, evaluator.value(*step.term, locals + step.frame));
    }
  }

  // For the items from that one on that fit.
  void run(std::span<const Word> items, std::size_t first, const ColumnResults& results) {
    const std::size_t count = count_ = std::min(height_, results.passes.size() - first);
    load_items(&items[first * width_]);
    operations_ += count * steps_.size();
    for (const ColumnStep& step : steps_) {
      switch (step.is) {
        case ColumnStep::Is::Distance: measure_distances(step); break;
        case ColumnStep::Is::Ramp: ramp(step); break;
        case ColumnStep::Is::Apply: apply(step); break;
        case ColumnStep::Is::Filter: {
          Word* passes = &results.passes[first];
          std::transform(passes, passes + count, operand(step, 0), passes, [](Word a, Word b) { return a & b; });
          break;
        }
        case ColumnStep::Is::Score: score(step, &results.scores[step.index * results.passes.size() + first]); break;
        default: break;
      }
    }
  }

  std::size_t work() const { return operations_ / kOperationsInUnit; }

 private:
  Word* column_of(const ColumnStep& step) const {
    return columns_ + static_cast<std::size_t>(&step - steps_.data()) * height_;
  }
  // The last stands in for those that it does not have.
  const Word* operand(const ColumnStep& step, std::size_t number) const {
    return columns_ + step.operands[std::min(number, step.operands.size() - 1)] * height_;
  }

  void load_items(const Word* words) const {
    const std::size_t count = count_;
    if (width_ == 1) return static_cast<void>(std::copy_n(words, count, columns_));
    Word* x = columns_;
    Word* y = x + height_;
    Word* z = y + height_;
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = words[3 * i];
      y[i] = words[3 * i + 1];
      z[i] = words[3 * i + 2];
    }
  }

  template <class Operation>
  void each(const ColumnStep& step, Operation&& operation) const {
    Word* __restrict out = column_of(step);
    const Word* a = operand(step, 0);
    const Word* b = operand(step, 1);
    const Word* c = operand(step, 2);
    const std::size_t count = count_;
    for (std::size_t i = 0; i < count; ++i) out[i] = operation(a[i], b[i], c[i]);
  }

  template <class Operation>
  void on_floats(const ColumnStep& step, Operation&& operation) const {
    each(step, [&](Word a, Word b, Word /*c*/) { return operation(as_float(a), as_float(b)); });
  }

  template <class Operation>
  void on_ints(const ColumnStep& step, Operation&& operation) const {
    each(step, [&](Word a, Word b, Word /*c*/) { return static_cast<Word>(operation(as_int(a), as_int(b))); });
  }

  void apply(const ColumnStep& step) {
    switch (step.term->form) {
      case Form::Compute: return calculate(step);
      case Form::Not: return each(step, [](Word a, Word /*b*/, Word /*c*/) { return a ^ 1; });
      case Form::If:
        return each(step, [](Word a, Word b, Word c) { return (b & mask_if(a != 0)) | (c & mask_if(a == 0)); });
      case Form::And: return join(step, [](Word a, Word b) { return a & b; });
      case Form::Or: return join(step, [](Word a, Word b) { return a | b; });
      case Form::Variable: return read_cells(step);
      default: return ask_each(step);
    }
  }

  template <class Operation>
  void join(const ColumnStep& step, Operation&& operation) const {
    Word* out = column_of(step);
    std::copy_n(operand(step, 0), count_, out);
    for (std::size_t i = 1; i < step.operands.size(); ++i)
      std::transform(out, out + count_, operand(step, i), out, operation);
  }

  void calculate(const ColumnStep& step) {
    switch (step.term->arith) {
      case Arith::Equal: return each(step, [](Word a, Word b, Word /*c*/) { return static_cast<Word>(a == b); });
      case Arith::LessInt: return on_ints(step, [](std::int32_t x, std::int32_t y) { return x < y ? 1 : 0; });
      case Arith::LessEqualInt: return on_ints(step, [](std::int32_t x, std::int32_t y) { return x <= y ? 1 : 0; });
      case Arith::MinInt: return on_ints(step, [](std::int32_t x, std::int32_t y) { return std::min(x, y); });
      case Arith::MaxInt: return on_ints(step, [](std::int32_t x, std::int32_t y) { return std::max(x, y); });
      case Arith::ToFloat: return each(step, [](Word a, Word /*b*/, Word /*c*/) { return int_to_float(a); });
      case Arith::LessFloat: return on_floats(step, [](float x, float y) { return static_cast<Word>(x < y); });
      case Arith::LessEqualFloat: return on_floats(step, [](float x, float y) { return static_cast<Word>(x <= y); });
      case Arith::AddFloat: return on_floats(step, [](float x, float y) { return saturated_word(x + y); });
      case Arith::SubtractFloat: return on_floats(step, [](float x, float y) { return saturated_word(x - y); });
      case Arith::MultiplyFloat: return on_floats(step, [](float x, float y) { return saturated_word(x * y); });
      case Arith::DivideFloat:
        return on_floats(step, [](float x, float y) { return saturated_word(x / y) & mask_if(y != 0); });

      case Arith::Length:
        if (measure_from(step, {})) return;
        [[fallthrough]];
      default: return calculate_plainly(step);
    }
  }

  void calculate_plainly(const ColumnStep& step) {
    operations_ += kOperationsInCall * count_;
    Fault ignored = Fault::None;
    each(step, [&](Word a, Word b, Word c) { return compute(step.term->arith, a, b, c, ignored); });
  }

  // False if a square is too large for a float.
  bool measure_from(const ColumnStep& step, Vec3 origin) const {
    // Only an infinity's word carries into the top bit.
    constexpr Word kCarry = 0x0080'0000;
    Word carries = 0;
    each(step, [&](Word a, Word b, Word c) {
      const Vec3 gap = {as_float(a) - origin.x, as_float(b) - origin.y, as_float(c) - origin.z};
      const Word square = std::bit_cast<Word>(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
      carries |= square + kCarry;
      return square;
    });
    take_roots({column_of(step), count_});
    return carries >> 31 == 0;
  }

  void measure_distances(const ColumnStep& step) const {
    const Vec3 origin = {as_float(*operand(step, 3)), as_float(*operand(step, 4)), as_float(*operand(step, 5))};
    if (measure_from(step, origin)) return;
    each(step, [&](Word x, Word y, Word z) {
      return float_word(distance_between({as_float(x), as_float(y), as_float(z)}, origin));
    });
  }

  // Rounding keeps the order, so it may come before the clamping.
  void ramp(const ColumnStep& step) const {
    const Word* values = operand(step, 0);
    const double from = as_float(*operand(step, 1));
    const double width = as_float(*operand(step, 2)) - from;
    if (width == 0) {
      std::transform(values, values + count_, column_of(step),
                     [=](Word x) { return float_word(as_float(x) >= from ? 1 : 0); });
      return;
    }
    std::transform(values, values + count_, column_of(step), [=](Word x) {
      return std::bit_cast<Word>(clamped_score(std::bit_cast<Word>(static_cast<float>((as_float(x) - from) / width))));
    });
  }

  void score(const ColumnStep& step, float* scores) const {
    const Word* values = operand(step, 0);
    if (steps_[step.operands[0]].is == ColumnStep::Is::Ramp) {
      std::memcpy(scores, values, count_ * sizeof(Word));
    } else {
      std::transform(values, values + count_, scores, [](Word value) { return clamped_score(value); });
    }
  }

  void read_cells(const ColumnStep& step) {
    const Variable& variable = program_.variables[step.term->value];
    // The work must not depend on which way it takes.
    const bool is_plain = variable.storage == Storage::Dense && variable.axes.size() == 1 && !variable.is_bool();
    operations_ += (is_plain ? kOperationsInRead : kOperationsInCall) * count_;
    if (is_plain && asker_.present.is_in_store(variable)) return read_from_store(step, variable);
    Word* out = column_of(step);
    for (std::size_t i = 0; i < count_; ++i) {
      const std::uint64_t cell = variable.cell_at([&](std::size_t axis) { return operand(step, axis)[i]; });
      out[i] = cell == kNoCell ? variable.initial : asker_.present.load(variable, cell);
    }
  }

  void read_from_store(const ColumnStep& step, const Variable& variable) const {
    const Block* block = asker_.snapshot.table_of(variable).cells;
    if (block == nullptr) return static_cast<void>(std::fill_n(column_of(step), count_, variable.initial));
    each(step, [cells = block->words(), axis = variable.axes[0], declared = variable.initial](Word index, Word /*b*/,
                                                                                              Word /*c*/) {
      return index - axis.first < axis.count ? cells[index - axis.first] ^ declared : declared;
    });
  }

  void ask_each(const ColumnStep& step) {
    operations_ += 4 * kOperationsInCall * count_;
    DANDORI_ASSERT(step.term->form == Form::Extern && step.operands.size() <= limits::kTableIndices);
    const Extern& asked = program_.externs[step.term->value];
    Word* out = column_of(step);
    Word arguments[limits::kTableIndices];
    for (std::size_t i = 0; i < count_; ++i) {
      for (std::size_t number = 0; number < step.operands.size(); ++number)
        arguments[number] = operand(step, number)[i];
      out[i] = asked.part_of(asker_.present.ask(step.term->value - asked.part, arguments), arguments);
    }
  }

  Asker& asker_;
  const Program& program_;
  std::span<const ColumnStep> steps_;
  std::size_t width_;
  std::size_t height_;
  Word* columns_;
  std::size_t count_ = 0;  // of the items that are in the columns now
  std::size_t operations_ = 0;
};

}  // namespace

void run_columns(Asker& asker, Arena& arena, Evaluator& evaluator, const QueryOption& option, Word* locals,
                 std::span<const Word> items, const ColumnResults& results) {
  const std::size_t count = results.passes.size();
  DANDORI_ASSERT(count != 0 && items.size() == count * width_of(option.item.type));
  ColumnMachine machine(asker, arena, option, count);
  machine.fill_uniform_columns(evaluator, locals);
  for (std::size_t first = 0; first < count; first += kColumnItems) machine.run(items, first, results);
  asker.work += machine.work();
}

}  // namespace dandori::detail
