#include "sobol/recover/recover.hpp"

#include <fmt/core.h>

#include <boost/math/special_functions/erf.hpp>
#include <map>
#include <numbers>
#include <random>

#include "report/sobol_recovery.hpp"
#include "sobol/old_program.hpp"
#include "sobol/values.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using Positions = std::vector<std::uint64_t>;
/// Below this index every common mapping of an unscrambled stream gives the same floats.
constexpr std::uint64_t mappings_part = 1 << 23;

struct Recovered : sobol::Recovery {
  sobol::Sentences account;
};

Recovered recovered(const std::string& points, const std::string& far = "",
                    const std::map<std::string, std::string>& keys = {}, bool infer = true) {
  const Scratch scratch;
  manifest::SobolOptions options;
  options.expect.set(scratch.write("points.csv", points).string());
  if (!far.empty()) options.expect_far.set(scratch.write("far.csv", far).string());
  for (const auto& [key, value] : keys) options.key(key).set(value);
  Inputs inputs;
  const sobol::Stream stream(options, inputs);
  const sobol::Recovery recovery = sobol::recover(stream, options, infer, inputs);
  return {recovery, sobol::recovery_account(recovery, stream)};
}

std::uint64_t last_position(const Recovered& recovery) {
  return recovery.table.convention.last_index - recovery.table.convention.first_index;
}

std::string account(const Recovered& recovery) {
  std::string text;
  for (const std::string& sentence : recovery.account) text += sentence + ' ';
  return text;
}

/// Six digits leave the mapping open by up to 2^-30, which can turn the last digit of a rare, late number.
::testing::AssertionResult right_or_refused(const OldProgram& old, const sobol::Table& table, std::uint64_t position) {
  const convention& rules = table.convention;
  const bool old_program_reaches = position + old.first_index <= sobol::low_bits(old.matrices.columns);
  if (!table.reaches(position, rules.first_index) || !old_program_reaches) return ::testing::AssertionSuccess();
  for (std::size_t d = 0; d < old.matrices.dimensions(); ++d) {
    const std::uint64_t word = sobol::view_of(table).word(position, d);
    const double number = sobol::number_at(position + rules.first_index, word, rules);
    const std::string ours = old.mapping ? old.printed(number) : std::to_string(word);
    if (ours == old.cell(position, d)) continue;
    const bool six_digits = old.mapping && std::string_view(old.format).starts_with("%.6");
    if (six_digits && std::abs(number - old.mapping(old.word(position, d), old.matrices.bits)) <= 0x1p-30 &&
        position >= 1 << 16)
      continue;
    return ::testing::AssertionFailure() << "position " << position << ", dimension " << d + 1 << ": " << ours
                                         << " for " << old.cell(position, d);
  }
  return ::testing::AssertionSuccess();
}

void expect_no_wrong_number(const OldProgram& old, const Recovered& recovery, std::uint64_t count) {
  ASSERT_GE(last_position(recovery), count - 1);
  for (std::uint64_t p = 0; p < count; ++p) ASSERT_TRUE(right_or_refused(old, recovery.table, p)) << account(recovery);
  Positions probes = {last_position(recovery), last_position(recovery) / 3 * 2};
  for (int k = 1; k < 63; ++k) {
    for (std::uint64_t i = 0; i < 4; ++i)
      probes.push_back((std::uint64_t{1} << k) + (i * 0x9e3779b97f4a7c15 >> (64 - k)));
  }
  for (const std::uint64_t p : probes) ASSERT_TRUE(right_or_refused(old, recovery.table, p)) << account(recovery);
}

OldProgram shifted(OldProgram old) {
  for (std::size_t d = 0; d < old.matrices.dimensions(); ++d) {
    old.shift.push_back((d + 1) * 0x9e3779b97f4a7c15 >> (64 - old.matrices.bits));
  }
  return old;
}

