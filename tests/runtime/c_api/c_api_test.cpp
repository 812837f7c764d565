// The C API as a build without CUDA has it.
#include <array>
#include <thread>
#include <vector>
#include <warptab/detail/c_library.hpp>

#include "curve.cuh"
#include "family.cuh"
#include "narrow.cuh"
#include "scipy.cuh"
#include "scipy_wide.cuh"
#include "support/support.hpp"
#include "wide.cuh"

namespace warptab::testing {
namespace {

constexpr warptab_table entries[] = {detail::sobol_entry<c_test::narrow<>, false>("narrow"),
                                     detail::sobol_entry<c_test::wide<>, false>("wide"),
                                     detail::lut_entry<c_test::curve, false>("curve"),
                                     detail::lut_entry<c_test::family, false>("family"),
                                     detail::sobol_entry<c_test::wide<>, true>("uploaded"),
                                     detail::sobol_entry<c_test::scipy<>, false>("scipy"),
                                     detail::sobol_entry<c_test::scipy_wide<>, false>("scipy_wide"),
                                     {}};

const warptab_table* table(const char* name) {
  const warptab_table* found = nullptr;
  EXPECT_EQ(detail::find_table(entries, name, &found), WARPTAB_OK);
  return found;
}

#define EXPECT_REFUSED(call, code, message) \
  EXPECT_EQ(call, code);                    \
  EXPECT_CONTAINS(warptab_last_error(), message)

TEST(CApi, DescribesBothKindsOfTable) {
  warptab_info info;
  ASSERT_EQ(warptab_describe(table("narrow"), &info), WARPTAB_OK);
  EXPECT_EQ(std::tuple(info.dimensions, info.bits, info.last_position, info.inputs),
            std::tuple(5u, 32u, 0xffffffffu, 0u));
  ASSERT_EQ(warptab_describe(table("curve"), &info), WARPTAB_OK);
  EXPECT_EQ(std::tuple(info.dimensions, info.inputs, info.outputs, info.members), std::tuple(0u, 1u, 2u, 1u));
  EXPECT_EQ(info.output_type, WARPTAB_DOUBLE);
}

TEST(CApi, FillsWideWordsAcrossIndexTwoToThe32) {
  std::array<u64, 12> words;
  const warptab_points points{.first = (u64{1} << 32) - 2, .count = 4, .layout = WARPTAB_POINT_MAJOR};
  ASSERT_EQ(warptab_fill(table("wide"), &points, WARPTAB_UINT64, words.data(), words.size(), 1), WARPTAB_OK);
  EXPECT_EQ(std::vector(&words[6], &words[9]),
            (std::vector<u64>{0x0000000180000000, 0x7fffffff80000000, 0xad80d55580000000}));
}

TEST(CApi, ZerosMeanWhatTheManifestSays) {
  using Narrow = c_test::narrow<>;
  std::array<float, 12> values;
  warptab_points points{.first = 7, .count = 2};
  ASSERT_EQ(warptab_fill(table("narrow"), &points, WARPTAB_FLOAT, values.data(), 10, 0), WARPTAB_OK);
  EXPECT_EQ(values[9], Narrow::normal<float>(8, 4));

  points = {.count = 2, .stride = 10, .seed = 9, .dimensions = 2, .output = WARPTAB_UNIFORM, .scramble = WARPTAB_LMS};
  ASSERT_EQ(warptab_fill(table("narrow"), &points, WARPTAB_FLOAT, values.data(), 12, 0), WARPTAB_OK);
  EXPECT_EQ(values[11], Narrow::scrambled(scramble::lms, 9).uniform<float>(1, 1));
}

/// Points 0 and 5 of an engine of three dimensions, under a seed that changes between calls.
std::vector<double> library_points(const char* name, int library) {
  std::array<double, 18> all{};
  for (const u64 seed : {1, 2027}) {
    const warptab_points points{
        .count = 6, .seed = seed, .dimensions = 3, .layout = WARPTAB_POINT_MAJOR, .scramble = library};
    EXPECT_EQ(warptab_fill(table(name), &points, WARPTAB_DOUBLE, all.data(), all.size(), 1), WARPTAB_OK);
  }
  return {all[0], all[1], all[2], all[15], all[16], all[17]};
}

// The expected points are those of SciPy's qmc.Sobol and of PyTorch's SobolEngine in float64.
TEST(CApi, GivesTheLibrariesStreamsFromTheirSeeds) {
  EXPECT_EQ(library_points("scipy", WARPTAB_SCIPY_SEED), (std::vector{0x1.ba9ce808p-1, 0x1.eb4bf36p-3, 0x1.a250c46p-3,
                                                                      0x1.5785fcfp-2, 0x1.bd913c28p-1, 0x1.446e0fp-5}));
  EXPECT_EQ(library_points("scipy", WARPTAB_SCIPY_RNG), (std::vector{0x1.efa5887p-1, 0x1.a0411848p-1, 0x1.ef7298ap-3,
                                                                     0x1.0c8c96p-7, 0x1.7d275fcp-3, 0x1.fca777p-4}));
  EXPECT_EQ(library_points("scipy", WARPTAB_PYTORCH_SEED),
            (std::vector{0x1.c9fd86p-3, 0x1.87e1ep-2, 0x1.f952dp-3, 0x1.ab762f6p-1, 0x1.e2c8b37p-1, 0x1.8699e8p-6}));
  EXPECT_EQ(library_points("scipy_wide", WARPTAB_SCIPY_SEED),
            (std::vector{0x1.9eb4bf37ba9cfp-3, 0x1.cb5b334f46894p-3, 0x1.737b19b4bf382p-1, 0x1.3e8c689e6194dp-1,
                         0x1.e99a2ab2cad91p-1, 0x1.0dc759534466dp-1}));
}

TEST(SeededStream, TakesThePlaceOfATableInAFill) {
  const auto stream = seeded_stream(c_test::scipy<3>{}, library_seed::scipy_seed, 2027);
  std::array<double, 3> point{};
  cpu::fill(stream, point.data(), {5, 1});
  EXPECT_EQ(point, (std::array{0x1.5785fcfp-2, 0x1.bd913c28p-1, 0x1.446e0fp-5}));
  EXPECT_EQ(stream.view().uniform<double>(5, 2), point[2]);
  EXPECT_CONTAINS(error_of([] { seeded_stream(c_test::scipy<3>{}, library_seed::scipy_seed, 1, 4); }),
                  "the table has 3");
}

TEST(CApi, LooksUpRowsOfOutputs) {
  const double x[] = {0.5, 9};
  std::array<double, 4> y;
  ASSERT_EQ(warptab_evaluate(table("curve"), 0, WARPTAB_DOUBLE, x, y.data(), 2, 1), WARPTAB_OK);
  EXPECT_EQ(y, (std::array<double, 4>{15, 3, 40, 1}));
}

TEST(CApi, LooksUpMembersAndGradients) {
  const int members[] = {0, 1, 7};
  const float x[] = {0.5, 2, 9};
  std::array<float, 3> y;
  std::array<float, 3> slopes;
  warptab_lookups lookups{.count = 3, .members = members, .inputs = x, .outputs = y.data(), .gradients = slopes.data()};
  ASSERT_EQ(warptab_look_up(table("family"), &lookups, WARPTAB_FLOAT, 1), WARPTAB_OK);
  EXPECT_EQ(y, (std::array<float, 3>{15, 3, 7}));
  EXPECT_EQ(slopes, (std::array<float, 3>{10, 2, 2}));
  EXPECT_REFUSED(warptab_look_up(table("curve"), &lookups, WARPTAB_DOUBLE, 1), WARPTAB_INVALID_ARGUMENT, "no family");
  lookups.gradients = y.data();
  EXPECT_REFUSED(warptab_look_up(table("family"), &lookups, WARPTAB_FLOAT, 1), WARPTAB_INVALID_ARGUMENT, "overlap");
}

TEST(CApi, ABadFillWritesNothingAndSaysWhy) {
  std::array<u64, 16> buffer{};
  const auto fill = [&](const char* name, warptab_points points, warptab_type type = WARPTAB_DOUBLE) {
    return warptab_fill(table(name), &points, type, buffer.data(), buffer.size(), 1);
  };
  EXPECT_REFUSED(fill("narrow", {.first = 0xffffffff, .count = 2}), WARPTAB_OUT_OF_RANGE, "past the table's last");
  EXPECT_REFUSED(fill("narrow", {.count = 1, .dimensions = 6}), WARPTAB_OUT_OF_RANGE, "the table has 5");
  EXPECT_REFUSED(fill("narrow", {.count = 4}), WARPTAB_INVALID_ARGUMENT, "needs 20 elements, but the buffer has 16");
  EXPECT_REFUSED(fill("wide", {.count = u64{1} << 62}), WARPTAB_INVALID_ARGUMENT, "overflows");
  EXPECT_REFUSED(fill("wide", {.count = 1}, WARPTAB_UINT32), WARPTAB_INVALID_ARGUMENT, "64 bits");
  EXPECT_REFUSED(fill("wide", {.count = 1}, WARPTAB_INT16), WARPTAB_INVALID_ARGUMENT, "floats, doubles");
  EXPECT_REFUSED(fill("wide", {.count = 1, .output = WARPTAB_NORMAL}, WARPTAB_UINT64), WARPTAB_INVALID_ARGUMENT,
                 "normals need");
  EXPECT_REFUSED(fill("wide", {.count = 1, .seed = 1}), WARPTAB_INVALID_ARGUMENT, "a seed needs a scramble");
  EXPECT_REFUSED(fill("wide", {.count = 1, .layout = 2}), WARPTAB_INVALID_ARGUMENT, "layout must be");
  EXPECT_REFUSED(fill("wide", {.count = 1, .output = -1}), WARPTAB_INVALID_ARGUMENT, "output must be");
  EXPECT_REFUSED(fill("wide", {.count = 1, .scramble = 7}), WARPTAB_INVALID_ARGUMENT, "scramble must be");
  EXPECT_REFUSED(fill("wide", {.count = 1, .scramble = WARPTAB_SCIPY_SEED}), WARPTAB_INVALID_ARGUMENT,
                 "like = \"scipy\"");
  EXPECT_REFUSED(fill("scipy_wide", {.count = 1, .scramble = WARPTAB_PYTORCH_SEED}), WARPTAB_INVALID_ARGUMENT,
                 "30 bits");
  EXPECT_REFUSED(fill("curve", {.count = 1}), WARPTAB_INVALID_ARGUMENT, "call warptab_evaluate");
  EXPECT_EQ(buffer, (std::array<u64, 16>{}));
}

TEST(CApi, NullsAndWrongTablesAreRefused) {
  const warptab_points one{.count = 1};
  double x = 0, y[5];
  const warptab_table* found = entries;
  EXPECT_REFUSED(detail::find_table(entries, "wid", &found), WARPTAB_INVALID_ARGUMENT, "has narrow, wide, curve");
  EXPECT_REFUSED(detail::find_table(entries, nullptr, &found), WARPTAB_INVALID_ARGUMENT, "name is null");
  EXPECT_REFUSED(warptab_fill(found, &one, WARPTAB_DOUBLE, y, 5, 1), WARPTAB_INVALID_ARGUMENT, "table is null");
  EXPECT_REFUSED(warptab_fill(entries, nullptr, WARPTAB_DOUBLE, y, 5, 1), WARPTAB_INVALID_ARGUMENT, "points is null");
  EXPECT_REFUSED(warptab_fill(entries, &one, WARPTAB_DOUBLE, nullptr, 5, 1), WARPTAB_INVALID_ARGUMENT,
                 "buffer is null");
  EXPECT_REFUSED(warptab_describe(entries, nullptr), WARPTAB_INVALID_ARGUMENT, "info is null");
  EXPECT_REFUSED(warptab_evaluate(entries, 0, WARPTAB_DOUBLE, &x, y, 1, 1), WARPTAB_INVALID_ARGUMENT,
                 "call warptab_fill");
  EXPECT_REFUSED(warptab_evaluate(table("curve"), 0, WARPTAB_FLOAT, &x, y, 1, 1), WARPTAB_INVALID_ARGUMENT,
                 "is WARPTAB_DOUBLE");
  EXPECT_REFUSED(warptab_evaluate(table("curve"), 1, WARPTAB_DOUBLE, &x, y, 1, 1), WARPTAB_OUT_OF_RANGE, "no member 1");
}

TEST(CApi, GpuCallsSayWhyTheyCannotRun) {
  const warptab_points one{.count = 1};
  double x = 0, y[5];
  EXPECT_REFUSED(warptab_fill_cuda(entries, &one, WARPTAB_DOUBLE, y, 5, nullptr), WARPTAB_NO_DEVICE, "without CUDA");
  EXPECT_REFUSED(warptab_evaluate_cuda(table("curve"), 0, WARPTAB_DOUBLE, &x, y, 1, nullptr), WARPTAB_NO_DEVICE,
                 "without CUDA");
  EXPECT_REFUSED(warptab_fill_cuda(table("uploaded"), &one, WARPTAB_DOUBLE, y, 5, nullptr), WARPTAB_INVALID_ARGUMENT,
                 "upload = true");
}

TEST(CApi, EachThreadHasItsOwnResultsAndMessage) {
  const auto work = [](u32 number) {
    std::vector<u32> words(5 << 16);
    const warptab_points points{.first = number, .count = 1 << 16}, bad{.count = 1, .dimensions = 100 + number};
    const double x = number;
    double y[2];
    for (int round = 0; round < 3; ++round) {
      EXPECT_EQ(warptab_fill(entries, &bad, WARPTAB_UINT32, words.data(), words.size(), 1), WARPTAB_OUT_OF_RANGE);
      EXPECT_EQ(warptab_fill(entries, &points, WARPTAB_UINT32, words.data(), words.size(), 2), WARPTAB_OK);
      EXPECT_EQ(warptab_evaluate(table("curve"), 0, WARPTAB_DOUBLE, &x, y, 1, 0), WARPTAB_OK);
      EXPECT_EQ(words.back(), c_test::narrow<>::word(number + 0xffff, 4));
      EXPECT_EQ(y[0], 10 << number);
      EXPECT_CONTAINS(warptab_last_error(), "fill " + std::to_string(100 + number));
    }
  };
  std::vector<std::thread> threads;
  for (u32 number = 0; number < 3; ++number) threads.emplace_back(work, number);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace warptab::testing
