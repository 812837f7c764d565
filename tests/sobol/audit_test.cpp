#include "sobol/audit/audit.hpp"

#include <random>

#include "report/sobol_report.hpp"
#include "table_files.hpp"

namespace warptab::testing {
namespace {

using Lines = std::vector<Line>;

class Inspection : public TableFiles {
 protected:
  Lines lines = joe_kuo_lines(12);
  Rows rows = words_of(lines);
  std::mt19937_64 random{3};

  sobol::Audit inspect(const std::string& name, const std::string& text) {
    return sobol::audit(readings(name, text).at(0), inputs);
  }
  sobol::Audit inspect(const Rows& table) { return inspect("t.csv", text_lines(table)); }

  /// "dimension kind first_index line" for each finding.
  static std::string digest(const sobol::Audit& audit) {
    std::vector<std::string> all;
    for (const sobol::Finding& finding : audit.findings) {
      all.push_back(fmt::format("{} {} {} @{}", finding.dimension + 1, finding.kind,
                                finding.column ? std::uint64_t{1} << *finding.column : 0, finding.where.line()));
    }
    return fmt::to_string(fmt::join(all, "; "));
  }

  /// The table gives the same findings as starting values and as whole matrices.
  void expect_findings(const Lines& table, const std::string& expected, const std::string& words) {
    for (const sobol::Audit& audit : {inspect("t.txt", joe_kuo_text(table)), inspect(words_of(table))}) {
      EXPECT_EQ(digest(audit), expected);
      EXPECT_CONTAINS(sobol::report_text(audit, "t"), words);
    }
  }

  Lines own_table(std::size_t dimensions) {
    Lines table = joe_kuo_lines(dimensions);
    for (Line& line : table) {
      for (int k = 0; k < line.s; ++k) line.m[k] = random() % (2 << k) | 1;
    }
    return table;
  }

