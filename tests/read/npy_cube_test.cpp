#include <cmath>

#include "read/binary/npy.hpp"
#include "read/text/cube.hpp"
#include "support/npy.hpp"
#include "support/support.hpp"

namespace warptab::read {
namespace {

using namespace std::string_view_literals;
using testing::error_of;
using testing::npy_file;
using Reals = std::vector<double>;

Reals reals(const std::vector<Number>& numbers) {
  Reals values;
  for (const Number& number : numbers) values.push_back(number.real());
  return values;
}

std::vector<Number> npy_numbers(const std::string& bytes) {
  return read_npy(SourceFile{"a.npy", bytes, {}}, bytes).values.to_vector();
}
Reals npy_values(const std::string& bytes) { return reals(npy_numbers(bytes)); }
std::string npy_error(const std::string& bytes) {
  return error_of([&] { npy_numbers(bytes); });
}

TEST(Npy, ReadsEveryNumericTypeInBothByteOrders) {
  struct Case {
    std::string code;
    std::string_view big_endian;
    double value;
  };
  for (const Case& one : std::vector<Case>{{"b1", "\1", 1},
                                           {"i1", "\x80", -128},
                                           {"u1", "\xff", 255},
                                           {"i2", "\xff\xfe", -2},
                                           {"u2", "\xff\xfe", 65534},
                                           {"i4", "\x80\0\0\1"sv, -2147483647},
                                           {"u4", "\x80\0\0\1"sv, 2147483649},
                                           {"i8", "\xff\xff\xff\xff\xff\xff\xff\xfd", -3},
                                           {"f2", "\xc1\0"sv, -2.5},
                                           {"f2", "\0\1"sv, 0x1p-24},
                                           {"f2", "\x7b\xff", 65504},
                                           {"f2", "\xfc\0"sv, -INFINITY},
                                           {"f4", "\x3d\xcc\xcc\xcd", 0.1F},
                                           {"f8", "\x3f\xb9\x99\x99\x99\x99\x99\x9a", 0.1}}) {
    const std::string little_endian(one.big_endian.rbegin(), one.big_endian.rend());
    EXPECT_EQ(npy_values(npy_file("'>" + one.code + "'", "(1,)", one.big_endian)), Reals{one.value}) << one.code;
    EXPECT_EQ(npy_values(npy_file("'<" + one.code + "'", "(1,)", little_endian)), Reals{one.value}) << one.code;
  }
  EXPECT_EQ(npy_numbers(npy_file("'>u8'", "(1,)", "\xff\xff\xff\xff\xff\xff\xff\xfd"))[0].bits, UINT64_MAX - 2);
}

TEST(Npy, ReadsEveryVersionAndFortranOrder) {
  for (const char version : {1, 2, 3}) {
    EXPECT_EQ(npy_values(npy_file("'|u1'", "(2L, 2L)", "\1\2\3\4", "False", version)), (Reals{1, 2, 3, 4}));
  }
  // numpy.arange(1, 13).reshape(2, 3, 2).tobytes("F")
  EXPECT_EQ(npy_values(npy_file("'|u1'", "(2, 3, 2)", "\x01\x07\x03\x09\x05\x0b\x02\x08\x04\x0a\x06\x0c", "True")),
            (Reals{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
}

TEST(Npy, ReadsTheHeadersThatOtherProgramsWrite) {
  for (const char* dtype : {"'=u2'", "'u2'", "\"<H\"", "'uint16'", "\n'|u2'"}) {
    EXPECT_EQ(npy_values(npy_file(dtype, "( 1 ,\n 1 )", "\1\2")), Reals{513}) << dtype;
  }
  EXPECT_EQ(npy_values(npy_file("'?'", "(2,)", "\xff\0"sv)), (Reals{1, 0}));
}

TEST(Npy, RefusesAHeaderThatLies) {
  EXPECT_CONTAINS(npy_error(npy_file("'<f4', 'descr': '<i4'", "(1,)", "1234")), "it has 'descr' twice");
  EXPECT_CONTAINS(npy_error(npy_file("'<f4'", "(0x1,)", "1234")), "shape is damaged");
  EXPECT_CONTAINS(npy_error(npy_file("'<f4'", "()", "1234")), "a single number");
  EXPECT_CONTAINS(npy_error("PK\3\4"), ".npz archive");
  EXPECT_CONTAINS(npy_error(npy_file("'<f4'", "(3,)", "12345678")), "a.npy: error: the header promises 3 values");
  EXPECT_CONTAINS(npy_error(npy_file("'<f4'", "(1,)", "12345678")), "but 8 bytes follow it");
  EXPECT_CONTAINS(npy_error(npy_file("'<f8'", "(4294967296, 4294967296)", "")), "limit of 67108864 entries");
  EXPECT_CONTAINS(npy_error(npy_file("'<f8'", "(8192, 8193)", "")), "limit of 67108864 entries");
  EXPECT_CONTAINS(npy_error(npy_file("'<f8'", "(-1,)", "")), "shape is damaged");
  EXPECT_CONTAINS(npy_error(npy_file("'<f8'", "(0,)", "")), "the array is empty");
  EXPECT_CONTAINS(npy_error(npy_file("'<c16'", "(1,)", "")), "dtype is '<c16'");
  EXPECT_CONTAINS(npy_error(npy_file("[('x', '<f4')]", "(1,)", "")), "dtype is structured");
  EXPECT_CONTAINS(npy_error(npy_file("'|u1'", "(1,)", "1", "False", 4)), "version is 4");
}

TEST(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = npy_file("'<i2'", "(2,)", "abcd");
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_CONTAINS(npy_error(whole.substr(0, size)), "a.npy: error");
}

Cube cube_of(const std::string& text) {
  Inputs inputs;
  return read_cube(inputs.literal("a.cube", text));
}

std::string cube_error(const std::string& text) {
  return error_of([&] { cube_of(text); });
}

TEST(Cube, ReadsAdobesDialect) {
  const Cube cube = cube_of("TITLE \"A #1\"\n# c\nDOMAIN_MAX 1 2 3\nlut_1d_size\t2\n\n0 0,5 1e-1\n1\t2 3 # top\n");
  EXPECT_EQ(cube.lattice.size, 0);
  EXPECT_EQ(cube.curves.high, (std::array<double, 3>{1, 2, 3}));
  EXPECT_EQ(reals(cube.curves.values), (Reals{0, 0.5, 0.1, 1, 2, 3}));
}

TEST(Cube, ReadsResolvesShaperBeforeItsLattice) {
  std::string text = "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n0 0 0\n4 4 4\n";
  for (int row = 0; row < 8; ++row) text += "7 8 9\n";
  const Cube cube = cube_of(text);
  EXPECT_EQ(reals(cube.curves.values), (Reals{0, 0, 0, 4, 4, 4}));
  EXPECT_EQ(cube.curves.low[1], -1);
  EXPECT_EQ(cube.lattice.high[2], 4);
  EXPECT_EQ(cube.lattice.values.size(), 24);
}

TEST(Cube, SaysWhereAFileIsWrong) {
  const std::string two = "LUT_1D_SIZE 2\n";
  EXPECT_CONTAINS(cube_error(two + "0 0 0\n"), "a.cube:2:6: error: the file ends after 1 rows, but its size needs 2");
  EXPECT_CONTAINS(cube_error(two + "0 0 0\n1 1 1\n2 2 2\n"), "a.cube:4:1: error: the file goes on");
  EXPECT_CONTAINS(cube_error(two + "0 0\n1 1 1\n"), "a.cube:2:3: error: this line has 2 values");
  EXPECT_CONTAINS(cube_error(two + "O.0 0 0\n1 1 1\n"), "a.cube:2:1: error: 'O.0' is not a finite number");
  EXPECT_CONTAINS(cube_error(two + "0 0 0\nDOMAIN_MAX 2 2 2\n1 1 1\n"), "a.cube:3:1: error: 'DOMAIN_MAX' stands among");
  EXPECT_CONTAINS(cube_error(two + "DOMAIN_MAXX 2 2 2\n"), "is no keyword");
  EXPECT_CONTAINS(cube_error(two + two), "already given on line 1");
  EXPECT_CONTAINS(cube_error(two + "DOMAIN_MIN 0 1 0\n0 0 0\n"), "DOMAIN_MAX must lie above");
  EXPECT_CONTAINS(cube_error(two + "LUT_3D_INPUT_RANGE 0 2\n0 0 0\n"), "gives no size for");
  EXPECT_CONTAINS(cube_error(two + "LUT_1D_INPUT_RANGE 0 2\nDOMAIN_MAX 3 3 3\n0 0 0\n"), "contradicts");
  EXPECT_CONTAINS(cube_error("0 0 0\n"), "needs LUT_1D_SIZE or LUT_3D_SIZE");
  EXPECT_CONTAINS(cube_error("LUT_3D_SIZE 2000000000\n"), "limit of 67108864 entries");
}

}  // namespace
}  // namespace warptab::read
