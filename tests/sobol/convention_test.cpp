// The convention keys: mappings, `like`, scrambles and limits.

#include <boost/random/sobol.hpp>
#include <boost/random/uniform_01.hpp>
#include <random>

#include "sobol/convention/mapping.hpp"
#include "sobol/old_program.hpp"
#include "sobol/values.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using KeyList = std::vector<std::pair<std::string, std::string>>;

sobol::Table loaded(const KeyList& keys) {
  manifest::SobolOptions options;
  options.dimensions.set("3");
  if (std::ranges::count(keys, "like", &KeyList::value_type::first) == 0) options.source.set("joe-kuo");
  for (const auto& [key, value] : keys) options.key(key).set(value);
  Inputs inputs;
  return sobol::load_table(options, inputs);
}

std::string summary(const KeyList& keys) {
  std::string text;
  for (const std::string& sentence : loaded(keys).summary) text += sentence + '\n';
  return text;
}

using Words = std::array<std::uint64_t, 3>;
Words point(const sobol::Table& table, std::uint64_t position) {
  const auto view = sobol::view_of(table);
  return {view.word(position, 0), view.word(position, 1), view.word(position, 2)};
}

float f32(double x) { return static_cast<float>(x); }

TEST(Mapping, GivesTheBitsOfTheSameExpressionInC) {
  using X = std::uint32_t;
  const std::vector<std::pair<std::string, double (*)(X)>> cases = {
      {"x * 2^-32", [](X x) { return x * 0x1p-32; }},
      {"(x + 1) / 2^32", [](X x) { return (x + 1.0) * 0x1p-32; }},
      {"((x >> 8) + 1) * 2^-24", [](X x) { return ((x >> 8) + 1) * 0x1p-24; }},
      {"((x >> 9 | 1) + 0.5) / (1 << 23)", [](X x) { return ((x >> 9 | 1) + 0.5) * 0x1p-23; }},
      {"(x & 0xffffff00) * 2.328306435996595e-10", [](X x) { return (x & 0xffffff00) * 2.328306435996595e-10; }},
      {"x / 4294967295", [](X x) { return x / 4294967295.0; }},
      {"f32(x) * 2.3283064e-10", [](X x) { return f32(x) * 2.3283064e-10; }},
      {"f32(f32(x) / f32(4.3e9))", [](X x) -> double { return f32(x) / 4.3e9F; }},
      {"f32(f32(x) * 2^-32 + 2^-33)", [](X x) -> double { return f32(x) * 0x1p-32F + 0x1p-33F; }},
      {"min(f32(x) * 2^-32, 1 - 2^-24)", [](X x) -> double { return std::min(f32(x) * 0x1p-32F, 1 - 0x1p-24F); }},
      {"max(1e-9, 1 - x * 2^-32)", [](X x) { return std::max(1e-9, 1 - x * 0x1p-32); }},
      {"f32(fma(f32(x), f32(2.3e-10), f32(0.01)))", [](X x) -> double { return std::fma(f32(x), 2.3e-10F, 0.01F); }},
  };
  std::mt19937 random;
  for (const auto& [text, expected] : cases) {
    const convention rules{.bits = 32,
                           .to_float = sobol::compile_mapping(text, 32, true),
                           .to_double = sobol::compile_mapping(text, 32, false)};
    for (int i = 0; i < 2000; ++i) {
      const X small = i < 2 ? 0 : static_cast<X>(random()) >> i / 2 % 32;
      const X x = i % 2 == 0 ? small : ~small;
      ASSERT_EQ(to_uniform<double>(x, rules), expected(x)) << text << " at " << x;
      ASSERT_EQ(to_uniform<float>(x, rules), f32(expected(x))) << text << " at " << x;
    }
  }
}

TEST(Mapping, StaysInFloatWhereThatGivesTheSameBits) {
  for (const char* text : {"x * 2^-32", "f32(f32(x) * 2^-32 + 2^-33)", "min(f32(x) * 2^-32, 1 - 2^-24)"}) {
    const mapping steps = sobol::compile_mapping(text, 32, true);
    EXPECT_EQ(std::ranges::count(steps.steps, mapping::operation::to_double, &mapping::step::what), 0) << text;
  }
}

TEST(Mapping, RoundsAWideWordTwiceOnlyWhenToldTo) {
  const u64 above_a_tie = (u64{1} << 63) + (u64{1} << 39) + 1;
  const auto value = [&](const char* text) {
    return detail::to_uniform<float>(above_a_tie, {.bits = 64, .to_float = sobol::compile_mapping(text, 64, true)});
  };
  EXPECT_EQ(value("x * 2^-64"), 0.5F);
  EXPECT_EQ(value("f32(x) * 2^-64"), 0.5F + 0x1p-24F);
}

TEST(Mapping, ErrorsSayWhatIsWrong) {
  const KeyList cases = {{"x * x", "x stands twice"},         {"0.5", "an expression in x"},
                         {"sin(x)", "cannot use 'sin'"},      {"1 / x", "cannot use '/'"},
                         {"x * scale", "cannot use 'scale'"}, {"(x * 0.5) >> 1", "must act on the word"},
                         {"x >> 32", "leaves nothing"},       {"x / 0", "divides by 0"},
                         {"f32(x * 1e300)", "overflows"},     {"x*3*3*3*3*3*3*3*3", "the limit is 8"}};
  for (const auto& entry : cases) {
    EXPECT_CONTAINS(error_of([&] { loaded({{"mapping", entry.first}}); }), entry.second);
  }
}

