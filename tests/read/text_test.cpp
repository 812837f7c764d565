#include "read/text/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "manifest/lut_options.hpp"
#include "support/support.hpp"

namespace warptab::read {
namespace {

using testing::error_of;
using Keys = std::vector<std::pair<std::string, std::string>>;

class Text : public ::testing::Test {
 protected:
  TextTable read(const std::string& text, const Keys& keys = {}) {
    manifest::LutOptions options;
    for (const auto& [key, value] : keys) options.key(key).set(value);
    return read_text(inputs_.literal("t.csv", text), options.text_options());
  }

  /// "1 2/3 4", with _ for an empty cell and <> round text.
  std::string cells(const std::string& text, const Keys& keys = {}) {
    const TextTable table = read(text, keys);
    std::vector<std::string> rows;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      std::vector<std::string> words;
      for (const Number& cell : table.row(row)) {
        if (cell.is_number()) words.push_back(fmt::to_string(cell.real()));
        if (cell.kind == Number::Kind::unset) words.emplace_back("_");
        if (cell.kind == Number::Kind::text) words.push_back(fmt::format("<{}>", table.spelling(cell)));
      }
      rows.push_back(fmt::to_string(fmt::join(words, " ")));
    }
    return fmt::to_string(fmt::join(rows, "/"));
  }

  std::string names(const std::string& text) { return fmt::to_string(fmt::join(read(text).names, "|")); }