  Rows scrambled(Rows table) {
    for (Row& row : table) {
      Row lower;
      for (int bit = 31; bit >= 0; --bit) lower.push_back(std::uint64_t{1} << bit | (random() & sobol::low_bits(bit)));
      for (std::uint64_t& word : row) word = sobol::multiply(lower, word, 32);
    }
    return table;
  }
};

TEST_F(Inspection, KnownTablesAreNamedInAnyShape) {
  for (const Rows& table :
       {rows, words_of(lines, 32, 52), words_of(lines, 31, 16), Rows(rows.begin() + 1, rows.end())}) {
    const sobol::Audit audit = inspect(table);
    EXPECT_EQ(audit.nearest, "joe-kuo");
    EXPECT_TRUE(audit.matches);
    EXPECT_EQ(digest(audit), "");
  }
}

TEST_F(Inspection, AnAddedConstantNeedsNoKnownTable) {
  Rows table = words_of(own_table(12));
  for (std::uint64_t& word : table[8]) word = (word + 1000) & 0xffffffff;
  EXPECT_EQ(digest(inspect(table)), "9 added-constant 1 @9");
}

TEST_F(Inspection, ABitFlippedInAStartingWordNeedsNoKnownTable) {
  const Rows sound = words_of(own_table(40));
  for (const int bit : {3, 31}) {
    Rows table = sound;
    table[37][6] ^= std::uint64_t{1} << bit;
    EXPECT_EQ(digest(inspect(table)), "38 flipped-bit 64 @38");
  }
}

TEST_F(Inspection, PropertyAEndsWhereJoeAndKuoSay) {
  const auto property_a = [&](const std::string& name) {
    const sobol::Audit audit = sobol::audit(sobol::read_matrices(options_for(name), inputs).at(0), inputs);
    EXPECT_EQ(audit.nearest, name);
    EXPECT_EQ(digest(audit), "");
    return std::pair(audit.property_a.holds_to, audit.property_a.fails_next);
  };
  EXPECT_EQ(property_a("joe-kuo"), std::pair(std::size_t{1111}, true));
  EXPECT_EQ(property_a("joe-kuo-2003"), std::pair(std::size_t{1111}, false));
}

TEST_F(Inspection, SoundTablesOfTheirOwnHaveNoFindings) {
  Rows net(6, Row(32));
  for (Row& row : net) std::ranges::generate(row, [&] { return random() >> 32; });
  for (const Rows& table : {words_of(own_table(12)), words_of(own_table(400)), words_of(own_table(400), 31, 16),
                            words_of(own_table(60), 32, 8), scrambled(words_of(own_table(40))), net}) {
    const sobol::Audit audit = inspect(table);
    EXPECT_EQ(audit.nearest, std::nullopt);
    EXPECT_EQ(digest(audit), "");
  }
}

TEST_F(Inspection, AnyFlippedBitIsFoundAndPlaced) {
  for (int round = 0; round < 12; ++round) {
    Rows table = rows;
    const std::size_t d = random() % table.size();
    const std::size_t k = round < 4 ? round : random() % 32;
    table[d][k] ^= std::uint64_t{1} << random() % 32;
    EXPECT_EQ(digest(inspect(table)), fmt::format("{0} flipped-bit {1} @{0}", d + 1, std::uint64_t{1} << k));
  }
}

TEST_F(Inspection, ATableOfItsOwnShowsItsFaultsToo) {
  lines = own_table(30);
  lines[10].m[2] = 4;
  lines[20].a = 0;
  rows = words_of(lines);
  rows[15][20] ^= 1 << 25;
  rows[25] = rows[24];
  EXPECT_EQ(
      digest(inspect(rows)),
      "11 even-m 4 @11; 16 flipped-bit 1048576 @16; 21 reducible-polynomial 128 @21; 26 repeated-dimension 1 @26");
}

TEST_F(Inspection, WrongAndEvenM) {
  lines[6].m[3] = 11;
  expect_findings(lines, "7 wrong-m 8 @7", "m_4 is 11; joe-kuo has 13");
  lines[5].m[2] = 4;
  expect_findings(lines, "6 even-m 4 @6; 7 wrong-m 8 @7", "rank 24 of 32");
  EXPECT_CONTAINS(sobol::report_text(inspect(words_of(lines)), "t"), "the first 8 points fall in only 4 of 8");
}

TEST_F(Inspection, OneDimensionIsNotBlamedForAnothersHarm) {
  rows[4][26] ^= 1 << 20;
  const sobol::Projection alone = *inspect(rows).harms.at(0).projection;
  rows[10].assign(32, 0);
  const sobol::Projection beside_a_ruin = *inspect(rows).harms.at(0).projection;
  EXPECT_NE(beside_a_ruin.first, 10U);
  EXPECT_LE(beside_a_ruin.loss(), alone.loss());
}

TEST_F(Inspection, WrongPolynomials) {
  lines[7].a = 4;
  expect_findings(lines, "8 wrong-polynomial 32 @8", "joe-kuo has its reciprocal, x^5 + x^2 + 1 (37)");
  lines[7].a = 3;
  expect_findings(lines, "8 reducible-polynomial 32 @8", "divisible by x + 1");
  lines[7].a = 2;
  lines[5].a = 7;
  expect_findings(lines, "6 non-primitive-polynomial 16 @6", "irreducible but not primitive");
}

TEST_F(Inspection, ABreakInTheRecurrenceNamesItsColumn) {
  lines[5].m.push_back(21);
  expect_findings(lines, "6 recurrence-break 16 @6",
                  "the recurrence breaks at column 5, and goes on from there: m_5 is 21, not 25");
}

TEST_F(Inspection, TheWithdrawnEditionIsRecognised) {
  lines = joe_kuo_lines(212);
  lines[211].m = {1, 3, 1, 15, 1, 35, 119, 135, 427, 93, 1311};
  const sobol::Audit audit = inspect(words_of(lines));
  EXPECT_TRUE(audit.matches);
  EXPECT_EQ(audit.nearest, "joe-kuo-2008");
}

TEST_F(Inspection, MovedDimensions) {
  std::swap(lines[3], lines[5]);
  lines[9] = lines[8];
  expect_findings(lines, "4 exchanged-dimensions 2 @4; 6 exchanged-dimensions 2 @6; 10 repeated-dimension 4 @10",
                  "it repeats dimension 9");
  rows.erase(rows.begin() + 10);
  EXPECT_EQ(digest(inspect(rows)), "11 misplaced-dimension 4 @11");
}

TEST_F(Inspection, ChangesToEveryDimension) {
  const auto expect_all = [&](const Rows& table, std::string_view kind, std::size_t count) {
    const sobol::Audit audit = inspect(table);
    EXPECT_EQ(audit.nearest, "joe-kuo") << kind;
    EXPECT_EQ(std::ranges::count(audit.findings, kind, &sobol::Finding::kind), count) << digest(audit);
  };
  expect_all(scrambled(rows), "scramble", 12);
  Rows changed = rows;
  for (Row& row : changed) row.back() = 0;
  expect_all(changed, "short-row", 12);
  changed[4][9] ^= 1U << 30;
  expect_all(changed, "short-row", 12);
  expect_all(changed, "flipped-bit", 1);
  for (Row& row : rows) std::ranges::for_each(row, [](std::uint64_t& word) { word = (word + 640000) % (1ULL << 32); });
  expect_all(rows, "added-constant", 12);
}

TEST_F(Inspection, ManyFindingsOfAKindAreSummedUp) {
  rows = words_of(joe_kuo_lines(2000));
  for (Row& row : rows) row[20] ^= 1 << 15;
  const std::string text = sobol::report_text(inspect(rows), "t");
  EXPECT_CONTAINS(text, "2000 findings of kind flipped-bit in all, in dimensions 1 to 2000");
  EXPECT_LT(text.size(), 3000U);
}

TEST_F(Inspection, TValuesAgreeWithCountingPointsInBoxes) {
  constexpr int m = 7;
  const sobol::Matrices matrices{32, 32, flattened(rows)};
  const auto is_net = [&](std::size_t a, std::size_t b, int t) {
    for (int across = 0; across <= m - t; ++across) {
      std::map<std::pair<std::uint64_t, std::uint64_t>, int> boxes;
      for (std::uint64_t index = 0; index < 1 << m; ++index) {
        ++boxes[{sobol::multiply(rows[a], index, m) >> (32 - across),
                 sobol::multiply(rows[b], index, m) >> (32 - (m - t - across))}];
      }
      if (boxes.size() != std::size_t{1} << (m - t)) return false;
    }
    return true;
  };
  sobol::TValues t_value(matrices);
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      int t = 0;
      while (!is_net(a, b, t)) ++t;
      EXPECT_EQ(t_value(a, b, m), t) << a << ' ' << b;
    }
  }
}

}  // namespace
}  // namespace warptab::testing
