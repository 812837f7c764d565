#include <cmath>
#include <nlohmann/json.hpp>

#include "support/browser.hpp"

namespace warptab::testing {
namespace {

using nlohmann::json;

TEST(LutInspect, StatesAxesOutputsAndSize) {
  const Scratch scratch;
  scratch.write("t.csv", "T \xb0K;R\n1;10,5\n2;8\n2;40\n4;30\n");
  const Outcome plain = scratch.run("warptab lut inspect t.csv");
  EXPECT_CONTAINS(plain.out, "K: 1 to 4, 4 knots, uneven, a jump at 2\noutput   R: 8 to 40\n");
  EXPECT_CONTAINS(plain.out, "note     read commas as decimal marks\n");

  const json report = json::parse(scratch.run("warptab lut inspect t.csv --json --type double").out);
  EXPECT_EQ(report["axes"][0]["jumps"], json::array({2.0}));
  EXPECT_EQ(report["type"], "double");
  EXPECT_GE(report["bytes"], 4 * 2 * 8);
  EXPECT_TRUE(report["error"].is_null());
}

TEST(LutInspect, StatesAndPlotsTheErrorOfAFit) {
  const Scratch scratch;
  scratch.write("t.toml", "[lut.s]\nformula = 'sin(x)'\ndomain = [0, 3]\ntolerance = 1e-4\n");
  const json error = json::parse(scratch.run("warptab lut inspect t.toml --json --html t.html").out)["error"];
  EXPECT_LE(error["max_abs_error"], 1e-4);
  scratch.write("q.csv", error["at"][0].dump());
  const double found = std::stod(scratch.run("warptab lut eval t.toml --at q.csv").out);
  EXPECT_NEAR(std::abs(found - std::sin(error["at"][0].get<double>())), error["max_abs_error"], 1e-9);
  EXPECT_CONTAINS(scratch.read("t.html"), "<h2>Measured error</h2>");
}

TEST(LutInspect, PlotsEveryKindOfTableWithFiniteCoordinates) {
  const Scratch scratch;
  scratch.write("flat.csv", "0,5\n1,5\n");
  scratch.write("holes.csv", "nan\n1\ninf\n2\n");
  scratch.write("wide.csv", "1e-30,1e-20\n1,1\n1e30,1e10\n");
  scratch.write("grid.c", "signed char t[2][2][2] = {1, 2, 3, 4, 5, 6, 7, -8};");
  scratch.write("look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 2 -1\n");
  for (const std::string source : {"flat.csv", "holes.csv", "wide.csv --interpolation loglog", "grid.c", "look.cube",
                                   "grid.c --members 0,1 --domain 0,1"}) {
    ASSERT_EQ(scratch.run("warptab lut inspect --html t.html " + source).status, 0) << source;
    EXPECT_CONTAINS(scratch.read("t.html"), "<svg class=\"plot\"");
    EXPECT_EQ(scratch.run("sed -n '/<h2>/,$p' t.html | grep -E 'nan|inf|d=\"\"'").out, "") << source;
  }
}

TEST(LutInspect, PageDrawsTheCurveAndKeepsNamesAsText) {
  WARPTAB_SKIP_WITHOUT_BROWSER();
  const Scratch scratch;
  scratch.write("t.csv", "x,<script>{{ 7*7 }}*/\n0,0\n1,4\n2,1\n");
  ASSERT_EQ(scratch.run("warptab lut inspect t.csv --html t.html").status, 0);
  // The peak of the curve lies at the top of the frame, half way across.
  EXPECT_EQ(evaluate_in_browser(scratch, "t.html",
                                "[page.scripts.length, page.querySelectorAll('[src], [href]').length,"
                                " page.querySelector('figcaption').textContent.startsWith('\\x3cscript>{{ 7*7 }}*/'),"
                                " page.querySelector('.line').isPointInStroke(new DOMPoint(220, 0)),"
                                " page.documentElement.scrollWidth <= 1200]"),
            "0,0,true,true,true");
}

}  // namespace
}  // namespace warptab::testing
