// Calls that cannot be right stop the compiler, with one error that says why.
#include <regex>

#include "support/support.hpp"

namespace warptab::testing {
namespace {

/// The compiler's errors for a statement that can name the checked-in tables.
std::vector<std::string> errors_for(const std::string& statement) {
  const Scratch scratch;
  scratch.write("misuse.cpp",
                "#include <warptab/cpu.hpp>\n#include \"joe_kuo.cuh\"\n#include \"square.cuh\"\n"
                "using namespace warptab;\nusing Paths = warptab_tables::joe_kuo<4>;\n"
                "void use(int* integers, float* reals) { " +
                    statement + "; }\n");
  std::string command = "c++ -std=c++17 -fsyntax-only misuse.cpp";
  for (const char* folder : {"runtime/include", "generated/sobol", "generated/lookup"}) {
    command += " -I " + quoted(source_path(folder));
  }
  const std::string output = scratch.run(command).err;
  const std::regex error_line(": error: .*");
  return {std::sregex_token_iterator(output.begin(), output.end(), error_line), {}};
}

void expect_one_error(const std::string& statement, const std::string& reason) {
  const std::vector<std::string> errors = errors_for(statement);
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
}

}  // namespace
}  // namespace warptab::testing
