#include <random>

#include "sobol/gf2.hpp"
#include "table_layouts.hpp"

namespace warptab::testing {
namespace {

const char* const unrelated_arrays = R"(
const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
const unsigned masks[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
const int tau[] = {0, 0, 1, 3, 5, 8, 11, 15, 19, 23, 27, 31, 35};
const double weights[] = {0.5, 0.25, 0.25};
)";

class Reader : public TableFiles {
 protected:
  const Lines lines = joe_kuo_lines(8);
  const Rows sound = words_of(lines);

  void expect_all_give(const std::vector<TableFile>& files, const Rows& expected) {
    for (const TableFile& file : files) {
      const std::string text = file.text + (file.name.ends_with(".c") ? unrelated_arrays : "");
      Rows got;
      EXPECT_EQ(error_of([&] { got = read(file.name, text); }), "no error") << file.name;
      EXPECT_TRUE(got == expected) << file.name;
    }
  }
};

Lines random_lines(std::mt19937_64& random) {
  Lines lines = joe_kuo_lines(6 + random() % 70);
  for (Line& line : lines) {
    for (int k = 0; k < line.s; ++k) line.m[k] = random() % (2 << k) | 1;
  }
  return lines;
}

TEST_F(Reader, RandomStartingValuesSurviveEveryLayoutAndMutation) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    Lines table = random_lines(random);
    Line& line = table[3 + random() % (table.size() - 3)];
    const std::size_t k = 1 + random() % (line.s - 1);
    if (round % 3 == 1) line.m[k] = std::max<std::uint64_t>(line.m[k] - 1, 2);
    if (round % 3 == 2) line.a ^= 1U << (k - 1);
    SCOPED_TRACE(fmt::format("round {}: {} dimensions", round, table.size()));
    expect_all_give(starting_value_files(table), words_of(table));
  }
}

TEST_F(Reader, RandomMatricesSurviveEveryLayoutAndMutation) {
  constexpr std::pair<int, int> shapes[] = {{32, 32}, {30, 30}, {31, 16}, {32, 52}, {52, 52}, {64, 64}, {64, 32}};
  std::mt19937_64 random(2);
  for (int round = 0; round < 35 && !HasFailure(); ++round) {
    const auto [bits, columns] = shapes[round % 7];
    Rows rows = words_of(random_lines(random), bits, columns);
    Row& row = rows[1 + random() % (rows.size() - 1)];
    if (round % 5 == 1) row[random() % columns] ^= std::uint64_t{1} << random() % bits;
    if (round % 5 == 2) std::swap(row, rows[2]);
    if (round % 5 == 3) std::ranges::for_each(rows, [](Row& each) { each.back() = 0; });
    if (round % 5 == 4) rows = each_word(rows, [mask = sobol::low_bits(bits)](auto w) { return (w + 12345) & mask; });
    SCOPED_TRACE(fmt::format("round {}: {} x {} x {}", round, rows.size(), columns, bits));
    expect_all_give(matrix_files(rows, bits), rows);
  }
}

TEST_F(Reader, ATableIsFoundAmongAThousandOtherArrays) {
  std::mt19937_64 random(4);
  std::string text = c_array("t", sound);
  for (int i = 0; i < 1000; ++i) {
    Row small(4 + random() % 20);
    std::ranges::generate(small, [&, below = 2U << i % 6] { return random() % below; });
    if (i % 2 == 0) std::ranges::sort(small);
    text += c_array(fmt::format("other{}", i), small);
  }
  EXPECT_EQ(read("t.c", text), sound);
}

TEST_F(Reader, StartingValuesAreFoundAmongManyLargerListsOfOddNumbers) {
  std::string text = c_array("p", each_line(lines, 0, &Line::full)) + c_array("m", padded_m(lines, 0));
  for (std::uint64_t i = 0; i < 40; ++i) {
    Row odd(100 + i, 1001 + 2 * i);
    odd[0] = 1;
    text += c_array(fmt::format("other{}", i), odd);
  }
  EXPECT_EQ(read("t.c", text), sound);
}