 private:
  Inputs inputs_;
};

TEST(Numeral, ReadsEverySpellingOfAReal) {
  for (const char* text : {"-0.0125", "-.0125", "-1.25e-2", "-1.25E-02", "-1.25D-02", "-1.25d-2", "-1.25-002",
                           "-125.e-4", "\u22121.25e\u22122", "-0x1.999999999999ap-7"}) {
    EXPECT_EQ(parse_numeral(text).real(), -0.0125) << text;
  }
  EXPECT_EQ(parse_numeral("-1.250000-2").real(), -0.0125);
  EXPECT_EQ(parse_numeral("1.25000+10").real(), 1.25e10);
  EXPECT_EQ(parse_numeral("1\u2019250.5").real(), 1250.5);
  EXPECT_EQ(parse_numeral("1.0+100").real(), 1e100);
  EXPECT_EQ(parse_numeral("4.9406564584124654e-324").real(), 0x1p-1074);
  EXPECT_EQ(parse_numeral("1e-999").real(), 0);
  EXPECT_EQ(parse_numeral("1e999").real(), INFINITY);
  EXPECT_EQ(parse_numeral("-Infinity").real(), -INFINITY);
  EXPECT_TRUE(std::isnan(parse_numeral("NaN").real()));
  EXPECT_TRUE(std::signbit(parse_numeral("-0").real()));
}

TEST(Numeral, KeepsAllBitsOfAnInteger) {
  EXPECT_EQ(parse_numeral("18446744073709551615").bits, UINT64_MAX);
  EXPECT_EQ(parse_numeral("0xFFFFFFFFFFFFFFFEull").bits, UINT64_MAX - 1);
  EXPECT_TRUE(parse_numeral("-9223372036854775807").integer() == -INT64_MAX);
  EXPECT_EQ(parse_numeral("010").bits, 10);
  EXPECT_EQ(parse_numeral("18446744073709551616").real(), 0x1p64);
}

TEST(Numeral, KnowsItsLastDigit) {
  EXPECT_EQ(parse_numeral("0.125").last_digit, -3);
  EXPECT_EQ(parse_numeral("1.250D-01").last_digit, -4);
  EXPECT_EQ(parse_numeral("12e3").last_digit, 3);
  EXPECT_EQ(parse_numeral("1200").last_digit, 0);
}

TEST(Numeral, NeverReadsJustAPrefix) {
  for (const char* text : {"2.O", "1e", "1e+", "1.2.3", "--1", "-", ".", "0x", "0xg", "0x-1", "12-100", "1.0-2", "5%",
                           "2024-12-23", "1,5", "1 23", "infinite", "0x10000000000000000"}) {
    EXPECT_EQ(parse_numeral(text).kind, Number::Kind::text) << text;
  }
}

TEST_F(Text, GivesTheSameCellsHoweverTheyWereSaved) {
  for (const char* text : {
           "1,2.5\n-3,4",
           "x;y\r\n1;2,5\r\n-3;4\r\n;\r\n",
           "x\ty\n1\t2,5\n-3\t4\n",
           "  1   2,5\n -3   4\n",
           "1\t\t2.5\n-3\t4\n",
           "\t1\t2.5\n\t-3\t4\n",
           "1,\t2.5\n-3,\t4\n",
           "1, 2.5,\n\n , \n-3 , 4,\n\x1a",
           "\"x\",\"y, z\"\n\"1\",\"2,5\"\n\"-3\",\"4\"\n",
           "sep=:\nx:y\n1:2.5\n-3:4\n",
           "```csv\n| x | y |\n|---|--:|\n| 1 | 2.5 |\n| -3 | 4 |\n```\n",
           "Run 7 of 9; 2024-12-23,\n,\nx,y\n-,1/s\n1,2.5\n-3,4\n",
           "2024 calibration run\n2024-12-23\nx y\n1 2.5\n-3 4\n",
           "Temperature,25\nx,load %\n1,2.5\n-3,4\n",
           "% a\n1 2.5 % b\n// 5 6\n! c\n-3 4!d\n# e",
           "1,2.5 # 5, 6\n-3,4, // b\n",
           "1 2.5;\n-3 4;\n",
           "2024\nx,y\n1,2.5\n-3,4\n,\nSource: a handbook\n",
           "1\u00a02.5\n\u22123\u00a04\u00a0\n",
           "\u200b1,2.5\n\u200e\u20103,4\n",
           "x y\n1 2.5\n-3 4\n\n* From Smith and Jones, 1998\n",
           "T \xb0\x43;R\n1\xa0;2.5\n-3;4\n",
       }) {
    EXPECT_EQ(cells(text), "1 2.5/-3 4") << text;
  }
}

TEST_F(Text, PartsFortransNumbersWhereTheyTouch) {
  EXPECT_EQ(cells(" 0.10E+01-0.25E+01-0.5D-01\n-0.20E+01 0.30E+01-0.1D+00\n"), "1 -2.5 -0.05/-2 3 -0.1");
  EXPECT_EQ(cells("1 1.5-2.5\n2 1e3-5\n"), "1 <1.5-2.5>/2 <1e3-5>");
}

TEST_F(Text, TakesAnExponentWithoutItsLetterOnlyAmongExponents) {
  EXPECT_EQ(cells("1 1.0E-98\n2 1.0-100\n3 0.0\n"), "1 1e-98/2 1e-100/3 0");
  EXPECT_EQ(cells("1.000000+0 2.500000-3\n"), "1 0.0025");
  EXPECT_EQ(cells("1 0.5\n2 5.5-110\n"), "1 0.5/2 <5.5-110>");
  EXPECT_EQ(cells("1 80.5-100\n2 95.5-110\n"), "1 <80.5-100>/2 <95.5-110>");
}

TEST_F(Text, RefusesAPercentSignBeforeNumbers) {
  EXPECT_CONTAINS(error_of([&] { read("10 %  0.81\n25 %  0.88\n"); }), "t.csv:1:4: error: only numbers follow this %");
  EXPECT_EQ(cells("% 1 2\n3 4 % since 1998\n"), "3 4");
}

TEST_F(Text, TakesAFirstRowOfNumbersForDataUnlessItsFirstCellIsEmpty) {
  EXPECT_EQ(cells("0,1,2\n0.5,0.5,0.5\n"), "0 1 2/0.5 0.5 0.5");
  EXPECT_EQ(cells(",0,1\n0,5,6\n1,7,8\n"), "5 6/7 8");
  EXPECT_EQ(cells(",x,y\n-,m,-\n0.0,5,6\n1.0,7,8\n"), "5 6/7 8");
  EXPECT_EQ(cells(",4,2\n8,12,10\n"), "_ 4 2/8 12 10");
  EXPECT_EQ(cells("o,5,5\n1,1,1\n"), "<o> 5 5/1 1 1");
}

TEST_F(Text, KeepsRaggedRows) {
  EXPECT_EQ(cells("d\ts\ta\tm_i\n2\t1\t0\t1 \n3\t2\t1\t1 101 \n"), "2 1 0 1/3 2 1 1 101");
  EXPECT_EQ(cells("d,s,a,m\n2,1,0,1\n3,2,1,1 3\n4,3,1,1 3 1\n"), "2 1 0 1/3 2 1 1 3/4 3 1 1 3 1");
  EXPECT_EQ(cells("# dnet\n2 # base\n1,,\n1,3,\n1,3,1\n"), "2/1/1 3/1 3 1");
  EXPECT_EQ(cells("1\t\t3\n4\t5\t6\n"), "1 _ 3/4 5 6");
}

TEST_F(Text, NeverTakesADamagedRowForATitleOrAComment) {
  EXPECT_EQ(cells("2.O,5\n3,6\n"), "<2.O> 5/3 6");
  EXPECT_EQ(cells("2.O,5,6\n3,6,7\n"), "<2.O> 5 6/3 6 7");
  EXPECT_EQ(cells("x\n(5.5)\n3\n"), "<(5.5)>/3");
  EXPECT_EQ(cells("x\n\uff0d\uff15\n3\n"), "<\uff0d\uff15>/3");
  EXPECT_EQ(cells("O.5\n3\n"), "<O.5>/3");
  EXPECT_EQ(cells("x,y\n1,about 5\n3,6\n"), "1 <about 5>/3 6");
  EXPECT_EQ(cells("x,y,z\nabc,5,6\n3,6,7\n"), "<abc> 5 6/3 6 7");
  EXPECT_EQ(cells("x y\n1 about 5\n3 6\n"), "1 <about> 5/3 6");
  EXPECT_EQ(cells("x\nabout 5\n3\n"), "<about> 5/3");
  EXPECT_EQ(cells("1,2\na,b\n\nc\n"), "1 2/<a> <b>");
  EXPECT_EQ(cells("1,2\n\n2.O,n/a\n"), "1 2/<2.O> <n/a>");
  EXPECT_EQ(cells("d\ts\ta\tm\nabout 2\t1\t0\t1\n3\t2\t1\t1 3\n"), "<about 2> 1 0 1/3 2 1 1 3");
  EXPECT_EQ(cells("x y z\n0 - -\n1 2 3\n"), "0 <-> <->/1 2 3");
  EXPECT_EQ(cells("mild steel 1\n\ncast iron 2\n"), "<mild> <steel> 1/<cast> <iron> 2");
  EXPECT_EQ(cells("x,y\nn/a,n/a\n3,6\n"), "<n/a> <n/a>/3 6");
  EXPECT_EQ(cells("x,y\n1;2\n3,6\n4,7\n"), "<1;2>/3 6/4 7");
  EXPECT_EQ(cells("1,2\n#N/A,3\n4,#DIV/0!\n5,6%\nTotal,9\n"), "1 2/<#N/A> 3/4 <#DIV/0!>/5 <6%>/<Total> 9");
}

TEST_F(Text, KeepsSparseRowsAboveAFullOne) {
  EXPECT_EQ(cells("id,x,y,z\na,1,2\nb\nc,3,4,5\n"), "<a> 1 2/<b>/<c> 3 4 5");
  EXPECT_EQ(cells("id,x,y\na,1\nb,2\nc\nd,3,4\n"), "<a> 1/<b> 2/<c>/<d> 3 4");
}

TEST_F(Text, TakesNamesBeforeNumbersForAHeader) { EXPECT_EQ(cells("x,y,10,20,30\n0,0,1,2,3\n"), "0 0 1 2 3"); }

TEST_F(Text, TakesAnInstrumentsSettingsForTitles) {
  EXPECT_EQ(cells("site,45.1,7.6\nid,x,y,z\na,1,2,3\n"), "<a> 1 2 3");
  EXPECT_EQ(cells("UNITS,nm\nFIRST,400\nLAST,500\nPOINTS,2\nDATA\n400,1\n500,2\n"), "400 1/500 2");
}

TEST_F(Text, KeepsColumnsOfText) {
  EXPECT_EQ(cells("id,x,note\na,1,so so\nb,2,\n"), "<a> 1 <so so>/<b> 2");
  EXPECT_EQ(cells("x,y,note\n1,2,first\n3,4,\n"), "1 2 <first>/3 4");
}

TEST_F(Text, FindsTheNames) {
  EXPECT_EQ(names("Values,\nx,\"y \"\"z\"\"\"\nm,s\n1,2\n"), "x|y \"z\"");
  EXPECT_EQ(names("# Lead\n#\n# energy, mu/rho\n# MeV, cm2/g\n1,2\n"), "energy|mu/rho");
  EXPECT_EQ(names("Morse potential\nr E\n1 2\n"), "r|E");
  EXPECT_EQ(names("# r [m] E (eV)\n1 2\n"), "r [m]|E (eV)");
  EXPECT_EQ(names("air speed   lift force\n1 2\n"), "air speed|lift force");
  EXPECT_EQ(names("rpm / load 1 2\n800 1 2\n"), "rpm / load|1|2");
  EXPECT_EQ(names("Title\n\"x\n[m]\",\"y\n[s]\"\n1,2\n"), "x [m]|y [s]");
  EXPECT_EQ(names("# 0,1\n1,2\n"), "");
}

TEST_F(Text, MatchesANameForgivinglyWhenJustOneFits) {
  const TextTable table = read("t,T,Dichte [kg/m\xb3],H\xf6he,p (Pa),p (bar)\n1,2,3,4,5,6\n");
  EXPECT_EQ(table.find_column("T"), 1);
  EXPECT_EQ(table.find_column("dichte"), 2);
  EXPECT_EQ(table.find_column("H\u00f6he"), 3);
  EXPECT_EQ(table.find_column("P (BAR)"), 5);
  EXPECT_EQ(table.find_column("p"), std::nullopt);
  EXPECT_EQ(table.find_column("Dichte [g/l]"), std::nullopt);
}

TEST_F(Text, ReadsThousandsOnlyWhereTheFileShowsThem) {
  EXPECT_EQ(cells("\"1,000\",2.5\n3,\"1,455.5\"\n"), "1000 2.5/3 1455.5");
  EXPECT_EQ(cells("1.000;2,5\n3;1.455,5\n"), "1000 2.5/3 1455.5");
  EXPECT_EQ(cells("1\u202f000;2,5\n3;1 455,5\n"), "1000 2.5/3 1455.5");
  EXPECT_EQ(cells("1,000;2\n3;4,125\n"), "1 2/3 4.125");
  EXPECT_CONTAINS(error_of([&] { read("1,000\t2\n3\t4,125\n"); }), "t.csv:1:1: error: the mark in '1,000' may");
  EXPECT_CONTAINS(error_of([&] { read("1;2,5\n3;4.125\n"); }), "t.csv:2:3: error: the mark in '4.125' may");
  EXPECT_CONTAINS(error_of([&] { read("925;2\n1.000;3\n"); }), "t.csv:2:1: error: the mark in '1.000' may");
  for (const char* text : {"1.000;2\n2.500;3\n", "1\t925\n2\t1.230\n", "1;925\n2;1,230\n"}) {
    EXPECT_CONTAINS(error_of([&] { read(text); }), "may stand before decimals or between thousands") << text;
  }
  EXPECT_EQ(cells("1.000;2\n2.500;3\n", {{"decimal", "."}}), "1 2/2.5 3");
  EXPECT_EQ(cells("0.500;2\n2.500;3\n"), "0.5 2/2.5 3");
  EXPECT_EQ(cells("1.000\t2\n2.500\t3\n"), "1 2/2.5 3");
  EXPECT_EQ(cells("1,000\t2\n", {{"decimal", "."}}), "1000 2");
}

TEST_F(Text, FollowsItsKeys) {
  EXPECT_EQ(cells("0,1\n5,6\n", {{"header", "true"}}), "5 6");
  EXPECT_EQ(cells("1st,2nd\n5,6\n", {{"header", "true"}}), "5 6");
  EXPECT_EQ(cells("x,y\n5,6\n", {{"header", "true"}}), "5 6");
  EXPECT_EQ(cells("x,y\n5,6\n", {{"header", "false"}}), "<x> <y>/5 6");
  EXPECT_EQ(cells("0,5\n1,25\n", {{"decimal", ","}}), "0.5/1.25");
  EXPECT_EQ(cells("1&2\n", {{"delimiter", "&"}}), "1 2");
  EXPECT_CONTAINS(error_of([&] { read("1 2", {{"delimiter", "ab"}}); }), "must be tab, space, or one character");
}

TEST_F(Text, PointsAtACellThatIsNoNumber) {
  const TextTable table = read("x,y\n1, 2.O\n2,\n");
  EXPECT_CONTAINS(error_of([&] { table.number(table.cell(0, 1)); }), "t.csv:2:4: error: '2.O' is not a number");
  EXPECT_CONTAINS(error_of([&] { table.number(table.cell(1, 1)); }), "t.csv:3:3: error: this cell is empty");
  EXPECT_CONTAINS(error_of([&] { read(std::string("1\0,\0002\0", 6)); }), "UTF-16 without a byte-order mark");
}

TEST_F(Text, RandomTablesSurviveEveryDialect) {
  std::mt19937_64 random(1);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   ", " | "});
    const std::string quote = pick({"", "", "\""});
    const char mark = separator[0] != ',' && random() % 2 == 0 ? ',' : '.';
    const std::size_t width = 2 + random() % 4;
    std::vector<double> values(width * (1 + random() % 6));
    std::string text = pick({"", "A title\n\n", "# 1 2 3\n"});
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), int(random() % 200) - 160);
      std::string number = fmt::format("{:.16e}", values[i]);
      number[number.find('.')] = mark;
      number[number.find('e')] = *pick({"e", "E", "D"});
      text += quote + number + quote + ((i + 1) % width != 0 ? separator : pick({"\n", "\r\n", " # so\n", "\n\n"}));
    }
    const TextTable table = read(text);
    std::vector<double> found;
    for (const Number& cell : table.cells) found.push_back(table.number(cell).real());
    ASSERT_EQ(found, values) << text;
    ASSERT_EQ(table.rows.size() * width, values.size()) << text;
  }
}

}  // namespace
}  // namespace warptab::read
