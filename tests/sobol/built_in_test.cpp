#include "sobol/built_in.hpp"

#include <dlfcn.h>

#include <array>
#include <cmath>

#include "sobol/randomisation_files.hpp"
#include "table_files.hpp"

namespace warptab::testing {
namespace {

using sobol::Matrices;

std::uint64_t word_at(const Matrices& matrices, std::size_t dimension, std::uint64_t index) {
  std::uint64_t word = 0;
  for (int k = 0; k < matrices.columns; ++k) word ^= ((index ^ index >> 1) >> k & 1) * matrices[dimension - 1][k];
  return word;
}

TEST(Polynomials, PrimitiveOnesAreThoseThatJoeAndKuoList) {
  const std::vector<Line> lines = joe_kuo_lines(1200);
  const std::vector<sobol::Polynomial> found = sobol::primitive_polynomials(lines.size() - 1);
  for (std::size_t d = 1; d < lines.size(); ++d) ASSERT_EQ(found[d - 1], lines[d].full()) << d;
}

TEST(Polynomials, IrreducibleIsNotAlwaysPrimitive) {
  EXPECT_EQ(sobol::smallest_factor(31), 31U);  // x^4 + x^3 + x^2 + x + 1 divides x^5 + 1.
  EXPECT_FALSE(sobol::is_primitive(31));
  EXPECT_EQ(sobol::smallest_factor(39), 3U);
  EXPECT_EQ(sobol::polynomial_text(39), "x^5 + x^2 + x + 1");
  EXPECT_TRUE(sobol::is_primitive(0x100400007));  // x^32 + x^22 + x^2 + x + 1
}

TEST(Recurrence, ColumnsGiveBackTheirPolynomial) {
  const std::vector<Line> lines = joe_kuo_lines(300);
  for (const auto& [bits, columns] : {std::pair{32, 32}, {32, 52}, {64, 64}, {30, 30}}) {
    const Rows rows = words_of(lines, bits, columns);
    for (std::size_t d = 0; d < rows.size(); ++d) ASSERT_EQ(sobol::find_polynomial(rows[d]), lines[d].full()) << d;
  }
}

TEST(Gf2, RankAndProduct) {
  EXPECT_EQ(sobol::rank(Row{6, 5, 3, 0}), 2);
  EXPECT_EQ(sobol::multiply(Row{7, 3, 1}, 0b101, 3), 6U);
  EXPECT_EQ(sobol::mirrored(0b00101, 5), 0b10100U);
}

class BuiltInTables : public TableFiles {
 protected:
  Matrices table(const std::string& name, const Keys& keys = {}) {
    return sobol::read_matrices(options_for(name, keys), inputs).at(0).matrices;
  }
};

TEST_F(BuiltInTables, JoeKuoGivesCurandsWords) {
  const Matrices all = table("joe-kuo");
  EXPECT_EQ(word_at(all, 41, 1000), 0xe9c00000U);
  EXPECT_EQ(word_at(all, 1112, 1000), 0x4cc00000U);
  EXPECT_EQ(word_at(all, 21201, 1000), 0x15400000U);
  EXPECT_EQ(word_at(all, 3, UINT32_MAX), 0xc5005555U);
  EXPECT_EQ(word_at(table("joe-kuo", {{"bits", "64"}, {"first_dimension", "3"}, {"dimensions", "1"}}), 1, 1ULL << 32),
            0xad80d55580000000U);
}

TEST_F(BuiltInTables, ADimensionPastTheEndNamesTheLimit) {
  EXPECT_CONTAINS(error_of([&] { table("joe-kuo", {{"dimensions", "21202"}}); }), "which has 21201 dimensions");
  EXPECT_CONTAINS(error_of([&] { table("joe-kuo-2003", {{"first_dimension", "1112"}}); }), "has 1111 dimensions");
  EXPECT_CONTAINS(error_of([&] { table("joe_kuo"); }), "the built-in tables are joe-kuo, bratley-fox");
}

TEST_F(BuiltInTables, EachEqualsItsFileReadAsAnyOther) {
  for (const sobol::BuiltIn& known : sobol::built_ins) {
    EXPECT_TRUE(table(std::string(known.name)) == table(source_path(known.file()))) << known.name;
  }
}

TEST_F(BuiltInTables, HoldEveryBitOfTheAuthorsOwnFiles) {
  WARPTAB_SKIP_WITHOUT_CASES();
  EXPECT_TRUE(table("joe-kuo") == table(case_path("sobol-tables/public/new-joe-kuo-6.21201")));
  EXPECT_TRUE(table("joe-kuo-2003") == table(case_path("sobol-tables/public/joe-kuo-old.1111")));
  EXPECT_TRUE(table("jaeckel") == table(case_path("commands/seeded/jaeckel_first32.csv")));
}

TEST_F(BuiltInTables, BratleyFoxGivesGslsPoints) {
  void* gsl = dlopen("libgsl.so", RTLD_LAZY);
  if (gsl == nullptr) GTEST_SKIP() << "GSL is not installed";
  const auto allocate = reinterpret_cast<void* (*)(void*, unsigned)>(dlsym(gsl, "gsl_qrng_alloc"));
  const auto next = reinterpret_cast<int (*)(void*, double*)>(dlsym(gsl, "gsl_qrng_get"));
  const auto release = reinterpret_cast<void (*)(void*)>(dlsym(gsl, "gsl_qrng_free"));
  void* generator = allocate(*static_cast<void**>(dlsym(gsl, "gsl_qrng_sobol")), 40);

  // 17 columns are more than twice the highest degree, so they confirm the polynomials too.
  const Matrices ours = table("bratley-fox");
  std::array<double, 40> point{};
  std::size_t wrong = 0;
  for (std::uint64_t index = 1; index < 1 << 17; ++index) {
    next(generator, point.data());
    for (std::size_t d = 1; index % 127 == 1 && d <= 40; ++d) {
      wrong += std::ldexp(point[d - 1], 32) != static_cast<double>(word_at(ours, d, index)) ? 1 : 0;
    }
  }
  release(generator);
  EXPECT_EQ(wrong, 0U);
}

TEST(RandomisationFiles, GiveTheirWordsOrALocatedError) {
  Inputs inputs;
  const auto file = [&](const std::string& text) -> const SourceFile& { return inputs.literal("r.txt", text); };
  EXPECT_EQ(sobol::read_dshift(file("# dshift\n2 # base\n2\n4\n9\n15\n")), (Matrices{4, 1, {9, 15}}));
  EXPECT_EQ(sobol::read_lmscramble(file("# lmscramble\n2\n1\n3\n7 2 1\n")), (Matrices{3, 3, {7, 2, 1}}));
  EXPECT_CONTAINS(error_of([&] { sobol::read_dshift(file("2\n2\n4\n9\n16\n")); }),
                  "r.txt:5:1: error: this is not a word");
  EXPECT_CONTAINS(error_of([&] { sobol::read_dshift(file("2\n3\n4\n9\n15\n")); }), "the header says 3");
  EXPECT_CONTAINS(error_of([&] { sobol::read_lmscramble(file("2\n1\n3\n7 1 1\n")); }), "r.txt:4:3: error: column 2");
}

}  // namespace
}  // namespace warptab::testing
