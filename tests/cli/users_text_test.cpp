// Names that users choose stay text, in headers and in pages.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

/// Generates tables.toml, and compiles `code` with trigraphs on and warnings as errors.
Outcome compile(const Scratch& scratch, const std::string& code) {
  scratch.write("use.cpp", code);
  return scratch.run("warptab generate tables.toml -o out && c++ -std=c++17 -trigraphs -Wall -Wextra -Werror " +
                     ("-fsyntax-only -Iout -I" + quoted(source_path("runtime/include"))) + " use.cpp");
}

TEST(UsersText, ColumnNamesChangeNeitherAHeaderNorAPage) {
  const Scratch scratch;
  scratch.write("a*\n#error.csv",
                "x */ y,/* z,ends\\,what?\?/,\"two\nlines\",{{ 7*7 }},<script>alert()</script>,last\\\n"
                "0.5,1,2,3,4,5,6,7\n1.5,2,3,4,5,6,7,8\n");
  scratch.write("tables.toml", "[lut.t]\nsource = \"a*\\n#error.csv\"\n");
  const Outcome outcome = compile(scratch, "#include \"t.cuh\"\nstatic_assert(tables::t::outputs == 7);\n");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(scratch.read("out/t.cuh"), "output: {{ 7*7 }}\n");
  EXPECT_CONTAINS(scratch.read("out/t.cuh"), "output: two lines\n");

  ASSERT_EQ(scratch.run("warptab lut inspect tables.toml --html t.html").status, 0);
  const std::string page = scratch.read("t.html");
  EXPECT_CONTAINS(page, "&lt;script&gt;alert()");
  EXPECT_CONTAINS(page, "{{ 7*7 }}");
  EXPECT_EQ(page.find("<script>alert"), std::string::npos);
}

TEST(UsersText, TablesMayDifferOnlyInCaseOrTakeALibrarysName) {
  const Scratch scratch;
  scratch.write("t.csv", "0,1\n1,2\n");
  std::string manifest;
  std::string code = "#include <cmath>\n#include <cstdlib>\n";
  for (const std::string name : {"Cp", "cp", "gamma", "exp", "size_t", "table", "lookup", "planned", "tables"}) {
    manifest += "[lut." + name + "]\nsource = 't.csv'\n";
    code += "#include \"" + name + ".cuh\"\nfloat use_" + name + "() { return tables::" + name + "{}(0.5f); }\n";
  }
  scratch.write("tables.toml", manifest);
  const Outcome outcome = compile(scratch, code);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace warptab::testing