TEST(Recover, NamesTheKnownTableAndSaysWhichColumnsAreInferred) {
  OldProgram old = OldProgram::joe_kuo(300);
  old.gray = false;
  old.first_index = 1;
  const Recovered recovery = recovered(old.points(128));
  EXPECT_EQ(recovery.table.matrices, old.matrices);
  EXPECT_EQ(recovery.table.convention.order, order::natural);
  EXPECT_EQ(recovery.table.convention.first_index, 1U);
  EXPECT_CONTAINS(account(recovery), "Columns 1 to 8 were seen");
  EXPECT_CONTAINS(account(recovery), "Columns 9 to 32 are inferred from dimensions 1 to 300 of joe-kuo");
}

TEST(Recover, StopsAtTheLastColumnSeenUnlessAskedToInfer) {
  OldProgram old = OldProgram::joe_kuo(4);
  old.matrices[2][10] ^= 1U << 30;
  for (old.first_index = 0; old.first_index < 2; ++old.first_index) {
    const Recovered recovery = recovered(old.points(1000), "", {}, false);
    EXPECT_EQ(recovery.table.convention.last_index, 1023U);
    EXPECT_CONTAINS(account(recovery), "--infer takes them from dimensions 1 to 4 of joe-kuo");
    expect_no_wrong_number(old, recovery, 1000);
    const Recovered further = recovered(old.points(1000), old.far_points(recovery.reach.wanted_positions), {}, false);
    EXPECT_EQ(further.table.convention.last_index, UINT32_MAX);
    expect_no_wrong_number(old, further, 1000);
  }
}

TEST(Recover, DoubleNormalsAreNeverTakenForFloats) {
  OldProgram old = OldProgram::joe_kuo(2);
  old.first_index = 1;
  old.mapping = [](std::uint64_t x, int bits) {
    return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * scaled(x, bits)) * (1 + 1e-12);
  };
  EXPECT_CONTAINS(error_of([&] { recovered(old.points(64)); }), "does not follow");
}

TEST(Recover, PointsMayHaveLabelsAndBrackets) {
  const OldProgram old = OldProgram::joe_kuo(4);
  for (const char* format : {"[{1}]\n", "({1})\n", "{0}: {1}\n", "point {0}: [{1}]\n"}) {
    std::string text;
    for (std::uint64_t p = 0; p < 64; ++p) {
      const std::string line = old.line(p);
      text += fmt::format(fmt::runtime(format), p, line.substr(0, line.size() - 1));
    }
    EXPECT_EQ(recovered(text).table.matrices, old.matrices) << format;
  }
}

TEST(Recover, SkippedPointsAreNotTakenForAShift) {
  for (const std::uint64_t skipped : {1000, 1024, 4096, 123456, 1 << 20}) {
    OldProgram old = OldProgram::joe_kuo(4);
    old.first_index = skipped;
    const Recovered recovery = recovered(old.points(1024));
    EXPECT_EQ(recovery.table.convention.first_index, skipped);
    EXPECT_EQ(recovery.table.matrices, old.matrices);
  }
}

TEST(Recover, AShiftMayHideALaterStartSoItIsContinuedOnlyFromAKnownFirstIndex) {
  OldProgram old = shifted(OldProgram::joe_kuo(4));
  old.first_index = 3072;
  const Recovered unaided = recovered(old.points(1024));
  EXPECT_EQ(last_position(unaided), 1023U);
  EXPECT_CONTAINS(account(unaided), "--first-index");

  old.first_index = 0;
  const Recovered aided = recovered(old.points(1024), "", {{"first_index", "0"}});
  EXPECT_EQ(aided.table.matrices, old.matrices);
  EXPECT_EQ(aided.table.shift, old.shift);
}

TEST(Recover, ThePointsThatItAsksForSettleTheRest) {
  OldProgram mutated = OldProgram::joe_kuo(6);
  mutated.matrices[4][6] ^= 1U << 27;
  for (const OldProgram& old : {mutated, shifted(mutated)}) {
    const Recovered first = recovered(old.points(256));
    EXPECT_EQ(last_position(first), 255U);
    const Positions& asked = first.reach.wanted_positions;
    EXPECT_EQ(recovered(old.points(256), old.far_points(asked)).table.convention.last_index, UINT32_MAX);
    expect_no_wrong_number(old, recovered(old.points(256), old.far_points(asked)), 256);
  }
}