TEST_F(Reader, ColumnNamesGiveTheOrderOfFieldsAndAreNeverOverruled) {
  EXPECT_EQ(read("t.txt", "m_i a s d\n1 0 1 2\n1 3 1 2 3\n1 3 1 1 3 4\n"), words_of(joe_kuo_lines(4)));
  EXPECT_CONTAINS(error("t.csv", "v2,v1,v3,v4\n4,8,2,1\n12,8,10,15\n"),
                  "t.csv:1:4: error: the column v1 stands after v2");
}

TEST_F(Reader, MValuesAreAligned) {
  const Rows m = each_line(lines, 0, [](const Line& line) { return line.all_m(32); });
  expect_all_give({{"rows.c", c_array("t", m)},
                   {"columns.c", c_array("t", transposed(m))},
                   {"flat.c", c_array("t", flattened(m))},
                   {"flat-columns.c", c_array("t", flattened(transposed(m)))},
                   {"rows.csv", text_lines(m)}},
                  sound);
}

TEST_F(Reader, AMirroredTableNeedsValuesAndShowsBothReadings) {
  const std::string text = c_array("t", flattened(mirror(sound)));
  const std::string message = error("t.c", text);
  EXPECT_CONTAINS(message,
                  "with values = \"mirrored\" the points start (0, 0, 0, ...) (0.5, 0.5, 0.5, ...) (0.75, 0.25");
  EXPECT_CONTAINS(message, "with values = \"as-written\" the points start (0, 0, 0, ...) (2.32831e-10");
  EXPECT_EQ(read("t.c", text, {{"values", "mirrored"}}), sound);
  EXPECT_EQ(read("t.c", text, {{"values", "as-written"}}), mirror(sound));
  EXPECT_EQ(read("t.col", text_lines(mirror(sound), " ")), sound);
}

TEST_F(Reader, ANetWithoutStructureGoesByItsShapeOrAsks) {
  EXPECT_EQ(read("t.c", c_array("t", random_net(5, 30, 30))), random_net(5, 30, 30));
  EXPECT_EQ(read("t.csv", text_lines(random_net(32, 32, 32))), random_net(32, 32, 32));
  const std::string square = c_array("t", random_net(32, 32, 32));
  EXPECT_CONTAINS(error("t.c", square), "stored_by = \"column\"");
  EXPECT_EQ(read("t.c", square, {{"stored_by", "column"}}), transposed(random_net(32, 32, 32)));
  const std::string flat = c_array("t", flattened(random_net(6, 32, 32)));
  EXPECT_CONTAINS(error("t.c", flat), "set columns");
  EXPECT_EQ(read("t.c", flat, {{"columns", "32"}, {"stored_by", "dimension"}}), random_net(6, 32, 32));
}

TEST_F(Reader, DnetHeadersComeInThreeDialects) {
  const Rows net = random_net(3, 10, 31);
  for (const char* header : {"# dnet\n2 # base\n3\n10\n31\n", "# dnet\n2\n3\n1024\n31\n", "3 # dimensions\n10\n31\n"}) {
    EXPECT_EQ(read("t.txt", header + text_lines(net, " ")), net) << header;
  }
  EXPECT_CONTAINS(error("t.txt", "2\n4\n10\n31\n" + text_lines(net, " ")), "after 3 dimensions, but the header says 4");
  EXPECT_CONTAINS(error("t.txt", "3\n3\n10\n31\n" + text_lines(net, " ")), "t.txt:1:1: error: the base is 3");
  EXPECT_CONTAINS(error("t.txt", "2\n3\n10\n30\n" + text_lines(net, " ")), "is too wide");
}

TEST_F(Reader, BareMValuesTakeThePolynomialsInOrder) {
  const std::string rows = text_lines(each_line(lines, 1, &Line::m), " ");
  EXPECT_EQ(read("t.txt", "# sobol\n" + rows), sound);
  EXPECT_EQ(read("t.txt", "8 # dimensions\n" + rows), sound);
  EXPECT_CONTAINS(error("t.txt", "10\n" + rows), "announces 10 dimensions, but 7 rows follow");
  EXPECT_CONTAINS(error("t.c", c_array("m", padded_m(lines, 1))), "no polynomials fit them");
}

