#include "lut/load/samples.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <sstream>

#include "support/npy.hpp"
#include "support/support.hpp"

namespace warptab::lut {
namespace {

std::vector<double> all_knots(const Samples& samples, const Axis& axis) {
  if (samples.interpolation != Interpolation::index) return axis.knots;
  std::vector<double> indexes(axis.knots.back() - axis.knots.front() + 1);
  std::iota(indexes.begin(), indexes.end(), axis.knots.front());
  return indexes;
}

class Sampling : public ::testing::Test {
 protected:
  /// `keys` is like "inputs=1,2 type=double".
  Samples load(const std::string& sources, const std::string& keys = "") {
    manifest::LutOptions options;
    options.source.set(sources);
    options.source.set(in_scratch(options.source.values()));
    std::istringstream words(keys);
    for (std::string word; words >> word;)
      options.key(word.substr(0, word.find('='))).set(word.substr(word.find('=') + 1));
    if (options.axis_files.given()) options.axis_files.set(in_scratch(options.axis_files.values()));
    return load_samples(options, inputs_);
  }

  /// "knots | knots : values", or the error.
  std::string of_file(const std::string& sources, const std::string& keys = "") try {
    const Samples samples = load(sources, keys);
    std::vector<std::string> axes;
    for (const Axis& axis : samples.axes) axes.push_back(fmt::to_string(fmt::join(all_knots(samples, axis), " ")));
    std::string text = fmt::format("{} :", fmt::join(axes, " | "));
    for (const read::Number& value : samples.values) text += fmt::format(" {}", value.real());
    return text;
  } catch (const Error& error) {
    return error.what();
  }

  std::string of(const std::string& text, const std::string& keys = "", const std::string& name = "t.csv") {
    write(name, text);
    return of_file(name, keys);
  }

  void write(const std::string& name, const std::string& text) { scratch_.write(name, text); }

 private:
  std::vector<KeyValue> in_scratch(std::vector<KeyValue> paths) const {
    for (KeyValue& path : paths) path.folder = scratch_ / "";
    return paths;
  }

  testing::Scratch scratch_;
  Inputs inputs_;
};

TEST_F(Sampling, TakesTheFirstColumnForTheInputAndTheOtherNumericOnesForOutputs) {
  EXPECT_EQ(of("x,a,note,b,spare\n0,1,so,2,\n5,3,,4,\n"), "0 5 : 1 2 3 4");
  EXPECT_EQ(load("t.csv").notes.back(), "left out what holds no numbers: note, spare");
  EXPECT_EQ(of("a,X [m],b\n1,0,\n3,5,4\n", "inputs=x outputs=1"), "0 5 : 1 3");
  EXPECT_EQ(of("2\n0 1\n5 3\n"), "0 5 : 1 3");
  EXPECT_EQ(of("\"x\",\"y\"\n\"1\",7,3\n\"2\",8.5,4\n", "inputs=x outputs=y"), "7 8.5 : 3 4");
}

TEST_F(Sampling, TurnsADescendingAxisRoundWithItsJumps) {
  EXPECT_EQ(of("3,30\n2,40\n2,8\n1,10\n"), "1 2 2 3 : 10 8 40 30");
  EXPECT_EQ(of("1,10,0\n2,8,5\n2,40,6\n3,30,1\n"), "1 2 2 3 : 10 0 8 5 40 6 30 1");
  EXPECT_CONTAINS(of("1,0\n2,0\n2,1\n2,2\n"), "t.csv:4:1: error: column 1 is 2 for the third time");
  EXPECT_CONTAINS(of("x,y\n1,0\n3,0\n2,1\n4,0\n"), "t.csv:4:1: error: x is 2 after 3");
  EXPECT_EQ(of("1,0\n3,5\n2,1\n", "layout=long"), "1 2 3 : 0 1 5");
}

TEST_F(Sampling, AsksWhetherALeadingColumnOnlyNumbersTheRows) {
  const std::string numbered = "n,x,y\n1,10,5\n2,20,4\n3,40,6\n";
  EXPECT_CONTAINS(of(numbered), "choose with inputs = 1 or inputs = 2");
  EXPECT_EQ(of(numbered, "inputs=x outputs=y"), "10 20 40 : 5 4 6");
  EXPECT_EQ(of(numbered, "inputs=n"), "1 2 3 : 10 5 20 4 40 6");
  EXPECT_EQ(of("0,10,5\n1,5,4\n2,40,6\n"), "0 1 2 : 10 5 5 4 40 6");
}

TEST_F(Sampling, ReadsRepeatsThatCompleteAGridAsLongForm) {
  const std::string grid = "0,5,1\n0,6,2\n1,5,3\n1,6,4\n";
  EXPECT_EQ(of(grid), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of(grid, "inputs=2,1"), "5 6 | 0 1 : 1 3 2 4");
  EXPECT_EQ(of(grid, "layout=columns outside=nan"), "0 0 1 1 : 5 1 6 2 5 3 6 4");
  EXPECT_EQ(of("0,0.3,1\n0,1,2\n1,0.30000000000000004,3\n1,1,4\n"), "0 1 | 0.3 1 : 1 2 3 4");
  EXPECT_CONTAINS(of("x,y,z\n" + grid + "2,5,7\n"), "t.csv:6:1: error: the grid has a hole: no row has x = 2, y = 6");
  EXPECT_CONTAINS(of("x,y,z\n" + grid + "0,5,7\n"), "t.csv:6:1: error: a second row has x = 0, y = 5");
}

TEST_F(Sampling, ShuffledLongFormGivesBackItsGrid) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<std::string> rows = {""};
    std::vector<std::string> axes(2 + trial % 3);
    for (std::string& axis : axes) {
      std::vector<double> knots = {random() % 9 - 4.5};
      for (auto more = 1 + random() % 3; more > 0; --more) knots.push_back(knots.back() + (1 + random() % 9) / 4.0);
      axis = fmt::to_string(fmt::join(knots, " "));
      for (const std::string& row : std::exchange(rows, {})) {
        for (const double knot : knots) rows.push_back(fmt::format("{}{},", row, knot));
      }
    }
    std::string expected = fmt::format("{} :", fmt::join(axes, " | "));
    for (std::string& row : rows) {
      const int first = random() % 3;
      const int second = random() % 1000;
      row += fmt::format("{},{}\n", first, second);
      expected += fmt::format(" {} {}", first, second);
    }
    std::shuffle(rows.begin(), rows.end(), random);
    ASSERT_EQ(of(fmt::to_string(fmt::join(rows, ""))), expected);
  }
}

