#include "read/expression.hpp"

#include "source_support.hpp"

namespace warptab::testing {
namespace {

std::string prefix_form(const read::Expression& expression) {
  if (expression.operands.empty()) return expression.text;
  std::string text = "(" + expression.text;
  for (const read::Expression& operand : expression.operands) text += " " + prefix_form(operand);
  return text + ")";
}

std::string parsed(const std::string& text) {
  Inputs inputs;
  return prefix_form(read::parse_expression({text, {}, {}}, inputs));
}

TEST(Expression, PowersBindToTheRightAndMoreTightlyThanASign) {
  EXPECT_EQ(parsed("-2^-3"), "(- (^ 2 (- 3)))");
  EXPECT_EQ(parsed("2**3^4 * x"), "(* (^ 2 (^ 3 4)) x)");
}

TEST(Expression, OtherOperatorsBindAsInC) {
  EXPECT_EQ(parsed("a - b - c / 2e-3"), "(- (- a b) (/ c 2e-3))");
  EXPECT_EQ(parsed("x >> 8 | 1"), "(| (>> x 8) 1)");
  EXPECT_EQ(parsed("x < 0 && y ? 0x1p-3 : min(x, .5)"), "(? (&& (< x 0) y) 0x1p-3 (min x .5))");
}

TEST(Expression, ErrorsPointAtTheirColumnInTheManifest) {
  Inputs inputs;
  const SourceFile& manifest = inputs.literal("m.toml", "[lut.f]\nformula = \"sin(x) + * 2\"\n");
  EXPECT_CONTAINS(error_of([&] {
                    read::parse_expression({"sin(x) + * 2", manifest.at(18), {}}, inputs);
                  }),
                  "m.toml:2:21: error: expected a number");
}

TEST(Expression, RefusesWhatIsNoFormula) {
  EXPECT_CONTAINS(error_of([] { parsed("2x"); }), ":1:1: error: '2x' is not a number");
  EXPECT_CONTAINS(error_of([] { parsed("sin(x"); }), ":1:6: error: expected ',' or ')'");
  EXPECT_CONTAINS(error_of([] { parsed("x y"); }), "expected an operator");
  EXPECT_CONTAINS(error_of([] { parsed("np.sin(x)"); }), "write sin(x)");
  EXPECT_CONTAINS(error_of([] { parsed(""); }), "the text ends");
}

TEST(Expression, RefusesDeepNestingAndEndlessChainsByName) {
  for (const char* opener : {"(", "-", "2^", "f(", "1?1:"}) {
    EXPECT_CONTAINS(error_of([&] { parsed(repeated(opener, 100000) + "1"); }), "nesting limit of 64");
  }
  EXPECT_CONTAINS(error_of([] { parsed(repeated("1+", 100000) + "1"); }), "limit of 1024 chained operations");
}

}  // namespace
}  // namespace warptab::testing
