#include "lower/test_logic.hpp"

#include "program/arithmetic.hpp"

namespace dandori::detail {
namespace {

constexpr Word kWholeWord = ~Word{0};

// The ints that pass do not wrap around. Addition saturates, so it keeps their order, and a range that reaches an end
// of the ints still does.
Test before_adding(const Test& test, std::int64_t added) {
  constexpr std::int64_t kLeast = std::numeric_limits<std::int32_t>::min();
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  std::int64_t low = as_int(test.low);
  std::int64_t high = low + test.span;
  if (low != kLeast) low = std::max(low - added, kLeast);
  if (high != kMost) high = std::min(high - added, kMost);
  if (low > high || (low == kLeast && high == kMost)) return always(low <= high);
  return {test.slot, kWholeWord, static_cast<Word>(low), static_cast<Word>(high - low)};
}

bool implies(const Test& known, const Test& test) {
  const Word offset = (known.low & test.mask) - test.low;
  return (test.mask & ~known.mask) == 0 && offset <= test.span && known.span <= test.span - offset;
}

}  // namespace

std::optional<Test> opposite(const Test& test) {
  if (test.mask == 0) return always(test.low != 0);
  if (test.mask == kWholeWord) return Test{test.slot, kWholeWord, test.low + test.span + 1, ~test.span - 1};
  if (test.mask != 0 && (test.mask & (test.mask - 1)) == 0) return Test{test.slot, test.mask, test.low ^ test.mask};
  return std::nullopt;
}

Test before_write(const Test& test, const Write& write) {
  if (test.slot != write.slot) return test;
  if (write.keep == 0) return always((write.added & test.mask) - test.low <= test.span);
  if (write.keep != kWholeWord) {
    const Word kept = test.mask & write.keep;
    if (((write.added ^ test.low) & test.mask & ~kept) != 0) return always(false);
    return {test.slot, kept, test.low & kept};
  }
  const bool wraps = as_int(test.low + test.span) < as_int(test.low);
  const auto turned = [wraps](const Test& range) { return wraps ? opposite(range).value_or(range) : range; };
  return turned(before_adding(turned(test), as_int(write.added)));
}

Test given(const Test& test, const Test& known) {
  if (test.slot != known.slot) return test;
  if (implies(known, test)) return always(true);
  const std::optional<Test> other = opposite(test);
  return other && implies(known, *other) ? always(false) : test;
}

}  // namespace dandori::detail