TEST_F(Sampling, ReadsAMatrixWhateverItsCorner) {
  for (const char* top : {"x\\y,6,5\n", ",6,5\n", "6,5\n", "nan,6,5\n", "Torque,,\n,6,5\n"}) {
    EXPECT_EQ(of(std::string(top) + "1,10,20\n2,30,40\n"), "1 2 | 5 6 : 20 10 40 30") << top;
  }
  EXPECT_EQ(of("   6  5\n1 10 20\n2 30 40\n"), "1 2 | 5 6 : 20 10 40 30");
  EXPECT_EQ(of("0,6,5\n1,10,20\n2,30,40\n", "layout=matrix"), "1 2 | 5 6 : 20 10 40 30");
  EXPECT_CONTAINS(of("x,1,3,2\n1,0,0,0\n2,0,0,0\n"), "t.csv:1:7: error: y is 2 after 3");
  EXPECT_CONTAINS(of("x,1,2,3.O\n1,0,0,0\n2,0,0,0\n"), "t.csv:1:7: error: '3.O' is not a number");
  EXPECT_CONTAINS(of("x,1,2\n1,0,0\n2,0\n3,0,0\n"), "t.csv:3:4: error: this cell is empty");
  EXPECT_CONTAINS(of("x,1,2\n1,0,0\n2,0,0,0\n3,0,0\n"), "t.csv:3:7: error: this value has no knot above it");
}

TEST_F(Sampling, TakesEmptyCellsForHolesWhereThoseAreAllowed) {
  EXPECT_EQ(of("x,y\n0,1\n1,\n2,3\n", "holes=true"), "0 1 2 : 1 nan 3");
  EXPECT_EQ(of(",5,6\n1,,2\n2,3,4\n4,5,\n", "holes=true"), "1 2 4 | 5 6 : nan 2 3 4 5 nan");
}

TEST_F(Sampling, TakesTheMarksOfRAndOfSpreadsheetsForHoles) {
  const std::string rows = "\"\",\"x\",\"y\"\n\"1\",10,NA\n\"2\",20,5\n\"3\",35,#N/A\n\"4\",40,NA\n";
  EXPECT_EQ(of(rows, "holes=true"), "10 20 35 40 : nan 5 nan nan");
  EXPECT_CONTAINS(of(rows), "set holes = true");
  EXPECT_EQ(of("x,a,b\n0,5,6\n1,NA,3\n2,4,5\n", "holes=true"), "0 1 2 : 5 6 nan 3 4 5");
}

TEST_F(Sampling, TakesTheGroupedColumnsOfPandasForOutputs) {
  EXPECT_EQ(of("temp,20,20,30,30\nkind,a,b,a,b\nx,,,,\n5,1,2,3,4\n7,2,3,4,5\n"), "5 7 : 1 2 3 4 2 3 4 5");
}

TEST_F(Sampling, TakesMissingRowsOfAGridForHolesWhereThoseAreAllowed) {
  const std::string rows = "a,b,c\n1,10,5\n1,20,6\n2,20,7\n3,10,8\n";
  EXPECT_EQ(of(rows, "inputs=a,b holes=true"), "1 2 3 | 10 20 : 5 6 nan 7 8 nan");
  EXPECT_CONTAINS(of(rows, "inputs=a,b"), "or set holes = true");
  EXPECT_CONTAINS(of("a,b,c\n1,10,5\n2,20,6\n3,30,7\n4,40,8\n", "inputs=a,b holes=true"), "they make no grid");
}

TEST_F(Sampling, KeepsFirstRowsThatHaveWordsInOtherColumns) {
  const std::string rows = "size,a,b,c,d\n2,5,9,all,all\n4,6,9,all,3\n6,7,9,4,3\n8,8,9,4,3\n";
  EXPECT_EQ(of(rows, "inputs=size outputs=a"), "2 4 6 8 : 5 6 7 8");
  EXPECT_CONTAINS(of(rows), "t.csv:2:7: error: 'all' is not a number");
}

TEST_F(Sampling, ATransposedCurveHasARowForEachOutput) {
  EXPECT_EQ(of("1 2 3\n4 5 6\n", "layout=array domain=0,1 transposed=true"), "0 0.5 1 : 1 4 2 5 3 6");
  EXPECT_CONTAINS(of("1\n2\n3\n", "domain=0,1 transposed=true"), "these values are one list");
}

TEST_F(Sampling, ReadsAMatrixBehindEmptyColumns) {
  EXPECT_EQ(of(",,6,5\n,1,10,20\n,2,30,40\n"), "1 2 | 5 6 : 20 10 40 30");
}

TEST_F(Sampling, AsksAboutARowOfKnotsThatNothingMarks) {
  const std::string body = "1,10,20,30\n2,40,50,60\n4,70,80,90\n";
  for (const char* top : {"0,1000,2000,3000\n", "3,6,5,4\n"}) {
    EXPECT_CONTAINS(of(top + body), "choose with layout = \"matrix\" or layout = \"columns\"") << top;
  }
  EXPECT_EQ(of("0,4,5,6\n" + body, "layout=columns"), "0 1 2 4 : 4 5 6 10 20 30 40 50 60 70 80 90");
  EXPECT_CONTAINS(of("1 2 4 5 6\n9 8 7 6 5\n"), "axes = \"1\" and blocks = \"2\"");
  EXPECT_EQ(of("1 2 4 5 6\n9 8 7 6 5\n", "axes=1 blocks=2"), "1 2 4 5 6 : 9 8 7 6 5");
}