TEST(Recover, AFarPointThatShowsAMutationStopsTheContinuation) {
  OldProgram old = OldProgram::joe_kuo(6);
  old.matrices[2][20] ^= 1U << 30;
  const Recovered recovery = recovered(old.points(256), old.far_points({1234567}));
  EXPECT_EQ(last_position(recovery), 255U);
  EXPECT_EQ(recovery.table.far_indices, Positions{1234567});
  EXPECT_TRUE(right_or_refused(old, recovery.table, 1234567));
}

TEST(Recover, AnAlteredTableDoesNotBorrowUnseenStartingValues) {
  OldProgram old = OldProgram::joe_kuo(200);
  for (int k = 0; k < 32; ++k) std::swap(old.matrices[5][k], old.matrices[6][k]);
  EXPECT_EQ(last_position(recovered(old.points(256))), 255U);
}

TEST(Recover, FloatsThatShowAChangedLowBitAreNotTakenForTheKnownTable) {
  OldProgram old = OldProgram::joe_kuo(2);
  old.matrices[0][9] ^= 1;
  old.gray = false;
  old.mapping = rounded_float;
  old.format = "%.9g";
  const Recovered recovery = recovered(old.points(1024));
  EXPECT_EQ(last_position(recovery), 1023U);
  expect_no_wrong_number(old, recovery, 1024);
}

TEST(Recover, OneChangedWordIsNotTakenForAStartingValue) {
  const OldProgram sound = OldProgram::joe_kuo(24);
  for (const std::size_t d : {1, 2, 19, 20}) {
    for (int column = 4; column < 8; ++column) {
      OldProgram old = sound;
      old.matrices[d][column] ^= 1U << 28;
      expect_no_wrong_number(old, recovered(old.points(1024)), 4);
    }
  }
}

TEST(Recover, StopsWhereMappingsThatFitPartWays) {
  OldProgram old = OldProgram::joe_kuo(4);
  old.mapping = rounded_float;
  old.format = "%.9g";
  const Recovered recovery = recovered(old.points(512));
  EXPECT_GE(last_position(recovery), mappings_part - 1);
  EXPECT_LT(last_position(recovery), 1U << 24);
}

TEST(Recover, EndsWhereAMappingOf23BitsPartsFromTheOthers) {
  OldProgram old = OldProgram::joe_kuo(3);
  old.mapping = [](std::uint64_t x, int) { return scaled(x >> 9, 23); };
  old.format = "%.9g";
  const Recovered recovery = recovered(old.points(1024));
  EXPECT_EQ(last_position(recovery), mappings_part - 1);
  EXPECT_TRUE(right_or_refused(old, recovery.table, mappings_part - 1));
  old.first_index = 1;
  EXPECT_EQ(last_position(recovered(old.points(1024))), mappings_part - 2);
  EXPECT_GT(last_position(recovered(old.points(1024), "", {{"bits", "32"}, {"mapping", "(x >> 9) * 2^-23"}})),
            1U << 31);
}

TEST(Recover, ShortNumbersAreNoSignOfAShortFormat) {
  OldProgram old = OldProgram::joe_kuo(3);
  old.first_index = 1;
  old.mapping = curand_float;
  old.format = "%.9g";
  const Recovered recovery = recovered(old.points(60));
  expect_no_wrong_number(old, recovery, 60);
  EXPECT_LT(last_position(recovery), 1022U);
}

TEST(Recover, TheSmallestNumberIsAsPreciseAsTheOthers) {
  const Recovered recovery = recovered("8.8333e-05\n0.612345\n", "", {{"bits", "53"}});
  EXPECT_NEAR(sobol::number_of(sobol::view_of(recovery.table).word(0, 0), recovery.table.convention), 8.8333e-05,
              5.1e-11);
}