TEST(Like, BoostIsBoostsOwnStreamAtBothWidths) {
  const sobol::Table wide = loaded({{"like", "boost"}}), narrow = loaded({{"like", "boost"}, {"bits", "32"}});
  boost::random::sobol words(3);
  boost::random::sobol_engine<std::uint32_t, 32> engine(3);
  for (const std::uint64_t position : {0ULL, 1ULL, 1000ULL, 3000000000ULL}) {
    words.seed(position << 20);
    EXPECT_EQ(point(wide, position << 20), (Words{words(), words(), words()}));
    engine.seed(position);
    EXPECT_EQ(sobol::view_of(narrow).uniform<double>(position, 0), boost::random::uniform_01<double>()(engine));
  }
}

// What oneMKL 2025.3 gives for VSL_BRNG_SOBOL after a skip of 0x9abcdef1 points.
TEST(Like, MklHasItsTableAndRoundsUpToOne) {
  const sobol::Table table = loaded({{"like", "mkl"}});
  EXPECT_EQ(point(table, 0x9abcdef1), (Words{3515697131, 268854333, 4283307601}));
  EXPECT_EQ(sobol::view_of(table).uniform<float>(22369620, 0), 1.0F);
}

TEST(Like, PytorchReachesOneAndItsSummarySaysSo) {
  const sobol::Table table = loaded({{"like", "pytorch"}});
  EXPECT_EQ(table.convention.output, output::uniform_float);
  EXPECT_EQ(sobol::view_of(table).uniform<float>(22369621, 0), 1.0F);
  EXPECT_CONTAINS(summary({{"like", "pytorch"}}), "into [0, 1]: 0 can occur, and 1 can occur");
  EXPECT_CONTAINS(summary({{"like", "curand"}}), "0 never occurs, and 1 can occur");
  EXPECT_CONTAINS(summary({}), "into [0, 0.99999994]: 0 can occur, and 1 never occurs");
}

TEST(Like, YieldsToExplicitKeysAndRefusesWarptabsScrambles) {
  const sobol::Table table = loaded({{"like", "gsl"}, {"source", "joe-kuo"}, {"first_index", "0"}, {"bits", "32"}});
  EXPECT_EQ(table.matrices, OldProgram::joe_kuo(3).matrices);
  EXPECT_EQ(table.convention.first_index, 0U);
  EXPECT_CONTAINS(error_of([] { loaded({{"like", "scipy"}, {"scramble", "owen"}}); }), "are not that library's");
}

TEST(Convention, FarIndicesGiveThePublishedWords) {
  EXPECT_EQ(point(loaded({}), 1 << 30), (Words{0x00000006, 0x66666666, 0xd2007272}));
  EXPECT_EQ(point(loaded({}), UINT32_MAX), (Words{0x00000001, 0xffffffff, 0xc5005555}));
  EXPECT_EQ(point(loaded({{"bits", "64"}}), 1ULL << 32),
            (Words{0x0000000180000000, 0x7fffffff80000000, 0xad80d55580000000}));
  EXPECT_FALSE(loaded({{"columns", "30"}}).reaches(1 << 30, 0));
  EXPECT_FALSE(loaded({{"bits", "64"}}).reaches(UINT64_MAX, 1));
  EXPECT_CONTAINS(error_of([] { loaded({{"first_index", "9"}, {"last_index", "8"}}); }), "last index is 8");
}

TEST(Randomisation, ASeedGivesTheSameBitsAtGenerationAndAtRunTimeAndInASlice) {
  const sobol::Table plain = loaded({{"bits", "30"}, {"shift", "5,6,7"}});
  for (const auto& [name, kind] :
       {std::pair("shift", scramble::shift), {"lms", scramble::lms}, {"owen", scramble::owen}}) {
    const KeyList keys = {{"bits", "30"}, {"shift", "5,6,7"}, {"scramble", name}, {"seed", "42"}};
    KeyList last = keys;
    last.insert(last.end(), {{"first_dimension", "3"}, {"dimensions", "1"}});
    const std::uint64_t word = sobol::view_of(plain).scrambled(kind, 42).word(12345, 2);
    EXPECT_NE(word, point(plain, 12345)[2]);
    EXPECT_EQ(point(loaded(keys), 12345)[2], word) << name;
    EXPECT_EQ(sobol::view_of(loaded(last)).word(12345, 0), word) << name;
  }
}

TEST(Randomisation, FilesApplyTheMatrixAndThenTheShift) {
  const Scratch scratch;
  const auto matrices = scratch.write("l.txt", "# lmscramble\n2\n3\n3\n7 2 1\n4 3 1\n4 2 1\n");
  const auto shifts = scratch.write("s.txt", "# dshift\n2\n3\n3\n1\n0\n6\n");
  const sobol::Table table = loaded({{"bits", "3"}, {"scramble", matrices}, {"shift", shifts}});
  EXPECT_EQ(point(table, 0), (Words{1, 0, 6}));
  // Unscrambled, point 2 is 6, 2, 2.
  EXPECT_EQ(point(table, 2), (Words{7 ^ 2 ^ 1, 3, 2 ^ 6}));
}

TEST(Randomisation, KeysThatCannotApplyAreRefused) {
  EXPECT_CONTAINS(error_of([] { loaded({{"seed", "1"}}); }), "seed has no use");
  EXPECT_CONTAINS(error_of([] { loaded({{"shift", "1,2"}}); }), "covers 2 dimensions");
  EXPECT_CONTAINS(error_of([] { loaded({{"shift", "1,2,0x100000000"}}); }), "wider than the table's 32 bits");
  EXPECT_CONTAINS(error_of([] { loaded({{"scramble", "owne"}}); }), "none, shift, lms, owen");
}

}  // namespace
}  // namespace warptab::testing
