#include "plan/planner.hpp"

#include "plan/lock.hpp"
#include "support/support.hpp"

namespace warptab::plan {
namespace {

using testing::error_of;

Candidate in_shared(std::uint64_t kib, double cost) {
  return {.storage = Storage::shared, .layout = fmt::format("x{}", kib), .shared_bytes = kib << 10, .cost = cost};
}

Offer offer(std::string name, std::vector<Candidate> candidates, Storage asked = Storage::automatic) {
  candidates.push_back({.storage = Storage::global, .cost = 10});
  candidates.push_back({.storage = Storage::constant, .constant_bytes = 4096, .cost = 100});
  candidates.push_back({.storage = Storage::texture, .cost = 0.5, .automatic = false});
  return {.name = std::move(name), .asked = asked, .candidates = std::move(candidates), .shared_room = 48 << 10};
}

std::vector<std::string> planned(const std::vector<Offer>& offers) {
  std::vector<std::string> names;
  for (const Choice& choice : choose(offers, {})) {
    names.push_back(describe(offers[names.size()].candidates[choice.candidate]));
  }
  return names;
}

using Names = std::vector<std::string>;

TEST(Planner, TakesTheFastestThatFits) {
  const std::vector offers = {offer("a", {in_shared(4, 5), in_shared(32, 3), in_shared(128, 1)})};
  EXPECT_EQ(planned(offers), Names{"shared (x32)"});
}

TEST(Planner, TablesDoNotCompeteForSharedMemory) {
  const std::vector layouts = {in_shared(16, 4), in_shared(48, 2)};
  EXPECT_EQ(planned({offer("a", layouts), offer("b", layouts)}), (Names{"shared (x48)", "shared (x48)"}));
}

TEST(Planner, ServesAnAskedStorageOrSaysWhyNot) {
  EXPECT_EQ(planned({offer("a", {in_shared(32, 99)}, Storage::shared)}), Names{"shared (x32)"});
  EXPECT_CONTAINS(error_of([] { planned({offer("a", {in_shared(64, 1)}, Storage::shared)}); }),
                  "needs 65536 bytes (64 KiB) of shared memory");
  EXPECT_EQ(planned({offer("a", {}, Storage::texture)}), Names{"texture"});
  EXPECT_CONTAINS(error_of([] { planned({offer("a", {}, Storage::warp)}); }), "it can have: constant, global, texture");
}

TEST(Planner, RefusesSeventeenConstantTablesWithTheSizes) {
  std::vector offers(16, offer("t", {}, Storage::constant));
  EXPECT_TRUE(fits(offers, {}));
  offers.push_back(offers[0]);
  EXPECT_CONTAINS(error_of([&] { planned(offers); }),
                  "need 69632 bytes (68 KiB) of constant memory, but constant_budget is 65536 bytes (64 KiB)");
}

class LockFile : public ::testing::Test {
 protected:
  Inputs inputs;
  const Lock stored = read_lock(testing::source_path("tests/plan/fixtures/format-1.lock"), inputs);
  Project project{{manifest::TopOptions(), "tables.toml"},
                  {{.fingerprint = "0123456789abcdef"}},
                  {offer("gamma", {in_shared(4, 5), in_shared(32, 20)})}};
};

TEST_F(LockFile, FormatOneOpensWholeAndIsWrittenBack) { EXPECT_EQ(lock_text(stored), inputs.files().front().text); }

TEST_F(LockFile, TheNewestArchitectureIsFollowedUnlessOneIsNamed) {
  follow_lock(stored, std::nullopt, project);
  EXPECT_EQ(planned(project.offers), Names{"shared (x32)"});
  EXPECT_TRUE(follow_lock(stored, 80, project).empty());
  EXPECT_EQ(planned(project.offers), Names{"global"});
}

TEST_F(LockFile, AStaleEntryIsReportedAndLeftToThePlanner) {
  project.tables[0].fingerprint = "changed";
  EXPECT_CONTAINS(follow_lock(stored, 90, project).at(0), "the entry for 'gamma' is stale");
  EXPECT_EQ(planned(project.offers), Names{"shared (x4)"});
}

TEST_F(LockFile, AWinnerThatNoLongerFitsIsLeftToThePlanner) {
  project.offers[0].shared_room = 16 << 10;
  EXPECT_CONTAINS(follow_lock(stored, 90, project).at(0), "no longer fits");
  EXPECT_EQ(planned(project.offers), Names{"shared (x4)"});
}

TEST_F(LockFile, AWinnerIsFollowedEvenIfThePlannerThinksItOutdone) {
  const testing::Scratch folder;
  folder.write("t.csv", "x,y\n0,1\n1,2\n3,0\n7,5\n20,1\n");
  Project loaded = load_project(manifest::load(folder.write("m.toml", "[lut.t]\nsource = 't.csv'"), inputs), inputs);
  const Lock lock = {{90, {{"t", {loaded.tables[0].fingerprint, "shared", "plain-index16"}}}}};
  EXPECT_TRUE(follow_lock(lock, 90, loaded).empty());
  EXPECT_EQ(planned(loaded.offers), Names{"shared (plain-index16)"});
}

TEST(Architecture, AFeatureSuffixNamesTheSameGpu) {
  EXPECT_EQ(parse_architecture("sm_90a"), 90);
  EXPECT_EQ(parse_architecture("100f"), 100);
}

TEST_F(LockFile, ANewerFormatOrADamagedEntryIsALocatedError) {
  const testing::Scratch scratch;
  EXPECT_CONTAINS(error_of([&] { read_lock(scratch.write("a.lock", "format = 2"), inputs); }),
                  "a.lock:1:10: error: the lock file has format 2");
  EXPECT_CONTAINS(error_of([&] { read_lock(scratch.write("a.lock", "format = 1\n[sm_90.t]"), inputs); }),
                  "a.lock:2:1: error: this entry has no fingerprint");
}

}  // namespace
}  // namespace warptab::plan