TEST(Recover, SixDigitsArePrintedAgainAsTheyWere) {
  OldProgram old = OldProgram::joe_kuo(3);
  old.format = "%.6f";
  for (const int bits : {32, 24}) {
    old.mapping = [bits](std::uint64_t x, int) { return midpoint(x >> (32 - bits), bits); };
    const Recovered recovery = recovered(old.points(1024));
    expect_no_wrong_number(old, recovery, 1024);
    EXPECT_CONTAINS(account(recovery), "--mapping");
  }
}

TEST(Recover, ManyScrambledDimensionsGiveEveryFloat) {
  OldProgram old = shifted(OldProgram::joe_kuo(20));
  for (std::uint64_t& word : old.matrices.words) word ^= word >> 7 ^ word >> 18;
  old.mapping = rounded_float;
  old.format = "%.9g";
  expect_no_wrong_number(old, recovered(old.points(1000)), 1000);
}

TEST(Recover, TakesTheNormalsOfAnotherBuildOnlyWhenAsked) {
  OldProgram old = OldProgram::joe_kuo(3);
  old.mapping = [](std::uint64_t x, int bits) {
    const bool upper = x > 1U << 31;
    const double tail = boost::math::erfc_inv(2 * midpoint(upper ? UINT32_MAX - x : x, bits));
    return (upper ? 1 : -1) * std::numbers::sqrt2 * tail;
  };
  EXPECT_CONTAINS(error_of([&] { recovered(old.points(256)); }), "accept the difference with --normal curand");
  const Recovered recovery = recovered(old.points(256), "", {{"normal", "curand"}});
  EXPECT_EQ(recovery.table.convention.output, output::normal_double);
  EXPECT_GE(last_position(recovery), mappings_part - 1);
  EXPECT_EQ(sobol::view_of(recovery.table).word(7654321, 2), old.word(7654321, 2));
}

TEST(Recover, KeepsAFirstPointThatWasRoundedToFloat) {
  OldProgram old = shifted(OldProgram::joe_kuo(3, 30));
  old.mapping = scaled;
  const std::string rest = old.points(64).substr(old.line(0).size());
  old.mapping = rounded_float;
  const Recovered recovery = recovered(old.line(0) + rest);
  EXPECT_TRUE(recovery.table.convention.float_first_point);
  EXPECT_TRUE(right_or_refused(old, recovery.table, 0));
}

TEST(Recover, VeryFewPointsPredictNothingWrong) {
  OldProgram old = OldProgram::joe_kuo(5);
  for (old.first_index = 0; old.first_index < 4; ++old.first_index) {
    for (std::uint64_t count = 1; count < 20; count += 1 + count / 4) {
      expect_no_wrong_number(old, recovered(old.points(count)), count);
    }
  }
}

TEST(Recover, NamesADamagedNumberEvenWhereItBringsInAColumn) {
  OldProgram doubles = OldProgram::joe_kuo(10), floats = shifted(doubles);
  doubles.mapping = scaled;
  floats.mapping = rounded_float;
  floats.format = "%.9g";
  for (const OldProgram& old : {doubles, floats}) {
    for (const std::size_t position : {0, 64, 77}) {
      const std::string line = old.line(position);
      std::string text = old.points(256);
      text.replace(old.points(position).size(), line.size(), line.substr(0, line.rfind(',')) + ",0.3125\n");
      const std::string error = error_of([&] { recovered(text); });
      EXPECT_CONTAINS(error, fmt::format("points.csv:{}:", position + 1));
      EXPECT_CONTAINS(error, fmt::format("position {}, dimension 10", position));
    }
  }
}

TEST(Recover, NamesALostLine) {
  const OldProgram old = OldProgram::joe_kuo(4);
  const std::string text = old.points(256).erase(old.points(45).size(), old.line(45).size());
  EXPECT_CONTAINS(error_of([&] { recovered(text); }), "points.csv:46:");
}

TEST(Recover, RefusesPseudoRandomNumbers) {
  std::mt19937 random;
  std::string text;
  for (int i = 0; i < 200; ++i) text += fmt::format("{:.6f},{:.6f}\n", random() * 0x1p-32, random() * 0x1p-32);
  EXPECT_CONTAINS(error_of([&] { recovered(text); }), "no digital sequence");
}

