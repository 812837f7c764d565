// Calls that cannot be right stop the compiler, with one error that says why.
#include <regex>

#include "support/support.hpp"

namespace warptab::testing {
namespace {

/// The compiler's errors for a statement that can name the checked-in tables, and what `header` declares.
std::vector<std::string> errors_for(const std::string& statement, const std::string& header = "cpu.hpp") {
  const Scratch scratch;
  scratch.write("misuse.cpp", "#include <warptab/" + header +
                                  ">\n#include \"joe_kuo.cuh\"\n#include \"square.cuh\"\n"
                                  "using namespace warptab;\nusing Paths = warptab_tables::joe_kuo<4>;\n"
                                  "void use(int* integers, float* reals) { " +
                                  statement + "; }\n");
  std::string command = "c++ -std=c++17 -Werror=narrowing -fsyntax-only misuse.cpp";
  for (const char* folder : {"runtime/include", "generated/sobol", "generated/lookup"}) {
    command += " -I " + quoted(source_path(folder));
  }
  const std::string output = scratch.run(command).err;
  const std::regex error_line(": error: .*");
  return {std::sregex_token_iterator(output.begin(), output.end(), error_line), {}};
}

void expect_one_error(const std::string& statement, const std::string& reason, const std::string& header = "cpu.hpp") {
  const std::vector<std::string> errors = errors_for(statement, header);
  ASSERT_EQ(errors.size(), 1u) << statement << ::testing::PrintToString(errors);
  EXPECT_CONTAINS(errors[0], reason);
}

TEST(Misuse, AConstantDimensionPastTheLast) {
  const auto loop = [](const std::string& count) {
    return "for_each_point<Paths>(9, [](auto point) { static_for<" + count + ">([&](auto d) { point.normal(d); }); })";
  };
  EXPECT_EQ(errors_for(loop("4")), std::vector<std::string>{});
  expect_one_error(loop("8"), "past the table's last");
  expect_one_error("static_for<8>([](auto d) { Paths::uniform<float>(0, d); })", "past the table's last");
}

TEST(Misuse, ATypeThatIsNoTableAmongAKernelsTables) { expect_one_error("tables<int> held", "list generated tables"); }

TEST(Misuse, UniformsOrNormalsOfAnIntegerType) {
  expect_one_error("Paths::uniform<int>(0, 0)", "float or double");
  expect_one_error("for_each_point<Paths>(9, [](auto point) { point.template normal<int>(0); })", "float or double");
  expect_one_error("cpu::fill_normal(Paths{}, integers, 9)", "float or double");
  expect_one_error("cpu::fill(Paths{}, integers, 9)", "unsigned words");
}

TEST(Misuse, ALookupTableWhereASobolTableBelongs) {
  expect_one_error("for_each_point<demo::square>(9, [](auto point) { point.word(0); })", "takes a Sobol table");
  expect_one_error("sobol_generator<demo::square>(0).uniform()", "takes a Sobol table");
  expect_one_error("cpu::fill(demo::square{}, reals, 9)", "takes a Sobol table");
  expect_one_error("seeded_stream(demo::square{}, library_seed::pytorch, 1).view()", "takes a Sobol table",
                   "sobol/seeded_stream.hpp");
  expect_one_error("pixel_sampler<demo::square>(0, 0).point(0).uniform(0)", "takes a Sobol table",
                   "sobol/pixel_sampler.hpp");
}

TEST(Misuse, ATypeThatIsNoTableAmongAnIntegralsOptions) {
  expect_one_error(
      "cpu::integrate<Paths, int, outputs<1>>(9, 2, 0, [](auto point, auto f) { return f(point.uniform(0)); })",
      "list generated tables", "sobol/integrate.hpp");
}

TEST(Misuse, ALookupTableWhereADistributionBelongs) {
  const std::string reason = "draw takes a table that has a distribution key";
  expect_one_error("for_each_point<Paths>(9, [](auto point) { point.draw(0, demo::square{}); })", reason);
  expect_one_error("sobol_generator<Paths>(0).draw(demo::square{})", reason);
  expect_one_error("pixel_sampler<Paths>(0, 0).point(0).draw(0, demo::square{})", reason, "sobol/pixel_sampler.hpp");
}

TEST(Misuse, AnIntegerBesideARealAmongValuesIsNoNarrowing) {
  EXPECT_EQ(errors_for("values<float, 2> both = values{*integers, *reals}", "sobol/values.hpp"),
            std::vector<std::string>{});
}

}  // namespace
}  // namespace warptab::testing
