// What all commands share: usage, help, colour and where output goes.
#include "support/support.hpp"

namespace warptab::testing {
namespace {

TEST(CommandLine, UsageErrorsExitWithTwoAndHelpWithZero) {
  const Scratch scratch;
  for (const char* words : {"", "sobol", "generate", "generate a.toml", "sobol sample joe-kuo --count x", "nothing"}) {
    EXPECT_EQ(scratch.run(std::string("warptab ") + words).status, 2) << words;
  }
  EXPECT_EQ(scratch.run("warptab --version").out.find("warptab 0."), 0u);
  EXPECT_CONTAINS(scratch.run("warptab sobol sample --help").out, "--first-index");
  EXPECT_CONTAINS(scratch.run("warptab sobol smple x").err, "no command 'smple'; `warptab sobol` takes one of: ");
  EXPECT_CONTAINS(scratch.run("warptab lut eval").err, "`warptab lut eval --help`");
}

TEST(CommandLine, EveryCommandsHelpHasAnExample) {
  const Scratch scratch;
  for (const std::string command : {"generate", "tune", "schema", "lut eval", "lut inspect", "sobol sample",
                                    "sobol export", "sobol inspect", "sobol verify", "sobol recover"}) {
    EXPECT_CONTAINS(scratch.run("warptab " + command + " --help").out, "Example:\n  warptab " + command);
  }
}

TEST(CommandLine, TheCmakePrefixHoldsTheProgramsFilesEvenThroughALink) {
  const Scratch scratch;
  const Outcome outcome = scratch.run(
      "ln -s \"$(command -v warptab)\" linked && ls \"$(./linked --cmake-prefix)\"/share/warptab/templates");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, "lut.cuh.j2");
  EXPECT_EQ(scratch.run("warptab --cmake-prefix").status, 0);
}

TEST(CommandLine, ColourIsForATerminalWithoutNoColor) {
  const Scratch scratch;
  if (scratch.run("script -qec true /dev/null").status != 0) GTEST_SKIP() << "no terminal can be made";
  const auto coloured = [&](const std::string& environment) {
    const std::string shown = scratch.run(environment + " script -qc 'warptab nothing' /dev/null").out;
    EXPECT_CONTAINS(shown, "error:");
    return shown.find('\033') != std::string::npos;
  };
  EXPECT_TRUE(coloured("TERM=xterm NO_COLOR="));
  EXPECT_FALSE(coloured("TERM=xterm NO_COLOR=1"));
}

TEST(CommandLine, AReportReplacesOnlyAPage) {
  const Scratch scratch;
  scratch.write("a.csv", "x,y\n0,1\n1,2\n");
  EXPECT_CONTAINS(scratch.run("warptab lut inspect a.csv --html a.csv").err, "was not written by warptab");
  EXPECT_EQ(scratch.read("a.csv"), "x,y\n0,1\n1,2\n");
  EXPECT_EQ(scratch.run("for run in 1 2; do warptab lut inspect a.csv --html page || exit; done").status, 0);
}

TEST(CommandLine, OutputThatCannotBeWrittenIsAnErrorAndAClosedPipeIsQuiet) {
  const Scratch scratch;
  const Outcome full = scratch.run("warptab sobol export joe-kuo --dimensions 2 >/dev/full");
  EXPECT_EQ(full.status, 2);
  EXPECT_CONTAINS(full.err, "No space left");
  const Outcome closed =
      scratch.run("timeout 60 warptab sobol sample joe-kuo --dimensions 1 --count 4000000000 | head -n 2");
  EXPECT_EQ(closed.out, "0\n0.5\n");
  EXPECT_EQ(closed.err.find("error"), std::string::npos);
}

}  // namespace
}  // namespace warptab::testing
