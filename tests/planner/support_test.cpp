// What the runtime has in place of the standard library's larger code.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "module/format.hpp"
#include "support/sort.hpp"
#include "support/text.hpp"

namespace dandori::detail {
namespace {

TEST(Support, SortsEveryOrderOfAFewItems) {
  const std::vector<int> all = {1, 2, 2, 3, 5, 8, 9};
  for (std::ptrdiff_t count = 0; count <= std::ssize(all); ++count) {
    const std::vector<int> sorted(all.begin(), all.begin() + count);
    std::vector<int> order = sorted;
    do {
      std::vector<int> items = order;
      sort_by(std::span(items), std::identity());
      ASSERT_EQ(items, sorted);
    } while (std::ranges::next_permutation(order).found);
  }
}

TEST(Support, FillsInAMessage) {
  using Limits = std::numeric_limits<std::int64_t>;
  EXPECT_EQ(Text({"{} is '{}'{}", "it", std::string_view("x{}y"), std::string_view()}).view(), "it is 'x{}y'");
  EXPECT_EQ(Text({"{}, {}, {}, {}", 0, -70, Limits::min(), Limits::max()}).view(),
            "0, -70, -9223372036854775808, 9223372036854775807");
  EXPECT_EQ(Text({"only {}"}).view(), "only {}");
  EXPECT_EQ(Text(SourcePosition{"a{}.htn", 3, 14}).view(), "a{}.htn:3:14");
}

TEST(Support, CutsALongMessageShort) {
  const std::string name(2000, 'n');
  EXPECT_EQ(Text({"'{}' has {}", std::string_view(name), 5}).view(), "'" + name.substr(0, 799));
}

TEST(Support, TheChecksumIsCrc32) {
  EXPECT_EQ(module::checksum({}), 0U);
  EXPECT_EQ(module::checksum(std::as_bytes(std::span(std::string_view("123456789")))), 0xCBF43926U);
}

}  // namespace
}  // namespace dandori::detail
