#include <csignal>
#include <nlohmann/json.hpp>

#include "support/browser.hpp"
#include "support/gpu.cuh"

namespace warptab::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* users_kernel = R"(
#include "curve.cuh"

__global__ void use(warptab::tables<tables::curve> tables, float* out) {
  auto [curve] = tables.stage();
  out[threadIdx.x] = curve(threadIdx.x / 64.0f) EXTRA;
}

warptab::trial_output warptab_trial() {
  static float* out = nullptr;
  if (out == nullptr) cudaMalloc(&out, 128 * sizeof(float));
  warptab::launch(use, warptab::launch_config{1, 128}, out);
  return {out, 128 * sizeof(float)};
}
)";

class Project {
 protected:
  Project() {
    scratch.write("curve.csv", "x,y\n0,10\n1,20\n2,40\n");
    scratch.write("tables.toml", "[lut.curve]\nsource = 'curve.csv'\n");
  }

  nlohmann::json tune(const std::string& options = "", const std::string& environment = "") const {
    const Outcome outcome = scratch.run(environment + " warptab tune tables.toml --json " + options);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return nlohmann::json::parse(outcome.out);
  }

  static nlohmann::json first_with(const nlohmann::json& report, const char* key, const nlohmann::json& value) {
    for (const nlohmann::json& candidate : report.at("tables").at(0).at("candidates")) {
      if (candidate.at(key) == value) return candidate;
    }
    throw std::runtime_error("no candidate has that " + std::string(key));
  }

  Scratch scratch;
};

class TuneWithoutGpu : public ::testing::Test, protected Project {};
class Tune : public GpuTest, protected Project {};

TEST_F(TuneWithoutGpu, GivesTheCompileTimeHalfAndNoLockFile) {
  const nlohmann::json report = tune("--html report.html", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(report["timed"], false);
  EXPECT_FALSE(fs::exists(scratch / "tables.lock"));
  for (const char* storage : {"constant", "global", "shared", "texture"}) {
    const nlohmann::json candidate = first_with(report, "storage", storage);
    EXPECT_TRUE(candidate["seconds"].is_null());
    EXPECT_GT(candidate["loads"].value(storage, 0), 0) << candidate;
    EXPECT_GT(candidate["registers"], 0);
    EXPECT_GT(candidate["binary_bytes"], 0);
    EXPECT_EQ(candidate["stack_bytes"], 0);
  }
  WARPTAB_SKIP_WITHOUT_BROWSER();
  EXPECT_EQ(evaluate_in_browser(scratch, "report.html", "page.querySelector('.lead').innerText"),
            "Nothing was timed, as there is no GPU.");
  EXPECT_EQ(evaluate_in_browser(scratch, "report.html",
                                "[...page.querySelectorAll('.scroll')].some(box => box.scrollWidth > box.clientWidth)"),
            "false");
}

TEST_F(TuneWithoutGpu, CompilesTheUsersKernelWithTheUsersTemplates) {
  scratch.write("kernel.cu", users_kernel);
  scratch.write("mine/lut.cuh.j2", "{% include 'warptab/lut.cuh.j2' %}#define EXTRA + 1\n");
  const nlohmann::json report = tune("--kernel kernel.cu --templates mine --best 2", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(report["tables"][0]["candidates"].size(), 2u);
  EXPECT_GT(first_with(report, "planned", true)["registers"], 0);
}

TEST_F(TuneWithoutGpu, FindsAKernelsOwnHeadersAndNamesItsLineInAnError) {
  scratch.write("a $b,c/mine.hpp", "#define TWO 2\n");
  scratch.write("a $b,c/kernel.cu", "#include \"mine.hpp\"\n#if TWO == 2\n#error found\n#endif\n");
  EXPECT_CONTAINS(scratch.run("warptab tune tables.toml --kernel 'a $b,c/kernel.cu'").err, "a $b,c/kernel.cu:3:");
}

TEST_F(TuneWithoutGpu, RefusesBadInputBeforeItCompiles) {
  scratch.write("queries.csv", "0.5\n0.5x\n");
  for (const auto& [options, message] : {std::pair{"--table other", "has no table 'other'"},
                                         {"--queries queries.csv", "queries.csv:2:1: error"},
                                         {"--kernel gone.cu", "cannot read 'gone.cu'"},
                                         {"--best 0", "at least 1"},
                                         {"--arch hopper", "such as sm_90"},
                                         {"", "tuning needs the CUDA toolkit"}}) {
    const Outcome outcome = scratch.run(std::string("CUDACXX=/no/nvcc warptab tune tables.toml ") + options);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, message);
  }
}

TEST_F(Tune, GenerateFollowsTheWinnerUntilTheTableChanges) {
  const std::string other = "\n[sm_10.curve]\nfingerprint = \"0\"\nstorage = \"global\"\nlayout = \"\"\n";
  scratch.write("tables.lock", "format = 1\n" + other);
  scratch.write("queries.csv", "x\n0.5\n1.25\n7\n");
  const nlohmann::json winner = first_with(tune("--queries queries.csv"), "winner", true);
  EXPECT_GT(winner["seconds"], 0);
  EXPECT_CONTAINS(scratch.read("tables.lock"), other);

  const std::string generate = "CUDA_VISIBLE_DEVICES= warptab generate tables.toml -o out --verbose";
  const std::string plan = scratch.run(generate).err;
  EXPECT_CONTAINS(plan, "(from the lock file)\n");
  EXPECT_CONTAINS(plan, winner["name"].get<std::string>() + ": the winner in the lock file");
  scratch.write("curve.csv", "x,y\n0,10\n1,20\n2,41\n");
  EXPECT_CONTAINS(scratch.run(generate).err, "the entry for 'curve' is stale");
}

TEST_F(Tune, TimesTheUsersKernelAndRefusesOneWhoseBitsDependOnTheStorage) {
  scratch.write("kernel.cu", std::string("#define EXTRA\n") + users_kernel);
  scratch.write("curve.cuh", "#error a checked-in header beside the kernel is not the one on trial\n");
  EXPECT_GT(first_with(tune("--kernel kernel.cu"), "winner", true)["runs"], 2);

  const std::string lock = scratch.read("tables.lock");
  scratch.write(
      "kernel.cu",
      std::string("#define EXTRA + static_cast<int>(tables::curve::lookup_plan::direct::held_in)\n") + users_kernel);
  const Outcome outcome = scratch.run("warptab tune tables.toml --kernel kernel.cu");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "gives other bits");
  EXPECT_EQ(scratch.read("tables.lock"), lock);
}

