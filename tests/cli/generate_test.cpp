// What `warptab generate` does with its output folder, in good runs and in failing ones.
#include <map>

#include "support/support.hpp"

namespace warptab::testing {
namespace {

namespace fs = std::filesystem;

std::string sobol_table(const std::string& name, int dimensions, const std::string& keys = "") {
  return "[sobol." + name + "]\nsource = 'joe-kuo'\ndimensions = " + std::to_string(dimensions) + "\n" + keys + "\n";
}

class Generate : public ::testing::Test {
 protected:
  void SetUp() override {
    scratch.write("tables.toml", sobol_table("a", 2) + sobol_table("b", 3));
    ASSERT_EQ(generate().status, 0);
    first = output();
  }

  Outcome generate(const std::string& options = "", const std::string& before = "") const {
    return scratch.run(before + " warptab generate tables.toml -o out " + options);
  }

  std::map<std::string, std::string> output() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(scratch / "out")) files[entry.path().filename()] = read_file(entry);
    return files;
  }

  /// One error, status 2, and the earlier output whole.
  void expect_refusal(const Outcome& outcome, const std::string& message) const {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, message);
    EXPECT_EQ(outcome.err.find("error:"), outcome.err.rfind("error:")) << outcome.err;
    EXPECT_EQ(outcome.err.find("Traceback"), std::string::npos) << outcome.err;
    EXPECT_EQ(outcome.err.find('\033'), std::string::npos) << "colour is for terminals";
    EXPECT_TRUE(output() == first);
  }

  Scratch scratch;
  std::map<std::string, std::string> first;
};

TEST_F(Generate, GivesTheSameBytesFromAnyFolder) {
  ASSERT_EQ(scratch.run("cd out && warptab generate \"$PWD/../tables.toml\" -o . --check").status, 0);
}

TEST_F(Generate, LeavesUnchangedFilesUntouched) {
  const auto written = fs::last_write_time(scratch / "out/a.cuh");
  scratch.write("tables.toml", sobol_table("a", 2) + sobol_table("b", 4));
  ASSERT_EQ(generate().status, 0);
  EXPECT_EQ(fs::last_write_time(scratch / "out/a.cuh"), written);
  EXPECT_NE(scratch.read("out/b.cuh"), first["b.cuh"]);
}

