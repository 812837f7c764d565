// The build follows the tables, under Make and under Ninja.
#include "cmake/consumer.hpp"

namespace warptab::testing {
namespace {

class AddTablesOptions : public ::testing::TestWithParam<std::string>, protected Consumer {
 protected:
  static std::string generator() { return GetParam() == "Make" ? "-G 'Unix Makefiles'" : "-G Ninja"; }
};

/// Starts from a finished build.
class AddTables : public AddTablesOptions {
 protected:
  void SetUp() override {
    install("installed");
    must("mv installed 'moved prefix'");
    configure("moved prefix", generator());
    ASSERT_EQ(work(), "generate first second");
    ASSERT_EQ(result(), "0.25 0.25");
  }

  /// Builds, checks that a second build then does nothing, and says what the first did.
  std::string work() const {
    const std::string first = steps(build());
    const std::string again = build();
    for (const char* step : {"Generating", "Building", "Linking"})
      EXPECT_EQ(again.find(step), std::string::npos) << again;
    return first;
  }

  static std::string steps(const std::string& log) {
    std::string done;
    for (const auto& [mark, step] : {std::pair{"Generating tables", " generate"},
                                     {"uses_first.cpp.o", " first"},
                                     {"uses_second.cpp.o", " second"}}) {
      if (log.find(mark) != std::string::npos) done += step;
    }
    return done.empty() ? done : done.substr(1);
  }