/// A table, its faults and its conventions, all drawn from one seed.
class RandomProgram : public ::testing::TestWithParam<int> {
 protected:
  std::uint64_t below(std::uint64_t end) { return random_() % end; }

  sobol::Matrices table(int bits) {
    Inputs inputs;
    const std::size_t skipped = below(3) == 0 ? below(9) : 0;
    std::vector<sobol::Recipe> recipes = sobol::find_built_in("joe-kuo")->recipes(skipped + 2 + below(9), inputs);
    recipes.erase(recipes.begin(), recipes.begin() + static_cast<std::ptrdiff_t>(skipped));
    if (below(2) == 0) {
      for (sobol::Recipe& recipe : recipes) {
        for (std::size_t k = 0; k < recipe.m.size(); ++k) recipe.m[k] = below(2U << k) | 1;
      }
    }
    return sobol::expand(recipes, bits, bits);
  }

  void choose_output(OldProgram& old) {
    const std::array mappings = {scaled, midpoint, rounded_float, truncated_float, curand_float};
    const std::size_t choice = below(old.matrices.bits == 64 ? 2 : 1 + mappings.size());
    if (choice == 0) return;
    old.mapping = mappings.at(choice - 1);
    old.format = std::array{choice > 2 ? "%.9g" : "%.17g", "%.17g", "%.6f", "%.6g"}.at(below(4));
  }

  void scramble_linearly(sobol::Matrices& matrices) {
    std::vector<std::uint64_t> lower(matrices.bits);
    for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
      for (int i = 0; i < matrices.bits; ++i)
        lower[i] = (random_() | std::uint64_t{1} << 63) >> (64 - matrices.bits + i);
      for (std::uint64_t& word : matrices[d]) word = sobol::multiply(lower, word, matrices.bits);
    }
  }

  std::mt19937_64 random_{static_cast<std::uint64_t>(GetParam()) + 1000 * ::testing::GTEST_FLAG(random_seed)};
};

TEST_P(RandomProgram, IsPredictedExactlyOrRefused) {
  const int bits = std::array{32, 32, 30, 64}.at(below(4));
  OldProgram old{table(bits)};
  old.gray = below(3) != 0;
  old.first_index = std::array<std::uint64_t, 6>{0, 0, 1, 1, below(3000), 1024 * below(9)}.at(below(6));
  choose_output(old);
  const std::uint64_t fault = below(6);
  // A mutation must lie in the points and the digits that are printed, or nothing could find it.
  if (fault == 0) {
    old.matrices[below(old.matrices.dimensions())][below(9)] ^= std::uint64_t{1}
                                                                << (bits - 1 - below(old.mapping ? 18 : bits));
  }
  if (fault == 1) scramble_linearly(old.matrices);
  for (std::size_t d = 0; (fault == 1 || fault == 2) && d < old.matrices.dimensions(); ++d) {
    old.shift.push_back(random_() >> (64 - bits));
  }
  const std::uint64_t count = 1024 + below(2) * below(200);
  Positions far;
  if (below(2) == 0 && (old.shift.empty() || old.first_index < 2)) {
    for (int k = 10; k < 28; ++k) far.push_back((1U << k) + below(1U << k));
  }

  SCOPED_TRACE(fmt::format("fault {}, {} bits, first index {}, {}", fault, bits, old.first_index, old.line(5)));
  const Recovered recovery = recovered(old.points(count), old.far_points(far));
  expect_no_wrong_number(old, recovery, count);
  for (const std::uint64_t position : far) EXPECT_TRUE(right_or_refused(old, recovery.table, position));
  // Fixed digits do not show whether an offset is half a step of 24 bits or of 32.
  const bool hidden_offset = old.mapping && old.mapping(1U << 29, 30) != 0.5 && std::string_view(old.format) == "%.6f";
  if (fault > 2 && !hidden_offset) {
    EXPECT_GE(recovery.table.convention.last_index, mappings_part - 1) << account(recovery);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, ::testing::Range(0, 24));

}  // namespace
}  // namespace warptab::testing