TEST_F(Reader, TheIdentityIsPrependedOnlyWhereItIsMissing) {
  const Rows rest(sound.begin() + 1, sound.end());
  EXPECT_CONTAINS(readings("t.txt", joe_kuo_text(lines)).at(0).notes.back(), "prepended the identity");
  EXPECT_EQ(read("t.txt", joe_kuo_text(lines), {{"identity", "none"}}), rest);
  EXPECT_EQ(read("t.csv", text_lines(rest)), rest);
  EXPECT_EQ(read("t.csv", text_lines(rest), {{"identity", "prepend"}}), sound);
  EXPECT_EQ(read("t.csv", text_lines(sound), {{"identity", "prepend"}}), sound);

  const std::string one_based = c_array("a", each_line(lines, 0, &Line::a)) + c_array("s", degrees(lines, 0)) +
                                c_array("m", flattened({{0}, flattened(transposed(padded_m(lines, 1)))}));
  EXPECT_EQ(read("t.c", one_based), rest);
  EXPECT_EQ(read("t.c", one_based, {{"identity", "prepend"}}), sound);
}

TEST_F(Reader, AnOversizedMNeedsTheKeyRecurrence) {
  Lines table = lines;
  table[5].m[2] = 11;
  EXPECT_CONTAINS(error("t.txt", joe_kuo_text(table)),
                  "t.txt:6:11: error: dimension 6: m_3 is 11, which is not below 8");
  EXPECT_EQ(read("t.txt", joe_kuo_text(table), {{"recurrence", "m"}}), words_of(table));
  EXPECT_EQ(read("t.txt", joe_kuo_text(table), {{"recurrence", "aligned"}}), sound);
  EXPECT_EQ(read("t.txt", joe_kuo_text(table), {{"dimensions", "5"}}).size(), 5U);
}

TEST_F(Reader, AStartingValueBeyondTheDegreeIsKept) {
  Lines table = lines;
  table[5].m.push_back(21);
  const Row row = read("t.txt", joe_kuo_text(table)).at(5);
  EXPECT_EQ(row[4] ^ row[3], 0x98000000U);
  EXPECT_EQ(read("t.txt", joe_kuo_text(table), {{"surplus", "ignore"}}), sound);
}

TEST_F(Reader, BitsAndColumnsNeverLoseOrInventANumber) {
  const std::string text = text_lines(sound);
  EXPECT_EQ(read("t.csv", text, {{"bits", "64"}, {"columns", "20"}}), words_of(lines, 64, 20));
  EXPECT_EQ(read("t.csv", text, {{"bits", "30"}, {"columns", "30"}}), words_of(lines, 30, 30));
  EXPECT_CONTAINS(error("t.csv", text, {{"bits", "30"}}), "too wide for bits = 30");
  EXPECT_CONTAINS(error("t.csv", text, {{"columns", "33"}}), "holds only 32");
  EXPECT_EQ(read("t.txt", joe_kuo_text(lines), {{"columns", "52"}}), words_of(lines, 32, 52));
}

TEST_F(Reader, DamageIsALocatedError) {
  for (const std::size_t column : {0, 7}) {
    Rows wide = sound;
    wide[2][column] |= std::uint64_t{1} << 32;
    EXPECT_CONTAINS(error("t.csv", text_lines(wide)),
                    fmt::format("t.csv:3:{}: error: {:#x} is too wide", 1 + 11 * column, wide[2][column]));
  }
  Rows cut = sound;
  cut[7].resize(20);
  EXPECT_CONTAINS(error("t.csv", text_lines(cut)), "dimension 8 ends here, after 20 of 32 columns");
  EXPECT_CONTAINS(error("t.txt", joe_kuo_text(lines) + "9 5 4 1 1 5\n"), "t.txt:9:11: error: dimension 9 ends here");
  EXPECT_CONTAINS(error("t.csv", "2.14748E+09,1\n3,4\n"), "t.csv:1:1: error: this is not exactly a whole number");
  EXPECT_CONTAINS(error("t.bin", raw_bytes(sound, 4).substr(0, 1023)), "these 1023 bytes");
  EXPECT_CONTAINS(error("t.csv", text_lines(random_net(64, 32, 1))), "written bit by bit");
  EXPECT_CONTAINS(error("t.csv", text_lines(random_net(64, 32, 3))), "neither a table of starting values nor");
  EXPECT_CONTAINS(error("t.txt", "# dshift\n2\n1\n32\n77\n"), "give it as the key shift");
}

