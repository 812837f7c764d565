// A table of a few dimensions gives little evidence of its layout. It must be read as its program reads it, or refused.
#include "table_layouts.hpp"

namespace warptab::testing {
namespace {

class SmallTables : public TableFiles {
 protected:
  std::uint64_t below(std::uint64_t end) { return random_() % end; }
  std::uint64_t any_word(int bits) { return random_() >> (64 - bits); }

  /// Joe and Kuo's first dimensions, or their polynomials with other starting values.
  Lines sound_lines(std::size_t dimensions) {
    Lines lines = joe_kuo_lines(dimensions);
    if (below(2) == 0) return lines;
    for (Line& line : lines) {
      for (int k = 0; k < line.s; ++k) line.m[k] = below(2U << k) | 1;
    }
    return lines;
  }

  void mutate(Line& line, std::string_view fault) {
    const std::size_t k = below(line.s);
    if (fault == "any") fault = std::array{"zero m", "even m", "large m", "polynomial"}.at(below(4));
    if (fault == "zero m") line.m[k] = 0;
    if (fault == "even m") line.m[k] = 2 + 2 * below(1U << k);
    if (fault == "large m") line.m[k] += 2U << k;
    if (fault == "polynomial" && line.s > 1) line.a ^= 1U << below(line.s - 1);
  }

  void mutate(Row& row, std::string_view fault, int bits, std::uint64_t constant) {
    if (fault == "flipped bit") row[below(row.size())] ^= std::uint64_t{1} << below(bits);
    if (fault == "zero word") row[below(row.size())] = 0;
    if (fault == "short row") row.back() = 0;
    if (fault == "constant") row = each_word({row}, [&](auto w) { return (w + constant) & sobol::low_bits(bits); })[0];
    if (fault != "scramble") return;
    Row lower(bits);
    for (int i = 0; i < bits; ++i) lower[i] = (any_word(bits) | std::uint64_t{1} << (bits - 1)) >> i;
    for (std::uint64_t& word : row) word = sobol::multiply(lower, word, bits);
  }

  /// One of `first` to `end` - 1, or most of them, or all.
  std::vector<std::size_t> victims(std::size_t first, std::size_t end) {
    const std::uint64_t extent = below(3);
    if (extent == 0) return {first + below(end - first)};
    std::vector<std::size_t> chosen;
    for (std::size_t d = first; d < end; ++d) {
      if (extent == 1 || below(4) != 0) chosen.push_back(d);
    }
    return chosen;
  }

  Lines mutated_lines(std::size_t dimensions, std::string_view fault) {
    Lines lines = sound_lines(dimensions);
    for (const std::size_t d : victims(1, dimensions)) mutate(lines[d], fault);
    return lines;
  }

  void expect_right_or_refused(const TableFile& file, const Rows& expected, bool may_refuse, const Keys& keys = {}) {
    Rows got = expected;
    const std::string message = error_of([&] { got = read(file.name, file.text, keys); });
    const std::string shown =
        fmt::format("{} x {} in {}: {:?}", expected.size(), expected[0].size(), file.name, file.text.substr(0, 600));
    EXPECT_TRUE(got == expected) << readings(file.name, file.text, keys).front().notes.front() << ": " << shown;
    EXPECT_TRUE(may_refuse || message == "no error") << shown << message;
  }

