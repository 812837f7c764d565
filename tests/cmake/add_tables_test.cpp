// The build follows the tables, under Make and under Ninja.
#include "cmake/consumer.hpp"

namespace warptab::testing {
namespace {

class AddTables : public ::testing::TestWithParam<const char*>, protected Consumer {
 protected:
  void SetUp() override {
    install("installed");
    must("mv installed 'moved prefix'");
    configure("moved prefix", std::string("-G ") + (GetParam() == std::string("Make") ? "'Unix Makefiles'" : "Ninja"));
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

INSTANTIATE_TEST_SUITE_P(Under, AddTables, ::testing::Values("Make", "Ninja"),
                         [](const auto& info) { return info.param; });

TEST(AddTablesOptions, ServesEachConfigurationOfAMultiConfigBuild) {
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

TEST(AddTablesOptions, CrossCompilingTakesAHostExecutable) {
  const Consumer consumer("add_subdirectory(\"" + source_path("").string() + "\" warptab)");
  const std::string configure = "cmake -S . -B build -G Ninja -DCMAKE_SYSTEM_NAME=Linux";
  EXPECT_CONTAINS(consumer.scratch.run(configure).err, "set WARPTAB_EXECUTABLE");
  consumer.must(configure + " -DWARPTAB_EXECUTABLE=" + quoted(build_root() / "bin/warptab"));
  EXPECT_EQ(consumer.build().find("object warptab/"), std::string::npos) << "warptab itself was compiled";
  EXPECT_EQ(consumer.result(), "0.25 0.25");
}

TEST(AddTablesOptions, Jinja2IsCheckedAtConfigureTimeAndThatPythonIsUsed) {
  const Consumer consumer;
  consumer.install("prefix");
  consumer.scratch.write("hidden/jinja2.py", "raise ImportError\n");
  EXPECT_CONTAINS(
      consumer.scratch
          .run("PYTHONPATH=\"$PWD/hidden\" cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"")
          .err,
      "needs a Python with Jinja2");
  consumer.configure("prefix");
  consumer.must("WARPTAB_PYTHON=/no/python cmake --build build");
  EXPECT_EQ(consumer.result(), "0.25 0.25");
}

}  // namespace
}  // namespace warptab::testing
