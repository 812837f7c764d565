// What a launch chooses, on made-up tables.
#include <gtest/gtest.h>

#include <vector>
#include <warptab/detail/launch_plan.hpp>

namespace warptab::detail {
namespace {

using Costs = std::vector<staging_cost>;

const Costs curve = {{0, 8192, 9, 50}, {8192, 0, 6.5F, 0}, {65536, 0, 4.4F, 0}, {131072, 0, 3.9F, 0}};
const Costs family = {{0, 160 << 10, 12, 50}, {160 << 10, 0, 7.3F, 0}};
constexpr workload looping{4096, 16, 0};

/// Each table's shared bytes, in blocks of 1024 threads.
std::vector<u32> staged_bytes(const std::vector<Costs>& offered, workload work = looping, int architecture = 90,
                              u64 own_bytes = 0, u32 budget = no_shared_budget) {
  std::vector<table_options> tables;
  for (const Costs& costs : offered) tables.push_back({costs.data(), static_cast<int>(costs.size())});
  const gpu_profile gpu = profile_of(architecture);
  launch_planner planner(gpu, own_bytes, budget, tables.data(), static_cast<int>(tables.size()));
  planner.consider({1024, gpu.threads / 1024}, work);
  EXPECT_LE(own_bytes + planner.best().table_bytes, gpu.block_shared_bytes);
  std::vector<u32> bytes;
  for (const table_options& table : tables) bytes.push_back(table.at[table.chosen].shared_bytes);
  return bytes;
}

using Bytes = std::vector<u32>;

TEST(LaunchPlan, ResidentBlocksAreGivenUpOnlyForALargeGain) {
  EXPECT_EQ(staged_bytes({curve}), Bytes{65536});
  EXPECT_EQ(staged_bytes({family}), Bytes{160 << 10});
}

TEST(LaunchPlan, OneBlockForEachMultiprocessorTakesAllThatHelps) {
  EXPECT_EQ(staged_bytes({curve}, {4096, 16, 1}), Bytes{131072});
}

TEST(LaunchPlan, ManyShortBlocksStageNothingUnlessAsked) {
  constexpr workload one_item_a_thread{32000, 1, 1000};
  EXPECT_EQ(staged_bytes({curve, family}, one_item_a_thread), (Bytes{0, 0}));
  EXPECT_EQ(staged_bytes({{{0, 8192, last_resort, 0}, {8192, 0, 6.5F, 0}}}, one_item_a_thread), Bytes{8192});
}

TEST(LaunchPlan, TablesShareTheRoomBeforeAnyGetsCopies) {
  EXPECT_EQ(staged_bytes(std::vector<Costs>(27, curve)), Bytes(27, 8192));
}

TEST(LaunchPlan, TheKernelsOwnMemoryAndTheBudgetComeFirst) {
  EXPECT_EQ(staged_bytes({curve}, looping, 90, 200 << 10), Bytes{8192});
  EXPECT_EQ(staged_bytes({curve}, looping, 90, 227 << 10), Bytes{0});
  EXPECT_EQ(staged_bytes({curve}, looping, 90, 0, 48 << 10), Bytes{8192});
}

TEST(LaunchPlan, WhatASmallGpuCannotHoldIsLeftToItsCache) {
  for (const int architecture : {75, 86, 89, 120}) EXPECT_EQ(staged_bytes({family}, looping, architecture), Bytes{0});
  EXPECT_EQ(staged_bytes({family}, looping, 80), Bytes{160 << 10});
  EXPECT_EQ(staged_bytes({curve}, looping, 75), Bytes{8192});
}

TEST(LaunchPlan, CopiesDoNotTakeTheCacheFromATableThatNeedsIt) {
  const Costs only_cached = {{0, 200 << 10, 10, 50}};
  EXPECT_EQ(staged_bytes({curve, only_cached}), (Bytes{8192, 0}));
}

TEST(GpuProfiles, AnUnlistedArchitectureIsLikeTheOneBeforeIt) {
  EXPECT_EQ(profile_of(103).architecture, 100);
  EXPECT_EQ(profile_of(121).block_shared_bytes, 99U << 10);
  EXPECT_EQ(profile_of(70).architecture, 75);
}

}  // namespace
}  // namespace warptab::detail