TEST_F(Generate, CheckNamesStaleMissingAndLeftoverFilesAndWritesNothing) {
  scratch.write("tables.toml", sobol_table("a", 5) + sobol_table("c", 3));
  const Outcome outcome = generate("--check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "a.cuh is stale");
  EXPECT_CONTAINS(outcome.err, "c.cuh is missing");
  EXPECT_CONTAINS(outcome.err, "b.cuh has no table");
  EXPECT_TRUE(output() == first);
}

TEST_F(Generate, RemovesOnlyWhatThisManifestWrote) {
  scratch.write("out/mine.cuh", "// mine\n");
  scratch.write("out/copy_of_b.cuh", first["b.cuh"]);
  scratch.write("other.toml", sobol_table("other", 2));
  ASSERT_EQ(scratch.run("warptab generate other.toml -o out").status, 0);
  scratch.write("tables.toml", sobol_table("a", 2));
  ASSERT_EQ(generate().status, 0);
  EXPECT_EQ(scratch.run("LC_ALL=C ls -A out | xargs").out, "a.cu a.cuh copy_of_b.cuh mine.cuh other.cu other.cuh\n");
}

TEST_F(Generate, NeverReplacesAUsersFile) {
  scratch.write("out/c.cu", first["c.cu"] = "unsigned legacy[1][32];\n");
  scratch.write("tables.toml", sobol_table("a", 7) + sobol_table("c", 2));
  expect_refusal(generate(), "was not written by warptab");
  scratch.write("out/c.cu", first["c.cu"] = first["b.cu"] + "// A copy, with the user's changes.\n");
  expect_refusal(generate("--exclusive"), "was not written by warptab");

  scratch.write("tables.toml", sobol_table("a", 7));
  for (const char* option : {"--depfile", "--stamp"}) {
    expect_refusal(generate(std::string(option) + " tables.toml"), "'tables.toml' ");
    EXPECT_EQ(scratch.read("tables.toml"), sobol_table("a", 7));
  }
}

TEST_F(Generate, NeverReplacesAnotherManifestsTableUnlessTheFolderIsExclusive) {
  scratch.write("other.toml", sobol_table("a", 5));
  expect_refusal(scratch.run("warptab generate other.toml -o out"), "'out/a.cuh' was generated from");
  ASSERT_EQ(scratch.run("warptab generate other.toml -o out --exclusive").status, 0);
  EXPECT_EQ(scratch.run("LC_ALL=C ls -A out | xargs").out, "a.cu a.cuh\n");
}

TEST_F(Generate, TellsManifestsOfOneNameApartAndFollowsARenamedOne) {
  scratch.write("other/tables.toml", sobol_table("a", 5));
  expect_refusal(scratch.run("warptab generate other/tables.toml -o out"), "generated from 'tables.toml'");
  scratch.write("other/tables.toml", sobol_table("c", 5));
  ASSERT_EQ(scratch.run("warptab generate other/tables.toml -o out").status, 0);
  EXPECT_EQ(generate("--check").status, 0);

  scratch.write("tables.toml", "namespace = 'changed'\n" + sobol_table("a", 2));
  ASSERT_EQ(generate().status, 0);
  ASSERT_EQ(scratch.run("mv tables.toml renamed.toml && warptab generate renamed.toml -o out").status, 0);
  EXPECT_EQ(scratch.run("LC_ALL=C ls -A out | xargs").out, "a.cu a.cuh c.cu c.cuh\n");
}

TEST_F(Generate, ManifestsOfOneNameKeepEachOthersFilesInAFreshCheckout) {
  scratch.write("other/tables.toml", sobol_table("c", 5));
  ASSERT_EQ(scratch.run("warptab generate other/tables.toml -o out").status, 0);
  ASSERT_EQ(scratch.run("mkdir clone && cp -r tables.toml other out clone").status, 0);
  EXPECT_EQ(scratch.run("cd clone && warptab generate tables.toml -o out --check").status, 0);
  scratch.write("clone/tables.toml", sobol_table("a", 2));
  ASSERT_EQ(scratch.run("cd clone && warptab generate tables.toml -o out").status, 0);
  EXPECT_EQ(scratch.run("LC_ALL=C ls -A clone/out | xargs").out, "a.cu a.cuh c.cu c.cuh\n");
}

TEST_F(Generate, ReplacesTheFirstReleasesOutputOfThisManifestAlone) {
  const auto old_file = [](const std::string& file, const std::string& manifest) {
    return "// Generated by warptab: " + file + " of namespace tables. Edit " + manifest + " instead of this file.\n";
  };
  scratch.write("out/a.cuh", old_file("a.cuh", "tables.toml"));
  scratch.write("out/c.cuh", first["c.cuh"] = old_file("c.cuh", "tables.toml"));
  ASSERT_EQ(generate().status, 0);
  EXPECT_TRUE(output() == first);
  scratch.write("out/a.cuh", first["a.cuh"] = old_file("a.cuh", "other.toml"));
  expect_refusal(generate(), "was generated from 'other.toml'");
}

TEST_F(Generate, TablesThatDifferOnlyOutsideTheHeaderGetDifferentNamespaces) {
  const auto inline_namespace = [&](const std::string& last_value) {
    std::string rows = "x,y\n";
    for (int x = 0; x < 9000; ++x) rows += std::to_string(x) + ",1\n";
    scratch.write("c.csv", rows + "9000," + last_value + "\n");
    scratch.write("tables.toml", "inline_limit = 1024\n[lut.c]\nsource = 'c.csv'\n");
    return scratch.run("warptab generate tables.toml -o out && grep 'inline namespace' out/c.cuh").out;
  };
  EXPECT_NE(inline_namespace("2"), inline_namespace("3"));
}

TEST_F(Generate, RefusesBadInputAndKeepsEarlierOutput) {
  const auto with_second_table = [&](const std::string& text) {
    scratch.write("tables.toml", sobol_table("a", 9) + text);
    return generate();
  };
  expect_refusal(with_second_table("[sobol.b]\nsource = 'gone.c'"), "tables.toml:6:10: error: ");
  expect_refusal(with_second_table("[sobol.b]\nsorce = 'joe-kuo'"), "tables.toml:6:1: error: unknown key");
  scratch.write("cut.c", "unsigned t[2][32] = {{0x80000000, 0x40000000,");
  expect_refusal(with_second_table("[sobol.b]\nsource = 'cut.c'"), "cut.c:1:");
  expect_refusal(with_second_table(sobol_table("b", 513, "storage = 'constant'")), "65664 bytes");
}

TEST_F(Generate, ConstantMemoryHolds512Dimensions) {
  scratch.write("tables.toml", sobol_table("a", 512, "storage = 'constant'"));
  EXPECT_EQ(generate().status, 0);
}

TEST_F(Generate, AMissingJinja2OrPythonIsOneError) {
  scratch.write("hidden/jinja2.py", "raise ImportError\n");
  expect_refusal(generate("", "PYTHONPATH=hidden"), "has no Jinja2");
  expect_refusal(generate("", "WARPTAB_PYTHON=/no/python"), "set WARPTAB_PYTHON");
}

TEST_F(Generate, APythonOnThePathWithoutJinja2GivesWayToTheSystems) {
  if (scratch.run("/usr/bin/python3 -c 'import jinja2'").status != 0) GTEST_SKIP() << "the system has no Jinja2";
  fs::permissions(scratch.write("venv/python3", "#!/bin/sh\nexec /usr/bin/python3 -I -S \"$@\"\n"),
                  fs::perms::owner_all);
  EXPECT_EQ(generate("--check", "WARPTAB_PYTHON= PATH=\"$PWD/venv:$PATH\"").status, 0);
}

TEST_F(Generate, WhatPythonPrintsOfItsOwnReachesNoHeader) {
  scratch.write("site/sitecustomize.py", "print('hello', flush=True)\n");
  expect_refusal(generate("", "PYTHONPATH=site"), "the render step printed");
}

TEST_F(Generate, AMisnamedTemplateIsPointedOut) {
  scratch.write("mine/sobol.h.j2", "");
  EXPECT_CONTAINS(generate("--templates mine").err, "no template in 'mine' was used");
  scratch.write("mine/sobol.cu.j2", "");
  EXPECT_EQ(generate("--templates mine/").err.find("no template"), std::string::npos);
}

TEST_F(Generate, AFailingTemplateIsLocated) {
  scratch.write("mine/sobol.cuh.j2", "// fine\n{{ no_such_name }}\n");
  expect_refusal(generate("--templates mine"), "sobol.cuh.j2:2:1: error: UndefinedError: 'no_such_name'");
  scratch.write("mine/sobol.cuh.j2", "\n\n{% if %}\n");
  expect_refusal(generate("--templates mine"), "sobol.cuh.j2:3:1: error: ");
  scratch.write("mine/sobol.cuh.j2", "\n// caf\xe9\n");
  expect_refusal(generate("--templates mine"), "sobol.cuh.j2:2:1: error: save this template as UTF-8");
}

TEST_F(Generate, AKilledRenderStepKeepsEarlierOutput) {
  fs::permissions(scratch.write("dies", "#!/bin/sh\nprintf '{\"texts\": ['\nkill -9 $$\n"), fs::perms::owner_all);
  expect_refusal(generate("", "WARPTAB_PYTHON=./dies"), "status 137");
}

TEST_F(Generate, AFailedWriteKeepsEarlierOutputAndLeavesNoStamp) {
  // The depfile's folder takes no files.
  scratch.write("tables.toml", sobol_table("a", 8));
  scratch.write("stamp", "");
  expect_refusal(generate("--stamp stamp --depfile /proc/tables.d"), "cannot write '/proc/tables.d'");
  EXPECT_FALSE(fs::exists(scratch / "stamp"));
}

TEST_F(Generate, AFullDiskKeepsEarlierOutput) {
  scratch.write("tables.toml", sobol_table("a", 8) + sobol_table("b", 300));
  // A draft that is a link to /dev/full fails as a full disk does, after a.cuh's draft has been written.
  fs::create_symlink("/dev/full", scratch / "out/.b.cuh.warptab-draft");
  expect_refusal(generate(), "No space left on device");
}

TEST_F(Generate, ALimitOnFileSizesKeepsEarlierOutput) {
  scratch.write("tables.toml", sobol_table("a", 8) + sobol_table("b", 300));
  expect_refusal(generate("", "ulimit -f 64;"), "File too large");
}

TEST_F(Generate, AClosedPipeDoesNotStopTheWork) {
  scratch.write("tables.toml", sobol_table("a", 8));
  scratch.run("warptab generate tables.toml -o out 2>&1 | true");
  EXPECT_EQ(generate("--check").status, 0);
}

TEST_F(Generate, AKillAtAnyTimeLeavesWholeFilesAndNoStampOnOldOnes) {
  scratch.write("tables.toml", sobol_table("a", 600) + sobol_table("b", 700));
  ASSERT_EQ(scratch.run("warptab generate tables.toml -o new").status, 0);
  // The kill comes as soon as the first draft appears.
  scratch.run(
      "warptab generate tables.toml -o out --stamp stamp & run=$!\n"
      "until set -- out/.*draft; [ -e \"$1\" ] || [ -e stamp ]; do :; done; kill -9 $run; wait");
  for (const char* name : {"a.cuh", "b.cuh"}) {
    const std::string text = scratch.read(fs::path("out") / name);
    const bool is_new = text == scratch.read(fs::path("new") / name);
    EXPECT_TRUE(is_new || (text == first[name] && !fs::exists(scratch / "stamp"))) << name;
  }
  ASSERT_EQ(generate().status, 0);
  EXPECT_EQ(scratch.run("diff -r out new").out, "");
}

TEST_F(Generate, TwoRunsAtOnceBothSucceed) {
  scratch.write("tables.toml", sobol_table("a", 200) + sobol_table("b", 300));
  const std::string run = "warptab generate tables.toml -o out --stamp stamp";
  EXPECT_EQ(scratch.run(run + " & other=$!; " + run + " && wait $other").status, 0);
  EXPECT_EQ(generate("--check").status, 0);
}

TEST_F(Generate, AnInputEditedDuringTheRunLeavesNoStamp) {
  const char* script = "#!/bin/sh\nsleep 0.1; touch tables.toml\nexec \"$REAL\" \"$@\"\n";
  fs::permissions(scratch.write("edits", script), fs::perms::owner_all);
  EXPECT_EQ(generate("--stamp stamp", "REAL=${WARPTAB_PYTHON:-python3} WARPTAB_PYTHON=./edits").status, 0);
  EXPECT_FALSE(fs::exists(scratch / "stamp"));
}

TEST_F(Generate, TheDepfileListsTablesTemplatesAndTheProgram) {
  ASSERT_EQ(generate("--depfile tables.d").status, 0);
  const std::string rule = scratch.read("tables.d");
  EXPECT_EQ(rule.find("out/a.cuh out/a.cu out/b.cuh out/b.cu:"), 0u);
  for (const char* part :
       {"warptab\\ test", "/tables.toml", "joe-kuo.txt", "sobol.cuh.j2", "render.py", "bin/warptab"}) {
    EXPECT_CONTAINS(rule, part);
  }
}

TEST_F(Generate, TheDepfileKeepsALinkUnlessThePathLeavesItAgain) {
  scratch.write("data/v1/a.csv", "x,y\n0,1\n1,2\n");
  scratch.write("data/b.csv", "x,y\n0,1\n1,2\n");
  fs::create_directory_symlink("data/v1", scratch / "current");
  scratch.write("tables.toml", "lut.a.source = 'current/a.csv'\nlut.b.source = 'current/../b.csv'\n");
  ASSERT_EQ(generate("--depfile tables.d").status, 0);
  EXPECT_CONTAINS(scratch.read("tables.d"), "/current/a.csv");
  EXPECT_CONTAINS(scratch.read("tables.d"), "/data/b.csv");
}

}  // namespace
}  // namespace warptab::testing