TEST_F(Reader, LostCellsAndRowsDoNotPassUnnoticed) {
  EXPECT_CONTAINS(error("t.csv", text_lines(sound).substr(10)), "t.csv:1:1: error: this cell is empty");
  EXPECT_CONTAINS(error("t.csv", "v1,v2,v3,v4\n8,4,2,\n8,12,10,\n"), "this cell is empty");
  EXPECT_CONTAINS(error("t.txt", "d s a\n2 1 0\n3 2 1\n4 3 1\n5 3 2\n"), "each row reads");
  EXPECT_CONTAINS(error("t.txt", "3 2 1 1 3\n4 3 1 1 3 1\n5 3 2 1 1 1\n"), "the table starts at dimension 3");
  EXPECT_CONTAINS(readings("t.txt", joe_kuo_text(lines) + "10 5 7 1 1 7 11 19\n").at(0).notes.at(1),
                  "the row numbered 10 follows that numbered 8");
}

TEST_F(Reader, LabelsAndRemarksAreNoWords) {
  EXPECT_EQ(read("t.csv", "x,8,4,2,1,identity\ny,8,12,10,15,pascal\n"), (Rows{{8, 4, 2, 1}, {8, 12, 10, 15}}));
  EXPECT_EQ(read("t.csv", ",0,1,2,3\n0,8,4,2,1\n1,8,12,10,15\n2,8,12,6,9\n"), words_of(joe_kuo_lines(3), 4, 4));
}

TEST_F(Reader, AFlatTableThatLacksWordsIsNotCutAnotherWay) {
  for (std::size_t missing = 1; missing < 32; ++missing) {
    Row flat = flattened(sound);
    flat.resize(flat.size() - missing);
    EXPECT_CONTAINS(error("t.c", c_array("t", flat)), "dimension 8 ends here") << missing;
  }
}

TEST_F(Reader, ARectangularFileIsNeverReshaped) {
  const Row words = flattened(sound);
  const auto wrapped = [&](std::size_t width) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i)
      text += fmt::format("{}{}", words[i], (i + 1) % width == 0 ? '\n' : ' ');
    return text;
  };
  for (const std::size_t width : {8, 16, 64, 128}) {
    EXPECT_CONTAINS(error("t.txt", wrapped(width)), "set shape = [8, 32]") << width;
  }
  EXPECT_EQ(read("t.txt", wrapped(8), {{"stored_by", "dimension"}}).size(), 32U);
  EXPECT_EQ(read("t.txt", wrapped(6)), sound);

  const Rows by_column = transposed(padded_m(joe_kuo_lines(6000), 1));
  EXPECT_CONTAINS(error("m.csv", text_lines(by_column)), "no polynomials fit them");
  EXPECT_CONTAINS(error("m.csv", text_lines(padded_m(lines, 1))), "no polynomials fit them");
}

TEST_F(Reader, WordsMayBePackedIntoShortVectors) {
  const Row words = flattened(sound);
  Rows vectors;
  for (auto word = words.begin(); word != words.end(); word += 4) vectors.emplace_back(word, word + 4);
  EXPECT_EQ(read("t.c", c_array("t", vectors)), sound);
}