TEST_F(Sampling, ReadsOrdinaryColumnsHoweverRoughTheirNumbersAre) {
  EXPECT_EQ(of("0,0,1\n30,0.5,0.87\n60,0.87,0.5\n90,1,0\n"), "0 30 60 90 : 0 1 0.5 0.87 0.87 0.5 1 0");
  EXPECT_EQ(of("0,1000,2000\n10,1,2\n20,3,4\n"), "0 10 20 : 1000 2000 1 2 3 4");
  EXPECT_EQ(of("1,500,700,800\n2,5,7,8\n4,5,7,9\n"), "1 2 4 : 500 700 800 5 7 8 5 7 9");
}

TEST_F(Sampling, GivesTheCleanTableForWhatPandasAndRWrite) {
  for (const char* text :
       {",x,y\n0,0.5,5.0\n1,1.5,6.0\n2,3.0,4.0\n", ",0,1\n0,0.5,5.0\n1,1.5,6.0\n2,3.0,4.0\n",
        "\tx\ty\n0\t0.5\t5.0\n1\t1.5\t6.0\n2\t3.0\t4.0\n", ",0\n0.5,5.0\n1.5,6.0\n3.0,4.0\n",
        ",y\n0.5,5.0\n1.5,6.0\n3.0,4.0\n", ",Unnamed: 0,x,y\n0,0,0.5,5.0\n1,1,1.5,6.0\n2,2,3.0,4.0\n",
        "\"\",\"x\",\"y\"\n\"1\",0.5,5\n\"2\",1.5,6\n\"3\",3,4\n",
        "\"\";\"V1\";\"V2\"\n\"1\";0,5;5\n\"2\";1,5;6\n\"3\";3;4\n", ",x,y\n2,0.5,5.0\n0,1.5,6.0\n1,3.0,4.0\n",
        "\"x\" \"y\"\n\"1\" 0.5 5\n\"2\" 1.5 6\n\"3\" 3 4\n", "x\ty\n1\t0.5\t5\n2\t1.5\t6\n3\t3\t4\n"}) {
    EXPECT_EQ(of(text), "0.5 1.5 3 : 5 6 4") << text;
  }
  EXPECT_EQ(of("\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",3,4\n", "domain=0,1,5,6"), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of(",,0\n0.5,5,1\n0.5,6,2\n1.5,5,3\n1.5,6,4\n"), "0.5 1.5 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of(",x,5,6\n0,0.5,1,2\n1,1.5,3,4\n"), "0.5 1.5 | 5 6 : 1 2 3 4");
}

TEST_F(Sampling, CountsAnIndexAmongTheFilesColumns) {
  const std::string frame = ",x,y\n0,0.5,5\n1,1.5,6\n2,3,4\n";
  EXPECT_EQ(of(frame, "inputs=2 outputs=3"), "0.5 1.5 3 : 5 6 4");
  EXPECT_EQ(of(frame, "inputs=1 outputs=y"), "0 1 2 : 5 6 4");
}

TEST_F(Sampling, TakesAnUnnamedFirstColumnForKnotsUnlessItCountsTheRows) {
  EXPECT_EQ(of(",a,b\n0,1,5\n10,2,4\n20,4,6\n"), "0 10 20 : 1 5 2 4 4 6");
  EXPECT_EQ(of(",x,y\n2,0,5\n4,1.5,6\n9,3,4\n", "inputs=x"), "0 1.5 3 : 5 6 4");
  EXPECT_CONTAINS(of(",y\n1.0,10\n2.0,20\n3.0,50\n"), "choose with inputs = 1 or layout = \"array\"");
  EXPECT_EQ(of(",y\n1.0,10\n2.0,20\n3.0,50\n", "inputs=1"), "1 2 3 : 10 20 50");
  EXPECT_CONTAINS(of("\"\",\"x\",\"y\"\n\"2\",0.5,5\n\"4\",1.5,6\n\"5\",3,4\n"), "only row numbers before the input x");
  for (const char* filtered : {",x,y\n0,0.5,5\n2,1.5,6\n3,3,4\n", ",x,y\n2,0.5,5\n1,1.5,6\n0,3,4\n"}) {
    EXPECT_CONTAINS(of(filtered), "only row numbers before the input x") << filtered;
  }
  EXPECT_EQ(of(",5,6\n0,1,2\n1,3,4\n"), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of(",0,1\n0,1,2\n1,3,4\n", "layout=matrix"), "0 1 | 0 1 : 1 2 3 4");
  EXPECT_CONTAINS(of("id,a,b,v\n0,0,5,1\n1,1,5,2\n2,0,6,3\n3,1,6,4\n"), "only row numbers before the input a");
}

TEST_F(Sampling, LeavesOutASizeLineOnlyWhereItCannotBeData) {
  EXPECT_EQ(of("3 2\n10.0 1.5\n15.0 2.5\n70.0 4.0\n"), "10 15 70 : 1.5 2.5 4");
  EXPECT_EQ(of("3\n1.5\n2.5\n4.0\n"), "0 1 2 : 1.5 2.5 4");
  EXPECT_EQ(of("2 4\n5 3 1 2\n6 7 8 9\n"), "5 6 : 3 1 2 7 8 9");
  for (const char* text : {"3 2\n10 1\n20 4\n30 9\n", "3\n2.5\n1.5\n0.5\n", "2 3\n5 1 2\n6 7 8\n"}) {
    EXPECT_CONTAINS(of(text), "t.csv:1:1: error: this line may be data, or give the size of the table") << text;
  }
  EXPECT_EQ(of("3 2\n10 1\n20 4\n30 9\n", "header=true"), "10 20 30 : 1 4 9");
  EXPECT_EQ(of("3 2\n10 1\n20 4\n30 9\n", "header=false"), "3 10 20 30 : 2 1 4 9");
  EXPECT_EQ(of("3\n1.5\n2.5\n4.0\n", "layout=array"), "0 1 2 3 : 3 1.5 2.5 4");
}

TEST_F(Sampling, AsksWhetherAFirstRowNumbersTheColumns) {
  for (const char* text :
       {"0,1\n0.1,0.995\n0.2,0.98\n", "0,1\n400,0.21\n410,0.19\n", "0,1,2\n5,6,7\n8,9,9\n", "0\n1.5\n2.5\n"}) {
    EXPECT_CONTAINS(of(text), "or number the columns, as pandas does") << text;
  }
  EXPECT_CONTAINS(of("0,1\n4,2\n5,3\n", "inputs=1"), "or number the columns");
  EXPECT_EQ(of("0,1\n4,2\n5,3\n", "header=false"), "0 4 5 : 1 2 3");
  EXPECT_EQ(of("0,1,2\n4,2,7\n5,3,8\n", "header=true"), "4 5 : 2 7 3 8");
  EXPECT_EQ(of("0.0,1.0\n4,2\n5,3\n"), "0 4 5 : 1 2 3");
  EXPECT_EQ(of("0\n1\n4\n"), "0 1 2 : 0 1 4");
}

TEST_F(Sampling, ReachesATableInsideALargerFile) {
  const std::string pairs = "SOFT\nN 2\n\n1 0.5 4 8\n2 1.0 1 3\n\nHARD\nN 2\n\n1 0.5 9 20\n2 1.5 2 6\n";
  EXPECT_EQ(of(pairs, "lines=10-11 inputs=2 outputs=3"), "0.5 1.5 : 9 2");
  EXPECT_EQ(of(pairs, "lines=10- inputs=2 outputs=4"), "0.5 1.5 : 20 6");
  EXPECT_CONTAINS(of(pairs, "inputs=2"), "lines");
  EXPECT_CONTAINS(of(pairs, "lines=5-10 inputs=2 outputs=3"), "t.csv:7:");
  EXPECT_CONTAINS(of(pairs, "lines=10-20"), "has no line 20");
  EXPECT_EQ(of("x,y\n1,2\n3,4\n5,6\n7,8\n", "lines=1,4-5 outputs=y"), "5 7 : 6 8");

  const std::string wrapped = "a metal\n5 0.5\n0 1 2\n4 8\n9 9 9\n";
  EXPECT_EQ(of(wrapped, "lines=3-4 domain=0,4"), "0 1 2 3 4 : 0 1 2 4 8");
  EXPECT_EQ(of("From 0 1\n{\n1 2 3\n4 5 6\n}\n", "lines=3-4 domain=0,1 shape=2,3"), "0 1 : 1 2 3 4 5 6");
}

TEST_F(Sampling, GivesAFlatArrayItsShape) {
  EXPECT_EQ(of("float t[6] = {1, 2, 3, 4, 5, 6};", "shape=2,3", "t.c"), "0 1 | 0 1 2 : 1 2 3 4 5 6");
  EXPECT_EQ(of_file("t.c", "shape=2,3 transposed=true"), "0 1 2 | 0 1 : 1 4 2 5 3 6");
  EXPECT_EQ(of_file("t.c", "shape=2,3 members=0,1"), "0 1 2 : 1 2 3 4 5 6");
  EXPECT_CONTAINS(of_file("t.c", "shape=2,2"), "there are 6 values here, but shape asks for 2 x 2");
  EXPECT_EQ(of("1 2 3\n4\n", "shape=2,2 domain=0,1,5,6"), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of("SPILUT\n0 0 7\n0 1 8\n1 0 9\n1 1 6\n", "lines=2- outputs=3 shape=2,2 domain=0,2,0,4"),
            "0 2 | 0 4 : 7 8 9 6");
}

TEST_F(Sampling, TakesKnotsFromOtherFiles) {
  write("x.txt", "0\n1.5\n");
  write("y.npy", testing::npy_file("'|u1'", "(3,)", "\5\6\7"));
  const auto on_axes = [&](const std::string& values, const std::string& keys = "") {
    return of(values, "axis_files=x.txt,y.npy " + keys);
  };
  const std::string grid = "0 1.5 | 5 6 7 : 1 2 3 4 5 6";
  EXPECT_EQ(on_axes("1,2,3\n4,5,6\n"), grid);
  EXPECT_EQ(on_axes("1 2 3 4\n5 6\n"), grid);
  EXPECT_EQ(on_axes(",0,1,2\n0,1,2,3\n1,4,5,6\n"), grid);
  EXPECT_EQ(on_axes("1 4\n2 5\n3 6\n", "transposed=true"), grid);
  EXPECT_CONTAINS(on_axes("1 4\n2 5\n3 6\n"), "set transposed = true");
  EXPECT_CONTAINS(on_axes("1 2 3\n4 5\n"), "5 values start here, but axes of 2 x 3 knots need 6");
}

TEST_F(Sampling, AsksWhichWayRoundASquareGridOfMatlabIs) {
  write("t.m", "x = [0 1];\ny = [5 6];\nw = [7 8 9];\nZ = [1 2; 3 4];\nW = [1 2; 3 4; 5 6];\n");
  EXPECT_CONTAINS(of_file("t.m", "symbol=x,y,Z"), "set transposed = true if it is Z(y, x)");
  EXPECT_EQ(of_file("t.m", "symbol=x,y,Z transposed=true"), "0 1 | 5 6 : 1 3 2 4");
  EXPECT_EQ(of_file("t.m", "symbol=x,y,Z transposed=false"), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of_file("t.m", "symbol=x,w,W"), "0 1 | 7 8 9 : 1 3 5 2 4 6");
  EXPECT_EQ(of("x,5,6\n0,1,2\n1,3,4\n", "transposed=true"), "5 6 | 0 1 : 1 3 2 4");
}

TEST_F(Sampling, SaysWhichWayRoundItTookAnyOtherSquareGrid) {
  write("t.py", "x = [0, 1]\ny = [5, 6]\nz = [[1, 2], [3, 4]]\n");
  EXPECT_CONTAINS(load("t.py", "symbol=x,y,z").notes.at(0), "if it comes from meshgrid, set transposed = true");
  EXPECT_TRUE(load("t.py", "symbol=x,y,z transposed=false").notes.empty());
}

TEST_F(Sampling, ReadsTheVariablesThatOctaveSaves) {
  write("t.mat",
        "# Created by Octave 7.3.0\n"
        "# name: x\n# type: double_range\n# base, limit, increment\n0 1.2 0.5\n\n\n"
        "# name: n\n# type: scalar\n3\n\n\n"
        "# name: y\n# type: matrix\n# rows: 1\n# columns: 3\n 4 5 7\n\n\n"
        "# name: A\n# type: matrix\n# rows: 3\n# columns: 2\n 0 1\n 2 3\n 4 9\n\n\n"
        "# name: K\n# type: int32 matrix\n# ndims: 2\n 3 2\n  1\n  2\n  3\n  4\n  5\n  6\n\n\n"
        "# name: c\n# type: complex matrix\n# rows: 1\n# columns: 2\n (1,2) (3,4)\n");
  EXPECT_EQ(of_file("t.mat", "symbol=x,y"), "0 0.5 1 : 4 5 7");
  EXPECT_EQ(of_file("t.mat", "symbol=A"), "0 2 4 : 1 3 9");
  EXPECT_EQ(of_file("t.mat", "symbol=x,K"), "0 0.5 1 : 1 4 2 5 3 6");
  EXPECT_CONTAINS(of_file("t.mat", "symbol=c"), "t.mat:41:1: error: 'c' is a complex matrix");
  EXPECT_CONTAINS(of_file("t.mat"), "several arrays: x[1][3], y[1][3], A[3][2], K[3][2], c");
}

TEST_F(Sampling, NamesTheFieldsOfOctavesStructs) {
  const auto vector = [](const std::string& name, const char* values) {
    return "# name: " + name + "\n# type: matrix\n# rows: 1\n# columns: 2\n" + values + "\n\n\n";
  };
  write("t.txt",
        "# Created by Octave 7.3.0\n# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n# length: 2\n"
        "# name: c\n# type: cell\n# rows: 1\n# columns: 1\n" +
            vector("<cell-element>", " 8 9") + vector("y", " 4 5") + vector("y", " 0 1"));
  EXPECT_EQ(of_file("t.txt", "symbol=y,s.y"), "0 1 : 4 5");
}

TEST_F(Sampling, RefusesACompressedFile) { EXPECT_CONTAINS(of("\x1f\x8b\x08"), "this file is compressed"); }

TEST_F(Sampling, ReadsJson) {
  const auto json = [&](const std::string& text, const std::string& keys = "") { return of(text, keys, "t.json"); };
  EXPECT_EQ(json(R"({"name": "a", "c": {"x": [0, 1.5], "y": [5, 6]}})", "symbol=/c/x,/c/y"), "0 1.5 : 5 6");
  EXPECT_EQ(json(R"([[0, 5], [1.5, 6]])", "layout=columns"), "0 1.5 : 5 6");
  EXPECT_EQ(json(R"({"xy": [[0, 1.5], [5, 6]]})", "symbol=/xy/0,/xy/1"), "0 1.5 : 5 6");
  EXPECT_EQ(json(R"([{"x": 0, "y": 5}, {"x": 1.5, "y": 6}])", "symbol=/*/x,/*/y"), "0 1.5 : 5 6");
  EXPECT_EQ(json(R"({"y": {"10": 6, "9": 5}})", "symbol=/y/keys,/y"), "9 10 : 5 6");
  EXPECT_CONTAINS(json(R"({"x": [0, 1], "y": [5, null]})", "symbol=/x,/y"), "t.json:/y[1]: error: at x = 1, y is nan");
  EXPECT_CONTAINS(json(R"({"y": [5, "6"]})"), "entry 1 of '/y', counted from 0, is a JSON string");
  EXPECT_CONTAINS(json(R"({"y": [[5, 6], [7]]})", "symbol=/y"), "the rows of '/y' differ in length");
  EXPECT_CONTAINS(json(R"({"y": [5, 6]})", "symbol=/z"), "no array named '/z'\nnote: its arrays are /y[2]");
  EXPECT_CONTAINS(json("[5,\n 6,]"), "t.json:2:4: error: this is not valid JSON");
  EXPECT_CONTAINS(json(std::string(100, '[') + std::string(100, ']')), "nesting limit");
}

TEST_F(Sampling, AsksAboutCellsThatMayBeOneNumber) {
  EXPECT_CONTAINS(of("x\ty\n1 200\t5\n2 400\t6\n"), "t.csv:2:3: error: '200' may be a cell, or the rest of the number");
  EXPECT_CONTAINS(of("5,1,025.5\n7,1,234.5\n"), "'025.5' may be a cell");
  EXPECT_CONTAINS(of("0,5,10,25\n1,5,13,05\n"), "'05' may be a cell");
  EXPECT_EQ(of("1,010\n2,020\n", "delimiter=,"), "1 2 : 10 20");
  EXPECT_CONTAINS(of("Wert\n0,5\n1,25\n"), "one number with a decimal comma, or two");
  EXPECT_EQ(of("Wert\n0,5\n1,25\n", "decimal=,"), "0 1 : 0.5 1.25");
  EXPECT_CONTAINS(of("0 - 2.5\n1 - 2\n"), "'-' is not a number");
}

TEST_F(Sampling, RefusesLongFormWhoseCurvesHaveTheirOwnKnots) {
  EXPECT_CONTAINS(of("T,x,y\n300,0,1\n300,1.5,2\n400,0.5,4\n400,2,5\n"), "the grid has a hole");
}

TEST_F(Sampling, ReadsTheEdgesOfAnAttenuationTable) {
  EXPECT_EQ(of("   1.0E-03 5.2E+03\n   2.5E-03 8.0E+02\nM5 2.5E-03 1.4E+03\n   3.0E-03 1.9E+03\n"),
            "0.001 0.0025 0.0025 0.003 : 5200 800 1400 1900");
  EXPECT_CONTAINS(of("1 5\n2 8\nabout 3 1\n4 9\n"), "'about' is not a number");
}

TEST_F(Sampling, ReadsLabelledRowsAsAxesAndBlocks) {
  EXPECT_EQ(of("x,0,1.5,3\ny,10,12,19\n", "axes=1 blocks=2"), "0 1.5 3 : 10 12 19");
  EXPECT_EQ(load("t.csv", "axes=1 blocks=2").outputs, std::vector<std::string>{"y"});
}

TEST_F(Sampling, TakesAnEndMarkForAFooter) { EXPECT_EQ(of("1 5\n2 6\nEND\n"), "1 2 : 5 6"); }

TEST_F(Sampling, ReadsAxesAndBlocksFromTheirLines) {
  const std::string file = "# pitch\n5 6 7\n# speed\n1\n2\n# lift\n1 2 3\n4 5 6\n\n7 8\n9\n10 11\n12\n";
  EXPECT_EQ(of(file, "axes=4-5,2 blocks=7-8,10-13"), "1 2 | 5 6 7 : 1 7 2 8 3 9 4 10 5 11 6 12");
  EXPECT_EQ(load("t.csv", "axes=4-5,2 blocks=7-8").axes[1].name, "pitch");
  EXPECT_CONTAINS(of(file, "axes=2,4-5 blocks=7-8"), "set transposed = true");
  EXPECT_CONTAINS(of(file, "axes=4-5,2 blocks=7"), "t.csv:7:1: error: 3 values start here");
  EXPECT_CONTAINS(of(file, "axes=4-5,2 blocks=7-80"), "has no line 80");
  EXPECT_CONTAINS(of(file), "or with axes and blocks");
}

TEST_F(Sampling, GivesABareArrayItsDomain) {
  EXPECT_EQ(of("10\n20\n40\n"), "0 1 2 : 10 20 40");
  EXPECT_EQ(load("t.csv").interpolation, Interpolation::index);
  EXPECT_EQ(of("10 20 40\n", "domain=4,0"), "0 2 4 : 40 20 10");
  EXPECT_EQ(load("t.csv", "domain=0,1").interpolation, Interpolation::linear);
  EXPECT_EQ(of("1 2\n3 4\n", "domain=0,1,5,6"), "0 1 | 5 6 : 1 2 3 4");
  EXPECT_EQ(of("1 2\n3 4\n", "domain=0,1 layout=array"), "0 1 : 1 2 3 4");
  EXPECT_CONTAINS(of("1 2\n3 4\n", "domain=0,1"), "has its own knots");
  EXPECT_CONTAINS(of("1\n2\n", "domain=0,1,2"), "two numbers for each axis");
}

TEST_F(Sampling, ClosesAPeriodOnlyWhenTheTableWraps) {
  EXPECT_EQ(of("1\n2\n", "domain=0,4 endpoint=false outside=wrap"), "0 2 4 : 1 2 1");
  EXPECT_EQ(of("1\n2\n", "domain=0,4 endpoint=false"), "0 2 : 1 2");
  EXPECT_EQ(of("1 2\n3 4\n", "domain=0,2,0,2 endpoint=false outside=wrap"), "0 1 2 | 0 1 2 : 1 2 1 3 4 3 1 2 1");
  EXPECT_EQ(of("x,y\n0,1\n120,2\n240,3\n", "endpoint=false outside=wrap"), "0 120 240 360 : 1 2 3 1");
  EXPECT_CONTAINS(of("1\n2\n", "domain=0,4 outside=wrap"), "wrap needs to know where the period ends");
  EXPECT_CONTAINS(of("x,y\n0,1\n100,2\n240,3\n", "endpoint=false outside=wrap"), "not evenly spaced");
}

TEST_F(Sampling, ReadsArraysOfSourceCodeAndNumPy) {
  write("t.h",
        "double x[] = {1, 2, 4}; double y[] = {5, 6}; short f[3] = {7, 8};\n"
        "float z[3][2] = {{1, 10}, {2, 20}, {3, 30}};\n");
  EXPECT_EQ(of_file("t.h", "symbol=f"), "0 1 2 : 7 8 0");
  EXPECT_EQ(load("t.h", "symbol=f").type, Scalar::i16);
  EXPECT_EQ(of_file("t.h", "symbol=x,f"), "1 2 4 : 7 8 0");
  EXPECT_EQ(of_file("t.h", "symbol=x,f domain=0,2"), "0 1 2 : 1 7 2 8 4 0");
  EXPECT_EQ(of_file("t.h", "symbol=x,y,z"), "1 2 4 | 5 6 : 1 10 2 20 3 30");
  EXPECT_EQ(of_file("t.h", "symbol=x,z"), "1 2 4 : 1 10 2 20 3 30");
  EXPECT_EQ(of_file("t.h", "symbol=z layout=columns"), "1 2 3 : 10 20 30");
  EXPECT_EQ(of_file("t.h", "symbol=y,x,z"), "5 6 | 1 2 4 : 1 2 3 10 20 30");
  EXPECT_CONTAINS(of_file("t.h", "symbol=x,x,z"), "z[3][2] does not fit axes of 3 x 3 knots");
  EXPECT_CONTAINS(of_file("t.h"), "several arrays: x[3], y[2], f[3], z[3][2]");
  EXPECT_EQ(of(testing::npy_file("'|u1'", "(2, 2)", "\1\2\3\4"), "domain=0,1,0,2", "t.NPY"), "0 1 | 0 2 : 1 2 3 4");
}

TEST_F(Sampling, ReadsAFamily) {
  write("m08.csv", "0,1\n1,2\n");
  write("m09.csv", "1,4\n0,3\n");
  write("m10.csv", "0,1\n2,2\n");
  EXPECT_EQ(of_file("m{:02}.csv", "members=8,9"), "0 1 : 1 2 3 4");
  EXPECT_EQ(load("m{:02}.csv", "members=8,9").first_member, 8);
  EXPECT_EQ(of_file("m09.csv,m08.csv"), "0 1 : 3 4 1 2");
  EXPECT_EQ(of("float t[2][3] = {1, 2, 3, 4, 5, 6};", "members=0,1 domain=0,2", "t.c"), "0 1 2 : 1 2 3 4 5 6");
  EXPECT_EQ(load("m{:02}.csv", "members=8,10").member_knots,
            (std::vector<std::vector<double>>{{0, 1}, {0, 1}, {0, 2}}));
  write("g0.csv", "x/y,0,1\n0,1,2\n1,3,4\n");
  write("g1.csv", "x/y,0,1\n0,1,2\n2,3,4\n");
  EXPECT_CONTAINS(of_file("g{}.csv", "members=0,1"), "g1.csv:3:1: error: the knots of x differ");
  EXPECT_CONTAINS(of_file("m{}.csv"), "as in members = [0, 99]");
  EXPECT_CONTAINS(of_file("m08.csv", "members=0,9"), "members needs {} in source");
}

TEST_F(Sampling, TheInverseOfLinesExchangesInputAndOutput) {
  EXPECT_EQ(of("x,y\n0,10\n1,20\n2,40\n", "inverse=x"), "10 20 40 : 0 1 2");
  EXPECT_EQ(of("x,y\n0,9\n1,5\n2,5\n3,5\n4,1\n", "inverse=1"), "1 5 5 9 : 4 3 1 0");
  EXPECT_EQ(of("x,y\n0,1\n1,2\n1,3\n2,4\n", "inverse=1"), "1 2 3 4 : 0 1 1 2");
}

TEST_F(Sampling, OnlyTheAxesThatWrapGetAClosingKnot) {
  EXPECT_EQ(of("x/y,0,1\n0,1,2\n5,3,4\n", "endpoint=false outside=wrap,clamp"), "0 5 10 | 0 1 : 1 2 3 4 1 2");
}

TEST_F(Sampling, TakesDoubleByDefaultWhereFloatDoesNotHoldTheTable) {
  const auto type_of = [&](const std::string& text, const std::string& keys = "", const std::string& name = "t.csv") {
    write(name, text);
    return load(name, keys).type;
  };
  for (const char* rows : {"1700000000.0,12\n1700000384.0,13\n",  // Unix times
                           "2451545.0,1\n2451546.0,2\n",          // Julian days
                           "2143.271,0\n2143.281,1\n",            // wavenumbers
                           "1.0,0\n1.00000001,0\n2,1\n",          // knots that would merge
                           "0,1\n1,16777217\n", "0,101325.01\n1,101325.02\n", "0,1e39\n1,0\n", "0,1e-50\n1,2e-50\n"}) {
    EXPECT_EQ(type_of(std::string("x,y\n") + rows), Scalar::f64) << rows;
    EXPECT_CONTAINS(load("t.csv").notes.back(), "took the type double, since float") << rows;
  }
  for (const char* rows : {"273.15,1\n274.15,2\n", "0,1\n1,2e-50\n", "0,5.1\n1,5.1\n", "1e-5,900\n1,30\n2e7,1\n"}) {
    EXPECT_EQ(type_of(std::string("x,y\n") + rows), Scalar::f32) << rows;
  }
  EXPECT_EQ(type_of("float t[] = {1, 2};", "domain=0,1", "t.c"), Scalar::f32);
  EXPECT_EQ(type_of("float t[] = {1, 2};", "domain=1700000000,1700000300", "t.c"), Scalar::f64);
  EXPECT_EQ(type_of("2451545.0,1\n2451546.0,2\n", "type=float"), Scalar::f32);
}

TEST_F(Sampling, RefusesWhatAChosenTypeWouldLose) {
  EXPECT_CONTAINS(of("1.0,0\n1.00000001,1\n", "type=float"),
                  "t.csv:2:1: error: column 1 is 1.00000001, which a float cannot tell");
  EXPECT_EQ(of("0,1\n1,16777217\n", "type=float"), "0 1 : 1 16777217");
  EXPECT_CONTAINS(of("0,1e39\n1,0\n", "type=float"), "too large for a float");
  EXPECT_CONTAINS(of("65520\n", "type=half"), "too large for a half");
  EXPECT_CONTAINS(of("255\n256\n", "type=uint8"), "t.csv:2:1: error: at x = 1, value is 256, but uint8 holds");
  EXPECT_CONTAINS(of("-128\n0.5\n", "type=int8"), "whole numbers from -128 to 127");
}

TEST_F(Sampling, PointsAtEveryBadCell) {
  EXPECT_CONTAINS(of("1,2.O\n2,3\n3,4\n"), "t.csv:1:3: error: '2.O' is not a number");
  EXPECT_CONTAINS(of("1,5%\n2,6%\n"), "t.csv:1:3: error: '5%' is not a number");
  EXPECT_CONTAINS(of("1,5%\n2,6%\n"), "whether 5% is 5 or 0.05");
  EXPECT_CONTAINS(of("x,y\n1%,5%\n"), "t.csv:2:1: error: '1%' is not a number");
  EXPECT_CONTAINS(of("x,y,z\n0,-,1\n1,-,2\n2,4,1\n"), "t.csv:2:3: error: '-' is not a number");
  EXPECT_CONTAINS(of("x,y,z\n0,1,4\n5,2,(5)\n9,4,(6)\n"), "t.csv:3:5: error: '(5)' is not a number");
  EXPECT_CONTAINS(of("x;y;z\n0;1;4\n5;2;01. Mai\n9;4;02. Mai\n"), "t.csv:3:5: error: '01. Mai' is not a number");
  EXPECT_CONTAINS(of("1,2,3\n2,,3\n3,4,5\n"), "t.csv:2:3: error: this cell is empty");
  EXPECT_CONTAINS(of("1,2,\n2,3,4\n3,2,5\n"), "t.csv:1:5: error: this cell is empty");
  EXPECT_CONTAINS(of("x,y,z\n1,2\n2,3,4\n3,2,5\n"), "t.csv:2:4: error: this cell is empty");
  EXPECT_CONTAINS(of("x,y\n1,2\n2,3,5\n3,4\n", "outputs=y"), "t.csv:3:5: error: this row has 3 cells");
  EXPECT_CONTAINS(of("1 2 3\n2 4\n3 4 5\n", "outputs=2"), "t.csv:2:4: error: this row has 2 cells");
  EXPECT_CONTAINS(of("x,y\n1,5,2,5\n2,5,3,5\n"), "if some commas are decimal marks");
  EXPECT_CONTAINS(of("1,2\n2,3\nTotal,5\n"), "t.csv:3:1: error: 'Total' is not a number");
  EXPECT_CONTAINS(of("x,y\n1,2\n2,nan\n"), "t.csv:3:3: error: at x = 2, y is nan, which cannot be interpolated");
  EXPECT_CONTAINS(of("x,y\n0,2\n2,3\n", "interpolation=logx"), "t.csv:2:1: error: x is 0, which has no logarithm");
  EXPECT_CONTAINS(of("x,y\n1,2\n2,-1\n", "interpolation=loglog"),
                  "t.csv:3:3: error: at x = 2, y is -1, which has no log");
  EXPECT_CONTAINS(of("x,y\n1,2\n", "interpolation=natural"), "only one knot");
  EXPECT_CONTAINS(of("x,y\n"), "holds no rows of numbers");
}

TEST_F(Sampling, ADamagedFileGivesAWholeGridOrAnError) {
  struct Seed {
    std::string name, text, keys;
  };
  const std::vector<Seed> seeds = {
      {"t.csv", "Title,\nx,\"y, z\",note\n-,m,\n1,2.5,a # b\n2,3D-1,\n2,0x10,c\n4,1,\n", ""},
      {"t.csv", "sep=;\nx\\y;6;5,5\n1;1.000,5;2\n2;3;4\n", ""},
      {"t.csv", "4\n0 5 1\n0 6 2\n1 5 3\n1 6 4\n", "outside=wrap endpoint=false"},
      {"t.csv", "\t1\t2\n1\t2\t3\n2\t4\t5\n", "layout=matrix header=true"},
      {"t.csv", "a,b\n1,2\n3,4\n", "domain=0,1 outputs=b"},
      {"t.csv", "1 2\n3 4\n", "layout=array type=int8"},
      {"t.csv", "# x\n1 2\n5 6\n1 2\n3 4\n", "axes=2,3 blocks=4-5"},
      {"t.cube", "TITLE \"a\"\nLUT_1D_SIZE 2\nDOMAIN_MAX 1 2 3\n0 0 0\n1 1 1\n", ""},
      {"t.npy", testing::npy_file("'<f2'", "(2, 2)", "abcdefgh", "True"), "domain=0,1"}};
  const std::string letters = "0123456789\n\n\n,,;;\t\t  \"\"#%!|.-+eDxn()'\xa0\xe2";
  std::mt19937 random(3);
  for (int trial = 0; trial < 1500; ++trial) {
    Seed seed = seeds[trial % seeds.size()];
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
      const std::size_t at = random() % (seed.text.size() + 1);
      const std::size_t removed = random() % 2 == 0 ? random() % 12 : 0;
      const std::size_t added = random() % 2;
      seed.text.replace(at, removed, added, letters[random() % letters.size()]);
    }
    if (of(seed.text, seed.keys, seed.name).find(": error: ") != std::string::npos) continue;
    const Samples samples = load(seed.name, seed.keys);
    std::size_t size = samples.axes.empty() ? 0 : samples.outputs.size();
    for (const Axis& axis : samples.axes) {
      ASSERT_TRUE(std::ranges::is_sorted(axis.knots)) << seed.text;
      size *= all_knots(samples, axis).size();
    }
    ASSERT_EQ(samples.values.size(), size) << seed.text;
    ASSERT_TRUE(std::ranges::all_of(samples.values, &read::Number::is_number)) << seed.text;
  }
}

TEST_F(Sampling, RefusesKeysThatCannotApply) {
  EXPECT_CONTAINS(of("0,1\n1,2\n", "symbol=a"), "symbol does not apply to a file of rows of text");
  EXPECT_CONTAINS(of("0,1\n1,2\n", "endpoint=false"), "endpoint does not apply");
  EXPECT_CONTAINS(of("0,1\n1,2\n", "inputs=3"), "has no column '3'");
  EXPECT_CONTAINS(of("x,1,2\n0,1,1\n1,2,2\n", "layout=matrix outputs=2"), "outputs does not apply to a matrix");
  EXPECT_CONTAINS(of("", "delimiter=;", "t.cube"), "delimiter does not apply to a .cube file");
  EXPECT_CONTAINS(of("", "header=true", "t.npy"), "header does not apply to a file of arrays");
}

}  // namespace
}  // namespace warptab::lut
