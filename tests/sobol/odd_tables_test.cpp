// Tables that a likelier layout would misread.
#include <cmath>

#include "table_files.hpp"

namespace warptab::testing {
namespace {

class OddTables : public TableFiles {
 protected:
  std::vector<Line> lines = joe_kuo_lines(40);

  std::string polynomials() const {
    Row full;
    for (const Line& line : lines) full.push_back(line.full());
    return c_array("p", full);
  }

  Rows aligned_starts(int bits) const {
    Rows rows = words_of(lines, bits, bits);
    for (std::size_t d = 0; d < rows.size(); ++d)
      std::fill(rows[d].begin() + std::max(lines[d].s, 1), rows[d].end(), 0);
    return rows;
  }

  /// Degrees, inner polynomials and m values as three lists.
  std::string python_lists() const {
    std::string s, a, m;
    for (const Line& line : lines) {
      s += fmt::format("{},", line.s);
      a += fmt::format("{},", line.a);
      m += fmt::format("[{}],", fmt::join(line.m, ","));
    }
    return fmt::format("S = [{}]\nA = [{}]\nM = [{}]\n", s, a, m);
  }

  std::string fractions(std::string_view format) const {
    std::string text;
    for (const Row& row : words_of(lines)) {
      for (const std::uint64_t word : row) text += fmt::format(fmt::runtime(format), std::ldexp(word, -32)) + ',';
      text.back() = '\n';
    }
    return text;
  }
};

TEST_F(OddTables, AlignedStartingValuesAreContinuedInTheirOwnWidth) {
  for (const int bits : {30, 32}) {
    const Rows expected = words_of(lines, bits, bits);
    EXPECT_EQ(read("rows.c", polynomials() + c_array("v", aligned_starts(bits))), expected);
    EXPECT_EQ(read("columns.c", polynomials() + c_array("v", transposed(aligned_starts(bits)))), expected);
  }
}

TEST_F(OddTables, AlignedStartingValuesAreNeverTakenForWholeMatrices) {
  EXPECT_CONTAINS(error("alone.c", c_array("v", aligned_starts(32))), "no polynomials fit them");
  lines = joe_kuo_lines(300);
  EXPECT_CONTAINS(error("alone.csv", text_lines(aligned_starts(32))), "only the first few words");
  EXPECT_EQ(read("asked.csv", text_lines(aligned_starts(32)), {{"values", "as-written"}}), aligned_starts(32));
}

TEST_F(OddTables, FractionsAreReadOnlyWithAllTheirDigits) {
  EXPECT_EQ(read("exact.csv", fractions("{:.17g}")), words_of(lines));
  EXPECT_CONTAINS(error("rounded.csv", fractions("{:.10f}")), "not exactly a whole number");
}

TEST_F(OddTables, RecordsMayEndWithTheirPolynomial) {
  Rows records;
  for (const Line& line : std::span(lines).subspan(1)) {
    Row m = line.m;
    m.resize(lines.back().s);
    records.push_back(flattened({m, {static_cast<std::uint64_t>(line.s), line.a}}));
  }
  EXPECT_EQ(read("t.c", c_array("t", records)), words_of(lines));
}

TEST_F(OddTables, ARowThatStandsForTheIdentityAddsNoDimension) {
  const Rows sound = words_of(lines);
  lines[0] = lines[1];
  EXPECT_EQ(read("auto.py", python_lists()), sound);
  EXPECT_EQ(read("none.py", python_lists(), {{"identity", "none"}}), words_of(lines));
}

TEST_F(OddTables, DegreesAreNotTakenForThePolynomialsOfASmallMutatedTable) {
  lines.resize(4);
  lines[3].a = 3;
  EXPECT_EQ(read("t.py", python_lists()), words_of(lines));
}

TEST_F(OddTables, RowsAreNotDroppedToMakeARuinedTableFit) {
  lines = {lines[1], lines[2], lines[3], lines[2], lines[5]};
  lines[0].m = {0};
  lines[2].a = 3;
  lines[4].m.back() = 2;
  EXPECT_CONTAINS(error("t.py", python_lists()), "no polynomials fit them");
}

TEST_F(OddTables, ALoneDimensionKeepsADamagedFirstOrLastColumn) {
  Rows first = words_of({lines[0]});
  Rows last = first;
  first[0].front() ^= 1 << 29;
  last[0].back() = 0;
  EXPECT_EQ(read("first.c", c_array("t", first)), first);
  EXPECT_EQ(read("last.c", c_array("t", last)), last);
}

TEST_F(OddTables, FlatRowsMayHaveMoreColumnsThanBits) {
  for (const std::size_t dimensions : {1, 3}) {
    const Rows rows = words_of(joe_kuo_lines(dimensions), 32, 52);
    EXPECT_EQ(read(fmt::format("t{}.c", dimensions), c_array("t", flattened(rows))), rows);
  }
}

TEST_F(OddTables, AnOversizedMInAWholeMatrixIsNoted) {
  Rows m;
  for (const Line& line : lines) m.push_back(line.all_m(32));
  m[4][9] += 1024;
  const sobol::Reading reading = readings("t.c", c_array("t", m)).at(0);
  EXPECT_EQ(rows_of(reading.matrices), words_of(lines));
  EXPECT_CONTAINS(reading.notes.at(0), "dimension 5: m_10");
}

}  // namespace
}  // namespace warptab::testing
