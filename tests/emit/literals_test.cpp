#include "emit/literals.hpp"

#include <bit>
#include <cstdlib>
#include <random>

#include "support/support.hpp"

namespace warptab::emit {
namespace {

TEST(RealLiteral, ReadsBackToTheSameBits) {
  EXPECT_EQ(real_literal(0.75f), "0x1.8p-1f");
  EXPECT_EQ(real_literal(-0.0), "-0x0p+0");
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    // Clearing exponent bits keeps the values finite, and makes every other one subnormal.
    const std::uint64_t bits = random() & (i % 2 == 0 ? 0xffefffffff7fffff : 0x800fffff807fffff);
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    ASSERT_EQ(std::bit_cast<std::uint64_t>(std::strtod(real_literal(std::bit_cast<double>(bits)).c_str(), nullptr)),
              bits);
    ASSERT_EQ(std::strtof(real_literal(single).c_str(), nullptr), single);
  }
}

TEST(CommentText, CannotEndOrExtendItsComment) {
  EXPECT_EQ(comment_text("a */ b /* c"), "a * / b / * c");
  EXPECT_EQ(comment_text("C:\\ \t"), "C:\\.");
  EXPECT_EQ(comment_text("a\n#error\r"), "a #error");
  EXPECT_EQ(comment_text("?\?/"), "?? /");
  EXPECT_EQ(comment_text("{{ 7*7 }} °C"), "{{ 7*7 }} °C");
}

}  // namespace
}  // namespace warptab::emit