TEST_F(Tune, TimesSobolTables) {
  scratch.write("tables.toml", "[sobol.paths]\nsource = 'joe-kuo'\ndimensions = 5\n");
  EXPECT_GT(first_with(tune(), "storage", "constant")["seconds"], 0);
}

TEST_F(TuneWithoutGpu, AnInterruptedRunLeavesTheLockFileWholeAndNoOtherFile) {
  scratch.write("tables.lock", "format = 1 # mine\n");
  fs::create_directory(scratch / "temporary");
  // As a job's time limit does, and as Ctrl-C does, which also reaches nvcc.
  for (const auto& [kill, signal] : {std::pair{"kill -TERM $PPID", SIGTERM}, {"kill -INT $PPID $$", SIGINT}}) {
    fs::permissions(scratch.write("interrupts", std::string("#!/bin/sh\nmktemp\n") + kill + "\n"),
                    fs::perms::owner_all);
    const Outcome outcome =
        scratch.run("TMPDIR=temporary CUDACXX=./interrupts env --default-signal warptab tune tables.toml; exit $?");
    EXPECT_EQ(outcome.status, 128 + signal);
    EXPECT_EQ(outcome.err.find("error"), std::string::npos) << outcome.err;
    EXPECT_EQ(scratch.read("tables.lock"), "format = 1 # mine\n");
    EXPECT_TRUE(fs::is_empty(scratch / "temporary"));
  }
}

TEST_F(Tune, UploadsTheTablesThatAProgramWould) {
  scratch.write("tables.toml",
                "[lut.curve]\nsource = 'curve.csv'\nupload = true\n"
                "[sobol.paths]\nsource = 'joe-kuo'\ndimensions = 2\nupload = true\n");
  EXPECT_EQ(tune()["timed"], true);
}

}  // namespace
}  // namespace warptab::testing
