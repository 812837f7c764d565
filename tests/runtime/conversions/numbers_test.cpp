// The runtime's own logarithm, exponential and imitated normals, against long double.
#include <gtest/gtest.h>

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <limits>
#include <random>
#include <warptab/detail/sobol/normal.hpp>

namespace warptab {
namespace {

template <class Real>
double ulps(Real value, long double truth) {
  using limits = std::numeric_limits<Real>;
  const int exponent = std::max(std::ilogb(truth), limits::min_exponent - 1);
  return static_cast<double>(std::abs(value - truth) / std::ldexp(1.0L, exponent - limits::digits + 1));
}

struct Pair {
  double first;
  double second;
};

[[gnu::noinline]] void narrow_both(Pair* pair, bool narrow, const double* values) {
  const auto narrowed = [narrow](double x) { return narrow ? exact::to_double(exact::to_float(x)) : x; };
  *pair = {narrowed(values[0]), narrowed(values[2])};
}

TEST(ToFloat, RoundsNeighboursThatAreWidenedAgain) {
  const volatile bool narrow = true;
  const double values[] = {0.1, 0, 0.7};
  Pair pair{};
  narrow_both(&pair, narrow, values);
  EXPECT_EQ(pair.first, 0x1.99999ap-4);
  EXPECT_EQ(pair.second, 0x1.666666p-1);
}

template <class Real>
class ExactMath : public ::testing::Test {
 protected:
  using limits = std::numeric_limits<Real>;
  double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) * 0x1p-64; }

 private:
  std::mt19937_64 random_;
};
using Reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(ExactMath, Reals);

TYPED_TEST(ExactMath, LogIsWithinItsStatedErrorFromSubnormalsUp) {
  using limits = typename TestFixture::limits;
  double worst = 0;
  for (int i = 0; i < 100000; ++i) {
    const double power = i % 2 == 0 ? this->between(-1, 1.5)
                                    : this->between(limits::min_exponent - limits::digits, limits::max_exponent - 0.01);
    const auto x = static_cast<TypeParam>(std::exp2(power));
    if (x != 1) worst = std::max(worst, ulps(exact::log(x), std::log(static_cast<long double>(x))));
  }
  EXPECT_LT(worst, sizeof(TypeParam) == 8 ? 0.54 : 1);
}

TYPED_TEST(ExactMath, ExpIsWithinAnUlpDownToSubnormals) {
  using limits = typename TestFixture::limits;
  double worst = 0;
  for (int i = 0; i < 100000; ++i) {
    const auto x = static_cast<TypeParam>(
        i % 2 == 0 ? this->between(-1, 1)
                   : this->between(std::log(limits::denorm_min()), std::log(limits::max()) - 0.01));
    worst = std::max(worst, ulps(exact::exp(x), std::exp(static_cast<long double>(x))));
  }
  EXPECT_LT(worst, 1);
}

TYPED_TEST(ExactMath, SpecialValuesAreThoseOfC) {
  using limits = typename TestFixture::limits;
  const TypeParam zero = 0, one = 1, infinity = limits::infinity();
  EXPECT_EQ(exact::log(one), zero);
  EXPECT_EQ(exact::log(zero), -infinity);
  EXPECT_EQ(exact::log(-zero), -infinity);
  EXPECT_EQ(exact::log(infinity), infinity);
  for (const TypeParam x : {-one, -infinity, limits::quiet_NaN()}) EXPECT_TRUE(std::isnan(exact::log(x)));
  EXPECT_EQ(exact::exp(zero), one);
  EXPECT_TRUE(std::isnan(exact::exp(limits::quiet_NaN())));
  for (const TypeParam x : {infinity, limits::max(), TypeParam{800}}) {
    EXPECT_EQ(exact::exp(x), infinity);
    EXPECT_EQ(exact::exp(-x), zero);
  }
}

long double quantile(long double p) { return -std::sqrt(2.0L) * boost::math::erfc_inv(2 * p); }

detail::convention with_normals(int bits, detail::normal_method method) {
  detail::convention rules{};
  rules.bits = bits;
  rules.normal = method;
  return rules;
}

TEST(Normal, CurandsMethodIsTheQuantileOfTheCellsMiddle) {
  const detail::convention narrow = with_normals(32, detail::normal_method::curand),
                           wide = with_normals(64, detail::normal_method::curand);
  std::mt19937_64 random;
  for (int i = 0; i < 4000; ++i) {
    const u64 word = random() >> (2 + i % 62);
    const auto high = static_cast<u32>(word >> 32);
    ASSERT_LT(ulps(detail::to_normal<double>(word, wide), quantile(((word >> 11) + 0.5L) * 0x1p-53L)), 7) << word;
    ASSERT_LT(ulps(detail::to_normal<float>(high, narrow), quantile((high + 0.5L) * 0x1p-32L)), 4) << high;
    ASSERT_EQ(detail::to_normal<float>(word, wide), detail::to_normal<float>(high, narrow));
    ASSERT_EQ(detail::to_normal<double>(~high, narrow), -detail::to_normal<double>(high, narrow));
  }
}

TEST(Normal, AcklamsMethodHasHisPublishedError) {
  const detail::convention rules = with_normals(32, detail::normal_method::acklam);
  std::mt19937 random;
  for (int i = 0; i < 4000; ++i) {
    const u32 tail = static_cast<u32>(random()) >> i % 32 | 1;
    const u32 word = i % 3 == 0 ? -tail : tail;
    ASSERT_NEAR(detail::to_normal<double>(word, rules) / static_cast<double>(quantile(word * 0x1p-32L)), 1, 1.15e-9)
        << word;
  }
}

TEST(Normal, EveryMethodIsFiniteAtBothEnds) {
  for (const detail::normal_method method :
       {detail::normal_method::table, detail::normal_method::curand, detail::normal_method::acklam}) {
    for (const int bits : {8, 30, 32, 53, 64}) {
      detail::convention rules = with_normals(bits, method);
      // A mapping that reaches both 0 and 1.
      rules.to_double = {
          2, {{detail::mapping::operation::to_double}, {detail::mapping::operation::divide, 0, std::exp2(bits) - 1}}};
      const double low = detail::to_normal<double>(u64{0}, rules),
                   high = detail::to_normal<float>(~u64{0} >> (64 - bits), rules);
      EXPECT_TRUE(low < -2 && low > -10) << low;
      EXPECT_TRUE(high > 2 && high < 10) << high;
    }
  }
}

TEST(Truncation, KeepsTheLeadingBitsAndStaysBelowOne) {
  detail::convention rules{};
  for (const int bits : {30, 32, 64}) {
    rules.bits = bits;
    EXPECT_EQ(detail::to_uniform<float>(~u64{0} >> (64 - bits), rules), std::nextafter(1.0F, 0.0F));
    EXPECT_EQ(detail::to_uniform<double>(~u64{0} >> (64 - bits), rules), 1 - std::exp2(-std::min(bits, 53)));
    EXPECT_EQ(detail::to_uniform<float>(u64{3} << (bits - 2), rules), 0.75F);
  }
}

}  // namespace
}  // namespace warptab