  void name_second_source(const std::string& name, const std::string& more = "") const {
    scratch.write("tables/tables.toml",
                  "[sobol.first]\nsource = 'first.txt'\n[sobol.second]\nsource = '" + name + "'\n" + more);
  }
};

TEST_P(AddTables, AnEditRebuildsExactlyItsDependants) {
  scratch.write("tables/second table.txt", small_table(1));
  EXPECT_EQ(work(), "generate second");
  EXPECT_EQ(result(), "0.25 0.75");

  for (const char* input :
       {"tables/first.txt", "moved prefix/bin/warptab", "moved prefix/share/warptab/templates/sobol.cuh.j2"}) {
    must("touch " + quoted(input));
    EXPECT_EQ(work(), "generate") << input;
  }

  scratch.write("tables/first.txt", "d s a m_i\n2 1 0 one\n");
  EXPECT_NE(scratch.run("cmake --build build").status, 0);
  EXPECT_NE(scratch.run("cmake --build build").status, 0) << "a failed run was accepted";
  scratch.write("tables/first.txt", small_table(1));
  EXPECT_EQ(work(), "generate first");
  EXPECT_EQ(result(), "0.75 0.75");
}

TEST_P(AddTables, RecoversFromDeletedHeadersRenamedInputsAndChangedManifests) {
  must("rm build/tables/tables.warptab/include/first.cuh");
  EXPECT_EQ(work(), "generate first");

  for (const std::string name : {"renamed.txt", "a$b #c.txt", "a;b=(50%) & é?.txt"}) {
    must("rm -f 'tables/second table.txt' tables/renamed.txt tables/a*.txt");
    scratch.write("tables/" + name, small_table(3));
    name_second_source(name);
    work();
    scratch.write("tables/" + name, small_table(1));
    EXPECT_EQ(work(), "generate second") << name;
    EXPECT_EQ(result(), "0.25 0.75") << name;
  }

  name_second_source("first.txt", "[sobol]\n\"third\" = { source = 'third.txt' }\n");
  scratch.write("tables/third.txt", small_table(3));
  use("second", "third");
  work();
  scratch.write("tables/third.txt", small_table(1));
  EXPECT_EQ(work(), "generate second");
  EXPECT_EQ(result(), "0.25 0.75");

  scratch.write("build/tables/tables.warptab/include/mine.cuh", "");
  name_second_source("first.txt");
  use("second", "second");
  work();
  EXPECT_EQ(must("LC_ALL=C ls build/tables/tables.warptab/include | xargs"),
            "first.cu first.cuh mine.cuh second.cu second.cuh\n");
}

TEST_P(AddTables, FollowsAnotherManifestAtAnOddPathAndFilesThatAppearLater) {
  const std::string odd = "tables/a;b $c #[d]";
  scratch.write(odd + "/templates/unused.txt", "");
  scratch.write(odd + "/table.txt", small_table(1));
  const std::string manifest = "sobol = { first = { source = 'table.txt' }, second.source = '../first.txt' }\n";
  scratch.write(odd + "/tables.toml", manifest + "lut.gone = { formula = 'x', domain = [0, 1], tolerance = 1e-3 }\n");
  scratch.write("tables/CMakeLists.txt", "warptab_add_tables(tables MANIFEST [=[../" + odd +
                                             "/tables.toml]=] TEMPLATES [=[../" + odd + "/templates]=])");
  work();
  EXPECT_EQ(result(), "0.75 0.25");

  scratch.write(odd + "/tables.toml", manifest);
  EXPECT_EQ(work(), "generate");
  EXPECT_FALSE(std::filesystem::exists(scratch / "build/tables/tables.warptab/include/gone.cuh"));
  scratch.write(odd + "/tables.lock", "format = 1\n");
  EXPECT_EQ(work(), "generate");
  scratch.write(odd + "/templates/sobol.cuh.j2", "{% include 'warptab/sobol.cuh.j2' %}// mine\n");
  EXPECT_EQ(work(), "generate first second");
}

TEST_P(AddTablesOptions, RestsInABuildFolderWithPunctuation) {
  install("prefix");
  must("mkdir \"Tom's (a&b)\" && mv CMakeLists.txt app tables Tom*");
  must("cd Tom* && cmake -S . -B build -DCMAKE_PREFIX_PATH=" + quoted(scratch / "prefix") + " " + generator());
  const std::string generate = "cmake --build Tom*/build --target tables_generate";
  EXPECT_CONTAINS(must(generate), "Generating tables");
  EXPECT_EQ(must(generate).find("Generating tables"), std::string::npos);
  EXPECT_CONTAINS(must("touch Tom*/tables/first.txt && " + generate), "Generating tables");
}

TEST(MultiConfig, EachConfigurationFollowsTheTables) {
  const Consumer consumer;
  consumer.install("prefix");
  consumer.configure("prefix", "-G 'Ninja Multi-Config'");
  consumer.must("cmake --build build --config Debug");
  consumer.scratch.write("tables/first.txt", small_table(1));
  for (const std::string config : {"Release", "Debug"}) {
    consumer.must("cmake --build build --config " + config);
    EXPECT_EQ(consumer.must("build/app/" + config + "/app"), "0.75 0.25");
    EXPECT_CONTAINS(consumer.must("cmake --build build --config " + config), "no work to do");
  }
}

class EmbeddedTablesSlow : public AddTablesOptions {};

TEST_P(EmbeddedTablesSlow, CrossCompilingTakesAHostExecutableAndNoneOfItsLibraries) {
  write_project("add_subdirectory(\"" + source_path("").string() + "\" warptab)");
  const std::string configure = "cmake -S . -B build -DCMAKE_SYSTEM_NAME=Linux " + generator();
  EXPECT_CONTAINS(scratch.run(configure).err, "set WARPTAB_EXECUTABLE");
  must("rm -r build && " + configure + " -DWARPTAB_EXECUTABLE=" + quoted(build_root() / "bin/warptab"));
  EXPECT_EQ(scratch.read("build/CMakeCache.txt").find("WARPTAB_BOOST"), std::string::npos);
  EXPECT_EQ(build().find("object warptab/"), std::string::npos) << "warptab itself was compiled";
  EXPECT_EQ(result(), "0.25 0.25");
}

TEST_P(AddTablesOptions, Jinja2IsCheckedAtConfigureTimeAndThatPythonIsUsed) {
  install("prefix");
  scratch.write("hidden/jinja2.py", "raise ImportError\n");
  const std::string hidden = "PYTHONPATH=\"$PWD/hidden\" cmake -S . -B build -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" ";
  EXPECT_CONTAINS(scratch.run(hidden + generator()).err, "needs a Python with Jinja2");
  configure("prefix", generator());
  must("WARPTAB_PYTHON=/no/python cmake --build build");
  EXPECT_EQ(result(), "0.25 0.25");
}

const auto generators = ::testing::Values("Make", "Ninja");
const auto generator_name = [](const auto& tested) { return tested.param; };
INSTANTIATE_TEST_SUITE_P(Under, AddTables, generators, generator_name);
INSTANTIATE_TEST_SUITE_P(Under, AddTablesOptions, generators, generator_name);
INSTANTIATE_TEST_SUITE_P(Under, EmbeddedTablesSlow, generators, generator_name);

TEST(TableNames, AreFoundInEverySpellingOfToml) {
  const Scratch scratch;
  scratch.write("names.cmake", "cmake_policy(VERSION 3.24)\ninclude(\"" +
                                   source_path("cmake/warptab_table_names.cmake").string() +
                                   "\")\n_warptab_table_names(names saved.toml)\nmessage(\"${names}\")\n");
  const std::string manifest = quoted(source_path("tests/cmake/fixtures/spellings.toml"));
  for (const std::string save : {"cat", "iconv -f UTF-8 -t UTF-16", "sed 's/$/\\r/'", "tr '\\n' '\\r'"}) {
    EXPECT_EQ(scratch.run(save + " <" + manifest + " >saved.toml && cmake -P names.cmake").err, "a;b;c;d;e;f;OFF\n")
        << save;
  }
}

}  // namespace
}  // namespace warptab::testing
