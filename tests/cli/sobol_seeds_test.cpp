// Other libraries' streams from their seeds. The pinned numbers are the output of SciPy 1.17.1, PyTorch, QuantLib 1.44
// and cuRAND 10.4.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

class SeededStreams : public ::testing::Test {
 protected:
  Outcome sobol(const std::string& arguments) const { return scratch.run("warptab sobol " + arguments); }

  /// The last word of one point.
  std::string last_word(const std::string& keys, int position) const {
    const Outcome outcome = sobol("sample " + keys + " --output raw --count 1 --first " + std::to_string(position));
    return outcome.status == 0 ? split_csv(outcome.out).at(0).back() : outcome.err;
  }

  std::string refusal(const std::string& keys) const {
    scratch.write("t.toml", "[sobol.t]\n" + keys);
    const Outcome outcome = sobol("sample t.toml --count 1");
    EXPECT_EQ(outcome.status, 2) << keys;
    return outcome.err;
  }

  Scratch scratch;
};

TEST_F(SeededStreams, AreThoseOfTheLibraries) {
  EXPECT_EQ(last_word("joe-kuo --like scipy --seed 0 --dimensions 1", 13), "495833715");
  EXPECT_EQ(last_word("joe-kuo --like scipy --rng 123 --dimensions 5 --bits 53", 13), "1381445094816894");
  EXPECT_EQ(last_word("joe-kuo --like pytorch --seed 0 --dimensions 3", 13), "689331403");
  EXPECT_EQ(last_word("jaeckel --like quantlib --seed 7 --dimensions 33", 12), "805306368");
  EXPECT_EQ(last_word("jaeckel --like quantlib --seed 7 --first-dimension 100 --dimensions 1", 12), "268435456");
  EXPECT_EQ(last_word("jaeckel --like quantlib-burley --seed 5 --scramble-seed 99 --dimensions 37", 13), "3378680417");
  EXPECT_EQ(last_word("joe-kuo --like quantlib-burley --first-dimension 6 --dimensions 1", 13), "1594337977");
}

TEST_F(SeededStreams, CurandsComeFromTheInstalledLibrary) {
  const std::string narrow = last_word("curand-scrambled --like curand --dimensions 8", 3);
  if (narrow.find("and there is none") != std::string::npos) GTEST_SKIP() << "cuRAND is not installed";
  EXPECT_EQ(narrow, "617456242");
  EXPECT_EQ(last_word("curand-scrambled --like curand --dimensions 8 --bits 64", 3), "2651954370153848941");
}

TEST_F(SeededStreams, AMissingCurandIsALocatedError) {
  scratch.write("t.toml", "[sobol.t]\nsource = 'curand-scrambled'\n");
  const Outcome outcome = scratch.run("WARPTAB_CURAND=./absent.so warptab sobol sample t.toml --count 1");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "t.toml:2:10: error: curand-scrambled takes its numbers from the installed cuRAND");
}

TEST_F(SeededStreams, SeedsThatGiveNoStreamAreLocatedErrors) {
  EXPECT_CONTAINS(refusal("like = 'quantlib'\ndimensions = 33\nseed = 0"),
                  "t.toml:4:8: error: QuantLib takes the seed 0");
  EXPECT_CONTAINS(refusal("like = 'quantlib'\ndimensions = 33"), "t.toml:3:14: error: jaeckel lists 32 dimensions");
  EXPECT_CONTAINS(refusal("like = 'quantlib-burley'\nscramble_seed = 0"),
                  "t.toml:3:17: error: QuantLib takes the seed 0");
  EXPECT_CONTAINS(refusal("like = 'scipy'\nseed = 1"), "depends on the number of dimensions");
  EXPECT_CONTAINS(refusal("like = 'scipy'\ndimensions = 2\nseed = 1\nrng = 1"), "seed cannot go with");
  EXPECT_CONTAINS(refusal("like = 'pytorch'\ndimensions = 2\nrng = 1"), "rng needs like = \"scipy\"");
  EXPECT_CONTAINS(refusal("like = 'curand'\ndimensions = 2\nseed = 1"), "set source = \"curand-scrambled\"");
  EXPECT_EQ(sobol("sample jaeckel --like quantlib --seed 0 --dimensions 32 --count 1").status, 0);
}

TEST_F(SeededStreams, VerifyNamesTheTableOrTheSeed) {
  const std::pair<std::string, std::string> cases[] = {
      {"bratley-fox --dimensions 6", "source = \"bratley-fox\""},
      {"joe-kuo --dimensions 3 --like scipy --rng 7", "like = \"scipy\", rng = 7"},
      {"jaeckel --dimensions 34 --like quantlib --seed 42", "like = \"quantlib\", seed = 42"},
      {"joe-kuo --dimensions 5 --like quantlib-burley",
       "source = \"joe-kuo\", like = \"quantlib-burley\", scramble_seed = 43"}};
  for (const auto& [keys, advice] : cases) {
    ASSERT_EQ(sobol("sample " + keys + " --count 64 >points.csv").status, 0);
    const Outcome outcome = sobol("verify joe-kuo points.csv --dimensions 34");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_CONTAINS(outcome.err, advice);
  }
}

TEST_F(SeededStreams, VerifyTakesTheEnginesDimensionsFromTheStream) {
  ASSERT_EQ(sobol("sample joe-kuo --dimensions 5 --like pytorch --seed 3 --count 16 >points.csv").status, 0);
  EXPECT_EQ(sobol("verify joe-kuo points.csv --like pytorch --seed 3").status, 0);
}

}  // namespace
}  // namespace warptab::testing