TEST_F(Reader, StartingValuesThatLackAPolynomialAreNeverDropped) {
  const std::string text =
      c_array("p", each_line(lines, 1, &Line::full)) + c_array("m", padded_m(joe_kuo_lines(12), 1));
  EXPECT_CONTAINS(error("t.c", text), "t.c:10:4: error: these starting values have no polynomial: p lists only 7");
  EXPECT_CONTAINS(error("t.c", text, {{"symbol", "m"}, {"dimensions", "8"}}), "have no polynomial");
  EXPECT_EQ(read("t.c", text, {{"symbol", "m,p"}, {"dimensions", "8"}}), sound);
  EXPECT_CONTAINS(error("t.py",
                        "p = [3, 7, 11, 13, 19, 25]\n"
                        "m = [[1], [1, 3], [1, 3, 1], [1, 1, 1], [1, 1, 3, 3], [1, 3, 5, 13], [1, 1, 5, 5, 17]]\n"),
                  "have no polynomial");
}

TEST_F(Reader, DegreesAndPolynomialsMayBeTheRowsOfOneArray) {
  const Rows both = {degrees(lines, 1), each_line(lines, 1, &Line::a)};
  EXPECT_EQ(read("t.c", c_array("sa", both) + c_array("m", padded_m(lines, 1))), sound);
}

TEST_F(Reader, PolynomialsMayOutnumberTheStartingValues) {
  const std::string polynomials = c_array("p", each_line(joe_kuo_lines(100), 1, &Line::full));
  EXPECT_EQ(read("t.c", polynomials + c_array("m", padded_m(lines, 1))), sound);
}

TEST_F(Reader, PolynomialsAndStartingValuesMayStandInTwoTextFiles) {
  const Row full = each_line(lines, 1, &Line::full);
  const Rows m = padded_m(lines, 1);
  for (const std::string& polynomials : {text_lines({full}), "polynomial\n" + text_lines(transposed({full}))}) {
    for (const Rows& rows : {m, transposed(m), each_line(lines, 1, &Line::m)}) {
      manifest::SobolOptions options;
      options.source.set({{scratch.write("p.csv", polynomials)}, {scratch.write("m.txt", text_lines(rows, " "))}});
      Inputs fresh;
      EXPECT_EQ(rows_of(sobol::read_matrices(options, fresh).at(0).matrices), sound);
    }
  }
}

TEST_F(Reader, AnInterleavedArrayThatIsFilledInPlaceHasNoIdentity) {
  Row interleaved = flattened(transposed(padded_m(lines, 1)));
  interleaved.resize(7 * 30);
  const std::string text = c_array("a", each_line(lines, 1, &Line::a)) + c_array("s", degrees(lines, 1));
  EXPECT_EQ(read("t.c", text + c_array("v", interleaved)), Rows(sound.begin() + 1, sound.end()));
}

TEST_F(Reader, CopiesOfOneTableNeedNoSymbol) {
  EXPECT_EQ(read("t.c", c_array("on_host", sound) + c_array("on_device", transposed(sound))), sound);
}

TEST_F(Reader, SeveralCandidatesAreListedWithTheirShapes) {
  const std::string text = c_array("narrow", sound) + c_array("wide", flattened(words_of(lines, 64, 64)));
  const std::string message = error("t.c", text);
  EXPECT_CONTAINS(message, "symbol = \"narrow\" reads narrow[8][32]");
  EXPECT_CONTAINS(message, "symbol = \"wide\" reads wide[512]");
  EXPECT_EQ(read("t.c", text, {{"symbol", "narrow"}}), sound);

  Lines other = lines;
  other[6].m[3] = 11;
  const std::string two_sets = c_array("p", each_line(lines, 1, &Line::full)) + c_array("m", padded_m(lines, 1)) +
                               c_array("m2", padded_m(other, 1));
  EXPECT_CONTAINS(error("t.c", two_sets), "symbol = [\"m2\", \"p\"]");
  EXPECT_EQ(read("t.c", two_sets, {{"symbol", "p,m2"}}), words_of(other));
  EXPECT_EQ(read("t.c", two_sets, {{"symbol", "m"}}), sound);
  const std::string by_column =
      c_array("p", each_line(lines, 0, &Line::full)) + c_array("m", transposed(padded_m(lines, 0)));
  EXPECT_EQ(read("t.c", by_column, {{"symbol", "m"}}), sound);
}

}  // namespace
}  // namespace warptab::testing