 private:
  /// Other tables come with --gtest_random_seed.
  std::mt19937_64 random_{static_cast<std::uint64_t>(::testing::GTEST_FLAG(random_seed))};
};

TEST_F(SmallTables, StartingValuesAreReadRightOrRefused) {
  for (const std::size_t dimensions : {2, 3, 4, 5, 6, 8, 12}) {
    for (const std::string_view fault : {"none", "zero m", "even m", "large m", "polynomial", "any"}) {
      const Lines lines = mutated_lines(dimensions, fault);
      const bool holds_zero = std::ranges::count(flattened(each_line(lines, 1, &Line::m)), 0) != 0;
      for (const TableFile& file : starting_value_files(lines)) {
        // To these programs a 0 ends the row.
        if (holds_zero && (file.name == "by-length.c" || file.name == "pointers.c")) continue;
        const bool plain = file.name == "joe-kuo.txt" || file.name == "records.c" || file.name == "rows.c";
        expect_right_or_refused(file, words_of(lines), fault != "none" || (dimensions < 5 && !plain),
                                {{"recurrence", "m"}});
      }
    }
  }
}

TEST_F(SmallTables, FieldsReadATableHoweverRuined) {
  const std::map<std::string, Keys> stated = {
      {"joe-kuo.txt", {}},
      {"records.c", {{"fields", "d,s,a,m"}}},
      {"polynomial-first.csv", {{"fields", "p,m"}}},
      {"rows.c", {{"fields", "p,m"}, {"symbol", "p,m"}, {"stored_by", "dimension"}}},
      {"columns.c", {{"fields", "m,s,p"}, {"symbol", "m,s,p"}, {"stored_by", "column"}}},
      {"packed.c", {{"fields", "a,s,m"}, {"symbol", "a,s,m"}, {"stored_by", "dimension"}}}};
  for (const std::size_t dimensions : {3, 4, 5, 12, 100}) {
    Lines lines = sound_lines(dimensions);
    for (Line& line : std::span(lines).subspan(1)) {
      mutate(line, "even m");
      if (line.s > 2) mutate(line, "polynomial");
    }
    for (const TableFile& file : starting_value_files(lines)) {
      if (!stated.contains(file.name)) continue;
      Keys keys = stated.at(file.name);
      keys["recurrence"] = "m";
      expect_right_or_refused(file, words_of(lines), false, keys);
    }
  }
}

TEST_F(SmallTables, ARefusalNamesEachReadingAndItsKey) {
  const std::string text = "int p[] = {3, 7, 11};\nint m[3][3] = {{1, 1, 1}, {1, 2, 1}, {1, 3, 1}};\n";
  EXPECT_CONTAINS(error("t.c", text), "stored_by = \"dimension\" the points start");
  EXPECT_CONTAINS(error("t.c", text), "stored_by = \"column\" the points start");
  Lines lines = joe_kuo_lines(4);
  lines[2].m = {1, 2};
  EXPECT_EQ(read("t.c", text, {{"stored_by", "dimension"}}), words_of(lines));
  EXPECT_CONTAINS(error("t.c", text, {{"fields", "s,m"}}), "it needs m and one polynomial");
}

TEST_F(SmallTables, FaultsDoNotMakeAnotherLayoutWin) {
  // Transposed, these rows would have one fault in place of three.
  const std::string padded = "int p[] = {1, 3, 7, 11};\nint m[4][3] = {{1, 1, 1}, {0, 1, 1}, {0, 3, 1}, {0, 3, 1}};\n";
  EXPECT_CONTAINS(error("t.c", padded), "stored_by = \"dimension\" the points start");
  // Cut into rows of four, these records would be two blanks and one sound dimension.
  EXPECT_CONTAINS(error("run.c", "int t[] = {1, 0, 0, 2, 1, 0, 3, 3, 2, 1, 3, 1};"), "error: ");
}

TEST_F(SmallTables, AFirstRecordWithoutValuesIsAnError) {
  EXPECT_CONTAINS(error("t.c", "int m[][3] = {{1}, {1, 3}, {1, 3, 1}, {1}};"), "no polynomials fit them");
}

TEST_F(SmallTables, AlignedStartingValuesAreReadRightOrRefused) {
  for (const std::size_t dimensions : {2, 3, 4, 5, 8}) {
    for (const std::string_view fault : {"none", "zero m", "polynomial"}) {
      const Lines lines = mutated_lines(dimensions, fault);
      const int bits = below(2) == 0 ? 30 : 32;
      for (const int room : {lines.back().s, bits}) {
        for (const TableFile& file : aligned_files(lines, bits, room)) {
          const bool may_refuse =
              fault != "none" || dimensions == 2 || (dimensions < 5 && file.name == "aligned-flat.c");
          expect_right_or_refused(file, words_of(lines, bits, bits), may_refuse);
        }
      }
    }
  }
}

TEST_F(SmallTables, MatricesAreReadRightOrRefused) {
  constexpr std::array<std::pair<int, int>, 9> shapes = {
      {{32, 32}, {30, 30}, {32, 16}, {32, 8}, {31, 20}, {16, 16}, {32, 52}, {64, 64}, {64, 32}}};
  for (const std::size_t dimensions : {1, 2, 3, 4, 6}) {
    for (const std::string_view fault : {"none", "flipped bit", "zero word", "short row", "constant", "scramble"}) {
      const auto [bits, columns] = shapes.at(below(shapes.size()));
      Rows rows = words_of(sound_lines(dimensions), bits, columns);
      const std::uint64_t constant = any_word(1 + static_cast<int>(below(bits - 2)));
      for (const std::size_t d : victims(0, dimensions)) mutate(rows[d], fault, bits, constant);
      // These are the very numbers of a sound table that counts from 1 and has a bit less.
      if (dimensions == 1 && rows[0][0] == 0) continue;
      for (const TableFile& file : matrix_files(rows, bits)) expect_right_or_refused(file, rows, fault != "none");
    }
  }
}

TEST_F(SmallTables, WholeRowsOfMAreReadRightOrRefused) {
  for (const std::size_t dimensions : {2, 3, 4, 6}) {
    for (const std::string_view fault : {"none", "zero m", "even m", "polynomial"}) {
      const int columns = 8 << below(3);
      const Lines lines = mutated_lines(dimensions, fault);
      const Rows m = each_line(lines, 0, [&](const Line& line) { return line.all_m(columns); });
      for (const TableFile& file : matrix_files(m, 32)) {
        // Two short rows of m values in one run are as sound when they are taken as interleaved.
        expect_right_or_refused(file, words_of(lines, 32, columns), fault != "none" || dimensions * columns == 16);
      }
    }
  }
}

TEST_F(SmallTables, AnAddedConstantDoesNotHideWhereAFlatRowEnds) {
  for (const std::uint64_t constant : {1U, 12345U, 640000U, 1U << 24, 0x12345678U, 0x7fffffffU}) {
    Rows rows = words_of(joe_kuo_lines(2), 32, 16);
    for (Row& row : rows) mutate(row, "constant", 32, constant);
    expect_right_or_refused({"t.c", c_array("t", flattened(rows))}, rows, false);
  }
}

TEST_F(SmallTables, AScrambleDoesNotHideColumnsPastTheLastBit) {
  Rows rows = words_of(joe_kuo_lines(3), 32, 52);
  for (Row& row : rows) mutate(row, "scramble", 32, 0);
  expect_right_or_refused({"t.c", c_array("t", flattened(rows))}, rows, false);
}

TEST_F(SmallTables, OneDimensionShowsTheWidthOfABinaryFile) {
  for (const auto& [bits, columns] : {std::pair(64, 64), std::pair(64, 32), std::pair(32, 32), std::pair(32, 8)}) {
    const Rows rows = words_of(joe_kuo_lines(1), bits, columns);
    expect_right_or_refused({"little.bin", raw_bytes(rows, bits / 8)}, rows, false);
    expect_right_or_refused({"big.bin", raw_bytes(rows, bits / 8, true)}, rows, false);
  }
}

}  // namespace
}  // namespace warptab::testing
