#include "lut/formula/formula.hpp"

#include <cmath>

#include "support/support.hpp"

namespace warptab::lut {
namespace {

using testing::error_of;

class Formulas : public ::testing::Test {
 protected:
  Formula read(const std::string& text, std::size_t variables = 1) {
    options_.formula.set(text);
    return read_formula(options_, variables, false, inputs_);
  }

  Wide value(const std::string& text, double x = 0) {
    Formula formula = read(text);
    return formula.value_of(formula.result, {x}).value;
  }

  std::string refusal(const std::string& text, std::size_t variables = 1) {
    return error_of([&] { read(text, variables); });
  }

  Inputs inputs_;
  manifest::LutOptions options_;
};

TEST_F(Formulas, FunctionsAgreeWithTheCLibrary) {
  using Reference = double (*)(double);
  // clang-format off
  const std::pair<const char*, Reference> cases[] = {
      {"sin(9 * x)", [](double x) { return std::sin(9 * x); }}, {"cos(40 * x)", [](double x) { return std::cos(40 * x); }},
      {"tan(x)", std::tan}, {"asin(x)", std::asin}, {"acos(x)", std::acos}, {"atan(x)", std::atan},
      {"sinh(x)", std::sinh}, {"cosh(x)", std::cosh}, {"tanh(x)", std::tanh}, {"asinh(x)", std::asinh},
      {"atanh(x)", std::atanh}, {"acosh(2 + x)", [](double x) { return std::acosh(2 + x); }},
      {"exp(x)", std::exp}, {"exp2(x)", std::exp2}, {"expm1(x)", std::expm1}, {"log1p(x)", std::log1p},
      {"log10(1 + x)", [](double x) { return std::log10(1 + x); }}, {"log2(2 - x)", [](double x) { return std::log2(2 - x); }},
      {"cbrt(x)", std::cbrt}, {"erf(x)", std::erf}, {"erfc(x)", std::erfc}, {"tgamma(x)", std::tgamma},
      {"lgamma(x)", std::lgamma}, {"j0(x)", ::j0}, {"j1(x)", ::j1}, {"y0(2 + x)", [](double x) { return ::y0(2 + x); }},
      {"jn(3, 5 * x)", [](double x) { return ::jn(3, 5 * x); }}, {"yn(2, 3 + x)", [](double x) { return ::yn(2, 3 + x); }},
      {"atan2(x, -0.5)", [](double x) { return std::atan2(x, -0.5); }}, {"atan2(0.25, x)", [](double x) { return std::atan2(0.25, x); }},
      {"hypot(x, 2)", [](double x) { return std::hypot(x, 2); }}, {"pow(1.5, x)", [](double x) { return std::pow(1.5, x); }},
      {"x ^ -3", [](double x) { return std::pow(x, -3); }}, {"x ** 101", [](double x) { return std::pow(x, 101); }},
      {"round(32 * x)", [](double x) { return std::round(32 * x); }}, {"rint(32 * x)", [](double x) { return std::rint(32 * x); }},
      {"trunc(3 * x) + ceil(5 * x)", [](double x) { return std::trunc(3 * x) + std::ceil(5 * x); }},
      {"fmod(x, 0.25)", [](double x) { return std::fmod(x, 0.25); }}, {"remainder(x, 0.25)", [](double x) { return std::remainder(x, 0.25); }},
      {"erf(erfinv(x))", [](double x) { return x; }}, {"erfc(erfcinv(1 + x))", [](double x) { return 1 + x; }},
      {"normcdf(normcdfinv(x ^ 40))", [](double x) { return std::pow(x, 40); }},
      {"x > 0 && x <= 0.5 || !(x >= -0.5) ? abs(x) : max(x, 0.7)",
       [](double x) { return (x > 0 && x <= 0.5) || x < -0.5 ? std::abs(x) : std::max(x, 0.7); }},
  };
  // clang-format on
  for (const auto& [text, reference] : cases) {
    Formula formula = read(text);
    for (int sixty_fourths = -63; sixty_fourths < 64; sixty_fourths += 6) {
      const double x = sixty_fourths / 64.0;
      const double wanted = reference(x);
      EXPECT_NEAR(formula.value_of(formula.result, {x}).value.high, wanted, 2e-14 * std::abs(wanted))
          << text << " at " << x;
    }
  }
}

TEST_F(Formulas, KeepsFarMoreDigitsThanADouble) {
  // From mpmath at 60 digits. The constant is folded from Boost's value, and the variable reaches the series.
  const std::pair<std::string, const char*> cases[] = {
      {"exp", "1.86824595743222240650183562018810445"},     {"log", "-0.470003629245735553650937031148342065"},
      {"sin", "0.585097272940462154805399314150080441"},    {"atan", "0.55859931534356243597150821640166127"},
      {"erfcx", "0.556813880873362504935662046320616157"},  {"erfcinv", "0.345617114783206600732730395665074744"},
      {"lgamma", "0.360829495488940181184957685822779488"}, {"digamma", "-1.45270876457656656721078161202337729"},
      {"j0", "0.904702223002763505622508024503374187"},     {"y1", "-1.21715010265001237300185464235955667"},
      {"i1", "0.328009172749249842068331332757222553"},     {"k0", "0.745847890728717068502498122631874005"},
  };
  for (const auto& [function, digits] : cases) {
    const Wide wanted = wide_number(digits);
    EXPECT_LE(std::abs(((value(function + "(0.625)") - wanted) / wanted).high), 1e-30) << function;
    Formula formula = read(function + "(x)");
    for (int call = 0; call < 40; ++call) {
      const Estimate found = formula.value_of(formula.result, {0.625});
      EXPECT_LE(std::abs((found.value - wanted).high), std::min(found.uncertainty, 1e-26)) << function;
    }
  }
}

TEST_F(Formulas, IncompleteGammaAndBetaFunctionsAgreeWithClosedForms) {
  const std::pair<std::string, std::string> cases[] = {
      {"gamma_p(0.5, x)", "erf(sqrt(x))"},
      {"gammaincc(3, 90 * x)", "exp(-90 * x) * (1 + 90 * x + (90 * x)^2 / 2)"},
      {"ibeta(0.5, 0.5, x)", "2 / pi * asin(sqrt(x))"},
      {"betaincc(1, 2.5, x)", "(1 - x)^2.5"},
      {"ibeta(x, 1, 0.25)", "0.25^x"},
      {"ibeta(x, x, 0.5)", "0.5"}};
  for (const auto& [text, closed_form] : cases) {
    for (const double x : {0.03125, 0.4, 0.9}) {
      EXPECT_NEAR((value(text, x) / value(closed_form, x) - 1).high, 0, 1e-25) << text << " at " << x;
    }
  }
}

TEST_F(Formulas, ACachedFunctionOfTwoVariablesIsWithinItsUncertainty) {
  Formula formula = read("gamma_p(y, x)", 2);
  std::size_t cached = 0;
  for (int i = 0; i < 700; ++i) {
    const double x = 1 + i / 700.0;
    const Estimate found = formula.value_of(formula.result, {x, i % 2 == 0 ? 2.0 : 3.0});
    const long double wanted = 1 - expl(-x) * (1 + static_cast<long double>(x) + (i % 2 == 0 ? 0 : 0.5L * x * x));
    EXPECT_LE(std::abs(found.value.high - wanted), found.uncertainty + 1e-16) << x;
    EXPECT_LE(found.uncertainty, 1e-14);
    cached += found.uncertainty > 1e-20 ? 1 : 0;
  }
  EXPECT_GT(cached, 100U);
}

TEST_F(Formulas, SurvivesAnOverflowThatTheResultForgets) {
  EXPECT_EQ(value("1 / (1 + exp(x))", 5000).high, 0);
  EXPECT_EQ(value("tanh(exp(x))", 5000).high, 1);
  EXPECT_EQ(value("exp(-1 / x)", 0).high, 0);
}

TEST_F(Formulas, TakesNamedConstantsAndVariables) {
  options_.constants.set("k = 2 * pi,half_k=k / 2");
  options_.variables.set("T,p");
  Formula formula = read("half_k * T - e * p", 2);
  EXPECT_DOUBLE_EQ(formula.value_of(formula.result, {2, 3}).value.high, 2 * M_PI - 3 * M_E);
}

TEST_F(Formulas, NamesMayBeThoseOfCMacros) {
  options_.constants.set("M_E = 9,LINE_MAX = 2");
  options_.variables.set("INT_MIN");
  EXPECT_EQ(value("M_E * INT_MIN + LINE_MAX", 3).high, 29);
  options_.constants.set("2k = 1");
  EXPECT_CONTAINS(refusal("1"), "the constant '2k' cannot stand in a formula");
}

TEST_F(Formulas, OneVariableMayHaveAnyName) { EXPECT_EQ(value("2 * theta", 4).high, 8); }

TEST_F(Formulas, ErrorsPointAtTheirColumn) {
  EXPECT_CONTAINS(refusal("1 + sine(x)"), ":1:5: error: there is no function 'sine'");
  EXPECT_CONTAINS(refusal("x + atan2(x)"), ":1:5: error: atan2 takes 2 arguments, not 1");
  EXPECT_CONTAINS(refusal("x * y"), ":1:5: error: 'y' is neither a variable nor a constant");
  EXPECT_CONTAINS(refusal("x * * 2"), ":1:5: error:");
  EXPECT_CONTAINS(refusal("x & 1"), "cannot use the operator '&'");
}

TEST_F(Formulas, RefusesBadDefinitions) {
  options_.variables.set("a,b");
  EXPECT_CONTAINS(refusal("a"), "'variables' names 2, but 'domain' gives the range of 1");
  options_.variables.set("a,a");
  EXPECT_CONTAINS(refusal("a", 2), "'a' cannot name this variable");
  options_.constants.set("k");
  EXPECT_CONTAINS(refusal("a", 2), "NAME = VALUE");
  options_.constants.set("k = 1 / 0");
  EXPECT_CONTAINS(refusal("a", 2), "'k' is not finite");
  options_.constants.set("k = j");
  EXPECT_CONTAINS(refusal("a", 2), "'j' is not an earlier constant");
}

}  // namespace
}  // namespace warptab::lut
