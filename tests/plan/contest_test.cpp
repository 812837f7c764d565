// Tuning decisions, on made-up times.
#include "plan/tune/contest.hpp"

#include "support/support.hpp"

namespace warptab::plan {
namespace {

/// Gives these times in turn, after an untimed first run.
Runner runner(std::vector<double> times, std::uint64_t digest = 7) {
  return [times = std::move(times), digest, run = std::size_t{0}]() mutable {
    return Run{run == 0 ? ++run + 1e9 : times[run++ % times.size()], digest};
  };
}

class Tuning : public ::testing::Test {
 protected:
  /// Two tables that each prefer global memory on paper.
  Tuning() {
    for (const char* name : {"a", "b"}) {
      project.tables.emplace_back();
      project.offers.push_back({.name = name,
                                .candidates = {{.storage = Storage::global, .cost = 1},
                                               {.storage = Storage::shared, .shared_bytes = 40 << 10, .cost = 2},
                                               {.storage = Storage::shared, .shared_bytes = 80 << 10, .cost = 0.1}},
                                .shared_room = 48 << 10});
    }
  }

  Contest timed(std::size_t table, const std::vector<Runner>& runners) const {
    Contest contest = enter(project, table);
    EXPECT_EQ(contest.trials.size(), 2u) << "the third candidate is over budget";
    const std::vector<Timing> timings = race(runners);
    for (std::size_t i = 0; i < timings.size(); ++i) contest.trials.at(i).timing = timings[i];
    return contest;
  }

  Project project;
};

TEST_F(Tuning, EachTableGetsItsFastest) {
  std::vector contests = {timed(0, {runner({10}), runner({11})}), timed(1, {runner({10}), runner({6})})};
  decide(project, contests);
  EXPECT_EQ(contests[0].winner, 0u);
  EXPECT_EQ(contests[1].winner, 1u);
}

TEST_F(Tuning, AShortContestKeepsThePlannersChoice) {
  project.offers[0].candidates[1].cost = project.offers[0].candidates[0].cost / 2;
  EXPECT_EQ(enter(project, 0).trials.size(), 2u);
  const Contest contest = enter(project, 0, 1);
  ASSERT_EQ(contest.trials.size(), 1u);
  EXPECT_EQ(contest.trials[0].candidate, 1u);
}

TEST_F(Tuning, NoiseDoesNotOverturnThePlanner) {
  std::vector contests = {timed(0, {runner({8, 10, 12}), runner({7, 9, 11})})};
  decide(project, contests);
  EXPECT_EQ(contests[0].winner, 0u);
}

TEST_F(Tuning, OtherBitsAreRefusedUnlessTheWorkItselfVaries) {
  EXPECT_TRUE(check_same_bits(project, timed(0, {runner({1}), runner({1})})));
  EXPECT_THROW(check_same_bits(project, timed(0, {runner({1}, 7), runner({1}, 8)})), CheckFailed);
  std::uint64_t digest = 0;
  const Runner varying = [&] { return plan::Run{1, ++digest}; };
  EXPECT_FALSE(check_same_bits(project, timed(0, {varying, varying})));
  EXPECT_FALSE(check_same_bits(project, timed(0, {runner({1}), varying})));
}

TEST(Race, GivesMediansAndDropsWhatIsFarBehind) {
  const std::vector<Timing> timings = race(std::vector{runner({1, 2, 300}), runner({50})});
  EXPECT_EQ(timings[0].seconds, 2);
  EXPECT_EQ(timings[0].runs, 15);
  EXPECT_EQ(timings[1].runs, 3);
}

TEST(CompilerReports, GiveTheLargestFiguresAndTheLoads) {
  const Resources resources = read_resources(
      "    16 bytes stack frame, 0 bytes spill stores\nptxas info    : Used 32 registers, 1024 bytes smem\n"
      "    0 bytes stack frame, 0 bytes spill stores\nptxas info    : Used 40 registers, used 1 barriers\n");
  EXPECT_EQ(resources.registers, 40u);
  EXPECT_EQ(resources.stack_bytes, 16u);
  EXPECT_EQ(resources.static_shared_bytes, 1024u);
  EXPECT_EQ(
      count_loads("ld.param.u64 %rd1, [p];\n@%p1 ld.global.nc.f32 %f1, [%rd1];\nld.global.u8 a;\nld.shared.v2.f32 b;"),
      (std::map<std::string, int>{{"global", 2}, {"shared", 1}}));
}

}  // namespace
}  // namespace warptab::plan
